//! The requests about a document.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, Range, RenameParams, TextDocumentIdentifier, TextEdit};
use ledger_compiler::Files;
use lsp_server::{ErrorCode, Request, RequestId, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Server;
use crate::{completion, fixes, highlight, hover, navigation, odds, outline, rename, scope::Cursor};

type Refusal = (ErrorCode, String);

fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Refusal> {
    T::deserialize(value).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

impl Server {
    /// The result, or nothing if it will be sent later.
    pub(super) fn serve(&mut self, Request { id, method, params }: Request) -> Result<Option<Value>, Refusal> {
        let unknown = (ErrorCode::MethodNotFound, format!("`{method}` is not supported"));
        let Some(method) = method.strip_prefix("textDocument/") else { return Err(unknown) };
        if matches!(method, "references" | "rename") {
            self.workspace.search();
        }
        self.workspace.refresh();
        let (file, cursor) = (self.file(&params), read(&params).map(|at| Cursor::at(&self.workspace, &at)));
        let (workspace, client) = (&mut self.workspace, &self.client);
        Ok(Some(match method {
            "completion" => client.completions(json!(cursor?.map(|cursor| completion::complete(workspace, &cursor)))),
            "codeAction" => {
                let is_wanted =
                    params["context"]["only"].as_array().is_none_or(|kinds| kinds.contains(&"quickfix".into()));
                let (file, range) = (file?, read(&params["range"])?);
                json!((is_wanted && client.takes_actions()).then(|| fixes::actions(workspace, client, &file, range)))
            }
            "definition" => json!(cursor?.and_then(|cursor| navigation::definition(workspace, &cursor))),
            "documentHighlight" => json!(cursor?.and_then(|cursor| navigation::highlights(workspace, &cursor))),
            "references" => {
                let with_declaration = params["context"]["includeDeclaration"] != false;
                json!(cursor?.and_then(|cursor| navigation::references(workspace, &cursor, with_declaration)))
            }
            "prepareRename" => json!(cursor?.and_then(|cursor| rename::prepare(workspace, &cursor))),
            "rename" => {
                let RenameParams { new_name, .. } = read(&params)?;
                let edit = cursor?.map(|cursor| rename::rename(workspace, &cursor, &new_name)).transpose();
                json!(edit.map_err(|why| (ErrorCode::RequestFailed, why))?.map(|edits| client.edit(workspace, edits)))
            }
            "hover" => return Ok(cursor?.map_or(Some(Value::Null), |cursor| self.hover(id, &cursor))),
            "documentSymbol" => {
                let file = file?;
                let tree =
                    workspace.tokens(&file).map(|own| outline::outline(&own, workspace.positions(&file, &own.source)));
                client.symbols(json!(tree), &workspace.uri_of(&file))
            }
            "semanticTokens/full" => json!(highlight::highlight(workspace, &file?, |name| client.knows_token(name))),
            "formatting" => json!(self.format(&file?)),
            _ => return Err(unknown),
        }))
    }

    fn file(&self, parameters: &Value) -> Result<PathBuf, Refusal> {
        read(&parameters["textDocument"]).map(|document: TextDocumentIdentifier| self.workspace.file_of(&document.uri))
    }

    fn hover(&mut self, id: RequestId, cursor: &Cursor) -> Option<Value> {
        let Some(analysis) = self.workspace.context(&cursor.file) else { return Some(Value::Null) };
        let description = hover::describe(&self.workspace, &analysis, cursor);
        let range = cursor
            .token()
            .map(|token| self.workspace.positions(&cursor.file, &cursor.tokens.source).range(token.range()));
        let client = self.client.clone();
        let shown = move |odds: Option<String>| {
            let value = odds.into_iter().chain(description).reduce(|odds, rest| format!("{odds}\n\n---\n\n{rest}"))?;
            Some(json!({ "contents": client.hover(value), "range": range }))
        };
        let Some(line) = odds::order_line(cursor).filter(|_| analysis.plays.is_some()) else {
            return Some(json!(shown(None)));
        };
        let sender = self.sender.clone();
        self.forecasts.ask(analysis, line, move |odds| drop(sender.send(Response::new_ok(id, shown(odds)).into())));
        None
    }

    /// Nothing for a file with mistakes of syntax, which has diagnostics to say so.
    fn format(&self, file: &Path) -> Option<Vec<TextEdit>> {
        let (bytes, tokens) = (self.workspace.read(file).ok()?, self.workspace.tokens(file)?);
        let new_text = ledger_text::format(file, &bytes).ok()?;
        let end = self.workspace.positions(file, &tokens.source).position(tokens.source.text().len());
        let range = Range { start: Position::default(), end };
        Some((new_text.as_bytes() != bytes).then_some(TextEdit { range, new_text }).into_iter().collect())
    }
}
