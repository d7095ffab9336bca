//! Applying and ending statuses.

use super::{Driver, Machine, time::next_due_of};
use crate::format::{Lasts, Renew, TimeUnit, When};
use crate::state::{Header, Held, NONE, Slot, Store, Timer};
use crate::{
    StopReason, link::Hooks, link::cost, log::Entry, log::EventKind, math, semantics::Engine, semantics::Flow,
};

/// About what a status on a unit takes, with its share of the journal.
const STATUS_BYTES: usize = 128;

/// The operands of an `apply`, as numbers of the language.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Application {
    pub status: u16,
    pub stacks: i64,
    pub power: i64,
    pub span: Option<(i64, TimeUnit)>,
    pub source: Slot,
}

impl<D: Driver> Machine<'_, D> {
    #[inline(never)]
    pub fn apply(&mut self, unit: Slot, application: &Application) -> Flow {
        self.weigh(unit.into())?;
        let (program, header) = (self.program, self.store.header(unit));
        let tags = &program.status_rules[usize::from(application.status)].tags;
        let does_nothing = application.stacks < math::ONE || application.span.is_some_and(|(amount, _)| amount <= 0);
        let is_immune = || self.store.rules(program, unit).any(|(rules, _)| rules.immune.meets(tags));
        if does_nothing || !header.is_alive() {
            return Ok(());
        } else if header.hooks.any(Hooks::IMMUNE) && is_immune() {
            return self.stop_status(unit, application, StopReason::Immune);
        }
        if self.has_before(When::BeforeApplied, unit) {
            if self.run_before((When::BeforeApplied, Some(tags)), [unit, application.source], 0)?.is_none() {
                return self.stop_status(unit, application, StopReason::Cancel);
            } else if !self.store.is_alive(unit) {
                return Ok(());
            }
        }
        self.put_status(unit, application)?;
        self.settle_and_check(unit, NONE)
    }

    fn stop_status(&mut self, unit: Slot, &Application { status, source, .. }: &Application, by: StopReason) -> Flow {
        self.log(EventKind::StatusStopped, unit, |own, unit| {
            Entry::new(status, unit, own.present_bits(source), by as i64)
        });
        Ok(())
    }

    /// Adds or renews a status, whatever the unit's rules say, and leaves settling to the caller.
    #[inline(always)]
    pub(super) fn put_status(&mut self, unit: Slot, application: &Application) -> Flow {
        let Application { status, stacks, power, span, source } = *application;
        let (declared, clock) = (self.program.status(status), self.store.clock());
        let ends = span.and_then(|(amount, unit)| Timer::after(self.program, clock, amount, unit));
        let ends = ends.unwrap_or(Timer::lasting(declared.lasts, clock));
        let old = self.store.find_status(unit, status).copied();
        let (ends, since) = match (old, declared.renew) {
            (None, _) | (_, Renew::Restart) => (ends, clock),
            (Some(old), Renew::Refresh) => (ends, old.since),
            (Some(old), Renew::Keep) => (old.ends, old.since),
            (Some(old), Renew::Extend) => (extended(old.ends, ends, clock), old.since),
        };
        let stacks = (old.map_or(0, |old| i64::from(old.stacks)) + stacks / math::ONE).min(declared.stacks.into());
        // Without an `every` nothing reads it, and leaving it out lets equal worlds compare equal.
        let (since, source) =
            (if declared.rules.every.is_empty() { 0 } else { since }, self.present_bits(source) as u64);
        let held = Held { status, stacks: stacks as u32, power: self.storable(unit, power), source, ends, since };
        self.store.set_status(unit, status, Some(held));
        if old.is_none() {
            self.refresh_hooks(unit);
            self.allot(STATUS_BYTES)?;
        }
        if old.is_none_or(|old| (old.stacks, old.power, old.source) != (held.stacks, held.power, held.source)) {
            self.unsettle_status(status);
        }
        self.store.wake_at(unit, next_due_of(self.program, &held, clock));
        self.log(EventKind::Applied, unit, |_, unit| Entry::new(status, unit, held.source as i64, held.stacks));
        if self.is_logging(EventKind::Lasts) != 0 && (ends != Timer::Never || declared.lasts == Lasts::UntilTurnStart) {
            self.log(EventKind::Lasts, unit, |_, unit| Entry::lasting(status, unit, ends.left(clock)));
        }
        self.queue_status_hooks(When::Applied, unit, &held)
    }

    /// Brings the header's summary of a unit's rules up to date.
    pub fn refresh_hooks(&mut self, unit: Slot) {
        let (program, header) = (self.program, self.store.header(unit));
        let own = &program.archetype_rules[usize::from(header.archetype)];
        let statuses = self.store.statuses(unit).iter().map(|held| &program.status_rules[usize::from(held.status)]);
        let (mut hooks, bulk) =
            statuses.fold((own.hooks, own.bulk), |all, own| (all.0.or(own.hooks), all.1 + own.bulk));
        if bulk > cost::BULKY {
            hooks = hooks.or(Hooks::BULKY);
            self.work.allowance -= i64::from(bulk);
        }
        if hooks != header.hooks {
            self.store.set_header(unit, Header { hooks, ..*header });
        }
    }

    /// Takes a status away with no trigger, and leaves settling to the caller.
    pub(super) fn drop_status(&mut self, unit: Slot, status: u16) {
        self.store.set_status(unit, status, None);
        self.work.bytes_made = self.work.bytes_made.saturating_sub(STATUS_BYTES);
        self.refresh_hooks(unit);
        self.work.queue.note_end(unit, Some(status));
        self.unsettle_status(status);
        self.log(EventKind::Removed, unit, |_, unit| Entry::new(status, unit, 0, 0));
    }

    pub fn end_status(&mut self, unit: Slot, status: u16, killer: Slot) -> Flow {
        let Some(&held) = self.store.find_status(unit, status) else { return Ok(()) };
        self.drop_status(unit, status);
        self.charge(cost::ROUTINE)?;
        self.queue_status_hooks(When::Removed, unit, &held)?;
        self.settle_and_check(unit, killer)
    }

    pub fn take_stacks(&mut self, unit: Slot, status: u16, amount: i64, killer: Slot) -> Flow {
        let taken = amount / math::ONE;
        let Some(held) = self.store.find_status(unit, status).copied().filter(|_| taken > 0) else { return Ok(()) };
        let stacks = (i64::from(held.stacks) - taken).max(0) as u32;
        self.log(EventKind::StacksLost, unit, |_, unit| Entry::new(status, unit, held.stacks, stacks));
        if stacks == 0 {
            return self.end_status(unit, status, killer);
        }
        self.weigh(unit.into())?;
        self.store.set_status(unit, status, Some(Held { stacks, ..held }));
        self.unsettle_status(status);
        self.settle_and_check(unit, killer)
    }

    pub fn remove_tagged(&mut self, unit: Slot, tag: u16) -> Flow {
        let program = self.program;
        self.end_statuses(unit, |status| program.status_rules[usize::from(status)].tags.contains(tag))
    }

    /// Ends the chosen statuses in declaration order.
    #[inline(always)]
    pub(super) fn end_statuses(&mut self, unit: Slot, is_chosen: impl Fn(u16) -> bool) -> Flow {
        self.weigh(unit.into())?;
        let mut from = 0;
        while let Some(held) = self.store.held(unit).iter().find(|held| held.status >= from && is_chosen(held.status)) {
            from = held.status + 1;
            self.end_status(unit, held.status, NONE)?;
        }
        Ok(())
    }
}

/// The sum of the time left and a new duration. One in another clock can't be added, and replaces the old.
fn extended(old: Timer, new: Timer, clock: i64) -> Timer {
    match (old, new) {
        (Timer::Never, _) => Timer::Never,
        (Timer::AtTick(old), Timer::AtTick(new)) => Timer::AtTick((old + (new - clock)).min(clock + math::LONGEST)),
        (Timer::InTurns(old), Timer::InTurns(new)) => Timer::InTurns((old + new).min(math::LONGEST)),
        _ => new,
    }
}
