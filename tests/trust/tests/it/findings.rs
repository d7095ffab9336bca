//! Faults that the differential tests, the fuzzers and review have found.

use ledger_vm::{Batch, Damage, Dose, Event, Logging, Point, Refusal, UnitId, World, limits};

use crate::support::{act, bundle, hero, lines};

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

#[test]
fn a_full_log_outlasts_a_reload() {
    let (mut world, hero) = hero("tags Fire\npool Health max 9\ndamage Health\narchetype Hero\n  full Health");
    world.set_logging(Logging::Events);
    (0..=limits::EVENTS).for_each(|step| world.set_place(hero, Point::new(step as i32 % 2, 0)).unwrap());
    world.deal(hero, Damage::of(1).tagged(&[world.bundle().tag("Fire").unwrap()])).unwrap();
    world.reload(&world.bundle().clone()).unwrap();
    assert_eq!(world.drain_events().len(), limits::EVENTS);
}

#[test]
fn a_batch_is_refused_where_there_can_be_no_units() {
    let bundle = bundle("ability Wave\n  target self");
    let (nobody, mut outcomes) = ([UnitId::from_bits(1).unwrap(); 40], Vec::new());
    World::new(&bundle, 0).order_batch(&Batch::new(bundle.ability("Wave").unwrap(), &nobody), &mut outcomes).unwrap();
    assert_eq!(Vec::from_iter(outcomes.iter().map(|outcome| outcome.refusal())), [Some(Refusal::Dead); 40]);
}

#[test]
fn an_expiry_whose_beginning_overruns_reports_no_more_steps_than_the_limit() {
    let lease = "stat Size\npool Health max Size\ndamage Health\nstatus Lease\n  lasts 1 tick\n  add Size 5\n";
    let endless = "  before died\n    repeat 99\n      give Size 0 to holder";
    let (mut world, hero) = hero(&format!("{lease}archetype Hero\n{endless}"));
    world.apply(hero, Dose::of(world.bundle().status("Lease").unwrap())).unwrap();
    world.set_pool(hero, world.bundle().pool("Health").unwrap(), 5).unwrap();
    world.set_step_limit(9);
    assert_eq!(world.advance(1).count(), 1);
    assert!(world.latest_steps() <= 10);
}

capped! {
    fn many_deals_into_many_pools_take_little_memory() {
        let pools = lines(4_000, |at| format!("pool P{at} max 1"));
        let damage: String = (0..4_000).map(|at| format!(" P{at}")).collect();
        let deals = lines(1_200, |at| format!("    deal 1 to holder past P{at}"));
        let hits = lines(16, |at| format!("ability Hit{at}\n  if holder.P0 > 0\n{deals}"));
        let grants = lines(16, |at| format!("  grants Hit{at}"));
        let (mut world, hero) = hero(&format!("{pools}damage{damage}\n{hits}archetype Hero\n{grants}"));
        (0..16).for_each(|at| assert_eq!(act(&mut world, hero, &format!("Hit{at}")), None));
    }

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
