//! Queueing the triggers that answer an event.

use smallvec::SmallVec;

use super::queue::{Context, Outlives, Task};
use super::{Driver, Machine, questions::Sight};
use crate::link::{Hooks, RuleSet, TagsId, cost};
use crate::semantics::{self, Engine, Flow};
use crate::state::{CopyId, Slot, Store, is_thing};
use crate::{Event, Values, format::Hook, format::When, log::EventKind};

/// Rules, and the copy that they come from.
pub(super) type RulesOf<'a> = (&'a RuleSet, Option<CopyId>);

impl<'a, D: Driver> Machine<'a, D> {
    /// Announces an event that has no amount.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn announce(&mut self, when: When, tags: TagsId, unit: Slot, other: Slot) -> Flow {
        semantics::announce(self, (when, tags), 1, [unit.into(), other.into(), 0])
    }

    /// Queues the unit's own blocks for an event, and then those of its watchers.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn queue_answers(&mut self, when: When, tags: TagsId, unit: Slot, other: Slot, amount: i64) -> Flow {
        let (header, context) = (self.store.header(unit), Context { other, amount, ..Context::default() });
        let has_own_rules = when == When::Died || header.is_alive();
        if self.work.is_muted {
            return Ok(());
        } else if header.hooks.any(Hooks::on(when)) && has_own_rules {
            self.queue_own(when, tags, unit, context)?;
        }
        if self.store.watched(self.program).any(Hooks::on(when)) {
            if !has_own_rules {
                let queued = self.queue_even_dead((when, tags), unit, None, context)?;
                self.count_queued(queued)?;
            }
            self.queue_watchers(when, tags, Context { subject: unit, ..context })?;
        }
        Ok(())
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn queue_own(&mut self, when: When, tags: TagsId, unit: Slot, context: Context) -> Flow {
        self.charge_rules(unit.into())?;
        let (outlives, mut queued) = ((when == When::Died).then_some(Outlives::Death), 0);
        let statuses = if self.program.status_hooks.any(Hooks::on(when)) { self.store.held(unit).len() } else { 0 };
        for position in 0..1 + statuses {
            let origin = self.rules_at(unit, position);
            for hook in origin.0.on(when) {
                if hook.tag.is_none_or(|tag| self.program.tags(tags, &self.own_tags).contains(tag)) {
                    let is_read = outlives.is_some() || hook.condition.is_some();
                    let context = if is_read { self.context_at(unit, position, context) } else { context };
                    queued += i64::from(self.queue_trigger(unit, origin, hook, context, outlives)?);
                }
            }
        }
        self.count_queued(queued)
    }

    /// The living units that may watch an event, and the dead that have `even dead` triggers, in unit order. The list is to be put back.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn take_watchers(&mut self, when: When, tags: &crate::link::IdSet, subject: Slot) -> Vec<Slot> {
        let mut watchers = std::mem::take(&mut self.work.watchers);
        let sight = Sight { program: self.program, store: &self.store, when, subject };
        let searched = sight.visit_watchers(tags, |unit| watchers.push(unit));
        if self.work.pending.is_any && when.is_trigger() && self.store.is_present(subject) && !is_thing(subject) {
            let looks = self.visit_even_dead(&sight, tags, |unit| watchers.push(unit));
            self.work.work_budget -= looks;
        }
        watchers.sort_unstable_by_key(|&unit| self.store.serial(unit));
        watchers.dedup();
        self.work.work_budget -= searched + cost::ROUTINE * watchers.len() as i64;
        watchers
    }

    #[inline(never)]
    fn queue_watchers(&mut self, when: When, tags_id: TagsId, context: Context) -> Flow {
        let (program, subject, own_tags) = (self.program, context.subject, std::mem::take(&mut self.own_tags));
        let tags = program.tags(tags_id, &own_tags);
        let mut watchers = self.take_watchers(when, tags, subject);
        self.own_tags = own_tags;
        let mut queued = 0;
        for unit in watchers.drain(..) {
            // Many watchers with many blocks each would fill memory before their steps were counted.
            if queued > self.work.steps_left {
                break;
            } else if !self.store.is_alive(unit) {
                queued += self.queue_even_dead((when, tags_id), unit, Some(subject), context)?;
                continue;
            }
            self.charge_rules(unit.into())?;
            for position in 0..1 + self.store.held(unit).len() {
                let origin = self.rules_at(unit, position);
                for watch in origin.0.watching(when) {
                    let sight = Sight { program, store: &self.store, when, subject };
                    if sight.is_seen(unit, watch, program.tags(tags_id, &self.own_tags)) {
                        let is_read = watch.hook.condition.is_some();
                        let context = if is_read { self.context_at(unit, position, context) } else { context };
                        queued += i64::from(self.queue_trigger(unit, origin, &watch.hook, context, None)?);
                    }
                }
            }
        }
        self.work.watchers = watchers;
        self.count_queued(queued)
    }

    /// Takes the steps of entries that have been queued, and looks at the work that is left.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn count_queued(&mut self, entries: i64) -> Flow {
        self.spend(entries)?;
        self.charge(0)
    }

    /// Queues a trigger if its `while` holds, and says whether it did. Its step is left to the caller.
    ///
    /// For one that has a `while` or outlives its copy, the context and the arguments must be those of that copy.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn queue_trigger(
        &mut self,
        unit: Slot,
        origin: RulesOf,
        hook: &Hook,
        context: Context,
        outlives: Option<Outlives>,
    ) -> Flow<bool> {
        if self.work.is_muted || !self.counts(origin.0, hook.condition, unit, context)? {
            return Ok(false);
        }
        self.push_trigger(unit, origin, hook, context, outlives)
    }

    /// As [`queue_trigger`](Self::queue_trigger), whatever its `while` says.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn push_trigger(
        &mut self,
        unit: Slot,
        (rules, copy): RulesOf,
        hook: &Hook,
        context: Context,
        outlives: Option<Outlives>,
    ) -> Flow<bool> {
        let has_arguments = rules.values > 0 || hook.when.is_declared();
        let arguments = if has_arguments { self.stash_arguments(rules, hook, outlives.is_some())? } else { 0 };
        // One that doesn't outlive its copy reads that when it begins.
        let context = if outlives.is_some() { context } else { context.without_copy() };
        let task =
            Task::Trigger { function: hook.function, copy, outlives, even_dead: hook.even_dead, context, arguments };
        Ok(self.work.work_budget >= 0 && self.work.enqueue(&self.store, unit, task, Some(hook.when), hook.repeats))
    }

    #[inline(never)]
    fn stash_arguments(&mut self, rules: &RuleSet, hook: &Hook, keeps_values: bool) -> Flow<u32> {
        let work = &mut *self.work;
        work.arguments.truncate(if keeps_values { rules.values.into() } else { 0 });
        work.arguments.resize(rules.values.into(), 0);
        if hook.when.is_declared() {
            work.arguments.extend_from_slice(&work.raised);
        }
        let start = work.queue.stash(&work.arguments);
        self.allot(8 * self.work.arguments.len()).map(|()| start)
    }

    /// Raises a declared event with the values that have been passed, and says whether it goes ahead.
    #[inline(never)]
    pub fn raise(&mut self, unit: Slot, event: u16, other: Slot) -> Flow<bool> {
        let (program, mut values) = (self.program, SmallVec::<[i64; 4]>::from_slice(&self.work.passed));
        self.work.passed.clear();
        let tags = program.event_tags[usize::from(event)];
        let mut goes_ahead = self.store.is_alive(unit);
        if goes_ahead && self.has_before(When::BeforeRaised, unit) {
            let event = (When::BeforeRaised, Some(program.tags(tags, &[])));
            goes_ahead = self.run_before(event, [unit, other], 0, &mut values)?.is_some() && self.store.is_alive(unit);
        }
        self.work.raised.clear();
        self.work.raised.extend_from_slice(&values);
        if let Some(handle) = self.store.handle(unit).filter(|_| goes_ahead) {
            if self.is_logging(EventKind::Raised) != 0 {
                let kinds = program.catalog.events[usize::from(event)].values.iter().map(|value| value.kind);
                let values = Values(kinds.zip(values).map(|(kind, value)| self.store.to_value(kind, value)).collect());
                let (length, other) = (values.len(), self.store.present_handle(other));
                self.work.log.push_built(
                    Event::Raised { unit: handle, event: program.id(event), other, values },
                    handle,
                    length,
                );
            }
            self.announce(When::Raised, tags, unit, other)?;
        }
        Ok(goes_ahead)
    }
}
