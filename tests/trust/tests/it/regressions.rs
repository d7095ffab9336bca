//! Faults that the differential tests, the fuzzers and review have found.

use ledger_jit::{Warmup, accelerate};
use ledger_vm::{
    Batch, Bundle, Damage, Dose, Event, Forecaster, Logging, Measure, Number, Order, Point, Refusal, UnitId, World,
    limits,
};

use crate::support::{act, bundle, compile_with, hero, lines};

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
fn a_status_expires_on_time_after_many_undone_orders() {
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

#[test]
fn the_jit_compiles_a_repeat_until() {
    let rules = "stat Height\nability Climb\n  repeat until holder.Height >= 3\n    give Height 1 to holder\n";
    let bundle = accelerate(&bundle(&format!("{rules}archetype Hero\n  grants Climb")), Warmup::AtOnce);
    let mut world = World::new(&bundle, 0);
    let hero = world.make(bundle.archetype("Hero").unwrap()).finish().unwrap();
    assert_eq!(act(&mut world, hero, "Climb"), None);
    assert_eq!(world.stat(hero, bundle.stat("Height").unwrap()), Ok(3.into()));
}

#[test]
fn a_later_block_is_logged_as_its_abilitys() {
    let rules = "pool Health max 9\ndamage Health\nability Toss\n  after 1 tick\n    deal 3 to holder\n";
    let (mut world, hero) = hero(&format!("{rules}archetype Hero\n  full Health\n  grants Toss"));
    act(&mut world, hero, "Toss");
    world.set_logging(Logging::Events);
    world.advance(1);
    let toss = world.bundle().ability("Toss").ok();
    assert!(world.drain_events().any(|event| matches!(event, Event::Damaged { ability, .. } if ability == toss)));
}

#[test]
fn an_after_that_can_never_run_leaves_the_hash_alike_with_optimisation_on_and_off() {
    let later = "after 1s\n      give Size 1 to holder";
    let rules = format!(
        "stat Size\narchetype Hero\n  on made\n    if false\n      {}\n    {later}",
        later.replace('\n', "\n  ")
    );
    let [optimized, plain] = [true, false].map(|optimize| {
        let bundle = Bundle::load(&compile_with(&rules, optimize)).unwrap();
        let mut world = World::new(&bundle, 0);
        world.make(bundle.archetype("Hero").unwrap()).finish().unwrap();
        assert_eq!(world.waiting().count(), 1);
        world.state_hash()
    });
    assert_eq!(optimized, plain);
}

#[test]
fn a_beat_that_restarts_its_own_status_carries_nothing() {
    let status = "status Lit\n  renew restart\n  stacks 9\n  every holder.Pace ticks\n    apply Lit to holder\n";
    let (mut world, hero) = hero(&format!("stat Pace\n{status}archetype Hero\n  base Pace 1.5\n  starts Lit"));
    let stacks = [(); 6].map(|()| {
        world.advance(1);
        world.statuses(hero).unwrap().next().unwrap().stacks
    });
    assert_eq!(stacks, [1, 2, 2, 3, 3, 4]);
}

#[test]
fn a_forecast_resumes_a_trigger_with_values_after_a_raise_in_a_loop() {
    let rules = "pool Health max 9
damage Health
link Friend
event Warned(unit about, level, amount)
ability Mark
  each unit u
    apply Marked to u with size = 1d2, friend = u.Friend
status Marked(spare, size, unit friend)
  copies per source
  on applied
    deal max(friend.Health) to lowest(unit u by 1)
archetype Hero
  full Health
  grants Mark
archetype Guard
  full Health
  before unit applied Marked
    repeat until holder.Health > 99
      raise Warned on other with amount = 12
        cancel";
    let bundle = bundle(rules);
    let mut world = World::new(&bundle, 0);
    let [guard, hero] = ["Guard", "Hero"].map(|name| world.make(bundle.archetype(name).unwrap()).finish().unwrap());
    let (mut forecaster, order) = (Forecaster::new(), Order::new(hero, bundle.ability("Mark").unwrap()));
    for horizon in [0, 2] {
        forecaster.set_horizon(horizon);
        assert!(forecaster.bands(&world, order).is_ok());
        let stacks = forecaster.distribution(&world, order, Measure::Stacks(guard, bundle.status("Marked").unwrap()));
        assert_eq!(Vec::from_iter(stacks.unwrap().iter().map(|(stacks, _)| stacks)), [1.into()]);
    }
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

/// A die is added where room was made for it, so any other shape of loop could write over another handful.
#[test]
fn the_loop_that_fills_a_handful_must_be_as_the_compiler_writes_it() {
    use ledger_vm::format::Instr;
    let catalog = bundle("stat Score\nability Go\n  set holder.Score = total(dice(3 of 1d6))").catalog().clone();
    let code = &catalog.functions[0].code;
    let opener = code.iter().position(|instr| matches!(instr, Instr::Dice { .. })).unwrap();
    let (Instr::Dice { to, count }, add @ Instr::AddDie { value, .. }) = (code[opener], code[opener + 3]) else {
        panic!("{code:?}")
    };
    for (at, instr, problem) in [
        (opener, Instr::Move { to: count, from: count }, "an `AddDie` has no `Dice`"),
        (opener + 2, add, "lacks a loop"),
        (opener + 2, Instr::Total { to: value, dice: to }, "lacks a loop"),
        (opener + 2, Instr::Move { to: count, from: value }, "lacks a loop"),
        (opener + 3, Instr::Move { to: value, from: value }, "lacks a loop"),
    ] {
        let mut changed = catalog.clone();
        changed.functions[0].code[at] = instr;
        let message = Bundle::load(&changed.to_bytes()).unwrap_err().to_string();
        assert!(message.contains(problem), "{instr:?}: {message}");
    }
}

#[test]
fn an_aura_follows_an_immunity_that_reads_the_thing_that_lends_it() {
    let (mut world, hero) = hero(
        "stat Charge\nzone Gear\nstatus Chill\nthing Charm\n  in Gear\n    while this.Charge > 0\n      immune Chill\n\
         archetype Hero\n  carries Charm in Gear\narchetype Frost\n  aura Chill on unit u",
    );
    let rules = world.bundle().clone();
    world.make(rules.archetype("Frost").unwrap()).finish().unwrap();
    let charm = world.zone(hero, rules.zone("Gear").unwrap()).unwrap().next().unwrap();
    for (charge, copies) in [(0, 1), (1, 0), (0, 1)] {
        world.set_base(charm, rules.stat("Charge").unwrap(), Number::from(charge)).unwrap();
        assert_eq!(world.statuses(hero).unwrap().count(), copies, "with a charge of {charge}");
    }
}

#[test]
fn a_statement_leaves_the_copies_that_a_before_died_applies_meanwhile() {
    for statement in ["remove Vigor from holder", "take Vigor 9 from holder", "set holder.Vigor.left = 0"] {
        // Losing the first of two copies is fatal. The rescue ends the second, and its own copies take both their numbers.
        let (mut world, hero) = hero(&format!(
            "pool Health max 1 + holder.Vigor shifts\ndamage Health\nstatus Vigor\n  lasts 5 turns\n  copies per apply\n\
             archetype Hero\n  full Health\n  grants Go\n  before died\n    remove Vigor from holder\n    repeat 3\n      \
             apply Vigor to holder\nability Go\n  repeat 2\n    apply Vigor to holder\n  set holder.Health = 0.5\n  {statement}"
        ));
        assert_eq!(act(&mut world, hero, "Go"), None);
        assert_eq!(world.copies(hero).unwrap().count(), 3, "{statement}");
    }
}

#[test]
fn a_forecast_has_room_for_a_unit_once_an_earlier_root_has_unmade_one() {
    for (sparks, fits) in [(1, true), (2, false)] {
        // The search leaves the root at each draw, and takes it up again.
        let (mut world, hero) = hero(&format!(
            "archetype Spark\nability Wait\nstat Luck\narchetype Hero\n  grants Wait\n  every 1 tick\n    repeat {sparks}\n      \
             make spark Spark\n      unmake spark\n      give Luck 1d2 to holder"
        ));
        world.set_unit_limit(2);
        let (wait, mut forecaster) = (Order::new(hero, world.bundle().ability("Wait").unwrap()), Forecaster::new());
        forecaster.set_horizon(3);
        assert_eq!(forecaster.distribution(&world, wait, Measure::Dead(hero)).is_ok(), fits);
        assert_eq!(world.advance(3).is_empty(), fits);
    }
}

#[test]
fn a_turns_start_leaves_the_copies_that_a_before_died_applies_meanwhile() {
    let (mut world, hero) = hero(
        "pool Health max 1 + holder.Vigor shifts\ndamage Health\nstatus Vigor\n  lasts until turn start\n  copies per apply\n\
         archetype Hero\n  starts Vigor\n  with Health = 0.5\n  before died\n    repeat 3\n      apply Vigor to holder",
    );
    assert!(world.start_turn(hero).unwrap().is_empty());
    assert_eq!(world.copies(hero).unwrap().count(), 3);
}

#[test]
fn a_forecast_tells_a_copy_that_was_applied_again_from_one_that_stayed() {
    // Either way, the rescue comes to its second draw with the same copies under the same numbers.
    let rules = "stat Luck
pool Health max 1 + holder.Vigor shifts
damage Health
status Vigor
  copies per source
archetype Friend
archetype Hero
  full Health
  grants Go
  before died
    if chance(50%)
      remove Vigor from holder by holder
      apply Vigor to holder
    set holder.Health = 3
    give Luck 1d2 to holder
ability Go
  repeat 2
    make friend Friend
    apply Vigor to holder by friend
  apply Vigor to holder
  set holder.Health = 0.5
  remove Vigor from holder";
    assert_eq!(stacks_after_go(rules, "Vigor"), ["0: 1/2", "1: 1/2"]);
}

#[test]
fn a_forecast_counts_the_steps_of_dice_that_explode_as_often_as_a_stat_says() {
    let (mut world, hero) = hero(
        "stat Luck\narchetype Hero\n  base Luck 50\n  grants Go\nability Go\n  outcome out of 2\n    Low below 1\n    High\n\
         \x20 let _roll = exploding(1, holder.Luck)",
    );
    world.set_step_limit(20);
    let order = Order::new(hero, world.bundle().ability("Go").unwrap());
    assert!(Forecaster::new().bands(&world, order).is_err());
    assert_eq!(act(&mut world, hero, "Go"), Some(Refusal::Overrun));
}

/// The odds of the stacks that the hero has of a status after its order to `Go`.
fn stacks_after_go(rules: &str, status: &str) -> Vec<String> {
    let (world, hero) = hero(rules);
    let rules = world.bundle();
    let (order, stacks) =
        (Order::new(hero, rules.ability("Go").unwrap()), Measure::Stacks(hero, rules.status(status).unwrap()));
    let odds = Forecaster::new().distribution(&world, order, stacks).unwrap();
    odds.iter().map(|(stacks, odds)| format!("{stacks}: {odds}")).collect()
}

#[test]
fn a_forecast_knows_whether_a_before_block_has_ended_the_copy_whose_block_is_beneath_it() {
    let rules = "stat Luck
pool Health max 9
damage Health
status Mark
  on acted
    deal 1 to holder
    dismiss
archetype Hero
  full Health
  grants Go
  before damaged
    if chance(50%)
      remove Mark from holder
      apply Mark to holder
    give Luck 1d2 to holder
ability Go
  apply Mark to holder";
    assert_eq!(stacks_after_go(rules, "Mark"), ["0: 1/2", "1: 1/2"]);
}

#[test]
fn a_forecast_knows_whether_a_source_has_died_and_come_back_during_a_rescue() {
    let rules = "stat Luck
pool Health max 1 + holder.Vigor shifts
damage Health
status Vigor
  lasts until source turn end
status Ward
  lasts until source turn end
archetype Friend
  full Health
archetype Hero
  full Health
  grants Go
  before died
    if chance(50%)
      set holder.Ward.source.Health = 0
      revive holder.Ward.source with 1
    set holder.Health = 1
    give Luck 1d2 to holder
ability Go
  make first Friend
  make second Friend
  apply Vigor to holder by first
  apply Ward to holder by second
  set holder.Health = 0.5
  set first.Health = 0";
    assert_eq!(stacks_after_go(rules, "Ward"), ["0: 1/2", "1: 1/2"]);
}

#[test]
fn a_statement_leaves_a_copy_whose_source_goes_while_it_runs() {
    for statement in ["remove Vigor from holder by none", "set holder.Vigor(none).left = 0"] {
        let rules = format!(
            "pool Health max 1 + holder.Vigor shifts
damage Health
status Vigor
  lasts 3 turns
  copies per apply
archetype Friend
archetype Hero
  full Health
  grants Go
  before died
    unmake holder.Vigor.source
    cancel
ability Go
  make friend Friend
  apply Vigor to holder by none
  apply Vigor to holder by friend
  set holder.Health = 0.5
  {statement}"
        );
        assert_eq!(stacks_after_go(&rules, "Vigor"), ["1: 1"], "{statement}");
    }
}

#[test]
fn a_copy_that_a_rescue_applies_as_a_turn_starts_lasts_until_the_next_turn_ends() {
    let (mut world, hero) = hero(
        "pool Health max 1 + holder.Vigor shifts\ndamage Health\nstatus Vigor\n  lasts until turn start\n\
         status Ward\n  lasts until next turn end\narchetype Hero\n  starts Vigor\n  with Health = 0.5\n\
         \x20 before died\n    apply Ward to holder\n    cancel",
    );
    for copies in [1, 0] {
        assert!(world.start_turn(hero).unwrap().is_empty() && world.end_turn(hero).unwrap().is_empty());
        assert_eq!(world.copies(hero).unwrap().count(), copies);
    }
}

/// Like things are listed again and again, and a search of the whole queue for them each time would seem to hang.
#[test]
fn a_forecast_follows_a_long_queue_through_a_deck() {
    let give = "give Luck 1 to first(thing card in holder.Deck)";
    let raise = "raise Shuffle on holder with times = 1";
    // The first queues entries with no argument. In the second, each new trigger is dropped as a repeat, and only its argument stays.
    let shuffles = [
        ("Shuffle", "repeat 100_000\n    raise Shuffle on holder", give.into()),
        ("Shuffle(times)", raise, format!("repeat 100_000\n      {raise}\n      {give}")),
    ];
    for (event, go, shuffle) in shuffles {
        let (mut world, hero) = hero(&format!(
            "zone Deck Hand
stat Luck
event {event}
thing Card
archetype Hero
  grants Fill Go
  on Shuffle
    {shuffle}
ability Fill
  repeat 3
    make _card Card in holder.Deck
ability Go
  {go}
  put random(thing card in holder.Deck) in holder.Hand"
        ));
        assert_eq!(act(&mut world, hero, "Fill"), None);
        let (rules, card) = (world.bundle(), world.things()[0]);
        let (order, luck) =
            (Order::new(hero, rules.ability("Go").unwrap()), Measure::Stat(card, rules.stat("Luck").unwrap()));
        let odds = Forecaster::new().distribution(&world, order, luck).unwrap();
        let odds = Vec::from_iter(odds.iter().map(|(luck, odds)| format!("{luck}: {odds}")));
        assert_eq!(odds, ["0: 1/3", "100000: 2/3"], "{shuffle}");
    }
}

/// The world has no aura yet, and nothing that follows the draw gives a status but the aura update.
#[test]
fn a_forecast_follows_the_aura_of_one_who_is_made_or_revived() {
    let arrivals = [
        ("thing Lamp", "make _lamp Lamp in holder.Bag"),
        ("archetype Lamp", "make _lamp Lamp"),
        ("archetype Lamp", "revive holder.lamp with 1"),
    ];
    for (lamp, arrival) in arrivals {
        let (mut world, hero) = hero(&format!(
            "zone Bag\nlink lamp\nstat Luck\npool Health max 1\ndamage Health\nstatus Lit\n{lamp}\n  aura Lit on unit anyone\n\
             archetype Hero\n  full Health\n  grants Go\nability Go\n  {arrival}\n  give Luck 1d2 to holder"
        ));
        let rules = world.bundle().clone();
        if arrival.starts_with("revive") {
            let lamp = world.make(rules.archetype("Lamp").unwrap()).finish().unwrap();
            world.set_link(hero, rules.link("lamp").unwrap(), Some(lamp)).unwrap();
            world.set_pool(lamp, rules.pool("Health").unwrap(), 1).unwrap();
            world.deal(lamp, Damage::of(1)).unwrap();
            assert!(!world.is_alive(lamp));
        }
        let (order, lit) = (Order::new(hero, rules.ability("Go").unwrap()), rules.status("Lit").unwrap());
        let odds = Forecaster::new().distribution(&world, order, Measure::Stacks(hero, lit)).unwrap();
        assert_eq!(Vec::from_iter(odds.iter().map(|(lit, odds)| format!("{lit}: {odds}"))), ["1: 1"], "{arrival}");
    }
}

#[test]
fn a_blow_that_empties_a_life_pool_and_fills_it_again_kills_nobody() {
    let pools = "pool Shield max 5\npool Mail max 5\npool Health max 5 + holder.Shield - holder.Mail shifts";
    let (mut world, hero) =
        hero(&format!("{pools}\ndamage Shield Mail Health\narchetype Hero\n  full Shield Mail Health"));
    world.deal(hero, Damage::of(10)).unwrap();
    assert_eq!(world.pool(hero, world.bundle().pool("Health").unwrap()), Ok(5.into()));
    assert!(world.is_alive(hero));
}
