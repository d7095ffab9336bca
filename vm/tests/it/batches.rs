//! Batches at the edges of what the lanes assume. Each must end as its orders do one by one.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ledger_vm::{Batch, Number, Order, Outcome, UnitId, World};

use crate::skirmish::compile;

const RULES: &str = "
fact Sight
tags Loud
stat Gold
stat Armor
pool Health max 100
damage Health
status Scale
  copies per apply up to 100
  add Armor 1
  add Armor 2
  blocks Loud
archetype Hero
  full Health
  base Gold 1_000_000
  grants Use Grow
ability Grow
  outcome out of 2
    Grown
      repeat 100
        apply Scale to holder
ability Use
";

fn crowd(ability: &str, count: usize) -> (World, Vec<UnitId>) {
    let bundle = compile(&format!("{RULES}{ability}"));
    let mut world = World::new(&bundle, 1);
    let units = (0..count).map(|_| world.make(bundle.archetype("Hero").unwrap()).finish().unwrap()).collect();
    (world, units)
}

fn singly(world: &mut World, ability: &str, units: &[UnitId]) -> Vec<Outcome> {
    let ability = world.bundle().ability(ability).unwrap();
    units.iter().map(|&unit| world.order(Order::new(unit, ability)).unwrap()).collect()
}

fn together(world: &mut World, units: &[UnitId]) -> Vec<Outcome> {
    let (ability, mut outcomes) = (world.bundle().ability("Use").unwrap(), Vec::new());
    world.order_batch(&Batch::new(ability, units), &mut outcomes).unwrap();
    outcomes
}

/// Compares the two ways, and says how many of the orders were carried out.
fn done_both_ways(world: &World, units: &[UnitId]) -> usize {
    let [mut one, mut other] = [world.clone(), world.clone()];
    let outcomes = singly(&mut one, "Use", units);
    assert_eq!((&together(&mut other, units), other.diff(&one)), (&outcomes, None));
    outcomes.iter().filter(|outcome| outcome.is_done()).count()
}

#[test]
fn a_product_too_large_for_a_lane_is_still_compared() {
    for large in ["holder.Gold * holder.Gold", "holder.Gold * 100 / (holder.Health / 1_000_000)"] {
        for (test, done) in
            [(format!("{large} > 100_000 * 1_000_000"), 32), (format!("-100_000 * 1_000_000 < 0 - {large}"), 0)]
        {
            let (world, units) = crowd(&format!("  requires {test}\n  take Health 1 from holder"), 32);
            assert_eq!(done_both_ways(&world, &units), done, "{test}");
        }
    }
}

#[test]
fn an_ability_that_does_nothing_runs_in_a_large_world() {
    let (world, units) = crowd("  target self", 33_000);
    assert_eq!(done_both_ways(&world, &units[..32]), 32);
}

#[test]
fn many_copies_count_against_the_work_limit() {
    let (mut world, units) = crowd("  take Health 1 from holder", 16);
    singly(&mut world, "Grow", &units);
    let done = Vec::from_iter((1..=50).map(|hundreds| {
        world.set_work_limit(100 * hundreds);
        done_both_ways(&world, &units)
    }));
    assert_eq!([done[0], done[49]], [0, 16]);
}

#[test]
fn a_panic_after_a_lane_has_left_keeps_the_last_overrun() {
    let leaves = "  if holder.Gold = 0\n    apply Scale to holder\n    give Gold fact(Sight, holder, holder) to holder";
    let (mut world, units) = crowd(leaves, 32);
    world.set_base(units[20], world.bundle().stat("Gold").unwrap(), 0).unwrap();
    world.set_fact_callback(world.bundle().fact("Sight").unwrap(), |_| panic!("lost")).unwrap();
    world.set_step_limit(50);
    singly(&mut world, "Grow", &units[..1]);
    assert!(catch_unwind(AssertUnwindSafe(|| together(&mut world, &units))).is_err() && world.last_overrun().is_some());
}

#[test]
fn a_callbacks_panic_keeps_the_earlier_orders_and_the_last_bands() {
    let (mut world, units) = crowd("  take Health fact(Sight, holder, holder) from holder", 32);
    singly(&mut world, "Grow", &units[31..]);
    let (sight, lost) = (world.bundle().fact("Sight").unwrap(), units[20]);
    world
        .set_fact_callback(sight, move |pair| if pair.from == lost { panic!("lost") } else { Some(Number::ONE) })
        .unwrap();
    let mut expected = world.clone();
    singly(&mut expected, "Use", &units[..20]);
    let panic = catch_unwind(AssertUnwindSafe(|| together(&mut world, &units))).unwrap_err();
    assert_eq!((panic.downcast_ref(), world.diff(&expected), world.last_bands().len()), (Some(&"lost"), None, 1));
}
