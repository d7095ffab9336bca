//! Like things and units, in the questions that only a game can ask.

use ledger_vm::{Forecaster, Measure};

use super::{Field, ratio};

/// Two heroes with three things each, whose `Act` has this body.
fn carrying(thing: &str, body: &str) -> Field {
    let rules = "zone Bag Hand\nthing Coin\n  base Score 6\nthing Gem\narchetype Hero\n  base MaxHealth 3\n  full Health\n  grants Act";
    Field::new(&format!("{rules}\n  carries 3 {thing} in Bag\nability Act\n  target one enemy\n  {body}"), 2)
}

#[test]
fn each_of_the_like_things_that_may_be_unmade_has_its_own_odds() {
    let field = carrying("Coin", "unmake random(thing t in holder.Bag)");
    let (world, score) = (&field.world, field.bundle().stat("Score").unwrap());
    let (coins, mut forecaster) = (&world.things()[..3], Forecaster::new());
    for &coin in coins {
        let odds = forecaster.distribution(world, field.order(), Measure::Stat(coin, score)).unwrap();
        assert_eq!(*odds.mean(), ratio(4, 1));
    }
    let effects = forecaster.effects(world, field.order()).unwrap();
    assert_eq!(Vec::from_iter(effects.iter().map(|effect| effect.unit)), coins);
}

/// A forecaster lets go of its memory after an order that touches so many.
#[test]
fn effects_list_each_like_thing_after_a_wide_order() {
    let field = carrying("Coin", "unmake random(thing t in holder.Bag)\n  repeat 4_200\n    make _side Side");
    let coins = &field.world.things()[..3];
    let effects = Forecaster::new().effects(&field.world, field.order()).unwrap();
    assert_eq!(Vec::from_iter(effects.iter().map(|effect| effect.unit)), coins);
}

#[test]
fn a_forecaster_forgets_who_was_alike_in_another_world() {
    const TABLE: &str = "outcome out of 2\n    Hit below 1\n    Miss";
    let hero = "archetype Hero\n  base MaxHealth 3\n  full Health\n  grants Act\nability Act\n  target one enemy";
    let darts = "repeat 3\n    deal 1d2 to random(enemy e)\n  give Score count(enemy e) to holder";
    let (many, mut forecaster) = (Field::new(&format!("{hero}\n  {darts}"), 9), Forecaster::new());
    let few = Field::new(&format!("{hero}\n  requires count(unit u within 3) > 0\n  {TABLE}"), 2);
    forecaster.distribution(&many.world, many.order(), many.score(0)).unwrap();
    assert_eq!(forecaster.check(&few.world, few.order()), Ok(None));

    // The second world has things of another archetype in the same slots, and no two alike.
    let draw = format!("put random(thing t in holder.Bag) in holder.Hand\n  {TABLE}");
    let (coins, mut gems) = (carrying("Coin", &draw), carrying("Gem", &draw));
    let score = gems.bundle().stat("Score").unwrap();
    gems.world.things().into_iter().zip(0..).for_each(|(gem, worth)| gems.world.set_base(gem, score, worth).unwrap());
    for field in [coins, gems] {
        let hit = field.bundle().band("Hit").unwrap();
        assert_eq!(forecaster.bands(&field.world, field.order()).unwrap().get(hit), &ratio(1, 2));
    }
}
