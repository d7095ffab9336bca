use serde_json::{Value, json};

use crate::desk::{BATTLE, Desk, PLAYS, RULES, number};

const MORE: &str = "
archetype Sniper from Fighter
  base Aim 100
archetype Oaf from Fighter
  base Aim 0
zone Pack
thing Scope
  in Pack
    add Aim 20
thing Anvil
  in Pack
    add Aim -30
thing Horn
  in Pack
    ability Toot
      cost Actions 1
stat Charm
stat Sway = holder.Aim / 100
";

/// In two rounds red wins with both its strikes, and blue with both of its own if red doesn't.
fn desk() -> Desk {
    let plays = format!("{PLAYS}{BATTLE}  rounds 2\n  report \"sway\" = a.Sway\n");
    Desk::new().with("rules.ledger", format!("{RULES}{MORE}")).with("rules.play", plays)
}

fn column(list: &Value, fields: [&str; 2]) -> Value {
    list.as_array().unwrap().iter().map(|own| json!(fields.map(|field| &own[field]))).collect()
}

#[test]
fn a_roster_fights_both_ways_round() {
    let desk = desk();
    let ratings = |options: &str| {
        desk.run(&format!("ledger rank rules.play --json {options}")).gives(0, "").json()["ratings"].clone()
    };
    let exact = ratings("--roster Oaf,Sniper,Hero --as a,b --exact");
    // A sniper always beats a hero by going first, and otherwise unless it hits twice. An oaf at best draws.
    let scores = Vec::from_iter(
        exact
            .as_array()
            .unwrap()
            .iter()
            .map(|own| (own["name"].as_str().unwrap(), (number(&own["score"]) * 1e4).round())),
    );
    assert_eq!(scores, [("Sniper", 9100.0), ("Hero", 4300.0), ("Oaf", 1600.0)]);
    assert!(exact[0]["against"][0].is_null() && (number(&exact[0]["against"][1]["score"]) - 0.82).abs() < 1e-9);
    let sampled = ratings("--roster Oaf,Sniper,Hero --trials 2000");
    for at in 0..3 {
        let [low, high] = ["low", "high"].map(|end| number(&sampled[at][end]));
        assert!((low..high).contains(&number(&exact[at]["score"])) && high - low < 0.02, "{}", sampled[at]);
    }
    let reordered = ratings("--roster Hero,Oaf,Sniper --trials 2000");
    assert!((0..3).all(|at| (number(&reordered[at]["score"]) - number(&sampled[at]["score"])).abs() < 1e-9));
    desk.run("ledger rank rules.play --roster Oaf,Sniper --exact --csv out.csv --html out.html").gives(0, "100.0%");
    assert_eq!(desk.read("out.csv"), "archetype,rating,low,high,Sniper,Oaf\nSniper,1,1,1,,1\nOaf,0,0,0,0,\n");
}

#[test]
fn a_thing_is_worth_what_it_adds() {
    let line = "ledger rank rules.play --add Anvil,Horn,Scope --to a.Pack";
    let made_anew = format!(
        "{}{BATTLE}  rounds 2\n  each trial\n    unmake a\n    unmake b\n    make c Hero with team = red\n    make d Hero with team = blue\n",
        PLAYS
    );
    for (desk, line) in
        [(desk(), line.to_owned()), (desk().with("rules.play", made_anew), line.replace("a.Pack", "c.Pack"))]
    {
        let worths = &desk.run(&format!("{line} --exact --json")).gives(0, "").json()["worths"];
        assert_eq!(column(worths, ["name", "exact"]), json!([["Scope", "7/25"], ["Horn", "0"], ["Anvil", "-27/100"]]));
    }
    let text = desk().run(&format!("{line} --trials 500")).gives(0, "the odds of red").out;
    let remark = |name: &str| text.lines().find(|line| line.contains(name)).unwrap().to_owned();
    assert!(remark("Anvil").ends_with("never worth taking") && remark("Horn").ends_with("no plan uses it"), "{text}");
}

#[test]
fn a_stat_is_worth_what_a_point_adds() {
    let weights = |desk: Desk, options: &str| {
        desk.run(&format!("ledger rank rules.play --weights --exact --json{options}")).gives(0, "").json()["worths"]
            .clone()
    };
    assert_eq!(column(&weights(desk(), ""), ["name", "exact"])[0], json!(["Aim", "121/10000"]));
    // A seventh point of health takes a third hit.
    assert_eq!(column(&weights(desk(), " --to b"), ["name", "exact"])[0], json!(["Size", "81/625"]));
    let written = format!("{}{BATTLE}  rounds 2\n", PLAYS.replace("team = red", "team = red, Aim = 40"));
    assert_eq!(
        column(&weights(desk().with("rules.play", written), " --points 10"), ["worth", "exact"])[0],
        json!([0.009, "9/100"])
    );
    let sway = weights(desk(), " --report sway");
    assert_eq!(json!(column(&sway, ["name", "added"]).as_array().unwrap()[..2]), json!([["Aim", 1.0], ["Sway", 0.01]]));
    desk().run("ledger rank rules.play --weights --trials 99").gives(0, "Charm and Sway.");
}

#[test]
fn wrong_usage_is_explained() {
    for (options, message) in [
        ("--trials 9", "--roster"),
        ("--roster Hero", "two archetypes or more"),
        ("--roster Hero,Hero", "listed twice"),
        ("--roster Hero,Scope", "no archetype named `Scope`"),
        ("--roster Hero,Oaf --as a,z", "named `z`; it has a and b"),
        ("--roster Hero,Oaf --as a,a", "different sides"),
        ("--roster Hero,Side", "starts with no life"),
        ("--weights --as a,b", "one unit or one side"),
        ("--add Scope", "--to"),
        ("--add Hero --to a", "no thing named `Hero`; it has Scope, Anvil and Horn"),
        ("--add Scope --to a.Bag", "no zone named `Bag`"),
        ("--weights --report luck", "no report named `luck`"),
    ] {
        desk().run(&format!("ledger rank rules.play {options}")).gives(2, message);
    }
}

#[test]
fn what_would_mislead_is_said() {
    let plays =
        format!("{PLAYS}battle \"a duel\"\n  set a.Aim = 5\n  rounds 2\n  plan Oaf\n    Strike at first(enemy e)\n");
    let desk = desk().with("rules.play", plays + "battle \"other\"\n  make c Scope in a.Pack\n");
    desk.run("ledger rank rules.play --battle duel --roster Oaf,Sniper --trials 9")
        .gives(0, "Sniper has no plan")
        .gives(0, "had no winner");
    desk.run("ledger rank rules.play --battle duel --weights --trials 9")
        .gives(0, "a step sets them after the `make`: Aim.");
    desk.run("ledger sim rules.play --battle duel --vary a.Aim=1,2").gives(2, "line 14 sets a.Aim anew");
}

#[test]
fn other_battles_are_left_alone() {
    let battle =
        "battle \"one\"\n  make c Hero with team = red\n  rounds 1\nbattle \"two\"\n  make c Scope in a.Pack\n";
    desk()
        .with("rules.play", format!("{PLAYS}{battle}"))
        .run("ledger rank rules.play --battle one --roster Oaf,Hero --as c,b --trials 9")
        .gives(0, "Oaf");
}
