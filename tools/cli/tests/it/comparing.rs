use serde_json::{Value, json};

use crate::desk::{BATTLE, Desk, PLAYS, RULES, number};

fn desk() -> Desk {
    let plays = format!("{PLAYS}{BATTLE}  rounds 2\n  report \"<aim>\" = a.Aim\nbattle \"a stroll\"\n  rounds 1\n");
    Desk::stocked()
        .with("rules.play", &plays)
        .with("keen.ledger", "extend archetype Hero\n  base Aim 80\n")
        .with("slight.ledger", "extend archetype Hero\n  base Aim 61\n")
        .with("old/rules.ledger", RULES.replace("base Aim 60", "base Aim 50"))
        .with("old/rules.play", plays.replace("a stroll", "a walk"))
}

fn of_red(desk: &Desk, options: &str) -> Value {
    let all =
        desk.run(&format!("ledger compare rules.play --json {options}")).gives(0, "").json()["differences"].clone();
    all.as_array()
        .unwrap()
        .iter()
        .find(|own| own["battle"] == "a duel" && own["measure"] == "wins" && own["of"] == "red")
        .unwrap()
        .clone()
}

/// In two rounds red wins with both its strikes.
#[test]
fn a_difference_is_that_of_the_rules_and_pairing_tightens_it() {
    let desk = desk();
    assert_eq!(of_red(&desk, "--with keen.ledger --exact")["exact"], "7/25");
    assert_eq!(of_red(&desk, "--against old/rules.play --exact")["exact"], "11/100");
    assert_eq!(of_red(&desk, "--against old/rules.play --with keen.ledger --exact")["exact"], "39/100");
    let slight = of_red(&desk, "--with slight.ledger --trials 4000");
    let [low, high] = ["low", "high"].map(|end| number(&slight[end]));
    // Apart, each side's own interval would be 0.03 wide.
    assert!((low..high).contains(&0.0121) && high - low < 0.008 && slight["verdict"] == "up", "{slight}");
    assert_eq!(of_red(&desk, "--with slight.ledger --trials 4000 --threads 3"), slight);
    assert_eq!(of_red(&desk, "--with slight.ledger --trials 90")["verdict"], "noise");
    let tight = of_red(&desk, "--with keen.ledger --precision 1%");
    assert!((0.015..0.0201).contains(&(number(&tight["high"]) - number(&tight["low"]))), "{tight}");
}

#[test]
fn the_largest_comes_first_and_what_is_the_same_is_summed_up() {
    let desk = desk();
    let run = desk.run("ledger compare rules.play --with keen.ledger --exact --json").json();
    let first =
        Vec::from_iter(run["differences"].as_array().unwrap()[..3].iter().map(|own| json!([own["of"], own["exact"]])));
    assert_eq!(json!(first), json!([["red", "7/25"], [null, "-112/625"], ["blue", "-63/625"]]));
    desk.run("ledger compare rules.play --with keen.ledger --trials 500 --csv out.csv --html out.html")
        .gives(0, "surely moved in 1 of 2 battles.\nNothing has changed in 1 battle.");
    assert!(desk.read("out.csv").contains("a duel,report,<aim>,60,80,20,20,20,,up"));
    assert!(desk.read("out.html").contains("&lt;aim&gt;") && !desk.read("out.html").contains("<aim>"));
    desk.run("ledger compare rules.play --against old/rules.play --trials 9")
        .gives(0, "Only old/rules.play has \"a walk\".");
}

#[test]
fn it_fails_only_where_odds_have_surely_moved_too_far() {
    let desk = desk();
    let check = |options: &str| desk.run(&format!("ledger compare rules.play --with {options}"));
    check("keen.ledger --fail-over 3% --trials 500").gives(1, "too far");
    check("slight.ledger --fail-over 3% --trials 2000").gives(0, "No side's odds have surely moved by more than 3%.");
    check("keen.ledger --fail-over 27% --trials 30").gives(0, "");
    check("slight.ledger --fail-over 1% --trials 90").gives(0, "raise --trials");
    check("keen.ledger --fail-over 28% --exact").gives(0, "");
    assert_eq!(check("keen.ledger --fail-over 27.9% --exact --json").gives(1, "").json()["ok"], false);
}

#[test]
fn wrong_usage_is_explained() {
    let desk = desk().with("none.play", PLAYS).with("bad.ledger", "extend archetype Nobody\n  base Aim 1\n");
    desk.run("ledger compare rules.play").gives(2, "--with");
    desk.run("ledger compare rules.play --against none.play")
        .gives(2, "none.play has no battle with the title of one in");
    desk.run("ledger compare rules.play --with bad.ledger").gives(1, "Nobody");
    desk.run("ledger compare rules.play --against old/rules.play --csv old/rules.ledger").gives(2, "is an input");
    desk.run("ledger compare rules.play --with keen.ledger --fail-over 3").gives(2, "such as 3%");
}

#[test]
fn what_is_unsure_or_new_is_said() {
    let desk = desk().with("dear.ledger", "replace ability Strike\n  target one enemy\n  cost Actions 2\n");
    desk.run("ledger compare rules.play --with dear.ledger --trials 50")
        .gives(0, "in \"a duel\", `Strike at lowest(enemy e by e.Health)` never fired");
    desk.run("ledger compare rules.play --against rules.play --fail-over 3% --trials 20").gives(0, "raise --trials");
    let one = desk.run("ledger compare rules.play --with keen.ledger --trials 1 --json").json();
    assert!(
        one["differences"].as_array().unwrap().iter().all(|own| own["verdict"] == "same" || own["verdict"] == "noise")
    );
    let changed = desk.read("rules.play").replace("= a.Aim", "= a.Aim > 0");
    desk.with("new.play", changed).run("ledger compare new.play --against rules.play --trials 50").gives(0, "-59.0");
}
