//! What a forecast is asked, and what it answers.

use godot::prelude::*;
use ledger_vm::{BandOdds, Distribution, ForecastError, Fraction, Measure};

use crate::{
    bundle::Rules,
    error::{Failure, Fallible},
    outcome::LedgerOutcome,
    values::{Unit, some_unit},
};

/// A number to be read once an order and its triggers are done.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LedgerMeasure {
    /// Names wait for the world that is asked, so that a measure outlives a reload.
    resolve: Box<Resolver>,
}

type Resolver = dyn Fn(&Rules) -> Fallible<Measure>;

impl LedgerMeasure {
    fn new(resolve: impl Fn(&Rules) -> Fallible<Measure> + 'static) -> Gd<Self> {
        Gd::from_object(Self { resolve: Box::new(resolve) })
    }

    pub fn resolve(measure: Option<Gd<Self>>, rules: &Rules) -> Fallible<Measure> {
        (measure.ok_or_else(|| Failure::new("the measure is null"))?.bind().resolve)(rules)
    }
}

#[godot_api]
impl LedgerMeasure {
    /// What a pool holds.
    #[func]
    fn pool(unit: Unit, pool: StringName) -> Gd<Self> {
        Self::new(move |rules| Ok(Measure::Pool(some_unit(unit)?, rules.id(&pool)?)))
    }

    /// A stat's value.
    #[func]
    fn stat(unit: Unit, stat: StringName) -> Gd<Self> {
        Self::new(move |rules| Ok(Measure::Stat(some_unit(unit)?, rules.id(&stat)?)))
    }

    /// The stacks of a status; 0 without it.
    #[func]
    fn stacks(unit: Unit, status: StringName) -> Gd<Self> {
        Self::new(move |rules| Ok(Measure::Stacks(some_unit(unit)?, rules.id(&status)?)))
    }

    /// 1 if the unit is dead, else 0, so its mean is the odds of a kill.
    #[func]
    fn dead(unit: Unit) -> Gd<Self> {
        Self::new(move |_| Ok(Measure::Dead(some_unit(unit)?)))
    }

    /// 1 if the ordered ability has entered the band, else 0.
    #[func]
    fn entered(band: StringName) -> Gd<Self> {
        Self::new(move |rules| Ok(Measure::Entered(rules.id(&band)?)))
    }

    /// 1 if the order is cancelled, else 0.
    #[func]
    fn cancelled() -> Gd<Self> {
        Self::new(|_| Ok(Measure::Cancelled))
    }

    /// How many things a unit's zone holds.
    #[func]
    fn zone(unit: Unit, zone: StringName) -> Gd<Self> {
        Self::new(move |rules| Ok(Measure::Zone(some_unit(unit)?, rules.id(&zone)?)))
    }

    /// How many of those are of an archetype, or inherit from it.
    #[func]
    fn in_zone(unit: Unit, zone: StringName, archetype: StringName) -> Gd<Self> {
        Self::new(move |rules| Ok(Measure::InZone(some_unit(unit)?, rules.id(&zone)?, rules.id(&archetype)?)))
    }

    /// 1 if a unit's zone holds this thing, else 0.
    #[func]
    fn contains(unit: Unit, zone: StringName, thing: Unit) -> Gd<Self> {
        Self::new(move |rules| Ok(Measure::Contains(some_unit(unit)?, rules.id(&zone)?, some_unit(thing)?)))
    }
}

/// Exactly what an order would do.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LedgerForecast {
    /// Whether the order would be refused, in which case there are no odds.
    #[var(no_set)]
    outcome: Option<Gd<LedgerOutcome>>,
    /// Whether it can go too many ways to count. If so, there are no odds: `LedgerWorld.get_last_too_wide` says
    /// why, `LedgerWorld.forecast_bounds` gives sure bounds, and `LedgerWorld.sample` an estimate.
    #[var(no_set)]
    too_wide: bool,
    /// From each band's name in the order of the text, or each value of a measure in rising order, to its odds from
    /// 0 to 1.
    #[var(no_set)]
    odds: VarDictionary,
    /// The same as exact fractions, such as `"3/4"`.
    #[var(no_set)]
    exact_odds: VarDictionary,
    /// A measure's mean.
    #[var(no_set)]
    mean: f64,
    /// The same as an exact fraction.
    #[var(no_set)]
    exact_mean: GString,
}

impl LedgerForecast {
    pub fn of_bands(rules: &Rules, bands: Result<&BandOdds, ForecastError>) -> Fallible<Gd<Self>> {
        Self::new(rules, bands, |forecast, bands| {
            bands.iter().for_each(|(band, odds)| forecast.add(rules.name(band), odds));
        })
    }

    pub fn of_values(rules: &Rules, values: Result<Distribution, ForecastError>) -> Fallible<Gd<Self>> {
        Self::new(rules, values, |forecast, values| {
            values.iter().for_each(|(value, odds)| forecast.add(value.to_f64(), odds));
            (forecast.mean, forecast.exact_mean) = (values.mean().to_f64(), GString::from(&values.mean().to_string()));
        })
    }

    fn new<T>(rules: &Rules, answer: Result<T, ForecastError>, fill: impl FnOnce(&mut Self, T)) -> Fallible<Gd<Self>> {
        let refusal = match answer {
            Ok(_) | Err(ForecastError::TooWide) => None,
            Err(ForecastError::Refused(refusal)) => Some(refusal),
            Err(error) => return Err(error.into()),
        };
        let mut forecast = Self {
            outcome: Some(LedgerOutcome::of_check(rules, refusal)),
            too_wide: matches!(answer, Err(ForecastError::TooWide)),
            odds: VarDictionary::new(),
            exact_odds: VarDictionary::new(),
            mean: 0.0,
            exact_mean: GString::new(),
        };
        if let Ok(answer) = answer {
            fill(&mut forecast, answer);
        }
        Ok(Gd::from_object(forecast))
    }

    fn add(&mut self, key: impl ToGodot, odds: &Fraction) {
        let key = key.to_variant();
        self.odds.set(&key, odds.to_f64());
        self.exact_odds.set(&key, &odds.to_string().to_variant());
    }
}
