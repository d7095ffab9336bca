//! A map's cells, and reading them from text.

use std::fmt;

use crate::{Point, limits, math, math::ONE};

/// A cell's column and row.
pub(super) type Cell = [i32; 2];

/// A grid with a character in each cell. The first row is `y` = 0, and its first character `x` = 0.
///
/// ```
/// # use ledger_vm::Map;
/// let map = Map::parse("..#\r\n.c  \r\n")?;
/// assert_eq!((map.width(), map.height(), map.get(1, 1)), (3, 2, Some('c')));
/// # Ok::<(), ledger_vm::MapError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    shape: Shape,
    cells: Vec<char>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape {
    pub width: i32,
    pub height: i32,
}

/// Why some text is no map.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapError {
    /// Counted from 1.
    pub row: usize,
    /// Counted in characters, from 1.
    pub column: usize,
    /// What is wrong there.
    pub problem: String,
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at row {}, column {} of the map, {}", self.row, self.column, self.problem)
    }
}

impl std::error::Error for MapError {}

/// What is wrong with a character that an editor doesn't show as one cell, if it is one.
fn unfit(character: char) -> Option<&'static str> {
    match character {
        '\t' => Some("there is a tab, whose width depends on the editor"),
        '\u{300}'..='\u{36f}' | '\u{fe00}'..='\u{fe0f}' => Some("there is a mark that joins the character before it"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => Some("there is an invisible character"),
        char::REPLACEMENT_CHARACTER => Some("a character was lost to a wrong encoding"),
        _ => character.is_control().then_some("there is a control character"),
    }
}

impl Map {
    /// Reads a file's text, with a row on each line. A byte order mark, the kind of line ending, and white space at the end
    /// of a line or of the text make no difference.
    pub fn parse(text: &str) -> Result<Self, MapError> {
        let text = text.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n");
        Self::from_rows(text.split(['\n', '\r']).map(str::trim_end))
    }

    /// A map as wide as the longest of these rows. The shorter are filled out with spaces.
    pub fn from_rows<'a>(rows: impl IntoIterator<Item = &'a str>) -> Result<Self, MapError> {
        let (mut kept, mut width) = (Vec::new(), 0);
        for (row, text) in (1..).zip(rows) {
            let error = |column, problem: &str| Err(MapError { row, column, problem: problem.to_owned() });
            let mut length = 0;
            for character in text.chars() {
                length += 1;
                if let Some(problem) = unfit(character) {
                    return error(length, problem);
                }
            }
            width = width.max(length);
            if width.max(1) * row > limits::MAP_CELLS {
                return error(length.max(1), &format!("it grows past {} cells", limits::MAP_CELLS));
            }
            kept.push(text);
        }
        if width == 0 {
            return Err(MapError { row: 1, column: 1, problem: "there is no cell".to_owned() });
        }
        let cells = kept.iter().flat_map(|row| row.chars().chain(std::iter::repeat(' ')).take(width)).collect();
        Ok(Self { shape: Shape { width: width as i32, height: kept.len() as i32 }, cells })
    }

    /// How many columns it has.
    pub fn width(&self) -> u32 {
        self.shape.width as u32
    }

    /// How many rows it has.
    pub fn height(&self) -> u32 {
        self.shape.height as u32
    }

    /// The character of a cell, if it is on the map.
    pub fn get(&self, x: i32, y: i32) -> Option<char> {
        Some(self.cells[self.shape.index([x, y])?])
    }

    pub(super) fn layer<T>(&self, of: impl Fn(char) -> T) -> Layer<T> {
        Layer { shape: self.shape, cells: self.cells.iter().map(|&character| of(character)).collect() }
    }
}

impl Shape {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn index(self, [x, y]: Cell) -> Option<usize> {
        ((x as u32) < self.width as u32 && (y as u32) < self.height as u32).then(|| (y * self.width + x) as usize)
    }

    /// The cell that a place rounds to, if that is on the map.
    pub fn cell(self, place: Option<Point>) -> Option<Cell> {
        let cell = [math::x_of(place?.0), math::y_of(place?.0)].map(|at| (math::round(at) / ONE) as i32);
        self.index(cell).map(|_| cell)
    }
}

/// Something of each cell of a map.
pub(super) struct Layer<T> {
    pub shape: Shape,
    pub cells: Box<[T]>,
}

impl<T: Copy> Layer<T> {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn get(&self, cell: Cell) -> Option<T> {
        Some(self.cells[self.shape.index(cell)?])
    }
}
