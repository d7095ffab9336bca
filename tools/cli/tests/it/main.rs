//! The commands, run as a user runs them.

mod bundles;
mod checking;
mod desk;
mod forecasting;
mod formatting;
mod lab;
mod playing;
mod watching;
mod workspace;
