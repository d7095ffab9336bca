//! The war ends as `expected.txt` says on every engine, whatever is done to the world on the way.
//!
//! If a change to the VM moves that result, stored saves and replays no longer lead where they did.

use std::collections::BTreeSet;

use ledger_compiler::{Compiler, DiskFiles};
use ledger_jit::Warmup;
use ledger_same_bits::{play, play_through_saves};
use ledger_vm::{AbilityId, Bundle, Event, Logging, StatusId, World, internals::VectorPath};

const EXPECTED: &str = include_str!("../expected.txt").trim_ascii();

fn rules(optimize: bool) -> Bundle {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/war.ledger");
    let compiled = Compiler::new(&DiskFiles).optimize(optimize).catalog(path).unwrap();
    assert!(compiled.diagnostics.is_empty(), "{}", compiled.diagnostics);
    Bundle::load(compiled.output.unwrap().bytes()).unwrap()
}

#[test]
fn on_each_vector_path() {
    let bundle = rules(true);
    for path in VectorPath::available() {
        let mut in_kernels = 0;
        let result = play(&bundle, |world| {
            world.set_vector_path(path);
            in_kernels = world.orders_in_kernels();
        });
        assert_eq!(result.unwrap(), EXPECTED, "{path:?}");
        assert!(in_kernels > 1_000, "only {in_kernels} orders went through lanes");
    }
}

#[test]
fn in_native_code() {
    for warmup in [Warmup::AtOnce, Warmup::WhenHot] {
        assert_eq!(play(&ledger_jit::accelerate(&rules(true), warmup), |_| {}).unwrap(), EXPECTED);
    }
}

#[test]
fn through_saves() {
    assert_eq!(play_through_saves(&rules(true)).unwrap(), EXPECTED);
}

#[test]
fn through_reloads_that_turn_the_optimiser_off_and_on() {
    let bundles = [rules(false), rules(true)];
    let mut next = bundles.iter().cycle();
    let result = play(&bundles[0], |world| assert!(world.reload(next.next().unwrap()).unwrap().is_empty()));
    assert_eq!(result.unwrap(), EXPECTED);
}

#[test]
fn through_rollbacks() {
    let bundle = rules(true);
    let mut kept = World::new(&bundle, 0);
    let result = play(&bundle, |world| {
        kept.clone_from(world);
        world.advance(9);
        let last = world.units().last().unwrap();
        world.unmake(last).unwrap();
        world.clone_from(&kept);
    });
    assert_eq!(result.unwrap(), EXPECTED);
}

#[test]
fn with_the_log_on_which_shows_every_ability_and_status_at_work() {
    let bundle = rules(true);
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
    assert_eq!(result.unwrap(), EXPECTED);
    assert_eq!(abilities, bundle.all::<AbilityId>().collect());
    assert_eq!(statuses, bundle.all::<StatusId>().collect());
}
