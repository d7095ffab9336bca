//! Finding the value of a knob at which a side wins as often as is wanted, or a report has the mean that is.
//!
//! A coarse scan finds two neighbouring values whose odds lie on either side of the goal, and bisection closes in.
//! Every value is played with the same seeds, so the sampled curve is nearly as smooth as the true one.

use std::collections::BTreeMap;

use ledger_vm::{Number, math};

use super::{Axis, Odds};

/// The gaps of the first scan. Odds that cross the goal and come back within one gap are missed.
const SCAN: i64 = 12;
/// Where the odds jump past the goal, a value this near to it still counts. For a report, it is a share of the goal.
pub(super) const NEAR_ENOUGH: f64 = 0.05;

/// A value that was tried.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// The value.
    pub value: Number,
    /// The side's odds there, or the report's mean with its interval.
    pub odds: Odds,
}

/// What tuning found.
#[derive(Clone, Debug, PartialEq)]
pub enum Tuned {
    /// The odds meet the goal.
    Found {
        /// The value whose odds are nearest to it.
        best: Probe,
        /// The nearest values on either side whose 95% intervals leave the goal out, or else the ends of the range.
        between: [Probe; 2],
    },
    /// The odds leap over the goal between these neighbouring values.
    Jumps([Probe; 2]),
    /// All the odds are on one side of the goal, and this is the nearest.
    OutOfReach(Probe),
}

struct Search<F> {
    odds_at: F,
    goal: f64,
    /// By raw value.
    tried: BTreeMap<i64, Odds>,
}

/// Looks along `axis` for a value where `odds_at` gives `goal`. It asks about each value once at most.
pub fn tune<E>(axis: &Axis, goal: f64, odds_at: impl FnMut(Number) -> Result<Odds, E>) -> Result<Tuned, E> {
    let near_enough = NEAR_ENOUGH * goal.abs().max(1.0);
    let mut search = Search { odds_at, goal, tried: BTreeMap::new() };
    let (low, high) = (axis.low.raw(), axis.high.raw());
    let mut step = axis.step.map_or_else(|| natural_step(axis), Number::raw);
    let scan: Vec<i64> = match &axis.listed {
        Some(listed) => listed.iter().map(|value| value.raw()).collect(),
        None => (0..=SCAN)
            .map(|at| low + (high - low) / step * at / SCAN * step)
            .chain(axis.step.is_none().then_some(high))
            .collect(),
    };
    if axis.listed.is_some() {
        step = i64::MAX;
    }
    let is_above = scan.iter().map(|&value| Ok(search.odds(value)?.odds > goal)).collect::<Result<Vec<bool>, E>>()?;
    let mut best = search.nearest(scan.iter().copied());

    if let Some(at) = is_above.windows(2).position(|pair| pair[0] != pair[1]) {
        let is_like_low = |odds: &Odds| (odds.odds > goal) == is_above[at];
        let coarse = search.bisect([scan[at], scan[at + 1]], step, is_like_low)?;
        let mut ends = coarse;
        // Unless the steps were given, finer ones may find a slope where these see a cliff.
        while search.miss(search.nearest(ends)) > near_enough
            && axis.step.is_none()
            && axis.listed.is_none()
            && step > 1
        {
            step /= 10;
            ends = search.bisect(ends, step, is_like_low)?;
        }
        best = search.nearest(ends);
        if search.miss(best) > near_enough && !search.tried[&best].contains(search.goal) {
            return Ok(Tuned::Jumps(coarse.map(|value| search.probe(value))));
        }
    } else if !search.tried[&best].contains(search.goal) {
        return Ok(Tuned::OutOfReach(search.probe(best)));
    }
    let between = search.surround(best, step)?;
    Ok(Tuned::Found { best: search.probe(best), between: between.map(|value| search.probe(value)) })
}

/// 1 for a whole range of ten or more, and otherwise the power of ten that cuts it into a hundred steps or more.
pub(super) fn natural_step(axis: &Axis) -> i64 {
    let width = axis.high.raw() - axis.low.raw();
    if axis.is_whole() && width >= 10 * math::ONE { math::ONE } else { 10i64.pow((width / 100).max(1).ilog10()) }
}

impl<E, F: FnMut(Number) -> Result<Odds, E>> Search<F> {
    fn odds(&mut self, value: i64) -> Result<&Odds, E> {
        if !self.tried.contains_key(&value) {
            self.tried.insert(value, (self.odds_at)(Number::from_raw(value))?);
        }
        Ok(&self.tried[&value])
    }

    fn probe(&self, value: i64) -> Probe {
        Probe { value: Number::from_raw(value), odds: self.tried[&value].clone() }
    }

    fn miss(&self, value: i64) -> f64 {
        (self.tried[&value].odds - self.goal).abs()
    }

    fn nearest(&self, values: impl IntoIterator<Item = i64>) -> i64 {
        values.into_iter().min_by(|&a, &b| self.miss(a).total_cmp(&self.miss(b))).unwrap_or_default()
    }

    /// Narrows two values down to neighbours, of which only the lower is like the lower that was given.
    fn bisect(&mut self, ends: [i64; 2], step: i64, is_like_low: impl Fn(&Odds) -> bool) -> Result<[i64; 2], E> {
        let [mut low, mut high] = ends;
        while high - low > step {
            let middle = low + ((high - low) / step / 2).max(1) * step;
            *if is_like_low(self.odds(middle)?) { &mut low } else { &mut high } = middle;
        }
        Ok([low, high])
    }

    /// The nearest values around `best` that are surely off the goal. One that is itself off is an end of its own.
    fn surround(&mut self, best: i64, step: i64) -> Result<[i64; 2], E> {
        let goal = self.goal;
        let fits = move |odds: &Odds| odds.contains(goal);
        let (own, first, last) = (&self.tried[&best], self.tried.keys().next(), self.tried.keys().next_back());
        let (first, last) = (*first.unwrap_or(&best), *last.unwrap_or(&best));
        let off = |(&value, odds): (&i64, &Odds)| (!fits(odds)).then_some((value, odds.odds > goal));
        let below = self.tried.range(..best).rev().find_map(off);
        let above = self.tried.range(best + 1..).find_map(off);
        if !fits(own) {
            let is_across = |&(_, is_above): &(i64, bool)| is_above != (own.odds > goal);
            return Ok(match below.filter(is_across) {
                Some((below, _)) => [below, best],
                None => [best, above.map_or(last, |(above, _)| above)],
            });
        }
        let low = below.map_or(Ok(first), |(below, _)| Ok(self.bisect([below, best], step, |odds| !fits(odds))?[0]))?;
        let high = above.map_or(Ok(last), |(above, _)| Ok(self.bisect([best, above], step, fits)?[1]))?;
        Ok([low, high])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tuned(axis: &str, goal: f64, curve: impl Fn(f64) -> f64) -> String {
        let odds_at = |value: Number| Ok::<_, ()>(Odds::sampled((curve(value.to_f64()) * 1e4).round() as u64, 10_000));
        match tune(&axis.parse().unwrap(), goal, odds_at).unwrap() {
            Tuned::Found { best, between: [low, high] } => format!("{} in {}..{}", best.value, low.value, high.value),
            Tuned::Jumps([low, high]) => format!("jumps in {}..{}", low.value, high.value),
            Tuned::OutOfReach(nearest) => format!("none, nearest {}", nearest.value),
        }
    }

    #[test]
    fn a_rising_or_falling_curve_is_met() {
        assert_eq!(tuned("A=0..100", 0.37, |a| a / 100.0), "37 in 36..38");
        assert_eq!(tuned("A=0..100", 0.37, |a| 1.0 - a / 100.0), "63 in 62..64");
        assert_eq!(tuned("A=0..1", 0.25, |a| a), "0.25 in 0.24..0.26");
        assert_eq!(tuned("A=0..100:10", 0.52, |a| a / 100.0), "50 in 50..60");
        assert_eq!(tuned("A=10,20,50,90", 0.48, |a| a / 100.0), "50 in 20..50");
    }

    #[test]
    fn a_flat_curve_leaves_a_wide_interval() {
        assert_eq!(tuned("A=0..100", 0.5, |a| 0.45 + a / 1000.0), "50 in 40..60");
    }

    #[test]
    fn a_hump_is_found_although_both_ends_are_below() {
        assert_eq!(tuned("A=0..100", 0.6, |a| 1.0 - (a - 50.0).abs() / 50.0), "30 in 29..31");
    }

    #[test]
    fn a_cliff_or_a_curve_that_falls_short_has_no_value() {
        assert_eq!(tuned("A=0..100", 0.5, |a| if a < 42.0 { 0.1 } else { 0.9 }), "jumps in 41..42");
        assert_eq!(tuned("A=0..100", 0.9, |a| a / 200.0), "none, nearest 100");
    }
}
