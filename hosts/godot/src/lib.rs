//! Ledger as a Godot extension. The comments on its classes and methods are Godot's built-in help.

mod arguments;
mod build;
mod bundle;
mod declarations;
mod error;
mod forecast;
mod map;
mod named_values;
mod opponent;
mod outcome;
mod texts;
mod values;
mod world;

use godot::prelude::*;

struct LedgerExtension;

// SAFETY: this is the library's only entry point.
#[gdextension(entry_symbol = ledger_init)]
unsafe impl ExtensionLibrary for LedgerExtension {}
