//! Orders: their checks, their costs and their bodies.

use super::{arithmetic::add, triggers::Happening, *};
use crate::script::{Refusal, Taken, Target, Verdict};

/// An order that has passed its checks.
struct Accepted {
    scope: Scope,
    costs: Vec<(usize, i64)>,
    cooldown: Option<Timer>,
}

type Checked<T> = Result<T, Refusal>;

fn refused<T>(name: &'static str) -> Checked<T> {
    Err(Refusal { name, text: None })
}

impl<'c> Reference<'c> {
    /// An order of the game's.
    pub(super) fn order(&mut self, actor: Id, ability: usize, target: Target<Id>, facts: &[(usize, i64)]) -> Verdict {
        let (mut refusal, mut is_cancelled) = (refused("Overrun"), false);
        self.bands.clear();
        let is_done = self.run_root(Some(actor), |world| {
            let other = if let Target::Unit(unit) = target { unit } else { actor };
            world.root.facts = facts.iter().map(|&(fact, answer)| (fact, actor, other, answer)).collect();
            match world.check(actor, ability, target.map(Some)) {
                Ok(mut accepted) => {
                    accepted.scope.is_ordered = true;
                    world.carry_out(actor, ability, accepted).map(|has_run| is_cancelled = !has_run)
                }
                Err(why) => {
                    refusal = Err(why);
                    Err(Stop::Cancel)
                }
            }
        });
        let verdict = if is_done { Ok(Taken { bands: self.bands.clone(), is_cancelled }) } else { refusal };
        self.reach(verdict.as_ref().map_or_else(|refusal| refusal.name, |_| "done"));
        verdict
    }

    pub(super) fn run_queued_order(&mut self, actor: Id, ability: usize, target: Target<Option<Id>>) -> Flow {
        let steps = self.root.steps;
        match self.check(actor, ability, target) {
            Ok(accepted) => {
                self.reach("queued-order-done");
                self.carry_out(actor, ability, accepted).map(drop)
            }
            Err(refusal) => {
                self.reach("queued-order-refused");
                self.root.has_loose_steps |= self.root.steps > steps;
                let event = Logged::new("Skipped", &[Some(actor)], &[ability as i64]);
                self.state.log.push(Logged { refusal: Some(refusal), ..event });
                self.check_steps()
            }
        }
    }

    /// The value of `target`, or the first refusal that needs none of the ability's expressions.
    fn aim(&mut self, actor: Id, ability: usize, target: Target<Option<Id>>) -> Checked<Value> {
        let declared = &self.catalog.abilities[ability];
        let own = self.with_ancestors(&declared.tags);
        let blocks = |rule: &Rule| matches!(rule, Rule::Blocks(tags) if tags.iter().any(|tag| own.contains(tag)));
        if !self.is_alive(actor) {
            return refused("Dead");
        } else if self.grant(actor, ability).is_none() {
            return refused("NotGranted");
        } else if self.find_rule(actor, blocks).is_some() {
            return refused("Blocked");
        } else if self.state.units[actor].cooldowns.contains_key(&ability) {
            return refused("OnCooldown");
        }
        let value = match (declared.aim, target.map(|unit| self.present(unit))) {
            (Aim::Itself, Target::Nothing | Target::Unit(None)) => Some(Value::Unit(Some(actor))),
            (Aim::Itself, Target::Unit(Some(unit))) if unit == actor => Some(Value::Unit(Some(actor))),
            (Aim::One { dead, relation }, Target::Unit(Some(unit))) => {
                let fits = self.is_alive(unit) != dead && self.related(relation, Some(actor), Some(unit));
                fits.then_some(Value::Unit(Some(unit)))
            }
            (Aim::Point, Target::Point(place)) => Some(Value::Place(Some(place))),
            (Aim::Point, Target::Unit(Some(unit))) => self.state.units[unit].place.map(|it| Value::Place(Some(it))),
            _ => None,
        };
        value.map_or(refused("BadTarget"), Ok)
    }

    /// `Overrun` is the last reason of all, so the head's steps count but don't stop it.
    fn check(&mut self, actor: Id, ability: usize, target: Target<Option<Id>>) -> Checked<Accepted> {
        self.without_limit(|world| world.read_head(actor, ability, target))
    }

    fn read_head(&mut self, actor: Id, ability: usize, target: Target<Option<Id>>) -> Flow<Checked<Accepted>> {
        let target = match self.aim(actor, ability, target) {
            Ok(target) => target,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut scope = Scope { owner: Owner::Ability(ability), ..Scope::of(actor) }.with(Name::Target, target);
        let (mut costs, mut cooldown, mut unmet) = (Vec::<(usize, i64)>::new(), None, None);
        for head in &self.catalog.abilities[ability].heads {
            match head {
                Head::Let(name, value) => {
                    let value = self.value(value, &mut scope)?;
                    scope.names.push((*name, value));
                }
                Head::Target(None) => {}
                Head::Target(Some(range)) => {
                    if self.apart(Value::Unit(Some(actor)), target) > self.number(range, &mut scope)? {
                        return Ok(refused("OutOfRange"));
                    }
                }
                Head::Requires(condition, text) => {
                    if unmet.is_none() && !self.condition(condition, &mut scope)? {
                        unmet = Some(text.clone());
                    }
                }
                Head::Cost(pool, amount) => {
                    let amount = self.number(amount, &mut scope)?;
                    match costs.iter_mut().find(|cost| cost.0 == *pool) {
                        Some((_, cost)) => *cost = add(*cost, self.portion(*pool, amount)),
                        None => costs.push((*pool, self.portion(*pool, amount))),
                    }
                }
                Head::Cooldown(Span(length, clock)) => {
                    let length = self.number(length, &mut scope)?;
                    cooldown = self.timer(length, *clock);
                }
            }
        }
        if unmet.is_some() {
            return Ok(Err(Refusal { name: "Requirement", text: unmet }));
        }
        for &(pool, cost) in &costs {
            let held = self.pool(actor, pool);
            if held < cost || (Some(&pool) == self.catalog.damage.last() && cost > 0 && cost == held) {
                return Ok(refused("CannotAfford"));
            }
        }
        Ok(Ok(Accepted { scope, costs, cooldown }))
    }

    /// Gives whether the body ran.
    fn carry_out(&mut self, actor: Id, ability: usize, accepted: Accepted) -> Flow<bool> {
        self.check_steps()?;
        let (declared, Accepted { mut scope, costs, cooldown }) = (&self.catalog.abilities[ability], accepted);
        let (other, place) = match (declared.aim, *scope.get(Name::Target)) {
            (Aim::One { .. }, Value::Unit(unit)) => (unit, Vec::new()),
            (_, Value::Place(Some((x, y)))) => (None, vec![x, y]),
            _ => (None, Vec::new()),
        };
        if self.grant(actor, ability).is_some_and(|owned| owned.copy.is_some()) {
            self.reach("granted-by-a-status");
        }
        self.log("Ordered", &[Some(actor), other], &[vec![ability as i64], place].concat());
        for (pool, cost) in costs {
            if self.is_alive(actor) {
                self.reach("cost");
                let left = self.pool(actor, pool) - cost;
                self.set_number(actor, Field::Pool(pool), left, None, &scope)?;
            }
        }
        if let Some(timer) = cooldown {
            self.reach(if matches!(timer, Timer::InTurns(_)) { "cooldown-in-turns" } else { "cooldown-in-time" });
            self.unit(actor).cooldowns.insert(ability, timer);
        }
        let (tags, was_alive) = (self.with_ancestors(&declared.tags), self.is_alive(actor));
        let mut acted = Happening::new(When::Acted, other).tagged(&tags);
        if self.before(actor, &mut acted)? || self.is_alive(actor) != was_alive {
            self.reach("order-cancelled");
            self.log("Cancelled", &[Some(actor)], &[ability as i64]);
            return Ok(false);
        }
        self.block(&declared.body, &mut scope)?;
        self.fire(Some(actor), &acted).map(|()| true)
    }
}
