//! A report for a spreadsheet.

use std::io;

use ledger_sim::study::Odds;

use super::Report;

const COLUMNS: [&str; 9] = ["side", "trials", "wins", "odds", "low", "high", "exact", "survivors", "rounds"];

/// A row for each battle, setting and side, and one with an empty side for the battles that nobody wins.
/// Each report adds three columns.
pub fn csv(report: &Report) -> io::Result<Vec<u8>> {
    let mut table = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let knobs = report.knobs.iter().map(|knob| text(knob));
    let mut titles = Vec::new();
    for title in report.battles.iter().flat_map(|battle| battle.report_titles()) {
        titles.extend((!titles.contains(&title)).then_some(title));
    }
    let heads = titles.iter().flat_map(|title| ["", " low", " high"].map(|end| format!("report {title}{end}")));
    table
        .write_record(["battle".to_owned()].into_iter().chain(knobs).chain(COLUMNS.map(str::to_owned)).chain(heads))?;
    for battle in &report.battles {
        for point in &battle.points {
            let findings = &point.findings;
            let unsolved = if findings.nobody.is_bounded() { "sure bounds" } else { "" };
            let reported = Vec::from_iter(titles.iter().flat_map(|&title| {
                let own = findings.reports.iter().find(|own| own.title == title);
                [own.map(|own| own.mean), own.map(|own| own.low), own.map(|own| own.high)].map(optional)
            }));
            let sides = findings.sides.iter().map(|side| (side.name.as_str(), &side.wins, Some(side.survivors)));
            for (side, Odds { odds, low, high, count, exact }, survivors) in sides.chain([("", &findings.nobody, None)])
            {
                let cells = [
                    text(side),
                    optional(findings.trials),
                    optional(*count),
                    odds.to_string(),
                    low.to_string(),
                    high.to_string(),
                    // Left as `1/2`, a spreadsheet would read it as a date.
                    exact.as_ref().map(|fraction| fraction.replace('/', " in ")).unwrap_or_else(|| unsolved.to_owned()),
                    optional(survivors),
                    findings.rounds.mean.to_string(),
                ];
                table.write_record([text(&battle.title)].iter().chain(&point.values).chain(&cells).chain(&reported))?;
            }
        }
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A leading apostrophe keeps a spreadsheet from running a title as a formula.
fn text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}
