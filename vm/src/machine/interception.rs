//! The rules that run at once, inside an event: `before` blocks, `outgoing` and `incoming`.

use super::{Driver, Machine, questions::Sight, queue::Context};
use crate::format::{FunctionId, Hook, Timing, When};
use crate::link::{Hooks, IdSet, Owner, TagsId};
use crate::semantics::{CANCELLED, Engine, Field, Flow, Rewrite, STOPPED_DAMAGE, Stop, log_stopped, rewritten};
use crate::state::{CopyId, NONE, Slot, Store, Timer};
use crate::{StopReason, log::Entry, log::EventKind, types::Verdict};

/// An event, and its tags if it has any.
type Event<'a> = (When, Option<&'a IdSet>);

/// A `before` block that may run for the present event.
#[derive(Clone, Copy)]
pub(super) struct Before {
    pub holder: Slot,
    pub copy: Option<CopyId>,
    pub is_watcher: bool,
    pub has_ended: bool,
    hook: Hook,
}

impl<D: Driver> Machine<'_, D> {
    /// Passes an amount through some of a unit's `outgoing` or `incoming` rules.
    #[inline(never)]
    pub fn rewrite_damage(&mut self, (rules, tags): Rewrite, units: [Slot; 2], amount: i64) -> Flow<i64> {
        let positions = if rules.owner == Owner::Archetype { 0..1 } else { 1..1 + self.store.statuses(units[0]).len() };
        self.rewrite_with(positions, (rules.when, tags, None), units, amount)
    }

    /// Passes it through all of them, where some are `early` or `late`.
    #[inline(never)]
    pub(super) fn rewrite_in_groups(&mut self, when: When, tags: TagsId, units: [Slot; 2], amount: i64) -> Flow<i64> {
        let positions = 0..1 + self.store.held(units[0]).len();
        [Timing::Early, Timing::Usual, Timing::Late].into_iter().try_fold(amount, |amount, timing| {
            self.rewrite_with(positions.clone(), (when, tags, Some(timing)), units, amount)
        })
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn rewrite_with(
        &mut self,
        positions: std::ops::Range<usize>,
        (when, tags, timing): (When, TagsId, Option<Timing>),
        [holder, other]: [Slot; 2],
        mut amount: i64,
    ) -> Flow<i64> {
        for position in positions {
            let (rules, copy) = self.rules_at(holder, position);
            for hook in rules.on(when).iter().filter(|hook| timing.is_none_or(|timing| hook.timing == timing)) {
                if hook.tag.is_none_or(|tag| self.program.tags(tags, &self.own_tags).contains(tag)) {
                    let context = self.context_at(holder, position, Context { other, amount, ..Context::default() });
                    if self.counts(rules, hook.condition, holder, context)? {
                        amount = rewritten(self.call_rule(hook.function, holder, context)?.0);
                        self.log_change((when, hook.function), (holder, copy), [context.amount, amount]);
                    }
                }
            }
        }
        Ok(amount)
    }

    /// A forecast's machine logs these too, when it explains damage.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn log_change(&mut self, rule: (When, FunctionId), (holder, copy): (Slot, Option<CopyId>), amounts: [i64; 2]) {
        if self.work.log.kinds & EventKind::DamageChanged.bit() != 0 {
            let holder = self.read(holder.into(), Field::Handle);
            let entry = Entry::rewritten(rule, copy.map(|copy| copy.status), holder, amounts);
            self.work.log.push_if(amounts[0] != amounts[1], entry.pack(EventKind::DamageChanged));
        }
    }

    #[inline(never)]
    pub(super) fn before_damaged(&mut self, tags: TagsId, victim: Slot, dealer: Slot, amount: i64) -> Flow<i64> {
        if !self.has_before(When::BeforeDamaged, victim) {
            return Ok(amount);
        }
        let set = self.program.tags(tags, &self.own_tags).clone();
        let passed = self.run_before((When::BeforeDamaged, Some(&set)), [victim, dealer], amount, &mut [])?;
        log_stopped(self, passed.is_none().into(), (StopReason::Cancel, tags), [victim.into(), dealer.into(), amount])?;
        Ok(passed.map_or(STOPPED_DAMAGE, |amount| if self.store.is_alive(victim) { amount } else { 0 }))
    }

    /// When a new copy is to end, unless its `before applied` blocks stop it.
    #[inline(never)]
    pub(super) fn before_applied(&mut self, tags: &IdSet, units: [Slot; 2], ends: Timer) -> Flow<Option<Timer>> {
        let (program, clock) = (self.program, self.store.clock());
        let duration = ends.number_left(program, clock);
        let left = self.run_before((When::BeforeApplied, Some(tags)), units, duration, &mut [])?;
        Ok(left
            .and_then(|left| if left == duration { Some(ends) } else { ends.with_number_left(program, clock, left) }))
    }

    /// Stops an order that has been paid for, if its `before acted` blocks cancel it.
    #[inline(never)]
    pub(super) fn before_acted(&mut self, ability: u16, tags: TagsId, actor: Slot, target: Slot) -> Flow {
        if !self.store.is_alive(actor) {
            return Ok(());
        }
        let event = (When::BeforeActed, Some(self.program.tags(tags, &[])));
        if self.run_before(event, [actor, target], 0, &mut [])?.is_some() && self.store.is_alive(actor) {
            return Ok(());
        }
        self.log(EventKind::Cancelled, actor, |_, actor| Entry::new(ability, actor, 0, 0));
        Err(Stop::Refused(Verdict::CANCELLED))
    }

    pub(super) fn has_before(&self, when: When, unit: Slot) -> bool {
        self.store.header(unit).hooks.or(self.store.watched(self.program)).any(Hooks::on(when)) && !self.work.in_before
    }

    /// Lists the `before` blocks that answer an event now, in the order that they run.
    fn list_befores(&mut self, (when, tags): Event<'_>, unit: Slot) -> Flow {
        let (program, no_tags) = (self.program, IdSet::default());
        let before =
            |holder, copy, &hook: &Hook| Before { holder, copy, is_watcher: holder != unit, has_ended: false, hook };
        self.charge_rules(unit.into())?;
        self.work.befores.clear();
        for position in 0..1 + self.store.held(unit).len() {
            let (rules, copy) = self.rules_at(unit, position);
            let hooks = rules.on(when).iter().filter(|hook| tags.is_none_or(|tags| tags.admits(hook.tag)));
            self.work.befores.extend(hooks.map(|hook| before(unit, copy, hook)));
        }
        if self.store.watched(program).any(Hooks::on(when)) {
            let mut watchers = self.take_watchers(when, tags.unwrap_or(&no_tags), unit);
            for watcher in watchers.drain(..) {
                self.charge_rules(watcher.into())?;
                let sight = Sight { program, store: &self.store, when, subject: unit };
                for position in 0..1 + self.store.held(watcher).len() {
                    let (rules, copy) = self.rules_at(watcher, position);
                    let seen =
                        rules.watching(when).filter(|watch| sight.is_seen(watcher, watch, tags.unwrap_or(&no_tags)));
                    self.work.befores.extend(seen.map(|watch| before(watcher, copy, &watch.hook)));
                }
                self.charge_list(self.work.befores.len())?;
            }
            self.work.watchers = watchers;
        }
        if self.work.befores.len() > 1 {
            self.work.befores.sort_by_key(|own| own.hook.timing);
        }
        Ok(())
    }

    /// Runs an event's `before` blocks, which may change a declared event's `values`. Gives the amount that they leave, or
    /// `None` if one cancels.
    pub(super) fn run_before(
        &mut self,
        event: Event<'_>,
        [unit, other]: [Slot; 2],
        amount: i64,
        values: &mut [i64],
    ) -> Flow<Option<i64>> {
        self.list_befores(event, unit)?;
        (self.work.in_before, self.work.side_effects) = (true, self.work.side_effects.wrapping_add(1));
        let (mut passed, mut is_first) = (Some(amount), true);
        for at in 0..self.work.befores.len() {
            let (Some(amount), true) = (passed, self.store.is_alive(unit)) else { break };
            let Before { holder, copy, has_ended, hook, .. } = self.work.befores[at];
            if has_ended
                || !self.store.is_alive(holder)
                || copy.is_some_and(|copy| self.store.find_copy(holder, copy).is_none())
            {
                continue;
            }
            let subject = if holder == unit { NONE } else { unit };
            let context = self.context_of(holder, copy, Context { other, amount, subject, ..Context::default() });
            let rules = self.rules_of(holder, copy);
            if !self.counts(rules, hook.condition, holder, context)? {
                continue;
            }
            self.work.arguments.truncate(rules.values.into());
            self.work.arguments.extend_from_slice(values);
            self.work.own_copies[1] = copy.map(|copy| (holder, copy));
            self.driver.begin_before(std::mem::take(&mut is_first), at, hook.function);
            let outer = self.work.log.has_causes().then(|| self.work.log.interrupt(hook.function));
            let (result, amount) = self.call_rule(hook.function, holder, context)?;
            if event.0 == When::BeforeDamaged && result != CANCELLED {
                self.log_change((event.0, hook.function), (holder, copy), [context.amount, amount.max(0)]);
            }
            outer.inspect(|&outer| self.work.log.resume(outer));
            values.copy_from_slice(&self.work.arguments[self.work.arguments.len() - values.len()..]);
            passed = (result != CANCELLED).then_some(amount.max(0));
        }
        self.work.in_before = false;
        Ok(passed)
    }
}
