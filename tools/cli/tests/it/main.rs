//! The commands, run as a user runs them.

mod bundles;
mod checking;
mod cookbook;
mod desk;
mod forecasting;
mod formatting;
mod lab;
mod limits;
mod modding;
mod odds;
mod playing;
mod spreadsheets;
mod starting;
mod translating;
mod watching;
mod workspace;
