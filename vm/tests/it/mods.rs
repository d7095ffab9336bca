//! Saves and live worlds as mods come and go.

use ledger_vm::{Bundle, Kind, LoadError, Number, Order, UnitId, World};

use crate::skirmish::compile;

const GAME: &str = "
link team friend
allegiance team
fact Cover
zone Bag
stat Might
pool Health max 20
damage Health
status Cursed(unit hexer)
  copies per source
status Inspired
  add Might 1
thing Ring
  in Bag
    add Might 5
ability Hex
  target one unit
  cooldown 5s
  apply Cursed to target with hexer = holder
  set target.friend = holder
  after 2s
    deal 1 to target
archetype Hero
  full Health
  carries Ring in Bag
  grants Hex
";

const MOD: &str = "
thing Totem from Ring
archetype Witch from Hero
  aura Inspired on unit other_one
";

fn make(world: &mut World, name: &str) -> UnitId {
    world.make(world.bundle().archetype(name).unwrap()).finish().unwrap()
}

/// Two units that have hexed each other, with the archetype of the second.
fn hexed(bundle: &Bundle, second: &str) -> (World, [UnitId; 2]) {
    let mut world = World::new(bundle, 3);
    let [a, b] = ["Hero", second].map(|name| make(&mut world, name));
    world.set_link(a, bundle.link("team").unwrap(), Some(b)).unwrap();
    world.set_fact(bundle.fact("Cover").unwrap(), Some(a), Some(b), Number::ONE).unwrap();
    for (actor, target) in [(a, b), (b, a)] {
        assert!(world.order(Order::new(actor, bundle.ability("Hex").unwrap()).at(target)).unwrap().is_done());
    }
    world.set_base(a, bundle.stat("Might").unwrap(), 7).unwrap();
    (world, [a, b])
}

#[test]
fn a_world_keeps_all_that_is_renamed() {
    let (mut world, _) = hexed(&compile(GAME), "Hero");
    let (before, mut rules) = (world.state_hash(), GAME.to_owned());
    let names = [
        "link friend",
        "fact Cover",
        "zone Bag",
        "stat Might",
        "pool Health",
        "status Cursed",
        "thing Ring",
        "ability Hex",
        "archetype Hero",
    ];
    for (kind, name) in names.map(|own| own.split_once(' ').unwrap()) {
        rules = rules.replace(name, &format!("{name}3"))
            + &format!("renamed {kind} {name} to {name}2\nrenamed {kind} {name}2 to {name}3\n");
    }
    let renamed = compile(&rules);
    let (loaded, patch) = World::load(&renamed, &world.save()).unwrap();
    assert_eq!((patch.renamed().len(), patch.to_string().lines().count()), (9, 9), "{patch}");
    assert_eq!((world.reload(&renamed), world.state_hash(), loaded.state_hash()), (Ok(patch), before, before));
    assert!(world.reload(&renamed).unwrap().is_empty());
}

#[test]
fn an_old_name_may_be_used_again() {
    let (mut world, [hero, _]) = hexed(&compile(GAME), "Hero");
    let bundle = compile(&format!("{GAME}stat Force\nrenamed stat Might to Force"));
    let read =
        |world: &World| ["Force", "Might"].map(|name| world.stat(hero, bundle.stat(name).unwrap()).unwrap().whole());
    assert_eq!(
        (Vec::from_iter(world.reload(&bundle).unwrap().added()), read(&world)),
        (vec![(Kind::Stat, "Might")], [7, 5])
    );
    assert_eq!((world.reload(&bundle).unwrap().is_empty(), read(&world)), (true, [7, 5]));
}

#[test]
fn a_save_opens_without_a_mod_as_if_its_units_had_been_unmade() {
    let (game, modded) = (compile(GAME), compile(&format!("{GAME}{MOD}")));
    let (mut world, [hero, witch]) = hexed(&modded, "Witch");
    let [totem, loose] = ["Totem", "Ring"].map(|name| make(&mut world, name));
    world.put(totem, hero, modded.zone("Bag").unwrap()).unwrap();
    world.set_owner(loose, Some(witch)).unwrap();
    let save = world.save();
    assert!(matches!(World::load(&game, &save), Err(LoadError::MissingArchetype { .. })));

    let (opened, patch) = World::load_dropping(&game, &save).unwrap();
    assert_eq!(Vec::from_iter(patch.dropped_units().map(|own| own.1)), ["Witch", "Ring", "Totem"]);
    assert_eq!(patch.dropped_units().next().unwrap().0, witch);
    [witch, totem].into_iter().for_each(|unit| world.unmake(unit).unwrap());
    world.reload(&game).unwrap();
    let seen = |mut world: World| {
        world.advance(30);
        let (might, cursed) = (world.stat(hero, game.stat("Might").unwrap()), world.copies(hero).unwrap());
        (
            might,
            Vec::from_iter(cursed),
            world.side(hero),
            world.things(),
            world.owner(loose),
            Vec::from_iter(world.units()),
        )
    };
    assert_eq!(World::load(&game, &opened.save()).unwrap().0.diff(&opened), None);
    assert_eq!(seen(opened), seen(world));
}
