//! Saves, hot reload, the state hash and diffs.

use std::{
    ffi::{CStr, CString, c_char},
    ptr,
};

use ledger_vm::{Bundle, Difference, Kind, LoadError, Patch, UnitId, World};

use crate::{
    bundle::{LedgerBundle, LedgerKind},
    error::{LedgerResult, c_string, guard},
    handles::{Object, find, register},
    memory::{Growing, Out, OutGrowing, array},
    texts::Texts,
    values::{LedgerUnit, unit_bits},
    world::{LedgerWorld, with_other, with_world},
};

/// The bytes of a saved world.
pub struct LedgerSave {
    bytes: Vec<u8>,
}

impl Object for LedgerSave {
    fn noun() -> &'static str {
        "save"
    }
}

/// What a move to another bundle added and dropped.
pub struct LedgerPatch {
    text: CString,
    added: Vec<LedgerName>,
    dropped: Vec<LedgerName>,
    died: Vec<LedgerUnit>,
    rates: Option<(u32, u32)>,
    copies: Vec<LedgerDroppedCopy>,
    blocks: Vec<LedgerDroppedBlock>,
    renamed: Vec<LedgerRenamed>,
    units: Vec<LedgerDroppedUnit>,
    changes_ids: bool,
    /// What the lists point into.
    _names: Texts,
}

// SAFETY: its pointers are to its own texts, which never change.
unsafe impl Send for LedgerPatch {}
// SAFETY: likewise.
unsafe impl Sync for LedgerPatch {}

impl Object for LedgerPatch {
    fn noun() -> &'static str {
        "patch"
    }

    fn text(&self) -> Option<&CStr> {
        Some(&self.text)
    }
}

impl LedgerPatch {
    fn register(patch: &Patch) -> *mut Self {
        let mut names = Texts::default();
        let mut lend = |(kind, name): (Kind, &str)| LedgerName { kind: kind.into(), name: names.lend(name) };
        register(Self {
            text: c_string(&patch.to_string()),
            added: patch.added().map(&mut lend).collect(),
            dropped: patch.dropped().map(lend).collect(),
            died: patch.died().map(UnitId::to_bits).collect(),
            rates: patch.rate_change(),
            copies: (patch.dropped_copies())
                .map(|(holder, status)| LedgerDroppedCopy { holder: holder.to_bits(), status: names.lend(status) })
                .collect(),
            blocks: (patch.dropped_blocks())
                .map(|(holder, owner, number)| LedgerDroppedBlock {
                    holder: holder.to_bits(),
                    owner: names.lend(owner),
                    number,
                })
                .collect(),
            renamed: (patch.renamed())
                .map(|(kind, old, new)| LedgerRenamed {
                    kind: kind.into(),
                    old_name: names.lend(old),
                    new_name: names.lend(new),
                })
                .collect(),
            units: (patch.dropped_units())
                .map(|(unit, archetype)| LedgerDroppedUnit { unit: unit.to_bits(), archetype: names.lend(archetype) })
                .collect(),
            changes_ids: patch.changes_ids(),
            _names: names,
        })
    }
}

/// A name that may be in no bundle at hand.
#[repr(C)]
pub struct LedgerName {
    pub kind: LedgerKind,
    pub name: *const c_char,
}

/// A copy of a status that the new rules leave no place for.
#[repr(C)]
pub struct LedgerDroppedCopy {
    pub holder: LedgerUnit,
    pub status: *const c_char,
}

/// A waiting `after` block that will never run.
#[repr(C)]
pub struct LedgerDroppedBlock {
    pub holder: LedgerUnit,
    /// The name of the ability, status or archetype that it stood in.
    pub owner: *const c_char,
    /// Its place among that one's `after`s, from 1.
    pub number: u32,
}

/// A name that a `renamed` has carried over.
#[repr(C)]
pub struct LedgerRenamed {
    pub kind: LedgerKind,
    pub old_name: *const c_char,
    pub new_name: *const c_char,
}

/// A unit or a thing that `ledger_world_load_dropping` has left out.
#[repr(C)]
pub struct LedgerDroppedUnit {
    pub unit: LedgerUnit,
    pub archetype: *const c_char,
}

/// What a patch holds. Its pointers are good until the patch is freed.
#[repr(C)]
pub struct LedgerPatchInfo {
    pub size: usize,
    pub added: *const LedgerName,
    pub added_count: usize,
    /// Whatever the world held under these names is gone too.
    pub dropped: *const LedgerName,
    pub dropped_count: usize,
    /// The units whose life pool the new rules leave empty. They are dead, and no trigger has run for it.
    pub died: *const LedgerUnit,
    pub died_count: usize,
    /// Ticks a second, if that changed; else both are 0. Durations keep their length in seconds.
    pub old_rate: u32,
    pub new_rate: u32,
    pub dropped_copies: *const LedgerDroppedCopy,
    pub dropped_copy_count: usize,
    pub dropped_blocks: *const LedgerDroppedBlock,
    pub dropped_block_count: usize,
    pub renamed: *const LedgerRenamed,
    pub renamed_count: usize,
    pub dropped_units: *const LedgerDroppedUnit,
    pub dropped_unit_count: usize,
    /// Whether the ids from before a reload have to be looked up again.
    pub changes_ids: bool,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerPatchInfo {}

/// The first field in which two worlds differ.
pub struct LedgerDifference {
    text: CString,
    unit: LedgerUnit,
    field: CString,
    values: [CString; 2],
}

impl Object for LedgerDifference {
    fn noun() -> &'static str {
        "difference"
    }

    fn text(&self) -> Option<&CStr> {
        Some(&self.text)
    }
}

impl LedgerDifference {
    fn register(difference: Difference) -> *mut Self {
        register(Self {
            text: c_string(&difference.to_string()),
            unit: unit_bits(difference.unit()),
            field: c_string(difference.field()),
            values: <[&str; 2]>::from(difference.values()).map(c_string),
        })
    }
}

/// What a difference holds. Its texts are for people, and good until the difference is freed.
#[repr(C)]
pub struct LedgerDifferenceInfo {
    pub size: usize,
    /// 0 for one of the world's own fields, such as its clock.
    pub unit: LedgerUnit,
    pub field: *const c_char,
    pub value: *const c_char,
    pub other_value: *const c_char,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerDifferenceInfo {}

/// Saves the whole world, draws included, but not its rules, log or callbacks. Later releases will open it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_save(world: *const LedgerWorld, save: *mut *mut LedgerSave) -> LedgerResult {
    with_world(world, |world| Out::new(save, "save")?.set(register(LedgerSave { bytes: world.save() })))
}

/// A save's bytes, good until it is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_save_bytes(
    save: *const LedgerSave,
    bytes: *mut *const u8,
    size: *mut usize,
) -> LedgerResult {
    guard(|| {
        let (save, size) = (find(save)?, Out::new(size, "size")?);
        Out::new(bytes, "bytes")?.set(save.bytes.as_ptr())?;
        size.set(save.bytes.len())
    })
}

/// Opens the bytes of a save, which may come from anywhere. With another bundle than its own, it moves over as in
/// `ledger_world_reload`. Its units are the saved world's, its log is off, and it has no callbacks. `patch` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_load(
    bundle: *const LedgerBundle,
    bytes: *const u8,
    size: usize,
    world: *mut *mut LedgerWorld,
    patch: *mut *mut LedgerPatch,
) -> LedgerResult {
    load(World::load, bundle, (bytes, size), world, patch)
}

/// The same for a save whose rules have lost archetypes, as when a mod is removed. It leaves out their units, with what
/// those hold in their zones, and the patch lists them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_load_dropping(
    bundle: *const LedgerBundle,
    bytes: *const u8,
    size: usize,
    world: *mut *mut LedgerWorld,
    patch: *mut *mut LedgerPatch,
) -> LedgerResult {
    load(World::load_dropping, bundle, (bytes, size), world, patch)
}

unsafe fn load(
    open: impl FnOnce(&Bundle, &[u8]) -> Result<(World, Patch), LoadError>,
    bundle: *const LedgerBundle,
    (bytes, size): (*const u8, usize),
    world: *mut *mut LedgerWorld,
    patch: *mut *mut LedgerPatch,
) -> LedgerResult {
    guard(|| {
        let (world_out, patch_out) = (Out::new(world, "world")?, Out::optional(patch, "patch")?);
        let (world, patch) = open(&find(bundle)?.rules, array(bytes, size, "bytes")?)?;
        patch_out.set_with(|| LedgerPatch::register(&patch))?;
        world_out.set(LedgerWorld::register(world))
    })
}

/// Moves a live world to new rules, matching everything by name. A unit takes its archetype's new bases, except those
/// that a rule or the game has set. Take the log's events first, and look ids up again if the patch says so. `patch` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_reload(
    world: *mut LedgerWorld,
    bundle: *const LedgerBundle,
    patch: *mut *mut LedgerPatch,
) -> LedgerResult {
    with_world(world, |world| {
        let out = Out::optional(patch, "patch")?;
        let patch = world.reload(&find(bundle)?.rules)?;
        out.set_with(|| LedgerPatch::register(&patch))
    })
}

/// Reads a patch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_patch_info(patch: *const LedgerPatch, info: *mut LedgerPatchInfo) -> LedgerResult {
    guard(|| {
        let patch = find(patch)?;
        let (old_rate, new_rate) = patch.rates.unwrap_or_default();
        OutGrowing::new(info, "info")?.set(LedgerPatchInfo {
            size: 0,
            added: patch.added.as_ptr(),
            added_count: patch.added.len(),
            dropped: patch.dropped.as_ptr(),
            dropped_count: patch.dropped.len(),
            died: patch.died.as_ptr(),
            died_count: patch.died.len(),
            old_rate,
            new_rate,
            dropped_copies: patch.copies.as_ptr(),
            dropped_copy_count: patch.copies.len(),
            dropped_blocks: patch.blocks.as_ptr(),
            dropped_block_count: patch.blocks.len(),
            renamed: patch.renamed.as_ptr(),
            renamed_count: patch.renamed.len(),
            dropped_units: patch.units.as_ptr(),
            dropped_unit_count: patch.units.len(),
            changes_ids: patch.changes_ids,
        })
    })
}

/// A hash of the world's state, the same on every machine and engine, for lockstep peers to compare.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_hash(world: *const LedgerWorld, hash: *mut u64) -> LedgerResult {
    with_world(world, |world| Out::new(hash, "hash")?.set(world.state_hash()))
}

/// Finds the first field in which two worlds differ; null if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_diff(
    world: *const LedgerWorld,
    other: *const LedgerWorld,
    difference: *mut *mut LedgerDifference,
) -> LedgerResult {
    let is_itself = world == other;
    with_world(world, |world| {
        let out = Out::new(difference, "difference")?;
        if is_itself {
            return out.set(ptr::null_mut());
        }
        with_other(other, |other| out.set(world.diff(other).map_or(ptr::null_mut(), LedgerDifference::register)))
    })
}

/// Reads a difference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_difference_info(
    difference: *const LedgerDifference,
    info: *mut LedgerDifferenceInfo,
) -> LedgerResult {
    guard(|| {
        let difference = find(difference)?;
        let [value, other_value] = difference.values.each_ref().map(|value| value.as_ptr());
        let (unit, field) = (difference.unit, difference.field.as_ptr());
        OutGrowing::new(info, "info")?.set(LedgerDifferenceInfo { size: 0, unit, field, value, other_value })
    })
}
