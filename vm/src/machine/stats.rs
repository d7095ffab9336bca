//! Writing stats and pools, and settling what is computed from them.

use super::{Context, Driver, Flow, Machine};
use crate::{
    Event, Number,
    bundle::{Column, Max},
    format::{ModifierKind, Rules},
    math,
    state::{NONE, Slot, Store},
};

/// A stat's parts, as far as they have been gathered.
struct Totals {
    sum: i64,
    boost: i64,
    has_scales: bool,
}

impl<'a, S: Store, D: Driver> Machine<'a, S, D> {
    #[inline]
    pub fn give_pool(&mut self, unit: Slot, pool: u16, amount: i64) -> Flow {
        let layout = self.program.pool(pool);
        self.set_pool(unit, pool, self.store.cell(unit, layout.column) + layout.portion(amount), NONE)
    }

    #[inline]
    pub fn take_pool(&mut self, unit: Slot, pool: u16, amount: i64, killer: Slot) -> Flow {
        self.lower_pool(unit, pool, self.program.pool(pool).portion(amount), killer)
    }

    /// Takes an amount that is already as the pool takes it.
    #[inline(always)]
    pub(super) fn lower_pool(&mut self, unit: Slot, pool: u16, amount: i64, killer: Slot) -> Flow {
        if self.store.is_alive(unit) {
            let held = self.store.cell(unit, self.program.pool(pool).column);
            self.write_pool(unit, pool, held, (held - amount).max(0))?;
            self.check_death(unit, killer)?;
        }
        Ok(())
    }

    #[inline]
    pub fn set_pool(&mut self, unit: Slot, pool: u16, value: i64, killer: Slot) -> Flow {
        if self.store.is_alive(unit) {
            let layout = self.program.pool(pool);
            let value = layout.portion(value).min(self.store.pool_max(self.program, unit, pool));
            self.write_pool(unit, pool, self.store.cell(unit, layout.column), value)?;
            self.check_death(unit, killer)?;
        }
        Ok(())
    }

    /// Changes a pool from `old` to a `new` that is within its bounds, and settles. Death is left to the caller.
    #[inline(always)]
    pub(super) fn write_pool(&mut self, unit: Slot, pool: u16, old: i64, new: i64) -> Flow {
        let column = self.put_pool(unit, pool, old, new);
        let readers = &self.program.layout.readers[usize::from(column)];
        if !readers.is_empty() && old != new {
            self.unsettle(readers);
            self.settle(unit)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn put_pool(&mut self, unit: Slot, pool: u16, old: i64, new: i64) -> Column {
        let column = self.program.pool(pool).column;
        self.store.set_cell(unit, column, new);
        self.work.emptied |= (new == 0) & (old > 0) & (self.program.layout.life == Some(column));
        self.log(|machine| {
            let (unit, pool) = (machine.store.handle(unit)?, machine.program.id(pool));
            (old != new && !machine.work.is_filling).then_some(Event::PoolChanged {
                unit,
                pool,
                from: Number(old),
                to: Number(new),
            })
        });
        column
    }

    pub fn shift_base(&mut self, unit: Slot, stat: u16, by: i64, killer: Slot) -> Flow {
        let base = self.store.cell(unit, self.program.layout.bases[usize::from(stat)]);
        self.set_base(unit, stat, base + by, killer)
    }

    pub fn set_base(&mut self, unit: Slot, stat: u16, value: i64, killer: Slot) -> Flow {
        if !self.store.is_alive(unit) {
            return Ok(());
        }
        let layout = &self.program.layout;
        let changed =
            if self.put_base(unit, stat, value) == stat { &layout.readers[usize::from(stat)] } else { &[stat][..] };
        self.unsettle(changed);
        self.settle(unit)?;
        self.check_death(unit, killer)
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
    #[inline]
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
    #[inline]
    pub(super) fn unsettle_status(&mut self, status: u16) {
        let program = self.program;
        let rules = &program.status(status).rules;
        rules.modifiers.iter().for_each(|modifier| self.unsettle(&[modifier.stat]));
        for &tag in rules.tags.iter().chain(&[program.catalog.tag_of_status(status)]) {
            self.unsettle(&program.layout.tag_readers[usize::from(tag)]);
        }
    }

    /// Recomputes what is marked, in dependency order, and whatever that changes in turn.
    #[inline]
    pub fn settle(&mut self, unit: Slot) -> Flow {
        let mut word = 0;
        while let Some(bits) = self.work.unsettled.get_mut(word) {
            if *bits == 0 {
                word += 1;
                continue;
            }
            let rank = word * 64 + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            self.recompute(unit, self.program.layout.order[rank])?;
        }
        self.work.unsettled.clear();
        Ok(())
    }

    fn recompute(&mut self, unit: Slot, column: Column) -> Flow {
        let program = self.program;
        let old = self.store.cell(unit, column);
        match column.checked_sub(program.catalog.stats.len() as Column) {
            Some(pool) => {
                let layout = program.pool(pool);
                if let Max::Kept(kept) = layout.max {
                    let max = self.evaluate(program.catalog.pools[usize::from(pool)].max, unit, Context::default())?;
                    self.store.set_cell(unit, kept, layout.portion(math::stored(max)));
                }
                let max = self.store.pool_max(program, unit, pool);
                if old > max {
                    self.put_pool(unit, pool, old, max);
                }
            }
            None => {
                let new = self.compute_stat(unit, column)?;
                if new == old {
                    return Ok(());
                }
                self.store.set_cell(unit, column, new);
            }
        }
        self.unsettle(&program.layout.readers[usize::from(column)]);
        Ok(())
    }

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
    #[inline]
    pub fn visit_modifiers(
        &mut self,
        unit: Slot,
        stat: u16,
        mut visit: impl FnMut(Option<u16>, ModifierKind, i64),
    ) -> Flow {
        for position in 0..=self.store.held(unit).len() {
            let (rules, status) = self.rules_at(unit, position);
            for modifier in rules.modifiers.iter().filter(|modifier| modifier.stat == stat) {
                let context = self.context_at(unit, position, Context::default());
                visit(status, modifier.kind, self.evaluate(modifier.function, unit, context)?);
            }
        }
        Ok(())
    }

    /// The rules at a position in rule order, for loops that run code and so can't borrow the unit's statuses.
    #[inline(always)]
    pub(super) fn rules_at(&self, unit: Slot, position: usize) -> (&'a Rules, Option<u16>) {
        match position.checked_sub(1).map(|at| self.store.statuses(unit)[at].status) {
            Some(status) => (&self.program.status(status).rules, Some(status)),
            None => (&self.program.archetype(self.store.header(unit).archetype).rules, None),
        }
    }

    #[inline(always)]
    pub(super) fn context_at(&self, unit: Slot, position: usize, context: Context) -> Context {
        context.within(self.store, position.checked_sub(1).map(|at| &self.store.statuses(unit)[at]))
    }
}
