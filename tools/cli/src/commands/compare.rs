//! `ledger compare`.

use std::path::PathBuf;

use ledger_sim::{
    study::{Caution, Difference, Gauge, Verdict},
    wording::{counted, listed, percent},
};
use serde::Serialize;

use crate::{
    lab::{
        self, Document, Lab, Outputs, Playing, Table, charts, markup,
        pairing::{self, Pairing},
        sheet::{self, Sheet},
    },
    options::{LimitOptions, ModOptions},
    output::{BAD, BOLD, GOOD, plain, say},
    status::{Fault, Status},
};

/// Play every battle under two sets of rules on the same seeds, and show what changed
#[derive(Debug, clap::Args)]
#[command(group(clap::ArgGroup::new("change").args(["mods", "against"]).required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  ledger compare battles.play --with tougher.ledger
  ledger compare battles.play --against ../main/battles.play --fail-over 3%

Before is the file without the mods, or the one after --against. After is the file with them.
With --fail-over, it exits with 1 if a side's odds have surely moved by more than that.")]
pub struct Arguments {
    #[command(flatten)]
    playing: Playing,
    /// The .play file of the earlier rules, whose battles are matched by title
    #[arg(long, value_name = "OTHER.play")]
    against: Option<PathBuf>,
    /// Fail if a side's odds have surely moved by more than this, such as 3%
    #[arg(long, value_name = "MARGIN", value_parser = parse_margin)]
    fail_over: Option<f64>,
    /// Solve both for the true differences, if the battles are small enough
    #[arg(long, conflicts_with_all = ["trials", "precision"])]
    exact: bool,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    limits: LimitOptions,
}

fn parse_margin(text: &str) -> Result<f64, &'static str> {
    // A bare 1 would be 100%, which nothing is past.
    lab::parse_share(text)
        .filter(|&margin| margin < 1.0 || text.contains('%'))
        .ok_or("write a margin from 0% to 100%, such as 3%")
}

/// It is also the JSON that is printed, so no field may be renamed.
#[derive(Serialize)]
struct Comparison {
    file: String,
    /// The two versions, in words.
    before: String,
    after: String,
    seed: u64,
    method: String,
    interrupted: bool,
    fail_over: Option<f64>,
    /// Whether no side's odds have surely moved by more than that.
    ok: bool,
    /// Those in who wins and then the rest, each with the sure ones first and by size.
    differences: Vec<Change>,
    /// What may mislead afterwards, and didn't before.
    cautions: Vec<Caution>,
    /// The titles of the battles that only one version has.
    only_before: Vec<String>,
    only_after: Vec<String>,
}

#[derive(Serialize)]
struct Change {
    battle: String,
    /// Two battles may have one title.
    #[serde(skip)]
    index: usize,
    /// `wins`, `nobody`, `rounds`, `life` or `report`.
    measure: &'static str,
    /// The side, or the report's title.
    of: Option<String>,
    #[serde(flatten)]
    difference: Difference,
    verdict: Verdict,
    /// Whether it is past `--fail-over`.
    fails: bool,
    #[serde(skip)]
    is_odds: bool,
    #[serde(skip)]
    is_of_winner: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    let Arguments { playing, against, fail_over, outputs, .. } = arguments;
    let mut after = playing.open(arguments.limits)?;
    let mut before =
        playing.open_other(against.as_ref().unwrap_or(&playing.file), ModOptions::default(), arguments.limits)?;
    outputs.check(&[&before.inputs[..], &after.inputs].concat())?;
    let mods = listed(playing.mods.mods.iter().map(|path| path.display()));
    let names = [
        against.as_ref().unwrap_or(&playing.file).display().to_string(),
        format!("{}{}{mods}", playing.file.display(), if mods.is_empty() { "" } else { " with " }),
    ];
    let [only_before, only_after] = match_up(&mut before, &mut after, playing.battle.is_some());
    if after.chosen.is_empty() {
        return Err(Fault::usage(format!("{} has no battle with the title of one in {}", names[0], names[1])));
    }
    let (mut pairing, mut differences) = (Pairing::new(playing.sampling(), arguments.exact), Vec::new());
    let mut cautions = Vec::new();
    let withs = names.each_ref().map(|name| format!(" in {name}"));
    for (index, (old, new)) in before.prepare(&[])?.iter().zip(&after.prepare(&[])?).enumerate() {
        let found = pairing.differences([(old, &withs[0]), (new, &withs[1])], &Gauge::all([old, new]))?;
        differences.extend(found.into_iter().map(|own| Change::new((index, new.title()), own, *fail_over)));
        let earlier = pairing.cautions(old);
        for mut caution in
            pairing.cautions(new).into_iter().filter(|own| !earlier.iter().any(|other| own.is_like(other)))
        {
            caution.message = format!("in \"{}\", {}", new.title(), caution.message);
            cautions.push(caution);
        }
    }
    differences.sort_by(|a, b| b.rank().partial_cmp(&a.rank()).unwrap_or(std::cmp::Ordering::Equal));
    let ([before, file_and_mods], ok) = (names, differences.iter().all(|own| !own.fails));
    let comparison = Comparison {
        file: after.file_name(),
        before,
        after: file_and_mods,
        seed: playing.seed,
        method: pairing.method(playing.seed),
        interrupted: pairing.is_interrupted(),
        fail_over: *fail_over,
        ok,
        differences,
        cautions,
        only_before,
        only_after,
    };
    drop(pairing);
    Ok(Status::passed_if(ok).max(outputs.deliver(&comparison, print)?))
}

/// Has both choose the battles that they share, in the same order, and gives the titles of the others.
fn match_up(before: &mut Lab, after: &mut Lab, is_picked: bool) -> [Vec<String>; 2] {
    let mut unmatched = Vec::from_iter(before.file.battles.iter().map(|own| own.play.title.clone()).enumerate());
    let mut only_after = Vec::new();
    for (at, title) in std::mem::take(&mut after.chosen).into_iter().map(|at| (at, &after.file.battles[at].play.title))
    {
        match unmatched.iter().position(|own| own.1 == *title) {
            Some(found) => {
                before.chosen.push(unmatched.remove(found).0);
                after.chosen.push(at);
            }
            None => only_after.push(title.clone()),
        }
    }
    [unmatched.into_iter().map(|own| own.1).filter(|_| !is_picked).collect(), only_after]
}

impl Change {
    fn new((index, battle): (usize, &str), (gauge, difference): (Gauge, Difference), fail_over: Option<f64>) -> Self {
        let (is_odds, is_of_winner) = (gauge.is_odds(), gauge.is_of_winner());
        let (measure, of) = match gauge {
            Gauge::Wins(side) | Gauge::Lead([side, _]) => ("wins", Some(side)),
            Gauge::Nobody => ("nobody", None),
            Gauge::Rounds => ("rounds", None),
            Gauge::Life(side) => ("life", Some(side)),
            Gauge::Report(title, _) => ("report", Some(title)),
        };
        // An exact change of just the margin must pass, however the two were rounded.
        let fails =
            measure == "wins" && fail_over.is_some_and(|margin| difference.is_surely_past(margin * (1.0 + 1e-12)));
        Self {
            battle: battle.to_owned(),
            index,
            measure,
            of,
            verdict: difference.verdict(),
            difference,
            fails,
            is_odds,
            is_of_winner,
        }
    }

    /// Odds go by their change, and other means by the share of themselves that it is.
    fn rank(&self) -> (bool, bool, f64) {
        let Difference { before, after, change, .. } = self.difference;
        let scale = if self.is_odds { 1.0 } else { before.abs().max(after.abs()).max(f64::MIN_POSITIVE) };
        (self.is_of_winner, self.difference.is_surely_past(0.0), change.abs() / scale)
    }

    fn name(&self) -> String {
        match (self.measure, &self.of) {
            ("life", Some(side)) => format!("life left, {side}"),
            (measure, of) => of.clone().unwrap_or_else(|| measure.to_owned()),
        }
    }
}

impl Comparison {
    /// Those in who wins, or the others, but for what is the same.
    fn moved(&self, is_of_winner: bool) -> impl Iterator<Item = &Change> + Clone {
        self.differences.iter().filter(move |own| own.is_of_winner == is_of_winner && own.verdict != Verdict::Same)
    }

    fn tables(&self) -> [Table; 2] {
        [(true, "Who wins", "<side"), (false, "The rest", "<mean of")].map(|(is_of_winner, title, head)| {
            let row = |own: &Change| {
                let remark = if own.fails {
                    "too far"
                } else if own.verdict == Verdict::Noise {
                    "only noise"
                } else {
                    ""
                };
                [own.battle.clone(), own.name()]
                    .into_iter()
                    .chain(pairing::cells(&own.difference, own.is_odds))
                    .chain([remark.to_owned()])
                    .collect()
            };
            let sureness = pairing::sureness(self.differences.iter().map(|own| &own.difference));
            Table::new(
                title,
                &["<battle", head, "before", "after", "change", sureness, "<"],
                self.moved(is_of_winner).map(row),
            )
        })
    }

    /// The first is the answer.
    fn sentences(&self) -> Vec<String> {
        let battles = |is_counted: &dyn Fn(&Change) -> bool| {
            std::collections::BTreeSet::from_iter(
                self.differences.iter().filter(|own| is_counted(own)).map(|own| own.index),
            )
            .len()
        };
        let (all, touched) = (battles(&|_| true), battles(&|own| own.verdict != Verdict::Same));
        let moved = battles(&|own| own.is_of_winner && own.difference.is_surely_past(0.0));
        let mut sentences = Vec::from_iter(self.fail_over.map(|margin| {
            match (battles(&|own| own.fails), charts::percent_tick(margin)) {
                (0, margin) => format!("No side's odds have surely moved by more than {margin}."),
                (count, margin) => {
                    format!("In {}, a side's odds have surely moved by more than {margin}.", counted(count, "battle"))
                }
            }
        }));
        sentences.push(format!("The odds have surely moved in {moved} of {}.", counted(all, "battle")));
        sentences
            .extend((touched < all).then(|| format!("Nothing has changed in {}.", counted(all - touched, "battle"))));
        let of_sides = self.differences.iter().filter(|own| own.measure == "wins").map(|own| &own.difference);
        let widest = of_sides
            .filter(|own| self.fail_over.is_some_and(|margin| own.margin() > margin && !own.is_surely_past(margin)));
        sentences.extend(widest.map(Difference::margin).reduce(f64::max).map(|margin| {
            format!(
                "An interval reaches {} from its change, so a move past the margin may go unseen: raise --trials.",
                percent(margin, 1)
            )
        }));
        for (titles, which) in [(&self.only_before, &self.before), (&self.only_after, &self.after)] {
            let titles = listed(titles.iter().map(|title| format!("\"{title}\"")));
            sentences.extend((!titles.is_empty()).then(|| format!("Only {which} has {titles}.")));
        }
        sentences
    }
}

fn print(comparison: &Comparison) {
    let Comparison { before, after, method, .. } = comparison;
    say!("{BOLD}before{BOLD:#} {}\n{BOLD}after{BOLD:#}  {}\n{method}", plain(before), plain(after));
    comparison.tables().iter().for_each(Table::print);
    lab::print_cautions(&comparison.file, &comparison.cautions);
    let style = if comparison.ok { GOOD } else { BAD };
    for (at, sentence) in comparison.sentences().iter().map(plain).enumerate() {
        if at == 0 { say!("\n{style}{sentence}{style:#}") } else { say!("{sentence}") }
    }
    lab::print_end(comparison.interrupted);
}

impl Document for Comparison {
    fn is_interrupted(&self) -> bool {
        self.interrupted
    }

    fn rows(&self, sheet: &mut Sheet) {
        sheet.row([&["battle", "measure", "of"][..], &sheet::DIFFERENCE_COLUMNS].concat());
        for Change { battle, measure, of, difference, .. } in &self.differences {
            let names = [battle, *measure, of.as_deref().unwrap_or_default()].map(sheet::text);
            sheet.row(names.into_iter().chain(sheet::difference(difference)));
        }
    }

    fn html(&self) -> String {
        let rows = Vec::from_iter(
            self.moved(true).map(|own| pairing::plotted(format!("{}: {}", own.battle, own.name()), &own.difference)),
        );
        let chart = charts::intervals("How the odds of each side have moved", &rows, charts::percent_tick);
        let chart =
            if rows.is_empty() { String::new() } else { markup::card("wide", "How the odds have moved", chart) };
        let cards = self
            .tables()
            .iter()
            .fold(lab::cautions_card(&self.cautions) + &chart, |cards, table| cards + &table.card("wide"));
        let method = format!("Before: {}. After: {}. {}", self.before, self.after, self.method);
        let section = markup::section(["What changed", &method, &self.sentences().join(" ")], cards);
        markup::page("What changed", &self.file, self.interrupted, section)
    }
}
