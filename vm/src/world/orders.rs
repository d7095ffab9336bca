//! Giving single orders.

use super::World;
use crate::{
    BandId, Error, Order, Outcome,
    machine::{Aimed, GivenFacts, Stop},
    order::Verdict,
    state::Store,
};

impl World {
    /// Carries out an order and its triggers, or refuses it and changes nothing.
    ///
    /// An actor that is gone is refused as `Dead`, and a target that is gone as `BadTarget`.
    pub fn order(&mut self, order: Order<'_>) -> Result<Outcome, Error> {
        self.validate(&order)?;
        if let Some(outcome) = self.order_plainly(&order) {
            self.last_bands.clear();
            self.last_bands.extend(outcome.band().map(|band| band.index));
            return Ok(outcome);
        }
        let outcome = self.interpret(&order);
        std::mem::swap(&mut self.last_bands, &mut self.work.bands);
        Ok(outcome)
    }

    /// Checks an order's ids, and gives its ability's index.
    #[inline(always)]
    pub(crate) fn validate(&self, order: &Order<'_>) -> Result<u16, Error> {
        order.facts.iter().try_for_each(|&(fact, _)| self.bundle.program.index(fact).map(drop))?;
        self.bundle.program.index(order.ability)
    }

    /// Runs a valid order in the interpreter.
    pub(crate) fn interpret(&mut self, order: &Order<'_>) -> Outcome {
        let (program, ability, facts) = (&self.bundle.program, order.ability.index, order.facts);
        let (actor, target) = (self.state.resolve(order.actor.to_bits()), Aimed::at(&self.state, order.target));
        let own_steps = program.function(program.ability(ability).function).1.most_steps;
        let may_overrun = !program.is_quiet || own_steps.is_none_or(|steps| steps > self.step_limit);
        let given = GivenFacts { pair: target.pair_with(actor), answers: facts };
        self.work.bands.clear();
        let flow = self.root(actor, given, may_overrun || self.state.journal.is_noting, |machine| {
            machine.begin_order(actor, ability, target).map_err(Stop::Refused)
        });
        if flow.is_err() {
            self.work.bands.clear();
        }
        let verdict = match flow {
            Ok(()) => self.work.bands.first().map_or(Verdict::DONE, |&band| Verdict::entered(band)),
            Err(Stop::Refused(verdict)) => verdict,
            Err(_) => Verdict::OVERRUN,
        };
        Outcome::new(self.bundle.program.stamp, verdict)
    }

    /// The bands that the ability of the last [`order`](Self::order) entered, each once, in the order that it did.
    pub fn last_bands(&self) -> impl ExactSizeIterator<Item = BandId> + '_ {
        self.last_bands.iter().map(|&band| self.bundle.program.id(band))
    }
}
