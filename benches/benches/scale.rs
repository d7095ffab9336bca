//! What grows with the size of a catalog or a world, and what mustn't.

#![allow(missing_docs, reason = "criterion's macros make undocumented items")]

use std::{fmt::Write, hint::black_box, time::Duration};

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use ledger_benches::{
    Contender, Engine,
    random::Random,
    rules::{self, Field},
    shot,
};
use ledger_vm::{Batch, Bundle, Dose, Order, World};

/// The shot's catalog with this many abilities, each as long as the shot and with numbers of its own.
fn many_abilities(count: usize) -> String {
    let (start, end) = (rules::SHOT.find("ability Shoot").unwrap(), rules::SHOT.find("archetype Side").unwrap());
    let mut source = format!("{}\narchetype Collector\n", *rules::SHOT);
    (1..count).for_each(|index| writeln!(source, "  grants Shoot{index}").unwrap());
    for index in 1..count {
        source +=
            &rules::SHOT[start..end].replace("Shoot", &format!("Shoot{index}")).replace("20 *", &format!("{index} *"));
    }
    source
}

fn catalogs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("catalog");
    group.sample_size(10);
    for count in [2_000, 20_000] {
        let source = many_abilities(count);
        group.bench_function(BenchmarkId::new("build", count), |bencher| bencher.iter(|| rules::build(&source)));
        group.bench_function(BenchmarkId::new("load", count), |bencher| {
            let bytes = rules::build(&source);
            bencher.iter(|| Bundle::load(&bytes).unwrap());
        });
    }
}

/// The shot's catalog with 200 stats and 500 statuses, which modify stats, rewrite damage and have triggers.
fn wide_catalog() -> String {
    let mut source = rules::SHOT.to_owned();
    (4..200).for_each(|index| writeln!(source, "stat Extra{index}").unwrap());
    for index in 0..500 {
        let stat = ["Aim", "Defense", "WeaponDamage"]
            .get(index)
            .map_or(format!("Extra{}", 4 + index % 196), |&stat| stat.into());
        let rule = ["incoming Shot = amount - 1", "on damaged\n    deal 1 to other", "every 1s\n    deal 1 to holder"]
            [index % 3];
        writeln!(source, "status Status{index}\n  lasts 3s\n  add {stat} 5\n  {rule}").unwrap();
    }
    source
}

fn width(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("width");
    group.throughput(Throughput::Elements(8192));
    for (name, engine) in [("single", Engine::Single), ("batch", Engine::Batch), ("jit", Engine::Jit)] {
        for (catalog, source) in [("narrow", rules::SHOT.to_owned()), ("wide", wide_catalog())] {
            let mut duel = shot::in_ledger(&source, "Soldier", 8192, engine);
            group.bench_function(BenchmarkId::new(name, catalog), |bencher| bencher.iter(|| duel.round()));
        }
    }
}

/// The skirmish's rules, with one unit to every four cells.
fn crowd(count: u32) -> Field {
    let (mut field, mut random, width) =
        (Field::new(&rules::SKIRMISH, Engine::Single), Random::default(), (count * 4).isqrt());
    (0..count).for_each(|_| field.add("Brawler", &[], random.below(width) as f32, random.below(width) as f32));
    field
}

fn worlds(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("world");
    for count in [10, 10_000, 1_000_000] {
        group.bench_function(BenchmarkId::new("idle_tick", count), |bencher| {
            let Field { mut world, units, .. } = crowd(count);
            let far_off =
                Dose::of(world.bundle().status("Inspired").unwrap()).lasting(ledger_vm::Duration::Ticks(1 << 40));
            units.iter().for_each(|&unit| world.apply(unit, far_off).unwrap());
            bencher.iter(|| world.advance(black_box(1)));
        });
        group.bench_function(BenchmarkId::new("area_order", count), |bencher| {
            let Field { mut world, units, .. } = crowd(count);
            // The same few actors at every size, so that this measures the query and not the cache.
            let (rally, mut actors) = (world.bundle().ability("Rally").unwrap(), units.iter().take(100).cycle());
            bencher.iter(|| assert!(world.order(Order::new(*actors.next().unwrap(), rally)).unwrap().is_done()));
        });
    }
}

/// The first order of a bundle that compiles at once: nearly all of it is the compiling.
fn compiling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("jit_compile");
    for (source, archetype, ability) in [
        (&rules::SHOT, "Soldier", "Shoot"),
        (&rules::STRIKE, "Fighter", "Strike"),
        (&rules::SKIRMISH, "Brawler", "Slash"),
    ] {
        let mut field = Field::new(source, Engine::Single);
        (0..2).for_each(|_| field.add(archetype, &[], 0.0, 0.0));
        let (bundle, save) = (field.world.bundle(), field.world.save());
        let batch = Batch::new(bundle.ability(ability).unwrap(), &field.units[..1]).at_units(&field.units[1..]);
        let fresh = || World::load(&ledger_jit::accelerate(bundle, ledger_jit::Warmup::AtOnce), &save).unwrap().0;
        group.bench_function(ability, |bencher| {
            bencher.iter_batched_ref(
                fresh,
                |world| world.order_batch(&batch, &mut Vec::new()),
                BatchSize::PerIteration,
            );
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2)).sample_size(10);
    targets = catalogs, width, worlds, compiling
}
criterion_main!(benches);
