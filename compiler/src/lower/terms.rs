//! Keeps the parts of a band's bound, so that a game can show where its odds come from.

use ledger_vm::format::{Instr, Reg, Term, Type};

use super::{Binding, Lowering};
use crate::{
    checked::{Form, Value},
    fold, limits,
    syntax::{Pos, ast::Operator},
};

/// A part of a sum.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pos: Pos,
    value: Reg,
    negated: bool,
}

impl Leaf {
    pub fn added(pos: Pos, value: Reg) -> Self {
        Self { pos, value, negated: false }
    }
}

impl<'a> Lowering<'a, '_> {
    /// Lowers a number as [`value`](Self::value) does, and lists the leaves of its `+` and `-`.
    pub fn explained(&mut self, value: Value<'a>) -> Binding {
        let mut sum = match value.form {
            Form::Local(local) if let Some(binding) = self.bindings.get(&local.id) => binding.clone(),
            Form::Call(parameters, arguments, body) => {
                self.pass(parameters, arguments, true);
                self.explained(body)
            }
            Form::Apply(Instr::Neg { .. }, &[inner]) => {
                let Binding { reg, terms } = self.explained(inner);
                Binding {
                    reg: self.code.compute(Instr::Neg { to: 0, a: reg }, Type::Number),
                    terms: signed(terms, true).collect(),
                }
            }
            Form::Chain(first, rest @ [(Operator::Add | Operator::Sub, _), ..]) => {
                let mut sum = self.explained(first);
                for &(operator, operand) in rest {
                    let part = self.explained(operand);
                    sum.reg = self.code.compute(fold::arithmetic(operator, sum.reg, part.reg), Type::Number);
                    sum.terms.extend(signed(part.terms, operator == Operator::Sub));
                }
                sum
            }
            _ => Binding { reg: self.value(value), terms: Vec::new() },
        };
        if !(1..=limits::TERMS).contains(&sum.terms.len()) {
            sum.reg = self.code.snapshot(sum.reg);
            sum.terms = vec![Leaf::added(value.pos, sum.reg)];
        }
        sum
    }

    pub fn terms(&self, leaves: &[Leaf]) -> Vec<Term> {
        let term = |&Leaf { pos, value, negated }| Term { text: self.session.abridged(pos), value, negated };
        leaves.iter().map(term).collect()
    }
}

fn signed(leaves: Vec<Leaf>, negate: bool) -> impl Iterator<Item = Leaf> {
    leaves.into_iter().map(move |leaf| Leaf { negated: leaf.negated != negate, ..leaf })
}
