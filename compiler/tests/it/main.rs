//! Tests of the compiler from the outside: small texts in, diagnostics and bytecode out.

mod bytecode;
mod conformance;
mod diagnostics;
mod doubts;
mod habits;
mod laters;
mod limits;
mod mods;
mod options;
mod plays;
mod recovery;
mod sharing;
mod slips;
mod symbols;
mod tables;
mod texts;
mod variants;

use ledger_compiler::{Build, Compiled, Compiler, Diagnostics, MemoryFiles, internals::play::PlayFile};

/// Declarations that most tests need. They go after a test's own text, so that its lines count from 1.
const COMMON: &str = "
link team
allegiance team
fact Cover
stat Aim
stat Defense
pool Health max 10
pool Mana max 10
damage Health
";

fn compile_bytes(source: impl Into<Vec<u8>>) -> Compiled<Build> {
    Compiler::new(&MemoryFiles::new().with("rules.ledger", source)).catalog("rules.ledger").unwrap()
}

fn compile(source: &str) -> Compiled<Build> {
    compile_bytes(format!("{source}\n{COMMON}"))
}

/// Compiles `source` beside a table's file, `rows.csv`.
fn compile_with_table(rows: impl Into<Vec<u8>>, source: &str) -> Compiled<Build> {
    let files = MemoryFiles::new().with("rules.ledger", format!("{source}\n{COMMON}")).with("rows.csv", rows);
    Compiler::new(&files).index_symbols(true).catalog("rules.ledger").unwrap()
}

fn build(source: &str) -> Build {
    compile(source).into_result().unwrap_or_else(|diagnostics| panic!("{diagnostics}"))
}

/// Compiles `blocks` after a `catalog` line, so that they start on line 2.
fn compile_play(catalog: &str, blocks: &str) -> Compiled<PlayFile> {
    let files = MemoryFiles::new()
        .with("rules.ledger", format!("{catalog}\n{COMMON}"))
        .with("rules.play", format!("catalog rules.ledger\n{blocks}"));
    Compiler::new(&files).play("rules.play").unwrap()
}

/// Each diagnostic's code and line, as in `E0301:2 W0001:5`.
fn found(diagnostics: &Diagnostics) -> String {
    let each: Vec<_> = diagnostics.iter().map(|one| format!("{}:{}", one.code, one.span().line())).collect();
    each.join(" ")
}

#[track_caller]
fn check(source: &str, expected: &str) {
    let diagnostics = compile(source).diagnostics;
    assert_eq!(found(&diagnostics), expected, "\n{diagnostics}");
}

#[track_caller]
fn check_play(catalog: &str, blocks: &str, expected: &str) {
    let diagnostics = compile_play(catalog, blocks).diagnostics;
    assert_eq!(found(&diagnostics), expected, "\n{diagnostics}");
}
