//! `ledger sim`.

use ledger_sim::{
    battle::{Battle, Unsolved},
    study::{self, Axis, Findings, ReplayedRound, Setting, Shard},
    wording::{counted, listed},
};
use rayon::prelude::*;
use serde_json::json;

use crate::{
    json,
    lab::{self, Lab, Outputs, Playing, Progress, Study, shards::Part},
    output::{BOLD, DIM, plain, say},
    status::{Fault, Status},
};

/// Play battles many times: who wins, how often, and why
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger sim battles.play --battle ambush --trials 1000000
  ledger sim battles.play --battle ambush --replay 412
  ledger sim battles.play --vary Soldier.Aim=60..90:5 --html aim.html")]
pub struct Arguments {
    #[command(flatten)]
    playing: Playing,
    /// Sweep an archetype's base or a const: Soldier.Aim=60..90:5, or Bonus=1,2,5. Twice gives a grid
    #[arg(long, value_name = "NAME=FROM..TO:STEP")]
    vary: Vec<Axis>,
    /// Solve for the true odds, as fractions, if the battle is small enough
    #[arg(long, conflicts_with_all = ["trials", "precision", "replay", "shard"])]
    exact: bool,
    /// Tell this trial blow by blow
    #[arg(long, value_name = "K", conflicts_with_all = ["csv", "html"])]
    replay: Option<u64>,
    /// Play only part I of N, and print it for `ledger merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["replay", "precision", "csv", "html"])]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let points = study::grid(&arguments.vary).map_err(|message| Fault::usage(format!("--vary: {message}")))?;
    let lab = arguments.playing.open()?;
    arguments.outputs.check(&lab.inputs)?;
    if let Some(trial) = arguments.replay {
        return replay(arguments, &lab, &points, trial);
    }
    let prepared = prepare(&lab, &points)?;
    let study = Study::new(&lab, arguments.playing.seed, &points);
    let settings_of = |at: usize| &points[at / study.titles.len()][..];

    if arguments.exact {
        let findings = solve(&prepared).map_err(|(at, why)| unsolved(prepared[at].title(), settings_of(at), why))?;
        return arguments.outputs.deliver_study(&study.report(findings, false));
    }

    let mut sampling = arguments.playing.sampling();
    let all_trials = sampling.trials.end - 1;
    if let Some(shard) = arguments.shard {
        sampling.trials = shard.trials(all_trials);
    }
    let progress = Progress::start();
    let tallies = sampling.run(&prepared, &progress);
    let interrupted = progress.finish();
    let tallies = tallies.map_err(|(at, failure)| lab::failed(prepared[at].title(), settings_of(at), &failure))?;
    let Some(shard) = arguments.shard else {
        return arguments.outputs.deliver_study(&study.report_tallies(&tallies, interrupted));
    };
    Part::new(&lab, shard, all_trials, study, tallies, interrupted).print();
    Ok(if interrupted { Status::Interrupted } else { Status::Passed })
}

/// Each battle at the first setting, then each at the second, and so on.
fn prepare(lab: &Lab, points: &[Vec<Setting>]) -> Result<Vec<Battle>, Fault> {
    points.iter().try_fold(Vec::new(), |mut battles, settings| {
        battles.extend(lab.prepare(settings)?);
        Ok(battles)
    })
}

/// Stops within a round of the threads at the first battle that has no answer, and gives its index.
fn solve(battles: &[Battle]) -> Result<Vec<Findings>, (usize, Unsolved)> {
    let mut all = Vec::new();
    for round in battles.chunks(rayon::current_num_threads()) {
        for solved in round.par_iter().map(Battle::exact_findings).collect::<Vec<_>>() {
            all.push(solved.map_err(|why| (all.len(), why))?);
        }
    }
    Ok(all)
}

fn unsolved(title: &str, settings: &[Setting], why: Unsolved) -> Fault {
    match why {
        Unsolved::Failed(failure) => lab::failed(title, settings, &failure),
        Unsolved::TooWide => Fault::content(format!(
            "battle \"{}\" is TooWide{}: it can go too many ways to count, or can overrun\n\
             hint: leave out --exact and sample it, to any --precision",
            plain(title),
            lab::with(settings)
        )),
    }
}

fn replay(arguments: &Arguments, lab: &Lab, points: &[Vec<Setting>], trial: u64) -> Result<Status, Fault> {
    lab.require_one_battle("--replay")?;
    let [settings] = points else {
        return Err(Fault::usage("--replay needs one setting, such as --vary Soldier.Aim=70"));
    };
    let (battle, seed) = (&lab.prepare(settings)?[0], arguments.playing.seed);
    let replay = if arguments.outputs.json {
        let mut rounds = Vec::new();
        let replay = battle.replay(seed, trial, |round| rounds.push(round));
        json::print(&json!({
            "title": battle.title(),
            "seed": seed,
            "trial": trial,
            "winner": replay.winner,
            "rounds": replay.rounds,
            "survivors": replay.survivors,
            "log": rounds,
            "failure": replay.failure.as_deref().map(json::failure),
        }));
        replay
    } else {
        say!("{BOLD}battle \"{}\"{BOLD:#}\ntrial {trial}, seed {seed}", plain(battle.title()));
        let replay = battle.replay(seed, trial, print_round);
        if replay.failure.is_none() {
            let winner = plain(replay.winner.as_deref().unwrap_or("nobody"));
            let survivors = if replay.survivors.is_empty() { "none".to_owned() } else { listed(&replay.survivors) };
            say!("\n{BOLD}won by {winner} after {}{BOLD:#}", counted(replay.rounds, "round"));
            say!("survivors: {}", plain(survivors));
        }
        replay
    };
    replay.failure.map_or(Ok(Status::Passed), |failure| Err(lab::failed(battle.title(), settings, &failure)))
}

fn print_round(round: ReplayedRound) {
    let mut text = format!("\n{BOLD}round {}{BOLD:#}", round.round);
    for (first, rest) in round.moves.iter().filter_map(|events| events.split_first()) {
        text += &format!("\n  {}", plain(first));
        text.extend(rest.iter().map(|event| format!("\n    {DIM}{}{DIM:#}", plain(event))));
    }
    say!("{text}");
}
