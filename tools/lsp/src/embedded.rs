//! The server's answers for an editor in the same process, where there may be no threads, clock or disk.

use std::path::Path;

use gen_lsp_types::{Position, TextDocumentIdentifier, TextDocumentPositionParams, Uri};
use serde_json::{Value, json};

use crate::{completion, diagnostics, highlight, places::uri_of, scope::Cursor, workspace::Workspace};

/// Files that are only in memory, known by relative paths. The answers are in the protocol's own forms.
pub struct Embedded(Workspace);

/// A relative path follows the scheme directly.
fn uri(file: &str) -> Uri {
    Uri(uri_of(Path::new(file)).0.replacen("//", "", 1))
}

impl Embedded {
    /// Holds these paths and their texts.
    pub fn new(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut workspace = Workspace::without_disk();
        files.into_iter().for_each(|(file, text)| workspace.set_text(uri(&file), 0, text));
        workspace.refresh();
        Self(workspace)
    }

    /// The compiler's diagnostics, by file.
    pub fn diagnostics(&mut self) -> Value {
        let sources = Vec::from_iter(self.0.open_files().filter(|file| ledger_text::reading::is_source(file)).cloned());
        let analyses = self.0.analyses_of(&sources);
        json!(diagnostics::gather(&self.0, &analyses, std::iter::empty()))
    }

    /// What fits at a line and a column in UTF-16, both counted from 0.
    pub fn complete(&mut self, file: &str, line: u32, character: u32) -> Value {
        let text_document = TextDocumentIdentifier { uri: uri(file) };
        let at = TextDocumentPositionParams { text_document, position: Position { line, character } };
        json!(Cursor::at(&self.0, &at).map(|cursor| completion::complete(&mut self.0, &cursor)).unwrap_or_default())
    }

    /// The semantic tokens of a file, with the names of their types.
    pub fn colours(&mut self, file: &str) -> Value {
        let file = self.0.file_of(&uri(file));
        json!({ "types": highlight::TYPES, "tokens": highlight::highlight(&mut self.0, &file, |_| true).unwrap_or_default() })
    }
}
