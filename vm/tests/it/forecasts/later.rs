//! Forecasts that let time pass after the order.

use ledger_vm::{Forecaster, Fraction, Measure, Value};

use super::{Field, ratio};

const RULES: &str = "
rate 10
archetype Hero
  base MaxHealth 20
  full Health
  grants Act
status Casting
  lasts 1s
status Burning
  lasts 2s
  every 1s
    deal 1d2 to holder
ability Act
  target one enemy
  after 1 seconds of Casting
    outcome by weight
      Miss weight 1
      Hit weight 3
        after 0.5 seconds
          apply Burning to target
";

#[test]
fn the_horizon_says_how_much_of_a_cast_counts() {
    let (it, mut forecaster) = (Field::new(RULES, 2), Forecaster::new());
    let hit = Measure::Entered(it.bundle().band("Hit").unwrap());
    for (ticks, odds, beats) in
        [(0, 0, 0), (9, 0, 0), (10, 3, 0), (24, 3, 0), (25, 3, 1), (35, 3, 2), (1_000_000, 3, 2)]
    {
        forecaster.set_horizon(ticks);
        assert_eq!(forecaster.odds(&it.world, it.order(), hit), Ok(ratio(odds, 4)), "{ticks}");
        let health = forecaster.distribution(&it.world, it.order(), it.health(1)).unwrap();
        assert_eq!(health.mean(), &ratio(160 - 9 * beats, 8), "{ticks}");
    }
}

#[test]
fn what_was_waiting_happens_too_but_its_bands_are_not_the_orders() {
    let (mut it, mut forecaster) = (Field::new(&RULES.replace(" of Casting", ""), 2), Forecaster::new());
    assert!(it.world.order(it.order()).unwrap().is_done());
    it.world.advance(8);
    forecaster.set_horizon(7);
    let burning = Measure::Stacks(it.heroes[1], it.bundle().status("Burning").unwrap());
    assert_eq!(forecaster.odds(&it.world, it.order(), burning), Ok(ratio(3, 4)));
    assert!(forecaster.bands(&it.world, it.order()).unwrap().iter().all(|(_, odds)| *odds == Fraction::ZERO));
}

#[test]
fn a_casts_table_is_explained_as_it_will_be_then() {
    let table = "    outcome out of 10\n      Miss below 9 - now\n      Hit\n";
    let others = "  grants Act\n  every 0.2s\n    outcome out of 2\n      Rest below 1\n      Stir";
    let rules = RULES
        .replace("  grants Act", others)
        .replace("    outcome by weight\n      Miss weight 1\n      Hit weight 3\n", table);
    let (it, mut forecaster) = (Field::new(&rules, 2), Forecaster::new());
    assert_eq!(forecaster.explain(&it.world, it.order()), Ok(Vec::new()));
    forecaster.set_horizon(10);
    let tables = forecaster.explain(&it.world, it.order()).unwrap();
    let terms: Vec<_> = tables[0].bands[0].terms.iter().map(|term| (term.text.as_str(), term.value.whole())).collect();
    assert_eq!((tables.len(), terms), (1, vec![("9", 9), ("now", -1)]));
}

#[test]
fn a_sample_has_the_same_horizon() {
    let (it, mut forecaster) = (Field::new(RULES, 2), Forecaster::new());
    forecaster.set_horizon(35);
    let estimate = forecaster.sample(&it.world, it.order(), it.health(1), 4_000, 1).unwrap();
    assert!((estimate.mean - 17.75).abs() < 0.1, "{estimate:?}");
}

#[test]
fn the_odds_of_being_cancelled_are_known() {
    let dazed = "  before acted\n    if chance(1 in 3)\n      cancel\n    give Score 1d2 to holder\n  grants Act";
    let (it, mut forecaster) = (Field::new(&RULES.replace("  grants Act", dazed), 2), Forecaster::new());
    for ticks in [0, 20] {
        forecaster.set_horizon(ticks);
        assert_eq!(forecaster.odds(&it.world, it.order(), Measure::Cancelled), Ok(ratio(1, 3)));
    }
}

#[test]
fn an_answer_that_the_order_leaves_over_serves_no_later_block() {
    let hero = "archetype Hero\n  base MaxHealth 1\n  full Health\n  grants Act\nability Act\n  target one unit";
    let it = Field::new(&format!("{hero}\n  after 1 ticks\n    choose n from 1 to 5\n    give Score n to holder"), 2);
    let (answers, mut forecaster) =
        ([(it.bundle().question("n").unwrap(), Value::Number(5.into()))], Forecaster::new());
    forecaster.set_horizon(1);
    let order = it.order().with_answers(&answers);
    assert_eq!(forecaster.distribution(&it.world, order, it.score(0)).unwrap().mean(), &ratio(1, 1));
    assert_eq!(forecaster.sample(&it.world, order, it.score(0), 2, 0).unwrap().mean, 1.0);
}
