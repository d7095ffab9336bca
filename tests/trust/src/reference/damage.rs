//! Damage, death and revival.

use super::{triggers::EventData, *};

pub(super) struct Blow<'a> {
    pub amount: i64,
    pub dealer: Option<Id>,
    pub tags: Vec<Tag>,
    pub past: &'a [usize],
}

impl<'c> Reference<'c> {
    pub(super) fn deal(&mut self, victim: Id, blow: Blow<'_>, scope: &Scope) -> Flow {
        let Blow { mut amount, dealer, tags, past } = blow;
        let tags = self.with_ancestors(&tags);
        if amount <= 0 {
            return Ok(());
        } else if self.is_thing(victim) {
            self.cover("damage-to-a-thing");
            return Ok(());
        }
        if let Some(dealer) = dealer {
            amount = self.rewrite(amount, dealer, Some(victim), &tags, true)?;
        }
        if self.is_immune(victim, &tags) {
            self.cover("immune-to-damage");
            return Ok(());
        }
        amount = self.rewrite(amount, victim, dealer, &tags, false)?;
        let mut happening = EventData::new(When::Damaged, dealer).tagged(&tags).with(Name::Amount, amount);
        if amount > 0 && self.before(victim, &mut happening)? {
            return Ok(());
        }
        let (living, reached) = (self.living(Some(victim)), happening.number());
        let (lost, life) = living.map_or((0, None), |victim| self.drain(victim, reached, past));
        let dealer = self.present(dealer);
        if lost > 0 {
            let index = |tag: &Tag| match *tag {
                Tag::Plain(index) => index as i64,
                Tag::Status(index) => (self.catalog.tags + index) as i64,
            };
            let numbers: Vec<i64> = [lost, scope.ability()].into_iter().chain(tags.iter().map(index)).collect();
            self.log("Damaged", &[Some(victim), dealer], &numbers);
        }
        let has_died = living.is_some() && self.falls(victim, life, dealer, scope)?;
        let losses = (lost > 0).then_some((When::Dealt, When::Damaged, lost));
        let hits = (When::Hit, When::Struck, living.map_or(0, |_| reached));
        for (of_dealer, of_victim, amount) in losses.into_iter().chain([hits]) {
            self.fire(dealer, &EventData::new(of_dealer, Some(victim)).tagged(&tags).with(Name::Amount, amount))?;
            self.fire(Some(victim), &EventData::new(of_victim, dealer).tagged(&tags).with(Name::Amount, amount))?;
        }
        if has_died { self.announce_death(victim, dealer, scope) } else { Ok(()) }
    }

    /// Gives what the pools lost, and the most that the life pool held, which may shift as the others drain.
    fn drain(&mut self, victim: Id, amount: i64, past: &[usize]) -> (i64, Option<i64>) {
        let (mut lost, mut life) = (0, self.life(victim));
        for &pool in self.catalog.damage.iter().filter(|pool| !past.contains(pool)) {
            let held = self.pool(victim, pool);
            let taken = self.portion(pool, amount - lost).min(held);
            self.write_pool(victim, pool, held - taken);
            life = life.max(self.life(victim));
            if lost > 0 && taken > 0 {
                self.cover("damage-passed-on");
            }
            lost += taken;
            if taken < held {
                break;
            }
        }
        (lost, life)
    }

    /// Passes an amount through a unit's `outgoing` or `incoming` rules.
    fn rewrite(&mut self, mut amount: i64, unit: Id, other: Option<Id>, tags: &[Tag], outgoing: bool) -> Flow<i64> {
        let rules = self.rules(unit, |rule| matches!(rule, Rule::Outgoing(..) | Rule::Incoming(..)));
        for (group, owned) in [Timing::Early, Timing::Usual, Timing::Late]
            .into_iter()
            .flat_map(|it| rules.iter().map(move |owned| (it, owned)))
        {
            if let (Rule::Outgoing(timing, tag, rewritten), true) | (Rule::Incoming(timing, tag, rewritten), false) =
                (owned.rule(), outgoing)
                && *timing == group
                && tag.is_none_or(|tag| tags.contains(&tag))
                && self.counts(owned)
            {
                self.cover(match (group, outgoing, &owned.copy) {
                    (Timing::Early, ..) => "early",
                    (Timing::Late, ..) => "late",
                    (_, true, None) => "outgoing",
                    (_, false, None) => "incoming",
                    (_, true, Some(_)) => "outgoing-of-a-status",
                    (_, false, Some(_)) => "incoming-of-a-status",
                });
                let scope = owned.scope().with(Name::Other, Value::Unit(other));
                amount = self.number(rewritten, &mut scope.with(Name::Amount, Value::Number(amount)))?.max(0);
            }
        }
        Ok(amount)
    }

    /// Checks death after a change from `life`, and gives whether the unit has now died.
    pub(super) fn falls(&mut self, unit: Id, life: Option<i64>, killer: Option<Id>, scope: &Scope) -> Flow<bool> {
        if life == Some(0) || self.life(unit) != Some(0) || self.unit(unit).dying || self.is_thing(unit) {
            return Ok(false);
        }
        self.unit(unit).dying = true;
        let is_cancelled = self.before(unit, &mut EventData::new(When::Died, killer))?;
        self.unit(unit).dying = false;
        if !self.is_alive(unit) {
            return Ok(false);
        }
        if let Some(&pool) = self.catalog.damage.last().filter(|_| is_cancelled) {
            let raised = self.pool(unit, pool).max(ONE);
            self.write_pool(unit, pool, raised);
        }
        if self.life(unit) != Some(0) {
            self.cover(if is_cancelled { "saved-by-cancel" } else { "saved-by-healing" });
            return Ok(false);
        }
        self.cover("death");
        self.unit(unit).dead = true;
        self.unit(unit).deaths += 1;
        self.keep_even_dead_rules(unit);
        self.log("Died", &[Some(unit), self.present(killer)], &[scope.ability()]);
        Ok(true)
    }

    /// Fires `killed` and `died`, and ends the unit's statuses and those that wait for it.
    pub(super) fn announce_death(&mut self, unit: Id, killer: Option<Id>, scope: &Scope) -> Flow {
        self.fire(killer, &EventData::new(When::Killed, Some(unit)))?;
        self.fire(Some(unit), &EventData::new(When::Died, killer))?;
        for held in self.unit(unit).copies.clone() {
            if self.catalog.statuses[held.status].kept_on_death {
                self.cover("kept-on-death");
            } else {
                self.drop_copy(unit, &held);
                self.settle(unit);
            }
        }
        self.expire_with_source(unit, scope)
    }

    pub(super) fn revive(&mut self, unit: Id, life: i64) {
        if let Some(&pool) = self.catalog.damage.last()
            && self.unit(unit).dead
            && self.portion(pool, life).min(self.pool_max(unit, pool)) > 0
        {
            self.cover("revival");
            self.unit(unit).dead = false;
            self.log("Revived", &[Some(unit)], &[]);
            self.write_pool(unit, pool, life);
        }
    }
}
