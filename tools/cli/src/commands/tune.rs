//! `ledger tune`.

use std::collections::BTreeMap;

use ledger_sim::{
    battle::Observer,
    study::{self, Axis, Findings, Fitted, Odds, Probe, ReportFindings, Setting, Tuned},
    wording::{counted, listed, percent},
};
use ledger_vm::Number;

use crate::{
    lab::{self, Aim, Goal, Lab, Outputs, Playing, Progress, Report, Study, reports, with_interval},
    options::LimitOptions,
    output::{BAD, BOLD, GOOD, plain, say},
    status::{Fault, Status},
};

/// Find the values of numbers at which sides win as often as you want, and reports have the means that you want
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledger tune battles.play --battle ambush --vary Soldier.Aim=40..100 --win squad=50%
  ledger tune battles.play --vary Soldier.Aim=40..100 --vary Brute.MaxHealth=5..30 --win squad=65% --report 'health left=6'

It exits with 1 if it finds no values in the ranges that give that.")]
pub struct Arguments {
    #[command(flatten)]
    playing: Playing,
    /// A number as `sim --vary` names it, and where to look; :STEP keeps to those values. Give it again for each other
    #[arg(long, value_name = "NAME=FROM..TO", required = true)]
    vary: Vec<Axis>,
    /// A side, and how often it should win. Give it again for each other
    #[arg(long, value_name = "SIDE=ODDS", value_parser = parse_win, required_unless_present = "report")]
    win: Vec<Aim>,
    /// The title of a `report` line, and the mean that it should have. Give it again for each other
    #[arg(long, value_name = "TITLE=MEAN", value_parser = parse_report)]
    report: Vec<Aim>,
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

impl Aim {
    fn wanted(&self) -> f64 {
        let (Self::Win { odds: wanted, .. } | Self::Report { mean: wanted, .. }) = *self;
        wanted
    }

    fn report<'f>(&self, findings: &'f Findings) -> Option<&'f ReportFindings> {
        findings.reports.iter().find(|own| matches!(self, Self::Report { report, .. } if *report == own.title))
    }

    /// The side's odds, or the report's mean with its interval.
    fn found(&self, findings: &Findings) -> Odds {
        let of_side = findings.sides.iter().find(|own| matches!(self, Self::Win { side, .. } if *side == own.name));
        let of_report =
            |own: &ReportFindings| Odds { odds: own.mean, low: own.low, high: own.high, count: None, exact: None };
        of_side
            .map(|own| own.wins.clone())
            .or(self.report(findings).map(of_report))
            .unwrap_or_else(|| Odds::sampled(0, 0))
    }

    /// Whom it is about, and what it wants.
    fn words(&self) -> [String; 2] {
        let number = |value: f64| Number::from_f64(value).unwrap_or_default();
        match self {
            Self::Win { side, odds } => [side.clone(), format!("{}%", number(odds * 100.0))],
            Self::Report { report, mean } => [format!("\"{report}\" a mean of"), number(*mean).to_string()],
        }
    }

    /// What was found, with its interval.
    fn in_full(&self, findings: &Findings) -> String {
        match self.report(findings) {
            Some(own) => format!("{} ({})", reports::shown(own, own.mean), reports::interval(own)),
            None => with_interval(&self.found(findings)),
        }
    }
}

enum Stop {
    Interrupted,
    Fault(Fault),
}

struct Tuner<'t> {
    arguments: &'t Arguments,
    lab: &'t Lab,
    aims: Vec<Aim>,
    progress: Progress,
    tried: BTreeMap<Vec<Number>, Findings>,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let axes = &arguments.vary;
    if let Some(twice) = axes.iter().enumerate().find(|&(at, axis)| axes[..at].iter().any(|own| own.knob == axis.knob))
    {
        return Err(Fault::usage(format!("--vary: {} is varied twice", twice.1.knob)));
    }
    let lab = arguments.playing.open(arguments.limits)?;
    lab.require_one_battle("tuning")?;
    arguments.outputs.check(&lab.inputs)?;
    let aims = [&arguments.win[..], &arguments.report].concat();
    let mut tuner = Tuner { arguments, lab: &lab, aims, progress: Progress::start(), tried: BTreeMap::new() };
    let goal = match tuner.search() {
        Ok(goal) => goal,
        Err(Stop::Interrupted) => tuner.goal(None, vec!["Interrupted before a value was found.".to_owned()]),
        Err(Stop::Fault(fault)) => return Err(fault),
    };
    let points = Vec::from_iter(tuner.tried.keys().map(|values| tuner.settings(values)));
    let (status, interrupted) = (Status::passed_if(goal.found), tuner.progress.finish());
    let report = Study::new(&lab, arguments.playing.seed, &points).report(tuner.tried.into_values(), interrupted);
    Ok(status.max(arguments.outputs.deliver(&Report { tune: Some(goal), ..report }, print)?))
}

impl Tuner<'_> {
    fn search(&mut self) -> Result<Goal, Stop> {
        let (axes, goals) = (&self.arguments.vary, Vec::from_iter(self.aims.iter().map(Aim::wanted)));
        if let ([axis], [goal]) = (&axes[..], &goals[..]) {
            let tuned = study::tune(axis, *goal, |value| Ok(self.sample(&[value])?.swap_remove(0)))?;
            return Ok(self.goal_of_one(axis, &tuned));
        }
        let fitted = study::fit(axes, &goals, |values| self.sample(values))?;
        Ok(self.goal_of_many(&fitted))
    }

    fn settings(&self, values: &[Number]) -> Vec<Setting> {
        self.arguments
            .vary
            .iter()
            .zip(values)
            .map(|(axis, &value)| Setting { knob: axis.knob.clone(), value })
            .collect()
    }

    fn sample(&mut self, values: &[Number]) -> Result<Vec<Odds>, Stop> {
        let findings = self.play(&self.settings(values)).map_err(Stop::Fault)?;
        let found = self.aims.iter().map(|aim| aim.found(&findings)).collect();
        self.tried.insert(values.to_vec(), findings);
        if self.progress.should_stop() { Err(Stop::Interrupted) } else { Ok(found) }
    }

    fn play(&self, settings: &[Setting]) -> Result<Findings, Fault> {
        let battles = self.lab.prepare(settings)?;
        for aim in &self.aims {
            let (flag, what, name, known) = match aim {
                Aim::Win { side, .. } => ("--win", "the battle has no side", side, battles[0].side_names()),
                Aim::Report { report, .. } => {
                    ("--report", "the battle has no report", report, battles[0].report_titles())
                }
            };
            if !known.contains(&name.as_str()) {
                return Err(lab::unknown(flag, what, name, known));
            }
        }
        self.progress.label(plain(listed(settings)).to_string());
        let tallies = self.arguments.playing.sampling().run(&battles, &self.progress);
        Ok(tallies.map_err(|(_, failure)| lab::failed(battles[0].title(), &lab::with(settings), &failure))?[0]
            .findings())
    }

    fn goal(&self, found: Option<&[Number]>, verdict: Vec<String>) -> Goal {
        let settings = self.settings(found.unwrap_or_default());
        Goal {
            aim: self.aims[0].clone(),
            goals: self.aims.clone(),
            values: settings.iter().map(|own| (own.knob.to_string(), own.value.to_f64())).collect(),
            found: found.is_some(),
            value: if let Some([only]) = found { Some(only.to_f64()) } else { None },
            low: None,
            high: None,
            verdict,
        }
    }

    fn goal_of_one(&self, Axis { knob, low, high, .. }: &Axis, tuned: &Tuned) -> Goal {
        let (aim, findings) = (&self.aims[0], |probe: &Probe| &self.tried[&[probe.value][..]]);
        let [whom, wanted] = aim.words();
        let [reaches, jumps, are] = match aim {
            Aim::Win { .. } => ["odds reach", "odds jump", "they are"],
            Aim::Report { .. } => ["mean reaches", "mean jumps", "it is"],
        };
        let at = |probe: &Probe| {
            let report = aim.report(findings(probe));
            format!(
                "{} at {}",
                report.map_or_else(|| percent(probe.odds.odds, 1), |own| reports::shown(own, own.mean)),
                probe.value
            )
        };
        let none = format!("No value of {knob} from {low} to {high} gives {whom} {wanted}.");
        match tuned {
            Tuned::Found { best, between: [low, high] } => {
                let verdict = vec![
                    format!("{knob} = {} gives {whom} {}.", best.value, aim.in_full(findings(best))),
                    format!(
                        "With 95% confidence, the {reaches} {wanted} between {} and {}: {are} {} and {}.",
                        low.value,
                        high.value,
                        at(low),
                        at(high)
                    ),
                ];
                let [low, high] = [low, high].map(|probe| Some(probe.value.to_f64()));
                Goal { low, high, ..self.goal(Some(&[best.value]), verdict) }
            }
            Tuned::Jumps([low, high]) => {
                self.goal(None, vec![none, format!("The {jumps} from {} to {}.", at(low), at(high))])
            }
            Tuned::OutOfReach(nearest) => self.goal(
                None,
                vec![none, format!("The nearest is {} at {}.", aim.in_full(findings(nearest)), nearest.value)],
            ),
        }
    }

    fn goal_of_many(&self, Fitted { values, met }: &Fitted) -> Goal {
        let is_found = met.iter().all(|&is_met| is_met);
        let at = listed(self.settings(values).iter().map(|own| format!("{} = {}", own.knob, own.value)));
        let first = match is_found {
            true => format!("Every goal is met at {at}."),
            false => format!("Nothing that was tried meets every goal. The nearest is {at}."),
        };
        let each = self.aims.iter().zip(met).map(|(aim, is_met)| {
            let ([whom, wanted], found) = (aim.words(), aim.in_full(&self.tried[values]));
            format!("That gives {whom} {found}, {} {wanted}.", if *is_met { "for a goal of" } else { "which misses" })
        });
        self.goal(is_found.then_some(values), [first].into_iter().chain(each).collect())
    }
}

fn print(report: &Report) {
    for battle in &report.battles {
        say!("{BOLD}battle \"{}\"{BOLD:#}", plain(&battle.title));
        match report.knobs.len() {
            1 => lab::print_sweep(report, battle),
            _ => say!("{}; {} tried", battle.method(report.seed), counted(battle.points.len(), "setting")),
        }
        lab::print_cautions(&report.file, &battle.common_cautions());
    }
    if let Some((goal, (first, rest))) = report.tune.as_ref().and_then(|goal| Some((goal, goal.verdict.split_first()?)))
    {
        let style = if goal.found { GOOD } else { BAD };
        say!("\n{style}{}{style:#}", plain(first));
        rest.iter().for_each(|sentence| say!("{}", plain(sentence)));
    }
}
