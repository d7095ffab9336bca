//! Patches that put the same state another way, each under a few rules of its own.

use ledger_vm::{Dose, Order, Patch, UnitId, World};

use crate::skirmish::compile;

/// One unit of the archetype `Hero`, under rules that all share a first part.
struct Hero {
    shared: &'static str,
    world: World,
    unit: UnitId,
}

impl Hero {
    fn new(shared: &'static str, rules: &str) -> Self {
        let bundle = compile(&format!("{shared}\n{rules}"));
        let mut world = World::new(&bundle, 1);
        let unit = world.make(bundle.archetype("Hero").unwrap()).finish().unwrap();
        Self { shared, world, unit }
    }

    fn patch(&mut self, rules: &str) -> Patch {
        let patch = self.world.reload(&compile(&format!("{}\n{rules}", self.shared))).unwrap();
        self.assert_it_loads();
        patch
    }

    fn assert_it_loads(&self) {
        let (loaded, _) = World::load(self.world.bundle(), &self.world.save()).unwrap();
        assert_eq!(loaded.diff(&self.world), None);
    }

    fn apply(&mut self, status: &str, power: i32) {
        let status = self.world.bundle().status(status).unwrap();
        self.world.apply(self.unit, Dose::of(status).power(power)).unwrap();
    }

    fn set(&mut self, stat: &str, base: i32) {
        let stat = self.world.bundle().stat(stat).unwrap();
        self.world.set_base(self.unit, stat, base).unwrap();
    }

    fn stat(&self, name: &str) -> i64 {
        self.world.stat(self.unit, self.world.bundle().stat(name).unwrap()).unwrap().whole()
    }

    fn health(&self) -> i64 {
        self.pool("Health")
    }

    fn pool(&self, name: &str) -> i64 {
        self.world.pool(self.unit, self.world.bundle().pool(name).unwrap()).unwrap().whole()
    }
}

const MORTAL: &str = "stat Vigour\npool Health max Vigour\ndamage Health\narchetype Hero\n  full Health";

fn fortified(value: &str, amount: i32) -> String {
    format!(
        "status Fort({value})\n  add Vigour {value}\nextend archetype Hero\n  aura Fort on unit u with {value} = {amount}"
    )
}

#[test]
fn a_pool_falls_only_to_the_max_that_the_new_auras_give() {
    let mut it = Hero::new(MORTAL, "extend archetype Hero\n  base Vigour 90");
    for (value, max, left) in [("bonus", 90, 90), ("extra", 90, 90), ("extra", 95, 90), ("more", 40, 40)] {
        assert_eq!((it.patch(&fortified(value, max)).died().count(), it.health()), (0, left), "{value} {max}");
    }
    assert_eq!(Vec::from_iter(it.patch(&fortified("more", 0)).died()), [it.unit]);
    assert_eq!(it.world.copies(it.unit).unwrap().count(), 0);
}

#[test]
fn a_new_aura_is_judged_by_pools_that_fit_their_maxes() {
    let mut it = Hero::new(MORTAL, "  base Vigour 100");
    it.patch("  base Vigour 100\n  full Mana\n  aura Dread on unit u with power = holder.Mana\npool Mana max 10\nstatus Dread\n  add Vigour 0 - power");
    assert_eq!(it.health(), 90);
}

#[test]
fn the_new_aura_of_a_unit_that_the_patch_kills_drains_nobody() {
    let rules = "  base Vigour 100\nstatus Dread\n  add Vigour -100\narchetype Lich from Hero";
    let mut it = Hero::new(MORTAL, rules);
    let lich = it.world.make(it.world.bundle().archetype("Lich").unwrap()).finish().unwrap();
    // The hero's own aura has to come back once the lich's is gone.
    let fort = "status Fort\n  add Vigour 100\nextend archetype Hero\n  base Vigour 0\n  aura Fort on unit u where u = holder and not is(u, Lich) and u.Health > 10";
    let patch = it.patch(&format!("{rules}\n  base Vigour 0\n  aura Dread on unit u\n{fort}"));
    assert_eq!((Vec::from_iter(patch.died()), it.health()), (vec![lich], 100));
}

#[test]
fn a_new_aura_may_ask_for_the_pool_that_it_holds_up() {
    let mut it = Hero::new(MORTAL, "  base Vigour 100");
    it.patch("  aura Fort on unit u where u.Health > 10\nstatus Fort\n  add Vigour 100");
    assert_eq!(it.health(), 100);
}

#[test]
fn a_new_pool_starts_as_a_new_units_would() {
    let mut it = Hero::new("archetype Hero", "");
    it.patch("  full Health\n  aura Fort on unit u with power = holder.Health\nstat Vigour\npool Health max 50 + Vigour\nstatus Fort\n  add Vigour power");
    assert_eq!([it.health(), it.stat("Vigour")], [50, 50]);
}

#[test]
fn a_new_pool_loses_nothing_to_an_aura_that_does_not_last() {
    let mut it = Hero::new(MORTAL, "  base Vigour 100");
    let weak = "  aura Weak on unit u where u.Health > 40\nstatus Weak\n  add Vigour -30";
    it.patch(&format!("  base Vigour 40\n  full Mana\n{weak}\npool Mana max Vigour"));
    assert_eq!([it.health(), it.pool("Mana")], [40, 40]);
}

#[test]
fn the_copies_of_a_status_that_is_no_longer_an_auras_are_listed() {
    let mut it = Hero::new("status Lit", "archetype Hero\n  aura Lit on unit u");
    assert_eq!(Vec::from_iter(it.patch("archetype Hero").dropped_copies()), [(it.unit, "Lit")]);
}

#[test]
fn the_newest_copy_stays_however_the_room_shrinks() {
    for copies in ["", "copies per source", "copies per apply up to 1"] {
        let mut it = Hero::new("archetype Hero\nstatus Ward", "  copies per apply");
        (1..=3).for_each(|power| it.apply("Ward", power));
        assert_eq!(it.patch(&format!("  {copies}")).dropped_copies().count(), 2);
        let powers = |it: &Hero| Vec::from_iter(it.world.copies(it.unit).unwrap().map(|copy| copy.power.whole()));
        assert_eq!(powers(&it), [3], "{copies}");
        it.apply("Ward", 4);
        assert_eq!(powers(&it), [4], "{copies}");
    }
}

const PACED: &str = "  every holder.Pace seconds\n    give Beats 1 to holder\n";
const STEADY: &str = "  every 1 seconds\n    give Pace 0 to holder\n";

#[test]
fn a_pace_keeps_its_clock_when_a_constant_every_comes_before_it() {
    let mut it = Hero::new("stat Pace\nstat Beats\narchetype Hero\n  base Pace 10", PACED);
    it.world.advance(99);
    it.patch(&format!("{STEADY}{PACED}"));
    it.world.advance(1);
    assert_eq!(it.stat("Beats"), 1);
}

#[test]
fn a_world_saves_after_a_patch_has_made_a_pace_miss_its_tick() {
    let second = format!("status Second\n{PACED}");
    let mut it =
        Hero::new("stat Pace\nstat Beats\narchetype Hero\n  base Pace 1", &format!("status First\n{STEADY}{second}"));
    ["First", "Second"].into_iter().for_each(|status| it.apply(status, 1));
    it.world.advance(9);
    assert!(!it.world.advance_within(1, 1).is_done);
    it.patch(&second);
    assert!(it.world.advance_within(0, 1000).is_done);
    it.assert_it_loads();
    it.world.advance(1);
    assert_eq!(it.stat("Beats"), 1);
}

#[test]
fn an_after_that_is_added_last_to_a_thing_takes_no_waiting_block() {
    const GEAR: &str = "
stat Lent
stat Own
zone Gear
archetype Hero
  carries Ring in Gear
thing Ring
  in Gear
    on turn start
      after 1 seconds
        give Lent 1 to holder";
    let mut it = Hero::new(GEAR, "");
    it.world.start_turn(it.unit).unwrap();
    assert!(it.patch("extend thing Ring\n  on used\n    after 1 seconds\n      give Own 1 to holder").is_empty());
    it.world.advance(10);
    assert_eq!([it.stat("Lent"), it.stat("Own")], [1, 0]);
}

#[test]
fn renames_give_the_same_in_either_order() {
    let lines = ["renamed stat Old to Middle\n", "renamed stat Middle to New\n"];
    for lines in [lines.concat(), [lines[1], lines[0]].concat()] {
        // Either both names move up, or the first is in use again and the save has only the second to move.
        for stays in ["Middle", "Old"] {
            let mut it = Hero::new("archetype Hero", "stat Old\nstat Middle");
            it.set("Old", 1);
            it.set("Middle", 2);
            assert_eq!(it.patch(&format!("stat {stays}\nstat New\n{lines}")).dropped().count(), 0);
            assert_eq!([it.stat(stays), it.stat("New")], [1, 2], "{stays} with {lines}");
        }
    }
}

#[test]
fn an_archetype_may_be_renamed_to_one_that_the_save_has_too() {
    let mut it = Hero::new("stat Rank\narchetype Veteran\n  base Rank 3", "archetype Hero");
    assert_eq!(it.patch("renamed archetype Hero to Veteran").to_string(), "renamed archetype Hero to Veteran");
    assert_eq!(it.stat("Rank"), 3);
}

#[test]
fn a_unit_is_tracked_as_the_game_sees_it() {
    let mut it = Hero::new("status Mark\n  copies per apply", "archetype Hero");
    let bundle = it.world.bundle().clone();
    let source = it.world.make(bundle.archetype("Hero").unwrap()).finish().unwrap();
    it.world.apply(it.unit, Dose::of(bundle.status("Mark").unwrap()).by(source)).unwrap();
    it.world.changed_units();
    it.world.unmake(source).unwrap();
    let changes = it.world.changed_units().iter().map(|own| (own.unit, own.statuses));
    assert_eq!(Vec::from_iter(changes), [(it.unit, true), (source, false)]);
    it.patch("archetype Veteran\nrenamed archetype Hero to Veteran");
    assert_eq!(it.world.changed_units(), []);
}

#[test]
fn a_question_is_forgotten_with_the_world_that_asked_it() {
    let mut it = Hero::new("archetype Hero\n  grants Pick", "ability Pick\n  choose count from 1 to 3");
    let (before, pick) = (it.world.clone(), it.world.bundle().ability("Pick").unwrap());
    assert!(!it.world.order(Order::new(it.unit, pick).asking()).unwrap().is_done() && it.world.question().is_some());
    it.world.roll_back(&before).unwrap();
    assert!(it.world.question().is_none());
}
