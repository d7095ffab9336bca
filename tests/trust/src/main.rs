//! The long run of the differential tests: `cargo run --release -p ledger-trust`.

use std::{io, path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use ledger_trust::{
    compare::{Fault, Tally},
    corpus,
    generate::{self, Mode},
    shrink,
};

/// Compares every engine with the reference evaluator on generated catalogs, and prints the first fault, cut down.
#[derive(Parser)]
struct Options {
    /// The first seed.
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// How many seeds to try, in each mode.
    #[arg(long, default_value_t = 10_000)]
    seeds: u64,
    /// Tries this mode alone.
    #[arg(long)]
    mode: Option<Mode>,
    /// Lists every failing seed, in place of stopping at the first.
    #[arg(long)]
    keep_going: bool,
    /// Writes the fuzzers' first inputs to this folder, and compares nothing.
    #[arg(long, value_name = "FOLDER")]
    write_corpus: Option<PathBuf>,
}

fn main() -> io::Result<ExitCode> {
    let options = Options::parse();
    match &options.write_corpus {
        Some(folder) => corpus::write(folder).map(|()| ExitCode::SUCCESS),
        None => Ok(compare(&options)),
    }
}

fn compare(options: &Options) -> ExitCode {
    let (mut tally, mut cases, mut faults) = (Tally::default(), 0, 0);
    for seed in options.from..options.from.saturating_add(options.seeds) {
        for &mode in Mode::value_variants().iter().filter(|&&mode| options.mode.is_none_or(|only| only == mode)) {
            cases += 1;
            let case = generate::case(mode, seed);
            let Some(fault) = shrink::fault_of(&case, &mut tally) else { continue };
            faults += 1;
            println!("{mode:?} {seed}: {fault}");
            if !options.keep_going {
                if let Fault::Differs { .. } = fault {
                    let (case, fault) = shrink::shrink(case, fault);
                    println!("\n{}", shrink::report(&case, &fault));
                }
                return ExitCode::FAILURE;
            }
        }
    }
    let Tally { coverage, calls, orders, forecasts, in_kernels } = tally;
    println!("{coverage}\nNever reached: {:?}", coverage.missing());
    println!("{cases} cases, {faults} faults, {calls} calls, {orders} orders, {forecasts} forecasts");
    println!("Orders settled in kernels: {in_kernels:#?}");
    if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
