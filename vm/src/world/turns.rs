//! The starts and ends of turns.

use super::Overruns;
use super::World;
use crate::machine::{Clock, Ending, next_due_in_turns, next_expired, next_overdue, waiters};
use crate::state::{Awaited, Store};
use crate::{Error, UnitId, format::When, link::Hooks, log::EventKind};

impl World {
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

    /// Ends a unit's turn: fires `turn end`, runs its `after` blocks that are due, and takes one off each of its durations and cooldowns in turns. All
    /// that it sets off shares one [work limit](Self::set_work_limit).
    pub fn end_turn(&mut self, unit: UnitId) -> Result<Overruns, Error> {
        self.end_turn_until(unit, |_, _| false)
    }

    /// As [`end_turn`](Self::end_turn), but asks `stop` after `turn end` and after each expiry, with their triggers.
    #[doc(hidden)]
    pub fn end_turn_until(
        &mut self,
        handle: UnitId,
        mut stop: impl FnMut(&mut Self, Overruns) -> bool,
    ) -> Result<Overruns, Error> {
        let (unit, mut overruns) = (self.slot(handle)?, Overruns::default());
        if !self.state().is_alive(unit) {
            return Ok(overruns);
        }
        let (work_budget, mut is_stopped) = (self.state().work_budget, false);
        // Says whether to stop, and leaves the rest what this root has left.
        let mut after_root = |world: &mut Self, overruns| {
            let left = world.work().work_budget.max(0);
            world.state_mut().work_budget = work_budget;
            let is_stopped = stop(world, overruns);
            world.state_mut().work_budget = left;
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
        if !is_stopped && !self.state().waiting.is_empty() {
            self.run(|machine| machine.prepare(unit).count_down_blocks(unit));
            let mut from = 0;
            while let Some(order) = next_due_in_turns(self.state(), unit, from).filter(|_| !is_stopped) {
                self.run_later(Awaited::Turns { holder: unit, order }, &mut overruns);
                (is_stopped, from) = (after_root(self, overruns), order + 1);
            }
        }
        if !is_stopped {
            self.run(|machine| machine.prepare(unit).count_down(unit));
        }
        let mut last = None;
        while let Some(copy) = next_expired(self.state(), unit, Clock::Turns, last).filter(|_| !is_stopped) {
            self.expire(unit, (Clock::Turns, copy), &mut overruns);
            (is_stopped, last) = (after_root(self, overruns), Some(copy));
        }
        for holder in waiters(&self.bundle.program, self.state(), unit) {
            while let Some(copy) = next_overdue(self.state(), holder).filter(|_| !is_stopped) {
                self.expire(holder, (Clock::Turns, copy), &mut overruns);
                is_stopped = after_root(self, overruns);
            }
        }
        self.state_mut().work_budget = work_budget;
        self.work_mut().resume_panic();
        Ok(overruns)
    }
}
