//! Runs Ledger's plays and battles.
//!
//! This crate serves Ledger's own tools, and its interface may change in any release. Start at [`Suite`].

pub mod battle;
mod context;
mod coverage;
mod engine;
mod expect;
pub mod expressions;
mod limits;
mod linked;
mod loader;
pub mod matching;
mod moment;
mod narrate;
pub mod outlook;
mod report;
mod stage;
pub mod study;
mod suite;
mod terms;
pub mod wording;

pub use context::Listener;
pub use coverage::{Coverage, FileCoverage};
pub use engine::Engine;
pub use limits::Limits;
pub use loader::Loader;
pub use moment::Moment;
pub use narrate::Names;
pub use outlook::Outlook;
pub use report::{Excess, Failure, Place, PlayKind, PlayReport, Summary, TracedStep, Warning};
pub use suite::Suite;
