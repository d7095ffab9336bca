//! A cost follows what is done, and not what merely exists or once existed. Each row of the table that this prints is
//! the same work in two worlds.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use ledger_benches::{
    Engine,
    random::Random,
    rules::{self, Field, point},
};
use ledger_vm::{Damage, Dose, Map, Order, Target, UnitId, World};

const RULES: &str = "
link team Prey
allegiance team
fact Sight
stat Seen
pool Health max 1_000_000_000
damage Health
archetype Side
archetype Grunt
  full Health
  grants Hit Seek Rally Count
archetype Seeker from Grunt
  every 1 tick
    let prey = lowest(enemy e by distance(holder, e))
    set holder.x = holder.x + sign(prey.x - holder.x) / 2
    set holder.y = holder.y + sign(prey.y - holder.y) / 2
ability Hit
  target one enemy
  deal 1 to target
ability Seek
  set holder.Prey = lowest(enemy e by distance(holder, e))
ability Rally
  each ally a
    give Seen 1 to a
ability Count
  set holder.Seen = sum(enemy e by e.x)
status Wary
  on enemy died within 3
    give Seen 1 to holder
";
const UNHELD_WATCHER: &str = "status Nosy\n  on enemy damaged\n    give Seen 1 to holder\n";
const REAL_TIME: &str = "
stat Armor
status Blessed
  add Armor power
status Banner
  aura Blessed on ally a within 15 with power = 1 + holder.Seen
status Stubborn
  while holder.Seen > 3
    add Armor 5
status Miner
  on applied
    after 1_000_000 ticks
      give Seen 1 to holder
";
const THINGS: &str = "zone Bag Hand\nthing Pebble\nthing Card\n  in Hand\n    grants Seek\n  in Bag\n    grants Seek\n";
const SAMPLES: usize = 21;

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}

/// Takes turns between two worlds, so that a busy spell slows both.
fn compare<W>(change: &str, mut worlds: [W; 2], sample: impl Fn(&mut W) -> Duration) {
    let samples: Vec<_> = (0..SAMPLES).map(|_| worlds.each_mut().map(&sample)).collect();
    let [plain, changed] = [0, 1].map(|at| median(samples.iter().map(|pair| pair[at]).collect()));
    println!("| {change} | {plain:.1?} | {changed:.1?} | {:.2} |", changed.div_duration_f64(plain));
}

/// On two sides, at one unit to every hundred cells.
fn grunts(rules: &str, count: u32, engine: Engine) -> Field {
    let (mut field, mut random, width) = (Field::new(rules, engine), Random::default(), (count * 100).isqrt());
    (0..count).for_each(|_| field.add("Grunt", &[], random.below(width) as f32, random.below(width) as f32));
    field
}

/// The time of one order, by the first hundred units in turn.
fn order(ability: &str) -> impl Fn(&mut Field) -> Duration {
    const ORDERS: u32 = 10_000;
    move |Field { world, units, .. }| {
        let (id, actors) = (world.bundle().ability(ability).unwrap(), units.len().min(100));
        let order = |at: usize| {
            Order::new(units[at], id).at(if ability == "Hit" { units[at ^ 1].into() } else { Target::Nothing })
        };
        let orders: Vec<_> = (0..actors).map(order).cycle().take(ORDERS as usize).collect();
        timed(|| orders.iter().for_each(|&order| assert!(world.order(order).unwrap().is_done()))) / ORDERS
    }
}

/// Keeps the first units, and does something to each of the others.
fn thinned(mut field: Field, kept: usize, thin: impl Fn(&mut World, UnitId)) -> Field {
    field.units.split_off(kept).into_iter().for_each(|unit| thin(&mut field.world, unit));
    field
}

fn queries(engine: Engine) {
    let grunts = |rules: &str, count| grunts(rules, count, engine);
    let watching = format!("{RULES}{UNHELD_WATCHER}");
    compare(
        "A hit, if no unit has the catalog's watcher",
        [RULES, &watching].map(|rules| grunts(rules, 5_000)),
        order("Hit"),
    );
    for count in [1_000, 10_000] {
        let change = format!("The nearest enemy among {count} units, and ten times as many");
        compare(&change, [grunts(RULES, count), grunts(RULES, 10 * count)], order("Seek"));
    }
    let sideless = thinned(grunts(RULES, 2_008), 8, |world, unit| {
        world.set_link(unit, world.bundle().link("team").unwrap(), None).unwrap()
    });
    compare("`each ally` over four, with 2,000 units of no side", [grunts(RULES, 8), sideless], order("Rally"));
    let shrunk = thinned(grunts(RULES, 100_000), 100, |world, unit| world.unmake(unit).unwrap());
    compare("A query among 100 units, which were once 100,000", [grunts(RULES, 100), shrunk], order("Count"));
    let slain =
        thinned(grunts(RULES, 100_000), 100, |world, unit| world.deal(unit, Damage::of(1_000_000_000)).unwrap());
    compare("The same beside 99,900 corpses", [grunts(RULES, 100), slain], order("Count"));
}

fn removals_and_facts() {
    compare(
        "Removing a watcher, of 5,000 and of 50,000",
        [5_000, 50_000].map(|count| grunts(RULES, count, Engine::Single)),
        |field| {
            let Field { world, units, .. } = field;
            let wary = world.bundle().status("Wary").unwrap();
            units.iter().for_each(|&unit| world.apply(unit, Dose::of(wary)).unwrap());
            timed(|| units.iter().for_each(|&unit| world.remove(unit, wary).unwrap())) / units.len() as u32
        },
    );
    let saves = [100, 316].map(|count| {
        let Field { mut world, units, .. } = grunts(RULES, count, Engine::Single);
        let sight = world.bundle().fact("Sight").unwrap();
        units.iter().for_each(|&from| units.iter().for_each(|&to| world.set_fact(sight, from, to, 1).unwrap()));
        (world.bundle().clone(), world.save(), count * count)
    });
    compare("Loading a fact, of 10,000 and of 100,000", saves, |(bundle, save, facts)| {
        timed(|| drop(black_box(World::load(bundle, save).unwrap()))) / *facts
    });
}

/// Grunts of whom one in `every` has a status.
fn grunts_with(status: &str, count: u32, every: usize) -> Field {
    let mut field = grunts(&format!("{RULES}{REAL_TIME}"), count, Engine::Single);
    let dose = Dose::of(field.world.bundle().status(status).unwrap());
    field.units.iter().step_by(every).for_each(|&unit| field.world.apply(unit, dose).unwrap());
    field
}

fn real_time() {
    let plain = |count| grunts(RULES, count, Engine::Single);
    compare(
        "A step, under auras among 2,000 units and among 20,000",
        [2_000, 20_000].map(|count| grunts_with("Banner", count, 5)),
        |field| {
            let Field { world, units, .. } = field;
            let places: Vec<_> =
                units[..1_000].iter().map(|&unit| (unit, world.place(unit).unwrap().unwrap())).collect();
            let mut step = |by: f32| {
                for &(unit, at) in &places {
                    world.set_place(unit, point(at.x().to_f64() as f32 + by, at.y().to_f64() as f32)).unwrap();
                }
            };
            timed(|| [1.0, 0.0].into_iter().for_each(&mut step)) / 2_000
        },
    );
    compare("A hit, under auras that don't read health", [plain(5_000), grunts_with("Banner", 5_000, 5)], order("Hit"));
    compare(
        "A hit, with a `while` that doesn't read health",
        [plain(5_000), grunts_with("Stubborn", 5_000, 1)],
        order("Hit"),
    );
    compare("A tick, with 100,000 `after`s waiting", [plain(100_000), grunts_with("Miner", 100_000, 1)], |field| {
        timed(|| (0..10_000).for_each(|_| assert!(field.world.advance(1).is_empty()))) / 10_000
    });
}

/// Grunts, and so many things in the bags of the first few.
fn grunts_carrying(count: u32, (kind, things): (&str, usize), bags: usize, engine: Engine) -> Field {
    let mut field = grunts(&format!("{RULES}{THINGS}"), count, engine);
    let (thing, bag) = (field.world.bundle().archetype(kind).unwrap(), field.world.bundle().zone("Bag").unwrap());
    for &owner in field.units[..bags].iter().cycle().take(things) {
        field.world.make(thing).in_zone(owner, bag).finish().unwrap();
    }
    field
}

fn things(engine: Engine) {
    let worlds =
        |count| [grunts(RULES, count, engine), grunts_carrying(count, ("Pebble", 100_000), count as usize, engine)];
    compare("A hit, with 100,000 things in zones", worlds(5_000), order("Hit"));
    compare("A query among 100 units, with the same", worlds(100), order("Count"));
    let lent = format!("{RULES}zone Bag\nthing Club\n  in Bag\n    grants Hit\n");
    compare("A hit, if a thing could grant it", [RULES, &lent].map(|rules| grunts(rules, 5_000, engine)), order("Hit"));
}

fn zones(kind: &str) {
    let bags = [100, 10_000].map(|things| grunts_carrying(1, (kind, things), 1, Engine::Single));
    compare(&format!("Moving a {kind}, from a zone of 100 and of 10,000"), bags, |Field { world, units, .. }| {
        let [bag, hand] = ["Bag", "Hand"].map(|name| world.bundle().zone(name).unwrap());
        let all: Vec<UnitId> = world.zone(units[0], bag).unwrap().collect();
        let moves = all.iter().step_by(all.len() / 100).flat_map(|&thing| [(thing, hand), (thing, bag)]);
        timed(|| moves.for_each(|(thing, zone)| world.put(thing, units[0], zone).unwrap())) / 200
    });
}

/// One cell in seven is a wall. Each question is between two cells that are chosen afresh.
fn maps() {
    const SIDE: u32 = 200;
    const QUESTIONS: u32 = 10_000;
    let mut random = Random::default();
    let mut row = |_| (0..SIDE).map(|_| if random.below(7) == 0 { '#' } else { '.' }).chain(['\n']).collect::<String>();
    let map = Map::parse(&(0..SIDE).map(&mut row).collect::<String>()).unwrap();
    for (name, answers) in [("Sight", map.sight("#")), ("A path", map.path("#"))] {
        let mut world = Field::new(&format!("metric chebyshev{RULES}"), Engine::Single).world;
        let fact = world.bundle().fact("Sight").unwrap();
        world.set_map_fact(fact, &answers).unwrap();
        let [near, far] = [10, SIDE].map(|reach| {
            let sample = |_| {
                let mut pair = |_| {
                    let corner = [(); 2].map(|()| random.below(SIDE - reach + 1));
                    [(); 2].map(|()| corner.map(|at| (at + random.below(reach)) as f32)).map(|[x, y]| point(x, y))
                };
                let pairs: Vec<_> = (0..QUESTIONS).map(&mut pair).collect();
                timed(|| pairs.iter().for_each(|&[from, to]| _ = black_box(world.fact_at(fact, from, to)))) / QUESTIONS
            };
            median((0..5).map(sample).collect())
        });
        println!("{name} on a map of {SIDE} by {SIDE}: {near:.1?} within ten cells, and {far:.1?} between any two");
    }
}

fn growth() {
    const UNITS: u32 = 1_000_000;
    for is_reserved in [false, true] {
        let longest = |_| {
            let (mut field, mut random) = (Field::new(&rules::SKIRMISH, Engine::Single), Random::default());
            field.units.reserve(UNITS as usize);
            field.world.reserve(if is_reserved { UNITS as usize } else { 0 });
            let make = |_| timed(|| field.add("Brawler", &[], random.below(2_000) as f32, random.below(2_000) as f32));
            (0..UNITS).map(make).max().unwrap()
        };
        let how = if is_reserved { "after `reserve`" } else { "as the world grows" };
        println!("The longest of a million `make`s, {how}: {:.1?}", median((0..5).map(longest).collect()));
    }
}

/// The two plays of `tests/faults/horde.play`.
fn hordes() {
    for (name, is_chase) in [("5,000 chase one", true), ("Two crowds of 2,500 meet", false)] {
        let (mut field, mut random) = (Field::new(RULES, Engine::Single), Random::default());
        (0..5_000).for_each(|_| field.add("Seeker", &[], 0.0, 0.0));
        let Field { mut world, units, sides } = field;
        for (index, &unit) in units.iter().enumerate() {
            let side = if is_chase { index.min(1) } else { index % 2 };
            let [x, y] = [(); 2].map(|()| random.below(if is_chase { 2_000 } else { 1_000 }) as f32);
            world.set_link(unit, world.bundle().link("team").unwrap(), Some(sides[side])).unwrap();
            world.set_place(unit, point(x - if is_chase || side == 0 { 1_000.0 } else { 0.0 }, y)).unwrap();
        }
        let mut work = 0;
        let ticks: Vec<_> = (0..60).map(|_| timed(|| work += world.advance_within(1, u64::MAX).work)).collect();
        let (longest, all) = (*ticks.iter().max().unwrap(), ticks.iter().sum::<Duration>());
        let pace = work as f64 / all.as_secs_f64() / 1e3;
        println!(
            "{name}: a tick takes {:.1?}, and {longest:.1?} at most, at {pace:.0} work a millisecond",
            median(ticks)
        );
    }
}

fn main() {
    let head = |title: &str| println!("\n| {title} | Without | With | Ratio |\n|---|---|---|---|");
    head("In the interpreter");
    queries(Engine::Single);
    removals_and_facts();
    real_time();
    things(Engine::Single);
    ["Pebble", "Card"].into_iter().for_each(zones);
    head("With the JIT");
    queries(Engine::SingleJit);
    things(Engine::SingleJit);
    println!();
    maps();
    growth();
    hordes();
}
