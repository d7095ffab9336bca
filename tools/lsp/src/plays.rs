//! Runs play files on other threads, and keeps what they have found so far.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

use crossbeam_channel::Sender;
use ledger_compiler::{
    Span,
    internals::play::{Battle, Test},
};
use ledger_sim::{Engine, PlayReport, Suite};

use crate::analysis::Analysis;

const MOST_THREADS: usize = 4;
/// A play can't be stopped halfway, so edits to a file with a slow one must not take every thread.
const MOST_THREADS_A_FILE: usize = 2;
/// A battle that samples more than this is left to `ledger play`.
pub const MOST_TRIALS: u64 = 20_000;

pub enum Finding {
    Failed(PlayReport),
    /// A battle that samples too much to be run on each edit.
    Skipped(Span),
}

/// What a thread tells the server.
pub enum Progress {
    Found(Arc<Analysis>, Finding),
    Ended(Arc<Analysis>),
}

/// The running of one version of a file.
struct Run {
    analysis: Arc<Analysis>,
    findings: Vec<Finding>,
    state: State,
    is_stale: Arc<AtomicBool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    Running,
    Ended,
}

impl Drop for Run {
    fn drop(&mut self) {
        self.is_stale.store(true, Relaxed);
    }
}

pub struct Plays {
    runs: Vec<Run>,
    /// The file of each thread, whether or not its run is still wanted.
    threads: Vec<PathBuf>,
    sender: Sender<Progress>,
}

impl Plays {
    pub fn new(sender: Sender<Progress>) -> Self {
        Self { runs: Vec::new(), threads: Vec::new(), sender }
    }

    /// Runs the plays of these, in this order, unless that has been done, and forgets all others.
    pub fn want(&mut self, analyses: &[Arc<Analysis>]) {
        let mut old = std::mem::take(&mut self.runs);
        for analysis in analyses.iter().filter(|analysis| analysis.plays.is_some()) {
            self.runs.push(match old.iter().position(|run| Arc::ptr_eq(&run.analysis, analysis)) {
                Some(index) => old.swap_remove(index),
                None => Run {
                    analysis: analysis.clone(),
                    findings: Vec::new(),
                    state: State::Waiting,
                    is_stale: Arc::default(),
                },
            });
        }
        self.start_waiting();
    }

    pub fn hear(&mut self, progress: Progress) {
        let (Progress::Found(analysis, _) | Progress::Ended(analysis)) = &progress;
        let run = self.runs.iter_mut().find(|run| Arc::ptr_eq(&run.analysis, analysis) && run.state == State::Running);
        match progress {
            Progress::Found(_, finding) => {
                if let Some(run) = run {
                    run.findings.push(finding);
                }
            }
            Progress::Ended(analysis) => {
                if let Some(run) = run {
                    run.state = State::Ended;
                }
                if let Some(index) = self.threads.iter().position(|root| *root == analysis.root) {
                    self.threads.swap_remove(index);
                }
                self.start_waiting();
            }
        }
    }

    pub fn have_ended(&self) -> bool {
        self.runs.iter().all(|run| run.state == State::Ended)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.runs.iter().flat_map(|run| &run.findings)
    }

    fn start_waiting(&mut self) {
        for run in self.runs.iter_mut().filter(|run| run.state == State::Waiting) {
            let own = self.threads.iter().filter(|root| **root == run.analysis.root).count();
            if self.threads.len() < MOST_THREADS && own < MOST_THREADS_A_FILE {
                run.state = State::Running;
                self.threads.push(run.analysis.root.clone());
                let worker = Worker {
                    analysis: run.analysis.clone(),
                    is_stale: run.is_stale.clone(),
                    sender: self.sender.clone(),
                };
                thread::spawn(move || worker.run());
            }
        }
    }
}

struct Worker {
    analysis: Arc<Analysis>,
    is_stale: Arc<AtomicBool>,
    sender: Sender<Progress>,
}

impl Worker {
    /// Plays go before battles, which take longer.
    fn run(&self) {
        let Some(Ok(suite)) = self.analysis.plays.clone().map(|file| Suite::new(file, Engine::Interpreter)) else {
            return;
        };
        let failed = |report: PlayReport| (!report.passed()).then_some(Finding::Failed(report));
        let plays = suite.file().plays.iter().map(|play| failed(suite.run_play(play)));
        let battles = suite.file().battles.iter().map(|battle| {
            if is_long(battle) {
                Some(Finding::Skipped(battle.play.span.clone()))
            } else {
                failed(suite.run_battle(battle))
            }
        });
        for finding in plays.chain(battles).take_while(|_| !self.is_stale.load(Relaxed)).flatten() {
            let _ = self.sender.send(Progress::Found(self.analysis.clone(), finding));
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.sender.send(Progress::Ended(self.analysis.clone()));
    }
}

fn is_long(battle: &Battle) -> bool {
    battle.expectations.iter().any(|own| matches!(own.test, Test::Sampled { trials, .. } if trials > MOST_TRIALS))
}
