//! Lowers `after`, whose blocks are functions of their own, and `raise`.

use ledger_vm::format::{self, After, Function, FunctionId, Instr, Location, Parameter, Reg, Type, input};

use super::{Lowering, Options, expression::type_of, statement::push};
use crate::checked::{Block, Form, Later, Raise};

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

/// A name that an `after` holds, with its type and what it is outside.
type Held<'a> = (&'a str, Type, Form<'a>);

impl<'a> Lowering<'a, '_> {
    pub fn after(&mut self, later: &Later<'a>) {
        let (amount, location) = (self.value(later.amount), self.code.location);
        let mut held: Vec<Held<'a>> = later.names.iter().map(|&(name, own)| (name, type_of(own), own.form)).collect();
        // What a status deals to its holder is its source's doing.
        if self.options.setting.status().is_some()
            && !held.iter().any(|own| matches!(own.2, Form::Input(input::SOURCE)))
        {
            held.push((HIDDEN_SOURCE, Type::Unit, Form::Input(input::SOURCE)));
        }
        let values = held.iter().map(|&(_, _, form)| self.named(form)).collect();

        let index = self.laters.records.len();
        self.laters.records.push(format::Later {
            owner: self.options.owner,
            site: later.site,
            unit: later.unit,
            status: later.status,
            names: held.iter().map(|&(name, kind, _)| Parameter { name: name.to_owned(), kind }).collect(),
            function: 0,
            otherwise: None,
        });
        self.laters.records[index].function = self.later_block(&held, later.block, location);
        self.laters.records[index].otherwise =
            later.otherwise.map(|(block, location)| self.later_block(&held, block, location));

        let after = After { later: self.options.first_later + index as u32, values };
        let after = push(&mut self.code.lowered.function.afters, after);
        self.code.emit(Instr::After { amount, after });
    }

    /// The register of an input or a local.
    fn named(&mut self, form: Form<'a>) -> Reg {
        match form {
            Form::Local(local) => self.local(local),
            Form::Input(reg) => self.input(reg),
            _ => input::HOLDER,
        }
    }

    fn later_block(&mut self, held: &[Held<'a>], block: Block<'a>, location: Location) -> FunctionId {
        let options = Options { explains: false, location, ..self.options };
        let mut inner = Lowering::new(self.session, options, input::OF_RULE, self.laters);
        for &(_, kind, form) in held {
            match form {
                Form::Local(local) => {
                    let reg = inner.argument(kind, local.is_set.get());
                    inner.bind(local, reg);
                }
                Form::Input(outer) if outer != input::HOLDER => {
                    inner.inputs[usize::from(outer)] = inner.argument(kind, options.may_set(outer));
                }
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
