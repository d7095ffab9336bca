//! Shortest paths, by A* (Hart, Nilsson and Raphael, 1968).
//!
//! A cell's *estimate* is the moves taken to it, and those that would be left with no walls. A move adds 0, 1 or 2 to that, so
//! three stacks serve as the priority queue. The last cell found is tried first, so open ground is crossed in a straight line.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::grid::{Cell, Layer};
use crate::{format::Metric, hashing::mix, limits, types::set_bits};

/// Each kind of [`Moves`] has the first few.
const WAYS: [Cell; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -1], [-1, 1], [1, 1], [-1, -1]];
/// The bits of a cell's index, or of a path's length.
const BITS: u32 = limits::MAP_CELLS.ilog2();
/// The most lengths that are remembered.
const REMEMBERED: usize = 1 << 20;

/// How many neighbours a cell has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moves {
    Four,
    Six,
    Eight,
}

impl Moves {
    pub fn of(metric: Metric) -> Self {
        match metric {
            Metric::Manhattan => Self::Four,
            Metric::Hex => Self::Six,
            Metric::Euclidean | Metric::Chebyshev => Self::Eight,
        }
    }

    /// How many it takes with no walls.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn between(self, a: Cell, b: Cell) -> u32 {
        let (x, y) = (a[0] - b[0], a[1] - b[1]);
        match self {
            Self::Four => x.unsigned_abs() + y.unsigned_abs(),
            Self::Six => x.unsigned_abs().max(y.unsigned_abs()).max((x + y).unsigned_abs()),
            Self::Eight => x.unsigned_abs().max(y.unsigned_abs()),
        }
    }
}

pub(super) struct Paths {
    moves: Moves,
    /// For each cell, a bit for each of the [`WAYS`] that leads out of it.
    exits: Layer<u8>,
    /// For each cell, a number that it shares with those that it can reach; 0 for a wall.
    regions: Box<[u32]>,
    /// Each is two cells and the length between them, in one word so that threads need no lock; or 0.
    known: Box<[AtomicU64]>,
}

#[derive(Default)]
struct Search {
    /// By cell, one more than the fewest moves in which it has been reached, or 0.
    reached: Vec<u32>,
    touched: Vec<u32>,
    /// By their estimates, modulo 3.
    open: [Vec<Cell>; 3],
}

thread_local!(static SEARCH: RefCell<Search> = RefCell::default());

impl Paths {
    pub fn new(walls: &Layer<bool>, moves: Moves) -> Self {
        let (shape, count) = (walls.shape, walls.cells.len());
        let cells = || (0..shape.height).flat_map(|y| (0..shape.width).map(move |x| [x, y]));
        let exits_of = |[x, y]: Cell| {
            let is_open = |dx: i32, dy: i32| walls.get([x + dx, y + dy]) == Some(false);
            let cuts_corner = |dx, dy| moves == Moves::Eight && dx * dy != 0 && !(is_open(dx, 0) && is_open(0, dy));
            let ways = WAYS.iter().take(4 + 2 * moves as usize).enumerate();
            ways.fold(0, |exits, (way, &[dx, dy])| exits | u8::from(is_open(dx, dy) && !cuts_corner(dx, dy)) << way)
        };
        let mut paths = Self {
            moves,
            exits: Layer { shape, cells: cells().map(exits_of).collect() },
            regions: Box::default(),
            known: (0..count.saturating_pow(2).next_power_of_two().min(REMEMBERED)).map(|_| 0.into()).collect(),
        };
        let (mut regions, mut waiting) = (vec![0; count], Vec::new());
        for (region, first) in (1..).zip(cells()).filter(|&(_, cell)| walls.get(cell) == Some(false)) {
            waiting.push(first);
            while let Some(cell) = waiting.pop() {
                if regions[paths.index(cell)] == 0 {
                    regions[paths.index(cell)] = region;
                    waiting.extend(paths.neighbours(cell));
                }
            }
        }
        paths.regions = regions.into();
        paths
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn index(&self, [x, y]: Cell) -> usize {
        (y * self.exits.shape.width + x) as usize
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn neighbours(&self, [x, y]: Cell) -> impl Iterator<Item = Cell> + use<> {
        set_bits(self.exits.cells[self.index([x, y])].into()).map(move |way| {
            let [dx, dy] = WAYS[way as usize % 8];
            [x + dx, y + dy]
        })
    }

    /// The fewest moves between two cells of the map. One may leave a wall, but not enter it.
    pub fn length(&self, from: Cell, to: Cell) -> Option<u32> {
        let region = |cell| self.regions[self.index(cell)];
        if from == to {
            return Some(0);
        } else if !self.neighbours(from).any(|next| region(next) == region(to)) {
            return None;
        }
        let pair = (self.index(from) as u64) << BITS | self.index(to) as u64;
        let entry = &self.known[mix(pair) as usize & (self.known.len() - 1)];
        match entry.load(Relaxed) {
            known if known >> BITS == pair => Some(known as u32 & ((1 << BITS) - 1)),
            _ => (SEARCH.with_borrow_mut(|search| self.search(search, from, to)))
                .inspect(|&length| entry.store(pair << BITS | u64::from(length), Relaxed)),
        }
    }

    fn search(&self, Search { reached, touched, open }: &mut Search, from: Cell, to: Cell) -> Option<u32> {
        touched.drain(..).for_each(|at| reached[at as usize] = 0);
        reached.resize(reached.len().max(self.regions.len()), 0);
        open.iter_mut().for_each(Vec::clear);
        let mut estimate = self.moves.between(from, to);
        open[estimate as usize % 3].push(from);
        while open.iter().any(|cells| !cells.is_empty()) {
            while let Some(cell) = open[estimate as usize % 3].pop() {
                let taken = estimate - self.moves.between(cell, to);
                if cell == to {
                    return Some(taken);
                }
                for next in self.neighbours(cell) {
                    let best = &mut reached[self.index(next)];
                    if best.wrapping_sub(1) > taken + 1 {
                        touched.extend((*best == 0).then_some(self.index(next) as u32));
                        *best = taken + 2;
                        open[(taken + 1 + self.moves.between(next, to)) as usize % 3].push(next);
                    }
                }
            }
            estimate += 1;
        }
        None
    }
}
