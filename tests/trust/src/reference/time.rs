//! Ticks and turns. Each function gives how many blocks overran.

use super::{triggers::Happening, *};

impl<'c> Reference<'c> {
    pub(super) fn tick(&mut self) -> u64 {
        self.state.clock += 1;
        let (now, mut overruns) = (self.state.clock, 0);
        for unit in &mut self.state.units {
            unit.cooldowns.retain(|_, ends| *ends != Timer::AtTick(now));
        }
        for unit in self.units() {
            for owned in self.rules(unit) {
                if let Rule::Every(Span(length, clock), block) = owned.rule
                    && self.is_alive(unit)
                    && !self.is_over()
                    && let Some(owned) = self.as_it_is_now(unit, owned)
                {
                    let length = self.certain(length, &mut Scope::default());
                    let Some(Timer::AtTick(next)) = self.timer(length, *clock) else { unreachable!("it is in time") };
                    let since = owned.status.map_or(self.state.units[unit].made_at, |(_, held)| held.since);
                    if now > since && (now - since) % (next - now) == 0 {
                        self.reach(if owned.status.is_some() { "every-of-a-status" } else { "every-of-an-archetype" });
                        let ran = self.run_root(Some(unit), |world| world.block(block, &mut owned.scope(unit)));
                        overruns += self.report(ran, unit);
                    }
                }
            }
        }
        for unit in self.units() {
            overruns += self.expire(unit, Timer::AtTick(now));
        }
        overruns
    }

    pub(super) fn start_turn(&mut self, unit: Id) -> u64 {
        if !self.is_alive(unit) {
            return 0;
        }
        self.lasting_root(unit, |world| {
            world.log("TurnStarted", &[Some(unit)], &[]);
            for (status, declared) in world.catalog.statuses.iter().enumerate() {
                if matches!(declared.lasts, Lasts::UntilTurnStart) && world.has(unit, Tag::Status(status)) {
                    world.reach("until-turn-start");
                    world.end_status(unit, status, None, &Scope::default())?;
                }
            }
            world.fire(world.living(Some(unit)), Happening::new(When::TurnStart, None))
        })
    }

    pub(super) fn end_turn(&mut self, unit: Id) -> u64 {
        if !self.is_alive(unit) {
            return 0;
        }
        let overruns = self.lasting_root(unit, |world| {
            world.log("TurnEnded", &[Some(unit)], &[]);
            world.fire(Some(unit), Happening::new(When::TurnEnd, None))
        });
        if self.is_over() {
            return overruns;
        }
        let Unit { statuses, cooldowns, .. } = self.unit(unit);
        for timer in statuses.values_mut().filter_map(|held| held.ends.as_mut()).chain(cooldowns.values_mut()) {
            if let Timer::InTurns(turns) = timer {
                *turns -= 1;
            }
        }
        cooldowns.retain(|_, ends| *ends != Timer::InTurns(0));
        overruns + self.expire(unit, Timer::InTurns(0))
    }

    fn expire(&mut self, unit: Id, due: Timer) -> u64 {
        let mut overruns = 0;
        for status in 0..self.catalog.statuses.len() {
            if self.is_alive(unit)
                && self.unit(unit).statuses.get(&status).is_some_and(|held| held.ends == Some(due))
                && !self.is_over()
            {
                self.reach(if matches!(due, Timer::InTurns(_)) { "expiry-in-turns" } else { "expiry-in-time" });
                overruns += self.lasting_root(unit, |world| world.end_status(unit, status, None, &Scope::default()));
            }
        }
        overruns
    }

    /// Runs a turn event or an expiry. If it overruns, its blocks are undone but its statuses still end.
    fn lasting_root(&mut self, unit: Id, begin: impl Fn(&mut Self) -> Flow) -> u64 {
        let mut begun = None;
        let ran = self.run_root(Some(unit), |world| {
            begin(world)?;
            begun = Some(world.state.clone());
            Ok(())
        });
        match begun {
            _ if ran => {}
            Some(begun) => self.state = begun,
            None => {
                self.root = Root { in_before: true, ..Root::default() };
                let limit = std::mem::replace(&mut self.step_limit, u64::MAX);
                begin(self).expect("no block runs");
                self.step_limit = limit;
            }
        }
        self.report(ran, unit)
    }

    fn report(&mut self, ran: bool, unit: Id) -> u64 {
        if ran || self.unit(unit).gone {
            return 0;
        }
        self.reach("overrun-outside-an-order");
        self.log("Overran", &[Some(unit)], &[]);
        1
    }
}
