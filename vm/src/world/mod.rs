//! The world: the public face of the VM.

mod batches;
mod changes;
mod facts;
mod making;
mod orders;
mod reading;
mod scripts;
mod time;

use std::fmt;

pub use changes::{Damage, Dose};
pub use making::Making;
pub(crate) use orders::{aim, resolve_order};
pub use reading::{ActiveStatus, Duration};
pub use scripts::Value;
pub(crate) use time::LAST_TICK;
pub use time::Overruns;

use crate::{
    Bundle, Error, Event, Logging, UnitId, draws, limits,
    log::EventKind,
    machine::{Bands, Given, LiveMachine, Machine, ScriptedDraws, Seeded, Work},
    semantics::{Flow, Stop},
    state::{NONE, Slot, State, Store},
};

/// Units, their statuses, the clock and the draws: everything that the rules of a [`Bundle`] act on.
///
/// The same bundle, seed and calls give the same world, bit for bit, on every machine and engine.
pub struct World {
    pub(crate) bundle: Bundle,
    pub(crate) state: State,
    pub(crate) step_limit: u64,
    batches: batches::Batches,
    work: Work,
    /// The bands of the last single order.
    last_bands: Bands,
    due: Vec<Slot>,
}

/// How far the log and the scripted draws had got.
#[derive(Clone, Copy)]
struct Mark {
    records: usize,
    scripted: usize,
}

impl Mark {
    #[inline(always)]
    fn of(work: &Work) -> Self {
        Self { records: work.log.records.len(), scripted: work.dice.scripted.left }
    }
}

impl World {
    /// An empty world.
    pub fn new(bundle: &Bundle, seed: u64) -> Self {
        Self {
            bundle: bundle.clone(),
            state: State::new(&bundle.program, seed),
            step_limit: limits::STEPS,
            batches: batches::Batches::default(),
            work: Work::default(),
            last_bands: Bands::default(),
            due: Vec::new(),
        }
    }

    /// The rules that it runs.
    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    /// Starts all draws over from a new seed. Units and their handles stay as they are.
    pub fn reseed(&mut self, seed: u64) {
        self.state.reseed(seed);
    }

    /// Sets how many steps an order and its triggers may take; 1,000,000 by default. A save holds a limit of up to
    /// 10,000,000, so set a higher one again after loading.
    pub fn set_step_limit(&mut self, steps: u64) {
        self.step_limit = steps;
    }

    /// Sets how many units the world may hold, up to the default of 100,000,000. A rule that would make more overruns;
    /// the units that the same order has unmade count until it is over.
    pub fn set_unit_limit(&mut self, units: u32) {
        self.state.unit_limit = units.min(limits::UNITS);
    }

    /// Makes room for `more` units at once, which saves time and memory when there will be very many.
    pub fn reserve(&mut self, more: usize) {
        let units = self.state.unit_count().saturating_add(more).min(self.state.unit_limit as usize);
        self.state.reserve(units + 1);
    }

    /// Sets how much is written to the event log. It is off by default.
    pub fn set_logging(&mut self, logging: Logging) {
        self.work.log.set_level(logging);
    }

    /// Logs these kinds of event and no others.
    #[doc(hidden)]
    pub fn log_only(&mut self, kinds: &[EventKind]) {
        self.work.log.kinds = kinds.iter().fold(0, |bits, kind| bits | kind.bit());
    }

    /// Takes what has been logged since the last call, in the order that it happened.
    #[inline]
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> + '_ {
        self.work.log.drain(&self.bundle.program)
    }

    /// The draws that a play has fixed. They come before the generator's, and are not part of a save.
    #[doc(hidden)]
    pub fn scripted_draws(&mut self) -> &mut ScriptedDraws {
        &mut self.work.dice.scripted
    }

    /// Becomes a copy of `other`, but for its own log and scripted draws.
    pub(crate) fn replace_keeping_log(&mut self, other: &Self) {
        self.work.log.build(&self.bundle.program, 0, None);
        let kept = (std::mem::take(&mut self.work.log), std::mem::take(&mut self.work.dice));
        self.clone_from(other);
        (self.work.log, self.work.dice) = kept;
    }

    #[inline(always)]
    pub(crate) fn slot(&self, unit: UnitId) -> Result<Slot, Error> {
        match self.state.resolve(unit.to_bits()) {
            NONE => Err(Error::StaleUnit(unit)),
            slot => Ok(slot),
        }
    }

    fn slot_or_none(&self, unit: Option<UnitId>) -> Result<Slot, Error> {
        unit.map_or(Ok(NONE), |unit| self.slot(unit))
    }

    /// A machine that draws from the stream of `owner`'s next root.
    #[inline(always)]
    pub(crate) fn machine<'a>(&'a mut self, owner: Slot, given: Given<'a>) -> LiveMachine<'a> {
        self.work.reset(self.step_limit);
        self.work.dice.cursor = self.state.header(owner).stream;
        self.state.journal.checkpoint();
        let driver = Seeded { compiled: self.bundle.native.as_ref().map(|native| &native.compiled) };
        Machine { program: &self.bundle.program, store: &mut self.state, work: &mut self.work, driver, given }
    }

    /// Runs a root of `owner` and its triggers. If it fails, the world, its draws and its log are as they were.
    #[inline(always)]
    fn root<T>(
        &mut self,
        owner: Slot,
        given: Given<'_>,
        begin: impl FnOnce(&mut LiveMachine<'_>) -> Flow<T>,
    ) -> Flow<T> {
        let mark = Mark::of(&self.work);
        let mut machine = self.machine(owner, given);
        let flow = begin(&mut machine).and_then(
            #[inline(always)]
            |value| machine.finish().map(|()| value),
        );
        match flow {
            Ok(_) => self.step_stream(owner),
            Err(Stop::Refused(_)) => self.work.log.records.truncate(mark.records),
            Err(_) => self.undo(mark),
        }
        if !given.tags.is_empty() {
            self.work.log.build(&self.bundle.program, mark.records, Some(given.tags));
        }
        self.state.commit();
        flow
    }

    #[inline(always)]
    fn step_stream(&mut self, owner: Slot) {
        let stream = &mut self.state.headers[owner as usize].stream;
        *stream = stream.wrapping_add(draws::ROOT_STEP);
    }

    #[cold]
    fn undo(&mut self, mark: Mark) {
        self.work.abandon();
        self.state.undo();
        self.work.log.records.truncate(mark.records);
        self.work.dice.scripted.left = mark.scripted;
    }

    /// Runs a change that the game makes itself, as a root of its own.
    #[inline]
    fn change<T>(&mut self, begin: impl FnOnce(&mut LiveMachine<'_>) -> Flow<T>) -> Result<T, Error> {
        self.root(NONE, Given::default(), begin).map_err(|_| Error::Overrun)
    }
}

/// A copy has the same units, handles, clock, draws, facts and limits, and an empty log. `clone_from` reuses memory,
/// which makes it the way to roll back.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self::new(&self.bundle, self.state.seed);
        copy.work.log.kinds = self.work.log.kinds;
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        if !std::sync::Arc::ptr_eq(&self.bundle.program, &other.bundle.program) {
            self.bundle = other.bundle.clone();
            self.batches.forget_kernels();
        }
        self.state.copy_from(&other.state);
        self.step_limit = other.step_limit;
        self.work.reset(self.step_limit);
        self.work.log.clear();
        self.work.dice.scripted.clone_from(&other.work.dice.scripted);
        self.last_bands.first = other.last_bands.first;
        self.last_bands.later.clone_from(&other.last_bands.later);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (units, clock) = (self.state.unit_count(), self.state.clock);
        f.debug_struct("World").field("units", &units).field("clock", &clock).finish_non_exhaustive()
    }
}
