//! Events: queueing the blocks that answer them, and running the `before` blocks that may stop them.

use super::{Context, Driver, Flow, Machine, Task, queries::sort_by_serial, queue::Outlives, rules_of, run::CANCELLED};
use crate::{
    bundle::Hooks,
    format::When,
    math,
    state::{Area, Held, Life, NONE, Slot, Store},
};

impl<S: Store, D: Driver> Machine<'_, S, D> {
    /// Queues the unit's own blocks for an event, and then those of its watchers.
    #[inline(always)]
    pub(super) fn announce(&mut self, when: When, unit: Slot, other: Slot, amount: i64, tags: &[u16]) -> Flow {
        let context = Context { other, amount, ..Context::default() };
        if self.store.header(unit).hooks.any(Hooks::on(when)) {
            self.queue_own(when, unit, context, tags)?;
        }
        if self.program.watched.any(Hooks::on(when)) {
            self.queue_watchers(when, Context { subject: unit, ..context }, tags)?;
        }
        Ok(())
    }

    fn queue_own(&mut self, when: When, unit: Slot, context: Context, tags: &[u16]) -> Flow {
        let outlives = (when == When::Died).then_some(Outlives::Death);
        if outlives.is_none() && !self.store.is_alive(unit) {
            return Ok(());
        }
        let mut queued = 0;
        for (rules, held) in rules_of(self.program, self.store, unit) {
            for hook in rules.hooks.iter().filter(|hook| hook.answers(when, tags)) {
                let (status, context) = (held.map(|held| held.status), context.within(self.store, outlives.and(held)));
                let task = Task::Trigger { function: hook.function, status, outlives, context };
                queued += i64::from(self.work.queue.push(unit, task));
            }
        }
        self.spend(queued)
    }

    fn queue_watchers(&mut self, when: When, context: Context, tags: &[u16]) -> Flow {
        let (program, store, work) = (self.program, &*self.store, &mut *self.work);
        let subject = store.header(context.subject);
        if subject.life == Life::Gone {
            return Ok(());
        }
        work.watchers.clear();
        let area = Area { around: subject.place, within: program.watch_reach[when as usize] };
        let in_order = store.visit_watchers(area, |unit| {
            let header = store.header(unit);
            if header.hooks.any(Hooks::WATCHES) && header.is_alive() && unit != context.subject {
                work.watchers.push(unit);
            }
        });
        if !in_order {
            sort_by_serial(store, &mut work.watchers);
        }
        let mut queued = 0;
        for &unit in &work.watchers {
            // Many watchers with many blocks each would fill memory before their steps were counted.
            if queued > work.fuel {
                break;
            }
            let header = store.header(unit);
            let is_near = |reach| math::is_within(program.catalog.metric, header.place, subject.place, reach);
            for (rules, held) in rules_of(program, store, unit) {
                for watch in rules.watches.iter().filter(|watch| watch.hook.answers(when, tags)) {
                    if watch.relation.holds(header.side, subject.side) && watch.within.is_none_or(is_near) {
                        let (function, status) = (watch.hook.function, held.map(|held| held.status));
                        let task = Task::Trigger { function, status, outlives: None, context };
                        queued += i64::from(work.queue.push(unit, task));
                    }
                }
            }
        }
        self.spend(queued)
    }

    /// Queues one status's `on applied` or `on removed` blocks.
    #[inline]
    pub(super) fn queue_status_hooks(&mut self, when: When, unit: Slot, held: &Held) -> Flow {
        let outlives = (when == When::Removed).then_some(Outlives::Status);
        for hook in self.program.status(held.status).rules.hooks.iter().filter(|hook| hook.when == when) {
            let context = Context::default().within(self.store, outlives.map(|_| held));
            let task = Task::Trigger { function: hook.function, status: Some(held.status), outlives, context };
            if self.work.queue.push(unit, task) {
                self.spend(1)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn has_before(&self, when: When, unit: Slot) -> bool {
        self.store.header(unit).hooks.any(Hooks::on(when)) && !self.work.in_before
    }

    /// Runs the `before` blocks that the unit has now. Gives the amount that they leave, or `None` if one cancels.
    pub(super) fn run_before(
        &mut self,
        when: When,
        unit: Slot,
        other: Slot,
        amount: i64,
        has_tag: impl Fn(u16) -> bool,
    ) -> Flow<Option<i64>> {
        self.work.befores.clear();
        for (rules, held) in rules_of(self.program, self.store, unit) {
            let hooks = rules.hooks.iter().filter(|hook| hook.when == when && hook.tag.is_none_or(&has_tag));
            self.work.befores.extend(hooks.map(|hook| (held.map(|held| held.status), hook.function)));
        }
        self.work.in_before = true;
        let mut passed = Some(amount);
        for at in 0..self.work.befores.len() {
            let (Some(amount), true) = (passed, self.store.is_alive(unit)) else { break };
            let (status, function) = self.work.befores[at];
            let held = status.and_then(|status| self.store.find_status(unit, status));
            if status.is_some() && held.is_none() {
                continue;
            }
            let context = Context { other, amount, subject: NONE, ..Context::default() }.within(self.store, held);
            self.driver.begin_before(at, function);
            let (result, amount) = self.call(function, unit, context)?;
            passed = (result != CANCELLED).then_some(amount.max(0));
        }
        self.work.in_before = false;
        Ok(passed)
    }
}
