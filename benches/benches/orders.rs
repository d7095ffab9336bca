//! Orders a second on each workload: hand-written Rust, and each way of giving them to Ledger.

#![allow(missing_docs, reason = "criterion's macros make undocumented items")]

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ledger_benches::{Engine, Workload};
use ledger_vm::internals::VectorPath;

fn orders(criterion: &mut Criterion) {
    for workload in Workload::ALL.into_iter().filter(|own| !matches!(own, Workload::Battle | Workload::Arena)) {
        let (mut group, size) = (criterion.benchmark_group(workload.name()), workload.size());
        group.throughput(Throughput::Elements(size as u64)).sample_size(20);
        group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
        for (name, make) in workload.entrants() {
            let mut contender = None;
            group.bench_function(name, |bencher| {
                let contender = contender.get_or_insert_with(|| make(size));
                bencher.iter(|| assert_eq!(contender.round(), size as u64));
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
        for workload in [Workload::Shot, Workload::Strike] {
            let mut contender = workload.in_ledger(8192, Engine::Batch);
            contender.world().expect("a world").set_vector_path(path);
            group.bench_function(format!("{}/{path:?}", workload.name()), |bencher| bencher.iter(|| contender.round()));
        }
    }
}

criterion_group!(benches, orders, vector_paths);
criterion_main!(benches);
