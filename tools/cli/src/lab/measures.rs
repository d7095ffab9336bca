//! How what a study measures in detail is written.

use ledger_sim::{
    study::{DetailFindings, Findings, Timeline},
    wording::{counted, grouped, percent},
};

use super::tables::Table;

/// A mean, to the places that its size makes worth showing.
pub fn amount(mean: f64) -> String {
    match mean {
        0.0 => "0".to_owned(),
        ..0.005 => "<0.01".to_owned(),
        ..100.0 => format!("{mean:.2}"),
        _ => format!("{mean:.0}"),
    }
}

/// Leaves 0 blank, so that a column of them is left out.
fn row<const N: usize>(name: String, means: [f64; N]) -> Vec<String> {
    [name].into_iter().chain(means.map(|mean| if mean == 0.0 { String::new() } else { amount(mean) })).collect()
}

/// `Health left`.
pub fn life_head(findings: &Findings) -> String {
    findings.life_pool.as_ref().map(|pool| format!("{pool} left")).unwrap_or_default()
}

/// `Poisoned (status)`.
pub fn source_name(name: &str, kind: &str) -> String {
    if kind == "status" { format!("{name} (status)") } else { name.to_owned() }
}

pub fn method(detail: &DetailFindings) -> String {
    let first = if detail.trials == 1 { "battle".to_owned() } else { format!("{} battles", grouped(detail.trials)) };
    format!("means of the first {first}, of {} {}s each", amount(detail.length), detail.length_in)
}

pub fn tables(detail: &DetailFindings) -> [Table; 4] {
    let (rate, length) = (format!("a {}", detail.length_in), detail.length.max(f64::MIN_POSITIVE));
    let units = detail.units.iter().map(|own| {
        row(
            own.name.clone(),
            [own.dealt, own.dealt / length, own.overkill, own.taken, own.healing, own.overheal, own.healed],
        )
    });
    let sources = detail
        .sources
        .iter()
        .map(|own| row(source_name(&own.name, &own.kind), [own.overkill, own.healing, own.overheal]));
    let pools = detail
        .pools
        .iter()
        .map(|own| row(format!("{}.{}", own.unit, own.pool), [own.gained, own.spent, own.lost, own.wasted]));
    let mut statuses: Vec<Vec<String>> = Vec::new();
    for own in &detail.statuses {
        let uptime = format!("{} {}", own.unit, percent(own.uptime, 0));
        match statuses.iter_mut().find(|row| row[0] == own.status) {
            Some(row) => row[1] += &format!(", {uptime}"),
            None => statuses.push(vec![own.status.clone(), uptime]),
        }
    }
    [
        Table::new(
            "Damage and healing, by unit",
            &["<unit", "deals", &rate, "overkill", "takes", "heals", "overheal", "is healed"],
            units,
        ),
        Table::new("Overkill and healing, by ability", &["<ability", "overkill", "heals", "overheal"], sources),
        Table::new("How long each status is up", &["<status", "<is up on"], statuses.into_iter()),
        Table::new("Pools", &["<pool", "gained", "spent", "lost", "wasted"], pools),
    ]
}

/// Each side's damage and healing as a row of bars, on one scale.
pub fn timeline(Timeline { span, span_in, sides }: &Timeline) -> Table {
    let rows = sides.iter().flat_map(|own| [(&own.name, "deals", &own.damage), (&own.name, "heals", &own.healing)]);
    let peak = |amounts: &[f64]| amounts.iter().copied().fold(0.0, f64::max);
    let top = rows.clone().map(|own| peak(own.2)).fold(0.0, f64::max);
    let bar =
        |amount: &f64| [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][((amount / top * 8.0).ceil() as usize).min(8)];
    let rows = rows.filter(|own| peak(own.2) > 0.0).map(|(name, verb, amounts)| {
        vec![format!("{name} {verb}"), amount(peak(amounts) / *span as f64), amounts.iter().map(bar).collect()]
    });
    Table::new(
        "Over time",
        &["<over time", &format!("most a {span_in}"), &format!("<a bar is {}", counted(*span, span_in))],
        rows,
    )
}
