//! The balancing lab: many trials of a battle, at many settings.
//!
//! Trials are numbered from 1, and a trial's draws depend only on the study's seed and its number. All that is
//! counted is whole numbers, so neither threads nor shards can change a result.

mod axis;
mod cautions;
mod counter;
mod detail;
mod detail_findings;
mod film;
mod findings;
mod fit;
mod measuring;
mod odds;
mod packed;
mod paired;
mod replay;
mod reports;
mod shard;
mod solved;
mod sources;
mod story;
mod tally;
mod tune;

use std::{borrow::Borrow, ops::Range};

pub use axis::{Axis, Knob, Setting, grid};
pub use cautions::Caution;
use counter::Counter;
pub use detail_findings::{DetailFindings, PoolDetail, SideTimeline, SourceDetail, StatusDetail, Timeline, UnitDetail};
pub use film::{Figure, Film, Frame};
pub use findings::{AbilityFindings, BandFindings, Findings, Notable, Rounds, SideFindings, UnitFindings, median};
pub use fit::{Fitted, fit};
pub use odds::Odds;
pub use packed::PackedTally;
pub use paired::{Difference, Gauge, Verdict};
pub use replay::{Replay, ReplayedRound};
pub use reports::ReportFindings;
pub use shard::{Fingerprint, Shard};
pub use story::Passage;
pub use tally::Tally;
pub use tune::{Probe, Tuned, tune};

use crate::{
    Failure,
    battle::{Battle, Observer, run_parallel},
    stage::Checked,
};

/// The most trials of one battle, which leaves every total far from overflowing.
pub const MOST_TRIALS: u64 = 1_000_000_000_000;
/// The trials of the first pass. Each later pass goes at most `GROWTH` times as far.
const FIRST_PASS: u64 = 1_000;
const GROWTH: u64 = 8;
/// A battle that needs no more trials than this gets them at once, since preparing it again would cost as much.
const FEW_TRIALS: u64 = 50_000;

/// Which trials to play.
#[derive(Clone, Debug)]
pub struct Sampling {
    /// The study's seed.
    pub seed: u64,
    /// Their numbers.
    pub trials: Range<u64>,
    /// Stops early, once no side's 95% interval reaches further than this from its odds.
    pub precision: Option<f64>,
    /// The trials up to this number are measured in detail too.
    pub detailed: u64,
}

impl Sampling {
    /// Trials 1 to `count`.
    pub fn new(seed: u64, count: u64) -> Self {
        Self { seed, trials: 1..count + 1, precision: None, detailed: 0 }
    }

    /// Plays each battle with the same seeds. A failure comes with its battle's index.
    pub fn run(&self, battles: &[Battle], observer: &dyn Observer) -> Result<Vec<Tally>, (usize, Box<Failure>)> {
        let prepare = |at: usize| Ok(&battles[at..=at]);
        let packed = self.sweep([battles.len(), 1], prepare, |at, _, failure| (at, failure), observer)?;
        let tally = |(at, battle)| packed.get(at).map_or_else(|| Tally::new(battle), PackedTally::unpack);
        Ok(battles.iter().enumerate().map(tally).collect())
    }

    /// Plays `each` battles at each of the `settings`, with the same seeds, and gives those of the first setting first.
    ///
    /// It holds one setting's battles at a time, and may `prepare` them again. Long runs advance together in passes,
    /// so that one that is cut short knows something about each. It has no tallies for the settings that it never came to.
    pub fn sweep<B: Borrow<[Battle]>, E>(
        &self,
        [settings, each]: [usize; 2],
        mut prepare: impl FnMut(usize) -> Result<B, E>,
        failed: impl Fn(usize, &Battle, Box<Failure>) -> E,
        observer: &dyn Observer,
    ) -> Result<Vec<PackedTally>, E> {
        let (mut tallies, mut held) = (Vec::<PackedTally>::with_capacity(settings * each), None);
        let mut left = vec![self.trials_left(&Tally::default()); settings * each];
        let mut all_left: u128 = left.iter().map(|&more| u128::from(more)).sum();
        for setting in (0..settings).cycle() {
            let own = setting * each..(setting + 1) * each;
            if tallies.len() >= own.end && left[own.clone()].iter().all(|&more| more == 0) {
                continue;
            }
            let battles =
                held.take().filter(|&(last, _)| last == setting).map_or_else(|| prepare(setting), |own| Ok(own.1))?;
            for (at, battle) in own.zip(battles.borrow()) {
                let mut tally = tallies.get(at).map_or_else(|| Tally::new(battle), PackedTally::unpack);
                while left[at] > 0 && !observer.should_stop() {
                    observer.expects(all_left.try_into().unwrap_or(u64::MAX));
                    self.pass(battle, &mut tally, observer).map_err(|failure| failed(setting, battle, failure))?;
                    let more = self.trials_left(&tally);
                    (all_left, left[at]) = (all_left - u128::from(left[at]) + u128::from(more), more);
                    if more > FEW_TRIALS {
                        break;
                    }
                }
                let packed = PackedTally::new(&tally, at.checked_sub(each).map(|earlier| &tallies[earlier]));
                if at < tallies.len() { tallies[at] = packed } else { tallies.push(packed) }
            }
            if observer.should_stop() || (all_left == 0 && tallies.len() == left.len()) {
                break;
            }
            held = Some((setting, battles));
        }
        Ok(tallies)
    }

    fn pass(&self, battle: &Battle, tally: &mut Tally, observer: &dyn Observer) -> Checked {
        let pass = self.next_pass(tally.trials, self.trials_left(tally), battle.is_optimal);
        let play = |counter: &mut Counter<'_>, trial| counter.play(self.seed, trial, trial <= self.detailed);
        run_parallel(pass, observer, || Counter::new(battle), play, Counter::finish)?
            .iter()
            .for_each(|own| tally.absorb(own));
        Ok(())
    }

    /// Each pass solves a battle that `is_optimal` anew, so that has just one.
    fn next_pass(&self, played: u64, left: u64, is_optimal: bool) -> Range<u64> {
        let first = self.trials.start + played;
        first..first + if is_optimal { left } else { left.min(FIRST_PASS.max(played * (GROWTH - 1))) }
    }

    fn trials_left(&self, tally: &Tally) -> u64 {
        self.needed_after(tally.trials, || tally.widest_margin())
    }

    /// How many more trials seem to be needed. It depends on the counts alone, never on timing.
    fn needed_after(&self, played: u64, widest_margin: impl FnOnce() -> f64) -> u64 {
        let most = self.trials.end - self.trials.start - played;
        let Some(precision) = self.precision else { return most };
        if played == 0 {
            return most.min(FIRST_PASS);
        }
        let margin = widest_margin();
        if margin <= precision {
            return 0;
        }
        // A margin shrinks with the square root of the trials.
        let needed = played as f64 * (margin / precision) * (margin / precision);
        most.min((needed as u64).saturating_sub(played).max(FIRST_PASS))
    }
}
