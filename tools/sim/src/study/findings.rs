//! What a study says, as plain data. It is also the JSON that `ledger sim` prints, so no field may be renamed.

use ledger_vm::Number;
use serde::Serialize;

use super::tally::{SourceTally, Tally, UnitTally};
use super::{Caution, DetailFindings, Odds, ReportFindings, cautions};

/// All that is known of one battle at one setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Findings {
    /// How many were played; `None` if the battle was solved, exactly or within bounds.
    pub trials: Option<u64>,
    /// In unit order.
    pub sides: Vec<SideFindings>,
    /// That nobody wins.
    pub nobody: Odds,
    /// How long it takes.
    pub rounds: Rounds,
    /// Each `report` line, unless there are only bounds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reports: Vec<ReportFindings>,
    /// Each unit that starts on a side, side by side.
    pub units: Vec<UnitFindings>,
    /// Each ability that was used, and whatever else did damage.
    pub abilities: Vec<AbilityFindings>,
    /// Trials worth a replay.
    pub replays: Vec<Notable>,
    /// The name of the life pool, where its amounts are given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub life_pool: Option<String>,
    /// What its first trials were like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<DetailFindings>,
    /// What may mislead.
    pub cautions: Vec<Caution>,
}

/// How a side fares.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SideFindings {
    /// As the play calls it.
    pub name: String,
    /// That it wins.
    #[serde(flatten)]
    pub wins: Odds,
    /// The mean number of its units alive at the end.
    pub survivors: f64,
    /// The mean life that they have left in all, if it was sampled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub life: Option<f64>,
}

/// The number of rounds begun.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rounds {
    /// Its mean.
    pub mean: f64,
    /// Its mean as a fraction, if it was solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<String>,
    /// The fewest.
    #[serde(serialize_with = "if_known")]
    pub min: u32,
    /// The fewest that half of all battles are within.
    #[serde(serialize_with = "if_known")]
    pub median: u32,
    /// The most.
    #[serde(serialize_with = "if_known")]
    pub max: u32,
    /// Each number that occurs, in rising order, with its share of the battles.
    pub shares: Vec<(u32, f64)>,
}

fn if_known<S: serde::Serializer>(rounds: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    Some(rounds).filter(|&&rounds| rounds != Rounds::UNKNOWN).serialize(serializer)
}

/// The first of some values that half of all battles are within.
pub fn median<T>(shares: &[(T, f64)]) -> Option<&(T, f64)> {
    let mut so_far = 0.0;
    shares.iter().find(|(_, share)| {
        so_far += share;
        // Six twelfths add up to just under a half.
        so_far >= 0.5 - 1e-12
    })
}

impl Rounds {
    /// Stands for a count that is past the `shares`, which list only the first rounds of a battle with no last. In JSON it is `null`.
    pub const UNKNOWN: u32 = u32::MAX;

    pub(super) fn new(shares: Vec<(u32, f64)>, mean: f64) -> Self {
        let [min, median, max] =
            [shares.first(), median(&shares), shares.last()].map(|found| found.map_or(0, |found| found.0));
        Self { mean, exact: None, min, median, max, shares }
    }
}

/// How a unit fares.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct UnitFindings {
    /// As the play calls it.
    pub name: String,
    /// The side that it starts on.
    pub side: String,
    /// The share of battles that it ends alive.
    pub survives: f64,
    /// The mean life that it has left, which is 0 where it dies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub life: Option<f64>,
}

/// What an ability did, over all trials.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AbilityFindings {
    /// Its name.
    pub name: String,
    /// `ability`; or, for damage done outside any ability's body, `status` or `other`.
    pub kind: String,
    /// The orders that were done, queued ones included.
    pub uses: u64,
    /// Each band that its body entered.
    pub bands: Vec<BandFindings>,
    /// What pools lost to it.
    pub damage: f64,
    /// The deaths that it caused.
    pub kills: u64,
}

/// How often a band was entered.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BandFindings {
    /// Its name.
    pub name: String,
    /// The times, over all trials.
    pub count: u64,
}

/// A trial worth a replay.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Notable {
    /// `shortest`, `longest`, `upset` or `undecided`.
    pub why: &'static str,
    /// Its number.
    pub trial: u64,
    /// What happens in it, such as `3 rounds` or `won by aliens`.
    pub note: String,
}

impl Tally {
    /// How far the widest of the sides' 95% intervals reaches from its odds.
    pub(super) fn widest_margin(&self) -> f64 {
        let wins = self.units.iter().map(|unit| unit.wins).chain([self.undecided]);
        wins.map(|wins| Odds::sampled(wins.count, self.trials).margin()).fold(0.0, f64::max)
    }

    /// What the counts come to.
    pub fn findings(&self) -> Findings {
        let per_trial = |total: u64| total as f64 / self.trials.max(1) as f64;
        let life = |total: u128| {
            self.life_pool.as_ref().map(|_| total as f64 / Number::ONE.raw() as f64 / self.trials.max(1) as f64)
        };
        let side = |side: &UnitTally| SideFindings {
            name: side.name.clone(),
            wins: Odds::sampled(side.wins.count, self.trials),
            survivors: per_trial(side.survivors),
            life: life(side.life[1]),
        };
        let unit = |unit: &UnitTally| {
            Some(UnitFindings {
                name: unit.name.clone(),
                side: unit.side.clone()?,
                survives: per_trial(unit.survived),
                life: life(unit.life[0]),
            })
        };
        let all_rounds: f64 = self.rounds.iter().map(|(&rounds, &count)| f64::from(rounds) * count as f64).sum();
        let shares = self.rounds.iter().map(|(&rounds, &count)| (rounds, per_trial(count))).collect();
        let is_active = |source: &&SourceTally| source.uses > 0 || source.damage > 0 || source.kills > 0;
        let mut units: Vec<UnitFindings> = self.units.iter().filter_map(unit).collect();
        units.sort_by_cached_key(|unit| self.sides().position(|side| side.name == unit.side));
        let (sides, mut cautions) = (Vec::from_iter(self.sides().map(side)), self.idle_rules());
        cautions.extend(cautions::of_ends(
            sides.iter().map(|own| (&*own.name, &own.wins)),
            self.first_in_mirror.as_deref(),
            per_trial(self.cut_off),
        ));
        Findings {
            trials: Some(self.trials),
            sides,
            nobody: Odds::sampled(self.undecided.count, self.trials),
            rounds: Rounds::new(shares, all_rounds / self.trials.max(1) as f64),
            reports: self.reports.iter().map(|report| report.findings(self.trials)).collect(),
            units,
            abilities: self.sources.iter().filter(is_active).map(|source| self.ability(source)).collect(),
            replays: self.notable(),
            life_pool: self.life_pool.clone(),
            detail: self.detail.findings(|at| Some(self.sources.get(at)?.kind.clone())),
            cautions,
        }
    }

    fn sides(&self) -> impl Iterator<Item = &UnitTally> {
        self.units.iter().filter(|unit| unit.is_side || unit.survivors > 0 || unit.wins.count > 0)
    }

    fn ability(&self, source: &SourceTally) -> AbilityFindings {
        let band =
            |&(band, count): &(usize, u64)| Some(BandFindings { name: self.band_names.get(band)?.clone(), count });
        AbilityFindings {
            name: source.name.clone(),
            kind: source.kind.clone(),
            uses: source.uses,
            bands: source.bands.iter().filter_map(band).collect(),
            damage: source.damage as f64 / Number::ONE.raw() as f64,
            kills: source.kills,
        }
    }

    fn notable(&self) -> Vec<Notable> {
        let by_length = |why, battle: Option<(u32, u64)>| {
            battle.map(|(rounds, trial)| Notable { why, trial, note: crate::wording::counted(rounds, "round") })
        };
        let most_wins = self.sides().map(|side| side.wins.count).max().unwrap_or(0);
        let underdogs = self.sides().filter(|side| (1..most_wins).contains(&side.wins.count));
        let upset = underdogs.min_by_key(|side| side.wins.count).and_then(|side| {
            Some(Notable { why: "upset", trial: side.wins.first_trial?, note: format!("won by {}", side.name) })
        });
        let undecided =
            self.undecided.first_trial.map(|trial| Notable { why: "undecided", trial, note: "won by nobody".into() });
        let all = [by_length("shortest", self.shortest), by_length("longest", self.longest), upset, undecided];
        all.into_iter().flatten().collect()
    }
}
