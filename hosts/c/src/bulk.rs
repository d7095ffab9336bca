//! Moving and reading many units in one call, and the values that a game keeps on them.

use ledger_vm::{Column, Number};

use crate::{
    error::LedgerResult,
    memory::{Out, OutList, array},
    orders::refill,
    values::{LedgerId, LedgerNumber, LedgerPoint, LedgerUnit, LedgerUnitChange, choice, id, some_unit},
    world::{Contents, LedgerWorld, with_contents, with_world},
};

/// A number that each unit has.
#[repr(u32)]
pub enum LedgerColumn {
    /// A stat's value.
    Stat = 0,
    /// A stat's base.
    Base = 1,
    /// What a pool holds.
    Pool = 2,
    /// The most that it can hold.
    PoolMax = 3,
    /// A status's stacks.
    Stacks = 4,
}

/// Moves each unit in turn, as `ledger_unit_set_place` does. A move that overruns is undone and counted, and the rest stand.
/// `overruns` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_units_set_places(
    world: *mut LedgerWorld,
    units: *const LedgerUnit,
    places: *const LedgerPoint,
    unit_count: usize,
    overruns: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { world, scratch, .. }| {
        let out = Out::optional(overruns, "overruns")?;
        refill(&mut scratch.actors, array(units, unit_count, "units")?, |&unit| some_unit(unit))?;
        refill(&mut scratch.places, array(places, unit_count, "places")?, |&place| Ok(Some(place.into())))?;
        out.set(world.set_places(&scratch.actors, &scratch.places)?)
    })
}

/// Reads one number of each unit. `column` is a `LedgerColumn`, and `of` its stat, pool or status. `values` has room for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_units_read(
    world: *const LedgerWorld,
    units: *const LedgerUnit,
    unit_count: usize,
    column: u32,
    of: LedgerId,
    values: *mut LedgerNumber,
) -> LedgerResult {
    use LedgerColumn::{Base, Pool, PoolMax, Stacks, Stat};
    with_contents(world, |Contents { world, scratch, .. }| {
        let column = match choice(column, [Stat, Base, Pool, PoolMax, Stacks], "LedgerColumn")? {
            Stat => Column::Stat(id(of)?),
            Base => Column::Base(id(of)?),
            Pool => Column::Pool(id(of)?),
            PoolMax => Column::PoolMax(id(of)?),
            Stacks => Column::Stacks(id(of)?),
        };
        refill(&mut scratch.actors, array(units, unit_count, "units")?, |&unit| some_unit(unit))?;
        world.read_column(&scratch.actors, column, &mut scratch.columns)?;
        OutList::required(values, unit_count, "values")?.set(scratch.columns.iter().copied().map(Number::raw))
    })
}

/// Reads each unit's place, which is 0 0 if it has none. `places` has room for all, and so has `have_places` unless it is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_units_places(
    world: *const LedgerWorld,
    units: *const LedgerUnit,
    unit_count: usize,
    places: *mut LedgerPoint,
    have_places: *mut bool,
) -> LedgerResult {
    with_contents(world, |Contents { world, scratch, .. }| {
        let flags = OutList::required(have_places, if have_places.is_null() { 0 } else { unit_count }, "have_places")?;
        let out = OutList::required(places, unit_count, "places")?;
        refill(&mut scratch.actors, array(units, unit_count, "units")?, |&unit| some_unit(unit))?;
        world.read_places(&scratch.actors, &mut scratch.places)?;
        flags.set(scratch.places.iter().map(Option::is_some))?;
        out.set(scratch.places.iter().map(|place| place.map(LedgerPoint::from).unwrap_or_default()))
    })
}

/// The units and things that differ from what they were at the last call, even by a rollback. At the first, all are new. The
/// list is the world's, and is good until this is called again or the world is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_changed_units(
    world: *mut LedgerWorld,
    changes: *mut *const LedgerUnitChange,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { world, scratch, .. }| {
        let (changes, count) = (Out::new(changes, "changes")?, Out::new(count, "count")?);
        refill(&mut scratch.changes, world.changed_units(), |own| {
            Ok(LedgerUnitChange { unit: own.unit.to_bits(), parts: own.to_bits() })
        })?;
        changes.set(scratch.changes.as_ptr())?;
        count.set(scratch.changes.len())
    })
}

/// Keeps a value of the game's own on a unit. It is in neither the state hash nor a save. A reload keeps it, and
/// a copy or a rollback has that of its source.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_set_user_value(world: *mut LedgerWorld, unit: LedgerUnit, value: u64) -> LedgerResult {
    with_world(world, |world| Ok(world.set_user_value(some_unit(unit)?, value)?))
}

/// The game's own value, or 0. A unit that is gone still has it, until another in its slot is given one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_user_value(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    value: *mut u64,
) -> LedgerResult {
    with_world(world, |world| Out::new(value, "value")?.set(world.user_value(some_unit(unit)?)))
}
