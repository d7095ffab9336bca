//! Lowers `after`, whose blocks are functions of their own, and `raise`.

use ledger_vm::format::{self, After, Function, FunctionId, Instr, Location, Parameter, Type, input};

use super::{Lowering, Options, expression::type_of, statement::push};
use crate::checked::{Action, Block, Form, Later, Raise, Typed, Value};

/// What an `after` calls its status's source where it can't see that name. No designer can write it.
const HIDDEN_SOURCE: &str = "(source)";

/// The `after`s of one function, at any depth, in the order of its text.
#[derive(Default)]
pub(crate) struct Laters {
    pub records: Vec<format::Later>,
    /// Their blocks.
    pub functions: Vec<Function>,
    /// Whether a block needs more room than the format has.
    pub(super) overflowed: bool,
}

impl<'a> Lowering<'a, '_> {
    pub fn after(&mut self, later: &Later<'a>) {
        let amount = self.value(later.amount);
        let (later, held) = self.record(later, self.code.location);
        let after = After { later, values: held.iter().map(|(_, value)| self.value(value)).collect() };
        let after = push(&mut self.code.lowered.function.afters, after);
        self.code.emit(Instr::After { amount, after });
    }

    /// Records the `after`s of statements that can never run. Saves tell them by their numbers, which must not depend on
    /// what has been folded.
    pub fn unreached(&mut self, block: Block<'a>) {
        for statement in block {
            match statement.action {
                Action::After(later) => drop(self.record(later, statement.location)),
                Action::If(arms, otherwise) => {
                    arms.iter().map(|arm| arm.block).chain([otherwise]).for_each(|block| self.unreached(block));
                }
                Action::Table { bands, .. } | Action::Weighted(bands, _) => {
                    bands.iter().for_each(|band| self.unreached(band.block));
                }
                Action::Repeat(_, block) | Action::Until(_, block) | Action::Each(_, block) | Action::Do(.., block) => {
                    self.unreached(block);
                }
                Action::Raise(raise) => self.unreached(raise.block),
                _ => {}
            }
        }
    }

    /// Lowers an `after`'s blocks, and gives its number and the names that it holds.
    fn record(&mut self, later: &Later<'a>, location: Location) -> (u32, Vec<(&'a str, Value<'a>)>) {
        let mut held = later.names.to_vec();
        // What a status deals to its holder is its source's doing, and what a thing's rules deal has the thing's tags.
        let is_source = |(_, own): &(&str, Value<'_>)| matches!(own.form, Form::Input(input::SOURCE));
        if (self.options.setting.status().is_some() || self.options.is_lent) && !held.iter().any(is_source) {
            let source =
                Typed { form: Form::Input(input::SOURCE), kind: Some(Type::Unit), constant: None, ..*later.amount };
            held.push((HIDDEN_SOURCE, self.session.arena.alloc(source)));
        }
        let index = self.laters.records.len();
        self.laters.records.push(format::Later {
            owner: self.options.owner,
            site: later.site,
            unit: later.unit,
            status: later.status,
            names: held.iter().map(|&(name, own)| Parameter { name: name.to_owned(), kind: type_of(own) }).collect(),
            function: 0,
            otherwise: None,
        });
        self.laters.records[index].function = self.later_block(&held, later.block, location);
        self.laters.records[index].otherwise =
            later.otherwise.map(|(block, location)| self.later_block(&held, block, location));
        (self.options.first_later + index as u32, held)
    }

    fn later_block(&mut self, held: &[(&str, Value<'a>)], block: Block<'a>, location: Location) -> FunctionId {
        let options = Options { location, ..self.options };
        let mut inner = Lowering::new(self.session, options, input::OF_RULE, self.laters);
        for &(_, value) in held {
            let kind = type_of(value);
            match value.form {
                Form::Local(local) => {
                    let reg = inner.argument(kind, local.is_set.get());
                    inner.bind(local, reg);
                }
                Form::Input(outer) if outer != input::HOLDER => {
                    inner.inputs[usize::from(outer)] = inner.argument(kind, options.may_set(outer));
                }
                // The `target` of `target self`.
                _ => drop(inner.argument(kind, false)),
            }
        }
        inner.body(block);
        let function = inner.finish().map(|lowered| lowered.function);
        self.laters.overflowed |= function.is_none();
        self.laters.functions.push(function.unwrap_or_default());
        self.options.first_function + self.laters.functions.len() as FunctionId - 1
    }

    pub fn raise(&mut self, raise: &Raise<'a>) {
        let unit = self.value(raise.unit);
        let mut values = vec![0; raise.values.len()];
        for &(index, value) in raise.values {
            values[index] = self.value(value);
        }
        let index = push(&mut self.code.lowered.function.raises, format::Raise { event: raise.event, values });
        let test = self.code.define(Instr::Raise { to: 0, unit, raise: index }, Type::Condition);
        for (local, value) in raise.locals.iter().zip(0..) {
            let to = self.code.fresh(local.kind.unwrap_or(Type::Number), local.is_set.get());
            self.bind(local, to);
            self.code.emit(Instr::Raised { to, value });
        }
        if !raise.block.is_empty() {
            let (end, mut joined) = (self.code.label(), self.code.epochs);
            self.code.emit(Instr::JumpUnless { test, label: end });
            self.alternative(raise.block, end, &mut joined);
            self.code.place(end);
            self.code.epochs = joined;
        }
    }
}
