//! Things, their owners and their zones. A thing is a unit, so the functions for units read and change the rest of it.

use ledger_vm::UnitId;

use crate::{
    error::LedgerResult,
    memory::{Out, OutList},
    values::{LedgerId, LedgerUnit, id, id_bits, some_unit, unit_bits},
    world::{LedgerWorld, with_world},
};

/// Lists every thing, in the order that they were made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_things(
    world: *const LedgerWorld,
    things: *mut LedgerUnit,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| {
        OutList::new(things, capacity, count)?.set(world.things().into_iter().map(UnitId::to_bits))
    })
}

/// Lists the things in one of a unit's zones, in the zone's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_zone(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    zone: LedgerId,
    things: *mut LedgerUnit,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| {
        OutList::new(things, capacity, count)?.set(world.zone(some_unit(unit)?, id(zone)?)?.map(UnitId::to_bits))
    })
}

/// A thing's owner, and which zone of that it is in. Either may be 0, and both are for what isn't a thing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_thing_owner(
    world: *const LedgerWorld,
    thing: LedgerUnit,
    owner: *mut LedgerUnit,
    zone: *mut LedgerId,
) -> LedgerResult {
    with_world(world, |world| {
        let (owner, zone, thing) = (Out::new(owner, "owner")?, Out::new(zone, "zone")?, some_unit(thing)?);
        owner.set(unit_bits(world.owner(thing)?))?;
        zone.set(id_bits(world.zone_of(thing)?))
    })
}

/// Puts a thing last in a unit's zone, or first. It does nothing with what isn't a thing, or would come to own itself.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_thing_put(
    world: *mut LedgerWorld,
    thing: LedgerUnit,
    owner: LedgerUnit,
    zone: LedgerId,
    is_first: bool,
) -> LedgerResult {
    with_world(world, |world| {
        let (thing, owner, zone) = (some_unit(thing)?, some_unit(owner)?, id(zone)?);
        Ok(if is_first { world.put_first(thing, owner, zone) } else { world.put(thing, owner, zone) }?)
    })
}

/// Takes a thing out of its zone, and gives it this owner, or with 0 none. With the owner that it has, this is `drop`.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_thing_set_owner(
    world: *mut LedgerWorld,
    thing: LedgerUnit,
    owner: LedgerUnit,
) -> LedgerResult {
    with_world(world, |world| Ok(world.set_owner(some_unit(thing)?, UnitId::from_bits(owner))?))
}
