//! The steps of an `each trial`.

use std::sync::Arc;

use ledger_compiler::internals::play::{self, Action};
use ledger_vm::{Number, Order, UnitId, Value};

use crate::{
    Failure,
    context::Context,
    linked::{Linked, as_number, as_unit},
    stage::Checked,
    terms::{Terms, order_from, pair_from, ticks_from},
};

/// A script, whose results may ask for more to be done.
#[derive(Debug)]
pub(crate) struct Step {
    pub code: Linked,
    action: Action,
}

/// What is left to do of a step once its script has run.
#[derive(Clone, Copy, Debug)]
pub(super) enum Effect {
    /// With the terms that [`Step::effects`] has filled. It must not be refused.
    Order(Order<'static>),
    StartTurn(UnitId),
    EndTurn(UnitId),
    Wait(u64),
    Fact(u16, [Option<UnitId>; 2], Number),
}

impl Step {
    /// Each clause of an expectation is a step of its own.
    pub fn all(context: &Arc<Context>, steps: &[play::Step]) -> Checked<Vec<Self>> {
        let mut all = Vec::new();
        for play::Step { line, action } in steps {
            let mut add = |code, action| Linked::new(context, code, line).map(|code| all.push(Self { code, action }));
            match action {
                Action::Run(code)
                | Action::Fact { code, .. }
                | Action::Act(play::Order { code, .. })
                | Action::Wait(code, _)
                | Action::StartTurn(code)
                | Action::EndTurn(code) => add(code, action.clone())?,
                Action::Expect(clauses) => {
                    clauses.iter().try_for_each(|clause| add(&clause.code, Action::Expect(vec![clause.clone()])))?;
                }
                _ => unreachable!("the compiler lets no other step into an `each trial`"),
            }
        }
        Ok(all)
    }

    /// Whether it is an expectation, which a study passes over.
    pub fn only_looks(&self) -> bool {
        matches!(self.action, Action::Expect(_))
    }

    pub(super) fn effects(&self, context: &Context, results: &[Value], terms: &mut Terms) -> Checked<Vec<Effect>> {
        let units = || results.iter().copied().filter_map(as_unit);
        Ok(match &self.action {
            Action::Fact { fact, any, .. } => {
                Vec::from_iter(pair_from(results, *any).map(|pair| Effect::Fact(*fact, pair, as_number(results[2]))))
            }
            Action::Act(order) => vec![Effect::Order(order_from(&context.bundle, order, results, terms))],
            Action::Wait(_, unit) => vec![Effect::Wait(ticks_from(&context.bundle, results[0], *unit))],
            Action::StartTurn(_) => units().map(Effect::StartTurn).collect(),
            Action::EndTurn(_) => units().map(Effect::EndTurn).collect(),
            Action::Expect(clauses) if results[0] != Value::Condition(true) => {
                return Err(Failure::new(&self.code.line, clauses[0].text.clone(), "that it can be false"));
            }
            _ => Vec::new(),
        })
    }

    pub(super) fn refused(&self, reason: &str) -> Box<Failure> {
        Failure::new(&self.code.line, "an order that is done in every trial", format!("that it can be refused{reason}"))
    }
}
