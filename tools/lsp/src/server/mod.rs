//! The message loop. It compiles, which is quick, and leaves all that runs rules to other threads.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use crossbeam_channel::{Sender, at, never, select_biased};
use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams,
    TextDocumentContentChangeEvent, Uri,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};

use crate::{
    analysis::Analysis,
    client::Client,
    diagnostics, highlight,
    odds::Forecasts,
    places::{identity, offset_in, path_of},
    plays::Plays,
    workspace::Workspace,
};

mod requests;

/// Edits that come closer together than this are checked as one.
const TYPING_PAUSE: Duration = Duration::from_millis(40);
/// How long diagnostics wait for the plays, so that a failure that is still there doesn't blink on each key.
const PLAY_GRACE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    sender: Sender<Message>,
    phase: Phase,
    client: Client,
    workspace: Workspace,
    /// All that reads an open file, as of the last check.
    analyses: Vec<Arc<Analysis>>,
    plays: Plays,
    forecasts: Forecasts,
    check_at: Option<Instant>,
    publish_at: Option<Instant>,
    published: BTreeMap<PathBuf, PublishDiagnosticsParams>,
}

/// Whether the editor asked to shut down before it left.
pub fn run(connection: &Connection) -> bool {
    let (sender, progress) = crossbeam_channel::unbounded();
    let mut server = Server {
        sender: connection.sender.clone(),
        phase: Phase::Starting,
        client: Client::default(),
        workspace: Workspace::default(),
        analyses: Vec::new(),
        plays: Plays::new(sender),
        forecasts: Forecasts::default(),
        check_at: None,
        publish_at: None,
        published: BTreeMap::new(),
    };
    loop {
        select_biased! {
            recv(connection.receiver) -> message => match message {
                Ok(Message::Request(request)) => server.answer(request),
                Ok(Message::Notification(notice)) if notice.method != "exit" => server.hear(notice),
                Ok(Message::Response(_)) => {}
                _ => return server.phase == Phase::ShutDown,
            },
            recv(progress) -> progress => {
                progress.into_iter().for_each(|progress| server.plays.hear(progress));
                if server.publish_at.is_none() || server.plays.have_ended() {
                    server.publish();
                }
            },
            recv(server.check_at.map_or_else(never, at)) -> _ => server.check(),
            recv(server.publish_at.map_or_else(never, at)) -> _ => server.publish(),
        }
    }
}

impl Server {
    /// If the editor has gone, the loop ends at its next read.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.sender.send(message.into());
    }

    fn answer(&mut self, request: Request) {
        let id = request.id.clone();
        let refusal = |code: ErrorCode, why: &str| Response::new_err(id.clone(), code as i32, why.to_owned());
        let response = match (self.phase, request.method.as_str()) {
            (Phase::Starting, "initialize") => Response::new_ok(id, self.initialize(&request.params)),
            (Phase::Starting, _) => refusal(ErrorCode::ServerNotInitialized, "send `initialize` first"),
            (Phase::Serving, "initialize") => refusal(ErrorCode::InvalidRequest, "the server is already initialized"),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.plays.want(&[]);
                Response::new_ok(id, ())
            }
            (Phase::Serving, _) => match self.serve(request) {
                Ok(Some(result)) => Response::new_ok(id, result),
                Ok(None) => return,
                Err((code, why)) => refusal(code, &why),
            },
            (Phase::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server has been shut down"),
        };
        self.send(response);
    }

    fn initialize(&mut self, parameters: &Value) -> Value {
        self.phase = Phase::Serving;
        self.client = Client(parameters["capabilities"].clone());
        self.workspace.folders = folders(&parameters["workspaceFolders"]);
        if self.workspace.folders.is_empty() {
            self.workspace.folders.extend(folder(&parameters["rootUri"]));
        }
        self.workspace.search();
        json!({
            "serverInfo": { "name": "ledger", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "completionProvider": { "triggerCharacters": ["."] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": if self.client.can_prepare_rename() { json!({ "prepareProvider": true }) } else { json!(true) },
                "codeActionProvider": if self.client.takes_actions() { json!({ "codeActionKinds": ["quickfix"] }) } else { json!(false) },
                "documentSymbolProvider": true,
                "documentFormattingProvider": true,
                "semanticTokensProvider": { "full": true, "legend": { "tokenTypes": highlight::TYPES, "tokenModifiers": [] } },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    fn hear(&mut self, Notification { method, params }: Notification) {
        match method.as_str() {
            _ if self.phase != Phase::Serving => return,
            "initialized" if self.client.can_watch() => return self.watch_files(),
            "textDocument/didChange" => from_value(params).into_iter().for_each(|change| self.edit(change)),
            "textDocument/didOpen" => {
                let Ok(DidOpenTextDocumentParams { text_document: opened }) = from_value(params) else { return };
                self.workspace.set_text(opened.uri, opened.version, opened.text);
            }
            "textDocument/didClose" => {
                let Ok(DidCloseTextDocumentParams { text_document: closed }) = from_value(params) else { return };
                self.workspace.close(&closed.uri);
            }
            "workspace/didChangeWorkspaceFolders" => {
                let removed = folders(&params["event"]["removed"]);
                self.workspace.folders.retain(|folder| !removed.contains(folder));
                self.workspace.folders.extend(folders(&params["event"]["added"]));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return,
        }
        if method != "textDocument/didChange" {
            self.workspace.search();
        }
        self.check_at = Some(Instant::now() + TYPING_PAUSE);
    }

    fn watch_files(&self) {
        let registration = json!({
            "id": "sources",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": { "watchers": [{ "globPattern": "**/*.{ledger,play,lbc,csv,tsv,txt,xlsx,xlsm,ods}" }] },
        });
        self.send(Request::new(
            0.into(),
            "client/registerCapability".to_owned(),
            json!({ "registrations": [registration] }),
        ));
    }

    fn edit(&mut self, DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams) {
        let uri = text_document.text_document_identifier.uri;
        let Some(document) = self.workspace.document(&self.workspace.file_of(&uri)) else { return };
        let mut text = document.text.clone();
        for change in content_changes {
            match change {
                TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => text = whole.text,
                TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                    let (start, end) = (offset_in(&text, part.range.start), offset_in(&text, part.range.end));
                    text.replace_range(start..end.max(start), &part.text);
                }
            }
        }
        self.workspace.set_text(uri, text_document.version, text);
    }

    fn check(&mut self) {
        self.check_at = None;
        self.workspace.refresh();
        let open = Vec::from_iter(self.workspace.open_files().cloned());
        self.analyses = self.workspace.analyses_of(&open);
        self.plays.want(if self.phase == Phase::Serving { &self.analyses } else { &[] });
        self.publish_at = Some(Instant::now() + if self.plays.have_ended() { Duration::ZERO } else { PLAY_GRACE });
    }

    /// Sends the diagnostics of each file that has changed, or whose diagnostics have.
    fn publish(&mut self) {
        self.publish_at = None;
        // What is known is about an older text, and a check is on its way.
        if self.check_at.is_some() || self.phase != Phase::Serving {
            return;
        }
        let mut old = std::mem::take(&mut self.published);
        for (file, diagnostics) in diagnostics::gather(&self.workspace, &self.analyses, self.plays.findings()) {
            let version = self.workspace.document(&file).map(|document| document.version);
            let new = PublishDiagnosticsParams { uri: self.workspace.uri_of(&file), version, diagnostics };
            match old.remove(&file) {
                Some(old) if old == new => {}
                Some(old) if old.uri != new.uri => {
                    self.clear(old.uri);
                    self.send_diagnostics(&new);
                }
                _ => self.send_diagnostics(&new),
            }
            self.published.insert(file, new);
        }
        old.into_values().for_each(|old| self.clear(old.uri));
    }

    fn clear(&self, uri: Uri) {
        self.send_diagnostics(&PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() });
    }

    fn send_diagnostics(&self, diagnostics: &PublishDiagnosticsParams) {
        self.send(Notification::new(
            "textDocument/publishDiagnostics".to_owned(),
            self.client.diagnostics(diagnostics),
        ));
    }
}

fn folder(uri: &Value) -> Option<PathBuf> {
    Some(identity(&path_of(&Uri(uri.as_str()?.to_owned()))?))
}

fn folders(list: &Value) -> Vec<PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|entry| folder(&entry["uri"])).collect()
}
