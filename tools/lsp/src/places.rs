//! The protocol's ways to name files and places: URIs, and columns counted in UTF-16.

use std::{
    fs, ops,
    path::{Component, Path, PathBuf},
};

use gen_lsp_types::{Position, Range, Uri};
use ledger_compiler::{DiskFiles, Files, Source};
use ledger_text::reading::row_start;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// The path of a `file:` URI.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.0.strip_prefix("file:")?).decode_utf8_lossy();
    // What is left of the two slashes names a host, as a Windows share does.
    let path = path
        .strip_prefix("//localhost")
        .or(path.strip_prefix("//"))
        .filter(|path| path.starts_with('/'))
        .unwrap_or(&path);
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    Some(PathBuf::from(if has_drive { path.trim_start_matches('/') } else { path }))
}

pub fn uri_of(path: &Path) -> Uri {
    let mut text = path.to_string_lossy().into_owned();
    if matches!(path.components().next(), Some(Component::Prefix(_))) {
        text = text.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
        text = text.strip_prefix("//").map_or_else(|| format!("/{text}"), str::to_owned);
    }
    Uri(format!("file://{}", utf8_percent_encode(&text, ESCAPED)))
}

pub fn width(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// A decoded text, as an editor counts it.
#[derive(Clone, Copy)]
pub struct PositionMap<'s> {
    pub source: &'s Source,
    /// The columns of a byte order mark that the editor counts and the compiler has dropped.
    pub lead: u32,
}

impl PositionMap<'_> {
    pub fn position(self, offset: usize) -> Position {
        let (text, line) = (self.source.text(), self.source.position(offset).0 - 1);
        Position { line, character: width(&text[row_start(text, offset)..offset]) + self.lead_on(line) }
    }

    pub fn range(self, bytes: ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub fn offset(self, position: Position) -> usize {
        let character = position.character.saturating_sub(self.lead_on(position.line));
        offset_in(self.source.text(), Position { character, ..position })
    }

    fn lead_on(self, line: u32) -> u32 {
        if line == 0 { self.lead } else { 0 }
    }
}

/// The byte at a position. One past the end of its line, or of the text, means that end.
pub fn offset_in(text: &str, position: Position) -> usize {
    let mut start = 0;
    for _ in 0..position.line {
        let Some(length) = text[start..].find(['\n', '\r']) else { return text.len() };
        start += length + if text[start + length..].starts_with("\r\n") { 2 } else { 1 };
    }
    let mut columns = 0;
    let within = text[start..].chars().take_while(|&character| {
        columns += character.len_utf16();
        columns <= position.character as usize && !matches!(character, '\n' | '\r')
    });
    start + within.map(char::len_utf8).sum::<usize>()
}

/// The canonical path by which a file is known.
pub fn identity(path: &Path) -> PathBuf {
    // A file that isn't saved yet is still in a folder that may be reached by a link.
    let in_folder = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| DiskFiles.identity(path))
}
