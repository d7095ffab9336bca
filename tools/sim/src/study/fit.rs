//! Finding values of several knobs that meet several goals at once.
//!
//! It tries points that are spread evenly over the ranges, and goes downhill from the best. Each step looks a radius along every
//! knob, fits a plane to each goal's misses there, and tries the point where the planes miss least (Gauss and Newton's method).
//! When nothing is better it halves the radius. Every point is played with the same seeds, so small differences are real.

use std::collections::BTreeMap;

use ledger_vm::Number;

use super::{
    Axis, Odds,
    tune::{NEAR_ENOUGH, natural_step},
};

/// How many points it goes downhill from, if the earlier ones don't meet the goals.
const STARTS: usize = 3;
/// The most steps from each.
const MOST_STEPS: usize = 40;

/// The best values that were tried.
#[derive(Clone, Debug, PartialEq)]
pub struct Fitted {
    /// One for each knob.
    pub values: Vec<Number>,
    /// For each goal, whether they meet it.
    pub met: Vec<bool>,
}

/// For each knob, the index of one of its values.
type Point = Vec<i64>;

struct Search<'s, F> {
    axes: &'s [Axis],
    goals: &'s [f64],
    measure: F,
    tried: BTreeMap<Point, Vec<Odds>>,
}

/// Looks along `axes` for values where `measure` gives each of the `goals`. It asks about each point once at most.
pub fn fit<E>(
    axes: &[Axis],
    goals: &[f64],
    measure: impl FnMut(&[Number]) -> Result<Vec<Odds>, E>,
) -> Result<Fitted, E> {
    let mut search = Search { axes, goals, measure, tried: BTreeMap::new() };
    let mut starts = Vec::from_iter((0..4 + 4 * axes.len()).map(|index| spread_point(axes, index)));
    starts.iter().try_for_each(|point| search.misses(point).map(drop))?;
    starts.sort_by(|a, b| search.cost(a).total_cmp(&search.cost(b)));
    starts.dedup();
    for start in starts.into_iter().take(STARTS) {
        let mut end = search.descend(start)?;
        if let Some(edge) = search.edge_from(&end)? {
            end = search.descend(edge)?;
        }
        if search.met(&end, NEAR_ENOUGH).all(|is_met| is_met) {
            break;
        }
    }
    let best =
        search.tried.keys().min_by(|a, b| search.cost(a).total_cmp(&search.cost(b))).cloned().unwrap_or_default();
    Ok(Fitted { values: search.values(&best), met: search.met(&best, NEAR_ENOUGH).collect() })
}

/// With other knobs to make up the difference, even a short whole range can keep to whole numbers.
fn step_of(axis: &Axis) -> i64 {
    let is_whole = axis.is_whole() && axis.high - axis.low > Number::from(2);
    axis.step.or(is_whole.then_some(Number::ONE)).map_or_else(|| natural_step(axis), Number::raw)
}

/// The index of an axis's last value.
fn last(axis: &Axis) -> i64 {
    axis.listed.as_ref().map_or_else(|| (axis.high.raw() - axis.low.raw()) / step_of(axis), |own| own.len() as i64 - 1)
}

/// The middle, and then points that each fall far from the earlier ones: each knob goes round by the root of a prime of its own.
fn spread_point(axes: &[Axis], index: usize) -> Point {
    let primes = (2u32..).filter(|&number| (2..number).all(|factor| number % factor != 0));
    let along = |prime| (0.5 + index as f64 * f64::from(prime).sqrt()).fract();
    axes.iter().zip(primes).map(|(axis, prime)| (along(prime) * last(axis) as f64).round() as i64).collect()
}

impl<E, F: FnMut(&[Number]) -> Result<Vec<Odds>, E>> Search<'_, F> {
    fn values(&self, point: &Point) -> Vec<Number> {
        let value = |(axis, &at): (&Axis, &i64)| match &axis.listed {
            Some(listed) => listed[at as usize],
            None => Number::from_raw(axis.low.raw() + at * step_of(axis)),
        };
        self.axes.iter().zip(point).map(value).collect()
    }

    fn misses(&mut self, point: &Point) -> Result<Vec<f64>, E> {
        if !self.tried.contains_key(point) {
            let values = self.values(point);
            self.tried.insert(point.clone(), (self.measure)(&values)?);
        }
        Ok(self.known_misses(point).collect())
    }

    /// Each is a share of its goal, or of 1 if that is more.
    fn known_misses(&self, point: &Point) -> impl Iterator<Item = f64> {
        self.tried[point].iter().zip(self.goals).map(|(own, goal)| (own.odds - goal) / goal.abs().max(1.0))
    }

    fn cost(&self, point: &Point) -> f64 {
        self.known_misses(point).map(|miss| miss * miss).sum()
    }

    /// Whether each goal is within its interval, or missed by no more than this.
    fn met(&self, point: &Point, slack: f64) -> impl Iterator<Item = bool> {
        let fits = self.tried[point].iter().zip(self.goals).map(|(own, goal)| own.contains(*goal));
        fits.zip(self.known_misses(point)).map(move |(fits, miss)| fits || miss.abs() <= slack)
    }

    fn moved(&self, from: &Point, by: impl Fn(usize) -> i64) -> Point {
        from.iter().zip(self.axes).enumerate().map(|(at, (own, axis))| (own + by(at)).clamp(0, last(axis))).collect()
    }

    fn descend(&mut self, mut here: Point) -> Result<Point, E> {
        let mut radii = Vec::from_iter(self.axes.iter().map(|axis| (last(axis) / 4).max(1)));
        for _ in 0..MOST_STEPS {
            if self.met(&here, 0.0).all(|is_met| is_met) {
                break;
            }
            let is_finest = radii.iter().all(|&radius| radius == 1);
            let near = self.look_around(&here, &radii, is_finest)?;
            match near.into_iter().min_by(|a, b| self.cost(a).total_cmp(&self.cost(b))) {
                Some(best) if self.cost(&best) < self.cost(&here) => here = best,
                _ if is_finest => break,
                _ => radii.iter_mut().for_each(|radius| *radius = (*radius / 2).max(1)),
            }
        }
        Ok(here)
    }

    /// Odds of 0% or 100% have no slope. So if a goal isn't met here, this bisects the way to the best point that misses it on the
    /// other side.
    fn edge_from(&mut self, here: &Point) -> Result<Option<Point>, E> {
        let Some(goal) = self.met(here, NEAR_ENOUGH).position(|is_met| !is_met) else { return Ok(None) };
        let is_above = |own: &Self, point: &Point| own.known_misses(point).nth(goal).is_some_and(|miss| miss > 0.0);
        let across = self.tried.keys().filter(|point| is_above(self, point) != is_above(self, here));
        let Some(across) = across.min_by(|a, b| self.cost(a).total_cmp(&self.cost(b))) else { return Ok(None) };
        let mut ends = [here.clone(), across.clone()];
        loop {
            let middle = self.moved(&ends[0], |at| (ends[1][at] - ends[0][at]) / 2);
            if middle == ends[0] {
                return Ok(Some(ends[1].clone()));
            }
            self.misses(&middle)?;
            let side = usize::from(is_above(self, &middle) != is_above(self, here));
            ends[side] = middle;
        }
    }

    /// Tries the points a radius along each knob, and those that their slopes point to.
    fn look_around(&mut self, here: &Point, radii: &[i64], is_finest: bool) -> Result<Vec<Point>, E> {
        let (mut near, mut slopes) = (Vec::new(), Vec::new());
        for (knob, &radius) in radii.iter().enumerate() {
            let ends = [-radius, radius].map(|by| self.moved(here, |at| if at == knob { by } else { 0 }));
            let (below, above) = (self.misses(&ends[0])?, self.misses(&ends[1])?);
            let width = (ends[1][knob] - ends[0][knob]).max(1) as f64 / radius as f64;
            slopes.push(Vec::from_iter(above.iter().zip(below).map(|(above, below)| (above - below) / width)));
            near.extend(ends);
        }
        let room = |at: usize| {
            [-here[at], last(&self.axes[at]) - here[at]].map(|own| (own as f64 / radii[at] as f64).clamp(-4.0, 4.0))
        };
        let room = Vec::from_iter((0..radii.len()).map(room));
        let step = least_squares(&slopes, self.misses(here)?, &room);
        let [whole, half] =
            [1.0, 0.5].map(|share| self.moved(here, |at| (step[at] * share * radii[at] as f64).round() as i64));
        near.extend([whole, half]);
        // A valley may run between the knobs' own directions.
        for (a, b) in (0..radii.len()).filter(|_| is_finest).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let corner = |(x, y)| self.moved(here, |at| i64::from(at == a) * x + i64::from(at == b) * y);
            near.extend([(1, 1), (1, -1), (-1, 1), (-1, -1)].map(corner));
        }
        near.iter().try_for_each(|point| self.misses(point).map(drop))?;
        Ok(near)
    }
}

/// The step within `room` after which planes of these slopes miss least, found a knob at a time. Of equal steps it takes a short one.
fn least_squares(slopes: &[Vec<f64>], mut misses: Vec<f64>, room: &[[f64; 2]]) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let damping = 1e-4 * slopes.iter().map(|own| dot(own, own)).fold(f64::MIN_POSITIVE, f64::max);
    let mut step = vec![0.0; slopes.len()];
    for (knob, slope) in slopes.iter().enumerate().cycle().take(2_000 * slopes.len()) {
        let best = step[knob] - (dot(slope, &misses) + damping * step[knob]) / (dot(slope, slope) + damping);
        let change = best.clamp(room[knob][0], room[knob][1]) - step[knob];
        step[knob] += change;
        misses.iter_mut().zip(slope).for_each(|(miss, slope)| *miss += change * slope);
    }
    step
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(axes: &[&str], goals: &[f64], curves: impl Fn(&[f64]) -> Vec<f64>) -> (String, Vec<bool>, usize) {
        let (axes, mut asked) = (Vec::from_iter(axes.iter().map(|own| own.parse().unwrap())), 0);
        let measure = |values: &[Number]| {
            asked += 1;
            let near = |odds: f64| Odds { odds, low: odds - 1e-6, high: odds + 1e-6, count: None, exact: None };
            Ok::<_, ()>(curves(&Vec::from_iter(values.iter().map(|own| own.to_f64()))).into_iter().map(near).collect())
        };
        let Fitted { values, met } = fit(&axes, goals, measure).unwrap();
        (format!("{values:?}"), met, asked)
    }

    #[test]
    fn goals_that_pull_on_the_same_knobs_are_met_together() {
        let curves = |at: &[f64]| vec![1.0 / (1.0 + (at[1] / at[0] - 2.0).exp()), at[0] * at[1] / 100.0];
        let (values, met, asked) = fitted(&["A=1..100", "B=1..300"], &[0.5, 27.38], curves);
        assert_eq!((&*values, met), ("[37, 74]", vec![true; 2]));
        assert!(asked < 100, "{asked}");
    }

    #[test]
    fn a_goal_is_found_past_a_plateau() {
        let curves = |at: &[f64]| vec![((90.0 - at[0] - at[1] / 10.0) / 8.0).clamp(0.0, 1.0), at[1]];
        let (values, met, _) = fitted(&["A=0..100", "B=0..100"], &[0.75, 30.0], curves);
        assert_eq!((&*values, met), ("[81, 30]", vec![true; 2]));
    }

    #[test]
    fn goals_that_conflict_are_not() {
        let (values, met, _) = fitted(&["A=0,2,4,6,8"], &[0.2, 0.6], |at| vec![at[0] / 10.0; 2]);
        assert_eq!((&*values, met), ("[4]", vec![false; 2]));
    }
}
