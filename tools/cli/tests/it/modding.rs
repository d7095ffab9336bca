//! `--with` and `--moddable`.

use std::fs;

use crate::desk::{Desk, RULES};

const PLAY: &str = "catalog game.lbc\nbattle \"b\"\n  make a Imp\n  expect a.Aim = 2";

fn shipped() -> Desk {
    let desk =
        Desk::new().with("src/rules.ledger", format!("{RULES}const Knack = 1\narchetype Imp\n  base Aim Knack\n"));
    let desk = desk
        .with("mods/a/a.ledger", "include \"../../rules.ledger\"\nreplace const Knack = 3\n")
        .with("imp.play", PLAY);
    desk.run("ledgerc build src/rules.ledger -o sealed.lbc").gives(0, "wrote");
    desk.run("ledgerc build src/rules.ledger --moddable -o game.lbc").gives(0, "wrote");
    fs::remove_dir_all(desk.path("src")).unwrap();
    desk.with("mods/b/b.ledger", "replace const Knack = 2\n")
}

#[test]
fn each_command_loads_mods_in_order_on_a_shipped_game() {
    let (desk, mods) = (shipped(), "--with mods/a/a.ledger --with mods/b/b.ledger");
    desk.run(&format!("ledger play imp.play {mods}"))
        .gives(0, "`mods/a/a.ledger` and `mods/b/b.ledger` both replace `Knack`");
    desk.run("ledger play imp.play --with mods/b/b.ledger --with mods/a/a.ledger").gives(1, "a.Aim is 3");
    desk.run(&format!("ledger check game.lbc {mods}")).gives(0, "1 warning");
    desk.run(&format!("ledger sim imp.play --trials 1 {mods}")).gives(0, "W0008");
    desk.run(&format!("ledgerc build game.lbc {mods}")).gives(2, "would write over");
    desk.run(&format!("ledgerc build game.lbc {mods} -o game.lbc")).gives(2, "game.lbc");
    desk.run(&format!("ledgerc build sealed.lbc {mods} -o out.lbc")).gives(1, "--moddable");
    desk.run(&format!("ledgerc build game.lbc {mods} -o out.lbc")).gives(0, "wrote");
    desk.with("imp.play", PLAY.replace("game", "out")).run("ledger play imp.play").gives(0, "all passing");
}

#[test]
fn a_missing_file_of_a_mod_is_not_taken_for_one_outside() {
    let desk = shipped().with("mods/b/b.ledger", "table T \"gone.csv\"");
    desk.run("ledger check game.lbc --with mods/b/b.ledger").gives(1, "no such file");
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_mod_out_of_its_folder() {
    let desk = shipped()
        .with("secret.csv", "a,b\n")
        .with("mods/b/b.ledger", "table T \"up/secret.csv\"\ntable U \"no/../up/secret.csv\"");
    std::os::unix::fs::symlink(desk.path(""), desk.path("mods/b/up")).unwrap();
    let run = desk.run("ledger check game.lbc --with mods/b/b.ledger").gives(1, "2 errors");
    assert_eq!(run.err.matches("outside this mod's folder").count(), 2);
}
