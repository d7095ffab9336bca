use serde_json::json;

use crate::desk::{Desk, PLAYS};

#[test]
fn a_forecast_shows_bands_terms_and_each_pool_that_changes() {
    let run = Desk::stocked().run("ledger forecast rules.play --line 11").gives(0, "act a Strike at b");
    for text in ["Hit       60%  █", "+60  holder.Aim", "a.Actions  1 now, mean 0 after", "b.Health  6 now, mean 4.2"]
    {
        assert!(run.out.contains(text), "{text:?} in {}", run.out);
    }
    assert!(!run.out.contains("a.Health"));
}

#[test]
fn json_has_exact_fractions() {
    let found = Desk::stocked().run("ledger forecast rules.play --line 11 --json").json();
    assert_eq!(found["bands"][0], json!({ "band": "Hit", "odds": { "exact": "3/5", "value": 0.6 } }));
    assert_eq!(found["tables"][0]["bands"][0]["terms"], json!([{ "text": "holder.Aim", "value": 60.0 }]));
    assert_eq!((&found["pools"][1]["mean"]["exact"], &found["pools"][1]["unit"]), (&json!("21/5"), &json!("b")));
}

#[test]
fn the_world_is_as_it_is_on_that_line() {
    let desk = Desk::stocked().with("rules.play", format!("{PLAYS}  act a Strike at b\n"));
    desk.run("ledger forecast rules.play --line 13").gives(0, "refused CannotAfford");
    desk.run("ledger forecast rules.play --line 12").gives(2, "the nearest that do are 11 and 13");
}

#[test]
fn time_passes_by_the_lines_after_or_by_the_flag() {
    let catalog = "pool Health max 9\ndamage Health\nability Fuse\n  after 2s\n    deal 1d2 to holder\n\
                   archetype Hero\n  full Health\n  grants Fuse\n";
    let plays = "catalog a.ledger\nplay \"p\"\n  make a Hero\n  expect forecast a Fuse after 2s mean(a.Health) = 7.5\n  act a Fuse\n";
    let desk = Desk::stocked().with("a.ledger", catalog).with("a.play", plays);
    desk.run("ledger forecast a.play --line 4").gives(0, "a.Health  9 now, mean 7.5");
    desk.run("ledger forecast a.play --line 4 --after 19ticks").gives(0, "It changes no pool.");
    desk.run("ledger forecast a.play --line 5").gives(0, "It changes no pool.");
    let found = desk.run("ledger forecast a.play --line 5 --after 2.5s --json").json();
    assert_eq!((&found["after_ticks"], &found["pools"][0]["mean"]["exact"]), (&json!(25), &json!("15/2")));
    desk.run("ledger forecast a.play --line 5 --after 2turns").gives(2, "seconds or ticks");
}

#[test]
fn the_odds_of_a_cancel_are_shown() {
    let catalog =
        "ability Shout\narchetype Hero\n  grants Shout\n  before acted\n    if chance(1 in 4)\n      cancel\n";
    let plays = "catalog a.ledger\nplay \"p\"\n  make a Hero\n  act a Shout\n";
    let desk = Desk::stocked().with("a.ledger", catalog).with("a.play", plays);
    desk.run("ledger forecast a.play --line 4").gives(0, "cancelled 25%");
    assert_eq!(desk.run("ledger forecast a.play --line 4 --json").json()["cancelled"]["exact"], "1/4");
}

#[test]
fn stats_statuses_and_places_are_forecast_too() {
    let more = "status Dazed\n  stacks 3\n  add Aim -10 * stacks\nability Shove\n  target one enemy\n  give Size 1 to holder\n  \
                repeat 2\n    if chance(50%)\n      apply Dazed to target\n  if target.Dazed = 2\n    move target to point(4, 0)\n\
                extend archetype Hero\n  grants Shove\n";
    let plays = "catalog rules.ledger\nplay \"a shove\"\n  make red Side\n  make blue Side\n  make a Hero with team = red at 0 0\n  \
                 make b Fighter with team = blue at 1 0\n  act a Shove at b\n";
    let desk = Desk::new().with("rules.ledger", format!("{}{more}", crate::desk::RULES)).with("rules.play", plays);
    let found = desk.run("ledger forecast rules.play --line 7 --json").gives(0, "").json();
    let brief = |kind: &str, name: &str| {
        let one = |own: &serde_json::Value| {
            let values = own["values"]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| format!(" {} {}", own["value"], own["odds"]["exact"]));
            format!("{} {} {}:{}", own["unit"], own[name], own["now"], values.collect::<String>()).replace('"', "")
        };
        Vec::from_iter(found[kind].as_array().unwrap().iter().map(one))
    };
    assert_eq!(brief("stats", "stat"), ["a Size 6.0: 7.0 1", "b Aim 60.0: 40.0 1/4 50.0 1/2 60.0 1/4"]);
    assert_eq!(brief("statuses", "status"), ["b Dazed 0.0: 0.0 1/4 1.0 1/2 2.0 1/4"]);
    assert_eq!(brief("places", "unit"), ["b b [1.0,0.0]: [1.0,0.0] 3/4 [4.0,0.0] 1/4"]);
    desk.run("ledger forecast rules.play --line 7")
        .gives(0, "b.Dazed  0 stacks now, mean 1 after")
        .gives(0, "b's place  point(1, 0) now");
}
