//! What a study measures in its first trials only, since it takes every event: who did what, to whom, and when.

use std::collections::BTreeMap;

use ledger_vm::Number;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::detail_findings::{
    DetailFindings, PoolDetail, SideTimeline, SourceDetail, StatusDetail, Timeline, UnitDetail,
};

/// A timeline has no more spans than this.
const MOST_SPANS: u32 = 64;

/// What is added up. Amounts are in ten-thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Sum {
    Dealt,
    Taken,
    Healed,
    /// The time that a unit lived.
    Alive,
    /// These three are by source too.
    Healing,
    Overheal,
    Overkill,
    /// These two are by status too. The first is a time.
    Up,
    Applied,
    /// These four are by pool too.
    Gained,
    Spent,
    Lost,
    Wasted,
    /// These two are of a side, by [`coarse`] round or second.
    DealtInTime,
    HealingInTime,
    /// The times that a plan line was passed over, by refusal. None stands for its `if`.
    Missed,
}

/// Its indexes give the order, and its names outlast the battle.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Key {
    pub who: usize,
    pub at: usize,
    pub sum: Sum,
    pub unit: String,
    pub which: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Detail {
    pub trials: u64,
    /// Their ticks, or with no `rate` their rounds.
    length: u64,
    /// The ticks in a second, if the clock moves.
    rate: Option<u32>,
    has_turns: bool,
    #[serde(serialize_with = "as_list", deserialize_with = "from_list")]
    sums: BTreeMap<Key, u128>,
}

/// The keys of JSON are only texts.
fn as_list<S: Serializer>(sums: &BTreeMap<Key, u128>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(sums)
}

fn from_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<Key, u128>, D::Error> {
    Vec::deserialize(deserializer).map(BTreeMap::from_iter)
}

/// A count with only its highest bits, so that a battle of any length has few of them, and each lies within one span.
pub(super) fn coarse(count: u32) -> u32 {
    let dropped = (count / MOST_SPANS).checked_ilog2().map_or(0, |log| log + 1);
    count >> dropped << dropped
}

impl Detail {
    pub fn new(trials: u64, length: u64, rate: Option<u32>, has_turns: bool) -> Self {
        Self { trials, length, rate, has_turns, sums: BTreeMap::new() }
    }

    pub fn add(&mut self, key: Key, amount: u128) {
        let sum = self.sums.entry(key).or_default();
        *sum = sum.saturating_add(amount);
    }

    pub fn absorb(&mut self, other: &Self) {
        if other.trials > 0 {
            (self.rate, self.has_turns) = (other.rate, other.has_turns);
            (self.trials, self.length) =
                (self.trials.saturating_add(other.trials), self.length.saturating_add(other.length));
            other.sums.iter().for_each(|(key, amount)| self.add(key.clone(), *amount));
        }
    }

    /// Why a plan line was passed over: each refusal, or nothing for its `if`, with how often.
    pub fn misses(&self, line: usize) -> impl Iterator<Item = (&str, u128)> {
        let own = self.sums.iter().filter(move |(key, _)| key.sum == Sum::Missed && key.at == line);
        own.map(|(key, count)| (key.which.as_str(), *count))
    }

    /// The means of some sums in a battle, for each group that has any.
    fn table<'d, G: Ord, const N: usize>(
        &'d self,
        sums: [Sum; N],
        group: impl Fn(&'d Key) -> G,
    ) -> BTreeMap<G, [f64; N]> {
        let mut totals = BTreeMap::<G, [u128; N]>::new();
        for (key, amount) in &self.sums {
            if let Some(at) = sums.iter().position(|&own| own == key.sum) {
                let total = &mut totals.entry(group(key)).or_insert([0; N])[at];
                *total = total.saturating_add(*amount);
            }
        }
        let mean = |total: u128| total as f64 / Number::ONE.raw() as f64 / self.trials as f64;
        totals.into_iter().map(|(group, totals)| (group, totals.map(mean))).collect()
    }

    /// `kind_of` tells what a source is, by its index.
    pub fn findings(&self, kind_of: impl Fn(usize) -> Option<String>) -> Option<DetailFindings> {
        use Sum::*;
        if self.trials == 0 {
            return None;
        }
        let of_unit = |key: &Key| (key.who, key.unit.clone());
        let of_pair = |key: &Key| (key.who, key.at, key.unit.clone(), key.which.clone());
        let alive = self.table([Alive], |key| key.who);
        let units = self.table([Dealt, Taken, Healing, Healed, Overheal, Overkill], of_unit).into_iter();
        let units = units.map(|((_, name), [dealt, taken, healing, healed, overheal, overkill])| UnitDetail {
            name,
            dealt,
            taken,
            healing,
            healed,
            overheal,
            overkill,
        });
        let sources = self.table([Healing, Overheal, Overkill], |key| (key.at, &key.which)).into_iter();
        let sources = sources.map(|((at, name), [healing, overheal, overkill])| SourceDetail {
            name: name.clone(),
            kind: kind_of(at).unwrap_or_default(),
            healing,
            overheal,
            overkill,
        });
        let statuses = self.table([Up, Applied], of_pair).into_iter().map(|((who, _, unit, status), [up, applied])| {
            let uptime = alive.get(&who).filter(|own| own[0] > 0.0).map_or(0.0, |own| up / own[0]);
            StatusDetail { unit, status, uptime, applied }
        });
        let pools = self.table([Gained, Spent, Lost, Wasted], of_pair).into_iter();
        let pools = pools.map(|((.., unit, pool), [gained, spent, lost, wasted])| PoolDetail {
            unit,
            pool,
            gained,
            spent,
            lost,
            wasted,
        });
        Some(DetailFindings {
            trials: self.trials,
            length: self.length as f64 / f64::from(self.rate.unwrap_or(1)) / self.trials as f64,
            length_in: if self.rate.is_some() { "second" } else { "round" },
            units: units.collect(),
            sources: sources.collect(),
            statuses: statuses.collect(),
            pools: pools.collect(),
            timeline: self.timeline(),
        })
    }

    fn timeline(&self) -> Timeline {
        let means = self.table([Sum::DealtInTime, Sum::HealingInTime], |key| (key.who, &key.unit, key.at));
        let last = means.keys().map(|own| own.2).max().unwrap_or(0);
        let span = (last / MOST_SPANS as usize + 1).next_power_of_two();
        let mut sides = BTreeMap::new();
        for ((who, name, at), [damage, healing]) in means {
            let none = || vec![0.0; last / span + 1];
            let side = sides.entry(who).or_insert_with(|| SideTimeline {
                name: name.clone(),
                damage: none(),
                healing: none(),
            });
            side.damage[at / span] += damage;
            side.healing[at / span] += healing;
        }
        Timeline {
            span,
            span_in: if self.has_turns { "round" } else { "second" },
            sides: sides.into_values().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coarse_count_stays_in_its_span() {
        for last in [5, 63, 64, 127, 128, 1_000, 70_000] {
            let span = (coarse(last) / MOST_SPANS + 1).next_power_of_two();
            assert!(last / span < MOST_SPANS && (0..=last).all(|at| coarse(at) / span == at / span), "{last}");
        }
    }
}
