//! The `ledger` and `ledgerc` commands. This library exists so that they can share code, and has no other use.

mod commands;
mod compiling;
mod coverage;
mod drafts;
mod editing;
mod json;
mod lab;
mod options;
mod output;
mod paths;
mod status;
mod warnings;
mod watch;

use std::{ffi::OsString, process::ExitCode};

use clap::Parser;
use commands::{Ledger, Ledgerc};
use status::{Fault, Status};

/// Runs `ledger` on the process's arguments. `wild` expands their wildcards on Windows, whose shells don't.
#[doc(hidden)]
pub fn ledger() -> ExitCode {
    run(Ledger::run, wild::args_os()).into()
}

/// Runs `ledgerc` on the process's arguments.
#[doc(hidden)]
pub fn ledgerc() -> ExitCode {
    run(Ledgerc::run, wild::args_os()).into()
}

/// Runs the command that the first argument names, for a program that holds both. It gives the exit code, but may end the process.
#[doc(hidden)]
pub fn either(arguments: Vec<OsString>) -> u8 {
    let is_compiler = arguments.first().is_some_and(|name| name == "ledgerc");
    (if is_compiler { run(Ledgerc::run, arguments) } else { run(Ledger::run, arguments) }) as u8
}

fn run<P: Parser>(
    command: impl FnOnce(P) -> Result<Status, Fault>,
    arguments: impl IntoIterator<Item = OsString>,
) -> Status {
    let status = command(P::parse_from(arguments)).unwrap_or_else(Fault::report);
    let loss = output::loss().map(|error| Fault::usage(format!("can't write the output: {error}")).report());
    status.max(loss.unwrap_or_default())
}
