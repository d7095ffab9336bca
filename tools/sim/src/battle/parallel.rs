//! Spreading trials over threads.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use crate::Failure;

/// The most trials that a thread takes at a time: enough that taking them costs nothing.
const LARGEST_CHUNK: u64 = 512;

/// Hears how a long run is going, and may cut it short. `()` does neither.
pub trait Observer: Sync {
    /// The run now looks like taking this many more trials.
    fn expects(&self, _trials: u64) {}
    /// This many more have been played.
    fn played(&self, _trials: u64) {}
    /// Asked before each trial.
    fn should_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// A failure, perhaps with the index of its battle.
pub(crate) trait Fault: Send {
    fn failure(&mut self) -> &mut Failure;
}

impl Fault for Box<Failure> {
    fn failure(&mut self) -> &mut Failure {
        self
    }
}

impl Fault for (usize, Box<Failure>) {
    fn failure(&mut self) -> &mut Failure {
        &mut self.1
    }
}

/// Runs `play` once for each trial, on all the threads of the present pool, and gives what each thread has summed up.
/// A `worker` is a thread's own tools, which `finish` turns into its sums.
///
/// A failure is that of the earliest trial that fails, whatever the threads do.
pub(crate) fn run_parallel<W, S: Send, E: Fault>(
    trials: Range<u64>,
    observer: &dyn Observer,
    worker: impl Fn() -> W + Sync,
    play: impl Fn(&mut W, u64) -> Result<(), E> + Sync,
    finish: impl Fn(W) -> S + Sync,
) -> Result<Vec<S>, E> {
    let count = trials.end.saturating_sub(trials.start);
    let chunk = (count / (16 * rayon::current_num_threads() as u64)).clamp(1, LARGEST_CHUNK);
    let (next, end) = (AtomicU64::new(trials.start), AtomicU64::new(trials.end));
    let work = || -> Result<S, (u64, E)> {
        let mut own = worker();
        loop {
            let first = next.fetch_add(chunk, Relaxed);
            let taken = first..(first + chunk).min(end.load(Relaxed));
            for trial in taken.clone() {
                if observer.should_stop() {
                    return Ok(finish(own));
                }
                play(&mut own, trial).map_err(|failure| {
                    end.fetch_min(trial, Relaxed);
                    (trial, failure)
                })?;
            }
            if taken.is_empty() {
                return Ok(finish(own));
            }
            observer.played(taken.end - taken.start);
        }
    };
    let mut ends = rayon::broadcast(|_| work());
    ends.sort_by_key(|end| end.as_ref().err().map(|&(trial, _)| trial));
    ends.into_iter().collect::<Result<_, _>>().map_err(|(trial, mut failure)| {
        failure.failure().found += &format!(" (in trial {trial})");
        failure
    })
}
