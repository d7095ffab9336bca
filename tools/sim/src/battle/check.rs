//! A battle's expectations.

use ledger_compiler::internals::play::{Expectation, Expected, Test};
use ledger_vm::{Logging, Number};
use num_bigint::BigInt;

use super::{Battle, Trials, run_parallel, trial_seed};
use crate::{
    Failure,
    linked::Linked,
    matching::{self, BigRational},
    stage::Checked,
    wording::grouped,
};

/// The most battles that one expectation samples, which keeps a slip of the finger from running for days.
const MOST_TRIALS: u64 = 100_000_000;

impl Battle {
    /// The expectations that fail. A battle that has none is played once, to show that it can be.
    pub(crate) fn check(&self) -> Vec<Failure> {
        if self.expectations.is_empty() {
            let played = Trials::new(self, Logging::Off).play(trial_seed(0, 1));
            return played.err().into_iter().map(|failure| *failure).collect();
        }
        let mut failures: Vec<Failure> = Vec::new();
        let mut exact = self.exact_checks();
        for (expectation, measure) in &self.expectations {
            let checked = match &expectation.test {
                Test::Exact(wanted) => exact.check_next((expectation, measure), wanted),
                Test::Sampled { low, high, trials } => self.check_sampled(expectation, measure, [low, high], *trials),
            };
            let Err(failure) = checked else { continue };
            // A fault of the battle itself would only be found again by each later expectation.
            let is_the_battles = failure.span != expectation.line.span;
            failures.push(*failure);
            if is_the_battles {
                break;
            }
        }
        failures
    }

    fn check_sampled(
        &self,
        expectation: &Expectation,
        measure: &Linked,
        bounds: [&Expected; 2],
        trials: u64,
    ) -> Checked {
        let [low, high] = bounds;
        let expected = format!("{} between {} and {}", expectation.measure.text, low.text, high.text);
        if trials > MOST_TRIALS {
            let found = format!("more than {} battles to sample; use `ledger sim` for that", grouped(MOST_TRIALS));
            return Err(Failure::new(&expectation.line, expected, found));
        }
        let mean = BigRational::new(self.sum(measure, trials)?.into(), BigInt::from(trials) * Number::ONE.raw());
        if (matching::value_of(low)..=matching::value_of(high)).contains(&mean) {
            return Ok(());
        }
        let shown = matching::shown(&mean, low.percent || high.percent, low.places.max(high.places).max(2) + 2);
        Err(Failure::new(&expectation.line, expected, format!("{shown}, over {} battles", grouped(trials))))
    }

    /// The measure's total in ten-thousandths over the first trials of seed 0, as `ledger sim` numbers them.
    fn sum(&self, measure: &Linked, trials: u64) -> Checked<i128> {
        let worker = || (Trials::new(self, Logging::Off), 0);
        let play = |(player, sum): &mut (Trials<'_>, i128), trial| -> Checked {
            let ending = player.play(trial_seed(0, trial))?;
            *sum += i128::from(player.measure(measure, ending)?.raw());
            Ok(())
        };
        Ok(run_parallel(1..trials + 1, &(), worker, play, |own| own.1)?.iter().sum())
    }
}
