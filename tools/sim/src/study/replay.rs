//! One trial, blow by blow.

use ledger_vm::{Logging, Value, World};
use serde::Serialize;

use crate::{
    Failure,
    battle::{Battle, Trials, fighters, trial_seed},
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

impl Battle {
    /// Plays the very trial that a study with this seed counts, and hands over each round as it ends.
    pub fn replay(&self, seed: u64, trial: u64, mut tell: impl FnMut(ReplayedRound)) -> Replay {
        let (mut names, mut told) = (self.cast.first_names.clone(), ReplayedRound::default());
        let mut trials = Trials::new(self, Logging::Details);
        let played = trials.play_watched(trial_seed(seed, trial), |round, world: &mut World, values: &[Value]| {
            self.cast.variables.iter().for_each(|(slot, variable)| names.learn(variable, values[*slot]));
            if round != told.round {
                let ended = std::mem::replace(&mut told, ReplayedRound { round, moves: Vec::new() });
                (ended.round > 0 || !ended.moves.is_empty()).then(|| tell(ended));
            }
            told.moves.extend(Some(names.tell(world)).filter(|events| !events.is_empty()));
        });
        let rounds = played.as_ref().map_or(told.round, |ending| ending.rounds);
        if told.round > 0 || !told.moves.is_empty() {
            tell(told);
        }
        let world = trials.world();
        let survivor = |(unit, _)| {
            let life = world.bundle().life_pool().and_then(|pool| Some((names.of(pool), world.pool(unit, pool).ok()?)));
            let life = life.map_or_else(String::new, |(pool, left)| format!(" ({left} {pool})"));
            format!("{}{life}", names.unit(unit))
        };
        let winner = played.as_ref().ok().and_then(|ending| ending.winner).map(|side| names.unit(side).to_owned());
        Replay { winner, rounds, survivors: fighters(world).into_iter().map(survivor).collect(), failure: played.err() }
    }
}
