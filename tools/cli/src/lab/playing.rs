//! The options that say which battles to play, and how.

use std::path::{Path, PathBuf};

use ledger_sim::study::{MOST_TRIALS, Sampling};

use super::bench::Lab;
use crate::{
    compiling::Suites,
    options::{self, EngineOption, LimitOptions, ModOptions},
    status::Fault,
};

/// More threads than this only cost memory.
const MOST_THREADS: i64 = 1024;

#[derive(Debug, clap::Args)]
pub struct Playing {
    /// The .play file that holds the battles
    #[arg(value_name = "FILE.play")]
    pub file: PathBuf,
    /// Only the battle with this title, or those whose titles hold this text
    #[arg(long, value_name = "TEXT")]
    pub battle: Option<String>,
    /// How many times to play each battle; with --precision, the most [default: 10000, or no limit with --precision]
    #[arg(long, value_name = "N", value_parser = parse_trials)]
    trials: Option<u64>,
    /// Play until each side's 95% interval is within this of its odds, such as 0.1%
    #[arg(long, value_name = "MARGIN", value_parser = parse_precision)]
    precision: Option<f64>,
    /// Another seed gives other trials
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// How many threads to use; the results are the same for any [default: all cores]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// What runs the rules; the results are the same on each
    #[arg(long, value_enum, default_value_t)]
    engine: EngineOption,
    #[command(flatten)]
    pub mods: ModOptions,
}

fn parse_trials(text: &str) -> Result<u64, String> {
    options::parse_count(text, MOST_TRIALS)
}

/// `50%` or `0.5`.
pub fn parse_share(text: &str) -> Option<f64> {
    let (digits, whole) = text.trim().strip_suffix('%').map_or((text.trim(), 1.0), |digits| (digits, 100.0));
    Some(digits.parse::<f64>().ok()? / whole).filter(|share| (0.0..=1.0).contains(share))
}

fn parse_precision(text: &str) -> Result<f64, &'static str> {
    parse_share(text)
        .filter(|margin| (1e-6..0.5).contains(margin))
        .ok_or("write a margin from 0.0001% to below 50%, such as 0.1%")
}

impl Playing {
    pub fn sampling(&self) -> Sampling {
        let trials = self.trials.unwrap_or(if self.precision.is_some() { MOST_TRIALS } else { 10_000 });
        Sampling { precision: self.precision, ..Sampling::new(self.seed, trials) }
    }

    /// Compiles the file as it stands, shows its diagnostics, picks the battles, and starts the threads.
    pub fn open(&self, limits: LimitOptions) -> Result<Lab, Fault> {
        let mut lab = self.open_other(&self.file, self.mods.clone(), limits)?;
        lab.choose(self.battle.as_deref())?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        threads.build_global().map_err(|error| Fault::usage(format!("can't start the threads: {error}")))?;
        Ok(lab)
    }

    /// Compiles any file. None of its battles is picked yet.
    pub fn open_other(&self, file: &Path, mods: ModOptions, limits: LimitOptions) -> Result<Lab, Fault> {
        let mut own_limits = limits.limits();
        own_limits.play_counts_steps = false;
        Lab::new(file, mods, Suites::new(self.engine.engine()?, own_limits), limits)
    }
}
