//! The Ledger cookbook and a small tactics game.
//!
//! There is no code here. The crate's tests run every play under `content/`, and the examples in `docs/`.
