//! The VM through its public API.

mod api;
mod forecasts;
mod patches;
mod saves;
mod skirmish;
