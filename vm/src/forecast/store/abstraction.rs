//! Abstraction with refinement: forgetting what the question doesn't depend on, so that more states merge.
//!
//! ```text
//! each enemy e
//!   deal 1d6 to e
//! ```
//!
//! Asked for the health of the first of four enemies, 6 states reach the last roll rather than 216.
//!
//! A state may *hide* parts of units. That is a guess, which every read checks: reading a hidden part starts the search
//! over with that part *kept*. So an answer comes from a pass in which nothing that ran could tell the difference.

use std::cell::{Cell, RefCell};

use super::likeness::Likeness;
use crate::state::Capped;
use crate::{hashing::QuickMap, hashing::QuickSet, link::Column, state::Slot};

/// A unit that isn't known until the code runs.
pub(crate) const ANYONE: Slot = Slot::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Part {
    /// All the others. It is kept if any of them is.
    Whole,
    /// But for whether the unit is gone, which is never hidden.
    Header,
    Statuses,
    Cooldowns,
    Cell(Column),
}

impl Part {
    pub fn covers(self, column: Column) -> bool {
        self == Self::Whole || self == Self::Cell(column)
    }
}

/// From when a part is unknown. It is the part's bit among its two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Since {
    Now = 1,
    /// Once the running block has ended: something in the queue may write it.
    Later = 2,
}

/// What has happened in any state so far, as sorted sets. Whatever is hidden lies within it.
#[derive(Default)]
pub(crate) struct Seen {
    /// Each unit, a status with blocks that it has been given, and the source.
    pub statuses: Vec<(Slot, u16, Slot)>,
    /// The units whose place or side has changed, or that have been revived.
    pub moved: Vec<Slot>,
    /// The units that have come to watch others.
    pub watchers: Vec<Slot>,
    /// The units whose auras have been judged.
    pub sources: Vec<Slot>,
    /// Each source, and a unit that has been given a copy which depends on it.
    pub dependents: Vec<(Slot, Slot)>,
}

impl Seen {
    pub fn count(&self) -> usize {
        self.statuses.len() + self.moved.len() + self.watchers.len() + self.sources.len() + self.dependents.len()
    }

    pub fn has_moved(&self, unit: Slot) -> bool {
        self.moved.binary_search(&unit).is_ok()
    }

    pub fn clear(&mut self) {
        self.statuses.clear();
        self.moved.clear();
        self.watchers.clear();
        self.sources.clear();
        self.dependents.clear();
    }
}

pub(crate) fn insert_sorted<T: Ord>(set: &mut Vec<T>, item: T) {
    if let Err(at) = set.binary_search(&item) {
        set.insert(at, item);
    }
}

/// After this many passes have missed one part, each of another unit, it is kept of every unit.
const MOST_MISSES: u32 = 12;

#[derive(Default)]
pub(crate) struct Abstraction {
    /// The loaded state's hidden parts, two bits for each of `numbers`.
    pub hidden: Vec<u64>,
    /// Whether the block in which the loaded state was saved has ended.
    pub is_later: bool,
    /// Counts every part as hidden, to learn what a question reads.
    pub hides_all: bool,
    pub seen: Seen,
    /// The units that the query at which the loaded state stands may pass over, as a sorted set.
    pub skipped: Vec<Slot>,
    /// Whether that query is yet to run.
    pub is_at_query: Cell<bool>,
    /// If it is wanted, every cell that any path may have written, as a sorted set.
    pub written: Option<Vec<(Slot, Part)>>,
    /// Of every path together.
    pub capped: Capped,
    pub likeness: RefCell<Likeness>,
    numbers: QuickMap<(Slot, Part), usize>,
    missed: RefCell<Vec<(Slot, Part)>>,
    kept: QuickSet<(Slot, Part)>,
    misses: QuickMap<Part, u32>,
}

impl Abstraction {
    /// Readies it for a new question.
    pub fn clear(&mut self) {
        self.seen.clear();
        self.hidden.clear();
        self.likeness.get_mut().clear();
        self.numbers.clear();
        self.missed.get_mut().clear();
        self.kept.clear();
        self.misses.clear();
    }

    pub fn is_exact(&self) -> bool {
        self.hidden.is_empty() && !self.hides_all
    }

    #[inline(always)]
    pub fn check_read(&self, unit: Slot, part: Part) {
        if !self.is_exact() {
            self.check_hidden(unit, part);
        }
    }

    #[inline(never)]
    fn check_hidden(&self, unit: Slot, part: Part) {
        /// A run may read one part any number of times.
        const MOST_MISSED: usize = 1 << 20;
        let mask = Since::Now as u64 | if self.is_later { Since::Later as u64 } else { 0 };
        let is_hidden =
            |unit, part| self.numbers.get(&(unit, part)).is_some_and(|&number| self.bits(number) & mask != 0);
        if self.hides_all || is_hidden(unit, part) || is_hidden(unit, Part::Whole) || is_hidden(ANYONE, part) {
            let mut missed = self.missed.borrow_mut();
            if missed.len() < MOST_MISSED {
                missed.push((unit, part));
            }
        }
    }

    pub fn note_write(&mut self, unit: Slot, part: Part) {
        if let Some(written) = &mut self.written {
            insert_sorted(written, (unit, part));
        }
    }

    pub fn hide(&mut self, unit: Slot, part: Part, since: Since) {
        self.note_write(unit, part);
        let next = self.numbers.len();
        let number = *self.numbers.entry((unit, part)).or_insert(next);
        if self.hidden.len() <= number / 32 {
            self.hidden.resize(number / 32 + 1, 0);
        }
        self.hidden[number / 32] |= (since as u64) << (number % 32 * 2);
    }

    /// The units that have a chosen part hidden now, as a sorted set.
    pub fn hidden_units(&self, is_chosen: impl Fn(Part) -> bool) -> Vec<Slot> {
        let is_hidden = |number: usize| self.bits(number) & Since::Now as u64 != 0;
        let hidden = self.numbers.iter().filter(|&(&(_, part), &number)| is_chosen(part) && is_hidden(number));
        let mut units: Vec<Slot> = hidden.map(|(&(unit, _), _)| unit).filter(|&unit| unit != ANYONE).collect();
        units.sort_unstable();
        units.dedup();
        units
    }

    fn bits(&self, number: usize) -> u64 {
        self.hidden.get(number / 32).map_or(0, |bits| bits >> (number % 32 * 2))
    }

    /// Hides at once all that was to be hidden later.
    pub fn hide_now(&mut self) {
        const LATER: u64 = 0xaaaa_aaaa_aaaa_aaaa;
        self.hidden.iter_mut().for_each(|bits| *bits |= (*bits & LATER) >> 1);
    }

    pub fn is_kept(&self, unit: Slot, part: Part) -> bool {
        self.kept.contains(&(unit, part)) || self.misses.get(&part).is_some_and(|&misses| misses >= MOST_MISSES)
    }

    /// Whether the part can be hidden of [`ANYONE`]: it is a cell that has been kept of no unit.
    pub fn may_hide_everywhere(&self, part: Part) -> bool {
        matches!(part, Part::Cell(_)) && !self.misses.contains_key(&part) && self.written.is_none()
    }

    /// Whether anything hidden has been read, or merged things have been told apart.
    pub fn has_read_hidden(&mut self) -> bool {
        !self.missed.get_mut().is_empty() || self.likeness.get_mut().is_void()
    }

    /// Keeps from now on whatever was missed.
    pub fn refine(&mut self) {
        self.likeness.get_mut().refine();
        let missed = self.missed.get_mut();
        missed.sort_unstable_by_key(|&(unit, part)| (part, unit));
        for group in missed.chunk_by(|a, b| a.1 == b.1) {
            let misses = self.misses.entry(group[0].1).or_default();
            *misses += 1;
            if *misses >= MOST_MISSES {
                self.misses.insert(Part::Whole, MOST_MISSES);
            }
        }
        for (unit, part) in missed.drain(..) {
            self.kept.extend([(unit, part), (unit, Part::Whole)]);
        }
    }
}

/// What either of two merged states hides is unknown in the result.
pub(crate) fn join_hidden(hidden: &mut Vec<u64>, other: &[u64]) {
    if hidden.len() < other.len() {
        hidden.resize(other.len(), 0);
    }
    hidden.iter_mut().zip(other).for_each(|(own, other)| *own |= other);
}
