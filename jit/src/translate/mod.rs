//! Translating a function to loads, stores, jumps and calls, by running the VM's semantics on symbols.

mod control;
mod engine;
mod translator;

pub(crate) use control::translate;
