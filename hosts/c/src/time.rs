//! Moving time and taking turns.

use ledger_vm::{Advance, Overruns, World};

use crate::{
    error::{Fallible, LedgerResult},
    memory::{Growing, Out, OutGrowing},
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

impl From<Overruns> for LedgerOverruns {
    fn from(overruns: Overruns) -> Self {
        Self { count: overruns.count(), first: unit_bits(overruns.first()) }
    }
}

/// How far `ledger_world_advance_within` got.
#[repr(C)]
pub struct LedgerAdvance {
    pub size: usize,
    /// Whether all the time has passed.
    pub is_done: bool,
    /// The ticks that haven't begun. Pass them to the next call, which first finishes the tick that is under way.
    pub ticks_left: u64,
    /// The work that it took.
    pub work: u64,
    pub overruns: LedgerOverruns,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerAdvance {}

unsafe fn pass_time(
    world: *mut LedgerWorld,
    overruns: *mut LedgerOverruns,
    pass: impl FnOnce(&mut World) -> Fallible<Overruns>,
) -> LedgerResult {
    with_world(world, |world| {
        let out = Out::optional(overruns, "overruns")?;
        out.set(pass(world)?.into())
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

/// Lets ticks pass, but starts no more blocks once it has taken this much work. It runs at least one, and never stops
/// inside one or its triggers. However the time is cut up, the world ends the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_advance_within(
    world: *mut LedgerWorld,
    ticks: u64,
    work: u64,
    advance: *mut LedgerAdvance,
) -> LedgerResult {
    with_world(world, |world| {
        let out = OutGrowing::new(advance, "advance")?;
        let Advance { is_done, ticks_left, work, overruns, .. } = world.advance_within(ticks, work);
        out.set(LedgerAdvance { size: 0, is_done, ticks_left, work, overruns: overruns.into() })
    })
}

/// Whether a tick has begun and isn't over. The world can be read, changed, copied and saved there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_is_mid_tick(world: *const LedgerWorld, is_mid_tick: *mut bool) -> LedgerResult {
    with_world(world, |world| Out::new(is_mid_tick, "is_mid_tick")?.set(world.is_mid_tick()))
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
