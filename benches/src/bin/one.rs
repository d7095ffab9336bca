//! Runs one contender by itself for a fixed number of rounds, for a profiler.

use std::{process::ExitCode, time::Instant};

use clap::Parser;
use ledger_benches::Workload;

/// Runs one contender on one workload, and prints the time and the work of a round.
#[derive(Parser)]
#[command(after_help = "Example: cargo run --release -p ledger-benches --bin one -- arena single 900")]
struct Options {
    #[arg(value_parser = Workload::ALL.map(Workload::name))]
    workload: String,
    /// Its key in reports, such as rust, single or single_jit
    contender: String,
    /// How many rounds follow the warm-up. The arena's are ticks
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

/// Apart, so that a profiler can be told to count only this.
#[inline(never)]
fn measured_rounds(contender: &mut dyn ledger_benches::Contender, rounds: u32) {
    (0..rounds).for_each(|_| _ = contender.round());
}

fn main() -> ExitCode {
    let options = Options::parse();
    let workload = Workload::ALL.into_iter().find(|own| own.name() == options.workload).expect("a listed name");
    let entrants = workload.entrants();
    let Some((_, make)) = entrants.iter().find(|(name, _)| *name == options.contender) else {
        let names: Vec<&str> = entrants.iter().map(|entrant| entrant.0).collect();
        eprintln!("error: {} has these contenders: {}", workload.name(), names.join(", "));
        return ExitCode::FAILURE;
    };
    let mut contender = make(workload.size());
    (0..workload.warm_rounds()).for_each(|_| _ = contender.round());
    let (before, start) = (contender.totals(), Instant::now());
    measured_rounds(contender.as_mut(), options.rounds);
    println!("{:.1?} a round", start.elapsed() / options.rounds);
    for ((name, now), before) in workload.totals().iter().zip(contender.totals()).zip(before) {
        println!("{:>10.1} {name}", (now - before) as f64 / f64::from(options.rounds));
    }
    ExitCode::SUCCESS
}
