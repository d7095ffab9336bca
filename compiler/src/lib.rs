//! The compiler for Ledger, a language for game rules. Start at [`Compiler`].

mod build;
mod check;
mod checked;
mod compiler;
mod diagnostic;
mod driver;
mod expand;
mod files;
mod fold;
mod formula;
mod functions;
mod includes;
mod lower;
mod moddable;
mod model;
mod mods;
mod play;
mod session;
mod sharing;
mod sheets;
mod source;
mod symbols;
mod syntax;
mod tables;
mod text;

#[doc(hidden)]
pub mod limits;

pub use build::Build;
pub use compiler::{Compiled, Compiler, Error};
pub use diagnostic::{Diagnostic, Diagnostics, Fix, Label, Severity};
pub use files::{DiskFiles, Files, MemoryFiles};
pub use formula::{FormulaError, Formulas};
pub use source::{Source, Span};

/// What Ledger's own tools need. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        check::{EVENTS, has_amount, has_other, takes_tag},
        diagnostic::CODES,
        files::file_beside,
        functions::{FUNCTIONS, Function},
        model::MakeEdit,
        sharing::{Catalogs, NamedCatalog},
        symbols::{Symbol, SymbolKind},
        syntax::{AGGREGATES, Dialect, FORMS, Form, Head, Home, Key, Kind, Line, Token, Tokens, allowed_codes},
        tables::{Table, Tables},
        text::edited,
    };

    /// A compiled `.play` file.
    pub mod play {
        pub use crate::model::*;
    }
}
