//! The promises of the public API: handles, ids, threads, copies and the event log.

use std::thread;

use ledger_vm::{
    Bundle, Damage, Dose, Error, Event, Kind, Logging, Number, Order, Point, Refusal, Target, UnitId, World,
};

use crate::skirmish::{Skirmish, edited};

/// The errors of every call that takes a unit.
fn errors_about(world: &mut World, unit: UnitId, other: UnitId, ids: &Bundle) -> Vec<Option<Error>> {
    let (aim, health, friend) = (ids.stat("Aim").unwrap(), ids.pool("Health").unwrap(), ids.link("friend").unwrap());
    let (alert, rally, cover) =
        (ids.status("Alert").unwrap(), ids.ability("Rally").unwrap(), ids.fact("Cover").unwrap());
    let (fire, soldier) = (ids.tag("Fire").unwrap(), ids.archetype("Soldier").unwrap());
    vec![
        world.stat(unit, aim).err(),
        world.base(unit, aim).err(),
        world.pool(unit, health).err(),
        world.pool_max(unit, health).err(),
        world.link(unit, friend).err(),
        world.has_tag(unit, fire).err(),
        world.stacks(unit, alert).err(),
        world.cooldown(unit, rally).err(),
        world.fact(cover, other, unit).err(),
        world.set_base(unit, aim, 1).err(),
        world.set_pool(unit, health, 1).err(),
        world.set_link(unit, friend, None).err(),
        world.set_link(other, friend, Some(unit)).err(),
        world.set_fact(cover, unit, None, 1).err(),
        world.apply(unit, Dose::of(alert)).err(),
        world.apply(other, Dose::of(alert).by(unit)).err(),
        world.remove(unit, alert).err(),
        world.deal(unit, Damage::of(1).tagged(&[fire])).err(),
        world.deal(other, Damage::of(1).tagged(&[fire]).by(unit)).err(),
        world.reset_cooldown(unit, rally).err(),
        world.make(soldier).link(friend, unit).finish().err(),
    ]
}

#[test]
fn a_stale_handle_is_an_error_even_once_its_slot_is_used_again() {
    let mut it = Skirmish::new();
    let (bundle, a, stale) = (it.world.bundle().clone(), it.a, it.b);
    it.world.unmake(stale).unwrap();
    let successor = it.recruit();
    assert_eq!(successor.to_bits() as u32, stale.to_bits() as u32, "the test needs the slot to be used again");
    let (made_up, of_another_world) = (UnitId::from_bits(u64::MAX).unwrap(), Skirmish::of(&bundle, 8).a);

    let before = it.world.state_hash();
    for unit in [stale, made_up, of_another_world] {
        let world = &mut it.world;
        let mut errors = errors_about(world, unit, a, &bundle);
        errors.extend([world.place(unit).err(), world.side(unit).err(), world.archetype(unit).err()]);
        errors.extend([world.statuses(unit).err(), world.abilities(unit).err()]);
        errors.extend([world.set_place(unit, None).err(), world.revive(unit, 1).err(), world.unmake(unit).err()]);
        errors.extend([world.start_turn(unit).err(), world.end_turn(unit).err()]);
        assert!(errors.iter().all(|error| *error == Some(Error::StaleUnit(unit))), "{errors:?}");
        assert!(!world.contains(unit) && !world.is_alive(unit));
        assert_eq!(it.order(unit, "Ignite", a).refusal(), Some(Refusal::Dead));
        assert_eq!(it.order(a, "Ignite", unit).refusal(), Some(Refusal::BadTarget));
    }
    assert_eq!(it.world.state_hash(), before);
}

#[test]
fn an_id_of_a_bundle_with_other_names_is_an_error() {
    let Skirmish { mut world, a, b, .. } = Skirmish::new();
    let (foreign, before) = (edited(&[("stat Speed", "stat Luck\nstat Speed")]), world.state_hash());
    let errors = errors_about(&mut world, a, b, &foreign);
    assert!(errors.iter().all(|error| matches!(error, Some(Error::ForeignId(_)))), "{errors:?}");
    let rally = foreign.ability("Rally").unwrap();
    assert_eq!(world.order(Order::new(a, rally)), Err(Error::ForeignId(Kind::Ability)));
    assert_eq!(world.bundle().name(rally), Err(Error::ForeignId(Kind::Ability)));
    assert_eq!(world.state_hash(), before);
}

#[test]
fn ids_outlive_a_change_of_numbers() {
    let Skirmish { mut world, a, .. } = Skirmish::new();
    let aim = world.bundle().stat("Aim").unwrap();
    world.reload(&edited(&[("base Aim 70", "base Aim 71")])).unwrap();
    assert_eq!(world.stat(a, aim), Ok(71.into()));
}

#[test]
fn an_unknown_name_is_an_error_that_repeats_it() {
    let error = Skirmish::new().world.bundle().ability("shoot").unwrap_err();
    assert_eq!(error.to_string(), "the bundle has no ability named `shoot`");
}

#[test]
fn worlds_move_between_threads_and_share_a_bundle() {
    let bundle = edited(&[]);
    let fight = |seed| {
        let mut it = Skirmish::of(&bundle, seed);
        (0..4).for_each(|_| assert!(it.order(it.a, "Shoot", it.c).is_done()));
        it.world
    };
    let worlds =
        thread::scope(|scope| [1, 1, 2].map(|seed| scope.spawn(move || fight(seed))).map(|it| it.join().unwrap()));
    assert_eq!(worlds[0].diff(&worlds[1]), None);
    let shared = &worlds[2];
    assert_eq!(thread::scope(|scope| scope.spawn(|| shared.diff(&fight(2))).join().unwrap()), None);
    assert_ne!(worlds[0].state_hash(), worlds[2].state_hash());
}

#[test]
fn a_rollback_undoes_everything_and_replays_the_same() {
    let mut it = Skirmish::under_way();
    let kept = it.world.clone();
    let play_on = |it: &mut Skirmish| {
        let recruit = it.recruit();
        it.world.unmake(it.b).unwrap();
        it.world.advance(40);
        (recruit, it.order(it.a, "Ignite", it.c), it.world.state_hash())
    };
    let first = play_on(&mut it);
    it.world.clone_from(&kept);
    assert_eq!(it.world.diff(&kept), None);
    assert!(it.world.contains(it.b) && !it.world.contains(first.0));
    assert_eq!(play_on(&mut it), first);
}

#[test]
fn an_orders_facts_win_over_a_callback_and_that_over_the_table() {
    let Skirmish { mut world, a, b, c } = Skirmish::new();
    let bundle = world.bundle().clone();
    let (sight, shoot) = (bundle.fact("Sight").unwrap(), bundle.ability("Shoot").unwrap());
    world.set_fact_callback(sight, |pair| (pair.from_place == Some(Point::new(0, 0))).then_some(Number::ZERO)).unwrap();
    let Some(Refusal::Requirement(reason)) = world.order(Order::new(a, shoot).at(c)).unwrap().refusal() else {
        panic!("the callback hides the target");
    };
    assert_eq!(bundle.reason(reason), Some("no line of sight"));
    assert!(world.order(Order::new(b, shoot).at(c)).unwrap().is_done());
    assert!(world.order(Order::new(a, shoot).at(c).with_facts(&[(sight, Number::ONE)])).unwrap().is_done());
}

#[test]
fn the_log_tells_what_happened_in_order() {
    let mut it = Skirmish::new();
    let (bundle, a, c) = (it.world.bundle().clone(), it.a, it.c);
    it.world.set_pool(c, bundle.pool("Health").unwrap(), 1).unwrap();
    assert_eq!(it.world.drain_events().len(), 0, "the log is off by default");

    it.world.set_logging(Logging::Events);
    assert!(!it.order(a, "Ignite", Target::Nothing).is_done());
    assert!(it.order(a, "Ignite", c).is_done());
    it.world.advance(10);
    let (burning, fire) = (bundle.status("Burning").unwrap(), bundle.tag("Fire").unwrap());
    let events: Vec<Event> = it.world.drain_events().collect();
    let [
        Event::Ordered { actor, target, .. },
        Event::Applied { status: applied, source, .. },
        Event::PoolChanged { to: Number::ZERO, .. },
        Event::Damaged { victim, dealer, amount: Number::ONE, tags, .. },
        Event::Died { killer, .. },
        Event::Removed { status: removed, .. },
    ] = &events[..]
    else {
        panic!("{events:#?}");
    };
    assert_eq!((*actor, *target, *victim), (a, Target::Unit(c), c));
    assert_eq!(([*source, *dealer, *killer], [*applied, *removed]), ([Some(a); 3], [burning; 2]));
    assert!(tags.contains(fire));
    assert_eq!(it.world.drain_events().len(), 0);
}

#[test]
fn events_that_wait_in_the_log_outlast_a_reload() {
    let [mut drained, mut reloaded] = [(); 2].map(|()| Skirmish::new());
    for it in [&mut drained, &mut reloaded] {
        it.world.set_logging(Logging::Events);
        assert!(it.order(it.a, "Ignite", it.c).is_done());
        it.world.advance(10);
    }
    reloaded.world.reload(&edited(&[("tags Fire\nstat", "tags Ice Fire\nstat")])).unwrap();
    let expected: Vec<Event> = drained.world.drain_events().collect();
    assert!(expected.len() > 2);
    assert_eq!(reloaded.world.drain_events().collect::<Vec<_>>(), expected);
}

/// A world of up to 64 slots keeps its sides as bits, and a larger one doesn't.
#[test]
fn queries_find_the_same_units_as_a_world_grows_and_shrinks() {
    let mut it = Skirmish::new();
    let bundle = it.world.bundle().clone();
    let (team, rally) = (bundle.link("team").unwrap(), bundle.ability("Rally").unwrap());
    let red = it.world.link(it.a, team).unwrap();
    let mut allies = vec![it.a, it.b];
    for round in 0..140 {
        if round < 70 {
            allies.push(it.recruit());
            it.world.set_link(allies[round + 2], team, red).unwrap();
            it.world.set_place(allies[round + 2], Some(Point::new(1, 1))).unwrap();
        } else {
            it.world.unmake(allies.remove(2)).unwrap();
        }
        let mut rallied = it.clone();
        assert!(rallied.world.order(Order::new(it.a, rally)).unwrap().is_done());
        let inspired = rallied.world.units().filter(|&unit| rallied.read(unit, "Inspired") == 1);
        assert_eq!(inspired.collect::<Vec<_>>(), allies, "in round {round}");
    }
}
