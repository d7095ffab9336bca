//! What the fuzzers do with their bytes. Each function panics if the product does, or if its engines disagree.

use std::{path::Path, sync::LazyLock};

use ledger_compiler::{Compiler, Diagnostics, Files, MemoryFiles, internals::edited};
use ledger_jit::{Warmup, accelerate};
use ledger_sim::Suite;
use ledger_vm::{format::envelope, internals::VectorPath, *};

use crate::{
    compare,
    generate::{self, Mode, Size},
    print,
    reference::Reference,
    script::Case,
};

/// The byte of a save's header that picks the bundle to load it with. It is part of the release, which only a message
/// reads.
pub const BUNDLE_CHOICE: usize = 10;
/// How many bundles saves are loaded with.
pub const SAVE_BUNDLES: u64 = 8;

/// The case that makes the saves for one of those bundles. Most use every table of format 2, and end with a block waiting.
pub fn save_case(choice: u64) -> Case {
    let has_every_table = |case: &Case| {
        let text = print::catalog(&case.catalog);
        let mut reference = Reference::new(&case.catalog, case.seed);
        let observations = case.calls.iter().map(|call| reference.call(call));
        ["aura ", "while ", "raise ", "copies per"].iter().all(|word| text.contains(word))
            && observations.last().is_some_and(|sight| sight.units.iter().any(|unit| !unit.waiting.is_empty()))
    };
    let mut tangles = (0..).map(|attempt| generate::sized(Mode::Tangle, Size::Small, attempt * SAVE_BUNDLES + choice));
    match choice {
        0 => generate::case(Mode::Lanes, choice),
        1 | 2 => generate::case(Mode::Whole, choice),
        _ => tangles.find(has_every_table).expect("the seeds never run out"),
    }
}

fn resealed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    envelope::reseal(&mut bytes);
    bytes
}

/// Parts the files of one input. Each but the first starts with its name, on a line of its own.
pub const FILE_SEPARATOR: u8 = 0x1c;

/// The files of an input, whose first has this name.
fn unpacked(first: &str, bytes: &[u8]) -> MemoryFiles {
    let mut parts = bytes.split(|&byte| byte == FILE_SEPARATOR);
    let files = MemoryFiles::new().with(first, parts.next().unwrap_or_default());
    parts.fold(files, |files, part| {
        let mut lines = part.splitn(2, |&byte| byte == b'\n');
        let name = String::from_utf8_lossy(lines.next().unwrap_or_default()).into_owned();
        files.with(name, lines.next().unwrap_or_default())
    })
}

/// What is formatted must stay so, and every fix must fit its file.
fn tidy(name: &str, files: &MemoryFiles, diagnostics: &Diagnostics) {
    let (path, bytes) = (Path::new(name), files.read(Path::new(name)).expect("the file is there"));
    if let Ok(text) = ledger_text::format(path, &bytes) {
        assert_eq!(ledger_text::format(path, text.as_bytes()).ok(), Some(text));
    }
    let fixes = diagnostics.iter().filter_map(|own| own.fix.as_ref()).filter(|fix| fix.span.path() == path);
    fixes.take(8).for_each(|fix| drop(edited(&bytes, &[(fix.span.range(), &fix.text)])));
}

/// A catalog, with its includes, its tables and any `case.po`. Whatever compiles must verify, and must mean the same with
/// optimisation off.
pub fn source(bytes: &[u8]) {
    let files = unpacked("case.ledger", bytes);
    files.read(Path::new("case.po")).map(|po| Translation::load(&po).map_err(|error| error.to_string())).ok();
    let compile = |optimize| Compiler::new(&files).optimize(optimize).index_symbols(optimize).catalog("case.ledger");
    let compiled = compile(true).expect("the file is there");
    assert_eq!(compiled.output.is_none(), compiled.diagnostics.has_errors());
    assert!(compiled.output.is_some() || !compiled.diagnostics.render(false).is_empty());
    tidy("case.ledger", &files, &compiled.diagnostics);
    let Some(build) = compiled.output else { return };
    let hashes = |bytes: &[u8]| {
        let bundle = Bundle::load(bytes).expect("what compiles verifies");
        drive(&mut populated(&bundle), Way::Logged)
    };
    let optimized = hashes(build.bytes());
    // Unoptimised code is larger, and may be past a limit that the optimised code is within.
    if let Some(plain) = compile(false).expect("the file is there").output {
        assert_eq!(optimized, hashes(plain.bytes()), "optimisation shows");
    }
}

/// A play file, with its catalog, its tables and its maps.
pub fn play(bytes: &[u8]) {
    run_play(&unpacked("case.play", bytes));
}

fn run_play(files: &MemoryFiles) {
    let compiled = Compiler::new(files).play("case.play").expect("the file is there");
    assert!(compiled.output.is_some() || !compiled.diagnostics.render(false).is_empty());
    tidy("case.play", files, &compiled.diagnostics);
    if let Some(file) = compiled.output {
        let mut limits = ledger_sim::Limits::default();
        (limits.steps, limits.work, limits.play) = (Some(2_000), Some(100_000), 2_000);
        limits.forecast = limits.forecast.states(500).steps(20_000);
        Suite::new(file, ledger_sim::Engine::Interpreter)
            .expect("what compiles verifies")
            .limits(limits)
            .traced(true)
            .run();
    }
}

/// An `.lbc` file, with its length and checksum repaired. Gives whether it loaded.
pub fn bundle(bytes: &[u8]) -> bool {
    let bytes = resealed(bytes);
    let Ok(bundle) = Bundle::load(&bytes).map_err(|error| error.to_string()) else { return false };
    assert!(!bundle.listing().to_string().is_empty());
    let world = populated(&bundle);
    on_every_engine(&world, &accelerate(&bundle, Warmup::AtOnce));
    // The compiler reads a bundle too, for its names and the text of its formulas and routines.
    let mut play = "catalog case.lbc\nplay \"calls\"\n  expect true\n".to_owned();
    for definition in bundle.catalog().definitions.iter().take(1) {
        play += &format!("  let result = {}()\n", definition.name);
    }
    run_play(&MemoryFiles::new().with("case.play", play).with("case.lbc", bytes));
    true
}

/// A save, with its length and checksum repaired. Gives whether it loaded.
pub fn save(bytes: &[u8]) -> bool {
    static BUNDLES: LazyLock<Vec<(Bundle, Bundle)>> = LazyLock::new(|| {
        let build = |choice| compare::build(&save_case(choice), true).expect("it is well typed").bundle;
        (0..SAVE_BUNDLES).map(build).map(|bundle| (accelerate(&bundle, Warmup::AtOnce), bundle)).collect()
    });
    let (native, bundle) = &BUNDLES[usize::from(bytes.get(BUNDLE_CHOICE).copied().unwrap_or(0)) % BUNDLES.len()];
    let Ok((mut world, patch)) = World::load(bundle, &resealed(bytes)).map_err(|error| error.to_string()) else {
        return false;
    };
    assert!(patch.is_empty() || !patch.to_string().is_empty());
    confine(&mut world);
    on_every_engine(&world, native);
    true
}

/// Limits that keep one input to milliseconds.
fn confine(world: &mut World) {
    world.set_step_limit(150);
    world.set_unit_limit(40);
}

/// Two sides, and a few units of the first archetypes with the first statuses.
fn populated(bundle: &Bundle) -> World {
    let mut world = World::new(bundle, 1);
    confine(&mut world);
    let archetypes: Vec<ArchetypeId> = bundle.all().collect();
    let statuses: Vec<StatusId> = bundle.all().collect();
    let allegiance = bundle.catalog().allegiance.map(|link| bundle.id_at::<LinkId>(link));
    let mut units: Vec<UnitId> = Vec::new();
    for (index, &archetype) in
        archetypes.iter().take(1).cycle().take(2).chain(archetypes.iter().rev().cycle().take(6)).enumerate()
    {
        let mut making = world.make(archetype).at(Point::new(index as i32, index as i32 % 3));
        if let (Some(link), Some(&side), 2..) = (allegiance, units.get(index % 2), index) {
            making = making.link(link, side);
        }
        units.extend(making.finish());
    }
    for (&unit, &status) in units.iter().rev().take(3).cycle().zip(statuses.iter().take(6)) {
        // It may overrun, or an earlier one may have unmade the unit.
        world.apply(unit, Dose::of(status).power(2).by(unit)).ok();
    }
    world
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// Order by order in the interpreter.
    Logged,
    /// The same, with each order forecast first.
    Foreseen,
    Batched,
}

fn on_every_engine(world: &World, native: &Bundle) {
    let saved = world.save();
    let load = |bundle| World::load(bundle, &saved).expect("a world's own save loads").0;
    let mut interpreted = world.clone();
    let expected = drive(&mut interpreted, Way::Foreseen);
    assert_eq!(expected, drive(&mut load(native), Way::Batched), "the JIT differs, or a loaded save does");
    for path in VectorPath::available() {
        let mut lanes = world.clone();
        lanes.set_vector_path(path);
        assert_eq!(expected, drive(&mut lanes, Way::Batched), "{path:?} differs");
    }
    let (loaded, _) = World::load(world.bundle(), &interpreted.save()).expect("a world's own save loads");
    assert_eq!(interpreted.diff(&loaded).map(|difference| difference.to_string()), None);
}

/// Gives orders, raises events, moves a unit, lets time pass and takes turns. Gives the outcomes and the hash after each part.
fn drive(world: &mut World, way: Way) -> Vec<(Vec<Outcome>, u64)> {
    world.set_logging(if way == Way::Batched { Logging::Off } else { Logging::EventsAndDraws });
    let (bundle, mut record) = (world.bundle().clone(), Vec::new());
    let units: Vec<UnitId> = world.units().take(12).collect();
    let actors: Vec<UnitId> = units.iter().rev().cycle().take(8).copied().collect();
    let others: Vec<UnitId> = units.iter().rev().cycle().skip(1).take(8).copied().collect();
    for ability in bundle.all::<AbilityId>().take(6) {
        let is_aimed = bundle.target_kind(ability) != Ok(TargetKind::Itself);
        let mut outcomes = Vec::new();
        if way == Way::Batched {
            let batch = Batch::new(ability, &actors);
            let batch = if is_aimed { batch.at_units(&others) } else { batch };
            world.order_batch(&batch, &mut outcomes).expect("its ids are the bundle's");
        }
        for (index, (&actor, &other)) in actors.iter().zip(&others).enumerate().skip(outcomes.len()) {
            let order = Order::new(actor, ability).at(if is_aimed { other.into() } else { Target::Nothing });
            outcomes.push(match way {
                Way::Foreseen if index == 0 => order_as_forecast(world, order, other),
                _ => world.order(order).expect("its ids are the bundle's"),
            });
        }
        record.push((outcomes, world.state_hash()));
    }
    // These may overrun, or find their unit gone.
    for (event, &unit) in bundle.all::<EventId>().zip(&actors).take(3) {
        world.raise(unit, Occurrence::of(event).by(unit)).ok();
    }
    actors.first().map(|&unit| world.set_place(unit, Point::new(1, 1)));
    world.advance(3);
    for &unit in actors.iter().take(3) {
        // The unit may be gone.
        world.start_turn(unit).and_then(|_| world.end_turn(unit)).ok();
    }
    world.advance(9);
    assert!(world.waiting().all(|block| world.contains(block.holder)));
    for unit in world.units() {
        let in_force = world.copies(unit).expect("it is there").filter(|copy| copy.is_in_force).count();
        assert!(in_force >= world.statuses(unit).expect("it is there").count());
    }
    record.push((Vec::new(), world.state_hash()));
    record
}

/// Gives an order, which must do something that its forecasts thought possible.
fn order_as_forecast(world: &mut World, order: Order<'_>, watched: UnitId) -> Outcome {
    let mut forecaster = Forecaster::new();
    forecaster.set_limits(ForecastLimits::default().states(40).steps(1_500));
    let pool = world.bundle().life_pool().or(world.bundle().all().next());
    let bands = forecaster.bands(world, order).cloned();
    let amounts = pool.map(|pool| (pool, forecaster.distribution(world, order, Measure::Pool(watched, pool))));
    forecaster.explain(world, order).ok();
    forecaster.set_horizon(3);
    forecaster.bands(world, order).ok();
    if let Some(stat) = world.bundle().all::<StatId>().next() {
        let value = world.explain_stat(watched, stat).map(|explanation| explanation.value);
        assert_eq!(value, world.stat(watched, stat));
    }

    let outcome = world.order(order).expect("its ids are the bundle's");
    match bands {
        Ok(bands) => {
            assert!(outcome.refusal().is_none(), "{outcome:?} was not forecast");
            assert!(world.last_bands().all(|band| *bands.get(band) != Fraction::ZERO), "a band was not forecast");
        }
        Err(ForecastError::Refused(refusal)) => assert_eq!(outcome.refusal(), Some(refusal)),
        Err(_) => {}
    }
    if let Some((pool, Ok(amounts))) = amounts {
        let amount = world.pool(watched, pool).unwrap_or(Number::ZERO);
        assert!(amounts.iter().any(|(possible, _)| possible == amount), "{amount} was not forecast");
    }
    outcome
}
