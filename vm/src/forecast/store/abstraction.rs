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
use std::sync::Arc;

use smallvec::SmallVec;

use super::{floors::Floors, likeness::Likeness, peers::Peers};
use crate::state::Capped;
use crate::{hashing::QuickMap, hashing::QuickSet, link::Column, state::Slot};

/// A unit that isn't known until the code runs.
pub(crate) const ANYONE: Slot = Slot::MAX;

/// What a battle puts in the life pool of a unit that may have any of several amounts, all above 0. No pool can hold it.
/// An amount that is added to it is one that hits may take from, but that nothing may read.
pub(crate) const SPREAD: i64 = crate::math::STORED_LIMIT + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Part {
    /// All the others but the inert cells. It is kept if any of them is.
    Whole,
    /// But for whether the unit is gone, which is never hidden.
    Header,
    Statuses,
    Cooldowns,
    Cell(Column),
    /// Whether a life pool has enough. Where this is hidden, only its [floor](super::floors) is known.
    Floor(Column),
    /// All of a unit that has been added to a crowd's sum.
    Summed,
}

impl Part {
    pub fn covers(self, column: Column) -> bool {
        self == Self::Whole || self == Self::Cell(column)
    }
}

/// From when a part is unknown. It is the part's bit among its two.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    /// The units that may have changed places with their [peers](super::peers), as of the last [`Abstraction::all_seen`].
    pub swapped: Vec<Slot>,
    /// The units that have come to watch others.
    pub watchers: Vec<Slot>,
    /// The units that have come to have auras, or whose auras have been judged.
    pub sources: Vec<Slot>,
    /// Each source, and a unit that has been given a copy which depends on it.
    pub dependents: Vec<(Slot, Slot)>,
}

impl Seen {
    pub fn count(&self) -> usize {
        let Self { statuses, moved, swapped, watchers, sources, dependents } = self;
        statuses.len() + moved.len() + swapped.len() + watchers.len() + sources.len() + dependents.len()
    }

    pub fn has_moved(&self, unit: Slot) -> bool {
        self.moved.binary_search(&unit).is_ok()
    }

    pub fn has_swapped(&self, unit: Slot) -> bool {
        self.swapped.binary_search(&unit).is_ok()
    }

    pub fn clear(&mut self) {
        self.statuses.clear();
        self.moved.clear();
        self.swapped.clear();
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
    /// If it is wanted, every part that any path may have written, as a sorted set.
    pub written: Option<Vec<(Slot, Part)>>,
    /// A unit whose life has been read or written while it was [`SPREAD`].
    pub read_spread: Cell<Option<Slot>>,
    /// Of every path together.
    pub capped: Capped,
    pub likeness: RefCell<Likeness>,
    pub peers: RefCell<Peers>,
    pub floors: Floors,
    /// Whether a life pool that isn't kept keeps its floor.
    pub keeps_floors: bool,
    /// Whether the loaded state's block has come from the queue.
    pub is_queued: bool,
    /// For each column, whether it is no part of [`Part::Whole`].
    pub inert: Arc<[bool]>,
    /// The parts that a crowd's sum reads of each unit, and whether it is reading them now.
    pub summed: Vec<Part>,
    pub is_summing: bool,
    numbers: QuickMap<Slot, SmallVec<[(Part, usize); 2]>>,
    count: usize,
    /// Each with whether it was read after the root's first block.
    missed: RefCell<Vec<(Slot, Part, bool)>>,
    /// Each from when it has to be known. A part that only the first block reads may be unknown later.
    kept: QuickSet<(Slot, Part, Since)>,
    misses: QuickMap<Part, u32>,
}

impl Abstraction {
    /// Readies it for a run that hides nothing, perhaps in another world.
    pub fn forget_units(&mut self) {
        self.seen.clear();
        self.likeness.get_mut().clear();
        self.peers.get_mut().clear();
    }

    /// Readies it for a new question.
    pub fn clear(&mut self) {
        self.forget_units();
        self.hidden.clear();
        self.floors.clear();
        self.summed.clear();
        (self.keeps_floors, self.count) = (false, 0);
        self.numbers.clear();
        self.missed.get_mut().clear();
        self.kept.clear();
        self.misses.clear();
    }

    /// What has been seen. A swap counts until its units are told apart, or each pass would make a footprint before
    /// it and then refute that.
    pub fn all_seen(&mut self) -> &mut Seen {
        self.peers.get_mut().swapped.iter().for_each(|&unit| insert_sorted(&mut self.seen.swapped, unit));
        &mut self.seen
    }

    pub fn is_exact(&self) -> bool {
        self.hidden.is_empty() && !self.hides_all
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn check_read(&self, unit: Slot, part: Part) {
        if !self.is_exact() {
            self.check_hidden(unit, part);
        }
    }

    fn is_in_whole(&self, part: Part) -> bool {
        !matches!(part, Part::Cell(column) if self.inert.get(usize::from(column)) == Some(&true))
    }

    #[inline(never)]
    fn check_hidden(&self, unit: Slot, part: Part) {
        /// A run may read one part any number of times.
        const MOST_MISSED: usize = 1 << 20;
        let mask = Since::Now as u64 | if self.is_later { Since::Later as u64 } else { 0 };
        let hides = |&(hidden, number): &(Part, usize)| {
            let overlaps = match (hidden, part) {
                (Part::Whole, _) => self.is_in_whole(part),
                (Part::Summed, _) => !self.is_summing,
                (Part::Floor(_), Part::Floor(_)) => false,
                (Part::Floor(own), Part::Cell(read)) | (Part::Cell(own), Part::Floor(read)) => own == read,
                _ => hidden == part,
            };
            overlaps && self.bits(number) & mask != 0
        };
        let hides_of = |unit| self.numbers.get(&unit).is_some_and(|numbers| numbers.iter().any(hides));
        if self.hides_all || hides_of(unit) || hides_of(ANYONE) {
            let mut missed = self.missed.borrow_mut();
            if missed.len() < MOST_MISSED {
                missed.push((unit, part, self.is_later || self.is_queued));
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
        let numbers = self.numbers.entry(unit).or_default();
        let number = numbers.iter().find(|own| own.0 == part).map(|own| own.1).unwrap_or_else(|| {
            numbers.push((part, self.count));
            self.count += 1;
            self.count - 1
        });
        if self.hidden.len() <= number / 32 {
            self.hidden.resize(number / 32 + 1, 0);
        }
        self.hidden[number / 32] |= (since as u64) << (number % 32 * 2);
    }

    /// Leaves of a unit's life only that it is this much or more.
    pub fn hide_above(&mut self, unit: Slot, life: Column, floor: i64) {
        self.floors.lower(unit, floor);
        self.hide(unit, Part::Floor(life), Since::Now);
    }

    /// Whether any other part of a unit is hidden, now or later.
    pub fn hides_more_than_floor(&self, unit: Slot) -> bool {
        let is_hidden = |&(part, number): &(Part, usize)| !matches!(part, Part::Floor(_)) && self.bits(number) & 3 != 0;
        self.numbers.get(&unit).is_some_and(|numbers| numbers.iter().any(is_hidden))
    }

    /// The units that have a chosen part hidden now, as a sorted set.
    pub fn hidden_units(&self, is_chosen: impl Fn(Part) -> bool) -> Vec<Slot> {
        let is_hidden = |&(part, number): &(Part, usize)| is_chosen(part) && self.bits(number) & Since::Now as u64 != 0;
        let hidden = self.numbers.iter().filter(|(unit, numbers)| **unit != ANYONE && numbers.iter().any(is_hidden));
        let mut units = Vec::from_iter(hidden.map(|own| *own.0));
        units.sort_unstable();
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

    pub fn is_kept(&self, unit: Slot, part: Part, since: Since) -> bool {
        self.kept.contains(&(unit, part, since)) || self.misses.get(&part).is_some_and(|&misses| misses >= MOST_MISSES)
    }

    /// Whether work that may write a part can be left out, hiding that instead.
    pub fn may_hide(&self, unit: Slot, part: Part, since: Since) -> bool {
        let is_summed = |&own: &Part| own == part || part == Part::Whole && self.is_in_whole(own);
        !self.summed.iter().any(is_summed)
            && match (unit, part) {
                (ANYONE, _) if self.written.is_some() => false,
                (ANYONE, Part::Cell(_)) => !self.misses.contains_key(&part),
                (ANYONE, _) => since == Since::Later && !self.is_kept(ANYONE, Part::Whole, since),
                _ => !self.is_kept(unit, part, since),
            }
    }

    /// Whether anything hidden has been read, or what has been merged has been told apart.
    pub fn has_read_hidden(&mut self) -> bool {
        !self.missed.get_mut().is_empty() || self.is_void()
    }

    pub fn is_void(&mut self) -> bool {
        self.likeness.get_mut().is_void() || self.peers.get_mut().is_void()
    }

    /// What has been missed. It is then as if it hadn't been.
    pub fn take_missed(&mut self) -> impl Iterator<Item = (Slot, Part)> {
        self.missed.get_mut().drain(..).map(|own| (own.0, own.1))
    }

    /// Keeps from now on whatever was missed.
    pub fn refine(&mut self) {
        self.likeness.get_mut().refine();
        self.seen.swapped.retain(|unit| !self.peers.get_mut().apart.contains(unit));
        let mut missed = self.missed.take();
        let had_floors = self.keeps_floors;
        missed.retain_mut(|(_, part, _)| {
            let Part::Floor(column) = *part else { return true };
            (*part, self.keeps_floors) = (Part::Cell(column), true);
            had_floors
        });
        missed.sort_unstable_by_key(|&(unit, part, is_later)| (part, unit, !is_later));
        missed.dedup_by_key(|own| (own.0, own.1));
        for group in missed.chunk_by(|a, b| a.1 == b.1) {
            let misses = self.misses.entry(group[0].1).or_default();
            *misses += 1;
            if *misses >= MOST_MISSES {
                self.misses.extend([Part::Whole, Part::Summed].map(|part| (part, MOST_MISSES)));
            }
        }
        for (unit, part, is_later) in missed.drain(..) {
            let is_later = !self.kept.insert((unit, part, Since::Now)) || is_later;
            let since = if is_later { Since::Later } else { Since::Now };
            self.kept.extend([(unit, part, since), (unit, Part::Summed, Since::Now)]);
            if self.is_in_whole(part) {
                self.kept.extend([
                    (unit, Part::Whole, Since::Now),
                    (unit, Part::Whole, since),
                    (ANYONE, Part::Whole, since),
                ]);
            }
        }
        self.missed = missed.into();
    }
}

/// What either of two merged states hides is unknown in the result.
pub(crate) fn join_hidden(hidden: &mut Vec<u64>, other: &[u64]) {
    if hidden.len() < other.len() {
        hidden.resize(other.len(), 0);
    }
    hidden.iter_mut().zip(other).for_each(|(own, other)| *own |= other);
}
