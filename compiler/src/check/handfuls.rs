//! Types what makes a handful.

use ledger_vm::format::{Instr, Type};

use super::Checker;
use crate::{
    checked::{Form, Value},
    diagnostic::{Code, wording::quoted},
    syntax::{
        Pos,
        ast::{Expr, Name},
    },
};

impl<'a> Checker<'a, '_> {
    pub(super) fn dice_of(&mut self, name: Name<'a>, count: Expr<'a>, die: Expr<'a>, pos: Pos) -> Value<'a> {
        if name.text != "dice" {
            return self.bad_call(name, "can't take `of`", pos);
        }
        let (count, die) = (self.nested_as(count, Type::Number), self.nested_as(die, Type::Number));
        self.count_operations(4);
        // Its passes are steps, as a query's units are.
        self.frame.extent.queries += 1;
        self.typed(Form::Dice(count, die), Some(Type::Handful), pos)
    }

    /// A handful, or the handful of a roll's dice.
    pub(super) fn as_handful(&mut self, value: Value<'a>) -> Value<'a> {
        if let Form::Apply(Instr::Roll { to, count, sides }, operands) = value.form {
            return self.typed(
                Form::Apply(Instr::RollDice { to, count, sides }, operands),
                Some(Type::Handful),
                value.pos,
            );
        }
        match value.form {
            _ if value.kind != Some(Type::Number) => return self.require(value, Type::Handful),
            Form::If(arms, otherwise) => {
                let arms = Vec::from_iter(arms.iter().map(|&(test, then)| (test, self.as_handful(then))));
                let form = Form::If(self.list(&arms), self.as_handful(otherwise));
                return self.typed(form, Some(Type::Handful), value.pos);
            }
            Form::Pick(index, choices) => {
                let choices = Vec::from_iter(choices.iter().map(|choice| self.as_handful(choice)));
                return self.typed(Form::Pick(index, self.list(&choices)), Some(Type::Handful), value.pos);
            }
            _ => {}
        }
        let written = quoted(&self.session.written(value.pos));
        self.report(Code::Type, value.pos, format!("a handful is needed here, but {written} is a number")).hint(
            "once dice are added up or named with `let`, they are one number; to keep them apart, write `dice(4 of 1d6)`",
        );
        self.mistake(value.pos)
    }

    /// The choices of an `if` or a `pick`. Beside a handful, a roll is one too.
    pub(super) fn alike_handfuls(&mut self, values: &mut [Value<'a>]) {
        if values.iter().any(|value| value.kind == Some(Type::Handful)) {
            values.iter_mut().for_each(|value| *value = self.as_handful(value));
        }
    }
}
