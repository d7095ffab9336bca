//! What a forecast is asked, and what it answers.

use std::fmt;

use crate::forecast::arithmetic::{Fraction, Weight};
use crate::{ArchetypeId, BandId, Error, Number, PoolId, Refusal, StatId, StatusId, UnitId, ZoneId};

/// Why there is no forecast.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ForecastError {
    /// The order would be refused.
    Refused(Refusal),
    /// It is past the [limits](crate::ForecastLimits), or some path overruns. See
    /// [`Forecaster::last_too_wide`](crate::Forecaster::last_too_wide).
    TooWide,
    /// An id or a handle is wrong.
    Invalid(Error),
}

impl From<Error> for ForecastError {
    fn from(error: Error) -> Self {
        Self::Invalid(error)
    }
}

impl fmt::Display for ForecastError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => write!(f, "the order would be refused: {refusal}"),
            Self::TooWide => f.write_str("TooWide: it can go too many ways to count exactly, or one of them overruns"),
            Self::Invalid(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for ForecastError {}

/// A number to be read once an order and its triggers are done. A unit that is gone by then reads as `none` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// What a pool holds.
    Pool(UnitId, PoolId),
    /// A stat's value.
    Stat(UnitId, StatId),
    /// The stacks of a status; 0 without it.
    Stacks(UnitId, StatusId),
    /// 1 if the unit is dead, else 0.
    Dead(UnitId),
    /// 1 if the ordered ability has entered the band, else 0.
    Entered(BandId),
    /// 1 if the order is cancelled, else 0.
    Cancelled,
    /// How many things a unit's zone holds.
    Zone(UnitId, ZoneId),
    /// How many of those are of an archetype, or inherit from it.
    InZone(UnitId, ZoneId, ArchetypeId),
    /// 1 if a unit's zone holds this thing, else 0.
    Contains(UnitId, ZoneId, UnitId),
}

/// The odds that an order enters each of its ability's bands at least once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BandOdds {
    pub(super) odds: Vec<(BandId, Fraction)>,
}

impl BandOdds {
    /// The odds of one band; 0 if the ability has none of that name.
    pub fn get(&self, band: BandId) -> &Fraction {
        static NEVER: Fraction = Fraction::ZERO;
        self.odds.iter().find(|own| own.0 == band).map_or(&NEVER, |own| &own.1)
    }

    /// Each band of the ability once, in the order of its text, even if it can't be entered.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (BandId, &Fraction)> {
        self.odds.iter().map(|(band, odds)| (*band, odds))
    }
}

/// Every value that a [`Measure`] can have, with its exact odds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution {
    odds: Vec<(Number, Fraction)>,
    mean: Fraction,
}

impl Distribution {
    pub(super) fn new(mut weights: Vec<(i64, Weight)>) -> Self {
        weights.sort_unstable_by_key(|own| own.0);
        let mean = Weight::mean(weights.iter().map(|(value, weight)| (*value, weight)));
        let odds = weights.into_iter().map(|(value, weight)| (Number(value), weight.into_fraction())).collect();
        Self { odds, mean }
    }

    /// The values in rising order. Their odds are above 0 and add up to 1.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Number, &Fraction)> + DoubleEndedIterator {
        self.odds.iter().map(|(value, odds)| (*value, odds))
    }

    /// The mean.
    pub fn mean(&self) -> &Fraction {
        &self.mean
    }

    /// The odds of a value that passes the test.
    pub fn odds(&self, mut test: impl FnMut(Number) -> bool) -> Fraction {
        Fraction::sum(self.iter().filter(|own| test(own.0)).map(|own| own.1))
    }
}

/// Two odds that the true ones are surely between; see [`Forecaster::bounds`](crate::Forecaster::bounds).
///
/// It prints as `between 43.17% and 43.19%`, rounded outward, or as the one percentage if it is exact.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    low: Fraction,
    high: Fraction,
}

impl Bounds {
    #[doc(hidden)]
    pub fn new(low: Fraction, high: Fraction) -> Self {
        Self { low, high }
    }

    /// The odds of the paths that are known to count.
    pub fn low(&self) -> &Fraction {
        &self.low
    }

    /// Those, and all that were left out.
    pub fn high(&self) -> &Fraction {
        &self.high
    }

    /// Whether no path was left out.
    pub fn is_exact(&self) -> bool {
        self.low == self.high
    }

    /// Both as floats. Unless it is exact they are rounded outward, so they are as sure.
    pub fn to_f64(&self) -> (f64, f64) {
        let slack = if self.is_exact() { 0.0 } else { 4.0 * f64::EPSILON };
        (self.low.to_f64() * (1.0 - slack), (self.high.to_f64() * (1.0 + slack)).min(1.0))
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = f.precision().unwrap_or(2);
        let [low, high] = [&self.low, &self.high].map(|odds| odds * &Fraction::small(100, 1));
        if self.is_exact() {
            return write!(f, "{low:.places$}%");
        }
        write!(f, "between {:.places$}% and {:.places$}%", low.rounded(places, false), high.rounded(places, true))
    }
}

/// The mean of a [`Measure`] over sampled orders. It is not exact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean over the trials.
    pub mean: f64,
    /// Half the width of a 95% interval around it.
    pub margin: f64,
    /// How many orders were tried.
    pub trials: u64,
    /// How many of them overran. Those count as having changed nothing.
    pub overruns: u64,
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { mean, margin, trials, .. }, places) = (self, f.precision().unwrap_or(4));
        write!(f, "{mean:.places$} ± {margin:.places$} (95%, sampled from {trials} trials)")
    }
}
