//! Writes a static cookbook from Ledger catalogs and their plays. Start at [`Cookbook`].
//!
//! This crate serves Ledger's own tools, and its interface may change in any release.

mod cookbook;
mod forecasts;
mod html;
mod index;
mod listing;
mod opening;
mod page;
mod playground;
mod site;
mod source_file;

pub use cookbook::Cookbook;
pub use html::{MARK, shell_word};
pub use playground::Playground;
