//! The difference between two versions of a battle, sampled or solved, and how it is written.

use ledger_sim::{
    battle::{Battle, Observer},
    study::{Caution, Difference, Gauge, Sampling},
    wording::{grouped, percent},
};

use super::{faults, progress::Progress};
use crate::status::Fault;

pub struct Pairing {
    pub sampling: Sampling,
    /// `None` where battles are solved.
    progress: Option<Progress>,
    /// The fewest and the most trials that any pair has taken.
    trials: Option<[u64; 2]>,
}

/// A battle, and what sets it apart, such as ` with Bash added`.
pub type Version<'v> = (&'v Battle, &'v str);

impl Pairing {
    pub fn new(sampling: Sampling, is_exact: bool) -> Self {
        Self { sampling, progress: (!is_exact).then(Progress::start), trials: None }
    }

    /// One for each gauge that is known. It has none if Ctrl-C came before the first trial.
    pub fn differences(
        &mut self,
        versions: [Version<'_>; 2],
        gauges: &[Gauge],
    ) -> Result<Vec<(Gauge, Difference)>, Fault> {
        let Some(progress) = &self.progress else {
            let solve = |(battle, with): Version<'_>| {
                battle.exact_findings().map_err(|why| faults::unsolved(battle, with, "", why))
            };
            let (before, after) = rayon::join(|| solve(versions[0]), || solve(versions[1]));
            let both = [&before?, &after?];
            return Ok(gauges.iter().filter_map(|own| Some((own.clone(), own.exact_difference(both)?))).collect());
        };
        progress.label(crate::output::plain(format!("{}{}", versions[1].0.title(), versions[1].1)).to_string());
        let (trials, differences) = (self.sampling.compare(versions.map(|own| own.0), gauges, progress))
            .map_err(|(at, failure)| faults::failed(versions[at].0.title(), versions[at].1, &failure))?;
        if trials > 0 {
            self.trials =
                Some(self.trials.map_or([trials; 2], |[fewest, most]| [fewest.min(trials), most.max(trials)]));
        }
        Ok(gauges.iter().cloned().zip(differences).filter(|_| trials > 0).collect())
    }

    /// What may mislead in the first trials of a battle, unless it is solved.
    pub fn cautions(&self, battle: &Battle) -> Vec<Caution> {
        const TRIALS: u64 = 1_000;
        let trials = TRIALS.min(self.sampling.trials.end - 1);
        let sampling = Sampling { detailed: trials, ..Sampling::new(self.sampling.seed, trials) };
        let played = self.progress.as_ref().and_then(|own| sampling.run(std::slice::from_ref(battle), own).ok());
        played.filter(|_| !self.is_interrupted()).map_or_else(Vec::new, |own| own[0].findings().cautions)
    }

    pub fn is_interrupted(&self) -> bool {
        self.progress.as_ref().is_some_and(Observer::should_stop)
    }

    /// How the numbers were come by, such as `10,000 pairs of battles each, on the same seeds (seed 0)`.
    pub fn method(&self, seed: u64) -> String {
        match self.trials.map(|own| own.map(grouped)) {
            _ if self.progress.is_none() => "exact".to_owned(),
            None => "no battles played".to_owned(),
            Some([fewest, most]) => {
                let count = if fewest == most { most } else { format!("{fewest} to {most}") };
                let pairs = if count == "1" { "pair" } else { "pairs" };
                format!("{count} {pairs} of battles each, on the same seeds (seed {seed})")
            }
        }
    }
}

/// Before, after, the change, and its interval or fraction. A change in odds is in points of a percentage.
pub fn cells(difference: &Difference, is_odds: bool) -> [String; 4] {
    let scale = if is_odds { 100.0 } else { 1.0 };
    let margin = difference.margin() * scale;
    let places = if margin > 0.0 { (0.3 - margin.log10()).ceil().clamp(1.0, 4.0) as usize } else { 2 };
    let mean = |value: f64| if is_odds { percent(value, places) } else { format!("{value:.places$}") };
    let signed = |value: f64| {
        let text = format!("{:+.places$}", value * scale);
        if text.contains(|own: char| ('1'..='9').contains(&own)) { text } else { text.replace('-', "+") }
    };
    let sureness = match &difference.exact {
        Some(fraction) if fraction.len() > crate::output::LONGEST_FRACTION => "exact".to_owned(),
        Some(fraction) => format!("exactly {fraction}"),
        None => format!("{} to {}", signed(difference.low), signed(difference.high)),
    };
    [mean(difference.before), mean(difference.after), signed(difference.change), sureness]
}

/// The head of the column of intervals, which exact changes don't have.
pub fn sureness<'d>(mut all: impl Iterator<Item = &'d Difference>) -> &'static str {
    if all.any(|own| own.exact.is_none()) { "<95% interval" } else { "<" }
}

/// A row of a [chart](super::charts::intervals).
pub fn plotted(name: String, difference: &Difference) -> (String, [f64; 3], bool) {
    (name, [difference.low, difference.change, difference.high], difference.is_surely_past(0.0))
}
