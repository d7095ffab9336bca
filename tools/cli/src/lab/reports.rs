//! How the numbers of `report` lines are written.

use ledger_sim::{study::ReportFindings, study::median, wording::percent};

/// One of a report's numbers, to the places that its interval makes worth showing.
pub fn shown(report: &ReportFindings, value: f64) -> String {
    let margin = (report.high - report.low) / 2.0 * if report.is_condition { 100.0 } else { 1.0 };
    let places = if margin > 0.0 { (0.7 - margin.log10()).ceil().clamp(1.0, 4.0) as usize } else { 4 };
    if report.is_condition { percent(value, places) } else { format!("{value:.places$}") }
}

/// The mean's interval, or its fraction if it is exact.
pub fn interval(report: &ReportFindings) -> String {
    report.exact.clone().unwrap_or_else(|| format!("{} to {}", shown(report, report.low), shown(report, report.high)))
}

/// `12.5 ±0.3`.
pub fn with_margin(report: &ReportFindings) -> String {
    let margin = (report.high - report.mean).max(report.mean - report.low);
    let margin = if report.exact.is_some() { String::new() } else { format!(" ±{}", shown(report, margin)) };
    shown(report, report.mean) + margin.trim_end_matches('%')
}

/// Its title, its mean, that mean's interval, and what one battle may give.
pub fn row(report: &ReportFindings) -> Vec<String> {
    let range = report.min.zip(report.max).filter(|_| !report.is_condition).map(|(min, max)| {
        let about = if report.bin.is_some() { "about " } else { "" };
        format!("from {min} to {max}, median {about}{}", median(&report.shares).map_or(max, |own| own.0.max(min)))
    });
    vec![report.title.clone(), shown(report, report.mean), interval(report), range.unwrap_or_default()]
}
