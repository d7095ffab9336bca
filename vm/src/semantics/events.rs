//! Telling of what happens: to the log, and to the blocks that answer it.

use super::engine::{Engine, Flow};
use super::routines::Routine;
use crate::link::{Hooks, TagsId};
use crate::log::{Entry, EventKind};
use crate::{format::When, math::Word};

/// Logs an event if it `has_happened`. Its entry is worked out only if its kind is logged.
#[inline(always)]
pub(super) fn log<'p, E: Engine<'p>>(
    engine: &mut E,
    kind: EventKind,
    has_happened: E::Word,
    entry: impl FnOnce(&mut E) -> Entry<E::Word>,
) -> Flow {
    let is_logging = engine.is_logging(kind);
    engine.only_if(
        is_logging,
        #[inline(always)]
        |engine| {
            let record = entry(engine).pack(kind);
            engine.record(has_happened, record);
            Ok(())
        },
    )
}

/// Logs a draw of `size` values from `lowest` up, and gives it back.
#[inline(always)]
pub fn log_draw<'p, E: Engine<'p>>(engine: &mut E, value: E::Word, lowest: i64, size: E::Word) -> Flow<E::Word> {
    log(engine, EventKind::Drew, 1.into(), |_| Entry::new(0, size.plus(lowest - 1), value, lowest)).map(|()| value)
}

/// If an event of `unit` `has_happened`, queues its own blocks for it, and then those of its watchers.
#[inline(always)]
pub fn announce<'p, E: Engine<'p>>(
    engine: &mut E,
    (when, tags): (When, TagsId),
    has_happened: E::Word,
    [unit, other, amount]: [E::Word; 3],
) -> Flow {
    let may_be_heard = engine.has_hooks(unit, Hooks::on(when)).or(engine.is_watched(when));
    // Whether it has happened often hangs on a draw, and so is tested last.
    engine.only_if(
        may_be_heard,
        #[inline(always)]
        |engine| {
            engine.only_if(
                has_happened,
                #[inline(always)]
                |engine| engine.call(Routine::Announce(when, tags), &[unit, other, amount]).map(drop),
            )
        },
    )
}
