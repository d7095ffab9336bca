//! Moving time and taking turns.

use super::World;
use crate::EndReason;
use crate::machine::{Beat, Clock, Ending, next_every, next_expired};
use crate::state::{Awaited, Beating, CopyId, NONE, Phase, Slot, Store};
use crate::{UnitId, log::EventKind, semantics::Flow};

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
    Later(Awaited),
    Expiry(Slot, CopyId),
}

fn holder_of(store: &impl Store, awaited: Awaited) -> Slot {
    store.waiting(awaited).map_or(NONE, |block| store.resolve(block.holder))
}

impl World {
    /// Lets ticks pass: each runs the `every` and `after` blocks that are due, and then ends the statuses that are. It costs what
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
    pub fn advance_until(&mut self, ticks: u64, mut stop: impl FnMut(&mut Self, Overruns) -> bool) -> Overruns {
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
                    (Some(Phase::Later), _) => {
                        match machine.store.block_due_by(machine.store.clock) {
                            // A save leaves out the blocks of those who are gone, so they mustn't use up a budget.
                            Some((_, awaited)) if holder_of(&machine.store, awaited) == NONE => {
                                machine.prepare(NONE).begin_later(awaited);
                                continue;
                            }
                            Some((_, awaited)) => return Some(Due::Later(awaited)),
                            None => {
                                machine.store.tick.phase = Some(Phase::Expiry);
                                continue;
                            }
                        }
                    }
                    (Some(_), None) => {}
                    (Some(Phase::Every(beating)), Some((serial, unit))) => {
                        let from = if beating.serial == serial { beating.from } else { Default::default() };
                        if let Some(beat) = next_every(machine.program, &machine.store, unit, from) {
                            machine.store.tick.phase = Some(Phase::Every(Beating { serial, from }));
                            return Some(Due::Every(unit, beat));
                        }
                    }
                    (Some(Phase::Expiry), Some((_, unit))) => {
                        match next_expired(&machine.store, unit, Clock::Ticks, None) {
                            Some(copy) => return Some(Due::Expiry(unit, copy)),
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
                let beating = Beating { serial: self.state().serial(unit), from: beat.next_position() };
                self.state_mut().tick.phase = Some(Phase::Every(beating));
                let flow = self.run(|machine| machine.beat(unit, beat));
                self.report(flow, unit, overruns);
            }
            Due::Later(awaited) => self.run_later(awaited, overruns),
            Due::Expiry(unit, copy) => self.expire(unit, (Clock::Ticks, copy), overruns),
        }
        self.work_mut().resume_panic();
    }

    pub(super) fn run_later(&mut self, awaited: Awaited, overruns: &mut Overruns) {
        let holder = holder_of(self.state(), awaited);
        let flow = self.run(|machine| {
            machine.lasting_root(holder, Ending::Wait, |machine| {
                machine.begin_later(awaited);
                Ok(())
            })
        });
        self.report(flow, holder, overruns);
    }

    pub(super) fn expire(&mut self, unit: Slot, (clock, copy): (Clock, CopyId), overruns: &mut Overruns) {
        let flow = self.run(|machine| {
            machine.lasting_root(unit, Ending::Expired(clock), |machine| {
                machine.end_copy(unit, copy, EndReason::Expired, NONE)
            })
        });
        self.report(flow, unit, overruns);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn report(&mut self, flow: Flow, unit: Slot, overruns: &mut Overruns) {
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
