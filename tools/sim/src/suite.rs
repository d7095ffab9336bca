//! A compiled play file, ready to run.

use std::{
    path::PathBuf,
    sync::{Arc, Weak},
};

use ledger_compiler::{
    Span,
    internals::NamedCatalog,
    internals::play::{self, Action, Claim, Play, PlayFile, Step},
};
use ledger_vm::{Bundle, LoadError, Order, Value, World};

use crate::{
    Coverage, Engine, Failure, Limits, Listener, Names, PlayKind, PlayReport,
    battle::Battle,
    context::Context,
    linked::Linked,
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
    file: PlayFile,
    context: Arc<Context>,
    is_traced: bool,
}

/// Readies play files for an engine. Those that name one catalog share its native code.
#[derive(Debug)]
pub struct Loader {
    engine: Engine,
    equipped: Vec<(Weak<NamedCatalog>, Bundle)>,
    /// If coverage is measured: each catalog's path and its bundle.
    covered: Option<Vec<(PathBuf, Bundle)>>,
}

impl Loader {
    /// One that has loaded nothing yet.
    pub fn new(engine: Engine) -> Self {
        Self { engine, equipped: Vec::new(), covered: None }
    }

    /// One whose suites interpret, and note what runs.
    pub fn covering() -> Self {
        Self { covered: Some(Vec::new()), ..Self::new(Engine::Interpreter) }
    }

    /// What its suites have run so far.
    pub fn coverage(&self) -> Coverage {
        Coverage::of(self.covered.as_deref().unwrap_or_default())
    }

    /// As [`Suite::new`].
    pub fn suite(&mut self, file: PlayFile) -> Result<Suite, LoadError> {
        self.equipped.retain(|(catalog, _)| catalog.strong_count() > 0);
        let bundle = match self.equipped.iter().find(|(catalog, _)| catalog.as_ptr() == Arc::as_ptr(&file.catalog)) {
            Some((_, bundle)) => bundle.clone(),
            None => {
                let bundle = match &mut self.covered {
                    Some(all) => {
                        all.push_mut((file.catalog_path.clone(), Bundle::load_covered(&file.bundle)?)).1.clone()
                    }
                    None => self.engine.equip(file.catalog.bundle()?.clone()),
                };
                self.equipped.push((Arc::downgrade(&file.catalog), bundle.clone()));
                bundle
            }
        };
        Ok(Suite::with_bundle(file, bundle))
    }
}

/// A play, stopped at a line that gives an order.
#[derive(Debug)]
pub struct Moment {
    /// The line.
    pub span: Span,
    /// The world as it is before that line.
    pub world: World,
    /// The line's order, but for what follows its `with`.
    pub order: Order<'static>,
    pub(crate) terms: crate::terms::Terms,
    /// What the play calls its units.
    pub names: Names,
    /// The ticks that its forecast lets pass after the order: the line's `after`, or 0.
    pub horizon: u64,
    /// The line's own `odds(…)`, if it has one: its text, its script and that script's parameters.
    pub(crate) claim: Option<(String, Linked, Vec<Value>)>,
    pub(crate) context: Arc<Context>,
}

impl Suite {
    /// Loads the file's catalog.
    pub fn new(file: PlayFile, engine: Engine) -> Result<Self, LoadError> {
        Loader::new(engine).suite(file)
    }

    fn with_bundle(file: PlayFile, bundle: Bundle) -> Self {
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

    /// The default of [`Limits::play`], by its earlier name.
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
        let all = Vec::from_iter(
            reports
                .iter()
                .flat_map(|report| &report.failures)
                .filter_map(|own| Some((&own.span, own.update.as_ref()?))),
        );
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

    /// The lines that give an order: each `act` and `expect forecast` directly in a block, in rising order.
    pub fn order_spans(&self) -> Vec<&Span> {
        let steps = self.file.setup.iter().chain(self.blocks().flat_map(|play| &play.steps));
        let mut spans = Vec::from_iter(steps.filter(|step| order_of(step).is_some()).map(|step| &step.line.span));
        spans.sort_by_key(|span| span.line());
        spans
    }

    /// The numbers of those lines.
    pub fn order_lines(&self) -> Vec<u32> {
        self.order_spans().into_iter().map(Span::line).collect()
    }

    /// Runs up to the order on a line, counted from 1, and passes over the expectations on the way. Gives `None` if
    /// that line has no order, and the failure if the play can't get there.
    pub fn moment(&self, line: u32) -> Result<Option<Moment>, Box<Failure>> {
        let is_wanted = |step: &Step| {
            let span = &step.line.span;
            (span.line()..=span.line() + span.text().matches('\n').count() as u32).contains(&line)
        };
        let Some(play) = self.blocks().find(|play| self.steps(play).any(is_wanted)) else { return Ok(None) };
        let mut stage = self.stage(play);
        let mut steps = self.steps(play).peekable();
        while let Some(step) = steps.next_if(|step| !is_wanted(step)) {
            if !is_expectation(step) {
                stage.step(step, steps.peek().copied().as_slice())?;
            }
        }
        let Some((step, order)) = steps.next().and_then(|step| Some((step, order_of(step)?))) else { return Ok(None) };
        let (order, terms) = stage.order(order, &step.line)?;
        let after = if let Action::ExpectForecast(_, after, _) = &step.action { after.as_ref() } else { None };
        let horizon = stage.horizon(after, &step.line)?;
        let claim = match &step.action {
            Action::ExpectForecast(.., Claim::Measure(measure, _)) if measure.is_odds => {
                let (linked, parameters) = stage.linked(&measure.code, &step.line)?;
                Some((measure.text.clone(), linked, parameters))
            }
            _ => None,
        };
        stage.names.learn_the_rest(&stage.world);
        Ok(Some(Moment {
            claim,
            span: step.line.span.clone(),
            world: stage.world,
            order,
            terms,
            names: stage.names,
            horizon,
            context: self.context.clone(),
        }))
    }

    fn blocks(&self) -> impl Iterator<Item = &Play> {
        self.file.plays.iter().chain(self.file.battles.iter().map(|battle| &battle.play))
    }

    fn stage<'f>(&'f self, play: &'f Play) -> Stage<'f> {
        Stage::new(&self.context, &play.variables, self.is_traced)
    }

    fn steps<'f>(&'f self, play: &'f Play) -> impl Iterator<Item = &'f Step> {
        self.file.setup.iter().chain(&play.steps)
    }
}

/// An `expect refused` does more than look: it lets the order before it be refused.
fn only_looks(step: &Step) -> bool {
    is_expectation(step) && !matches!(step.action, Action::ExpectRefused(_))
}

fn order_of(step: &Step) -> Option<&play::Order> {
    match &step.action {
        Action::Act(order) | Action::ExpectForecast(order, ..) => Some(order),
        _ => None,
    }
}

fn report(kind: PlayKind, play: &Play, steps: usize, stage: Stage<'_>) -> PlayReport {
    let (failures, trace) = (stage.failures, stage.trace.unwrap_or_default());
    PlayReport { kind, title: play.title.clone(), span: play.span.clone(), steps, failures, trace }
}
