//! `ledger sim`.

use ledger_sim::{
    battle::{Battle, Unsolved},
    study::{self, Axis, Findings, MOST_TRIALS, Passage, Setting, Shard},
    wording::listed,
};
use rayon::prelude::*;
use serde_json::json;

use crate::{
    json,
    lab::{self, Lab, Outputs, Playing, Progress, Study, film, markup, shards::Part},
    options::{self, LimitOptions},
    output::{BOLD, DIM, plain, say},
    status::{Fault, Status},
};

/// This many trials of a small battle take about as long as preparing it.
const QUICK_TRIALS: u64 = 200;
const DETAILED_TRIALS: u64 = 1_000;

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
    /// Sweep a const, Archetype.Stat, unit.Stat, Status.lasts or Table.Row.Column: Soldier.Aim=60..90:5, or Bonus=1,2,5. Twice gives a grid
    #[arg(long, value_name = "NAME=FROM..TO:STEP")]
    vary: Vec<Axis>,
    /// Solve for the true odds, as fractions, if the battle is small enough
    #[arg(long, conflicts_with_all = ["trials", "precision", "replay", "shard"])]
    exact: bool,
    /// With --exact, give sure bounds on the odds of a battle that is too wide
    #[arg(long, requires = "exact")]
    bounds: bool,
    /// Measure damage, healing, statuses and pools in the first N trials [default: 1000; in a sweep, 0]
    #[arg(long, value_name = "N", value_parser = parse_detail, conflicts_with_all = ["exact", "replay"])]
    detail: Option<u64>,
    /// Tell this trial blow by blow; with --html, on a page that steps through it
    #[arg(long, value_name = "K", conflicts_with = "csv")]
    replay: Option<u64>,
    /// Play only part I of N, and print it for `ledger merge`
    #[arg(long, value_name = "I/N", conflicts_with_all = ["replay", "precision", "csv", "html"])]
    shard: Option<Shard>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    limits: LimitOptions,
}

fn parse_detail(text: &str) -> Result<u64, String> {
    if text == "0" { Ok(0) } else { options::parse_count(text, MOST_TRIALS) }
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let points = study::grid(&arguments.vary).map_err(|message| Fault::usage(format!("--vary: {message}")))?;
    let lab = arguments.playing.open(arguments.limits)?;
    arguments.outputs.check(&lab.inputs)?;
    if let Some(trial) = arguments.replay {
        return replay(arguments, &lab, &points, trial);
    }
    // A bad setting is found before the long work, unless finding it would take about as long.
    if points.len() > 1 && arguments.playing.sampling().trials.end > QUICK_TRIALS {
        points.iter().try_for_each(|settings| lab.prepare(settings).map(drop))?;
    }
    let study = Study::new(&lab, arguments.playing.seed, &points);
    if arguments.exact {
        return arguments.outputs.deliver_study(&study.report(solve(&lab, &points, arguments.bounds)?, false));
    }

    let mut sampling = arguments.playing.sampling();
    sampling.detailed = arguments.detail.unwrap_or(if points.len() == 1 { DETAILED_TRIALS } else { 0 });
    let all_trials = sampling.trials.end - 1;
    if let Some(shard) = arguments.shard {
        sampling.trials = shard.trials(all_trials);
    }
    let progress = Progress::start();
    let failed =
        |at: usize, battle: &Battle, failure: Box<_>| lab::failed(battle.title(), &lab::with(&points[at]), &failure);
    let tallies = sampling.sweep([points.len(), study.titles.len()], |at| lab.prepare(&points[at]), failed, &progress);
    let (interrupted, tallies) = (progress.finish(), tallies?);
    let is_filmed =
        sampling.trials.contains(&1) && !interrupted && (arguments.outputs.wants_page() || arguments.shard.is_some());
    let films = match &points[..] {
        [settings] if is_filmed => lab.prepare(settings)?.iter().map(|battle| battle.film(sampling.seed, 1)).collect(),
        _ => Vec::new(),
    };
    // The study has its own copy, and the report of a large sweep can use the room.
    drop(points);
    let Some(shard) = arguments.shard else {
        return arguments.outputs.deliver_study(&study.report_tallies(tallies, interrupted).with_films(films));
    };
    let mut part = Part::new(&lab, shard, [all_trials, sampling.detailed], study, tallies, interrupted);
    part.films = films;
    part.print();
    Ok(if interrupted { Status::Interrupted } else { Status::Passed })
}

/// Each battle at the first setting, then each at the second, and so on. It stops within a round of the threads at the
/// first that has no answer.
fn solve(lab: &Lab, points: &[Vec<Setting>], may_bound: bool) -> Result<Vec<Findings>, Fault> {
    let (mut all, threads) = (Vec::new(), rayon::current_num_threads());
    for points in points.chunks(threads) {
        let mut battles = Vec::new();
        for settings in points {
            battles.extend(lab.prepare(settings)?.into_iter().map(|battle| (battle, settings)));
        }
        for round in battles.chunks(threads) {
            let solve = |(battle, settings): &(Battle, &Vec<_>)| {
                let findings = match battle.exact_findings() {
                    Err(Unsolved::TooWide(_)) if may_bound => battle.bounded_findings(),
                    findings => findings,
                };
                findings
                    .map_err(|why| lab::unsolved(battle, &lab::with(settings), ", and --bounds gives sure bounds", why))
            };
            for solved in round.par_iter().map(solve).collect::<Vec<_>>() {
                all.push(solved?);
            }
        }
    }
    Ok(all)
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
        let mut heading = String::new();
        let replay = battle.story(seed, trial, |passage| print_passage(passage, &mut heading));
        if replay.failure.is_none() {
            let survivors = if replay.survivors.is_empty() { "none".to_owned() } else { listed(&replay.survivors) };
            say!("\n{BOLD}{}{BOLD:#}", plain(replay.verdict()));
            say!("survivors: {}", plain(survivors));
        }
        replay
    };
    arguments.outputs.write_page(|| {
        let method = format!("trial {trial}, seed {seed}{}", lab::with(settings));
        let section = markup::section([battle.title(), &method, ""], film::card(&battle.film(seed, trial), 0));
        markup::page(battle.title(), &lab.file_name(), false, section)
    })?;
    replay
        .failure
        .map_or(Ok(Status::Passed), |failure| Err(lab::failed(battle.title(), &lab::with(settings), &failure)))
}

fn print_passage(Passage { heading, head, details }: Passage, latest_heading: &mut String) {
    let mut text = if heading == *latest_heading { String::new() } else { format!("\n{BOLD}{heading}{BOLD:#}\n") };
    text += &format!("  {}", plain(head));
    text.extend(details.iter().map(|event| format!("\n    {DIM}{}{DIM:#}", plain(event))));
    say!("{text}");
    *latest_heading = heading;
}
