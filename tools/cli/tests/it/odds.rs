use serde_json::json;

use crate::desk::Desk;

/// A loop that counts its passes has no last state.
const ENDLESS: &str = "link team\nallegiance team\nstat Passes\npool Health max 2 whole\ndamage Health\narchetype Side
ability Flip\n  target one enemy\n  cooldown 1 turn\n  repeat until chance(50%)\n    give Passes 1 to holder
  if mod(holder.Passes, 2) = 1\n    deal 2 to target
ability Poke\n  target one enemy\n  cooldown 1 turn\n  give Passes 1 to holder\n  if chance(50%)\n    deal 2 to target
archetype Hero\n  full Health\n  grants Flip Poke\n";
const SIDES: &str = "catalog a.ledger\nsetup\n  make red Side\n  make blue Side\n  make a Hero with team = red
  make b Hero with team = blue\n";

#[test]
fn the_example_in_the_docs_is_what_it_prints() {
    let run = Desk::new().ledger(&["odds", "total(best(2d4, 1))", "1d20 + 5 >= 15"]).gives(0, "mean 3.125");
    assert!(include_str!("../../../../docs/commands.md").replace('\r', "").contains(&run.out), "{}", run.out);
}

#[test]
fn json_has_each_value_with_its_tails() {
    let found = Desk::new().ledger(&["odds", "total(best(4d6, 3))", "2d6 = 7", "--json"]).json();
    let (number, condition) = (&found["expressions"][0], &found["expressions"][1]);
    assert_eq!((&number["mean"]["exact"], &number["type"]), (&json!("15869/1296"), &json!("number")));
    assert!((number["deviation"].as_f64().unwrap() - 2.8468).abs() < 1e-4);
    let row = ["odds", "at_least", "at_most"].map(|field| number["values"][14][field]["exact"].as_str().unwrap());
    assert_eq!((&number["values"][14]["value"], row), (&json!(17.0), ["1/24", "25/432", "425/432"]));
    assert_eq!((&condition["mean"]["exact"], &condition["type"]), (&json!("1/6"), &json!("condition")));
}

#[test]
fn several_stand_side_by_side_and_many_values_are_grouped() {
    let run = Desk::new().run("ledger odds 2d6 1d12").gives(0, "mean 7, deviation 2.4152");
    let seven = run.out.lines().find(|line| line.starts_with(" 7")).unwrap();
    assert!(seven.contains("16.67%") && seven.contains("8.33%"), "{seven}");
    Desk::new().run("ledger odds 1d1000").gives(0, "976 to 1000     2.5%");
}

#[test]
fn a_catalog_lends_its_constants_and_formulas_as_source_or_as_a_bundle() {
    let desk = Desk::new().with("a.ledger", "const Bonus = 3\nformula _keep(dice thrown) = nth(thrown, 1) + Bonus\n");
    desk.run("ledger odds _keep(2d2) --catalog a.ledger").gives(0, "mean 4.75");
    desk.run("ledgerc build a.ledger").gives(0, "");
    desk.run("ledger odds 1d2+Bonus --catalog a.lbc").gives(0, "mean 4.5");
    desk.run("ledger odds _keep(2d2)").gives(1, "there is no formula called `_keep`");
    desk.run("ledger odds 1d2 --catalog gone.ledger").gives(2, "gone.ledger");
}

#[test]
fn a_mistake_is_shown_in_its_expression() {
    Desk::new().ledger(&["odds", "1d6", "4d6 +"]).gives(1, "1 | 4d6 +");
    Desk::new().ledger(&["odds", " "]).gives(1, "this expression is empty");
    let found = Desk::new().ledger(&["odds", "best(4d6, 3)", "--json"]).json();
    assert_eq!((&found["ok"], &found["diagnostics"][0]["code"]), (&json!(false), &json!("E0401")));
}

#[test]
fn an_expression_gets_bounds_only_when_asked() {
    let ask = |more: &[&str]| {
        Desk::new().ledger(&[&["odds", "exploding(2, 20) + exploding(2, 20) + 1d2 > 3"], more].concat())
    };
    ask(&["--forecast-steps", "600"]).gives(1, "--bounds gives sure bounds");
    ask(&["--forecast-steps", "600", "--bounds"]).gives(0, "between ");
    ask(&["--bounds"]).gives(0, "87.5%  7/8");
}

#[test]
fn an_order_gets_bounds_only_when_asked() {
    let plays = format!("{SIDES}play \"p\"\n  expect forecast a Flip at b odds(dead(b)) = 1/3\n");
    let desk = Desk::new().with("a.ledger", ENDLESS).with("a.play", plays);
    let line = "ledger forecast a.play --line 8 --forecast-states 200";
    assert!(!desk.run(line).gives(1, "TooWide").out.contains("between"));
    desk.run(&format!("{line} --bounds")).gives(0, "between 33.33% and 33.34%");
    let found = desk.run(&format!("{line} --bounds --json")).json();
    let [low, high] = ["low", "high"].map(|end| found["bounds"][0][end]["value"].as_f64().unwrap());
    assert!(low < 1.0 / 3.0 && 1.0 / 3.0 < high && high - low < 1e-9, "{found}");
}

#[test]
fn a_battle_gets_bounds_only_when_asked() {
    let plays = format!("{SIDES}battle \"b\"\n  rounds unlimited\n  plan Hero\n    Poke at first(enemy e)\n");
    let desk = Desk::new().with("a.ledger", ENDLESS).with("a.play", plays);
    let line = "ledger sim a.play --exact --forecast-states 500";
    desk.run(line).gives(1, "--bounds gives sure bounds");
    desk.run(&format!("{line} --bounds")).gives(0, "sure bounds, not exact");
    let point = &desk.run(&format!("{line} --bounds --json")).json()["battles"][0]["points"][0];
    let [low, high] = ["low", "high"].map(|end| point["sides"][0][end].as_f64().unwrap());
    assert!(point["bounds"] == true && low < 2.0 / 3.0 && 2.0 / 3.0 < high && high - low < 1e-9, "{point}");
}

#[test]
fn a_battle_with_no_last_round_lists_its_first_ones_exactly() {
    let plays = format!("{SIDES}battle \"b\"\n  rounds unlimited\n  plan Hero\n    Poke at first(enemy e)\n");
    let desk =
        Desk::new().with("a.ledger", ENDLESS.replace("give Passes 1 to holder\n  if c", "if c")).with("a.play", plays);
    desk.run("ledger sim a.play --exact").gives(0, "rounds: mean 1.33, median 1, from 1\n");
    let rounds = &desk.run("ledger sim a.play --exact --json").json()["battles"][0]["points"][0]["rounds"];
    assert_eq!((&rounds["max"], &rounds["shares"][2]), (&json!(null), &json!([3, 3.0 / 64.0])));
}

#[test]
fn a_die_that_may_explode_a_million_times_has_close_bounds() {
    Desk::new().ledger(&["odds", "exploding(6, 1000000) > 10", "--bounds"]).gives(0, "between 5.55% and 5.56%");
}
