//! Making, copying and setting up worlds.

use std::sync::{Mutex, MutexGuard, TryLockError};

use ledger_vm::{Error, Forecaster, Outcome, World};

use crate::{
    buffers::{Scratch, Unread},
    bundle::LedgerBundle,
    error::{Fallible, LedgerResult, guard},
    handles::{Object, find, register},
    memory::Out,
    named_values::LedgerAnswer,
    texts::Texts,
};

/// Units, their statuses, the clock and the draws. The same bundle, seed and calls give the same world, bit for bit.
pub struct LedgerWorld {
    contents: Mutex<Contents>,
}

/// A world, and the buffers that serve C's view of it.
pub struct Contents {
    pub world: World,
    pub forecaster: Forecaster,
    pub unread: Unread,
    pub scratch: Scratch,
    pub outcomes: Vec<Outcome>,
    /// What the options that were last listed point into.
    pub offered: Vec<LedgerAnswer>,
    pub texts: Texts,
    #[cfg(feature = "compiler")]
    pub formulas: ledger_compiler::Formulas,
}

impl Object for LedgerWorld {
    fn noun() -> &'static str {
        "world"
    }

    fn is_busy(&self) -> bool {
        matches!(self.contents.try_lock(), Err(TryLockError::WouldBlock))
    }
}

impl LedgerWorld {
    pub fn register(world: World) -> *mut Self {
        let contents = Contents {
            world,
            forecaster: Forecaster::new(),
            unread: Unread::default(),
            scratch: Scratch::default(),
            outcomes: Vec::new(),
            offered: Vec::new(),
            texts: Texts::default(),
            #[cfg(feature = "compiler")]
            formulas: Default::default(),
        };
        register(Self { contents: Mutex::new(contents) })
    }

    /// Never waits: a callback that waited for its own world would wait for ever.
    fn lock(&self) -> Fallible<MutexGuard<'_, Contents>> {
        self.contents.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => LedgerResult::LedgerErrorBusy
                .because("the world is in the middle of a call: its own callbacks and other threads can't use it"),
            TryLockError::Poisoned(_) => {
                LedgerResult::LedgerErrorInternal.because("this world met a fault in Ledger, and can only be freed")
            }
        })
    }
}

/// Runs the body of an exported function on a world and its buffers.
pub fn with_contents(world: *const LedgerWorld, body: impl FnOnce(&mut Contents) -> Fallible) -> LedgerResult {
    guard(|| body(&mut *find(world)?.lock()?))
}

/// Runs the body of an exported function on a world.
pub fn with_world(world: *const LedgerWorld, body: impl FnOnce(&mut World) -> Fallible) -> LedgerResult {
    with_contents(world, |contents| body(&mut contents.world))
}

/// Lends a second world, which is not the first, to such a body.
pub fn with_other(other: *const LedgerWorld, body: impl FnOnce(&World) -> Fallible) -> Fallible {
    body(&find(other)?.lock()?.world)
}

/// Makes an empty world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_new(
    bundle: *const LedgerBundle,
    seed: u64,
    world: *mut *mut LedgerWorld,
) -> LedgerResult {
    guard(|| Out::new(world, "world")?.set(LedgerWorld::register(World::new(&find(bundle)?.rules, seed))))
}

/// Makes a copy, with the same units, clock, draws, facts, callbacks and limits, and an empty log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_clone(world: *const LedgerWorld, copy: *mut *mut LedgerWorld) -> LedgerResult {
    with_world(world, |world| Out::new(copy, "copy")?.set(LedgerWorld::register(world.clone())))
}

fn become_copy(
    world: *mut LedgerWorld,
    source: *const LedgerWorld,
    copy: impl FnOnce(&mut World, &World) -> Result<(), Error>,
) -> LedgerResult {
    with_contents(world, |contents| {
        if source == world {
            return Ok(());
        }
        with_other(source, |source| {
            copy(&mut contents.world, source)?;
            contents.unread.events.clear();
            contents.unread.taken.raised = None;
            Ok(())
        })
    })
}

/// Turns `world` into a copy of `source`, with its rules and callbacks, in the memory that it has: the way to take a
/// snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_copy_from(world: *mut LedgerWorld, source: *const LedgerWorld) -> LedgerResult {
    become_copy(world, source, |world, source| {
        world.clone_from(source);
        Ok(())
    })
}

/// Goes back to a snapshot, and empties the log. The world keeps its own callbacks and never changes its rules: a
/// snapshot from before a reload gives `LEDGER_ERROR_OTHER_RULES`.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_roll_back(world: *mut LedgerWorld, snapshot: *const LedgerWorld) -> LedgerResult {
    become_copy(world, snapshot, World::roll_back)
}

/// Turns `world` into a copy of `source` in which to ask "what if". Change it, and then ask it anything. Stats and auras follow
/// such changes, but no trigger or `before` block runs for them, so they give away no roll. Orders and forecasts run as ever.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_suppose(world: *mut LedgerWorld, source: *const LedgerWorld) -> LedgerResult {
    if source == world {
        return guard(|| Err(LedgerResult::LedgerErrorArgument.because("`world` must be another than `source`")));
    }
    become_copy(world, source, |world, source| {
        world.suppose(source);
        Ok(())
    })
}

/// A new handle to the bundle that the world runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_bundle(
    world: *const LedgerWorld,
    bundle: *mut *mut LedgerBundle,
) -> LedgerResult {
    with_world(world, |world| Out::new(bundle, "bundle")?.set(LedgerBundle::register(world.bundle().clone())))
}

/// Starts all draws over from a new seed. Units stay as they are.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_reseed(world: *mut LedgerWorld, seed: u64) -> LedgerResult {
    with_world(world, |world| {
        world.reseed(seed);
        Ok(())
    })
}

/// Makes room for `more` units at once, so that no `make` has to. Without it, a large world grows a little at a time.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_reserve(world: *mut LedgerWorld, more: usize) -> LedgerResult {
    with_world(world, |world| {
        world.reserve(more);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use ledger_compiler::{Compiler, MemoryFiles};
    use ledger_vm::Bundle;

    use super::*;
    use crate::handles::ledger_free;

    #[test]
    fn a_world_that_met_a_panic_can_only_be_freed() {
        let files = MemoryFiles::new().with("rules.ledger", "stat Aim\n");
        let build = Compiler::new(&files).catalog("rules.ledger").unwrap().into_result().unwrap();
        let world = LedgerWorld::register(World::new(&Bundle::load(build.bytes()).unwrap(), 0));
        assert_eq!(ledger_world_reseed(world, 1), LedgerResult::LedgerOk);
        assert_eq!(with_world(world, |_| panic!("half done")), LedgerResult::LedgerErrorInternal);
        assert_eq!(ledger_world_reseed(world, 1), LedgerResult::LedgerErrorInternal);
        assert_eq!(ledger_free(world.cast()), LedgerResult::LedgerOk);
    }
}
