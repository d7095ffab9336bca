//! How far each unit's auras reach, so that a unit that changes finds the few that may concern it.
//!
//! A reach is a rectangle. It is kept in the grid whose squares are just larger than it, and so lies in four at most.

use smallvec::SmallVec;

use super::{rings::Rings, selection::Area, unit::Slot};
use crate::{hashing::QuickMap, math, types::set_bits};

/// The grid with one square, which has even those that have no place.
const EVERYWHERE: u32 = 40;
/// The two lists that are no grid: of the reaches that hold nothing, and of the auras that look further.
const NOWHERE: u32 = 41;
const FURTHER: u32 = 42;

/// Holds all the units that a source's auras may pick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reach {
    least: [i32; 2],
    most: [i32; 2],
    grid: u32,
    /// Whether any of them can come upon a third unit anywhere, or else within the rectangle.
    pub looks_further: bool,
    pub looks_around: bool,
    /// `None` if any of them reads a place, or has a range that isn't constant.
    pub rings: Option<Rings>,
}

fn coordinates(place: i64) -> [i32; 2] {
    [place as i32, (place >> 32) as i32]
}

impl Reach {
    pub const EMPTY: Self = Self {
        least: [i32::MAX; 2],
        most: [i32::MIN; 2],
        grid: NOWHERE,
        looks_further: false,
        looks_around: false,
        rings: Some(Rings::NONE),
    };

    /// Takes in an area, or with `None` everything. No metric gives less than the difference along one axis.
    pub fn cover(&mut self, area: Option<Area>) {
        let [least, most] = match area.filter(|area| area.within < math::FAR) {
            None => [[i32::MIN; 2], [i32::MAX; 2]],
            Some(Area { around, within }) if around == math::NO_PLACE || within < 0 => return,
            Some(Area { around, within }) => [-within, within]
                .map(|by| coordinates(around).map(|at| math::hold(i64::from(at) + by, math::COORDINATE_LIMIT) as i32)),
        };
        self.least = [0, 1].map(|axis| self.least[axis].min(least[axis]));
        self.most = [0, 1].map(|axis| self.most[axis].max(most[axis]));
    }

    /// Once it covers all that it should. One with rings grows to fill its squares, so that most steps leave it as it is.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn in_grid(mut self) -> Self {
        let [width, height] = [0, 1].map(|axis| i64::from(self.most[axis]) - i64::from(self.least[axis]));
        self.grid = match self.least[0] {
            _ if width < 0 => NOWHERE,
            i32::MIN => EVERYWHERE,
            _ => width.max(height).max(1).ilog2() + 1,
        };
        if self.rings.is_some() && self.grid < EVERYWHERE {
            let rest = ((1i64 << self.grid) - 1) as i32;
            (self.least, self.most) = (self.least.map(|at| at & !rest), self.most.map(|at| at | rest));
        }
        self
    }

    /// That of a source at `place`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn of_rings(rings: Rings, place: i64) -> Self {
        let mut reach = Self { rings: Some(rings), ..Self::EMPTY };
        reach.cover(rings.area(place));
        reach.in_grid()
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn contains(&self, place: i64) -> bool {
        let at = coordinates(place);
        (self.least[0] <= at[0]) & (at[0] <= self.most[0]) & (self.least[1] <= at[1]) & (at[1] <= self.most[1])
    }

    fn squares(&self) -> SmallVec<[Square; 5]> {
        let mut squares = SmallVec::new();
        let Self { least, most, grid, .. } = *self;
        if grid >= EVERYWHERE {
            squares.push(Square::of(grid, [0; 2]));
        } else {
            squares.extend([least, [least[0], most[1]], [most[0], least[1]], most].map(|at| Square::of(grid, at)));
            squares.sort_unstable();
            squares.dedup();
        }
        squares.extend(self.looks_further.then_some(Square::of(FURTHER, [0; 2])));
        squares
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Square {
    grid: u32,
    at: u64,
}

impl Square {
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn of(grid: u32, at: [i32; 2]) -> Self {
        let along = |axis: usize| u64::from((i64::from(at[axis]) >> grid) as u32);
        Self { grid, at: if grid >= EVERYWHERE { 0 } else { along(0) << 32 | along(1) } }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Reaches {
    by_source: QuickMap<Slot, Reach>,
    squares: QuickMap<Square, Vec<(Slot, Reach)>>,
    /// How many entries each grid has, and a bit for each that has any.
    sizes: Vec<u32>,
    occupied: u64,
}

impl Reaches {
    pub fn is_empty(&self) -> bool {
        self.occupied == 0
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn of(&self, source: Slot) -> Option<&Reach> {
        self.by_source.get(&source)
    }

    /// Gives the one that it had.
    pub fn set(&mut self, source: Slot, reach: Option<Reach>) -> Option<Reach> {
        let old = match reach {
            Some(reach) => self.by_source.insert(source, reach),
            None => self.by_source.remove(&source),
        };
        self.sizes.resize(FURTHER as usize + 1, 0);
        let [left, entered] = [old, reach].map(|own| own.as_ref().map(Reach::squares).unwrap_or_default());
        for square in left.iter().filter(|square| square.grid != NOWHERE) {
            let Some(list) = self.squares.get_mut(square) else { continue };
            list.iter().position(|own| own.0 == source).inspect(|&at| _ = list.swap_remove(at));
            if list.is_empty() && !entered.contains(square) {
                self.squares.remove(square);
            }
        }
        for (&square, reach) in entered.iter().filter(|square| square.grid != NOWHERE).zip(reach.iter().cycle()) {
            self.squares.entry(square).or_default().push((source, *reach));
        }
        for (squares, change) in [(&left, -1), (&entered, 1)] {
            for &Square { grid, .. } in squares {
                let size = &mut self.sizes[grid as usize];
                *size = size.wrapping_add_signed(change);
                self.occupied = self.occupied & !(1 << grid) | u64::from(*size > 0) << grid;
            }
        }
        old
    }

    /// The grids that may have a reach which holds this place.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn grids(&self, place: i64) -> impl Iterator<Item = u32> + use<> {
        set_bits(self.occupied & if place == math::NO_PLACE { 1 << EVERYWHERE } else { (1 << NOWHERE) - 1 })
    }

    /// The sources in a grid whose reach may hold a place. There are none if it shares its square with the one `seen`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn near(&self, grid: u32, place: i64, seen: Option<i64>) -> &[(Slot, Reach)] {
        let square = Square::of(grid, coordinates(place));
        if seen.is_some_and(|seen| Square::of(grid, coordinates(seen)).at == square.at) {
            return &[];
        }
        self.squares.get(&square).map_or(&[], Vec::as_slice)
    }

    /// Visits the sources whose reach may hold a place, and says how many.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn visit_at(&self, place: i64, mut visit: impl FnMut(Slot, &Reach)) -> usize {
        let sources = self.grids(place).flat_map(|grid| self.near(grid, place, None));
        sources.fold(0, |looks, (source, reach)| {
            visit(*source, reach);
            looks + 1
        })
    }

    /// The sources that [look further](Reach::looks_further).
    pub fn looking_further(&self) -> impl Iterator<Item = Slot> {
        self.squares.get(&Square::of(FURTHER, [0; 2])).into_iter().flatten().map(|own| own.0)
    }
}
