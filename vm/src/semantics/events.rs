//! Telling of what happens: to the log, and to the blocks that answer it.

use super::engine::{Engine, Flow, when};
use super::routines::Routine;
use crate::{format::When, link::Hooks, link::TagsId, log::Entry, log::EventKind, math::Word};

/// Logs an event if it `has_happened`. Its entry is worked out only if its kind is logged.
#[inline(always)]
pub(super) fn log<'p, W: Word, E: Engine<'p, Word = W>>(
    engine: &mut E,
    kind: EventKind,
    has_happened: W,
    entry: impl FnOnce(&mut E) -> Entry<W>,
) -> Flow {
    when!(engine, engine.is_logging(kind), {
        let record = entry(engine).pack(kind);
        engine.record(has_happened, record);
        Flow::Ok(())
    })
}

/// Logs a draw of `size` values from `lowest` up, and gives it back.
#[inline(always)]
pub fn log_draw<'p, E: Engine<'p>>(engine: &mut E, value: E::Word, lowest: i64, size: E::Word) -> Flow<E::Word> {
    log(engine, EventKind::Drew, 1.into(), |_| Entry::new(0, size.plus(lowest - 1), value, lowest)).map(|()| value)
}

/// If an event `of` a unit, another and an amount `happens`, queues the unit's blocks for it and then its watchers'.
#[inline(always)]
pub fn announce<'p, E: Engine<'p>>(engine: &mut E, event: (When, TagsId), happens: E::Word, of: [E::Word; 3]) -> Flow {
    let may_be_heard = engine.has_hooks(of[0], Hooks::on(event.0)).or(engine.is_watched(event.0));
    // Whether it happens often hangs on a draw, and so is tested last.
    when!(engine, may_be_heard, when!(engine, happens, engine.call(Routine::Announce(event.0, event.1), &of)))
}
