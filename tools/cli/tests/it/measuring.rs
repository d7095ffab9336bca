//! What a study measures beside who wins, what it warns of, and how it tells a trial.

use serde_json::{Value, json};

use crate::desk::{BATTLE, Desk, PLAYS, points};

/// Nothing in it draws.
const RULES: &str = "\
link team
allegiance team
rate 10
pool Health max 20 whole
pool Mana max 5 whole
pool Actions max 1 whole
damage Health

ability Smite
  target one enemy
  cost Actions 1
  cost Mana 2
  deal 8 to target

ability Bless
  cost Actions 1
  cooldown 9 turns
  apply Blessed to holder

ability Poke
  target one enemy within 1
  cost Actions 1
  deal 1 to target

ability Pray
  cost Mana 9

ability Zap
  target one enemy
  cooldown 1s
  deal 6 to target
  apply Lit to target

status Blessed
  lasts 2 turns
  on turn end
    give Health 3 to holder

status Lit
  lasts 0.4s

archetype Side

archetype Dummy
  full Health Actions
  grants Poke Zap
  on turn start
    fill Actions on holder

archetype Priest from Dummy
  full Mana
  grants Smite Bless Pray
  on turn start
    give Mana 1 to holder
";

const SETUP: &str = "\
catalog rules.ledger
setup
  make red Side
  make blue Side
  set red.team = red
  make priest Priest with team = red, Health = 16 at 0 0
  make dummy Dummy with team = blue at 3 0
battle \"a rite\"
";

const RITE: &str = "  plan Priest\n    Bless\n    Smite at dummy\n  plan Dummy\n    Poke at priest\n";

fn desk(battle: &str) -> Desk {
    Desk::new().with("rules.ledger", RULES).with("rules.play", format!("{SETUP}{battle}"))
}

fn findings(battle: &str) -> Value {
    points(&desk(battle), "ledger sim rules.play --trials 5 --detail 3").remove(0)
}

/// The priest blesses itself, and then smites for 8, 8 and the last 4.
#[test]
fn measures_add_up_to_what_happened() {
    let found = findings(RITE);
    let (detail, red) = (&found["detail"], &found["sides"][0]);
    assert_eq!(
        json!([red["survivors"], red["life"], found["units"][0]["name"], found["units"][0]["life"]]),
        json!([1.0, 20.0, "priest", 20.0])
    );
    assert_eq!(json!([detail["trials"], detail["length"], detail["length_in"]]), json!([3, 4.0, "round"]));
    let priest = json!({ "name": "priest", "dealt": 20.0, "taken": 0.0, "healing": 4.0, "healed": 4.0, "overheal": 2.0, "overkill": 4.0 });
    assert_eq!((&detail["units"][0], &detail["units"][1]["taken"]), (&priest, &json!(20.0)));
    let sources = json!([
        { "name": "Smite", "kind": "ability", "healing": 0.0, "overheal": 0.0, "overkill": 4.0 },
        { "name": "Blessed", "kind": "status", "healing": 4.0, "overheal": 2.0, "overkill": 0.0 },
    ]);
    assert_eq!(detail["sources"], sources);
    // Of seven turns, it is up for the priest's first two and the one between.
    assert_eq!(
        detail["statuses"],
        json!([{ "unit": "priest", "status": "Blessed", "uptime": detail["statuses"][0]["uptime"], "applied": 1.0 }])
    );
    assert!((detail["statuses"][0]["uptime"].as_f64().unwrap() - 3.0 / 7.0).abs() < 1e-9);
    assert_eq!(
        detail["pools"][0],
        json!({ "unit": "priest", "pool": "Mana", "gained": 2.0, "spent": 6.0, "lost": 0.0, "wasted": 1.0 })
    );
    assert_eq!(
        detail["timeline"]["sides"],
        json!([{ "name": "red", "damage": [0.0, 8.0, 8.0, 4.0], "healing": [3.0, 1.0, 0.0, 0.0] }])
    );
    for engine in ["interp", if cfg!(feature = "jit") { "jit" } else { "auto" }] {
        assert_eq!(
            points(&desk(RITE), &format!("ledger sim rules.play --trials 5 --detail 3 --engine {engine}"))[0],
            found
        );
    }
    desk(RITE).run("ledger sim rules.play --replay 1").gives(0, "survivors: priest (20 Health)\n");
    assert_eq!(points(&desk(RITE), "ledger sim rules.play --exact")[0]["sides"][0]["survivors"], 1.0);
}

#[test]
fn a_battle_in_time_is_measured_by_the_second() {
    let found = findings("  lasts 3s\n  plan Priest\n    Zap at dummy\n");
    let detail = &found["detail"];
    assert_eq!(
        json!([detail["length"], detail["length_in"], detail["timeline"]["sides"][0]["damage"]]),
        json!([3.0, "second", [6.0, 6.0, 6.0]])
    );
    assert!((detail["statuses"][0]["uptime"].as_f64().unwrap() - 0.4).abs() < 1e-9, "{detail}");
    assert!(found["cautions"].as_array().unwrap().iter().all(|own| own["kind"] != "cut-off"));
}

#[test]
fn idle_lines_and_abilities_are_pointed_out() {
    let plan = "  plan Priest\n    pass if round > 50\n    Pray\n    Smite at dummy\n    Bless if round = 1\n  plan Dummy\n    Poke at priest\n";
    let found = findings(plan);
    let said =
        Vec::from_iter(found["cautions"].as_array().unwrap().iter().map(|own| json!([own["line"], own["message"]])));
    let expected = json!([
        [10, "`pass if round > 50` never fired: its `if` never held"],
        [11, "`Pray` never fired: it was refused, always as CannotAfford"],
        [13, "`Bless if round = 1` never fired: when its `if` held, it was refused, always as CannotAfford"],
        [15, "`Poke at priest` never fired: it was refused, always as OutOfRange"],
        [null, "Zap was never used"],
    ]);
    assert_eq!(json!(said), expected);
    desk(plan).run("ledger sim rules.play --exact").gives(0, "rules.play:11: `Pray` never fired");
    desk(plan)
        .run("ledger sim rules.play --trials 5 --vary priest.Health=5,6")
        .gives(0, "warning: rules.play:11: `Pray` never fired\n");
}

#[test]
fn a_first_movers_edge_and_a_cut_are_pointed_out() {
    let kinds = |plays: String, options: &str| {
        let found =
            points(&Desk::stocked().with("rules.play", plays), &format!("ledger sim rules.play {options}")).remove(0);
        Vec::from_iter(found["cautions"].as_array().unwrap().iter().map(|own| own["kind"].as_str().unwrap().to_owned()))
    };
    let mirror = format!("{}{BATTLE}", PLAYS.replace("b Fighter", "b Hero"));
    for options in ["--trials 999", "--exact"] {
        assert_eq!(kinds(format!("{mirror}  rounds unlimited\n"), options), ["first-mover"]);
        assert_eq!(kinds(format!("{mirror}  rounds 2\n  order shuffled\n"), options), ["cut-off"]);
        assert!(kinds(format!("{PLAYS}{BATTLE}  rounds unlimited\n"), options).is_empty());
    }
}

#[test]
fn a_replay_folds_what_is_empty() {
    let desk = desk(
        "  rounds 9\n  plan Priest\n    Smite at dummy if round = 1 or round = 6\n  plan Dummy\n    Poke at priest\n",
    );
    let story = desk.run("ledger sim rules.play --replay 1 --html out.html").gives(0, "").out;
    let heads = Vec::from_iter(story.lines().skip(2).filter(|line| !line.is_empty() && !line.starts_with("    ")));
    let turn = "  priest's turn starts|  priest uses Smite at dummy|  dummy does nothing";
    assert_eq!(
        heads[..heads.len() - 1].join("|"),
        format!(
            "round 1|{turn}|rounds 2 to 5|  nothing happens|round 6|{turn}|rounds 7 to 9|  nothing happens|won by nobody after 9 rounds"
        )
    );
    let page = desk.read("out.html");
    assert!(
        page.matches("class=\"frame\"").count() == 3 && page.contains("4 of 20") && page.contains("translate(3 0)"),
        "{page}"
    );
}
