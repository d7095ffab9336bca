//! Native code for hot Ledger rules, through Cranelift.
