//! An order's forecast, as charts and the terms behind them.

use ledger_sim::{
    Moment, Names, Outlook, Suite,
    outlook::{PoolOutlook, Unforeseen, percent, rows},
    wording::counted,
};
use ledger_vm::{Fraction, TableExplanation, internals::Change};
use serde_json::{Value, json};

const MOST_ROWS: usize = 12;
const MOST_CHARTS: usize = 8;

pub fn of(suite: &Suite, line: u32) -> Value {
    let moment = match suite.moment(line) {
        Ok(Some(moment)) => moment,
        Ok(None) => return json!({ "note": "That line gives no order." }),
        Err(failure) => {
            return json!({ "note": "The play stops before this order.", "failure": crate::failure(&failure) });
        }
    };
    match moment.outlook() {
        Ok(outlook) => foreseen(&moment, &moment.with_changes(outlook)),
        Err(Unforeseen::Refused(refusal)) => json!({ "note": format!("Refused: {}", moment.names.refusal(refusal)) }),
        Err(why) => json!({ "note": why.to_string() }),
    }
}

fn foreseen(Moment { names, horizon, .. }: &Moment, outlook: &Outlook) -> Value {
    let bands = outlook.bands.iter().map(|(band, odds)| (names.of(band), odds));
    let bands = bands.chain(outlook.cancelled.iter().map(|odds| ("cancelled", odds)));
    let changes = outlook.changes.iter().map(|(unit, change)| {
        let (name, now, after) = match change {
            Change::Stat(stat, now, after) => (names.of(*stat), now, after),
            Change::Stacks(status, now, after) => (names.of(*status), now, after),
            Change::Place(now, after) => {
                let place = |own| names.value(ledger_vm::Value::Place(own));
                let rows = after.iter().take(MOST_ROWS).map(|(own, odds)| (place(*own), odds.clone())).collect();
                let summary = format!("{} now, {} after", place(*now), counted(after.len(), "place"));
                return chart(format!("{}'s place", names.unit(*unit)), summary, rows);
            }
        };
        chart(format!("{}.{name}", names.unit(*unit)), format!("{now} now"), rows(after, MOST_ROWS))
    });
    let mut charts = Vec::from_iter(outlook.pools.iter().map(|own| pool(own, names)).chain(changes));
    // What is left to chance says most.
    charts.sort_by_key(|chart| chart["bars"][1].is_null());
    let has_more = charts.len() > MOST_CHARTS || outlook.has_more_pools || outlook.has_more_changes;
    let notes = [
        (*horizon > 0).then(|| format!("These are the odds {} later.", counted(*horizon, "tick"))),
        has_more.then(|| "It may change more than is shown.".to_owned()),
        (charts.is_empty() && !has_more).then(|| "It changes no pool, stat, status or place.".to_owned()),
        outlook.excess.as_ref().map(ToString::to_string),
    ];
    json!({
        "note": Vec::from_iter(notes.into_iter().flatten()).join("\n"),
        "bands": Value::from_iter(bands.map(|(name, odds)| bar(name, odds))),
        "tables": Value::from_iter(outlook.tables.iter().map(|own| table(own, names))),
        "charts": Value::from_iter(charts.into_iter().take(MOST_CHARTS)),
    })
}

fn bar(label: &str, odds: &Fraction) -> Value {
    json!({ "label": label, "share": odds.to_f64(), "figure": percent(odds), "aside": odds.to_string() })
}

fn chart(title: String, summary: String, rows: Vec<(String, Fraction)>) -> Value {
    json!({ "title": title, "summary": summary, "bars": Value::from_iter(rows.iter().map(|row| bar(&row.0, &row.1))) })
}

fn pool(own: &PoolOutlook, names: &Names) -> Value {
    let rows = own.after.as_ref().map_or_else(Vec::new, |after| rows(after, MOST_ROWS));
    chart(format!("{}.{}", names.unit(own.unit), names.of(own.pool)), own.summary(), rows)
}

fn table(table: &TableExplanation, names: &Names) -> Value {
    let bands = table.bands.iter().map(|band| {
        // A bound that is a plain number needs no reasons.
        let is_plain = matches!(&band.terms[..], [only] if only.text.parse().ok() == band.bound);
        let terms = band
            .terms
            .iter()
            .filter(|_| !is_plain)
            .map(|term| json!({ "text": term.text, "value": format!("{:+}", term.value) }));
        let bound = band.bound.map_or("otherwise".to_owned(), |bound| format!("below {bound}"));
        json!({ "band": names.of(band.band), "bound": bound, "terms": Value::from_iter(terms) })
    });
    let title = table.size.map_or("outcome of a value".to_owned(), |size| format!("outcome out of {size}"));
    json!({ "title": title, "bands": Value::from_iter(bands) })
}
