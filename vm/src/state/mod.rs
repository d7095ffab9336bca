//! A world's data: a column for each stat, pool and link, and the indexes that keep time and queries cheap.

mod alarms;
mod facts;
mod grid;
mod journal;
mod roster;
mod store;
mod undo;
mod unit;

use alarms::Alarms;
pub(crate) use facts::{Answers, Facts, Ready};
pub use facts::{FactQuery, VARIES, pair_of};
use grid::Grid;
pub(crate) use journal::Journal;
use journal::Undo;
use roster::Roster;
pub(crate) use store::{Area, Store};
pub use unit::Life;
pub(crate) use unit::*;

use crate::link::{Column, Hooks, Program};
use crate::{buffer::Buffer, draws, format::Relation, hashing::absorb, limits};

#[derive(Default)]
pub(crate) struct State {
    pub seed: u64,
    pub clock: i64,
    /// The serial of the last unit made.
    pub last_serial: u64,
    /// The generation of a slot's first unit. It differs between unrelated worlds, so that their handles do.
    pub first_generation: u32,
    pub unit_limit: u32,
    /// No more than [`limits::MOST_STEPS`].
    pub step_limit: u64,
    pub headers: Buffer<Header>,
    pub serials: Vec<u64>,
    /// Column after column, each `stride` long.
    pub cells: Buffer<i64>,
    pub stride: usize,
    pub columns: usize,
    /// For each slot, an index into `extras`; 0 is shared and stays empty.
    extras_of: Vec<u32>,
    extras: Vec<Extras>,
    /// The empty extras of units whose making was undone.
    spare_extras: Vec<u32>,
    /// Slots to use again, the last first.
    pub free: Vec<Slot>,
    /// Whether slot order is still unit order.
    in_order: bool,
    pub facts: Facts,
    pub journal: Journal,
    grid: Grid,
    roster: Roster,
    alarms: Alarms,
    /// The living units that watch others, by slot.
    watchers: Vec<Slot>,
    /// The events that the rules watch for; and the same if there is a watcher, or else none.
    watchable: Hooks,
    pub watched: Hooks,
}

impl State {
    pub fn new(program: &Program, seed: u64) -> Self {
        let mut state = Self { seed, columns: program.layout.columns, watchable: program.watched, ..Self::default() };
        (state.unit_limit, state.step_limit, state.in_order) = (limits::UNITS, limits::STEPS, true);
        (state.facts, state.grid) = (Facts::new(program.catalog.facts.len()), Grid::new(program.typical_reach));
        state.first_generation = absorb(program.unit_salt, seed) as u32;
        // The slot of `none`, which has the game's own stream.
        state.headers = vec![Header { stream: draws::first_stream(seed, 0), ..Header::GONE }].into();
        (state.serials, state.extras_of, state.extras) = (vec![0], vec![0], vec![Extras::default()]);
        state.reserve(1);
        state
    }

    /// Becomes a copy of `other`, in the memory that it already has.
    pub fn copy_from(&mut self, other: &Self) {
        (self.seed, self.clock, self.last_serial) = (other.seed, other.clock, other.last_serial);
        (self.unit_limit, self.step_limit) = (other.unit_limit, other.step_limit);
        (self.stride, self.columns, self.in_order) = (other.stride, other.columns, other.in_order);
        self.headers.clone_from(&other.headers);
        self.serials.clone_from(&other.serials);
        self.cells.clone_from(&other.cells);
        self.extras_of.clone_from(&other.extras_of);
        self.extras.clone_from(&other.extras);
        self.spare_extras.clone_from(&other.spare_extras);
        self.free.clone_from(&other.free);
        self.facts.copy_from(&other.facts);
        self.grid.copy_from(&other.grid);
        self.roster = other.roster;
        self.alarms.copy_from(&other.alarms);
        self.watchers.clone_from(&other.watchers);
        (self.watched, self.first_generation) = (other.watched, other.first_generation);
        self.journal.checkpoint();
    }

    /// Restarts every stream.
    pub fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        for (header, &serial) in self.headers.iter_mut().zip(&self.serials) {
            header.stream = draws::first_stream(seed, serial);
        }
    }

    /// Moves a unit's stream past a root.
    pub fn step_stream(&mut self, owner: Slot) {
        let stream = &mut self.headers[owner as usize].stream;
        *stream = stream.wrapping_add(draws::ROOT_STEP);
    }

    /// Makes room for `slots` in all.
    pub fn reserve(&mut self, slots: usize) {
        if slots <= self.stride {
            return;
        }
        // An odd number of cache lines, so that one unit's cells don't all compete for one cache set.
        let stride = (slots.div_ceil(8) | 1) * 8;
        let mut cells = vec![0; stride * self.columns];
        let used = self.headers.len().min(self.stride);
        for (column, room) in cells.chunks_exact_mut(stride).enumerate() {
            room[..used].copy_from_slice(&self.cells[column * self.stride..][..used]);
        }
        (self.cells, self.stride) = (cells.into(), stride);
        let more = stride - self.headers.len();
        self.headers.edit(|headers| headers.reserve_exact(more));
        self.serials.reserve_exact(more);
        self.extras_of.reserve_exact(more);
    }

    /// Adds a slot that is gone and empty.
    pub fn push_slot(&mut self, generation: u32) -> Slot {
        let count = self.headers.len();
        if count == self.stride {
            // Growing by a fifth keeps the slack of a large world small.
            self.reserve(count + (count / 5).max(8));
        }
        self.headers.edit(|headers| headers.push(Header { generation, ..Header::GONE }));
        self.serials.push(0);
        self.extras_of.push(0);
        count as Slot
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

    pub fn unit_count(&self) -> usize {
        self.headers.len() - 1 - self.free.len()
    }

    pub fn cell_index(&self, unit: Slot, column: Column) -> usize {
        usize::from(column) * self.stride + unit as usize
    }

    fn extras(&self, unit: Slot) -> &Extras {
        &self.extras[self.extras_of[unit as usize] as usize]
    }

    pub fn extras_mut(&mut self, unit: Slot) -> &mut Extras {
        let index = &mut self.extras_of[unit as usize];
        if *index == 0 {
            *index = self.spare_extras.pop().unwrap_or_else(|| {
                self.extras.push(Extras::default());
                self.extras.len() as u32 - 1
            });
        }
        &mut self.extras[*index as usize]
    }

    /// Writes a header and keeps the indexes in step, with no journal.
    #[inline(always)]
    fn put_header(&mut self, unit: Slot, header: Header) -> Header {
        let old = std::mem::replace(&mut self.headers[unit as usize], header);
        self.roster.toggle(unit, &old);
        self.roster.toggle(unit, &header);
        if header.place != old.place {
            self.grid.relocate(&self.headers, unit, old.place);
        }
        if header.watches() != old.watches() {
            match self.watchers.binary_search(&unit) {
                Ok(at) => drop(self.watchers.remove(at)),
                Err(at) => self.watchers.insert(at, unit),
            }
            self.watched = if self.watchers.is_empty() { Hooks::NONE } else { self.watchable };
        }
        old
    }

    #[inline(always)]
    fn put_status(&mut self, unit: Slot, status: u16, held: Option<Held>) -> Option<Held> {
        put_sorted(&mut self.extras_mut(unit).statuses, |held| held.status, status, held)
    }

    fn put_cooldown(&mut self, unit: Slot, ability: u16, ends: Option<Timer>) -> Option<Timer> {
        let cooldown = ends.map(|ends| Cooldown { ability, ends });
        put_sorted(&mut self.extras_mut(unit).cooldowns, |own| own.ability, ability, cooldown).map(|old| old.ends)
    }

    #[inline(never)]
    fn set_alarm(&mut self, unit: Slot, tick: i64) {
        self.extras_mut(unit).wake = tick;
        self.alarms.set(self.clock, tick, unit);
        if self.alarms.count() > 4 * self.headers.len() + 64 {
            self.drop_stale_alarms();
        }
    }

    /// An alarm stays when an earlier one replaces it or its unit is undone, so they could pile up for ever.
    #[cold]
    fn drop_stale_alarms(&mut self) {
        self.alarms.clear();
        for (unit, &index) in (0..).zip(&self.extras_of) {
            let wake = self.extras[index as usize].wake;
            if wake != 0 {
                self.alarms.set(self.clock, wake, unit);
            }
        }
    }

    /// Moves the clock to the next tick, up to `until`, at which something may be due, and lists those units in unit
    /// order. Each needs a new `wake_at` afterwards.
    pub fn next_due(&mut self, until: i64, due: &mut Vec<Slot>) -> bool {
        let Some(tick) = self.alarms.take_next(self.clock, until, due) else {
            self.clock = until;
            return false;
        };
        self.clock = tick;
        due.retain(|&unit| {
            let Some(&index) = self.extras_of.get(unit as usize) else { return false };
            let wake = &mut self.extras[index as usize].wake;
            let is_current = *wake == tick;
            *wake = if is_current { 0 } else { *wake };
            is_current
        });
        if self.in_order {
            due.sort_unstable();
        } else {
            due.sort_unstable_by_key(|&unit| self.serials[unit as usize]);
        }
        true
    }
}

impl Store for State {
    fn watched(&self, _: &Program) -> Hooks {
        self.watched
    }

    fn journal(&mut self) -> Option<&mut Journal> {
        Some(&mut self.journal)
    }

    fn clock(&self) -> i64 {
        self.clock
    }

    fn slot_count(&self) -> Slot {
        self.headers.len() as Slot
    }

    fn peek(&self, unit: Slot) -> &Header {
        &self.headers[unit as usize]
    }

    fn serial(&self, unit: Slot) -> u64 {
        self.serials[unit as usize]
    }

    fn cell(&self, unit: Slot, column: Column) -> i64 {
        self.cells[self.cell_index(unit, column)]
    }

    fn statuses(&self, unit: Slot) -> &[Held] {
        &self.extras(unit).statuses
    }

    fn cooldowns(&self, unit: Slot) -> &[Cooldown] {
        &self.extras(unit).cooldowns
    }

    fn born(&self, unit: Slot) -> i64 {
        self.extras(unit).born
    }

    fn fact(&self, fact: u16, a: Slot, b: Slot) -> i64 {
        self.facts.answer(self, fact, a, b)
    }

    fn related(&self, relation: Relation, side: Slot) -> Option<u64> {
        (self.headers.len() <= roster::SMALL && self.in_order).then(|| self.roster.related(relation, side))
    }

    #[inline(always)]
    fn visit_units(&self, area: Option<Area>, mut visit: impl FnMut(Slot)) -> bool {
        if area.is_some_and(|area| self.grid.visit(area, &mut visit)) {
            return false;
        }
        for unit in 1..self.headers.len() {
            visit(unit as Slot);
        }
        self.in_order
    }

    #[inline(always)]
    fn visit_watchers(&self, area: Area, mut visit: impl FnMut(Slot)) -> bool {
        /// Up to this many, asking each watcher is cheaper than asking the grid.
        const FEW: usize = 24;
        if self.watchers.len() > FEW && self.grid.visit(area, &mut visit) {
            return false;
        }
        for &unit in &self.watchers {
            visit(unit);
        }
        self.in_order
    }

    #[inline(always)]
    fn set_header(&mut self, unit: Slot, header: Header) {
        let old = self.put_header(unit, header);
        self.journal.note(Undo::Header(unit, old));
    }

    #[inline(always)]
    fn set_cell(&mut self, unit: Slot, column: Column, value: i64) {
        let index = self.cell_index(unit, column);
        let old = std::mem::replace(&mut self.cells[index], value);
        self.journal.note_cell(unit, column, old);
    }

    fn set_status(&mut self, unit: Slot, status: u16, held: Option<Held>) {
        let old = self.put_status(unit, status, held);
        self.journal.note(Undo::Status(unit, status, old));
    }

    fn set_cooldown(&mut self, unit: Slot, ability: u16, ends: Option<Timer>) {
        let old = self.put_cooldown(unit, ability, ends);
        self.journal.note(Undo::Cooldown(unit, ability, old));
    }

    fn create(&mut self, keeps_time: bool) -> Option<Slot> {
        if self.unit_count() >= self.unit_limit as usize {
            return None;
        }
        let reused = self.free.pop();
        let unit = reused.unwrap_or_else(|| self.push_slot(self.first_generation.wrapping_sub(1)));
        self.in_order &= reused.is_none();
        self.last_serial += 1;
        self.serials[unit as usize] = self.last_serial;
        let header = &mut self.headers[unit as usize];
        header.generation = header.generation.wrapping_add(1);
        header.stream = draws::first_stream(self.seed, self.last_serial);
        if keeps_time {
            self.extras_mut(unit).born = self.clock;
        }
        self.journal.note(Undo::Created { unit, reused: reused.is_some() });
        Some(unit)
    }

    fn release(&mut self, unit: Slot) {
        self.journal.released.push(unit);
    }

    #[inline(always)]
    fn wake_at(&mut self, unit: Slot, tick: i64) {
        let wake = self.extras(unit).wake;
        if tick < if wake == 0 { NEVER } else { wake } {
            self.set_alarm(unit, tick);
        }
    }

    fn expect_query(&mut self, within: i64) {
        self.grid.adapt(&self.headers, within);
    }

    fn mark(&mut self, unit: Slot, column: Column, bit: i64) {
        let bits = self.cell(unit, column);
        if bits & bit == 0 {
            self.set_cell(unit, column, bits | bit);
        }
    }
}
