//! What a world keeps between calls, to serve C's view of it.

use std::{collections::VecDeque, ffi::CString};

use ledger_vm::{Bundle, Event, FactId, Number, Point, UnitId};

use crate::values::{KeptLine, LedgerId};

/// Events that have left the VM's log, and that C has yet to take.
#[derive(Default)]
pub struct Unread {
    pub events: VecDeque<Event>,
    /// The rules that they are of.
    pub bundle: Option<Bundle>,
    /// What the last event taken points into.
    pub tags: Vec<LedgerId>,
    pub rule: CString,
    pub line: KeptLine,
}

/// C's orders in the VM's types. It is kept with the world, so that a warm order allocates nothing.
#[derive(Default)]
pub struct Scratch {
    pub facts: Vec<(FactId, Number)>,
    pub actors: Vec<UnitId>,
    pub targets: Vec<UnitId>,
    pub points: Vec<Point>,
    pub columns: Vec<Number>,
}
