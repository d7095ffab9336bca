//! `ledgerc bindings`. The hosts' own tests build and run what it writes for C, C# and GDScript.

use ledger_vm::Bundle;

use crate::desk::Desk;

/// Its names are awkward in one language or another.
const RULES: &str =
    "const Reach = 2\nlink type class\nstat ToString\nstat Pi\nstat PI\nformula _twice(n) = 2 * n\nability LongShot\n";

mod generated {
    include!("bindings.rs.txt");
}

#[test]
fn the_rust_that_it_writes_builds_and_finds_each_name() {
    let desk = Desk::new().with("rules.ledger", RULES);
    assert_eq!(desk.run("ledgerc bindings rules.ledger --lang rust").out, include_str!("bindings.rs.txt"));
    desk.run("ledgerc build rules.ledger").gives(0, "wrote");
    let rules = Bundle::load(&std::fs::read(desk.path("rules.lbc")).unwrap()).unwrap();
    let names = generated::Names::new(&rules).unwrap();
    assert_eq!((rules.name(names.links.type_), rules.name(names.abilities.LongShot)), (Ok("type"), Ok("LongShot")));
    assert_eq!((names.constants.Reach, names.formulas._twice), (2.into(), "_twice"));
}

#[test]
fn a_name_that_a_language_keeps_for_itself_gives_way() {
    let desk = Desk::new().with("rules.ledger", RULES);
    let written = |language| desk.run(&format!("ledgerc bindings rules.ledger --name Game --lang {language}"));
    written("c").gives(0, "LedgerId class_;").gives(0, "game_load(const LedgerBundle *rules, Game *names)");
    written("csharp").gives(0, "LinkId @class { get; }").gives(0, "this.ToString_ = rules.Stat(\"ToString\");");
    written("gdscript")
        .gives(0, "PI_: StringName = &\"Pi\"")
        .gives(0, "PI__: StringName = &\"PI\"")
        .gives(0, "LONG_SHOT");
}

#[test]
fn mistakes_leave_the_files_as_they_were() {
    let desk = Desk::new().with("rules.ledger", RULES).with("broken.ledger", "stat\n").with("names.h", "old");
    desk.run("ledgerc bindings broken.ledger --lang c -o names.h").gives(1, "broken.ledger:1");
    desk.run("ledgerc bindings rules.ledger --lang c -o rules.ledger").gives(2, "rules.ledger");
    desk.run("ledgerc bindings rules.ledger --lang c --name my-names").gives(2, "GameNames");
    assert_eq!([desk.read("names.h"), desk.read("rules.ledger")], ["old", RULES]);
}
