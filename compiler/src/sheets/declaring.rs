//! Reads the file of each `table`, as its declaration says.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::opening;
use crate::tables::{
    Cell, Column, Fault, Row, Table, Tables, grid, grid::Record, is_digits, is_grouped, is_same_text, letters,
    made_name,
};
use crate::{
    diagnostic::{Code, wording::quoted},
    limits,
    moddable::Unpacked,
    session::Session,
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{Line, Name, Node},
    },
};

pub(crate) fn read_tables<'a>(
    session: &mut Session<'a>,
    files: &Unpacked<'_>,
    declarations: &[&'a Node<'a>],
) -> Tables {
    let (mut tables, mut firsts) = (Tables::default(), FxHashMap::default());
    if declarations.iter().any(|node| matches!(node.line, Line::Table(..))) {
        declarations.iter().filter(|node| node.prefix.is_none()).for_each(|node| note_names(node, &mut tables.written));
    }
    for node in declarations {
        let (Line::Table(name, file, _), None) = (node.line, node.prefix) else { continue };
        session.mention(SymbolKind::Table, name, Some(name.pos));
        if let Some(first) = firsts.insert(name.text, name.pos) {
            let report =
                session.sink.report(Code::Duplicate, name.pos, format!("{} is declared twice", quoted(name.text)));
            report.related(first, "first declared here, as a table").hint("rename one of them, or `replace` it");
        }
        let table =
            Some(node).filter(|node| !node.damaged).and_then(|node| read(session, files, &tables, node, [name, file]));
        session.incomplete |= table.is_none();
        tables.by_name.insert(name.text.to_owned(), table);
    }
    tables
}

fn note_names(node: &Node<'_>, written: &mut FxHashSet<String>) {
    written.extend(node.line.declared().iter().map(|name| name.text.to_owned()));
    if matches!(node.line, Line::Status(..) | Line::Archetype(..)) {
        node.any_rule(&mut |line| {
            written.extend(
                line.line
                    .declared()
                    .iter()
                    .filter(|_| matches!(line.line, Line::Ability(_)))
                    .map(|own| own.text.to_owned()),
            );
            false
        });
    }
}

fn read<'a>(
    session: &mut Session<'a>,
    files: &Unpacked<'_>,
    tables: &Tables,
    node: &Node<'a>,
    [name, file]: [Name<'a>; 2],
) -> Option<Table> {
    let sheet = node.block.iter().rev().chain([node]).find_map(|line| match line.line {
        Line::Sheet(sheet) => Some(sheet),
        Line::Table(.., sheet) => sheet,
        _ => None,
    });
    let (source, separator) = opening::open(session, files, file, sheet)?;
    let key =
        node.block.iter().rev().find_map(|line| if let Line::NameColumn(key) = line.line { Some(key) } else { None });
    let mut grid = grid::read(source.text(), separator, key.map(|key| key.text.trim()));
    let Some(header) = grid.header else {
        let (pos, message, hint) = match key {
            Some(key) => {
                (key.pos, format!("no row has the header {}", quoted(key.text)), "copy it from the table's file")
            }
            None => (file.pos, format!("{} is empty", quoted(file.text)), "give it a row of headers"),
        };
        session.sink.report(Code::Table, pos, message).hint(hint);
        return None;
    };
    let records = grid.records.split_off(header + 1);
    let header = &grid.records[header];
    let width = header.cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1).max(1);
    if width.saturating_mul(records.len()) > limits::CELLS {
        let message = format!("{} has more than {} cells", quoted(file.text), limits::CELLS);
        session.sink.report(Code::Limit, file.pos, message).hint("delete the rows and columns that nothing reads");
        return None;
    }
    let column = |cell: &Cell| Column { header: cell.text.clone(), name: made_name(&cell.text) };
    let is_key = |cell: &Cell| key.map_or(!cell.text.is_empty(), |key| is_same_text(&cell.text, key.text.trim()));
    let table = Table {
        name: name.text.to_owned(),
        columns: header.cells[..width].iter().map(column).collect(),
        name_column: header.cells[..width].iter().position(is_key).unwrap_or(0),
        rows: Vec::new(),
        has_decimal_commas: grid.separator == b';',
        source,
    };
    let (errors, file) = (session.sink.error_count, session.file_of(&table.source));
    let mut reader = Reader { session, table, file, defaults: Vec::new(), empties: Vec::new() };
    node.block.iter().for_each(|line| reader.follow(line));
    reader.check_headers(header);
    reader.add_rows(tables, records);
    (reader.session.sink.error_count == errors).then_some(reader.table)
}

struct Reader<'a, 's> {
    session: &'s mut Session<'a>,
    table: Table,
    file: u32,
    /// Each `else`, after its column.
    defaults: Vec<(usize, &'a str)>,
    empties: Vec<&'a str>,
}

impl<'a> Reader<'a, '_> {
    fn pos(&self, cell: &Cell) -> Pos {
        Pos { file: self.file, start: cell.range.start, end: cell.range.end }
    }

    fn follow(&mut self, node: &Node<'a>) {
        match node.line {
            Line::Empty(texts) => self.empties.extend(texts.iter().map(|own| own.text.trim())),
            Line::Column(name, header, default) => {
                let wanted = header.unwrap_or(name);
                let Some(column) = self.table.column(wanted.text.trim()) else {
                    return self.session.unknown_column(&self.table, wanted);
                };
                if header.is_some() {
                    self.table.columns[column].name = name.text.to_owned();
                }
                self.defaults.extend(default.map(|default| (column, default.text)));
            }
            _ => {}
        }
    }

    fn check_headers(&mut self, header: &Record) {
        let mut firsts = FxHashMap::default();
        for (index, column) in self.table.columns.iter().enumerate().filter(|own| !own.1.name.is_empty()) {
            if let Some(first) = firsts.insert(&column.name, index) {
                let (a, b, [pos, earlier]) =
                    (letters(first), letters(index), [index, first].map(|at| self.pos(&header.cells[at])));
                let message =
                    format!("in row {}, columns {a} and {b} are both called {}", header.number, quoted(&column.name));
                self.session
                    .sink
                    .report(Code::Duplicate, pos, message)
                    .related(earlier, "the first")
                    .hint("change one header");
            }
        }
    }

    fn add_rows(&mut self, tables: &Tables, records: Vec<Record>) {
        let mut firsts = FxHashMap::default();
        for Record { number, mut cells } in records {
            self.check_quotes(number, &cells);
            self.check_split_number(number, &cells);
            let end = cells.last().map_or(0, |last| last.range.end);
            cells.resize(self.table.columns.len(), Cell { text: String::new(), range: end..end });
            for cell in cells.iter_mut().filter(|cell| self.empties.iter().any(|own| is_same_text(own, &cell.text))) {
                cell.text.clear();
            }
            let (key, column) = (cells[self.table.name_column].clone(), self.table.name_column);
            for &(column, default) in &self.defaults {
                if cells[column].text.is_empty() {
                    cells[column].text = default.to_owned();
                }
            }
            let (row, pos) = (Row { name: tables.name_for(&key.text), number, cells }, self.pos(&key));
            let mut fault = Fault::of_any(&key.text).err();
            if fault.is_none() && (key.text.is_empty() || key.text.starts_with('#')) {
                continue;
            } else if row.name.is_empty() {
                fault = Some(Fault::new(&key.text, "can't be made into a name", "give it a letter or a digit"));
            }
            if let Some(Fault { message, hint }) = fault {
                self.session
                    .sink
                    .report(Code::Cell, pos, format!("in {}, {message}", self.table.place(&row, column)))
                    .hint(hint);
                continue;
            }
            // The rows of a curve go by their numbers, and `-10` is not `10`.
            match firsts.entry(self.table.number(&key.text).unwrap_or_else(|| row.name.clone())) {
                Entry::Vacant(vacant) => _ = vacant.insert((number, pos)),
                Entry::Occupied(first) => {
                    let (other, earlier) = *first.get();
                    let message = format!("rows {other} and {number} are both called {}", quoted(&row.name));
                    let report = self.session.sink.report(Code::Duplicate, pos, message);
                    report
                        .related(earlier, "the first")
                        .hint("rename one, or say which column names the rows with `name \"…\"`");
                }
            }
            self.table.rows.push(row);
        }
    }

    /// A quote that is never closed takes the lines up to the next, or the rest of the file, for one cell.
    fn check_quotes(&mut self, number: u32, cells: &[Cell]) {
        for (column, cell) in cells.iter().enumerate() {
            let pos = self.pos(cell);
            let raw = &self.table.source.text()[pos.range()];
            let is_last_open = column + 1 == cells.len() && raw.matches('"').count() % 2 == 1;
            if raw.starts_with('"') && (is_last_open || raw.contains('\n') && !raw.ends_with('"')) {
                let message = format!("in row {number}, column {}, this quote is never closed", letters(column));
                let report = self.session.sink.report(Code::Table, Pos { end: pos.start + 1, ..pos }, message);
                report.hint("end the cell with `\"`; a quote inside it is written twice");
            }
        }
    }

    /// Unquoted, `1,000` and `0,5` are two cells, which shows when the second has no header.
    fn check_split_number(&mut self, number: u32, cells: &[Cell]) {
        let column = self.table.columns.len() - 1;
        let Some([last, extra, ..]) = cells.get(column..) else { return };
        let pos = self.pos(last).to(self.pos(extra));
        let written = &self.table.source.text()[pos.range()];
        if is_grouped(written, ',') || written.strip_prefix("0,").is_some_and(is_digits) {
            let place = format!("row {number}, column {}", letters(column));
            let message =
                format!("in {place}, {} is read as {}, since its comma ends the cell", quoted(written), last.text);
            self.session.sink.report(Code::DoubtfulCell, pos, message).hint("write `1000`, or `0.5`");
        }
    }
}
