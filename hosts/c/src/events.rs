//! An event of the log, as C sees it.

use std::ffi::c_char;

use ledger_vm::{Bundle, Event, Id, Number, Point, Tags, Target, UnitId};

use crate::{
    buffers::Taken,
    event_kinds::{LedgerDamageStage, LedgerEndReason, LedgerEventKind, LedgerReason},
    memory::Growing,
    outcomes::LedgerOutcome,
    texts::{LedgerRule, Texts},
    values::{LedgerDuration, LedgerId, LedgerLine, LedgerNumber, LedgerPoint, LedgerUnit, id_bits, unit_bits},
};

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
