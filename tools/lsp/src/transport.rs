//! Messages over standard input and output. One that can't be read is answered with an error, and the next is still read.

use std::{
    io::{self, BufRead, Read, Write},
    thread,
};

use lsp_server::{Connection, ErrorCode, Message};
use serde_json::{Value, json};

const LENGTH: &str = "content-length:";

/// Gives the connection, and the thread that writes, which ends once every sender has gone.
pub fn stdio() -> (Connection, thread::JoinHandle<io::Result<()>>) {
    let ((sender, outgoing), (incoming, receiver)) =
        (crossbeam_channel::unbounded::<Message>(), crossbeam_channel::bounded(0));
    thread::spawn(move || {
        while let Ok(Some(body)) = read_body(&mut io::stdin().lock()) {
            let is_open = match parse(&body) {
                Ok(message) => incoming.send(message).is_ok(),
                Err(reply) => write(&reply).is_ok(),
            };
            if !is_open {
                break;
            }
        }
    });
    let writer = thread::spawn(move || outgoing.into_iter().try_for_each(|own| own.write(&mut io::stdout().lock())));
    (Connection { sender, receiver }, writer)
}

/// Nothing at the end of the input. What comes before a `Content-Length` is passed over, since it can't be a message.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&line).to_lowercase();
        match (header.rsplit_once(LENGTH), length) {
            (Some((_, value)), _) => length = value.trim().parse().ok(),
            (None, Some(length)) if header.trim().is_empty() => {
                let mut body = Vec::new();
                return input.take(length).read_to_end(&mut body).map(|read| (read as u64 == length).then_some(body));
            }
            _ => {}
        }
    }
}

/// The message, or the reply to one that is malformed.
fn parse(body: &[u8]) -> Result<Message, Value> {
    let refusal = |id: &Value, code: ErrorCode, why: String| json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": why } });
    let value: Value =
        serde_json::from_slice(body).map_err(|why| refusal(&Value::Null, ErrorCode::ParseError, why.to_string()))?;
    let id = Some(&value["id"]).filter(|id| id.is_number() || id.is_string()).unwrap_or(&Value::Null);
    let has = |key| value.get(key).is_some();
    match serde_json::from_value(value.clone()) {
        Ok(message @ Message::Request(_)) => Ok(message),
        Ok(message @ Message::Notification(_)) if !has("id") => Ok(message),
        Ok(message @ Message::Response(_)) if !has("method") && (has("result") || has("error")) => Ok(message),
        _ => Err(refusal(
            id,
            ErrorCode::InvalidRequest,
            "this is not a request, a notification or a response".to_owned(),
        )),
    }
}

fn write(message: &Value) -> io::Result<()> {
    let (text, mut output) = (message.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}
