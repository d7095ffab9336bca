//! Damage, death and revival.

use super::{triggers::Happening, *};

pub(super) struct Blow<'a> {
    pub amount: i64,
    pub dealer: Option<Id>,
    pub tags: Vec<Tag>,
    pub past: &'a [usize],
}

impl<'c> Reference<'c> {
    pub(super) fn deal(&mut self, victim: Id, blow: Blow<'_>, scope: &Scope) -> Flow {
        let Blow { mut amount, dealer, mut tags, past } = blow;
        tags.sort();
        tags.dedup();
        if amount <= 0 {
            return Ok(());
        }
        if let Some(dealer) = dealer {
            amount = self.rewrite(amount, dealer, Some(victim), &tags, true)?;
        }
        if self.is_immune(victim, &tags) {
            self.reach("immune-to-damage");
            return Ok(());
        }
        amount = self.rewrite(amount, victim, dealer, &tags, false)?;
        let mut happening = Happening { amount, ..Happening::new(When::Damaged, dealer).tagged(&tags) };
        if amount <= 0 || self.before(victim, &mut happening)? || !self.is_alive(victim) {
            return Ok(());
        }

        let (life, dealer) = (self.life(victim), self.present(dealer));
        let (mut rest, mut lost) = (happening.amount.max(0), 0);
        for &pool in self.catalog.damage.iter().filter(|pool| !past.contains(pool)) {
            let held = self.pool(victim, pool);
            let taken = self.portion(pool, rest).min(held);
            self.write_pool(victim, pool, held - taken);
            if lost > 0 && taken > 0 {
                self.reach("damage-passed-on");
            }
            (rest, lost) = (rest - taken, lost + taken);
            if taken < held {
                break;
            }
        }
        if lost > 0 {
            let index = |tag: &Tag| match *tag {
                Tag::Plain(index) => index as i64,
                Tag::Status(index) => (self.catalog.tags + index) as i64,
            };
            let numbers: Vec<i64> = [lost, scope.ability()].into_iter().chain(tags.iter().map(index)).collect();
            self.log("Damaged", &[Some(victim), dealer], &numbers);
        }
        let has_died = self.falls(victim, life, dealer, scope)?;
        if lost > 0 {
            self.fire(dealer, Happening { amount: lost, ..Happening::new(When::Dealt, Some(victim)).tagged(&tags) })?;
            self.fire(Some(victim), Happening { amount: lost, ..Happening::new(When::Damaged, dealer).tagged(&tags) })?;
        }
        if has_died { self.announce_death(victim, dealer) } else { Ok(()) }
    }

    /// Passes an amount through a unit's `outgoing` or `incoming` rules.
    fn rewrite(&mut self, mut amount: i64, unit: Id, other: Option<Id>, tags: &[Tag], outgoing: bool) -> Flow<i64> {
        for owned in self.rules(unit) {
            if let (Rule::Outgoing(tag, rewritten), true) | (Rule::Incoming(tag, rewritten), false) =
                (owned.rule, outgoing)
                && tag.is_none_or(|tag| tags.contains(&tag))
            {
                self.reach(match (outgoing, owned.status) {
                    (true, None) => "outgoing",
                    (false, None) => "incoming",
                    (true, Some(_)) => "outgoing-of-a-status",
                    (false, Some(_)) => "incoming-of-a-status",
                });
                let scope = owned.scope(unit).with(Name::Other, Value::Unit(other));
                amount = self.number(rewritten, &mut scope.with(Name::Amount, Value::Number(amount)))?.max(0);
            }
        }
        Ok(amount)
    }

    /// Checks death after a change from `life`, and gives whether the unit has now died.
    pub(super) fn falls(&mut self, unit: Id, life: Option<i64>, killer: Option<Id>, scope: &Scope) -> Flow<bool> {
        if life == Some(0) || self.life(unit) != Some(0) || self.unit(unit).dying {
            return Ok(false);
        }
        self.unit(unit).dying = true;
        let is_cancelled = self.before(unit, &mut Happening::new(When::Died, killer))?;
        self.unit(unit).dying = false;
        if !self.is_alive(unit) {
            return Ok(false);
        }
        if let Some(&pool) = self.catalog.damage.last().filter(|_| is_cancelled) {
            let raised = self.pool(unit, pool).max(ONE);
            self.write_pool(unit, pool, raised);
        }
        if self.life(unit) != Some(0) {
            self.reach(if is_cancelled { "saved-by-cancel" } else { "saved-by-healing" });
            return Ok(false);
        }
        self.reach("death");
        self.unit(unit).dead = true;
        self.unit(unit).deaths += 1;
        self.log("Died", &[Some(unit), self.present(killer)], &[scope.ability()]);
        Ok(true)
    }

    /// Fires `killed` and `died`, and ends the unit's statuses.
    pub(super) fn announce_death(&mut self, unit: Id, killer: Option<Id>) -> Flow {
        self.fire(killer, Happening::new(When::Killed, Some(unit)))?;
        self.fire(Some(unit), Happening::new(When::Died, killer))?;
        for status in self.unit(unit).statuses.clone().into_keys() {
            self.drop_status(unit, status);
            self.settle(unit);
        }
        Ok(())
    }

    pub(super) fn revive(&mut self, unit: Id, life: i64) {
        if let Some(&pool) = self.catalog.damage.last()
            && self.unit(unit).dead
            && self.portion(pool, life).min(self.pool_max(unit, pool)) > 0
        {
            self.reach("revival");
            self.unit(unit).dead = false;
            self.log("Revived", &[Some(unit)], &[]);
            self.write_pool(unit, pool, life);
        }
    }
}
