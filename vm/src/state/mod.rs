//! A world's data: a column for each stat, pool and link, and the indexes that keep time and queries cheap.

mod access;
mod alarms;
mod crossings;
mod facts;
mod finding;
mod growth;
mod index;
mod journal;
mod paged;
mod reaches;
mod rings;
mod roster;
mod selection;
mod sorted;
mod store;
mod things;
mod tick;
mod timer;
mod undo;
mod unit;
mod waiting;
mod zones;

use std::{collections::BTreeMap, collections::BTreeSet, sync::Arc};

use alarms::Alarms;
use arrayvec::ArrayVec;
pub(crate) use facts::{Answers, Facts, Ready};
pub use facts::{FactQuery, PlaceQuery, VARIES, pair_of};
use growth::{Growth, Spares};
use index::Index;
pub(crate) use index::Nearest;
pub(crate) use journal::Journal;
use journal::{OrderedUndo, Undo};
use paged::Paged;
pub(crate) use reaches::Reach;
use reaches::Reaches;
use roster::Roster;
pub(crate) use selection::{Area, Selection};
pub(crate) use store::Party;
pub(crate) use store::{KEPT_HANDFUL, Sighting, Store};
use things::{Things, row};
use tick::Tick;
pub(crate) use tick::{BeatPosition, Beating, Phase};
pub(crate) use unit::*;

pub use unit::{FIRST_THING, Life};
pub(crate) use waiting::{Awaited, Waiting};
pub(crate) use zones::{LOOSE, Splice, Zones};

use crate::link::{Column, Hooks, Indexed, Indexing, Program, cost};
use crate::{
    Limit, Number, SourceLine, buffer::Buffer, draws, format::Location, format::Relation, hashing::absorb, limits,
};
use crate::{format::Metric, math};

/// The values that were too large to store.
#[derive(Clone, Default)]
pub(crate) struct Capped {
    pub count: u64,
    /// The first few lines that have given one, each with the limit that it met.
    pub lines: ArrayVec<(Location, i64), 8>,
}

impl Capped {
    #[inline]
    pub fn source_lines(&self) -> impl Iterator<Item = (SourceLine, Number)> + '_ {
        self.lines.iter().map(|&(line, limit)| (line.into(), Number(limit)))
    }

    pub fn note(&mut self, line: Option<Location>, limit: i64) {
        self.count += 1;
        if let Some(line) = line.filter(|&line| !self.lines.contains(&(line, limit))) {
            _ = self.lines.try_push((line, limit));
        }
    }
}

#[derive(Default)]
pub(crate) struct State {
    pub seed: u64,
    pub clock: i64,
    /// The ticks that have passed with the clock standing still, in a world that shows a forecast's state.
    pub skipped_ticks: i64,
    /// The serial of the last unit made.
    pub last_serial: u64,
    /// The generation of a slot's first unit. It differs between unrelated worlds, so that their handles do.
    pub first_generation: u32,
    pub unit_limit: u32,
    /// No more than [`limits::MOST_STEPS`].
    pub step_limit: u64,
    /// The work limit if the game has set one, and the work that the next root may take.
    pub work_limit: Option<u64>,
    pub work_budget: i64,
    pub headers: Buffer<Header>,
    pub serials: Vec<u64>,
    /// The columns, each with a cell for every slot and some to spare.
    pub cells: Buffer<Buffer<i64>>,
    pub things: Things,
    growth: Growth,
    spares: Spares,
    /// For each slot, an index into `extras`; 0 is shared and stays empty.
    extras_of: Vec<u32>,
    extras: Paged<Extras>,
    /// The empty extras of units whose making was undone.
    spare_extras: Vec<u32>,
    /// Slots to use again, the last first.
    pub free: Vec<Slot>,
    /// Whether each new unit takes a new slot all the same, as it does on an overlay.
    pub keeps_slots: bool,
    /// Whether slot order is still unit order.
    in_order: bool,
    pub facts: Facts,
    pub journal: Journal,
    indexing: Arc<Indexing>,
    index: Index,
    indexed: Indexed,
    /// The unit that is being made, which the index hears of once it is whole.
    being_made: Slot,
    roster: Roster,
    alarms: Alarms,
    pub waiting: BTreeMap<Awaited, Waiting>,
    /// No block waits for an earlier tick.
    first_awaited: i64,
    pub last_order: u64,
    /// How many units have been unmade since their waiting blocks were last dropped.
    unmade: usize,
    /// Each source, and the holder of a copy that depends on it.
    dependents: BTreeSet<(Slot, Slot, CopyId)>,
    reaches: Reaches,
    pub tick: Tick,
    pub kept_dice: Vec<i64>,
    pub capped: Capped,
    /// The events that some living unit watches others for.
    pub watched: Hooks,
    /// See [`Store::note_bulk`]. It never falls, so nothing but the choice of an engine may hang on it.
    pub most_bulk: u32,
}

#[cfg_attr(not(feature = "small"), inline(always))]
fn thing_row(thing: Slot) -> usize {
    crate::hint::cold();
    row(thing)
}

impl State {
    pub fn new(program: &Program, seed: u64) -> Self {
        let mut state = Self { seed, indexing: program.indexing.clone(), ..Self::default() };
        (state.unit_limit, state.in_order, state.watched) = (limits::UNITS, true, program.indexing.even_dead);
        state.set_limits(limits::STEPS, None);
        (state.facts, state.index) = (Facts::new(program.catalog.facts.len()), Index::new(&program.indexing));
        state.things = Things::new(&program.indexing);
        state.cells = vec![Buffer::default(); program.layout.columns].into();
        state.first_generation = absorb(program.unit_salt, seed) as u32;
        // The slot of `none`, which has the game's own stream.
        state.headers = vec![Header { stream: draws::first_stream(seed, 0), ..Header::GONE }].into();
        (state.serials, state.extras_of) = (vec![0], vec![state.extras.push(Extras::default()) as u32]);
        state.reserve(7);
        state
    }

    pub fn set_limits(&mut self, steps: u64, work: Option<u64>) {
        (self.step_limit, self.work_limit) = (steps, work);
        self.work_budget = self.most(Limit::Work) as i64;
    }

    /// How much of one of a world's limits there is.
    pub fn most(&self, limit: Limit) -> u64 {
        match limit {
            Limit::Steps => self.step_limit,
            Limit::Work => self.work_limit.unwrap_or_else(|| {
                self.step_limit.max(limits::STEPS).saturating_mul(limits::WORK_FOR_STEP).min(limits::MOST_STEPS)
            }),
            Limit::Units => self.unit_limit.into(),
            _ => limits::MADE_BYTES as u64,
        }
    }

    /// Becomes a copy of `other` but for its fact callbacks, in the memory that it already has.
    pub fn copy_from(&mut self, other: &Self) {
        (self.seed, self.clock, self.last_serial) = (other.seed, other.clock, other.last_serial);
        (self.unit_limit, self.step_limit) = (other.unit_limit, other.step_limit);
        (self.work_limit, self.work_budget, self.capped) = (other.work_limit, other.work_budget, other.capped.clone());
        self.tick.copy_from(&other.tick);
        (self.growth, self.indexed, self.in_order) = (other.growth, other.indexed, other.in_order);
        self.match_room();
        self.headers.clone_from(&other.headers);
        self.serials.clone_from(&other.serials);
        self.cells.clone_from(&other.cells);
        self.extras_of.clone_from(&other.extras_of);
        self.extras.copy_from(&other.extras);
        self.spare_extras.clone_from(&other.spare_extras);
        self.free.clone_from(&other.free);
        self.keeps_slots = other.keeps_slots;
        self.things.copy_from(&other.things);
        self.facts.copy_from(&other.facts);
        self.index.copy_from(&other.index);
        self.roster = other.roster;
        self.alarms.copy_from(&other.alarms);
        (self.skipped_ticks, self.last_order, self.unmade) = (other.skipped_ticks, other.last_order, other.unmade);
        if [&*self, other].iter().any(|own| !own.waiting.is_empty() || own.has_dependents()) {
            self.waiting.clone_from(&other.waiting);
            self.dependents.clone_from(&other.dependents);
            self.reaches.clone_from(&other.reaches);
        }
        (self.watched, self.first_generation) = (other.watched, other.first_generation);
        (self.first_awaited, self.most_bulk) = (other.first_awaited, other.most_bulk);
        self.kept_dice.clone_from(&other.kept_dice);
        self.journal.checkpoint();
    }

    /// Restarts every stream.
    pub fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        for (header, &serial) in
            self.headers.iter_mut().zip(&self.serials).chain(self.things.headers.iter_mut().zip(&self.things.serials))
        {
            header.stream = draws::first_stream(seed, serial);
        }
    }

    /// Moves a unit's stream past a root.
    pub fn step_stream(&mut self, owner: Slot) {
        let stream = &mut self.header_mut(owner).stream;
        *stream = stream.wrapping_add(draws::ROOT_STEP);
    }

    /// Whether slot order is unit order.
    pub fn is_in_order(&self) -> bool {
        self.in_order
    }

    /// Works out whether it is, after serials have been written directly.
    pub fn find_order(&mut self) {
        let present = self.headers.iter().zip(&self.serials).filter(|(header, _)| header.life != Life::Gone);
        self.in_order = present.map(|(_, serial)| serial).is_sorted();
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn extras(&self, unit: Slot) -> &Extras {
        &self.extras[self.extras_index(unit)]
    }

    /// Here and below, the test that a slot is within its list also tells a thing's.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn extras_index(&self, unit: Slot) -> usize {
        *self.extras_of.get(unit as usize).unwrap_or_else(|| &self.things.extras_of[thing_row(unit)]) as usize
    }

    /// For what no index follows, with no journal.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn header_mut(&mut self, unit: Slot) -> &mut Header {
        self.headers.get_mut(unit as usize).unwrap_or_else(|| &mut self.things.headers[thing_row(unit)])
    }

    /// Writes a cell with no journal, and gives what it held.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn put_cell(&mut self, unit: Slot, column: Column, value: i64) -> i64 {
        match self.cells.get_mut(usize::from(column)).and_then(|cells| cells.get_mut(unit as usize)) {
            Some(cell) => std::mem::replace(cell, value),
            None => self.things.put_cell(unit, column, value),
        }
    }

    /// The slots that have ever had a unit, and then those that have had a thing.
    pub fn all_slots(&self) -> impl Iterator<Item = Slot> + Clone + use<> {
        (1..self.slot_count()).chain(self.things.slots())
    }

    pub fn extras_mut(&mut self, unit: Slot) -> &mut Extras {
        let index =
            self.extras_of.get_mut(unit as usize).unwrap_or_else(|| &mut self.things.extras_of[thing_row(unit)]);
        if *index == 0 {
            *index = self.spare_extras.pop().unwrap_or_else(|| self.extras.push(Extras::default()) as u32);
        }
        &mut self.extras[*index as usize]
    }

    /// Writes a header and keeps the indexes in step, with no journal.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn put_header(&mut self, unit: Slot, header: Header) -> Header {
        let Some(own) = self.headers.get_mut(unit as usize) else { return self.put_thing_header(unit, header) };
        let old = std::mem::replace(own, header);
        if (header.life, header.side) != (old.life, old.side) {
            self.roster.toggle(unit, &old);
            self.roster.toggle(unit, &header);
            self.reindex(unit);
        } else if header.place != old.place {
            self.index.relocate(unit, header.place, &self.serials);
        }
        old
    }

    /// Whether any unit has an aura, or a copy that depends on its source.
    pub fn has_dependents(&self) -> bool {
        !self.dependents.is_empty() || !self.reaches.is_empty()
    }

    /// Whether any copy may depend on this source.
    pub fn is_depended_on(&self, source: Slot) -> bool {
        let mut is_any = false;
        self.visit_dependents(source, |_| is_any = true);
        is_any
    }

    /// Writes a copy and keeps the indexes in step, with no journal.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn put_status(&mut self, unit: Slot, copy: CopyId, held: Option<Held>) -> Option<Held> {
        let old = put_held(&mut self.extras_mut(unit).statuses, copy, held);
        if self.indexing.of_status[usize::from(copy.status)] != 0 {
            self.reindex(unit);
        }
        if self.indexing.depends_on_source.get(usize::from(copy.status)) == Some(&true) {
            self.move_dependent(unit, copy, [old, held].map(|own| own.map(|own| own.source as Slot)));
        }
        old
    }

    #[inline(never)]
    fn move_dependent(&mut self, unit: Slot, copy: CopyId, [from, to]: [Option<Slot>; 2]) {
        if from != to {
            from.inspect(|&source| _ = self.dependents.remove(&(source, unit, copy)));
            self.dependents.extend(to.map(|source| (source, unit, copy)));
        }
    }

    fn put_waiting(&mut self, awaited: Awaited, block: Option<Waiting>) -> Option<Waiting> {
        if let Awaited::Tick { tick, .. } = awaited {
            self.first_awaited = self.first_awaited.min(tick);
        }
        match block {
            Some(block) => self.waiting.insert(awaited, block),
            None => self.waiting.remove(&awaited),
        }
    }

    fn put_cooldown(&mut self, unit: Slot, ability: u16, ends: Option<Timer>) -> Option<Timer> {
        let cooldown = ends.map(|ends| Cooldown { ability, ends });
        put_sorted(&mut self.extras_mut(unit).cooldowns, |own| own.ability, ability, cooldown).map(|old| old.ends)
    }

    #[inline(never)]
    fn set_alarm(&mut self, unit: Slot, tick: i64) {
        self.extras_mut(unit).wake = tick;
        self.alarms.set(self.clock, tick, unit);
        if self.alarms.count() > 4 * (self.headers.len() + self.things.headers.len()) + 64 {
            self.drop_stale_alarms();
        }
    }

    /// An alarm stays when an earlier one replaces it or its unit is undone, so they could pile up for ever.
    #[cold]
    fn drop_stale_alarms(&mut self) {
        self.alarms.clear();
        for unit in self.all_slots() {
            let wake = self.extras(unit).wake;
            if wake != 0 {
                self.alarms.set(self.clock, wake, unit);
            }
        }
    }
}
