//! One thread's trials of a battle, counted.

use ledger_vm::{EventKind, Logging, UnitId};

use super::{
    measuring::{MEASURED, Measuring},
    sources::{SourceIndex, Sources},
    tally::{Tally, Wins},
};
use crate::{
    battle::{Battle, Trials, trial_seed, visit_survivors},
    stage::Checked,
};

const COUNTED: [EventKind; 4] = [EventKind::Ordered, EventKind::Entered, EventKind::Damaged, EventKind::Died];

pub(super) struct Counter<'b> {
    battle: &'b Battle,
    trials: Trials<'b>,
    /// The battle's cast, sorted, each with its index in the tally.
    units: Vec<(UnitId, usize)>,
    tally: Tally,
    /// For the trials that are measured in detail.
    measuring: Measuring<'b>,
}

impl<'b> Counter<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        let mut trials = Trials::new(battle, Logging::Off);
        trials.world_mut().log_only(&COUNTED);
        Self { battle, trials, units: Vec::new(), tally: Tally::new(battle), measuring: Measuring::new(battle) }
    }

    pub fn play(&mut self, study_seed: u64, trial: u64, is_detailed: bool) -> Checked {
        let Self { battle, trials, units, tally, measuring } = self;
        let (seed, members) = (trial_seed(study_seed, trial), &battle.cast.members);
        let mut sources = Sources { all: &mut tally.sources, of: SourceIndex::new(battle.world.bundle().catalog()) };
        let ending = if is_detailed {
            trials.world_mut().log_only(&[&COUNTED[..], &MEASURED].concat());
            let ending = trials.play_watched(seed, &mut measuring.begin(sources))?;
            measuring.end(ending, trials.world());
            trials.world_mut().log_only(&COUNTED);
            ending
        } else {
            trials.play_watched(seed, &mut sources)?
        };
        if units.is_empty() || !battle.opening.is_empty() {
            battle.cast.find(trials.variables(), units);
        }
        for (report, (_, code)) in tally.reports.iter_mut().zip(&battle.reports) {
            report.add(trials.measure(code, ending)?);
        }
        let index = |unit| units.binary_search_by_key(&unit, |&(own, _)| own).map_or(members.len(), |at| units[at].1);
        tally.trials += 1;
        tally.cut_off += u64::from(battle.is_cut_off(ending, trials.world()));
        *tally.rounds.entry(ending.rounds).or_default() += 1;
        tally.note_length((ending.rounds, trial));
        let wins = ending.winner.map_or(&mut tally.undecided, |side| &mut tally.units[index(side)].wins);
        wins.absorb(Wins { count: 1, first_trial: Some(trial) });
        visit_survivors(trials.world(), |unit, side, life| {
            let (unit, life) = (&mut tally.units[index(unit)], life.raw() as u128);
            (unit.survived, unit.life[0]) = (unit.survived + 1, unit.life[0] + life);
            let side = &mut tally.units[index(side)];
            (side.survivors, side.life[1]) = (side.survivors + 1, side.life[1] + life);
        });
        Ok(())
    }

    pub fn finish(mut self) -> Tally {
        self.tally.lines.iter_mut().zip(self.trials.fired()).for_each(|(line, &fired)| line.fired = fired);
        Tally { detail: self.measuring.finish(&self.tally), ..self.tally }
    }
}
