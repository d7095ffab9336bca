//! Giving single orders.

use super::World;
use crate::state::{Slot, Store, pair_of};
use crate::{BandId, Error, Order, Outcome, Target, semantics::Aimed};

#[inline(always)]
pub(crate) fn aim(store: &impl Store, target: Target) -> Aimed {
    match target {
        Target::Nothing => Aimed::nothing(),
        Target::Unit(unit) => Aimed::unit(store.resolve(unit.to_bits()).into()),
        Target::Point(point) => Aimed::place(point.0),
    }
}

/// What an order is aimed at, and the units that its facts are about. The first of those is its actor.
#[inline(always)]
pub(crate) fn resolve_order(store: &impl Store, order: &Order<'_>) -> (Aimed, [Slot; 2]) {
    let (actor, aimed) = (store.resolve(order.actor.to_bits()), aim(store, order.target));
    (aimed, [actor, if matches!(order.target, Target::Unit(_)) { aimed.unit as Slot } else { actor }])
}

impl World {
    /// Carries out an order and its triggers, or refuses it and changes nothing.
    ///
    /// An actor that is gone is refused as `Dead`, and a target that is gone as `BadTarget`.
    #[inline(always)]
    pub fn order(&mut self, order: Order<'_>) -> Result<Outcome, Error> {
        let (ability, (aimed, [actor, other])) = (self.validate(&order)?, resolve_order(self.state(), &order));
        let (pair, facts) = (pair_of(actor.into(), other.into()), order.facts.iter().copied());
        Ok(self.run(|machine| machine.with_facts(pair, facts, |machine| machine.order(actor, ability, aimed))))
    }

    /// Checks an order's ids, and gives its ability's index.
    #[inline(always)]
    pub(crate) fn validate(&self, order: &Order<'_>) -> Result<u16, Error> {
        order.facts.iter().try_for_each(|&(fact, _)| self.bundle.program.index(fact).map(drop))?;
        self.bundle.program.index(order.ability)
    }

    /// The bands that the ability of the last [`order`](Self::order) entered, each once, in the order that it did.
    pub fn last_bands(&self) -> impl ExactSizeIterator<Item = BandId> + '_ {
        let bands = &self.work().bands;
        bands.iter().skip(bands.is_cancelled().into()).map(|band| self.bundle.program.id(band))
    }
}
