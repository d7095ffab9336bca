//! Faults that the differential tests, the fuzzers and review have found.

use ledger_vm::{Event, Logging, Refusal};

use crate::support::{act, hero, lines};

#[test]
fn a_pool_that_falls_while_its_unit_is_made_is_not_logged() {
    let (mut world, hero) = hero("pool Calm max 10 - holder.Rage\npool Rage max 4\narchetype Hero\n  full Calm Rage");
    world.set_logging(Logging::Events);
    let made = world.make(world.archetype(hero).unwrap()).finish().unwrap();
    assert_eq!(world.pool(made, world.bundle().pool("Calm").unwrap()), Ok(6.into()));
    assert!(world.drain_events().all(|event| matches!(event, Event::Made { .. })));
}

/// Each order leaves an alarm behind, and dropping those must keep the one that counts.
#[test]
fn stale_alarms_are_dropped_and_current_ones_kept() {
    let rules = "status Lit\n  lasts 500 ticks\nability Fail\n  make twin Hero\n  repeat 9\n    apply Lit to twin\n";
    let (mut world, hero) = hero(&format!("{rules}archetype Hero\n  starts Lit\n  grants Fail"));
    world.set_step_limit(3);
    (0..1_000).for_each(|_| assert_eq!(act(&mut world, hero, "Fail"), Some(Refusal::Overrun)));
    for (ticks, left) in [(499, 1), (1, 0)] {
        world.advance(ticks);
        assert_eq!(world.statuses(hero).unwrap().count(), left);
    }
}

capped! {
    /// Thirty million entries would be queued by one event.
    fn watchers_overrun_before_their_entries_fill_memory() {
        let watches = lines(3_000, |_| "  on unit acted\n    give Seen 1 to holder".to_owned());
        let rules = format!("stat Seen\nability Wave\n  target self\narchetype Hero\n  grants Wave\narchetype Eye\n{watches}");
        let (mut world, hero) = hero(&rules);
        let eye = world.bundle().archetype("Eye").unwrap();
        (0..10_000).for_each(|_| drop(world.make(eye).finish()));
        world.set_step_limit(10_000);
        assert_eq!(act(&mut world, hero, "Wave"), Some(Refusal::Overrun));
    }
}
