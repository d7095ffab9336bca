//! One trial, blow by blow.

use ledger_vm::{Event, Logging, Value, World};
use serde::Serialize;

use crate::{
    Failure, Names,
    battle::{Battle, Trials, Watch, trial_seed, visit_survivors},
    wording::counted,
};

/// A trial, told.
#[derive(Clone, Debug)]
pub struct Replay {
    /// The name of the side that won.
    pub winner: Option<String>,
    /// The number of rounds begun.
    pub rounds: u32,
    /// Each unit of a side that is alive at the end, with what its life pool holds.
    pub survivors: Vec<String>,
    /// What stopped it early.
    pub failure: Option<Box<Failure>>,
}

/// A round of a replay.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ReplayedRound {
    /// Its number; 0 for the steps of an `each trial`.
    pub round: u32,
    /// For each start of a turn, order, end of a turn and pause, a sentence for each of its events and draws.
    pub moves: Vec<Vec<String>>,
}

/// A move of a trial, and the world that it has left.
pub(super) struct Told<'t> {
    pub round: u32,
    /// Whether it is time passing.
    pub is_pause: bool,
    pub events: &'t [Event],
    pub names: &'t Names,
    pub world: &'t World,
}

struct Teller<'b, F> {
    battle: &'b Battle,
    names: Names,
    round: u32,
    has_waited: bool,
    tell: F,
}

impl<F: FnMut(Told<'_>)> Watch for Teller<'_, F> {
    fn moved(&mut self, round: u32, world: &mut World, values: &[Value]) {
        self.battle.cast.variables.iter().for_each(|(slot, variable)| self.names.learn(variable, values[*slot]));
        let events = self.names.take_events(world);
        self.round = round;
        let is_pause = std::mem::take(&mut self.has_waited);
        (self.tell)(Told { round, is_pause, events: &events, names: &self.names, world });
    }

    fn waited(&mut self, _: u32, _: &mut World, _: &[Value]) {
        self.has_waited = true;
    }
}

impl Battle {
    /// Plays the very trial that a study with this seed counts, and hands over each round as it ends.
    pub fn replay(&self, seed: u64, trial: u64, mut tell: impl FnMut(ReplayedRound)) -> Replay {
        let mut told = ReplayedRound::default();
        let replay = self.play_told(seed, trial, |Told { round, events, names, .. }| {
            if round != told.round {
                let ended = std::mem::replace(&mut told, ReplayedRound { round, moves: Vec::new() });
                (ended.round > 0 || !ended.moves.is_empty()).then(|| tell(ended));
            }
            told.moves.extend(Some(names.sentences(events)).filter(|events| !events.is_empty()));
        });
        if told.round > 0 || !told.moves.is_empty() {
            tell(told);
        }
        replay
    }

    pub(super) fn play_told(&self, seed: u64, trial: u64, tell: impl FnMut(Told<'_>)) -> Replay {
        let mut teller =
            Teller { battle: self, names: self.cast.first_names.clone(), round: 0, has_waited: false, tell };
        let mut trials = Trials::new(self, Logging::Details);
        let played = trials.play_watched(trial_seed(seed, trial), &mut teller);
        let (Teller { names, round, .. }, world, mut survivors) = (teller, trials.world(), Vec::new());
        visit_survivors(world, |unit, _, life| {
            let life =
                world.bundle().life_pool().map_or_else(String::new, |pool| format!(" ({life} {})", names.of(pool)));
            survivors.push(format!("{}{life}", names.unit(unit)));
        });
        let winner = played.as_ref().ok().and_then(|ending| ending.winner).map(|side| names.unit(side).to_owned());
        Replay {
            winner,
            rounds: played.as_ref().map_or(round, |ending| ending.rounds),
            survivors,
            failure: played.err(),
        }
    }
}

impl Replay {
    /// `won by squad after 4 rounds`.
    pub fn verdict(&self) -> String {
        format!("won by {} after {}", self.winner.as_deref().unwrap_or("nobody"), counted(self.rounds, "round"))
    }
}
