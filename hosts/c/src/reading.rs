//! Reading units. No read changes anything, draws included.

use ledger_vm::{Id, UnitId};

use crate::{
    error::LedgerResult,
    memory::{Out, OutList},
    values::{LedgerDuration, LedgerId, LedgerNumber, LedgerPoint, LedgerUnit, id, some_unit, unit_bits},
    world::{LedgerWorld, with_world},
};

/// Lists all the units but the things, the dead and the sides included, in the order that they were made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_units(
    world: *const LedgerWorld,
    units: *mut LedgerUnit,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| OutList::new(units, capacity, count)?.set(world.units().map(UnitId::to_bits)))
}

/// Whether it is a unit of this world, alive or dead. A stale unit is no error here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_exists(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    exists: *mut bool,
) -> LedgerResult {
    with_world(world, |world| {
        Out::new(exists, "exists")?.set(UnitId::from_bits(unit).is_some_and(|unit| world.contains(unit)))
    })
}

/// Whether it is in this world and not dead. A stale unit is no error here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_is_alive(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    alive: *mut bool,
) -> LedgerResult {
    with_world(world, |world| {
        Out::new(alive, "alive")?.set(UnitId::from_bits(unit).is_some_and(|unit| world.is_alive(unit)))
    })
}

/// What it was made as.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_archetype(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    archetype: *mut LedgerId,
) -> LedgerResult {
    with_world(world, |world| Out::new(archetype, "archetype")?.set(world.archetype(some_unit(unit)?)?.to_bits()))
}

/// A stat's value, with all its modifiers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_stat(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    stat: LedgerId,
    value: *mut LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| Out::new(value, "value")?.set(world.stat(some_unit(unit)?, id(stat)?)?.raw()))
}

/// A stat's base.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_base(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    stat: LedgerId,
    value: *mut LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| Out::new(value, "value")?.set(world.base(some_unit(unit)?, id(stat)?)?.raw()))
}

/// What a pool holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_pool(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    pool: LedgerId,
    amount: *mut LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| Out::new(amount, "amount")?.set(world.pool(some_unit(unit)?, id(pool)?)?.raw()))
}

/// The most that a pool can hold now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_pool_max(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    pool: LedgerId,
    amount: *mut LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| Out::new(amount, "amount")?.set(world.pool_max(some_unit(unit)?, id(pool)?)?.raw()))
}

/// The unit that a link points at, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_link(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    link: LedgerId,
    to: *mut LedgerUnit,
) -> LedgerResult {
    with_world(world, |world| Out::new(to, "to")?.set(unit_bits(world.link(some_unit(unit)?, id(link)?)?)))
}

/// The unit that its `allegiance` link points at, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_side(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    side: *mut LedgerUnit,
) -> LedgerResult {
    with_world(world, |world| Out::new(side, "side")?.set(unit_bits(world.side(some_unit(unit)?)?)))
}

/// Whether the tag is on its archetype or one of its statuses, or is lent by a thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_has_tag(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    tag: LedgerId,
    has_tag: *mut bool,
) -> LedgerResult {
    with_world(world, |world| Out::new(has_tag, "has_tag")?.set(world.has_tag(some_unit(unit)?, id(tag)?)?))
}

/// How long until an ability's cooldown is over; none if it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_cooldown(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    ability: LedgerId,
    left: *mut LedgerDuration,
) -> LedgerResult {
    with_world(world, |world| Out::new(left, "left")?.set(world.cooldown(some_unit(unit)?, id(ability)?)?.into()))
}

/// Where it stands; 0, 0 if it has no place. `has_place` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_place(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    place: *mut LedgerPoint,
    has_place: *mut bool,
) -> LedgerResult {
    with_world(world, |world| {
        let (found, has_place) = (world.place(some_unit(unit)?)?, Out::optional(has_place, "has_place")?);
        Out::new(place, "place")?.set(found.map(LedgerPoint::from).unwrap_or_default())?;
        has_place.set(found.is_some())
    })
}

/// Lists the abilities that its archetype, its statuses and its things grant, in declaration order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_abilities(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    abilities: *mut LedgerId,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| {
        OutList::new(abilities, capacity, count)?.set(world.abilities(some_unit(unit)?)?.map(Id::to_bits))
    })
}
