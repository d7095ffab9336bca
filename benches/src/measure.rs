//! Times contenders side by side, and checks that they did the same work.

use std::time::{Duration, Instant};

use crate::{Contender, Workload, arena};

/// The least time of one sample, which is whole rounds.
const SAMPLE: Duration = Duration::from_millis(15);
/// With fewer, a standard error is too rough to judge by.
const FEWEST_SAMPLES: usize = 7;
/// How many of the arena's ticks are measured: two minutes of the fight.
pub const ARENA_TICKS: usize = 120 * arena::RATE as usize;

/// One contender's turn at the clock.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Orders, battles or ticks a second.
    pub rate: f64,
    /// What one of them added to each of the contender's totals.
    pub work: Vec<f64>,
}

/// A mean over samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mean {
    /// The mean.
    pub value: f64,
    /// Its standard error.
    pub error: f64,
}

/// What one contender did on one workload.
#[derive(Clone, Debug)]
pub struct Measurement {
    /// The median of its samples' rates.
    pub rate: f64,
    /// Their lower and upper quartiles.
    pub spread: [f64; 2],
    /// The rate that one sample in a hundred falls short of, and the lowest of all.
    pub slowest: [f64; 2],
    /// The median of each sample's ratio to the yardstick's sample of the same pass.
    pub ratio: f64,
    /// What an order or a battle adds to each of its totals.
    pub work: Vec<Mean>,
}

impl Measurement {
    /// Sums up samples that were taken in turn with the `yardstick`'s.
    pub fn new(samples: &[Sample], yardstick: &[Sample]) -> Self {
        let [lowest, rare, low, rate, high] =
            quantiles(samples.iter().map(|own| own.rate), [0.0, 0.01, 0.25, 0.5, 0.75]);
        let [ratio] = quantiles(samples.iter().zip(yardstick).map(|(own, other)| own.rate / other.rate), [0.5]);
        let count = samples.len() as f64;
        let mean = |total: usize| {
            let value = samples.iter().map(|sample| sample.work[total]).sum::<f64>() / count;
            let squares = samples.iter().map(|sample| (sample.work[total] - value).powi(2)).sum::<f64>();
            Mean { value, error: (squares / (count - 1.0) / count).sqrt() }
        };
        Self {
            rate,
            spread: [low, high],
            slowest: [rare, lowest],
            ratio,
            work: (0..samples[0].work.len()).map(mean).collect(),
        }
    }

    /// Whether each mean is within five standard errors of the other's.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let is_close = |(a, b): (&Mean, &Mean)| (a.value - b.value).abs() <= 5.0 * a.error.hypot(b.error);
        self.work.len() == other.work.len() && self.work.iter().zip(&other.work).all(is_close)
    }
}

fn quantiles<const N: usize>(values: impl Iterator<Item = f64>, shares: [f64; N]) -> [f64; N] {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    shares.map(|share| {
        let at = share * (values.len() - 1) as f64;
        let (below, above) = (values[at as usize], values[at.ceil() as usize]);
        below + (above - below) * at.fract()
    })
}

/// Takes a short sample of each contender in turn, so that a noisy spell falls on all of them alike, until `time` is
/// up. The first contender is the yardstick.
///
/// Panics if a round falls short of the workload's size: that would be work skipped.
pub fn measure(workload: Workload, contenders: &mut [Box<dyn Contender>], time: Duration) -> Vec<Measurement> {
    let size = workload.size() as u64;
    let round = |contender: &mut dyn Contender| assert_eq!(contender.round(), size, "an order was refused");
    let mut totals = Vec::new();
    for contender in contenders.iter_mut() {
        (0..workload.warm_rounds()).for_each(|_| round(contender.as_mut()));
        totals.push(contender.totals());
    }
    let (mut taken, began) = (vec![Vec::new(); contenders.len()], Instant::now());
    while taken[0].len() < FEWEST_SAMPLES || began.elapsed() < time {
        for ((contender, taken), totals) in contenders.iter_mut().zip(&mut taken).zip(&mut totals) {
            let (start, mut done) = (Instant::now(), 0.0);
            while start.elapsed() < SAMPLE || done == 0.0 {
                round(contender.as_mut());
                done += size as f64;
            }
            let rate = done / start.elapsed().as_secs_f64();
            let before = std::mem::replace(totals, contender.totals());
            let work = totals.iter().zip(before).map(|(now, before)| (now - before) as f64 / done).collect();
            taken.push(Sample { rate, work });
        }
    }
    taken.iter().map(|samples| Measurement::new(samples, &taken[0])).collect()
}

/// Has each contender play the same ticks of the arena, a second of them in turn, and takes each tick as a sample. The
/// first contender is the yardstick.
///
/// Panics if their totals ever differ: they play the very same fight.
pub fn measure_ticks(contenders: &mut [Box<dyn Contender>], ticks: usize) -> Vec<Measurement> {
    for contender in contenders.iter_mut() {
        (0..Workload::Arena.warm_rounds()).for_each(|_| _ = contender.round());
    }
    let mut taken = vec![Vec::new(); contenders.len()];
    while taken[0].len() < ticks {
        for (contender, taken) in contenders.iter_mut().zip(&mut taken) {
            taken.extend((0..arena::RATE).map(|_| {
                let (before, start) = (contender.totals(), Instant::now());
                contender.round();
                let rate = start.elapsed().as_secs_f64().recip();
                let work = contender.totals().iter().zip(before).map(|(now, before)| (now - before) as f64).collect();
                Sample { rate, work }
            }));
        }
        assert!(contenders.iter().all(|own| own.totals() == contenders[0].totals()), "the fights have parted");
    }
    taken.iter().map(|samples| Measurement::new(samples, &taken[0])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_pairs_the_samples_of_one_pass() {
        let samples = |rates: [f64; 4]| rates.map(|rate| Sample { rate, work: Vec::new() });
        let found = Measurement::new(&samples([8.0, 2.0, 100.0, 4.0]), &samples([4.0, 1.0, 1.0, 8.0]));
        assert_eq!((found.rate, found.spread, found.ratio), (6.0, [3.5, 31.0], 2.0));
        assert_eq!(found.slowest, [2.06, 2.0]);
    }
}
