//! What plays and battles say beside their reports: warnings, and how a long forecast is going.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use ledger_compiler::Span;
use ledger_sim::{Listener, Warning};
use ledger_vm::internals::Progress;
use serde_json::{Value, json};

use crate::output::{self, ACCENT, CAUTION, DIM, plain};

const FIRST_PROGRESS: Duration = Duration::from_millis(500);
const LATER_PROGRESS: Duration = Duration::from_secs(2);

/// Each warning, and whether it has been shown.
#[derive(Default)]
pub struct RunWarnings(Mutex<BTreeMap<Warning, bool>>);

impl RunWarnings {
    /// Writes the new warnings to standard error. Trials find them in any order, so they wait for this.
    pub fn show_warnings(&self) {
        for (Warning { place, message, hint }, is_shown) in lock(&self.0).iter_mut() {
            if !std::mem::replace(is_shown, true) {
                let place = plain(place);
                output::write_stderr(&format!(
                    "{CAUTION}warning{CAUTION:#}: {message}\n  {ACCENT}-->{ACCENT:#} {place}\n  {ACCENT}hint{ACCENT:#} {hint}\n\n"
                ));
            }
        }
    }

    pub fn warnings_json(&self) -> Value {
        let one =
            |own: &Warning| crate::json::at(Some(&own.place), json!({ "message": own.message, "hint": own.hint }));
        lock(&self.0).keys().map(one).collect()
    }
}

impl Listener for RunWarnings {
    fn warn(&self, warning: Warning) {
        lock(&self.0).entry(warning).or_default();
    }

    fn forecasts(&self, line: &Span) -> Progress {
        let (line, next) = (line.clone(), Mutex::new(Instant::now() + FIRST_PROGRESS));
        Arc::new(move |share| {
            let (now, mut next) = (Instant::now(), lock(&next));
            if now >= *next {
                *next = now + LATER_PROGRESS;
                let (line, percent) = (plain(&line), share * 100.0);
                output::write_stderr(&format!(
                    "{DIM}working out the odds at {line}: {percent:.0}% of --forecast-steps used{DIM:#}\n"
                ));
            }
        })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
