//! Damage, death and revival.

use super::{Context, Driver, Flow, Machine, rules_of};
use crate::{
    Event, Number, Tags,
    bundle::Hooks,
    format::{Deal, When, lists},
    math,
    state::{Header, Life, NONE, Slot, Store},
};

impl<S: Store, D: Driver> Machine<'_, S, D> {
    #[inline]
    pub fn deal(&mut self, mut amount: i64, victim: Slot, dealer: Slot, deal: &Deal) -> Flow {
        const DEFENCES: Hooks = Hooks::IMMUNE.or(Hooks::on(When::Incoming)).or(Hooks::on(When::BeforeDamaged));
        if amount <= 0 || !self.store.is_alive(victim) {
            return Ok(());
        }
        if self.store.header(dealer).hooks.any(Hooks::on(When::Outgoing)) {
            amount = self.rewrite(When::Outgoing, dealer, victim, amount, &deal.tags)?;
        }
        if self.store.header(victim).hooks.any(DEFENCES) {
            amount = self.defend(amount, victim, dealer, &deal.tags)?;
        }
        let lost = self.drain(victim, amount, &deal.past)?;
        if lost > 0 {
            self.log(|machine| {
                Some(Event::Damaged {
                    victim: machine.store.handle(victim)?,
                    dealer: machine.store.present_handle(dealer),
                    amount: Number(lost),
                    tags: Tags::new(machine.program.stamp, &deal.tags),
                    ability: machine.running_ability(),
                })
            });
        }
        let died = self.work.emptied && self.dies(victim, dealer)?;
        if lost > 0 {
            self.announce(When::Dealt, dealer, victim, lost, &deal.tags)?;
            self.announce(When::Damaged, victim, dealer, lost, &deal.tags)?;
        }
        if died { self.bury(victim, dealer) } else { Ok(()) }
    }

    /// What is left of an amount after the victim's `immune`, `incoming` and `before damaged`.
    fn defend(&mut self, mut amount: i64, victim: Slot, dealer: Slot, tags: &[u16]) -> Flow<i64> {
        if self.is_immune(victim, |tag| lists(tags, tag)) {
            return Ok(0);
        }
        if self.store.header(victim).hooks.any(Hooks::on(When::Incoming)) {
            amount = self.rewrite(When::Incoming, victim, dealer, amount, tags)?;
        }
        if amount > 0 && self.has_before(When::BeforeDamaged, victim) {
            let passed = self.run_before(When::BeforeDamaged, victim, dealer, amount, |tag| lists(tags, tag))?;
            amount = passed.filter(|_| self.store.is_alive(victim)).unwrap_or(0);
        }
        Ok(amount)
    }

    #[inline(always)]
    pub(super) fn is_immune(&self, unit: Slot, has_tag: impl Fn(u16) -> bool) -> bool {
        self.store.header(unit).hooks.any(Hooks::IMMUNE)
            && rules_of(self.program, self.store, unit).any(|(rules, _)| rules.immune.iter().any(|&tag| has_tag(tag)))
    }

    /// Passes an amount through a unit's `outgoing` or `incoming` rules.
    fn rewrite(&mut self, when: When, holder: Slot, other: Slot, mut amount: i64, tags: &[u16]) -> Flow<i64> {
        let in_statuses = self.store.header(holder).status_hooks.any(Hooks::on(when));
        for position in 0..=if in_statuses { self.store.statuses(holder).len() } else { 0 } {
            for hook in &self.rules_at(holder, position).0.hooks {
                if hook.answers(when, tags) {
                    let context = self.context_at(holder, position, Context { other, amount, ..Context::default() });
                    amount = self.evaluate(hook.function, holder, context)?.max(0);
                }
            }
        }
        Ok(amount)
    }

    /// Gives what the damage pools lost.
    #[inline(always)]
    fn drain(&mut self, victim: Slot, amount: i64, past: &[u16]) -> Flow<i64> {
        let program = self.program;
        let mut lost = 0;
        for &pool in program.catalog.damage.iter().filter(|&&pool| !lists(past, pool)) {
            let layout = program.pool(pool);
            let held = self.store.cell(victim, layout.column);
            let taken = layout.portion(amount - lost).min(held);
            self.write_pool(victim, pool, held, held - taken)?;
            lost += taken;
            if taken < held {
                break;
            }
        }
        Ok(lost)
    }

    /// Follows every write but a `deal`, which has events of its own to put in between.
    #[inline(always)]
    pub(super) fn check_death(&mut self, unit: Slot, killer: Slot) -> Flow {
        if self.work.emptied && self.dies(unit, killer)? { self.bury(unit, killer) } else { Ok(()) }
    }

    /// Gives a unit whose life pool has just been emptied its `before died` blocks, and marks it dead unless they
    /// save it.
    fn dies(&mut self, unit: Slot, killer: Slot) -> Flow<bool> {
        self.work.emptied = false;
        let Some(&life) = self.program.catalog.damage.last() else { return Ok(false) };
        if self.work.dying == unit || !self.store.is_alive(unit) {
            return Ok(false);
        }
        if self.has_before(When::BeforeDied, unit) {
            self.work.dying = unit;
            let is_cancelled = self.run_before(When::BeforeDied, unit, killer, 0, |_| true)?.is_none();
            let column = self.program.pool(life).column;
            if is_cancelled {
                self.set_pool(unit, life, self.store.cell(unit, column).max(math::ONE), NONE)?;
            }
            self.work.dying = NONE;
            if self.store.cell(unit, column) > 0 || !self.store.is_alive(unit) {
                return Ok(false);
            }
        }
        self.store.set_header(unit, Header { life: Life::Dead, ..*self.store.header(unit) });
        self.work.queue.note_end(unit, None);
        self.log(|machine| {
            let (unit, killer) = (machine.store.handle(unit)?, machine.store.present_handle(killer));
            Some(Event::Died { unit, killer, ability: machine.running_ability() })
        });
        Ok(true)
    }

    fn bury(&mut self, unit: Slot, killer: Slot) -> Flow {
        self.announce(When::Killed, killer, unit, 0, &[])?;
        self.announce(When::Died, unit, killer, 0, &[])?;
        while let Some(held) = self.store.held(unit).first() {
            self.drop_status(unit, held.status);
            self.settle(unit)?;
        }
        Ok(())
    }

    pub fn revive(&mut self, unit: Slot, amount: i64) -> Flow {
        let header = *self.store.header(unit);
        let Some(&life) = self.program.catalog.damage.last() else { return Ok(()) };
        let amount = self.program.pool(life).portion(amount).min(self.store.pool_max(self.program, unit, life));
        if header.life != Life::Dead || amount == 0 {
            return Ok(());
        }
        self.store.set_header(unit, Header { life: Life::Alive, ..header });
        self.log(|machine| Some(Event::Revived { unit: machine.store.handle(unit)? }));
        self.write_pool(unit, life, 0, amount)
    }
}
