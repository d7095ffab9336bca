//! A failure names its cause, and leaves nothing half done.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ledger_jit::{Warmup, accelerate};
use ledger_vm::*;

use crate::support::{act, bundle, hero, lines};

fn on_each_engine(rules: &str, check: impl Fn(World, UnitId)) {
    let rules = bundle(rules);
    for rules in [accelerate(&rules, Warmup::AtOnce), rules] {
        let mut world = World::new(&rules, 0);
        let hero = world.make(rules.archetype("Hero").unwrap()).finish().unwrap();
        check(world, hero);
    }
}

#[test]
fn an_overrun_names_its_rules_with_their_lines_and_counts() {
    const RULES: &str = "\
stat Count
pool Health max 1000
damage Health
ability Poke
  repeat 30
    deal 1 to holder
archetype Parent
  on damaged
    repeat 9
      give Count 1 to holder
archetype Hero from Parent
  full Health
  grants Poke
";
    on_each_engine(RULES, |mut world, hero| {
        assert!(world.last_overrun().is_none());
        world.set_step_limit(100);
        assert_eq!(act(&mut world, hero, "Poke"), Some(Refusal::Overrun));
        let overrun = world.last_overrun().unwrap();
        let costs: Vec<_> =
            overrun.rules.iter().map(|it| (&*it.name, it.line.number, it.queued, it.runs, it.steps)).collect();
        // 30 passes and 30 entries leave 40 steps, and the fifth run takes the one too many.
        assert_eq!(costs, [("`on damaged` of Parent", 8, 30, 5, 71), ("ability Poke", 4, 0, 1, 30)]);
        assert_eq!((overrun.limit, overrun.most), (Limit::Steps, 100));
        assert!(overrun.to_string().contains("Parent at line 8 was queued 30 times, ran 5 times and took 71 steps"));
    });
}

#[test]
fn long_blocks_run_out_of_work_within_their_steps() {
    let long = lines(200, |index| format!("    set holder.Count = holder.Count + {index}"));
    let rules = format!("stat Count\nability Grind\n  repeat 1000\n{long}archetype Hero\n  grants Grind\n");
    on_each_engine(&rules, |mut world, hero| {
        assert_eq!(act(&mut world, hero, "Grind"), None);
        let work = world.latest_cost()[1];
        assert!(work > 200 * 1000);
        world.set_work_limit(work);
        assert_eq!(act(&mut world, hero, "Grind"), None);
        world.set_work_limit(work - 1);
        let before = world.state_hash();
        assert_eq!((act(&mut world, hero, "Grind"), world.state_hash()), (Some(Refusal::Overrun), before));
        assert_eq!(world.last_overrun().map(|it| (it.limit, it.most)), Some((Limit::Work, work - 1)));

        let (mut forecaster, rules) = (Forecaster::new(), world.bundle().clone());
        let (order, count) = (Order::new(hero, rules.ability("Grind").unwrap()), rules.stat("Count").unwrap());
        assert_eq!(
            forecaster.distribution(&world, order, Measure::Stat(hero, count)).err(),
            Some(ForecastError::TooWide)
        );
        assert_eq!(forecaster.last_too_wide().map(|it| it.limit), Some(Limit::Work));
        let mut loaded = World::load(&rules, &world.save()).unwrap().0;
        assert_eq!(act(&mut loaded, hero, "Grind"), Some(Refusal::Overrun));
    });
}

/// None of these takes more than a step or two for all that it sets off.
#[test]
fn every_way_to_be_slow_inside_a_step_is_work() {
    let stats = lines(500, |index| format!("stat S{index} = holder.Base + {index}"));
    let many = |line: &str| lines(500, |_| format!("  {line}"));
    let statuses = lines(500, |index| format!("status T{index}"));
    let starts = lines(500, |index| format!("  starts T{index}"));
    for (declared, own, line) in [
        (stats, String::new(), "give Base 1 to holder"),
        ("stat Sum\n".to_owned(), many("add Sum holder.Base"), "give Base 1 to holder"),
        (String::new(), many("incoming = amount + holder.Base"), "deal 1 to holder"),
        (String::new(), many("on damaged Rare\n    give Base 1 to holder"), "deal 1 to holder"),
        (statuses.clone(), starts.clone(), "remove Rare from holder"),
        (statuses, starts, "make _twin Hero"),
        (String::new(), String::new(), "set holder.Base = 1000d6"),
    ] {
        let rules = format!(
            "tags Rare\nstat Base\npool Health max 1000000\ndamage Health\n{declared}ability Grind\n  repeat 100\n    {line}\n\
             archetype Hero\n  full Health\n  grants Grind\n{own}"
        );
        let (mut world, hero) = hero(&rules);
        world.set_work_limit(100 * 400);
        assert_eq!(act(&mut world, hero, "Grind"), Some(Refusal::Overrun), "{line}");
        assert_eq!(world.last_overrun().unwrap().limit, Limit::Work);
    }
}

#[test]
fn too_wide_names_the_limit_and_the_line_that_multiplied_the_states() {
    let rules = "stat A\nstat B\nability Roll\n  set holder.A = 1d2\n  set holder.B = 1d500\n  give A 1d2 + holder.B to holder\n\
                 archetype Hero\n  grants Roll\n";
    let (world, hero) = hero(rules);
    let (order, a) = (Order::new(hero, world.bundle().ability("Roll").unwrap()), world.bundle().stat("A").unwrap());
    let limits = ForecastLimits::default();
    for (limits, limit, most) in
        [(limits.states(600), Limit::ForecastStates, 600), (limits.steps(900), Limit::ForecastSteps, 900)]
    {
        let mut forecaster = Forecaster::new();
        forecaster.set_limits(limits);
        assert!(forecaster.distribution(&world, order, Measure::Stat(hero, a)).is_err());
        let why = forecaster.last_too_wide().unwrap();
        assert_eq!((why.limit, why.most, why.line.map(|it| it.number)), (limit, most, Some(5)), "{why}");
    }
}

const GUARDED: &str = "\
fact Luck
stat Count
pool Health max 100
damage Health
ability Hurt
  give Count 1d6 to holder
  deal 10 to holder
archetype Hero
  full Health
  grants Hurt
  before damaged
    if fact(Luck, holder, holder) = 0
      cancel
  every 1 tick
    give Count 1 to holder
    deal 1 to holder
";

#[test]
fn a_callback_that_panics_undoes_its_order_and_leaves_a_sound_world() {
    on_each_engine(GUARDED, |mut world, hero| {
        let (rules, mut forecaster) = (world.bundle().clone(), Forecaster::new());
        let (hurt, luck, health) =
            (rules.ability("Hurt").unwrap(), rules.fact("Luck").unwrap(), rules.pool("Health").unwrap());
        let (order, mut twin) = (Order::new(hero, hurt), world.clone());
        world.set_logging(Logging::Details);
        world.set_fact_callback(luck, |_| std::panic::resume_unwind(Box::new("no luck"))).unwrap();
        let calls: [&mut dyn FnMut(&mut World); 4] = [
            &mut |world| _ = world.order(order),
            &mut |world| _ = world.order_batch(&Batch::new(hurt, &[hero; 200]), &mut Vec::new()),
            &mut |world| _ = world.deal(hero, Damage::of(1)),
            &mut |world| _ = forecaster.distribution(world, order, Measure::Pool(hero, health)),
        ];
        for call in calls {
            let panic = catch_unwind(AssertUnwindSafe(|| call(&mut world))).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"no luck"));
            assert_eq!((world.state_hash(), world.drain_events().count()), (twin.state_hash(), 0));
        }
        assert!(world.last_overrun().is_none());

        world.clear_fact(luck).unwrap();
        assert_eq!(forecaster.distribution(&world, order, Measure::Pool(hero, health)).unwrap().mean().to_f64(), 100.0);
        [&mut world, &mut twin].into_iter().for_each(|world| assert!(world.order(order).unwrap().is_done()));
        assert_eq!((world.state_hash(), world.pool(hero, health).unwrap()), (twin.state_hash(), 100.into()));
    });
}

#[test]
fn a_panic_while_time_passes_undoes_one_block_and_the_tick_can_go_on() {
    on_each_engine(GUARDED, |mut world, _| {
        let rules = world.bundle().clone();
        let (luck, count) = (rules.fact("Luck").unwrap(), rules.stat("Count").unwrap());
        world.make(rules.archetype("Hero").unwrap()).finish().unwrap();
        world.set_fact_callback(luck, |_| std::panic::resume_unwind(Box::new(()))).unwrap();
        assert!(catch_unwind(AssertUnwindSafe(|| world.advance(1))).is_err() && world.is_mid_tick());
        world.clear_fact(luck).unwrap();
        assert!(world.advance(1).is_empty());
        let counts: Vec<_> = world.units().map(|unit| world.stat(unit, count).unwrap().whole()).collect();
        assert_eq!((world.clock(), counts), (2, vec![1, 2]));
    });
}

#[test]
fn a_rollback_keeps_the_callbacks_and_refuses_other_rules() {
    let (mut world, hero) = hero(GUARDED);
    let (snapshot, luck) = (world.clone(), world.bundle().fact("Luck").unwrap());
    world.set_fact_callback(luck, |_| Some(7.into())).unwrap();
    act(&mut world, hero, "Hurt");
    world.roll_back(&snapshot).unwrap();
    assert_eq!((world.state_hash(), world.fact(luck, hero, hero)), (snapshot.state_hash(), Ok(7.into())));

    world.reload(&bundle(GUARDED)).unwrap();
    assert_eq!(world.roll_back(&snapshot), Ok(()));
    world.reload(&bundle(&GUARDED.replace("deal 10", "deal 20"))).unwrap();
    act(&mut world, hero, "Hurt");
    let before = world.state_hash();
    assert_eq!((world.roll_back(&snapshot), world.state_hash()), (Err(Error::OtherRules), before));
}

#[test]
fn a_slice_of_time_ends_with_the_block_that_uses_up_its_work() {
    let (mut world, _) = hero(GUARDED);
    let (rules, mut slices) = (world.bundle().clone(), Vec::new());
    (1..10).for_each(|_| _ = world.make(rules.archetype("Hero").unwrap()).finish().unwrap());
    let (mut whole, block) = (world.clone(), world.clone().advance_within(1, 0).work);
    whole.advance(3);
    let mut ticks = 3;
    while slices.last().is_none_or(|_| world.is_mid_tick()) {
        let advance = world.advance_within(ticks, 6 * block + 1);
        ticks = advance.ticks_left;
        slices.push((advance.work / block, ticks, advance.is_done));
        world.reload(&rules).unwrap();
    }
    assert_eq!(slices, [(7, 2, false), (7, 1, false), (7, 0, false), (7, 0, false), (2, 0, true)]);
    assert_eq!((world.state_hash(), world.save()), (whole.state_hash(), whole.save()));
}

#[test]
fn a_value_that_is_held_at_its_limit_is_logged_and_counted_outside_the_hash() {
    const RULES: &str = "\
const Lots = 900_000_000
stat Gold
stat Worth = holder.Gold * 2
pool Bank max 1_000_000_000
pool Purse max 10
status Rich
ability Earn
  give Gold Lots to holder
  give Purse Lots * 2 to holder
  give Bank Lots * 2 to holder
  apply Rich to holder with power = 0 - Lots * 2
  set holder.x = Lots
archetype Hero
  grants Earn
";
    on_each_engine(RULES, |mut world, hero| {
        world.set_logging(Logging::Details);
        act(&mut world, hero, "Earn");
        let capped = world.drain_events().filter_map(|event| match event {
            Event::Capped { wanted, kept, line, .. } => Some((line?.number, wanted.whole() / 100_000, kept.whole())),
            _ => None,
        });
        let most = 1_000_000_000;
        assert_eq!(
            capped.collect::<Vec<_>>(),
            [(3, 18_000, most), (10, 18_000, most), (11, -18_000, -most), (12, 9_000, 100_000)]
        );
        let loaded = World::load(world.bundle(), &world.save()).unwrap().0;
        assert_eq!((world.capped_count(), loaded.capped_count(), loaded.state_hash()), (4, 0, world.state_hash()));

        world.set_work_limit(1);
        act(&mut world, hero, "Earn");
        assert_eq!(world.capped_count(), 4);
    });
}

#[test]
fn a_point_is_capped_where_it_is_used_and_not_where_it_is_only_asked() {
    const RULES: &str = "
stat Far
stat Chip
pool Health max 9
damage Health
ability Leap
  requires distance(point(0, 0), point(holder.Far, 0)) > 1
  move holder to point(holder.Far, 0)
ability Tap
  deal holder.Chip to holder
archetype Hero
  base Far 200_000
  full Health
  grants Leap Tap
  while distance(point(holder.Far, 0), point(0, 0)) > 1
    incoming = amount + 1
";
    on_each_engine(RULES, |mut world, hero| {
        for (ability, capped) in [("Tap", 0), ("Leap", 1)] {
            assert_eq!((act(&mut world, hero, ability), world.capped_count()), (None, capped), "{ability}");
        }
    });
}

#[test]
fn a_deal_is_charged_for_each_damage_pool() {
    let (pools, names) =
        (lines(500, |at| format!("pool P{at} max 1")), lines(500, |at| format!("P{at}")).replace('\n', " "));
    let rules = format!("{pools}damage {names}\nability Hit\n  deal 1 to holder\narchetype Hero\n  grants Hit\n");
    let (mut world, hero) = hero(&rules);
    assert!(act(&mut world, hero, "Hit").is_none() && world.latest_cost()[1] > 500);
}

#[test]
fn a_deal_of_nothing_takes_the_same_work_on_every_engine() {
    let tags = lines(100, |at| format!("T{at}")).replace('\n', " ");
    let rules = format!(
        "tags {tags}\nstat Chip\npool Health max 9\ndamage Health\nability Tap\n  deal 0 to holder\n  deal holder.Chip to holder\n\
         archetype Hero\n  full Health\n  grants Tap\n  tags {tags}\n  immune T0\n  outgoing = amount + 1\n  incoming = amount + 1\n"
    );
    let works = std::cell::RefCell::new(Vec::new());
    on_each_engine(&rules, |mut world, hero| {
        act(&mut world, hero, "Tap");
        works.borrow_mut().push(world.latest_cost()[1]);
    });
    assert!(works.into_inner().is_sorted_by(|a, b| a == b));
}

#[test]
fn statuses_that_are_too_much_work_to_end_one_by_one_end_at_once() {
    // Only looking through so many at the start of a turn is too much as well.
    for (lasts, counts) in [("until turn start", [1, 0, 0]), ("1 turn", [1, 1, 0]), ("1 tick", [1, 0, 1])] {
        let statuses = lines(300, |at| format!("status T{at}\n  lasts {lasts}\n  add Size 1"));
        let starts = lines(300, |at| format!("  starts T{at}"));
        let rules = format!(
            "stat Size\npool Health max Size\ndamage Health\n{statuses}archetype Hero\n  full Health\n{starts}"
        );
        let (mut world, hero) = hero(&rules);
        world.set_work_limit(400);
        let overruns = [world.start_turn(hero).unwrap(), world.end_turn(hero).unwrap(), world.advance(1)];
        assert_eq!(overruns.map(|own| own.count()), counts, "{lasts}");
        assert_eq!((world.statuses(hero).unwrap().count(), world.is_alive(hero)), (0, false));
        assert_eq!(World::load(world.bundle(), &world.save()).unwrap().0.state_hash(), world.state_hash());
    }
}

#[test]
fn a_unit_that_is_revived_in_a_tick_takes_part_in_it_unless_that_is_undone() {
    const RULES: &str = "\
link Friend
stat Count
pool Health max 9
damage Health
archetype Clock
  full Health
  every 1 tick
    give Count 1 to holder
archetype Hero
  every 1 tick
    revive holder.Friend with 1
  every 1 tick
    make clock Clock
    deal 99 to clock
    revive clock with 1
    repeat 1000
      give Count 1 to holder
";
    let (mut world, hero) = hero(RULES);
    let rules = world.bundle().clone();
    let friend = world.make(rules.archetype("Clock").unwrap()).finish().unwrap();
    world.deal(friend, Damage::of(99)).unwrap();
    world.set_step_limit(100);
    assert_eq!(world.advance(2).count(), 2);
    world.set_link(hero, rules.link("Friend").unwrap(), Some(friend)).unwrap();
    world.advance(3);
    assert_eq!((world.unit_count(), world.stat(friend, rules.stat("Count").unwrap())), (2, Ok(3.into())));
}

#[test]
fn a_forecaster_may_cross_a_catch_unwind() {
    let mut forecaster = Forecaster::new();
    assert!(catch_unwind(move || forecaster.set_limits(ForecastLimits::default())).is_ok());
}

#[test]
fn an_overrun_tells_of_no_more_work_than_there_was() {
    let (mut world, hero) =
        hero("stat Count\nability Roll\n  give Count 900d6 to holder\narchetype Hero\n  grants Roll\n");
    world.set_work_limit(100);
    act(&mut world, hero, "Roll");
    assert_eq!([world.last_overrun().unwrap().rules[0].work, world.latest_cost()[1]], [101; 2]);
}
