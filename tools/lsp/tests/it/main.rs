//! The language server, through its protocol.

mod completing;
mod diagnosing;
mod editor;
mod navigating;
mod reading;
mod tables;
