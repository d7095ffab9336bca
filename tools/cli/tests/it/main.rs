//! The commands, run as a user runs them.

mod bindings;
mod bundles;
mod checking;
mod combining;
mod comparing;
mod cookbook;
mod desk;
mod forecasting;
mod formatting;
mod lab;
mod limits;
mod measuring;
mod mending;
mod modding;
mod odds;
mod pinning;
mod playing;
mod ranking;
mod spreadsheets;
mod starting;
mod translating;
mod watching;
mod workspace;
