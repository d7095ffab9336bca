//! The virtual machine that runs Ledger game rules.
