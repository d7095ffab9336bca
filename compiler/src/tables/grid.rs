//! Splits a table's text into cells, and finds its separator and its header.

use std::cmp::Reverse;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::{Cell, is_same_text};

const SEPARATORS: [u8; 3] = *b",;\t";
/// How many rows are read with each separator, to see which fits.
const SAMPLE: usize = 100;

/// A row of the file, which may span several lines.
pub(crate) struct Record {
    pub number: u32,
    pub cells: Vec<Cell>,
}

pub(crate) struct Grid {
    pub separator: u8,
    pub records: Vec<Record>,
    /// An index into `records`.
    pub header: Option<usize>,
}

impl Record {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.text.is_empty()).count()
    }
}

/// `name` is the header of the column of names, if the declaration gives it. The `separator` is given if the kind of file tells it.
pub(crate) fn read(text: &str, separator: Option<u8>, name: Option<&str>) -> Grid {
    let first_line = text.lines().next().unwrap_or_default();
    let (told, start) = match first_line.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator] => (Some(*separator), first_line.len()),
        _ => (separator, 0),
    };
    // A title may have a comma in it, so the best is the one that splits most rows from its header on.
    let fit = |&separator: &u8| {
        let sample = records(text, start, separator, SAMPLE);
        let rows = &sample[find_header(&sample, name)?..];
        let split = rows.iter().filter(|row| row.cells.len() > 1).count();
        Some((rows[0].cells.len() > 1, split, Reverse(rows.len() - split), rows[0].filled()))
    };
    let separator = told.or_else(|| SEPARATORS.into_iter().rev().max_by_key(fit)).unwrap_or(b',');
    let records = records(text, start, separator, usize::MAX);
    Grid { separator, header: find_header(&records, name), records }
}

fn find_header(records: &[Record], name: Option<&str>) -> Option<usize> {
    let is_comment = |row: &Record| row.cells[0].text.starts_with("# ");
    let with = |least| records.iter().position(|row| row.filled() >= least && !is_comment(row));
    match name {
        Some(name) => records.iter().position(|row| row.cells.iter().any(|cell| is_same_text(&cell.text, name))),
        None => with(2).or_else(|| with(1)),
    }
}

fn records(text: &str, mut at: usize, separator: u8, most: usize) -> Vec<Record> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut records, mut cells, mut number) = (Vec::new(), Vec::new(), 1);
    let (mut field, mut length, mut start) = (vec![0; text.len() + 1], 0, at);
    while records.len() < most {
        // The reader takes a quote after padding for part of the cell.
        if let Some(rest) = text.get(at..).map(|rest| rest.trim_start_matches(' ')).filter(|_| at == start)
            && rest.starts_with('"')
        {
            at = text.len() - rest.len();
        }
        let (result, read, written) = reader.read_field(&text.as_bytes()[at..], &mut field[length..]);
        (at, length) = (at + read, length + written);
        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => break,
            _ => continue,
        };
        let raw = text.get(start..at).unwrap_or_default();
        // The reader passes empty lines by, but a spreadsheet counts them.
        let blank = if cells.is_empty() { raw.len() - raw.trim_start_matches('\n').len() } else { 0 };
        number += blank as u32;
        let raw = raw[blank..].strip_suffix([char::from(separator), '\n']).unwrap_or(&raw[blank..]);
        let first = start + blank + raw.len() - raw.trim_start().len();
        let range = first as u32..(first + raw.trim().len()) as u32;
        cells.push(Cell { text: String::from_utf8_lossy(&field[..length]).trim().to_owned(), range });
        (start, length) = (at, 0);
        if record_end {
            records.push(Record { number, cells: std::mem::take(&mut cells) });
            number += 1;
        }
    }
    records
}
