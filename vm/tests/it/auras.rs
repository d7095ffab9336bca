//! Auras in crowds, where they follow moves through indexes.

use ledger_vm::{Number, Point, UnitId, World};

use crate::skirmish::compile;

const RULES: &str = "
link leader
stat Might
stat Ringed
stat Flanked
status Ring
  copies per source
  add Ringed 1
status Flank
  copies per source
  add Flanked power
status Led
archetype Walker
archetype Lord
  aura Ring on unit u within 3
archetype Scout
  aura Flank on unit u within 2 with power = count(unit v within 1 of u)
archetype Chief
  aura Led on unit u within 3 with power = u.leader.Might
";

fn point([x, y]: [i64; 2]) -> Point {
    Point::new(Number::from_raw(x), Number::from_raw(y))
}

fn make(world: &mut World, archetype: &str, at: [i64; 2]) -> UnitId {
    let archetype = world.bundle().archetype(archetype).unwrap();
    world.make(archetype).at(point(at)).finish().unwrap()
}

#[test]
fn short_steps_in_a_crowd_leave_no_aura_stale() {
    type Distance = fn(i64, i64) -> i64;
    let metrics: [(&str, Distance); 4] = [
        ("euclidean", |x, y| (x * x + y * y).isqrt()),
        ("chebyshev", |x, y| x.abs().max(y.abs())),
        ("manhattan", |x, y| x.abs() + y.abs()),
        ("hex", |x, y| (x.abs() + y.abs() + (x + y).abs()) / 2),
    ];
    for (metric, distance) in metrics {
        let bundle = compile(&format!("metric {metric}{RULES}"));
        let (mut world, mut state) = (World::new(&bundle, 0), 1u64);
        let mut below = |size: i64| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
            (state >> 33) as i64 % size
        };
        let kind = |unit: usize| ["Lord", "Scout", "Walker", "Walker", "Walker"][unit % 5];
        let mut places: Vec<_> = (0..100).map(|_| [below(200_000) - 100_000, below(200_000) - 100_000]).collect();
        let units: Vec<_> = (0..100).map(|unit| make(&mut world, kind(unit), places[unit])).collect();
        for _ in 0..20 {
            for (place, &unit) in places.iter_mut().zip(&units) {
                *place = place.map(|at| at + below(6_001) - 3_000);
                world.set_place(unit, point(*place)).unwrap();
            }
            for (&[x, y], &unit) in places.iter().zip(&units) {
                let count = |cells: i64, of: Option<&str>| {
                    let near = (0..100).filter(|&at| distance(places[at][0] - x, places[at][1] - y) <= cells * 10_000);
                    near.filter(|&at| of.is_none_or(|of| kind(at) == of)).count() as i32
                };
                let stats = ["Ringed", "Flanked"].map(|name| world.stat(unit, bundle.stat(name).unwrap()).unwrap());
                let expected = [count(3, Some("Lord")), count(2, Some("Scout")) * count(1, None)];
                assert_eq!(stats, expected.map(Number::from), "{metric}");
            }
        }
    }
}

#[test]
fn a_step_far_from_auras_that_read_no_third_unit_s_place_takes_little_work() {
    let mut world = World::new(&compile(RULES), 0);
    (0..300).for_each(|at| _ = make(&mut world, "Chief", [at * 10_000, 0]));
    let walker = make(&mut world, "Walker", [0, 50_000_000]);
    world.set_work_limit(200);
    assert_eq!(world.set_place(walker, point([10_000, 50_000_000])), Ok(()));
    assert!(world.set_place(walker, point([10_000, 0])).is_err(), "the limit is too high to show anything");
}
