//! The ready opponent.

use std::collections::BTreeSet;

use ledger_vm::{Measure, Number, Opponent, UnitId, World};

use crate::skirmish::compile;

const RULES: &str = "
link team
allegiance team
stat Gold
pool Health max 30 whole
pool Actions max 1 whole
damage Health
archetype Side
status Poisoned
  on turn end
    deal 3 to holder
archetype Dummy
  full Health
archetype Rogue from Dummy
  full Actions
  on turn start
    fill Actions on holder
  ability Stab
    target one unit
    cost Actions 1
    deal 1d4 to target
  ability Poison
    target one enemy
    cost Actions 1
    apply Poisoned to target
  ability Shoot
    target one enemy
    cost Actions 1
    after 2 ticks
      deal 3 to target
  ability Steal
    cost Actions 1
    give Gold 1 to holder
";

fn duel(seed: u64) -> (World, UnitId) {
    let bundle = compile(RULES);
    let (mut world, team) = (World::new(&bundle, seed), bundle.link("team").unwrap());
    let [rogue, _] = ["Rogue", "Dummy"].map(|name| {
        let [side, unit] = ["Side", name].map(|name| world.make(bundle.archetype(name).unwrap()).finish().unwrap());
        world.set_link(unit, team, Some(side)).unwrap();
        unit
    });
    (world, rogue)
}

fn pick(opponent: &mut Opponent, (world, unit): &(World, UnitId)) -> String {
    let offer = opponent.choose(world, *unit).unwrap();
    assert!(offer.as_ref().is_none_or(|offer| world.check(offer.order()) == Ok(None)));
    offer.map_or("pass", |offer| world.bundle().name(offer.ability).unwrap()).to_owned()
}

#[test]
fn best_looks_as_far_as_its_horizon_and_a_search_further() {
    let (duel, mut best) = (duel(0), Opponent::best(100_000, 0));
    assert_eq!(pick(&mut best, &duel), "Stab");
    best.set_rounds(1, 2);
    assert_eq!(pick(&mut best, &duel), "Shoot");
    assert_eq!(pick(&mut Opponent::best(1, 0), &duel), "Stab", "it samples what it can't forecast");
    let mut search = Opponent::search(600, 0);
    search.set_rounds(4, 0);
    assert_eq!(pick(&mut search, &duel), "Poison");
}

#[test]
fn a_goal_replaces_life_and_may_be_best_served_by_passing() {
    let (duel, mut best) = (duel(0), Opponent::best(100_000, 0));
    let gold = Measure::Stat(duel.1, duel.0.bundle().stat("Gold").unwrap());
    for (weight, wanted) in [(1, "Steal"), (-1, "pass")] {
        best.set_goal(&[(gold, Number::from(weight))]);
        assert_eq!(pick(&mut best, &duel), wanted);
    }
}

#[test]
fn its_draws_are_its_own() {
    let picks = |mut opponent: Opponent, seed| {
        let duel = duel(seed);
        Vec::from_iter((0..40).map(|_| pick(&mut opponent, &duel)))
    };
    assert_eq!(picks(Opponent::search(8, 1), 1), picks(Opponent::search(8, 1), 2));
    assert_eq!(BTreeSet::from_iter(picks(Opponent::random(1), 1)).len(), 4);
}
