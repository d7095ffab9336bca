//! Ticks and turns. Each function that moves time gives how many blocks overran.

use super::{arithmetic::*, endings::Ending, triggers::EventData, *};
use crate::script::Left;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timer {
    AtTick(i64),
    InTurns(i64),
    Until {
        moment: Moment,
        of_source: bool,
    },
    /// An `until` whose moment has come.
    Due,
}

impl Timer {
    /// What its `left` is counted in, if it has a duration.
    pub fn clock(self) -> Option<Clock> {
        match self {
            Self::AtTick(_) => Some(Clock::Seconds),
            Self::InTurns(_) => Some(Clock::Turns),
            _ => None,
        }
    }
}

/// Whether a holder's copy lasts until the start of a turn of `unit`.
fn ends_at_start(holder: Id, held: &Held<'_>, unit: Id) -> bool {
    matches!(held.ends, Some(Timer::Until { moment: Moment::TurnStart, of_source })
        if Some(unit) == if of_source { held.source } else { Some(holder) })
}

impl<'c> Reference<'c> {
    /// A length in ten-thousandths of a tick or of a turn.
    pub(super) fn exact_length(&self, length: i64, clock: Clock) -> i128 {
        i128::from(length) * i128::from(if clock == Clock::Seconds { self.catalog.rate } else { 1 })
    }

    /// When something of this length ends if it starts now; `None` if the length is 0 or less.
    pub(super) fn timer(&self, length: i64, clock: Clock) -> Option<Timer> {
        let count = ((self.exact_length(length, clock) + i128::from(ONE - 1)) / i128::from(ONE))
            .clamp(0, LONGEST.into()) as i64;
        (count > 0).then(|| {
            if clock == Clock::Turns { Timer::InTurns(count) } else { Timer::AtTick(self.state.clock + count) }
        })
    }

    pub(super) fn left(&self, timer: Option<Timer>) -> Option<Left> {
        match timer? {
            Timer::AtTick(tick) => Some(Left::Ticks(tick - self.state.clock)),
            Timer::InTurns(turns) => Some(Left::Turns(turns)),
            _ => None,
        }
    }

    pub(super) fn left_as_read(&self, timer: Option<Timer>) -> i64 {
        self.left(timer).map_or(STORED_LIMIT, |left| result(left.as_read(self.catalog.rate)))
    }

    pub(super) fn tick(&mut self) -> u64 {
        self.state.clock += 1;
        let (now, mut overruns) = (Timer::AtTick(self.state.clock), 0);
        for unit in &mut self.state.units {
            unit.cooldowns.retain(|_, ends| *ends != now);
        }
        for unit in self.units() {
            for owned in self.all_rules(unit, |rule| matches!(rule, Rule::Every(..) | Rule::Paced(..))) {
                overruns += self.beat_if_due(&owned);
            }
        }
        overruns += self.run_waiting(now);
        overruns + self.units().into_iter().map(|unit| self.expire(unit, &[now])).sum::<u64>()
    }

    /// Moves on the copies that wait for this moment of a unit's turn.
    fn pass_moment(&mut self, unit: Id, passed: Moment, next: impl Fn(bool) -> Timer) {
        for holder in self.units() {
            for held in &mut self.unit(holder).copies {
                if let Some(Timer::Until { moment, of_source }) = held.ends
                    && moment == passed
                    && Some(unit) == if of_source { held.source } else { Some(holder) }
                {
                    Rc::make_mut(held).ends = Some(next(of_source));
                }
            }
        }
    }

    pub(super) fn start_turn(&mut self, unit: Id) -> u64 {
        if !self.is_alive(unit) {
            return 0;
        }
        self.lasting_root(unit, |world| {
            world.log("TurnStarted", &[Some(unit)], &[]);
            world.pass_moment(unit, Moment::NextTurnEnd, |of_source| Timer::Until {
                moment: Moment::TurnEnd,
                of_source,
            });
            let ends = |holder, held: &Held<'_>| ends_at_start(holder, held, unit);
            world.expire_among(vec![unit], ends, Self::cover_expiry, &Scope::default())?;
            world.expire_among(world.audience(unit).split_off(1), ends, Self::cover_expiry, &Scope::default())?;
            world.fire(world.living(Some(unit)), &EventData::new(When::TurnStart, None))
        })
    }

    pub(super) fn end_turn(&mut self, unit: Id) -> u64 {
        if !self.is_alive(unit) {
            return 0;
        }
        let mut overruns = self.lasting_root(unit, |world| {
            world.log("TurnEnded", &[Some(unit)], &[]);
            world.fire(Some(unit), &EventData::new(When::TurnEnd, None))
        });
        if !self.is_over() {
            count_down(self.state.waiting.iter_mut().filter(|it| it.scope.holder == Some(unit)).map(|it| &mut it.due));
            overruns += self.run_waiting(Timer::InTurns(0));
        }
        if self.is_over() {
            return overruns;
        }
        let Unit { copies, cooldowns, .. } = self.unit(unit);
        count_down(copies.iter_mut().filter_map(|held| Rc::make_mut(held).ends.as_mut()).chain(cooldowns.values_mut()));
        cooldowns.retain(|_, ends| *ends != Timer::InTurns(0));
        self.pass_moment(unit, Moment::TurnEnd, |_| Timer::Due);
        overruns
            + self
                .audience(unit)
                .into_iter()
                .map(|unit| self.expire(unit, &[Timer::InTurns(0), Timer::Due]))
                .sum::<u64>()
    }

    /// The next of a unit's copies to expire.
    fn first_due(&mut self, unit: Id, due: &[Timer]) -> Option<u64> {
        let copies = &self.state.units[self.present(Some(unit))?].copies;
        let held = copies.iter().find(|held| held.ends.is_some_and(|ends| due.contains(&ends)))?.clone();
        self.cover_expiry(&held);
        Some(held.serial)
    }

    fn cover_expiry(&mut self, held: &Held<'_>) {
        self.cover(match self.catalog.statuses[held.status].lasts {
            Lasts::Until { moment, of_source } => [
                ["until-turn-start", "until-source-turn-start"],
                ["until-turn-end", "until-source-turn-end"],
                ["until-next-turn-end", "until-source-next-turn-end"],
            ][moment as usize][usize::from(of_source)],
            _ if held.ends == Some(Timer::InTurns(0)) => "expiry-in-turns",
            _ => "expiry-in-time",
        });
    }

    fn expire(&mut self, unit: Id, due: &[Timer]) -> u64 {
        let mut overruns = 0;
        while let Some(serial) = self.first_due(unit, due).filter(|_| !self.is_over()) {
            overruns +=
                self.lasting_root(unit, |world| world.end_copy(unit, serial, Ending::Expiry, None, &Scope::default()));
        }
        overruns
    }

    /// Runs a turn event or an expiry. If it overruns, its blocks are undone but its statuses still end, and
    /// auras follow with no blocks.
    fn lasting_root(&mut self, unit: Id, begin: impl Fn(&mut Self) -> Flow) -> u64 {
        let mut begun = None;
        let ran = self.run_root(Some(unit), |world| {
            begin(world)?;
            begun = Some(world.state.clone());
            Ok(())
        });
        if !ran {
            self.root = Root { in_before: true, ..Root::default() };
            match begun {
                Some(begun) => self.state = begun,
                None => self.without_limit(begin),
            }
            self.state.is_inconclusive |= (0..16).all(|_| self.without_limit(Self::update_auras));
        }
        self.report(ran, unit)
    }

    pub(super) fn report(&mut self, ran: bool, unit: Id) -> u64 {
        if ran || self.unit(unit).gone {
            return 0;
        }
        self.cover("overrun-outside-an-order");
        self.log("Overran", &[Some(unit)], &[]);
        1
    }
}

fn count_down<'a>(timers: impl Iterator<Item = &'a mut Timer>) {
    for timer in timers {
        if let Timer::InTurns(turns) = timer {
            *turns -= 1;
        }
    }
}
