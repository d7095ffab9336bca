//! Many orders of one ability.

use arrayvec::ArrayVec;

use super::ids::{AbilityId, FactId, UnitId};
use super::{number::Number, number::Point, order::Order, order::Target};

/// Orders of one ability, as columns. Carry them out with [`World::order_batch`](crate::World::order_batch).
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch<'a> {
    pub(crate) ability: AbilityId,
    pub(crate) actors: &'a [UnitId],
    pub(crate) targets: Targets<'a>,
    /// The first columns of facts, which are enough for a batch not to allocate, and then any others.
    facts: (ArrayVec<FactColumn<'a>, 8>, Vec<FactColumn<'a>>),
}

type FactColumn<'a> = (FactId, &'a [Number]);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Targets<'a> {
    Nothing,
    Units(&'a [UnitId]),
    Points(&'a [Point]),
}

impl<'a> Batch<'a> {
    /// An order with no target for each of `actors`. A unit may appear more than once.
    pub fn new(ability: AbilityId, actors: &'a [UnitId]) -> Self {
        Self { ability, actors, targets: Targets::Nothing, facts: Default::default() }
    }

    /// Aims each order at a unit.
    pub fn at_units(self, targets: &'a [UnitId]) -> Self {
        Self { targets: Targets::Units(targets), ..self }
    }

    /// Aims each order at a point.
    pub fn at_points(self, targets: &'a [Point]) -> Self {
        Self { targets: Targets::Points(targets), ..self }
    }

    /// Answers a fact for each order, as [`Order::with_facts`](crate::Order::with_facts) does for one.
    pub fn with_fact(mut self, fact: FactId, answers: &'a [Number]) -> Self {
        if self.facts.0.try_push((fact, answers)).is_err() {
            self.facts.1.push((fact, answers));
        }
        self
    }

    pub(crate) fn fact_columns(&self) -> impl Iterator<Item = FactColumn<'a>> + Clone {
        self.facts.0.iter().chain(&self.facts.1).copied()
    }

    /// One of its orders, without its facts.
    pub(crate) fn bare_order(&self, index: usize) -> Order<'static> {
        let target = match self.targets {
            Targets::Nothing => Target::Nothing,
            Targets::Units(units) => Target::Unit(units[index]),
            Targets::Points(points) => Target::Point(points[index]),
        };
        Order::new(self.actors[index], self.ability).at(target)
    }

    /// The targets; if they aren't units, the actors again.
    pub(crate) fn target_units(&self) -> &'a [UnitId] {
        if let Targets::Units(targets) = self.targets { targets } else { self.actors }
    }

    /// Whether each column has one entry for each actor.
    pub(crate) fn is_even(&self) -> bool {
        let targets = if let Targets::Points(points) = self.targets { points.len() } else { self.target_units().len() };
        self.fact_columns().map(|(_, answers)| answers.len()).chain([targets]).all(|length| length == self.actors.len())
    }
}
