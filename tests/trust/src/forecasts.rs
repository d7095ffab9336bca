//! Compares forecasts with a count of every way that the reference evaluator can go.

use std::collections::BTreeMap;

use ledger_vm::{BandId, Bundle, ForecastError, Forecaster, Id, Measure, UnitId};
use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{engine::Engine, reference::Reference, script::*, tree::ONE};

/// Orders that can go more ways than this are passed over.
const MOST_WAYS: usize = 40;

fn read(measure: Measure, future: &Future, engine: &Engine) -> i64 {
    let of = |unit: UnitId, read: &dyn Fn(&UnitView) -> i64| {
        future.units.iter().find(|view| engine.unit(view.unit) == unit).map_or(0, read)
    };
    let stacks =
        |view: &UnitView, status| view.statuses.iter().find(|it| it.status == status).map_or(0, |it| it.stacks);
    match measure {
        Measure::Pool(unit, pool) => of(unit, &|view| view.pools[pool.index()]),
        Measure::Stat(unit, stat) => of(unit, &|view| view.stats[stat.index()]),
        Measure::Stacks(unit, status) => of(unit, &|view| stacks(view, status.index()) * ONE),
        Measure::Dead(unit) => of(unit, &|view| i64::from(!view.alive) * ONE),
        Measure::Entered(band) => {
            i64::from(future.verdict.as_ref().is_ok_and(|it| it.contains(&engine.band(band)))) * ONE
        }
        _ => unreachable!("{measure:?} is new"),
    }
}

fn count(measure: Measure, futures: &[Future], engine: &Engine) -> BTreeMap<i64, BigRational> {
    let mut odds = BTreeMap::new();
    for future in futures {
        let ways: BigInt = future.sizes.iter().product();
        *odds.entry(read(measure, future, engine)).or_default() += BigRational::new(1.into(), ways);
    }
    odds
}

fn measures(bundle: &Bundle, unit: UnitId) -> impl Iterator<Item = Measure> {
    let pools = bundle.all().map(move |pool| Measure::Pool(unit, pool));
    let stats = bundle.all().map(move |stat| Measure::Stat(unit, stat));
    pools.chain(stats).chain(bundle.all().map(move |status| Measure::Stacks(unit, status))).chain([Measure::Dead(unit)])
}

/// Gives how many forecasts of an uncertain order were compared, or how one of them differs.
pub fn compare(
    reference: &mut Reference<'_>,
    engine: &Engine,
    order: &Order,
    forecaster: &mut Forecaster,
) -> Result<u64, String> {
    let Some(futures) = reference.futures(order, MOST_WAYS) else { return Ok(0) };
    let (world, facts) = (&engine.world, engine.facts(order));
    let (asked, bundle) = (engine.order(order, &facts), world.bundle());
    let refusal = futures.iter().find_map(|future| future.verdict.clone().err());
    let failure = |error| match error {
        ForecastError::Refused(refusal) => engine.refusal(refusal),
        _ => Refusal { name: "Overrun", text: None },
    };

    let bands = forecaster.bands(world, asked).cloned().map_err(failure);
    if bands.as_ref().err() != refusal.as_ref() {
        return Err(format!("its bands: expected the refusal {refusal:?}, found {bands:?}"));
    }
    for (band, odds) in bands.iter().flat_map(|bands| bands.iter()) {
        let expected = count(Measure::Entered(band), &futures, engine).remove(&ONE).unwrap_or_default();
        if BigRational::from(odds.to_big()) != expected {
            return Err(format!("the odds of Band{}: expected {expected}, found {odds}", engine.band(band)));
        }
    }

    let target = if let Target::Unit(unit) = order.target { unit } else { order.actor + 1 };
    let units = [order.actor, target].map(|unit| engine.unit(unit)).into_iter().filter(|&unit| world.contains(unit));
    let of_bands = bundle.all::<BandId>().map(Measure::Entered);
    let mut compared = 0;
    for measure in
        units.flat_map(|unit| measures(bundle, unit)).chain(of_bands).take(if refusal.is_some() { 1 } else { 99 })
    {
        let expected = refusal.clone().map_or_else(|| Ok(count(measure, &futures, engine)), Err);
        let found = forecaster.distribution(world, asked, measure).map_err(failure);
        let found = found.map(|found| found.iter().map(|(value, odds)| (value.raw(), odds.to_big().into())).collect());
        if found != expected {
            return Err(format!("{measure:?}:\n  expected {expected:?}\n     found {found:?}"));
        }
        compared += u64::from(futures.len() > 1);
    }
    Ok(compared)
}
