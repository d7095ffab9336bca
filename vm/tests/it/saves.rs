//! Saves, the state hash and diffs.

use ledger_vm::{
    AbilityId, ArchetypeId, Dose, LoadError, Logging, Order, Point, Target, UnitId, World,
    format::envelope::{HEADER, reseal},
};

use crate::skirmish::{RULES, Skirmish, compile};

fn reopened(world: &World) -> World {
    let (loaded, patch) = World::load(world.bundle(), &world.save()).unwrap();
    assert!(patch.is_empty(), "{patch}");
    loaded
}

/// One call of a game that goes on for as long as it is asked to, with a text of all that came of it.
fn take_step(world: &mut World, step: usize) -> String {
    let bundle = world.bundle().clone();
    let units: Vec<UnitId> = world.units().collect();
    let unit = |offset: usize| units[(step * 7 / 3 + offset) % units.len()];
    let ability = bundle.all::<AbilityId>().nth(step / 8 % 3).unwrap();
    let soldier = bundle.all::<ArchetypeId>().last().unwrap();
    world.set_logging(Logging::EventsAndDraws);
    let result = match step % 8 {
        0 | 1 => format!("{:?}", world.order(Order::new(unit(0), ability).at(unit(step % 3)))),
        2 => format!("{:?}", world.order(Order::new(unit(1), ability))),
        3 => format!("{:?}", world.advance(step as u64 % 11)),
        4 => format!("{:?}", world.start_turn(unit(0))),
        5 => format!("{:?}", world.end_turn(unit(0))),
        6 if step.is_multiple_of(3) && units.len() > 3 => format!("{:?}", world.unmake(units[units.len() - 2])),
        _ => {
            let making = world.make(soldier).at(Point::new(step as i32 % 5, 1));
            let making = if let Ok(team) = bundle.link("team") {
                making.link(team, units[step % 2 % units.len()])
            } else {
                making
            };
            format!("{:?}", making.finish())
        }
    };
    format!("{result} {:?}", world.drain_events().collect::<Vec<_>>())
}

#[test]
fn saving_and_loading_between_any_two_calls_changes_no_later_result() {
    let mut straight = Skirmish::under_way().world;
    let mut interrupted = straight.clone();
    for step in 0..300 {
        interrupted = reopened(&interrupted);
        assert_eq!(take_step(&mut interrupted, step), take_step(&mut straight, step), "step {step}");
        assert_eq!(interrupted.diff(&straight), None);
        assert_eq!((interrupted.state_hash(), interrupted.save()), (straight.state_hash(), straight.save()));
    }
}

#[test]
fn an_empty_world_of_an_empty_catalog_is_saved() {
    let world = World::new(&compile(""), 3);
    assert_eq!(reopened(&world).state_hash(), world.state_hash());
}

#[test]
fn limits_are_saved_but_a_step_limit_only_up_to_ten_million() {
    let bundle = compile(
        "stat Count\nability Spin\n  repeat holder.Count\n    set holder.x = 1\narchetype Top\n  grants Spin\n",
    );
    let (top, count) = (bundle.archetype("Top").unwrap(), bundle.stat("Count").unwrap());
    let mut world = World::new(&bundle, 0);
    let unit = world.make(top).base(count, 50).finish().unwrap();
    world.set_unit_limit(1);
    world.set_step_limit(10);
    let mut loaded = reopened(&world);
    assert!(loaded.make(top).finish().is_err());
    assert!(!loaded.order(Order::new(unit, bundle.ability("Spin").unwrap())).unwrap().is_done());

    let saved_with = |steps| {
        let mut world = world.clone();
        world.set_step_limit(steps);
        world.save()
    };
    assert_ne!(saved_with(9_999_999), saved_with(10_000_000));
    assert_eq!(saved_with(u64::MAX), saved_with(10_000_000));
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let world = Skirmish::under_way().world;
    let (bundle, save) = (world.bundle(), world.save());
    for at in 0..save.len() {
        assert!(matches!(World::load(bundle, &save[..at]), Err(LoadError::WrongLength { .. })));
        let mut changed = save.clone();
        changed[at] ^= 0x10;
        assert!(World::load(bundle, &changed).is_err(), "byte {at}");
    }
    let error = World::load(bundle, &bundle.catalog().to_bytes()).unwrap_err();
    assert_eq!(error.to_string(), "this is not a Ledger save");
}

#[test]
fn a_newer_save_names_the_release_that_it_needs() {
    let world = Skirmish::new().world;
    let mut save = world.save();
    save[4..12].copy_from_slice(&[9, 0, 3, 0, 1, 0, 0, 0]);
    reseal(&mut save);
    assert!(World::load(world.bundle(), &save).unwrap_err().to_string().contains("needs Ledger 3.1.0"));
}

#[test]
fn an_edited_save_with_a_repaired_checksum_is_refused_or_gives_a_sound_world() {
    const LARGEST: &[u8] = &[0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1];
    let world = Skirmish::under_way().world;
    let (bundle, save) = (world.bundle(), world.save());
    let (mut loaded, mut refused) = (0, 0);
    for at in HEADER..save.len() {
        for bytes in [&[0][..], &[1], &[2], &[6], &[0x7f], &[0xff, 0xff, 0xff, 0xff, 0x0f], LARGEST] {
            let mut edited = [&save[..at], bytes, &save[at + 1..]].concat();
            reseal(&mut edited);
            let Ok((mut world, _)) = World::load(bundle, &edited) else {
                refused += 1;
                continue;
            };
            loaded += 1;
            (0..16).for_each(|step| drop(take_step(&mut world, step)));
            assert_eq!(reopened(&world).diff(&world), None, "byte {at} as {bytes:?}");
        }
    }
    assert!(loaded > 200 && refused > 200, "{loaded} loaded and {refused} refused");
}

#[test]
fn a_small_save_cannot_fill_memory_by_meeting_a_wide_bundle() {
    let narrow = compile("archetype Dot\n");
    let wide = compile(&(0..4_096).fold("archetype Dot\n".to_owned(), |text, n| text + &format!("stat S{n}\n")));
    let mut world = World::new(&narrow, 0);
    let mut load_with = |more| {
        (0..more).for_each(|_| drop(world.make(narrow.archetype("Dot").unwrap()).finish()));
        World::load(&wide, &world.save()).map(drop).map_err(|error| error.to_string())
    };
    // Each unit has 4,160 columns of 8 bytes, and 256 MiB holds 8,065 of those.
    assert_eq!(load_with(8_065), Ok(()));
    assert!(load_with(1).unwrap_err().contains("too many for its size"));
}

#[test]
fn the_hash_ignores_what_no_later_call_could_see() {
    let Skirmish { mut world, a, b, c } = Skirmish::new();
    let bundle = world.bundle().clone();
    let (ignite, friend, cover) =
        (bundle.ability("Ignite").unwrap(), bundle.link("friend").unwrap(), bundle.fact("Cover").unwrap());
    assert!(world.order(Order::new(a, ignite).at(c)).unwrap().is_done());
    let mut tidy = world.clone();
    tidy.reset_cooldown(a, ignite).unwrap();

    world.reserve(1_000);
    world.set_logging(Logging::Events);
    world.set_link(a, friend, Some(b)).unwrap();
    world.set_fact(cover, a, b, 2).unwrap();
    let (team, side) = (bundle.link("team").unwrap(), world.side(a).unwrap());
    world.set_link(a, team, Some(c)).unwrap();
    world.set_link(a, team, side).unwrap();
    for world in [&mut world, &mut tidy] {
        world.unmake(b).unwrap();
        world.advance(20);
    }
    assert_eq!(world.diff(&tidy), None);
    assert_eq!((world.state_hash(), world.save()), (tidy.state_hash(), tidy.save()));
}

#[test]
fn each_change_moves_the_hash_and_is_named_by_the_diff() {
    let before = Skirmish::under_way();
    let (bundle, a, b, c) = (before.world.bundle(), before.a, before.b, before.c);
    let check = |change: &dyn Fn(&mut Skirmish), expected: String| {
        let mut after = before.clone();
        change(&mut after);
        assert_ne!(after.world.state_hash(), before.world.state_hash(), "{expected}");
        let found = before.world.diff(&after.world).unwrap().to_string();
        assert!(found.starts_with(&expected), "found {found:?}, expected {expected:?}");
    };
    let (health, aim, speed) =
        (bundle.pool("Health").unwrap(), bundle.stat("Aim").unwrap(), bundle.stat("Speed").unwrap());
    let (friend, cover) = (bundle.link("friend").unwrap(), bundle.fact("Cover").unwrap());
    let (inspired, rally) = (bundle.status("Inspired").unwrap(), bundle.ability("Rally").unwrap());

    check(&|it| it.world.set_pool(c, health, 3).unwrap(), format!("Health of {c:?}: 20 against 3"));
    check(&|it| it.world.set_base(b, aim, 51).unwrap(), format!("Aim of {b:?}: base 50 against base 51"));
    check(
        &|it| it.world.set_base(a, speed, 5).unwrap(),
        format!("Speed of {a:?}: its archetype's base against base 5"),
    );
    check(&|it| it.world.set_place(b, None).unwrap(), format!("place of {b:?}: 1 0 against none"));
    check(&|it| it.world.set_link(a, friend, None).unwrap(), format!("friend of {a:?}: {b:?} against none"));
    check(
        &|it| it.world.apply(c, Dose::of(inspired).by(a)).unwrap(),
        format!("Inspired of {c:?}: none against (stacks 1, power 0, source {a:?}, 2 turns left)"),
    );
    check(
        &|it| it.world.reset_cooldown(a, rally).unwrap(),
        format!("cooldown of Rally of {a:?}: 2 turns left against none"),
    );
    check(&|it| it.world.set_fact(cover, None, c, 2).unwrap(), format!("fact(Cover, any, {c:?}): none against 2"));
    check(&|it| it.world.set_fact(cover, None, None, 2).unwrap(), "fact(Cover, any, any): 0 against 2".into());
    check(&|it| it.world.unmake(b).unwrap(), format!("presence of {b:?}: {b:?} against none"));
    check(&|it| assert!(it.world.advance(1).is_empty()), "clock: 5 against 6".into());
    check(&|it| it.world.reseed(8), "seed: 7 against 8".into());
    check(&|it| it.world.set_step_limit(9), "step limit: 1000000 against 9".into());
    check(&|it| it.world.set_unit_limit(9), "unit limit: 100000000 against 9".into());
    check(&|it| assert!(it.world.start_turn(b).unwrap().is_empty()), format!("draws of {b:?}"));
    check(&|it| it.world.set_pool(c, health, 20).unwrap(), "draws: ".into());
    let come_and_go = |it: &mut Skirmish| {
        let unit = it.recruit();
        it.world.unmake(unit).unwrap();
    };
    check(&come_and_go, "units made: 7 against 8".into());
}

#[test]
fn the_order_of_free_slots_is_state() {
    let Skirmish { world, a, b, .. } = Skirmish::new();
    let [first, second] = [[a, b], [b, a]].map(|order| {
        let mut world = world.clone();
        order.into_iter().for_each(|unit| world.unmake(unit).unwrap());
        world
    });
    assert_eq!(first.diff(&second).unwrap().field(), "handle of new unit 1");
}

#[test]
fn worlds_of_other_rules_differ_by_a_name_or_a_value() {
    let world = Skirmish::new().world;
    let with = |old, new| Skirmish::of(&compile(&RULES.replace(old, new)), 7).world;
    assert_eq!(world.diff(&with("Rally", "Cheer")).unwrap().to_string(), "name of ability 2: Rally against Cheer");
    let sharper = with("base Aim 70", "base Aim 75");
    assert_ne!(world.state_hash(), sharper.state_hash());
    assert_eq!(world.diff(&sharper).unwrap().values(), ("70", "75"));
}

#[test]
fn a_refusal_leaves_the_hash_alone() {
    let mut it = Skirmish::under_way();
    let before = it.world.state_hash();
    assert!(!it.order(it.a, "Rally", Target::Nothing).is_done());
    assert_eq!(it.world.state_hash(), before);
}
