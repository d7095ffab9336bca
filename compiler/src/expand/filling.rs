//! Writes a line with each of its holes filled from a row.

use super::Expander;
use crate::{
    session::Writing,
    sheets::{Pass, write_cell},
    syntax::{
        Head, Kind, Pos, Token,
        ast::{Hole, Maker, Name, Reading, RowField},
        holes_in_string, literal,
    },
};

impl<'a, 's> Expander<'a, 's> {
    pub(super) fn holes_in(&self, pos: Pos) -> &'a [Hole<'a>] {
        let holes = self.session.files[pos.file as usize].holes;
        let before = |offset| holes.partition_point(|own| own.pos.start < offset);
        &holes[before(pos.start)..before(pos.end)]
    }

    /// The cell that a hole names, or nothing after reporting that there is none.
    pub(super) fn cell_of(&mut self, hole: &Hole<'a>) -> Option<(Pass<'s>, usize)> {
        let pass = self.passes[hole.row];
        let name = match hole.field {
            RowField::Name => return Some((pass, pass.table.name_column)),
            RowField::Column(name, _) => name,
            RowField::NamedBy(other) => Name { text: &self.passes[other].row.name, pos: hole.pos },
        };
        let column = pass.table.column(name.text);
        if column.is_none() {
            self.session.unknown_column(pass.table, name);
        }
        Some((pass, column?))
    }

    /// Writes the text at `pos`, and says whether it is whole. Unless it `is_needed`, an empty cell is no mistake.
    /// `head` starts its line.
    pub(super) fn fill(&mut self, writing: &mut Writing, pos: Pos, head: Option<Head>, is_needed: bool) -> bool {
        let (mut rest, mut is_whole) = (pos, true);
        for hole in self.holes_in(pos) {
            writing.copy(self.session, Pos { end: hole.pos.start, ..rest });
            let hole = self.shortened(*hole);
            is_whole &= self.fill_hole(writing, &hole, head, is_needed);
            rest.start = hole.pos.end;
        }
        writing.copy(self.session, rest);
        is_whole
    }

    /// In `holder.s.left`, the row is a status and `left` is no column.
    fn shortened(&self, hole: Hole<'a>) -> Hole<'a> {
        match (hole.reading, hole.field) {
            (Reading::Field, RowField::Column(name, end))
                if self.passes[hole.row].table.column(name.text).is_none() =>
            {
                Hole { field: RowField::Name, pos: Pos { end, ..hole.pos }, ..hole }
            }
            _ => hole,
        }
    }

    fn fill_hole(&mut self, writing: &mut Writing, hole: &Hole<'a>, head: Option<Head>, is_needed: bool) -> bool {
        let Some(cell @ (pass, column)) = self.cell_of(hole) else { return false };
        let (text, start) = (pass.text(column), writing.text.len());
        match (hole.reading, head) {
            _ if text.is_empty() && hole.reading != Reading::Condition && !is_needed => return false,
            (Reading::Text, Some(Head::Text)) if text.contains('{') => return self.fill_text(writing, cell, hole.pos),
            _ => {}
        }
        let is_written = write_cell(self.session, self.tables, writing, cell, (hole.pos, hole.reading));
        if hole.reading == Reading::InText && head == Some(Head::Text) {
            let shown = writing.text[start..].replace('{', "{{").replace('}', "}}");
            writing.text.replace_range(start.., &shown);
        }
        is_written
    }

    /// Writes a cell that is a whole `text`, and so may use rows as a string of the line at `pos` could.
    fn fill_text(&mut self, writing: &mut Writing, (pass, column): (Pass<'s>, usize), pos: Pos) -> bool {
        let (arena, place) = (self.session.arena, pass.place(column));
        let text = &*arena.alloc_str(&literal::quote(pass.text(column)));
        let string = Token { kind: Kind::Text, start: 0, end: text.len() as u32 };
        let (mut rest, mut is_whole) = (0, true);
        for hole in holes_in_string(Maker { arena, text, file: pos.file }, &self.rows, string, Head::Text) {
            let hole = self.shortened(hole);
            writing.put(&text[rest..hole.pos.start as usize], pos, Some(place.clone()));
            rest = hole.pos.end as usize;
            let field = match hole.field {
                RowField::Column(name, _) => RowField::Column(Name { pos: place.pos, ..name }, pos.end),
                field => field,
            };
            is_whole &= self.fill_hole(writing, &Hole { pos, field, ..hole }, Some(Head::Text), false);
        }
        writing.put(&text[rest..], pos, Some(place));
        is_whole
    }
}
