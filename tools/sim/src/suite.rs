//! A compiled play file, ready to run.

use std::sync::Arc;

use ledger_compiler::{
    Span,
    internals::play::{self, Action, Play, PlayFile, Step},
};
use ledger_vm::Bundle;

use crate::{
    Failure, Limits, Listener, PlayKind, PlayReport,
    battle::Battle,
    context::Context,
    stage::{Stage, is_expectation},
};

/// The plays and battles of one file.
///
/// ```
/// use ledger_compiler::{Compiler, MemoryFiles};
/// use ledger_sim::{Engine, Suite, Summary};
///
/// let files = MemoryFiles::new()
///     .with("rules.ledger", "stat Aim\narchetype Scout\n  base Aim 75\n")
///     .with("rules.play", "catalog rules.ledger\nplay \"aim\"\n  make s Scout\n  expect s.Aim = 75\n");
/// let file = Compiler::new(&files).play("rules.play")?.into_result()?;
/// let reports = Suite::new(file, Engine::Auto)?.run();
/// assert_eq!(Summary::from_iter(&reports).to_string(), "1 play, 2 steps, all passing");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Suite {
    pub(crate) file: PlayFile,
    pub(crate) context: Arc<Context>,
    is_traced: bool,
}

impl Suite {
    pub(crate) fn with_bundle(file: PlayFile, bundle: Bundle) -> Self {
        let (catalog_path, play_path) = (file.catalog_path.clone(), file.path.clone());
        let context = Context { bundle, catalog_path, play_path, limits: Limits::default(), listener: None };
        Self { file, context: Arc::new(context), is_traced: false }
    }

    /// Whether to fill [`PlayReport::trace`].
    pub fn traced(self, is_traced: bool) -> Self {
        Self { is_traced, ..self }
    }

    /// Replaces the default limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        Arc::make_mut(&mut self.context).limits = limits;
        self
    }

    /// The same as [`Limits::PLAY`].
    #[doc(hidden)]
    pub const WORK_LIMIT: u64 = Limits::PLAY;

    /// Replaces [`Limits::play`] alone. It has nothing to do with [`Limits::work`].
    pub fn work_limit(self, play: u64) -> Self {
        let limits = Limits { play, ..self.context.limits };
        self.limits(limits)
    }

    /// Has its plays and battles tell of warnings and of long forecasts.
    pub fn listener(mut self, listener: Arc<dyn Listener>) -> Self {
        Arc::make_mut(&mut self.context).listener = Some(listener);
        self
    }

    /// The compiled file.
    pub fn file(&self) -> &PlayFile {
        &self.file
    }

    /// Its catalog.
    pub fn bundle(&self) -> &Bundle {
        &self.context.bundle
    }

    /// Runs every play and battle, and reports on them in the order of the text.
    pub fn run(&self) -> Vec<PlayReport> {
        let plays = self.file.plays.iter().map(|play| self.run_play(play));
        let mut reports: Vec<_> = plays.chain(self.file.battles.iter().map(|battle| self.run_battle(battle))).collect();
        reports.sort_by_key(|report| report.span.range().start);
        reports
    }

    /// The edits that would have the failing numbers of all its `reports` pass. A line of `setup` must have one in every block.
    pub fn updates(&self, reports: &[PlayReport]) -> Vec<(Span, String)> {
        // After an order has gone otherwise than expected, a play's numbers are those of another story.
        let steps = self.file.setup.iter().chain(self.blocks().flat_map(|play| &play.steps));
        let of_orders = Vec::from_iter(steps.filter(|step| is_about_last_order(step)).map(|step| &step.line.span));
        let failures =
            reports.iter().flat_map(|report| report.failures.iter().take_while(|own| !of_orders.contains(&&own.span)));
        let all = Vec::from_iter(failures.filter_map(|own| Some((&own.span, own.update.as_ref()?))));
        let is_agreed = |&&(line, update): &&(&Span, &(Span, String))| {
            !self.file.setup.iter().any(|step| step.line.span == *line)
                || all.iter().filter(|own| own.1 == update).count() == reports.len()
        };
        all.iter().filter(is_agreed).map(|own| own.1.clone()).collect()
    }

    /// Runs one of the file's plays.
    pub fn run_play(&self, play: &Play) -> PlayReport {
        let mut stage = self.stage(play);
        stage.perform(self.steps(play));
        report(PlayKind::Play, play, play.steps.len(), stage)
    }

    /// Plays out one of the file's battles, as far as its expectations need.
    pub fn run_battle(&self, battle: &play::Battle) -> PlayReport {
        let mut stage = self.stage(&battle.play);
        if stage.perform(self.steps(&battle.play)) {
            match Battle::new(battle, &stage, true) {
                Ok(prepared) => stage.failures.extend(prepared.check()),
                Err(failure) => stage.failures.push(*failure),
            }
        }
        report(
            PlayKind::Battle,
            &battle.play,
            battle.play.steps.len() + battle.opening.len() + battle.expectations.len(),
            stage,
        )
    }

    /// Runs the steps of one of the file's battles. Expectations among them are passed over, since a study changes
    /// the very numbers that they pin.
    pub fn prepare(&self, battle: &play::Battle) -> Result<Battle, Box<Failure>> {
        let mut stage = self.stage(&battle.play);
        if !stage.perform(self.steps(&battle.play).filter(|step| !only_looks(step)))
            && let Some(failure) = stage.failures.pop()
        {
            return Err(Box::new(failure));
        }
        Battle::new(battle, &stage, false)
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Play> {
        self.file.plays.iter().chain(self.file.battles.iter().map(|battle| &battle.play))
    }

    pub(crate) fn stage<'f>(&'f self, play: &'f Play) -> Stage<'f> {
        Stage::new(&self.context, &play.variables, self.is_traced)
    }

    pub(crate) fn steps<'f>(&'f self, play: &'f Play) -> impl Iterator<Item = &'f Step> {
        self.file.setup.iter().chain(&play.steps)
    }
}

/// An `expect refused` does more than look: it lets the order before it be refused.
fn only_looks(step: &Step) -> bool {
    is_expectation(step) && !matches!(step.action, Action::ExpectRefused(_))
}

fn is_about_last_order(step: &Step) -> bool {
    use Action::*;
    matches!(step.action, ExpectDone | ExpectCancelled | ExpectAsked(..) | ExpectRefused(_) | ExpectOutcome(_))
}

fn report(kind: PlayKind, play: &Play, steps: usize, stage: Stage<'_>) -> PlayReport {
    let (failures, trace) = (stage.failures, stage.trace.unwrap_or_default());
    PlayReport { kind, title: play.title.clone(), span: play.span.clone(), steps, failures, trace }
}
