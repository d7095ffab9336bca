//! Each war ends as `expected.txt` says on every engine, whatever is done to the world on the way.
//!
//! If a change to the VM moves that result, stored saves and replays no longer lead where they did.

use std::collections::BTreeSet;

use ledger_compiler::{Compiler, DiskFiles};
use ledger_jit::Warmup;
use ledger_same_bits::{play, play_through_saves};
use ledger_vm::{AbilityId, Bundle, Event, Logging, StatusId, World, internals::VectorPath};

/// Each file of rules, and its result.
fn wars() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../expected.txt").lines().map(|line| line.split_once(' ').unwrap())
}

fn rules(war: &str, optimize: bool) -> Bundle {
    let path = format!("{}/{war}.ledger", env!("CARGO_MANIFEST_DIR"));
    let compiled = Compiler::new(&DiskFiles).optimize(optimize).catalog(path).unwrap();
    assert!(compiled.diagnostics.is_empty(), "{}", compiled.diagnostics);
    Bundle::load(compiled.output.unwrap().bytes()).unwrap()
}

#[test]
fn on_each_vector_path() {
    for (war, expected) in wars() {
        let bundle = rules(war, true);
        for path in VectorPath::available() {
            let mut in_kernels = 0;
            let result = play(&bundle, |world| {
                world.set_vector_path(path);
                in_kernels = world.orders_in_kernels();
            });
            assert_eq!(result.unwrap(), expected, "{path:?}");
            assert!(in_kernels > 1_000 || war != "war", "only {in_kernels} orders went through lanes");
        }
    }
}

#[test]
fn in_native_code() {
    for (war, expected) in wars() {
        for warmup in [Warmup::AtOnce, Warmup::WhenHot] {
            assert_eq!(play(&ledger_jit::accelerate(&rules(war, true), warmup), |_| {}).unwrap(), expected);
        }
    }
}

#[test]
fn through_saves() {
    for (war, expected) in wars() {
        assert_eq!(play_through_saves(&rules(war, true)).unwrap(), expected);
    }
}

#[test]
fn through_reloads_that_turn_the_optimiser_off_and_on() {
    for (war, expected) in wars() {
        let bundles = [rules(war, false), rules(war, true)];
        let mut next = bundles.iter().cycle();
        let result = play(&bundles[0], |world| assert!(world.reload(next.next().unwrap()).unwrap().is_empty()));
        // The history has the bytes of saves, and with auras those name their very bundle.
        let length = if war == "war" { expected.len() } else { expected.find("history").unwrap() };
        assert_eq!(result.unwrap()[..length], expected[..length]);
    }
}

#[test]
fn through_rollbacks() {
    for (war, expected) in wars() {
        let bundle = rules(war, true);
        let mut kept = World::new(&bundle, 0);
        let result = play(&bundle, |world| {
            kept.clone_from(world);
            world.advance(9);
            let last = world.units().last().unwrap();
            world.unmake(last).unwrap();
            world.roll_back(&kept).unwrap();
        });
        assert_eq!(result.unwrap(), expected);
    }
}

#[test]
fn with_the_log_on_which_shows_every_ability_and_status_at_work() {
    for (war, expected) in wars() {
        let bundle = rules(war, true);
        let (mut abilities, mut statuses) = (BTreeSet::new(), BTreeSet::new());
        let result = play(&bundle, |world| {
            world.set_logging(Logging::Events);
            for event in world.drain_events() {
                match event {
                    Event::Ordered { ability, .. } => drop(abilities.insert(ability)),
                    Event::Removed { status, .. } => drop(statuses.insert(status)),
                    _ => {}
                }
            }
        });
        assert_eq!(result.unwrap(), expected);
        assert_eq!(abilities, bundle.all::<AbilityId>().collect());
        assert_eq!(statuses, bundle.all::<StatusId>().collect());
    }
}
