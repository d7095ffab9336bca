//! Orders a second on each workload: hand-written Rust, and each way of giving them to Ledger.

#![allow(missing_docs, reason = "criterion's macros make undocumented items")]

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ledger_benches::{Engine, Workload};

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

criterion_group!(benches, orders);
criterion_main!(benches);
