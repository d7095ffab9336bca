//! Battles a second: hand-written Rust, and a study with its statistics on one thread.

#![allow(missing_docs, reason = "criterion's macros make undocumented items")]

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ledger_benches::Workload;

fn battle(criterion: &mut Criterion) {
    let (mut group, size) = (criterion.benchmark_group("battle"), Workload::Battle.size());
    group.throughput(Throughput::Elements(size as u64)).sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    for (name, make) in Workload::Battle.entrants() {
        let mut contender = make(size);
        group.bench_function(name, |bencher| bencher.iter(|| contender.round()));
    }
}

criterion_group!(benches, battle);
criterion_main!(benches);
