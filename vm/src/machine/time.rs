//! What is due when, and the `every` blocks.

use super::{Driver, Machine, queue::Context, queue::Task};
use crate::format::{Every, FunctionId, TimeUnit};
use crate::link::{Program, RuleSet};
use crate::state::{BeatPosition, CopyId, Held, NEVER, Rank, Slot, Store, Timer, Wait, WordId, in_rule_order};
use crate::{math, semantics::Engine, semantics::Flow};

/// Which durations are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clock {
    Ticks,
    Turns,
}

/// An `every` block of a unit.
#[derive(Clone, Copy)]
pub(crate) struct Beat {
    pub position: BeatPosition,
    pub rank: Rank,
    pub function: FunctionId,
}

impl Beat {
    /// The first position that can come after it.
    pub fn next_position(self) -> (Rank, u32) {
        (self.rank, self.position.1 + 1)
    }
}

/// The first tick after `clock` at which one of these blocks with a constant duration is due, or [`NEVER`].
fn next_beat(blocks: &[Every], since: i64, clock: i64) -> i64 {
    let constant = blocks.iter().filter(|every| every.pace.is_none());
    constant.fold(NEVER, |next, every| next.min(clock + every.period - (clock - since) % every.period))
}

fn next_expiry(held: &Held, clock: i64) -> i64 {
    if let Timer::AtTick(tick) = held.ends
        && tick > clock
    {
        tick
    } else {
        NEVER
    }
}

/// Of a living unit's copy, but for its paces, which set alarms of their own.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn next_due_of(program: &Program, held: &Held, clock: i64) -> i64 {
    next_beat(&program.status_rules[usize::from(held.status)].every, held.since, clock).min(next_expiry(held, clock))
}

/// The rules of a unit's archetype and of each copy, in force or not.
#[cfg_attr(not(feature = "small"), inline(always))]
fn all_rules<'p, 's>(
    program: &'p Program,
    store: &'s impl Store,
    unit: Slot,
) -> impl Iterator<Item = (&'p RuleSet, Option<&'s Held>)> {
    let (own, copies) = (&program.archetype_rules[usize::from(store.header(unit).archetype)], store.held(unit));
    let hooks = store.header(unit).hooks;
    (0..copies.len() + 1).map(move |at| match at.checked_sub(1).map(|at| in_rule_order(copies, hooks, at)) {
        Some(held) => (&program.status_rules[usize::from(held.status)], Some(held)),
        None => (own, None),
    })
}

/// Each of a unit's `every` blocks that has a pace, with its [words](WordId::of_pace).
pub(crate) fn paced_beats(
    program: &Program,
    store: &impl Store,
    unit: Slot,
) -> impl Iterator<Item = (BeatPosition, [WordId; 2])> {
    all_rules(program, store, unit).filter(|own| own.0.has_paces).flat_map(|(rules, held)| {
        let paced = rules.every.iter().enumerate().filter(|own| own.1.pace.is_some());
        paced.map(move |(index, _)| {
            ((held.map(Held::id), index as u32), WordId::of_pace(rules, held.map(Held::id), index))
        })
    })
}

/// The first tick after this one at which anything of the unit is due. The dead have only expiries and paces.
pub(crate) fn next_due(program: &Program, store: &impl Store, unit: Slot) -> i64 {
    let (header, clock) = (store.header(unit), store.clock());
    let next = if header.is_alive() {
        let own = next_beat(&program.archetype_rules[usize::from(header.archetype)].every, store.born(unit), clock);
        store.held(unit).iter().fold(own, |next, held| next.min(next_due_of(program, held, clock)))
    } else {
        store.held(unit).iter().fold(NEVER, |next, held| next.min(next_expiry(held, clock)))
    };
    if !program.has_paces || !store.is_present(unit) {
        return next;
    }
    paced_beats(program, store, unit).fold(next, |next, (_, [due, _])| next.min(store.word(unit, due).max(clock + 1)))
}

/// The unit's first `every` block that is due now, `from` this position on. One with a pace is due even if it is skipped.
pub(crate) fn next_every(program: &Program, store: &impl Store, unit: Slot, from: (Rank, u32)) -> Option<Beat> {
    let is_alive = store.is_alive(unit);
    if !is_alive && (!program.has_paces || !store.is_present(unit)) {
        return None;
    }
    for (rules, held) in all_rules(program, store, unit).filter(|own| !own.0.every.is_empty()) {
        for (index, every) in (0..).zip(&rules.every) {
            let position = (held.map(Held::id), index);
            let age = || store.clock() - held.map_or_else(|| store.born(unit), |held| held.since);
            let is_due = || match every.pace {
                Some(_) => store.word(unit, WordId::of_pace(rules, position.0, index as usize)[0]) <= store.clock(),
                None => is_alive && age() > 0 && age() % every.period == 0,
            };
            let rank = held.map_or_else(Rank::default, Held::rank);
            if (rank, index) >= from && is_due() {
                return Some(Beat { position, rank, function: every.function });
            }
        }
    }
    None
}

/// The unit's first copy that has run out on this clock and comes `after` the one given.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(crate) fn next_expired(store: &impl Store, unit: Slot, clock: Clock, after: Option<CopyId>) -> Option<CopyId> {
    let has_run_out = |held: &Held| match held.ends {
        _ if held.wait == Wait::Over => clock == Clock::Turns,
        ends => matches!(ends, Timer::InTurns(_)) == (clock == Clock::Turns) && ends.is_over(store.clock()),
    };
    store.held(unit).iter().find(|held| has_run_out(held) && Some(held.id()) > after).map(Held::id)
}

impl<D: Driver> Machine<'_, D> {
    /// Has the store look at a unit again when anything of it is next due.
    pub fn set_alarm(&mut self, unit: Slot) {
        self.store.wake_at(unit, next_due(self.program, &self.store, unit));
    }

    /// Starts an `every` block that is due, and says whether it did. One that doesn't count now only keeps its clock.
    pub fn begin_every(&mut self, unit: Slot, beat: Beat) -> Flow<bool> {
        self.charge_rules(unit.into())?;
        let (copy, index) = beat.position;
        let (rules, held) = (self.rules_of(unit, copy), copy.and_then(|own| self.store.find_copy(unit, own)).copied());
        let (every, context) = (&rules.every[index as usize], self.context_within(unit, held, Context::default()));
        let is_idle = held.is_some_and(|own| own.is_idle);
        if is_idle || !self.store.is_alive(unit) || !self.counts(rules, every.condition, unit, context)? {
            return self.keep_pace(unit, beat.position, false).map(|()| false);
        }
        if let Some((function, _)) = every.pace {
            // As the first entry, it comes between the block and its triggers.
            self.work.queue.push(unit, Task::Pace { function, position: beat.position });
        }
        self.begin_block(beat.function, unit, copy, context).map(|()| true)
    }

    /// Reads each pace of a copy or an archetype whose rules begin.
    #[inline(never)]
    pub(super) fn start_paces(&mut self, unit: Slot, copy: Option<CopyId>) -> Flow {
        const PACE_BYTES: usize = 96;
        let every = &self.rules_of(unit, copy).every;
        self.allot(PACE_BYTES * every.iter().filter(|own| own.pace.is_some()).count())?;
        (0..every.len() as u32).try_for_each(|index| self.keep_pace(unit, (copy, index), true))
    }

    /// Sets when an `every` next beats, if it has a pace and still stands.
    pub fn keep_pace(&mut self, unit: Slot, (copy, index): BeatPosition, is_first: bool) -> Flow {
        let Some((function, clock)) = self.pace_at(unit, (copy, index)) else { return Ok(()) };
        let context = self.context_of(unit, copy, Context::default());
        let per_unit = if clock == TimeUnit::Seconds { self.program.catalog.rate } else { 1 };
        let pace = i128::from(self.evaluate(function, unit, context)?) * i128::from(per_unit);
        self.set_pace(unit, (copy, index), pace, is_first);
        Ok(())
    }

    fn pace_at(&self, unit: Slot, (copy, index): BeatPosition) -> Option<(FunctionId, TimeUnit)> {
        let stands = self.store.is_present(unit) && copy.is_none_or(|copy| self.store.find_copy(unit, copy).is_some());
        stands.then(|| self.rules_of(unit, copy).every[index as usize].pace).flatten()
    }

    /// Has an `every` beat again after this many ten-thousandths of a tick, if it has a pace.
    pub fn set_pace(&mut self, unit: Slot, (copy, index): BeatPosition, pace: i128, is_first: bool) {
        if self.pace_at(unit, (copy, index)).is_none() {
            return;
        }
        let ([due, late], one) =
            (WordId::of_pace(self.rules_of(unit, copy), copy, index as usize), i128::from(math::ONE));
        // A block that restarts its own status has dropped what was carried.
        let is_first = is_first || self.store.word(unit, due) > self.store.clock();
        let exact = pace.clamp(one, one * i128::from(math::LONGEST))
            - if is_first { 0 } else { self.store.word(unit, late).into() };
        let ticks = (exact + one - 1) / one;
        self.set_word(unit, due, self.store.clock() + ticks as i64);
        self.set_word(unit, late, (ticks * one - exact) as i64);
        self.store.wake_at(unit, self.store.clock() + ticks as i64);
    }
}
