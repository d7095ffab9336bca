//! Events as signals.

use std::{
    collections::VecDeque,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use godot::prelude::*;
use ledger_vm::Event;

use crate::{
    bundle::Rules,
    error::{Failure, Fallible},
    named_values::named,
    outcome::LedgerOutcome,
    values::{duration_value, line_value, place_value, target_value, unit_value},
};

/// A signal's name and arguments.
type Emission = (&'static str, Vec<Variant>);

macro_rules! signal {
    ($name:literal, $($argument:expr),*) => { ($name, vec![$($argument.to_variant()),*]) };
}

/// Signals that wait their turn, so that those which a handler causes come after those which were already due.
#[derive(Default)]
pub struct Outbox {
    waiting: Mutex<VecDeque<Emission>>,
    is_emitting: AtomicBool,
}

impl Outbox {
    fn waiting(&self) -> MutexGuard<'_, VecDeque<Emission>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn post(&self, events: impl Iterator<Item = Event>, rules: &Rules) {
        for event in events {
            // A handler must take exactly a signal's arguments, so `removed` can't gain the source.
            let sequel = match event {
                Event::Removed { unit, status, source, .. } => {
                    Some(signal!("copy_removed", unit_value(unit), rules.name(status), unit_value(source)))
                }
                _ => None,
            };
            let emission = emission(event, rules).map_err(Failure::report);
            self.waiting().extend(emission.into_iter().chain(sequel));
        }
    }

    pub fn clear(&self) {
        self.waiting().clear();
    }

    pub fn emit(&self, from: &mut Gd<RefCounted>) {
        if self.is_emitting.swap(true, Ordering::Acquire) {
            return;
        }
        for (signal, arguments) in std::iter::from_fn(|| self.waiting().pop_front()) {
            from.emit_signal(signal, &arguments);
        }
        self.is_emitting.store(false, Ordering::Release);
    }
}

fn variant_name(reason: impl std::fmt::Debug) -> StringName {
    StringName::from(&format!("{reason:?}"))
}

pub fn emission(event: Event, rules: &Rules) -> Fallible<Emission> {
    let rule_name = |rule| rules.bundle.rule_name(rule).unwrap_or_default();
    let rule_line = |rule| line_value(&rules.bundle, rules.bundle.rule_line(rule));
    Ok(match event {
        Event::Ordered { actor, ability, target, .. } => {
            signal!("ordered", unit_value(actor), rules.name(ability), target_value(target))
        }
        Event::Skipped { actor, ability, refusal, .. } => {
            signal!("skipped", unit_value(actor), rules.name(ability), LedgerOutcome::of_check(rules, Some(refusal)))
        }
        Event::Drew { value, lowest, highest, .. } => {
            signal!("drew", value.cast_signed(), lowest.cast_signed(), highest.cast_signed())
        }
        Event::Entered { holder, band, ability, .. } => {
            signal!("entered", unit_value(holder), rules.name(band), rules.name_or_empty(ability))
        }
        Event::Damaged { victim, dealer, amount, tags, ability, .. } => {
            let (tags, ability) = (rules.names(tags.iter()), rules.name_or_empty(ability));
            signal!("damaged", unit_value(victim), unit_value(dealer), amount.to_f64(), tags, ability)
        }
        Event::PoolChanged { unit, pool, from, to, .. } => {
            signal!("pool_changed", unit_value(unit), rules.name(pool), from.to_f64(), to.to_f64())
        }
        Event::Applied { unit, status, source, stacks, .. } => {
            signal!("applied", unit_value(unit), rules.name(status), unit_value(source), stacks)
        }
        Event::Removed { unit, status, .. } => signal!("removed", unit_value(unit), rules.name(status)),
        Event::Died { unit, killer, ability, .. } => {
            signal!("died", unit_value(unit), unit_value(killer), rules.name_or_empty(ability))
        }
        Event::Revived { unit, .. } => signal!("revived", unit_value(unit)),
        Event::Made { unit, archetype, maker, .. } => {
            signal!("made", unit_value(unit), rules.name(archetype), unit_value(maker))
        }
        Event::Unmade { unit, .. } => signal!("unmade", unit_value(unit)),
        Event::Moved { unit, to, .. } => signal!("moved", unit_value(unit), place_value(to)),
        Event::TurnStarted { unit, .. } => signal!("turn_started", unit_value(unit)),
        Event::TurnEnded { unit, .. } => signal!("turn_ended", unit_value(unit)),
        Event::Overran { unit, .. } => signal!("overran", unit_value(unit)),
        Event::Lasts { unit, status, left, .. } => {
            signal!("lasts", unit_value(unit), rules.name(status), duration_value(left))
        }
        Event::CooldownStarted { unit, ability, left, .. } => {
            signal!("cooldown_started", unit_value(unit), rules.name(ability), duration_value(Some(left)))
        }
        Event::StacksLost { unit, status, from, to, .. } => {
            signal!("stacks_lost", unit_value(unit), rules.name(status), from, to)
        }
        Event::TriggerDropped { holder, rule, reason, .. } => {
            signal!("trigger_dropped", unit_value(holder), rule_name(rule), rule_line(rule), variant_name(reason))
        }
        Event::OrderDropped { actor, ability, reason, .. } => {
            signal!("order_dropped", unit_value(actor), rules.name(ability), variant_name(reason))
        }
        Event::DamageStopped { victim, dealer, amount, tags, by, .. } => {
            let (tags, by) = (rules.names(tags.iter()), variant_name(by));
            signal!("damage_stopped", unit_value(victim), unit_value(dealer), amount.to_f64(), tags, by)
        }
        Event::StatusStopped { unit, status, source, by, .. } => {
            signal!("status_stopped", unit_value(unit), rules.name(status), unit_value(source), variant_name(by))
        }
        Event::Capped { unit, wanted, kept, line, .. } => {
            signal!("capped", unit_value(unit), wanted.to_f64(), kept.to_f64(), line_value(&rules.bundle, line))
        }
        Event::Cancelled { actor, ability, .. } => signal!("cancelled", unit_value(actor), rules.name(ability)),
        Event::Raised { unit, event, other, values, .. } => {
            let values = named(rules.bundle.event_values(event)?, &values);
            signal!("raised", unit_value(unit), rules.name(event), unit_value(other), values)
        }
        Event::Scheduled { holder, rule, left, .. } => {
            signal!("scheduled", unit_value(holder), rule_name(rule), rule_line(rule), duration_value(Some(left)))
        }
        Event::Put { thing, owner, zone, from_owner, from_zone, .. } => {
            let [zone, from_zone] = [zone, from_zone].map(|zone| rules.name_or_empty(zone));
            signal!("thing_put", unit_value(thing), unit_value(owner), zone, unit_value(from_owner), from_zone)
        }
        other => return Err(Failure::new(format!("{other:?} has no signal"))),
    })
}
