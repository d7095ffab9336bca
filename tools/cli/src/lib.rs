//! The ledger and ledgerc commands.
