//! The arena's mean tick: hand-written Rust, and each engine. `benches/compare` has the median and the worst.

#![allow(missing_docs, reason = "criterion's macros make undocumented items")]

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use ledger_benches::Workload;

fn arena(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("arena");
    group.sample_size(20).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    for (name, make) in Workload::Arena.entrants() {
        let mut contender = None;
        group.bench_function(name, |bencher| {
            let contender = contender.get_or_insert_with(|| {
                let mut contender = make(Workload::Arena.size());
                (0..Workload::Arena.warm_rounds()).for_each(|_| _ = contender.round());
                contender
            });
            bencher.iter(|| contender.round());
        });
    }
}

criterion_group!(benches, arena);
criterion_main!(benches);
