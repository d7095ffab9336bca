//! The language server, through its protocol.

mod completing;
mod conforming;
mod diagnosing;
mod editor;
mod navigating;
mod reading;
mod tables;
