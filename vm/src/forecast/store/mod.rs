//! The store that forecasts run on: an overlay that may hide what the question doesn't read.

mod abstraction;
pub(super) mod likeness;
mod merging;
mod overlay;
mod patches;
mod timers;

pub(super) use abstraction::{ANYONE, Abstraction, Part, Seen, Since, insert_sorted, join_hidden};
pub(super) use overlay::{Given, Overlay};
pub(super) use patches::{Patches, Words};
