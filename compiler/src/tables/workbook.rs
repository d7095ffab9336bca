//! Turns a sheet of an `.xlsx` or `.ods` file into CSV, whose rows and columns are the sheet's.

use std::{collections::BTreeMap, io::Cursor, panic};

use calamine::{Data, Ods, Reader, SheetVisible, Xlsx};

use super::{cells::UNCALCULATED, is_same_text};
use crate::limits;

/// Why a sheet can't be read.
pub(crate) enum SheetFault {
    /// With what the reader has said.
    Damaged(String),
    /// With the sheets that there are.
    Missing(Vec<String>),
    TooLarge,
}

/// By row and column, from 0.
type Cells = BTreeMap<(u32, u32), String>;

/// With no name, it is the first sheet that isn't hidden.
pub(crate) fn sheet_as_csv(bytes: &[u8], is_ods: bool, name: Option<&str>) -> Result<String, SheetFault> {
    let read = || if is_ods { read_ods(bytes, name) } else { read_xlsx(bytes, name) };
    let cells = panic::catch_unwind(read).unwrap_or_else(|_| Err(damaged("its reader gave up")))?;
    let (mut csv, mut at) = (String::new(), (0, 0));
    for ((row, column), text) in cells {
        let (rows, columns) = (row - at.0, if row == at.0 { column - at.1 } else { column });
        if csv.len() + rows as usize + columns as usize + text.len() > limits::FILE_BYTES {
            return Err(SheetFault::TooLarge);
        }
        csv += &("\n".repeat(rows as usize) + &",".repeat(columns as usize));
        csv += &if text.contains([',', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
        at = (row, column);
    }
    Ok(csv + "\n")
}

fn damaged(cause: impl ToString) -> SheetFault {
    SheetFault::Damaged(cause.to_string())
}

fn find_sheet<'b>(book: &impl Reader<Cursor<&'b [u8]>>, name: Option<&str>) -> Result<String, SheetFault> {
    let sheets = book.sheets_metadata();
    let found = match name {
        Some(name) => sheets.iter().find(|own| is_same_text(own.name.trim(), name.trim())),
        None => sheets.iter().find(|own| own.visible == SheetVisible::Visible),
    };
    found.map(|own| own.name.clone()).ok_or_else(|| SheetFault::Missing(book.sheet_names()))
}

/// A cell at a time, since one stray cell in a far corner would make a whole range huge.
fn read_xlsx(bytes: &[u8], name: Option<&str>) -> Result<Cells, SheetFault> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let sheet = find_sheet(&book, name)?;
    let mut reader = book.worksheet_cells_reader(&sheet).map_err(damaged)?;
    collect(std::iter::from_fn(|| {
        let cell = reader.next_cell_with_formula_metadata().map_err(damaged).transpose()?;
        Some(cell.map(|cell| match cell.value.into() {
            Data::Empty if cell.formula.is_some() => (cell.pos, UNCALCULATED.to_owned()),
            data => (cell.pos, shown(&data)),
        }))
    }))
}

fn read_ods(bytes: &[u8], name: Option<&str>) -> Result<Cells, SheetFault> {
    let mut book = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
    let range = book.worksheet_range(&find_sheet(&book, name)?).map_err(damaged)?;
    let (top, left) = range.start().unwrap_or_default();
    collect(range.used_cells().map(|(row, column, data)| Ok(((top + row as u32, left + column as u32), shown(data)))))
}

fn collect(cells: impl Iterator<Item = Result<((u32, u32), String), SheetFault>>) -> Result<Cells, SheetFault> {
    let mut size = 0;
    let filled = cells.filter(|cell| !cell.as_ref().is_ok_and(|own| own.1.is_empty()));
    let mut counted = |cell: (_, String)| {
        size += 1 + cell.1.len();
        if size > limits::FILE_BYTES { Err(SheetFault::TooLarge) } else { Ok(cell) }
    };
    filled.map(|cell| cell.and_then(&mut counted)).collect()
}

fn shown(data: &Data) -> String {
    match data {
        // A spreadsheet shows 15 digits, which hides that 0.1 + 0.2 isn't quite 0.3.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::DateTime(date) if date.is_datetime() => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        Data::DateTime(time) => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        }
        Data::DateTimeIso(date) => date.split('T').next().unwrap_or_default().to_owned(),
        data => data.to_string(),
    }
}
