//! Warnings about lines that are valid, but hardly ever do what their writer meant.

mod amounts;
mod arithmetic;
mod modifiers;

use ledger_vm::Number;
use rustc_hash::FxHashMap;

pub(super) use self::amounts::Use;
use self::{arithmetic::Exact, modifiers::Change};
use super::{Checker, Setting};
use crate::{
    checked::{Form, Value},
    diagnostic::{Code, Report, wording::quoted},
    syntax::{Head, Pos, ast::Line, ast::Node},
};

/// What later lines, or the end of the check, need to know.
#[derive(Default)]
pub(super) struct Notes<'a> {
    /// The true values of the consts that were cut.
    cut_constants: FxHashMap<&'a str, Exact>,
    /// Those of the `let`s, by where each is named.
    cut_locals: FxHashMap<Pos, Exact>,
    /// For each stat, the largest `base` that isn't written as a percentage, and whether any is one.
    bases: FxHashMap<u16, (i64, bool)>,
    changes: Vec<Change>,
    /// The stats that are the argument of a `chance`, or its first term.
    chances: Vec<(u16, Pos)>,
    /// The stats that a `base` or a `scale` may bring below 1.
    fractions: Vec<u16>,
    /// The pools whose max is a constant of 1 or less.
    ratio_pools: Vec<u16>,
}

fn shown(raw: i64) -> Number {
    Number::from_raw(raw)
}

impl<'a> Checker<'a, '_> {
    /// Nothing for what a row has filled in, since a cell has checks of its own and one line serves many rows. Nor after an unknown
    /// name, whose id is another's.
    fn slip(&mut self, code: Code, pos: Pos, message: String) -> Option<&mut Report> {
        (self.session.is_as_typed(pos) && !self.frame.poisoned).then(|| self.report(code, pos, message))
    }

    /// Whether the arithmetic at `pos` has had a warning already.
    fn is_warned(&mut self, pos: Pos) -> bool {
        [Code::NotArithmetic, Code::CutShort]
            .into_iter()
            .any(|code| self.session.sink.latest_warning(code, pos).is_some())
    }

    /// The text of a value that is one number, with no sign.
    pub(super) fn numeral(&self, value: Value<'a>) -> Option<String> {
        let text = self.session.tokens(value.pos).source.text().get(value.pos.range())?;
        (matches!(value.form, Form::Literal) && text.starts_with(|own: char| own.is_ascii_digit()))
            .then(|| text.to_owned())
    }

    /// The text of a value that is one number, with any sign.
    fn signed_numeral(&self, value: Value<'a>) -> Option<String> {
        let (sign, inner) = match value.form {
            Form::Apply(ledger_vm::format::Instr::Neg { .. }, &[inner]) => ("-", inner),
            _ => ("", value),
        };
        self.numeral(inner).map(|text| sign.to_owned() + &text)
    }

    /// The same for a percentage.
    fn percentage(&self, value: Value<'a>) -> Option<String> {
        self.signed_numeral(value).filter(|text| text.ends_with('%') && value.constant != Some(0))
    }

    /// A play's arithmetic is often there to pin how numbers are cut.
    fn judges_arithmetic(&self) -> bool {
        self.frame.setting != Setting::Script && !self.sealed
    }

    /// Warns of an ability whose holder aims it again, with no `up to`. Such a chain or flurry is meant to go on, while one with no
    /// aim is the usual way to write a single echo.
    pub(super) fn check_own_orders(&mut self, ability: &str, block: &[Node<'a>]) {
        // What an `after` orders starts a new chain.
        for line in block.iter().filter(|line| line.head != Some(Head::After)) {
            if let Line::Act(order, None, _) = line.line
                && order.ability.text == ability
                && order.actor.name().is_some_and(|actor| actor.text == "holder")
                && order.at.is_some()
            {
                let message =
                    format!("{} orders itself, which repeats it only once and is then dropped", quoted(ability));
                self.report(Code::ActsItself, line.pos, message)
                    .hint("say how often, by ending the line with `up to 3 deep`");
            }
            self.check_own_orders(ability, line.block);
        }
    }
}
