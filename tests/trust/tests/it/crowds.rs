//! The indexes of a large world find what a look at every unit finds, whatever has happened to it.

use ledger_jit::{Warmup, accelerate};
use ledger_vm::{Bundle, Damage, Dose, Number, Point, Refusal, UnitId, World, format::Metric, hashing::mix, math};

use crate::support::{act, bundle};

const RULES: &str = "
link team Nearest Picked Weakest
allegiance team
stat Rank
stat Reach
stat Near
stat Allies
stat Order
stat Seen
pool Health max 10 whole
damage Health
archetype Side
archetype Ghost
archetype Hero
  full Health
  grants Look Blunder
status Wary
  on enemy damaged within 6
    give Seen 1 to holder
status Nosy
  on ally damaged
    give Seen 100 to holder
ability Look
  set holder.Nearest = lowest(enemy e by distance(holder, e))
  set holder.Picked = lowest(unit u where u.Rank > 7 by distance(u, point(holder.x + 1, holder.y * 2)))
  set holder.Weakest = lowest(enemy e within holder.Reach by e.Rank)
  set holder.Near = count(unit u within holder.Reach)
  set holder.Allies = count(ally a)
  set holder.Order = 0
  each ally a
    set holder.Order = mod(holder.Order * 11 + a.Rank, 9973)
ability Blunder
  each unit u within 9
    set u.x = u.y
    set u.team = holder.team
    apply Wary to u
    if u.Rank < 3 and u != holder
      deal 99 to u
    else if u.Rank < 6 and u != holder
      unmake u
    make _more Hero at (u.x) (u.y)
  repeat 1000
    repeat 1000
      give Rank 0 to holder
";

struct Crowd {
    world: World,
    rules: Bundle,
    sides: Vec<UnitId>,
    spread: u64,
    draws: u64,
}

impl Crowd {
    fn below(&mut self, size: u64) -> u64 {
        self.draws += 1;
        mix(self.draws) % size
    }

    fn spot(&mut self) -> Option<Point> {
        let [x, y] = [(); 2].map(|()| self.below(self.spread) as i32 - (self.spread / 2) as i32);
        (self.below(20) > 0).then(|| Point::new(x, y))
    }

    fn side(&mut self) -> Option<UnitId> {
        let at = self.below(self.sides.len() as u64 + 1) as usize;
        self.sides.get(at).copied().filter(|&side| self.world.contains(side))
    }

    fn anyone(&mut self) -> UnitId {
        let at = self.below(self.world.units().count() as u64) as usize;
        self.world.units().nth(at).unwrap()
    }

    fn add(&mut self) {
        let name = if self.below(10) == 0 { "Ghost" } else { "Hero" };
        let archetype = self.rules.archetype(name).unwrap();
        let (side, spot, rank, reach) = (self.side(), self.spot(), self.below(10) as i32, self.below(15) as i32);
        let making = self.world.make(archetype).base(self.rules.stat("Rank").unwrap(), rank);
        let unit = making.base(self.rules.stat("Reach").unwrap(), reach).finish().unwrap();
        self.world.set_link(unit, self.rules.link("team").unwrap(), side).unwrap();
        self.world.set_place(unit, spot).unwrap();
    }

    fn change(&mut self) {
        let (unit, side, spot, health) = (self.anyone(), self.side(), self.spot(), self.rules.pool("Health").unwrap());
        let name = ["Wary", "Nosy"][self.below(2) as usize];
        let status = self.rules.status(name).unwrap();
        match self.below(14) {
            0 | 1 => self.add(),
            2 => self.world.unmake(unit).unwrap(),
            3 => self.world.deal(unit, Damage::of(99)).unwrap(),
            4 => self.world.revive(unit, 5).unwrap(),
            5 => self.world.set_pool(unit, health, 10).unwrap(),
            6 => self.world.set_link(unit, self.rules.link("team").unwrap(), side).unwrap(),
            7 | 8 => self.world.apply(unit, Dose::of(status)).unwrap(),
            9 => self.world.remove(unit, status).unwrap(),
            10 => assert_ne!(act(&mut self.world, unit, "Blunder"), None),
            _ => self.world.set_place(unit, spot).unwrap(),
        }
    }

    fn stat(&self, unit: UnitId, name: &str) -> i64 {
        self.world.stat(unit, self.rules.stat(name).unwrap()).unwrap().whole()
    }

    fn place(&self, unit: UnitId) -> i64 {
        self.world.place(unit).unwrap().map_or(math::NO_PLACE, |own| math::point(own.x().raw(), own.y().raw()))
    }

    fn distance(&self, metric: Metric, [a, b]: [UnitId; 2]) -> i64 {
        math::distance(metric, self.place(a), self.place(b))
    }

    /// Whether they are allies, if both have sides.
    fn are_allies(&self, a: UnitId, b: UnitId) -> Option<bool> {
        Some(self.world.side(a).unwrap()? == self.world.side(b).unwrap()?)
    }

    fn is_found(&self, unit: UnitId) -> bool {
        self.world.is_alive(unit) && self.world.pool(unit, self.rules.pool("Health").unwrap()).unwrap() > Number::ZERO
    }

    fn check_queries(&mut self, metric: Metric) -> bool {
        let holder = self.anyone();
        let mut loaded = World::load(&self.rules, &self.world.save()).unwrap().0;
        act(&mut loaded, holder, "Look");
        if let Some(refusal) = act(&mut self.world, holder, "Look") {
            assert!(matches!(refusal, Refusal::Dead | Refusal::NotGranted));
            return false;
        }
        assert_eq!(self.world.latest_cost(), loaded.latest_cost(), "work doesn't depend on a world's past");
        self.check_look(metric, holder);
        true
    }

    fn check_look(&self, metric: Metric, holder: UnitId) {
        let all = || self.world.units().filter(|&unit| self.is_found(unit));
        let related = |are_allies| all().filter(move |&unit| self.are_allies(holder, unit) == Some(are_allies));
        let away = |unit: &UnitId| self.distance(metric, [holder, *unit]);
        let is_near = |unit: &UnitId| away(unit) <= self.stat(holder, "Reach") * math::ONE;
        let link = |name| self.world.link(holder, self.rules.link(name).unwrap()).unwrap();
        assert_eq!(link("Nearest"), related(false).min_by_key(away));
        let (x, y) = self.world.place(holder).unwrap().map_or((0, 0), |own| (own.x().raw(), own.y().raw()));
        let from_aside = |unit: &UnitId| math::distance(metric, math::point(x + math::ONE, 2 * y), self.place(*unit));
        assert_eq!(link("Picked"), all().filter(|&unit| self.stat(unit, "Rank") > 7).min_by_key(from_aside));
        assert_eq!(link("Weakest"), related(false).filter(is_near).min_by_key(|&unit| self.stat(unit, "Rank")));
        assert_eq!(self.stat(holder, "Near"), all().filter(is_near).count() as i64);
        assert_eq!(self.stat(holder, "Allies"), related(true).count() as i64);
        assert_eq!(
            self.stat(holder, "Order"),
            related(true).fold(0, |sum, a| (sum * 11 + self.stat(a, "Rank")) % 9973)
        );
    }

    fn check_watchers(&mut self, metric: Metric) {
        let victim = self.anyone();
        if !self.is_found(victim) {
            return;
        }
        let has = |unit, name| self.world.stacks(unit, self.rules.status(name).unwrap()).unwrap() > 0;
        let afterwards = |unit| {
            let (are_allies, is_near) =
                (self.are_allies(unit, victim), self.distance(metric, [unit, victim]) <= 6 * math::ONE);
            let is_wary = has(unit, "Wary") && are_allies == Some(false) && is_near;
            let is_nosy = has(unit, "Nosy") && are_allies == Some(true) && unit != victim;
            self.stat(unit, "Seen") + i64::from(is_wary) + 100 * i64::from(is_nosy)
        };
        let expected: Vec<i64> = self.world.units().map(afterwards).collect();
        self.world.deal(victim, Damage::of(1)).unwrap();
        assert_eq!(self.world.units().map(|unit| self.stat(unit, "Seen")).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn queries_and_watchers_agree_with_a_look_at_everyone() {
    let metrics = [Metric::Euclidean, Metric::Chebyshev, Metric::Manhattan, Metric::Hex];
    // Units, sides and the width of the map. The first grows past the size at which a world is indexed.
    let shapes = [(50, 2, 12), (400, 2, 40), (120, 10, 6), (300, 3, 199_000), (700, 90, 60)];
    for (index, (units, sides, spread)) in shapes.into_iter().cycle().take(metrics.len() * shapes.len()).enumerate() {
        let metric = metrics[index % metrics.len()];
        let rules = bundle(&format!("metric {}{RULES}", format!("{metric:?}").to_lowercase()));
        let rules = if index % 3 == 0 { accelerate(&rules, Warmup::AtOnce) } else { rules };
        let mut world = World::new(&rules, 0);
        world.set_step_limit(20_000);
        let sides = (0..sides).map(|_| world.make(rules.archetype("Side").unwrap()).finish().unwrap()).collect();
        let (mut crowd, mut looks) = (Crowd { world, rules, sides, spread, draws: (index as u64) << 32 }, 0);
        (0..units).for_each(|_| crowd.add());
        for round in 0..120 {
            (0..5).for_each(|_| crowd.change());
            match round % 40 {
                20 => crowd.world = World::load(&crowd.rules, &crowd.world.save()).unwrap().0,
                30 => {
                    let snapshot = crowd.world.clone();
                    (0..20).for_each(|_| crowd.change());
                    crowd.world.roll_back(&snapshot).unwrap();
                }
                _ => {}
            }
            looks += usize::from(crowd.check_queries(metric));
            crowd.check_watchers(metric);
        }
        assert!(looks > 40, "only {looks} units looked");
    }
}

/// The work of an order that requires this, in a grid of so many units. A check of it must need no more.
fn work_of(condition: &str, units: i32, prepare: fn(&mut World, &[UnitId])) -> u64 {
    let rules =
        bundle(&format!("{RULES}ability Try\n  requires {condition}\narchetype Trier from Hero\n  grants Try\n"));
    let mut world = World::new(&rules, 0);
    let sides = [(); 2].map(|()| world.make(rules.archetype("Side").unwrap()).finish().unwrap());
    let make = |index: i32| {
        let making = world.make(rules.archetype("Trier").unwrap()).at(Point::new(index % 20, index / 20));
        making.link(rules.link("team").unwrap(), sides[index as usize % 2]).finish().unwrap()
    };
    let units: Vec<_> = (0..units).map(make).collect();
    prepare(&mut world, &units[200..]);
    assert_eq!(act(&mut world, units[0], "Try"), None);
    let (work, order) = (world.latest_cost()[1], ledger_vm::Order::new(units[0], rules.ability("Try").unwrap()));
    for (limit, refusal) in [(work, None), (work - 1, Some(Refusal::Overrun))] {
        world.set_work_limit(limit);
        assert_eq!(world.check(order), Ok(refusal), "{condition}");
    }
    work
}

#[test]
fn the_work_of_a_search_goes_by_what_it_looks_at() {
    for condition in [
        "count(enemy e) > 0",
        "count(unit u within 3) > 0",
        "lowest(enemy e by distance(holder, e)) != none",
        "lowest(enemy e where e.Health > 3 by distance(holder, e)) != none",
        "lowest(unit e where e.x > 1 and e.Health > 3 by distance(e, point(holder.x + 1, 0))) != none",
    ] {
        let few = work_of(condition, 200, |_, _| {});
        let others: [fn(&mut World, &[UnitId]); 3] = [
            |_, _| {},
            |world, units| units.iter().for_each(|&unit| world.deal(unit, Damage::of(99)).unwrap()),
            |world, units| units.iter().for_each(|&unit| world.unmake(unit).unwrap()),
        ];
        for many in others.map(|prepare| work_of(condition, 20_000, prepare)) {
            assert!(many < few * 3 / 2, "{condition}: {few} among 200 units, and {many} beside 20,000");
        }
    }
}

#[test]
fn a_world_that_has_emptied_lists_its_units_in_order() {
    let rules = bundle("archetype Hero\n");
    let (mut world, hero) = (World::new(&rules, 0), rules.archetype("Hero").unwrap());
    let mut units: Vec<_> = (0..1_000).map(|_| world.make(hero).finish().unwrap()).collect();
    units.extract_if(.., |unit| unit.to_bits() % 50 != 0).for_each(|unit| world.unmake(unit).unwrap());
    units.push(world.make(hero).finish().unwrap());
    for world in [World::load(&rules, &world.save()).unwrap().0, world] {
        assert_eq!(world.units().collect::<Vec<_>>(), units);
    }
}
