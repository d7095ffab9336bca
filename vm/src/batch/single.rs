//! Carries out a single order through its ability's kernel.

use super::{
    Plan, Volley, cpu,
    kernel::{Kernel, MOST_FACTS},
    scalar::Registers,
};
use crate::{
    Number, Order, Outcome, Target, UnitId, World,
    order::Verdict,
    state::{State, Store},
};

impl World {
    /// `None` if the ability has no kernel or the order leaves the plain course, and then nothing has changed.
    #[inline(always)]
    pub(crate) fn order_plainly(&mut self, order: &Order<'_>) -> Option<Outcome> {
        let (target, has_target) = match order.target {
            Target::Unit(target) => (target, true),
            Target::Nothing => (order.actor, false),
            Target::Point(_) => return None,
        };
        cpu::prefetch(&self.state.headers, target.slot() as usize);
        let program = &self.bundle.program;
        let Plan { kernel, scalar, .. } = program.plan(order.ability.index).ok()?;
        // One order can't afford the work that a detour throws away, and has to report every band.
        let is_eager = || self.bundle.native.as_ref().is_some_and(|native| native.is_eager());
        let is_worthwhile = kernel.has_one_table && (kernel.detour.is_none() || is_eager());
        if kernel.relation.is_some() != has_target || !is_worthwhile || !self.admits(kernel) {
            return None;
        }
        let outcome = match self.bundle.native.as_ref().and_then(|native| native.kernel(program, kernel, 1)) {
            Some(native) => {
                let (mut answers, mut outcome) = ([Number::ZERO; MOST_FACTS], [Outcome::new(0, Verdict::DONE)]);
                answer_facts(&self.state, kernel, order, target, |index, answer| answers[index] = answer);
                let (units, answers) = ([&[order.actor][..], &[target]], |index: usize| &answers[index..]);
                let done = native.run(&mut Volley::new(program, &mut self.state, kernel, units, answers, &mut outcome));
                (done == 1).then_some(outcome[0])?
            }
            None => {
                let scalar = scalar.as_ref()?;
                let registers = Registers::of(&mut self.batches.registers, program, kernel.ability, scalar);
                answer_facts(&self.state, kernel, order, target, |index, answer| registers.answer(index, answer));
                Outcome::new(program.stamp, scalar.run(&mut self.state, kernel, order.actor, target, registers)?)
            }
        };
        self.batches.in_kernels += 1;
        Some(outcome)
    }
}

/// Gives the answer to each of a kernel's facts: the order's own, or else the world's.
#[inline(always)]
fn answer_facts(
    state: &State,
    kernel: &Kernel,
    order: &Order<'_>,
    target: UnitId,
    mut take: impl FnMut(usize, Number),
) {
    for (index, &(fact, _)) in (0..MOST_FACTS).zip(&kernel.facts) {
        match order.facts.iter().rfind(|(given, _)| given.index == fact) {
            Some(&(_, answer)) => take(index, answer),
            None => take(index, ask_about(state, fact, order.actor, target)),
        }
    }
}

/// The world's answer about a pair. A stale unit's order is interpreted, so any answer will do for it.
#[inline]
pub(super) fn ask_about(state: &State, fact: u16, actor: UnitId, target: UnitId) -> Number {
    let uniform = state.facts.answers[usize::from(fact)].uniform();
    Number(uniform.unwrap_or_else(|| state.fact(fact, state.resolve(actor.to_bits()), state.resolve(target.to_bits()))))
}
