//! Limits, the flags that raise them, and what the commands say when one is met.

use serde_json::json;

use crate::desk::Desk;

const FAULTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/faults");

const RULES: &str = "\
include \"parts/more.ledger\"
link team
allegiance team
pool Health max 100
damage Health
archetype Side
archetype Miser
  full Health
  grants Spin Gamble Hoard
  every 1 tick
    repeat 20
      give Gold 1 to holder
";

const MORE: &str = "\
stat Gold
ability Spin
  repeat 1000
    repeat 1000
      give Gold 0 to holder
ability Gamble
  set holder.Gold = 1d300
ability Hoard
  cooldown 1 turn
  give Gold 600_000_000 to holder
";

fn desk(blocks: &str) -> Desk {
    let setup =
        "setup\n  make red Side\n  make blue Side\n  make a Miser with team = red\n  make b Miser with team = blue\n";
    let plays = format!("catalog r.ledger\n{setup}{blocks}");
    Desk::new().with("r.ledger", RULES).with("parts/more.ledger", MORE).with("r.play", plays)
}

#[test]
fn crowds_and_long_battles_pass() {
    for engine in ["interp", "auto"] {
        let files = ["horde", "long-battle"].map(|name| format!("{FAULTS}/{name}.play"));
        Desk::new()
            .ledger(&["play", &files[0], &files[1], "--engine", engine])
            .gives(0, "3 plays, 49 steps, all passing");
    }
}

#[test]
fn an_overrun_names_the_trigger_its_line_and_how_often_it_ran() {
    let run =
        |name: &str, more: &[&str]| Desk::new().ledger(&[&["play", &format!("{FAULTS}/{name}.play")], more].concat());
    run("nuke", &[])
        .gives(1, "`on ally died` of U at ")
        .gives(1, "nuke.ledger:13 was queued 997,504 times, ran 0 times");
    let excess = &run("share", &["--json"]).json()["results"][0]["failures"][0]["excess"];
    assert_eq!([&excess["limit"], &excess["most"], &excess["line"]], [&json!("Steps"), &json!(1_000_000), &json!(13)]);
    assert_eq!(
        [&excess["rules"][0]["rule"], &excess["rules"][0]["runs"]],
        [&json!("`on damaged` of U"), &json!(53_316)]
    );
}

#[test]
fn each_limit_names_the_flag_that_raises_it() {
    for (steps, low, cause, high) in [
        ("act a Spin", "--step-limit 1000000", "Spin at parts/more.ledger:2", "--step-limit 2,000,000"),
        ("wait 1 tick", "--work-limit 350", "`every 1 tick` of Miser at r.ledger:10", "--work-limit 5000"),
        ("wait 100 ticks", "--play-limit 200", "at most 200 blocks and steps", "--play-limit 9000"),
        (
            "expect forecast a Gamble mean(a.Gold) = 150.5",
            "--forecast-states 9",
            "at parts/more.ledger:7",
            "--forecast-states 999",
        ),
        (
            "expect forecast a Gamble mean(a.Gold) = 150.5",
            "--forecast-steps 99",
            "more than 99 steps",
            "--forecast-steps 99999",
        ),
    ] {
        let desk = desk(&format!("play \"p\"\n  {steps}\n"));
        desk.run(&format!("ledger play r.play {low}")).gives(1, cause).gives(1, low.split(' ').next().unwrap());
        desk.run(&format!("ledger play r.play {high}")).gives(0, "all passing");
    }
}

#[test]
fn forecasts_and_studies_explain_themselves_and_take_the_flags() {
    let desk = desk(
        "play \"p\"\n  act a Spin\nbattle \"b\"\n  rounds 1\n  pause 1 tick\n  plan Miser\n    Gamble if holder.Gold = 0\n",
    );
    desk.run("ledger forecast r.play --line 8").gives(1, "overruns at parts/more.ledger:4");
    assert_eq!(desk.run("ledger forecast r.play --line 8 --json").json()["excess"]["limit"], "Steps");
    desk.run("ledger forecast r.play --line 8 --step-limit 2000000").gives(0, "changes no pool");
    desk.run("ledger sim r.play --exact --forecast-states 1000").gives(1, "the states multiply at parts/more.ledger:7");
    desk.run("ledger sim r.play --trials 1 --step-limit 5").gives(1, "`every 1 tick` of Miser at r.ledger:10 ran once");
}

#[test]
fn a_capped_value_is_warned_of_once_with_its_line() {
    let battle = "  rounds 3\n  plan Miser\n    Hoard\n";
    let desk = desk(&format!("play \"p\"\n  repeat 3\n    set a.y = 200_000\nbattle \"b\"\n{battle}"));
    let value = "a value went past ±1,000,000,000, and was held there\n  --> parts/more.ledger:10\n";
    let coordinate = "a coordinate went past ±100,000, and was held there\n  --> r.play:9\n";
    let run = desk.run("ledger play r.play").gives(0, value).gives(0, coordinate);
    assert_eq!(run.err.matches("warning").count(), 2);
    assert_eq!(desk.run("ledger play r.play --json").json()["warnings"][1]["line"], 9);
    for flags in ["--trials 50 --vary Miser.Gold=1..3", "--exact"] {
        assert_eq!(desk.run(&format!("ledger sim r.play {flags}")).gives(0, value).err.matches("warning").count(), 1);
    }
}

#[test]
fn a_capped_max_is_warned_of() {
    let desk = Desk::new()
        .with("r.ledger", "stat Gold\npool Gems max Gold * 1000\narchetype Miser\n")
        .with("r.play", "catalog r.ledger\nplay \"p\"\n  make m Miser\n  set m.Gold = 5_000_000\n  fill Gems on m\n");
    desk.run("ledger play r.play").gives(0, "was held there\n  --> r.ledger:2\n");
}

#[test]
fn a_study_counts_its_blocks_but_not_their_steps() {
    let desk = desk("battle \"b\"\n  rounds 1\n  pause 100 ticks\n  plan Miser\n    Hoard\n");
    desk.run("ledger play r.play --play-limit 300").gives(1, "a battle of at most 300");
    desk.run("ledger sim r.play --trials 2 --play-limit 300").gives(0, "2 battles");
    desk.run("ledger sim r.play --trials 2 --play-limit 100").gives(1, "a battle of at most 100");
}

#[test]
fn a_trace_shows_durations_and_what_was_dropped_or_stopped() {
    let desk = Desk::new()
        .with("r.ledger", include_str!("../../../../hosts/fixtures/limits.ledger"))
        .with("r.play", "catalog r.ledger\nplay \"p\"\n  make m Miser\n  act m Hoard\n");
    let mut run = desk.run("ledger play r.play --trace");
    for sentence in [
        "m's Hoard cools down for 2 turns",
        "2000000000 is too large, and is held at 1000000000 (r.ledger:17)",
        "m's Ward lasts 3 ticks",
        "m's Ward stacks 3 -> 2",
        "m takes none of 4 damage from m (Fire): it is immune",
        "m doesn't gain Burning from m: it is immune",
        "`on damaged` of Miser (r.ledger:38) doesn't run for m: it is among what led to this",
        "m's queued Rest is dropped: it is among what led to this",
    ] {
        run = run.gives(0, sentence);
    }
}
