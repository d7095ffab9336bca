//! Options that several commands share.

use clap::ValueEnum;
use ledger_sim::{Engine, Limits, wording::grouped};
use ledger_vm::limits::{MOST_STEPS, STEPS};

use crate::status::Fault;

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum EngineOption {
    /// Interpret, and compile the rules that grow hot
    #[default]
    Auto,
    /// Only interpret
    Interp,
    /// Compile rules to native code at once
    Jit,
}

impl EngineOption {
    pub fn engine(self) -> Result<Engine, Fault> {
        match self {
            Self::Auto => Ok(Engine::Auto),
            Self::Interp => Ok(Engine::Interpreter),
            Self::Jit if Engine::HAS_JIT => Ok(Engine::Jit),
            Self::Jit => Err(Fault::usage("this ledger was built without its `jit` feature; use --engine interp")),
        }
    }
}

/// The limits that an `Overrun` or a `TooWide` may name.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitOptions {
    /// The steps that an order and its triggers may take [default: 1,000,000]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    step_limit: Option<u64>,
    /// The work that they may take, in about an instruction each [default: 2,000,000,000, or 2,000 for each step]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    work_limit: Option<u64>,
    /// The states that exact odds may hold at once [default: 100,000]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    forecast_states: Option<u64>,
    /// The steps that exact odds may take over all their paths [default: 100,000,000]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    forecast_steps: Option<u64>,
    /// The blocks and steps of one `wait` or one battle [default: 50,000,000; a study counts no steps]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    play_limit: Option<u64>,
}

impl LimitOptions {
    pub fn limits(self) -> Limits {
        let mut limits = Limits::default();
        (limits.steps, limits.work, limits.play) =
            (self.step_limit, self.work_limit, self.play_limit.unwrap_or(Limits::PLAY));
        if let Some(states) = self.forecast_states {
            limits.forecast = limits.forecast.states(states.try_into().unwrap_or(usize::MAX));
        }
        if let Some(steps) = self.forecast_steps {
            limits.forecast = limits.forecast.steps(steps);
        }
        limits
    }

    /// Those that can change how a trial goes, if any is given.
    pub fn of_trials(self) -> Option<String> {
        let (steps, work) = (self.step_limit.filter(|&steps| steps != STEPS), self.work_limit);
        steps.or(work).map(|_| format!("{steps:?} {work:?}"))
    }
}

fn parse_limit(text: &str) -> Result<u64, String> {
    parse_count(text, MOST_STEPS)
}

/// A whole number from 1 to `most`, whose digits may be grouped.
pub fn parse_count(text: &str, most: u64) -> Result<u64, String> {
    let count = text.replace(['_', ','], "").parse().ok().filter(|count| (1..=most).contains(count));
    count.ok_or_else(|| format!("write a whole number from 1 to {}", grouped(most)))
}

/// Mods for the catalog.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct ModOptions {
    /// Load a mod after the catalog; give it again for each further one, in order
    #[arg(long = "with", value_name = "MOD.ledger")]
    pub mods: Vec<std::path::PathBuf>,
}

impl ModOptions {
    pub fn is_empty(&self) -> bool {
        self.mods.is_empty()
    }

    pub fn compiler<'f>(&self, files: &'f dyn ledger_compiler::Files) -> ledger_compiler::Compiler<'f> {
        let compiler = ledger_compiler::Compiler::new(files);
        self.mods.iter().fold(compiler, |compiler, path| compiler.with_mod(crate::paths::resolve(path)))
    }
}

#[derive(Debug, clap::Args)]
pub struct WarningOptions {
    /// Fail on a warning, as on an error. The comment `# allow CODE` lets one through
    #[arg(long)]
    deny_warnings: bool,
}

impl WarningOptions {
    /// Whether so many warnings fail the command.
    pub fn refuse(&self, count: usize) -> bool {
        self.deny_warnings && count > 0
    }
}
