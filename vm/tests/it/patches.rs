//! Moving a live world or an old save to new rules.

use ledger_vm::{Bundle, Duration, Kind, LoadError, Logging, Number, Patch, Target, World};

use crate::skirmish::{Skirmish, edited};

/// The skirmish under new rules. A save of it must come to the same as the live world.
fn patched(edits: &[(&str, &str)]) -> (Skirmish, Patch) {
    let (mut it, bundle) = (Skirmish::under_way(), edited(edits));
    let (loaded, of_save) = World::load(&bundle, &it.world.save()).unwrap();
    let patch = it.world.reload(&bundle).unwrap();
    assert_eq!((it.world.diff(&loaded), &patch), (None, &of_save));
    (it, patch)
}

fn status_left(it: &Skirmish, unit: ledger_vm::UnitId, name: &str) -> Option<Duration> {
    let status = it.world.bundle().status(name).unwrap();
    it.world.statuses(unit).unwrap().find(|held| held.status == status).unwrap().left
}

#[test]
fn new_bases_are_taken_unless_overridden() {
    let (it, patch) = patched(&[("base Aim 70", "base Aim 80")]);
    assert!(patch.is_empty());
    assert_eq!([it.a, it.b, it.c].map(|unit| it.read(unit, "Aim")), [85, 55, 80]);
}

#[test]
fn declarations_may_move() {
    let alert = "status Alert\n  on enemy acted Fire within 9\n    act holder Shoot at subject\n";
    let first = format!("{alert}stat Speed\nrate 10");
    let (mut it, patch) = patched(&[
        (alert, ""),
        ("stat Speed\n", ""),
        ("rate 10", &first),
        ("team friend", "friend team"),
        ("Sight Cover", "Cover Sight"),
    ]);
    assert!(patch.is_empty(), "{patch}");
    let before = Skirmish::under_way().world;
    assert!(it.world.reload(before.bundle()).unwrap().is_empty());
    assert_eq!(it.world.diff(&before), None);
}

#[test]
fn what_is_added_starts_as_the_archetype_says() {
    let (it, patch) = patched(&[
        ("damage Health", "damage Shield Health\nstat Luck\npool Shield max holder.Luck\npool Ammo max 6"),
        ("  full Health\n", "  full Health Shield\n  base Luck 3\n  with Ammo = 2\n"),
    ]);
    assert_eq!(patch.to_string(), "added stat Luck\nadded pool Shield\nadded pool Ammo");
    assert_eq!(["Luck", "Shield", "Ammo"].map(|name| it.read(it.a, name)), [3, 3, 2]);
}

#[test]
fn what_is_dropped_is_reported_and_leaves_nothing_behind() {
    let (mut it, patch) = patched(&[("Inspired", "Bold"), ("Rally", "Cheer"), ("friend", "pal")]);
    let dropped: Vec<_> = patch.dropped().collect();
    assert_eq!(dropped, [(Kind::Link, "friend"), (Kind::Status, "Inspired"), (Kind::Ability, "Rally")]);
    assert_eq!(it.read(it.a, "Aim"), 70);
    assert!(it.order(it.a, "Cheer", Target::Nothing).is_done());
}

#[test]
fn pools_and_stacks_fall_to_their_new_limits_and_never_rise() {
    let mut it = Skirmish::under_way();
    it.apply(it.a, "Inspired");
    it.apply(it.a, "Inspired");
    it.world.reload(&edited(&[("MaxHealth 20", "MaxHealth 8"), ("stacks 3", "stacks 2")])).unwrap();
    assert_eq!(["Health", "Inspired", "Aim"].map(|name| it.read(it.a, name)), [8, 2, 80]);
    it.world.reload(&edited(&[])).unwrap();
    assert_eq!(["Health", "MaxHealth"].map(|name| it.read(it.a, name)), [8, 20]);
}

#[test]
fn a_unit_left_with_no_life_dies_and_is_reported() {
    let (it, patch) = patched(&[("  base MaxHealth 20\n", "")]);
    assert_eq!(patch.died().collect::<Vec<_>>(), [it.a, it.b, it.c]);
    assert!(!it.world.is_alive(it.a) && it.world.is_alive(it.world.side(it.a).unwrap().unwrap()));
    assert_eq!(it.read(it.a, "Aim"), 70);
}

#[test]
fn a_new_rate_keeps_every_time_in_seconds() {
    let (mut it, patch) = patched(&[("rate 10", "rate 60")]);
    assert_eq!(patch.rate_change(), Some((10, 60)));
    assert_eq!((it.world.clock(), status_left(&it, it.c, "Burning")), (30, Some(Duration::Ticks(150))));
    let ignite = it.world.bundle().ability("Ignite").unwrap();
    assert_eq!(it.world.cooldown(it.a, ignite), Ok(Some(Duration::Ticks(90))));
    it.world.advance(29);
    assert_eq!(it.read(it.c, "Health"), 20);
    it.world.advance(1);
    assert_eq!(it.read(it.c, "Health"), 19);
    it.world.advance(120);
    assert_eq!(["Health", "Burning", "Mana"].map(|name| it.read(it.c, name)), [17, 0, 1]);
}

#[test]
fn a_coarser_rate_loses_no_beat() {
    let (mut it, _) = patched(&[("rate 10", "rate 1")]);
    it.world.advance(3);
    assert_eq!(["Health", "Burning"].map(|name| it.read(it.c, name)), [17, 0]);
}

#[test]
fn new_clocks_count_from_the_patch() {
    let (mut it, _) =
        patched(&[("status Alert\n", "status Alert\n  lasts 1s\n  every 1s\n    give Speed 1 to holder\n")]);
    assert_eq!(status_left(&it, it.c, "Alert"), Some(Duration::Ticks(10)));
    it.world.advance(9);
    assert_eq!(it.read(it.c, "Speed"), 5);
    it.world.advance(1);
    assert_eq!(["Speed", "Alert"].map(|name| it.read(it.c, name)), [6, 0]);
}

#[test]
fn a_cooldown_that_the_rules_no_longer_have_is_over() {
    let (it, _) = patched(&[("  cooldown 2s\n", "")]);
    assert_eq!(it.world.cooldown(it.a, it.world.bundle().ability("Ignite").unwrap()), Ok(None));
}

#[test]
fn another_link_may_become_the_allegiance() {
    let (mut it, _) = patched(&[("allegiance team", "allegiance friend")]);
    assert_eq!(it.world.side(it.a), Ok(Some(it.b)));
    it.world.unmake(it.b).unwrap();
    it.recruit();
    assert_eq!(it.world.side(it.a), Ok(None));
}

#[test]
fn a_missing_archetype_fails_and_changes_nothing() {
    let mut it = Skirmish::under_way();
    let (before, soldier) = (it.world.save(), it.world.bundle().archetype("Soldier").unwrap());
    let error = it.world.reload(&edited(&[("Soldier", "Marine")])).unwrap_err();
    assert!(matches!(&error, LoadError::MissingArchetype { name, units: 4, .. } if name == "Soldier"), "{error}");
    assert_eq!((it.world.save(), it.world.archetype(it.a)), (before, Ok(soldier)));
}

#[test]
fn a_reload_keeps_callbacks_and_the_log() {
    let mut it = Skirmish::new();
    let cover = |bundle: &Bundle| bundle.fact("Cover").unwrap();
    it.world.set_fact_callback(cover(it.world.bundle()), |_| Some(2.into())).unwrap();
    it.world.set_logging(Logging::Events);
    it.apply(it.a, "Alert");
    it.world.reload(&edited(&[("Sight Cover", "Cover Sight")])).unwrap();
    it.apply(it.b, "Alert");
    assert_eq!(it.world.fact(cover(it.world.bundle()), it.a, it.c), Ok(Number::from(2)));
    assert_eq!(it.world.drain_events().len(), 2);
}
