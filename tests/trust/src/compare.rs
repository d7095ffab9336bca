//! Runs a case on the reference evaluator and on every engine, and finds where they first differ.

use std::{
    collections::BTreeMap,
    fmt::{self, Debug},
};

use ledger_compiler::{Compiler, MemoryFiles, internals::play::Action};
use ledger_jit::{Warmup, accelerate};
use ledger_vm::{Bundle, Forecaster, Logging, World, format::Script, internals::VectorPath};

use crate::{coverage::Coverage, engine::Engine, forecasts, print, reference::Reference, script::*};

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

pub fn steps_text(case: &Case) -> String {
    let blocks = case.calls.iter().filter_map(|call| if let Call::Step(block) = call { Some(block) } else { None });
    print::plays("case.ledger", blocks)
}

pub fn build(case: &Case, optimize: bool) -> Result<Built, Fault> {
    let files =
        MemoryFiles::new().with("case.ledger", print::catalog(&case.catalog)).with("case.play", steps_text(case));
    let compiled = Compiler::new(&files).optimize(optimize).play("case.play").expect("the file is there");
    let file = compiled.into_result().map_err(|diagnostics| Fault::Refused(diagnostics.render(false)))?;
    let bundle = Bundle::load(&file.bundle).map_err(|error| Fault::Refused(error.to_string()))?;
    let steps = file.plays.iter().flat_map(|play| &play.steps).map(|step| match &step.action {
        Action::Run(code) => code.script.clone(),
        action => unreachable!("{action:?} is not a statement"),
    });
    Ok(Built { steps: steps.collect(), bytes: file.bundle, bundle })
}

/// What happens to an engine's world between calls. None of it may show.
#[derive(Clone, Copy)]
enum Between {
    Nothing,
    SaveAndLoad,
    /// It is replaced by a copy, made in the memory of an older one.
    RollBack,
}

struct Contender {
    name: String,
    engine: Engine,
    logs: bool,
    between: Between,
    spare: World,
    in_kernels: u64,
}

impl Contender {
    fn new(name: &str, engine: Engine, logs: bool, between: Between) -> Self {
        Self { name: name.to_owned(), spare: engine.world.clone(), engine, logs, between, in_kernels: 0 }
    }

    fn call(&mut self, call: &Call) -> Result<Sight, String> {
        let world = &mut self.engine.world;
        match self.between {
            Between::Nothing => {}
            Between::SaveAndLoad => {
                let bytes = world.save();
                let (loaded, patch) =
                    World::load(world.bundle(), &bytes).map_err(|error| format!("loading: {error}"))?;
                if !patch.is_empty() || loaded.save() != bytes {
                    return Err(format!("loading: {patch} {:?}", world.diff(&loaded)));
                }
                *world = loaded;
            }
            Between::RollBack => {
                self.spare.clone_from(world);
                std::mem::swap(world, &mut self.spare);
            }
        }
        world.set_logging(if self.logs { Logging::EventsAndDraws } else { Logging::Off });
        let earlier = world.orders_in_kernels();
        let sight = self.engine.call(call);
        self.in_kernels += self.engine.world.orders_in_kernels() - earlier;
        Ok(sight)
    }
}

/// The first is the plain interpreter. Lanes and native code run only while the log is off.
fn contenders(case: &Case, optimized: &Built, plain: &Built) -> Vec<Contender> {
    let engine = |built: &Built, batches| Engine::new(&built.bundle, case.seed, &built.steps, batches);
    let native = accelerate(&optimized.bundle, Warmup::AtOnce);
    let jitted = |batches| Engine::new(&native, case.seed, &optimized.steps, batches);
    let mut all = vec![
        Contender::new("interpreter", engine(optimized, false), true, Between::Nothing),
        Contender::new("unoptimised, logged batches", engine(plain, true), true, Between::RollBack),
        Contender::new("saved and loaded", engine(optimized, false), true, Between::SaveAndLoad),
        Contender::new("unoptimised lanes", engine(plain, true), false, Between::Nothing),
        Contender::new("JIT, batches", jitted(true), false, Between::Nothing),
        Contender::new("JIT, single orders", jitted(false), false, Between::RollBack),
    ];
    for path in VectorPath::available() {
        let mut lanes = engine(optimized, true);
        lanes.world.set_vector_path(path);
        all.push(Contender::new(&format!("lanes, {path:?}"), lanes, false, Between::Nothing));
    }
    all
}

fn first_difference<T: Debug + PartialEq>(what: &str, expected: &[T], found: &[T]) -> Option<String> {
    let at = (0..expected.len().max(found.len())).find(|&at| expected.get(at) != found.get(at))?;
    let before = &expected[at.saturating_sub(3)..at];
    let before = if what == "event" { format!("\n     after {before:?}") } else { String::new() };
    Some(format!("{what} {at}:\n  expected {:?}\n     found {:?}{before}", expected.get(at), found.get(at)))
}

pub fn difference(expected: &Sight, found: &Sight, logs: bool) -> Option<String> {
    let answers = match (&expected.answer, &found.answer) {
        (Answer::Batch(expected), Answer::Batch(found)) => first_difference("order", expected, found),
        (expected, found) => first_difference("answer", &[expected], &[found]),
    };
    first_difference("event", if logs { &expected.events } else { &[] }, &found.events)
        .or(answers)
        .or_else(|| first_difference("unit", &expected.units, &found.units))
        .or_else(|| first_difference("clock", &[expected.clock], &[found.clock]))
}

/// What the cases so far have exercised.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub coverage: Coverage,
    pub calls: u64,
    pub orders: u64,
    /// The forecasts of orders that can go more than one way, compared with a count of those ways.
    pub forecasts: u64,
    /// For each engine, how many of those orders it settled in lanes or in a native kernel.
    pub in_kernels: BTreeMap<String, u64>,
}

/// Requires the same answers, events, units and hash from every engine after each call.
pub fn check(case: &Case, tally: &mut Tally) -> Result<(), Fault> {
    let (optimized, plain) = (build(case, true)?, build(case, false)?);
    let (mut reference, mut contenders) =
        (Reference::new(&case.catalog, case.seed), contenders(case, &optimized, &plain));
    let mut forecaster = Forecaster::new();
    for (index, call) in case.calls.iter().enumerate() {
        if let Call::Order(order) = call {
            let compared = forecasts::compare(&mut reference, &contenders[0].engine, order, &mut forecaster);
            let differs = |detail| Fault::Differs { engine: "forecast".to_owned(), call: index, detail };
            tally.forecasts += compared.map_err(differs)?;
        }
        let expected = reference.call(call);
        let mut hash = None;
        for contender in &mut contenders {
            let detail = match contender.call(call) {
                Ok(found) => difference(&expected, &found, contender.logs).or_else(|| {
                    let own = contender.engine.world.state_hash();
                    first_difference("hash", &[*hash.get_or_insert(own)], &[own])
                }),
                Err(detail) => Some(detail),
            };
            if let Some(detail) = detail {
                return Err(Fault::Differs { engine: contender.name.clone(), call: index, detail });
            }
        }
        tally.orders +=
            if let Call::Batch(orders) = call { orders.len() as u64 } else { matches!(call, Call::Order(_)).into() };
    }
    for contender in contenders.into_iter().filter(|contender| !contender.logs) {
        *tally.in_kernels.entry(contender.name).or_default() += contender.in_kernels;
    }
    tally.calls += case.calls.len() as u64;
    tally.coverage.merge(&reference.coverage);
    Ok(())
}
