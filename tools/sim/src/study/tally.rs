//! Counting what happens in trials.

use std::{cmp::Reverse, collections::BTreeMap};

use ledger_compiler::internals::play::Line;
use ledger_vm::{AbilityId, BandId, StatusId};
use serde::{Deserialize, Serialize};

use super::{detail::Detail, reports::ReportTally};
use crate::{battle::Battle, linked::Linked};

/// The counts of some trials of one battle. Its size doesn't grow with their number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub(super) trials: u64,
    /// Each unit that the battle starts with, in unit order, and then one for all that are made later.
    pub(super) units: Vec<UnitTally>,
    /// The battles that nobody won.
    pub(super) undecided: Wins,
    /// How many battles began each number of rounds.
    pub(super) rounds: BTreeMap<u32, u64>,
    /// Rounds and trial; the earliest trial on a tie.
    pub(super) shortest: Option<(u32, u64)>,
    pub(super) longest: Option<(u32, u64)>,
    /// Each ability, each status, and then one for everything else.
    pub(super) sources: Vec<SourceTally>,
    pub(super) band_names: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) reports: Vec<ReportTally>,
    /// The battles that ended for no better reason than their `rounds`.
    pub(super) cut_off: u64,
    /// The name of the life pool, if there is one.
    pub(super) life_pool: Option<String>,
    /// If two sides have the same units, the one that moves first.
    pub(super) first_in_mirror: Option<String>,
    /// The lines of the plans.
    pub(super) lines: Vec<LineTally>,
    pub(super) detail: Detail,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct LineTally {
    pub number: u32,
    pub text: String,
    pub ability: Option<String>,
    pub fired: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Wins {
    pub count: u64,
    pub first_trial: Option<u64>,
}

/// Any unit may turn out to be a side, so each has the counts of both.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct UnitTally {
    pub name: String,
    /// The name of the side that it starts on.
    pub side: Option<String>,
    /// Whether any unit starts on its side, or a `win` line names it.
    pub is_side: bool,
    /// The battles that it ended alive.
    pub survived: u64,
    pub wins: Wins,
    /// The living units on its side, summed over the ends of all battles.
    pub survivors: u64,
    /// Its own life and that of its side, in ten-thousandths, summed over those ends too.
    pub life: [u128; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SourceTally {
    pub name: String,
    pub kind: String,
    /// Whether any unit starts with this ability.
    pub is_granted: bool,
    pub uses: u64,
    /// Each band that was entered, in rising order of its index.
    pub bands: Vec<(usize, u64)>,
    /// In ten-thousandths.
    pub damage: u128,
    pub kills: u64,
}

impl Wins {
    #[inline]
    pub fn absorb(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.first_trial = self.first_trial.into_iter().chain(other.first_trial).min();
    }
}

impl SourceTally {
    #[inline]
    pub fn enter(&mut self, band: usize, times: u64) {
        match self.bands.iter_mut().find(|(own, _)| *own == band) {
            Some((_, count)) => *count = count.saturating_add(times),
            None => {
                self.bands.push((band, times));
                self.bands.sort_unstable();
            }
        }
    }
}

impl Tally {
    pub(super) fn new(battle: &Battle) -> Self {
        let (names, bundle) = (&battle.names, battle.world.bundle());
        let units = battle.cast.members.iter().map(|member| UnitTally {
            name: names.unit(member.unit).to_owned(),
            side: member.side.map(|side| names.unit(side).to_owned()),
            is_side: member.is_side,
            ..UnitTally::default()
        });
        let report = |(title, code): &(String, Linked)| ReportTally {
            title: title.clone(),
            is_condition: code.gives_condition(),
            ..ReportTally::default()
        };
        let later = UnitTally { name: Battle::LATER_SIDES.to_owned(), ..UnitTally::default() };
        let sources = (bundle.all::<AbilityId>().map(|ability| (names.of(ability), "ability")))
            .chain(bundle.all::<StatusId>().map(|status| (names.of(status), "status")))
            .chain([("other rules", "other")])
            .map(|(name, kind)| SourceTally { name: name.to_owned(), kind: kind.to_owned(), ..SourceTally::default() });
        let mut sources = Vec::from_iter(sources);
        battle.cast.abilities.iter().for_each(|&ability| sources[usize::from(ability)].is_granted = true);
        let line = |(Line { span, .. }, ability): (&Line, Option<AbilityId>)| LineTally {
            number: span.line(),
            text: span.text().split_whitespace().collect::<Vec<_>>().join(" "),
            ability: ability.map(|ability| names.of(ability).to_owned()),
            fired: 0,
        };
        Self {
            life_pool: bundle.life_pool().map(|pool| names.of(pool).to_owned()),
            first_in_mirror: battle.cast.first_in_mirror.map(|side| names.unit(side).to_owned()),
            lines: battle.plan_lines().map(line).collect(),
            units: units.chain([later]).collect(),
            reports: battle.reports.iter().map(report).collect(),
            sources,
            band_names: bundle.all::<BandId>().map(|band| names.of(band).to_owned()).collect(),
            ..Self::default()
        }
    }

    /// Of the same battle, with no trials.
    pub(super) fn blank(&self) -> Self {
        let unit = |own: &UnitTally| UnitTally {
            survived: 0,
            wins: Wins::default(),
            survivors: 0,
            life: [0; 2],
            ..own.clone()
        };
        let source = |own: &SourceTally| SourceTally {
            name: own.name.clone(),
            kind: own.kind.clone(),
            is_granted: own.is_granted,
            ..SourceTally::default()
        };
        Self {
            units: self.units.iter().map(unit).collect(),
            sources: self.sources.iter().map(source).collect(),
            band_names: self.band_names.clone(),
            life_pool: self.life_pool.clone(),
            first_in_mirror: self.first_in_mirror.clone(),
            lines: self.lines.iter().map(|own| LineTally { fired: 0, ..own.clone() }).collect(),
            reports: self.reports.iter().map(ReportTally::blank).collect(),
            ..Self::default()
        }
    }

    /// How many trials it counts.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// Adds the counts of other trials of the same battle. The order of additions doesn't matter.
    pub fn absorb(&mut self, other: &Self) {
        let add = |own: &mut u64, more: u64| *own = own.saturating_add(more);
        add(&mut self.trials, other.trials);
        add(&mut self.cut_off, other.cut_off);
        self.lines.iter_mut().zip(&other.lines).for_each(|(own, more)| add(&mut own.fired, more.fired));
        self.detail.absorb(&other.detail);
        for (own, more) in self.units.iter_mut().zip(&other.units) {
            add(&mut own.survived, more.survived);
            add(&mut own.survivors, more.survivors);
            own.life = [0, 1].map(|at| own.life[at].saturating_add(more.life[at]));
            own.wins.absorb(more.wins);
        }
        self.undecided.absorb(other.undecided);
        self.reports.iter_mut().zip(&other.reports).for_each(|(own, more)| own.absorb(more));
        other.rounds.iter().for_each(|(&rounds, &count)| add(self.rounds.entry(rounds).or_default(), count));
        other.shortest.into_iter().chain(other.longest).for_each(|battle| self.note_length(battle));
        for (own, more) in self.sources.iter_mut().zip(&other.sources) {
            add(&mut own.uses, more.uses);
            add(&mut own.kills, more.kills);
            own.damage = own.damage.saturating_add(more.damage);
            more.bands.iter().for_each(|&(band, times)| own.enter(band, times));
        }
    }

    #[inline]
    pub(super) fn note_length(&mut self, battle: (u32, u64)) {
        let length_then_earliest = |&(rounds, trial): &(u32, u64)| (rounds, Reverse(trial));
        self.shortest = self.shortest.into_iter().chain([battle]).min();
        self.longest = self.longest.into_iter().chain([battle]).max_by_key(length_then_earliest);
    }
}
