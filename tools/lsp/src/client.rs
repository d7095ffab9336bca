//! What the editor has said that it can do, and the answers cut down to that.

use std::{collections::BTreeMap, path::PathBuf};

use gen_lsp_types::{PublishDiagnosticsParams, TextEdit, Uri};
use serde_json::{Value, json};

use crate::workspace::Workspace;

/// The kinds that the first version of the protocol has, for completions and for symbols.
const FIRST_KINDS: u64 = 18;
const VARIABLE_COMPLETION: u64 = 6;
const VARIABLE_SYMBOL: u64 = 13;

/// Edits, by file.
pub type Edits = BTreeMap<PathBuf, Vec<TextEdit>>;

/// Its `capabilities`. They are read field by field, so that no editor's own additions can fail the handshake.
#[derive(Clone, Default)]
pub struct Client(pub Value);

impl Client {
    fn document(&self, path: &str) -> &Value {
        self.0["textDocument"].pointer(path).unwrap_or(&Value::Null)
    }

    pub fn can_watch(&self) -> bool {
        self.0["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true
    }

    pub fn can_prepare_rename(&self) -> bool {
        self.document("/rename/prepareSupport") == true
    }

    /// Without this, an action could only be a command.
    pub fn takes_actions(&self) -> bool {
        self.document("/codeAction/codeActionLiteralSupport").is_object()
    }

    /// Whether it knows this type of token. One that lists none is taken to know them all.
    pub fn knows_token(&self, name: &str) -> bool {
        self.document("/semanticTokens/tokenTypes")
            .as_array()
            .is_none_or(|all| all.is_empty() || all.contains(&name.into()))
    }

    pub fn hover(&self, markdown: String) -> Value {
        let formats = self.document("/hover/contentFormat").as_array();
        // A hover has always been Markdown, unless the editor says otherwise.
        if formats.is_none_or(|all| {
            all.iter().find(|own| *own == "markdown" || *own == "plaintext").is_some_and(|own| own == "markdown")
        }) {
            json!({ "kind": "markdown", "value": markdown })
        } else {
            json!({ "kind": "plaintext", "value": plain_text(&markdown) })
        }
    }

    fn limit_kind(&self, item: &mut Value, known: &str, otherwise: u64) {
        let is_known = match self.document(known).as_array() {
            Some(kinds) => kinds.contains(&item["kind"]),
            None => item["kind"].as_u64().is_none_or(|kind| kind <= FIRST_KINDS),
        };
        if !is_known {
            item["kind"] = otherwise.into();
        }
    }

    pub fn completions(&self, mut items: Value) -> Value {
        for item in items.as_array_mut().into_iter().flatten() {
            self.limit_kind(item, "/completion/completionItemKind/valueSet", VARIABLE_COMPLETION);
        }
        items
    }

    /// A tree, or for an editor that takes none, a list.
    pub fn symbols(&self, mut tree: Value, uri: &Uri) -> Value {
        let mut list = Vec::new();
        self.visit_symbols(&mut tree, &Value::Null, &mut |own, container| {
            list.push(
                json!({ "name": own["name"], "kind": own["kind"], "location": { "uri": uri, "range": own["range"] } }),
            );
            if let Some(last) = list.last_mut().filter(|_| container.is_string()) {
                last["containerName"] = container.clone();
            }
        });
        if self.document("/documentSymbol/hierarchicalDocumentSymbolSupport") == true || tree.is_null() {
            tree
        } else {
            list.into()
        }
    }

    fn visit_symbols(&self, symbols: &mut Value, container: &Value, visit: &mut impl FnMut(&Value, &Value)) {
        for symbol in symbols.as_array_mut().into_iter().flatten() {
            self.limit_kind(symbol, "/documentSymbol/symbolKind/valueSet", VARIABLE_SYMBOL);
            visit(symbol, container);
            let name = symbol["name"].clone();
            self.visit_symbols(&mut symbol["children"], &name, visit);
        }
    }

    pub fn diagnostics(&self, published: &PublishDiagnosticsParams) -> PublishDiagnosticsParams {
        let (mut own, can) = (published.clone(), self.document("/publishDiagnostics"));
        for diagnostic in &mut own.diagnostics {
            let is_known =
                |tag: &_| can["tagSupport"]["valueSet"].as_array().is_some_and(|known| known.contains(&json!(tag)));
            diagnostic.tags = diagnostic.tags.take().filter(|tags| tags.iter().all(is_known));
            diagnostic.related_information =
                diagnostic.related_information.take().filter(|_| can["relatedInformation"] == true);
        }
        own
    }

    /// With each file's version if the editor takes that, so that it refuses edits to a text that has changed since.
    pub fn edit(&self, workspace: &Workspace, edits: Edits) -> Value {
        if self.0["workspace"]["workspaceEdit"]["documentChanges"] != true {
            return json!({ "changes": Value::from_iter(edits.into_iter().map(|(file, own)| (workspace.uri_of(&file).0, json!(own)))) });
        }
        let versioned = edits.into_iter().map(|(file, edits)| {
            let version = workspace.document(&file).map(|document| document.version);
            json!({ "textDocument": { "uri": workspace.uri_of(&file), "version": version }, "edits": edits })
        });
        json!({ "documentChanges": Value::from_iter(versioned) })
    }
}

/// A hover without its fences, rules, stars and escapes.
fn plain_text(markdown: &str) -> String {
    let (mut text, mut fence) = (String::new(), None);
    for line in markdown.lines() {
        let ticks = line.len() - line.trim_start_matches('`').len();
        match fence {
            Some(opening) if ticks >= opening => fence = None,
            Some(_) => text += &format!("{line}\n"),
            None if ticks >= 3 => fence = Some(ticks),
            None if line.starts_with("---") || line.starts_with("|---") => {}
            None => {
                let mut characters = line.trim_matches(['|', ' ']).chars();
                while let Some(character) = characters.next() {
                    text.extend(if character == '\\' {
                        characters.next()
                    } else {
                        Some(character).filter(|&own| own != '*')
                    });
                }
                text.push('\n');
            }
        }
    }
    text.trim_end().to_owned()
}
