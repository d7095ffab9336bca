//! Ledger's benchmarks and the peers they are measured against.
//!
//! A workload's units and orders are generated once, and given to every contender alike.

pub mod arena;
pub mod battle;
pub mod chart;
mod contender;
pub mod duel;
#[cfg(feature = "lua")]
pub mod lua;
pub mod measure;
pub mod random;
pub mod rules;
pub mod shot;
pub mod skirmish;
pub mod strike;
mod workload;

pub use contender::{Contender, Engine, HUGE_POOL};
pub use workload::{Entrant, Workload};
