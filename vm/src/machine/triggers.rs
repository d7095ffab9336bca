//! The rules that answer events: queueing triggers, and running `before` blocks and damage rules.

use super::queue::{Context, Outlives, Task};
use super::{Driver, Machine, questions::Sight, questions::bulk};
use crate::link::{Hooks, IdSet, Owner, TagsId, cost};
use crate::semantics::{self, CANCELLED, Engine, Flow, Rewrite, log_stopped, rewritten};
use crate::state::{Held, Slot, Store};
use crate::{StopReason, format::When};

/// An event, and its tags if it has any.
type Event<'a> = (When, Option<&'a IdSet>);

impl<D: Driver> Machine<'_, D> {
    /// Announces an event that has no amount.
    #[inline(always)]
    pub(super) fn announce(&mut self, when: When, tags: TagsId, unit: Slot, other: Slot) -> Flow {
        semantics::announce(self, (when, tags), 1, [unit.into(), other.into(), 0])
    }

    /// Queues the unit's own blocks for an event, and then those of its watchers.
    #[inline(always)]
    pub(super) fn queue_answers(&mut self, when: When, tags: TagsId, unit: Slot, other: Slot, amount: i64) -> Flow {
        let header = self.store.header(unit);
        if self.work.is_muted {
            return Ok(());
        } else if header.hooks.any(Hooks::on(when)) && (when == When::Died || header.is_alive()) {
            self.queue_own(when, tags, unit, other, amount)?;
        }
        if self.store.watched(self.program).any(Hooks::on(when)) {
            self.queue_watchers(when, tags, Context { other, amount, subject: unit, ..Context::default() })?;
        }
        Ok(())
    }

    #[inline(always)]
    fn queue_own(&mut self, when: When, tags: TagsId, unit: Slot, other: Slot, amount: i64) -> Flow {
        self.weigh(unit.into())?;
        let (tags, context) =
            (self.program.tags(tags, &self.own_tags), Context { other, amount, ..Context::default() });
        let (outlives, mut queued) = ((when == When::Died).then_some(Outlives::Death), 0);
        for (rules, held) in self.store.rules_with(self.program, unit, Hooks::on(when)) {
            for function in rules.answering(when, tags) {
                let (status, context) = (held.map(|held| held.status), context.within(&self.store, outlives.and(held)));
                let task = Task::Trigger { function, status, outlives, context };
                queued += i64::from(self.work.allowance >= 0 && self.work.enqueue(&self.store, unit, task));
            }
        }
        self.count_queued(queued)
    }

    #[inline(never)]
    fn queue_watchers(&mut self, when: When, tags: TagsId, context: Context) -> Flow {
        let (program, store, work) = (self.program, &self.store, &mut *self.work);
        let (tags, sight) =
            (program.tags(tags, &self.own_tags), Sight { program, store, when, subject: context.subject });
        let mut watchers = std::mem::take(&mut work.watchers);
        let searched = sight.visit_watchers(tags, |unit| watchers.push(unit));
        watchers.sort_unstable_by_key(|&unit| store.serial(unit));
        watchers.dedup();
        work.allowance -= searched + cost::ROUTINE * watchers.len() as i64;
        let mut queued = 0;
        for unit in watchers.drain(..) {
            // Many watchers with many blocks each would fill memory before their steps were counted.
            if queued > work.fuel || work.allowance < 0 {
                break;
            } else if store.header(unit).hooks.any(Hooks::BULKY) {
                work.allowance -= i64::from(bulk(program, store, unit));
            }
            sight.visit_blocks(unit, tags, |function, status| {
                let task = Task::Trigger { function, status, outlives: None, context };
                queued += i64::from(work.allowance >= 0 && work.enqueue(store, unit, task));
            });
        }
        work.watchers = watchers;
        self.count_queued(queued)
    }

    /// Takes the steps of entries that have been queued, and looks at the work that is left.
    #[inline(always)]
    pub(super) fn count_queued(&mut self, entries: i64) -> Flow {
        self.spend(entries)?;
        self.charge(0)
    }

    /// Queues one status's `on applied` or `on removed` blocks.
    #[inline(always)]
    pub(super) fn queue_status_hooks(&mut self, when: When, unit: Slot, held: &Held) -> Flow {
        let outlives = (when == When::Removed).then_some(Outlives::Status);
        for hook in self.program.status_rules[usize::from(held.status)].on(when) {
            if self.work.is_muted {
                break;
            }
            let context = Context::default().within(&self.store, outlives.map(|_| held));
            let task = Task::Trigger { function: hook.function, status: Some(held.status), outlives, context };
            let is_queued = self.work.enqueue(&self.store, unit, task);
            self.count_queued(is_queued.into())?;
        }
        Ok(())
    }

    /// Passes an amount through some of a unit's `outgoing` or `incoming` rules.
    #[inline(never)]
    pub fn rewrite_damage(&mut self, (rules, tags): Rewrite, [holder, other]: [Slot; 2], mut amount: i64) -> Flow<i64> {
        for position in if rules.owner == Owner::Archetype { 0..1 } else { 1..1 + self.store.statuses(holder).len() } {
            for hook in self.rules_at(holder, position).0.on(rules.when) {
                if hook.tag.is_none_or(|tag| self.program.tags(tags, &self.own_tags).contains(tag)) {
                    let context = self.context_at(holder, position, Context { other, amount, ..Context::default() });
                    amount = rewritten(self.call_rule(hook.function, holder, context)?.0);
                }
            }
        }
        Ok(amount)
    }

    pub(super) fn before_damaged(&mut self, tags: TagsId, victim: Slot, dealer: Slot, amount: i64) -> Flow<i64> {
        if !self.has_before(When::BeforeDamaged, victim) {
            return Ok(amount);
        }
        let set = self.program.tags(tags, &self.own_tags).clone();
        let passed = self.run_before((When::BeforeDamaged, Some(&set)), [victim, dealer], amount)?;
        log_stopped(self, passed.is_none().into(), (StopReason::Cancel, tags), [victim.into(), dealer.into(), amount])?;
        Ok(passed.filter(|_| self.store.is_alive(victim)).unwrap_or(0))
    }

    pub(super) fn has_before(&self, when: When, unit: Slot) -> bool {
        self.store.header(unit).hooks.any(Hooks::on(when)) && !self.work.in_before
    }

    /// Runs the `before` blocks that the unit has now. Gives the amount that they leave, or `None` if one cancels.
    pub(super) fn run_before(&mut self, event: Event<'_>, [unit, other]: [Slot; 2], amount: i64) -> Flow<Option<i64>> {
        self.weigh(unit.into())?;
        self.work.befores.clear();
        for (rules, held) in self.store.rules(self.program, unit) {
            let hooks = rules.on(event.0).iter().filter(|hook| event.1.is_none_or(|tags| tags.admits(hook.tag)));
            self.work.befores.extend(hooks.map(|hook| (held.map(|held| held.status), hook.function)));
        }
        (self.work.in_before, self.work.before_events) = (true, self.work.before_events.wrapping_add(1));
        let mut passed = Some(amount);
        for at in 0..self.work.befores.len() {
            let (Some(amount), true) = (passed, self.store.is_alive(unit)) else { break };
            let (status, function) = self.work.befores[at];
            let held = status.and_then(|status| self.store.find_status(unit, status));
            if status.is_some() && held.is_none() {
                continue;
            }
            let context = Context { other, amount, ..Context::default() }.within(&self.store, held);
            self.driver.begin_before(at, function);
            let (result, amount) = self.call_rule(function, unit, context)?;
            passed = (result != CANCELLED).then_some(amount.max(0));
        }
        self.work.in_before = false;
        Ok(passed)
    }
}
