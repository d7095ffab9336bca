//! Giving single orders.

use super::World;
use crate::machine::{Answer, Terms};
use crate::state::{FIRST_THING, NONE, Slot, Store, pair_of};
use crate::{BandId, Error, Order, Outcome, Target, semantics::Aimed};
use crate::{Id, Question, QuestionId, UnitId, Value, format::Type, math::NO_PLACE};

#[cfg_attr(not(feature = "small"), inline(always))]
pub(crate) fn aim(store: &impl Store, target: Target) -> Aimed {
    match target {
        Target::Nothing => Aimed::nothing(),
        Target::Unit(unit) => Aimed::unit(store.resolve_briefly(unit.to_bits()).into()),
        Target::Point(point) => Aimed::place(point.0),
    }
}

/// What an order is aimed at, and the units that its facts are about. The first of those is its actor.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(crate) fn resolve_order(store: &impl Store, order: &Order<'_>) -> (Aimed, [Slot; 2]) {
    let (actor, aimed) = (store.resolve(order.actor.to_bits()), aim(store, order.target));
    (aimed, [actor, if matches!(order.target, Target::Unit(_)) { aimed.unit as Slot } else { actor }])
}

/// What an order has after `with`.
pub(crate) fn terms(store: &impl Store, order: &Order<'_>) -> Terms {
    let answer = |&(question, value): &(QuestionId, Value)| {
        let (kind, word) = match value {
            Value::Number(number) => (Type::Number, number.0),
            Value::Handful(_) => (Type::Number, 0),
            Value::Condition(holds) => (Type::Condition, holds.into()),
            Value::Unit(unit) => (Type::Unit, unit.map_or(0, UnitId::to_bits) as i64),
            Value::Place(point) => (Type::Place, store.keep(Type::Place, point.map_or(NO_PLACE, |point| point.0))),
        };
        Answer { question: question.index() as u16, kind, word }
    };
    // A thing that is gone grants nothing, and nor does the one slot that is always empty.
    let slot = |thing: UnitId| Some(store.resolve(thing.to_bits())).filter(|&slot| slot != NONE).unwrap_or(FIRST_THING);
    let this = order.this.map(|thing| thing.map_or(NONE, slot));
    Terms { this, answers: order.answers.iter().map(answer).collect() }
}

impl World {
    /// Carries out an order and its triggers, or refuses it and changes nothing.
    ///
    /// An actor that is gone is refused as `Dead`, and a target that is gone as `BadTarget`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn order(&mut self, order: Order<'_>) -> Result<Outcome, Error> {
        let (ability, (aimed, [actor, other])) = (self.validate(&order)?, resolve_order(self.state(), &order));
        let (pair, facts) = (pair_of(actor.into(), other.into()), order.facts.iter().copied());
        if order.has_terms() {
            return Ok(self.order_with_terms(&order, ability));
        }
        Ok(self.run(|machine| machine.with_facts(pair, facts, |machine| machine.order(actor, ability, aimed))))
    }

    #[inline(never)]
    fn order_with_terms(&mut self, order: &Order<'_>, ability: u16) -> Outcome {
        let ((aimed, [actor, other]), terms) = (resolve_order(self.state(), order), terms(self.state(), order));
        let (pair, facts) = (pair_of(actor.into(), other.into()), order.facts.iter().copied());
        self.run(|machine| {
            machine.with_facts(pair, facts, |machine| machine.order_with(actor, ability, aimed, terms, order.is_asking))
        })
    }

    /// What the last order that was [asking](Order::asking) stopped at, until another with answers or a thing is given, or the
    /// world is rolled back or reloaded.
    pub fn question(&self) -> Option<&Question> {
        self.work().choices.question.as_ref()
    }

    /// The name of each answer that no `choose` took, of the last order that was asking or had answers or a thing.
    pub fn unused_answers(&self) -> impl ExactSizeIterator<Item = QuestionId> + '_ {
        self.work().choices.left_over.iter().map(|answer| self.bundle.program.id(answer.question))
    }

    /// Checks an order's ids, and gives its ability's index.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(crate) fn validate(&self, order: &Order<'_>) -> Result<u16, Error> {
        order.facts.iter().try_for_each(|&(fact, _)| self.bundle.program.index(fact).map(drop))?;
        order.answers.iter().try_for_each(|&(question, _)| self.bundle.program.index(question).map(drop))?;
        self.bundle.program.index(order.ability)
    }

    /// The bands that the ability of the last [`order`](Self::order) entered, each once, in the order that it did.
    pub fn last_bands(&self) -> impl ExactSizeIterator<Item = BandId> + '_ {
        let bands = &self.work().bands;
        bands.iter().skip(bands.is_cancelled().into()).map(|band| self.bundle.program.id(band))
    }
}
