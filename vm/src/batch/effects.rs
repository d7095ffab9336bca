//! The part of a kernel that stands for payment, damage and other writes.

use super::{
    kernel::{Binary, Obstacle, Op, Range, Value, Who},
    paths::{Path, PendingDeal},
    translate::{Translated, Translator},
};
use crate::{
    bundle::{Hooks, Max},
    format::{Archetype, Class, Function, FunctionId, Instr, Rules, When, input},
    math,
    order::Verdict,
};

/// The most `outgoing` or `incoming` rules that one `deal` carries inline. Archetypes with others run alone.
const MOST_RULES: usize = 6;

const SETTLES: &str = "changes a pool or stat that a stat or a max is computed from";

fn functions_for<'r>(rules: &'r Rules, when: When, tags: &'r [u16]) -> impl Iterator<Item = FunctionId> + 'r {
    rules.hooks.iter().filter(move |hook| hook.answers(when, tags)).map(|hook| hook.function)
}

impl<'a> Translator<'a> {
    /// A cell as it was before the order.
    pub(super) fn load(&mut self, who: Who, column: u16) -> Value {
        let (catalog, layout) = (&self.program.catalog, &self.program.layout);
        let range = if let Some(stat) = catalog.stats.get(usize::from(column)) {
            let is_bounded = stat.min.or(stat.max).is_some();
            Range { whole: stat.whole && !is_bounded, ..Range::STORED }
        } else if let Some(pool) = layout.pools.get(usize::from(column) - catalog.stats.len()) {
            Range { low: 0, whole: pool.whole, ..Range::STORED }
        } else if column < layout.overrides {
            Range { low: 0, ..Range::STORED }
        } else {
            Range::PLACE
        };
        self.values.push(Op::Cell(who, column), range)
    }

    /// A cell as it is on this way through the code.
    pub(super) fn cell(&mut self, path: &Path<'a>, who: Who, column: u16) -> Value {
        path.cells.get(&(who, column)).copied().unwrap_or_else(|| self.load(who, column))
    }

    pub(super) fn pool_max(&mut self, path: &Path<'a>, who: Who, pool: u16) -> Value {
        let pool = self.program.pool(pool);
        match pool.max {
            Max::Constant(max) => self.values.constant(max),
            Max::Kept(column) => self.cell(path, who, column),
            Max::Stat(column) => {
                let stat = self.cell(path, who, column);
                self.values.portion(stat, pool.whole)
            }
        }
    }

    /// Has the units of some archetypes run alone in this role.
    pub(super) fn exclude(&mut self, who: Who, is_excluded: impl Fn(&Rules) -> bool) {
        for (traits, archetype) in self.traits.iter_mut().zip(&self.program.catalog.archetypes) {
            *traits &= if is_excluded(&archetype.rules) { !who.role() } else { !0 };
        }
    }

    /// Has the units that answer an event run alone.
    pub(super) fn exclude_listeners(&mut self, who: Who, when: When, tags: &[u16]) {
        self.awkward[who as usize] = self.awkward[who as usize].or(Hooks::on(when));
        self.events = self.events.or(Hooks::on(when));
        self.exclude(who, |rules| functions_for(rules, when, tags).next().is_some());
    }

    /// A value that isn't 0 for the units of some archetypes. If no bit is left for it, they run alone instead.
    fn trait_test(&mut self, who: Who, has_trait: impl Fn(&Rules) -> bool) -> Value {
        let bit = self.next_trait;
        let archetypes = &self.program.catalog.archetypes;
        if bit == 0 || !archetypes.iter().any(|archetype| has_trait(&archetype.rules)) {
            self.exclude(who, has_trait);
            return self.values.constant(0);
        }
        // Units that start with no life are sides, and seldom fight. If only they lack the trait, it needs no test.
        let life = self.program.catalog.damage.last();
        let is_side =
            |archetype: &Archetype| life.is_some() && archetype.pools.iter().all(|(pool, _)| Some(pool) != life);
        if archetypes.iter().all(|archetype| has_trait(&archetype.rules) || is_side(archetype)) {
            self.exclude(who, |rules| !has_trait(rules));
            return self.values.constant(1);
        }
        self.next_trait <<= 1;
        for (traits, archetype) in self.traits.iter_mut().zip(archetypes) {
            *traits |= if has_trait(&archetype.rules) { bit } else { 0 };
        }
        let traits = self.values.push(Op::Traits(who), Range { low: 0, high: u32::MAX.into(), whole: false });
        self.values.with_constant(Binary::And, traits, bit.into())
    }

    pub(super) fn effect(
        &mut self,
        function: &'a Function,
        at: usize,
        reg: &impl Fn(u16) -> Value,
        path: &mut Path<'a>,
    ) -> Translated<()> {
        let instr = function.code[at];
        if instr.class() == Class::Effect {
            self.flush(path);
        }
        match instr {
            Instr::Reach { distance, within } => {
                let is_near = self.values.binary(Binary::AtMost, reg(distance), reg(within));
                self.check(path, is_near, Verdict::OUT_OF_RANGE);
            }
            Instr::Require { test, reason } => self.check(path, reg(test), Verdict::requirement(reason)),
            Instr::Pay {} => self.pay(reg, path)?,
            Instr::Deal { amount, victim, dealer, deal } => {
                let is_nobody = self.values.as_constant(reg(dealer)) == Some(0);
                path.pending = Some(PendingDeal {
                    amount: reg(amount),
                    victim: self.who(reg(victim))?,
                    dealer: if is_nobody { None } else { Some(self.who(reg(dealer))?) },
                    deal: &function.deals[usize::from(deal)],
                    location: function.lines[at],
                });
            }
            Instr::GivePool { unit, pool, amount } | Instr::TakePool { unit, pool, amount } => {
                let (who, layout) = (self.who(reg(unit))?, self.program.pool(pool));
                let (held, amount) =
                    (self.cell(path, who, layout.column), self.values.portion(reg(amount), layout.whole));
                if matches!(instr, Instr::GivePool { .. }) {
                    let sum = self.values.binary(Binary::Add, held, amount);
                    self.set_pool(path, who, pool, sum)?;
                } else {
                    let left = self.values.less_at_most(held, amount);
                    self.write_pool(path, who, layout.column, left)?;
                }
            }
            Instr::SetPool { unit, pool, value } => self.set_pool(path, self.who(reg(unit))?, pool, reg(value))?,
            Instr::Fill { unit, pool } => {
                let most = self.values.constant(math::STORED_LIMIT);
                self.set_pool(path, self.who(reg(unit))?, pool, most)?;
            }
            Instr::GiveStat { unit, stat, amount } | Instr::TakeStat { unit, stat, amount } => {
                let who = self.who(reg(unit))?;
                let (base, amount) = (self.cell(path, who, stat), self.values.portion(reg(amount), false));
                let op = if matches!(instr, Instr::GiveStat { .. }) { Binary::Add } else { Binary::Sub };
                let value = self.values.binary(op, base, amount);
                self.set_stat(path, who, stat, value)?;
            }
            Instr::SetStat { unit, stat, value } => self.set_stat(path, self.who(reg(unit))?, stat, reg(value))?,
            Instr::Link { .. } => return Err("follows a link to a third unit"),
            Instr::Repeat { .. } => return Err("repeats"),
            Instr::Apply { .. } | Instr::TakeStacks { .. } | Instr::Remove { .. } => return Err("changes a status"),
            Instr::Act { .. } => return Err("queues an order"),
            Instr::SetX { .. } | Instr::SetY { .. } => return Err("moves a unit"),
            Instr::SetLink { .. } => return Err("sets a link"),
            Instr::Reset { .. } => return Err("resets a cooldown"),
            Instr::Make { .. } | Instr::Unmake { .. } | Instr::Revive { .. } => {
                return Err("makes, unmakes or revives a unit");
            }
            _ => return Err("looks at other units"),
        }
        Ok(())
    }

    fn check(&mut self, path: &Path<'a>, test: Value, refusal: Verdict) {
        let gets_here = self.all_of(&path.tests);
        let is_skipped = self.values.not(gets_here);
        let passes = self.values.binary(Binary::Or, test, is_skipped);
        self.checks.push((passes, refusal.0));
    }

    fn pay(&mut self, reg: &impl Fn(u16) -> Value, path: &mut Path<'a>) -> Translated<()> {
        let program = self.program;
        let ability = program.ability(self.ability);
        if ability.costs.len() > super::kernel::MOST_WRITES {
            return Err("has too many costs");
        }
        for &(pool, amount) in &ability.costs {
            let layout = program.pool(pool);
            if !program.layout.readers[usize::from(layout.column)].is_empty() {
                return Err(SETTLES);
            }
            let (held, cost) =
                (self.cell(path, Who::Actor, layout.column), self.values.portion(reg(amount), layout.whole));
            let mut can_afford = self.values.binary(Binary::AtMost, cost, held);
            if program.layout.life == Some(layout.column) {
                let (leaves_some, is_free) =
                    (self.values.binary(Binary::Less, cost, held), self.values.with_constant(Binary::Equal, cost, 0));
                can_afford = self.values.binary(Binary::Or, leaves_some, is_free);
            }
            self.check(path, can_afford, Verdict::CANNOT_AFFORD);
            // Only a refused lane goes below 0, but what it goes on to compute must stay in range too.
            let left = self.values.less_at_most(held, cost);
            path.cells.insert((Who::Actor, layout.column), left);
        }
        self.cooldown = ability.cooldown.map(|span| (reg(span.amount), span.unit));
        self.is_paid = true;
        Ok(())
    }

    fn set_stat(&mut self, path: &mut Path<'a>, who: Who, stat: u16, value: Value) -> Translated<()> {
        let layout = &self.program.layout;
        if layout.bases[usize::from(stat)] != stat || !layout.readers[usize::from(stat)].is_empty() {
            return Err("changes a stat that has to be recomputed, or that others are computed from");
        }
        let (overrides, bit) = layout.override_bit(stat);
        let bits = self.cell(path, who, overrides);
        path.cells.insert((who, overrides), self.values.with_constant(Binary::Or, bits, bit));
        path.cells.insert((who, stat), self.values.hold(value, math::STORED_LIMIT));
        Ok(())
    }

    fn set_pool(&mut self, path: &mut Path<'a>, who: Who, pool: u16, value: Value) -> Translated<()> {
        let layout = self.program.pool(pool);
        let (value, max) = (self.values.portion(value, layout.whole), self.pool_max(path, who, pool));
        let value = self.values.binary(Binary::Min, value, max);
        self.write_pool(path, who, layout.column, value)
    }

    fn write_pool(&mut self, path: &mut Path<'a>, who: Who, column: u16, value: Value) -> Translated<()> {
        let layout = &self.program.layout;
        if !layout.readers[usize::from(column)].is_empty() {
            return Err(SETTLES);
        }
        if layout.life == Some(column) {
            let is_empty = self.values.with_constant(Binary::AtMost, value, 0);
            path.hard = self.values.binary(Binary::Or, path.hard, is_empty);
        }
        path.cells.insert((who, column), value);
        Ok(())
    }

    /// Builds the pipeline of the `deal` that is waiting, if there is one.
    pub(super) fn flush(&mut self, path: &mut Path<'a>) {
        let Some(pending) = path.pending.take() else { return };
        let PendingDeal { amount: dealt, victim, dealer, deal, location } = pending;
        let mut amount = dealt;
        if let Some(dealer) = dealer {
            self.exclude_listeners(dealer, When::Dealt, &deal.tags);
            amount = self.rewrite(path, When::Outgoing, [Some(dealer), Some(victim)], amount, &deal.tags);
        }
        self.exclude_listeners(victim, When::BeforeDamaged, &deal.tags);
        self.exclude_listeners(victim, When::Damaged, &deal.tags);
        self.awkward[victim as usize] = self.awkward[victim as usize].or(Hooks::IMMUNE);
        amount = self.rewrite(path, When::Incoming, [Some(victim), dealer], amount, &deal.tags);
        let nothing = self.values.constant(0);
        if amount != dealt {
            let is_damage = self.values.is_positive(dealt);
            amount = self.values.select(is_damage, amount, nothing);
        }
        let is_immune = self.trait_test(victim, |rules| rules.immune.iter().any(|tag| deal.tags.contains(tag)));
        amount = self.values.select(is_immune, nothing, amount);
        if let Err(why) = self.drain(path, victim, amount, &deal.past) {
            let hurts = self.values.is_positive(amount);
            path.hard = self.values.binary(Binary::Or, path.hard, hurts);
            self.detour.get_or_insert(Obstacle { location, why });
        }
    }

    fn drain(&mut self, path: &mut Path<'a>, victim: Who, amount: Value, past: &[u16]) -> Translated<()> {
        let program = self.program;
        if program.catalog.damage.len() > super::kernel::MOST_WRITES {
            return Err("drains too many pools");
        }
        let pools =
            || program.catalog.damage.iter().filter(|pool| !past.contains(pool)).map(|&pool| program.pool(pool));
        let all_whole = pools().all(|pool| pool.whole);
        let mut rest = self.values.portion(amount, all_whole);
        for pool in pools() {
            let (held, wanted) = (self.cell(path, victim, pool.column), self.values.portion(rest, pool.whole));
            let left = self.values.less_at_most(held, wanted);
            self.write_pool(path, victim, pool.column, left)?;
            rest = self.values.less_at_most(rest, held);
            if pool.whole && !all_whole {
                // The fraction that a whole pool cuts off goes on only if the pool is left empty.
                let (is_left, nothing) = (self.values.is_positive(left), self.values.constant(0));
                rest = self.values.select(is_left, nothing, rest);
            }
        }
        Ok(())
    }

    /// Inlines the archetypes' `outgoing` or `incoming` rules, each for the lanes whose unit has it.
    fn rewrite(
        &mut self,
        path: &Path<'a>,
        when: When,
        units: [Option<Who>; 2],
        mut amount: Value,
        tags: &[u16],
    ) -> Value {
        let (program, Some(holder)) = (self.program, units[0]) else { return amount };
        self.awkward[holder as usize] = self.awkward[holder as usize].or(Hooks::on(when));
        let mut inlined: Vec<FunctionId> = Vec::new();
        for id in program.catalog.archetypes.iter().flat_map(|archetype| functions_for(&archetype.rules, when, tags)) {
            if inlined.len() < MOST_RULES && !inlined.contains(&id) {
                inlined.push(id);
            }
        }
        inlined.retain(|&id| {
            let Some(result) = self.inline(path, program.function(id).0, units, amount) else { return false };
            let has_rule = self.trait_test(holder, |rules| functions_for(rules, when, tags).any(|own| own == id));
            let result = self.values.with_constant(Binary::Max, result, 0);
            amount = self.values.select(has_rule, result, amount);
            true
        });
        // An archetype's rules must all be there, and in its own order.
        self.exclude(holder, |rules| {
            let mut remaining = inlined.iter();
            !functions_for(rules, when, tags).all(|own| remaining.any(|&id| id == own))
        });
        amount
    }

    fn inline(
        &mut self,
        path: &Path<'a>,
        function: &'a Function,
        units: [Option<Who>; 2],
        amount: Value,
    ) -> Option<Value> {
        let mut start = Path { tests: Vec::new(), regs: self.frame(function).ok()?, ..path.clone() };
        start.regs[usize::from(input::HOLDER)] = self.unit_value(units[0]);
        start.regs[usize::from(input::OTHER)] = self.unit_value(units[1]);
        start.regs[usize::from(input::AMOUNT)] = amount;
        Some(self.follow(function, start).ok()?.regs[0])
    }
}
