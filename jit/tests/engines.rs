//! Small crowded worlds, in which every way of running orders must give the interpreter's results.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ledger_compiler::{Compiler, MemoryFiles};
use ledger_jit::{Warmup, accelerate};
use ledger_vm::{
    Batch, Bundle, Error, EventKind, Logging, Number, Order, Outcome, Point, UnitId, World, internals::VectorPath,
};

const RULES: &str = "
link team Pet
allegiance team
fact Cover
tags Fire
stat Might
stat Armor
stat Tally
pool Shield max 20 whole
pool Health max 400
pool Mana max 300 whole
damage Shield Health
status Marked
  add Armor -5
archetype Side
archetype Hero
  full Shield Health Mana
  grants Use
archetype Knight from Hero
  incoming = amount * 100 / (100 + holder.Armor)
archetype Mage from Hero
  outgoing Fire = amount + other.Might / 4
archetype Bramble from Hero
  on damaged
    give Might 1 to other
ability Use
  tags Fire
";

fn build(ability: &str) -> Bundle {
    let body: String = ability.lines().map(|line| format!("  {line}\n")).collect();
    let files = MemoryFiles::new().with("rules.ledger", format!("{RULES}{body}"));
    Bundle::load(Compiler::new(&files).catalog("rules.ledger").unwrap().into_result().unwrap().bytes()).unwrap()
}

fn populate(bundle: &Bundle, count: usize) -> (World, Vec<UnitId>) {
    let mut world = World::new(bundle, 3);
    let sides = [(); 2].map(|()| world.make(bundle.archetype("Side").unwrap()).finish().unwrap());
    let mut make = |index: usize| {
        let archetype = ["Hero", "Knight", "Mage", "Knight", "Hero", "Mage", "Bramble"][index % 7];
        (world.make(bundle.archetype(archetype).unwrap()).link(bundle.link("team").unwrap(), sides[index % 2]))
            .base(bundle.stat("Might").unwrap(), Number::from_raw(index as i64 % 13 * 12_345 - 20_000))
            .base(bundle.stat("Armor").unwrap(), index as i32 % 5 * 50 - 100)
            .at(Point::new(index as i32 % 5, index as i32 % 7))
            .finish()
            .unwrap()
    };
    let units = (0..count).map(&mut make).collect();
    (world, units)
}

/// Gives the orders in five rounds with a tick after each, and returns their outcomes, the hash and the kernels' share.
fn run(
    bundle: &Bundle,
    count: usize,
    give: impl Fn(&mut World, &[UnitId], &[UnitId], &[Number]) -> Vec<Outcome>,
) -> (Vec<Outcome>, u64, u64) {
    let (mut world, units) = populate(bundle, count);
    let column =
        |step: usize| (0..300).map(|index| units[(index * step + index / 7 * (step - 1)) % count]).collect::<Vec<_>>();
    let (actors, targets) = (column(1), column(5));
    let cover: Vec<Number> = (0..300).map(|index| Number::from(index % 3)).collect();
    let mut outcomes = Vec::new();
    for _ in 0..5 {
        outcomes.extend(give(&mut world, &actors, &targets, &cover));
        assert!(world.advance(1).is_empty());
    }
    (outcomes, world.state_hash(), world.orders_in_kernels())
}

/// Checks every engine against the interpreter, and what the listing says about lanes.
fn check(ability: &str, listed: &str) {
    let bundle = build(ability);
    let listing = bundle.listing().to_string();
    assert!(listing.contains(listed), "{listing}");
    let (usage, cover) = (bundle.ability("Use").unwrap(), bundle.fact("Cover").unwrap());
    let singly = |logging: Option<Logging>| {
        move |world: &mut World, actors: &[UnitId], targets: &[UnitId], answers: &[Number]| {
            logging.inspect(|&logging| world.set_logging(logging));
            let order = |index: usize| {
                world.order(Order::new(actors[index], usage).at(targets[index]).with_facts(&[(cover, answers[index])]))
            };
            (0..actors.len()).map(order).collect::<Result<_, _>>().unwrap()
        }
    };
    let batched = |path| {
        move |world: &mut World, actors: &[UnitId], targets: &[UnitId], answers: &[Number]| {
            let mut outcomes = Vec::new();
            world.set_vector_path(path);
            world
                .order_batch(&Batch::new(usage, actors).at_units(targets).with_fact(cover, answers), &mut outcomes)
                .unwrap();
            outcomes
        }
    };
    let native = accelerate(&bundle, Warmup::AtOnce);
    let listing = native.listing().to_string();
    assert!(!listing.contains("the JIT leaves"), "{listing}");
    for count in [3, 211] {
        let (outcomes, hash, in_kernels) = run(&bundle, count, singly(Some(Logging::Events)));
        assert!(in_kernels == 0 && outcomes.iter().any(|outcome| outcome.is_done()));
        let singles = [&bundle, &native].map(|bundle| run(bundle, count, singly(None)));
        let mut batches: Vec<_> = VectorPath::available().map(|path| run(&bundle, count, batched(path))).collect();
        batches.push(run(&native, count, batched(VectorPath::default())));
        for (engine, found) in singles.iter().chain(&batches).enumerate() {
            assert!(found.0 == outcomes && found.1 == hash, "engine {engine} differs among {count} units");
        }
        type Give<'a> = &'a dyn Fn(&mut World, &[UnitId], &[UnitId], &[Number]) -> Vec<Outcome>;
        let log = |bundle, give: Give<'_>, has_causes| {
            let events = RefCell::new(Vec::new());
            run(bundle, count, |world, actors, targets, answers| {
                world.log_only(EventKind::ALL);
                world.log_causes(has_causes);
                let outcomes = give(world, actors, targets, answers);
                events.borrow_mut().extend(world.drain_traced());
                outcomes
            });
            events.into_inner()
        };
        let (in_lanes, one_by_one) = (batched(VectorPath::default()), singly(None));
        for has_causes in [false, true] {
            let events = log(&bundle, &one_by_one, has_causes);
            assert!(log(&native, &one_by_one, has_causes) == events, "native code logs otherwise among {count} units");
            assert!(log(&bundle, &in_lanes, has_causes) == events, "a batch logs otherwise among {count} units");
        }
        if count > 3 {
            assert!(batches.iter().all(|found| (found.2 > 0) == listed.contains("run in lanes")));
        }
    }
}

#[test]
fn a_table_with_facts_ranges_costs_and_damage_rules() {
    check(
        "target one enemy within 6
requires fact(Cover, holder, target) < 2 or holder.Might > 3 else \"hidden\"
cost Mana 2.5 + holder.Might
let hit = 70 - 20 * fact(Cover, holder, target) - 4 * distance(holder, target)
outcome out of 100
  Crit below 10
    deal 2d20 * holder.Might to target past Shield
  Hit below hit
    deal 1d6 + holder.Might to target
  Miss",
        "run in lanes",
    );
}

#[test]
fn every_operation_on_numbers() {
    check(
        "target one unit
let a = holder.Might * target.Might - target.Health / holder.Might
let b = mod(a, target.Armor / 7) + sqrt(a) + abs(a) * sign(target.Might)
let c = floor(a / 3) + ceil(b * 0.3) - round(a * -1.5) + distance(point(a, b), target)
set target.Tally = if chance(a in 50) or a * 1_000_000 * a > b then c else pick(b, a, c * c * c * c, -b)",
        "run in lanes",
    );
}

#[test]
fn reads_of_what_the_order_itself_and_earlier_orders_wrote() {
    check(
        "target one unit
cost Health 3
cooldown 2 ticks
deal holder.Health / 20 + target.Mana / 50 to target
give Health target.Health / 10 to holder
take Mana 1d4 from target
fill Shield on holder",
        "run in lanes",
    );
}

#[test]
fn a_band_that_leaves_the_lanes() {
    check(
        "target one enemy
outcome of 2d6 + target.Marked
  Miss below 5
  Hit below 11
    deal 9 - target.Armor / 100 to target
  Crit
    apply Marked to target",
        "run in lanes",
    );
}

#[test]
fn a_query_with_a_table_in_it() {
    check(
        "target one unit within 5
each enemy e within 2 of target
  let force = (1d6 + holder.Might) * 3 / (1 + distance(e, target)) - e.Armor / e.Might
  outcome out of 10
    Hit below 4 + force
      deal force to e
    Miss",
        "run one order at a time: every order soon needs the interpreter",
    );
}

#[test]
fn a_table_of_very_many_bands_is_left_to_the_interpreter() {
    let bands: String = (0..3_000).map(|band| format!("  Band{band} below holder.Might\n")).collect();
    let bundle = accelerate(&build(&format!("outcome out of 9\n{bands}  Miss")), Warmup::AtOnce);
    assert_eq!(bundle.listing().to_string().matches("it is too large").count(), 2);
}

#[test]
fn a_batch_with_uneven_columns_changes_nothing() {
    let bundle = build("target one unit\ndeal 1 to target");
    let (mut world, units) = populate(&bundle, 9);
    let (hash, batch) = (world.state_hash(), Batch::new(bundle.ability("Use").unwrap(), &units).at_units(&units[1..]));
    assert_eq!(world.order_batch(&batch, &mut Vec::new()), Err(Error::UnevenBatch));
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn a_panic_in_a_facts_callback_reaches_the_caller_through_native_code() {
    let bundle = accelerate(&build("target one unit\ndeal fact(Cover, holder, target) to target"), Warmup::Ahead);
    let (mut world, units) = populate(&bundle, 2);
    world.set_fact_callback(bundle.fact("Cover").unwrap(), |_| panic!("the map is gone")).unwrap();
    let order = Order::new(units[0], bundle.ability("Use").unwrap()).at(units[1]);
    let panic = catch_unwind(AssertUnwindSafe(|| world.order(order))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"the map is gone"));
}

#[test]
fn a_function_that_becomes_native_in_mid_game_changes_nothing() {
    let bundle = build("target one unit\ndeal 1d6 to target\ngive Health 1d8 to target");
    let hashes = [bundle.clone(), accelerate(&bundle, Warmup::WhenHot)].map(|bundle| {
        let ((mut world, units), usage) = (populate(&bundle, 20), bundle.ability("Use").unwrap());
        for turn in 0..100_000 {
            // The other thread may never get to it on a busy machine.
            if turn == 50_000 {
                bundle.compile_all();
            }
            _ = world.order(Order::new(units[turn % 20], usage).at(units[turn % 19])).unwrap();
        }
        world.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
