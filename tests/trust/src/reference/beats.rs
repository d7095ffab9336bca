//! `every` blocks.

use super::*;

/// An `every` whose duration isn't constant: its unit, the serial of its copy or its thing's stay, and its address in the tree.
pub(super) type PaceKey = (Id, Option<u64>, *const Rule);

fn key(owned: &BoundRule<'_>) -> PaceKey {
    (owned.holder, owned.copy.as_ref().map(|held| held.serial).or(owned.stay.map(|stay| stay.serial)), owned.rule())
}

impl<'c> Reference<'c> {
    /// In ten-thousandths of a tick, as paces are.
    fn exact_clock(&self) -> i128 {
        self.exact_length(ONE, Clock::Ticks) * i128::from(self.state.clock)
    }

    pub(super) fn start_paces(&mut self, rules: Vec<BoundRule<'c>>) -> Flow {
        for owned in rules.iter().filter(|owned| matches!(owned.rule(), Rule::Paced(..))) {
            self.state.paces.insert(key(owned), self.exact_clock());
            self.read_pace(owned)?;
        }
        Ok(())
    }

    /// For a copy that has just been applied.
    pub(super) fn start_paces_of_copy(&mut self, unit: Id, held: &Rc<Held<'c>>, is_new: bool) -> Flow {
        let starts = is_new || self.catalog.statuses[held.status].renew == Renew::Restart;
        self.start_paces(self.rules_of_copy(unit, held).filter(|_| starts).collect())
    }

    /// Sets the next beat, counting from the exact time of this one.
    fn read_pace(&mut self, owned: &BoundRule<'c>) -> Flow {
        let Rule::Paced(Span(length, clock), _) = owned.rule() else { return Ok(()) };
        let Some(owned) = self.present(Some(owned.holder)).and(self.as_it_is_now(owned)) else { return Ok(()) };
        let length = self.number(length, &mut owned.scope())?;
        // A beat that has restarted its own status is already ahead of the clock, and carries nothing.
        let from = self.state.paces[&key(&owned)].min(self.exact_clock());
        self.state.paces.insert(key(&owned), from + self.exact_length(length, *clock).max(ONE.into()));
        Ok(())
    }

    /// The block of a rule that beats on this tick.
    fn due_block(&mut self, owned: &BoundRule<'c>) -> Option<&'c Block> {
        let now = self.state.clock;
        match owned.rule() {
            Rule::Every(Span(length, clock), block) => {
                let length = self.certain(length, &mut Scope::default());
                let Some(Timer::AtTick(next)) = self.timer(length, *clock) else { unreachable!("it is in time") };
                let since = owned.copy.as_ref().map(|held| held.since).or(owned.stay.map(|stay| stay.since));
                let since = since.unwrap_or(self.state.units[owned.holder].made_at);
                (now > since && (now - since) % (next - now) == 0).then_some(block)
            }
            Rule::Paced(_, block) => (self.state.paces[&key(owned)] <= self.exact_clock()).then_some(block),
            _ => None,
        }
    }

    /// Gives 1 if it overran.
    pub(super) fn beat_if_due(&mut self, owned: &BoundRule<'c>) -> u64 {
        let unit = owned.holder;
        let Some(owned) = self.present(Some(unit)).and(self.as_it_is_now(owned)) else { return 0 };
        let Some(block) = self.due_block(&owned).filter(|_| !self.is_over()) else { return 0 };
        let is_in_force = owned.copy.as_ref().is_none_or(|held| self.is_in_force(unit, held));
        if !self.is_alive(unit) || !is_in_force || !self.counts(&owned) {
            self.cover(if is_in_force { "beat-skipped" } else { "beat-out-of-force" });
            let is_read = self.read_pace_alone(&owned);
            return self.report(is_read, unit);
        }
        self.cover(match (owned.rule(), &owned.copy) {
            (Rule::Paced(..), _) => "every-at-a-pace",
            _ if owned.stay.is_some() => "lent-every",
            (_, Some(_)) => "every-of-a-status",
            _ => "every-of-an-archetype",
        });
        let ran = self.run_root(Some(unit), |world| {
            world.block(block, &mut owned.scope())?;
            world.read_pace(&owned)
        });
        if !ran {
            self.read_pace_alone(&owned);
        }
        self.report(ran, unit)
    }

    /// Says whether it could.
    fn read_pace_alone(&mut self, owned: &BoundRule<'c>) -> bool {
        self.root = Root::default();
        let is_read = self.read_pace(owned).is_ok();
        if !is_read {
            self.state.paces.entry(key(owned)).and_modify(|due| *due += i128::from(ONE));
        }
        is_read
    }
}
