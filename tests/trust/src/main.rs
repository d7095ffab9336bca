//! The long run of the differential tests: `cargo run --release -p ledger-trust`.

use std::{
    collections::BTreeMap,
    io,
    num::NonZero,
    path::PathBuf,
    process::ExitCode,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use clap::{Parser, ValueEnum};
use ledger_trust::{
    compare::{Fault, Tally},
    corpus,
    generate::{self, Mode, Size},
    script::Case,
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
    /// Tries this many seeds, each in one mode and mostly small. `--cases 1 --from SEED` repeats one.
    #[arg(long, conflicts_with = "seeds")]
    cases: Option<u64>,
    /// How many cases to run at once.
    #[arg(long, default_value = "1")]
    threads: NonZero<usize>,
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

impl Options {
    fn generate(&self, mode: Mode, seed: u64) -> Case {
        generate::sized(mode, if self.cases.is_some() { Size::in_the_mix(seed) } else { Size::Full }, seed)
    }

    /// The mode and the seed of the run's case with this number, if it has that many.
    fn case(&self, number: u64) -> Option<(Mode, u64)> {
        let all = Mode::value_variants();
        let (mode, offset) = match (self.mode, self.cases) {
            (Some(mode), _) => (mode, number),
            (None, Some(_)) => (Mode::in_the_mix(self.from.checked_add(number)?), number),
            (None, None) => (all[(number % all.len() as u64) as usize], number / all.len() as u64),
        };
        (offset < self.cases.unwrap_or(self.seeds)).then_some((mode, self.from.checked_add(offset)?))
    }
}

/// What one thread has done.
#[derive(Default)]
struct Share {
    tally: Tally,
    /// For each mode, its cases and their time.
    modes: BTreeMap<Mode, (u64, Duration)>,
    faults: Vec<(u64, Mode, Fault)>,
}

fn work(options: &Options, next: &AtomicU64, has_failed: &AtomicBool) -> Share {
    let mut share = Share::default();
    while (options.keep_going || !has_failed.load(Relaxed))
        && let Some((mode, seed)) = options.case(next.fetch_add(1, Relaxed))
    {
        let start = Instant::now();
        if let Some(fault) = shrink::fault_of(&options.generate(mode, seed), &mut share.tally) {
            println!("{mode:?} {seed}: {fault}");
            has_failed.store(true, Relaxed);
            share.faults.push((seed, mode, fault));
        }
        let (cases, time) = share.modes.entry(mode).or_default();
        (*cases, *time) = (*cases + 1, *time + start.elapsed());
    }
    share
}

fn compare(options: &Options) -> ExitCode {
    let (next, has_failed, mut all) = (AtomicU64::new(0), AtomicBool::new(false), Share::default());
    thread::scope(|scope| {
        let spawn = |_| scope.spawn(|| work(options, &next, &has_failed));
        for thread in (0..options.threads.get()).map(spawn).collect::<Vec<_>>() {
            let share = thread.join().expect("a case's panic is caught");
            all.tally.merge(share.tally);
            all.faults.extend(share.faults);
            for (mode, (cases, time)) in share.modes {
                let total = all.modes.entry(mode).or_default();
                *total = (total.0 + cases, total.1 + time);
            }
        }
    });
    let first = all.faults.iter().min_by_key(|(seed, mode, _)| (*seed, *mode));
    match first {
        Some((seed, mode, fault @ Fault::Differs { .. })) if !options.keep_going => {
            let (case, fault) = shrink::shrink(options.generate(*mode, *seed), fault.clone());
            println!("\n{}", shrink::report(&case, &fault));
        }
        Some(_) if !options.keep_going => {}
        _ => summarize(&all),
    }
    if first.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn summarize(Share { tally, modes, faults }: &Share) {
    let Tally { coverage, battles, calls, orders, forecasts, in_kernels, inconclusive, .. } = tally;
    println!("{coverage}\nNever reached: {:?}\n\nTrials of battles:\n{battles}", coverage.missing());
    println!("Orders settled in kernels: {in_kernels:#?}");
    for (mode, (cases, time)) in modes {
        println!("{cases:>12}  {mode:?}, {:.1?} each", time.div_f64(*cases as f64));
    }
    let (cases, faults) = (modes.values().map(|mode| mode.0).sum::<u64>(), faults.len());
    println!(
        "{cases} cases, {faults} faults, {inconclusive} cut short, {calls} calls, {orders} orders, {forecasts} forecasts"
    );
}
