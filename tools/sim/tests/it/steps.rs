use crate::{failures, suite};

const RULES: &str = "
fact Sight
stat Score
pool Health max 5
damage Health
ability Toss
  outcome out of 3
    Low below 1
    High
      give Score 1 to holder
ability Poke
  target one unit
  requires fact(Sight, holder, target) > 0 else \"unseen\"
ability Spin
  give Score 1d6 to holder
  repeat 1001
    give Score roll(1000, 1) to holder
status Ticking
  every 1 tick
    give Score 1 to holder
status Stuck
  on turn start
    repeat 1001
      give Score roll(1000, 1) to holder
archetype Hero
  full Health
  grants Toss Poke Spin
archetype Clock from Hero
  every 1 tick
    give Score 1 to holder
";

fn plays(steps: &str) -> String {
    format!("setup\n  make a Hero\n  make b Hero\nplay \"p\"\n  {}\n", steps.replace("; ", "\n  "))
}

/// Steps are separated by `; `. The first is on line 6.
#[track_caller]
fn check(steps: &str, expected: &[&str]) {
    assert_eq!(failures(RULES, &plays(steps)), expected);
}

#[test]
fn a_refusal_fails_unless_the_very_next_step_expects_it() {
    let failure = ["act a Poke at b: done / refused Requirement \"unseen\""];
    check("act a Poke at b; expect refused Requirement; expect refused Requirement \"unseen\"", &[]);
    check("act a Poke at b", &failure);
    check("act a Poke at b; expect true; expect refused Requirement", &failure);
    check("draws 0; act a Toss; expect refused Dead", &["expect refused Dead: refused Dead / done, with outcome Low"]);
}

#[test]
fn none_is_a_dead_actor_a_missing_target_and_no_part_of_a_fact() {
    check("let n = lowest(unit u where false by 0); act n Toss; expect refused Dead", &[]);
    check("unmake b; act a Poke at b; expect refused BadTarget; start turn b; end turn b", &[]);
    check("make c Hero; unmake c; fact Sight a c 1; expect fact(Sight, a, b) = 0", &[]);
}

#[test]
fn an_order_in_a_block_is_not_the_last_order() {
    let failure = "expect done: done / no order yet; only an `act` directly in the play counts";
    check("if true;   act a Toss; expect done", &[failure]);
}

#[test]
fn a_play_goes_on_after_an_expectation_and_shows_each_side() {
    check(
        "expect a.Health > 0 and a.Health < b.Health; expect a = b; expect lowest(unit u by 0) = b",
        &[
            "expect a.Health > 0 and a.Health < b.Health: a.Health < b.Health / a.Health is 5 and b.Health is 5",
            "expect a = b: a = b / false",
            "expect lowest(unit u by 0) = b: lowest(unit u by 0) = b / lowest(unit u by 0) is a",
        ],
    );
}

#[test]
fn draws_must_fit_and_be_used() {
    check("draws 3; act a Toss", &["act a Toss: a draw from 0 to 2 / 3, given on line 6"]);
    check("draws 1; draws 2 0; act a Toss", &["draws 2 0: every draw to be used / 2 draws unused at the end: 2 and 0"]);
    check("draws 0; seed 5; act a Toss; expect outcome Low", &[]);
    // The 0 doesn't fit the die of an order that is undone, so it is still there for the next.
    check("draws 0; act a Spin; expect refused Overrun; act a Toss; expect outcome Low", &[]);
}

#[test]
fn forecasts_match_exactly_or_to_the_digits_written() {
    check("expect forecast a Toss Low = 2/6; expect forecast a Toss mean(a.Score) ~ 0.67", &[]);
    check(
        "expect forecast a Toss Low = 33.33%",
        &["expect forecast a Toss Low = 33.33%: Low = 33.33% / 1/3, about 33.3333%"],
    );
    check("expect forecast a Toss Low ~ 0.30", &["expect forecast a Toss Low ~ 0.30: Low ~ 0.30 / 1/3, about 0.3333"]);
    check("expect forecast a Poke at b refused Requirement \"unseen\"", &[]);
    let found = |steps: &str| failures(RULES, &plays(steps)).concat();
    assert!(found("expect forecast a Poke at b odds(true) = 1").ends_with("refused Requirement \"unseen\""));
    assert!(found("expect forecast a Toss refused Dead").ends_with("an order that passes its checks"));
    assert!(found("expect forecast a Spin odds(true) = 1").contains("/ TooWide"));
}

#[test]
fn an_overrun_outside_an_order_fails() {
    let failure = "start turn a: at most 1,000,000 steps, triggers included / an Overrun: a block of a took more";
    check("apply Stuck to a; start turn a", &[failure]);
}

#[test]
fn a_wait_is_bounded_by_what_it_sets_off() {
    check("wait 1000000000s; apply Ticking to a; wait 0.25s; wait -1 ticks; expect a.Score = 3", &[]);
    check("make c Clock; set c.Health = 0; wait 1000000000s", &[]);
    let found = failures(RULES, &plays("apply Ticking to a; wait 1000000000s")).concat();
    assert!(found.contains("a wait that sets off at most 100,000 blocks and steps"), "{found}");
}

#[test]
fn a_play_can_be_stopped_at_an_order() {
    let suite = suite(RULES, &plays("set a.Score = 4; expect false; act a Poke at b; act a Toss"));
    assert_eq!(suite.order_lines(), [8, 9]);
    let moment = suite.moment(8).unwrap().unwrap();
    let (actor, score) = (moment.order.actor(), suite.bundle().stat("Score").unwrap());
    assert_eq!((moment.names.unit(actor), moment.world.stat(actor, score).unwrap()), ("a", 4.into()));
    assert!(suite.moment(7).unwrap().is_none());
    assert_eq!(suite.moment(9).unwrap_err().span.line(), 8);
}

const SPELLS: &str = "
event Blessed(size, unit giver)
status Muted
  before acted
    cancel
status Marked
  copies per source
  lasts until source turn end
ability Pray
  raise Blessed on holder with size = 2
  apply Marked to holder
  after 1s
    remove Marked from holder
archetype Hero
  grants Pray
";

#[test]
fn a_cancelled_order_is_neither_done_nor_refused() {
    let found = |steps: &str| failures(SPELLS, &plays(steps));
    assert_eq!(found("apply Muted to a; act a Pray; expect cancelled; act a Pray"), [""; 0]);
    assert_eq!(
        found("apply Muted to a; act a Pray; expect done; expect refused Blocked; act b Pray; expect cancelled"),
        [
            "expect done: done / cancelled by a `before acted` block",
            "expect refused Blocked: refused Blocked / cancelled by a `before acted` block",
            "expect cancelled: cancelled / done, with no outcome",
        ]
    );
}

#[test]
fn a_trace_tells_of_events_waits_copies_and_cancelled_orders() {
    let reports = suite(SPELLS, &plays("act a Pray; wait 1s; apply Muted to a; act a Pray")).traced(true).run();
    let told: Vec<&str> = reports[0].trace[2..].iter().flat_map(|step| &step.events).map(String::as_str).collect();
    let expected = [
        "a uses Pray",
        "Blessed is raised on a by a with size = 2, giver = none",
        "a gains Marked from a",
        "a's Marked lasts until its source's turn ends",
        "`after` of Pray (t.ledger:12) will run for a in 10 ticks",
        "a loses Marked from a",
        "a gains Muted",
        "a uses Pray",
        "a's Pray is cancelled",
    ];
    assert_eq!(told, expected);
}
