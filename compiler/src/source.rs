//! Decoded text, and places in it.

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A decoded file. Its lines end in `\n`, whatever they ended in when it was read.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    path: PathBuf,
    text: String,
    first_line: u32,
    line_starts: Vec<u32>,
}

impl Source {
    /// A text that starts on line `first_line` of the file at `path`.
    pub(crate) fn new(path: PathBuf, text: String, first_line: u32) -> Arc<Self> {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        Arc::new(Self { path, text, first_line, line_starts })
    }

    /// The path by which it was read.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// All its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column, in characters, of a byte offset. Both are counted from 1.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        let start = self.line_range(offset).start;
        (self.line(offset), self.text.get(start..offset).map_or(0, |before| before.chars().count()) as u32 + 1)
    }

    pub(crate) fn line(&self, offset: usize) -> u32 {
        self.first_line.saturating_add(self.line_index(offset) as u32)
    }

    /// The bytes of the line that holds `offset`, without its end.
    pub(crate) fn line_range(&self, offset: usize) -> Range<usize> {
        let index = self.line_index(offset);
        let end = self.line_starts.get(index + 1).map_or(self.text.len(), |&next| next as usize - 1);
        self.line_starts[index] as usize..end
    }

    fn line_index(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start as usize <= offset) - 1
    }
}

/// A stretch of a file. It displays as `file:line:column`.
#[derive(Clone, PartialEq, Eq)]
pub struct Span {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Span {
    pub(crate) fn new(source: Arc<Source>, range: Range<usize>) -> Self {
        Self { source, range }
    }

    /// Its file.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// Its file's path.
    pub fn path(&self) -> &Path {
        self.source.path()
    }

    /// Its bytes in [`Source::text`].
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// Its first line, counted from 1.
    pub fn line(&self) -> u32 {
        self.source.line(self.range.start)
    }

    /// Its first column, in characters counted from 1.
    pub fn column(&self) -> u32 {
        self.source.position(self.range.start).1
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path().display(), self.line(), self.column())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} {:?}", self.text())
    }
}

/// A stretch of one of a run's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pos {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Pos {
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    pub fn contains(self, other: Self) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}
