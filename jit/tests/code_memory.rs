//! When native code is made and freed, as the system sees it. One test has the process to itself.

#![cfg(target_os = "linux")]

use std::{fs, thread, time::Duration};

use ledger_compiler::{Compiler, MemoryFiles};
use ledger_jit::{Warmup, accelerate};
use ledger_vm::{Bundle, Order, World};

/// Whether any memory that can be run comes from no file.
fn has_native_code() -> bool {
    let maps = fs::read_to_string("/proc/self/maps").unwrap();
    maps.lines().any(|line| line.contains(" r-xp ") && line.split_whitespace().count() == 5)
}

fn play(bundle: &Bundle, orders: usize) -> World {
    let mut world = World::new(bundle, 1);
    let hero = world.make(bundle.archetype("Hero").unwrap()).finish().unwrap();
    let order = Order::new(hero, bundle.ability("Train").unwrap());
    (0..orders).for_each(|_| assert!(world.order(order).unwrap().is_done()));
    world
}

#[test]
fn code_is_made_when_its_warmup_says_and_freed_with_its_last_world() {
    let rules = "stat Might\nability Train\n  give Might 1d6 to holder\narchetype Hero\n  grants Train\n";
    let files = MemoryFiles::new().with("rules.ledger", rules);
    let build = Compiler::new(&files).catalog("rules.ledger").unwrap().into_result().unwrap();
    let bundle = Bundle::load(build.bytes()).unwrap();
    if !ledger_jit::is_supported() {
        return;
    }

    for (warmup, orders) in [(Warmup::Ahead, 0), (Warmup::AtOnce, 1)] {
        let world = play(&accelerate(&bundle, warmup), orders);
        assert!(has_native_code(), "{warmup:?}");
        drop(world);
        assert!(!has_native_code(), "{warmup:?}");
    }

    let mut world = play(&bundle, 1);
    world.reload(&accelerate(&bundle, Warmup::Ahead)).unwrap();
    assert!(has_native_code(), "a reload to the same rules left the JIT out");
    drop(world);

    let native = accelerate(&bundle, Warmup::WhenHot);
    play(&native, 100);
    assert!(!has_native_code(), "a cold function was compiled");
    play(&native, 10_000);
    let is_compiled = |_| {
        thread::sleep(Duration::from_millis(10));
        has_native_code()
    };
    assert!((0..6_000).any(is_compiled), "a hot function was never compiled");
    drop(native);
    assert!(!has_native_code());
}
