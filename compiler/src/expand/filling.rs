//! Writes a line with each of its holes filled from a row.

use super::Expander;
use crate::{
    diagnostic::{Code, wording::quoted},
    origins::{CellPlace, Writing},
    session::Session,
    syntax::{
        Pos,
        ast::{Hole, Name, Reading, RowField},
    },
    tables::{Fault, Row, Table, Tables, truth},
};

/// A row that is being written for.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'t> {
    pub table: &'t Table,
    pub row: &'t Row,
    /// The table's file.
    pub file: u32,
}

impl<'t> Pass<'t> {
    pub fn place(self, column: usize) -> CellPlace {
        let range = &self.row.cells[column].range;
        CellPlace {
            pos: Pos { file: self.file, start: range.start, end: range.end },
            words: self.table.place(self.row, column),
        }
    }

    pub fn text(self, column: usize) -> &'t str {
        &self.row.cells[column].text
    }

    /// The place of one of the names that a cell lists, from the byte `from` of the cell on.
    fn place_of(self, column: usize, part: &str, from: &mut usize) -> CellPlace {
        let mut place = self.place(column);
        if let Some(at) = self.table.source.text()[place.pos.range()][*from..].find(part) {
            place.pos.start += (*from + at) as u32;
            place.pos.end = place.pos.start + part.len() as u32;
            *from += at + part.len();
        }
        place
    }
}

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
            RowField::Column(name) => name,
            RowField::NamedBy(other) => Name { text: &self.passes[other].row.name, pos: hole.pos },
        };
        let column = pass.table.column(name.text);
        if column.is_none() {
            self.session.unknown_column(pass.table, name);
        }
        Some((pass, column?))
    }

    /// Writes the text at `pos`, and says whether it is whole. Unless it `is_needed`, an empty cell is no mistake.
    pub(super) fn fill(&mut self, writing: &mut Writing, pos: Pos, is_needed: bool) -> bool {
        let (mut rest, mut is_whole) = (pos, true);
        for hole in self.holes_in(pos) {
            writing.copy(self.session, Pos { end: hole.pos.start, ..rest });
            rest.start = hole.pos.end;
            let mut hole = *hole;
            // In `holder.s.left`, the row is a status and `left` is no column.
            if let (Reading::Field, RowField::Column(name)) = (hole.reading, hole.field)
                && self.passes[hole.row].table.column(name.text).is_none()
            {
                (hole.field, rest.start) = (RowField::Name, name.pos.start - 1);
            }
            is_whole &= self.cell_of(&hole).is_some_and(|cell| {
                let is_left_out = cell.0.text(cell.1).is_empty() && hole.reading != Reading::Condition && !is_needed;
                !is_left_out && write_cell(self.session, self.tables, writing, cell, (hole.pos, hole.reading))
            });
        }
        writing.copy(self.session, rest);
        is_whole
    }
}

/// Writes a cell as the line at `pos` reads it, and says whether it could. If not, it has reported why.
pub(crate) fn write_cell(
    session: &mut Session<'_>,
    tables: &Tables,
    writing: &mut Writing,
    (pass, column): (Pass<'_>, usize),
    (pos, reading): (Pos, Reading),
) -> bool {
    let cell = pass.text(column);
    let name = |text: &str| {
        let fault = || Fault::new(text, "can't be made into a name", "give it a letter or a digit");
        Some(tables.name_for(text)).filter(|name| !name.is_empty()).ok_or_else(fault)
    };
    let mut write = || -> Result<(), Fault> {
        Fault::of_any(cell)?;
        let is_word = cell.len() > 1 && !tables.written.contains(cell);
        let text = match reading {
            Reading::Condition | Reading::Value
                if let Some(holds) = truth(cell).filter(|_| is_word || reading == Reading::Condition) =>
            {
                holds.to_string()
            }
            _ if cell.is_empty() => {
                let line = quoted(&session.written(pos));
                let hint = "fill it in, give the column an `else`, or pass its row by with `where`";
                return Err(Fault { message: format!("the cell is empty, but {line} can't be left out"), hint });
            }
            Reading::Names if column != pass.table.name_column => {
                let (parts, mut from) = (cell.split([',', ';', '|']).map(str::trim).filter(|own| !own.is_empty()), 0);
                for (index, part) in parts.enumerate() {
                    writing.put(if index > 0 { ", " } else { "" }, pos, None);
                    writing.put(&name(part)?, pos, Some(pass.place_of(column, part, &mut from)));
                }
                return Ok(());
            }
            Reading::Name | Reading::Names | Reading::Field => name(cell)?,
            Reading::Text => format!("\"{}\"", cell.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', " ")),
            Reading::Words => pass.table.expression(cell)?.to_lowercase(),
            Reading::Bare => pass.table.expression(cell)?,
            Reading::Condition | Reading::Value => {
                let text = pass.table.expression(cell)?;
                let is_literal = text.bytes().all(|byte| byte.is_ascii_digit() || b".%".contains(&byte));
                if is_literal { text } else { format!("({text})") }
            }
        };
        writing.put(&text, pos, Some(pass.place(column)));
        Ok(())
    };
    let Err(Fault { message, hint }) = write() else { return true };
    let CellPlace { pos: place, words } = pass.place(column);
    session
        .sink
        .report(Code::Cell, place, format!("in {words}, {message}"))
        .related(pos, "this line reads the cell")
        .hint(hint);
    false
}
