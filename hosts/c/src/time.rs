//! Moving time and taking turns.

use ledger_vm::{Overruns, World};

use crate::{
    error::{Fallible, LedgerResult},
    memory::Out,
    values::{LedgerUnit, some_unit, unit_bits},
    world::{LedgerWorld, with_world},
};

/// The blocks that overran while time passed. Each was undone with its triggers, and time went on.
#[repr(C)]
pub struct LedgerOverruns {
    pub count: u64,
    /// Whose block overran first. The event log names them all.
    pub first: LedgerUnit,
}

unsafe fn pass_time(
    world: *mut LedgerWorld,
    overruns: *mut LedgerOverruns,
    pass: impl FnOnce(&mut World) -> Fallible<Overruns>,
) -> LedgerResult {
    with_world(world, |world| {
        let out = Out::optional(overruns, "overruns")?;
        let overruns = pass(world)?;
        out.set(LedgerOverruns { count: overruns.count(), first: unit_bits(overruns.first()) })
    })
}

/// Lets ticks pass. It costs what is due, however many units and ticks there are. `overruns` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_advance(
    world: *mut LedgerWorld,
    ticks: u64,
    overruns: *mut LedgerOverruns,
) -> LedgerResult {
    pass_time(world, overruns, |world| Ok(world.advance(ticks)))
}

/// How many ticks have passed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_clock(world: *const LedgerWorld, ticks: *mut u64) -> LedgerResult {
    with_world(world, |world| Out::new(ticks, "ticks")?.set(world.clock()))
}

/// Ends the unit's statuses that last until its turn, and fires `turn start`. `overruns` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_start_turn(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    overruns: *mut LedgerOverruns,
) -> LedgerResult {
    pass_time(world, overruns, |world| Ok(world.start_turn(some_unit(unit)?)?))
}

/// Fires `turn end`, and takes one off each of the unit's durations and cooldowns in turns. `overruns` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_end_turn(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    overruns: *mut LedgerOverruns,
) -> LedgerResult {
    pass_time(world, overruns, |world| Ok(world.end_turn(some_unit(unit)?)?))
}
