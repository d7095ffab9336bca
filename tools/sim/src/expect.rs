//! The `expect` steps of a play.

use ledger_compiler::internals::play::{self, Claim, Clause, Line, Refused};
use ledger_vm::{BandId, Refusal, internals::Value};

use crate::{
    Failure,
    narrate::quoted,
    stage::{Checked, LastOrder, Stage},
    wording::listed,
};

impl Stage<'_> {
    pub fn expect_done(&self, line: &Line) -> Checked {
        self.expect_of_last_order(line, "done".to_owned(), |order| order.refusal.is_none())
    }

    pub fn expect_refused(&self, refused: &Refused, line: &Line) -> Checked {
        self.expect_of_last_order(line, written(refused), |order| self.is_refused_as(refused, order.refusal))
    }

    pub fn expect_outcome(&self, band: BandId, line: &Line) -> Checked {
        self.expect_of_last_order(line, format!("outcome {}", self.names.of(band)), |order| order.bands.contains(&band))
    }

    fn expect_of_last_order(&self, line: &Line, expected: String, holds: impl Fn(&LastOrder) -> bool) -> Checked {
        let found = match &self.last_order {
            Some(order) if holds(order) => return Ok(()),
            None => "no order yet; only an `act` directly in the play counts".to_owned(),
            Some(LastOrder { refusal: Some(refusal), .. }) => format!("refused {}", self.names.refusal(*refusal)),
            Some(LastOrder { bands, .. }) if bands.is_empty() => "done, with no outcome".to_owned(),
            Some(LastOrder { bands, .. }) => {
                format!("done, with outcome {}", listed(bands.iter().map(|&band| self.names.of(band))))
            }
        };
        Err(Failure::new(line, expected, found))
    }

    fn is_refused_as(&self, wanted: &Refused, refusal: Option<Refusal>) -> bool {
        refusal.is_some_and(|refusal| {
            let has_text = |text: &str| self.names.reason(refusal) == Some(text);
            refusal.name() == wanted.reason && wanted.text.as_deref().is_none_or(has_text)
        })
    }

    pub fn expect_clause(&mut self, clause: &Clause, line: &Line) -> Checked {
        let results = self.run(&clause.code, line)?;
        if results[0] == Value::Condition(true) {
            return Ok(());
        }
        self.names.learn_the_rest(&self.world);
        let sides = clause.sides.iter().zip(&results[1..]).map(|(text, &value)| (text, self.names.value(value)));
        let telling: Vec<String> =
            sides.filter(|(text, value)| *text != value).map(|(text, value)| format!("{text} is {value}")).collect();
        Err(Failure::new(line, &clause.text, if telling.is_empty() { "false".to_owned() } else { listed(telling) }))
    }

    pub fn expect_forecast(&mut self, order: &play::Order, _claim: &Claim, line: &Line) -> Checked {
        self.order(order, line)?;
        Err(Failure::new(line, "a forecast", "no forecast engine in this build"))
    }
}

fn written(refused: &Refused) -> String {
    match &refused.text {
        Some(text) => format!("refused {} {}", refused.reason, quoted(text)),
        None => format!("refused {}", refused.reason),
    }
}
