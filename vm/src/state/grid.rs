//! A hashed grid of the units' places, so that a range query costs what is near. It never changes a result.

use super::store::Area;
use super::unit::{Header, NONE, Slot};
use crate::math;

/// Below this many slots, looking at every unit is quicker.
const LARGE: usize = 64;

#[derive(Clone, Copy, Default)]
struct Neighbours {
    previous: Slot,
    next: Slot,
}

#[derive(Default)]
pub(super) struct Grid {
    /// Whether anything asks for ranges; a world in which nothing does pays nothing.
    is_wanted: bool,
    /// A cell is `1 << shift` ten-thousandths wide.
    shift: u32,
    /// The first unit of each bucket's list. It is empty until the grid is built, and then a power of two long.
    buckets: Vec<Slot>,
    lists: Vec<Neighbours>,
    /// The sum of the shifts that the last `votes` queries would have liked.
    wishes: u64,
    votes: u64,
    /// How many queries are heard before the cells may be resized. It grows, so that resizing stays rare.
    quorum: u64,
}

/// Cells about as wide as the range: a query then looks at 9 to 16 of them.
fn shift_for(within: i64) -> u32 {
    (within.clamp(math::ONE / 100, math::COORDINATE_LIMIT) * 3 / 2).ilog2()
}

impl Grid {
    pub fn new(typical_reach: Option<i64>) -> Self {
        let shift = shift_for(typical_reach.unwrap_or(0));
        Self { is_wanted: typical_reach.is_some(), shift, quorum: 16, ..Self::default() }
    }

    pub fn copy_from(&mut self, other: &Self) {
        let (mut buckets, mut lists) = (std::mem::take(&mut self.buckets), std::mem::take(&mut self.lists));
        buckets.clone_from(&other.buckets);
        lists.clone_from(&other.lists);
        *self = Self { buckets, lists, ..*other };
    }

    fn cell(&self, place: i64) -> (i64, i64) {
        (math::x_of(place) >> self.shift, place >> 32 >> self.shift)
    }

    /// Cells in a row get neighbouring buckets, and the golden ratio keeps near rows as far apart as they can be.
    fn bucket(&self, (x, y): (i64, i64)) -> usize {
        (x + y * ((self.buckets.len() as i64 * 0x9e37_79b9) >> 32 | 1)) as usize & (self.buckets.len() - 1)
    }

    /// Follows a unit that has moved from `old` to the place in its header.
    pub fn relocate(&mut self, headers: &[Header], unit: Slot, old: i64) {
        if !self.is_wanted || (self.buckets.is_empty() && headers.len() < LARGE) {
            return;
        }
        if headers.len() > self.buckets.len() {
            return self.rebuild(headers);
        }
        let new = headers[unit as usize].place;
        if self.cell(old) != self.cell(new) {
            self.unlink(unit, old);
            self.link(unit, new);
        }
    }

    fn unlink(&mut self, unit: Slot, place: i64) {
        if place != math::NO_PLACE {
            let Neighbours { previous, next } = self.lists[unit as usize];
            let bucket = self.bucket(self.cell(place));
            self.lists[next as usize].previous = previous;
            *if previous == NONE { &mut self.buckets[bucket] } else { &mut self.lists[previous as usize].next } = next;
        }
    }

    fn link(&mut self, unit: Slot, place: i64) {
        if place != math::NO_PLACE {
            let bucket = self.bucket(self.cell(place));
            let next = std::mem::replace(&mut self.buckets[bucket], unit);
            self.lists[next as usize].previous = unit;
            self.lists[unit as usize] = Neighbours { previous: NONE, next };
        }
    }

    #[cold]
    fn rebuild(&mut self, headers: &[Header]) {
        let size = headers.len().next_power_of_two();
        self.buckets.clear();
        self.buckets.resize(size, NONE);
        self.lists.resize(size, Neighbours::default());
        for (unit, header) in headers.iter().enumerate().rev() {
            self.link(unit as Slot, header.place);
        }
    }

    /// Hears of a query, and fits the cells to the ranges that are really asked for.
    pub fn adapt(&mut self, headers: &[Header], within: i64) {
        if headers.len() >= LARGE {
            self.vote(headers, within);
        }
    }

    #[inline(never)]
    fn vote(&mut self, headers: &[Header], within: i64) {
        self.wishes += u64::from(shift_for(within));
        self.votes += 1;
        if self.votes >= self.quorum || self.buckets.is_empty() {
            let wished = ((self.wishes + self.votes / 2) / self.votes) as u32;
            (self.wishes, self.votes) = (0, 0);
            if self.buckets.is_empty() || wished.abs_diff(self.shift) > 1 {
                (self.is_wanted, self.shift) = (true, wished);
                self.quorum = (self.quorum * 2).min(headers.len() as u64);
                self.rebuild(headers);
            }
        }
    }

    /// Visits the units in the buckets that the area touches. It declines if looking at every unit would be no slower.
    #[inline(always)]
    pub fn visit(&self, Area { around, within }: Area, visit: &mut impl FnMut(Slot)) -> bool {
        // From this range on, units with no place are in the area too.
        if self.buckets.is_empty() || within >= math::FAR {
            return false;
        }
        if around == math::NO_PLACE || within < 0 {
            return true;
        }
        // No metric gives less than the difference along one axis, so a square covers them all.
        let (x, y) = (math::x_of(around), around >> 32);
        let [left, top, right, bottom] = [x - within, y - within, x + within, y + within].map(|at| at >> self.shift);
        let width = (right - left + 1) as usize;
        let overlaps = |rows| self.bucket((0, rows)).min(self.bucket((0, -rows))) < width;
        if width > self.buckets.len() / 4 || (1..bottom - top + 1).any(overlaps) {
            return false;
        }
        for y in top..bottom + 1 {
            for x in left..right + 1 {
                let mut unit = self.buckets[self.bucket((x, y))];
                while unit != NONE {
                    visit(unit);
                    unit = self.lists[unit as usize].next;
                }
            }
        }
        true
    }
}
