//! Lowers values and conditions.

use ledger_vm::{
    format::{Instr, Operand, Reg, Type},
    math,
};

use super::{Binding, Lowering, builder::Label};
use crate::{
    checked::{Form, Local, Value},
    fold,
    syntax::ast::{Comparison, Connective},
};

/// Where a value is wanted.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    Register(Reg),
    Return,
}

/// Only a function with no mistakes is lowered, so every value has a type.
pub(super) fn type_of(value: Value<'_>) -> Type {
    value.kind.unwrap_or(Type::Number)
}

impl<'a> Lowering<'a, '_> {
    /// A register that holds `value`. It may be a local's own, so it is only good until the next statement.
    pub fn value(&mut self, value: Value<'a>) -> Reg {
        let kind = type_of(value);
        match value.form {
            _ if let Some(constant) = self.known(value) => self.code.constant(kind, constant),
            Form::Literal => self.code.constant(kind, value.constant.unwrap_or(0)),
            Form::Input(reg) => self.input(reg),
            Form::Local(local) => self.local(local),
            Form::Apply(instr, operands) => {
                let instr = self.fill(instr, operands);
                self.code.compute(instr, kind)
            }
            Form::Chain(first, rest) => {
                let mut left = self.value(first);
                for &(operator, operand) in rest {
                    let right = self.value(operand);
                    left = self.code.compute(fold::arithmetic(operator, left, right), kind);
                }
                left
            }
            Form::Compare(a, comparison, b) => self.compare(a, comparison, b),
            Form::Not(inner) => {
                let a = self.value(inner);
                self.code.compute(Instr::Not { to: 0, a }, kind)
            }
            Form::Logic(connective, operands) => self.logic(connective, operands),
            Form::If(..) | Form::Pick(..) => {
                let to = self.code.fresh(kind, false);
                self.store(value, Destination::Register(to));
                to
            }
            Form::Call(parameters, arguments, body) => {
                self.pass(parameters, arguments, false);
                self.value(body)
            }
            Form::Aggregate(query, aggregate) => self.aggregate(query, aggregate),
            Form::Dice(count, die) => self.dice(count, die),
        }
    }

    fn known(&self, value: Value<'a>) -> Option<i64> {
        value.constant.filter(|_| self.options.optimize)
    }

    /// Runs `values` in order, and puts their registers where `instr` has their indices.
    pub fn fill(&mut self, instr: Instr, values: &[Value<'a>]) -> Instr {
        let mut regs = [0; 3];
        for (reg, value) in regs.iter_mut().zip(values) {
            *reg = self.value(value);
        }
        instr.map_operands(
            |kind, operand| if matches!(kind, Operand::In(_)) { regs[usize::from(operand)] } else { operand },
        )
    }

    pub fn input(&self, input: Reg) -> Reg {
        self.inputs[usize::from(input)]
    }

    pub fn local(&mut self, local: &Local<'a>) -> Reg {
        if let Some(binding) = self.bindings.get(&local.id) {
            return binding.reg;
        }
        // Only a play's variable has no binding when it is first met.
        let reg = self.code.fresh(local.kind.unwrap_or(Type::Number), true);
        self.variables.push(reg);
        self.code.lowered.slots.extend(local.slot);
        self.bind(local, reg);
        reg
    }

    pub fn bind(&mut self, local: &Local<'a>, reg: Reg) {
        self.bindings.insert(local.id, Binding { reg, terms: Vec::new() });
    }

    /// Runs each argument once, and then binds the parameters, which an argument's own call may also have bound.
    pub fn pass(&mut self, parameters: &[&Local<'a>], arguments: &[Value<'a>], explained: bool) {
        let mut bindings = Vec::with_capacity(arguments.len());
        for (parameter, argument) in parameters.iter().zip(arguments) {
            bindings.push(self.binding(parameter, argument, explained));
        }
        self.bindings.extend(parameters.iter().map(|parameter| parameter.id).zip(bindings));
    }

    /// What `local` stands for when it starts as `value`.
    pub fn binding(&mut self, local: &Local<'a>, value: Value<'a>, explained: bool) -> Binding {
        if local.is_set.get() {
            let reg = self.code.fresh(type_of(value), true);
            self.store(value, Destination::Register(reg));
            Binding { reg, terms: Vec::new() }
        } else if explained && value.kind == Some(Type::Number) {
            self.explained(value)
        } else {
            Binding { reg: self.value(value), terms: Vec::new() }
        }
    }

    /// Puts `value` in `destination`, which is written last, so that `value` may read it.
    pub fn store(&mut self, value: Value<'a>, destination: Destination) {
        match value.form {
            Form::If(arms, otherwise) if self.known(value).is_none() => {
                self.choose(arms.len(), destination, otherwise, &mut |lowering, index, next| {
                    lowering.branch(arms[index].0, false, next);
                    arms[index].1
                });
            }
            Form::Pick(index, choices) if self.known(value).is_none() => {
                let (picked, last) = (self.value(index), choices.len() - 1);
                self.choose(last, destination, choices[last], &mut |lowering, index, next| {
                    let bound = lowering.code.constant(Type::Number, (index as i64 + 1) * math::ONE);
                    lowering.jump_on(picked, Comparison::AtLeast, bound, next);
                    choices[index]
                });
            }
            Form::Call(parameters, arguments, body) => {
                self.pass(parameters, arguments, false);
                self.store(body, destination);
            }
            _ => {
                let from = self.value(value);
                self.code.emit(match destination {
                    Destination::Register(to) => Instr::Move { to, from },
                    Destination::Return => Instr::Return { value: from },
                });
            }
        }
    }

    /// Stores the first of `count` choices that isn't skipped. `test` jumps to its label to skip one, and gives it.
    fn choose(
        &mut self,
        count: usize,
        destination: Destination,
        otherwise: Value<'a>,
        test: &mut dyn FnMut(&mut Self, usize, Label) -> Value<'a>,
    ) {
        let end = self.code.label();
        let mut after_first_test = None;
        for index in 0..count {
            let next = self.code.label();
            let choice = test(self, index, next);
            let mark = self.code.mark();
            after_first_test.get_or_insert(mark);
            self.store(choice, destination);
            self.code.emit(Instr::Jump { label: end });
            self.code.forget_since(mark);
            self.code.place(next);
        }
        self.store(otherwise, destination);
        after_first_test.inspect(|&mark| self.code.forget_since(mark));
        self.code.place(end);
    }

    fn compare(&mut self, left: Value<'a>, comparison: Comparison, right: Value<'a>) -> Reg {
        let (to, a, b) = (0, self.value(left), self.value(right));
        let instr = match (type_of(left), comparison) {
            (Type::Condition, _) => return self.same_truth(a, b, comparison == Comparison::Equal),
            (Type::Unit, _) => Instr::Same { to, a, b },
            (_, Comparison::Equal | Comparison::Unequal) => Instr::Equal { to, a, b },
            (_, Comparison::Less) => Instr::Less { to, a, b },
            (_, Comparison::AtMost) => Instr::AtMost { to, a, b },
            (_, Comparison::Greater) => Instr::Less { to, a: b, b: a },
            (_, Comparison::AtLeast) => Instr::AtMost { to, a: b, b: a },
        };
        let a = self.code.compute(instr, Type::Condition);
        if comparison == Comparison::Unequal { self.code.compute(Instr::Not { to, a }, Type::Condition) } else { a }
    }

    /// Whether two conditions agree, or differ: `b`, turned over for one value of `a`.
    fn same_truth(&mut self, test: Reg, b: Reg, agree: bool) -> Reg {
        let (to, label) = (self.code.copy(b, Type::Condition, false), self.code.label());
        self.code.emit(if agree { Instr::JumpIf { test, label } } else { Instr::JumpUnless { test, label } });
        self.code.emit(Instr::Not { to, a: b });
        self.code.place(label);
        to
    }

    fn logic(&mut self, connective: Connective, operands: &[Value<'a>]) -> Reg {
        let (test, label) = (self.code.fresh(Type::Condition, false), self.code.label());
        self.store(operands[0], Destination::Register(test));
        let mark = self.code.mark();
        for operand in &operands[1..] {
            self.code.emit(if connective == Connective::And {
                Instr::JumpUnless { test, label }
            } else {
                Instr::JumpIf { test, label }
            });
            self.store(operand, Destination::Register(test));
        }
        self.code.forget_since(mark);
        self.code.place(label);
        test
    }

    /// Goes to `label` if `test` comes out as `when`.
    pub fn branch(&mut self, test: Value<'a>, when: bool, label: Label) {
        match test.form {
            _ if !self.options.optimize => self.branch_on_value(test, when, label),
            Form::Not(inner) => self.branch(inner, !when, label),
            Form::Compare(a, comparison, b) if a.kind == Some(Type::Number) => {
                let (a, b) = (self.value(a), self.value(b));
                self.jump_on(a, if when { comparison } else { opposite(comparison) }, b, label);
            }
            Form::Compare(a, Comparison::Unequal, b) => {
                let same = self.compare(a, Comparison::Equal, b);
                self.jump_if(same, !when, label);
            }
            Form::Logic(connective, operands) => self.branch_on_logic(connective, operands, when, label),
            Form::Call(parameters, arguments, body) => {
                self.pass(parameters, arguments, false);
                self.branch(body, when, label);
            }
            _ => self.branch_on_value(test, when, label),
        }
    }

    fn branch_on_logic(&mut self, connective: Connective, operands: &[Value<'a>], when: bool, label: Label) {
        // The value of an operand that settles the whole, and where that leads.
        let settles = connective == Connective::Or;
        let past = self.code.label();
        let settled = if settles == when { label } else { past };
        let mut after_first = None;
        for operand in &operands[..operands.len() - 1] {
            self.branch(operand, settles, settled);
            after_first.get_or_insert(self.code.mark());
        }
        self.branch(operands[operands.len() - 1], when, label);
        after_first.inspect(|&mark| self.code.forget_since(mark));
        self.code.place(past);
    }

    fn branch_on_value(&mut self, test: Value<'a>, when: bool, label: Label) {
        let test = self.value(test);
        self.jump_if(test, when, label);
    }

    fn jump_if(&mut self, test: Reg, when: bool, label: Label) {
        match self.code.known(test) {
            Some(holds) if (holds != 0) == when => self.code.emit(Instr::Jump { label }),
            Some(_) => {}
            None if when => self.code.emit(Instr::JumpIf { test, label }),
            None => self.code.emit(Instr::JumpUnless { test, label }),
        }
    }

    pub fn jump_on(&mut self, a: Reg, comparison: Comparison, b: Reg, label: Label) {
        let instr = match (self.code.known(a).zip(self.code.known(b)), comparison) {
            (Some((a, b)), _) if fold::compare(a, comparison, b) => Instr::Jump { label },
            (Some(_), _) => return,
            (None, Comparison::Equal) => Instr::JumpEqual { a, b, label },
            (None, Comparison::Unequal) => Instr::JumpUnequal { a, b, label },
            (None, Comparison::Less) => Instr::JumpLess { a, b, label },
            (None, Comparison::AtMost) => Instr::JumpAtMost { a, b, label },
            (None, Comparison::Greater) => Instr::JumpLess { a: b, b: a, label },
            (None, Comparison::AtLeast) => Instr::JumpAtMost { a: b, b: a, label },
        };
        self.code.emit(instr);
    }
}

fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::Unequal,
        Comparison::Unequal => Comparison::Equal,
        Comparison::Less => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Greater,
        Comparison::Greater => Comparison::AtMost,
        Comparison::AtLeast => Comparison::Less,
    }
}
