//! What the benchmarks rely on: that the peers do the same work, and that orders don't allocate.

#![allow(unsafe_code, reason = "a counting allocator")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use ledger_benches::{
    Contender, Engine,
    measure::{Measurement, summarise},
    rules::{self, Field},
    shot, skirmish, strike,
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

const ENGINES: [Engine; 5] = [Engine::Single, Engine::Batch, Engine::Jit, Engine::SingleJit, Engine::Native];
const UNITS: usize = 400;

fn in_ledger(engine: Engine) -> [Box<dyn Contender>; 3] {
    [
        Box::new(shot::in_ledger(&rules::SHOT, UNITS, engine)),
        Box::new(strike::in_ledger(UNITS, engine)),
        Box::new(skirmish::InLedger::new(UNITS, engine)),
    ]
}

fn play(contender: &mut dyn Contender, rounds: usize) {
    (0..rounds).for_each(|_| assert_eq!(contender.round(), UNITS as u64));
}

fn damage(contender: &mut dyn Contender) -> Measurement {
    play(contender, 6);
    let mut sample = |_| {
        let before = contender.damage();
        play(contender, 4);
        (0.0, (contender.damage() - before) as f64 / (4 * UNITS) as f64)
    };
    summarise(&(0..16).map(&mut sample).collect::<Vec<_>>())
}

#[test]
fn every_engine_deals_the_damage_that_hand_written_rust_does() {
    let by_hand: [Box<dyn Contender>; 3] =
        [Box::new(shot::Plain::new(UNITS)), Box::new(strike::Plain::new(UNITS)), Box::new(skirmish::Plain::new(UNITS))];
    let expected = by_hand.map(|mut contender| damage(contender.as_mut()));
    let found = ENGINES.map(|engine| in_ledger(engine).map(|mut contender| damage(contender.as_mut())));
    for (workload, expected) in expected.iter().enumerate() {
        assert!(found[0][workload].agrees_with(expected), "{:?} against {expected:?}", found[0][workload]);
        assert!(found.iter().all(|engine| engine[workload].damage == found[0][workload].damage));
    }
}

#[test]
fn a_peer_that_skipped_the_grazes_would_be_caught() {
    let lazy = rules::SHOT.replace("WeaponDamage * 0.5", "WeaponDamage * 0");
    let found = damage(&mut shot::in_ledger(&lazy, UNITS, Engine::Batch));
    assert!(!found.agrees_with(&damage(&mut shot::Plain::new(UNITS))));
}

#[test]
fn orders_allocate_nothing_once_warm() {
    for engine in [Engine::Single, Engine::Batch] {
        for (workload, mut contender) in in_ledger(engine).into_iter().enumerate() {
            // In the skirmish, each unit's lists grow until it has had each status.
            play(contender.as_mut(), if workload == 2 { 300 } else { 3 });
            let before = ALLOCATIONS.get();
            play(contender.as_mut(), 10);
            assert_eq!(ALLOCATIONS.get() - before, 0, "workload {workload} on {engine:?}");
        }
    }
}

#[test]
fn native_orders_allocate_nothing_once_warm() {
    for engine in [Engine::Jit, Engine::SingleJit] {
        let mut duel = shot::in_ledger(&rules::SHOT, 50, engine);
        let mut play = |rounds| (0..rounds).for_each(|_| assert_eq!(duel.round(), 50));
        // Enough orders for it to grow hot.
        play(500);
        let before = ALLOCATIONS.get();
        play(10);
        assert_eq!(ALLOCATIONS.get() - before, 0, "{engine:?}");
    }
}

/// The most bytes that a unit has taken, with the slack of growing, from 1,000 units to `count`.
fn bytes_a_unit(count: usize) -> f64 {
    let Field { mut world, .. } = Field::new(&rules::read("cookbook/mechanics/odds.ledger"), Engine::Single);
    let (soldier, before) = (world.bundle().archetype("Soldier").unwrap(), BYTES.get());
    let each = (1..=count).map(|made| {
        world.make(soldier).at(rules::point(1.0, 2.0)).finish().unwrap();
        (BYTES.get() - before) as f64 / made as f64
    });
    let most = each.skip(1_000).fold(0.0, f64::max);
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
