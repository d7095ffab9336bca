//! Plays a battle on the reference evaluator and on each engine, and finds where they first differ.

use std::cmp::Reverse;

use ledger_compiler::internals::play::PlayFile;
use ledger_sim::{
    Failure, Suite,
    battle::{self, Trials, trial_seed},
    study::Sampling,
};
use ledger_vm::{Logging, UnitId};
use num_bigint::BigInt;
use num_rational::BigRational;

use crate::{
    compare::{self, Fault, Tally},
    engine::Engine,
    lab,
    reference::Reference,
    script::*,
    tree::{Battle, Expr, Name, ONE, Policy},
};

const TRIALS: u64 = 3;
/// Battles that can go more ways than this aren't solved exactly.
const MOST_WAYS: usize = 40;
/// Rules that run away are common, and the usual limits would make each take seconds.
pub(crate) const STEP_LIMIT: u64 = 200;
pub(crate) const UNIT_LIMIT: usize = 40;

/// Requires the same ending, events, units and hash of each trial, and the same counts of them all. A fault's `call`
/// is its trial's number.
pub fn check(case: &Case, battle: &Battle, tally: &mut Tally) -> Result<(), Fault> {
    check_trials(case, battle, tally)?;
    let mut battle = with_policy(battle, case.seed);
    let (mut case, mut own) = (Case { battle: Some(battle.clone()), ..case.clone() }, Tally::default());
    let mut checked = match battle.policy {
        Some(Policy::Optimal) => compare_exact_odds(&case, &battle, tally),
        _ => check_trials(&case, &battle, &mut own),
    };
    // Where the reference could list the options, they are mostly few enough to search.
    if checked.is_ok() && own.inconclusive == 0 && own.coverage.times("policy-random") > 0 && case.seed % 5 < 2 {
        battle.policy = Some(Policy::Search);
        case.battle = Some(battle);
        checked = compare_searches(&case, tally);
    }
    tally.coverage.merge(&own.coverage);
    checked.map_err(|fault| match fault {
        Fault::Differs { engine, call, detail } => {
            Fault::Differs { engine, call, detail: format!("{detail}\nwith a policy:\n{}", compare::play_text(&case)) }
        }
        fault => fault,
    })
}

/// The same battle, in which the first plan plays by itself.
fn with_policy(battle: &Battle, seed: u64) -> Battle {
    let mut battle = battle.clone();
    let first_plan = &mut battle.plans[0].1;
    first_plan.truncate(usize::from(seed.is_multiple_of(4)));
    battle.policy = Some(match seed % 3 {
        0 => Policy::Random,
        1 => Policy::Best(battle.measure.clone()),
        _ => Policy::Optimal,
    });
    // Its ways are counted one by one, and it would be told a shuffled order.
    if let Some(Policy::Optimal) = battle.policy {
        (battle.rounds, battle.is_shuffled, battle.order_by) = (Some(1), false, None);
        battle.plans.truncate(1);
    }
    battle
}

fn check_trials(case: &Case, battle: &Battle, tally: &mut Tally) -> Result<(), Fault> {
    let file = compare::compile(&compare::files(case), true)?;
    let mut is_inconclusive = false;
    let play = |trial| {
        let mut reference = Reference::new(&case.catalog, 0);
        let played = reference.play(battle, trial_seed(case.seed, trial), STEP_LIMIT, UNIT_LIMIT);
        tally.coverage.merge(&reference.coverage);
        is_inconclusive |= reference.is_inconclusive();
        note(&played.sight, tally);
        played
    };
    let expected: Vec<Trial> = (1..=TRIALS).map(play).collect();
    if is_inconclusive {
        tally.inconclusive += 1;
        return Ok(());
    }
    compare_exact_odds(case, battle, tally)?;
    let mut hashes = [None; TRIALS as usize];
    for (turn, engine) in [ledger_sim::Engine::Interpreter, ledger_sim::Engine::Jit].into_iter().enumerate() {
        let prepared = prepare(&file, engine)?;
        for logging in [[Logging::Events, Logging::EventsAndDraws][(case.seed as usize % 2 + turn) % 2], Logging::Off] {
            let mut trials = Trials::new(&prepared, logging);
            let starters: Vec<UnitId> = trials.world().units().chain(trials.world().things()).collect();
            for ((trial, expected), hash) in (1..).zip(&expected).zip(&mut hashes) {
                let seed = trial_seed(case.seed, trial);
                if let Some(detail) = difference(&mut trials, &starters, seed, &expected.sight, logging, hash) {
                    let engine = format!("{engine:?}, log {logging:?}");
                    return Err(Fault::Differs { engine, call: trial as usize, detail });
                }
            }
        }
        if let Some(detail) = difference_in_counts(case, prepared, &expected) {
            return Err(Fault::Differs { engine: format!("the lab, {engine:?}"), call: TRIALS as usize, detail });
        }
    }
    Ok(())
}

fn prepare(file: &PlayFile, engine: ledger_sim::Engine) -> Result<battle::Battle, Fault> {
    let suite = Suite::new(file.clone(), engine).map_err(|error| Fault::Refused(error.to_string()))?;
    let mut prepared = suite.prepare(&file.battles[0]).map_err(|failure| Fault::Refused(failure.to_string()))?;
    prepared.set_limits(STEP_LIMIT, UNIT_LIMIT as u32);
    Ok(prepared)
}

/// The language leaves open what `search` picks. But a seed must give one battle, whatever the engine, the log and the trials before it.
fn compare_searches(case: &Case, tally: &mut Tally) -> Result<(), Fault> {
    let file = compare::compile(&compare::files(case), true)?;
    let play = |engine, logging, order: [u64; 2]| {
        let prepared = prepare(&file, engine)?;
        let mut trials = Trials::new(&prepared, logging);
        let mut endings = order.map(|trial| {
            // A search may come to a state with too many options, though the random trials didn't.
            let answer = |own: Box<Failure>| (own.expected != "few enough options to list").then(|| answer_of(&own));
            let ending = trials.play(trial_seed(case.seed, trial)).map_err(answer);
            (trial, ending.map(|ending| (ending.winner, ending.rounds, trials.world().state_hash())))
        });
        endings.sort_by_key(|own| own.0);
        Ok(endings)
    };
    let expected = play(ledger_sim::Engine::Interpreter, Logging::EventsAndDraws, [1, 2])?;
    let found = play(ledger_sim::Engine::Jit, Logging::Off, [2, 1])?;
    tally.coverage.count("searched");
    let differs = |detail| Err(Fault::Differs { engine: "search".to_owned(), call: 0, detail });
    first_difference("trial", &expected, &found).map_or(Ok(()), differs)
}

/// If a battle can go in few ways, requires its exact expectations to hold of a count of them. If each of those ends before
/// its last round, they must hold with `rounds unlimited` too.
fn compare_exact_odds(case: &Case, battle: &Battle, tally: &mut Tally) -> Result<(), Fault> {
    let playings = |battle: &Battle| Reference::playings(&case.catalog, battle, STEP_LIMIT, UNIT_LIMIT, MOST_WAYS);
    let Some(found) = playings(battle) else { return Ok(()) };
    expect_means(case, &found)?;
    if found.iter().any(|own| !own.1.choices.is_empty()) {
        tally.battles.count("solved-for-optimal");
    } else if found.len() > 1 {
        tally.battles.count("solved-exactly");
    }
    if !battle.is_timed
        && battle.policy.is_none()
        && found.iter().all(|(_, trial)| matches!(trial.sight.answer, Answer::Ended { winner: Some(_), .. }))
    {
        // One that reads `round` as a number has its rounds taken one by one.
        for measure in [battle.measure.clone(), Expr::Name(Name::Round)] {
            let unlimited = Battle { rounds: None, measure, ..battle.clone() };
            let found = playings(&unlimited).expect("the same ways");
            expect_means(&Case { battle: Some(unlimited), ..case.clone() }, &found)?;
        }
        tally.battles.count("solved-without-a-last-round");
    }
    Ok(())
}

type Playing = (Vec<[u64; 2]>, Trial);

/// The playings that `optimal` comes to, with their odds, among those that have their first `drawn` draws in common.
fn played<'p>(playings: &[&'p Playing], drawn: usize) -> Vec<(BigRational, &'p Trial)> {
    let Some(&[size, _]) = playings[0].0.get(drawn) else { return vec![(BigInt::from(1).into(), &playings[0].1)] };
    let ways = (0..size).map(|value| {
        played(&Vec::from_iter(playings.iter().copied().filter(|own| own.0[drawn][1] == value)), drawn + 1)
    });
    if playings[0].1.choices.contains(&drawn) {
        return ways.min_by_key(|way| Reverse(mean(way, &|trial| trial.measure))).expect("passing is a way");
    }
    ways.flatten().map(|(odds, trial)| (odds / BigInt::from(size), trial)).collect()
}

fn mean(trials: &[(BigRational, &Trial)], read: &dyn Fn(&Trial) -> i64) -> BigRational {
    trials.iter().map(|(odds, trial)| odds * BigRational::new(read(trial).into(), ONE.into())).sum()
}

fn expect_means(case: &Case, playings: &[Playing]) -> Result<(), Fault> {
    let trials = played(&Vec::from_iter(playings), 0);
    let mean = |read: &dyn Fn(&Trial) -> i64| mean(&trials, read);
    let battle = case.battle.as_ref().expect("it is a battle's case");
    let side = battle.side(0);
    let wins = mean(&|trial| i64::from(matches!(trial.sight.answer, Answer::Ended { winner: Some(0), .. })) * ONE);
    let expectations = format!(
        "  expect odds(won({side})) = {wins}\n  expect mean({}) = {}\n",
        battle.measure,
        mean(&|trial| trial.measure)
    );
    let file =
        compare::compile(&compare::files(case).with("case.play", compare::play_text(case) + &expectations), true)?;
    let suite = Suite::new(file, ledger_sim::Engine::Interpreter).map_err(|error| Fault::Refused(error.to_string()))?;
    let differs = |failure: &Failure| Fault::Differs {
        engine: "the exact solver".to_owned(),
        call: 0,
        detail: failure.to_string(),
    };
    suite.run()[0].failures.first().map(differs).map_or(Ok(()), Err)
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
    expected: &Observation,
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
        Observation { units: engine.views(), ..engine.sight(Answer::Ended { winner, rounds: ending.rounds }, events) };
    let own = trials.world().state_hash();
    compare::difference(expected, &found, logging)
        .or_else(|| first_difference("hash", &[*hash.get_or_insert(own)], &[own]))
}

/// A study fails as its earliest failing trial does.
fn difference_in_counts(case: &Case, prepared: battle::Battle, trials: &[Trial]) -> Option<String> {
    let failure = trials.iter().map(|trial| &trial.sight.answer).find(|it| !matches!(it, Answer::Ended { .. }));
    match (failure, Sampling::new(case.seed, TRIALS).run(&[prepared], &())) {
        (None, Ok(tallies)) => {
            let counts = [lab::count(&case.catalog, trials), lab::read(&tallies[0].findings())];
            let [expected, found] = counts.map(Vec::from_iter);
            first_difference("count", &expected, &found)
        }
        (_, found) => first_difference("failure", &[failure], &[found.err().map(|it| answer_of(&it.1)).as_ref()]),
    }
}

fn note(sight: &Observation, tally: &mut Tally) {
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
