//! Writing stats, and settling what is computed from stats and pools.

use super::{Driver, Machine, queue::Context};
use crate::link::{Column, Hooks, Max, RuleSet, cost};
use crate::semantics::{Engine, Flow, put_pool};
use crate::{format::ModifierKind as Kind, math, state::Slot, state::Store};

impl<'a, D: Driver> Machine<'a, D> {
    /// Recomputes what reads a column, and says whether that has emptied the life pool.
    pub(super) fn settle_readers(&mut self, unit: Slot, column: Column) -> Flow<bool> {
        self.unsettle(&self.program.layout.readers[usize::from(column)]);
        self.settle(unit)
    }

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
        let value = self.storable(unit, value);
        self.store.set_cell(unit, base, value);
        self.store.mark(unit, overrides, bit);
        base
    }

    /// Marks stats and pools for the next `settle`.
    pub fn unsettle(&mut self, columns: &[Column]) {
        self.work.allowance -= columns.len() as i64;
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

    fn recompute(&mut self, unit: Slot, column: Column) -> Flow<bool> {
        self.charge(cost::ROUTINE)?;
        self.weigh(unit.into())?;
        let (program, old, mut is_emptied) = (self.program, self.store.cell(unit, column), false);
        match column.checked_sub(program.catalog.stats.len() as Column) {
            Some(pool) => {
                let layout = program.pool(pool);
                if let Max::Kept(kept) = layout.max {
                    let formula = program.catalog.pools[usize::from(pool)].max;
                    let max = self.evaluate(formula, unit, Context::default())?;
                    if max > math::STORED_LIMIT {
                        self.note_capped(unit, max, math::STORED_LIMIT, Some(program.line_of(formula)));
                    }
                    self.store.set_cell(unit, kept, layout.portion(math::stored(max)));
                }
                let max = self.store.pool_max(program, unit, pool);
                is_emptied = old > max && put_pool(self, (layout, unit.into()), old, max)? != 0;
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

    fn compute_stat(&mut self, unit: Slot, index: u16) -> Flow<i64> {
        let stat = &self.program.catalog.stats[usize::from(index)];
        let base = self.store.cell(unit, self.program.layout.bases[usize::from(index)]);
        let derived = stat.formula.map_or(Ok(0), |formula| self.evaluate(formula, unit, Context::default()))?;
        let (mut sum, mut boost, mut has_scales) = (math::add(base, derived), 0, false);
        self.visit_modifiers(unit, index, |_, kind, value| match kind {
            Kind::Add => sum = math::add(sum, value),
            Kind::Boost => boost = math::add(boost, value),
            Kind::Scale => has_scales = true,
        })?;
        let mut value = math::mul(sum, math::add(math::ONE, boost));
        if has_scales {
            self.visit_modifiers(unit, index, |_, kind, factor| {
                value = if kind == Kind::Scale { math::mul(value, factor) } else { value };
            })?;
        }
        let value = if stat.whole { math::cut(value) } else { value };
        let value = value.max(stat.min.unwrap_or(i64::MIN)).min(stat.max.unwrap_or(i64::MAX));
        if math::stored(value) != value {
            self.note_capped_stat(unit, index, value);
        }
        Ok(math::stored(value))
    }

    /// Gives `to` the status (`None` for the archetype), kind and value of each modifier of a stat, in rule order.
    pub fn visit_modifiers(&mut self, unit: Slot, stat: u16, mut to: impl FnMut(Option<u16>, Kind, i64)) -> Flow {
        if !self.store.header(unit).hooks.any(Hooks::MODIFIERS) {
            return Ok(());
        }
        for position in 0..1 + self.store.held(unit).len() {
            let (rules, status) = self.rules_at(unit, position);
            for modifier in rules.modifiers_of(stat) {
                let context = self.context_at(unit, position, Context::default());
                let value = modifier.constant.map_or_else(|| self.evaluate(modifier.function, unit, context), Ok)?;
                to(status, modifier.kind, value);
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
