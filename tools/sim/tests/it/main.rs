//! Plays and battles, run from source.

mod battles;
mod bystanders;
mod conformance;
mod exact;
mod policies;
mod reductions;
mod steps;

use ledger_compiler::{Compiler, MemoryFiles};
use ledger_sim::{Engine, Suite};

/// Low enough that the tests of it are quick.
const WORK_LIMIT: u64 = 100_000;

fn suite(rules: &str, plays: &str) -> Suite {
    let files = MemoryFiles::new().with("t.ledger", rules).with("t.play", format!("catalog t.ledger\n{plays}"));
    let file = Compiler::new(&files).play("t.play").unwrap().into_result().unwrap_or_else(|errors| panic!("{errors}"));
    Suite::new(file, Engine::Interpreter).unwrap().work_limit(WORK_LIMIT)
}

/// Each failure of a file, as `step: expected / found`.
fn failures(rules: &str, plays: &str) -> Vec<String> {
    let failures = suite(rules, plays).run().into_iter().flat_map(|report| report.failures);
    failures.map(|failure| format!("{}: {} / {}", failure.span.text(), failure.expected, failure.found)).collect()
}
