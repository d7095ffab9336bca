//! The `ledger` and `ledgerc` commands. This library exists so that they can share code, and has no other use.

mod asides;
mod commands;
mod compiling;
mod drafts;
mod json;
mod lab;
mod options;
mod output;
mod paths;
mod status;
mod watch;

use std::process::ExitCode;

use clap::Parser;
use commands::{Ledger, Ledgerc};
use status::{Fault, Status};

/// Runs `ledger` on the process's arguments.
#[doc(hidden)]
pub fn ledger() -> ExitCode {
    run(Ledger::run)
}

/// Runs `ledgerc` on the process's arguments.
#[doc(hidden)]
pub fn ledgerc() -> ExitCode {
    run(Ledgerc::run)
}

fn run<P: Parser>(command: impl FnOnce(P) -> Result<Status, Fault>) -> ExitCode {
    let status = command(P::parse()).unwrap_or_else(Fault::report);
    let loss = output::loss().map(|error| Fault::usage(format!("can't write the output: {error}")).report());
    status.max(loss.unwrap_or_default()).into()
}
