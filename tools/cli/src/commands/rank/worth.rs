//! `ledger rank --add` and `--weights`: what one more thing, or one more point of a stat, is worth.

use ledger_compiler::internals::MakeEdit;
use ledger_sim::{
    battle::Battle,
    study::{Difference, Gauge, Sampling, Verdict},
    wording::listed,
};
use ledger_vm::{Number, format::Stat};
use serde::Serialize;

use super::Ranking;
use crate::{
    lab::{self, Document, Table, charts, markup, pairing, sheet, sheet::Sheet},
    output::{BOLD, plain, say},
    status::Fault,
};

/// The trials in which it is looked whether a plan uses what a thing grants.
const TRIALS_TO_SEE_USE: u64 = 200;

/// It is also the JSON that is printed, so no field may be renamed.
#[derive(Serialize)]
pub(super) struct Worths {
    file: String,
    battle: String,
    seed: u64,
    method: String,
    interrupted: bool,
    /// Who gets each.
    to: String,
    /// What they are worth in, such as `the odds of squad`.
    measure: String,
    /// The stats that weren't measured, since a step sets them after the `make`.
    set_anew: Vec<String>,
    /// The best first.
    worths: Vec<Worth>,
    #[serde(skip)]
    is_odds: bool,
    #[serde(skip)]
    is_of_winner: bool,
}

#[derive(Serialize)]
struct Worth {
    /// The thing or the stat.
    name: String,
    /// For a stat, how much was added.
    #[serde(skip_serializing_if = "Option::is_none")]
    added: Option<f64>,
    /// The change for one thing, or for one point.
    worth: f64,
    #[serde(flatten)]
    difference: Difference,
    verdict: Verdict,
    /// Whether it is a thing with abilities, none of which was ever used.
    unused: bool,
}

impl Ranking<'_> {
    pub(super) fn additions(mut self) -> Result<Worths, Fault> {
        let (things, to) =
            (self.archetypes("--add", &self.arguments.add, true)?, self.arguments.to.clone().unwrap_or_default());
        let (unit, zone) = to.split_once('.').map_or((&*to, None), |(unit, zone)| (unit, Some(zone.to_owned())));
        let zones = Vec::from_iter(self.lab.bundle.catalog().zones.iter().map(|own| own.name.as_str()));
        if let Some(zone) = zone.as_deref().filter(|zone| !zones.contains(zone)) {
            return Err(lab::unknown("--to", "the catalog has no zone", zone, zones));
        }
        let is_side = self.battle.side_names().contains(&unit) && self.lab.makes(unit);
        let gauge = self.gauge(if is_side { unit.to_owned() } else { self.fighter("--to", unit)?.side })?;
        let mut worths = Vec::new();
        for thing in things {
            let with = format!(" with {thing} added");
            let after = self.lab.edited(&[(unit.to_owned(), MakeEdit::Add(thing.clone(), zone.clone()))], &with)?;
            for (_, difference) in
                self.pairing.differences([(self.battle, ""), (&after, &with)], std::slice::from_ref(&gauge))?
            {
                worths.push(Worth { unused: self.is_unused(&thing, &after), ..Worth::new(&thing, difference, 1) });
            }
        }
        Ok(self.worths(to, &gauge, worths))
    }

    fn is_unused(&self, thing: &str, battle: &Battle) -> bool {
        let catalog = self.lab.bundle.catalog();
        let granted = catalog
            .archetypes
            .iter()
            .position(|own| own.name == thing)
            .into_iter()
            .flat_map(|own| catalog.grants_of(own));
        let granted = Vec::from_iter(granted.map(|own| &catalog.abilities[usize::from(own)].name));
        let trials = TRIALS_TO_SEE_USE.min(self.pairing.sampling.trials.end - 1);
        let play = || Sampling::new(self.pairing.sampling.seed, trials).run(std::slice::from_ref(battle), &());
        !granted.is_empty()
            && play().is_ok_and(|own| own[0].findings().abilities.iter().all(|own| !granted.contains(&&own.name)))
    }

    pub(super) fn weights(mut self) -> Result<Worths, Fault> {
        let first_side = self.made().next().map(|own| own.side.clone());
        let units: Vec<_> = match (&self.arguments.to, &self.arguments.units[..]) {
            (Some(side), _) if self.made().any(|own| own.side == *side) => {
                self.made().filter(|own| own.side == *side).cloned().collect()
            }
            (Some(unit), _) => vec![self.fighter("--to", unit)?],
            (None, [unit]) => vec![self.fighter("--as", unit)?],
            (None, [_, _, ..]) => return Err(Fault::usage("--weights: name one unit or one side, with --to")),
            (None, []) => self.made().filter(|own| Some(&own.side) == first_side.as_ref()).cloned().collect(),
        };
        let side = units
            .first()
            .ok_or_else(|| Fault::usage("--weights: the battle has no `make` line for a fighter"))?
            .side
            .clone();
        let (gauge, points, mut worths) = (self.gauge(side)?, self.arguments.points, Vec::new());
        let mut set_anew = Vec::new();
        for (at, stat) in self.lab.bundle.catalog().stats.iter().enumerate() {
            if self.pairing.is_interrupted() {
                break;
            } else if units.iter().any(|own| self.lab.sets(&own.name, &stat.name).is_some()) {
                set_anew.push(stat.name.clone());
                continue;
            }
            let added = Number::from_raw(point_of(stat, units.iter().map(|own| own.stats[at])) * i64::from(points));
            let with = format!(" with {added} more {}", stat.name);
            let edits =
                Vec::from_iter(units.iter().map(|own| (own.name.clone(), MakeEdit::Raise(stat.name.clone(), added))));
            let after = self.lab.edited(&edits, &with)?;
            for (_, difference) in
                self.pairing.differences([(self.battle, ""), (&after, &with)], std::slice::from_ref(&gauge))?
            {
                worths.push(Worth { added: Some(added.to_f64()), ..Worth::new(&stat.name, difference, points) });
            }
        }
        Ok(Worths { set_anew, ..self.worths(listed(units.iter().map(|own| &own.name)), &gauge, worths) })
    }

    fn gauge(&self, side: String) -> Result<Gauge, Fault> {
        let Some(title) = &self.arguments.report else { return Ok(Gauge::Wins(side)) };
        let missing = || lab::unknown("--report", "the battle has no report", title, self.battle.report_titles());
        Gauge::report(self.battle, title).ok_or_else(missing)
    }

    fn worths(self, to: String, gauge: &Gauge, mut worths: Vec<Worth>) -> Worths {
        worths.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let measure = match gauge {
            Gauge::Wins(side) => format!("the odds of {side}"),
            _ => format!("\"{}\"", self.arguments.report.as_deref().unwrap_or_default()),
        };
        let (seed, interrupted) = (self.arguments.playing.seed, self.pairing.is_interrupted());
        let (file, battle, method) = (self.lab.file_name(), self.battle.title().to_owned(), self.pairing.method(seed));
        Worths {
            file,
            battle,
            seed,
            method,
            interrupted,
            to,
            measure,
            set_anew: Vec::new(),
            worths,
            is_odds: gauge.is_odds(),
            is_of_winner: gauge.is_of_winner(),
        }
    }
}

/// One point, in ten-thousandths: 1, or 1% of a stat that is a share.
fn point_of(stat: &Stat, mut values: impl Iterator<Item = Number>) -> i64 {
    let one = Number::ONE.raw();
    let is_share =
        stat.max.is_some_and(|max| max <= one) || values.any(|own| own.raw() % one != 0 && own.raw().abs() < 2 * one);
    if is_share && !stat.whole { one / 100 } else { one }
}

impl Worth {
    fn new(name: &str, difference: Difference, points: u32) -> Self {
        let (worth, verdict) = (difference.change / f64::from(points), difference.verdict());
        Self { name: name.to_owned(), added: None, worth, difference, verdict, unused: false }
    }

    fn label(&self) -> String {
        self.added.map_or_else(|| self.name.clone(), |added| format!("{} +{added}", self.name))
    }
}

impl Worths {
    /// A catalog's stats are many, and most mean nothing to one battle.
    fn shown(&self) -> impl Iterator<Item = &Worth> {
        self.worths.iter().filter(|own| own.added.is_none() || own.verdict != Verdict::Same)
    }

    fn table(&self) -> Table {
        let row = |own: &Worth| {
            let remark = match own.verdict {
                _ if own.unused => "no plan uses it",
                Verdict::Same => "no effect",
                Verdict::Noise => "only noise",
                Verdict::Down if own.added.is_none() && self.is_of_winner => "never worth taking",
                _ => "",
            };
            let each = own.worth * if self.is_odds { 100.0 } else { 1.0 };
            let each = if own.worth == own.difference.change { String::new() } else { format!("{each:+.4}") };
            let [before, after, change, sureness] = pairing::cells(&own.difference, self.is_odds);
            vec![own.label(), before, after, change, sureness, each, remark.to_owned()]
        };
        let sureness = pairing::sureness(self.worths.iter().map(|own| &own.difference));
        Table::new(
            "What each is worth",
            &["<added", "before", "after", "change", sureness, "a point", "<"],
            self.shown().map(row),
        )
    }

    fn sentences(&self) -> Vec<String> {
        let idle = listed(
            self.worths.iter().filter(|own| own.added.is_some() && own.verdict == Verdict::Same).map(|own| &own.name),
        );
        let is_foregone = self.is_odds && self.worths.iter().any(|own| !(0.01..0.99).contains(&own.difference.before));
        let mut sentences = vec![format!("Each is given to {}, and measured by {}.", self.to, self.measure)];
        sentences.extend((!idle.is_empty()).then(|| format!("These made no difference: {idle}.")));
        let set_anew = listed(&self.set_anew);
        sentences.extend(
            (!set_anew.is_empty())
                .then(|| format!("These are left out, since a step sets them after the `make`: {set_anew}.")),
        );
        sentences.extend(is_foregone.then(|| {
            "Those odds hardly move when the end is all but certain: try a closer battle, or --report.".to_owned()
        }));
        sentences
    }
}

pub(super) fn print(worths: &Worths) {
    say!("{BOLD}battle \"{}\"{BOLD:#}\n{}", plain(&worths.battle), worths.method);
    worths.table().print();
    say!();
    worths.sentences().iter().for_each(|sentence| say!("{}", plain(sentence)));
    lab::print_end(worths.interrupted);
}

impl Document for Worths {
    fn is_interrupted(&self) -> bool {
        self.interrupted
    }

    fn rows(&self, sheet: &mut Sheet) {
        sheet.row([&["name", "added", "worth"][..], &sheet::DIFFERENCE_COLUMNS].concat());
        for Worth { name, added, worth, difference, .. } in &self.worths {
            let first = [sheet::text(name), sheet::optional(*added), worth.to_string()];
            sheet.row(first.into_iter().chain(sheet::difference(difference)));
        }
    }

    fn html(&self) -> String {
        let rows = Vec::from_iter(self.shown().map(|own| pairing::plotted(own.label(), &own.difference)));
        let title = format!("The change in {}", self.measure);
        let chart = charts::intervals(&title, &rows, if self.is_odds { charts::percent_tick } else { charts::trimmed });
        let cards = markup::card("wide", &title, chart) + &self.table().card("wide");
        let section = markup::section([&self.battle, &self.method, &self.sentences().join(" ")], cards);
        markup::page(&self.battle, &self.file, self.interrupted, section)
    }
}
