//! Checks what applies the copies of a status, reads their parts and sets them.

use ledger_vm::{
    Number,
    format::{Instr, Lasts, TimeUnit, Type, part},
    math,
};

use super::{
    Checker, Setting,
    values::{Assigned, Given},
};
use crate::{
    checked::{Action, ApplyArgument, Value},
    diagnostic::{Code, wording::quoted},
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{self, Clause, Clauses, Duration, Expr, Name},
    },
};

/// The parts that every copy has.
const PARTS: [(&str, u16, Type); 4] = [
    ("power", part::POWER, Type::Number),
    ("left", part::LEFT, Type::Number),
    ("source", part::SOURCE, Type::Unit),
    ("stacks", part::STACKS, Type::Number),
];

pub(super) fn is_part(name: &str) -> bool {
    PARTS.iter().any(|&(word, ..)| word == name)
}

/// `unit.Status` or `unit.Status(source)`, as written.
#[derive(Clone, Copy)]
pub(super) struct Copies<'a> {
    unit: Expr<'a>,
    status: Name<'a>,
    source: Option<Expr<'a>>,
}

impl<'a> Checker<'a, '_> {
    /// The copies that `expr` stands for, if it names a status of a unit.
    pub(super) fn copies_in(&self, expr: Expr<'a>) -> Option<Copies<'a>> {
        let copies = match expr.form {
            ast::Form::Field(unit, status) => Copies { unit, status, source: None },
            ast::Form::FieldFrom(unit, status, source) => Copies { unit, status, source: Some(source) },
            _ => return None,
        };
        let is_status = |name: Name<'_>| self.is_declared(SymbolKind::Status, name.text);
        // What follows a status is one of its parts, even if another status is spelled so.
        let is_part =
            matches!(copies.unit.form, ast::Form::Field(_, own) | ast::Form::FieldFrom(_, own, _) if is_status(own));
        Some(copies).filter(|_| is_status(copies.status) && !is_part)
    }

    /// `unit.Status(source)`.
    pub(super) fn stacks_from(&mut self, unit: Expr<'a>, status: Name<'a>, source: Expr<'a>, pos: Pos) -> Value<'a> {
        let (unit, found) = (self.nested_as(unit, Type::Unit), self.resolve(status, &[SymbolKind::Status]));
        let values = [unit, self.nested_as(source, Type::Unit)];
        let Some(status) = found.map(|entry| entry.id()) else { return self.mistake(pos) };
        self.apply(
            Instr::PartFrom { to: 0, unit: 0, status, part: part::STACKS, source: 1 },
            &values,
            Type::Number,
            pos,
        )
    }

    /// `copies.name`.
    pub(super) fn part(&mut self, copies: Copies<'a>, name: Name<'a>, pos: Pos) -> Value<'a> {
        let (status, values) = self.copies(copies);
        let Some((part, kind)) = self.part_of(status, name) else { return self.mistake(pos) };
        let (to, unit) = (0, 0);
        let instr = match copies.source {
            Some(_) => Instr::PartFrom { to, unit, status, part, source: 1 },
            None if part == part::STACKS => Instr::Stacks { to, unit, status },
            None => Instr::Part { to, unit, status, part },
        };
        self.apply(instr, &values, kind, pos)
    }

    /// `set copies.name = value`.
    pub(super) fn set_part(
        &mut self,
        copies: Copies<'a>,
        name: Name<'a>,
        value: Expr<'a>,
    ) -> Option<(Instr, Vec<Value<'a>>)> {
        let (status, mut values) = self.copies(copies);
        let (found, value) = (self.part_of(status, name), self.value(value));
        let (part, kind) = found?;
        if matches!(part, part::STACKS | part::SOURCE) {
            self.report(Code::NotSettable, name.pos, format!("the `{}` of a status can't be set", name.text))
                .hint("`apply` gives a copy its source and its stacks, and `take` removes stacks");
            return None;
        }
        values.push(self.converted(value, kind));
        let instr = match copies.source {
            Some(_) => Instr::SetPartFrom { unit: 0, status, part, value: 2, source: 1 },
            None => Instr::SetPart { unit: 0, status, part, value: 1 },
        };
        Some((instr, values))
    }

    /// The status, with the unit and then any source.
    fn copies(&mut self, Copies { unit, status, source }: Copies<'a>) -> (u16, Vec<Value<'a>>) {
        let units = [unit].into_iter().chain(source).map(|own| self.nested_as(own, Type::Unit)).collect();
        (self.id(status, SymbolKind::Status), units)
    }

    fn part_of(&mut self, status: u16, name: Name<'a>) -> Option<(u16, Type)> {
        let owner = (SymbolKind::Status, status);
        if let Some((index, kind)) = self.find_value(owner, name) {
            return Some((part::VALUES + index as u16, kind?));
        }
        let found = PARTS.iter().find(|&&(word, ..)| word == name.text).map(|&(_, part, kind)| (part, kind));
        if found.is_none() {
            self.unknown_value_of(owner, name, &PARTS.map(|(word, ..)| word));
        }
        found
    }

    /// Reports a `dismiss` that stands in no block of a copy.
    pub(super) fn require_own_copy(&mut self, pos: Pos) {
        let hint = match self.frame.setting {
            Setting::Rule { status: Some(_), .. } if self.frame.later.is_none() => return,
            Setting::Rule { status: Some(_), .. } => {
                "an `after` block outlives the copy; `remove` the status by its name"
            }
            Setting::Definition => {
                "a routine belongs to no status; put `dismiss` after the `do`, in the status's own block"
            }
            _ => "only a status's own blocks can dismiss it; elsewhere, write `remove Burning from holder`",
        };
        self.report(Code::Misplaced, pos, "there is nothing to `dismiss` here").hint(hint);
    }

    pub(super) fn apply_status(&mut self, name: Name<'a>, unit: Expr<'a>, clauses: Clauses<'a>) -> Option<Action<'a>> {
        let status = self.applied(name);
        let unit = self.unit(unit);
        let mut arguments = Vec::new();
        let mut given = status.map(|status| Given::of((SymbolKind::Status, status)));
        let [mut span, mut by] = [None; 2];
        for &(clause, pos) in clauses {
            match clause {
                Clause::For(duration) if self.once(&mut span, pos, "for") => {
                    arguments.push((ApplyArgument::Span(duration.unit), self.span(duration)));
                    status.inspect(|&status| self.check_clock(status, duration, "for"));
                }
                Clause::By(source) if self.once(&mut by, pos, "by") => {
                    arguments.push((ApplyArgument::Source, self.unit(source)))
                }
                Clause::With(assignments) => {
                    for &(part, value) in assignments {
                        let value = self.value(value);
                        let Some((status, given)) = status.zip(given.as_mut()) else { continue };
                        let argument = match self.give_value(given, part, value, &["stacks", "power"]) {
                            Some((Assigned::Value(index), value)) => (ApplyArgument::Value(index), value),
                            Some((Assigned::Word("power"), value)) => (ApplyArgument::Power, value),
                            Some((Assigned::Word(_), value)) => {
                                self.check_stacks(status, value);
                                (ApplyArgument::Stacks, value)
                            }
                            None => continue,
                        };
                        arguments.push(argument);
                    }
                }
                _ => {}
            }
        }
        let defaults = self.default_values(&given?, name.pos);
        arguments.extend(defaults.into_iter().map(|(index, value)| (ApplyArgument::Value(index), value)));
        Some(Action::Apply { status: status?, unit, arguments: self.list(&arguments) })
    }

    /// Reports a duration that the line with `word` can't give the status.
    pub(super) fn check_clock(&mut self, status: u16, duration: Duration<'a>, word: &str) {
        let status = &self.catalog.statuses[usize::from(status)];
        let (lasts, hint) = match (status.lasts, duration.unit == TimeUnit::Turns) {
            (Lasts::Ticks(_), true) => ("a length of time", "must be in seconds or ticks too"),
            (Lasts::Turns(_), false) => ("a number of turns", "must be in turns too"),
            (lasts, _) if lasts.is_until() => ("until a turn starts or ends", "can only replace a duration"),
            _ => return,
        };
        let message = format!("this doesn't fit {}, which lasts {lasts}", quoted(&status.name));
        self.report(Code::Clock, duration.pos, message).hint(format!("`{word}` {hint}"));
    }

    fn check_stacks(&mut self, status: u16, stacks: Value<'a>) {
        self.check_amount(stacks, super::slips::Use::Count);
        let status = &self.catalog.statuses[usize::from(status)];
        if let Some(given) = stacks.constant.filter(|given| given / math::ONE > i64::from(status.stacks)) {
            let given = Number::from_raw(given);
            let message = format!("{} stacks up to {}, not {given}", quoted(&status.name), status.stacks);
            let hint = format!("to allow more, write `stacks {}` in the status", given.whole());
            self.report(Code::TooManyStacks, stacks.pos, message).hint(hint);
        }
    }
}
