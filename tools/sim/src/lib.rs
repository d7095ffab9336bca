//! Runs Ledger's plays and battles.
//!
//! This crate serves Ledger's own tools, and its interface may change in any release. Start at [`Suite`].

pub mod battle;
mod engine;
mod expect;
mod linked;
pub mod matching;
mod narrate;
pub mod outlook;
mod report;
mod stage;
pub mod study;
mod suite;
pub mod wording;

pub use engine::Engine;
pub use narrate::Names;
pub use outlook::Outlook;
pub use report::{Failure, PlayKind, PlayReport, Summary, TracedStep};
pub use suite::{Moment, Suite};
