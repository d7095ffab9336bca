//! The commands, one module each. A module has its `Arguments`, with an example in their help, and a `run`.

mod bindings;
mod build;
mod check;
mod compare;
mod completions;
mod doc;
mod dump;
mod explain;
mod fmt;
mod forecast;
mod lsp;
mod merge;
mod new;
mod odds;
mod play;
mod rank;
mod sim;
mod strings;
mod tune;

use clap::Parser;

use crate::status::{Fault, Status};

/// Check, test and balance game rules written in Ledger
#[derive(Debug, Parser)]
#[command(
    name = "ledger",
    version,
    propagate_version = true,
    after_help = "\
Examples:
  ledger check rules.ledger
  ledger play content/
  ledger odds \"total(best(4d6, 3))\"
  ledger sim battles.play --html report.html

Exit codes: 0 when all is well, 1 when the content or a play fails, 2 for wrong usage or an unreadable file."
)]
pub enum Ledger {
    Check(check::Arguments),
    Explain(explain::Arguments),
    Play(play::Arguments),
    Forecast(forecast::Arguments),
    Odds(odds::Arguments),
    Sim(sim::Arguments),
    Tune(tune::Arguments),
    Compare(compare::Arguments),
    Rank(rank::Arguments),
    Merge(merge::Arguments),
    Fmt(fmt::Arguments),
    Completions(completions::Arguments),
    Lsp(lsp::Arguments),
    Doc(doc::Arguments),
    New(new::Arguments),
}

impl Ledger {
    pub fn run(self) -> Result<Status, Fault> {
        match self {
            Self::Check(arguments) => check::run(&arguments),
            Self::Explain(arguments) => explain::run(&arguments),
            Self::Play(arguments) => play::run(&arguments),
            Self::Forecast(arguments) => forecast::run(&arguments),
            Self::Odds(arguments) => odds::run(&arguments),
            Self::Sim(arguments) => sim::run(&arguments),
            Self::Tune(arguments) => tune::run(&arguments),
            Self::Compare(arguments) => compare::run(&arguments),
            Self::Rank(arguments) => rank::run(&arguments),
            Self::Merge(arguments) => merge::run(&arguments),
            Self::Fmt(arguments) => fmt::run(&arguments),
            Self::Completions(arguments) => completions::run(&arguments),
            Self::Lsp(arguments) => lsp::run(&arguments),
            Self::Doc(arguments) => doc::run(&arguments),
            Self::New(arguments) => new::run(&arguments),
        }
    }
}

/// Compile Ledger rules to the bundles that games load
#[derive(Debug, Parser)]
#[command(
    name = "ledgerc",
    version,
    propagate_version = true,
    after_help = "\
Examples:
  ledgerc build rules.ledger
  ledgerc dump rules.lbc

Exit codes: 0 when all is well, 1 when the content fails, 2 for wrong usage or an unreadable file."
)]
pub enum Ledgerc {
    Build(build::Arguments),
    Dump(dump::Arguments),
    Strings(strings::Arguments),
    Bindings(bindings::Arguments),
}

impl Ledgerc {
    pub fn run(self) -> Result<Status, Fault> {
        match self {
            Self::Build(arguments) => build::run(&arguments),
            Self::Dump(arguments) => dump::run(&arguments),
            Self::Strings(arguments) => strings::run(&arguments),
            Self::Bindings(arguments) => bindings::run(&arguments),
        }
    }
}
