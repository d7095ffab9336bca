//! Forecasts.

use std::ffi::{CString, c_char};

use ledger_vm::{
    BandId, BandOdds, Distribution, Estimate, ForecastError, ForecastLimits, Fraction, Id, Measure, Number,
};

use crate::{
    error::{Fallible, LedgerResult, c_string, guard},
    handles::{Object, find, register},
    memory::{Growing, Out, OutGrowing, OutList, growing},
    orders::{LedgerBatch, LedgerOrder},
    outcomes::LedgerOutcome,
    values::{LedgerId, LedgerNumber, LedgerUnit, choice, id, some_unit},
    world::{Contents, LedgerWorld, with_contents},
};

/// What a measure reads.
#[repr(u32)]
pub enum LedgerMeasureKind {
    /// What the pool `id` of `unit` holds.
    Pool = 0,
    /// The stat `id` of `unit`.
    Stat = 1,
    /// The stacks of the status `id` on `unit`.
    Stacks = 2,
    /// 1 if `unit` is dead, else 0.
    Dead = 3,
    /// 1 if the ordered ability has entered the band `id`, else 0.
    Entered = 4,
    /// 1 if the order is cancelled, else 0.
    Cancelled = 5,
    /// How many things the zone `id` of `unit` holds: those of `archetype` and its heirs, or with 0 all.
    Zone = 6,
    /// 1 if the zone `id` of `unit` holds `thing`, else 0.
    Contains = 7,
}

/// A number to be read once an order and its triggers are done.
#[repr(C)]
pub struct LedgerMeasure {
    pub size: usize,
    /// A `LedgerMeasureKind`.
    pub kind: u32,
    pub unit: LedgerUnit,
    pub id: LedgerId,
    pub archetype: LedgerId,
    pub thing: LedgerUnit,
}

// SAFETY: it starts with its size, and holds only integers.
unsafe impl Growing for LedgerMeasure {}

unsafe fn read_measure(measure: *const LedgerMeasure) -> Fallible<Measure> {
    measure_of(&growing(measure, "measure")?)
}

pub fn measure_of(given: &LedgerMeasure) -> Fallible<Measure> {
    use LedgerMeasureKind::{Cancelled, Contains, Dead, Entered, Pool, Stacks, Stat, Zone};
    Ok(match choice(given.kind, [Pool, Stat, Stacks, Dead, Entered, Cancelled, Zone, Contains], "LedgerMeasureKind")? {
        Pool => Measure::Pool(some_unit(given.unit)?, id(given.id)?),
        Stat => Measure::Stat(some_unit(given.unit)?, id(given.id)?),
        Stacks => Measure::Stacks(some_unit(given.unit)?, id(given.id)?),
        Dead => Measure::Dead(some_unit(given.unit)?),
        Entered => Measure::Entered(id(given.id)?),
        Cancelled => Measure::Cancelled,
        Zone if given.archetype == 0 => Measure::Zone(some_unit(given.unit)?, id(given.id)?),
        Zone => Measure::InZone(some_unit(given.unit)?, id(given.id)?, id(given.archetype)?),
        Contains => Measure::Contains(some_unit(given.unit)?, id(given.id)?, some_unit(given.thing)?),
    })
}

/// An exact fraction, in lowest terms.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LedgerFraction {
    /// The nearest double.
    pub value: f64,
    /// Both are 0 if either doesn't fit.
    pub numerator: i64,
    pub denominator: u64,
    /// At any size, such as "3/4" or "2".
    pub text: *const c_char,
}

/// A band or a value, with its odds.
#[repr(C)]
pub struct LedgerChance {
    /// In a forecast of bands; else 0.
    pub band: LedgerId,
    /// In a forecast of a measure; else 0.
    pub value: LedgerNumber,
    pub odds: LedgerFraction,
}

/// One thing that an order may change.
#[repr(C)]
pub struct LedgerEffect {
    pub unit: LedgerUnit,
    /// A pool, a stat, a status's stacks, or its death.
    pub kind: LedgerMeasureKind,
    pub id: LedgerId,
    pub now: LedgerNumber,
    /// Which of the forecast's chances are its values afterwards.
    pub first_chance: usize,
    pub chance_count: usize,
    pub mean: LedgerFraction,
    /// That it isn't 0 afterwards.
    pub odds: LedgerFraction,
}

/// Exactly what an order would do.
pub struct LedgerForecast {
    outcome: LedgerOutcome,
    chances: Vec<LedgerChance>,
    effects: Vec<LedgerEffect>,
    mean: LedgerFraction,
    odds: LedgerFraction,
    /// What the fractions point into.
    texts: Vec<CString>,
}

// SAFETY: its pointers are to its own texts, which never change.
unsafe impl Send for LedgerForecast {}
// SAFETY: likewise.
unsafe impl Sync for LedgerForecast {}

impl Object for LedgerForecast {
    fn noun() -> &'static str {
        "forecast"
    }
}

impl LedgerForecast {
    fn new(outcome: LedgerOutcome) -> Self {
        let zero = LedgerFraction { value: 0.0, numerator: 0, denominator: 1, text: c"0".as_ptr() };
        Self { outcome, chances: Vec::new(), effects: Vec::new(), mean: zero, odds: zero, texts: Vec::new() }
    }

    fn keep(&mut self, fraction: &Fraction) -> LedgerFraction {
        let (numerator, denominator) = fraction.to_ratio().unwrap_or_default();
        let text = self.texts.push_mut(c_string(&fraction.to_string())).as_ptr();
        LedgerFraction { value: fraction.to_f64(), numerator, denominator, text }
    }

    fn add(&mut self, band: LedgerId, value: Number, odds: &Fraction) {
        let odds = self.keep(odds);
        self.chances.push(LedgerChance { band, value: value.raw(), odds });
    }

    /// Adds each value's chance, and gives the mean and the odds of anything but 0.
    fn add_values(&mut self, values: &Distribution) -> (LedgerFraction, LedgerFraction) {
        values.iter().for_each(|(value, odds)| self.add(0, value, odds));
        (self.keep(values.mean()), self.keep(&values.odds(|value| value != Number::ZERO)))
    }
}

/// What a forecast holds. Its pointers are good until the forecast is freed.
#[repr(C)]
pub struct LedgerForecastInfo {
    pub size: usize,
    /// If the order would be refused, this says why and there are no chances.
    pub outcome: LedgerOutcome,
    /// Each band of the ability in the order of its text, or each value of the measure in rising order.
    pub chances: *const LedgerChance,
    pub chance_count: usize,
    /// Of a measure: its mean, and the odds that it isn't 0.
    pub mean: LedgerFraction,
    pub odds: LedgerFraction,
    /// Of `ledger_forecast_effects`.
    pub effects: *const LedgerEffect,
    pub effect_count: usize,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerForecastInfo {}

/// The odds of one band.
#[repr(C)]
pub struct LedgerOdds {
    /// From 0 to 1; 0 if the order would be refused.
    pub value: f64,
    pub outcome: LedgerOutcome,
}

/// The mean of a measure over sampled orders. It is not exact.
#[derive(Default)]
#[repr(C)]
pub struct LedgerEstimate {
    pub size: usize,
    /// If the order would be refused, this says why and the rest is 0.
    pub outcome: LedgerOutcome,
    pub mean: f64,
    /// Half the width of a 95% interval around it.
    pub margin: f64,
    pub trials: u64,
    /// Trials that overran, which count as having changed nothing.
    pub overruns: u64,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerEstimate {}

/// Two odds, from 0 to 1, that the true ones are surely between.
#[derive(Default)]
#[repr(C)]
pub struct LedgerBounds {
    pub size: usize,
    /// If the order would be refused, this says why and the rest is 0.
    pub outcome: LedgerOutcome,
    /// They are equal if no path was left out.
    pub low: f64,
    pub high: f64,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerBounds {}

/// To C, a refusal is an answer and not an error.
pub fn answer<T>(forecast: Result<T, ForecastError>) -> Fallible<(LedgerOutcome, Option<T>)> {
    match forecast {
        Ok(answer) => Ok((LedgerOutcome::default(), Some(answer))),
        Err(ForecastError::Refused(refusal)) => Ok((Some(refusal).into(), None)),
        Err(ForecastError::Invalid(error)) => Err(error.into()),
        Err(error) => Err(LedgerResult::LedgerErrorTooWide.because(error)),
    }
}

fn odds_of(band: BandId, bands: Result<&BandOdds, ForecastError>) -> Fallible<LedgerOdds> {
    answer(bands)
        .map(|(outcome, bands)| LedgerOdds { value: bands.map_or(0.0, |bands| bands.get(band).to_f64()), outcome })
}

/// The odds that an order would enter one band. Once warm, it allocates nothing for a plain table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_forecast_odds(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    band: LedgerId,
    odds: *mut LedgerOdds,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        let band = id(band)?;
        world.bundle().name(band)?;
        Out::new(odds, "odds")?.set(odds_of(band, forecaster.bands(world, scratch.order(order)?))?)
    })
}

/// The same for each order of a batch, as if it were the next one. `odds` has room for them all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_forecast_batch(
    world: *const LedgerWorld,
    batch: *const LedgerBatch,
    band: LedgerId,
    odds: *mut LedgerOdds,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        let ((batch, count), band) = (scratch.batch(batch)?, id(band)?);
        let (out, mut answers) = (OutList::required(odds, count, "odds")?, Vec::with_capacity(count));
        world.bundle().name(band)?;
        forecaster.bands_batch(world, &batch, |_, bands| answers.push(odds_of(band, bands)))?;
        out.set(answers.into_iter().collect::<Fallible<Vec<_>>>()?)
    })
}

/// The exact odds that an order would enter each of its ability's bands at least once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_forecast_bands(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    forecast: *mut *mut LedgerForecast,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        let out = Out::new(forecast, "forecast")?;
        let (outcome, bands) = answer(forecaster.bands(world, scratch.order(order)?))?;
        let mut forecast = LedgerForecast::new(outcome);
        for (band, odds) in bands.iter().flat_map(|bands| bands.iter()) {
            forecast.add(band.to_bits(), Number::ZERO, odds);
        }
        out.set(register(forecast))
    })
}

/// Every value that a measure could have after an order and its triggers, with its exact odds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_forecast_measure(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    measure: *const LedgerMeasure,
    forecast: *mut *mut LedgerForecast,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        let out = Out::new(forecast, "forecast")?;
        let (outcome, values) = answer(forecaster.distribution(world, scratch.order(order)?, read_measure(measure)?))?;
        let mut forecast = LedgerForecast::new(outcome);
        if let Some(values) = values {
            (forecast.mean, forecast.odds) = forecast.add_values(&values);
        }
        out.set(register(forecast))
    })
}

/// Every pool, death, stat and status that an order may leave changed, of every unit that it may touch, in unit order: the
/// preview of an area. Each effect has its own odds, which say nothing of how they go together.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_forecast_effects(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    forecast: *mut *mut LedgerForecast,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        let out = Out::new(forecast, "forecast")?;
        let (outcome, effects) = answer(forecaster.effects(world, scratch.order(order)?))?;
        let mut forecast = LedgerForecast::new(outcome);
        for effect in effects.into_iter().flatten() {
            let (kind, id) = match effect.measure {
                Measure::Pool(_, pool) => (LedgerMeasureKind::Pool, pool.to_bits()),
                Measure::Stat(_, stat) => (LedgerMeasureKind::Stat, stat.to_bits()),
                Measure::Stacks(_, status) => (LedgerMeasureKind::Stacks, status.to_bits()),
                Measure::Dead(_) => (LedgerMeasureKind::Dead, 0),
                other => unreachable!("{other:?} is no effect in C"),
            };
            let (first_chance, (mean, odds)) = (forecast.chances.len(), forecast.add_values(&effect.after));
            let (unit, now, chance_count) =
                (effect.unit.to_bits(), effect.now.raw(), forecast.chances.len() - first_chance);
            forecast.effects.push(LedgerEffect { unit, kind, id, now, first_chance, chance_count, mean, odds });
        }
        out.set(register(forecast))
    })
}

/// Reads a forecast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_forecast_info(
    forecast: *const LedgerForecast,
    info: *mut LedgerForecastInfo,
) -> LedgerResult {
    guard(|| {
        let forecast = find(forecast)?;
        OutGrowing::new(info, "info")?.set(LedgerForecastInfo {
            size: 0,
            outcome: forecast.outcome,
            chances: forecast.chances.as_ptr(),
            chance_count: forecast.chances.len(),
            mean: forecast.mean,
            odds: forecast.odds,
            effects: forecast.effects.as_ptr(),
            effect_count: forecast.effects.len(),
        })
    })
}

/// Sure bounds on the odds that a measure isn't 0, for an order that may be too wide. The least likely paths are left out,
/// and counted. It takes a few times as long as finding the order too wide does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_forecast_bounds(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    measure: *const LedgerMeasure,
    bounds: *mut LedgerBounds,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        let (out, measure) = (OutGrowing::new(bounds, "bounds")?, read_measure(measure)?);
        let (outcome, bounds) = answer(forecaster.bounds(world, scratch.order(order)?, measure))?;
        let (low, high) = bounds.map(|bounds| bounds.to_f64()).unwrap_or_default();
        out.set(LedgerBounds { size: 0, outcome, low, high })
    })
}

/// Estimates a measure's mean from `trials` tries, for an order that is too wide. No other forecast ever samples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_forecast_sample(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    measure: *const LedgerMeasure,
    trials: u64,
    seed: u64,
    estimate: *mut LedgerEstimate,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        let (out, measure) = (OutGrowing::new(estimate, "estimate")?, read_measure(measure)?);
        out.set(match answer(forecaster.sample(world, scratch.order(order)?, measure, trials, seed))? {
            (outcome, Some(Estimate { mean, margin, trials, overruns, .. })) => {
                LedgerEstimate { size: 0, outcome, mean, margin, trials, overruns }
            }
            (outcome, None) => LedgerEstimate { outcome, ..LedgerEstimate::default() },
        })
    })
}

/// Sets how many states a forecast of this world may hold at once (100,000 by default) and how many steps it may take
/// (100,000,000). Copies and saves don't take these along.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_set_forecast_limits(world: *mut LedgerWorld, states: usize, steps: u64) -> LedgerResult {
    with_contents(world, |contents| {
        contents.forecaster.set_limits(ForecastLimits::default().states(states).steps(steps));
        Ok(())
    })
}

/// Has this many ticks pass after the order in each later forecast of this world, so that its casts and projectiles
/// land; 0 by default. All that falls due in that time is played out. Copies and saves don't take this along.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_set_forecast_horizon(world: *mut LedgerWorld, ticks: u64) -> LedgerResult {
    with_contents(world, |contents| {
        contents.forecaster.set_horizon(ticks);
        Ok(())
    })
}
