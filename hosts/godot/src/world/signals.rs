//! Events as signals.

use std::{
    collections::VecDeque,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use godot::prelude::*;
use ledger_vm::{Bundle, Event, EventKind, RuleId, TracedEvent};

use crate::{
    bundle::Rules,
    error::{Failure, Fallible},
    named_values::named,
    outcome::LedgerOutcome,
    values::{duration_value, line_value, place_value, rule_value, target_value, unit_value},
};

/// A signal's name and arguments.
type Emission = (&'static str, Vec<Variant>);

macro_rules! signal {
    ($name:literal, $($argument:expr),*) => { ($name, vec![$($argument.to_variant()),*]) };
}

/// Where an event comes from.
#[derive(Clone)]
pub struct Origin {
    pub serial: i64,
    pub cause: i64,
    /// With the rules that it is of, since a handler may reload the world.
    pub rule: Option<(RuleId, Bundle)>,
}

#[derive(Default)]
struct Post {
    waiting: VecDeque<(Emission, Origin)>,
    last_serial: i64,
    /// That of the signal which is being emitted.
    origin: Option<Origin>,
}

/// Signals that wait their turn, so that those which a handler causes come after those which were already due.
#[derive(Default)]
pub struct Outbox {
    post: Mutex<Post>,
    is_emitting: AtomicBool,
}

impl Outbox {
    fn lock(&self) -> MutexGuard<'_, Post> {
        self.post.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn post(&self, events: impl Iterator<Item = TracedEvent>, rules: &Rules) {
        let first = self.lock().last_serial + 1;
        for (TracedEvent { event, rule, cause, .. }, serial) in events.zip(first..) {
            let rule = rule.map(|rule| (rule, rules.bundle.clone()));
            let origin = Origin { serial, cause: cause.map_or(0, |index| first + index as i64), rule };
            // A handler must take exactly a signal's arguments, so `removed` can't gain any.
            let sequels = match event {
                Event::Removed { unit, status, source, reason, .. } => {
                    let (unit, status, source) = (unit_value(unit), rules.name(status), unit_value(source));
                    let ended = signal!("status_ended", unit, status, source, variant_name(reason));
                    vec![signal!("copy_removed", unit, status, source), ended]
                }
                _ => Vec::new(),
            };
            let (emission, mut post) = (emission(event, rules).map_err(Failure::report), self.lock());
            post.waiting.extend(emission.into_iter().chain(sequels).map(|own| (own, origin.clone())));
            post.last_serial = serial;
        }
    }

    pub fn clear(&self) {
        self.lock().waiting.clear();
    }

    pub fn origin(&self) -> Option<Origin> {
        self.lock().origin.clone()
    }

    pub fn emit(&self, from: &mut Gd<RefCounted>) {
        if self.is_emitting.swap(true, Ordering::Acquire) {
            return;
        }
        let next = || {
            let mut post = self.lock();
            let (emission, origin) = post.waiting.pop_front().unzip();
            post.origin = origin;
            emission
        };
        for (signal, arguments) in std::iter::from_fn(next) {
            from.emit_signal(signal, &arguments);
        }
        self.is_emitting.store(false, Ordering::Release);
    }
}

/// The kind of event that a signal tells of.
pub fn kind_of(signal: &str) -> Fallible<EventKind> {
    let wanted = match signal {
        "thing_put" => "put".to_owned(),
        "copy_removed" | "status_ended" => "removed".to_owned(),
        _ => signal.replace('_', ""),
    };
    let kind = EventKind::ALL.iter().find(|kind| format!("{kind:?}").to_lowercase() == wanted);
    kind.copied().ok_or_else(|| Failure::new(format!("a world has no signal named `{signal}`")))
}

pub fn variant_name(reason: impl std::fmt::Debug) -> StringName {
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
        Event::Given { unit, pool, giver, amount, wasted, ability, status, .. } => {
            let ([amount, wasted], by) = ([amount.to_f64(), wasted.to_f64()], unit_value(giver));
            let (ability, status) = (rules.name_or_empty(ability), rules.name_or_empty(status));
            signal!("given", unit_value(unit), rules.name(pool), by, amount, wasted, ability, status)
        }
        Event::Overkill { victim, dealer, amount, tags, ability, .. } => {
            let (tags, ability) = (rules.names(tags.iter()), rules.name_or_empty(ability));
            signal!("overkill", unit_value(victim), unit_value(dealer), amount.to_f64(), tags, ability)
        }
        Event::Absorbed { victim, pool, amount, .. } => {
            signal!("absorbed", unit_value(victim), rules.name(pool), amount.to_f64())
        }
        Event::DamageChanged { holder, stage, rule, status, from, to, .. } => {
            let (rule, status) = (rule_value(&rules.bundle, Some(rule)), rules.name_or_empty(status));
            signal!("damage_changed", unit_value(holder), variant_name(stage), rule, status, from.to_f64(), to.to_f64())
        }
        Event::BaseChanged { unit, stat, from, to, .. } => {
            signal!("base_changed", unit_value(unit), rules.name(stat), from.to_f64(), to.to_f64())
        }
        other => return Err(Failure::new(format!("{other:?} has no signal"))),
    })
}
