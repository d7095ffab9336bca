//! Writes a cell as text of the language.

use crate::{
    diagnostic::{Code, wording::quoted},
    session::{CellPlace, Session, Writing},
    syntax::{Pos, ast::Reading, literal},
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

    /// Reports a cell that the line at `pos` reads.
    pub fn report(self, session: &mut Session<'_>, column: usize, pos: Pos, code: Code, fault: Fault) {
        let CellPlace { pos: place, words } = self.place(column);
        let report = session.sink.report(code, place, format!("in {words}, {}", fault.message));
        report.related(pos, "this line reads the cell").hint(fault.hint);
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
            Reading::Note if let Some(number) = pass.table.number(cell) => number,
            Reading::Text | Reading::Note => literal::quote(cell),
            Reading::InText => literal::escape(cell),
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
    let fault = write().err();
    let is_written = fault.is_none();
    if let Some(fault) = fault {
        pass.report(session, column, pos, Code::Cell, fault);
    } else if let Some(doubt) = pass.table.doubt(cell).filter(|_| matches!(reading, Reading::Value | Reading::Bare)) {
        pass.report(session, column, pos, Code::DoubtfulCell, doubt);
    }
    is_written
}
