//! Things and questions as a game meets them: its calls, saves and patches.

use ledger_vm::{Bundle, LoadError, Number, Order, Point, Refusal, UnitId, Value, World};

use crate::skirmish::compile;

const RULES: &str = "
zone Bag ordered
zone Worn
stat Armor
stat Plating
stat Seen
pool Health max 100 whole
damage Health

thing Stone

thing Amulet
  base Plating 2
  on unit acted within 3
    give Seen 1 to holder
  in Worn
    add Armor this.Plating
    every 1s
      take Health 1 from holder

archetype Hero
  full Health
  carries Amulet, Stone in Bag
  ability Gamble
    take Health 1d20 from holder
    choose thing stake in holder.Bag
    unmake stake
";

fn start() -> (Bundle, World, UnitId, [UnitId; 2]) {
    let bundle = compile(RULES);
    let mut world = World::new(&bundle, 5);
    let hero = world.make(bundle.archetype("Hero").unwrap()).at(Point::new(0, 0)).finish().unwrap();
    let things = world.things().try_into().unwrap();
    (bundle, world, hero, things)
}

fn zone(world: &World, unit: UnitId, name: &str) -> Vec<UnitId> {
    world.zone(unit, world.bundle().zone(name).unwrap()).unwrap().collect()
}

fn stat(world: &World, unit: UnitId, name: &str) -> Number {
    world.stat(unit, world.bundle().stat(name).unwrap()).unwrap()
}

#[test]
fn a_question_changes_nothing_and_its_order_draws_the_same_again() {
    let (bundle, mut world, hero, [amulet, stone]) = start();
    let (order, before) = (Order::new(hero, bundle.ability("Gamble").unwrap()), world.state_hash());
    let mut unasked = world.clone();
    assert!(world.order(order.asking()).unwrap().is_asked());
    assert_eq!(world.state_hash(), before);
    assert_eq!(world.question().unwrap().default, Value::Unit(Some(amulet)));

    let answers = [(bundle.question("stake").unwrap(), Value::Unit(Some(stone)))];
    assert!(world.order(order.with_answers(&answers).asking()).unwrap().is_done());
    assert!(unasked.order(order.with_answers(&answers)).unwrap().is_done());
    assert_eq!((world.diff(&unasked), world.things()), (None, vec![amulet]));
    assert_eq!(world.check(order.with_this(amulet)).unwrap(), Some(Refusal::NotGranted));
}

#[test]
fn a_thing_watches_from_where_it_lies() {
    let (bundle, mut world, hero, [amulet, stone]) = start();
    let answers = [(bundle.question("stake").unwrap(), Value::Unit(Some(stone)))];
    world.set_owner(amulet, None).unwrap();
    for (x, seen) in [(4, 0), (3, 1)] {
        world.set_place(amulet, Point::new(x, 0)).unwrap();
        let gamble = Order::new(hero, bundle.ability("Gamble").unwrap()).with_answers(&answers);
        assert!(world.order(gamble).unwrap().is_done());
        assert_eq!(stat(&world, amulet, "Seen"), seen.into());
    }
}

#[test]
fn a_save_keeps_the_order_of_a_zone_and_the_clock_of_a_lent_rule() {
    let (bundle, mut world, hero, [amulet, stone]) = start();
    let worn = world.make(bundle.archetype("Amulet").unwrap()).finish().unwrap();
    world.put_first(stone, hero, bundle.zone("Bag").unwrap()).unwrap();
    world.advance(3);
    world.put(worn, hero, bundle.zone("Worn").unwrap()).unwrap();
    world.advance(4);

    let (mut loaded, _) = World::load(&bundle, &world.save()).unwrap();
    assert_eq!((zone(&loaded, hero, "Bag"), stat(&loaded, hero, "Armor")), (vec![stone, amulet], 2.into()));
    for (ticks, health) in [(5, 100), (1, 99)] {
        loaded.advance(ticks);
        assert_eq!(loaded.pool(hero, bundle.pool("Health").unwrap()).unwrap(), health.into());
    }
}

#[test]
fn a_reload_follows_changed_zones_and_lent_rules() {
    let (bundle, mut world, hero, [amulet, stone]) = start();
    let patched = |world: &World, from: &str, to: &str| {
        let mut world = world.clone();
        world.reload(&compile(&RULES.replace(from, to))).map(|_| world)
    };
    assert_eq!(zone(&patched(&world, "Bag ordered", "Bag").unwrap(), hero, "Bag"), [stone, amulet]);
    assert_eq!(stat(&patched(&world, "in Worn", "in Bag").unwrap(), hero, "Armor"), 2.into());

    world.put(amulet, hero, bundle.zone("Worn").unwrap()).unwrap();
    assert_eq!(stat(&patched(&world, "Plating 2", "Plating 7").unwrap(), hero, "Armor"), 7.into());
    let renamed = patched(&world, "Worn", "Held").unwrap();
    assert_eq!((renamed.owner(amulet).unwrap(), renamed.zone_of(amulet).unwrap()), (Some(hero), None));
    assert_eq!(stat(&renamed, hero, "Armor"), 0.into());
    assert!(matches!(patched(&world, "Stone", "Rock"), Err(LoadError::MissingArchetype { .. })));
}
