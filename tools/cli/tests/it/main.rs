//! The commands, run as a user runs them.

mod bundles;
mod checking;
mod cookbook;
mod desk;
mod forecasting;
mod formatting;
mod lab;
mod limits;
mod playing;
mod starting;
mod watching;
mod workspace;
