//! `ledger play --coverage` and `--update`, and expecting `TooWide`, a title or a note.

use serde_json::json;

use crate::desk::{Desk, PLAYS, RULES};

const SETUP: &str = "catalog rules.ledger\nsetup\n  make red Side\n  make blue Side\n  make a Hero with team = red\n  make b Fighter with team = blue\n";

#[test]
fn coverage_lists_what_no_play_reaches() {
    let more = "status Keen\n  add Aim 5\nstatus Dull\n  add Aim -5\nroutine _Mend()\n  if holder.Health < 0\n    give Health 1 to holder\n\
                ability Rest\n  do _Mend()\narchetype Monk from Fighter\n  grants Rest\n  starts Keen\n";
    let desk = Desk::stocked().with("rules.ledger", format!("{RULES}{more}"));
    let desk = desk.with("monk.play", "catalog rules.ledger\nplay \"rest\"\n  make m Monk\n  act m Rest\n");
    let report = desk.run("ledger play . --coverage --json --lcov out.info").gives(0, "").json();
    let missed = json!({ "file": "rules.ledger", "missed_lines": [24, 25, 33, 36], "missed_bands": [{ "line": 12, "band": "Miss" }] });
    assert_eq!(report["coverage"]["files"], json!([missed]));
    let lcov = desk.read("out.info");
    for part in ["SF:rules.ledger\nBRDA:12,0,0,1\nBRDA:12,0,1,0\nBRF:2\nBRH:1\n", "DA:14,1\n", "DA:31,1\n", "DA:33,0\n"]
    {
        assert!(lcov.contains(part), "no {part:?} in {lcov}");
    }
    desk.run("ledger play . --coverage")
        .gives(0, "   12 | its band Miss\n   24 | on turn start\n")
        .gives(0, "1 of 2 bands");
    desk.run("ledger play . --lcov rules.ledger").gives(2, "rules.ledger");
}

#[test]
fn a_forecast_reaches_what_it_runs() {
    let plays = format!("{SETUP}play \"odds\"\n  expect forecast a Strike at b mean(b.Health) = 4.2\n");
    Desk::stocked().with("rules.play", plays).run("ledger play . --coverage").gives(0, "2 of 2 bands");
}

#[test]
fn the_cases_of_the_language_pass_while_they_are_covered() {
    Desk::new()
        .ledger(&["play", concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/conformance"), "--coverage"])
        .gives(0, "all passing");
}

#[test]
fn an_update_rewrites_only_plain_numbers_and_in_their_own_manner() {
    let plays = |[aim, health, odds, about, fraction, text, won]: [&str; 7]| {
        format!(
            "{SETUP}  expect a.Aim = {aim}\nplay \"p\"\n  expect forecast a Strike at b Hit = {odds}\n  expect forecast a Strike at b Hit ~ {about}\n  \
             expect forecast a Strike at b Miss = {fraction}\n  expect text a Strike at b = \"Deals {text}.\"\n  draws 0\n  act a Strike at b\n  \
             expect {aim} = b.Aim and b.Health = {health} from sum: a note\n  expect b.Health = 6 - 3\n  expect b.Health > 2\n\
             battle \"b\"\n  rounds 1\n  plan Hero\n    Strike at b\n  expect mean(b.Health) = {won}\n"
        )
    };
    let rules = RULES.replace("  cost Actions 1\n", "  cost Actions 1\n  text \"Deals {Punch}.\"\n");
    let desk = Desk::new()
        .with("rules.ledger", &rules)
        .with("rules.play", plays(["60", "3", "60%", "0.60", "2/5", "3", "4.2"]));
    desk.run("ledger play . --update").gives(0, "0 lines updated");

    let desk = desk.with("rules.ledger", rules.replace("Aim 60", "Aim 75").replace("Punch = 3", "Punch = 4"));
    let run = desk
        .run("ledger play . --update")
        .gives(1, "-   expect a.Aim = 60\n+   expect a.Aim = 75\n")
        .gives(1, "7 lines updated");
    assert_eq!(desk.read("rules.play"), plays(["75", "2", "75%", "0.75", "1/4", "4", "3"]));
    assert_eq!(run.out.matches("expected").count(), 2);
}

#[test]
fn an_update_stops_at_an_order_that_went_otherwise() {
    let plays =
        format!("{SETUP}play \"p\"\n  draws 99\n  act a Strike at b\n  expect outcome Hit\n  expect b.Health = 3\n");
    Desk::stocked().with("rules.play", plays).run("ledger play . --update").gives(1, "0 lines updated");
}

#[test]
fn an_update_leaves_a_line_that_stands_for_several() {
    let plays = "catalog rules.ledger\nplay \"p\"\n  make a Hero\n  for row in Rows\n    expect a.Aim * row.N = 1\n";
    let desk = Desk::new()
        .with("rules.ledger", format!("{RULES}table Rows \"rows.csv\"\n"))
        .with("rows.csv", "name,N\nA,1\nB,2\n");
    let desk = desk.with("rules.play", plays);
    desk.run("ledger play . --update").gives(1, "0 lines updated");
    assert_eq!(desk.read("rules.play"), plays);
}

#[test]
fn a_play_can_expect_too_wide() {
    let rules = format!(
        "{RULES}ability Spin\n  repeat until false\n    let _x = 1d2\narchetype Top from Fighter\n  grants Spin\n"
    );
    let with = |line: &str| {
        Desk::new().with("rules.ledger", &rules).with("rules.play", format!("{SETUP}  make t Top\n{line}\n"))
    };
    with("play \"p\"\n  expect forecast t Spin odds(dead(t)) = TooWide").run("ledger play .").gives(0, "all passing");
    with("play \"p\"\n  expect forecast a Strike at b Hit = TooWide").run("ledger play .").gives(1, "0.6");
    with("battle \"b\"\n  rounds unlimited\n  expect odds(won(red)) = TooWide")
        .run("ledger play .")
        .gives(0, "all passing");
    with("battle \"b\"\n  rounds 1\n  expect odds(won(red)) = TooWide").run("ledger play .").gives(1, "= TooWide");
    with("play \"p\"\n  expect forecast a Strike at b Hit = Wide").run("ledger play .").gives(1, "`TooWide`");
}

#[test]
fn a_play_can_read_a_title_and_a_note() {
    let more = "ability Bolt\n  title \"Storm Bolt\"\n  note icon \"b.png\"\n  note volume 0.5\nstatus Bolt\ntable Rows \"rows.csv\"\n\
                for row in Rows\n  archetype row\n    title row.Title\n    note rank row.Rank\n    full Health\n";
    let with = |lines: &str| {
        let desk = Desk::new()
            .with("rules.ledger", format!("{RULES}{more}"))
            .with("rows.csv", "name,Title,Rank\nImp,An imp,2\n");
        desk.with("rules.play", format!("{PLAYS}  {lines}\n"))
    };
    let right = "expect title ability Bolt = \"Storm Bolt\"\n  expect note ability Bolt icon = \"b.png\"\n  expect note ability Bolt volume = 50%\n  \
                 for row in Rows\n    expect title row = row.Title\n    expect note row rank = row.Rank";
    with(right).run("ledger play .").gives(0, "all passing");
    with(right).run("ledger fmt --check rules.play").gives(0, "");
    with("expect title Imp = \"Imp\"").run("ledger play .").gives(1, "\"An imp\"");
    with("expect note status Bolt icon = 1").run("ledger play .").gives(1, "no `note icon` line");
    with("expect title Bolt = \"\"").run("ledger play .").gives(1, "`ability Bolt` or `status Bolt`");
}
