//! A battle's exact solution, as findings.

use std::collections::BTreeMap;

use ledger_vm::UnitId;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::{Findings, Odds, Rounds, SideFindings};
use crate::{
    battle::{Battle, Unsolved},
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
    /// Its true odds, rounds and survivors.
    pub fn exact_findings(&self) -> Result<Findings, Unsolved> {
        let solution = self.solve()?;
        let wins = |fits: &dyn Fn(Option<UnitId>) -> bool| {
            exact_odds(&sum(solution.ends.iter().filter(|(end, _)| fits(end.winner)).map(|(_, odds)| (1, odds))))
        };
        let side = |name: &str, fits: &dyn Fn(UnitId) -> bool| {
            let survivors = solution.survivors.iter().filter(|&&(side, _)| fits(side));
            let survivors = survivors.fold(0.0, |total, (_, mean)| total + float(mean));
            SideFindings { name: name.to_owned(), wins: wins(&|winner| winner.is_some_and(fits)), survivors }
        };
        let (first_sides, is_later) = (self.sides(), |side: UnitId| !self.world.contains(side));
        let is_side =
            |unit: &UnitId| first_sides.contains(unit) || solution.survivors.iter().any(|(side, _)| side == unit);
        let mut sides: Vec<SideFindings> =
            self.world.units().filter(is_side).map(|unit| side(self.names.unit(unit), &|own| own == unit)).collect();
        if solution.survivors.iter().any(|&(side, _)| is_later(side)) {
            sides.push(side(Self::LATER_SIDES, &is_later));
        }

        let mut shares = BTreeMap::<u32, f64>::new();
        solution.ends.iter().for_each(|(end, odds)| *shares.entry(end.rounds).or_default() += float(odds));
        let mean = sum(solution.ends.iter().map(|(end, odds)| (end.rounds, odds)));
        Ok(Findings {
            trials: None,
            sides,
            nobody: wins(&|winner| winner.is_none()),
            rounds: Rounds { exact: Some(mean.to_string()), ..Rounds::new(shares.into_iter().collect(), float(&mean)) },
            units: Vec::new(),
            abilities: Vec::new(),
            replays: Vec::new(),
        })
    }
}
