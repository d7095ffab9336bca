//! What a study makes of a `report` line.

use std::collections::BTreeMap;

use ledger_vm::Number;
use serde::{Deserialize, Serialize};

use super::odds::{Odds, Z};

/// Past so many, values are counted in bins.
const MOST_BINS: usize = 200;

/// The values of a `report` over some trials, in ten-thousandths.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ReportTally {
    pub title: String,
    pub is_condition: bool,
    pub sum: i128,
    pub squares: u128,
    /// The least and the most.
    pub range: Option<[i64; 2]>,
    /// A bin is as wide as 10 to this power, the least that leaves few enough. That doesn't depend on the order of the trials.
    pub power: u32,
    pub bins: BTreeMap<i64, u64>,
}

impl ReportTally {
    pub fn blank(&self) -> Self {
        Self { title: self.title.clone(), is_condition: self.is_condition, ..Self::default() }
    }

    pub fn add(&mut self, value: Number) {
        self.add_sums(value.raw().into(), u128::from(value.raw().unsigned_abs()).pow(2), [value.raw(); 2]);
        self.count(value.raw(), 1);
    }

    pub fn absorb(&mut self, other: &Self) {
        other.range.inspect(|&range| self.add_sums(other.sum, other.squares, range));
        while self.power < other.power {
            self.coarsen();
        }
        other.bins.iter().for_each(|(&bin, &count)| self.count(bin.saturating_mul(width(other.power)), count));
    }

    fn add_sums(&mut self, sum: i128, squares: u128, [least, most]: [i64; 2]) {
        (self.sum, self.squares) = (self.sum.saturating_add(sum), self.squares.saturating_add(squares));
        self.range = Some(self.range.map_or([least, most], |own| [own[0].min(least), own[1].max(most)]));
    }

    fn count(&mut self, value: i64, times: u64) {
        let count = self.bins.entry(value.div_euclid(width(self.power))).or_default();
        *count = count.saturating_add(times);
        while self.bins.len() > MOST_BINS {
            self.coarsen();
        }
    }

    fn coarsen(&mut self) {
        self.power += 1;
        for (bin, times) in std::mem::take(&mut self.bins) {
            let count = self.bins.entry(bin.div_euclid(10)).or_default();
            *count = count.saturating_add(times);
        }
    }

    pub fn findings(&self, trials: u64) -> ReportFindings {
        let (count, one) = (trials.max(1) as f64, Number::ONE.raw() as f64);
        let [min, max] = self.range.unwrap_or_default().map(|raw| raw as f64 / one);
        let mean = self.sum as f64 / count / one;
        let variance = (self.squares as f64 / (one * one) - count * mean * mean).max(0.0) / (count - 1.0).max(1.0);
        let deviation = if min == max { 0.0 } else { variance.sqrt() };
        let (odds, reach) = (Odds::sampled((mean * count).round() as u64, trials), Z * deviation / count.sqrt());
        let [low, high] = if self.is_condition { [odds.low, odds.high] } else { [mean - reach, mean + reach] };
        let width = width(self.power) as f64;
        ReportFindings {
            title: self.title.clone(),
            is_condition: self.is_condition,
            mean,
            low,
            high,
            exact: None,
            deviation: Some(deviation),
            min: Some(min),
            max: Some(max),
            bin: (self.power > 0).then_some(width / one),
            shares: self.bins.iter().map(|(&bin, &times)| (bin as f64 * width / one, times as f64 / count)).collect(),
        }
    }
}

fn width(power: u32) -> i64 {
    10i64.saturating_pow(power)
}

/// A `report` line's number. It is also JSON, so no field may be renamed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReportFindings {
    /// As written.
    pub title: String,
    /// Whether it is a condition, whose mean is its odds.
    #[serde(rename = "condition")]
    pub is_condition: bool,
    /// Its mean.
    pub mean: f64,
    /// The bottom of the mean's 95% interval.
    pub low: f64,
    /// Its top.
    pub high: f64,
    /// The true mean as a fraction, if it was solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<String>,
    /// The standard deviation of one battle's value. Like the next two, it is `null` if `shares` is empty.
    pub deviation: Option<f64>,
    /// The least.
    pub min: Option<f64>,
    /// The most.
    pub max: Option<f64>,
    /// If each of the `shares` is of a range that starts at its value: how wide that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bin: Option<f64>,
    /// Each value in rising order, with its share of the battles.
    pub shares: Vec<(f64, f64)>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_come_out_the_same_however_the_trials_are_split() {
        let values = Vec::from_iter((0..3_000).map(|at: i64| Number::from_raw((at * at * 37) % 9_000_001 - 500_000)));
        let tally = |values: &[Number]| {
            let mut tally = ReportTally::default();
            values.iter().for_each(|&value| tally.add(value));
            tally
        };
        let mut merged = ReportTally::default();
        [&values[2_900..], &values[..10], &values[10..2_900]].iter().for_each(|part| merged.absorb(&tally(part)));
        assert_eq!(merged, tally(&values));
        assert_eq!((merged.power, merged.bins.values().sum::<u64>()), (5, 3_000));
    }
}
