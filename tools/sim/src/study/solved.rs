//! A battle's exact solution, as findings.

use std::collections::BTreeMap;

use ledger_vm::{Number, UnitId};
use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};

use super::{Findings, Odds, ReportFindings, Rounds, SideFindings, Tally, cautions};
use crate::{
    battle::{Battle, Solution, Unsolved},
    matching::BigRational,
};

fn float(value: &BigRational) -> f64 {
    value.to_f64().unwrap_or_default()
}

fn exact_odds(value: &BigRational) -> Odds {
    let odds = float(value);
    Odds { odds, low: odds, high: odds, count: None, exact: Some(value.to_string()) }
}

/// Each part so many times. It reduces once, at the end. The odds of a long battle have thousands of digits, and nearly the same denominator.
fn sum<'a>(parts: impl Iterator<Item = (u32, &'a BigRational)>) -> BigRational {
    let (mut numerator, mut denominator) = (BigInt::zero(), BigInt::from(1));
    for (times, part) in parts {
        // Dividing first spares the greatest common divisor most of its work.
        let missing = BigRational::new(&denominator % part.denom(), part.denom().clone()).denom().clone();
        denominator *= &missing;
        numerator = numerator * missing + part.numer() * times * (&denominator / part.denom());
    }
    BigRational::new(numerator, denominator)
}

impl Battle {
    /// Its true odds, rounds and survivors. With `rounds unlimited`, only the first rounds may be listed.
    pub fn exact_findings(&self) -> Result<Findings, Unsolved> {
        let (solution, later_rounds) = self.solve_with_later_rounds()?;
        let mean = sum(solution.ends.iter().map(|(end, odds)| (end.rounds, odds)).chain([(1, &later_rounds)]));
        let first = match self.is_unlimited().then(|| self.solve_first_rounds()) {
            Some(Err(Unsolved::TooWide(_))) => Some(Solution::default()),
            first => first.transpose()?,
        };
        let listed = first.as_ref().unwrap_or(&solution);
        let mut rounds = Rounds { exact: Some(mean.to_string()), ..Rounds::new(shares(listed), float(&mean)) };
        let counted = sum(listed.ends.iter().map(|(_, odds)| (1, odds)));
        for (unknown, is_unknown) in [
            (&mut rounds.max, !counted.is_one()),
            (&mut rounds.median, float(&counted) < 0.5),
            (&mut rounds.min, listed.ends.is_empty()),
        ] {
            *unknown = if is_unknown { Rounds::UNKNOWN } else { *unknown };
        }
        let (mut findings, mut tally) = (self.findings(&solution, rounds, exact_odds), Tally::new(self));
        tally.lines.iter_mut().zip(&solution.fires).for_each(|(line, &fires)| line.fired = fires.into());
        findings.cautions.splice(..0, tally.idle_lines());
        Ok(findings)
    }

    /// Sure bounds on its odds, for a battle that is too wide for [`exact_findings`](Self::exact_findings). The least likely paths
    /// are left out, and counted. Its rounds and survivors are those of the other paths.
    pub fn bounded_findings(&self) -> Result<Findings, Unsolved> {
        let solution = self.solve_in_part()?;
        let counted = sum(solution.ends.iter().map(|(_, odds)| (1, odds)));
        let (share, left_out) = (float(&counted).max(f64::MIN_POSITIVE), BigRational::one() - counted);
        let shares = Vec::from_iter(shares(&solution).into_iter().map(|(rounds, odds)| (rounds, odds / share)));
        let mean = shares.iter().fold(0.0, |mean, &(rounds, share)| mean + f64::from(rounds) * share);
        let mut findings = self.findings(&solution, Rounds::new(shares, mean), |odds| {
            let (low, high) = (float(odds).next_down().max(0.0), float(&(odds + &left_out)).next_up().min(1.0));
            Odds { odds: low.midpoint(high), low, high, count: None, exact: None }
        });
        findings.sides.iter_mut().for_each(|side| side.survivors /= share);
        Ok(findings)
    }

    fn findings(&self, solution: &Solution, rounds: Rounds, odds: impl Fn(&BigRational) -> Odds) -> Findings {
        let wins = |fits: &dyn Fn(Option<UnitId>) -> bool| {
            odds(&sum(solution.ends.iter().filter(|(end, _)| fits(end.winner)).map(|(_, odds)| (1, odds))))
        };
        let side = |name: &str, fits: &dyn Fn(UnitId) -> bool| {
            let survivors = solution.survivors.iter().filter(|&&(side, _)| fits(side));
            let survivors = survivors.fold(0.0, |total, (_, mean)| total + float(mean));
            SideFindings {
                name: name.to_owned(),
                wins: wins(&|winner| winner.is_some_and(fits)),
                survivors,
                life: None,
            }
        };
        let members = || self.cast.members.iter();
        let is_later = |side: UnitId| members().all(|own| own.unit != side);
        let seen =
            || solution.survivors.iter().map(|own| own.0).chain(solution.ends.iter().filter_map(|own| own.0.winner));
        let named = members().filter(|own| own.is_side || seen().any(|side| side == own.unit));
        let mut sides =
            Vec::from_iter(named.map(|member| side(self.names.unit(member.unit), &|own| own == member.unit)));
        if seen().any(is_later) {
            sides.push(side(Self::LATER_SIDES, &is_later));
        }

        let reports = self.reports.iter().zip(&solution.reports);
        let reports = reports
            .map(|((title, code), (mean, values))| report(title, code.gives_condition(), mean, values))
            .collect();
        let (units, abilities, replays) = Default::default();
        let first = self.cast.first_in_mirror.map(|side| self.names.unit(side));
        Findings {
            cautions: cautions::of_ends(
                sides.iter().map(|own| (&*own.name, &own.wins)),
                first,
                float(&solution.cut_off),
            ),
            life_pool: None,
            detail: None,
            trials: None,
            sides,
            nobody: wins(&|winner| winner.is_none()),
            rounds,
            reports,
            units,
            abilities,
            replays,
        }
    }
}

fn report(title: &str, is_condition: bool, exact: &BigRational, values: &[(Number, BigRational)]) -> ReportFindings {
    let (mean, shares) =
        (float(exact), Vec::from_iter(values.iter().map(|(value, odds)| (value.to_f64(), float(odds)))));
    let variance: f64 = shares.iter().map(|(value, share)| (value - mean) * (value - mean) * share).sum();
    let [min, max] = [shares.first(), shares.last()].map(|own| own.map(|own| own.0));
    let (title, exact, deviation) = (title.to_owned(), Some(exact.to_string()), min.map(|_| variance.sqrt()));
    ReportFindings { title, is_condition, mean, low: mean, high: mean, exact, deviation, min, max, bin: None, shares }
}

fn shares(solution: &Solution) -> Vec<(u32, f64)> {
    let mut shares = BTreeMap::<u32, f64>::new();
    solution.ends.iter().for_each(|(end, odds)| *shares.entry(end.rounds).or_default() += float(odds));
    shares.into_iter().collect()
}
