use std::fs;

use crate::desk::{Desk, PLAYS, RULES};

#[test]
fn a_built_bundle_can_be_dumped_checked_and_played() {
    let desk = Desk::stocked().with("rules.play", PLAYS.replace("rules.ledger", "rules.lbc"));
    desk.run("ledgerc build rules.ledger").gives(0, "wrote rules.lbc");
    desk.run("ledgerc build rules.ledger -o copy.lbc").gives(0, "wrote copy.lbc");
    assert_eq!(fs::read(desk.path("rules.lbc")).unwrap(), fs::read(desk.path("copy.lbc")).unwrap());
    fs::remove_file(desk.path("rules.ledger")).unwrap();
    desk.run("ledgerc dump rules.lbc").gives(0, "Strike");
    desk.run("ledger check rules.lbc").gives(0, "all good");
    desk.run("ledger play rules.play").gives(0, "1 play, 3 steps, all passing");
}

#[cfg(feature = "jit")]
#[test]
fn the_jit_compiles_every_function_of_the_tactics_game() {
    let desk = Desk::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../content/tactics")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), desk.path(file.file_name())).unwrap();
    }
    desk.run("ledgerc build tactics.ledger").gives(0, "wrote tactics.lbc");
    let listing = desk.run("ledgerc dump tactics.lbc").out;
    // A text's numbers are worked out only when a screen asks for them.
    let rules = listing.split("\n\n").filter(|part| !part.starts_with("text of"));
    let functions = rules.flat_map(str::lines).filter(|line| line.contains("|   0  ")).count();
    assert!(functions > 20);
    assert_eq!(listing.matches("the JIT compiles this function").count(), functions, "{listing}");
}

#[test]
fn a_failed_build_leaves_the_folder_as_it_was() {
    let desk = Desk::new().with("rules.ledger", "stat\n").with("rules.lbc", "earlier").with("good.ledger", RULES);
    desk.run("ledgerc build rules.ledger").gives(1, "rules.ledger doesn't compile: 1 error");
    desk.run("ledgerc build good.ledger -o nowhere/good.lbc").gives(2, "its folder doesn't exist");
    desk.run("ledgerc build good.ledger -o .").gives(2, "it is a folder");
    desk.run("ledgerc build gone.ledger").gives(2, "can't read gone.ledger");
    assert_eq!((&*desk.read("rules.lbc"), fs::read_dir(desk.path("")).unwrap().count()), ("earlier", 3));
}

#[test]
fn no_source_is_ever_overwritten() {
    let desk = Desk::stocked().with("main.ledger", "include \"part.txt\"\n").with("part.txt", RULES);
    for output in ["main.ledger", "./part.txt", "rules.play"] {
        desk.run(&format!("ledgerc build main.ledger -o {output}")).gives(2, "name another file");
    }
    assert_eq!((&*desk.read("part.txt"), &*desk.read("rules.play")), (RULES, PLAYS));
}

#[test]
fn a_damaged_bundle_is_reported() {
    let desk = Desk::stocked().with("rules.play", PLAYS.replace("rules.ledger", "rules.lbc"));
    desk.run("ledgerc build rules.ledger").gives(0, "wrote");
    let bytes = fs::read(desk.path("rules.lbc")).unwrap();
    let desk = desk.with("rules.lbc", &bytes[..bytes.len() / 2]);
    for line in ["ledgerc dump rules.lbc", "ledger check rules.lbc", "ledger play rules.play"] {
        desk.run(line).gives(1, "cut short");
    }
    desk.run("ledgerc dump rules.ledger").gives(2, "ledgerc build");
    desk.run("ledgerc dump gone.lbc").gives(2, "can't read");
}

#[test]
fn a_build_removes_the_drafts_of_dead_writers_and_no_others() {
    let names = [".ledger-draft-killed", ".ledger-draft-living", ".ledger-draft-of-my-own"];
    let desk = names.iter().fold(Desk::stocked(), |desk, name| desk.with(name, "half"));
    let living = std::fs::File::open(desk.path(names[1])).unwrap();
    living.lock().unwrap();
    desk.run("ledgerc build rules.ledger").gives(0, "wrote");
    assert_eq!(names.map(|name| desk.path(name).exists()), [false, true, true]);
    assert_eq!(std::fs::read_dir(desk.path(".")).unwrap().count(), 5);
}
