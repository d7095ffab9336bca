//! A study's report, as data. It is also the JSON that is printed, so no field may be renamed.

use std::{collections::BTreeMap, rc::Rc};

use ledger_sim::{
    study::{Caution, Film, Findings, Odds, PackedTally, Setting},
    wording::percent,
};
use serde::{Deserialize, Serialize, Serializer};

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

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Aim {
    Win { side: String, odds: f64 },
    Report { report: String, mean: f64 },
}

#[derive(Debug, Serialize)]
pub struct Goal {
    /// The side and its odds, or the report and its mean. Of several, it is the first.
    #[serde(flatten)]
    pub aim: Aim,
    pub goals: Vec<Aim>,
    /// The value of each knob, if they were found.
    pub values: BTreeMap<String, f64>,
    pub found: bool,
    /// For one knob, the value that was found; and for one goal too, the ends of its 95% interval.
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
    /// For its page.
    #[serde(skip)]
    pub film: Option<Film>,
}

#[derive(Debug)]
pub struct Point {
    knobs: Rc<[String]>,
    /// In the order of the knobs.
    pub values: Vec<String>,
    /// In a sweep, whose tables and charts show no more, only the odds and the means. The rest is in `tally`.
    pub findings: Findings,
    tally: Option<PackedTally>,
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Whole<'p> {
            settings: BTreeMap<&'p String, f64>,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            bounds: bool,
            #[serde(flatten)]
            findings: &'p Findings,
        }
        let settings = self.knobs.iter().enumerate().map(|(at, knob)| (knob, self.number(at))).collect();
        let unpacked = self.tally.as_ref().map(|tally| tally.unpack().findings());
        Whole {
            settings,
            bounds: self.findings.nobody.is_bounded(),
            findings: unpacked.as_ref().unwrap_or(&self.findings),
        }
        .serialize(serializer)
    }
}

impl Study {
    pub fn new(lab: &super::bench::Lab, seed: u64, points: &[Vec<Setting>]) -> Self {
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
        self.lay_out(findings.into_iter().map(|findings| (findings, None)), interrupted)
    }

    pub fn report_tallies(self, tallies: Vec<PackedTally>, interrupted: bool) -> Report {
        // A single setting is shown in full, and an interrupted study may know nothing of its last.
        let is_sweep = tallies.len() > 2 * self.titles.len();
        let point = |tally: PackedTally| {
            let mut findings = tally.unpack().findings();
            if is_sweep {
                (findings.units, findings.abilities, findings.replays, findings.rounds.shares) = Default::default();
                findings.detail = None;
                findings.sides.shrink_to_fit();
                findings.reports.iter_mut().for_each(|report| report.shares = Vec::new());
            }
            (findings, is_sweep.then_some(tally))
        };
        self.lay_out(tallies.into_iter().map(point), interrupted)
    }

    fn lay_out(self, mut found: impl Iterator<Item = (Findings, Option<PackedTally>)>, interrupted: bool) -> Report {
        let mut battles: Vec<_> =
            self.titles.into_iter().map(|title| BattleReport { title, points: Vec::new(), film: None }).collect();
        let knobs: Rc<[String]> = self.knobs[..].into();
        for values in self.points {
            for (battle, (findings, tally)) in battles.iter_mut().zip(&mut found) {
                // An interrupted study may know nothing of some settings.
                if findings.trials != Some(0) {
                    battle.points.push(Point { knobs: knobs.clone(), values: values.clone(), findings, tally });
                }
            }
        }
        Report { file: self.file, seed: self.seed, interrupted, knobs: self.knobs, tune: None, battles }
    }
}

impl Report {
    pub fn with_films(mut self, films: Vec<Film>) -> Self {
        self.battles.iter_mut().zip(films).for_each(|(battle, film)| battle.film = Some(film));
        self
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

    pub fn report_titles(&self) -> Vec<&str> {
        let reports = self.points.iter().map(|point| &point.findings.reports).find(|own| !own.is_empty());
        reports.into_iter().flatten().map(|report| report.title.as_str()).collect()
    }

    /// Those that hold at every setting, as they are at the first.
    pub fn common_cautions(&self) -> Vec<Caution> {
        let all = || self.points.iter().map(|point| &point.findings.cautions);
        let is_common = |own: &&Caution| all().all(|others| others.iter().any(|other| own.is_like(other)));
        all().take(1).flatten().filter(is_common).cloned().collect()
    }

    pub fn is_ever_undecided(&self) -> bool {
        self.points.iter().any(|point| point.findings.nobody.odds > 0.0)
    }

    /// How its numbers were come by, such as `10,000 battles, seed 0`.
    pub fn method(&self, seed: u64) -> String {
        let trials = || self.points.iter().filter_map(|point| point.findings.trials);
        let (Some(fewest), Some(most)) = (trials().min(), trials().max()) else {
            let is_bounded = self.points.iter().any(|point| point.findings.nobody.is_bounded());
            let solved =
                if is_bounded { "sure bounds, not exact: the least likely paths are left out" } else { "exact" };
            return if self.points.is_empty() { "no battles played" } else { solved }.to_owned();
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

/// The places of a percentage that its interval makes worth showing.
pub fn places(odds: &Odds) -> usize {
    match odds.margin() {
        _ if odds.exact.is_some() => 4,
        margin if margin >= 0.002 => 1,
        margin if margin >= 0.0002 => 2,
        _ => 3,
    }
}

/// `60.9% to 62.8%`, or the fraction if the odds are exact. Bounds are rounded outward.
pub fn interval(odds: &Odds, places: usize) -> String {
    if odds.is_bounded() {
        let scale = 10f64.powi(places as i32 + 2);
        let [low, high] = [(odds.low * scale).floor(), (odds.high * scale).ceil()].map(|end| end / scale * 100.0);
        return format!("between {low:.places$}% and {high:.places$}%");
    }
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
