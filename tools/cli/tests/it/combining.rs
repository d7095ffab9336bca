//! Forms of the language that meet in unusual ways.

use crate::desk::Desk;

const COMMON: &str =
    "table T \"t.csv\"\nlink team\nallegiance team\nstat Aim\npool Health max 10\ndamage Health\narchetype Side\n";
const ROWS: &str = "a,b\nx,1\ny,2\n";

fn desk(rows: &str, rules: &str, plays: &str) -> Desk {
    let desk = Desk::new().with("t.csv", rows).with("rules.ledger", format!("{rules}\n{COMMON}"));
    desk.with("rules.play", format!("catalog rules.ledger\n{plays}"))
}

#[track_caller]
fn passes(rows: &str, rules: &str, steps: &str) {
    let desk = desk(
        rows,
        &format!("archetype Hero\n  full Health\n{rules}"),
        &format!("play \"p\"\n  make a Hero\n  {steps}"),
    );
    desk.run("ledger play rules.play").gives(0, "all passing");
    desk.run("ledgerc build rules.ledger").gives(0, "");
    let plays = desk.read("rules.play").replace("rules.ledger", "rules.lbc");
    desk.with("rules.play", plays).run("ledger play rules.play").gives(0, "all passing");
}

#[test]
fn a_play_calls_what_tables_have_filled_in() {
    passes(
        ROWS,
        "routine _R(unit u)\n  for r in T\n    let n = r.B\n    give Aim n to u",
        "do _R(a)\n  expect a.Aim = 3",
    );
    passes("a,b\n1,F(3)\n2,2", "formula F(n) = n * 2\nformula _G(n) = lookup(T.B, n)", "expect _G(1) = 6");
}

#[test]
fn a_const_waits_for_those_in_a_table_that_starts_in_its_second_column() {
    passes(",a,b\n,1,10\n,Top,20", "  base Aim A\nconst A = lookup(T.B, 5)\nconst Top = 5", "expect a.Aim = 20");
}

#[test]
fn an_ability_of_an_extension_can_be_replaced() {
    let rules =
        "extend archetype Hero\n  ability Go\n    give Aim 1 to holder\nreplace ability Go\n  give Aim 2 to holder";
    passes(ROWS, rules, "act a Go\n  expect a.Aim = 2");
}

#[test]
fn an_heir_has_the_title_and_notes_that_a_play_expects() {
    passes(
        ROWS,
        "  title \"A\"\n  note icon 3\narchetype Heir from Hero",
        "expect title Heir = \"A\"\n  expect note Heir icon = 3",
    );
}

#[test]
fn a_routines_after_has_the_tags_of_the_thing_that_called_it() {
    let rules = "  incoming Fire = amount * 3\ntags Fire\nzone Hand\nroutine Soon()\n  after 1s\n    deal 1 to holder\n\
                 thing Torch\n  tags Fire\n  in Hand\n    on turn start\n      do Soon()";
    passes(ROWS, rules, "make t Torch in a.Hand\n  start turn a\n  wait 2s\n  expect a.Health = 7");
}

#[test]
fn a_formula_may_use_the_query_that_it_is_named_after() {
    passes(
        ROWS,
        "  add Aim 1\nformula count(n) = n + count(thing t)\nability Go\n  give Aim count(1) to holder",
        "expect count(2) = 2",
    );
}

#[test]
fn a_for_in_a_plan_may_hold_a_let() {
    let rules = "ability X\n  give Aim 1 to holder\nability Y\n  cooldown 1 turn\n  give Aim 2 to holder\narchetype Hero\n  full Health\n  grants X Y";
    let plays = "battle \"b\"\n  make red Side\n  make blue Side\n  make a Hero with team = red\n  make b Hero with team = blue\n  rounds 1\n  \
                 plan Hero\n    for r in T\n      let n = r.B\n      r if n > 1\n  expect mean(a.Aim) = 2";
    desk(ROWS, rules, plays).run("ledger play rules.play").gives(0, "all passing");
}

#[test]
fn odd_uses_of_tables_get_their_own_messages_or_none() {
    let check = |rows, rules| desk(rows, rules, "").run("ledger check rules.ledger");
    check("a,b\n1,1", "status S\n  every lookup(T.Nope, 1) seconds\n    deal 1 to holder")
        .gives(1, "no column called `Nope`");
    check("a,b,\nx,1,", "table U \"t.csv\"\n  name \"\"").gives(0, "all good");
    check("a,b\nx,1", "status X\nability A\n  for s in T\n    give Aim holder.s.\u{a0}left to holder")
        .gives(0, "all good");
    desk(ROWS, "", "play \"p\"\n  choose m from 1 to 3").run("ledger check rules.play").gives(1, "can't `choose`");
}

const FIGHTERS: &str = "status Strong\n  outgoing = amount * 4\nstatus Ticking\n  every 1 tick\n    give Aim 1 to holder\n\
    archetype Hero\n  full Health\n  ability Strike\n    target one enemy\n    cooldown 1 turn\n    deal 3 to target\n  \
    ability Gamble\n    choose bet from 1 to 9\n    outcome out of 10\n      Win below bet\n      Lose";
const SIDES: &str = "  make red Side\n  make blue Side\n";
const HEROES: &str = "make a Hero with team = red\n  make b Hero with team = blue\n";

fn battle(lines: &str) -> Desk {
    desk(ROWS, FIGHTERS, &format!("battle \"b\"\n{SIDES}  {HEROES}  {lines}"))
}

#[test]
fn the_median_is_reached_by_shares_that_add_up_to_just_a_half() {
    let run =
        battle("each trial\n    let n = 1d12\n  win red if round = n").run("ledger sim rules.play --exact --json");
    assert_eq!(run.json()["battles"][0]["points"][0]["rounds"]["median"], 6);
}

#[test]
fn a_wait_in_each_trial_fails_at_the_play_limit() {
    let desk = battle("apply Ticking to a\n  each trial\n    wait 2000 ticks");
    desk.run("ledger play rules.play --play-limit 1000").gives(1, "wait for less");
}

#[test]
fn sides_that_differ_in_a_status_are_no_mirror() {
    let cautions = |first: &str| {
        let run = battle(&format!("{first}\n  plan Hero\n    Strike at first(enemy e)"))
            .run("ledger sim rules.play --trials 100");
        run.out.contains("moves first")
    };
    assert_eq!(["", "apply Strong to a"].map(cautions), [true, false]);
}

#[test]
fn a_failure_names_the_unit_of_its_own_trial() {
    let trial = format!(
        "each trial\n    let n = 1d2 - 1\n    repeat n\n      make _x Side\n    {}",
        HEROES.replace("\n  ", "\n    ")
    );
    for n in 0..2 {
        let plays = format!("battle \"b\"\n{SIDES}  {trial}  plan Hero\n    Gamble if holder = a and n = {n}");
        desk(ROWS, FIGHTERS, &plays).run("ledger sim rules.play --trials 20").gives(1, " a doing 100 orders");
    }
}

#[test]
fn a_page_has_a_card_for_each_row_and_each_answer() {
    let steps = "for r in T\n    expect forecast a Gamble with bet = r.B * 4 odds(true) = 1";
    let desk = desk(ROWS, FIGHTERS, &format!("play \"p\"\n{SIDES}  {HEROES}  {steps}"));
    desk.run("ledger doc . -o site").gives(0, "all passing");
    let page = desk.read("site/rules.html");
    assert!(["40%", "80%"].iter().all(|odds| page.contains(odds)), "{page}");
}

#[test]
fn a_page_never_quotes_a_file_that_is_not_rules() {
    for (rules, catalog) in [("include \"notes.txt\"", "rules.ledger"), ("", "notes.txt")] {
        let desk =
            desk(ROWS, rules, "").with("notes.txt", "the secret plan").with("rules.play", format!("catalog {catalog}"));
        desk.run("ledger doc . -o site").gives(1, "");
        for page in std::fs::read_dir(desk.path("site")).unwrap() {
            assert!(!std::fs::read_to_string(page.unwrap().path()).unwrap().contains("secret"));
        }
    }
}

#[test]
fn bounds_leave_out_only_the_path_that_overruns() {
    let rules = "archetype Hero\n  full Health\n  ability Go\n    if chance(1%)\n      repeat 2000000\n        fill Health on holder\n    give Aim 1 to holder";
    let desk = desk(ROWS, rules, "play \"p\"\n  make a Hero\n  expect forecast a Go odds(a.Aim = 1) = TooWide");
    desk.run("ledger forecast rules.play --line 4 --bounds").gives(0, "99");
}

#[test]
fn bounds_leave_out_only_the_future_that_overruns() {
    let rules = "archetype Hero\n  full Health\n  ability Go\n    if chance(30%)\n      after 1s\n        repeat 2000\n          fill Health on holder\n    give Aim 1 to holder";
    let desk =
        desk(ROWS, rules, "play \"p\"\n  make a Hero\n  expect forecast a Go after 2s odds(a.Aim = 1) = TooWide");
    desk.run("ledger forecast rules.play --line 4 --bounds --step-limit 1000").gives(0, "70");
}

#[test]
fn no_output_takes_the_place_of_an_input_or_of_another() {
    let desk = battle("rounds 1");
    desk.run("ledger play rules.play --lcov t.csv").gives(2, "is an input");
    desk.run("ledger sim rules.play --csv out --html ./out").gives(2, "the same file");
    let desk = desk.with("notes.md", "In this folder:\n");
    desk.run("ledger check notes.md --fix").gives(1, "");
    assert_eq!([desk.read("t.csv"), desk.read("notes.md")], [ROWS, "In this folder:\n"]);
}

#[test]
fn a_sweep_sees_a_set_within_a_block() {
    battle("if true\n    set a.Aim = 5").run("ledger sim rules.play --vary a.Aim=1,2").gives(2, "line 8");
}
