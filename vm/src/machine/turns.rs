//! The roots of a turn's start and end, and the copies that wait for those.

use super::time::{Clock, next_expired};
use super::{Driver, Machine};
use crate::EndReason;
use crate::format::{Lasts, When};
use crate::link::{Program, TagsId, cost};
use crate::state::{CopyId, Held, NONE, Slot, Store, Timer, Wait};
use crate::{log::EventKind, semantics::Engine, semantics::Flow};

/// What a root ends, even if its blocks overrun.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    TurnStart,
    TurnEnd,
    Expired(Clock),
    /// The wait of an `after` block.
    Wait,
}

/// Whether a holder's copy lasts until a turn of `unit`.
fn waits_for(program: &Program, holder: Slot, held: &Held, unit: Slot) -> bool {
    let lasts = program.status(held.status).lasts;
    lasts.is_until() && unit == if lasts.waits_for_source() { held.source as Slot } else { holder }
}

fn ends_at_start(program: &Program, holder: Slot, held: &Held, unit: Slot) -> bool {
    let lasts = program.status(held.status).lasts;
    matches!(lasts, Lasts::UntilTurnStart | Lasts::UntilSourceTurnStart) && waits_for(program, holder, held, unit)
}

/// The other units that may hold a copy which waits for this one, in unit order.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(crate) fn waiters(program: &Program, store: &impl Store, source: Slot) -> Vec<Slot> {
    let mut holders = Vec::new();
    if program.has_source_waits {
        store.visit_dependents(source, |holder| holders.extend((holder != source).then_some(holder)));
        holders.sort_unstable_by_key(|&holder| store.serial(holder));
        holders.dedup();
    }
    holders
}

/// A holder's first copy whose source's turn has ended.
pub(crate) fn next_overdue(store: &impl Store, holder: Slot) -> Option<CopyId> {
    store.held(holder).iter().find(|held| held.wait == Wait::Over).map(Held::id)
}

impl<D: Driver> Machine<'_, D> {
    /// Ends the statuses that last until a living unit's turn starts, and queues `turn start`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn begin_turn_start(&mut self, unit: Slot) -> Flow {
        self.note(EventKind::TurnStarted, unit);
        let program = self.program;
        if program.has_turn_waits {
            self.move_waits(unit, Wait::Start, Wait::End);
        }
        let ends = |holder, held: &Held| ends_at_start(program, holder, held, unit);
        self.end_copies(unit, EndReason::Expired, |_, held| ends(unit, held))?;
        if program.has_source_waits {
            self.expire_among(waiters(program, &self.store, unit), ends)?;
        }
        if self.store.is_alive(unit) { self.announce(When::TurnStart, TagsId::NONE, unit, NONE) } else { Ok(()) }
    }

    /// Expires the chosen copies of those of these units that hold one now.
    #[inline(never)]
    fn expire_among(&mut self, mut holders: Vec<Slot>, is_chosen: impl Fn(Slot, &Held) -> bool) -> Flow {
        holders.iter().try_for_each(|&holder| self.charge_rules(holder.into()))?;
        holders.retain(|&holder| self.store.held(holder).iter().any(|held| is_chosen(holder, held)));
        if holders.len() > 1 {
            // Their order shows in that of their triggers.
            holders.iter().for_each(|&holder| self.store.note_identity(holder));
        }
        let expire = |holder| self.end_copies(holder, EndReason::Expired, |_, held| is_chosen(holder, held));
        holders.into_iter().try_for_each(expire)
    }

    /// Takes the copies that wait for the end of a unit's turn from one stage to the next.
    #[inline(never)]
    fn move_waits(&mut self, unit: Slot, from: Wait, to: Wait) {
        let program = self.program;
        for holder in [unit].into_iter().chain(waiters(program, &self.store, unit)) {
            for at in 0..self.store.held(holder).len() {
                let held = self.store.statuses(holder)[at];
                if held.wait == from
                    && waits_for(program, holder, &held, unit)
                    && !ends_at_start(program, holder, &held, unit)
                {
                    self.store.set_status(holder, held.id(), Some(Held { wait: to, ..held }));
                }
            }
        }
    }

    /// Queues a living unit's `turn end`. After its triggers come its `after` blocks, `count_down`, and each expiry.
    pub fn begin_turn_end(&mut self, unit: Slot) -> Flow {
        self.note(EventKind::TurnEnded, unit);
        self.announce(When::TurnEnd, TagsId::NONE, unit, NONE)
    }

    /// Expires the copies that wait for a unit which has died or gone. Those of the deaths that follow wait their turn, so
    /// that a long chain takes no stack.
    #[inline(never)]
    pub(super) fn expire_waits_for(&mut self, source: Slot) -> Flow {
        self.work.side_effects = self.work.side_effects.wrapping_add(1);
        self.work.departed.push_back(source);
        if self.work.departed.len() > 1 {
            return Ok(());
        }
        while let Some(&source) = self.work.departed.front() {
            let program = self.program;
            let waits =
                |_, held: &Held| program.status(held.status).lasts.waits_for_source() && held.source as Slot == source;
            let mut holders = waiters(program, &self.store, source);
            holders.insert(holders.partition_point(|&own| self.store.serial(own) < self.store.serial(source)), source);
            self.charge(cost::LOOK * holders.len() as i64)?;
            self.expire_among(holders, waits)?;
            self.work.departed.pop_front();
        }
        Ok(())
    }

    /// For when ending statuses one by one is too much work: it ends them all, and settles once. No block may run.
    #[cold]
    pub(super) fn end_at_once(&mut self, unit: Slot, ending: Ending) -> Flow {
        let mut holders = vec![unit];
        match ending {
            Ending::TurnStart => {
                self.note(EventKind::TurnStarted, unit);
                self.move_waits(unit, Wait::Start, Wait::End);
                holders.extend(waiters(self.program, &self.store, unit));
            }
            Ending::TurnEnd => self.note(EventKind::TurnEnded, unit),
            Ending::Expired(_) | Ending::Wait => {}
        }
        for holder in holders {
            let mut last = None;
            let next = |own: &Self, last: Option<CopyId>| match ending {
                Ending::Expired(clock) => {
                    own.store.find_copy(holder, next_expired(&own.store, holder, clock, last)?).copied()
                }
                Ending::TurnStart => (own.store.held(holder).iter().copied())
                    .find(|held| Some(held.id()) > last && ends_at_start(own.program, holder, held, unit)),
                Ending::TurnEnd | Ending::Wait => None,
            };
            while let Some(held) = next(self, last) {
                last = Some(held.id());
                self.drop_copy(holder, &held, EndReason::Expired);
            }
            if self.settle(holder)? && self.die(holder, NONE)? {
                self.drop_on_death(holder, false)?;
            }
        }
        Ok(())
    }

    /// Takes one off each of the unit's durations and cooldowns in turns, and ends the waits for this end of its turn.
    #[inline]
    pub fn count_down(&mut self, unit: Slot) {
        for at in 0..self.store.held(unit).len() {
            let held = self.store.statuses(unit)[at];
            if let Timer::InTurns(turns) = held.ends {
                let ends = Timer::InTurns((turns - 1).max(0));
                self.store.set_status(unit, held.id(), Some(Held { ends, ..held }));
            }
        }
        for at in (0..self.store.cooldowns(unit).len()).rev() {
            let cooldown = self.store.cooldowns(unit)[at];
            if let Timer::InTurns(turns) = cooldown.ends {
                self.store.set_cooldown(unit, cooldown.ability, (turns > 1).then_some(Timer::InTurns(turns - 1)));
            }
        }
        if self.program.has_turn_waits {
            self.move_waits(unit, Wait::End, Wait::Over);
        }
    }
}
