//! The living units, by side and by square.

use crate::arena::{Place, Recruit};

/// A square is 2 to this power long: about 13 cells, so that an aura touches four at most.
const SQUARE_BITS: u32 = 17;

pub struct Grid {
    /// For each side, row by row.
    squares: [Vec<Vec<(Place, u32)>>; 2],
    columns: usize,
    /// Where each unit stands in its square's list.
    positions: Vec<u32>,
}

fn band(coordinate: i32) -> usize {
    (coordinate.max(0) >> SQUARE_BITS) as usize
}

impl Grid {
    pub fn new(recruits: &[Recruit]) -> Self {
        // Room for the rest of the last front, and for an area at its edge.
        let bands = |along: fn(&Recruit) -> i32| band(recruits.iter().map(along).max().unwrap_or(0)) + 4;
        let (columns, rows) = (bands(|own| own.post.x), bands(|own| own.post.y));
        let squares = [(); 2].map(|()| vec![Vec::new(); columns * rows]);
        let mut grid = Self { squares, columns, positions: vec![0; recruits.len()] };
        (0..).zip(recruits).for_each(|(unit, own)| grid.insert(unit, own.side, own.post));
        grid
    }

    fn square(&self, place: Place) -> usize {
        band(place.y) * self.columns + band(place.x)
    }

    pub fn insert(&mut self, unit: u32, side: u8, at: Place) {
        let square = self.square(at);
        let list = &mut self.squares[usize::from(side)][square];
        self.positions[unit as usize] = list.len() as u32;
        list.push((at, unit));
    }

    pub fn remove(&mut self, unit: u32, side: u8, at: Place) {
        let (square, position) = (self.square(at), self.positions[unit as usize]);
        let list = &mut self.squares[usize::from(side)][square];
        list.swap_remove(position as usize);
        if let Some(&(_, swapped)) = list.get(position as usize) {
            self.positions[swapped as usize] = position;
        }
    }

    pub fn shift(&mut self, unit: u32, side: u8, from: Place, to: Place) {
        let square = self.square(from);
        if square == self.square(to) {
            self.squares[usize::from(side)][square][self.positions[unit as usize] as usize].0 = to;
        } else {
            self.remove(unit, side, from);
            self.insert(unit, side, to);
        }
    }

    /// Lists a side's units within some cells of a place, in no set order.
    pub fn find(&self, side: u8, cells: i32, of: Place, found: &mut Vec<u32>) {
        let bands = |centre: i32| band(centre - cells * Place::CELL)..band(centre + cells * Place::CELL) + 1;
        found.clear();
        for row in bands(of.y) {
            for list in &self.squares[usize::from(side)][row * self.columns..][bands(of.x)] {
                // Each is written and only some are counted, since no CPU can predict which.
                let mut count = found.len();
                found.resize(count + list.len(), 0);
                for &(place, unit) in list {
                    found[count] = unit;
                    count += usize::from(place.is_within(cells, of));
                }
                found.truncate(count);
            }
        }
    }
}
