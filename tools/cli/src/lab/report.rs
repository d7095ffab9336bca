//! A study's report, as data. It is also the JSON that is printed, so no field may be renamed.

use std::collections::BTreeMap;

use ledger_sim::study::{Findings, Odds, Setting, Tally};
use serde::{Deserialize, Serialize};

/// What was asked. Shards must agree on all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub file: String,
    pub seed: u64,
    pub titles: Vec<String>,
    /// The names of what is varied.
    pub knobs: Vec<String>,
    /// For each setting, a value for each knob, as the language writes it.
    pub points: Vec<Vec<String>>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub file: String,
    pub seed: u64,
    /// Whether Ctrl-C cut it short.
    pub interrupted: bool,
    #[serde(rename = "vary")]
    pub knobs: Vec<String>,
    /// What `ledger tune` looked for and found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tune: Option<Goal>,
    pub battles: Vec<BattleReport>,
}

#[derive(Debug, Serialize)]
pub struct Goal {
    pub side: String,
    pub odds: f64,
    pub found: bool,
    /// The value that was found, and the ends of its 95% interval.
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// The answer, as sentences.
    pub verdict: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct BattleReport {
    pub title: String,
    /// One for each setting; just one if nothing is varied.
    pub points: Vec<Point>,
}

#[derive(Debug, Serialize)]
pub struct Point {
    /// In the order of the knobs.
    #[serde(skip)]
    pub values: Vec<String>,
    pub settings: BTreeMap<String, f64>,
    #[serde(flatten)]
    pub findings: Findings,
}

impl Study {
    pub fn new(lab: &super::Lab, seed: u64, points: &[Vec<Setting>]) -> Self {
        Self {
            file: lab.file_name(),
            seed,
            titles: lab.titles(),
            knobs: points.first().into_iter().flatten().map(|setting| setting.knob.to_string()).collect(),
            points: points
                .iter()
                .map(|point| point.iter().map(|setting| setting.value.to_string()).collect())
                .collect(),
        }
    }

    /// `findings` has each battle of the first setting, then each of the second, and so on.
    pub fn report(self, findings: impl IntoIterator<Item = Findings>, interrupted: bool) -> Report {
        let mut battles: Vec<_> =
            self.titles.into_iter().map(|title| BattleReport { title, points: Vec::new() }).collect();
        let mut findings = findings.into_iter();
        for values in &self.points {
            let numbers = values.iter().map(|value| value.parse().unwrap_or_default());
            let settings: BTreeMap<String, f64> = self.knobs.iter().cloned().zip(numbers).collect();
            for (battle, findings) in battles.iter_mut().zip(&mut findings) {
                // An interrupted study may know nothing of some settings.
                if findings.trials != Some(0) {
                    battle.points.push(Point { values: values.clone(), settings: settings.clone(), findings });
                }
            }
        }
        Report { file: self.file, seed: self.seed, interrupted, knobs: self.knobs, tune: None, battles }
    }

    pub fn report_tallies(self, tallies: &[Tally], interrupted: bool) -> Report {
        self.report(tallies.iter().map(Tally::findings), interrupted)
    }
}

impl BattleReport {
    /// The sides of all its settings, in the order that they first appear.
    pub fn side_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for side in self.points.iter().flat_map(|point| &point.findings.sides) {
            if !names.contains(&side.name.as_str()) {
                names.push(&side.name);
            }
        }
        names
    }

    pub fn is_ever_undecided(&self) -> bool {
        self.points.iter().any(|point| point.findings.nobody.odds > 0.0)
    }

    /// How its numbers were come by, such as `10,000 battles, seed 0`.
    pub fn method(&self, seed: u64) -> String {
        let trials = || self.points.iter().filter_map(|point| point.findings.trials);
        let (Some(fewest), Some(most)) = (trials().min(), trials().max()) else {
            return if self.points.is_empty() { "no battles played" } else { "exact" }.to_owned();
        };
        let [from, to] = [fewest, most].map(ledger_sim::wording::grouped);
        let count = if fewest == most { to } else { format!("{from} to {to}") };
        let each = if self.points.len() > 1 { " at each setting" } else { "" };
        format!("{count} {}{each}, seed {seed}", if most == 1 { "battle" } else { "battles" })
    }
}

impl Point {
    pub fn wins(&self, side: &str) -> Option<&Odds> {
        self.findings.sides.iter().find(|own| own.name == side).map(|own| &own.wins)
    }

    /// A value as a number, for charts.
    pub fn number(&self, knob: usize) -> f64 {
        self.values.get(knob).and_then(|value| value.parse().ok()).unwrap_or_default()
    }
}

/// A share as a percentage. Only what never or always happens is written as 0 or 100.
pub fn percent(share: f64, places: usize) -> String {
    let least = 10f64.powi(-(places as i32));
    match share * 100.0 {
        low if low > 0.0 && low < least / 2.0 => format!("<{least:.places$}%"),
        high if high < 100.0 && high >= 100.0 - least / 2.0 => format!(">{:.places$}%", 100.0 - least),
        share => format!("{share:.places$}%"),
    }
}

/// The places of a percentage that its interval makes worth showing.
pub fn places(odds: &Odds) -> usize {
    match odds.margin() {
        _ if odds.exact.is_some() => 4,
        margin if margin >= 0.002 => 1,
        margin if margin >= 0.0002 => 2,
        _ => 3,
    }
}

/// `60.9% to 62.8%`, or the fraction if the odds are exact.
pub fn interval(odds: &Odds, places: usize) -> String {
    odds.exact.clone().unwrap_or_else(|| format!("{} to {}", percent(odds.low, places), percent(odds.high, places)))
}

/// `61.8% (60.9% to 62.8%)`.
pub fn with_interval(odds: &Odds) -> String {
    format!("{} ({})", percent(odds.odds, places(odds)), interval(odds, places(odds)))
}

/// The places that suit all the sides of some findings.
pub fn shared_places(findings: &Findings) -> usize {
    findings.sides.iter().map(|side| places(&side.wins)).min().unwrap_or(1)
}
