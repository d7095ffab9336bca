//! Makes a script's calls on a real world, through the VM's public API.

mod observations;

use std::{
    collections::{BTreeMap, VecDeque},
    fmt::Debug,
};

use ledger_vm::{self as vm, Bundle, Event, Id, Number, Point, UnitId, World, internals::Script};

use crate::{
    script::*,
    tree::{Field, Map, MapLine, Name, Tag},
};

/// A world, and what its game remembers.
pub struct Engine {
    pub world: World,
    pub seen: Vec<UnitId>,
    /// Those that aren't things, and those that are.
    seen_by_kind: [Vec<UnitId>; 2],
    /// The scripts of the `Step` calls still to come.
    steps: VecDeque<Script>,
    /// Whether a batch is given as one, rather than order by order.
    batches: bool,
    callbacks: BTreeMap<usize, Terrain>,
    grounds: BTreeMap<usize, Ground>,
}

fn point((x, y): Place) -> Point {
    Point::new(Number::from_raw(x), Number::from_raw(y))
}

fn place(point: Point) -> Place {
    (point.x().raw(), point.y().raw())
}

fn map_fact(Map { rows, line }: &Map) -> vm::MapFact {
    let map = read(vm::Map::parse(&rows.join("\n")));
    let valued = |[of_crate, of_wall]: [i64; 2]| [('c', Number::from_raw(of_crate)), ('#', Number::from_raw(of_wall))];
    match *line {
        MapLine::Sight => map.sight("#"),
        MapLine::Cover(values) => map.cover(&valued(values)),
        MapLine::Path => map.path("#c"),
        MapLine::Ground(values) => map.ground(&valued(values)),
    }
}

/// What an order borrows.
pub struct Terms {
    facts: Vec<(vm::FactId, Number)>,
    answers: Vec<(vm::QuestionId, vm::Value)>,
}

fn borrowed(values: &[(String, vm::Value)]) -> Vec<(&str, vm::Value)> {
    values.iter().map(|(name, value)| (name.as_str(), *value)).collect()
}

fn read<T>(result: Result<T, impl Debug>) -> T {
    result.expect("the ids are the world's own")
}

impl Engine {
    pub fn new(bundle: &Bundle, seed: u64, steps: &[vm::format::Script], batches: bool) -> Self {
        let link = |step: &vm::format::Script| bundle.link_script(step.clone()).expect("a compiled step verifies");
        Self {
            steps: steps.iter().map(link).collect(),
            batches,
            ..Self::watching(World::new(bundle, seed), Vec::new())
        }
    }

    /// For reading a world that something else has run, of which these units were seen before.
    pub fn watching(world: World, seen: Vec<UnitId>) -> Self {
        let (seen_by_kind, steps, callbacks, grounds) = Default::default();
        let mut engine = Self { world, seen, seen_by_kind, steps, batches: false, callbacks, grounds };
        engine.see_new_units();
        engine
    }

    pub fn call(&mut self, call: &Call) -> Observation {
        let sight = self.call_without_units(call);
        Observation { units: self.views(), ..sight }
    }

    /// As [`call`](Self::call), with no units.
    pub fn call_without_units(&mut self, call: &Call) -> Observation {
        let (answer, events) = self.make_call(call);
        let steps = call.is_one_root(&answer).then(|| self.world.latest_steps());
        Observation { steps, ..self.sight(answer, events) }
    }

    pub fn make_call(&mut self, call: &Call) -> (Answer, Vec<Event>) {
        let answer = self.answer(call).unwrap_or_else(|error| match error {
            vm::Error::StaleUnit(_) => Answer::StaleUnit,
            vm::Error::TooManyUnits => Answer::TooManyUnits,
            vm::Error::Overrun => Answer::Overrun,
            _ => unreachable!("{error}"),
        });
        self.see_new_units();
        (answer, self.world.drain_events().collect())
    }

    /// With no units.
    pub fn sight(&self, answer: Answer, events: impl IntoIterator<Item = Event>) -> Observation {
        let mut events: Vec<_> =
            events.into_iter().filter_map(|event| Some(self.logged(event)?.as_seen(&self.seen))).collect();
        normalize(&mut events);
        Observation { answer, events, steps: None, clock: self.world.clock() as i64, units: Vec::new() }
    }

    /// New units come last in unit order, and so do new things.
    pub fn see_new_units(&mut self) {
        for (units, of_kind) in
            [self.world.units().collect(), self.world.things()].into_iter().zip(&mut self.seen_by_kind)
        {
            let known = units.iter().rposition(|unit| self.seen.contains(unit)).map_or(0, |last| last + 1);
            self.seen.extend(&units[known..]);
            of_kind.extend(&units[known..]);
        }
    }

    pub fn views(&self) -> Vec<UnitView> {
        self.world.units().chain(self.world.things()).map(|unit| self.view(unit)).collect()
    }

    /// The state's hash, and what the world works out from that state: together, all that views would show.
    pub fn digest(&self) -> (u64, Vec<i64>) {
        let (world, bundle, mut derived) = (&self.world, self.world.bundle(), Vec::new());
        for unit in world.units().chain(world.things()) {
            derived.extend(bundle.all().map(|stat| read(world.stat(unit, stat)).raw()));
            derived.extend(bundle.all().map(|pool| read(world.pool_max(unit, pool)).raw()));
            derived.push(read(world.abilities(unit)).map(|ability| 1 << ability.index()).sum());
        }
        (world.state_hash(), derived)
    }

    /// Gives the world the game's callbacks, which a save doesn't hold.
    pub fn set_callbacks(&mut self) {
        for (&fact, &terrain) in &self.callbacks {
            let answer = move |query: vm::FactQuery| {
                terrain.answer(query.from_place.map(place), query.to_place.map(place)).map(Number::from_raw)
            };
            read(self.world.set_fact_callback(self.id(fact), answer));
        }
        for (&fact, ground) in &self.grounds {
            let fact = self.id(fact);
            read(match *ground {
                Ground::Terrain(terrain) => self.world.set_place_callback(fact, move |query| {
                    terrain.answer(query.from.map(place), query.to.map(place)).map(Number::from_raw)
                }),
                Ground::Map(ref map) => self.world.set_map_fact(fact, &map_fact(map)),
            });
        }
    }

    /// The generator declares each kind in the order of its indices.
    pub fn id<I: Id>(&self, index: usize) -> I {
        self.world.bundle().id_at(index as u16)
    }

    pub fn unit(&self, unit: Seen) -> UnitId {
        named(&self.seen_by_kind, unit)
    }

    pub fn band(&self, band: vm::BandId) -> usize {
        read(read(self.world.bundle().name(band)).trim_start_matches("Band").parse())
    }

    pub fn refusal(&self, refusal: vm::Refusal) -> Refusal {
        let text =
            if let vm::Refusal::Requirement(reason) = refusal { self.world.bundle().reason(reason) } else { None };
        Refusal { name: refusal.name(), text: text.map(str::to_owned) }
    }

    fn verdict(&self, outcome: vm::Outcome, bands: impl IntoIterator<Item = vm::BandId>) -> Verdict {
        if outcome.is_asked() {
            return Err(self.question());
        }
        assert_eq!(outcome.is_done(), outcome.refusal().is_none() && !outcome.is_cancelled());
        let bands = bands.into_iter().map(|band| self.band(band)).collect();
        outcome.refusal().map_or(Ok(Taken { bands, is_cancelled: outcome.is_cancelled() }), |it| Err(self.refusal(it)))
    }

    pub fn terms(&self, order: &Order) -> Terms {
        let answers = self.values(&order.with).into_iter().filter(|own| own.0 != "this");
        Terms {
            facts: order.facts.iter().map(|&(fact, answer)| (self.id(fact), Number::from_raw(answer))).collect(),
            answers: answers.map(|(name, value)| (read(self.world.bundle().question(&name)), value)).collect(),
        }
    }

    pub fn order<'a>(&self, order: &Order, terms: &'a Terms) -> vm::Order<'a> {
        let target = match order.target {
            Target::Nothing => vm::Target::Nothing,
            Target::Unit(unit) => self.unit(unit).into(),
            Target::Point(place) => point(place).into(),
        };
        let mut given = vm::Order::new(self.unit(order.actor), self.id(order.ability)).at(target);
        if let Some(&(Name::This, Value::Unit(thing))) = order.with.first() {
            given = given.with_this(thing.map(|thing| self.unit(thing)));
        }
        if order.is_asking { given.asking() } else { given }.with_facts(&terms.facts).with_answers(&terms.answers)
    }

    fn give(&mut self, order: &Order) -> Result<vm::Outcome, vm::Error> {
        self.world.order(self.order(order, &self.terms(order)))
    }

    fn give_batch(&mut self, orders: &[Order]) -> Result<Vec<vm::Outcome>, vm::Error> {
        if !self.batches {
            return orders.iter().map(|order| self.give(order)).collect();
        }
        let actors: Vec<UnitId> = orders.iter().map(|order| self.unit(order.actor)).collect();
        let (mut units, mut points) = (Vec::new(), Vec::new());
        let mut columns = vec![Vec::new(); orders[0].facts.len()];
        for order in orders {
            match order.target {
                Target::Nothing => {}
                Target::Unit(unit) => units.push(self.unit(unit)),
                Target::Point(place) => points.push(point(place)),
            }
            columns.iter_mut().zip(&order.facts).for_each(|(column, fact)| column.push(Number::from_raw(fact.1)));
        }
        let mut batch = vm::Batch::new(self.id(orders[0].ability), &actors);
        batch = match orders[0].target {
            Target::Nothing => batch,
            Target::Unit(_) => batch.at_units(&units),
            Target::Point(_) => batch.at_points(&points),
        };
        for (column, fact) in columns.iter().zip(&orders[0].facts) {
            batch = batch.with_fact(self.id(fact.0), column);
        }
        let mut outcomes = Vec::new();
        self.world.order_batch(&batch, &mut outcomes)?;
        Ok(outcomes)
    }

    fn values(&self, values: &[(Name, Value)]) -> Vec<(String, vm::Value)> {
        let convert = |value| match value {
            Value::Number(number) => vm::Value::Number(Number::from_raw(number)),
            Value::Condition(truth) => vm::Value::Condition(truth),
            Value::Unit(unit) => vm::Value::Unit(unit.map(|unit| self.unit(unit))),
            Value::Place(place) => vm::Value::Place(place.map(point)),
            Value::Handful(_) => unreachable!("a game has none"),
        };
        values.iter().map(|&(name, value)| (name.to_string(), convert(value))).collect()
    }

    fn answer(&mut self, call: &Call) -> Result<Answer, vm::Error> {
        let (bundle, seen) = (self.world.bundle().clone(), self.seen_by_kind.clone());
        let (who, number) = (|unit: Seen| named(&seen, unit), Number::from_raw);
        let overruns = |overruns: vm::Overruns| Answer::Overruns(overruns.count());
        match *call {
            Call::Order(ref order) => {
                let outcome = self.give(order)?;
                assert_eq!(outcome.band(), self.world.last_bands().next());
                return Ok(Answer::Order(self.verdict(outcome, self.world.last_bands())));
            }
            Call::Batch(ref orders) => {
                let outcomes = self.give_batch(orders)?;
                return Ok(Answer::Batch(outcomes.iter().map(|&it| self.verdict(it, it.band())).collect()));
            }
            Call::Step(_) => {
                let step = self.steps.pop_front().expect("each step was compiled");
                self.world.run_script(&step, None, &mut [])?;
            }
            Call::Make { archetype, ref with, link, at, home } => {
                let mut making = self.world.make(bundle.id_at(archetype as u16));
                for &(field, value) in with {
                    making = match field {
                        Field::Stat(stat) => making.base(bundle.id_at(stat as u16), number(value)),
                        Field::Pool(pool) => making.pool(bundle.id_at(pool as u16), number(value)),
                        _ => unreachable!("{field} is a stat or a pool"),
                    };
                }
                if let Some((link, to)) = link {
                    making = making.link(bundle.id_at(link as u16), who(to));
                }
                if let Some(place) = at {
                    making = making.at(point(place));
                }
                making = match home {
                    Some((owner, Some(zone))) => making.in_zone(who(owner), bundle.id_at(zone as u16)),
                    Some((owner, None)) => making.owner(who(owner)),
                    None => making,
                };
                making.finish()?;
            }
            Call::Unmake(unit) => self.world.unmake(who(unit))?,
            Call::SetBase(unit, stat, value) => self.world.set_base(who(unit), self.id(stat), number(value))?,
            Call::SetPool(unit, pool, value) => self.world.set_pool(who(unit), self.id(pool), number(value))?,
            Call::SetLink(unit, link, to) => self.world.set_link(who(unit), self.id(link), to.map(who))?,
            Call::SetPlace(unit, place) => self.world.set_place(who(unit), place.map(point))?,
            Call::SetFact(fact, from, to, answer) => {
                self.world.set_fact(self.id(fact), from.map(who), to.map(who), number(answer))?;
            }
            Call::FactCallback(fact, terrain) => {
                self.callbacks.insert(fact, terrain);
                self.set_callbacks();
            }
            Call::PlaceCallback(fact, ref ground) => {
                self.grounds.insert(fact, ground.clone());
                self.set_callbacks();
            }
            Call::Put { thing, owner, zone, is_first } => {
                let (put, zone) = (if is_first { World::put_first } else { World::put }, self.id(zone));
                put(&mut self.world, who(thing), who(owner), zone)?;
            }
            Call::SetOwner(thing, owner) => self.world.set_owner(who(thing), owner.map(who))?,
            Call::ClearFact(fact) => {
                self.grounds.remove(&fact);
                self.callbacks.remove(&fact);
                self.world.clear_fact(self.id(fact))?;
            }
            Call::Apply { unit, status, stacks, power, left, source, ref values } => {
                let mut dose = vm::Dose::of(self.id(status)).stacks(stacks).power(number(power));
                dose = source.map_or(dose, |source| dose.by(who(source)));
                dose = match left {
                    Some(Left::Ticks(ticks)) => dose.lasting(vm::Duration::Ticks(ticks as u64)),
                    Some(Left::Turns(turns)) => dose.lasting(vm::Duration::Turns(turns as u64)),
                    None => dose,
                };
                match &self.values(values)[..] {
                    [] => self.world.apply(who(unit), dose)?,
                    values => self.world.apply_with(who(unit), dose, &borrowed(values))?,
                }
            }
            Call::Raise { unit, event, other, ref values } => {
                let (values, occurrence) = (self.values(values), vm::Occurrence::of(self.id(event)));
                let occurrence = other.map_or(occurrence, |other| occurrence.by(who(other)));
                let raised = self.world.raise(who(unit), occurrence.with(&borrowed(&values)))?;
                self.see_new_units();
                return Ok(Answer::Raised(raised.map(|values| self.values_as_seen(&values))));
            }
            Call::Remove(unit, status) => self.world.remove(who(unit), self.id(status))?,
            Call::Deal { victim, amount, ref tags, dealer } => {
                let tags: Vec<vm::TagId> = tags.iter().map(|tag: &Tag| read(bundle.tag(&tag.to_string()))).collect();
                let damage = vm::Damage::of(number(amount)).tagged(&tags);
                self.world.deal(who(victim), dealer.map_or(damage, |dealer| damage.by(who(dealer))))?;
            }
            Call::Revive(unit, life) => self.world.revive(who(unit), number(life))?,
            Call::Reset(unit, ability) => self.world.reset_cooldown(who(unit), self.id(ability))?,
            Call::Advance(ticks) => return Ok(overruns(self.world.advance(ticks))),
            Call::StartTurn(unit) => return self.world.start_turn(who(unit)).map(overruns),
            Call::EndTurn(unit) => return self.world.end_turn(who(unit)).map(overruns),
            Call::Reseed(seed) => self.world.reseed(seed),
            Call::StepLimit(steps) => self.world.set_step_limit(steps),
            Call::UnitLimit(units) => self.world.set_unit_limit(units as u32),
        }
        Ok(Answer::Done)
    }
}
