//! Two versions of a battle, trial by trial on the same seeds. Luck that they share drops out of their difference.

use ledger_vm::{Logging, Number, UnitId};
use num_traits::{ToPrimitive, Zero};
use serde::Serialize;

use super::{Findings, Sampling, odds::Z};
use crate::{
    Failure,
    battle::{Battle, Observer, Trials, run_parallel, trial_seed, visit_survivors},
    matching::BigRational,
    stage::Checked,
};

const FEW_TRIALS: u64 = 30;

/// A number about the end of a battle. Sides and reports go by name, and one that a battle lacks is 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gauge {
    /// 1 if this side wins.
    Wins(String),
    /// 1 if none does.
    Nobody,
    /// 1 if the first side wins, and −1 if the second does.
    Lead([String; 2]),
    /// The rounds begun.
    Rounds,
    /// The life that this side's units have left.
    Life(String),
    /// The value of a `report`, and whether that is a condition.
    Report(String, bool),
}

/// How the mean of a gauge has moved. It is also JSON, so no field may be renamed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The mean in the first version.
    pub before: f64,
    /// The mean in the second.
    pub after: f64,
    /// The second less the first.
    pub change: f64,
    /// The bottom of the change's 95% interval.
    pub low: f64,
    /// Its top.
    pub high: f64,
    /// The true change as a fraction, if both were solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<String>,
    /// In how many trials the two differed, if they were sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub differing: Option<u64>,
}

/// What can be said of a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The two were alike in every trial, or are exactly so.
    Same,
    /// Its interval holds 0.
    Noise,
    /// It is surely above 0.
    Up,
    /// It is surely below.
    Down,
}

impl Difference {
    /// What can be said of it.
    pub fn verdict(&self) -> Verdict {
        match () {
            () if self.differing == Some(0) || self.exact.as_deref() == Some("0") => Verdict::Same,
            () if !self.is_surely_past(0.0) => Verdict::Noise,
            () if self.change > 0.0 => Verdict::Up,
            () => Verdict::Down,
        }
    }

    /// Whether its whole interval lies further than this from 0.
    pub fn is_surely_past(&self, bound: f64) -> bool {
        self.low > bound || self.high < -bound
    }

    /// How far the interval reaches from the change.
    pub fn margin(&self) -> f64 {
        (self.high - self.change).max(self.change - self.low)
    }
}

/// In ten-thousandths.
#[derive(Clone, Copy, Default)]
struct Sums {
    totals: [i128; 2],
    /// Of the differences.
    squares: u128,
    differing: u64,
}

impl Sums {
    fn absorb(&mut self, other: Self) {
        self.totals = [0, 1].map(|at| self.totals[at] + other.totals[at]);
        (self.squares, self.differing) = (self.squares.saturating_add(other.squares), self.differing + other.differing);
    }

    /// Where the gauge has bounds, the interval counts one more trial at each extreme. For odds that is Bonett and Price's, which
    /// stays honest when few trials differ. With very few trials, the usual change stands in for a bound.
    fn difference(self, trials: u64, gauge: &Gauge) -> Difference {
        let (one, count) = (Number::ONE.raw() as f64, trials.max(1) as f64);
        let (total, squares) = ((self.totals[1] - self.totals[0]) as f64 / one, self.squares as f64 / (one * one));
        let usual = (trials < FEW_TRIALS).then(|| (squares / count).sqrt());
        let (counted, squares, freedom) = match gauge.widest_change().or(usual) {
            Some(widest) => (count + 2.0, squares + 2.0 * widest * widest, count + 2.0),
            None => (count, squares, (count - 1.0).max(1.0)),
        };
        let (centre, change) = (total / counted, total / count);
        let reach = Z * ((squares - counted * centre * centre).max(0.0) / freedom / counted).sqrt();
        let ([before, after], most) =
            (self.totals.map(|own| own as f64 / one / count), gauge.widest_change().unwrap_or(f64::MAX));
        let (low, high) = ((centre - reach).clamp(-most, change), (centre + reach).clamp(change, most));
        Difference { before, after, change, low, high, exact: None, differing: Some(self.differing) }
    }
}

impl Gauge {
    /// Whether its mean is the odds of something.
    pub fn is_odds(&self) -> bool {
        matches!(self, Self::Wins(_) | Self::Nobody | Self::Report(_, true))
    }

    /// Whether it is about who wins.
    pub fn is_of_winner(&self) -> bool {
        matches!(self, Self::Wins(_) | Self::Nobody | Self::Lead(_))
    }

    /// What a precision is a share of. A change of lead is four times that in a score.
    fn scale(&self, difference: &Difference) -> f64 {
        if let Self::Lead(_) = self { 4.0 } else { difference.before.abs().max(1.0) }
    }

    fn widest_change(&self) -> Option<f64> {
        if let Self::Lead(_) = self { Some(2.0) } else { self.is_odds().then_some(1.0) }
    }

    /// Those that two versions of a battle can be compared by, with each side's odds first.
    pub fn all([before, after]: [&Battle; 2]) -> Vec<Self> {
        let mut sides = after.side_names();
        sides.extend(before.side_names().into_iter().filter(|side| !after.side_names().contains(side)));
        let of_sides = |gauge: fn(String) -> Self| sides.iter().map(move |&side| gauge(side.to_owned()));
        let has_life = [before, after].iter().all(|own| own.world.bundle().life_pool().is_some());
        let in_both = |title| match (Self::report(before, title)?, Self::report(after, title)?) {
            (before, after) if before == after => Some(after),
            _ => Some(Self::Report(title.to_owned(), false)),
        };
        let others =
            of_sides(Self::Life).filter(|_| has_life).chain(after.report_titles().into_iter().filter_map(in_both));
        of_sides(Self::Wins).chain([Self::Nobody, Self::Rounds]).chain(others).collect()
    }

    /// That of a battle's report with this title.
    pub fn report(battle: &Battle, title: &str) -> Option<Self> {
        let (title, code) = battle.reports.iter().find(|own| own.0 == title)?;
        Some(Self::Report(title.clone(), code.gives_condition()))
    }

    /// How it differs between two battles that were solved. Their life isn't known.
    pub fn exact_difference(&self, [before, after]: [&Findings; 2]) -> Option<Difference> {
        let (before, after) = (self.exact(before)?, self.exact(after)?);
        let exact = &after - &before;
        let [before, after, change] = [&before, &after, &exact].map(|own| own.to_f64().unwrap_or_default());
        Some(Difference {
            before,
            after,
            change,
            low: change,
            high: change,
            exact: Some(exact.to_string()),
            differing: None,
        })
    }

    fn exact(&self, findings: &Findings) -> Option<BigRational> {
        let fraction = |text: &Option<String>| text.as_ref()?.parse::<BigRational>().ok();
        let wins = |name: &String| match findings.sides.iter().find(|side| side.name == *name) {
            Some(side) => fraction(&side.wins.exact),
            None => Some(BigRational::zero()),
        };
        match self {
            Self::Wins(side) => wins(side),
            Self::Nobody => fraction(&findings.nobody.exact),
            Self::Lead([first, second]) => Some(wins(first)? - wins(second)?),
            Self::Rounds => fraction(&findings.rounds.exact),
            Self::Life(_) => None,
            Self::Report(title, _) => fraction(&findings.reports.iter().find(|own| own.title == *title)?.exact),
        }
    }
}

/// One thread's trials of one version.
struct Arm<'b> {
    battle: &'b Battle,
    trials: Trials<'b>,
    /// For each gauge, the members that are the sides which it names, and the index of its report.
    places: Vec<([Option<UnitId>; 2], Option<usize>)>,
    values: Vec<i64>,
}

impl<'b> Arm<'b> {
    fn new(battle: &'b Battle, gauges: &[Gauge]) -> Self {
        let members = || battle.cast.members.iter().filter(|own| own.is_side).map(|own| own.unit);
        let side = |name: &String| members().find(|&unit| battle.names.unit(unit) == name);
        let place = |gauge: &Gauge| match gauge {
            Gauge::Wins(name) | Gauge::Life(name) => ([side(name), None], None),
            Gauge::Lead(names) => (names.each_ref().map(side), None),
            Gauge::Report(title, _) => ([None; 2], battle.reports.iter().position(|own| own.0 == *title)),
            Gauge::Nobody | Gauge::Rounds => ([None; 2], None),
        };
        Self {
            battle,
            trials: Trials::new(battle, Logging::Off),
            places: gauges.iter().map(place).collect(),
            values: Vec::new(),
        }
    }

    fn play(&mut self, seed: u64, gauges: &[Gauge]) -> Checked {
        let Self { battle, trials, places, values } = self;
        let (ending, one) = (trials.play(seed)?, Number::ONE.raw());
        let winner = ending.winner.map(|side| battle.side_in_cast(side, trials.variables()));
        values.clear();
        for (gauge, &(sides, report)) in gauges.iter().zip(&*places) {
            let [first, second] = sides.map(|side| i64::from(side.is_some() && side == winner) * one);
            values.push(match gauge {
                Gauge::Wins(_) | Gauge::Lead(_) => first - second,
                Gauge::Nobody => i64::from(winner.is_none()) * one,
                Gauge::Rounds => i64::from(ending.rounds) * one,
                Gauge::Life(_) => {
                    let mut total = 0i64;
                    visit_survivors(trials.world(), |_, side, life| {
                        let is_own = Some(battle.side_in_cast(side, trials.variables())) == sides[0];
                        total = total.saturating_add(if is_own { life.raw() } else { 0 });
                    });
                    total
                }
                Gauge::Report(..) => {
                    report.map_or(Ok(Number::ZERO), |at| trials.measure(&battle.reports[at].1, ending))?.raw()
                }
            });
        }
        Ok(())
    }
}

impl Sampling {
    /// Plays two versions on the same seeds, and gives how many trials that took and how each gauge has moved. The precision is
    /// that of the gauges of who wins, or if there are none of all. A failure comes with the index of its version.
    pub fn compare(
        &self,
        battles: [&Battle; 2],
        gauges: &[Gauge],
        observer: &dyn Observer,
    ) -> Result<(u64, Vec<Difference>), (usize, Box<Failure>)> {
        let (mut played, mut sums) = (0, vec![Sums::default(); gauges.len()]);
        loop {
            let differences = Vec::from_iter(sums.iter().zip(gauges).map(|(own, gauge)| own.difference(played, gauge)));
            let watched = differences
                .iter()
                .zip(gauges)
                .filter(|own| own.1.is_of_winner() || !gauges.iter().any(Gauge::is_of_winner));
            let margins = watched.map(|(own, gauge)| own.margin() / gauge.scale(own));
            let left = self.needed_after(played, || margins.fold(0.0, f64::max));
            if left == 0 || observer.should_stop() {
                return Ok((played, differences));
            }
            observer.expects(left);
            let worker = || (battles.map(|own| Arm::new(own, gauges)), 0, vec![Sums::default(); gauges.len()]);
            let play = |(arms, count, sums): &mut ([Arm<'_>; 2], u64, Vec<Sums>),
                        trial|
             -> Result<(), (usize, Box<Failure>)> {
                for (at, arm) in arms.iter_mut().enumerate() {
                    arm.play(trial_seed(self.seed, trial), gauges).map_err(|failure| (at, failure))?;
                }
                for (at, own) in sums.iter_mut().enumerate() {
                    let totals = [0, 1].map(|arm| i128::from(arms[arm].values[at]));
                    let squares = totals[0].abs_diff(totals[1]).pow(2);
                    own.absorb(Sums { totals, squares, differing: u64::from(squares > 0) });
                }
                *count += 1;
                Ok(())
            };
            for (count, more) in run_parallel(
                self.next_pass(played, left, battles.iter().any(|own| own.is_optimal)),
                observer,
                worker,
                play,
                |own| (own.1, own.2),
            )? {
                played += count;
                sums.iter_mut().zip(more).for_each(|(own, more)| own.absorb(more));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 100 pairs, 12 were won only afterwards and 4 only before: (13 − 5) / 102, give or take 1.96 √((18/102 − (8/102)²) / 102).
    #[test]
    fn odds_get_bonett_and_prices_interval() {
        let sums = Sums { totals: [400_000, 480_000], squares: 16 * 100_000_000, differing: 16 };
        let Difference { change, low, high, .. } = sums.difference(100, &Gauge::Nobody);
        assert_eq!([change, low, high].map(|own| (own * 1e4).round()), [800.0, -17.0, 1585.0]);
        assert!(Sums::default().difference(100, &Gauge::Nobody).high > 0.02);
    }
}
