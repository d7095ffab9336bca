//! Lowers statements.

use ledger_vm::{
    format::{Act, Apply, At, Bill, Deal, Field, Instr, Make, Reg, Span, Type, input},
    math,
};

use super::{
    Lowering, Payment,
    builder::{Epochs, Label},
    expression::Destination,
};
use crate::{
    checked::{Action, ApplyArgument, Arm, Block, Damage, Form, Local, Terms, Value, as_set},
    syntax::ast::Connective,
};

impl<'a> Lowering<'a, '_> {
    /// A whole function's statements.
    pub fn body(&mut self, block: Block<'a>) {
        self.waiting = block.iter().any(|statement| matches!(statement.action, Action::Reach(..))).then(Vec::new);
        self.block(block);
        // This is how a bundle tells where a rule starts.
        self.code.location = self.options.location;
        self.code.push(Instr::End {});
    }

    pub fn block(&mut self, block: Block<'a>) {
        for (index, statement) in block.iter().enumerate() {
            if !self.code.reachable {
                return self.unreached(&block[index..]);
            }
            self.code.location = statement.location;
            match statement.action {
                Action::If(arms, otherwise) => self.conditional(arms, otherwise),
                Action::Repeat(count, block) => self.repeat(count, block),
                Action::Until(test, block) => self.until(test, block),
                Action::Each(query, block) => self.each(query, block),
                Action::Table { draws, value, bands } => self.table(draws, value, bands),
                Action::Weighted(bands, pos) => self.weighted_table(bands, pos),
                Action::Raise(raise) => self.raise(raise),
                Action::After(later) => self.after(later),
                Action::Do(parameters, arguments, block) => {
                    self.pass(parameters, arguments, self.options.explains);
                    self.block(block);
                }
                ref action => self.line(action),
            }
        }
    }

    /// A statement with no block.
    fn line(&mut self, action: &Action<'a>) {
        match *action {
            Action::Let(local, value) if local.slot.is_none() => {
                let mut binding = self.binding(local, value, self.options.explains);
                if !local.is_set.get() {
                    binding.reg = self.code.snapshot(binding.reg);
                }
                self.bindings.insert(local.id, binding);
            }
            Action::Let(local, value) | Action::Set(local, value) => {
                let reg = self.local(local);
                self.set(reg, value);
            }
            Action::SetInput(reg, value) => self.set(self.input(reg), value),
            Action::SetOwn { name, value, status, part } => {
                let reg = self.value(name);
                self.set(reg, value);
                self.code.emit(Instr::SetOwnPart { status, part, value: reg });
            }
            Action::Result(index, value) => self.store(value, Destination::Register(self.results[index])),
            Action::Effect(instr, values) => {
                let instr = self.fill(instr, values);
                self.code.emit(instr);
            }
            Action::Deal(damage) => self.deal(damage),
            Action::Apply { status, unit, arguments } => self.apply(status, unit, arguments),
            Action::Make { local, archetype, with } => self.make(local, archetype, with),
            Action::Act { actor, ability, at, site, repeats, terms } => {
                self.act(actor, ability, at, (site, repeats), terms)
            }
            Action::Choose(choice) => self.choice(choice),
            Action::This(local) => {
                let reg = self.code.define(Instr::This { to: 0 }, Type::Unit);
                self.code.lowered.function.used = Some(reg);
                self.bind(local, reg);
            }
            Action::Cancel => self.code.emit(Instr::Cancel {}),
            Action::Reach(distance, within) => self.reach(distance, within),
            Action::Require(test, reason) => self.require(test, reason),
            Action::Cost(pool, amount, Some(payer)) => {
                let bill = Bill { pool, amount: self.kept(amount), payer: self.kept(payer) };
                self.code.lowered.function.bills.push(bill);
            }
            Action::Cost(pool, amount, None) => {
                let amount = self.kept(amount);
                self.code.lowered.costs.push((pool, amount));
            }
            Action::Cooldown(unit, amount) => {
                self.code.lowered.cooldown = Some(Span { amount: self.kept(amount), unit })
            }
            Action::Pay => self.pay(),
            Action::If(..) | Action::Repeat(..) | Action::Each(..) | Action::Table { .. } | Action::Do(..) => {}
            Action::Until(..) | Action::Weighted(..) | Action::Raise(_) | Action::After(_) => {}
        }
    }

    /// A register that holds `value` whatever is `set` later.
    fn kept(&mut self, value: Value<'a>) -> Reg {
        let reg = self.value(value);
        self.code.snapshot(reg)
    }

    fn set(&mut self, reg: Reg, value: Value<'a>) {
        self.store(value, Destination::Register(reg));
        self.code.epochs.locals = self.code.next_epoch();
    }

    /// One of several blocks, of which only one runs. It starts from the present epochs, and leaves its own in `joined`.
    pub fn alternative(&mut self, block: Block<'a>, end: Label, joined: &mut Epochs) {
        let (mark, before) = (self.code.mark(), self.code.epochs);
        self.block(block);
        self.code.emit(Instr::Jump { label: end });
        self.code.forget_since(mark);
        *joined = joined.latest(std::mem::replace(&mut self.code.epochs, before));
    }

    fn conditional(&mut self, arms: &[Arm<'a>], otherwise: Block<'a>) {
        let end = self.code.label();
        let (mut joined, mut after_first_test) = (self.code.epochs, None);
        for arm in arms {
            let next = self.code.label();
            self.code.location = arm.location;
            self.branch(arm.test, false, next);
            after_first_test.get_or_insert(self.code.mark());
            self.alternative(arm.block, end, &mut joined);
            self.code.place(next);
        }
        self.alternative(otherwise, end, &mut joined);
        after_first_test.inspect(|&mark| self.code.forget_since(mark));
        self.code.place(end);
        self.code.epochs = joined;
    }

    fn deal(&mut self, damage: &Damage<'a>) {
        let (amount, victim) = (self.value(damage.amount), self.value(damage.victim));
        let dealer = match damage.dealer {
            Some(dealer) => self.value(dealer),
            None if self.options.setting.status().is_none() => self.bearer(),
            None if victim == input::HOLDER => self.input(input::SOURCE),
            // What a status deals to its own holder comes from its source, and here only the run can tell.
            None => {
                let test = self.code.compute(Instr::Same { to: 0, a: victim, b: input::HOLDER }, Type::Condition);
                let bearer = self.bearer();
                let (to, label) = (self.code.copy(bearer, Type::Unit, false), self.code.label());
                self.code.emit(Instr::JumpUnless { test, label });
                self.code.emit(Instr::Move { to, from: self.input(input::SOURCE) });
                self.code.place(label);
                to
            }
        };
        let tags = as_set([damage.tags, if damage.only { &[] } else { self.options.tags }].concat());
        let fixed = Deal { tags, past: damage.past.to_vec() };
        let deals = &mut self.code.lowered.function.deals;
        let deal = if deals.last() == Some(&fixed) { deals.len() as u16 - 1 } else { push(deals, fixed) };
        self.code.emit(match self.options.is_lent && !damage.only {
            true => Instr::DealFor { amount, victim, dealer, deal, thing: self.input(input::SOURCE) },
            false => Instr::Deal { amount, victim, dealer, deal },
        });
    }

    /// Whom what `holder` deals or applies comes from.
    fn bearer(&mut self) -> Reg {
        let unit = input::HOLDER;
        if self.options.may_be_thing { self.code.compute(Instr::Bearer { to: 0, unit }, Type::Unit) } else { unit }
    }

    fn apply(&mut self, status: u16, unit: Value<'a>, arguments: &[(ApplyArgument, Value<'a>)]) {
        let unit = self.value(unit);
        let (stacks, power) = (self.code.constant(Type::Number, math::ONE), self.code.constant(Type::Number, 0));
        let values =
            vec![0; arguments.iter().filter(|(argument, _)| matches!(argument, ApplyArgument::Value(_))).count()];
        let mut apply = Apply { status, span: None, stacks, power, values, source: None };
        for &(argument, value) in arguments {
            let amount = self.value(value);
            match argument {
                ApplyArgument::Span(unit) => apply.span = Some(Span { amount, unit }),
                ApplyArgument::Stacks => apply.stacks = amount,
                ApplyArgument::Power => apply.power = amount,
                ApplyArgument::Value(index) => apply.values[index] = amount,
                ApplyArgument::Source => apply.source = Some(amount),
            }
        }
        if apply.source.is_none() && self.options.may_be_thing {
            apply.source = Some(self.bearer());
        }
        let apply = push(&mut self.code.lowered.function.applies, apply);
        self.code.emit(Instr::Apply { unit, apply });
    }

    fn make(&mut self, local: &Local<'a>, archetype: u16, with: &[(Option<Field>, Value<'a>)]) {
        let mut make = Make { archetype, with: Vec::new(), place: None };
        for &(field, value) in with {
            let value = self.value(value);
            match field {
                Some(field) => make.with.push((field, value)),
                None => make.place = Some(value),
            }
        }
        let make = push(&mut self.code.lowered.function.makes, make);
        let to = self.declared(local);
        self.code.emit(Instr::Make { to, make });
    }

    /// The register of a local that one instruction is about to write.
    pub fn declared(&mut self, local: &Local<'a>) -> Reg {
        let kind = local.kind.unwrap_or(Type::Number);
        let to = if local.slot.is_some() { self.local(local) } else { self.code.fresh(kind, local.is_set.get()) };
        self.bind(local, to);
        to
    }

    fn act(
        &mut self,
        actor: Value<'a>,
        ability: u16,
        at: Option<Value<'a>>,
        (site, repeats): (u32, u32),
        terms: Terms<'a>,
    ) {
        let actor = self.value(actor);
        let at = match at {
            None => At::Nothing,
            Some(place) if place.kind == Some(Type::Place) => At::Place(self.value(place)),
            Some(unit) => At::Unit(self.value(unit)),
        };
        let this = terms.this.map(|thing| self.value(thing));
        let answers = terms.answers.iter().map(|&(question, answer)| (question, self.value(answer))).collect();
        let act = push(&mut self.code.lowered.function.acts, Act { ability, at, site, repeats, this, answers });
        self.code.emit(Instr::Act { actor, act });
    }

    fn reach(&mut self, distance: Value<'a>, within: Value<'a>) {
        let instr = self.fill(Instr::Reach { distance: 1, within: 0 }, &[within, distance]);
        self.code.emit(instr);
        for (require, location) in self.waiting.take().unwrap_or_default() {
            self.code.location = location;
            self.code.emit(require);
        }
    }

    fn require(&mut self, test: Value<'a>, reason: u16) {
        // Each part of an `and` refuses for the same reason, so the parts need no jumps between them.
        if let (Form::Logic(Connective::And, parts), true) =
            (test.form, self.options.optimize && self.waiting.is_none())
        {
            return parts.iter().for_each(|part| self.require(part, reason));
        }
        let test = self.kept(test);
        match &mut self.waiting {
            _ if self.code.known(test) == Some(1) => {}
            Some(waiting) => waiting.push((Instr::Require { test, reason }, self.code.location)),
            None => self.code.emit(Instr::Require { test, reason }),
        }
    }

    fn pay(&mut self) {
        self.code.emit(Instr::Pay {});
        self.is_in_head = false;
        if !self.code.lowered.costs.is_empty()
            || !self.code.lowered.function.bills.is_empty()
            || self.options.payment == Payment::AlwaysRunsRules
        {
            self.code.epochs.state = self.code.next_epoch();
            if self.options.payment != Payment::Quiet {
                self.code.epochs.space = self.code.next_epoch();
            }
        }
    }
}

/// Adds to a side table. Each entry is an operation, so the limit on those keeps its index within an operand.
pub(super) fn push<T>(table: &mut Vec<T>, entry: T) -> u16 {
    table.push(entry);
    table.len() as u16 - 1
}
