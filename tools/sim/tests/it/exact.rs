//! Exact answers against seeded runs. Both take their turns by the same code, which `tests/trust` checks.

use std::collections::BTreeMap;

use ledger_sim::{
    Engine, Suite,
    battle::{Trials, trial_seed},
};
use ledger_vm::{Batch, Forecaster, Logging, Measure, Number, Order, UnitId, World};
use num_traits::{One, ToPrimitive};

use crate::{failures, suite};

const RULES: &str = "
link team
allegiance team
stat Score
stat Speed
pool Health max 5 whole
pool Actions max 1 whole
damage Health
ability Toss
  outcome out of 100
    Hit below 37
      set holder.Score = 2d3
    Miss
      set holder.Score = 0
ability Strike
  target one enemy
  cost Actions 1
  if chance(2 in 3)
    deal 1d2 to target
ability Bite
  target one enemy
  cost Actions 1
  cooldown 3s
  if chance(50%)
    apply Poisoned to target
  else
    apply Doomed to target
ability Summon
  cost Actions 1
  cooldown 100 turns
  if chance(50%)
    make imp Fighter with team = holder.team, Health = 1
ability Melee
  target one enemy
  cost Actions 1
  let best = max(1d6, 1d6, 1d6)
  let guard = max(1d6, 1d6) + target.Health - holder.Health
  if best > guard
    deal 2 to target
  if best = 6 and target.Health < 3
    deal 1 to holder
status Poisoned
  lasts 25 ticks
  every 7 ticks
    if chance(1 in 3)
      deal 1 to holder
status Doomed
  lasts 1 turn
  on removed
    deal 1d2 - 1 to holder
status Stubborn
  before died
    if chance(1 in 3)
      cancel
  on turn end
    take Health 1 from holder
archetype Side
archetype Fighter
  full Health
  grants Toss Strike Bite Summon Melee
  on turn start
    fill Actions on holder
archetype Troll from Fighter
  every 3s
    give Health 1d2 - 1 to holder
";

const SETUP: &str = "
setup
  make red Side
  make blue Side
  make a Fighter with team = red
";

/// Pearson's test, with rare cells pooled. The bar is 4.5 standard deviations by Wilson and Hilferty's approximation.
#[track_caller]
fn assert_fits<K: Ord>(odds: &BTreeMap<K, f64>, seen: impl Iterator<Item = K>, what: &str) {
    let mut counts = BTreeMap::new();
    seen.for_each(|key| *counts.entry(key).or_insert(0.0) += 1.0);
    assert!(counts.keys().all(|key| odds.contains_key(key)), "{what}: the impossible happened");
    let (total, mut cells): (f64, _) = (counts.values().sum(), vec![(0.0, 0.0)]);
    for (key, odds) in odds {
        let cell = (odds * total, counts.get(key).copied().unwrap_or(0.0));
        if cell.0 < 8.0 { cells[0] = (cells[0].0 + cell.0, cells[0].1 + cell.1) } else { cells.push(cell) }
    }
    cells.retain(|cell| cell.0 >= 2.0);
    let chi: f64 = cells.iter().map(|(expected, found)| (found - expected).powi(2) / expected).sum();
    let freedom = cells.len() as f64 - 1.0;
    let spread = 2.0 / (9.0 * freedom);
    assert!(((chi / freedom).cbrt() - 1.0 + spread) / spread.sqrt() < 4.5, "{what}: {chi} on {freedom} degrees");
}

#[test]
fn seeded_orders_fit_their_forecast_on_each_engine_and_neighbours_are_unrelated() {
    const SIDE: usize = 64;
    let file = suite(RULES, "play \"none\"\n  expect true").file().clone();
    for (engine, is_batch) in [(Engine::Interpreter, false), (Engine::Interpreter, true), (Engine::Jit, true)] {
        let bundle = Suite::new(file.clone(), engine).unwrap().bundle().clone();
        let (toss, score) = (bundle.ability("Toss").unwrap(), bundle.stat("Score").unwrap());
        let crowd = |seed: usize| -> (World, Vec<UnitId>) {
            let (mut world, fighter) = (World::new(&bundle, seed as u64), bundle.archetype("Fighter").unwrap());
            let units = (0..SIDE).map(|_| world.make(fighter).finish().unwrap()).collect();
            (world, units)
        };
        let (world, units) = crowd(0);
        let forecast =
            Forecaster::new().distribution(&world, Order::new(units[0], toss), Measure::Stat(units[0], score));
        let odds: BTreeMap<Number, f64> =
            forecast.unwrap().iter().map(|(value, odds)| (value, odds.to_f64())).collect();
        let twice = odds.iter().flat_map(|(a, p)| odds.iter().map(move |(b, q)| ((*a, *b), p * q))).collect();

        let toss_twice = |(mut world, units): (World, Vec<UnitId>)| {
            [(); 2].map(|()| -> Vec<Number> {
                if is_batch {
                    world.order_batch(&Batch::new(toss, &units), &mut Vec::new()).unwrap();
                } else {
                    units.iter().for_each(|&unit| assert!(world.order(Order::new(unit, toss)).unwrap().is_done()));
                }
                units.iter().map(|&unit| world.stat(unit, score).unwrap()).collect()
            })
        };
        let scores: Vec<_> = (0..SIDE).map(crowd).map(toss_twice).collect();
        assert_fits(&odds, scores.iter().flatten().flatten().copied(), &format!("{engine:?}"));
        // The offsets of seed, toss and unit; the last would catch a generator that adds seed and unit.
        for offset in [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 0, SIDE - 1)] {
            let places = (0..SIDE).step_by(2).flat_map(|seed| (0..SIDE).step_by(2).map(move |unit| (seed, unit)));
            let pair = |(seed, unit): (usize, usize)| {
                (scores[seed][0][unit], scores[seed + offset.0][offset.1][(unit + offset.2) % SIDE])
            };
            assert_fits(&twice, places.map(pair), &format!("{engine:?}, {offset:?} apart"));
        }
    }
}

#[test]
fn sampled_battles_fit_their_solutions() {
    let strike = "  plan Fighter\n    Strike at lowest(enemy e by e.Health)";
    let first = |line: &str| strike.replace("Fighter\n", &format!("Fighter\n    {line}\n"));
    for (steps, plan) in [
        ("make b Fighter with team = blue", strike.to_owned()),
        ("make b Fighter with team = blue, Speed = 3\n  order by 1d20 + holder.Speed", strike.to_owned()),
        ("make b Troll with team = blue\n  pause 1.1s\n  rounds 5", first("Bite at lowest(enemy e by 0)")),
        ("make b Fighter with team = blue, Health = 3\n  rounds 6", first("Summon if round = 2")),
        ("make b Fighter with team = blue\n  apply Stubborn to b\n  rounds 6", first("Melee at b")),
        ("make b Troll with team = blue\n  rounds 8", first("Melee at lowest(enemy e by 0)")),
    ] {
        let suite = suite(RULES, &format!("{SETUP}battle \"it\"\n  {steps}\n{plan}"));
        let battle = suite.prepare(&suite.file().battles[0]).unwrap();
        let ends = battle.solve().unwrap().ends;
        assert!(ends.iter().map(|end| &end.1).sum::<ledger_sim::matching::BigRational>().is_one(), "{steps}");
        let odds = ends.iter().map(|(end, odds)| ((end.rounds, end.winner), odds.to_f64().unwrap())).collect();
        let mut trials = Trials::new(&battle, Logging::Off);
        let played = (0..3000).map(|trial| trials.play(trial_seed(0, trial)).unwrap());
        assert_fits(&odds, played.map(|end| (end.rounds, end.winner)), steps);
    }
}

#[test]
fn initiative_is_exact_with_ties_and_with_ten_billion_throws() {
    let battles = "
battle \"a tie goes to the earlier unit\"
  make b Fighter with team = blue, Health = 1
  set a.Health = 1
  rounds 1
  order by 1d20
  plan Fighter
    Strike at lowest(enemy e by 0)
  expect odds(won(red)) = 41/90 from sum: 21/40 x 2/3 + 19/40 x 1/3 x 2/3
battle \"the last of five goes first, and only the first strikes\"
  repeat 3
    make r Fighter with team = red
  make b Fighter with team = blue
  rounds 1
  order by 1d100
  plan Fighter
    Strike at a if count(ally u where u.Actions = 0) + count(enemy u where u.Actions = 0) = 4
  expect odds(a.Health < 5) = 1950333330/15000000000 from sum: 2/3 of the sum of k^4 for k below 100, over 100^5
";
    assert_eq!(failures(RULES, &format!("{SETUP}{battles}")), [""; 0]);
}

#[test]
fn a_battle_that_is_too_wide_says_so() {
    let rules = RULES.replace("2d3", "1d1000000");
    let battle = "battle \"it\"\n  make b Fighter with team = blue\n  plan Fighter\n    Toss\n  expect mean(round) = 1";
    let found = failures(&rules, &format!("{SETUP}{battle}"));
    assert!(matches!(&found[..], [only] if only.contains("/ TooWide")), "{found:?}");
}
