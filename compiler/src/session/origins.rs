//! Text that the compiler writes for itself, as when it repeats a `for`, and where each part of that came from.

use super::Session;
use crate::{
    Source,
    diagnostic::Report,
    syntax::{Dialect, Pos, ast::Node},
};

/// A cell of a table, or a part of one.
#[derive(Clone)]
pub(crate) struct CellPlace {
    pub pos: Pos,
    /// Its row and column, in words.
    pub words: String,
}

/// Where a stretch of written text came from. It lasts until the next one starts.
#[derive(Clone)]
pub(crate) struct Origin {
    start: u32,
    /// What it is a copy of, or the hole that it fills.
    line: Pos,
    is_copy: bool,
    cell: Option<CellPlace>,
    /// The name of the row that it was written for.
    row: Option<Pos>,
}

/// Text that is being written.
#[derive(Default)]
pub(crate) struct Writing {
    pub text: String,
    origins: Vec<Origin>,
    /// The name of the row that it is being written for.
    pub row: Option<Pos>,
}

impl Writing {
    fn add(&mut self, text: &str, line: Pos, is_copy: bool, cell: Option<CellPlace>) {
        self.origins.push(Origin { start: self.text.len() as u32, line, is_copy, cell, row: self.row });
        self.text += text;
    }

    pub fn copy(&mut self, session: &Session<'_>, pos: Pos) {
        self.add(&session.tokens(pos).source.text()[pos.range()], pos, true, None);
    }

    /// Adds text that stands for what is at `line`.
    pub fn put(&mut self, text: &str, line: Pos, cell: Option<CellPlace>) {
        self.add(text, line, false, cell);
    }

    /// Takes back all but the first `length` bytes.
    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.origins.truncate(self.origins.partition_point(|own| (own.start as usize) < length));
    }
}

impl<'a> Session<'a> {
    pub fn add_writing(&mut self, writing: Writing, dialect: Dialect) -> &'a [Node<'a>] {
        let Some(first) = writing.origins.first().filter(|_| !writing.text.is_empty()) else { return &[] };
        let (path, number) = (self.span(first.line).path().to_owned(), self.location(first.line).file);
        self.add_parsed(Source::new(path, writing.text, 1), dialect, number, Some(writing.origins))
    }

    /// The origins of the first and the last byte of `pos`, if it is in written text.
    fn origins(&self, pos: Pos) -> Option<[&Origin; 2]> {
        let origins = &self.files[pos.file as usize].origins;
        let at = |offset| origins.get(origins.partition_point(|own| own.start <= offset).saturating_sub(1));
        Some([at(pos.start)?, at(pos.end.max(pos.start + 1) - 1)?])
    }

    /// What a designer wrote, for `pos` to be here.
    pub fn in_line(&self, pos: Pos) -> Pos {
        let Some([first, last]) = self.origins(pos) else { return pos };
        let moved = |own: &Origin, offset: u32| (own.line.start + offset.saturating_sub(own.start)).min(own.line.end);
        let start = if first.is_copy { moved(first, pos.start) } else { first.line.start };
        let end = if last.is_copy { moved(last, pos.end) } else { last.line.end };
        Pos { file: first.line.file, start, end: end.max(start) }
    }

    /// Whether a designer typed just this, with nothing filled in from a row.
    pub fn is_as_typed(&self, pos: Pos) -> bool {
        self.origins(pos).is_none_or(|[first, last]| first.start == last.start && first.is_copy)
    }

    /// The cell that all of `pos` came from, if one did.
    pub fn cell_at(&self, pos: Pos) -> Option<&CellPlace> {
        self.origins(pos).filter(|[first, last]| first.start == last.start)?[0].cell.as_ref()
    }

    /// The name of the row that `pos` was written for, if it was.
    pub fn row_at(&self, pos: Pos) -> Option<Pos> {
        self.origins(pos)?[0].row
    }

    /// The cell that `pos` came from, or else the line.
    pub fn in_cell_or_line(&self, pos: Pos) -> Pos {
        self.cell_at(pos).map_or_else(|| self.in_line(pos), |cell| cell.pos)
    }

    /// Points a report about written text at the files that it was written from.
    pub fn relocate(&self, report: &mut Report) {
        let pos = report.primary.0;
        report.primary.0 = self.in_cell_or_line(pos);
        report.fix = report.fix.take().filter(|own| self.is_as_typed(own.0)).map(|own| (self.in_line(own.0), own.1));
        report.related.iter_mut().for_each(|own| own.0 = self.in_cell_or_line(own.0));
        if let Some(cell) = self.cell_at(pos) {
            report.message = format!("in {}, {}", cell.words, report.message);
            report.related(self.in_line(pos), "this line reads the cell");
        } else if let Some(row) = self.row_at(pos) {
            report.related(row, "for this row");
        }
    }
}
