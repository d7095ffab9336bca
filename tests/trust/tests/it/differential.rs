//! A few fixed seeds of each mode. `cargo run --release -p ledger-trust` tries many more.

use std::thread;

use ledger_trust::{
    compare::{self, Fault, Tally},
    coverage::Coverage,
    engine::Engine,
    generate::{self, Mode, Size},
    reference::Reference,
    script::Case,
    shrink,
    tree::{Catalog, Expr, Head, Name, Op, Rule, Stmt, When},
};
use ledger_vm::{Logging, internals::VectorPath};

fn run(mode: Mode, size: Size, seeds: u64) -> Tally {
    run_each(mode, size, 0..seeds)
}

fn run_each(mode: Mode, size: Size, seeds: impl IntoIterator<Item = u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        if let Some(fault) = shrink::fault_of(&generate::sized(mode, size, seed), &mut tally) {
            let (case, fault) = shrink::shrink(generate::sized(mode, size, seed), fault);
            panic!("{mode:?} {seed}:\n{}", shrink::report(&case, &fault));
        }
    }
    tally
}

#[test]
fn engines_agree_on_every_construct_and_refusal_and_on_battles() {
    let runs = [(Mode::Whole, 50), (Mode::Tight, 30), (Mode::Tangle, 40), (Mode::Crowd, 4), (Mode::Battle, 60)]
        .map(|(mode, seeds)| thread::spawn(move || run(mode, Size::Full, seeds)));
    // These reach what is too rare for so few seeds, such as `watch-moved`, `over-in-a-pause` and `solved-for-optimal`.
    let mut all = run_each(Mode::Whole, Size::Small, [22, 114, 128, 233, 315, 445, 566, 8313]);
    all.merge(run_each(Mode::Battle, Size::Small, [33, 97, 282, 3370]));
    for tally in runs.map(|run| run.join().unwrap()) {
        all.merge(tally);
    }
    println!("{}\n{}", all.coverage, all.battles);
    assert_eq!(all.coverage.missing(), [""; 0], "the generator never reached these");
    assert_eq!(all.coverage.unlisted(), [""; 0]);
    assert!(all.forecasts > 1_000, "only {} forecasts were compared", all.forecasts);
    assert!(all.texts > 1_000, "only {} texts were compared", all.texts);
    assert_battles_are_really_fought(&all.battles);
}

#[test]
fn lanes_agree_and_really_run_with_the_log_off_and_on() {
    // Small cases add many catalogs for little time.
    let mut tally = run(Mode::Lanes, Size::Full, 30);
    tally.merge(run(Mode::Lanes, Size::Small, 70));
    println!("{}", tally.in_batches);
    let is_expected = |engine: &&String| !engine.starts_with("JIT, single orders");
    assert_eq!(tally.in_kernels.len(), 2 * (VectorPath::available().count() + 3));
    for (engine, settled) in tally.in_kernels.iter().filter(|(engine, _)| is_expected(engine)) {
        assert!(settled * 20 > tally.orders, "`{engine}` settled only {settled} of {} orders", tally.orders);
    }
    let in_a_fight = "incoming outgoing incoming-of-a-status outgoing-of-a-status immune-to-damage Blocked OnCooldown
        granted-by-a-status watch-acted watcher-too-far on-dealt on-damaged on-acted before-damaged death Dead apply
        repeat set-local fact-of-a-callback";
    for construct in in_a_fight.split_whitespace() {
        assert!(tally.in_batches.times(construct) >= 5, "`{construct}` is rare in batches");
    }
}

fn assert_battles_are_really_fought(battles: &Coverage) {
    // A `win` line or a `pass` ends some before any blow.
    let least_shares = [
        ("solved-exactly", 2),
        ("solved-without-a-last-round", 1),
        ("with-orders", 85),
        ("with-damage", 65),
        ("with-deaths", 50),
        ("won-by-the-first-side", 10),
        ("won-by-the-second-side", 10),
        ("won-by-nobody", 10),
    ];
    for (what, percent) in least_shares {
        assert!(battles.times(what) * 100 >= battles.times("played") * percent, "too few are `{what}`");
    }
    // Only a battle of one round with few ways is small enough for the plain evaluator.
    assert!(battles.times("solved-for-optimal") > 0, "none is solved for `optimal`");
}

/// The trials of a few battles, with their catalogs changed.
fn battles_with(change: impl Fn(&mut Catalog)) -> Coverage {
    let mut tally = Tally::default();
    for seed in 0..4 {
        let mut case = generate::sized(Mode::Battle, Size::Small, seed);
        change(&mut case.catalog);
        if let Some(fault) = shrink::fault_of(&case, &mut tally) {
            panic!("seed {seed}: {fault}");
        }
    }
    tally.battles
}

#[test]
fn an_endless_turn_fails_on_every_engine_at_the_same_line() {
    let battles = battles_with(|catalog| {
        (catalog.abilities[0].heads, catalog.abilities[0].body) = (vec![Head::Target(None)], Vec::new());
    });
    assert!(battles.times("endless-turn") >= 6, "{battles}");
}

#[test]
fn an_overrun_outside_an_order_fails_on_every_engine() {
    let runaway = Stmt::Repeat(Expr::whole(1_000), vec![Stmt::Let(Name::Local(0), Expr::Dice(1, 2))]);
    let rule = Rule::on(When::TurnEnd, vec![runaway]);
    let battles = battles_with(|catalog| catalog.archetypes[1].rules.push(rule.clone()));
    assert!(battles.times("overrun") >= 3, "{battles}");
}

#[test]
fn whole_chunks_of_actors_in_unit_order_agree() {
    let tally = run(Mode::Army, Size::Full, 6);
    assert!(tally.in_kernels["unoptimised lanes, from tables"] > 128, "{:?}", tally.in_kernels);
}

#[test]
fn the_long_runs_mix_agrees_and_has_both_orders_and_battles() {
    let mut tally = Tally::default();
    let rare = [
        2_939,   // A unit of `each trial` wins.
        6_736,   // A blow reads a handful.
        28_903,  // A text overruns only with no modifier.
        43_778,  // A world is saved with auras that never settle.
        96_087,  // A `before applied` kills the source that a copy needs.
        113_116, // A skipped order takes steps in a `requires` after one that failed.
    ];
    for seed in (0..60).chain(rare) {
        let case = generate::sized(Mode::in_the_mix(seed), Size::in_the_mix(seed), seed);
        if let Some(fault) = shrink::fault_of(&case, &mut tally) {
            panic!("{fault}\nFor a small case: cargo run --release -p ledger-trust -- --cases 1 --from {seed}");
        }
    }
    assert!(tally.in_batches.times("done") > 100 && tally.battles.times("with-deaths") > 10, "{tally:?}");
}

/// The comparison can fail: rules that differ in one ten-thousandth are told apart.
#[test]
fn the_smallest_difference_shows() {
    let case = generate::case(Mode::Whole, 0);
    let mut other = case.catalog.clone();
    let derived = other.stats[0].derived.take().unwrap_or(Expr::Number(0));
    other.stats[0].derived = Some(Expr::Op(Op::Add, vec![derived, Expr::Number(1)]));
    let built = compare::build(&Case { catalog: other, ..case.clone() }, true)
        .map_err(|fault: Fault| fault.to_string())
        .unwrap();
    let mut engine = Engine::new(&built.bundle, case.seed, &built.steps, false);
    let mut reference = Reference::new(&case.catalog, case.seed);
    assert!(
        case.calls
            .iter()
            .any(|call| compare::difference(&reference.call(call), &engine.call(call), Logging::Off).is_some())
    );
}
