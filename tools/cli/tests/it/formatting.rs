//! `ledger fmt`.

use crate::desk::{Desk, PLAYS, RULES};

#[test]
fn check_writes_nothing_and_fmt_then_satisfies_it() {
    let flat = RULES.replace("      ", "  ").replace("    Hit", "  Hit").replace("    Miss", "  Miss");
    let desk = Desk::stocked().with("deep/flat.ledger", &flat).with("notes.txt", " a=b");
    desk.run("ledger fmt --check .").gives(1, "flat.ledger:13: not in style").gives(1, "1 file to format, 2 already");
    assert_eq!(desk.read("deep/flat.ledger"), flat);
    desk.run("ledger fmt").gives(0, "1 file formatted");
    assert_eq!(
        [desk.read("deep/flat.ledger"), desk.read("rules.play"), desk.read("notes.txt")],
        [RULES, PLAYS, " a=b"]
    );
    desk.run("ledger fmt --check .").gives(0, "0 files to format");
}

#[test]
fn a_broken_file_is_left_alone_and_the_others_are_formatted() {
    let desk = Desk::new().with("a.ledger", "stat  A\nconst B = \"1\n").with("b.ledger", "stat  A");
    desk.run("ledger fmt .").gives(1, "a.ledger:2:11").gives(1, "1 skipped");
    assert_eq!([desk.read("a.ledger"), desk.read("b.ledger")], ["stat  A\nconst B = \"1\n", "stat A\n"]);
}

#[test]
fn a_missing_or_foreign_file_is_wrong_usage() {
    let desk = Desk::new().with("notes.txt", "stat  A");
    desk.run("ledger fmt gone.ledger").gives(2, "no such file");
    desk.run("ledger fmt notes.txt").gives(2, "not a .ledger or .play");
}
