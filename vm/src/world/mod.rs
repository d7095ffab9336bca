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

use crate::machine::{LiveMachine, ScriptedDraws, Work};
use crate::state::{NONE, Slot, State, Store};
use crate::{Bundle, Error, Event, Logging, UnitId, limits, log::EventKind, semantics::Flow};

self_cell::self_cell! {
    /// A machine, with the rules that it borrows.
    struct Live {
        owner: Bundle,
        #[not_covariant]
        dependent: LiveMachine,
    }
}

/// Units, their statuses, the clock and the draws: everything that the rules of a [`Bundle`] act on.
///
/// The same bundle, seed and calls give the same world, bit for bit, on every machine and engine.
pub struct World {
    pub(crate) bundle: Bundle,
    live: Live,
    batches: batches::Batches,
    due: Vec<Slot>,
}

impl World {
    /// An empty world.
    pub fn new(bundle: &Bundle, seed: u64) -> Self {
        let live = Live::new(bundle.clone(), |own| {
            LiveMachine::new(&own.program, own.native.as_ref().map(|native| &native.compiled), seed)
        });
        Self { bundle: bundle.clone(), live, batches: Default::default(), due: Vec::new() }
    }

    /// The rules that it runs.
    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    /// Starts all draws over from a new seed. Units and their handles stay as they are.
    pub fn reseed(&mut self, seed: u64) {
        self.state_mut().reseed(seed);
    }

    /// Sets how many steps an order and its triggers may take; 1,000,000 by default. A save holds a limit of up to
    /// 10,000,000, so set a higher one again after loading.
    pub fn set_step_limit(&mut self, steps: u64) {
        self.state_mut().step_limit = steps.min(limits::MOST_STEPS);
    }

    /// Sets how many units the world may hold, up to the default of 100,000,000. A rule that would make more overruns;
    /// the units that the same order has unmade count until it is over.
    pub fn set_unit_limit(&mut self, units: u32) {
        self.state_mut().unit_limit = units.min(limits::UNITS);
    }

    /// Makes room for `more` units at once, which saves time and memory when there will be very many.
    pub fn reserve(&mut self, more: usize) {
        let units = self.state().unit_count().saturating_add(more).min(self.state().unit_limit as usize);
        self.state_mut().reserve(units + 1);
    }

    /// Sets how much is written to the event log. It is off by default.
    pub fn set_logging(&mut self, logging: Logging) {
        self.work_mut().log.set_level(logging);
    }

    /// Logs these kinds of event and no others.
    #[doc(hidden)]
    pub fn log_only(&mut self, kinds: &[EventKind]) {
        self.work_mut().log.kinds = kinds.iter().fold(0, |bits, kind| bits | kind.bit());
    }

    /// Takes what has been logged since the last call, in the order that it happened.
    #[inline]
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> + '_ {
        self.live.with_dependent_mut(|_, machine| &mut machine.work.log).drain(&self.bundle.program)
    }

    /// Whether there is anything to drain.
    #[doc(hidden)]
    #[inline(always)]
    pub fn has_events(&self) -> bool {
        !self.work().log.records.is_empty()
    }

    /// The draws that a play has fixed. They come before the generator's, and are not part of a save.
    #[doc(hidden)]
    pub fn scripted_draws(&mut self) -> &mut ScriptedDraws {
        &mut self.work_mut().dice.scripted
    }

    /// Becomes a copy of `other`, but for its own log and scripted draws.
    pub(crate) fn replace_keeping_log(&mut self, other: &Self) {
        self.run(|machine| machine.work.log.build(machine.program, 0, None));
        let kept = (std::mem::take(&mut self.work_mut().log), std::mem::take(&mut self.work_mut().dice));
        self.clone_from(other);
        (self.work_mut().log, self.work_mut().dice) = kept;
    }

    #[inline(always)]
    pub(crate) fn run<'w, T>(&'w mut self, run: impl FnOnce(&'w mut LiveMachine<'_>) -> T) -> T {
        self.live.with_dependent_mut(|_, machine| run(machine))
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &State {
        self.live.with_dependent(|_, machine| &machine.store)
    }

    #[inline(always)]
    pub(crate) fn state_mut(&mut self) -> &mut State {
        self.run(|machine| &mut machine.store)
    }

    #[inline(always)]
    fn work(&self) -> &Work {
        self.live.with_dependent(|_, machine| &machine.work)
    }

    #[inline(always)]
    fn work_mut(&mut self) -> &mut Work {
        self.run(|machine| &mut machine.work)
    }

    #[inline(always)]
    pub(crate) fn slot(&self, unit: UnitId) -> Result<Slot, Error> {
        match self.state().resolve(unit.to_bits()) {
            NONE => Err(Error::StaleUnit(unit)),
            slot => Ok(slot),
        }
    }

    fn slot_or_none(&self, unit: Option<UnitId>) -> Result<Slot, Error> {
        unit.map_or(Ok(NONE), |unit| self.slot(unit))
    }

    /// Runs a change that the game makes itself, as a root of its own.
    fn change(&mut self, begin: impl FnOnce(&mut LiveMachine<'_>) -> Flow) -> Result<(), Error> {
        self.run(|machine| machine.root(NONE, begin)).map_err(|_| Error::Overrun)
    }
}

/// A copy has the same units, handles, clock, draws, facts and limits, and an empty log. `clone_from` reuses memory,
/// which makes it the way to roll back.
impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self::new(&self.bundle, self.state().seed);
        copy.work_mut().log.kinds = self.work().log.kinds;
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        if !std::sync::Arc::ptr_eq(&self.bundle.program, &other.bundle.program) {
            let kinds = self.work().log.kinds;
            *self = Self::new(&other.bundle, 0);
            self.work_mut().log.kinds = kinds;
        }
        self.state_mut().copy_from(other.state());
        let (work, theirs) = (self.work_mut(), other.work());
        work.reset(other.state().step_limit);
        work.log.clear();
        work.dice.scripted.clone_from(&theirs.dice.scripted);
        work.bands.first = theirs.bands.first;
        work.bands.later.clone_from(&theirs.bands.later);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (units, clock) = (self.state().unit_count(), self.state().clock);
        f.debug_struct("World").field("units", &units).field("clock", &clock).finish_non_exhaustive()
    }
}
