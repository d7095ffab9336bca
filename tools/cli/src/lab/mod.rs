//! What `ledger sim`, `ledger tune` and `ledger merge` share: setting a study up, and reporting on it.

mod charts;
mod page;
mod progress;
mod report;
pub mod reports;
pub mod shards;
mod table;
mod text;

use std::{
    cell::RefCell,
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use ledger_compiler::{DiskFiles, Files, internals::play::PlayFile};
use ledger_sim::{
    Failure,
    battle::Battle,
    study::{MOST_TRIALS, Sampling, Setting},
    wording::listed,
};
pub use progress::Progress;
pub use report::{Aim, Goal, Report, Study, percent, with_interval};
pub use text::print_sweep;

use crate::{
    compiling::{self, Suites},
    json,
    options::{self, EngineOption, LimitOptions, ModOptions},
    output, paths,
    status::{Fault, Status},
};

/// More threads than this only cost memory.
const MOST_THREADS: i64 = 1024;

/// Which battles to play, and how.
#[derive(Debug, clap::Args)]
pub struct Playing {
    /// The .play file that holds the battles
    #[arg(value_name = "FILE.play")]
    file: PathBuf,
    /// Only the battle with this title, or those whose titles hold this text
    #[arg(long, value_name = "TEXT")]
    battle: Option<String>,
    /// How many times to play each battle; with --precision, the most [default: 10000]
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
    mods: ModOptions,
}

/// Where a report goes.
#[derive(Debug, clap::Args)]
pub struct Outputs {
    /// Print one JSON document instead of text
    #[arg(long)]
    pub json: bool,
    /// Also write a table, with a row for each setting and side
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write one self-contained page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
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

    /// Compiles the file as it stands, shows its diagnostics, and picks the battles.
    pub fn open(&self, limits: LimitOptions) -> Result<Lab, Fault> {
        let (path, files) = (paths::resolve(&self.file), Snapshot::default());
        let mut own_limits = limits.limits();
        own_limits.play_counts_steps = false;
        let suites = Suites::new(self.engine.engine()?, own_limits).into();
        let mut compiled = compiling::compile_plays(&self.mods.compiler(&files), &path)?;
        let inputs = std::mem::take(&mut compiled.files);
        let file = compiling::built(&path, compiled)?;
        let chosen = choose(&file, &path, self.battle.as_deref())?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        threads.build_global().map_err(|error| Fault::usage(format!("can't start the threads: {error}")))?;
        Ok(Lab { path, files, mods: self.mods.clone(), suites, limits, file, inputs, chosen })
    }
}

/// The disk as it was first read, so that an edit during a sweep can't change the rules halfway.
#[derive(Default)]
struct Snapshot(RefCell<HashMap<PathBuf, Vec<u8>>>);

impl Files for Snapshot {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut known = self.0.borrow_mut();
        if !known.contains_key(path) {
            known.insert(path.to_owned(), DiskFiles.read(path)?);
        }
        Ok(known[path].clone())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        DiskFiles.identity(path)
    }
}

/// The battles that were asked for. When it is dropped, it shows what they have warned of.
pub struct Lab {
    path: PathBuf,
    files: Snapshot,
    mods: ModOptions,
    suites: RefCell<Suites>,
    limits: LimitOptions,
    pub file: PlayFile,
    pub inputs: Vec<PathBuf>,
    /// Indexes into the file's battles.
    chosen: Vec<usize>,
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.suites.get_mut().asides.show_warnings();
    }
}

fn choose(file: &PlayFile, path: &Path, wanted: Option<&str>) -> Result<Vec<usize>, Fault> {
    let those = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..file.battles.len()).filter(|&at| fits(&file.battles[at].play.title)).collect()
    };
    let mut chosen = those(&|title| wanted.is_none_or(|wanted| title == wanted));
    if let (Some(wanted), []) = (wanted, &chosen[..]) {
        chosen = those(&|title| title.to_lowercase().contains(&wanted.to_lowercase()));
    }
    match wanted {
        _ if !chosen.is_empty() => Ok(chosen),
        Some(wanted) if !file.battles.is_empty() => Err(Fault::usage(format!(
            "no battle's title holds \"{wanted}\"; there are:{}",
            titles(file, &those(&|_| true))
        ))),
        _ => Err(Fault::usage(format!("{} has no `battle` block; `ledger play` runs its plays", path.display()))),
    }
}

fn titles(file: &PlayFile, battles: &[usize]) -> String {
    battles.iter().map(|&at| format!("\n  \"{}\"", output::plain(&file.battles[at].play.title))).collect()
}

impl Lab {
    pub fn titles(&self) -> Vec<String> {
        self.chosen.iter().map(|&at| self.file.battles[at].play.title.clone()).collect()
    }

    /// Without its folder, which differs between the machines that share a study.
    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn require_one_battle(&self, purpose: &str) -> Result<(), Fault> {
        match self.chosen.len() {
            1 => Ok(()),
            _ => Err(Fault::usage(format!(
                "{purpose} needs one battle; pick it with --battle:{}",
                titles(&self.file, &self.chosen)
            ))),
        }
    }

    /// Each chosen battle, with its steps run, in a catalog that has these settings.
    pub fn prepare(&self, settings: &[Setting]) -> Result<Vec<Battle>, Fault> {
        let file = if settings.is_empty() { self.file.clone() } else { self.compile(settings)? };
        let suite = self.suites.borrow_mut().load(file)?;
        let battles = self.chosen.iter().map(|&at| &suite.file().battles[at]);
        battles
            .map(|battle| suite.prepare(battle).map_err(|failure| failed(&battle.play.title, settings, &failure)))
            .collect()
    }

    fn compile(&self, settings: &[Setting]) -> Result<PlayFile, Fault> {
        let compiler =
            settings.iter().fold(self.mods.compiler(&self.files), |compiler, setting| setting.apply(compiler));
        let compiled = compiler.play(&self.path)?;
        // Warnings were shown for the file as it stands.
        match compiled.output {
            Some(file) => Ok(file),
            None => compiling::built(&self.path, compiled)
                .map_err(|fault| Fault::content(format!("with {}, {}", listed(settings), fault.message))),
        }
    }
}

/// ` with Soldier.Aim=70`, or nothing.
pub fn with(settings: &[Setting]) -> String {
    if settings.is_empty() { String::new() } else { format!(" with {}", listed(settings)) }
}

/// The fault of a battle that can't be played.
pub fn failed(title: &str, settings: &[Setting], failure: &Failure) -> Fault {
    let with = with(settings);
    let details = anstream::adapter::strip_str(&output::failure_text(failure)).to_string();
    Fault::content(format!("battle \"{}\" fails{with}\n{details}", output::plain(title)))
}

impl Outputs {
    fn files(&self) -> [Option<PathBuf>; 2] {
        [&self.csv, &self.html].map(|path| path.as_deref().map(paths::resolve))
    }

    /// Finds a bad output path before a long run rather than after it.
    pub fn check(&self, inputs: &[PathBuf]) -> Result<(), Fault> {
        let files = self.files();
        if files[0].is_some() && files[0] == files[1] {
            return Err(Fault::usage("--csv and --html name the same file"));
        }
        files.iter().flatten().try_for_each(|path| {
            paths::guard_sources(path, inputs)?;
            paths::check_writable(path)
        })
    }

    /// Prints the report, as JSON or through `print_text`, and writes the files that were asked for.
    pub fn deliver(&self, report: &Report, print_text: impl FnOnce(&Report)) -> Result<Status, Fault> {
        if self.json {
            json::print(report)
        } else {
            print_text(report)
        }
        let [csv, html] = self.files();
        if let Some(path) = csv {
            paths::write_whole(&path, &table::csv(report).map_err(|cause| Fault::file("write", &path, &cause))?)?;
        }
        if let Some(path) = html {
            paths::write_whole(&path, page::html(report).as_bytes())?;
        }
        Ok(if report.interrupted { Status::Interrupted } else { Status::Passed })
    }

    pub fn deliver_study(&self, report: &Report) -> Result<Status, Fault> {
        self.deliver(report, text::print)
    }
}
