//! Orders and batches.

use std::collections::HashMap;

use godot::prelude::*;
use ledger_vm::{AbilityId, Batch, FactId, Number, Order, Outcome, Point, QuestionId, Target, UnitId, Value, World};

use super::{LedgerWorld, questions::read_answers};
use crate::{
    arguments::{Aim, Options, entries},
    bundle::Rules,
    error::{Failure, Fallible},
    outcome::LedgerOutcome,
    values::{Unit, Untyped, maybe_unit, record, some_unit, target_value},
};

/// An order as a script gives it.
pub struct Given {
    actor: UnitId,
    ability: AbilityId,
    target: Target,
    facts: Vec<(FactId, Number)>,
    this: Option<Option<UnitId>>,
    answers: Vec<(QuestionId, Value)>,
    is_asking: bool,
}

impl Given {
    pub fn new(
        world: &World,
        rules: &Rules,
        actor: Unit,
        ability: &StringName,
        target: &Aim,
        options: &Options,
    ) -> Fallible<Self> {
        let [facts, this, answers, asking] = options.take(["facts", "this", "answers", "asking"])?;
        let facts = entries(facts)?.into_iter().map(|(fact, answer)| Ok((rules.id(&fact)?, answer.read_number()?)));
        Ok(Self {
            actor: some_unit(actor)?,
            ability: rules.id(ability)?,
            target: target.target()?,
            this: this.map(|thing| thing.read("a thing").map(maybe_unit)).transpose()?,
            answers: read_answers(world, rules, answers)?,
            is_asking: asking.map_or(Ok(false), |asking| asking.read("true or false"))?,
            facts: facts.collect::<Fallible<_>>()?,
        })
    }

    pub fn order(&self) -> Order<'_> {
        let order =
            Order::new(self.actor, self.ability).at(self.target).with_facts(&self.facts).with_answers(&self.answers);
        let order = self.this.map_or(order, |thing| order.with_this(thing));
        if self.is_asking { order.asking() } else { order }
    }
}

/// A batch as a script gives it.
pub struct GivenBatch {
    ability: AbilityId,
    actors: Vec<UnitId>,
    targets: Option<Vec<UnitId>>,
    points: Option<Vec<Point>>,
    facts: Vec<(FactId, Vec<Number>)>,
}

impl GivenBatch {
    pub fn new(rules: &Rules, actors: &PackedInt64Array, ability: &StringName, options: &Options) -> Fallible<Self> {
        let [targets, points, facts] = options.take(["targets", "points", "facts"])?;
        if targets.is_some() && points.is_some() {
            return Err(Failure::new("a batch has targets or points, not both"));
        }
        let facts = entries(facts)?
            .into_iter()
            .map(|(fact, answers)| Ok((rules.id(&fact)?, column(&answers, Untyped::read_number)?)));
        Ok(Self {
            ability: rules.id(ability)?,
            actors: crate::values::some_units(actors)?,
            targets: targets.map(|targets| column(&targets, Untyped::read_unit)).transpose()?,
            points: points.map(|points| column(&points, Untyped::read_point)).transpose()?,
            facts: facts.collect::<Fallible<_>>()?,
        })
    }

    pub fn batch(&self) -> Batch<'_> {
        let batch = Batch::new(self.ability, &self.actors);
        let batch = match (&self.targets, &self.points) {
            (Some(targets), _) => batch.at_units(targets),
            (_, Some(points)) => batch.at_points(points),
            _ => batch,
        };
        self.facts.iter().fold(batch, |batch, (fact, answers)| batch.with_fact(*fact, answers))
    }
}

fn column<T>(column: &Variant, read: impl Fn(&Variant) -> Fallible<T>) -> Fallible<Vec<T>> {
    column.read_items()?.iter().map(read).collect()
}

#[godot_api(secondary)]
impl LedgerWorld {
    /// Carries out an order and its triggers, or refuses it and changes nothing; or it is paid for and then cancelled.
    /// `target` is a unit, a `Vector2` or `null`. The option `facts` is a dictionary of answers about the actor and
    /// the target, which win over the world's.
    ///
    /// `this` is the thing whose ability it is. `answers` is a dictionary by the name of a `choose`, of one answer or an
    /// array of them. With `asking`, it stops at the first `choose` that it has no answer for; see `get_question`.
    #[func]
    fn order(
        &self,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<Option<Gd<LedgerOutcome>>> {
        self.change(|world, rules| {
            let given = Given::new(world, rules, actor, &ability, &target, &options)?;
            let outcome = world.order(given.order())?;
            Ok(Some(LedgerOutcome::of_order(rules, outcome)))
        })
    }

    /// Gives what the same orders give one by one, but faster, and faster still with `LOGGING_OFF`. The options are
    /// `targets` or `points`, an array, and `facts`, a dictionary of arrays; each array has an entry for each actor.
    #[func]
    fn order_batch(
        &self,
        actors: PackedInt64Array,
        ability: StringName,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<Array<Gd<LedgerOutcome>>> {
        self.change(|world, rules| {
            let given = GivenBatch::new(rules, &actors, &ability, &options)?;
            let mut outcomes = Vec::new();
            world.order_batch(&given.batch(), &mut outcomes)?;
            // Outcomes can't be changed, so equal ones share an object.
            let mut objects = HashMap::new();
            let object = |outcome: Outcome| {
                objects.entry(outcome).or_insert_with(|| LedgerOutcome::of_order(rules, outcome)).clone()
            };
            Ok(outcomes.into_iter().map(object).collect())
        })
    }

    /// Whether the order would be refused now, without giving it. A cancel isn't foreseen.
    #[func]
    fn check(
        &self,
        actor: Unit,
        ability: StringName,
        #[opt(default = Aim::none())] target: Aim,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<Option<Gd<LedgerOutcome>>> {
        self.ask(|forecaster, world, rules| {
            let refusal =
                forecaster.check(world, Given::new(world, rules, actor, &ability, &target, &options)?.order())?;
            Ok(Some(LedgerOutcome::of_check(rules, refusal)))
        })
    }

    /// What a unit may do now and to whom, with the refusal for the rest, as `ability`, `target` and `outcome`.
    ///
    /// Each granted ability comes once for each unit of the right kind and side; or once with a `null` target if it
    /// takes none, has none, or is refused whatever its target.
    #[func]
    fn get_choices(&self, unit: Unit) -> Fallible<Array<VarDictionary>> {
        self.read(|world, rules| {
            let choices = world.choices(some_unit(unit)?)?.into_iter().map(|choice| {
                record! {
                    "ability": rules.name(choice.ability),
                    "target": target_value(choice.target),
                    "outcome": LedgerOutcome::of_check(rules, choice.refusal),
                }
            });
            Ok(choices.collect())
        })
    }

    /// The bands that the ability of the last `order` entered, each once, in the order that it did.
    #[func]
    fn get_last_bands(&self) -> Fallible<Array<StringName>> {
        self.read(|world, rules| Ok(rules.names(world.last_bands())))
    }
}
