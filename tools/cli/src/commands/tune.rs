//! `ledger tune`.

use std::collections::BTreeMap;

use ledger_sim::{
    battle::Observer,
    study::{self, Axis, Findings, Odds, Probe, ReportFindings, Setting, Tuned},
    wording::listed,
};
use ledger_vm::Number;

use crate::{
    lab::{self, Aim, Goal, Lab, Outputs, Playing, Progress, Report, Study, percent, reports, with_interval},
    options::LimitOptions,
    output::{BAD, BOLD, GOOD, plain, say},
    status::{Fault, Status},
};

/// Find the value of a number at which a side wins as often as you want, or a report has the mean that you want
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger tune battles.play --battle ambush --vary Soldier.Aim=40..100 --win squad=50%
  ledger tune battles.play --battle ambush --vary Soldier.Aim=40..100 --report 'health left=6'

It exits with 1 if no value in the range gives that.")]
pub struct Arguments {
    #[command(flatten)]
    playing: Playing,
    /// An archetype's base or a const, and where to look; :STEP keeps to those values
    #[arg(long, value_name = "NAME=FROM..TO")]
    vary: Axis,
    /// A side, and how often it should win
    #[arg(long, value_name = "SIDE=ODDS", value_parser = parse_win, required_unless_present = "report")]
    win: Option<Aim>,
    /// The title of a `report` line, and the mean that it should have
    #[arg(long, value_name = "TITLE=MEAN", value_parser = parse_report, conflicts_with = "win")]
    report: Option<Aim>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    limits: LimitOptions,
}

fn parse_win(text: &str) -> Result<Aim, &'static str> {
    let aim =
        |(side, odds): (&str, &str)| Some(Aim::Win { side: side.trim().to_owned(), odds: lab::parse_share(odds)? });
    text.split_once('=').and_then(aim).ok_or("write a side and odds from 0% to 100%, such as squad=50%")
}

fn parse_report(text: &str) -> Result<Aim, &'static str> {
    let aim = |(title, mean): (&str, &str)| {
        Some(Aim::Report { report: title.trim().to_owned(), mean: mean.trim().parse::<Number>().ok()?.to_f64() })
    };
    text.rsplit_once('=').and_then(aim).ok_or("write a report's title and a number, such as 'health left=6'")
}

impl Arguments {
    fn aim(&self) -> &Aim {
        self.win.as_ref().or(self.report.as_ref()).expect("one is required")
    }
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
    let (Aim::Win { odds: wanted, .. } | Aim::Report { mean: wanted, .. }) = *arguments.aim();
    let tuned = study::tune(&arguments.vary, wanted, |value| {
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
    let goal = goal(arguments, tuned.as_ref(), &tried);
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
    let battles = lab.prepare(settings)?;
    let (flag, kind, name, known) = match arguments.aim() {
        Aim::Win { side, .. } => ("--win", "side", side, battles[0].side_names()),
        Aim::Report { report, .. } => ("--report", "report", report, battles[0].report_titles()),
    };
    if !known.contains(&name.as_str()) {
        let known =
            if known.is_empty() { "it has none".to_owned() } else { format!("it has {}", plain(listed(known))) };
        return Err(Fault::usage(format!("{flag}: the battle has no {kind} named `{name}`; {known}")));
    }
    progress.label(plain(&settings[0]).to_string());
    let tallies = arguments.playing.sampling().run(&battles, progress);
    let findings = tallies.map_err(|(_, failure)| lab::failed(battles[0].title(), settings, &failure))?[0].findings();
    let odds = match arguments.aim() {
        Aim::Win { .. } => findings.sides.iter().find(|own| own.name == *name).map(|own| own.wins.clone()),
        Aim::Report { .. } => (findings.reports.iter().find(|own| own.title == *name)).map(|own| Odds {
            odds: own.mean,
            low: own.low,
            high: own.high,
            count: None,
            exact: None,
        }),
    };
    Ok((odds.unwrap_or_else(|| Odds::sampled(0, 0)), findings))
}

fn goal(arguments: &Arguments, tuned: Option<&Tuned>, tried: &BTreeMap<Number, Findings>) -> Goal {
    let (Axis { knob, low, high, .. }, aim) = (&arguments.vary, arguments.aim());
    let number = |value: f64| Number::from_f64(value).unwrap_or_default();
    let (whom, wanted, [reaches, jumps, are]) = match aim {
        Aim::Win { side, odds } => {
            (side.clone(), format!("{}%", number(odds * 100.0)), ["odds reach", "odds jump", "they are"])
        }
        Aim::Report { report, mean } => {
            (format!("\"{report}\" a mean of"), number(*mean).to_string(), ["mean reaches", "mean jumps", "it is"])
        }
    };
    let report_at = |probe: &Probe| {
        let is_it = |own: &&ReportFindings| matches!(aim, Aim::Report { report, .. } if *report == own.title);
        tried[&probe.value].reports.iter().find(is_it)
    };
    let in_full = |probe: &Probe| match report_at(probe) {
        Some(own) => format!("{} ({})", reports::shown(own, own.mean), reports::interval(own)),
        None => with_interval(&probe.odds),
    };
    let at = |probe: &Probe| {
        let shown = report_at(probe).map_or_else(|| percent(probe.odds.odds, 1), |own| reports::shown(own, own.mean));
        format!("{shown} at {}", probe.value)
    };
    let none = format!("No value of {knob} from {low} to {high} gives {whom} {wanted}.");
    let verdict = match tuned {
        Some(Tuned::Found { best, between: [low, high] }) => vec![
            format!("{knob} = {} gives {whom} {}.", best.value, in_full(best)),
            format!(
                "With 95% confidence, the {reaches} {wanted} between {} and {}: {are} {} and {}.",
                low.value,
                high.value,
                at(low),
                at(high)
            ),
        ],
        Some(Tuned::Jumps([low, high])) => vec![none, format!("The {jumps} from {} to {}.", at(low), at(high))],
        Some(Tuned::OutOfReach(nearest)) => {
            vec![none, format!("The nearest is {} at {}.", in_full(nearest), nearest.value)]
        }
        None => vec!["Interrupted before a value was found.".to_owned()],
    };
    let found = match tuned {
        Some(Tuned::Found { best, between: [low, high] }) => Some([best, low, high].map(|probe| probe.value.to_f64())),
        _ => None,
    };
    let [value, low, high] = found.map_or([None; 3], |found| found.map(Some));
    Goal { aim: aim.clone(), found: found.is_some(), value, low, high, verdict }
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
