//! Runs a case on the reference evaluator and on every engine, and finds where they first differ.

use std::{borrow::Cow, collections::BTreeMap, fmt};

use ledger_compiler::{
    Compiler, MemoryFiles,
    internals::play::{Action, PlayFile},
};
use ledger_jit::{Warmup, accelerate};
use ledger_vm::{Bundle, Forecaster, Logging, World, format::Script, internals::VectorPath, limits};

use crate::{coverage::Coverage, engine::Engine, forecasts, print, reference::Reference, script::*, texts, work};

/// What went wrong with a case.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The compiler or the verifier refused a well-typed program.
    Refused(String),
    Differs {
        engine: String,
        call: usize,
        detail: String,
    },
}

impl Fault {
    pub fn engine(&self) -> Option<&str> {
        if let Self::Differs { engine, .. } = self { Some(engine) } else { None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(why) => write!(f, "a well-typed program was refused:\n{why}"),
            Self::Differs { engine, call, detail } => write!(f, "after call {call}, `{engine}` differs in {detail}"),
        }
    }
}

/// A compiled case.
pub struct Built {
    pub bytes: Vec<u8>,
    pub bundle: Bundle,
    pub steps: Vec<Script>,
}

/// The text of a case's `.play` file.
pub fn play_text(case: &Case) -> String {
    if let Some(battle) = &case.battle {
        return print::battle("case.ledger", battle);
    }
    let blocks = case.calls.iter().filter_map(|call| if let Call::Step(block) = call { Some(block) } else { None });
    print::plays("case.ledger", blocks)
}

pub fn files(case: &Case) -> MemoryFiles {
    MemoryFiles::new()
        .with(print::CURVE_FILE, print::curve(&case.catalog))
        .with("case.ledger", print::catalog(&case.catalog))
        .with("case.play", play_text(case))
}

pub fn compile(files: &MemoryFiles, optimize: bool) -> Result<PlayFile, Fault> {
    let compiled = Compiler::new(files).optimize(optimize).play("case.play").expect("the file is there");
    compiled.into_result().map_err(|diagnostics| Fault::Refused(diagnostics.render(false)))
}

pub fn build(case: &Case, optimize: bool) -> Result<Built, Fault> {
    load(compile(&files(case), optimize)?)
}

fn build_renamed(case: &Case) -> Result<Bundle, Fault> {
    let no_plays = print::plays("case.ledger", [].into_iter());
    let files = files(case).with("case.ledger", print::renamed(&case.catalog)).with("case.play", no_plays);
    Ok(load(compile(&files, true)?)?.bundle)
}

fn load(file: PlayFile) -> Result<Built, Fault> {
    let bundle = Bundle::load(&file.bundle).map_err(|error| Fault::Refused(error.to_string()))?;
    let steps = file.plays.iter().flat_map(|play| &play.steps).map(|step| match &step.action {
        Action::Run(code) => code.script.clone(),
        action => unreachable!("{action:?} is not a statement"),
    });
    Ok(Built { steps: steps.collect(), bytes: file.bundle, bundle })
}

/// What happens to an engine's world before every third call. None of it may show.
enum Between {
    Nothing,
    SaveAndLoad,
    /// It is given the rules that it already has.
    Reload,
    /// It is given these rules, which have other names, and then its own again.
    Rename(Bundle),
    /// It is replaced by a copy, made in the memory of an older one.
    Copy,
}

struct Contender {
    name: String,
    engine: Engine,
    logging: Logging,
    between: Between,
    spare: Option<World>,
    in_kernels: u64,
}

impl Contender {
    fn new(name: &str, mut engine: Engine, logging: Logging, between: Between) -> Self {
        // The reference counts no work, and a rare case needs more than the default.
        engine.world.set_work_limit(limits::SAVED_WORK);
        let name = if logging == Logging::Off { name.to_owned() } else { format!("{name}, logged") };
        Self { name, spare: None, engine, logging, between, in_kernels: 0 }
    }

    fn pass_between_calls(&mut self) -> Result<(), String> {
        let world = &mut self.engine.world;
        match &self.between {
            Between::Nothing => {}
            Between::SaveAndLoad => {
                let bytes = world.save();
                let (loaded, patch) =
                    World::load(world.bundle(), &bytes).map_err(|error| format!("loading: {error}"))?;
                if !patch.is_empty() || loaded.save() != bytes {
                    return Err(format!("loading: {patch} {:?}", world.diff(&loaded)));
                }
                *world = loaded;
                self.engine.set_callbacks();
            }
            Between::Reload => {
                let patch = world.reload(&world.bundle().clone()).map_err(|error| format!("reloading: {error}"))?;
                if !patch.is_empty() {
                    return Err(format!("reloading: {patch}"));
                }
            }
            Between::Rename(other) => {
                let (own, before) = (world.bundle().clone(), world.save());
                world.reload(other).map_err(|error| format!("renaming: {error}"))?;
                let (loaded, _) = World::load(&own, &world.save()).map_err(|error| format!("loading: {error}"))?;
                let patch = world.reload(&own).map_err(|error| format!("renaming back: {error}"))?;
                if patch.renamed().len() == 0 || world.save() != before || loaded.save() != before {
                    return Err(format!("renaming and back: {patch} {:?}", world.diff(&loaded)));
                }
            }
            Between::Copy => {
                let spare = self.spare.get_or_insert_with(|| World::new(world.bundle(), 0));
                spare.clone_from(world);
                std::mem::swap(world, spare);
            }
        }
        Ok(())
    }

    /// Makes a call, and requires the answer and the events that the reference saw.
    fn call(&mut self, call: &Call, expected: &Observation) -> Result<(), String> {
        self.engine.world.set_logging(self.logging);
        let earlier = self.engine.world.orders_in_kernels();
        let found = self.engine.call_without_units(call);
        self.in_kernels += self.engine.world.orders_in_kernels() - earlier;
        difference_in_course(expected, &found, self.logging).map_or(Ok(()), Err)
    }

    fn check_units(&self, expected: &Observation) -> Result<(), String> {
        first_difference("unit", &expected.units, &self.engine.views()).map_or(Ok(()), Err)
    }

    /// A digest is cheaper than views, which are taken only to say what differs.
    fn check_digest(&self, expected: &Observation, digest: &(u64, Vec<i64>), of: &World) -> Result<(), String> {
        let own = self.engine.digest();
        if own == *digest {
            return Ok(());
        }
        self.check_units(expected)?;
        Err(format!("its hash: {:?}", of.diff(&self.engine.world).map(|difference| difference.to_string())))
    }
}

/// The first is the plain interpreter. The others run with the log off and on, at a level that goes by the seed.
fn contenders(
    case: &Case,
    optimized: &Built,
    native: &Bundle,
    plain: &Built,
    renamed: Option<Bundle>,
) -> Vec<Contender> {
    let engine = |built: &Built, batches| Engine::new(&built.bundle, case.seed, &built.steps, batches);
    let jitted = |batches| Engine::new(native, case.seed, &optimized.steps, batches);
    let level =
        |turn: usize| [Logging::Events, Logging::EventsAndDraws, Logging::Details][(case.seed as usize % 3 + turn) % 3];
    let renaming = renamed.map_or(Between::Nothing, Between::Rename);
    let mut all = vec![
        Contender::new("interpreter", engine(optimized, false), Logging::EventsAndDraws, Between::Nothing),
        Contender::new("saved and loaded", engine(optimized, false), level(0), Between::SaveAndLoad),
        Contender::new("unoptimised lanes, from tables", engine(plain, true), Logging::Off, renaming),
        Contender::new("unoptimised lanes, from tables", engine(plain, true), level(1), Between::Copy),
        Contender::new("JIT, batches", jitted(true), Logging::Off, Between::Nothing),
        Contender::new("JIT, batches", jitted(true), level(0), Between::Nothing),
        Contender::new("JIT, single orders", jitted(false), Logging::Off, Between::Copy),
        Contender::new("JIT, single orders", jitted(false), level(1), Between::Reload),
    ];
    // With no batch, a vector path would only repeat the interpreter's work.
    let has_batches = case.calls.iter().any(|call| matches!(call, Call::Batch(_)));
    for (turn, path) in VectorPath::available().enumerate().filter(|_| has_batches) {
        for logging in [Logging::Off, level(turn)] {
            let mut lanes = engine(optimized, true);
            lanes.world.set_vector_path(path);
            all.push(Contender::new(&format!("lanes, {path:?}"), lanes, logging, Between::Nothing));
        }
    }
    all
}

/// What a log at this level holds of these events.
fn logged_at(logging: Logging, events: &[Logged<Seen>]) -> Cow<'_, [Logged<Seen>]> {
    match logging {
        Logging::Off => Cow::Borrowed(&[]),
        Logging::Events if events.iter().any(|event| event.kind == "Drew") => {
            let mut events = events.iter().filter(|event| event.kind != "Drew").cloned().collect();
            normalize(&mut events);
            Cow::Owned(events)
        }
        _ => Cow::Borrowed(events),
    }
}

pub fn difference(expected: &Observation, found: &Observation, logging: Logging) -> Option<String> {
    difference_in_course(expected, found, logging).or_else(|| first_difference("unit", &expected.units, &found.units))
}

/// A difference in anything but the units.
fn difference_in_course(expected: &Observation, found: &Observation, logging: Logging) -> Option<String> {
    let answers = match (&expected.answer, &found.answer) {
        (Answer::Batch(expected), Answer::Batch(found)) => first_difference("order", expected, found),
        (expected, found) => first_difference("answer", &[expected], &[found]),
    };
    first_difference("event", &logged_at(logging, &expected.events), &found.events)
        .or(answers)
        .or_else(|| first_difference("steps", &[expected.steps], &[expected.steps.and(found.steps)]))
        .or_else(|| first_difference("clock", &[expected.clock], &[found.clock]))
}

/// What the cases so far have exercised.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub coverage: Coverage,
    /// The part of that which was inside batches.
    pub in_batches: Coverage,
    /// The playings of battles, by what came of them.
    pub battles: Coverage,
    /// The cases that were compared only as far as the reference could follow them.
    pub inconclusive: u64,
    pub calls: u64,
    pub orders: u64,
    /// The forecasts of orders that can go more than one way, compared with a count of those ways.
    pub forecasts: u64,
    /// The texts whose numbers were compared.
    pub texts: u64,
    /// For each engine, how many of those orders it settled in lanes.
    pub in_kernels: BTreeMap<String, u64>,
}

impl Tally {
    pub fn merge(&mut self, other: Self) {
        self.coverage.merge(&other.coverage);
        self.in_batches.merge(&other.in_batches);
        self.battles.merge(&other.battles);
        self.inconclusive += other.inconclusive;
        self.calls += other.calls;
        self.orders += other.orders;
        self.forecasts += other.forecasts;
        self.texts += other.texts;
        for (engine, settled) in other.in_kernels {
            *self.in_kernels.entry(engine).or_default() += settled;
        }
    }
}

/// After each call, requires the reference's answer and events from every engine, and its units from the interpreter.
///
/// Hashing every world after every call would cost more than the calls. A state that differs tends to stay so, and the
/// others must match the interpreter's after each batch, each order that was done, every sixth call and the last.
pub fn check(case: &Case, tally: &mut Tally) -> Result<(), Fault> {
    let files = files(case);
    let text = print::catalog(&case.catalog) + &print::renamed_back(&case.catalog);
    let tabled = print::as_tables(files.clone(), "case.ledger", &text, case.seed);
    let (optimized, plain) = (load(compile(&files, true)?)?, load(compile(&tabled, false)?)?);
    let renamed = (case.seed >> 8).is_multiple_of(4).then(|| build_renamed(case)).transpose()?;
    let native = accelerate(&optimized.bundle, Warmup::AtOnce);
    let (mut reference, mut contenders) =
        (Reference::new(&case.catalog, case.seed), contenders(case, &optimized, &native, &plain, renamed));
    let mut forecaster = Forecaster::new();
    let opening = case.calls.iter().take_while(|call| only_sets_up(call)).count();
    for (index, call) in case.calls.iter().enumerate() {
        // Counted from the end, so that a case cut short at a fault still has every check at its last call.
        let to_go = case.calls.len() - 1 - index;
        let differs = |engine: &str, detail| Fault::Differs { engine: engine.to_owned(), call: index, detail };
        // The odds take dozens of runs of the reference, so only every other order is forecast.
        if let Call::Order(order) = call
            && to_go.is_multiple_of(2)
        {
            // It goes by the order, which cutting a case down leaves as it is.
            let horizon = [0, 0, 2, 7][(case.seed as usize % 4 + order.actor + order.ability) % 4];
            let compared = forecasts::compare(&mut reference, &contenders[0].engine, order, horizon, &mut forecaster);
            tally.forecasts += compared.map_err(|detail| differs(&format!("forecast over {horizon} ticks"), detail))?;
        }
        if let Call::Order(order) = call {
            let compared = texts::compare(&mut reference, &contenders[0].engine, order);
            tally.texts += compared.map_err(|detail| differs("texts", detail))?;
        }
        // Looking at every unit after making each would cost more than all the rest of a large case.
        let is_set_up = index + 1 >= opening;
        let expected = if is_set_up { reference.call(call) } else { reference.call_without_units(call) };
        if reference.is_inconclusive() {
            tally.inconclusive += 1;
            return Ok(());
        }
        let reached = std::mem::take(&mut reference.coverage);
        tally.coverage.merge(&reached);
        if let Call::Batch(orders) = call {
            tally.in_batches.merge(&reached);
            tally.orders += orders.len() as u64;
        }
        tally.orders += u64::from(matches!(call, Call::Order(_)));
        for contender in &mut contenders {
            let passed = if is_set_up && to_go.is_multiple_of(3) { contender.pass_between_calls() } else { Ok(()) };
            passed.and_then(|()| contender.call(call, &expected)).map_err(|detail| differs(&contender.name, detail))?;
        }
        if is_set_up {
            contenders[0].check_units(&expected).map_err(|detail| differs(&contenders[0].name, detail))?;
        }
        let ran_orders = matches!(expected.answer, Answer::Batch(_) | Answer::Order(Ok(_)));
        if is_set_up && (ran_orders || to_go.is_multiple_of(6)) {
            let digest = contenders[0].engine.digest();
            for contender in &contenders[1..] {
                contender
                    .check_digest(&expected, &digest, &contenders[0].engine.world)
                    .map_err(|detail| differs(&contender.name, detail))?;
            }
        }
    }
    for contender in contenders.into_iter().skip(2) {
        *tally.in_kernels.entry(contender.name).or_default() += contender.in_kernels;
    }
    tally.calls += case.calls.len() as u64;
    let work = work::compare(case, [&optimized.bundle, &native], &optimized.steps, &mut tally.coverage);
    work.map_err(|(engine, call, detail)| Fault::Differs { engine: engine.to_owned(), call, detail })
}

fn only_sets_up(call: &Call) -> bool {
    matches!(
        call,
        Call::Make { .. }
            | Call::SetFact(..)
            | Call::FactCallback(..)
            | Call::PlaceCallback(..)
            | Call::StepLimit(_)
            | Call::UnitLimit(_)
    )
}
