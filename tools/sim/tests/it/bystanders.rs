//! Plays that must pass alone, and among so many idle units that queries go by an index.

use crate::failures;

const RULES: &str = "link team banner
allegiance team
zone Gear
stat MaxHealth
stat Seen
pool Health max MaxHealth
damage Health
archetype Side
archetype Body
  base MaxHealth 10
  full Health
";

#[track_caller]
fn passes(rules: &str, steps: &str) {
    for idle in [0, 100] {
        let setup =
            format!("setup\n  repeat {idle}\n    make _idle Body at 900 900\n  make red Side\n  make blue Side");
        let plays = format!("{setup}\nplay \"it\"\n  {steps}");
        assert_eq!(failures(&format!("{RULES}{rules}"), &plays), [""; 0], "among {idle}");
    }
}

#[test]
fn an_aura_follows_the_side_of_a_thing_that_changes_hands() {
    passes(
        "status Rallied\nthing Flag\narchetype Shrine\n  aura Rallied on unit u where u.team = holder.banner.team",
        "make a Body with team = red
  make b Body with team = blue
  make flag Flag in a.Gear
  make _shrine Shrine with banner = flag
  expect a.Rallied = 1 and b.Rallied = 0
  put flag in b.Gear
  expect a.Rallied = 0 and b.Rallied = 1
  set flag.owner = none
  expect b.Rallied = 0",
    );
}

#[test]
fn a_unit_whose_life_has_been_emptied_is_in_no_query_before_its_death_is_checked() {
    passes(
        "status Cursed
thing Idol
  in Gear
    add MaxHealth 10 - 20 * holder.Cursed
archetype Golem
  carries Idol in Gear
  full Health
archetype Heretic from Body
  starts Cursed
  before died
    set holder.Seen = count(ally u)",
        "make golem Golem with team = red
  make heretic Heretic with team = red
  make _witness Body with team = red
  put first(thing t in golem.Gear) in heretic.Gear
  expect dead(golem) and dead(heretic) and heretic.Seen = 1",
    );
}

#[test]
fn the_pace_that_a_carried_thing_lends_is_read_once_its_owner_is_whole() {
    passes(
        "thing Drum
  in Gear
    every count(ally u) + holder.Health seconds
      give Seen 1 to holder
archetype Drummer from Body
  carries Drum in Gear",
        "make a Drummer with team = red
  wait 10s
  expect a.Seen = 0
  wait 1s
  expect a.Seen = 1",
    );
}
