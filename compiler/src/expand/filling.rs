//! Writes a line with each of its holes filled from a row.

use super::Expander;
use crate::{
    session::Writing,
    sheets::{Pass, write_cell},
    syntax::{
        Pos,
        ast::{Hole, Name, Reading, RowField},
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
