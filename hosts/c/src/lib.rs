//! Ledger's C interface. `include/ledger.h` is generated from this crate, and opens with the rules that every function
//! follows.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "exported functions share the one contract at the top of the header, and only `memory` follows pointers"
)]

mod buffers;
mod bulk;
mod bundle;
mod changes;
#[cfg(feature = "compiler")]
mod compiling;
mod copies;
mod declared;
mod descriptions;
mod error;
mod event_kinds;
mod events;
mod explanations;
mod facts;
mod forecasts;
#[cfg(feature = "compiler")]
mod formulas;
mod handles;
mod limits;
mod logging;
mod maps;
mod memory;
mod named_values;
/// cbindgen:ignore
#[cfg(not(feature = "compiler"))]
mod no_compiler;
mod opponents;
mod orders;
mod outcomes;
mod previews;
mod questions;
mod reading;
mod saves;
mod stats;
mod texts;
mod things;
mod time;
mod values;
mod world;
