//! The balancing lab: many trials of a battle, at many settings.
//!
//! Trials are numbered from 1, and a trial's draws depend only on the study's seed and its number. All that is
//! counted is whole numbers, so neither threads nor shards can change a result.

mod axis;
mod counter;
mod findings;
mod replay;
mod shard;
mod solved;
mod tally;
mod tune;

use std::ops::Range;

pub use axis::{Axis, Knob, Setting, grid};
use counter::Counter;
pub use findings::{AbilityFindings, BandFindings, Findings, Notable, Odds, Rounds, SideFindings, UnitFindings};
pub use replay::{Replay, ReplayedRound};
pub use shard::{Fingerprint, Shard};
pub use tally::Tally;
pub use tune::{Probe, Tuned, tune};

use crate::{
    Failure,
    battle::{Battle, Observer, spread},
};

/// The most trials of one battle, which leaves every total far from overflowing.
pub const MOST_TRIALS: u64 = 1_000_000_000_000;
/// The trials of the first pass. Each later pass goes at most `GROWTH` times as far.
const FIRST_PASS: u64 = 1_000;
const GROWTH: u64 = 8;

/// Which trials to play.
#[derive(Clone, Debug)]
pub struct Sampling {
    /// The study's seed.
    pub seed: u64,
    /// Their numbers.
    pub trials: Range<u64>,
    /// Stops early, once no side's 95% interval reaches further than this from its odds.
    pub precision: Option<f64>,
    /// Has no effect: every trial runs the rules. It stays so that programs which set it still build.
    pub remembers: bool,
}

impl Sampling {
    /// Trials 1 to `count`.
    pub fn new(seed: u64, count: u64) -> Self {
        Self { seed, trials: 1..count + 1, precision: None, remembers: true }
    }

    /// Plays each battle with the same seeds. They advance together in passes, so that a run that is cut short knows
    /// something about each. A failure comes with its battle's index.
    pub fn run(&self, battles: &[Battle], observer: &dyn Observer) -> Result<Vec<Tally>, (usize, Box<Failure>)> {
        let mut tallies: Vec<Tally> = battles.iter().map(Tally::new).collect();
        loop {
            let left: Vec<u64> = tallies.iter().map(|tally| self.trials_left(tally)).collect();
            observer.expects(left.iter().fold(0, |sum, &more| sum.saturating_add(more)));
            if left.iter().all(|&more| more == 0) {
                return Ok(tallies);
            }
            for (at, (battle, tally)) in battles.iter().zip(&mut tallies).enumerate().filter(|&(at, _)| left[at] > 0) {
                let first = self.trials.start + tally.trials;
                let pass = first..first + left[at].min(FIRST_PASS.max(tally.trials * (GROWTH - 1)));
                let counters =
                    spread(pass, observer, || Counter::new(battle), |counter, trial| counter.play(self.seed, trial));
                counters.map_err(|failure| (at, failure))?.iter().for_each(|counter| tally.absorb(&counter.tally));
                if observer.should_stop() {
                    return Ok(tallies);
                }
            }
        }
    }

    /// How many more trials a tally seems to need. It depends on the counts alone, never on timing.
    fn trials_left(&self, tally: &Tally) -> u64 {
        let most = self.trials.end - self.trials.start - tally.trials;
        let Some(precision) = self.precision else { return most };
        if tally.trials == 0 {
            return most.min(FIRST_PASS);
        }
        let margin = tally.widest_margin();
        if margin <= precision {
            return 0;
        }
        // A margin shrinks with the square root of the trials.
        let needed = tally.trials as f64 * (margin / precision) * (margin / precision);
        most.min((needed as u64).saturating_sub(tally.trials).max(FIRST_PASS))
    }
}
