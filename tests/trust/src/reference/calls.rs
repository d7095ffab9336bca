//! The game's calls, and what it sees of the world.

use super::{arithmetic::*, damage::Blow, statuses::Dose, *};
use crate::script::*;

impl<'c> Reference<'c> {
    pub fn call(&mut self, call: &'c Call) -> Sight {
        let sight = self.glance(call);
        Sight { units: self.views(), ..sight }
    }

    /// As [`call`](Self::call), with no units.
    pub fn glance(&mut self, call: &'c Call) -> Sight {
        let answer = self.answer(call).unwrap_or_else(|refused| refused);
        self.see_new_units();
        let mut events: Vec<_> = self.state.log.drain(..).map(|event| event.as_seen(&self.seen)).collect();
        normalize(&mut events);
        Sight { answer, events, clock: self.state.clock, units: Vec::new() }
    }

    pub(super) fn see_new_units(&mut self) {
        let latest = self.seen.last().copied();
        self.seen.extend(self.units().into_iter().filter(|&unit| Some(unit) > latest));
    }

    pub fn views(&mut self) -> Vec<UnitView> {
        let coverage = std::mem::take(&mut self.coverage);
        let views = self.units().into_iter().map(|unit| self.view(unit)).collect();
        self.coverage = coverage;
        views
    }

    /// Every way that an order could go; `None` if there are more than `most`.
    pub fn futures(&mut self, order: &Order, most: usize) -> Option<Vec<Future>> {
        let coverage = std::mem::take(&mut self.coverage);
        let futures = self.enumerate(order, most);
        self.coverage = coverage;
        futures
    }

    fn enumerate(&mut self, order: &Order, most: usize) -> Option<Vec<Future>> {
        let (before, mut futures, mut values) = (self.state.clone(), Vec::new(), Vec::new());
        while futures.len() < most {
            self.forced = Some((values.clone(), Vec::new()));
            let verdict = self.give(order);
            let (_, sizes) = self.forced.take()?;
            let units: Vec<Id> = self.units().into_iter().filter(|unit| self.seen.contains(unit)).collect();
            let units = units.into_iter().map(|unit| self.view(unit)).collect();
            self.state = before.clone();
            if sizes.len() > most || sizes.iter().any(|&size| size > most as u64) {
                break;
            }
            values.resize(sizes.len(), 0);
            let next = (0..sizes.len()).rfind(|&draw| values[draw] + 1 < sizes[draw]);
            futures.push(Future { sizes, verdict, units });
            let Some(draw) = next else { return Some(futures) };
            values.truncate(draw + 1);
            values[draw] += 1;
        }
        None
    }

    fn id(&self, unit: Seen) -> Id {
        self.seen[unit % self.seen.len()]
    }

    fn fresh(&self, unit: Seen) -> Result<Id, Answer> {
        self.present(Some(self.id(unit))).ok_or(Answer::StaleUnit)
    }

    fn fresh_or_none(&self, unit: Option<Seen>) -> Result<Option<Id>, Answer> {
        unit.map(|unit| self.fresh(unit)).transpose()
    }

    fn give(&mut self, order: &Order) -> Verdict {
        self.order(self.id(order.actor), order.ability, order.target.map(|unit| self.id(unit)), &order.facts)
    }

    fn game_root(&mut self, begin: impl FnOnce(&mut Self, &Scope) -> Flow) -> Result<(), Answer> {
        self.run_root(None, |world| begin(world, &Scope::default())).then_some(()).ok_or(Answer::Overrun)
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
                let first_band = |bands: Vec<usize>| bands.into_iter().take(1).collect();
                return Ok(Answer::Batch(orders.iter().map(|order| self.give(order).map(first_band)).collect()));
            }
            Call::Step(ref block) => self.game_root(|world, _| {
                // The block is printed inside a `repeat 1`, whose pass is a step.
                world.step()?;
                world.block(block, &mut Scope::default())
            })?,
            Call::Make { archetype, ref with, link, at } => {
                let mut with: Vec<_> = with.iter().map(|&(field, value)| (field, Value::Number(value))).collect();
                if let Some((link, to)) = link {
                    with.push((Field::Link(link), Value::Unit(Some(self.fresh(to)?))));
                }
                if self.units().len() >= self.unit_limit {
                    return Err(Answer::TooManyUnits);
                }
                self.game_root(|world, _| world.make(archetype, &with, at, None).map(drop))?;
            }
            Call::Unmake(unit) => {
                let unit = self.fresh(unit)?;
                self.unmake(unit);
                self.end_root(None);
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
                self.unit(unit).links[link] = to;
            }
            Call::SetPlace(unit, place) => self.set_place(self.fresh(unit)?, place),
            Call::SetFact(fact, from, to, answer) => {
                self.state.facts.insert((fact, self.fresh_or_none(from)?, self.fresh_or_none(to)?), stored(answer));
            }
            Call::FactCallback(fact, terrain) => drop(self.callbacks.insert(fact, terrain)),
            Call::ClearFact(fact) => {
                self.callbacks.remove(&fact);
                self.state.facts.retain(|key, _| key.0 != fact);
            }
            Call::Apply { unit, status, stacks, power, left, source } => {
                let dose = Dose { stacks: stacks.into(), power, source: self.fresh_or_none(source)? };
                let given = left.map(|left| match left {
                    Left::Ticks(ticks) => self.timer(ticks * ONE, Clock::Ticks),
                    Left::Turns(turns) => self.timer(turns * ONE, Clock::Turns),
                });
                self.on_living(unit, |world, unit, scope| world.apply(unit, status, dose, given, scope))?;
            }
            Call::Remove(unit, status) => {
                self.on_living(unit, |world, unit, scope| world.end_status(unit, status, None, scope))?;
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

    fn view(&mut self, id: Id) -> UnitView {
        let (catalog, unit) = (self.catalog, self.unit(id).clone());
        let stats = (0..catalog.stats.len()).map(|stat| self.stat(id, stat)).collect();
        let maxes = (0..catalog.pools.len()).map(|pool| self.pool_max(id, pool)).collect();
        let seen = |unit: Option<Id>| self.present(unit).and_then(|unit| self.seen.iter().position(|&it| it == unit));
        let left = |timer: Timer| match timer {
            Timer::AtTick(tick) => Left::Ticks(tick - self.state.clock),
            Timer::InTurns(turns) => Left::Turns(turns),
        };
        let status = |(&status, &Held { stacks, power, source, ends, .. }): (&usize, &Held)| StatusView {
            status,
            stacks,
            power,
            source: seen(source),
            left: ends.map(left),
        };
        UnitView {
            unit: seen(Some(id)).expect("every unit has been seen"),
            archetype: unit.archetype,
            alive: !unit.dead,
            links: unit.links.iter().map(|&link| seen(link)).collect(),
            place: unit.place,
            statuses: unit.statuses.iter().map(status).collect(),
            cooldowns: (0..catalog.abilities.len()).map(|it| unit.cooldowns.get(&it).copied().map(left)).collect(),
            granted: (0..catalog.abilities.len()).filter(|&ability| self.is_granted(id, ability)).collect(),
            bases: unit.bases,
            pools: unit.pools,
            stats,
            maxes,
        }
    }
}
