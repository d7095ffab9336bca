//! A stand-in for an editor, with a scratch project.

use std::{collections::HashMap, fs, thread, time::Duration};

use lsp_server::{Connection, Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Long enough for any machine. Only a failing test waits for it.
const PATIENCE: Duration = Duration::from_secs(60);

pub const MAIN: &str = "include \"parts/core.ledger\"\ninclude \"parts/déjà vu.ledger\"\n";

pub const CORE: &str = "\
link team
allegiance team
fact Cover
tags Fire
const Punch = 1 + 2
# How often it *hits*.
stat Aim
pool Health max 6 whole
damage Health
archetype Side
";

pub const PART: &str = "\
ability Strike
  tags Fire
  target one enemy
  let edge = holder.Aim
  requires edge > 0 else \"😀 blind\"
  outcome out of 100
    Hit below edge
      deal Punch to target
    Miss

status Keen
  boost Aim 50%
  on damaged
    deal 1 to other

archetype Fighter
  base Aim 60
  full Health
  grants Strike

archetype Hero from Fighter
  starts Keen
";

pub const PLAYS: &str = "\
catalog main.ledger

setup
  make red Side
  make blue Side
  make 𠮷田 Fighter with team = red
  make b Fighter with team = blue

play \"a hit\"
  draws 59
  act 𠮷田 Strike at b
  expect 𠮷田.Aim = 60 and b.Health = 3 from sum: 6 less a Punch
";

pub const PART_FILE: &str = "parts/déjà vu.ledger";

pub struct Editor {
    connection: Connection,
    folder: TempDir,
    texts: HashMap<String, String>,
    published: HashMap<String, Value>,
    count: i32,
    /// The server's.
    pub capabilities: Value,
}

impl Editor {
    pub fn new() -> Self {
        Self::start(true)
    }

    pub fn start(has_root: bool) -> Self {
        let kinds = json!({ "valueSet": Vec::from_iter(1..=26) });
        let document = json!({
            "completion": { "completionItemKind": kinds },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": kinds },
            "publishDiagnostics": { "relatedInformation": true, "tagSupport": { "valueSet": [1] } },
            "rename": { "prepareSupport": true },
        });
        Self::with(has_root, &json!({ "textDocument": document }))
    }

    pub fn with(has_root: bool, capabilities: &Value) -> Self {
        let (server, connection) = Connection::memory();
        thread::spawn(move || ledger_lsp::serve_on(server));
        let (texts, published) = Default::default();
        let mut editor =
            Self { connection, folder: TempDir::new().unwrap(), texts, published, count: 0, capabilities: Value::Null };
        for (file, text) in
            [("main.ledger", MAIN), ("parts/core.ledger", CORE), (PART_FILE, PART), ("main.play", PLAYS)]
        {
            editor.save(file, text);
        }
        let root = has_root.then(|| editor.uri(""));
        editor.capabilities = editor
            .request("initialize", json!({ "rootUri": root, "capabilities": capabilities }))
            .unwrap()["capabilities"]
            .take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        let folder = fs::canonicalize(self.folder.path()).unwrap();
        format!("file://{}/{}", folder.display(), file.replace("déjà ", "d%C3%A9j%C3%A0%20"))
    }

    pub fn save(&mut self, file: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &contents).unwrap();
        self.texts.insert(self.uri(file), String::from_utf8_lossy(contents.as_ref()).into_owned());
    }

    pub fn open(&mut self, file: &str, text: &str) {
        self.texts.insert(self.uri(file), text.to_owned());
        self.count += 1;
        let document =
            json!({ "uri": self.uri(file), "languageId": "ledger-rules", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Replaces the first `old` in an open file, as an edit to that range.
    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let (uri, text) = (self.uri(file), self.texts[&self.uri(file)].clone());
        let at = text.find(old).unwrap();
        let range = json!({ "start": position(&text, at), "end": position(&text, at + old.len()) });
        self.texts.insert(uri.clone(), text.replacen(old, new, 1));
        self.count += 1;
        let changes = json!([{ "range": range, "text": new }]);
        let document = json!({ "uri": uri, "version": self.count });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    pub fn notify(&self, method: &str, parameters: Value) {
        self.connection.sender.send(Notification::new(method.to_owned(), parameters).into()).unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = self.connection.receiver.recv_timeout(PATIENCE);
        let message = message.unwrap_or_else(|_| panic!("no message; so far: {:#?}", self.published));
        if let Message::Notification(Notification { params, .. }) = &message {
            self.published.insert(params["uri"].as_str().unwrap().to_owned(), params["diagnostics"].clone());
        }
        message
    }

    pub fn request(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.count += 1;
        self.connection.sender.send(Request::new(self.count.into(), method.to_owned(), parameters).into()).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, self.count.into());
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// A request at the `‸` of `marked`, which is otherwise a part of the file.
    pub fn ask(&mut self, method: &str, file: &str, marked: &str, mut more: Value) -> Result<Value, String> {
        let text = &self.texts[&self.uri(file)];
        let at = text.find(&marked.replace('‸', "")).expect(marked) + marked.find('‸').unwrap_or(0);
        more["position"] = position(text, at);
        more["textDocument"] = json!({ "uri": self.uri(file) });
        self.request(&format!("textDocument/{method}"), more)
    }

    /// Waits until a file has `count` diagnostics.
    pub fn diagnostics(&mut self, file: &str, count: usize) -> Vec<Value> {
        loop {
            match self.published.get(&self.uri(file)).and_then(Value::as_array) {
                Some(diagnostics) if diagnostics.len() == count => return diagnostics.clone(),
                _ => drop(self.receive()),
            }
        }
    }

    /// A range as `file:line text`, with the text cut out by UTF-16 columns.
    pub fn shown(&self, uri: &str, range: &Value) -> String {
        let number = |end: &str, part: &str| range[end][part].as_u64().unwrap() as usize;
        let row: Vec<_> = self.texts[uri].lines().nth(number("start", "line")).unwrap().encode_utf16().collect();
        let text = String::from_utf16(&row[number("start", "character")..number("end", "character")]).unwrap();
        let file = uri.rsplit('/').next().unwrap().replace("d%C3%A9j%C3%A0%20", "");
        format!("{file}:{} {text}", number("start", "line") + 1)
    }

    pub fn located(&self, location: &Value) -> String {
        self.shown(location["uri"].as_str().unwrap(), &location["range"])
    }
}

fn position(text: &str, at: usize) -> Value {
    let row = text[..at].rsplit('\n').next().unwrap();
    json!({ "line": text[..at].matches('\n').count(), "character": row.encode_utf16().count() })
}
