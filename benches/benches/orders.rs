//! Orders a second on each workload: hand-written Rust, and each way of giving them to Ledger.

#![allow(missing_docs, reason = "criterion's macros make undocumented items")]

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ledger_benches::{Contender, Engine, Workload, rules, shot, strike};
use ledger_vm::internals::VectorPath;

fn orders(criterion: &mut Criterion) {
    for workload in Workload::ALL {
        let mut group = criterion.benchmark_group(workload.name());
        group.throughput(Throughput::Elements(workload.units() as u64)).sample_size(20);
        group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
        for (name, engine) in [
            ("rust", None),
            ("single", Some(Engine::Single)),
            ("single_jit", Some(Engine::SingleJit)),
            ("batch", Some(Engine::Batch)),
            ("jit", Some(Engine::Jit)),
            ("native", Some(Engine::Native)),
        ] {
            let mut contender = None;
            group.bench_function(name, |bencher| {
                let make = || engine.map_or_else(|| workload.by_hand(), |engine| workload.in_ledger(engine));
                let contender = contender.get_or_insert_with(make);
                bencher.iter(|| assert_eq!(contender.round(), workload.units() as u64));
            });
        }
    }
}

/// The lane interpreter as built for each set of vector instructions that this CPU has.
fn vector_paths(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("lanes");
    group.throughput(Throughput::Elements(8192)).sample_size(20);
    group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    for path in VectorPath::available() {
        let (mut shots, mut strikes) =
            (shot::in_ledger(&rules::SHOT, 8192, Engine::Batch), strike::in_ledger(8192, Engine::Batch));
        shots.field.world.set_vector_path(path);
        strikes.field.world.set_vector_path(path);
        group.bench_function(format!("shot/{path:?}"), |bencher| bencher.iter(|| shots.round()));
        group.bench_function(format!("strike/{path:?}"), |bencher| bencher.iter(|| strikes.round()));
    }
}

criterion_group!(benches, orders, vector_paths);
criterion_main!(benches);
