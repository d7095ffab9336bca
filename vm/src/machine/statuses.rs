//! Applying and ending copies of statuses.

use smallvec::SmallVec;

use super::{Driver, Machine, queue::Context, queue::Outlives, time::next_due_of};
use crate::EndReason;
use crate::format::{Copies, Hook, Renew, TimeUnit, Type, When};
use crate::link::{Hooks, RuleSet, cost};
use crate::semantics::{self, Engine, Flow, Lookup, Stop};
use crate::state::{
    Awaited, CopyId, Header, Held, NONE, Slot, Store, Timer, Wait, Waiting, WordId, is_thing, position_in,
};
use crate::{StopReason, log::Entry, log::EventKind, math};

/// About what a copy on a unit takes, with its share of the journal, and each of its values.
pub(super) const COPY_BYTES: usize = 128;
const VALUE_BYTES: usize = 48;

/// The operands of an `apply`, as registers hold them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Application<'v> {
    pub status: u16,
    pub stacks: i64,
    pub power: i64,
    pub span: Option<(i64, TimeUnit)>,
    pub source: Slot,
    /// Those past these are their defaults.
    pub values: &'v [i64],
}

impl Application<'_> {
    /// One stack, with nothing else given.
    pub fn of(status: u16, source: Slot) -> Self {
        Self { status, stacks: math::ONE, power: 0, span: None, source, values: &[] }
    }
}

impl<'a, D: Driver> Machine<'a, D> {
    #[inline(never)]
    pub fn apply(&mut self, unit: Slot, application: &Application) -> Flow {
        match self.program.status_rules[usize::from(application.status)].is_plain {
            true => self.apply_as::<true>(unit, application),
            false => self.apply_any(unit, application),
        }
    }

    #[inline(never)]
    fn apply_any(&mut self, unit: Slot, application: &Application) -> Flow {
        self.apply_as::<false>(unit, application)
    }

    /// Here and below, `PLAIN` only leaves out what [such a status](RuleSet::is_plain) can't have.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn apply_as<const PLAIN: bool>(&mut self, unit: Slot, application: &Application) -> Flow {
        match self.admit_status::<PLAIN>(unit, application)? {
            Some(ends) => self.give_copy::<PLAIN>(unit, application, ends, None),
            None => Ok(()),
        }
    }

    /// Goes through all that can stop a status, and makes room for it. Gives when a new copy would end.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn admit_status<const PLAIN: bool>(
        &mut self,
        unit: Slot,
        application: &Application,
    ) -> Flow<Option<Timer>> {
        self.charge_rules(unit.into())?;
        let (program, &Application { status, source, span, .. }) = (self.program, application);
        let (declared, rules) = (program.status(status), &program.status_rules[usize::from(status)]);
        let needs_source = !PLAIN && declared.lasts.waits_for_source();
        let can_hold = |own: &Self| own.store.is_alive(unit) && (!needs_source || own.store.is_alive(source));
        let does_nothing = application.stacks < math::ONE || span.is_some_and(|(amount, _)| amount <= 0);
        if does_nothing || !PLAIN && rules.is_of_aura || !can_hold(self) {
            return Ok(None);
        } else if self.is_immune(unit, status)? {
            return self.stop_status(unit, application, StopReason::Immune);
        }
        let clock = self.store.clock();
        let ends = span.and_then(|(amount, unit)| Timer::after(program, clock, amount, unit));
        let mut ends = ends.unwrap_or(Timer::lasting(declared.lasts, clock));
        if self.has_before(When::BeforeApplied, unit) {
            let Some(changed) = self.before_applied(&rules.tags, [unit, source], ends)? else {
                return self.stop_status(unit, application, StopReason::Cancel);
            };
            ends = changed;
        } else if PLAIN {
            return Ok(Some(ends));
        }
        if let Copies::PerApply(most) = declared.copies {
            while let Some(oldest) = self.oldest_past(unit, status, most).filter(|_| can_hold(self)) {
                self.end_copy(unit, oldest, EndReason::Replaced, NONE)?;
            }
        }
        Ok(can_hold(self).then_some(ends))
    }

    /// The oldest copy, if there is no room for another.
    pub(super) fn oldest_past(&self, unit: Slot, status: u16, most: u32) -> Option<CopyId> {
        let copies = self.store.copies(unit, status);
        (copies.len() >= most as usize).then(|| copies[0].id())
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn is_immune(&mut self, unit: Slot, status: u16) -> Flow<bool> {
        let has_any = self.store.header(unit).hooks.any(Hooks::IMMUNE);
        Ok(has_any && self.ask_sets(Lookup::IsImmuneToStatus(status), 1, unit.into())? != 0)
    }

    fn stop_status<T>(&mut self, unit: Slot, application: &Application, by: StopReason) -> Flow<Option<T>> {
        self.log(EventKind::StatusStopped, unit, |own, unit| {
            Entry::new(application.status, unit, own.present_bits(application.source), by as i64)
        });
        Ok(None)
    }

    /// Applies a status that nothing has stopped, and ties a block to the copy.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn give_copy<const PLAIN: bool>(
        &mut self,
        unit: Slot,
        given: &Application,
        ends: Timer,
        block: Option<Waiting>,
    ) -> Flow {
        let rules = &self.program.status_rules[usize::from(given.status)];
        let (copy, is_new) = self.put_copy::<PLAIN>(unit, given, ends)?;
        let is_emptied = self.settle(unit)?;
        if !PLAIN && rules.has_tied_after {
            let interrupted = self.tie(unit, copy, block)?;
            self.queue_tied(unit, interrupted, EndReason::Replaced)?;
        }
        self.begin_copy::<PLAIN>(unit, copy, is_new)?;
        if !PLAIN {
            let of = [unit.into(), given.source.into(), math::cut(given.stacks)];
            semantics::announce(self, (When::Received, rules.tags_id), 1, of)?;
        }
        self.check_death(unit, is_emptied, NONE)
    }

    /// Starts the clocks of a copy that has been applied, and queues its own triggers.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn begin_copy<const PLAIN: bool>(&mut self, unit: Slot, copy: CopyId, is_new: bool) -> Flow {
        let (program, status) = (self.program, usize::from(copy.status));
        let rules = &program.status_rules[status];
        if !PLAIN && rules.has_paces && (is_new || program.catalog.statuses[status].renew == Renew::Restart) {
            self.start_paces(unit, Some(copy))?;
        }
        if !PLAIN && is_new && !rules.on(When::Gained).is_empty() {
            self.queue_of_copy(unit, copy, rules.on(When::Gained))?;
        }
        if rules.on(When::Applied).is_empty() {
            Ok(())
        } else {
            self.queue_of_copy(unit, copy, rules.on(When::Applied))
        }
    }

    /// Whether [settling](Self::settle) has ended a copy that was just applied.
    pub(super) fn has_lost(&self, unit: Slot, copy: CopyId) -> bool {
        is_thing(unit) && self.store.find_copy(unit, copy).is_none()
    }

    #[inline(never)]
    fn queue_of_copy(&mut self, unit: Slot, copy: CopyId, hooks: &[Hook]) -> Flow {
        if self.has_lost(unit, copy) {
            return Ok(());
        }
        hooks.iter().try_for_each(|hook| {
            let (rules, context) =
                (self.rules_of(unit, Some(copy)), self.context_of(unit, Some(copy), Context::default()));
            let is_queued = self.queue_trigger(unit, (rules, Some(copy)), hook, context, None)?;
            self.count_queued(is_queued.into())
        })
    }

    /// Adds or renews a copy, whatever the unit's rules say, and says whether it is new. Settling is left to the caller.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn put_copy<const PLAIN: bool>(
        &mut self,
        unit: Slot,
        application: &Application,
        ends: Timer,
    ) -> Flow<(CopyId, bool)> {
        let Application { status, stacks, power, source, values, .. } = *application;
        let (program, clock, source) = (self.program, self.store.clock(), self.present_bits(source) as u64);
        let (declared, all) = (program.status(status), self.store.held(unit));
        let copies = if PLAIN { &[] } else { self.store.copies(unit, status) };
        let at = position_in(all, |held| held.status, status);
        let old = match if PLAIN { Copies::One } else { declared.copies } {
            Copies::One => all.get(at).filter(|held| held.status == status),
            Copies::PerSource => copies.iter().find(|held| held.source == source),
            Copies::PerApply(_) => None,
        };
        let (old, value_count) = (old.copied(), if PLAIN { 0 } else { declared.values.len() });
        let (ends, since) = match (old, declared.renew) {
            (None, _) | (_, Renew::Restart) => (ends, clock),
            (Some(old), Renew::Refresh) => (ends, old.since),
            (Some(old), Renew::Keep) => (old.ends, old.since),
            (Some(old), Renew::Extend) => (Timer::extended(old.ends, ends, clock), old.since),
            (Some(old), Renew::Longest) => (Timer::longest(old.ends, ends), old.since),
        };
        let next_number =
            || copies.last().map_or(Some(0), |last| Some(last.number + 1).filter(|&next| !is_thing(next)));
        let held = Held {
            status,
            number: if PLAIN { 0 } else { old.map(|old| old.number).or_else(next_number).ok_or(Stop::Overrun)? },
            is_idle: !PLAIN && old.is_some_and(|old| old.is_idle),
            wait: Wait::first(declared.lasts),
            stacks: (old.map_or(0, |old| i64::from(old.stacks)) + stacks / math::ONE).min(declared.stacks.into())
                as u32,
            power: self.storable(unit, power),
            source,
            ends,
            // Without an `every` nothing reads it, and leaving it out lets equal worlds compare equal.
            since: if declared.rules.every.is_empty() { 0 } else { since },
        };
        match old {
            Some(_) if PLAIN => self.store.renew_status(unit, at, held),
            _ => self.store.set_status(unit, held.id(), Some(held)),
        }
        if old.is_none() {
            self.refresh_hooks(unit);
            self.allot(COPY_BYTES + VALUE_BYTES * value_count)?;
        }
        let mut has_changed =
            old.is_none_or(|old| (old.stacks, old.power, old.source) != (held.stacks, held.power, source));
        for index in 0..value_count {
            has_changed |= self.put_value(unit, held.id(), index as u16, values.get(index).copied());
        }
        match has_changed {
            true if PLAIN => self.unsettle_status(status),
            true => self.note_change(unit, status),
            false => {}
        }
        self.store.wake_at(unit, next_due_of(program, &held, clock));
        self.log(EventKind::Applied, unit, |_, unit| Entry::new(status, unit, source as i64, held.stacks));
        if self.is_logging(EventKind::Lasts) != 0 && (ends != Timer::Never || declared.lasts.is_until()) {
            self.log(EventKind::Lasts, unit, |_, unit| Entry::lasting(status, unit, ends.left(clock)));
        }
        Ok((held.id(), old.is_none()))
    }

    /// Writes one of a copy's values, or with `None` its default, and says whether that has changed it.
    pub(super) fn put_value(&mut self, unit: Slot, copy: CopyId, index: u16, value: Option<i64>) -> bool {
        let (kind, id) =
            (self.program.status(copy.status).values[usize::from(index)].kind, WordId::new(Some(copy), index));
        let value = value.map(|value| if kind == Type::Number { self.storable(unit, value) } else { value });
        let word = value.map_or(0, |value| self.store.keep(kind, value));
        let has_changed = self.store.word(unit, id) != word;
        if has_changed {
            self.set_word(unit, id, word);
        }
        has_changed
    }

    /// Charges for the words that may have to move up or down.
    pub(super) fn set_word(&mut self, unit: Slot, id: WordId, word: i64) {
        const WORDS_IN_WORK: usize = 16;
        let words = self.store.words(unit);
        if (word == 0) != (self.store.word(unit, id) == 0) {
            self.work.work_budget -= ((words.len() - words.partition_point(|own| own.0 < id)) / WORDS_IN_WORK) as i64;
        }
        self.store.set_word(unit, id, word);
    }

    /// Follows any change to a unit's copies of a status, but for their time. Settling is left to the caller.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn note_change(&mut self, unit: Slot, status: u16) {
        if self.program.status(status).only_highest {
            self.elect_highest(unit, status);
        }
        self.unsettle_status(status);
        self.mark_dirty(unit, self.program.status_rules[usize::from(status)].concern);
    }

    /// Leaves only the copy with the highest power in force.
    #[inline(never)]
    pub fn elect_highest(&mut self, unit: Slot, status: u16) {
        let copies = self.store.copies(unit, status);
        let highest = copies.iter().rev().max_by_key(|held| held.power).map(|held| held.number);
        self.work.work_budget -= copies.len() as i64;
        for at in 0..copies.len() {
            let held = self.store.copies(unit, status)[at];
            if held.is_idle == (Some(held.number) == highest) {
                self.store.set_status(unit, held.id(), Some(Held { is_idle: !held.is_idle, ..held }));
            }
        }
    }

    /// Brings the header's summary of a unit's rules up to date.
    pub fn refresh_hooks(&mut self, unit: Slot) {
        let (program, header) = (self.program, *self.store.header(unit));
        let own = &program.archetype_rules[usize::from(header.archetype)];
        let statuses = self.store.statuses(unit).iter().map(|held| &program.status_rules[usize::from(held.status)]);
        let (mut hooks, bulk) =
            statuses.fold((own.hooks, own.bulk), |all, own| (all.0.or(own.hooks), all.1.saturating_add(own.bulk)));
        if bulk > cost::BULKY {
            hooks = hooks.or(Hooks::BULKY);
            self.work.work_budget -= i64::from(bulk);
            self.store.note_bulk(self.bulk(unit));
        }
        if hooks != header.hooks {
            self.store.set_header(unit, Header { hooks, ..header });
        }
    }

    /// Takes a copy away with no trigger, and leaves settling to the caller. Gives the block that was tied to it.
    pub fn drop_copy(&mut self, unit: Slot, held: &Held, end: EndReason) -> Option<Waiting> {
        let (copy, rules) = (held.id(), &self.program.status_rules[usize::from(held.status)]);
        self.store.set_status(unit, copy, None);
        self.work.bytes_made =
            self.work.bytes_made.saturating_sub(COPY_BYTES + VALUE_BYTES * usize::from(rules.values));
        self.refresh_hooks(unit);
        self.work.note_end(unit, copy);
        self.note_change(unit, held.status);
        if !held.is_lent() {
            self.log(EventKind::Removed, unit, |own, unit| {
                Entry::new(held.status, unit, own.present_bits(own.store.resolve(held.source)), end as i64)
            });
        }
        if rules.is_simple { None } else { self.drop_rest(unit, copy, rules) }
    }

    #[inline(never)]
    fn drop_rest(&mut self, unit: Slot, copy: CopyId, rules: &RuleSet) -> Option<Waiting> {
        let (first, last) = (WordId::new(Some(copy), 0), WordId::new(Some(copy), WordId::LAST_INDEX));
        let next =
            |words: &[(WordId, i64)]| words[..words.partition_point(|own| own.0 <= last)].last().map(|own| own.0);
        while let Some(id) = next(self.store.words(unit)).filter(|&id| id >= first) {
            self.set_word(unit, id, 0);
        }
        // A new copy may take its number, and isn't among those that a statement or an event began with.
        self.work.copies_to_visit.iter_mut().for_each(|own| _ = own.take_if(|own| *own == (unit, copy)));
        // The exception is the subject's own single-copy status: if that is applied again, its blocks still run.
        if self.work.in_before {
            let has_copies = self.program.status(copy.status).copies != Copies::One;
            let ended = self.work.befores.iter_mut().filter(|own| (own.holder, own.copy) == (unit, Some(copy)));
            ended.for_each(|own| own.has_ended |= has_copies || own.is_watcher);
        }
        let awaited = Awaited::Copy { holder: unit, copy };
        let block = rules.has_tied_after.then(|| self.store.waiting(awaited).cloned()).flatten();
        block.inspect(|_| self.store.set_waiting(awaited, None))
    }

    pub fn end_copy(&mut self, unit: Slot, copy: CopyId, end: EndReason, killer: Slot) -> Flow {
        let Some(&held) = self.store.find_copy(unit, copy) else { return Ok(()) };
        let rules = &self.program.status_rules[usize::from(copy.status)];
        let mut values = SmallVec::<[i64; 4]>::new();
        if rules.values > 0 {
            values.extend(self.store.values(self.program, unit, copy));
        }
        let block = self.drop_copy(unit, &held, end);
        self.charge(cost::ROUTINE)?;
        let is_emptied = self.settle(unit)?;
        self.queue_tied(unit, block, end)?;
        let expired = if end == EndReason::Expired { rules.on(When::Expired) } else { &[] };
        let removed = if self.store.is_alive(unit) { rules.on(When::Removed) } else { &[] };
        for hook in expired.iter().chain(removed) {
            let (context, work) = (Context::default().within(&self.store, Some(&held)), &mut *self.work);
            work.arguments.clear();
            work.arguments.extend_from_slice(&values);
            let is_queued = self.queue_trigger(unit, (rules, Some(copy)), hook, context, Some(Outlives::Status))?;
            self.count_queued(is_queued.into())?;
        }
        self.check_death(unit, is_emptied, killer)
    }
}
