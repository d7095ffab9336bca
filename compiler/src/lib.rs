//! The compiler for Ledger, a language for game rules. Start at [`Compiler`].

mod compiler;
mod diagnostic;
mod driver;
mod files;
mod model;
mod source;
mod symbols;

#[doc(hidden)]
pub mod limits;

pub use compiler::{Build, Compiled, Compiler, Error};
pub use diagnostic::{Diagnostic, Diagnostics, Label, Severity};
pub use files::{DiskFiles, Files, MemoryFiles};
pub use source::{Source, Span};

/// What Ledger's own tools need. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::symbols::{Symbol, SymbolKind};

    /// A compiled `.play` file.
    pub mod play {
        pub use crate::model::*;
    }
}
