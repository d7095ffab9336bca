//! The game's calls.

use super::{arithmetic::*, damage::Blow, orders::Given, statuses::Dose, *};
use crate::script::{Answer, Call, Left, Observation, Order, Taken, Verdict, named, normalize};

impl<'c> Reference<'c> {
    pub fn call(&mut self, call: &'c Call) -> Observation {
        let sight = self.call_without_units(call);
        Observation { units: self.views(), ..sight }
    }

    /// As [`call`](Self::call), with no units.
    pub fn call_without_units(&mut self, call: &'c Call) -> Observation {
        let answer = self.answer(call).unwrap_or_else(|refused| refused);
        self.see_new_units();
        let mut events: Vec<_> = self.state.log.drain(..).map(|event| event.as_seen(&self.seen)).collect();
        normalize(&mut events);
        let steps = (call.is_one_root(&answer) && !self.root.has_loose_steps).then_some(self.root.steps);
        Observation { answer, events, steps, clock: self.state.clock, units: Vec::new() }
    }

    pub(super) fn id(&self, unit: Seen) -> Id {
        named(&self.seen_by_kind, unit)
    }

    fn fresh(&self, unit: Seen) -> Result<Id, Answer> {
        self.present(Some(self.id(unit))).ok_or(Answer::StaleUnit)
    }

    fn fresh_or_none(&self, unit: Option<Seen>) -> Result<Option<Id>, Answer> {
        unit.map(|unit| self.fresh(unit)).transpose()
    }

    fn fresh_values(&self, values: &[(Name, Value)]) -> Result<Vec<(Name, Value)>, Answer> {
        let fresh = |&(name, value): &(Name, Value)| match value {
            Value::Unit(unit) => Ok((name, Value::Unit(self.fresh_or_none(unit)?))),
            _ => Ok((name, value)),
        };
        values.iter().map(fresh).collect()
    }

    pub(super) fn terms(&self, order: &Order) -> Vec<(Name, Value)> {
        order.with.iter().map(|&(name, value)| (name, value.map(|unit| Some(self.id(unit))))).collect()
    }

    pub(super) fn give(&mut self, order: &Order) -> Verdict {
        let given = Given { facts: &order.facts, with: self.terms(order), is_asking: order.is_asking };
        self.order(self.id(order.actor), order.ability, order.target.map(|unit| self.id(unit)), given)
    }

    fn game_root(&mut self, begin: impl FnOnce(&mut Self, &Scope) -> Flow) -> Result<(), Answer> {
        self.run_root(None, |world| begin(world, &Scope::default())).then_some(()).ok_or(Answer::Overrun)
    }

    /// A root that moves the game's draws only if it has drawn or queued something.
    fn quiet_root(&mut self, begin: impl FnOnce(&mut Self) -> Flow) -> Result<(), Answer> {
        let stream = self.state.game_stream;
        self.game_root(|world, _| begin(world))?;
        if self.root.has_queued || self.root.cursor != stream {
            self.cover("set-off-by-a-place-or-link");
        } else {
            self.state.game_stream = stream;
        }
        Ok(())
    }

    /// A change that does nothing to the dead.
    fn on_living(&mut self, unit: Seen, change: impl FnOnce(&mut Self, Id, &Scope) -> Flow) -> Result<(), Answer> {
        let unit = self.fresh(unit)?;
        self.game_root(|world, scope| if world.is_alive(unit) { change(world, unit, scope) } else { Ok(()) })
    }

    fn answer(&mut self, call: &'c Call) -> Result<Answer, Answer> {
        match *call {
            Call::Order(ref order) => return Ok(Answer::Order(self.give(order))),
            Call::Batch(ref orders) => {
                let first_band = |taken: Taken| Taken { bands: taken.bands.into_iter().take(1).collect(), ..taken };
                return Ok(Answer::Batch(orders.iter().map(|order| self.give(order).map(first_band)).collect()));
            }
            Call::Step(ref block) => self.game_root(|world, _| {
                // The block is printed inside a `repeat 1`, whose pass is a step.
                world.step()?;
                world.block(block, &mut Scope::default())
            })?,
            Call::Make { archetype, ref with, link, at, home } => {
                let mut with: Vec<_> = with.iter().map(|&(field, value)| (field, Value::Number(value))).collect();
                if let Some((link, to)) = link {
                    with.push((Field::Link(link), Value::Unit(Some(self.fresh(to)?))));
                }
                if let Some((owner, zone)) = home {
                    with.push((zone.map_or(Field::Owner, Field::Zone), Value::Unit(Some(self.fresh(owner)?))));
                }
                if self.units().len() >= self.unit_limit {
                    return Err(Answer::TooManyUnits);
                }
                self.game_root(|world, scope| world.make(archetype, &with, at, scope).map(drop))?;
            }
            Call::Unmake(unit) => {
                let unit = self.fresh(unit)?;
                self.game_root(|world, scope| world.unmake(unit, scope))?;
            }
            Call::SetBase(unit, stat, value) => {
                self.on_living(unit, |world, unit, scope| {
                    world.set_number(unit, Field::Stat(stat), value, None, scope)
                })?;
            }
            Call::SetPool(unit, pool, value) => {
                self.on_living(unit, |world, unit, scope| {
                    world.set_number(unit, Field::Pool(pool), value, None, scope)
                })?;
            }
            Call::SetLink(unit, link, to) => {
                let (unit, to) = (self.fresh(unit)?, self.fresh_or_none(to)?);
                self.quiet_root(|world| {
                    world.set_link(unit, link, to);
                    Ok(())
                })?;
            }
            Call::SetPlace(unit, place) => {
                let unit = self.fresh(unit)?;
                self.quiet_root(|world| {
                    let Some(place) = place else {
                        world.set_place(unit, None);
                        return Ok(());
                    };
                    world.move_to(unit, place, None)
                })?;
            }
            Call::SetFact(fact, from, to, answer) => {
                self.state.facts.insert((fact, self.fresh_or_none(from)?, self.fresh_or_none(to)?), stored(answer));
            }
            Call::FactCallback(fact, terrain) => drop(self.callbacks.insert(fact, terrain)),
            Call::PlaceCallback(fact, ref ground) => drop(self.grounds.insert(fact, ground.clone().into())),
            Call::Put { thing, owner, zone, is_first } => {
                let (thing, owner) = (self.fresh(thing)?, self.fresh(owner)?);
                self.game_root(|world, scope| world.put(thing, Some(owner), Some((zone, is_first)), scope))?;
            }
            Call::SetOwner(thing, owner) => {
                let (thing, owner) = (self.fresh(thing)?, self.fresh_or_none(owner)?);
                self.game_root(|world, scope| world.set_owner(thing, owner, scope))?;
            }
            Call::ClearFact(fact) => {
                self.grounds.remove(&fact);
                self.callbacks.remove(&fact);
                self.state.facts.retain(|key, _| key.0 != fact);
            }
            Call::Apply { unit, status, stacks, power, left, source, ref values } => {
                let with = [vec![(Name::Power, Value::Number(power))], self.fresh_values(values)?].concat();
                let given = left.map(|left| match left {
                    Left::Ticks(ticks) => self.timer(ticks * ONE, Clock::Ticks),
                    Left::Turns(turns) => self.timer(turns * ONE, Clock::Turns),
                });
                let dose = Dose { stacks: stacks.into(), with, given, ..Dose::of(status, self.fresh_or_none(source)?) };
                self.on_living(unit, |world, unit, scope| world.apply(unit, dose, scope).map(drop))?;
            }
            Call::Raise { unit, event, other, ref values } => {
                let (other, with, mut raised) = (self.fresh_or_none(other)?, self.fresh_values(values)?, None);
                self.on_living(unit, |world, unit, _| world.raise(unit, event, other, &with).map(|it| raised = it))?;
                self.see_new_units();
                let as_seen = |(_, value): (Name, Value)| value.map(|unit| self.as_seen(Some(unit)));
                return Ok(Answer::Raised(raised.map(|values| values.into_iter().map(as_seen).collect())));
            }
            Call::Remove(unit, status) => {
                self.on_living(unit, |world, unit, scope| world.remove(unit, Tag::Status(status), None, scope))?;
            }
            Call::Deal { victim, amount, ref tags, dealer } => {
                let blow = Blow { amount, dealer: self.fresh_or_none(dealer)?, tags: tags.clone(), past: &[] };
                self.on_living(victim, |world, victim, scope| world.deal(victim, blow, scope))?;
            }
            Call::Revive(unit, life) => {
                let unit = self.fresh(unit)?;
                self.game_root(|world, _| {
                    world.revive(unit, life);
                    Ok(())
                })?;
            }
            Call::Reset(unit, ability) => {
                if let Some(unit) = self.living(Some(self.fresh(unit)?)) {
                    self.unit(unit).cooldowns.remove(&ability);
                }
            }
            Call::Advance(ticks) => return Ok(Answer::Overruns((0..ticks).map(|_| self.tick()).sum())),
            Call::StartTurn(unit) => return Ok(Answer::Overruns(self.start_turn(self.fresh(unit)?))),
            Call::EndTurn(unit) => return Ok(Answer::Overruns(self.end_turn(self.fresh(unit)?))),
            Call::Reseed(seed) => self.reseed(seed),
            Call::StepLimit(steps) => self.step_limit = steps,
            Call::UnitLimit(units) => self.unit_limit = units,
        }
        Ok(Answer::Done)
    }
}
