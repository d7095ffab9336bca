//! A forecast for the terminal.

use ledger_sim::{
    Moment, Names, Outlook,
    outlook::{PoolOutlook, Unforeseen, percent, rows, trimmed},
    wording::counted,
};
use ledger_vm::{Bounds, ForecastError, Fraction, Number, TableExplanation, Value, internals::Change};

use crate::output::{self, ACCENT, BAD, BOLD, DIM, LONGEST_FRACTION, excess_text, plain, say};

/// The cells of the longest bar.
const BAR: usize = 30;
/// A histogram with more values than this groups them.
const MOST_ROWS: usize = 24;

pub(super) fn print(moment: &Moment, outlook: &Result<Outlook, Unforeseen>, bounds: Option<&[(String, Bounds)]>) {
    print_outlook(moment, outlook);
    match bounds {
        Some(all @ [_, ..]) => {
            let width = all.iter().map(|own| own.0.chars().count()).max().unwrap_or(0);
            say!("\n{BOLD}Bounds{BOLD:#}  {DIM}sure, with the paths that were left out counted{DIM:#}");
            for (of, bounds) in all {
                say!("  {:<width$}  {}{bounds}", plain(of), if bounds.is_exact() { "exactly " } else { "" });
            }
        }
        None if outlook
            .as_ref()
            .map_or_else(|why| matches!(why, Unforeseen::TooWide(_)), |own| own.excess.is_some()) =>
        {
            say!("\n--bounds gives sure bounds on such odds.");
        }
        _ => {}
    }
}

fn print_outlook(Moment { span, names, horizon, .. }: &Moment, outlook: &Result<Outlook, Unforeseen>) {
    say!("{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}", plain(span.text()), plain(span));
    let outlook = match outlook {
        Ok(outlook) => outlook,
        Err(Unforeseen::Refused(refusal)) => {
            return say!("\n{BAD}refused{BAD:#} {}", plain(names.refusal(*refusal)));
        }
        Err(Unforeseen::TooWide(excess)) => {
            say!("\n{BAD}{}{BAD:#}", ForecastError::TooWide);
            return output::write(&excess.as_deref().map(excess_text).unwrap_or_default());
        }
    };
    if *horizon > 0 {
        say!("{DIM}and then {}{DIM:#}", counted(*horizon, "tick"));
    }
    if let Some(odds) = &outlook.cancelled {
        say!("\n{BAD}cancelled{BAD:#} {}", percent(odds));
    }
    if outlook.bands.iter().len() > 0 {
        say!("\n{BOLD}Bands{BOLD:#}");
        histogram(outlook.bands.iter().map(|(band, odds)| (names.of(band).to_owned(), odds.clone())).collect(), false);
    }
    outlook.tables.iter().for_each(|table| print_table(table, names));
    outlook.pools.iter().for_each(|pool| print_pool(pool, names));
    if outlook.has_more_pools {
        say!("\nIt may change more pools, but can go too many ways to show them.");
    } else if outlook.pools.is_empty() {
        say!("\nIt changes no pool.");
    }
    outlook.excess.iter().for_each(|excess| output::write(&excess_text(excess)));
    outlook.changes.iter().for_each(|(unit, change)| print_change(names.unit(*unit), change, names));
    if outlook.has_more_changes {
        say!("\nIt may change more stats, statuses or places, but can go too many ways to show them.");
    }
}

fn print_change(unit: &str, change: &Change, names: &Names) {
    let (name, what, now, after) = match change {
        Change::Stat(stat, now, after) => (names.of(*stat), "", now, after),
        Change::Stacks(status, now, after) => {
            (names.of(*status), if *now == Number::ONE { " stack" } else { " stacks" }, now, after)
        }
        Change::Place(now, after) => {
            say!("\n{BOLD}{unit}'s place{BOLD:#}  {} now", names.value(Value::Place(*now)));
            let mut after = after.clone();
            if after.len() > MOST_ROWS {
                after.sort_by(|a, b| b.1.cmp(&a.1));
            }
            let rest = after.drain(MOST_ROWS.min(after.len())..).map(|own| own.1).reduce(|sum, odds| &sum + &odds);
            let rows = after.into_iter().map(|(place, odds)| (names.value(Value::Place(place)), odds));
            return histogram(rows.chain(rest.map(|odds| ("elsewhere".to_owned(), odds))).collect(), false);
        }
    };
    say!("\n{BOLD}{unit}.{name}{BOLD:#}  {now}{what} now, mean {} after", trimmed(format!("{:.4}", after.mean())));
    histogram(rows(after, MOST_ROWS), true);
}

fn print_table(table: &TableExplanation, names: &Names) {
    let head = table.size.map_or("outcome of a value".to_owned(), |size| format!("outcome out of {size}"));
    say!("\n{BOLD}{head}{BOLD:#}  {DIM}line {}{DIM:#}", table.line);
    for band in &table.bands {
        let Some(bound) = band.bound else {
            say!("  {} otherwise", names.of(band.band));
            continue;
        };
        say!("  {} below {bound}", names.of(band.band));
        if !matches!(&band.terms[..], [only] if only.text == bound.to_string()) {
            band.terms.iter().for_each(|term| say!("    {ACCENT}{:>+8}{ACCENT:#}  {}", term.value, plain(&term.text)));
        }
    }
}

fn print_pool(pool: &PoolOutlook, names: &Names) {
    let title = format!("{BOLD}{}.{}{BOLD:#}  {} now", names.unit(pool.unit), names.of(pool.pool), pool.now);
    let Some(after) = &pool.after else { return say!("\n{title}, and {BAD}TooWide{BAD:#} to forecast") };
    let death = pool.death.as_ref().filter(|&odds| *odds != Fraction::ZERO);
    let death = death.map_or(String::new(), |odds| format!(", dies {}", percent(odds)));
    say!("\n{title}, mean {} after{death}", trimmed(format!("{:.4}", after.mean())));
    histogram(rows(after, MOST_ROWS), true);
}

fn histogram(rows: Vec<(String, Fraction)>, are_numbers: bool) {
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
    let highest = rows.iter().map(|row| row.1.to_f64()).fold(f64::MIN_POSITIVE, f64::max);
    for (label, odds) in rows {
        let label = if are_numbers { format!("{label:>width$}") } else { format!("{label:<width$}") };
        let bar = output::bar(odds.to_f64() / highest, BAR);
        let exact = Some(odds.to_string()).filter(|text| text.len() <= LONGEST_FRACTION).unwrap_or_default();
        say!("  {label}  {:>7}  {ACCENT}{bar}{ACCENT:#}  {DIM}{exact}{DIM:#}", percent(&odds));
    }
}
