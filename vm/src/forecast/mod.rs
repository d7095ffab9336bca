//! Exact forecasts: the interpreter, run down every path over an overlay on the world.
//!
//! Each module uses only those after it: `battle`, `questions`, `timeline`, `search`, `states`, `handfuls`, `store`, `too_wide`, `chain`, `budget`, `arithmetic`.

mod arithmetic;
mod battle;
mod budget;
mod chain;
mod handfuls;
mod questions;
mod search;
mod states;
mod store;
mod timeline;
mod too_wide;

pub use arithmetic::{Fraction, Mean, Weight};
pub use battle::{Operation, Snapshot, Transition, TransitionSystem};
pub use budget::{CUTOFFS, ForecastLimits, Progress};
pub use chain::Chain;
pub use questions::*;
pub use too_wide::TooWide;
