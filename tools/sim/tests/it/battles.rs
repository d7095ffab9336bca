use ledger_sim::study::Sampling;

use crate::{failures, suite};

const RULES: &str = "
link team
allegiance team
stat Score
pool Health max 4
pool Actions max 100
damage Health
ability Count
  cost Actions 1
  give Score 1 to holder
ability Double
  cost Actions 1
  give Score 2 to holder
ability Infect
  target one enemy
  cost Actions 1
  apply Poisoned to target
ability Summon
  cost Actions 1
  make imp Left with team = holder.team
status Poisoned
  every 1s
    deal 4 to holder
status Doomed
  lasts 1 turn
  on removed
    deal 4 to holder
status Spiteful
  lasts 1 turn
  on turn end
    each enemy e
      deal 4 to e
archetype Side
archetype Base
  full Health
  with Actions = 1
  grants Count Double Infect Summon
archetype Left from Base
archetype Right from Base
archetype Far from Right
archetype Both from Left Right
archetype Uneven from Left Far
";

/// Lines are separated by `; `.
fn battle(archetype: &str, lines: &str) -> String {
    let units =
        format!("make red Side; make blue Side; make a {archetype} with team = red; make b Base with team = blue");
    format!("battle \"b\"; {units}; {lines}\n").replace("; ", "\n  ")
}

/// Checks an end that is certain, both by solving and by sampling.
#[track_caller]
fn ends_with(archetype: &str, lines: &str, condition: &str) {
    let expectations = format!("expect odds({condition}) = 1; expect odds({condition}) between 1 and 1 over 3");
    assert_eq!(failures(RULES, &battle(archetype, &format!("{lines}; {expectations}"))), [""; 0]);
}

#[test]
fn the_nearest_plan_is_the_fewest_generations_away_and_then_named_later() {
    let plans = "rounds 1; plan Left;   Count; plan Right;   Double";
    ends_with("Both", plans, "a.Score = 2");
    ends_with("Uneven", plans, "a.Score = 1");
}

#[test]
fn it_is_over_between_two_blocks_of_one_tick() {
    ends_with("Base", "apply Poisoned to a; apply Poisoned to b; pause 1s; rounds 1", "won(blue) and b.Health = 4");
}

#[test]
fn it_is_over_between_the_end_of_a_turn_and_its_expiries() {
    ends_with("Left", "apply Doomed to a; apply Spiteful to a; plan Left;   Count", "won(red) and alive(a)");
}

#[test]
fn a_battle_decided_by_its_steps_has_no_round() {
    ends_with("Base", "set b.Health = 0", "won(red) and round = 0");
    ends_with("Base", "set a.Health = 0; set b.Health = 0", "not won(red) and not won(blue) and round = 0");
}

#[test]
fn who_acts_is_fixed_as_the_round_starts() {
    let plans = "plan Right;   Summon; plan Left;   Count";
    ends_with("Right", &format!("rounds 1; {plans}"), "sum(unit u by u.Score) = 0");
    ends_with("Right", &format!("rounds 2; {plans}"), "sum(unit u by u.Score) = 1");
}

#[test]
fn a_turn_may_have_99_orders_but_not_100() {
    ends_with("Left", "set a.Actions = 99; plan Left;   Count", "a.Score = 99");
    let found = failures(RULES, &battle("Left", "set a.Actions = 100; plan Left;   Double if false;   Count")).concat();
    assert!(found.starts_with("Count: a turn that ends / a doing 100 orders in one turn of round 1"), "{found}");
}

#[test]
fn a_sampled_expectation_shows_what_it_found() {
    let found = failures(RULES, &battle("Base", "rounds 2; expect mean(round) between 2.01 and 3 over 10"));
    assert_eq!(
        found,
        ["expect mean(round) between 2.01 and 3 over 10: mean(round) between 2.01 and 3 / 2, over 10 battles"]
    );
}

#[test]
fn an_endless_battle_is_stopped() {
    let found = failures(RULES, &battle("Base", "rounds 1000000000")).concat();
    assert!(found.contains("a battle of at most 100,000 orders, blocks and steps"), "{found}");
}

#[test]
fn damage_outside_abilities_is_counted_under_its_status() {
    let suite = suite(RULES, &battle("Left", "pause 1s; plan Left;   Infect at b"));
    let battle = suite.prepare(&suite.file().battles[0]).unwrap();
    let findings = Sampling::new(0, 5).run(&[battle], &()).unwrap()[0].findings();
    let rows: Vec<_> = findings.abilities.iter().map(|row| (&*row.name, row.uses, row.damage, row.kills)).collect();
    assert_eq!(rows, [("Infect", 5, 0.0, 0), ("Poisoned", 0, 20.0, 5)]);
}
