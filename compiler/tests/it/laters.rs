//! What a bundle records of each `after`, which saves and reloads rely on.

use ledger_compiler::{Compiler, MemoryFiles};
use ledger_vm::format::Declaration;

use crate::build;

#[test]
fn an_after_holds_every_name_that_it_can_see() {
    let build = build(
        "routine soon(n)\n  after 1s\n    deal n to holder\n\
         status Hurt(size)\n  on ally damaged\n    let other = 1\n    after 1s\n      do soon(other)",
    );
    let laters = build.catalog().laters.iter();
    let names: Vec<_> =
        laters.map(|own| Vec::from_iter(own.names.iter().map(|own| own.name.as_str())).join(" ")).collect();
    assert_eq!(names, ["stacks power source amount subject size other", "n (source)"]);
}

#[test]
fn each_expansion_has_its_own_record_in_the_order_of_the_text() {
    let build = build(
        "routine soon()\n  after 1s\n    unmake holder\nstatus Casting\n\
         ability Go\n  after 1s of Casting\n    do soon()\n  else\n    after 2s\n      unmake holder\n  do soon()\n\
         archetype Hero\n  full Health\n  on died\n    do soon()\narchetype Heir from Hero",
    );
    let catalog = build.catalog();
    let line = |function: u32| catalog.functions[function as usize].lines.last().unwrap().line;
    let found: Vec<_> =
        catalog.laters.iter().map(|own| (own.owner, own.site, line(own.function), own.otherwise.map(line))).collect();
    let (go, hero) = (Declaration::Ability(0), Declaration::Archetype(0));
    assert_eq!(found, [(go, 1, 6, Some(8)), (go, 0, 2, None), (go, 2, 9, None), (go, 0, 2, None), (hero, 0, 2, None)]);
}

#[test]
fn one_that_can_never_run_keeps_its_number() {
    let source = "routine soon(n)\n  after 1s\n    if false\n      after n ticks\n        unmake holder\n\
                  ability Go\n  if false\n    repeat 2\n      do soon(1)\n  outcome by weight\n    Never weight 0\n      do soon(2)\n  \
                  after 2s\n    unmake holder";
    let files = MemoryFiles::new().with("a.ledger", source);
    let [folded, plain] = [true, false].map(|optimize| {
        let build = Compiler::new(&files).optimize(optimize).catalog("a.ledger").unwrap().into_result().unwrap();
        build.catalog().laters.clone()
    });
    assert_eq!(Vec::from_iter(folded.iter().map(|later| later.site)), [0, 1, 0, 1, 2]);
    assert_eq!(folded, plain);
}
