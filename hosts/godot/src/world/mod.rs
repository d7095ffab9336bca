//! The world: making one, its signals, and the way into it that every method takes.

#![allow(
    clippy::too_many_arguments,
    reason = "an order takes four of them, and a signal has one for each field of its event"
)]

mod bulk;
mod changes;
mod facts;
mod forecasts;
mod limits;
mod orders;
mod previews;
mod questions;
mod reading;
mod saves;
mod signals;
mod texts;
mod things;

use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use godot::prelude::*;
use ledger_compiler::Formulas;
use ledger_vm::{EventKind, Forecaster, Logging, Overruns, World};

use crate::{
    bundle::{LedgerBundle, Rules},
    error::{Failure, Fallible},
    outcome::LedgerOutcome,
    values::{Unit, Untyped, count, record, rule_value, some_unit},
};

/// Units, their statuses, the clock and the draws. The same bundle, seed and calls give the same world.
///
/// A unit is an `int`, and 0 is none. Signals are emitted in order once the call that caused them has done its work,
/// so a handler may use the world freely.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LedgerWorld {
    // Methods take `&self` and lock these, so that a script that calls back in gets an error and not a panic.
    state: Mutex<State>,
    outbox: signals::Outbox,
    base: Base<RefCounted>,
}

struct State {
    world: World,
    rules: Arc<Rules>,
    forecaster: Forecaster,
    formulas: Formulas,
}

/// A callable or a handler may drop the script's last reference to a world, and Godot crashes if it is freed before its
/// method has returned.
struct KeptAlive(Gd<RefCounted>);

impl Drop for KeptAlive {
    fn drop(&mut self) {
        if self.0.get_reference_count() == 1 {
            // A deferred call holds its arguments until the end of the frame.
            Callable::from_sync_fn("release_world", |_| ()).call_deferred(&[self.0.to_variant()]);
        }
    }
}

impl LedgerWorld {
    fn wrap(world: World, rules: Arc<Rules>) -> Gd<Self> {
        let state = Mutex::new(State { world, rules, forecaster: Forecaster::new(), formulas: Formulas::new() });
        Gd::from_init_fn(|base| Self { state, outbox: Default::default(), base })
    }

    fn lock(&self) -> Fallible<MutexGuard<'_, State>> {
        self.state.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                Failure::new("the world is in the middle of a call: its fact callables and other threads can't use it")
            }
            TryLockError::Poisoned(_) => Failure::new("this world met a fault in Ledger, and can't be used"),
        })
    }

    fn read<T>(&self, body: impl FnOnce(&World, &Rules) -> Fallible<T>) -> Fallible<T> {
        self.ask(|_, world, rules| body(world, rules))
    }

    fn ask<T>(&self, body: impl FnOnce(&mut Forecaster, &World, &Rules) -> Fallible<T>) -> Fallible<T> {
        let _this = KeptAlive(self.to_gd().upcast());
        let State { world, rules, forecaster, .. } = &mut *self.lock()?;
        body(forecaster, world, rules)
    }

    /// Runs a change, and then emits what it logged.
    fn change<T>(&self, body: impl FnOnce(&mut World, &Rules) -> Fallible<T>) -> Fallible<T> {
        let mut this = KeptAlive(self.to_gd().upcast());
        let mut state = self.lock()?;
        let State { world, rules, .. } = &mut *state;
        let value = body(world, rules)?;
        self.outbox.post(world.drain_traced(), rules);
        drop(state);
        self.outbox.emit(&mut this.0);
        Ok(value)
    }

    /// Runs a change whose only result is that it worked.
    fn perform(&self, body: impl FnOnce(&mut World, &Rules) -> Fallible<()>) -> Fallible<bool> {
        self.change(body).map(|()| true)
    }

    fn pass_time(&self, body: impl FnOnce(&mut World) -> Fallible<Overruns>) -> Fallible<i64> {
        self.change(|world, _| Ok(body(world)?.count().cast_signed()))
    }
}

#[godot_api]
impl LedgerWorld {
    /// No signals, which is fastest.
    #[constant]
    const LOGGING_OFF: i64 = 0;
    /// The signals up to `raised`, but for `drew`, and `thing_put`. This is the default.
    #[constant]
    const LOGGING_EVENTS: i64 = 1;
    /// `drew` too.
    #[constant]
    const LOGGING_EVENTS_AND_DRAWS: i64 = 2;
    /// Those from `lasts` to `capped` too.
    #[constant]
    const LOGGING_DETAILS: i64 = 3;

    /// In `get_changed_units`: it wasn't there.
    #[constant]
    const CHANGED_NEW: i64 = 1;
    /// It is no longer there.
    #[constant]
    const CHANGED_GONE: i64 = 2;
    /// It has died, or lives again.
    #[constant]
    const CHANGED_LIFE: i64 = 4;
    /// Its place.
    #[constant]
    const CHANGED_PLACE: i64 = 8;
    /// A pool, or its max.
    #[constant]
    const CHANGED_POOLS: i64 = 16;
    /// A stat's value.
    #[constant]
    const CHANGED_STATS: i64 = 32;
    /// A copy of a status has come, gone or been changed.
    #[constant]
    const CHANGED_STATUSES: i64 = 64;
    /// A cooldown has started, ended or been set.
    #[constant]
    const CHANGED_COOLDOWNS: i64 = 128;
    /// A link, its owner, its zone, or what its own zones hold.
    #[constant]
    const CHANGED_LINKS: i64 = 256;

    /// An order passed its checks. `target` is a unit, a `Vector2` or `null`.
    #[signal]
    fn ordered(actor: Unit, ability: StringName, target: Variant);
    /// An order that a rule had queued was refused.
    #[signal]
    fn skipped(actor: Unit, ability: StringName, outcome: Gd<LedgerOutcome>);
    /// A draw was taken.
    #[signal]
    fn drew(value: i64, lowest: i64, highest: i64);
    /// A block entered a band. Here and below, `ability` is empty in a trigger or an `every` block.
    #[signal]
    fn entered(holder: Unit, band: StringName, ability: StringName);
    /// The victim's pools lost `amount` in all.
    #[signal]
    fn damaged(victim: Unit, dealer: Unit, amount: f64, tags: Array<StringName>, ability: StringName);
    /// A pool changed, for any reason but its unit being made.
    #[signal]
    fn pool_changed(unit: Unit, pool: StringName, from: f64, to: f64);
    /// A status was applied, and that copy now has `stacks`.
    #[signal]
    fn applied(unit: Unit, status: StringName, source: Unit, stacks: i64);
    /// A copy of a status ended.
    #[signal]
    fn removed(unit: Unit, status: StringName);
    /// Follows each `removed`, and tells whose copy it was.
    #[signal]
    fn copy_removed(unit: Unit, status: StringName, source: Unit);
    /// Follows that, and tells why: `Expired`, `Removed`, `Dismissed`, `Spent`, `Replaced`, `AuraLeft` or `Died`.
    #[signal]
    fn status_ended(unit: Unit, status: StringName, source: Unit, reason: StringName);
    /// A unit died.
    #[signal]
    fn died(unit: Unit, killer: Unit, ability: StringName);
    /// A dead unit lives again.
    #[signal]
    fn revived(unit: Unit);
    /// A unit was made, by a rule of `maker` or by the game.
    #[signal]
    fn made(unit: Unit, archetype: StringName, maker: Unit);
    /// A unit is gone.
    #[signal]
    fn unmade(unit: Unit);
    /// A unit's place changed; `Vector2.INF` if it left the map.
    #[signal]
    fn moved(unit: Unit, to: Vector2);
    /// A unit's turn started.
    #[signal]
    fn turn_started(unit: Unit);
    /// A unit's turn ended.
    #[signal]
    fn turn_ended(unit: Unit);
    /// An `every` or `after` block, a turn event or an expiry overran, and was undone; `get_last_overrun` says why.
    #[signal]
    fn overran(unit: Unit);
    /// An order that had been paid for was cancelled by a `before acted` block.
    #[signal]
    fn cancelled(actor: Unit, ability: StringName);
    /// A declared event went ahead, with the values that its `before` blocks left.
    #[signal]
    fn raised(unit: Unit, event: StringName, raiser: Unit, values: VarDictionary);
    /// A copy was just applied or had its time set, and has `left`, in `ticks` or `turns`; neither is `lasts until`.
    #[signal]
    fn lasts(unit: Unit, status: StringName, left: VarDictionary);
    /// An `after` block will run once `left` has passed. A cast has no such signal.
    #[signal]
    fn scheduled(holder: Unit, rule: GString, line: VarDictionary, left: VarDictionary);
    /// An ability's cooldown started, or was set.
    #[signal]
    fn cooldown_started(unit: Unit, ability: StringName, left: VarDictionary);
    /// A `take` lowered a status's stacks.
    #[signal]
    fn stacks_lost(unit: Unit, status: StringName, from: i64, to: i64);
    /// A trigger was set off, but doesn't run. The `reason` is `Repeats`, `Died`, `Gone` or `StatusEnded`.
    #[signal]
    fn trigger_dropped(holder: Unit, rule: GString, line: VarDictionary, reason: StringName);
    /// An order that a rule had queued isn't tried, for one of the same reasons.
    #[signal]
    fn order_dropped(actor: Unit, ability: StringName, reason: StringName);
    /// Damage was stopped, `by` `Immune` or `Cancel`.
    #[signal]
    fn damage_stopped(victim: Unit, dealer: Unit, amount: f64, tags: Array<StringName>, by: StringName);
    /// So was a status.
    #[signal]
    fn status_stopped(unit: Unit, status: StringName, source: Unit, by: StringName);
    /// A value was too large to store. `line` has a `file` and a `number`, or is empty if the game gave the value.
    #[signal]
    fn capped(unit: Unit, wanted: f64, kept: f64, line: VarDictionary);
    /// A thing went to another zone or owner, or was put in its zone anew. An owner may be 0, and a zone empty.
    #[signal]
    fn thing_put(thing: Unit, owner: Unit, zone: StringName, from_owner: Unit, from_zone: StringName);
    /// A pool is about to gain `amount`, and has no room for the `wasted` rest. Ask for this signal and those below with `log_only`.
    #[signal]
    fn given(
        unit: Unit,
        pool: StringName,
        giver: Unit,
        amount: f64,
        wasted: f64,
        ability: StringName,
        status: StringName,
    );
    /// The damage that has just emptied a life pool was `amount` more than the pools held.
    #[signal]
    fn overkill(victim: Unit, dealer: Unit, amount: f64, tags: Array<StringName>, ability: StringName);
    /// A `damage` pool other than the life pool has taken some of the damage that follows.
    #[signal]
    fn absorbed(victim: Unit, pool: StringName, amount: f64);
    /// A `rule` has changed damage that is on its way. Its `stage` is `Outgoing`, `Incoming` or `Before`.
    #[signal]
    fn damage_changed(holder: Unit, stage: StringName, rule: VarDictionary, status: StringName, from: f64, to: f64);
    /// A rule or the game has changed a stat's base.
    #[signal]
    fn base_changed(unit: Unit, stat: StringName, from: f64, to: f64);

    /// An empty world.
    #[func]
    fn create(bundle: Option<Gd<LedgerBundle>>, seed: i64) -> Fallible<Option<Gd<Self>>> {
        let rules = LedgerBundle::rules_of(bundle)?;
        let mut world = World::new(&rules.bundle, seed.cast_unsigned());
        world.set_logging(Logging::Events);
        Ok(Some(Self::wrap(world, rules)))
    }

    /// Chooses which signals are emitted, by one of the `LOGGING_` constants.
    #[func]
    fn set_logging(&self, logging: i64) -> Fallible<bool> {
        self.lock()?.world.set_logging(match logging {
            Self::LOGGING_OFF => Logging::Off,
            Self::LOGGING_EVENTS => Logging::Events,
            Self::LOGGING_EVENTS_AND_DRAWS => Logging::EventsAndDraws,
            Self::LOGGING_DETAILS => Logging::Details,
            _ => return Err(Failure::new(format!("{logging} is not one of the LOGGING_ constants"))),
        });
        Ok(true)
    }

    /// Emits the signals of these names and no others, in place of a level. `removed` brings the two that follow it.
    #[func]
    fn log_only(&self, signals: Variant) -> Fallible<bool> {
        let kinds = signals.read_items()?.into_iter().map(|name| signals::kind_of(&name.read_name()?.to_string()));
        let kinds = kinds.collect::<Fallible<Vec<EventKind>>>()?;
        self.lock()?.world.log_only(&kinds);
        Ok(true)
    }

    /// Has `get_signal_origin` tell of rules and causes. While it does, a batch's orders run one by one.
    #[func]
    fn log_causes(&self, keeps: bool) -> Fallible<bool> {
        self.lock()?.world.log_causes(keeps);
        Ok(true)
    }

    /// For a handler, where its signal comes from. `serial` counts this world's events from 1. With `log_causes`, `cause` is the
    /// serial of the order or the event that led to it, or 0; and `rule` has the `name` and the `line` of what was running.
    #[func]
    fn get_signal_origin(&self) -> Fallible<VarDictionary> {
        let origin = self.outbox.origin().ok_or_else(|| Failure::new("no signal is being emitted"))?;
        let rule = origin.rule.map_or_else(VarDictionary::new, |(rule, bundle)| rule_value(&bundle, Some(rule)));
        Ok(record! { "serial": origin.serial, "cause": origin.cause, "rule": rule })
    }

    /// Starts all draws over from a new seed. Units stay as they are.
    #[func]
    fn reseed(&self, seed: i64) -> Fallible<bool> {
        self.lock()?.world.reseed(seed.cast_unsigned());
        Ok(true)
    }

    /// Makes room for `more` units at once, so that no `make` has to.
    #[func]
    fn reserve(&self, more: i64) -> Fallible<bool> {
        self.lock()?.world.reserve(count(more, "the number of units")?);
        Ok(true)
    }

    /// How many ticks have passed.
    #[func]
    fn get_clock(&self) -> Fallible<i64> {
        Ok(self.lock()?.world.clock().cast_signed())
    }

    /// Lets ticks pass. Returns how many blocks overran and were undone.
    #[func]
    fn advance(&self, ticks: i64) -> Fallible<i64> {
        self.pass_time(|world| Ok(world.advance(count(ticks, "the number of ticks")?)))
    }

    /// Lets ticks pass, but starts no more blocks once it has taken this much work. It runs at least one. However the
    /// time is cut up, the world ends the same.
    ///
    /// Returns whether it `is_done`, the `ticks_left` to pass to the next call, the `work` that it took, and how many
    /// blocks overran as `overruns`.
    #[func]
    fn advance_within(&self, ticks: i64, work: i64) -> Fallible<VarDictionary> {
        self.change(|world, _| {
            let advance = world.advance_within(count(ticks, "the number of ticks")?, count(work, "the work")?);
            Ok(record! {
                "is_done": advance.is_done,
                "ticks_left": advance.ticks_left.cast_signed(),
                "work": advance.work.cast_signed(),
                "overruns": advance.overruns.count().cast_signed(),
            })
        })
    }

    /// Whether a tick has begun and isn't over. The world can be read, changed, copied and saved there.
    #[func]
    fn is_mid_tick(&self) -> Fallible<bool> {
        Ok(self.lock()?.world.is_mid_tick())
    }

    /// Ends the unit's statuses that last until its turn, and fires `turn start`. Returns how many blocks overran.
    #[func]
    fn start_turn(&self, unit: Unit) -> Fallible<i64> {
        self.pass_time(|world| Ok(world.start_turn(some_unit(unit)?)?))
    }

    /// Fires `turn end`, and counts down the unit's durations in turns. Returns how many blocks overran.
    #[func]
    fn end_turn(&self, unit: Unit) -> Fallible<i64> {
        self.pass_time(|world| Ok(world.end_turn(some_unit(unit)?)?))
    }
}
