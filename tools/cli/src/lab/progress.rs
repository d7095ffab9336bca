//! The progress bar, and Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ledger_sim::battle::Observer;

use crate::status::Status;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Shows a bar if standard error is a terminal, and stops the trials at the first Ctrl-C.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start() -> Self {
        // Where no handler can be set, Ctrl-C simply ends the process.
        let _ = ctrlc::set_handler(|| {
            if IS_INTERRUPTED.swap(true, Relaxed) {
                std::process::exit(Status::Interrupted as i32);
            }
        });
        let template = "{msg}{wide_bar} {human_pos} of {human_len} battles, {eta} left";
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn label(&self, text: String) {
        self.0.set_message(text + " ");
    }

    /// Clears the bar, and says whether the run was cut short.
    pub fn finish(self) -> bool {
        self.should_stop()
    }
}

impl Observer for Progress {
    fn expects(&self, trials: u64) {
        self.0.set_length(self.0.position().saturating_add(trials));
    }

    fn played(&self, trials: u64) {
        self.0.inc(trials);
    }

    fn should_stop(&self) -> bool {
        IS_INTERRUPTED.load(Relaxed)
    }
}
