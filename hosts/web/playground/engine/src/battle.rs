//! A battle's odds, a few trials at a time.

use ledger_compiler::internals::play;
use ledger_sim::{
    Failure, Suite,
    battle::Battle,
    study::{Sampling, Tally},
};
use serde_json::json;
use wasm_bindgen::prelude::*;

/// That of `ledger sim`, so that both give the same figures.
const SEED: u64 = 0;

#[wasm_bindgen]
pub struct Study(Result<(Battle, Tally), Box<Failure>>);

pub fn on_line(suite: &Suite, line: u32) -> Result<&play::Battle, JsError> {
    let found = suite.file().battles.iter().find(|battle| battle.play.span.line() == line);
    found.ok_or_else(|| JsError::new("no battle starts on that line"))
}

impl Study {
    pub fn new(suite: &Suite, line: u32) -> Result<Self, JsError> {
        Ok(Self(suite.prepare(on_line(suite, line)?).map(|battle| (battle, Tally::default()))))
    }
}

#[wasm_bindgen]
impl Study {
    /// Plays so many more trials, and gives what all of them have found.
    pub fn advance(&mut self, trials: u32) -> String {
        if let Ok((battle, tally)) = &mut self.0 {
            let (played, mut sampling) = (tally.trials(), Sampling::new(SEED, 0));
            sampling.trials = played + 1..played + 1 + u64::from(trials);
            match sampling.run(std::slice::from_ref(battle), &()) {
                Ok(mut more) if played == 0 => *tally = more.remove(0),
                Ok(more) => tally.absorb(&more[0]),
                Err((_, failure)) => self.0 = Err(failure),
            }
        }
        match &self.0 {
            Ok((_, tally)) => json!({ "findings": tally.findings() }),
            Err(failure) => json!({ "failure": crate::failure(failure) }),
        }
        .to_string()
    }
}
