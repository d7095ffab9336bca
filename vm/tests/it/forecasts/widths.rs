//! Orders with very many paths: states merge, bystanders are left out, and what is too wide says so.

use ledger_vm::{Batch, Dose, ForecastError, ForecastLimits, Forecaster, Fraction, Measure, Order, Refusal};

use super::{Field, ratio};

/// Stands for a status on all but the first hero. If that one had thorns too, they would reach the unit asked about.
const THORNS: &str = "# thorns";

/// `Act` has this body, and a hero these rules.
fn field(body: &str, rules: &str, health: u32, heroes: i32) -> Field {
    let indented = |text: &str| text.lines().map(|line| format!("  {line}\n")).collect::<String>();
    let (body, rules) = (indented(body), indented(rules));
    let hero = format!("archetype Hero\n  base MaxHealth {health}\n  full Health\n  grants Act\n{rules}");
    let burning = "status Burning\n  lasts 3s\n  every 1s\n    deal 1 to holder\n";
    let thorny = "status Thorny\n  on damaged\n    deal 1d2 to other\n";
    let mut field = Field::new(&format!("{burning}{thorny}ability Act\n  target one enemy\n{body}{hero}"), heroes);
    let thorny = Dose::of(field.bundle().status("Thorny").unwrap());
    for &hero in field.heroes[1..].iter().filter(|_| rules.contains(THORNS)) {
        field.world.apply(hero, thorny).unwrap();
    }
    field
}

fn within(states: usize) -> Forecaster {
    let mut forecaster = Forecaster::new();
    forecaster.set_limits(ForecastLimits::default().states(states).steps(2_000_000));
    forecaster
}

fn mean(forecaster: &mut Forecaster, field: &Field, measure: Measure) -> Result<Fraction, ForecastError> {
    forecaster.distribution(&field.world, field.order(), measure).map(|found| found.mean().clone())
}

fn power(base: Fraction, exponent: u32) -> Fraction {
    (0..exponent).fold(Fraction::ONE, |product, _| &product * &base)
}

#[test]
fn twenty_attacks_merge() {
    let field = field("repeat 20\n  if chance(2 in 3)\n    if chance(50%)\n      deal 2d6 to target", "", 1000, 2);
    let health = within(1000).distribution(&field.world, field.order(), field.health(1)).unwrap();
    assert_eq!(health.mean(), &ratio(3000 - 140, 3));
    assert_eq!(health.odds(|value| value == 1000.into()), power(ratio(2, 3), 20));
    assert_eq!(health.odds(|value| value == 760.into()), power(ratio(1, 108), 20));
    assert_eq!(health.odds(|_| true), Fraction::ONE);
}

#[test]
fn states_merge_around_and_inside_before_blocks() {
    let dodging = field("repeat 30\n  deal 2 to target", "before damaged\n  if chance(25%)\n    cancel", 100, 2);
    assert_eq!(mean(&mut within(100), &dodging, dodging.health(1)), Ok(ratio(55, 1)));
    let soak = "before damaged\n  repeat 30\n    if chance(50%)\n      set amount = amount - 1";
    let soaking = field("deal 40 to target", soak, 100, 2);
    assert_eq!(mean(&mut within(100), &soaking, soaking.health(1)), Ok(ratio(75, 1)));
}

#[test]
fn a_grenades_other_victims_are_not_multiplied_out() {
    let grenade = "each enemy e within 20 of target\n  deal 1d6 to e\n  if chance(50%)\n    apply Burning to e";
    for rules in [
        "",
        "on damaged\n  give Score amount + 1d6 to holder",
        THORNS,
        "on damaged\n  give Score amount to holder.team",
        "on dealt\n  give Health amount to holder",
        "on died\n  give Score 1 to other",
        "before damaged\n  if chance(50%)\n    give Score 1d4 to holder",
    ] {
        let field = field(grenade, rules, 5, 12);
        for victim in [1, 6, 11] {
            assert_eq!(mean(&mut within(200), &field, field.health(victim)), Ok(ratio(10, 6)), "{rules}");
            let burning = Measure::Stacks(field.heroes[victim], field.bundle().status("Burning").unwrap());
            assert_eq!(within(200).odds(&field.world, field.order(), burning), Ok(ratio(1, 3)), "{rules}");
        }
    }
}

#[test]
fn nor_are_they_when_the_last_victims_trigger_comes_after_the_last_draw() {
    let field = field("each enemy e\n  deal 1d6 to e", "on dealt\n  give Health amount to holder", 50, 12);
    assert_eq!(mean(&mut within(100), &field, field.health(4)), Ok(ratio(93, 2)));
}

#[test]
fn nor_are_they_when_the_area_is_swept_again() {
    let barrage =
        "repeat 3\n  each enemy e where e.x < 99\n    deal 1d4 to e\neach ally friend\n  give Score 1d6 to friend";
    for rules in ["", THORNS] {
        let field = field(barrage, rules, 11, 12);
        assert_eq!(
            within(200).odds(&field.world, field.order(), Measure::Dead(field.heroes[5])),
            Ok(ratio(1, 16)),
            "{rules}"
        );
    }
}

#[test]
fn a_trigger_that_is_left_out_still_cancels_those_behind_it() {
    let rules = "on damaged\n  take Health 1d2 + 2 from holder\non damaged\n  give Score 1 to other";
    let field = field("deal 1 to target\ngive Score 1d2 to holder", rules, 5, 2);
    assert_eq!(mean(&mut Forecaster::new(), &field, field.score(0)), Ok(ratio(2, 1)));
}

#[test]
fn bands_skip_effects_that_cannot_change_them() {
    let body = "repeat 20 + holder.Score\n  outcome out of 3\n    Hit below target.MaxHealth / 5000\n      deal 1d1000 to random(enemy e)\n    Miss";
    let field = field(body, "on dealt\n  give Health amount to holder", 5000, 6);
    let miss = field.bundle().band("Miss").unwrap();
    assert_eq!(
        within(10).bands(&field.world, field.order()).unwrap().get(miss),
        &(&Fraction::ONE - &power(ratio(1, 3), 20))
    );
}

#[test]
fn victims_that_can_affect_the_question_are_counted() {
    let field = field("each enemy e\n  deal 1d6 to e", "on died\n  deal 1 to other", 5, 5);
    assert_eq!(mean(&mut within(1000), &field, field.health(0)), Ok(ratio(11, 3)));
}

#[test]
fn bands_stop_at_the_last_table() {
    let body = "outcome out of 3\n  Hit below 1\n    repeat 50\n      deal 1d1000000 to random(enemy e)\n  Miss";
    let field = field(body, "on damaged\n  give Score 1 to holder", 1_000_000_000, 6);
    let hit = field.bundle().band("Hit").unwrap();
    assert_eq!(within(10).bands(&field.world, field.order()).unwrap().get(hit), &ratio(1, 3));
    assert_eq!(mean(&mut Forecaster::new(), &field, field.health(1)), Err(ForecastError::TooWide));
}

#[test]
fn huge_draws_are_exact_or_too_wide() {
    for dice in ["1000d1000", "1d1000000000", "roll(1000, 1000000000 * 100000)"] {
        let field = field(&format!("set holder.Score = {dice}"), "", 5, 2);
        assert_eq!(mean(&mut Forecaster::new(), &field, field.score(0)), Err(ForecastError::TooWide));
        assert_eq!(mean(&mut Forecaster::new(), &field, field.health(1)), Ok(ratio(5, 1)));
    }
    for test in ["if 1d1000000000 <= 7.5", "if 1d1000000000 > 999999993", "outcome of 1d1000000000\n Low below 8"] {
        let end = if test.starts_with("outcome") { "\n High" } else { "" };
        let field = field(&format!("{test}\n  deal 1 to target{end}"), "", 5, 2);
        assert_eq!(mean(&mut within(5), &field, field.health(1)), Ok(&ratio(5, 1) - &ratio(7, 1_000_000_000)));
    }
    let dice = field("set holder.Score = 1000d3", "", 5, 2);
    assert_eq!(mean(&mut within(3000), &dice, dice.score(0)), Ok(ratio(2000, 1)));
    let table = field("outcome out of 999999937 * 1000\n  Hit below 7\n    deal 1 to target\n  Miss", "", 5, 2);
    assert_eq!(mean(&mut within(5), &table, table.health(1)), Ok(&ratio(5, 1) - &ratio(7, 999_999_937_000)));
}

#[test]
fn limits_hold_and_leave_the_forecaster_usable() {
    let field = field("give Score 1d50 to holder\ngive Score 50 * 1d50 to holder", "", 5, 2);
    let (mut forecaster, limits) = (Forecaster::new(), ForecastLimits::default());
    for (limits, fits) in [(limits.states(2499), false), (limits.steps(2500), false), (limits.states(2500), true)] {
        forecaster.set_limits(limits);
        let expected = if fits { Ok(ratio(51 * 51, 2)) } else { Err(ForecastError::TooWide) };
        assert_eq!(mean(&mut forecaster, &field, field.score(0)), expected);
    }
}

#[test]
fn a_sample_is_labelled_and_its_interval_mostly_holds_the_truth() {
    let field = field("set holder.Score = 1d1000000", "", 5, 2);
    let sample = |seed| Forecaster::new().sample(&field.world, field.order(), field.score(0), 100, seed).unwrap();
    let held = (0..200).map(sample).filter(|estimate| (estimate.mean - 500_000.5).abs() <= estimate.margin).count();
    assert!((180..200).contains(&held), "{held}");
    assert!(sample(1).to_string().ends_with("(95%, sampled from 100 trials)"));
}

#[test]
fn threads_share_a_world_and_a_batch_is_its_orders() {
    let field = field("outcome out of 10\n  Hit below distance(holder, target)\n  Miss", "", 5, 6);
    let (act, hit) = (field.order().ability(), field.bundle().band("Hit").unwrap());
    let expected =
        |at| if at == 0 { Err(ForecastError::Refused(Refusal::BadTarget)) } else { Ok(ratio(at as i64, 10)) };
    std::thread::scope(|scope| {
        for (at, &target) in field.heroes.iter().enumerate() {
            let (world, order) = (&field.world, Order::new(field.heroes[0], act).at(target));
            scope.spawn(move || assert_eq!(Forecaster::new().odds(world, order, Measure::Entered(hit)), expected(at)));
        }
    });
    let (actors, mut found) = ([field.heroes[0]; 6], Vec::new());
    let batch = Batch::new(act, &actors).at_units(&field.heroes);
    Forecaster::new()
        .bands_batch(&field.world, &batch, |_, odds| found.push(odds.map(|odds| odds.get(hit).clone())))
        .unwrap();
    assert_eq!(found, (0..6).map(expected).collect::<Vec<_>>());
}

#[test]
fn the_bands_of_a_plain_table_allocate_nothing_with_or_without_triggers() {
    for rules in ["", "on damaged\n  deal 1 to other"] {
        let field =
            field("cooldown 1s\noutcome out of 100\n  Hit below 43\n    deal 1d6 to target\n  Miss", rules, 5, 2);
        let (order, hit, mut forecaster) = (field.order(), field.bundle().band("Hit").unwrap(), Forecaster::new());
        let batch = Batch::new(order.ability(), &field.heroes[..1]).at_units(&field.heroes[1..]);
        let mut ask = || {
            assert_eq!(forecaster.bands(&field.world, order).unwrap().get(hit), &ratio(43, 100));
            forecaster.bands_batch(&field.world, &batch, |_, odds| assert!(odds.is_ok())).unwrap();
            assert_eq!(forecaster.check(&field.world, order), Ok(None));
        };
        ask();
        assert_eq!(allocation_counter::measure(ask).count_total, 0);
    }
}

#[test]
fn a_sum_of_dice_is_what_adding_one_die_at_a_time_gives() {
    for sides in 2..9_usize {
        let mut ways = vec![1_i64];
        for dice in 1..12 {
            let ways_to = |sum: usize| ways.iter().take(sum + 1).skip((sum + 1).saturating_sub(sides)).sum();
            ways = (0..ways.len() + sides - 1).map(ways_to).collect();
            let field = field(&format!("set holder.Score = {dice}d{sides}"), "", 1, 2);
            let sums = Forecaster::new().distribution(&field.world, field.order(), field.score(0)).unwrap();
            let expected = ways.iter().map(|&ways| ratio(ways, (sides as u64).pow(dice)));
            assert!(sums.iter().map(|(_, odds)| odds.clone()).eq(expected), "{dice}d{sides}");
        }
    }
}

#[test]
fn odds_with_unlike_and_huge_denominators_come_out_reduced() {
    let score = |body: &str| {
        let field = field(body, "", 1, 2);
        mean(&mut Forecaster::new(), &field, field.score(0)).unwrap().to_string()
    };
    let gifts = ["1 in 6", "5 in 34", "3 in 323", "2 in 289"]
        .map(|odds| format!("if chance({odds})\n  give Score 1 to holder\n"));
    assert_eq!(score(&gifts.concat()), "5435/16473");
    assert_eq!(
        score("repeat 500\n  set holder.Score = 1d102\nset holder.Score = if chance(6 in 8) then 1 else 0"),
        "3/4"
    );
    assert_eq!(score("set holder.Score = if chance(1 in 3) then 1 else -2.5"), "-4/3");
}
