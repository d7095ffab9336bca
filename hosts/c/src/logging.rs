//! Choosing what the event log holds, and taking its events.

use ledger_vm::Logging;

use crate::{
    error::{Fallible, LedgerResult},
    event_kinds::KINDS,
    events::LedgerEvent,
    memory::{OutGrowing, OutGrowingList, array},
    named_values::{LedgerValue, named},
    values::choice,
    world::{Contents, LedgerWorld, with_contents, with_world},
};

/// Sets how much is written to the event log, as a `LedgerLogging`. The log grows until its events are taken.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_set_logging(world: *mut LedgerWorld, logging: u32) -> LedgerResult {
    with_world(world, |world| {
        let levels = [Logging::Off, Logging::Events, Logging::EventsAndDraws, Logging::Details];
        world.set_logging(choice(logging, levels, "LedgerLogging")?);
        Ok(())
    })
}

/// Logs these `LedgerEventKind`s and no others, in place of a level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_log_only(
    world: *mut LedgerWorld,
    kinds: *const u32,
    kind_count: usize,
) -> LedgerResult {
    with_world(world, |world| {
        let unknown = |kind| LedgerResult::LedgerErrorArgument.because(format!("{kind} is not a kind of event"));
        let read = |&kind: &u32| KINDS.get((kind as usize).wrapping_sub(1)).copied().ok_or_else(|| unknown(kind));
        world.log_only(&array(kinds, kind_count, "kinds")?.iter().map(read).collect::<Fallible<Vec<_>>>()?);
        Ok(())
    })
}

/// Has each event tell of its `cause` and its `origin`, or not. While they do, a batch's orders run one by one.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_log_causes(world: *mut LedgerWorld, keeps: bool) -> LedgerResult {
    with_world(world, |world| {
        world.log_causes(keeps);
        Ok(())
    })
}

/// Takes the oldest event from the log. Its kind is `LEDGER_EVENT_KIND_NONE` when there are no more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_next_event(world: *mut LedgerWorld, event: *mut LedgerEvent) -> LedgerResult {
    with_contents(world, |Contents { world, unread, texts, .. }| {
        let out = OutGrowing::new(event, "event")?;
        if unread.events.is_empty() {
            unread.events.extend(world.drain_traced());
            unread.serial_before_drain = unread.last_serial;
            unread.bundle = (!unread.events.is_empty()).then(|| world.bundle().clone());
        }
        unread.taken.raised = None;
        let Some((next, bundle)) = unread.events.pop_front().zip(unread.bundle.as_ref()) else {
            return out.set(LedgerEvent::default());
        };
        unread.last_serial += 1;
        out.set(LedgerEvent {
            serial: unread.last_serial,
            cause: next.cause.map_or(0, |index| unread.serial_before_drain + 1 + index as u64),
            origin: texts.rule(bundle, next.rule),
            ..unread.taken.show(next.event, bundle, texts)
        })
    })
}

/// Lists the values of the event that was last taken. Only `LEDGER_EVENT_KIND_RAISED` has any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_event_values(
    world: *const LedgerWorld,
    values: *mut LedgerValue,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { unread, texts, .. }| {
        let out = OutGrowingList::new(values, capacity, count, "values")?;
        let Some((bundle, event, values)) = &unread.taken.raised else { return out.set([]) };
        out.set(named(texts, bundle.event_values(*event)?, values))
    })
}
