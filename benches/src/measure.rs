//! Times contenders side by side, and checks that they did the same work.

use std::time::{Duration, Instant};

use crate::Contender;

/// Statuses and hot code reach their steady state within this many rounds.
const WARM_ROUNDS: usize = 6;
const SAMPLE: Duration = Duration::from_millis(25);

/// What one contender did on one workload.
#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    /// Orders a second, in its best sample.
    pub rate: f64,
    /// The mean damage of an order.
    pub damage: f64,
    /// The standard error of that mean.
    pub damage_error: f64,
}

impl Measurement {
    /// Whether two mean damages are within five standard errors of each other.
    pub fn agrees_with(&self, other: &Self) -> bool {
        (self.damage - other.damage).abs() <= 5.0 * self.damage_error.hypot(other.damage_error)
    }
}

/// Takes `samples` short samples of each contender in turn, so that a noisy spell falls on all of them alike.
///
/// Panics if a round carries out other than `orders` orders: a refusal would be work skipped.
pub fn measure(contenders: &mut [Box<dyn Contender>], orders: u64, samples: usize) -> Vec<Measurement> {
    let round = |contender: &mut dyn Contender| assert_eq!(contender.round(), orders, "an order was refused");
    for contender in contenders.iter_mut() {
        (0..WARM_ROUNDS).for_each(|_| round(contender.as_mut()));
    }
    let mut taken = vec![Vec::new(); contenders.len()];
    for _ in 0..samples {
        for (contender, taken) in contenders.iter_mut().zip(&mut taken) {
            let (before, start, mut done) = (contender.damage(), Instant::now(), 0);
            while done == 0 || start.elapsed() < SAMPLE {
                round(contender.as_mut());
                done += orders;
            }
            let rate = done as f64 / start.elapsed().as_secs_f64();
            taken.push((rate, (contender.damage() - before) as f64 / done as f64));
        }
    }
    taken.iter().map(|samples| summarise(samples)).collect()
}

/// From each sample's rate and mean damage.
pub fn summarise(samples: &[(f64, f64)]) -> Measurement {
    let count = samples.len() as f64;
    let damage = samples.iter().map(|sample| sample.1).sum::<f64>() / count;
    let variance = samples.iter().map(|sample| (sample.1 - damage).powi(2)).sum::<f64>() / (count - 1.0);
    let rate = samples.iter().map(|sample| sample.0).fold(0.0, f64::max);
    Measurement { rate, damage, damage_error: (variance / count).sqrt() }
}
