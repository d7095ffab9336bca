//! The Ledger cookbook and a small tactics game.
