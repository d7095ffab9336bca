//! What a world keeps between calls, to serve C's view of it.

use std::collections::VecDeque;

use ledger_vm::{Bundle, EventId, FactId, Number, Point, QuestionId, TracedEvent, UnitId, Value, Values};

use crate::values::{LedgerId, LedgerUnitChange};

/// Events that have left the VM's log, and that C has yet to take.
#[derive(Default)]
pub struct Unread {
    pub events: VecDeque<TracedEvent>,
    /// Of the last event that was taken.
    pub last_serial: u64,
    /// Of the last before those that are here.
    pub serial_before_drain: u64,
    /// The rules that they are of.
    pub bundle: Option<Bundle>,
    pub taken: Taken,
}

/// The event that C took last.
#[derive(Default)]
pub struct Taken {
    /// What it points into.
    pub tags: Vec<LedgerId>,
    /// If it was a declared one, with the rules that it is of.
    pub raised: Option<(Bundle, EventId, Values)>,
}

/// C's orders in the VM's types. It is kept with the world, so that a warm order allocates nothing.
#[derive(Default)]
pub struct Scratch {
    pub facts: Vec<(FactId, Number)>,
    pub answers: Vec<(QuestionId, Value)>,
    pub actors: Vec<UnitId>,
    pub targets: Vec<UnitId>,
    pub points: Vec<Point>,
    pub columns: Vec<Number>,
    pub places: Vec<Option<Point>>,
    /// What the changes that were last listed are in.
    pub changes: Vec<LedgerUnitChange>,
}
