//! Values that were too large to store. They are kept at the limit, as the language says, but not in silence.

use super::{Driver, Machine};
use crate::format::{FunctionId, Location};
use crate::{log::Entry, log::EventKind, math, state::Slot, state::Store};

impl<D: Driver> Machine<'_, D> {
    /// A value as `unit` stores it. The line is the one that [`Routine::AtLine`](crate::semantics::Routine) was told of.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn storable(&mut self, unit: Slot, value: i64) -> i64 {
        if math::stored(value) != value {
            self.note_capped(unit, value, math::STORED_LIMIT, self.work.line);
        }
        math::stored(value)
    }

    /// Notes an amount that is too large to store, unless the pool's own max holds it back first.
    #[cold]
    pub(super) fn cap_pool(&mut self, unit: Slot, pool: u16, amount: i64, line: Option<Location>) {
        if amount > math::STORED_LIMIT && self.store.pool_max(self.program, unit, pool) == math::STORED_LIMIT {
            self.note_capped(unit, amount, math::STORED_LIMIT, line);
        }
    }

    #[cold]
    pub fn note_capped(&mut self, unit: Slot, wanted: i64, limit: i64, line: Option<Location>) {
        self.store.note_capped(line, limit);
        let line = line.map_or(0, |line| i64::from(line.file) << 32 | i64::from(line.line));
        let is_coordinate = u16::from(limit == math::COORDINATE_LIMIT);
        self.log(EventKind::Capped, unit, |_, unit| Entry::new(is_coordinate, unit, wanted, line));
    }

    /// A computed stat is put down to its last modifier, or else to its formula.
    #[cold]
    pub(super) fn note_capped_stat(&mut self, unit: Slot, stat: u16, wanted: i64) {
        let program = self.program;
        let modifiers = self.store.rules(program, unit).flat_map(|(rules, _)| rules.modifiers_of(stat));
        let last: Option<FunctionId> = modifiers.last().map(|modifier| modifier.rule.function);
        let line = last.or(program.catalog.stats[usize::from(stat)].formula).map(|function| program.line_of(function));
        self.note_capped(unit, wanted, math::STORED_LIMIT, line);
    }
}
