//! Ledger's benchmarks and the peers they are measured against.
