//! What the benchmarks rely on: that the peers do the same work, and that orders don't allocate.

#![allow(unsafe_code, reason = "a counting allocator")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use ledger_benches::{
    Contender, Engine, Workload,
    measure::{Measurement, Sample},
    rules::{self, Field},
    shot, strike,
};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's promises are the ones that this needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const UNITS: usize = 400;

fn play(contender: &mut dyn Contender, rounds: usize) {
    (0..rounds).for_each(|_| assert_eq!(contender.round(), UNITS as u64));
}

fn work(workload: Workload, contender: &mut dyn Contender) -> Measurement {
    play(contender, workload.warm_rounds());
    let rounds = if workload == Workload::Battle { 1 } else { 4 };
    let sample = |_| {
        let before = contender.totals();
        play(contender, rounds);
        let added = contender.totals().into_iter().zip(before).map(|(now, before)| now - before);
        Sample { rate: 1.0, work: added.map(|added| added as f64 / (rounds * UNITS) as f64).collect() }
    };
    let samples: Vec<_> = (0..16).map(sample).collect();
    Measurement::new(&samples, &samples)
}

#[test]
fn every_engine_does_the_work_that_hand_written_rust_does() {
    // The arena has a stricter test of its own.
    for workload in Workload::ALL.into_iter().filter(|own| !matches!(own, Workload::ShotMillion | Workload::Arena)) {
        let expected = work(workload, workload.by_hand(UNITS).as_mut());
        assert_eq!(expected.work.len(), workload.totals().len());
        assert!(expected.work.iter().all(|mean| mean.value > 20.0 * mean.error), "{workload:?}: {expected:?}");
        let found: Vec<_> =
            workload.engines().map(|engine| work(workload, workload.in_ledger(UNITS, engine).as_mut())).collect();
        assert!(found[0].agrees_with(&expected), "{workload:?}: {:?} against {expected:?}", found[0]);
        assert!(found.iter().all(|engine| engine.work == found[0].work), "{workload:?}: {found:?}");
    }
}

#[test]
fn the_tuned_shot_leaves_every_unit_as_the_plain_one_does() {
    let [mut plain, tuned] = [(); 2].map(|()| {
        let mut plain = shot::Plain::new(UNITS);
        // So that each check refuses some orders.
        (plain.units[0].health, plain.units[1].actions, plain.units[2].x, plain.units[3].team) = (1, 2, 30.0, 0);
        plain.shots[4].sight = 0;
        plain
    });
    let mut tuned = shot::Tuned(tuned);
    (0..20).for_each(|_| assert_eq!(tuned.round(), plain.round()));
    let pools = |plain: &shot::Plain| plain.units.iter().map(|unit| (unit.health, unit.actions)).collect::<Vec<_>>();
    assert_eq!(pools(&tuned.0), pools(&plain));
}

#[test]
fn other_work_than_the_peer_s_would_be_caught() {
    let is_caught = |workload: Workload, contender: &mut dyn Contender| {
        !work(workload, contender).agrees_with(&work(workload, workload.by_hand(UNITS).as_mut()))
    };
    let shot = |source: &str| shot::in_ledger(source, "Soldier", UNITS, Engine::Batch);
    let without_grazes = rules::SHOT.replace("WeaponDamage * 0.5", "WeaponDamage * 0");
    assert!(is_caught(Workload::Shot, &mut shot(&without_grazes)));
    assert!(is_caught(Workload::ShotLogged, &mut shot(&without_grazes).logged()));
    assert!(is_caught(Workload::ShotStatus, &mut shot(&rules::SHOT).doubled()));
    let without_status = strike::in_ledger(&rules::STRIKE, "Fighter", UNITS, Engine::Batch);
    assert!(is_caught(Workload::StrikeStatus, &mut without_status.doubled()));
    let mut in_range = shot(&rules::read("benchmarks/shot-watched.ledger")).with_bystander("Vulture", 3.0);
    assert!(is_caught(Workload::ShotWatched, &mut in_range));
}

#[test]
#[should_panic(expected = "the log tells of each order")]
fn a_log_that_was_off_would_be_caught() {
    let mut logged = Workload::ShotLogged.in_ledger(UNITS, Engine::Batch);
    logged.world().unwrap().set_logging(ledger_vm::Logging::Off);
    logged.round();
}

#[test]
fn the_trigger_marks_just_those_who_were_hurt() {
    for engine in Engine::ALL {
        let mut contender = Workload::ShotTrigger.in_ledger(UNITS, engine);
        play(contender.as_mut(), 1);
        let world = contender.world().unwrap();
        let (marked, health) = (world.bundle().status("Marked").unwrap(), world.bundle().pool("Health").unwrap());
        let is_hurt = |unit| world.pool(unit, health).unwrap() < world.pool_max(unit, health).unwrap();
        assert!(world.units().any(is_hurt));
        assert!(world.units().all(|unit| is_hurt(unit) == (world.stacks(unit, marked).unwrap() == 1)), "{engine:?}");
    }
}

#[test]
fn orders_allocate_nothing_once_warm() {
    // In the skirmish, each unit's lists grow until it has had each status.
    for (workload, warm_rounds) in [(Workload::Shot, 3), (Workload::Strike, 3), (Workload::Skirmish, 300)] {
        for engine in workload.engines().filter(|engine| workload != Workload::Skirmish || !engine.compiles()) {
            let mut contender = workload.in_ledger(UNITS, engine);
            play(contender.as_mut(), warm_rounds);
            let before = ALLOCATIONS.get();
            play(contender.as_mut(), 10);
            assert_eq!(ALLOCATIONS.get() - before, 0, "{workload:?} on {engine:?}");
        }
    }
}

#[test]
fn a_search_allocates_nothing_once_warm() {
    let more = "ability Feint\n  target one enemy\n  choose force from 1 to 2\n  choose thing card in holder.Hand\n  \
                cost Energy force\n  deal 3 * force to target\n  put card in holder.Discard\nextend archetype Knight\n  grants Feint\n";
    let plays = "catalog rules.ledger\nbattle \"b\"\n  make red Side\n  make blue Side\n  make knight Knight with team = red\n  \
                 make ogre Ogre with team = blue, Health = 40\n  plan Knight\n    search 12\n  plan Ogre\n    Club at knight\n";
    let rules = include_str!("../../content/benchmarks/deck.ledger").to_owned() + more;
    let files = ledger_compiler::MemoryFiles::new().with("rules.ledger", rules).with("rules.play", plays);
    let file = ledger_compiler::Compiler::new(&files).play("rules.play").unwrap().into_result().unwrap();
    let suite = ledger_sim::Suite::new(file, ledger_sim::Engine::Interpreter).unwrap();
    let battle = suite.prepare(&suite.file().battles[0]).unwrap();
    let mut trials = ledger_sim::battle::Trials::new(&battle, ledger_vm::Logging::Off);
    let mut play = || (0..3).for_each(|seed| assert!(trials.play(seed).unwrap().rounds > 1));
    play();
    let before = ALLOCATIONS.get();
    play();
    assert_eq!(ALLOCATIONS.get() - before, 0);
}

/// The most bytes that a unit has taken, with the slack of growing, from 1,000 units to `count`.
fn bytes_a_unit(count: usize) -> f64 {
    let Field { mut world, .. } = Field::new(&rules::read("cookbook/mechanics/odds.ledger"), Engine::Single);
    let (soldier, before) = (world.bundle().archetype("Soldier").unwrap(), BYTES.get());
    let (mut peak, mut most, mut last) = (0.0, 0.0, 0.0);
    for made in 1..=count {
        world.make(soldier).at(rules::point(1.0, 2.0)).finish().unwrap();
        let bytes = (BYTES.get() - before) as f64;
        if made > 1_000 {
            peak = f64::max(peak, bytes / made as f64);
        }
        // A growth is spread over fewer `make`s than this, and holds one list twice meanwhile.
        if made > 1_000 && made.is_multiple_of(1 << (made / 32).ilog2()) {
            most = f64::max(most, f64::min(last, bytes) / made as f64);
            last = bytes;
        }
    }
    assert!(peak <= 144.0, "{peak}");
    assert_eq!(world.unit_count(), count + 2);
    most
}

#[test]
fn a_reference_unit_takes_at_most_128_bytes() {
    let bytes = bytes_a_unit(50_000);
    assert!((64.0..=128.0).contains(&bytes), "{bytes}");
}

#[test]
#[ignore = "takes over a gigabyte; run it with --release"]
fn ten_million_units_fit_in_one_world() {
    let bytes = bytes_a_unit(10_000_000);
    assert!(bytes <= 128.0, "{bytes}");
}
