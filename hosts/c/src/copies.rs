//! Reading the statuses that units hold, and the blocks that are waiting.

use ledger_vm::Id;

use crate::{
    error::LedgerResult,
    memory::{Growing, Out, OutGrowingList},
    named_values::{LedgerValue, named},
    texts::LedgerRule,
    values::{LedgerDuration, LedgerId, LedgerNumber, LedgerUnit, id, id_bits, no_item, some_unit, unit_bits},
    world::{Contents, LedgerWorld, with_contents, with_world},
};

/// A status that a unit has, with its copies taken together: `stacks` and `power` are summed over those in force.
#[repr(C)]
pub struct LedgerActiveStatus {
    pub size: usize,
    pub status: LedgerId,
    pub stacks: u32,
    pub power: LedgerNumber,
    /// The longest that any copy has left; none if one stays until it is removed, or `lasts until`.
    pub left: LedgerDuration,
    /// Who last applied the oldest copy in force, unless that was the game or a unit that is gone.
    pub source: LedgerUnit,
}

// SAFETY: it starts with its size.
unsafe impl Growing for LedgerActiveStatus {}

/// One copy of a status.
#[repr(C)]
pub struct LedgerStatusCopy {
    pub size: usize,
    pub status: LedgerId,
    pub stacks: u32,
    /// False if `only highest` has a higher copy count instead.
    pub is_in_force: bool,
    pub power: LedgerNumber,
    /// None if it stays until it is removed, or `lasts until`.
    pub left: LedgerDuration,
    /// Who applied it last, unless that was the game or a unit that is gone.
    pub source: LedgerUnit,
    /// How many `ledger_unit_copy_values` lists.
    pub value_count: usize,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerStatusCopy {}

/// An `after` block that is yet to run.
#[repr(C)]
pub struct LedgerWaitingBlock {
    pub size: usize,
    pub holder: LedgerUnit,
    pub rule: LedgerRule,
    /// How long until it runs; none if it is tied to a copy that has no duration.
    pub left: LedgerDuration,
    /// The status that it is tied to, or 0.
    pub status: LedgerId,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerWaitingBlock {}

/// How many stacks of a status it has, over its copies in force; 0 if none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_stacks(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    status: LedgerId,
    stacks: *mut u32,
) -> LedgerResult {
    with_world(world, |world| Out::new(stacks, "stacks")?.set(world.stacks(some_unit(unit)?, id(status)?)?))
}

/// Lists its statuses, each once, in declaration order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_statuses(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    statuses: *mut LedgerActiveStatus,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| {
        let out = OutGrowingList::new(statuses, capacity, count, "statuses")?;
        out.set(world.statuses(some_unit(unit)?)?.map(|active| LedgerActiveStatus {
            size: 0,
            status: active.status.to_bits(),
            stacks: active.stacks,
            power: active.power.raw(),
            left: active.left.into(),
            source: unit_bits(active.source),
        }))
    })
}

/// Lists each copy that it holds, in declaration order and then from the oldest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_copies(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    copies: *mut LedgerStatusCopy,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_world(world, |world| {
        let out = OutGrowingList::new(copies, capacity, count, "copies")?;
        out.set(world.copies(some_unit(unit)?)?.map(|copy| LedgerStatusCopy {
            size: 0,
            status: copy.status.to_bits(),
            stacks: copy.stacks,
            is_in_force: copy.is_in_force,
            power: copy.power.raw(),
            left: copy.left.into(),
            source: unit_bits(copy.source),
            value_count: copy.values.len(),
        }))
    })
}

/// Lists the values of one of those copies, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_copy_values(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    copy: usize,
    values: *mut LedgerValue,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { world, texts, .. }| {
        let out = OutGrowingList::new(values, capacity, count, "values")?;
        let mut copies = world.copies(some_unit(unit)?)?;
        let held = copies.len();
        let copy = copies.nth(copy).ok_or_else(|| no_item(copy, held))?;
        out.set(named(texts, world.bundle().status_values(copy.status)?, &copy.values))
    })
}

/// Lists the `after` blocks that are yet to run: those in time, the soonest first; then those in turns; then the casts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_waiting(
    world: *const LedgerWorld,
    blocks: *mut LedgerWaitingBlock,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { world, texts, .. }| {
        OutGrowingList::new(blocks, capacity, count, "blocks")?.set(world.waiting().map(|block| LedgerWaitingBlock {
            size: 0,
            holder: block.holder.to_bits(),
            rule: texts.rule(world.bundle(), Some(block.rule)),
            left: block.left.into(),
            status: id_bits(block.status),
        }))
    })
}
