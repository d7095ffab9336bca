//! Turns and ticks on an overlay, one root at a time, in the order of a world's own; and forecasts that let time pass.

use std::{cmp::Reverse, collections::BTreeMap};

use super::search::{Explorer, Forecasting, Observer, Search};
use super::{arithmetic::Weight, budget::Failure, budget::Searched};
use crate::EndReason;
use crate::forecast::states::Position;
use crate::machine::{Beat, Clock, next_due_in_turns, next_every, next_expired, next_overdue, waiters};
use crate::semantics::{Aimed, Flow};
use crate::state::{Awaited, Beating, CopyId, NONE, Phase, Slot, State, Store};
use crate::{Target, UnitId, format::When, hashing::QuickMap, link::Hooks, math, world::aim};

/// What is left to do of an order, a turn's start or end, or a pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    /// Its `terms` are 0, or what the [system](super::battle::TransitionSystem) keeps them as.
    Order {
        actor: u64,
        ability: u16,
        target: Target,
        terms: usize,
    },
    TurnStart(UnitId),
    TurnEnd(UnitId),
    CountDownBlocks(Slot),
    TurnBlocks(Slot),
    TurnExpiry {
        unit: Slot,
        after: Option<CopyId>,
    },
    Overdue(Slot),
    TimeToPass(TimeToPass),
}

/// The less advanced sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct TimeToPass {
    /// The ticks that haven't begun.
    left: Reverse<i64>,
    moment: Moment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Moment {
    Every(Beating),
    Later,
    Expiry { serial: u64, after: Option<CopyId> },
    Between,
}

impl TimeToPass {
    pub fn of(ticks: u64) -> Self {
        Self { left: Reverse(ticks.min(math::LONGEST as u64) as i64), moment: Moment::Between }
    }

    /// The same, after what is left of a tick that the world is in the middle of.
    pub fn from_now(ticks: u64, world: &State) -> Self {
        let moment = world.tick.phase.map_or(Moment::Between, |phase| match phase {
            Phase::Every(beating) => Moment::Every(beating),
            Phase::Later => Moment::Later,
            Phase::Expiry => Moment::Expiry { serial: 0, after: None },
        });
        Self { moment, ..Self::of(ticks) }
    }

    /// The root that comes next, if any, and what is left after it.
    pub fn plan(self, machine: &Forecasting) -> Option<(Root, Self)> {
        let (program, store, Reverse(left)) = (machine.program, &machine.store, self.left);
        let at = |moment| Self { moment, ..self };
        match self.moment {
            Moment::Every(Beating { serial, from }) => {
                let due = |unit| {
                    next_every(
                        program,
                        store,
                        unit,
                        if store.serial(unit) == serial { from } else { Default::default() },
                    )
                };
                let Some((unit, beat)) = store.first_from(serial, due) else { return at(Moment::Later).plan(machine) };
                Some((
                    Root::Every(unit, beat),
                    at(Moment::Every(Beating { serial: store.serial(unit), from: beat.next_position() })),
                ))
            }
            Moment::Later => match store.first_timed().filter(|own| own.0 <= store.clock()) {
                Some((_, awaited)) => Some((Root::Later(awaited), self)),
                None => at(Moment::Expiry { serial: 0, after: None }).plan(machine),
            },
            Moment::Expiry { serial, after } => {
                let due =
                    |unit| next_expired(store, unit, Clock::Ticks, after.filter(|_| store.serial(unit) == serial));
                let Some((unit, copy)) = store.first_from(serial, due) else {
                    return at(Moment::Between).plan(machine);
                };
                Some((Root::Expire(unit, copy), at(Moment::Expiry { serial: store.serial(unit), after: Some(copy) })))
            }
            Moment::Between if left == 0 => None,
            Moment::Between => Some(match store.ticks_to_due().filter(|&ticks| ticks <= left) {
                Some(ticks) => {
                    (Root::Pass(ticks), Self { left: Reverse(left - ticks), moment: Moment::Every(Beating::default()) })
                }
                None => (Root::Pass(left), Self::of(0)),
            }),
        }
    }
}

/// How a root begins.
#[derive(Clone, Copy)]
pub(super) enum Root {
    Order(Slot, u16, Aimed),
    TurnStart(Slot),
    TurnEnd(Slot),
    CountDownBlocks(Slot),
    CountDown(Slot),
    Pass(i64),
    Every(Slot, Beat),
    Later(Awaited),
    Expire(Slot, CopyId),
}

impl Root {
    pub fn begin(self, machine: &mut Forecasting) -> Flow {
        match self {
            Self::Order(actor, ability, target) => machine.begin_order(actor, ability, target)?,
            Self::TurnStart(unit) => machine.begin_turn_start(unit)?,
            Self::TurnEnd(unit) => machine.begin_turn_end(unit)?,
            Self::CountDownBlocks(unit) => machine.count_down_blocks(unit),
            Self::CountDown(unit) => machine.count_down(unit),
            Self::Pass(ticks) => machine.store.pass(ticks),
            Self::Every(unit, every) => _ = machine.begin_every(unit, every)?,
            Self::Later(awaited) => machine.begin_later(awaited),
            Self::Expire(unit, copy) => machine.end_copy(unit, copy, EndReason::Expired, NONE)?,
        }
        Ok(())
    }
}

impl Stage {
    /// The root that it runs, if any, and the stage after that.
    pub fn plan(self, machine: &Forecasting) -> (Option<Root>, Option<Self>) {
        let (program, store) = (machine.program, &machine.store);
        let living = |unit: UnitId| Some(store.resolve(unit.to_bits())).filter(|&unit| store.is_alive(unit));
        let has_no_timers =
            |unit| store.held(unit).is_empty() && store.cooldowns(unit).is_empty() && !program.has_source_waits;
        match self {
            Self::Order { actor, ability, target, .. } => {
                (Some(Root::Order(store.resolve(actor), ability, aim(store, target))), None)
            }
            Self::TurnStart(unit) => (living(unit).map(Root::TurnStart), None),
            Self::TurnEnd(unit) => match living(unit) {
                Some(unit) if store.header(unit).hooks.or(program.watched).any(Hooks::on(When::TurnEnd)) => {
                    (Some(Root::TurnEnd(unit)), Some(Self::CountDownBlocks(unit)))
                }
                Some(unit) => Self::CountDownBlocks(unit).plan(machine),
                None => (None, None),
            },
            Self::CountDownBlocks(unit) if store.waiting_for_turns(unit, 0).is_none() => {
                Self::TurnBlocks(unit).plan(machine)
            }
            Self::CountDownBlocks(unit) => (Some(Root::CountDownBlocks(unit)), Some(Self::TurnBlocks(unit))),
            Self::TurnBlocks(unit) => match next_due_in_turns(store, unit, 0) {
                Some(order) => (Some(Root::Later(Awaited::Turns { holder: unit, order })), Some(self)),
                None if has_no_timers(unit) => (None, None),
                None => (Some(Root::CountDown(unit)), Some(Self::TurnExpiry { unit, after: None })),
            },
            Self::TurnExpiry { unit, after } => match next_expired(store, unit, Clock::Turns, after) {
                Some(copy) => (Some(Root::Expire(unit, copy)), Some(Self::TurnExpiry { unit, after: Some(copy) })),
                None => Self::Overdue(unit).plan(machine),
            },
            Self::Overdue(unit) => {
                let mut holders = waiters(program, store, unit).into_iter();
                let root = holders.find_map(|holder| Some(Root::Expire(holder, next_overdue(store, holder)?)));
                (root, root.map(|_| self))
            }
            Self::TimeToPass(pause) => {
                let (root, rest) = pause.plan(machine).unzip();
                (root, rest.filter(|&rest| rest != TimeToPass::of(0)).map(Self::TimeToPass))
            }
        }
    }
}

/// An overlay's words, and the bands that have been entered on the way to it.
type Outcome = (Vec<u64>, Vec<u16>);

/// The worlds that time has yet to pass in.
#[derive(Default)]
struct Futures {
    by_pause: BTreeMap<TimeToPass, QuickMap<Outcome, Weight>>,
    count: usize,
    bytes: usize,
}

fn bytes_of(outcome: &Outcome) -> usize {
    2 * size_of::<(Outcome, Weight)>() + 8 * outcome.0.len()
}

/// Adds the ends of one root.
struct Arrivals<'a> {
    futures: &'a mut Futures,
    rest: TimeToPass,
    bands: &'a [u16],
    weight: &'a Weight,
    /// It sees the tables on the way, but no end yet.
    observer: &'a mut dyn Observer,
}

impl Observer for Arrivals<'_> {
    fn table(&mut self, at: Position<'_>, regs: &[i64]) -> Searched {
        self.observer.table(at, regs)
    }

    fn end(&mut self, explorer: &mut Explorer, search: &Search, weight: Weight) -> Searched {
        let bands =
            search.bands.iter().filter(|band| self.bands.contains(band) || explorer.work.bands.contains(**band));
        let mut outcome = (Vec::new(), bands.copied().collect());
        explorer.patches.end_root();
        explorer.patches.save(search.base, &mut outcome.0);
        explorer.budget.spend_words(outcome.0.len())?;
        let (Futures { by_pause, count, bytes }, size) = (&mut *self.futures, bytes_of(&outcome));
        let sum = by_pause.entry(self.rest).or_default().entry(outcome).or_insert_with(|| {
            (*count, *bytes) = (*count + 1, *bytes + size);
            Weight::ZERO
        });
        sum.add(explorer.budget.multiply(self.weight, &weight)?);
        explorer.budget.admit(*count, *bytes)
    }
}

impl Explorer {
    /// As [`explore`](Self::explore), but `ticks` pass before each end is shown. Then nothing can be left out, since any of it
    /// may matter to a later root.
    pub(super) fn explore_for(&mut self, ticks: u64, search: &Search, observer: &mut dyn Observer) -> Searched {
        if ticks == 0 {
            return self.explore(search, observer);
        }
        self.patches.is_looking_ahead = true;
        let (first, search) = (TimeToPass::from_now(ticks, search.base), Search { prunes: false, ..*search });
        // Things that one root has merged may be told apart by a later one, or by the observer. All of it then starts over.
        let explored = loop {
            let restarts = self.abstraction.likeness.get_mut().restarts;
            let explored = self.follow_futures(first, &search, observer);
            self.abstraction.refine();
            if self.abstraction.likeness.get_mut().restarts == restarts {
                break explored;
            }
            self.forget_pass(observer);
        };
        self.patches.is_looking_ahead = false;
        explored
    }

    fn follow_futures(&mut self, first: TimeToPass, search: &Search, observer: &mut dyn Observer) -> Searched {
        let mut futures = Futures::default();
        let mut arrivals = Arrivals { futures: &mut futures, rest: first, bands: &[], weight: &Weight::ONE, observer };
        self.explore(search, &mut arrivals)?;
        while let Some((pause, outcomes)) = futures.by_pause.pop_first() {
            for (outcome, mut weight) in outcomes {
                (futures.count, futures.bytes) = (futures.count - 1, futures.bytes - bytes_of(&outcome));
                if self.cuts(search, &weight) {
                    continue;
                }
                let search = Search { given: Default::default(), start: &outcome.0, ..*search };
                self.rewind(&search);
                self.budget.spend_on_root(search.base)?;
                let Some((root, rest)) = self.with_machine(&search, |machine| pause.plan(machine)) else {
                    outcome.1.iter().for_each(|&band| self.work.bands.insert(band));
                    observer.end(self, &search, weight)?;
                    continue;
                };
                weight.reduce();
                let mut arrivals =
                    Arrivals { futures: &mut futures, rest, bands: &outcome.1, weight: &weight, observer };
                match self.explore(&Search { begin: &|machine| root.begin(machine), ..search }, &mut arrivals) {
                    // Bounds leave out a future that overruns.
                    Err(Failure::Overrun(_)) if search.cutoff.is_some() => {}
                    explored => explored?,
                }
            }
        }
        Ok(())
    }
}
