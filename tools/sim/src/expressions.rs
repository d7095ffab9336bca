//! The odds of expressions that stand by themselves.

use std::sync::Arc;

use ledger_compiler::internals::play::Expressions;
use ledger_vm::{Bounds, Distribution, Fraction, Number, format::Type};

use crate::{Excess, Failure, Limits, Listener, context::Context, linked::Linked};

/// What one expression can come to.
#[derive(Clone, Debug)]
pub struct ExpressionOdds {
    /// Whether its values are 1 for true and 0 for false.
    pub is_condition: bool,
    /// Those of the paths that were counted.
    pub values: Distribution,
    /// The odds of the others; 0 unless bounds were asked for.
    pub left_out: Fraction,
}

impl ExpressionOdds {
    /// Whether every path was counted.
    pub fn is_exact(&self) -> bool {
        self.left_out == Fraction::ZERO
    }

    /// Bounds on the odds of something that the counted paths give these.
    pub fn bounds(&self, counted: Fraction) -> Bounds {
        let high = &counted + &self.left_out;
        Bounds::new(counted, high)
    }

    /// The standard deviation.
    pub fn deviation(&self) -> f64 {
        let squared = |value: Number| (&Fraction::from(value) - self.values.mean()).to_f64().powi(2);
        self.values.iter().map(|(value, odds)| squared(value) * odds.to_f64()).sum::<f64>().sqrt()
    }
}

/// The odds of each. With `may_leave_out`, one that is too wide gets bounds.
pub fn odds_of(
    expressions: &Expressions,
    limits: Limits,
    listener: Arc<dyn Listener>,
    may_leave_out: bool,
) -> Vec<Result<ExpressionOdds, Box<Failure>>> {
    let find = |(line, code): &(_, _)| {
        let bundle =
            expressions.catalog.bundle().map_err(|error| Failure::new(line, "a catalog", error.to_string()))?;
        let context = Arc::new(Context {
            bundle: bundle.clone(),
            catalog_path: expressions.catalog_path.clone(),
            play_path: line.span.path().to_owned(),
            limits,
            listener: Some(listener.clone()),
        });
        let (linked, mut forecaster) = (Linked::new(&context, code, line)?, context.forecaster(&line.span));
        let Ok(values) = forecaster.expression(&context.new_world(), &linked.script, may_leave_out) else {
            let excess = forecaster.last_too_wide().map(|why| match context.too_wide(why) {
                excess if why.is_overrun() => {
                    Excess { hint: "roll fewer dice; --step-limit raises the limit".to_owned(), ..excess }
                }
                excess => excess,
            });
            return Err(
                Failure::new(line, "exact odds", "TooWide: it can go too many ways, or can overrun").because(excess)
            );
        };
        let left_out = if may_leave_out { &Fraction::ONE - &values.odds(|_| true) } else { Fraction::ZERO };
        Ok(ExpressionOdds { is_condition: code.results() == [Type::Condition], values, left_out })
    };
    expressions.lines.iter().map(find).collect()
}
