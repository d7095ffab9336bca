//! The worlds that a battle can come to, and the odds of each transition between them.

mod roots;
mod snapshot;
mod spreads;
mod system;

pub use snapshot::{Operation, Snapshot, Transition};
pub use system::TransitionSystem;
