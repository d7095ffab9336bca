//! Giving single orders.

use super::World;
use crate::{
    BandId, Error, Order, Outcome, Target,
    machine::{Given, LiveMachine},
    semantics::{Aimed, Flow, Stop, check_actor, check_cost},
    state::{NONE, Slot, Store},
    types::Verdict,
};

#[inline(always)]
pub(crate) fn aim(store: &impl Store, target: Target) -> Aimed {
    match target {
        Target::Nothing => Aimed::nothing(),
        Target::Unit(unit) => Aimed::unit(store.resolve(unit.to_bits()).into()),
        Target::Point(point) => Aimed::place(point.0),
    }
}

/// What an order is aimed at, and what comes with it. The first of that pair is its actor.
#[inline(always)]
pub(crate) fn resolve_order<'a>(store: &impl Store, order: &Order<'a>) -> (Aimed, Given<'a>) {
    let (actor, aimed) = (store.resolve(order.actor.to_bits()), aim(store, order.target));
    let other = if matches!(order.target, Target::Unit(_)) { aimed.unit as Slot } else { actor };
    (aimed, Given { pair: [actor, other], facts: order.facts, tags: &[] })
}

impl World {
    /// Carries out an order and its triggers, or refuses it and changes nothing.
    ///
    /// An actor that is gone is refused as `Dead`, and a target that is gone as `BadTarget`.
    pub fn order(&mut self, order: Order<'_>) -> Result<Outcome, Error> {
        self.validate(&order)?;
        let outcome = self.carry_out(&order);
        self.last_bands.first = if outcome.is_done() { self.work.bands.first } else { 0 };
        self.last_bands.later.clear();
        if !self.work.bands.later.is_empty() && outcome.is_done() {
            std::mem::swap(&mut self.last_bands.later, &mut self.work.bands.later);
        }
        Ok(outcome)
    }

    /// Checks an order's ids, and gives its ability's index.
    #[inline(always)]
    pub(crate) fn validate(&self, order: &Order<'_>) -> Result<u16, Error> {
        order.facts.iter().try_for_each(|&(fact, _)| self.bundle.program.index(fact).map(drop))?;
        self.bundle.program.index(order.ability)
    }

    /// Runs a valid order.
    #[inline(always)]
    pub(super) fn carry_out(&mut self, order: &Order<'_>) -> Outcome {
        let (aimed, given) = resolve_order(&self.state, order);
        self.order_root(
            given,
            #[inline(always)]
            |machine| machine.begin_order(given.pair[0], order.ability.index, aimed),
        )
    }

    #[inline(always)]
    pub(super) fn order_root(&mut self, given: Given<'_>, begin: impl FnOnce(&mut LiveMachine<'_>) -> Flow) -> Outcome {
        self.work.bands.clear();
        let verdict = match self.root(given.pair[0], given, begin) {
            Ok(()) => Verdict(self.work.bands.first << 16),
            Err(Stop::Refused(verdict)) => verdict,
            Err(_) => Verdict::OVERRUN,
        };
        Outcome::new(self.bundle.program.stamp, verdict)
    }

    /// Whether the ability is sure to be refused to this actor, whatever its target. It is only borrowed mutably for its
    /// registers.
    #[doc(hidden)]
    #[inline]
    pub fn is_ruled_out(&mut self, actor: crate::UnitId, ability: crate::AbilityId) -> bool {
        let actor = self.state.resolve(actor.to_bits()).into();
        let machine = &mut self.machine(NONE, Given::default());
        let order = machine.code(machine.program.ability(ability.index).function).order();
        let mut costs = order.costs.iter();
        costs.any(|cost| check_cost(machine, actor, &cost.pool, cost.least).is_err())
            || check_actor(machine, order, actor).is_err()
    }

    /// The bands that the ability of the last [`order`](Self::order) entered, each once, in the order that it did.
    pub fn last_bands(&self) -> impl ExactSizeIterator<Item = BandId> + '_ {
        self.last_bands.iter().map(|band| self.bundle.program.id(band))
    }
}
