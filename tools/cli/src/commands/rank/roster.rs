//! `ledger rank --roster`: each archetype against each other.

use ledger_compiler::internals::MakeEdit;
use ledger_sim::{
    battle::Fighter,
    study::{Caution, Fingerprint, Gauge},
    wording::percent,
};
use serde::Serialize;

use super::Ranking;
use crate::{
    lab::{self, Document, Table, charts, markup, sheet, sheet::Sheet},
    output::{BOLD, plain, say},
    status::Fault,
};

/// It is also the JSON that is printed, so no field may be renamed.
#[derive(Serialize)]
pub(super) struct League {
    file: String,
    battle: String,
    seed: u64,
    method: String,
    interrupted: bool,
    /// The strongest first.
    ratings: Vec<Rating>,
    cautions: Vec<Caution>,
}

#[derive(Serialize)]
struct Rating {
    name: String,
    /// Its mean score against the others.
    #[serde(flatten)]
    overall: Score,
    /// In the order of the ratings. It has none against itself, nor any that Ctrl-C came before.
    against: Vec<Option<Score>>,
}

/// The share of its fights that one wins, with its 95% interval. A fight that neither wins counts as half.
#[derive(Clone, Copy, Serialize)]
struct Score {
    score: f64,
    low: f64,
    high: f64,
}

impl Score {
    /// Of scores that are independent. What can go no further to one side adds nothing to the interval on that side.
    fn mean(all: &[Self]) -> Self {
        let count = all.len() as f64;
        let score = all.iter().map(|own| own.score).sum::<f64>() / count;
        let reach =
            |end: fn(&Self) -> f64| all.iter().map(|own| (end(own) - own.score).powi(2)).sum::<f64>().sqrt() / count;
        Self { score, low: score - reach(|own| own.low), high: score + reach(|own| own.high) }
    }
}

impl Ranking<'_> {
    pub(super) fn league(mut self) -> Result<League, Fault> {
        let names = self.archetypes("--roster", &self.arguments.roster, false)?;
        if names.len() < 2 {
            return Err(Fault::usage("--roster: list two archetypes or more, such as Knight,Archer"));
        }
        let units = match &self.arguments.units[..] {
            [] => self.made().cloned().collect(),
            given => given.iter().map(|name| self.fighter("--as", name)).collect::<Result<Vec<_>, _>>()?,
        };
        let (a, b) = match &units[..] {
            [a, b] if a.side != b.side => (a, b),
            _ => return Err(Fault::usage("--as: name two units that are on different sides, such as --as a,b")),
        };
        let (gauges, seed) =
            ([Gauge::Lead([a.side.clone(), b.side.clone()]), Gauge::Nobody], self.arguments.playing.seed);
        let (mut cautions, mut draws) = (self.check_roster(&names, a)?, Vec::new());
        let mut scores = vec![vec![None; names.len()]; names.len()];
        for (one, other) in (0..names.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            if self.pairing.is_interrupted() {
                break;
            }
            let version = |[first, second]: [&String; 2]| {
                let edits =
                    [(a, first), (b, second)].map(|(unit, own)| (unit.name.clone(), MakeEdit::Archetype(own.clone())));
                let with = format!(" with {first} as {} and {second} as {}", a.name, b.name);
                self.lab.edited(&edits, &with).map(|battle| (battle, with))
            };
            let mut pair = [&names[one], &names[other]];
            let (behind, ahead) = (version([pair[1], pair[0]])?, version(pair)?);
            // Each pair has draws of its own, so that a rating's errors are independent.
            pair.sort();
            self.pairing.sampling.seed = seed ^ Fingerprint::of(&pair.map(|name| name.as_bytes())).bits();
            if let [(_, lead), (_, nobody)] =
                &self.pairing.differences([(&behind.0, &behind.1), (&ahead.0, &ahead.1)], &gauges)?[..]
            {
                draws.push(nobody.before.midpoint(nobody.after));
                let [score, low, high] = [lead.change, lead.low, lead.high].map(|lead| 0.5 + lead / 4.0);
                scores[one][other] = Some(Score { score, low, high });
                scores[other][one] = Some(Score { score: 1.0 - score, low: 1.0 - high, high: 1.0 - low });
            }
        }
        let drawn = draws.iter().sum::<f64>() / draws.len().max(1) as f64;
        cautions.extend((drawn >= 0.05).then(|| Caution {
            kind: "undecided",
            message: format!("{} of the fights had no winner, which draws every rating toward 50%", percent(drawn, 1)),
            hint: "raise `rounds`, or see with `ledger sim` what the plans do",
            line: None,
            subject: String::new(),
        }));
        let played = scores.iter().map(|row| Vec::from_iter(row.iter().flatten().copied())).enumerate();
        let mut order = Vec::from_iter(played.filter(|own| !own.1.is_empty()).map(|(at, row)| (at, Score::mean(&row))));
        order.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let rating = |&(at, overall): &(usize, Score)| Rating {
            name: names[at].clone(),
            overall,
            against: order.iter().map(|other| scores[at][other.0]).collect(),
        };
        Ok(League {
            file: self.lab.file_name(),
            battle: self.battle.title().to_owned(),
            seed,
            method: self.pairing.method(seed),
            interrupted: self.pairing.is_interrupted(),
            ratings: order.iter().map(rating).collect(),
            cautions,
        })
    }

    /// Refuses an archetype that can't fight as this unit, and warns of one that has no plan.
    fn check_roster(&self, names: &[String], unit: &Fighter) -> Result<Vec<Caution>, Fault> {
        let mut cautions = Vec::new();
        for name in names {
            let with = format!(" with {name} as {}", unit.name);
            let battle = self.lab.edited(&[(unit.name.clone(), MakeEdit::Archetype(name.clone()))], &with)?;
            let lineup = battle.lineup().map_err(|failure| lab::failed(battle.title(), &with, &failure))?;
            let lifeless = || Fault::usage(format!("--roster: `{name}` starts with no life, so it can't be beaten"));
            let fighter = lineup.into_iter().find(|own| own.name == unit.name).ok_or_else(lifeless)?;
            cautions.extend((!fighter.has_plan).then(|| Caution {
                kind: "no-plan",
                message: format!("{name} has no plan, so it takes no turn"),
                hint: "give it one, or give an ancestor of the whole roster `random` or `best by`",
                line: None,
                subject: String::new(),
            }));
        }
        Ok(cautions)
    }
}

const MEANING: &str = "A rating is the share of fights won against the rest, both ways round; a draw counts as half.";

impl League {
    fn table(&self) -> Table {
        let row = |Rating { name, overall: Score { score, low, high }, .. }: &Rating| {
            let interval =
                if low < high { format!("{} to {}", percent(*low, 1), percent(*high, 1)) } else { String::new() };
            vec![name.clone(), percent(*score, 1), interval]
        };
        Table::new("Ratings", &["<archetype", "rating", "<95% interval"], self.ratings.iter().map(row))
    }

    /// Each one's name, and a cell for each of its scores.
    fn matrix(&self, name: fn(&str) -> String, cell: fn(f64) -> String) -> impl Iterator<Item = Vec<String>> {
        self.ratings.iter().map(move |own| {
            let cells = own.against.iter().map(|score| score.map(|own| cell(own.score)).unwrap_or_default());
            [name(&own.name)].into_iter().chain(cells).collect()
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.ratings.iter().map(|own| own.name.as_str())
    }
}

pub(super) fn print(league: &League) {
    say!("{BOLD}battle \"{}\"{BOLD:#}\n{}", plain(&league.battle), league.method);
    let heads = Vec::from_iter(["<wins against"].into_iter().chain(league.names()));
    Table::new("", &heads, league.matrix(str::to_owned, |score| percent(score, 1))).print();
    league.table().print();
    lab::print_cautions(&league.file, &league.cautions);
    say!("\n{MEANING}");
    lab::print_end(league.interrupted);
}

impl Document for League {
    fn is_interrupted(&self) -> bool {
        self.interrupted
    }

    fn rows(&self, sheet: &mut Sheet) {
        sheet.row(["archetype", "rating", "low", "high"].into_iter().chain(self.names()).map(sheet::text));
        for (Rating { overall, .. }, mut row) in
            self.ratings.iter().zip(self.matrix(sheet::text, |score| score.to_string()))
        {
            row.splice(1..1, [overall.score, overall.low, overall.high].map(|own| own.to_string()));
            sheet.row(row);
        }
    }

    fn html(&self) -> String {
        let cell = |score: f64| {
            let (heat, ink, score) =
                (charts::heat(score), charts::ink_on_heat(score), markup::escape(&percent(score, 0)));
            format!(r#"<span style="background:{heat};color:{ink}">{score}</span>"#)
        };
        let columns = Vec::from_iter([""].into_iter().chain(self.names()).map(|name| (name, "")));
        let matrix = markup::table(&columns, self.matrix(markup::escape, cell));
        let cards =
            markup::card("wide heat", "How often each row beats each column", matrix) + &self.table().card("wide");
        let section =
            markup::section([&self.battle, &self.method, MEANING], lab::cautions_card(&self.cautions) + &cards);
        markup::page(&self.battle, &self.file, self.interrupted, section)
    }
}
