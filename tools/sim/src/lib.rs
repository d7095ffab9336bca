//! Runs Ledger plays and battles.
