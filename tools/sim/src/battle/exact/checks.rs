//! A battle's exact expectations.

use ledger_compiler::internals::play::{Expectation, Match, Test};

use super::Unsolved;
use crate::{
    Failure,
    battle::Battle,
    linked::Linked,
    matching::{self, BigRational},
    stage::Checked,
};

/// The value of each exact expectation in turn.
pub(crate) struct ExactChecks<'b>(&'b Battle, Result<std::vec::IntoIter<BigRational>, Unsolved>);

impl Battle {
    /// Solves the battle once for all the exact values that it expects, if there are any.
    pub(crate) fn exact_checks(&self) -> ExactChecks<'_> {
        let exact = self
            .expectations
            .iter()
            .filter(|own| matches!(own.0.test, Test::Exact(Match::Exactly(_) | Match::Near(_))));
        let measures: Vec<_> = exact.map(|own| &own.1).collect();
        ExactChecks(
            self,
            if measures.is_empty() { Ok(Vec::new()) } else { self.exact_means(&measures) }.map(Vec::into_iter),
        )
    }
}

impl ExactChecks<'_> {
    pub fn check_next(&mut self, (expectation, measure): (&Expectation, &Linked), wanted: &Match) -> Checked {
        // A measure that is too wide would make the others so.
        let mut alone = (*wanted == Match::TooWide).then(|| self.0.exact_means(&[measure]).map(Vec::into_iter));
        let failure = |found: &str| {
            Failure::new(
                &expectation.line,
                format!("{} {}", expectation.measure.text, matching::written(wanted)),
                found,
            )
        };
        let advice =
            "TooWide: the battle can go too many ways, or can overrun; sample it with `between A and B over N`";
        match alone.as_mut().unwrap_or(&mut self.1).as_mut().map(Iterator::next) {
            Ok(Some(value)) if matching::matches(wanted, &value) => Ok(()),
            Ok(Some(value)) => {
                Err(failure(&matching::shown_beside(wanted, &value)).passing_with(matching::update(wanted, &value)))
            }
            Err(Unsolved::Failed(failure)) => Err(failure.clone()),
            _ if *wanted == Match::TooWide => Ok(()),
            Err(Unsolved::TooWide(excess)) => Err(failure(advice).because(Some(*excess.clone()))),
            _ => Err(failure(advice)),
        }
    }
}
