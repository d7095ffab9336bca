//! Orders: their checks, their costs and their bodies.

use super::{arithmetic::add, triggers::EventData, *};
use crate::script::{Taken, Target, Verdict};

/// An order that has passed its checks.
pub(super) struct Accepted {
    scope: Scope,
    /// Who pays, from which pool, and how much: the actor's own first.
    costs: Vec<(Option<Id>, usize, i64)>,
    cooldown: Option<Timer>,
}

/// An order as it is given.
#[derive(Default)]
pub(super) struct Given<'a> {
    pub facts: &'a [(usize, i64)],
    /// Its `this` and its answers.
    pub with: Vec<(Name, Value)>,
    pub is_asking: bool,
}

type Checked<T> = Result<T, Refusal>;

fn refused<T>(name: &'static str) -> Checked<T> {
    Err(Refusal { name, text: None })
}

impl<'c> Reference<'c> {
    /// An order of the game's.
    pub(super) fn order(&mut self, actor: Id, ability: usize, target: Target<Id>, given: Given<'_>) -> Verdict {
        let (mut refusal, mut is_cancelled) = (refused("Overrun"), false);
        self.bands.clear();
        let is_done = self.run_root(Some(actor), |world| {
            let other = if let Target::Unit(unit) = target { unit } else { actor };
            world.root.facts = given.facts.iter().map(|&(fact, answer)| (fact, actor, other, answer)).collect();
            (world.root.answers[0], world.root.is_asking) = (given.with.clone(), given.is_asking);
            match world.check(actor, ability, target.map(Some), &given.with)? {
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
        let verdict = if is_done {
            Ok(Taken { bands: self.bands.clone(), is_cancelled })
        } else {
            self.root.question.take().map_or(refusal, |question| Err(question.shown))
        };
        self.cover(verdict.as_ref().map_or_else(|refusal| refusal.name, |_| "done"));
        verdict
    }

    pub(super) fn run_queued_order(
        &mut self,
        actor: Id,
        ability: usize,
        target: Target<Option<Id>>,
        with: Vec<(Name, Value)>,
    ) -> Flow {
        let steps = self.root.steps;
        self.root.answers[1].clone_from(&with);
        let flow = match self.check(actor, ability, target, &with)? {
            Ok(accepted) => {
                self.cover("queued-order-done");
                self.carry_out(actor, ability, accepted).map(drop)
            }
            Err(refusal) => {
                self.cover("queued-order-refused");
                self.root.has_loose_steps |= self.root.steps > steps;
                let event = Logged::new("Skipped", &[Some(actor)], &[ability as i64]);
                self.state.log.push(Logged { refusal: Some(refusal), ..event });
                self.check_steps()
            }
        };
        self.root.answers[1].clear();
        flow
    }

    /// The value of `target`, or the first refusal that needs none of the ability's expressions.
    fn aim(&mut self, actor: Id, ability: usize, target: Target<Option<Id>>) -> Checked<Value> {
        let declared = &self.catalog.abilities[ability];
        let own = self.with_ancestors(&declared.tags);
        let blocks = |rule: &Rule| matches!(rule, Rule::Blocks(tags) if tags.iter().any(|tag| own.contains(tag)));
        if self.find_rule(actor, blocks).is_some() {
            return refused("Blocked");
        } else if self.state.units[actor].cooldowns.contains_key(&ability) {
            return refused("OnCooldown");
        }
        let value = match (declared.aim, target.map(|unit| self.present(unit))) {
            (Aim::Itself, Target::Nothing | Target::Unit(None)) => Some(Value::Unit(Some(actor))),
            (Aim::Itself, Target::Unit(Some(unit))) if unit == actor => Some(Value::Unit(Some(actor))),
            (Aim::One { dead, relation }, Target::Unit(Some(unit))) => {
                let fits = self.is_alive(unit) != dead
                    && !self.is_thing(unit)
                    && self.related(relation, Some(actor), Some(unit));
                fits.then_some(Value::Unit(Some(unit)))
            }
            (Aim::Thing, Target::Unit(Some(unit))) if self.is_thing(unit) => Some(Value::Unit(Some(unit))),
            (Aim::Point | Aim::Cell, Target::Point(place)) => Some(Value::Place(Some(place))),
            (Aim::Point | Aim::Cell, Target::Unit(Some(unit))) => {
                self.state.units[unit].place.map(|it| Value::Place(Some(it)))
            }
            _ => None,
        };
        let is_between_cells =
            |value: &Value| matches!(value, Value::Place(Some((x, y))) if x % ONE != 0 || y % ONE != 0);
        value.filter(|value| declared.aim != Aim::Cell || !is_between_cells(value)).map_or(refused("BadTarget"), Ok)
    }

    /// `Overrun` is the last reason of all, so the head's steps count but don't stop it.
    pub(super) fn check(
        &mut self,
        actor: Id,
        ability: usize,
        target: Target<Option<Id>>,
        with: &[(Name, Value)],
    ) -> Flow<Checked<Accepted>> {
        if !self.is_alive(actor) {
            return Ok(refused("Dead"));
        }
        let mut things = self.granting_things(actor, ability);
        if let Some(&(_, named)) = with.iter().find(|own| own.0 == Name::This) {
            self.cover("this-named");
            things.retain(|&thing| Value::Unit(thing) == named);
        }
        let Some(&first) = things.first() else { return Ok(refused("NotGranted")) };
        let limit = std::mem::replace(&mut self.step_limit, u64::MAX);
        let passes = |&thing: &Option<Id>| {
            self.cover("this-tried");
            let before = (self.root.steps, self.root.answers.clone(), None);
            let tried = self.read_head(actor, ability, target, thing);
            (self.root.steps, self.root.answers, self.root.question) = before;
            !matches!(tried, Ok(Err(_)))
        };
        let this = things.iter().copied().filter(|_| things.len() > 1).find(passes).unwrap_or(first);
        let checked = self.read_head(actor, ability, target, this);
        self.step_limit = limit;
        checked
    }

    fn read_head(
        &mut self,
        actor: Id,
        ability: usize,
        target: Target<Option<Id>>,
        this: Option<Id>,
    ) -> Flow<Checked<Accepted>> {
        let target = match self.aim(actor, ability, target) {
            Ok(target) => target,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut scope = Scope { owner: Owner::Ability(ability), ..Scope::of(actor) }
            .with(Name::Target, target)
            .with(Name::This, Value::Unit(this));
        let (mut costs, mut bills, mut cooldown, mut unmet) = (Vec::<(_, usize, i64)>::new(), Vec::new(), None, None);
        let heads = &self.catalog.abilities[ability].heads;
        for (at, head) in heads.iter().enumerate() {
            // Only being out of range comes before it.
            if unmet.is_some() && !heads[at..].iter().any(|head| matches!(head, Head::Target(Some(_)))) {
                break;
            }
            match head {
                Head::Let(name, value) => {
                    let value = self.value(value, &mut scope)?;
                    scope.names.push((*name, value));
                }
                Head::Target(None) => {}
                Head::Target(Some(range)) => {
                    if self.distance_between(Value::Unit(Some(actor)), target) > self.number(range, &mut scope)? {
                        return Ok(refused("OutOfRange"));
                    }
                }
                Head::Requires(condition, text) => {
                    if !self.condition(condition, &mut scope)? && unmet.is_none() {
                        unmet = Some(Refusal { name: "Requirement", text: Some(text.clone()) });
                    }
                }
                Head::Choose(choice) => {
                    if !self.choose(choice, choices::Standing::Head, &mut scope)? {
                        unmet = unmet.or(Some(Refusal { name: "BadChoice", text: None }));
                    }
                }
                Head::CostFrom(pool, amount, payer) => {
                    let amount = self.number(amount, &mut scope)?;
                    bills.push((self.who(payer, &mut scope)?, *pool, self.portion(*pool, amount)));
                }
                Head::Cost(pool, amount) => {
                    let amount = self.number(amount, &mut scope)?;
                    match costs.iter_mut().find(|cost| cost.1 == *pool) {
                        Some((.., cost)) => *cost = add(*cost, self.portion(*pool, amount)),
                        None => costs.push((Some(actor), *pool, self.portion(*pool, amount))),
                    }
                }
                Head::Cooldown(Span(length, clock)) => {
                    let length = self.number(length, &mut scope)?;
                    cooldown = self.timer(length, *clock);
                }
            }
        }
        if let Some(refusal) = unmet {
            return Ok(Err(refusal));
        }
        costs.extend(bills);
        for &(payer, pool, _) in &costs {
            let owed = costs.iter().filter(|own| (own.0, own.1) == (payer, pool)).fold(0, |sum, own| add(sum, own.2));
            let held = self.living(payer).map_or(0, |payer| self.pool(payer, pool));
            let is_life = Some(&pool) == self.catalog.damage.last() && payer.is_some_and(|payer| !self.is_thing(payer));
            if held < owed || (is_life && owed > 0 && owed == held) {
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
            (Aim::One { .. } | Aim::Thing, Value::Unit(unit)) => (unit, Vec::new()),
            (_, Value::Place(Some((x, y)))) => (None, vec![x, y]),
            _ => (None, Vec::new()),
        };
        if self.grants(actor, ability).first().is_some_and(|owned| owned.copy.is_some()) {
            self.cover("granted-by-a-status");
        }
        self.log("Ordered", &[Some(actor), other], &[vec![ability as i64], place].concat());
        for (payer, pool, cost) in costs {
            if let Some(payer) = self.living(payer) {
                self.cover(if payer == actor { "cost" } else { "cost-from" });
                let left = self.pool(payer, pool) - cost;
                self.set_number(payer, Field::Pool(pool), left, None, &scope)?;
            }
        }
        if let Some(timer) = cooldown {
            self.cover(if matches!(timer, Timer::InTurns(_)) { "cooldown-in-turns" } else { "cooldown-in-time" });
            self.unit(actor).cooldowns.insert(ability, timer);
        }
        let (tags, was_alive) = (self.with_ancestors(&declared.tags), self.is_alive(actor));
        let mut acted = EventData::new(When::Acted, other).tagged(&tags);
        if self.before(actor, &mut acted)? || self.is_alive(actor) != was_alive {
            self.cover("order-cancelled");
            self.log("Cancelled", &[Some(actor)], &[ability as i64]);
            return Ok(false);
        }
        self.block(&declared.body, &mut scope)?;
        self.fire(Some(actor), &acted)?;
        let Value::Unit(this) = *scope.get(Name::This) else { unreachable!("it is a thing or none") };
        self.fire(this, &EventData::new(When::Used, Some(actor))).map(|()| true)
    }
}
