//! Lowers queries and loops.

use ledger_vm::format::{Instr, Reg, Type};

use super::{Lowering, builder::Label, expression::Destination};
use crate::checked::{Aggregate, Block, Query, Value};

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
        self.open(query);
        self.filter(query);
        let unit = self.code.fresh(Type::Unit, query.unit.is_set.get());
        self.bind(query.unit, unit);
        self.looping(|exit| Instr::Each { unit, exit }, |lowering, _| lowering.passes(block));
        self.code.emit(Instr::EndQuery {});
    }

    pub fn aggregate(&mut self, query: &Query<'a>, aggregate: Aggregate<'a>) -> Reg {
        let (zero, none) = (self.code.constant(Type::Number, 0), self.code.constant(Type::Unit, 0));
        if !self.code.reachable {
            return if matches!(aggregate, Aggregate::Count | Aggregate::Sum(_)) { zero } else { none };
        }
        self.open(query);
        let result = match aggregate {
            Aggregate::Count => {
                self.filter(query);
                self.code.define(Instr::Count { to: 0 }, Type::Number)
            }
            Aggregate::Random => {
                self.filter(query);
                self.code.define(Instr::Random { to: 0 }, Type::Unit)
            }
            Aggregate::Sum(by) => {
                let total = self.code.copy(zero, Type::Number, false);
                self.gather(query, by, &|_, b| Instr::Add { to: total, a: total, b });
                total
            }
            Aggregate::Last => {
                let to = self.code.copy(none, Type::Unit, false);
                self.scan(query, |lowering, from, next| {
                    query.filter.inspect(|filter| lowering.branch(filter, false, next));
                    lowering.code.emit(Instr::Move { to, from });
                });
                to
            }
            Aggregate::Lowest(by) | Aggregate::Highest(by) => {
                let (best, record) =
                    (self.code.copy(none, Type::Unit, false), self.code.copy(zero, Type::Number, false));
                self.gather(query, by, &|unit, by| match aggregate {
                    Aggregate::Lowest(_) => Instr::Lowest { best, record, unit, by },
                    _ => Instr::Highest { best, record, unit, by },
                });
                best
            }
        };
        self.code.emit(Instr::EndQuery {});
        result
    }

    fn open(&mut self, query: &Query<'a>) {
        let relation = query.relation as u16;
        let instr = match query.within {
            Some((within, around)) => self.fill(Instr::QueryNear { relation, around: 1, within: 0 }, &[within, around]),
            None => Instr::Query { relation },
        };
        self.code.emit(instr);
    }

    fn scan(&mut self, query: &Query<'a>, body: impl FnOnce(&mut Self, Reg, Label)) {
        let unit = self.code.fresh(Type::Unit, false);
        self.bind(query.unit, unit);
        self.looping(|exit| Instr::Scan { unit, exit }, |lowering, next| body(lowering, unit, next));
    }

    /// Drops the units that fail the query's `where`.
    fn filter(&mut self, query: &Query<'a>) {
        if let Some(filter) = query.filter {
            self.scan(query, |lowering, _, next| {
                lowering.branch(filter, true, next);
                lowering.code.emit(Instr::Reject {});
            });
        }
    }

    /// Hands each unit that passes the query's `where`, and its `by`, to `take`.
    fn gather(&mut self, query: &Query<'a>, by: Value<'a>, take: &dyn Fn(Reg, Reg) -> Instr) {
        self.scan(query, |lowering, unit, next| {
            query.filter.inspect(|filter| lowering.branch(filter, false, next));
            let by = lowering.value(by);
            lowering.code.emit(take(unit, by));
        });
    }
}
