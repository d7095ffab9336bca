//! Odds, with their intervals.

use serde::Serialize;

/// The standard deviations that hold 95% of a normal distribution.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// The odds of something, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Odds {
    /// The share of the trials, or the true odds.
    pub odds: f64,
    /// The bottom of the 95% interval.
    pub low: f64,
    /// Its top.
    pub high: f64,
    /// In how many trials it happened, if it was sampled.
    #[serde(rename = "wins", skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    /// The true odds as a fraction, if they were solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<String>,
}

impl Odds {
    /// With Wilson's score interval, which stays honest near 0 and 1.
    pub fn sampled(count: u64, trials: u64) -> Self {
        let n = trials.max(1) as f64;
        let (odds, spread) = ((count as f64 / n).min(1.0), Z * Z / n);
        let centre = (odds + spread / 2.0) / (1.0 + spread);
        let reach = Z * (odds * (1.0 - odds) / n + spread / (4.0 * n)).sqrt() / (1.0 + spread);
        let low = if count == 0 { 0.0 } else { centre - reach };
        let high = if count >= trials { 1.0 } else { centre + reach };
        Self { odds, low, high, count: Some(count), exact: None }
    }

    pub(super) fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// Whether `low` and `high` are sure bounds, with `odds` halfway.
    pub fn is_bounded(&self) -> bool {
        self.count.is_none() && self.exact.is_none()
    }

    /// How far the interval reaches from the odds.
    pub fn margin(&self) -> f64 {
        (self.high - self.odds).max(self.odds - self.low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bounds are the roots of Wilson's quadratic, so each is Z of its own deviations from the share.
    #[test]
    fn intervals_are_wilsons() {
        for (count, trials) in [(1, 10), (81, 263), (500_000, 1_000_000)] {
            let Odds { odds, low, high, .. } = Odds::sampled(count, trials);
            for bound in [low, high] {
                let deviation = (bound * (1.0 - bound) / trials as f64).sqrt();
                assert!(((odds - bound).abs() / deviation - 1.96).abs() < 1e-3, "{count} of {trials}");
            }
        }
        let never = Odds::sampled(0, 100);
        assert_eq!((never.low, (never.high * 1e3).round()), (0.0, 37.0));
    }
}
