//! Overrides, warnings, and the list of files read.

use std::path::PathBuf;

use ledger_compiler::{Compiler, Error, MemoryFiles};
use ledger_vm::{Bundle, Number, World};

use crate::{check, compile_bytes, found};

fn files() -> MemoryFiles {
    let rules = "include \"parts/more.ledger\"\nconst Skill = 50\nconst Sharp = Skill + 10\narchetype Soldier\n  base Aim Sharp\n\
                 archetype Scout from Soldier\narchetype Sniper from Soldier\n  base Aim 99";
    MemoryFiles::new()
        .with("rules.ledger", rules)
        .with("parts/more.ledger", "stat Aim")
        .with("a.play", "catalog rules.ledger")
}

fn aims(compiler: &Compiler<'_>) -> Vec<i64> {
    let bundle = Bundle::load(compiler.catalog("rules.ledger").unwrap().into_result().unwrap().bytes()).unwrap();
    let mut world = World::new(&bundle, 0);
    let units: Vec<_> = bundle.all().map(|archetype| world.make(archetype).finish().unwrap()).collect();
    units.iter().map(|&unit| world.stat(unit, bundle.find("Aim").unwrap()).unwrap().whole()).collect()
}

#[test]
fn an_override_reaches_what_depends_on_it() {
    let files = files();
    let compiler = Compiler::new(&files);
    assert_eq!(aims(&compiler), [60, 60, 99]);
    assert_eq!(aims(&compiler.clone().override_const("Skill", Number::from(5))), [15, 15, 99]);
    assert_eq!(aims(&compiler.clone().override_base("Soldier", "Aim", Number::from(7))), [7, 7, 99]);
    assert_eq!(aims(&compiler.override_base("Scout", "Aim", Number::from(7))), [60, 7, 99]);
}

#[test]
fn an_override_of_nothing_is_an_error_with_a_suggestion() {
    let files = files();
    let error = |compiler: Compiler<'_>| compiler.play("a.play").unwrap_err().to_string();
    let compiler = || Compiler::new(&files);
    assert_eq!(
        error(compiler().override_const("skill", Number::ONE)),
        "there is no const called `skill`; did you mean `Skill`?"
    );
    let misspelled = compiler().override_base("Solider", "Aim", Number::ONE);
    assert_eq!(error(misspelled), "there is no archetype called `Solider`; did you mean `Soldier`?");
    assert_eq!(error(compiler().override_base("Scout", "Luck", Number::ONE)), "there is no stat called `Luck`");
}

#[test]
fn the_files_read_include_those_that_are_missing() {
    let files = files().with("parts/more.ledger", "include \"../gone.ledger\"");
    let read = Compiler::new(&files).play("a.play").unwrap().files;
    assert_eq!(read, ["a.play", "rules.ledger", "parts/more.ledger", "gone.ledger"].map(PathBuf::from));
    assert!(matches!(Compiler::new(&files).catalog("gone.ledger"), Err(Error::Unreadable { .. })));
}

#[test]
fn an_empty_life_pool_is_judged_by_the_max_that_the_unit_really_gets() {
    let warnings = |archetypes: &str| {
        let rest = "stat Might\nstat Level\npool Health max Might * Level\ndamage Health\nstatus Big\n  add Level 1";
        found(&compile_bytes(format!("{archetypes}\n{rest}")).diagnostics)
    };
    assert_eq!(warnings("archetype Side\narchetype Half\n  base Might 5"), "");
    assert_eq!(warnings("archetype Hero\n  base Might 5\n  starts Big"), "W0003:1");
    assert_eq!(warnings("archetype Hero\n  base Might 5\n  base Level 1\n  with Health = 1"), "");
    check("archetype Side", "");
    assert_eq!(found(&compile_bytes("pool Health max 5\ndamage Health\narchetype Ghost").diagnostics), "W0003:3");
}

#[test]
fn warnings_stop_at_their_edges() {
    check("status Keen\n  boost Aim 10\n  scale Aim 20\n  lasts 0.3s\n  on died\n    let lucky = chance(1)", "");
    check(
        "ability Go\n  outcome of 0.5\n    Low below 75%\n    High\n  outcome out of 9\n    Low below 75% * 9\n    High",
        "",
    );
    check(
        "status Keen\n  boost Aim 10.0001\n  lasts 1.5 ticks\n  on died\n    let lucky = chance(1.0001)",
        "W0002:2 W0004:3 W0002:5",
    );
    check(
        "tags Fire\nformula F() = 1\nroutine R()\nconst _Kept = 1\nstatus Hurt\nability Go",
        "W0005:1 W0005:2 W0005:3",
    );
}
