//! Formats and highlights Ledger source text, one file at a time.
//!
//! This crate serves Ledger's own tools, and its interface may change in any release.

mod format;
pub mod reading;
mod roles;
mod spacing;
pub mod words;

pub use format::{FormatError, format};
pub use roles::{PLAN_WORDS, Role, roles};
pub use spacing::ends_value;
