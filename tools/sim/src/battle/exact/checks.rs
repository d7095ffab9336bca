//! A battle's exact expectations.

use ledger_compiler::internals::play::{Expectation, Match, Test};

use super::Unsolved;
use crate::{
    Failure,
    battle::Battle,
    matching::{self, BigRational},
    stage::Checked,
};

/// The value of each exact expectation in turn.
pub(crate) struct ExactChecks(Result<std::vec::IntoIter<BigRational>, Unsolved>);

impl Battle {
    /// Solves the battle once for all its exact expectations, if it has any.
    pub(crate) fn exact_checks(&self) -> ExactChecks {
        let exact = self.expectations.iter().filter(|own| matches!(own.0.test, Test::Exact(_)));
        let measures: Vec<_> = exact.map(|own| &own.1).collect();
        ExactChecks(if measures.is_empty() { Ok(Vec::new()) } else { self.exact_means(&measures) }.map(Vec::into_iter))
    }
}

impl ExactChecks {
    pub fn check_next(&mut self, expectation: &Expectation, wanted: &Match) -> Checked {
        let found = match self.0.as_mut().map(Iterator::next) {
            Ok(Some(value)) if matching::matches(wanted, &value) => return Ok(()),
            Ok(Some(value)) => matching::shown_beside(wanted, &value),
            Err(Unsolved::Failed(failure)) => return Err(failure.clone()),
            _ => "TooWide: the battle can go too many ways, or can overrun; sample it with `between A and B over N`"
                .into(),
        };
        let excess = if let Err(Unsolved::TooWide(excess)) = &self.0 { Some(*excess.clone()) } else { None };
        Err(Failure::new(
            &expectation.line,
            format!("{} {}", expectation.measure.text, matching::written(wanted)),
            found,
        )
        .because(excess))
    }
}
