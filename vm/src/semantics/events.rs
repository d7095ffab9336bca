//! Telling of what happens: to the log, and to the blocks that answer it.

use super::engine::{Engine, Flow, when};
use super::routines::Routine;
use crate::{format::When, link::Hooks, link::TagsId, log::Entry, log::EventKind, math::Word};

/// Logs an event if it `has_happened`. Its entry is worked out only if its kind is logged.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn log<'p, W: Word, E: Engine<'p, Word = W>>(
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
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn log_draw<'p, E: Engine<'p>>(engine: &mut E, value: E::Word, lowest: i64, size: E::Word) -> Flow<E::Word> {
    log(engine, EventKind::Drew, 1.into(), |_| Entry::new(0, size.plus(lowest - 1), value, lowest)).map(|()| value)
}

/// Whether a unit or a watcher may have a rule about any of these events.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn may_be_heard<'p, E: Engine<'p>, const N: usize>(engine: &mut E, unit: E::Word, of: [When; N]) -> E::Word {
    let (mut hooks, mut is_watched) = (Hooks::NONE, E::Word::from(0));
    for when in of {
        (hooks, is_watched) = (hooks.or(Hooks::on(when)), is_watched.or(engine.is_watched(when)));
    }
    engine.has_hooks(unit, hooks).or(is_watched)
}

/// If an event `of` a unit, another and an amount `happens`, queues the unit's blocks for it and then its watchers'.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn announce<'p, E: Engine<'p>>(engine: &mut E, event: (When, TagsId), happens: E::Word, of: [E::Word; 3]) -> Flow {
    // Whether it happens often hangs on a draw, and so is tested last.
    let is_heard = may_be_heard(engine, of[0], [event.0]);
    when!(engine, is_heard, when!(engine, happens, engine.call(Routine::Announce(event.0, event.1), &of)))
}
