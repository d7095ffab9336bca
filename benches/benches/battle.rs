//! Battles a second: hand-written Rust, Ledger's bare trials, and a whole study with its statistics.

#![allow(missing_docs, reason = "criterion's macros make undocumented items")]

use std::{hint::black_box, time::Duration};

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ledger_benches::battle::{Plain, in_ledger};
use ledger_sim::{Engine, battle::Trials, study::Sampling};
use ledger_vm::Logging;

const TRIALS: u64 = 20_000;
const STUDY: u64 = 2_000_000;

fn battle(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("battle");
    group.throughput(Throughput::Elements(TRIALS)).sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));

    let mut plain = Plain::default();
    group.bench_function("rust", |bencher| {
        bencher.iter(|| (0..TRIALS).filter(|_| black_box(&mut plain).play().0 == Some(0)).count());
    });
    for (name, engine) in [("trials_interp", Engine::Interpreter), ("trials_jit", Engine::Jit)] {
        let battle = in_ledger(engine);
        let mut trials = Trials::new(&battle, Logging::Off);
        group.bench_function(name, |bencher| {
            bencher.iter(|| (0..TRIALS).map(|seed| trials.play(seed).expect("a battle that ends").rounds).sum::<u32>());
        });
    }
    // Each study starts with an empty memory, so learning the battle is part of its time.
    for (name, trials, remembers) in [("sim", STUDY, true), ("sim_without_memory", TRIALS, false)] {
        group.throughput(Throughput::Elements(trials));
        for threads in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads");
            let (battles, sampling) = ([in_ledger(Engine::Auto)], Sampling { remembers, ..Sampling::new(0, trials) });
            group.bench_function(format!("{name}/{threads}_threads"), |bencher| {
                bencher.iter(|| pool.install(|| sampling.run(&battles, &())).expect("battles that end"));
            });
        }
    }
}

criterion_group!(benches, battle);
criterion_main!(benches);
