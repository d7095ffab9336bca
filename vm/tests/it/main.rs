//! The VM through its public API.

mod api;
mod arithmetic;
mod auras;
mod batches;
mod forecasts;
mod maps;
mod mods;
mod opponents;
mod patches;
mod real_time;
mod rewrites;
mod saves;
mod screens;
mod skirmish;
mod texts;
mod things;
