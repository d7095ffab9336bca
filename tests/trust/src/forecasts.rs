//! Compares forecasts with a count of every way that the reference evaluator can go.

use std::collections::BTreeMap;

use ledger_vm::{BandId, ForecastError, ForecastLimits, Forecaster, Id, Measure, UnitId, World};
use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{engine::Engine, reference::Reference, script::*, tree::ONE};

/// Orders that can go more ways than this are passed over.
const MOST_WAYS: usize = 40;

/// The odds of each value.
type Odds = BTreeMap<i64, BigRational>;

fn read(measure: Measure, future: &Future, engine: &Engine) -> i64 {
    let of = |unit: UnitId, read: &dyn Fn(&UnitView) -> i64| {
        future.units.iter().find(|view| engine.seen[view.unit] == unit).map_or(0, read)
    };
    let stacks =
        |view: &UnitView, status| view.statuses.iter().find(|it| it.status == status).map_or(0, |it| it.stacks);
    match measure {
        Measure::Pool(unit, pool) => of(unit, &|view| view.pools[pool.index()]),
        Measure::Stat(unit, stat) => of(unit, &|view| view.stats[stat.index()]),
        Measure::Stacks(unit, status) => of(unit, &|view| stacks(view, status.index()) * ONE),
        Measure::Dead(unit) => of(unit, &|view| i64::from(!view.alive) * ONE),
        Measure::InZone(unit, zone, kind) => {
            let kinds = future.units.iter().zip(&future.kinds_in_zones).filter(|own| engine.seen[own.0.unit] == unit);
            kinds.flat_map(|own| &own.1[zone.index()]).filter(|&&own| own == kind.index()).count() as i64 * ONE
        }
        Measure::Contains(unit, zone, thing) => {
            of(unit, &|view| i64::from(view.zones[zone.index()].iter().any(|&own| engine.seen[own] == thing)) * ONE)
        }
        Measure::Cancelled => i64::from(future.verdict.as_ref().is_ok_and(|it| it.is_cancelled)) * ONE,
        Measure::Entered(band) => {
            i64::from(future.verdict.as_ref().is_ok_and(|it| it.bands.contains(&engine.band(band)))) * ONE
        }
        _ => unreachable!("{measure:?} is new"),
    }
}

fn odds(future: &Future) -> BigRational {
    BigRational::new(1.into(), future.sizes.iter().product())
}

fn count(measure: Measure, futures: &[Future], engine: &Engine) -> Odds {
    let mut all = Odds::new();
    for future in futures {
        *all.entry(read(measure, future, engine)).or_default() += odds(future);
    }
    all
}

fn measures(world: &World, unit: UnitId) -> impl Iterator<Item = Measure> {
    let bundle = world.bundle();
    let of_zones = bundle.all().flat_map(move |zone| {
        let kinds = bundle
            .all()
            .filter(|&kind| bundle.is_thing(kind) == Ok(true))
            .map(move |kind| Measure::InZone(unit, zone, kind));
        kinds.chain(
            world.zone(unit, zone).into_iter().flatten().last().map(|thing| Measure::Contains(unit, zone, thing)),
        )
    });
    let pools = bundle.all().map(move |pool| Measure::Pool(unit, pool));
    let stats = bundle.all().map(move |stat| Measure::Stat(unit, stat));
    pools
        .chain(stats)
        .chain(of_zones)
        .chain(bundle.all().map(move |status| Measure::Stacks(unit, status)))
        .chain([Measure::Dead(unit)])
}

/// Where only the likeliest ways are known, they give the least that the odds can be.
fn fits(futures: &Futures, expected: &BigRational, found: &BigRational) -> bool {
    let unknown = || BigRational::from(BigInt::from(1)) - futures.found.iter().map(odds).sum::<BigRational>();
    found == expected || (!futures.are_all_found && found > expected && found - expected <= unknown())
}

/// Gives how many forecasts of an uncertain order were compared, or how one of them differs. `horizon` ticks pass after
/// the order.
pub fn compare(
    reference: &mut Reference<'_>,
    engine: &Engine,
    order: &Order,
    horizon: u64,
    forecaster: &mut Forecaster,
) -> Result<u64, String> {
    let Some(futures) = reference.futures(order, horizon, MOST_WAYS) else { return Ok(0) };
    forecaster.set_horizon(horizon);
    // A loop that counts its passes would use up the usual limits, which takes seconds.
    let limits = ForecastLimits::default();
    forecaster.set_limits(if futures.are_all_found { limits } else { limits.states(200).steps(5_000) });
    let (world, terms) = (&engine.world, engine.terms(order));
    let (asked, bundle) = (engine.order(order, &terms), world.bundle());
    let refusal = futures.found.iter().find_map(|future| future.verdict.clone().err());
    let failure = |error| match error {
        ForecastError::Refused(refusal) => engine.refusal(refusal),
        _ => Refusal { name: "Overrun", text: None },
    };
    let may_fail =
        |failure: &Refusal| refusal.as_ref() == Some(failure) || (!futures.are_all_found && failure.name == "Overrun");

    match forecaster.bands(world, asked).map_err(failure) {
        Err(failure) if may_fail(&failure) => {}
        Ok(bands) if refusal.is_none() => {
            for (band, odds) in bands.iter() {
                let expected = count(Measure::Entered(band), &futures.found, engine).remove(&ONE).unwrap_or_default();
                if !fits(&futures, &expected, &odds.to_big().into()) {
                    return Err(format!("the odds of Band{}: expected {expected}, found {odds}", engine.band(band)));
                }
            }
        }
        found => return Err(format!("its bands: expected the refusal {refusal:?}, found {found:?}")),
    }

    let target = if let Target::Unit(unit) = order.target { unit } else { order.actor + 1 };
    let units = [order.actor, target].map(|unit| engine.unit(unit)).into_iter().filter(|&unit| world.contains(unit));
    let of_the_order = bundle.all::<BandId>().map(Measure::Entered).chain([Measure::Cancelled]);
    let mut compared = 0;
    for measure in units.flat_map(|unit| measures(world, unit)).chain(of_the_order) {
        let expected = count(measure, &futures.found, engine);
        let found = forecaster.distribution(world, asked, measure).map_err(failure);
        let found =
            found.map(|found| Odds::from_iter(found.iter().map(|(value, odds)| (value.raw(), odds.to_big().into()))));
        let of = |odds: &Odds, value| odds.get(&value).cloned().unwrap_or_default();
        let agrees = |found: &Odds| {
            found.keys().chain(expected.keys()).all(|&it| fits(&futures, &of(&expected, it), &of(found, it)))
        };
        match found {
            Err(failure) if may_fail(&failure) => break,
            Ok(found) if refusal.is_none() && agrees(&found) => {}
            _ => return Err(format!("{measure:?}:\n  expected {refusal:?} or {expected:?}\n     found {found:?}")),
        }
        if futures.are_all_found && futures.found.len() > 3 && compared % 8 == 0 {
            let odds = expected.iter().filter(|own| *own.0 != 0).map(|own| own.1).sum::<BigRational>();
            // So few steps cut most searches short.
            forecaster.set_limits(limits.steps(40 + 8 * futures.found.len() as u64));
            let bounds = forecaster.bounds(world, asked, measure).map_err(|error| error.to_string())?;
            forecaster.set_limits(limits);
            if BigRational::from(bounds.low().to_big()) > odds || BigRational::from(bounds.high().to_big()) < odds {
                return Err(format!("{measure:?}: {odds} is not {bounds}"));
            }
        }
        compared += u64::from(futures.found.len() > 1);
        if horizon > 0 && futures.found.len() > 1 {
            reference.coverage.count("forecast-with-time-passing");
        }
        if !futures.are_all_found {
            reference.coverage.count("forecast-of-an-open-loop");
        }
    }
    Ok(compared)
}
