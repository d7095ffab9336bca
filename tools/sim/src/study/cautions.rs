//! What may mislead in a study's numbers.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Odds, tally::LineTally, tally::Tally};
use crate::wording::{listed, percent};

/// Something to know before the odds are trusted. It is also JSON, so no field may be renamed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Caution {
    /// `never-fired`, `never-used`, `first-mover` or `cut-off`.
    pub kind: &'static str,
    /// What was seen.
    pub message: String,
    /// What to do about it.
    pub hint: &'static str,
    /// The line of the play file that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The text of its plan line, or its abilities.
    #[serde(skip)]
    pub subject: String,
}

impl Caution {
    /// Whether it is about the same, though its shares and its line's number may differ.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.kind, &self.subject) == (other.kind, &other.subject)
    }
}

/// Those that the ends of battles are enough for. `cut_off` is the share that their `rounds` ended.
pub(super) fn of_ends<'s>(
    sides: impl Iterator<Item = (&'s str, &'s Odds)> + Clone,
    first_in_mirror: Option<&str>,
    cut_off: f64,
) -> Vec<Caution> {
    let first = sides.clone().find(|side| Some(side.0) == first_in_mirror);
    let is_ahead = |first: &(&str, &Odds)| sides.clone().all(|own| own.0 == first.0 || own.1.high < first.1.low);
    let mirror = first.filter(is_ahead).map(|(name, wins)| Caution {
        kind: "first-mover",
        message: format!("the sides have the same units, yet {name} moves first and wins {}", percent(wins.odds, 1)),
        hint: "`order shuffled` takes that edge away",
        line: None,
        subject: String::new(),
    });
    let cut_off = (cut_off > 0.0).then(|| Caution {
        kind: "cut-off",
        message: format!("{} of the battles were cut off by `rounds`, with nobody the winner", percent(cut_off, 1)),
        hint: "raise `rounds` to see how they end",
        line: None,
        subject: String::new(),
    });
    mirror.into_iter().chain(cut_off).collect()
}

impl Tally {
    /// The written lines that never fired. One in a `for` is many, and has fired if any has.
    fn unfired(&self) -> Vec<Vec<(usize, &LineTally)>> {
        let mut written = BTreeMap::<u32, Vec<(usize, &LineTally)>>::new();
        self.lines.iter().enumerate().for_each(|own| written.entry(own.1.number).or_default().push(own));
        written.into_values().filter(|lines| lines.iter().all(|own| own.1.fired == 0)).collect()
    }

    pub(super) fn idle_lines(&self) -> Vec<Caution> {
        self.unfired().iter().map(|lines| self.never_fired(lines)).collect()
    }

    /// The plan lines that never fired, and the other abilities that were never used.
    pub(super) fn idle_rules(&self) -> Vec<Caution> {
        let (mut cautions, unfired) = (self.idle_lines(), self.unfired());
        let is_told = |name: &String| unfired.iter().flatten().any(|own| own.1.ability.as_ref() == Some(name));
        let unused = self.sources.iter().filter(|own| own.is_granted && own.uses == 0 && !is_told(&own.name));
        let names = Vec::from_iter(unused.map(|own| &own.name));
        cautions.extend((!names.is_empty()).then(|| Caution {
            kind: "never-used",
            message: format!("{} {} never used", listed(&names), if names.len() == 1 { "was" } else { "were" }),
            hint: "the odds say nothing of an ability until a plan uses it",
            subject: listed(&names),
            line: None,
        }));
        cautions
    }

    fn never_fired(&self, lines: &[(usize, &LineTally)]) -> Caution {
        let mut misses = BTreeMap::<&str, u128>::new();
        for (refusal, count) in lines.iter().flat_map(|own| self.detail.misses(own.0)) {
            *misses.entry(refusal).or_default() += count;
        }
        let (was_false, tries) = (misses.remove("").is_some(), misses.values().sum::<u128>());
        let (why, hint) = match misses.into_iter().max_by_key(|own| own.1) {
            Some((refusal, count)) => {
                let when = if was_false { "when its `if` held, " } else { "" };
                let how_often = if count == tries {
                    "always".to_owned()
                } else {
                    format!("most often ({})", percent(count as f64 / tries as f64, 0))
                };
                (
                    format!(": {when}it was refused, {how_often} as {refusal}"),
                    "mend what refuses it, or move it above the line that spends what it needs",
                )
            }
            None if was_false => (": its `if` never held".to_owned(), "loosen its condition"),
            None if self.detail.trials == 0 => (String::new(), "`ledger sim` says why, where it samples one setting"),
            None if lines[0].1.ability.is_none() => (String::new(), "no unit came to it with anything to do"),
            None => (
                ": no unit came to it".to_owned(),
                "see that a unit has this plan, and that the lines above leave it a turn",
            ),
        };
        let LineTally { number, text, .. } = lines[0].1;
        Caution {
            kind: "never-fired",
            message: format!("`{text}` never fired{why}"),
            hint,
            line: Some(*number),
            subject: text.clone(),
        }
    }
}
