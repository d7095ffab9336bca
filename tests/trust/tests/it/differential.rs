//! A few fixed seeds of each mode. `cargo run --release -p ledger-trust` tries many more.

use std::thread;

use ledger_trust::{
    compare::{self, Fault, Tally},
    engine::Engine,
    generate::{self, Mode},
    reference::Reference,
    script::Case,
    shrink,
    tree::{Expr, Op},
};
use ledger_vm::internals::VectorPath;

fn run(mode: Mode, seeds: u64) -> Tally {
    let mut tally = Tally::default();
    for seed in 0..seeds {
        if let Some(fault) = shrink::fault_of(&generate::case(mode, seed), &mut tally) {
            let mode = format!("{mode:?}").to_lowercase();
            panic!("{fault}\nFor a small case: cargo run --release -p ledger-trust -- --mode {mode} --from {seed}");
        }
    }
    tally
}

#[test]
fn engines_agree_on_every_construct_and_refusal() {
    let runs = [(Mode::Whole, 90), (Mode::Tight, 60), (Mode::Crowd, 4)]
        .map(|(mode, seeds)| thread::spawn(move || run(mode, seeds)));
    let mut all = Tally::default();
    for tally in runs.map(|run| run.join().unwrap()) {
        all.coverage.merge(&tally.coverage);
        all.forecasts += tally.forecasts;
    }
    println!("{}", all.coverage);
    assert_eq!(all.coverage.missing(), [""; 0], "the generator never reached these");
    assert_eq!(all.coverage.unlisted(), [""; 0]);
    assert!(all.forecasts > 1_000, "only {} forecasts were compared", all.forecasts);
}

#[test]
fn lanes_and_native_kernels_agree_and_really_run() {
    let tally = run(Mode::Lanes, 30);
    let is_expected = |engine: &&String| ledger_jit::is_supported() || !engine.starts_with("JIT");
    assert_eq!(tally.in_kernels.len(), VectorPath::available().count() + 3);
    for (engine, settled) in tally.in_kernels.iter().filter(|(engine, _)| is_expected(engine)) {
        assert!(settled * 20 > tally.orders, "`{engine}` settled only {settled} of {} orders", tally.orders);
    }
}

#[test]
fn whole_chunks_of_actors_in_unit_order_agree() {
    let tally = run(Mode::Army, 4);
    assert!(tally.in_kernels["unoptimised lanes"] > 128, "{:?}", tally.in_kernels);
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
        case.calls.iter().any(|call| compare::difference(&reference.call(call), &engine.call(call), false).is_some())
    );
}
