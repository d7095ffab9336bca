//! The world: the public face of the VM.

mod changes;
mod dice;
mod facts;
mod making;
mod notes;
mod orders;
mod reading;
mod scripts;
mod time;

use std::fmt;

pub use changes::{Damage, Dose};
pub use dice::ScriptedDraws;
use dice::{Dice, Recorder};
pub use making::Making;
pub use notes::NotedDraw;
pub use reading::{ActiveStatus, Duration};
pub use scripts::Value;
pub(crate) use time::LAST_TICK;
pub use time::Overruns;

use crate::{
    Bundle, Error, Event, Logging, UnitId, batch, draws, limits,
    machine::{Flow, GivenFacts, Machine, Setting, Stop, Work},
    state::{NONE, Slot, State, Store},
};

/// Units, their statuses, the clock and the draws: everything that the rules of a [`Bundle`] act on.
///
/// The same bundle, seed and calls give the same world, bit for bit, on every machine and engine.
pub struct World {
    pub(crate) bundle: Bundle,
    pub(crate) state: State,
    pub(crate) step_limit: u64,
    pub(crate) batches: batch::Scratch,
    work: Work,
    recorder: Recorder,
    /// The bands of the last single order.
    last_bands: Vec<u16>,
    due: Vec<Slot>,
    settings: Vec<Setting>,
}

pub(crate) type LiveMachine<'a> = Machine<'a, State, Dice<'a>>;

impl World {
    /// An empty world.
    pub fn new(bundle: &Bundle, seed: u64) -> Self {
        Self {
            bundle: bundle.clone(),
            state: State::new(&bundle.program, seed),
            step_limit: limits::STEPS,
            batches: batch::Scratch::default(),
            work: Work::default(),
            recorder: Recorder::default(),
            last_bands: Vec::new(),
            due: Vec::new(),
            settings: Vec::new(),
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
        self.recorder.logging = logging;
    }

    /// Takes what has been logged since the last call, in the order that it happened.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> + '_ {
        self.recorder.events.drain(..)
    }

    /// Becomes a copy of `other`, but for its own log and scripted draws.
    pub(crate) fn replace_keeping_log(&mut self, other: &Self) {
        let recorder = std::mem::take(&mut self.recorder);
        self.clone_from(other);
        self.recorder = recorder;
    }

    #[inline(always)]
    pub(crate) fn slot(&self, unit: UnitId) -> Result<Slot, Error> {
        match self.state.resolve(unit.to_bits()) {
            NONE => Err(Error::StaleUnit(unit)),
            slot => Ok(slot),
        }
    }

    /// Whether nothing is logged and no draw is scripted, so that an order's steps can't be told apart.
    #[inline(always)]
    pub(crate) fn is_unobserved(&self) -> bool {
        self.recorder.is_idle()
    }

    fn slot_or_none(&self, unit: Option<UnitId>) -> Result<Slot, Error> {
        unit.map_or(Ok(NONE), |unit| self.slot(unit))
    }

    /// A machine that draws from the stream of `owner`'s next root.
    #[inline(always)]
    pub(crate) fn machine<'a>(&'a mut self, owner: Slot, given: GivenFacts<'a>) -> LiveMachine<'a> {
        self.work.reset(self.step_limit);
        let driver = Dice {
            owner,
            cursor: self.state.header(owner).stream,
            native: self.bundle.native.as_deref(),
            recorder: &mut self.recorder,
        };
        Machine { program: &self.bundle.program, store: &mut self.state, work: &mut self.work, driver, given }
    }

    /// Runs a root of `owner` and its triggers. If it fails, the world, its draws and its log are as they were.
    #[inline(always)]
    fn root<T>(
        &mut self,
        owner: Slot,
        given: GivenFacts<'_>,
        may_overrun: bool,
        begin: impl FnOnce(&mut LiveMachine<'_>) -> Flow<T>,
    ) -> Flow<T> {
        let mark = self.recorder.mark();
        self.state.journal.is_on = may_overrun;
        let mut machine = self.machine(owner, given);
        let flow = begin(&mut machine).and_then(|value| machine.finish().map(|()| value));
        match flow {
            Ok(_) => self.step_stream(owner),
            Err(Stop::Refused(_)) => {
                self.work.block = None;
                self.recorder.rewind(mark);
            }
            Err(_) => self.undo(mark),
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
    fn undo(&mut self, mark: dice::Mark) {
        self.work.abandon();
        self.state.undo();
        self.recorder.rewind(mark);
    }

    /// Runs a change that the game makes itself, as a root of its own.
    #[inline]
    fn change<T>(&mut self, begin: impl FnOnce(&mut LiveMachine<'_>) -> Flow<T>) -> Result<T, Error> {
        self.root(NONE, GivenFacts::default(), true, begin).map_err(|_| Error::Overrun)
    }
}

/// A copy has the same units, handles, clock, draws, facts and limits, and an empty log. `clone_from` reuses memory,
/// which makes it the way to roll back.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self::new(&self.bundle, self.state.seed);
        copy.recorder.logging = self.recorder.logging;
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        if !std::sync::Arc::ptr_eq(&self.bundle.program, &other.bundle.program) {
            self.bundle = other.bundle.clone();
        }
        self.state.copy_from(&other.state);
        self.step_limit = other.step_limit;
        self.work.reset(self.step_limit);
        self.recorder.events.clear();
        self.recorder.scripted.clone_from(&other.recorder.scripted);
        self.last_bands.clone_from(&other.last_bands);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (units, clock) = (self.state.unit_count(), self.state.clock);
        f.debug_struct("World").field("units", &units).field("clock", &clock).finish_non_exhaustive()
    }
}
