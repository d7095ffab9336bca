//! Moving time and taking turns.

use super::World;
use crate::machine::{Clock, next_every, next_expired};
use crate::state::{NONE, Slot, Store};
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

    /// Whose block overran first. The event log names them all.
    pub fn first(&self) -> Option<UnitId> {
        self.first
    }
}

impl World {
    /// Lets ticks pass: each runs the `every` blocks that are due, and then ends the statuses that are. It costs what
    /// is due, however many units and ticks there are.
    pub fn advance(&mut self, ticks: u64) -> Overruns {
        self.advance_until(ticks, |_| false)
    }

    /// As [`advance`](Self::advance), but asks `stop` after each block with its triggers, and for each unit that it
    /// looks at. A world that was stopped is in the middle of a tick, and is only good for reading.
    #[doc(hidden)]
    pub fn advance_until(&mut self, ticks: u64, mut stop: impl FnMut(&Self) -> bool) -> Overruns {
        let until = self.state().clock.saturating_add_unsigned(ticks).min(LAST_TICK);
        let mut overruns = Overruns::default();
        let mut due = std::mem::take(&mut self.due);
        'ticks: while self.state_mut().next_due(until, &mut due) {
            for &unit in &due {
                let mut cursor = None;
                while let Some(every) = next_every(&self.bundle.program, self.state(), unit, cursor) {
                    cursor = Some(every);
                    let flow = self.run(|machine| machine.root(unit, |machine| machine.begin_every(unit, every)));
                    self.report(flow, unit, &mut overruns);
                    if stop(self) {
                        break 'ticks;
                    }
                }
            }
            for &unit in &due {
                if self.expire(unit, Clock::Ticks, &mut overruns, &mut stop) || stop(self) {
                    break 'ticks;
                }
                self.run(|machine| machine.set_alarm(unit));
            }
        }
        self.due = due;
        overruns
    }

    /// The steps that the latest order, block or script took, for bounding a long run of them.
    #[doc(hidden)]
    #[inline]
    pub fn latest_steps(&self) -> u64 {
        self.live.with_dependent(|_, machine| machine.latest_steps())
    }

    /// Starts a unit's turn: ends its statuses that last until then, and fires `turn start`. The dead have no turns.
    #[inline]
    pub fn start_turn(&mut self, unit: UnitId) -> Result<Overruns, Error> {
        let (unit, mut overruns) = (self.slot(unit)?, Overruns::default());
        if self.state().is_alive(unit) {
            let flow = self.run(|machine| machine.lasting_root(unit, |machine| machine.begin_turn_start(unit)));
            self.report(flow, unit, &mut overruns);
        }
        Ok(overruns)
    }

    /// Ends a unit's turn: fires `turn end`, and then takes one off each of its durations and cooldowns in turns.
    pub fn end_turn(&mut self, unit: UnitId) -> Result<Overruns, Error> {
        self.end_turn_until(unit, |_| false)
    }

    /// As [`end_turn`](Self::end_turn), but asks `stop` after `turn end` and after each expiry, with their triggers.
    #[doc(hidden)]
    pub fn end_turn_until(&mut self, handle: UnitId, mut stop: impl FnMut(&Self) -> bool) -> Result<Overruns, Error> {
        let (unit, mut overruns) = (self.slot(handle)?, Overruns::default());
        if !self.state().is_alive(unit) {
            return Ok(overruns);
        }
        let listeners = self.state().header(unit).hooks.or(self.state().watched);
        if listeners.any(Hooks::on(When::TurnEnd)) {
            let flow = self.run(|machine| machine.lasting_root(unit, |machine| machine.begin_turn_end(unit)));
            self.report(flow, unit, &mut overruns);
            if stop(self) {
                return Ok(overruns);
            }
        } else {
            self.run(|machine| machine.note(EventKind::TurnEnded, unit));
            self.state_mut().step_stream(unit);
        }
        self.run(|machine| machine.prepare(unit).count_down(unit));
        self.expire(unit, Clock::Turns, &mut overruns, &mut stop);
        Ok(overruns)
    }

    /// Ends the statuses that have run out, and says whether `stop` cut that short.
    #[inline(always)]
    fn expire(&mut self, unit: Slot, clock: Clock, to: &mut Overruns, mut stop: impl FnMut(&Self) -> bool) -> bool {
        let mut cursor = None;
        while let Some(status) = next_expired(self.state(), unit, clock, cursor) {
            cursor = Some(status);
            let flow = self.run(|machine| machine.lasting_root(unit, |machine| machine.end_status(unit, status, NONE)));
            self.report(flow, unit, to);
            if stop(self) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn report(&mut self, flow: Flow, unit: Slot, overruns: &mut Overruns) {
        if flow.is_err()
            && let Some(handle) = self.state().handle(unit)
        {
            overruns.count += 1;
            overruns.first.get_or_insert(handle);
            self.run(|machine| machine.note(EventKind::Overran, unit));
        }
    }
}
