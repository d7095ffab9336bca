//! The roots that time and turns set off, and what is due when.

use super::{Driver, Machine, queue::Context};
use crate::format::{Every, FunctionId, Lasts, When};
use crate::state::{BeatPosition, Held, NEVER, NONE, Slot, Store, Timer};
use crate::{link::Program, link::TagsId, log::EventKind, semantics::Engine, semantics::Flow};

/// Which durations are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clock {
    Ticks,
    Turns,
}

/// What a root ends, even if its blocks overrun.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    TurnStart,
    TurnEnd,
    Expired(Clock),
}

/// An `every` block of a unit.
#[derive(Clone, Copy)]
pub(crate) struct Beat {
    pub position: BeatPosition,
    pub function: FunctionId,
}

/// The first tick after `clock` at which one of these blocks is due, or [`NEVER`].
fn next_beat(blocks: &[Every], since: i64, clock: i64) -> i64 {
    blocks.iter().fold(NEVER, |next, every| next.min(clock + every.period - (clock - since) % every.period))
}

#[inline(always)]
pub(super) fn next_due_of(program: &Program, held: &Held, clock: i64) -> i64 {
    let expiry = if let Timer::AtTick(tick) = held.ends
        && tick > clock
    {
        tick
    } else {
        NEVER
    };
    next_beat(&program.status_rules[usize::from(held.status)].every, held.since, clock).min(expiry)
}

/// The first tick after this one at which anything of the unit is due. Nothing of the dead is.
pub(crate) fn next_due(program: &Program, store: &impl Store, unit: Slot) -> i64 {
    let (header, clock) = (store.header(unit), store.clock());
    if !header.is_alive() {
        return NEVER;
    }
    let own = next_beat(&program.archetype_rules[usize::from(header.archetype)].every, store.born(unit), clock);
    store.held(unit).iter().fold(own, |next, held| next.min(next_due_of(program, held, clock)))
}

/// The unit's first `every` block that is due now and comes `after` the one given.
pub(crate) fn next_every(
    program: &Program,
    store: &impl Store,
    unit: Slot,
    after: Option<BeatPosition>,
) -> Option<Beat> {
    if !store.is_alive(unit) {
        return None;
    }
    for (rules, held) in store.rules(program, unit) {
        for (index, every) in (0..).zip(&rules.every) {
            let position = (held.map(|held| held.status), index);
            let age = || store.clock() - held.map_or_else(|| store.born(unit), |held| held.since);
            if Some(position) > after && age() > 0 && age() % every.period == 0 {
                return Some(Beat { position, function: every.function });
            }
        }
    }
    None
}

/// The unit's first status that has run out on this clock and comes `after` the one given.
#[inline(always)]
pub(crate) fn next_expired(store: &impl Store, unit: Slot, clock: Clock, after: Option<u16>) -> Option<u16> {
    let has_run_out =
        |ends: Timer| matches!(ends, Timer::InTurns(_)) == (clock == Clock::Turns) && ends.is_over(store.clock());
    store.held(unit).iter().find(|held| Some(held.status) > after && has_run_out(held.ends)).map(|held| held.status)
}

impl<D: Driver> Machine<'_, D> {
    /// Has the store look at a unit again when anything of it is next due.
    pub fn set_alarm(&mut self, unit: Slot) {
        self.store.wake_at(unit, next_due(self.program, &self.store, unit));
    }

    pub fn begin_every(&mut self, unit: Slot, every: Beat) -> Flow {
        self.weigh(unit.into())?;
        let held = every.position.0.and_then(|status| self.store.find_status(unit, status));
        self.begin_block(every.function, unit, Context::default().within(&self.store, held))
    }

    /// Ends the statuses that last until a living unit's turn starts, and queues `turn start`.
    #[inline(always)]
    pub fn begin_turn_start(&mut self, unit: Slot) -> Flow {
        let program = self.program;
        self.note(EventKind::TurnStarted, unit);
        self.end_statuses(unit, |status| program.status(status).lasts == Lasts::UntilTurnStart)?;
        if self.store.is_alive(unit) { self.announce(When::TurnStart, TagsId::NONE, unit, NONE) } else { Ok(()) }
    }

    /// Queues a living unit's `turn end`. After its triggers come `count_down`, and then each expiry as a root.
    pub fn begin_turn_end(&mut self, unit: Slot) -> Flow {
        self.note(EventKind::TurnEnded, unit);
        self.announce(When::TurnEnd, TagsId::NONE, unit, NONE)
    }

    /// For when ending statuses one by one is too much work: it ends them all, and settles once. No block may run.
    #[cold]
    pub(super) fn end_at_once(&mut self, unit: Slot, ending: Ending) -> Flow {
        let mut last = None;
        let next = |own: &Self, last: Option<u16>| match ending {
            Ending::Expired(clock) => next_expired(&own.store, unit, clock, last),
            Ending::TurnStart => (own.store.held(unit).iter().map(|held| held.status))
                .find(|&status| Some(status) > last && own.program.status(status).lasts == Lasts::UntilTurnStart),
            Ending::TurnEnd => None,
        };
        match ending {
            Ending::TurnStart => self.note(EventKind::TurnStarted, unit),
            Ending::TurnEnd => self.note(EventKind::TurnEnded, unit),
            Ending::Expired(_) => {}
        }
        while let Some(status) = next(self, last) {
            self.drop_status(unit, *last.insert(status));
        }
        if self.settle(unit)? && self.die(unit, NONE)? {
            while let Some(held) = self.store.held(unit).first() {
                self.drop_status(unit, held.status);
            }
            self.settle(unit)?;
        }
        Ok(())
    }

    /// Takes one off each of the unit's durations and cooldowns in turns.
    #[inline]
    pub fn count_down(&mut self, unit: Slot) {
        for at in 0..self.store.held(unit).len() {
            let held = self.store.statuses(unit)[at];
            if let Timer::InTurns(turns) = held.ends {
                let ends = Timer::InTurns((turns - 1).max(0));
                self.store.set_status(unit, held.status, Some(Held { ends, ..held }));
            }
        }
        for at in (0..self.store.cooldowns(unit).len()).rev() {
            let cooldown = self.store.cooldowns(unit)[at];
            if let Timer::InTurns(turns) = cooldown.ends {
                self.store.set_cooldown(unit, cooldown.ability, (turns > 1).then_some(Timer::InTurns(turns - 1)));
            }
        }
    }
}
