//! The compiler for Ledger, a language for game rules.
