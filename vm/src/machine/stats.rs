//! Writing stats, and settling what is computed from stats and pools.

use super::{Driver, Machine, queue::Context};
use crate::link::{Column, Hooks, Max, RuleSet};
use crate::semantics::{Flow, put_pool};
use crate::state::{Slot, Store};
use crate::{format::ModifierKind, math};

/// A stat's parts, as far as they have been gathered.
struct Totals {
    sum: i64,
    boost: i64,
    has_scales: bool,
}

impl<'a, D: Driver> Machine<'a, D> {
    /// Recomputes what reads a column, and says whether that has emptied the life pool.
    #[inline(never)]
    pub(super) fn settle_readers(&mut self, unit: Slot, column: Column) -> Flow<bool> {
        self.unsettle(&self.program.layout.readers[usize::from(column)]);
        self.settle(unit)
    }

    #[inline(never)]
    pub fn set_base(&mut self, unit: Slot, stat: u16, value: i64, killer: Slot) -> Flow {
        if !self.store.is_alive(unit) {
            return Ok(());
        }
        let layout = &self.program.layout;
        let changed =
            if self.put_base(unit, stat, value) == stat { &layout.readers[usize::from(stat)] } else { &[stat][..] };
        self.unsettle(changed);
        self.settle_and_check(unit, killer)
    }

    /// Writes a base that is no longer the archetype's, and gives its column.
    pub(super) fn put_base(&mut self, unit: Slot, stat: u16, value: i64) -> Column {
        let layout = &self.program.layout;
        let (base, (overrides, bit)) = (layout.bases[usize::from(stat)], layout.override_bit(stat));
        self.store.set_cell(unit, base, math::stored(value));
        self.store.mark(unit, overrides, bit);
        base
    }

    /// Marks stats and pools for the next `settle`.
    pub fn unsettle(&mut self, columns: &[Column]) {
        for &column in columns {
            let rank = usize::from(self.program.layout.ranks[usize::from(column)]);
            while self.work.unsettled.len() <= rank / 64 {
                self.work.unsettled.push(0);
            }
            self.work.unsettled[rank / 64] |= 1 << (rank % 64);
        }
    }

    /// Marks all that a status's coming, going or changing can affect.
    #[inline(always)]
    pub(super) fn unsettle_status(&mut self, status: u16) {
        let program = self.program;
        let rules = &program.status_rules[usize::from(status)];
        rules.modifiers.iter().for_each(|modifier| self.unsettle(&[modifier.stat]));
        rules.read_tags.iter().for_each(|&tag| self.unsettle(&program.layout.tag_readers[usize::from(tag)]));
    }

    /// Recomputes what is marked, in dependency order, and whatever that changes in turn. Says whether that has emptied
    /// the life pool.
    #[inline(always)]
    pub fn settle(&mut self, unit: Slot) -> Flow<bool> {
        if self.work.unsettled.is_empty() { Ok(false) } else { self.settle_marked(unit) }
    }

    #[inline(never)]
    fn settle_marked(&mut self, unit: Slot) -> Flow<bool> {
        let (mut word, mut is_emptied) = (0, false);
        while let Some(bits) = self.work.unsettled.get_mut(word) {
            if *bits == 0 {
                word += 1;
                continue;
            }
            let rank = word * 64 + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            is_emptied |= self.recompute(unit, self.program.layout.order[rank])?;
        }
        self.work.unsettled.clear();
        Ok(is_emptied)
    }

    #[inline(always)]
    fn recompute(&mut self, unit: Slot, column: Column) -> Flow<bool> {
        let (program, old, mut is_emptied) = (self.program, self.store.cell(unit, column), false);
        match column.checked_sub(program.catalog.stats.len() as Column) {
            Some(pool) => {
                let layout = program.pool(pool);
                if let Max::Kept(kept) = layout.max {
                    let max = self.evaluate(program.catalog.pools[usize::from(pool)].max, unit, Context::default())?;
                    self.store.set_cell(unit, kept, layout.portion(math::stored(max)));
                }
                let max = self.store.pool_max(program, unit, pool);
                is_emptied = old > max && put_pool(self, unit.into(), layout, [old, max])? != 0;
            }
            None => {
                let new = self.compute_stat(unit, column)?;
                if new == old {
                    return Ok(false);
                }
                self.store.set_cell(unit, column, new);
            }
        }
        self.unsettle(&program.layout.readers[usize::from(column)]);
        Ok(is_emptied)
    }

    #[inline(always)]
    fn compute_stat(&mut self, unit: Slot, index: u16) -> Flow<i64> {
        let stat = &self.program.catalog.stats[usize::from(index)];
        let base = self.store.cell(unit, self.program.layout.bases[usize::from(index)]);
        let derived = stat.formula.map_or(Ok(0), |formula| self.evaluate(formula, unit, Context::default()))?;
        let mut totals = Totals { sum: math::add(base, derived), boost: 0, has_scales: false };
        self.visit_modifiers(unit, index, |_, kind, value| match kind {
            ModifierKind::Add => totals.sum = math::add(totals.sum, value),
            ModifierKind::Boost => totals.boost = math::add(totals.boost, value),
            ModifierKind::Scale => totals.has_scales = true,
        })?;
        let mut value = math::mul(totals.sum, math::add(math::ONE, totals.boost));
        if totals.has_scales {
            self.visit_modifiers(unit, index, |_, kind, factor| {
                value = if kind == ModifierKind::Scale { math::mul(value, factor) } else { value };
            })?;
        }
        let value = if stat.whole { math::cut(value) } else { value };
        Ok(math::stored(value.max(stat.min.unwrap_or(i64::MIN)).min(stat.max.unwrap_or(i64::MAX))))
    }

    /// Gives the status (`None` for the archetype), kind and value of each modifier of a stat, in rule order.
    pub fn visit_modifiers(
        &mut self,
        unit: Slot,
        stat: u16,
        mut visit: impl FnMut(Option<u16>, ModifierKind, i64),
    ) -> Flow {
        if !self.store.header(unit).hooks.any(Hooks::MODIFIERS) {
            return Ok(());
        }
        for position in 0..1 + self.store.held(unit).len() {
            let (rules, status) = self.rules_at(unit, position);
            for modifier in rules.modifiers_of(stat) {
                let value = match modifier.constant {
                    Some(value) => value,
                    None => {
                        self.evaluate(modifier.function, unit, self.context_at(unit, position, Context::default()))?
                    }
                };
                visit(status, modifier.kind, value);
            }
        }
        Ok(())
    }

    /// The rules at a position in rule order, for loops that run code and so can't borrow the unit's statuses.
    #[inline(always)]
    pub(super) fn rules_at(&self, unit: Slot, position: usize) -> (&'a RuleSet, Option<u16>) {
        match position.checked_sub(1).map(|at| self.store.statuses(unit)[at].status) {
            Some(status) => (&self.program.status_rules[usize::from(status)], Some(status)),
            None => (&self.program.archetype_rules[usize::from(self.store.header(unit).archetype)], None),
        }
    }

    #[inline(always)]
    pub(super) fn context_at(&self, unit: Slot, position: usize, context: Context) -> Context {
        context.within(&self.store, position.checked_sub(1).map(|at| &self.store.statuses(unit)[at]))
    }
}
