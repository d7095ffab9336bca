//! `ledger tune`.

use std::collections::BTreeMap;

use ledger_sim::{
    battle::Observer,
    study::{self, Axis, Findings, Odds, Probe, Setting, Tuned},
    wording::listed,
};
use ledger_vm::Number;

use crate::{
    lab::{self, Goal, Lab, Outputs, Playing, Progress, Report, Study, percent, with_interval},
    options::LimitOptions,
    output::{BAD, BOLD, GOOD, plain, say},
    status::{Fault, Status},
};

/// Find the value of a number at which a side wins as often as you want
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  ledger tune battles.play --battle ambush --vary Soldier.Aim=40..100 --win squad=50%

It exits with 1 if no value in the range gives those odds.")]
pub struct Arguments {
    #[command(flatten)]
    playing: Playing,
    /// An archetype's base or a const, and where to look; :STEP keeps to those values
    #[arg(long, value_name = "NAME=FROM..TO")]
    vary: Axis,
    /// A side, and how often it should win
    #[arg(long, value_name = "SIDE=ODDS", value_parser = parse_win)]
    win: (String, f64),
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    limits: LimitOptions,
}

fn parse_win(text: &str) -> Result<(String, f64), &'static str> {
    let parts = text.split_once('=').and_then(|(side, odds)| Some((side.trim().to_owned(), lab::parse_share(odds)?)));
    parts.ok_or("write a side and odds from 0% to 100%, such as squad=50%")
}

enum Stop {
    Interrupted,
    Fault(Fault),
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let lab = arguments.playing.open(arguments.limits)?;
    lab.require_one_battle("tuning")?;
    arguments.outputs.check(&lab.inputs)?;
    let setting = |value| vec![Setting { knob: arguments.vary.knob.clone(), value }];

    let progress = Progress::start();
    let mut tried = BTreeMap::new();
    let tuned = study::tune(&arguments.vary, arguments.win.1, |value| {
        let (odds, findings) = sample(arguments, &lab, &setting(value), &progress).map_err(Stop::Fault)?;
        tried.insert(value, findings);
        if progress.should_stop() { Err(Stop::Interrupted) } else { Ok(odds) }
    });
    let interrupted = progress.finish();
    let tuned = match tuned {
        Ok(tuned) => Some(tuned),
        Err(Stop::Interrupted) => None,
        Err(Stop::Fault(fault)) => return Err(fault),
    };

    let points: Vec<_> = tried.keys().map(|&value| setting(value)).collect();
    let goal = goal(arguments, tuned.as_ref());
    let status = Status::passed_if(goal.found);
    let report = Study::new(&lab, arguments.playing.seed, &points).report(tried.into_values(), interrupted);
    Ok(status.max(arguments.outputs.deliver(&Report { tune: Some(goal), ..report }, print)?))
}

fn sample(
    arguments: &Arguments,
    lab: &Lab,
    settings: &[Setting],
    progress: &Progress,
) -> Result<(Odds, Findings), Fault> {
    let (battles, side) = (lab.prepare(settings)?, &arguments.win.0);
    let sides = battles[0].side_names();
    if !sides.contains(&side.as_str()) {
        let known = if sides.is_empty() { "it has none".to_owned() } else { format!("it has {}", listed(sides)) };
        return Err(Fault::usage(format!("--win: the battle has no side named `{side}`; {known}")));
    }
    progress.label(plain(&settings[0]).to_string());
    let tallies = arguments.playing.sampling().run(&battles, progress);
    let findings = tallies.map_err(|(_, failure)| lab::failed(battles[0].title(), settings, &failure))?[0].findings();
    let odds = findings.sides.iter().find(|own| own.name == *side).map(|own| own.wins.clone());
    Ok((odds.unwrap_or_else(|| Odds::sampled(0, 0)), findings))
}

fn goal(arguments: &Arguments, tuned: Option<&Tuned>) -> Goal {
    let (Axis { knob, low, high, .. }, (side, odds)) = (&arguments.vary, &arguments.win);
    let wanted = format!("{}%", Number::from_f64(odds * 100.0).unwrap_or_default());
    let none = format!("No value of {knob} from {low} to {high} gives {side} {wanted}.");
    let at = |probe: &Probe| format!("{} at {}", percent(probe.odds.odds, 1), probe.value);
    let verdict = match tuned {
        Some(Tuned::Found { best, between: [low, high] }) => vec![
            format!("{knob} = {} gives {side} {}.", best.value, with_interval(&best.odds)),
            format!(
                "With 95% confidence, the odds reach {wanted} between {} and {}: they are {} and {}.",
                low.value,
                high.value,
                at(low),
                at(high)
            ),
        ],
        Some(Tuned::Jumps([low, high])) => vec![none, format!("The odds jump from {} to {}.", at(low), at(high))],
        Some(Tuned::OutOfReach(nearest)) => {
            vec![none, format!("The nearest is {} at {}.", with_interval(&nearest.odds), nearest.value)]
        }
        None => vec!["Interrupted before a value was found.".to_owned()],
    };
    let found = match tuned {
        Some(Tuned::Found { best, between: [low, high] }) => Some([best, low, high].map(|probe| probe.value.to_f64())),
        _ => None,
    };
    let [value, low, high] = found.map_or([None; 3], |found| found.map(Some));
    Goal { side: side.clone(), odds: *odds, found: found.is_some(), value, low, high, verdict }
}

fn print(report: &Report) {
    for battle in &report.battles {
        say!("{BOLD}battle \"{}\"{BOLD:#}", plain(&battle.title));
        lab::print_sweep(report, battle);
    }
    if let Some((goal, (first, rest))) = report.tune.as_ref().and_then(|goal| Some((goal, goal.verdict.split_first()?)))
    {
        let style = if goal.found { GOOD } else { BAD };
        say!("\n{style}{}{style:#}", plain(first));
        rest.iter().for_each(|sentence| say!("{}", plain(sentence)));
    }
}
