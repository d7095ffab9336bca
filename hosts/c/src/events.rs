//! The event log.

use std::ffi::c_char;

use ledger_vm::{
    Bundle, DamageStage, DropReason, EndReason, Event, EventKind, Id, Logging, Number, Point, StopReason, Tags, Target,
    UnitId,
};

use crate::{
    buffers::Taken,
    error::{Fallible, LedgerResult},
    memory::{Growing, OutGrowing, OutGrowingList, array},
    named_values::{LedgerValue, named},
    outcomes::LedgerOutcome,
    texts::{LedgerRule, Texts},
    values::{LedgerDuration, LedgerId, LedgerLine, LedgerNumber, LedgerPoint, LedgerUnit, choice, id_bits, unit_bits},
    world::{Contents, LedgerWorld, with_contents, with_world},
};

/// How much a world writes to its event log.
#[repr(u32)]
#[allow(dead_code, reason = "the numbers that `ledger_world_set_logging` takes, for C")]
pub enum LedgerLogging {
    /// Nothing, at no cost. This is the default.
    Off = 0,
    /// What happened to units.
    Events = 1,
    /// Each draw too.
    EventsAndDraws = 2,
    /// All that, and what explains it: the kinds from `LEDGER_EVENT_KIND_LASTS` to `_CAPPED`, and `_SCHEDULED`.
    Details = 3,
}

/// What happened, and which fields of a `LedgerEvent` tell of it. The others are 0.
#[derive(Default)]
#[repr(u32)]
pub enum LedgerEventKind {
    /// The log is empty.
    #[default]
    None = 0,
    /// `unit` is about to pay for `ability` and use it, on `other` or at `place`.
    Ordered = 1,
    /// A rule queued `ability` for `unit`, and `outcome` says why it was refused.
    Skipped = 2,
    /// A draw gave `value`, from `lowest` to `highest`.
    Drew = 3,
    /// A block of `unit` entered the band `id`, in `ability`.
    Entered = 4,
    /// `unit` lost `amount` to damage with `tags`, dealt by `other` in `ability`.
    Damaged = 5,
    /// The pool `id` of `unit` went from `previous` to `amount`.
    PoolChanged = 6,
    /// `other` applied the status `id` to `unit`, and that copy now has `stacks`.
    Applied = 7,
    /// A copy of the status `id` of `unit` ended for an `end_reason`. `other` was its source.
    Removed = 8,
    /// `unit` died, killed by `other` in `ability`.
    Died = 9,
    /// `unit` lives again.
    Revived = 10,
    /// `unit` was made from the archetype `id`, by `other`.
    Made = 11,
    /// `unit` is gone.
    Unmade = 12,
    /// `unit` moved to `place`, or off the map.
    Moved = 13,
    /// The turn of `unit` started.
    TurnStarted = 14,
    /// The turn of `unit` ended.
    TurnEnded = 15,
    /// An `every` or `after` block, a turn event or an expiry of `unit` overran, and was undone.
    Overran = 16,
    /// A copy of `id` on `unit` was just applied or had its time set, and has `left` to go; none is `lasts until`.
    Lasts = 17,
    /// The cooldown of `ability` started or was set for `unit`, with `left` to go.
    CooldownStarted = 18,
    /// A `take` lowered the status `id` of `unit` from `value` stacks to `stacks`.
    StacksLost = 19,
    /// The trigger `rule` of `unit`, at `line`, was set off but doesn't run, for a `reason`.
    TriggerDropped = 20,
    /// A rule queued `ability` for `unit`, and it isn't tried, for a `reason`.
    OrderDropped = 21,
    /// Damage of `amount` with `tags`, dealt by `other` to `unit`, was stopped for a `reason`.
    DamageStopped = 22,
    /// `other` applied the status `id` to `unit`, and it was stopped for a `reason`.
    StatusStopped = 23,
    /// A value of `unit`, at `line` unless the game gave it, would have been `previous` and was held at `amount`.
    Capped = 24,
    /// `unit` had paid for `ability`, and a `before acted` block cancelled it.
    Cancelled = 25,
    /// `other` raised the declared event `id` on `unit`, and it went ahead; see `ledger_world_event_values`.
    Raised = 26,
    /// The `after` block `rule` of `unit`, at `line`, will run once `left` has passed. A cast has no such event.
    Scheduled = 27,
    /// The thing `unit` went to the zone `id` of its owner `other`, from `from_zone` of `from_owner`. Any may be 0.
    Put = 28,
    /// `other` gave the pool `id` of `unit` an `amount`, in `ability` or by its `status`, and there was no room for the `wasted`
    /// rest. No level has this kind or those below; ask for them with `ledger_world_log_only`.
    Given = 29,
    /// Damage with `tags`, dealt by `other` in `ability`, was `amount` more than the pools of `unit` held.
    Overkill = 30,
    /// The `damage` pool `id` of `unit`, which isn't its life, took `amount` of the damage that follows.
    Absorbed = 31,
    /// The `rule` of `unit` at `line`, from its `status` or not, took damage from `previous` to `amount` at some `stage`.
    DamageChanged = 32,
    /// The base of the stat `id` of `unit` went from `previous` to `amount`.
    BaseChanged = 33,
}

/// By `LedgerEventKind`, from 1.
const KINDS: [EventKind; 33] = {
    use EventKind::*;
    [
        Ordered,
        Skipped,
        Drew,
        Entered,
        Damaged,
        PoolChanged,
        Applied,
        Removed,
        Died,
        Revived,
        Made,
        Unmade,
        Moved,
        TurnStarted,
        TurnEnded,
        Overran,
        Lasts,
        CooldownStarted,
        StacksLost,
        TriggerDropped,
        OrderDropped,
        DamageStopped,
        StatusStopped,
        Capped,
        Cancelled,
        Raised,
        Scheduled,
        Put,
        Given,
        Overkill,
        Absorbed,
        DamageChanged,
        BaseChanged,
    ]
};

/// Why a copy of a status has ended.
#[derive(Default)]
#[repr(u32)]
pub enum LedgerEndReason {
    #[default]
    None = 0,
    /// Its time ran out.
    Expired = 1,
    /// A `remove`, or the game, took it away.
    Removed = 2,
    /// It ran its own `dismiss`.
    Dismissed = 3,
    /// Its last stack was taken.
    Spent = 4,
    /// A newer copy needed its place.
    Replaced = 5,
    /// No aura gives it any more.
    AuraLeft = 6,
    /// Its unit died.
    Died = 7,
}

impl From<EndReason> for LedgerEndReason {
    fn from(reason: EndReason) -> Self {
        match reason {
            EndReason::Expired => Self::Expired,
            EndReason::Removed => Self::Removed,
            EndReason::Dismissed => Self::Dismissed,
            EndReason::Spent => Self::Spent,
            EndReason::Replaced => Self::Replaced,
            EndReason::AuraLeft => Self::AuraLeft,
            EndReason::Died => Self::Died,
            other => unreachable!("{other:?} has no number in C"),
        }
    }
}

/// What damage goes through, in this order.
#[derive(Default)]
#[repr(u32)]
pub enum LedgerDamageStage {
    #[default]
    None = 0,
    /// An `outgoing` rule of its dealer.
    Outgoing = 1,
    /// An `incoming` rule of its victim.
    Incoming = 2,
    /// A `before damaged` block.
    Before = 3,
    /// A `damage` pool.
    Pool = 4,
}

impl From<DamageStage> for LedgerDamageStage {
    fn from(stage: DamageStage) -> Self {
        match stage {
            DamageStage::Outgoing => Self::Outgoing,
            DamageStage::Incoming => Self::Incoming,
            DamageStage::Before => Self::Before,
            other => unreachable!("{other:?} has no number in C"),
        }
    }
}

/// Why something was dropped or stopped.
#[derive(Default)]
#[repr(u32)]
pub enum LedgerReason {
    #[default]
    None = 0,
    /// The same line, for the same unit, is among those that led to it.
    Repeats = 1,
    /// Its unit has died.
    Died = 2,
    /// Its unit has been unmade.
    Gone = 3,
    /// The status whose trigger it is has ended.
    StatusEnded = 4,
    /// An `immune` rule.
    Immune = 5,
    /// A `before` block's `cancel`.
    Cancel = 6,
}

impl From<DropReason> for LedgerReason {
    fn from(reason: DropReason) -> Self {
        match reason {
            DropReason::Repeats => Self::Repeats,
            DropReason::Died => Self::Died,
            DropReason::Gone => Self::Gone,
            DropReason::StatusEnded => Self::StatusEnded,
            other => unreachable!("{other:?} has no number in C"),
        }
    }
}

impl From<StopReason> for LedgerReason {
    fn from(reason: StopReason) -> Self {
        match reason {
            StopReason::Immune => Self::Immune,
            StopReason::Cancel => Self::Cancel,
            other => unreachable!("{other:?} has no number in C"),
        }
    }
}

/// Something that happened. `other` is 0 where no unit did it, and `ability` is 0 in a trigger or an `every` block.
#[derive(Default)]
#[repr(C)]
pub struct LedgerEvent {
    pub size: usize,
    pub kind: LedgerEventKind,
    pub stacks: u32,
    pub unit: LedgerUnit,
    pub other: LedgerUnit,
    pub ability: LedgerId,
    pub id: LedgerId,
    pub amount: LedgerNumber,
    pub previous: LedgerNumber,
    pub has_place: bool,
    pub place: LedgerPoint,
    pub outcome: LedgerOutcome,
    pub value: u64,
    pub lowest: u64,
    pub highest: u64,
    /// This and the pointers below are good until this world's next event is taken, or the world is freed.
    pub tags: *const LedgerId,
    pub tag_count: usize,
    pub left: LedgerDuration,
    pub reason: LedgerReason,
    /// For people, such as "`on ally died` of Soldier".
    pub rule: *const c_char,
    pub line: LedgerLine,
    pub from_owner: LedgerUnit,
    pub from_zone: LedgerId,
    pub status: LedgerId,
    pub wasted: LedgerNumber,
    pub end_reason: LedgerEndReason,
    pub stage: LedgerDamageStage,
    /// Counts the events that have been taken from this world, from 1. It is 0 for those of a question.
    pub serial: u64,
    /// With `ledger_world_log_causes`: the `serial` of the order or of the event that led to it, or 0; and the ability or the
    /// block that was running.
    pub cause: u64,
    pub origin: LedgerRule,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerEvent {}

impl LedgerEvent {
    fn at(self, place: Option<Point>) -> Self {
        Self { has_place: place.is_some(), place: place.map(LedgerPoint::from).unwrap_or_default(), ..self }
    }
}

impl Taken {
    fn hit(&mut self, event: LedgerEvent, dealer: Option<UnitId>, amount: Number, tags: &Tags) -> LedgerEvent {
        self.tags.clear();
        self.tags.extend(tags.iter().map(Id::to_bits));
        let (tags, tag_count) = (self.tags.as_ptr(), self.tags.len());
        LedgerEvent { other: unit_bits(dealer), amount: amount.raw(), tags, tag_count, ..event }
    }

    pub fn show(&mut self, event: Event, bundle: &Bundle, texts: &mut Texts) -> LedgerEvent {
        use LedgerEventKind as Kind;
        let of = |kind, unit: UnitId| LedgerEvent { kind, unit: unit.to_bits(), ..LedgerEvent::default() };
        self.raised = None;
        match event {
            Event::Ordered { actor, ability, target, .. } => {
                let event = LedgerEvent { ability: ability.to_bits(), ..of(Kind::Ordered, actor) };
                match target {
                    Target::Unit(unit) => LedgerEvent { other: unit.to_bits(), ..event },
                    Target::Point(point) => event.at(Some(point)),
                    _ => event,
                }
            }
            Event::Skipped { actor, ability, refusal, .. } => {
                LedgerEvent { ability: ability.to_bits(), outcome: Some(refusal).into(), ..of(Kind::Skipped, actor) }
            }
            Event::Drew { value, lowest, highest, .. } => {
                LedgerEvent { kind: Kind::Drew, value, lowest, highest, ..LedgerEvent::default() }
            }
            Event::Entered { holder, band, ability, .. } => LedgerEvent {
                kind: Kind::Entered,
                unit: unit_bits(holder),
                id: band.to_bits(),
                ability: id_bits(ability),
                ..LedgerEvent::default()
            },
            Event::Damaged { victim, dealer, amount, tags, ability, .. } => {
                LedgerEvent { ability: id_bits(ability), ..self.hit(of(Kind::Damaged, victim), dealer, amount, &tags) }
            }
            Event::PoolChanged { unit, pool, from, to, .. } => LedgerEvent {
                id: pool.to_bits(),
                previous: from.raw(),
                amount: to.raw(),
                ..of(Kind::PoolChanged, unit)
            },
            Event::Applied { unit, status, source, stacks, .. } => {
                LedgerEvent { id: status.to_bits(), other: unit_bits(source), stacks, ..of(Kind::Applied, unit) }
            }
            Event::Removed { unit, status, source, reason, .. } => LedgerEvent {
                id: status.to_bits(),
                other: unit_bits(source),
                end_reason: reason.into(),
                ..of(Kind::Removed, unit)
            },
            Event::Died { unit, killer, ability, .. } => {
                LedgerEvent { other: unit_bits(killer), ability: id_bits(ability), ..of(Kind::Died, unit) }
            }
            Event::Revived { unit, .. } => of(Kind::Revived, unit),
            Event::Made { unit, archetype, maker, .. } => {
                LedgerEvent { id: archetype.to_bits(), other: unit_bits(maker), ..of(Kind::Made, unit) }
            }
            Event::Unmade { unit, .. } => of(Kind::Unmade, unit),
            Event::Moved { unit, to, .. } => of(Kind::Moved, unit).at(to),
            Event::TurnStarted { unit, .. } => of(Kind::TurnStarted, unit),
            Event::TurnEnded { unit, .. } => of(Kind::TurnEnded, unit),
            Event::Overran { unit, .. } => of(Kind::Overran, unit),
            Event::Lasts { unit, status, left, .. } => {
                LedgerEvent { id: status.to_bits(), left: left.into(), ..of(Kind::Lasts, unit) }
            }
            Event::CooldownStarted { unit, ability, left, .. } => {
                LedgerEvent { ability: ability.to_bits(), left: Some(left).into(), ..of(Kind::CooldownStarted, unit) }
            }
            Event::StacksLost { unit, status, from, to, .. } => {
                LedgerEvent { id: status.to_bits(), value: from.into(), stacks: to, ..of(Kind::StacksLost, unit) }
            }
            Event::TriggerDropped { holder, rule, reason, .. } => {
                let LedgerRule { name: rule, line } = texts.rule(bundle, Some(rule));
                LedgerEvent { rule, line, reason: reason.into(), ..of(Kind::TriggerDropped, holder) }
            }
            Event::OrderDropped { actor, ability, reason, .. } => {
                LedgerEvent { ability: ability.to_bits(), reason: reason.into(), ..of(Kind::OrderDropped, actor) }
            }
            Event::DamageStopped { victim, dealer, amount, tags, by, .. } => {
                LedgerEvent { reason: by.into(), ..self.hit(of(Kind::DamageStopped, victim), dealer, amount, &tags) }
            }
            Event::StatusStopped { unit, status, source, by, .. } => LedgerEvent {
                id: status.to_bits(),
                other: unit_bits(source),
                reason: by.into(),
                ..of(Kind::StatusStopped, unit)
            },
            Event::Capped { unit, wanted, kept, line, .. } => LedgerEvent {
                kind: Kind::Capped,
                unit: unit_bits(unit),
                previous: wanted.raw(),
                amount: kept.raw(),
                line: texts.line(bundle, line),
                ..LedgerEvent::default()
            },
            Event::Cancelled { actor, ability, .. } => {
                LedgerEvent { ability: ability.to_bits(), ..of(Kind::Cancelled, actor) }
            }
            Event::Raised { unit, event, other, values, .. } => {
                self.raised = Some((bundle.clone(), event, values));
                LedgerEvent { id: event.to_bits(), other: unit_bits(other), ..of(Kind::Raised, unit) }
            }
            Event::Scheduled { holder, rule, left, .. } => {
                let LedgerRule { name: rule, line } = texts.rule(bundle, Some(rule));
                LedgerEvent { rule, line, left: Some(left).into(), ..of(Kind::Scheduled, holder) }
            }
            Event::Put { thing, owner, zone, from_owner, from_zone, .. } => LedgerEvent {
                other: unit_bits(owner),
                id: id_bits(zone),
                from_owner: unit_bits(from_owner),
                from_zone: id_bits(from_zone),
                ..of(Kind::Put, thing)
            },
            Event::Given { unit, pool, giver, amount, wasted, ability, status, .. } => LedgerEvent {
                id: pool.to_bits(),
                other: unit_bits(giver),
                amount: amount.raw(),
                wasted: wasted.raw(),
                ability: id_bits(ability),
                status: id_bits(status),
                ..of(Kind::Given, unit)
            },
            Event::Overkill { victim, dealer, amount, tags, ability, .. } => {
                LedgerEvent { ability: id_bits(ability), ..self.hit(of(Kind::Overkill, victim), dealer, amount, &tags) }
            }
            Event::Absorbed { victim, pool, amount, .. } => {
                LedgerEvent { id: pool.to_bits(), amount: amount.raw(), ..of(Kind::Absorbed, victim) }
            }
            Event::DamageChanged { holder, stage, rule, status, from, to, .. } => {
                let LedgerRule { name: rule, line } = texts.rule(bundle, Some(rule));
                let (stage, status, previous, amount) = (stage.into(), id_bits(status), from.raw(), to.raw());
                LedgerEvent { rule, line, stage, status, previous, amount, ..of(Kind::DamageChanged, holder) }
            }
            Event::BaseChanged { unit, stat, from, to, .. } => LedgerEvent {
                id: stat.to_bits(),
                previous: from.raw(),
                amount: to.raw(),
                ..of(Kind::BaseChanged, unit)
            },
            other => unreachable!("{other:?} has no kind in C"),
        }
    }
}

/// Sets how much is written to the event log, as a `LedgerLogging`. The log grows until its events are taken.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_set_logging(world: *mut LedgerWorld, logging: u32) -> LedgerResult {
    with_world(world, |world| {
        let levels = [Logging::Off, Logging::Events, Logging::EventsAndDraws, Logging::Details];
        world.set_logging(choice(logging, levels, "LedgerLogging")?);
        Ok(())
    })
}

/// Logs these `LedgerEventKind`s and no others, in place of a level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_log_only(
    world: *mut LedgerWorld,
    kinds: *const u32,
    kind_count: usize,
) -> LedgerResult {
    with_world(world, |world| {
        let unknown = |kind| LedgerResult::LedgerErrorArgument.because(format!("{kind} is not a kind of event"));
        let read = |&kind: &u32| KINDS.get((kind as usize).wrapping_sub(1)).copied().ok_or_else(|| unknown(kind));
        world.log_only(&array(kinds, kind_count, "kinds")?.iter().map(read).collect::<Fallible<Vec<_>>>()?);
        Ok(())
    })
}

/// Has each event tell of its `cause` and its `origin`, or not. While they do, a batch's orders run one by one.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_log_causes(world: *mut LedgerWorld, keeps: bool) -> LedgerResult {
    with_world(world, |world| {
        world.log_causes(keeps);
        Ok(())
    })
}

/// Takes the oldest event from the log. Its kind is `LEDGER_EVENT_KIND_NONE` when there are no more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_next_event(world: *mut LedgerWorld, event: *mut LedgerEvent) -> LedgerResult {
    with_contents(world, |Contents { world, unread, texts, .. }| {
        let out = OutGrowing::new(event, "event")?;
        if unread.events.is_empty() {
            unread.events.extend(world.drain_traced());
            unread.serial_before_drain = unread.last_serial;
            unread.bundle = (!unread.events.is_empty()).then(|| world.bundle().clone());
        }
        unread.taken.raised = None;
        let Some((next, bundle)) = unread.events.pop_front().zip(unread.bundle.as_ref()) else {
            return out.set(LedgerEvent::default());
        };
        unread.last_serial += 1;
        out.set(LedgerEvent {
            serial: unread.last_serial,
            cause: next.cause.map_or(0, |index| unread.serial_before_drain + 1 + index as u64),
            origin: texts.rule(bundle, next.rule),
            ..unread.taken.show(next.event, bundle, texts)
        })
    })
}

/// Lists the values of the event that was last taken. Only `LEDGER_EVENT_KIND_RAISED` has any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_event_values(
    world: *const LedgerWorld,
    values: *mut LedgerValue,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { unread, texts, .. }| {
        let out = OutGrowingList::new(values, capacity, count, "values")?;
        let Some((bundle, event, values)) = &unread.taken.raised else { return out.set([]) };
        out.set(named(texts, bundle.event_values(*event)?, values))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_event_can_be_asked_for_by_its_number_in_the_header() {
        let header = include_str!("../include/ledger.h").replace('_', "");
        for (kind, number) in KINDS.iter().zip(1..) {
            assert!(header.contains(&format!("LEDGEREVENTKIND{kind:?} = {number},").to_uppercase()), "{kind:?}");
        }
        assert_eq!(KINDS.len(), EventKind::ALL.len());
    }
}
