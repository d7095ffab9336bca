//! Tables: the rows of a spreadsheet, read as the catalog is compiled.

mod cells;
pub(crate) mod grid;
#[cfg(feature = "workbooks")]
pub(crate) mod workbook;

use std::{ops::Range, sync::Arc};

use ledger_vm::Number;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::cells::{Fault, is_digits, is_grouped, truth};
use crate::{Source, diagnostic::wording::missing, syntax::Key, text};

/// A catalog's tables, which its plays read too.
#[derive(Debug, Default)]
pub struct Tables {
    /// One that couldn't be read is `None`.
    pub by_name: FxHashMap<String, Option<Table>>,
    /// The names that lines outside any `for` declare.
    pub written: FxHashSet<String>,
}

/// A table that has been read.
#[derive(Debug)]
pub struct Table {
    /// What its `table` line calls it.
    pub name: String,
    /// Its file; for a workbook, its sheet as CSV.
    pub source: Arc<Source>,
    /// From the left.
    pub columns: Vec<Column>,
    /// The column that names the rows.
    pub name_column: usize,
    /// Those that have names.
    pub rows: Vec<Row>,
    /// Whether `0,5` is a half, as it is where `;` parts the cells.
    pub has_decimal_commas: bool,
}

/// A column of a table.
#[derive(Debug)]
pub struct Column {
    /// As the file has it.
    pub header: String,
    /// What a `column` line calls it, or else its header made into a name.
    pub name: String,
}

/// A row of a table.
#[derive(Debug)]
pub struct Row {
    /// What `for` calls it.
    pub name: String,
    /// As a spreadsheet counts it, from 1.
    pub number: u32,
    /// One for each column.
    pub cells: Vec<Cell>,
}

/// A cell of a table.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// Without its quotes and padding.
    pub text: String,
    /// Its bytes in the source.
    pub range: Range<u32>,
}

impl Tables {
    /// The name that a row's name or a cell stands for.
    pub fn name_for(&self, text: &str) -> String {
        let text = text::composed(text);
        if self.written.contains(&*text) { text.into_owned() } else { made_name(&text) }
    }

    /// Puts a number in the cell of a table, a row and a column. A duration keeps its unit.
    pub(crate) fn set(&mut self, [table, row, column]: &[String; 3], value: Number) -> Result<(), String> {
        let (name, row_name) = (text::composed(table), self.name_for(row));
        let Some(Some(own)) = self.by_name.get_mut(&*name) else {
            return Err(missing("there is no table", table, self.by_name.keys().map(String::as_str)));
        };
        let columns = own.columns.iter().map(|own| own.name.as_str());
        let at = own.column(column).ok_or_else(|| missing(&format!("`{table}` has no column"), column, columns))?;
        if at == own.name_column {
            return Err(format!("`{column}` holds the names of the rows of `{table}`"));
        }
        let is_it = |other: &Row| other.cells[own.name_column].text == *row;
        let found = own.rows.iter().position(is_it).or_else(|| own.rows.iter().position(|own| own.name == row_name));
        let rows = own.rows.iter().map(|own| own.name.as_str());
        let row = found.ok_or_else(|| missing(&format!("`{table}` has no row"), row, rows))?;
        let cell = &mut own.rows[row].cells[at].text;
        let unit = cell.trim_start_matches(|own: char| own.is_ascii_digit() || ".,".contains(own));
        let is_unit = matches!(Key::of(unit.trim()), Some(Key::Seconds | Key::Ticks | Key::Turns));
        let digits = value.to_string().replace('.', if own.has_decimal_commas { "," } else { "." });
        *cell = digits + if is_unit { unit } else { "" };
        Ok(())
    }
}

impl Table {
    /// The first that has a header, which `lookup` and `blend` go by.
    pub(crate) fn first_column(&self) -> usize {
        self.columns.iter().position(|own| !own.header.is_empty()).unwrap_or(0)
    }

    /// The column that goes by either spelling of its name, or failing that by one in other capitals.
    pub fn column(&self, name: &str) -> Option<usize> {
        let spelled = |own: &Column| own.name == name || own.header == name;
        let alike = |own: &Column| is_same_text(&own.name, name) || is_same_text(&own.header, name);
        self.columns.iter().position(spelled).or_else(|| self.columns.iter().position(alike))
    }

    /// Where a cell is, as a spreadsheet would say it.
    pub fn place(&self, row: &Row, column: usize) -> String {
        format!("row {}, column {} (\"{}\")", row.number, letters(column), self.columns[column].header)
    }
}

/// A column's letters: A to Z, then AA.
pub(crate) fn letters(column: usize) -> String {
    let before = (column / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// Whether two texts differ only in their capitals.
pub(crate) fn is_same_text(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// `will-o-wisp` is `WillOWisp`, and `9 lives` is `_9Lives`.
pub(crate) fn made_name(text: &str) -> String {
    let text = text::composed(text).replace(['\'', '’', '‘'], "");
    let mut name = String::new();
    for part in text.split(|character| character == '_' || !unicode_ident::is_xid_continue(character)) {
        let mut characters = part.chars();
        name.extend(characters.next().into_iter().flat_map(char::to_uppercase).chain(characters));
    }
    if name.starts_with(|first| !unicode_ident::is_xid_start(first)) { format!("_{name}") } else { name }
}
