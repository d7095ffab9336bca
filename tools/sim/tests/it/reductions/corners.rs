//! Rules that would break what a reduction takes for granted, each with its odds worked out by hand.

use crate::failures;

const RULES: &str = "link team friend
allegiance team
zone Bag Gear
zone Pile ordered
stat Luck
stat Score
pool Health max 3 whole
damage Health
archetype Side
thing Coin
archetype Imp
  full Health
archetype Hero
  full Health
  grants Go
";

/// `rules` go on from the hero's. Each of the `steps` is a line of a block with this `head`.
#[track_caller]
fn holds(rules: &str, head: &str, steps: &[&str]) {
    let setup = "setup\n  make red Side\n  make blue Side\n  make a Hero with team = red at 0 0\n";
    let plays = format!("{setup}{head} \"it\"\n  {}", steps.join("\n  "));
    assert_eq!(failures(&format!("{RULES}{rules}"), &plays), [""; 0], "{rules}");
}

const COINS: &str = "repeat 2\n    make _coin Coin in a.Bag\n  make last_coin Coin in a.Bag";

#[test]
fn a_draw_before_an_order_decides_whether_its_tables_are_reached() {
    let go = "ability Go\n  repeat 2\n    outcome out of 2\n      Hit below 1\n      Miss";
    for (before, odds) in [("if chance(1 in 2)\n      cancel", "3/8"), ("deal 1d3 to holder", "1/2")] {
        holds(&format!("  before acted\n    {before}\n{go}"), "play", &[&format!("expect forecast a Go Hit = {odds}")]);
    }
}

#[test]
fn a_thing_that_is_drawn_from_an_ordered_zone_may_stand_anywhere_among_its_like() {
    let rules = "ability Go
  cooldown 1 turn
  let drawn = random(thing t in holder.Pile)
  if drawn = first(thing t in holder.Pile)
    give Score 1 to holder";
    let coins = COINS.replace("Bag", "Pile");
    holds(rules, "play", &[&coins, "expect forecast a Go mean(a.Score) = 1/3"]);
    let battle = "make _imp Imp with team = blue\n  rounds 1\n  plan Hero\n    Go";
    holds(rules, "battle", &[&coins, battle, "expect mean(a.Score) = 1/3"]);
}

#[test]
fn an_order_holds_its_target_for_the_triggers_that_follow() {
    let rules = "  on acted
    if contains(holder.Gear, other)
      give Score 1 to holder
ability Go
  target one thing
  put random(thing t in holder.Bag) in holder.Gear";
    holds(rules, "play", &[COINS, "expect forecast a Go at last_coin mean(a.Score) = 1/3"]);
}

#[test]
fn a_trigger_that_writes_to_a_thing_tells_it_from_its_like() {
    let rules = "  on damaged
    give Score 1 to other
  on damaged
    give Score random(thing t in holder.Bag).Score to holder
ability Go
  deal 1 to holder by last(thing t in holder.Bag)
  repeat 2
    give Luck 1d2 to holder";
    holds(rules, "play", &[COINS, "expect forecast a Go mean(a.Score) = 1/3"]);
    let rules = "status Bond
  on damaged
    give Score 1 to source
ability Go
  put random(thing t in holder.Bag) in holder.Gear
  deal 1d2 to holder";
    let expected = "expect forecast a Go mean(sum(thing t in a.Gear by t.Score)) = 1/3";
    holds(rules, "play", &[COINS, "apply Bond to a by last_coin", expected]);
}

#[test]
fn a_watcher_sees_only_the_like_unit_that_is_near() {
    let rules = "status Sore
archetype Whiner from Imp
  on damaged
    apply Sore to holder
archetype Nurse from Imp
  on unit received within 1
    give Score 1 to holder
ability Go
  deal 1 to random(enemy e)
  give Luck 1d2 to holder";
    let whiners = [1, 5, 9].map(|x| format!("make _at_{x} Whiner with team = blue at {x} 0")).join("\n  ");
    let nurse = "make nurse Nurse with team = red at 9 1";
    holds(rules, "play", &[&whiners, nurse, "expect forecast a Go mean(nurse.Score) = 1/3"]);
}

#[test]
fn copies_end_with_their_source_in_the_order_of_their_holders() {
    let rules = "status Mark
  lasts until source turn start
  on expired
    set holder.friend.Score = 10 * holder.friend.Score + holder.Luck
ability Go
  apply Mark to random(enemy e where e.Luck = 1) by holder.friend
  deal 9 to holder.friend";
    let steps = [
        "make witch Imp with team = red",
        "set a.friend = witch",
        "make _before Imp with team = blue, Luck = 1, friend = a",
        "make between Imp with team = blue, Luck = 2, friend = a",
        "make _after Imp with team = blue, Luck = 1, friend = a",
        "apply Mark to between by witch",
        "expect forecast a Go mean(a.Score) = 33/2 from spec: 12 or 21",
    ];
    holds(rules, "play", &steps);
}

/// With so many units and a `within`, queries go by an index of the world as it was.
#[test]
fn a_question_about_a_large_world_sees_who_has_died_or_come_near() {
    let crowd = "make imp Imp at 5 0\n  repeat 100\n    make _idle Imp at 20 0\n  set a.friend = imp";
    let (kill, fetch) = ("deal 9 to holder.friend", "move holder.friend to holder");
    let cases = [
        ("", kill, "mean(count(unit u)) = 101.5"),
        ("", kill, "odds(lowest(unit u where u != a by distance(a, u)) = imp) = 1/2"),
        ("deal 9 to imp", "revive holder.friend with 2", "mean(count(unit u where u.Luck >= imp.Luck)) = 101.5"),
        ("move imp to point(700, 0)", fetch, "mean(count(unit u within 1 of a where u.Luck >= imp.Luck)) = 1.5"),
        ("", "move holder to point(500, 500)", "mean(count(unit u within 1 of point(500, 500))) = 1/2"),
    ];
    for (step, effect, expected) in cases {
        let rules = format!("ability Go\n  if 1d2 = 1\n    {effect}\nability Sweep\n  unmake first(enemy e within 2)");
        holds(&rules, "play", &[crowd, step, &format!("expect forecast a Go {expected}")]);
    }
}

#[test]
fn a_sum_over_units_sees_a_side_that_the_order_makes() {
    let rules = "ability Go\n  if 1d2 = 1\n    make rebels Side\n    set holder.team = rebels";
    holds(rules, "play", &["expect forecast a Go mean(count(unit u where u.team = red)) = 1/2"]);
    holds(rules, "play", &["expect forecast a Go odds(count(unit u where u.team = red) = 1) = 1/2"]);
}

#[test]
fn a_sum_over_a_crowd_stays_small_when_a_thing_is_made_that_it_never_reads() {
    let rules = "ability Go\n  make _coin Coin in holder.Bag\n  each enemy e\n    give Luck 8d6 to e";
    let crowd = "repeat 20\n    make _imp Imp with team = blue";
    holds(rules, "play", &[crowd, "expect forecast a Go mean(sum(unit u by u.Luck)) = 560"]);
}

const SWING: &str = "ability Go\n  target one enemy\n  cooldown 1 turn\n  deal 1d2 to target\n";
const DUEL: &str = "make b Hero with team = blue\n  rounds 2";

/// A block that reads two lives has their spreads cut before it runs, and the battle can't end there.
#[test]
fn no_win_is_judged_between_a_timer_and_its_block() {
    let rules = format!(
        "  every 1s\n    give Score 1 to holder\n    if sum(unit u by u.Health) > 100\n      give Luck 1 to holder\n{SWING}"
    );
    let plan = "plan Hero\n    Go at first(enemy e)";
    holds(&rules, "battle", &[DUEL, "pause 1s", "win red if now >= 1", plan, "expect mean(a.Score) = 1"]);
}

#[test]
fn a_win_line_that_reads_a_life_in_one_round_never_sees_a_placeholder() {
    let win = "win blue if round = 1 and b.Health >= 5";
    let rules = SWING.replace("1d2", "1d2 - 1");
    holds(&rules, "battle", &[DUEL, win, "plan Hero\n    optimal", "expect odds(won(blue)) = 0"]);
}

#[test]
fn a_head_that_sees_the_order_of_things_tells_them_apart_in_a_list_of_options() {
    let rules = "  on turn start
    put random(thing t in holder.Bag) in holder.Gear
ability Go
  target one enemy
  requires contains(holder.Gear, first(thing t))
  deal 3 to target";
    for policy in ["random", "optimal", "best by -imp.Health"] {
        let battle = format!("make imp Imp with team = blue\n  rounds 1\n  plan Hero\n    {policy}");
        holds(rules, "battle", &[COINS, &battle, "expect odds(won(red)) = 1/3"]);
    }
}

#[test]
fn a_step_of_each_trial_holds_its_variables_through_its_triggers() {
    let rules = "  on Burn\n    unmake random(thing t in holder.Bag)\nevent Burn\nability Go";
    let each_trial = "each trial
    let coin = a
    if true
      set coin = random(thing t in a.Bag)
      raise Burn on a";
    holds(rules, "battle", &["repeat 3\n    make _coin Coin in a.Bag", each_trial, "expect odds(coin = none) = 1/3"]);
}

#[test]
fn an_order_of_turns_that_draws_a_thing_holds_it() {
    let rules = "ability Go\n  target one enemy\n  deal 3 to target";
    for zone in ["Bag", "Pile"] {
        let is_first = format!("random(thing t in a.{zone}) = first(thing t in a.{zone})");
        let order = format!("order by if holder = b then 1 else if {is_first} then 2 else 0");
        let (coins, plan) =
            (format!("repeat 3\n    make _coin Coin in a.{zone}"), "plan Hero\n    Go at first(enemy e)");
        holds(rules, "battle", &[&coins, DUEL, &order, plan, "expect odds(won(red)) = 1/3"]);
    }
}

/// The cell takes the register of a place that was drawn.
#[test]
fn paths_that_went_alike_at_one_cell_may_not_at_another() {
    let rules = "ability Go
  cooldown 1 turn
  set holder.Luck = distance(point(1d2, 0), point(1d2, 0))
  each cell c within 0
    if 1d20 + 1d20 + 1d20 > c.x
      give Score 1 to holder
  move holder to point(holder.x - 10, 0)";
    let battle = "make _imp Imp with team = blue\n  rounds 3\n  plan Hero\n    Go";
    let expected = "expect mean(a.Score) = 303/400 from sum: 3d20 is over 50, 40 and 30 in 220, 1540 and 4300 of 8000";
    holds(rules, "battle", &["move a to point(50, 0)", battle, expected]);
}

#[test]
fn blows_that_would_go_on_against_the_undying_leave_steps_for_the_living() {
    let rules = "ability Go\n  target one enemy\n  repeat 300\n    if alive(target)\n      deal 1d6 to target";
    let cast = "make red Side\n  make blue Side\n  make a Hero with team = red";
    let plays = format!("battle \"it\"\n  {cast}\n  {DUEL}\n  plan Hero\n    optimal\n  expect odds(won(red)) = 1");
    let mut limits = ledger_sim::Limits::default();
    limits.forecast = limits.forecast.steps(200_000);
    let reports = crate::suite(&format!("{RULES}{rules}"), &plays).limits(limits).run();
    assert_eq!(Vec::from_iter(reports[0].failures.iter().map(ToString::to_string)), [""; 0]);
}

#[test]
fn guesses_that_each_overrun_leave_steps_for_the_living_too() {
    let blows = (2..6).map(|depth| format!("{0}repeat 8\n{0}  if alive(target)\n", "    ".repeat(depth - 1)));
    let blows = format!("{}{}deal 1 to target", String::from_iter(blows), "    ".repeat(5));
    let rules = format!(
        "link team\nallegiance team\nstat Score\npool Health max 3 whole\ndamage Health\narchetype Side
archetype Hero\n  full Health\n  grants Go Rest\nability Rest\n  cooldown 1 turn\n  give Score 1 to holder
ability Go\n  target one enemy\n  cooldown 1 turn\n  if chance(1 in 2)\n{blows}"
    );
    let cast = "make red Side\n  make blue Side\n  make a Hero with team = red\n  make b Hero with team = blue";
    let expected = "expect odds(won(red)) = 1365/2048 from sum: 1/2 + 1/8 + … + 1/2048, for the six rounds";
    let plays = format!("battle \"it\"\n  {cast}\n  rounds 6\n  plan Hero\n    optimal\n  {expected}");
    let mut limits = ledger_sim::Limits::default();
    (limits.forecast, limits.steps) = (limits.forecast.steps(200_000), Some(1000));
    let reports = crate::suite(&rules, &plays).limits(limits).run();
    assert_eq!(Vec::from_iter(reports[0].failures.iter().map(ToString::to_string)), [""; 0]);
}
