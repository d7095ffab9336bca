//! What lockstep and rollback games pay each frame, for a world of 1,000 units of the tactics game.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use ledger_vm::{Bundle, Dose, Order, Point, World};

const UNITS: i32 = 1_000;

fn tactics() -> Bundle {
    Bundle::load(&ledger_benches::rules::build_file("benchmarks/tactics/tactics.ledger")).unwrap()
}

/// If it `is_busy`, every unit has three statuses, a cooldown and a stored fact.
fn army(bundle: &Bundle, is_busy: bool) -> World {
    let mut world = World::new(bundle, 1);
    let sides = [(); 2].map(|()| world.make(bundle.archetype("Side").unwrap()).finish().unwrap());
    let units: Vec<_> = (0..UNITS)
        .map(|n| {
            let making = world.make(bundle.archetype("Spitter").unwrap()).at(Point::new(n % 40, n / 40));
            making.link(bundle.link("team").unwrap(), sides[n as usize % 2]).finish().unwrap()
        })
        .collect();
    for (n, &unit) in units.iter().enumerate().filter(|_| is_busy) {
        let neighbour = units[n ^ 1];
        world.set_fact(bundle.fact("Sight").unwrap(), unit, neighbour, 1).unwrap();
        assert!(world.order(Order::new(unit, bundle.ability("Spit").unwrap()).at(neighbour)).unwrap().is_done());
        for status in ["Hunkered", "Watching", "Enraged"] {
            world.apply(unit, Dose::of(bundle.status(status).unwrap())).unwrap();
        }
    }
    world
}

fn rollback(criterion: &mut Criterion) {
    let bundle = tactics();
    for (name, is_busy) in [("plain", false), ("statuses", true)] {
        let kept = army(&bundle, is_busy);
        let (mut world, save) = (kept.clone(), kept.save());
        let mut group = criterion.benchmark_group(format!("rollback/{name}"));
        group.bench_function("clone_from", |bencher| bencher.iter(|| world.clone_from(black_box(&kept))));
        group.bench_function("state_hash", |bencher| bencher.iter(|| black_box(&kept).state_hash()));
        group.bench_function("save", |bencher| bencher.iter(|| black_box(&kept).save()));
        group.bench_function("load", |bencher| bencher.iter(|| World::load(&bundle, black_box(&save)).unwrap()));
        group.finish();
    }
}

criterion_group!(benches, rollback);
criterion_main!(benches);
