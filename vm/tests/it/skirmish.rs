//! A small world that uses every kind of state, for the tests of the API and of saves.

use ledger_compiler::{Compiler, MemoryFiles};
use ledger_vm::{Bundle, Dose, Number, Order, Outcome, Point, Target, UnitId, World};

pub const RULES: &str = "
rate 10
link team friend
allegiance team
fact Sight Cover
tags Fire
stat MaxHealth
stat Aim max 100
stat Speed
pool Health max MaxHealth whole
pool Mana max 2 * holder.Speed
damage Health

ability Shoot
  target one enemy within 9
  requires fact(Sight, holder, target) > 0 else \"no line of sight\"
  outcome out of 100
    Hit below holder.Aim - 20 * fact(Cover, holder, target)
      deal 4 to target
    Miss

ability Ignite
  tags Fire
  target one unit
  cooldown 2s
  apply Burning to target with power = 1

ability Rally
  cooldown 2 turns
  each ally a within 5
    apply Inspired to a

status Burning
  tags Fire
  lasts 3s
  every 1s
    deal power to holder

status Inspired
  lasts 2 turns
  stacks 3
  add Aim 5 * stacks

status Alert
  on enemy acted Fire within 9
    act holder Shoot at subject

archetype Side

archetype Soldier
  base MaxHealth 20
  base Aim 70
  base Speed 5
  full Health
  grants Shoot Ignite Rally
  every 2s
    give Mana 1 to holder
";

pub fn compile(text: &str) -> Bundle {
    let files = MemoryFiles::new().with("rules.ledger", text);
    let build = Compiler::new(&files).catalog("rules.ledger").unwrap().into_result();
    Bundle::load(build.unwrap_or_else(|mistakes| panic!("{mistakes}\n{text}")).bytes()).unwrap()
}

/// [`RULES`] with some of its text replaced.
pub fn edited(edits: &[(&str, &str)]) -> Bundle {
    compile_edited(RULES, edits)
}

pub fn compile_edited(rules: &str, edits: &[(&str, &str)]) -> Bundle {
    compile(&edits.iter().fold(rules.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "the rules don't say {old:?}");
        text.replace(old, new)
    }))
}

/// Soldiers `a` and `b` against `c`, all in sight. Its methods go by name, so that they work after a patch.
#[derive(Clone)]
pub struct Skirmish {
    pub world: World,
    pub a: UnitId,
    pub b: UnitId,
    pub c: UnitId,
}

impl Skirmish {
    pub fn new() -> Self {
        Self::of(&compile(RULES), 7)
    }

    pub fn of(bundle: &Bundle, seed: u64) -> Self {
        let mut world = World::new(bundle, seed);
        world.set_fact(bundle.fact("Sight").unwrap(), None, None, 1).unwrap();
        let [red, blue] = [(); 2].map(|()| world.make(bundle.archetype("Side").unwrap()).finish().unwrap());
        let [a, b, c] = [(red, 0), (red, 1), (blue, 4)].map(|(side, x)| {
            let making = world.make(bundle.archetype("Soldier").unwrap());
            making.link(bundle.link("team").unwrap(), side).at(Point::new(x, 0)).finish().unwrap()
        });
        Self { world, a, b, c }
    }

    /// Half a second in, with statuses, cooldowns, a set base, links, facts, a dead unit and a free slot.
    pub fn under_way() -> Self {
        let mut it = Self::new();
        let (bundle, a, b, c) = (it.world.bundle().clone(), it.a, it.b, it.c);
        let [gone, dead] = [it.recruit(), it.recruit()];
        it.world.unmake(gone).unwrap();
        it.world.set_pool(dead, bundle.pool("Health").unwrap(), 0).unwrap();
        it.world.set_base(b, bundle.stat("Aim").unwrap(), 50).unwrap();
        it.world.set_link(a, bundle.link("friend").unwrap(), Some(b)).unwrap();
        it.world.set_fact(bundle.fact("Cover").unwrap(), a, c, 1).unwrap();
        assert!(it.order(a, "Ignite", c).is_done() && it.order(a, "Rally", Target::Nothing).is_done());
        it.apply(c, "Alert");
        it.world.advance(5);
        it
    }

    pub fn recruit(&mut self) -> UnitId {
        let soldier = self.world.bundle().archetype("Soldier").unwrap();
        self.world.make(soldier).finish().unwrap()
    }

    pub fn order(&mut self, actor: UnitId, ability: &str, target: impl Into<Target>) -> Outcome {
        let ability = self.world.bundle().ability(ability).unwrap();
        self.world.order(Order::new(actor, ability).at(target)).unwrap()
    }

    pub fn apply(&mut self, unit: UnitId, status: &str) {
        let status = self.world.bundle().status(status).unwrap();
        self.world.apply(unit, Dose::of(status)).unwrap();
    }

    /// A stat, a pool or a status's stacks.
    pub fn read(&self, unit: UnitId, name: &str) -> i64 {
        let (world, bundle) = (&self.world, self.world.bundle());
        (bundle.stat(name).and_then(|stat| world.stat(unit, stat)).map(Number::whole))
            .or_else(|_| world.pool(unit, bundle.pool(name)?).map(Number::whole))
            .or_else(|_| world.stacks(unit, bundle.status(name)?).map(i64::from))
            .unwrap()
    }
}
