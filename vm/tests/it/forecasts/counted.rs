//! A forecast equals the count over every sequence of draws that the real order can be given.

use std::collections::BTreeMap;

use ledger_vm::{BandId, Event, ForecastError, Forecaster, Fraction, Logging, Measure, Number, Order, Refusal, World};

use super::{
    Field,
    generator::{Generator, STATUSES},
    ratio,
};

const MOST_PATHS: usize = 400;
const MOST_DRAWS: usize = 24;

enum Count {
    /// Each world that a sequence leaves, with the odds of that sequence.
    Ends(Vec<(World, Fraction)>),
    Overruns,
    TooMany,
}

/// Turns the draws like an odometer, learning each one's range from the log.
fn every_path(start: &World, order: Order<'_>) -> Count {
    let (mut ends, mut script) = (Vec::new(), Vec::new());
    while ends.len() < MOST_PATHS {
        let mut world = start.clone();
        world.set_logging(Logging::EventsAndDraws);
        // A scripted draw that is too low is taken as the lowest.
        script.iter().chain(&[0; 2 * MOST_DRAWS]).for_each(|&value| world.scripted_draws().push(value as i64));
        if world.order(order).unwrap().refusal() == Some(Refusal::Overrun) {
            return Count::Overruns;
        }
        let draw = |event| {
            if let Event::Drew { value, lowest, highest, .. } = event { Some((value, lowest, highest)) } else { None }
        };
        let draws: Vec<(u64, u64, u64)> = world.drain_events().filter_map(draw).collect();
        if draws.len() > MOST_DRAWS {
            break;
        }
        ends.push((world, ratio(1, draws.iter().map(|(_, lowest, highest)| highest - lowest + 1).product())));
        let Some(turning) = draws.iter().rposition(|(value, _, highest)| value < highest) else {
            return Count::Ends(ends);
        };
        script = draws[..=turning].iter().map(|draw| draw.0).collect();
        script[turning] += 1;
    }
    Count::TooMany
}

fn read(world: &World, measure: Measure) -> Number {
    match measure {
        Measure::Pool(unit, pool) => world.pool(unit, pool).unwrap_or_default(),
        Measure::Stat(unit, stat) => world.stat(unit, stat).unwrap_or_default(),
        Measure::Stacks(unit, status) => (world.stacks(unit, status).unwrap_or(0) as i32).into(),
        Measure::Dead(unit) => i32::from(world.contains(unit) && !world.is_alive(unit)).into(),
        Measure::Entered(band) => i32::from(world.last_bands().any(|entered| entered == band)).into(),
        _ => unreachable!("the test asks for no other"),
    }
}

fn tally(ends: &[(World, Fraction)], measure: Measure) -> BTreeMap<Number, Fraction> {
    let mut tally = BTreeMap::new();
    for (world, odds) in ends {
        let sum = tally.entry(read(world, measure)).or_insert(Fraction::ZERO);
        *sum = &*sum + odds;
    }
    tally
}

/// Whether the order was small enough to count, and could go more than one way.
fn check(forecaster: &mut Forecaster, field: &Field, context: &str) -> bool {
    let (world, order, bundle) = (&field.world, field.order(), field.bundle());
    let bands: Vec<BandId> = bundle.all().collect();
    let mut measures: Vec<Measure> = bands.iter().map(|&band| Measure::Entered(band)).collect();
    for (at, &hero) in field.heroes.iter().enumerate() {
        measures.extend([field.health(at), field.score(at), Measure::Dead(hero)]);
        measures.extend(bundle.all().map(|status| Measure::Stacks(hero, status)).take(1));
    }
    let ends = match every_path(world, order) {
        _ if world.check(order).unwrap().is_some() => return false,
        Count::TooMany => return false,
        Count::Overruns => {
            assert_eq!(forecaster.bands(world, order), Err(ForecastError::TooWide), "{context}");
            for measure in measures {
                assert_eq!(
                    forecaster.odds(world, order, measure),
                    Err(ForecastError::TooWide),
                    "{measure:?} {context}"
                );
            }
            return true;
        }
        Count::Ends(ends) => ends,
    };
    for measure in measures {
        let forecast = forecaster.distribution(world, order, measure).expect(context);
        let found: BTreeMap<_, _> = forecast.iter().map(|(value, odds)| (value, odds.clone())).collect();
        assert_eq!(found, tally(&ends, measure), "{measure:?} {context}");
    }
    let odds = forecaster.bands(world, order).expect(context);
    for band in bands {
        let counted = tally(&ends, Measure::Entered(band)).remove(&Number::ONE).unwrap_or(Fraction::ZERO);
        assert_eq!(odds.get(band), &counted, "{band:?} {context}");
    }
    for table in forecaster.explain(world, order).expect(context) {
        for band in table.bands.iter().filter(|band| band.bound.is_some()) {
            let sum = band.terms.iter().fold(Number::ZERO, |sum, term| sum + term.value);
            assert_eq!(Some(sum), band.bound, "{context}");
        }
    }
    ends.len() > 1
}

#[test]
fn generated_abilities_are_forecast_as_they_are_rolled() {
    let cases = std::env::var("LEDGER_FORECAST_CASES").map_or(400, |cases| cases.parse().unwrap());
    let (mut forecaster, mut telling) = (Forecaster::new(), 0);
    for seed in 0..cases {
        let rules = Generator::catalog(seed);
        let mut field = Field::new(&rules, 4);
        for (at, hero) in field.heroes.clone().into_iter().enumerate().filter(|(at, _)| seed >> at & 1 == 0) {
            let status = field.bundle().status(STATUSES[at % STATUSES.len()]).unwrap();
            // Its triggers may unmake a hero, or overrun, and either is a world like any other.
            field.world.set_step_limit(500);
            let _ = field.world.apply(hero, ledger_vm::Dose::of(status));
        }
        field.world.set_step_limit(if seed % 5 == 0 { 4 + seed % 23 } else { 5_000 });
        if field.heroes.iter().all(|&hero| field.world.contains(hero)) {
            telling += u64::from(check(&mut forecaster, &field, &format!("with seed {seed}:\n{rules}")));
        }
    }
    assert!(telling > cases / 3, "only {telling} of {cases} cases could be counted");
}

#[test]
fn an_overrun_on_one_path_of_a_bystanders_trigger_is_too_wide() {
    let rules = "
ability Act
  target one enemy
  outcome out of 2
    Hit below 1
      each enemy e
        deal 1d2 to e
    Miss
archetype Hero
  base MaxHealth 9
  full Health
  grants Act
  on damaged
    if holder.x = 3 and amount = 2
      repeat 900
        give Score 1 to holder
";
    let mut field = Field::new(rules, 4);
    for (limit, fits) in [(912, false), (913, true)] {
        field.world.set_step_limit(limit);
        assert!(check(&mut Forecaster::new(), &field, rules));
        assert_eq!(Forecaster::new().bands(&field.world, field.order()).is_ok(), fits);
    }
}
