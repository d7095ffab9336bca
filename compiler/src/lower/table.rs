//! Lowers `outcome` tables.

use ledger_vm::format::{self, Instr, Location, Reg, Table, Type};

use super::{Lowering, statement::push, terms::Leaf};
use crate::{
    checked::{Band, Value},
    limits,
    syntax::{Pos, ast::Comparison},
};

impl<'a> Lowering<'a, '_> {
    pub fn table(&mut self, draws: bool, value: Value<'a>, bands: &[Band<'a>]) {
        let (value, location) = (self.value(value), self.code.location);
        let mut rows = Vec::with_capacity(bands.len());
        for band in bands {
            self.code.location = band.location;
            let (bound, terms) = match band.bound {
                Some(bound) if self.options.explains => {
                    let sum = self.explained(bound);
                    (Some(sum.reg), self.terms(&sum.terms))
                }
                bound => (bound.map(|bound| self.value(bound)), Vec::new()),
            };
            rows.push(format::Band { name: band.name, bound, label: self.code.label(), terms });
        }
        self.enter(draws, value, rows, bands, location);
    }

    /// A table out of the sum of the weights, in which each bound is the sum down to its band.
    pub fn weighted_table(&mut self, bands: &[Band<'a>], pos: Pos) {
        let (zero, location) = (self.code.constant(Type::Number, 0), self.code.location);
        let (mut total, mut leaves, mut rows) = (zero, Vec::new(), Vec::with_capacity(bands.len()));
        for (band, written) in bands.iter().filter_map(|band| Some((band, band.bound?))) {
            self.code.location = band.location;
            let a = self.value(written);
            let a = self.code.compute(Instr::Max { to: 0, a, b: zero }, Type::Number);
            let weight = self.code.compute(Instr::Floor { to: 0, a }, Type::Number);
            if leaves.len() == limits::TERMS {
                leaves = vec![Leaf::added(pos, total)];
            }
            leaves.push(Leaf::added(written.pos, weight));
            total = self.code.compute(Instr::Add { to: 0, a: total, b: weight }, Type::Number);
            let bound = Some(total).filter(|_| rows.len() + 1 < bands.len());
            let terms = if self.options.explains && bound.is_some() { self.terms(&leaves) } else { Vec::new() };
            rows.push(format::Band { name: band.name, bound, label: self.code.label(), terms });
        }
        let past = self.code.label();
        self.code.location = location;
        self.jump_on(total, Comparison::AtMost, zero, past);
        if self.code.reachable {
            self.enter(true, total, rows, bands, location);
        } else {
            bands.iter().for_each(|band| self.unreached(band.block));
        }
        self.code.place(past);
    }

    /// Enters the band that `value` falls in, or that a draw out of it does.
    fn enter(&mut self, draws: bool, value: Reg, rows: Vec<format::Band>, bands: &[Band<'a>], location: Location) {
        let labels: Vec<_> = rows.iter().map(|row| row.label).collect();
        let table = push(&mut self.code.lowered.function.tables, Table { bands: rows });
        self.code.location = location;
        self.code.emit(if draws {
            Instr::DrawTable { size: value, table }
        } else {
            Instr::ValueTable { value, table }
        });
        let (end, mut joined) = (self.code.label(), self.code.epochs);
        for (band, label) in bands.iter().zip(labels) {
            self.code.place(label);
            self.code.location = band.location;
            self.alternative(band.block, end, &mut joined);
        }
        self.code.place(end);
        self.code.epochs = joined;
    }
}
