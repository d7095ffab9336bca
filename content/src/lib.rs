//! The Ledger cookbook, a small tactics game, a deck-builder, a monster battler and a real-time arena.
//!
//! There is no code here. The crate's tests run every play under `content/`, and the examples in `docs/`.
