//! The world: the public face of the VM.

mod batches;
mod bulk;
mod changes;
mod copies;
mod facts;
mod limits;
mod making;
mod orders;
mod reading;
mod scripts;
mod things;
mod time;
mod tracking;
mod turns;

use std::{fmt, sync::Arc};

pub use bulk::Column;
pub use changes::{Damage, Dose, Occurrence};
pub use copies::{ActiveStatus, StatusCopy, WaitingBlock};
pub use limits::{Overrun, RuleCost};
pub use making::Making;
pub(crate) use orders::{aim, resolve_order, terms};
pub(crate) use time::LAST_TICK;
pub use time::{Advance, Overruns};
pub use tracking::UnitChange;

use crate::machine::{LiveMachine, ScriptedDraws, Work};
use crate::state::{NONE, Slot, State, Store};
use crate::{Bundle, Error, Event, EventKind, Logging, TracedEvent, UnitId, hashing::QuickMap, semantics::Flow};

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
    user_values: QuickMap<Slot, (UnitId, u64)>,
    tracker: Option<Box<tracking::Tracker>>,
    /// Whether the game's own changes run no block.
    is_supposed: bool,
}

impl World {
    /// An empty world.
    pub fn new(bundle: &Bundle, seed: u64) -> Self {
        let live = Live::new(bundle.clone(), |own| {
            LiveMachine::new(&own.program, own.native.as_ref().map(|native| &native.compiled), seed)
        });
        let (batches, user_values) = Default::default();
        Self { bundle: bundle.clone(), live, batches, user_values, tracker: None, is_supposed: false }
    }

    /// The rules that it runs.
    pub fn bundle(&self) -> &Bundle {
        &self.bundle
    }

    /// Starts all draws over from a new seed. Units and their handles stay as they are.
    pub fn reseed(&mut self, seed: u64) {
        self.state_mut().reseed(seed);
    }

    /// Makes room for `more` units at once, so that no `make` has to. Without it, a large world grows a little at a time.
    pub fn reserve(&mut self, more: usize) {
        let units = self.state().unit_count().saturating_add(more).min(self.state().unit_limit as usize);
        self.state_mut().reserve(units + 1);
    }

    /// Sets how much is written to the event log. It is off by default.
    pub fn set_logging(&mut self, logging: Logging) {
        self.work_mut().log.set_level(logging);
    }

    /// Logs these kinds of event and no others, in place of a [level](Self::set_logging).
    pub fn log_only(&mut self, kinds: &[EventKind]) {
        self.work_mut().log.set_mask(kinds.iter().fold(0, |bits, kind| bits | kind.bit()));
    }

    /// Has the log keep each event's rule and cause, for [`drain_traced`](Self::drain_traced). It is off by default.
    ///
    /// While it is on, a batch's orders run one by one.
    pub fn log_causes(&mut self, keeps: bool) {
        self.work_mut().log.keep_causes(keeps);
    }

    /// As [`drain_events`](Self::drain_events), with where each event comes from.
    pub fn drain_traced(&mut self) -> impl ExactSizeIterator<Item = TracedEvent> + '_ {
        self.live.with_dependent_mut(|_, machine| &mut machine.work.log).drain_traced(&self.bundle.program)
    }

    /// Takes what has been logged since the last call, in the order that it happened.
    #[inline]
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> + '_ {
        self.live.with_dependent_mut(|_, machine| &mut machine.work.log).drain(&self.bundle.program)
    }

    /// Whether there is anything to drain.
    #[doc(hidden)]
    #[cfg_attr(not(feature = "small"), inline(always))]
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
        self.work_mut().log.forget_rules();
        let kept = (std::mem::take(&mut self.work_mut().log), std::mem::take(&mut self.work_mut().dice));
        let own = (std::mem::take(&mut self.user_values), self.is_supposed);
        // The same rules may come with another engine.
        if self.bundle.native.as_ref().map(Arc::as_ptr) != other.bundle.native.as_ref().map(Arc::as_ptr) {
            self.start_over(&other.bundle);
        }
        self.clone_from(other);
        (self.work_mut().log, self.work_mut().dice) = kept;
        (self.user_values, self.is_supposed) = own;
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(crate) fn run<'w, T>(&'w mut self, run: impl FnOnce(&'w mut LiveMachine<'_>) -> T) -> T {
        self.live.with_dependent_mut(|_, machine| run(machine))
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(crate) fn state(&self) -> &State {
        self.live.with_dependent(|_, machine| &machine.store)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(crate) fn state_mut(&mut self) -> &mut State {
        self.run(|machine| &mut machine.store)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn work(&self) -> &Work {
        self.live.with_dependent(|_, machine| &machine.work)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn work_mut(&mut self) -> &mut Work {
        self.run(|machine| &mut machine.work)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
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
        self.call(|machine| machine.root(NONE, |_: &_| None, begin))
    }

    /// Runs something of the game's own that may overrun.
    fn call(&mut self, run: impl FnOnce(&mut LiveMachine<'_>) -> Flow) -> Result<(), Error> {
        let is_supposed = self.is_supposed;
        self.work_mut().line = None;
        self.work_mut().set_muted(is_supposed);
        let flow = self.run(|machine| run(machine));
        self.work_mut().set_muted(false);
        self.work_mut().resume_panic();
        flow.map_err(|_| Error::Overrun)
    }

    /// Goes back to a copy that was taken earlier, in the memory that this world already has. The log is emptied.
    ///
    /// Unlike `clone_from`, it keeps this world's fact callbacks, and it never changes the rules: with a copy from before
    /// a [`reload`](Self::reload) it fails as [`Error::OtherRules`], and changes nothing.
    pub fn roll_back(&mut self, copy: &Self) -> Result<(), Error> {
        let programs = [&self.bundle.program, &copy.bundle.program];
        if !Arc::ptr_eq(programs[0], programs[1]) && programs[0].catalog != programs[1].catalog {
            return Err(Error::OtherRules);
        }
        self.copy_state(copy);
        Ok(())
    }

    /// Becomes a copy of `world` in which to ask "what if", in the memory that this world already has.
    ///
    /// Move a unit in it, put a thing on, apply a status or [make an order ready](Self::make_ready), and then ask it anything.
    /// Stats and auras follow such changes, but no trigger or `before` block runs for them, so they draw nothing and give away no
    /// roll. Orders and forecasts run as they always do. A copy of it is an ordinary world, and so is this one after
    /// `clone_from` or `roll_back`.
    pub fn suppose(&mut self, world: &Self) {
        self.clone_from(world);
        self.is_supposed = true;
    }

    /// Becomes an empty world of a bundle, which logs and tracks as this one did.
    fn start_over(&mut self, bundle: &Bundle) {
        let kinds = self.work().log.kinds;
        *self = Self { tracker: self.tracker.take(), ..Self::new(bundle, 0) };
        self.work_mut().log.set_kinds(kinds);
    }

    fn copy_state(&mut self, other: &Self) {
        self.user_values.clone_from(&other.user_values);
        self.is_supposed = false;
        self.state_mut().copy_from(other.state());
        let (work, theirs) = (self.work_mut(), other.work());
        work.reset(other.state());
        work.log.clear();
        work.choices.question = None;
        work.choices.left_over.clear();
        work.dice.scripted.clone_from(&theirs.dice.scripted);
        (work.bands.first, work.overrun_report) = (theirs.bands.first, None);
        work.bands.later.clone_from(&theirs.bands.later);
    }
}

/// A copy has the same units, handles, clock, draws, facts and limits, and an empty log. `clone_from` reuses memory,
/// and takes the other world's rules and callbacks too; to go back in time, use [`World::roll_back`].
impl Clone for World {
    fn clone(&self) -> Self {
        let mut copy = Self::new(&self.bundle, self.state().seed);
        copy.work_mut().log.set_kinds(self.work().log.kinds);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.bundle.program, &other.bundle.program) {
            self.start_over(&other.bundle);
        }
        self.copy_state(other);
        self.state_mut().facts.copy_callbacks(&other.state().facts);
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (units, clock) = (self.state().unit_count(), self.state().clock);
        f.debug_struct("World").field("units", &units).field("clock", &clock).finish_non_exhaustive()
    }
}
