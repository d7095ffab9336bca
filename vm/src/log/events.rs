//! Turning records into events.

use super::{EventKind, Record, tags_of};
use crate::link::{IdSet, Program, TagsId};
use crate::{DamageStage, DropReason, Duration, EndReason, RuleId, SourceLine, StopReason, math, types::Verdict};
use crate::{Event, Number, Outcome, Point, Tags, Target, UnitId, math::Word};

#[cfg_attr(not(feature = "small"), inline(always))]
fn ability_of(head: i64, program: &Program) -> Option<crate::AbilityId> {
    ((head >> 24) as u32 & 0x1_ffff).checked_sub(1).map(|index| program.id(index as u16))
}

#[cfg_attr(not(feature = "small"), inline(always))]
fn tags(head: i64, program: &Program, own_tags: &[IdSet]) -> Tags {
    Tags { stamp: program.stamp.into(), set: program.tags(TagsId(tags_of(head) as u32), own_tags).clone() }
}

#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn event([head, unit, a, b]: Record, program: &Program, own_tags: &[IdSet], built: &[Event]) -> Event {
    let (id, handle) = ((head >> 8) as u16, |bits: i64| UnitId::from_bits(bits as u64));
    let ability = || ability_of(head, program);
    let (maybe, highest) = (handle(unit), unit as u64);
    let unit = || maybe.expect("a record of this kind names a unit");
    let Some(kind) = EventKind::of(head) else { return built[a as usize].clone() };
    match kind {
        EventKind::Ordered => {
            let target = handle(a).map(Target::Unit).or(Point::from_place(b).map(Target::Point)).unwrap_or_default();
            Event::Ordered { actor: unit(), ability: program.id(id), target }
        }
        EventKind::Skipped => {
            let refusal = Outcome::new(program.stamp, Verdict(a as u32)).refusal().expect("only a refusal is skipped");
            Event::Skipped { actor: unit(), ability: program.id(id), refusal }
        }
        EventKind::Drew => Event::Drew { value: a as u64, lowest: b as u64, highest },
        EventKind::Entered => Event::Entered { holder: maybe, band: program.id(id), ability: ability() },
        EventKind::Damaged => Event::Damaged {
            victim: unit(),
            dealer: handle(a),
            amount: Number(b),
            tags: tags(head, program, own_tags),
            ability: ability(),
        },
        EventKind::PoolChanged => {
            Event::PoolChanged { unit: unit(), pool: program.id(id), from: Number(a), to: Number(b) }
        }
        EventKind::Applied => {
            Event::Applied { unit: unit(), status: program.id(id), source: handle(a), stacks: b as u32 }
        }
        EventKind::Removed => Event::Removed {
            unit: unit(),
            status: program.id(id),
            source: handle(a),
            reason: EndReason::ALL[b as usize],
        },
        EventKind::Died => Event::Died { unit: unit(), killer: handle(a), ability: ability() },
        EventKind::Revived => Event::Revived { unit: unit() },
        EventKind::Made => Event::Made { unit: unit(), archetype: program.id(id), maker: handle(a) },
        EventKind::Unmade => Event::Unmade { unit: unit() },
        EventKind::Moved => Event::Moved { unit: unit(), to: Point::from_place(a) },
        EventKind::TurnStarted => Event::TurnStarted { unit: unit() },
        EventKind::TurnEnded => Event::TurnEnded { unit: unit() },
        EventKind::Overran => Event::Overran { unit: unit() },
        EventKind::Cancelled => Event::Cancelled { actor: unit(), ability: program.id(id) },
        EventKind::Put => {
            let zone = |list: u16| list.checked_sub(1).map(|zone| program.id(zone));
            let (from_owner, from_zone) = (handle(b), zone((head >> 24) as u16));
            Event::Put { thing: unit(), owner: handle(a), zone: zone(id), from_owner, from_zone }
        }
        _ => unreachable!("details and declared events are built beforehand"),
    }
}

/// Apart from [`event`], since a loop over the usual events is slower for each kind that it might build.
pub(super) fn detail(kind: EventKind, [head, unit, a, b]: Record, program: &Program, own_tags: &[IdSet]) -> Event {
    let (id, handle) = ((head >> 8) as u16, |bits: i64| UnitId::from_bits(bits as u64));
    let (maybe, unit) = (handle(unit), || handle(unit).expect("a record of this kind names a unit"));
    let left = || if b & 1 == 0 { Duration::Ticks(a as u64) } else { Duration::Turns(a as u64) };
    let dropped = || DropReason::ALL[b as usize];
    let stopped = |code: i64| StopReason::ALL[code as usize];
    match kind {
        EventKind::Lasts => Event::Lasts { unit: unit(), status: program.id(id), left: (a > 0).then(left) },
        EventKind::CooldownStarted => Event::CooldownStarted { unit: unit(), ability: program.id(id), left: left() },
        EventKind::Scheduled => Event::Scheduled { holder: unit(), rule: RuleId((b >> 1) as u32), left: left() },
        EventKind::StacksLost => {
            Event::StacksLost { unit: unit(), status: program.id(id), from: a as u32, to: b as u32 }
        }
        EventKind::TriggerDropped => {
            Event::TriggerDropped { holder: unit(), rule: RuleId(a as u32), reason: dropped() }
        }
        EventKind::OrderDropped => Event::OrderDropped { actor: unit(), ability: program.id(id), reason: dropped() },
        EventKind::DamageStopped => {
            let (victim, dealer, by) = (unit(), handle(a), stopped(id.into()));
            Event::DamageStopped { victim, dealer, amount: Number(b), tags: tags(head, program, own_tags), by }
        }
        EventKind::StatusStopped => {
            Event::StatusStopped { unit: unit(), status: program.id(id), source: handle(a), by: stopped(b) }
        }
        EventKind::Capped => {
            let kept = a.hold(if id == 0 { math::STORED_LIMIT } else { math::COORDINATE_LIMIT });
            let line = (b != 0).then_some(SourceLine { file: (b >> 32) as u16, number: b as u32 });
            Event::Capped { unit: maybe, wanted: Number(a), kept: Number(kept), line }
        }
        EventKind::Overkill => {
            let (tags, ability) = (tags(head, program, own_tags), ability_of(head, program));
            Event::Overkill { victim: unit(), dealer: handle(a), amount: Number(b), tags, ability }
        }
        EventKind::Absorbed => Event::Absorbed { victim: unit(), pool: program.id(id), amount: Number(a) },
        EventKind::BaseChanged => {
            Event::BaseChanged { unit: unit(), stat: program.id(id), from: Number(a), to: Number(b) }
        }
        EventKind::DamageChanged => {
            let is_status = |&index: &u16| usize::from(index) < program.catalog.statuses.len();
            Event::DamageChanged {
                holder: unit(),
                stage: DamageStage::ALL[(head >> 24) as usize & 3],
                rule: RuleId(tags_of(head) as u32),
                status: id.checked_sub(1).filter(is_status).map(|status| program.id(status)),
                from: Number(a),
                to: Number(b),
            }
        }
        _ => unreachable!("{kind:?} is no detail"),
    }
}
