//! Plays a battle on the reference evaluator and on each engine, and finds where they first differ.

use ledger_sim::{
    Failure, Suite,
    battle::{self, Trials, trial_seed},
    study::Sampling,
};
use ledger_vm::{Logging, UnitId};

use crate::{
    compare::{self, Fault, Tally},
    engine::Engine,
    lab,
    reference::Reference,
    script::*,
    tree::Battle,
};

const TRIALS: u64 = 3;
/// Rules that run away are common, and the usual limits would make each take seconds.
const STEP_LIMIT: u64 = 200;
const UNIT_LIMIT: usize = 14;

/// Requires the same ending, events, units and hash of each trial, and the same counts of them all. A fault's `call`
/// is its trial's number.
pub fn check(case: &Case, battle: &Battle, tally: &mut Tally) -> Result<(), Fault> {
    let file = compare::compile(&compare::files(case), true)?;
    let play = |trial| {
        let mut reference = Reference::new(&case.catalog, 0);
        let played = reference.play(battle, trial_seed(case.seed, trial), STEP_LIMIT, UNIT_LIMIT);
        tally.coverage.merge(&reference.coverage);
        note(&played.sight, tally);
        played
    };
    let expected: Vec<Trial> = (1..=TRIALS).map(play).collect();
    let mut hashes = [None; TRIALS as usize];
    for (turn, engine) in [ledger_sim::Engine::Interpreter, ledger_sim::Engine::Jit].into_iter().enumerate() {
        let suite = Suite::new(file.clone(), engine).map_err(|error| Fault::Refused(error.to_string()))?;
        let mut prepared = suite.prepare(&file.battles[0]).map_err(|failure| Fault::Refused(failure.to_string()))?;
        prepared.set_limits(STEP_LIMIT, UNIT_LIMIT as u32);
        for logging in [[Logging::Events, Logging::EventsAndDraws][(case.seed as usize % 2 + turn) % 2], Logging::Off] {
            let mut trials = Trials::new(&prepared, logging);
            let starters: Vec<UnitId> = trials.world().units().collect();
            for ((trial, expected), hash) in (1..).zip(&expected).zip(&mut hashes) {
                let seed = trial_seed(case.seed, trial);
                if let Some(detail) = difference(&mut trials, &starters, seed, &expected.sight, logging, hash) {
                    let engine = format!("{engine:?}, log {logging:?}");
                    return Err(Fault::Differs { engine, call: trial as usize, detail });
                }
            }
        }
        if let Some(detail) = difference_in_counts(case, battle, prepared, &expected) {
            return Err(Fault::Differs { engine: format!("the lab, {engine:?}"), call: TRIALS as usize, detail });
        }
    }
    Ok(())
}

fn answer_of(failure: &Failure) -> Answer {
    match failure.expected.as_str() {
        "a turn that ends" => Answer::EndlessTurn(failure.span.text().to_owned()),
        _ if failure.found.contains("Overrun") => Answer::Overrun,
        _ => unreachable!("{failure}"),
    }
}

fn difference(
    trials: &mut Trials<'_>,
    starters: &[UnitId],
    seed: u64,
    expected: &Sight,
    logging: Logging,
    hash: &mut Option<u64>,
) -> Option<String> {
    let played = trials.play(seed);
    let events: Vec<_> = trials.drain_events().collect();
    let ending = match played {
        Ok(ending) => ending,
        Err(failure) => return first_difference("failure", &[&expected.answer], &[&answer_of(&failure)]),
    };
    let engine = Engine::watching(trials.world().clone(), starters.to_vec());
    let winner = ending.winner.map(|side| engine.seen.iter().position(|&unit| unit == side).unwrap_or(Seen::MAX));
    let found =
        Sight { units: engine.views(), ..engine.sight(Answer::Ended { winner, rounds: ending.rounds }, events) };
    let own = trials.world().state_hash();
    compare::difference(expected, &found, logging)
        .or_else(|| first_difference("hash", &[*hash.get_or_insert(own)], &[own]))
}

/// A study fails as its earliest failing trial does.
fn difference_in_counts(case: &Case, battle: &Battle, prepared: battle::Battle, trials: &[Trial]) -> Option<String> {
    let failure = trials.iter().map(|trial| &trial.sight.answer).find(|it| !matches!(it, Answer::Ended { .. }));
    match (failure, Sampling::new(case.seed, TRIALS).run(&[prepared], &())) {
        (None, Ok(tallies)) => {
            let counts = [lab::count(&case.catalog, battle, trials), lab::read(&tallies[0].findings())];
            let [expected, found] = counts.map(Vec::from_iter);
            first_difference("count", &expected, &found)
        }
        (_, found) => first_difference("failure", &[failure], &[found.err().map(|it| answer_of(&it.1)).as_ref()]),
    }
}

fn note(sight: &Sight, tally: &mut Tally) {
    tally.battles.count("played");
    tally.battles.count(match sight.answer {
        Answer::Ended { rounds: 0, .. } => "decided-by-its-steps",
        Answer::Ended { winner: Some(0), .. } => "won-by-the-first-side",
        Answer::Ended { winner: Some(1), .. } => "won-by-the-second-side",
        Answer::Ended { winner: Some(_), .. } => "won-by-another-side",
        Answer::Ended { winner: None, .. } => "won-by-nobody",
        Answer::EndlessTurn(_) => "endless-turn",
        _ => "overrun",
    });
    for (kind, what) in [("Ordered", "with-orders"), ("Damaged", "with-damage"), ("Died", "with-deaths")] {
        if sight.events.iter().any(|event| event.kind == kind) {
            tally.battles.count(what);
        }
    }
    tally.orders += sight.events.iter().filter(|event| event.kind == "Ordered").count() as u64;
}
