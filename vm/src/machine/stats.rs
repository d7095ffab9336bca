//! Writing stats, and settling what is computed from stats and pools.

use super::{Driver, Machine, queue::Context};
use crate::format::{Follows, Modifier, ModifierKind as Kind};
use crate::link::{Column, Hooks, Max, PoolLayout, Program, cost};
use crate::semantics::{Engine, Flow, put_pool};
use crate::{log::Entry, log::EventKind, math, state::CopyId, state::Slot, state::Store, state::is_thing};

/// A modifier that counts, as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Modification<'a> {
    pub rule: &'a Modifier,
    pub copy: Option<CopyId>,
    pub amount: i64,
    pub over: Option<i64>,
}

impl<'a, D: Driver> Machine<'a, D> {
    /// Recomputes what reads a column, and says whether that has emptied the life pool.
    pub(super) fn settle_readers(&mut self, unit: Slot, column: Column) -> Flow<bool> {
        self.unsettle_readers(unit, column);
        self.settle(unit)
    }

    /// Follows a change to a stat's value, or to a pool or its max.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn unsettle_readers(&mut self, unit: Slot, column: Column) {
        self.unsettle(&self.program.layout.readers[usize::from(column)]);
        self.mark_dirty(unit, self.program.layout.auras.of_column(column));
    }

    pub fn set_base(&mut self, unit: Slot, stat: u16, value: i64, killer: Slot) -> Flow {
        if !self.store.is_alive(unit) {
            return Ok(());
        }
        let base = self.program.layout.bases[usize::from(stat)];
        if self.is_logging(EventKind::BaseChanged) != 0 && self.store.cell(unit, base) != math::stored(value) {
            let old = self.store.cell(unit, base);
            self.log(EventKind::BaseChanged, unit, |_, unit| Entry::new(stat, unit, old, math::stored(value)));
        }
        if self.put_base(unit, stat, value) == stat {
            self.unsettle_readers(unit, stat)
        } else {
            self.unsettle(&[stat])
        }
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
        self.work.work_budget -= columns.len() as i64;
        for &column in columns {
            let rank = usize::from(self.program.layout.ranks[usize::from(column)]);
            while self.work.unsettled.len() <= rank / 64 {
                self.work.unsettled.push(0);
            }
            self.work.unsettled[rank / 64] |= 1 << (rank % 64);
        }
    }

    /// Marks all that a status's coming, going or changing can affect.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn unsettle_status(&mut self, status: u16) {
        let program = self.program;
        let rules = &program.status_rules[usize::from(status)];
        rules.modifiers.iter().for_each(|modifier| self.unsettle(&[modifier.rule.stat]));
        rules.read_tags.iter().for_each(|&tag| self.unsettle(&program.layout.tag_readers[usize::from(tag)]));
    }

    /// Recomputes what is marked, in dependency order, and whatever that changes in turn. Says whether that has emptied
    /// the life pool. For a thing, this may run its bearer's `before died` blocks, which can change anything.
    pub fn settle(&mut self, unit: Slot) -> Flow<bool> {
        if self.work.unsettled.is_empty() { Ok(false) } else { self.settle_marked(unit) }
    }

    #[inline(never)]
    fn settle_marked(&mut self, unit: Slot) -> Flow<bool> {
        let is_emptied = self.recompute_marked(unit)?;
        if is_thing(unit) { self.settle_owners(unit).map(|()| false) } else { Ok(is_emptied) }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn recompute_marked(&mut self, unit: Slot) -> Flow<bool> {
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

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn recompute(&mut self, unit: Slot, column: Column) -> Flow<bool> {
        self.charge(cost::ROUTINE)?;
        self.charge_rules(unit.into())?;
        let (program, old, mut is_emptied) = (self.program, self.store.cell(unit, column), false);
        match column.checked_sub(program.catalog.stats.len() as Column) {
            Some(pool) => {
                let (layout, mut new) = (program.pool(pool), old);
                if let Max::Kept(kept) = layout.max {
                    let formula = program.catalog.pools[usize::from(pool)].max;
                    let max = self.evaluate(formula, unit, Context::default())?;
                    if max > math::STORED_LIMIT {
                        self.note_capped(unit, max, math::STORED_LIMIT, Some(program.line_of(formula)));
                    }
                    let max = layout.portion(math::stored(max));
                    if program.catalog.pools[usize::from(pool)].follows != Follows::Stays {
                        new = self.follow_max(unit, layout, old, [self.store.cell(unit, kept), max]);
                    }
                    self.store.set_cell(unit, kept, max);
                }
                if !self.work.keeps_pools {
                    new = new.min(self.store.pool_max(program, unit, pool));
                }
                is_emptied = new != old && put_pool(self, (layout, unit.into()), old, new)? != 0;
                if layout.is_life && old == 0 && new > 0 {
                    self.note_life(unit);
                } else if is_emptied {
                    // A pace or another's `before died` may run a query before its death is checked.
                    self.store.note_life(unit);
                }
            }
            None => {
                let new = self.compute_stat(unit, column)?;
                if new == old {
                    return Ok(false);
                }
                self.store.set_cell(unit, column, new);
            }
        }
        self.unsettle_readers(unit, column);
        Ok(is_emptied)
    }

    /// What a pool that `shifts` or `scales` holds after its max has changed, unless that is past the max.
    fn follow_max(&self, unit: Slot, pool: &PoolLayout, amount: i64, [old, new]: [i64; 2]) -> i64 {
        let followed = match self.program.catalog.pools[usize::from(pool.index)].follows {
            _ if self.work.is_forming || !self.store.is_alive(unit) => amount,
            Follows::Shifts => amount + (new - old),
            Follows::Scales if old > 0 => math::mul_div(amount, new, old),
            Follows::Scales | Follows::Stays => amount,
        };
        pool.portion(followed).max(if pool.is_life && amount >= math::ONE { math::ONE } else { 0 })
    }

    /// Gives a unit the stats and maxes that it would have with no modifier, and follows none of it up.
    pub fn strip_modifiers(&mut self, unit: Slot) -> Flow {
        let Program { catalog, layout, .. } = self.program;
        for &column in layout.order.iter() {
            if let Some(stat) = catalog.stats.get(usize::from(column)) {
                let value = stat.bounded(self.unmodified_sum(unit, column)?);
                self.store.set_cell(unit, column, math::stored(value));
            } else if let pool @ PoolLayout { max: Max::Kept(kept), .. } =
                layout.pools[usize::from(column) - catalog.stats.len()]
            {
                let max = self.evaluate(catalog.pools[usize::from(pool.index)].max, unit, Context::default())?;
                self.store.set_cell(unit, kept, pool.portion(math::stored(max)));
            }
        }
        Ok(())
    }

    /// A stat's base and its formula.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn unmodified_sum(&mut self, unit: Slot, index: u16) -> Flow<i64> {
        let formula = self.program.catalog.stats[usize::from(index)].formula;
        let base = self.store.cell(unit, self.program.layout.bases[usize::from(index)]);
        Ok(math::add(base, formula.map_or(Ok(0), |formula| self.evaluate(formula, unit, Context::default()))?))
    }

    fn compute_stat(&mut self, unit: Slot, index: u16) -> Flow<i64> {
        let stat = &self.program.catalog.stats[usize::from(index)];
        let (mut sum, mut boost, mut has_scales, mut fixed) = (self.unmodified_sum(unit, index)?, 0, false, None);
        self.visit_modifiers(unit, index, |own| match own.rule.kind {
            Kind::Add => sum = math::add(sum, own.amount),
            Kind::Boost => boost = math::add(boost, own.amount),
            Kind::Scale => has_scales = true,
            Kind::Fix => fixed = Some(own.amount),
        })?;
        let mut value = math::mul(sum, math::add(math::ONE, boost));
        if has_scales {
            self.visit_modifiers(unit, index, |own| {
                value = if own.rule.kind == Kind::Scale { math::scale(value, own.amount, own.over) } else { value }
            })?;
        }
        let value = stat.bounded(fixed.unwrap_or(value));
        if math::stored(value) != value {
            self.note_capped_stat(unit, index, value);
        }
        Ok(math::stored(value))
    }

    /// Gives `to` each modifier of a stat that counts, in rule order.
    pub fn visit_modifiers(&mut self, unit: Slot, stat: u16, mut to: impl FnMut(Modification<'a>)) -> Flow {
        if !self.store.header(unit).hooks.any(Hooks::MODIFIERS) {
            return Ok(());
        }
        for position in 0..1 + self.store.held(unit).len() {
            let (rules, copy) = self.rules_at(unit, position);
            for modifier in rules.modifiers_of(stat) {
                let (rule, context) = (&modifier.rule, self.context_at(unit, position, Context::default()));
                if self.counts(rules, rule.condition, unit, context)? {
                    let amount = modifier.constant.map_or_else(|| self.evaluate(rule.function, unit, context), Ok)?;
                    let over = rule.over.map(|over| self.evaluate(over, unit, context)).transpose()?;
                    to(Modification { rule, copy, amount, over });
                }
            }
        }
        Ok(())
    }
}
