//! The store that forecasts run on: an overlay that may hide what the question doesn't read.

mod abstraction;
pub(super) mod floors;
mod likeness;
mod merging;
mod mirror;
mod overlay;
mod patches;
mod peers;
mod timers;

pub(super) use abstraction::{ANYONE, Abstraction, Part, SPREAD, Seen, Since, insert_sorted, join_hidden};
pub(super) use floors::Floors;
pub(super) use overlay::{Given, Overlay};
pub(super) use patches::{Patches, Words};
