//! The VM through its public API.

mod api;
mod arithmetic;
mod forecasts;
mod patches;
mod saves;
mod skirmish;
