//! Moving time and taking turns.

use super::World;
use crate::machine::{Beat, Clock, Ending, next_every, next_expired};
use crate::state::{Beating, NONE, Phase, Slot, Store};
use crate::{Error, UnitId, format::When, link::Hooks, log::EventKind, semantics::Flow};

/// The clock stops here, which leaves room to add any duration to it.
pub(crate) const LAST_TICK: i64 = 1 << 62;

/// The blocks that overran while time passed. Each was undone with its triggers, and time went on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overruns {
    count: u64,
    first: Option<UnitId>,
}

impl Overruns {
    /// Whether all went well.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// How many there were.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whose block overran first. The event log names them all, and [`World::last_overrun`] explains the last.
    pub fn first(&self) -> Option<UnitId> {
        self.first
    }
}

/// How far [`World::advance_within`] got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "some of the time may not have passed"]
pub struct Advance {
    /// Whether all the time has passed.
    pub is_done: bool,
    /// The ticks that haven't begun. Pass them to the next call, which first finishes the tick that is under way.
    pub ticks_left: u64,
    /// The work that it took.
    pub work: u64,
    /// The blocks that overran.
    pub overruns: Overruns,
}

/// The next thing that a tick does, with its triggers.
#[derive(Clone, Copy)]
enum Due {
    Every(Slot, Beat),
    Expiry(Slot, u16),
}

impl World {
    /// Lets ticks pass: each runs the `every` blocks that are due, and then ends the statuses that are. It costs what
    /// is due, however many units and ticks there are.
    pub fn advance(&mut self, ticks: u64) -> Overruns {
        self.advance_until(ticks, |_, _| false)
    }

    /// As [`advance`](Self::advance), but it starts no more blocks once it has taken this much
    /// [work](Self::set_work_limit). It runs at least one, and never stops inside one or its triggers.
    ///
    /// However the time is cut up, the world ends the same. It may stop in the middle of a tick, where it can be read,
    /// copied and saved. An order or a change that is made there comes between two of the tick's blocks.
    pub fn advance_within(&mut self, ticks: u64, work: u64) -> Advance {
        let (until, mut overruns, mut taken) = (self.tick_after(ticks), Overruns::default(), 0u64);
        while let Some(due) = self.next_due(until).filter(|_| taken < work.max(1)) {
            self.run_due(due, &mut overruns);
            taken = taken.saturating_add(self.latest_cost()[1].max(1));
        }
        let (is_done, ticks_left) = (!self.is_mid_tick(), (until - self.state().clock) as u64);
        Advance { is_done, ticks_left, work: taken, overruns }
    }

    /// Whether a tick has begun and isn't over, as after an [`advance_within`](Self::advance_within) that had to stop.
    /// The clock already counts it.
    pub fn is_mid_tick(&self) -> bool {
        self.state().tick.phase.is_some()
    }

    /// As [`advance`](Self::advance), but asks `stop` after each block with its triggers.
    #[doc(hidden)]
    pub fn advance_until(&mut self, ticks: u64, mut stop: impl FnMut(&Self, Overruns) -> bool) -> Overruns {
        let (until, mut overruns) = (self.tick_after(ticks), Overruns::default());
        while let Some(due) = self.next_due(until) {
            self.run_due(due, &mut overruns);
            if stop(self, overruns) {
                break;
            }
        }
        overruns
    }

    fn tick_after(&self, ticks: u64) -> i64 {
        self.state().clock.saturating_add_unsigned(ticks).min(LAST_TICK)
    }

    /// Moves time up to the next thing that is due, if that is no later than `until`.
    fn next_due(&mut self, until: i64) -> Option<Due> {
        self.run(|machine| {
            loop {
                match (machine.store.tick.phase, machine.store.tick.current()) {
                    (None, _) if machine.store.begin_tick(until) => continue,
                    (None, _) => return None,
                    (Some(_), None) => {}
                    (Some(Phase::Every(beating)), Some((serial, unit))) => {
                        let after = beating.after.filter(|_| beating.serial == serial);
                        if let Some(beat) = next_every(machine.program, &machine.store, unit, after) {
                            machine.store.tick.phase = Some(Phase::Every(Beating { serial, after }));
                            return Some(Due::Every(unit, beat));
                        }
                    }
                    (Some(Phase::Expiry), Some((_, unit))) => {
                        match next_expired(&machine.store, unit, Clock::Ticks, None) {
                            Some(status) => return Some(Due::Expiry(unit, status)),
                            None => machine.set_alarm(unit),
                        }
                    }
                }
                machine.store.tick.pass();
            }
        })
    }

    fn run_due(&mut self, due: Due, overruns: &mut Overruns) {
        match due {
            Due::Every(unit, beat) => {
                let beating = Beating { serial: self.state().serial(unit), after: Some(beat.position) };
                self.state_mut().tick.phase = Some(Phase::Every(beating));
                let own = |_: &_| Some(beat.function);
                let flow = self.run(|machine| machine.root(unit, own, |machine| machine.begin_every(unit, beat)));
                self.report(flow, unit, overruns);
            }
            Due::Expiry(unit, status) => self.expire(unit, (Clock::Ticks, status), overruns),
        }
        self.work_mut().resume_panic();
    }

    /// Starts a unit's turn: ends its statuses that last until then, and fires `turn start`. The dead have no turns.
    #[inline]
    pub fn start_turn(&mut self, unit: UnitId) -> Result<Overruns, Error> {
        let (unit, mut overruns) = (self.slot(unit)?, Overruns::default());
        if self.state().is_alive(unit) {
            let flow = self
                .run(|machine| machine.lasting_root(unit, Ending::TurnStart, |machine| machine.begin_turn_start(unit)));
            self.report(flow, unit, &mut overruns);
            self.work_mut().resume_panic();
        }
        Ok(overruns)
    }

    /// Ends a unit's turn: fires `turn end`, and then takes one off each of its durations and cooldowns in turns. All
    /// that it sets off shares one [work limit](Self::set_work_limit).
    pub fn end_turn(&mut self, unit: UnitId) -> Result<Overruns, Error> {
        self.end_turn_until(unit, |_, _| false)
    }

    /// As [`end_turn`](Self::end_turn), but asks `stop` after `turn end` and after each expiry, with their triggers.
    #[doc(hidden)]
    pub fn end_turn_until(
        &mut self,
        handle: UnitId,
        mut stop: impl FnMut(&Self, Overruns) -> bool,
    ) -> Result<Overruns, Error> {
        let (unit, mut overruns) = (self.slot(handle)?, Overruns::default());
        if !self.state().is_alive(unit) {
            return Ok(overruns);
        }
        let (allowance, mut is_stopped) = (self.state().allowance, false);
        // Says whether to stop, and leaves the rest what this root has left.
        let mut after_root = |world: &mut Self, overruns| {
            let is_stopped = stop(world, overruns);
            world.state_mut().allowance = world.work().allowance.max(0);
            is_stopped
        };
        if self.state().header(unit).hooks.or(self.state().watched).any(Hooks::on(When::TurnEnd)) {
            let flow =
                self.run(|machine| machine.lasting_root(unit, Ending::TurnEnd, |machine| machine.begin_turn_end(unit)));
            self.report(flow, unit, &mut overruns);
            is_stopped = after_root(self, overruns);
        } else {
            self.run(|machine| machine.note(EventKind::TurnEnded, unit));
            self.state_mut().step_stream(unit);
        }
        if !is_stopped {
            self.run(|machine| machine.prepare(unit).count_down(unit));
        }
        let mut last = None;
        while let Some(status) = next_expired(self.state(), unit, Clock::Turns, last).filter(|_| !is_stopped) {
            self.expire(unit, (Clock::Turns, status), &mut overruns);
            (is_stopped, last) = (after_root(self, overruns), Some(status));
        }
        self.state_mut().allowance = allowance;
        self.work_mut().resume_panic();
        Ok(overruns)
    }

    fn expire(&mut self, unit: Slot, (clock, status): (Clock, u16), overruns: &mut Overruns) {
        let flow = self.run(|machine| {
            machine.lasting_root(unit, Ending::Expired(clock), |machine| machine.end_status(unit, status, NONE))
        });
        self.report(flow, unit, overruns);
    }

    #[inline(always)]
    fn report(&mut self, flow: Flow, unit: Slot, overruns: &mut Overruns) {
        if flow.is_err()
            && self.work().panic.is_none()
            && let Some(handle) = self.state().handle(unit)
        {
            overruns.count += 1;
            overruns.first.get_or_insert(handle);
            self.run(|machine| machine.note(EventKind::Overran, unit));
        }
    }
}
