//! Lowers queries, loops and choices.

use std::ops::Deref;

use ledger_vm::{
    format::{Among, Choice, Instr, Reg, Type},
    math,
};

use super::{Lowering, builder::Label, expression::Destination, statement::push};
use crate::{
    checked::{self, Aggregate, Block, Query, Value},
    syntax::ast::Members,
};

/// A query whose members have been listed.
#[derive(Clone, Copy)]
struct Open<'q, 'a> {
    query: &'q Query<'a>,
    /// If they are cells, the place that they are counted from.
    cells_around: Option<Reg>,
}

impl<'a> Deref for Open<'_, 'a> {
    type Target = Query<'a>;

    fn deref(&self) -> &Query<'a> {
        self.query
    }
}

impl<'a> Lowering<'a, '_> {
    /// A loop. `head` makes its first instruction from its exit; `body` is given the label of its next pass.
    fn looping(&mut self, head: impl FnOnce(Label) -> Instr, body: impl FnOnce(&mut Self, Label)) {
        let [start, next, exit] = [(); 3].map(|()| self.code.label());
        let (mark, location) = (self.code.mark(), self.code.location);
        self.code.place(start);
        self.code.emit(head(exit));
        body(self, next);
        self.code.forget_since(mark);
        self.code.place(next);
        self.code.location = location;
        self.code.push(Instr::Loop { head: start });
        self.code.place(exit);
    }

    /// A loop's block. An earlier pass may have changed anything, so nothing read before the loop is shared in it.
    fn passes(&mut self, block: Block<'a>) {
        let epoch = self.code.next_epoch();
        (self.code.epochs.locals, self.code.epochs.state, self.code.epochs.space) = (epoch, epoch, epoch);
        self.block(block);
    }

    pub fn repeat(&mut self, count: Value<'a>, block: Block<'a>) {
        let count = self.value(count);
        let count = self.code.copy(count, Type::Number, true);
        self.looping(|exit| Instr::Repeat { count, exit }, |lowering, _| lowering.passes(block));
    }

    pub fn dice(&mut self, count: Value<'a>, die: Value<'a>) -> Reg {
        let (count, to) = (self.value(count), self.code.fresh(Type::Handful, false));
        if !self.code.reachable {
            return to;
        }
        let count = self.code.copy(count, Type::Number, true);
        self.code.emit(Instr::Dice { to, count });
        self.looping(
            |exit| Instr::Repeat { count, exit },
            |lowering, _| {
                let value = lowering.value(die);
                lowering.code.emit(Instr::AddDie { to, value });
            },
        );
        to
    }

    pub fn until(&mut self, done: Value<'a>, block: Block<'a>) {
        let (test, location) = (self.code.fresh(Type::Condition, true), self.code.location);
        self.store(done, Destination::Register(test));
        self.looping(
            |exit| Instr::Until { test, exit },
            |lowering, _| {
                lowering.passes(block);
                lowering.code.location = location;
                lowering.store(done, Destination::Register(test));
            },
        );
    }

    pub fn each(&mut self, query: &Query<'a>, block: Block<'a>) {
        let query = self.open(query);
        self.filter(query);
        let unit = self.code.fresh(query.members.kind(), query.unit.is_set.get());
        self.bind(query.unit, unit);
        let head = |exit| match query.cells_around {
            Some(around) => Instr::EachCell { cell: unit, exit, around },
            None => Instr::Each { unit, exit },
        };
        self.looping(head, |lowering, _| lowering.passes(block));
        self.code.emit(Instr::EndQuery {});
    }

    pub fn aggregate(&mut self, query: &Query<'a>, aggregate: Aggregate<'a>) -> Reg {
        let (zero, kind) = (self.code.constant(Type::Number, 0), query.members.kind());
        let none = self.code.constant(kind, if kind == Type::Place { math::NO_PLACE } else { 0 });
        if !self.code.reachable {
            return if matches!(aggregate, Aggregate::Count | Aggregate::Sum(_)) { zero } else { none };
        }
        let query = self.open(query);
        let result = match aggregate {
            Aggregate::Count => {
                self.filter(query);
                self.code.define(Instr::Count { to: 0 }, Type::Number)
            }
            Aggregate::Random => {
                self.filter(query);
                let of_cells = query.cells_around.map(|around| Instr::RandomCell { to: 0, around });
                self.code.define(of_cells.unwrap_or(Instr::Random { to: 0 }), kind)
            }
            Aggregate::Sum(by) => {
                let total = self.code.copy(zero, Type::Number, false);
                self.gather(query, by, &|_, b| Instr::Add { to: total, a: total, b });
                total
            }
            Aggregate::Last => {
                let to = self.code.copy(none, kind, false);
                self.scan(query, |lowering, from, next| {
                    query.filter.inspect(|filter| lowering.branch(filter, false, next));
                    lowering.code.emit(Instr::Move { to, from });
                });
                to
            }
            Aggregate::Lowest(by) | Aggregate::Highest(by) => {
                let (best, record) = (self.code.copy(none, kind, false), self.code.copy(zero, Type::Number, false));
                let is_lowest = matches!(aggregate, Aggregate::Lowest(_));
                match kind {
                    Type::Place => self.best_cell(query, by, is_lowest, [best, record]),
                    _ if is_lowest => self.gather(query, by, &|unit, by| Instr::Lowest { best, record, unit, by }),
                    _ => self.gather(query, by, &|unit, by| Instr::Highest { best, record, unit, by }),
                }
                best
            }
        };
        self.code.emit(Instr::EndQuery {});
        result
    }

    pub fn choice(&mut self, choice: &checked::Choice<'a>) {
        let (by, default) = (self.value(choice.by), choice.default.map(|default| self.value(default)));
        let (among, operands) = match choice.among {
            checked::Among::Numbers(values) => (Among::Numbers, values.map(|own| self.value(own)).into()),
            checked::Among::Points(values) => (Among::Points, values.map(|own| self.value(own)).into()),
            checked::Among::Conditions => (Among::Conditions, Vec::new()),
            checked::Among::Query(query) => {
                let query = self.open(query);
                self.filter(query);
                query.cells_around.map_or((Among::Units, Vec::new()), |around| (Among::Cells, vec![around]))
            }
        };
        let index = push(
            &mut self.code.lowered.function.choices,
            Choice { question: choice.question, among, operands, by, default },
        );
        let to = self.declared(choice.local);
        self.code.emit(Instr::Choose { to, choice: index });
        if self.is_in_head {
            let require = Instr::RequireFit { test: self.code.define(Instr::Fits { to: 0 }, Type::Condition) };
            match self.waiting.as_mut().filter(|_| !choice.is_nested) {
                Some(waiting) => waiting.push((require, self.code.location)),
                None => self.code.emit(require),
            }
        }
        if let checked::Among::Query(_) = choice.among {
            self.code.emit(Instr::EndQuery {});
        }
    }

    fn open<'q>(&mut self, query: &'q Query<'a>) -> Open<'q, 'a> {
        let range = query.within.map(|(within, around)| (self.value(within), self.value(around)));
        let (instr, cells_around) = match (query.members, range) {
            (Members::Units(relation), None) => (Instr::Query { relation: relation as u16 }, None),
            (Members::Units(relation), Some((within, around))) => {
                (Instr::QueryNear { relation: relation as u16, around, within }, None)
            }
            (Members::Things, None) => {
                let of_zone = query.zone.map(|(unit, zone)| Instr::QueryZone { unit: self.value(unit), zone });
                (of_zone.unwrap_or(Instr::QueryThings {}), None)
            }
            (Members::Things, Some((within, around))) => (Instr::QueryThingsNear { around, within }, None),
            (Members::Cells, range) => {
                let (within, around) = range.expect("a query over cells is checked to have a range");
                let around = self.code.snapshot(around);
                (Instr::QueryCells { around, within }, Some(around))
            }
        };
        self.code.emit(instr);
        Open { query, cells_around }
    }

    fn scan(&mut self, query: Open<'_, 'a>, body: impl FnOnce(&mut Self, Reg, Label)) {
        let unit = self.code.fresh(query.members.kind(), false);
        self.bind(query.unit, unit);
        let head = |exit| match query.cells_around {
            Some(around) => Instr::ScanCell { cell: unit, exit, around },
            None => Instr::Scan { unit, exit },
        };
        self.looping(head, |lowering, next| body(lowering, unit, next));
    }

    /// Leaves in `best` the first cell whose `by` is the lowest, or else the highest.
    fn best_cell(&mut self, query: Open<'_, 'a>, by: Value<'a>, is_lowest: bool, [best, record]: [Reg; 2]) {
        let [no, yes] = [0, 1].map(|holds| self.code.constant(Type::Condition, holds));
        let has_any = self.code.copy(no, Type::Condition, false);
        self.scan(query, |lowering, cell, next| {
            query.filter.inspect(|filter| lowering.branch(filter, false, next));
            let (by, wins) = (lowering.value(by), lowering.code.label());
            let (a, b) = if is_lowest { (record, by) } else { (by, record) };
            lowering.code.emit(Instr::JumpUnless { test: has_any, label: wins });
            lowering.code.emit(Instr::JumpAtMost { a, b, label: next });
            lowering.code.place(wins);
            for (to, from) in [(best, cell), (record, by), (has_any, yes)] {
                lowering.code.emit(Instr::Move { to, from });
            }
        });
    }

    /// Drops the units that fail the query's `where`.
    fn filter(&mut self, query: Open<'_, 'a>) {
        if let Some(filter) = query.filter {
            self.scan(query, |lowering, _, next| {
                lowering.branch(filter, true, next);
                lowering.code.emit(Instr::Reject {});
            });
        }
    }

    /// Hands each unit that passes the query's `where`, and its `by`, to `take`.
    fn gather(&mut self, query: Open<'_, 'a>, by: Value<'a>, take: &dyn Fn(Reg, Reg) -> Instr) {
        self.scan(query, |lowering, unit, next| {
            query.filter.inspect(|filter| lowering.branch(filter, false, next));
            let by = lowering.value(by);
            lowering.code.emit(take(unit, by));
        });
    }
}
