//! Forecasts: a plain table beside its order, orders with very many paths, and whole battles.

#![allow(missing_docs, reason = "criterion's macros make undocumented items")]

use std::{hint::black_box, path::Path, time::Duration};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ledger_benches::{
    Engine,
    rules::{Field, SHOT},
};
use ledger_compiler::{Compiler, DiskFiles};
use ledger_sim::Suite;
use ledger_vm::{Batch, Forecaster, Measure, Number, Order};

const PAIRS: usize = 1024;

fn shot(criterion: &mut Criterion) {
    let mut field = Field::new(&SHOT, Engine::Single);
    for at in 0..PAIRS {
        field.add(
            "Soldier",
            &[("Aim", 60.0 + (at % 30) as f32), ("WeaponDamage", 1.0)],
            (at % 7) as f32,
            (at % 5) as f32,
        );
    }
    let (bundle, Field { mut world, units, .. }) = (field.world.bundle().clone(), field);
    let (shoot, hit) = (bundle.ability("Shoot").unwrap(), bundle.band("Hit").unwrap());
    let facts = ["Sight", "Cover"].map(|name| (bundle.fact(name).unwrap(), Number::ONE));
    let targets: Vec<_> = (0..PAIRS).map(|at| units[(at * 37 + 1) % PAIRS]).collect();
    let orders =
        || units.iter().zip(&targets).map(|(&actor, &target)| Order::new(actor, shoot).at(target).with_facts(&facts));
    let (mut forecaster, ones) = (Forecaster::new(), [Number::ONE; PAIRS]);
    let batch = Batch::new(shoot, &units).at_units(&targets).with_fact(facts[0].0, &ones).with_fact(facts[1].0, &ones);

    let mut group = criterion.benchmark_group("shot");
    group.throughput(Throughput::Elements(PAIRS as u64));
    group.bench_function("order", |bencher| {
        bencher.iter(|| orders().for_each(|order| assert!(world.order(order).unwrap().is_done())));
    });
    group.bench_function("bands", |bencher| {
        bencher.iter(|| orders().map(|order| forecaster.bands(&world, order).unwrap().get(hit).to_f64()).sum::<f64>());
    });
    group.bench_function("bands_batch", |bencher| {
        bencher.iter(|| {
            let mut sum = 0.0;
            forecaster.bands_batch(&world, &batch, |_, odds| sum += odds.unwrap().get(hit).to_f64()).unwrap();
            sum
        });
    });
}

fn suite(file: &str) -> Suite {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../content/benchmarks").join(file);
    let file = Compiler::new(&DiskFiles).play(path).unwrap().into_result().unwrap();
    Suite::new(file, ledger_sim::Engine::Interpreter).unwrap()
}

/// Each starts from a new forecaster, so nothing is carried from one sample to the next.
fn wide(criterion: &mut Criterion) {
    let suite = suite("forecasts.play");
    for (name, line) in ["twenty_attacks", "grenade_victim"].into_iter().zip(suite.order_lines()) {
        let moment = suite.moment(line).unwrap().unwrap();
        let ledger_vm::Target::Unit(victim) = moment.order.target() else { panic!("the order has no victim") };
        let health = Measure::Pool(victim, suite.bundle().pool("Health").unwrap());
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| Forecaster::new().distribution(black_box(&moment.world), moment.order, health).unwrap());
        });
        if name == "twenty_attacks" {
            criterion.bench_function("twenty_attacks_bands", |bencher| {
                bencher.iter(|| Forecaster::new().bands(black_box(&moment.world), moment.order).unwrap().clone());
            });
        }
    }
}

fn dice_war(criterion: &mut Criterion) {
    let (suite, mut group) = (suite("dice-war.play"), criterion.benchmark_group("dice_war"));
    for (name, battle) in ["sorted", "keeping_best", "one_turn"].into_iter().zip(&suite.file().battles) {
        let battle = suite.prepare(battle).unwrap();
        group.bench_function(name, |bencher| bencher.iter(|| battle.solve().unwrap()));
    }
}

fn decks(criterion: &mut Criterion) {
    let suite = suite("deck.play");
    let (bundle, moment) = (suite.bundle(), suite.moment(suite.order_lines()[0]).unwrap().unwrap());
    let copies = Measure::InZone(moment.order.actor(), bundle.zone("Hand").unwrap(), bundle.archetype("Bash").unwrap());
    criterion.bench_function("seven_of_sixty", |bencher| {
        bencher.iter(|| Forecaster::new().distribution(black_box(&moment.world), moment.order, copies).unwrap());
    });
    let battle = suite.prepare(&suite.file().battles[0]).unwrap();
    criterion.bench_function("deck_battle", |bencher| bencher.iter(|| battle.solve().unwrap()));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = shot, wide, dice_war, decks
}
criterion_main!(benches);
