//! A report for a spreadsheet.

use ledger_sim::study::{Difference, Odds};

use super::report::Report;

/// A table that is being written.
pub struct Sheet(csv::Writer<Vec<u8>>);

impl Sheet {
    /// Excel takes a file for UTF-8 only if it starts with a byte order mark.
    pub fn new(is_for_excel: bool) -> Self {
        let (start, end) =
            if is_for_excel { ("\u{feff}", csv::Terminator::CRLF) } else { ("", csv::Terminator::Any(b'\n')) };
        Self(csv::WriterBuilder::new().flexible(true).terminator(end).from_writer(start.into()))
    }

    /// A designer's own texts must have been through [`text`].
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        self.0.write_record(cells).expect("memory takes any row");
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect("memory takes any row")
    }
}

pub const DIFFERENCE_COLUMNS: [&str; 7] = ["before", "after", "change", "low", "high", "exact", "verdict"];

pub fn difference(own @ Difference { before, after, change, low, high, exact, .. }: &Difference) -> [String; 7] {
    let [before, after, change, low, high] = [before, after, change, low, high].map(f64::to_string);
    [
        before,
        after,
        change,
        low,
        high,
        exact.as_deref().map(fraction).unwrap_or_default(),
        format!("{:?}", own.verdict()).to_lowercase(),
    ]
}

/// Left as `1/2`, a spreadsheet would read it as a date; and `-1 in 2` as a formula.
fn fraction(exact: &str) -> String {
    if exact.contains('/') { text(&exact.replace('/', " in ")) } else { exact.to_owned() }
}

const COLUMNS: [&str; 9] = ["side", "trials", "wins", "odds", "low", "high", "exact", "survivors", "rounds"];

/// A row for each battle, setting and side, and one with an empty side for the battles that nobody wins.
/// Each report adds three columns, before the last.
pub fn fill(sheet: &mut Sheet, report: &Report) {
    let knobs = report.knobs.iter().map(|knob| text(knob));
    let mut titles = Vec::new();
    for title in report.battles.iter().flat_map(|battle| battle.report_titles()) {
        titles.extend((!titles.contains(&title)).then_some(title));
    }
    let heads = titles.iter().flat_map(|title| ["", " low", " high"].map(|end| format!("report {title}{end}")));
    sheet.row(
        ["battle".to_owned()]
            .into_iter()
            .chain(knobs)
            .chain(COLUMNS.map(str::to_owned))
            .chain(heads)
            .chain(["life".to_owned()]),
    );
    for battle in &report.battles {
        for point in &battle.points {
            let findings = &point.findings;
            let unsolved = if findings.nobody.is_bounded() { "sure bounds" } else { "" };
            let reported = Vec::from_iter(titles.iter().flat_map(|&title| {
                let own = findings.reports.iter().find(|own| own.title == title);
                [own.map(|own| own.mean), own.map(|own| own.low), own.map(|own| own.high)].map(optional)
            }));
            let sides =
                findings.sides.iter().map(|side| (side.name.as_str(), &side.wins, [Some(side.survivors), side.life]));
            for (side, Odds { odds, low, high, count, exact }, [survivors, life]) in
                sides.chain([("", &findings.nobody, [None; 2])])
            {
                let cells = [
                    text(side),
                    optional(findings.trials),
                    optional(*count),
                    odds.to_string(),
                    low.to_string(),
                    high.to_string(),
                    exact.as_deref().map(fraction).unwrap_or_else(|| unsolved.to_owned()),
                    optional(survivors),
                    findings.rounds.mean.to_string(),
                ];
                sheet.row(
                    [text(&battle.title)]
                        .iter()
                        .chain(&point.values)
                        .chain(&cells)
                        .chain(&reported)
                        .chain([&optional(life)]),
                );
            }
        }
    }
}

pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A leading apostrophe keeps a spreadsheet from running a title as a formula.
pub fn text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}
