//! The VM through its public API.

mod api;
mod patches;
mod saves;
mod skirmish;
