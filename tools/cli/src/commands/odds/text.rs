//! The odds of expressions, for the terminal.

use std::ops::RangeInclusive;

use ledger_sim::{
    expressions::ExpressionOdds,
    outlook::{label, percent, ranges, trimmed},
};
use ledger_vm::{Fraction, Number};

use crate::output::{self, ACCENT, BOLD, DIM, LONGEST_FRACTION, plain, say};

/// A d100 still has a row for each face. More values than that are grouped into fewer rows.
const MOST_ROWS: usize = 101;
const GROUPED_ROWS: usize = 40;
const HEADS: [&str; 3] = ["odds", "at least", "at most"];

type Column<'c> = (&'c str, &'c ExpressionOdds);

pub(super) fn print(all: &[Column<'_>]) {
    let (conditions, numbers): (Vec<_>, Vec<_>) = all.iter().partition(|own| own.1.is_condition);
    if !numbers.is_empty() {
        print_numbers(&numbers);
    }
    let width = conditions.iter().map(|own| own.0.chars().count()).max().unwrap_or(0);
    for (at, (text, odds)) in conditions.into_iter().enumerate() {
        let (gap, holds) =
            (if at == 0 && !numbers.is_empty() { "\n" } else { "" }, odds.values.odds(|value| value != Number::ZERO));
        let exact = Some(holds.to_string()).filter(|text| text.len() <= LONGEST_FRACTION).unwrap_or_default();
        match odds.is_exact() {
            true => say!("{gap}{BOLD}{:<width$}{BOLD:#}  {:>7}  {DIM}{exact}{DIM:#}", plain(text), percent(&holds)),
            false => say!("{gap}{BOLD}{:<width$}{BOLD:#}  {}", plain(text), odds.bounds(holds)),
        }
    }
}

/// Each row's odds, then those of it or a higher one, and of it or a lower.
fn figures(odds: &ExpressionOdds, rows: &[RangeInclusive<Number>]) -> Vec<[Fraction; 3]> {
    let (mut at_least, mut at_most) = (&Fraction::ONE - &odds.left_out, Fraction::ZERO);
    let row = |range: &RangeInclusive<Number>| {
        let own = odds.values.odds(|value| range.contains(&value));
        let higher = &at_least - &own;
        at_most = &at_most + &own;
        [own, std::mem::replace(&mut at_least, higher), at_most.clone()]
    };
    rows.iter().map(row).collect()
}

/// The lines above a column's table.
fn summary((text, odds): Column<'_>) -> [String; 2] {
    let second = match odds.is_exact() {
        true => {
            let [mean, deviation] =
                [format!("{:.4}", odds.values.mean()), format!("{:.4}", odds.deviation())].map(trimmed);
            format!("mean {mean}, deviation {deviation}")
        }
        false => format!("not exact: each may be up to {:.4}% more", (odds.left_out.to_f64() * 1e6).ceil() / 1e4),
    };
    [plain(text).to_string(), second]
}

fn print_numbers(columns: &[Column<'_>]) {
    let mut values = Vec::from_iter(columns.iter().flat_map(|own| own.1.values.iter()).map(|own| own.0));
    values.sort_unstable();
    values.dedup();
    let most = if values.len() > MOST_ROWS { GROUPED_ROWS } else { MOST_ROWS };
    let (rows, bar) = (ranges(&values, most), [30, 12, 8][columns.len().min(3) - 1]);
    let figures = Vec::from_iter(columns.iter().map(|own| figures(own.1, &rows)));
    let highest = figures.iter().flatten().map(|own| own[0].to_f64()).fold(f64::MIN_POSITIVE, f64::max);
    let summaries = Vec::from_iter(columns.iter().copied().map(summary));
    let margin = rows.iter().map(|range| label(range).len()).max().unwrap_or(0);
    // Each cell comes with its length, which its styles aren't part of.
    let line = |first: &str, cell: &dyn Fn(usize) -> (String, usize)| {
        let padded = |at: usize| {
            let ((text, length), longest) =
                (cell(at), summaries[at].iter().map(|own| own.chars().count()).max().unwrap_or(0));
            format!("{text}{:1$}", "", if at + 1 < columns.len() { longest.max(bar + 27) + 4 - length } else { 0 })
        };
        say!("{first:>margin$}  {}", (0..columns.len()).map(padded).collect::<String>().trim_end());
    };
    line("", &|at| (format!("{BOLD}{}{BOLD:#}", summaries[at][0]), summaries[at][0].chars().count()));
    line("", &|at| (summaries[at][1].clone(), summaries[at][1].len()));
    say!();
    line("", &|_| (format!("{DIM}{:>7} {:bar$} {:>9}{:>9}{DIM:#}", HEADS[0], "", HEADS[1], HEADS[2]), bar + 27));
    for (row, range) in rows.iter().enumerate() {
        line(&label(range), &|at| {
            let [own, at_least, at_most] = &figures[at][row];
            if *own == Fraction::ZERO {
                return (String::new(), 0);
            }
            let filled = output::bar(own.to_f64() / highest, bar);
            (
                format!(
                    "{:>7} {ACCENT}{filled}{ACCENT:#} {:>9}{:>9}",
                    percent(own),
                    percent(at_least),
                    percent(at_most)
                ),
                bar + 27,
            )
        });
    }
}
