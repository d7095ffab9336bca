//! A report for the terminal.

use ledger_sim::{
    study::{AbilityFindings, Findings, Odds, Rounds},
    wording::grouped,
};

use super::report::{BattleReport, Point, Report, interval, percent, shared_places};
use super::reports;
use crate::output::{BAD, BOLD, DIM, plain, say};

pub fn print(report: &Report) {
    for (at, battle) in report.battles.iter().enumerate() {
        say!("{}{BOLD}battle \"{}\"{BOLD:#}", if at > 0 { "\n" } else { "" }, plain(&battle.title));
        match &battle.points[..] {
            [point] => {
                let settings = report.knobs.iter().zip(&point.values).map(|(knob, value)| format!(", {knob}={value}"));
                say!("{}{}", battle.method(report.seed), plain(settings.collect::<String>()));
                print_findings(&point.findings);
            }
            _ => print_sweep(report, battle),
        }
    }
    if report.interrupted {
        say!("\n{BAD}interrupted{BAD:#}: this is what was known so far");
    }
}

fn print_findings(findings: &Findings) {
    let places = shared_places(findings);
    let row = |name: &str, odds: &Odds, survivors: Option<f64>| {
        let (wins, survivors) = (odds.count.map(grouped), survivors.map(|mean| format!("{mean:.2}")));
        let cells = [name.into(), percent(odds.odds, places), wins.unwrap_or_default(), survivors.unwrap_or_default()];
        cells.into_iter().chain([interval(odds, places)]).collect()
    };
    let sides = findings.sides.iter().map(|side| row(&side.name, &side.wins, Some(side.survivors)));
    let nobody = (findings.nobody.odds > 0.0).then(|| row("nobody", &findings.nobody, None));
    let heads = match findings.trials {
        Some(_) => ["<side", "odds", "wins", "survivors", "<95% interval"],
        None if findings.nobody.is_bounded() => ["<side", "odds", "", "survivors", "<surely"],
        None => ["<side", "odds", "", "survivors", "<exactly"],
    };
    print_table(&heads, sides.chain(nobody));

    let rounds = &findings.rounds;
    if findings.nobody.is_bounded() && rounds.shares.is_empty() {
        return say!("\nNone of the paths that were counted comes to an end.");
    }
    let parts = [(", median", rounds.median), (", from", rounds.min), (" to", rounds.max)];
    let known = parts.iter().filter(|own| own.1 != Rounds::UNKNOWN).map(|(word, count)| format!("{word} {count}"));
    say!("\nrounds: mean {:.2}{}", rounds.mean, known.collect::<String>());
    if let Some(exact) = &rounds.exact {
        say!("the mean is exactly {exact}");
    }
    let sureness = if findings.trials.is_some() { "<95% interval" } else { "<exactly" };
    print_table(&["<report", "mean", sureness, "<in one battle"], findings.reports.iter().map(reports::row));
    let units = findings.units.iter().map(|unit| vec![unit.name.clone(), unit.side.clone(), percent(unit.survives, 1)]);
    print_table(&["<unit", "<side", "survives"], units);
    let trials = findings.trials.unwrap_or(1) as f64;
    let abilities = findings.abilities.iter().map(|ability| {
        let [uses, damage, kills] = per_battle(ability, trials);
        let bands: Vec<String> =
            band_shares(ability).map(|(name, share)| format!("{name} {}", percent(share, 1))).collect();
        vec![source_name(ability), uses, damage, kills, bands.join(", ")]
    });
    print_table(&["<in a battle", "uses", "damage", "kills", "<bands"], abilities);
    let replays = findings
        .replays
        .iter()
        .map(|trial| vec![trial.why.into(), trial.note.clone(), format!("--replay {}", trial.trial)]);
    print_table(&["<worth a look", "<", "<"], replays);
}

pub fn source_name(ability: &AbilityFindings) -> String {
    if ability.kind == "status" { format!("{} (status)", ability.name) } else { ability.name.clone() }
}

/// Its mean uses, damage and kills.
pub fn per_battle(ability: &AbilityFindings, trials: f64) -> [String; 3] {
    let mean = |total: f64| match total / trials {
        rare if rare > 0.0 && rare < 0.005 => "<0.01".to_owned(),
        mean => format!("{mean:.2}"),
    };
    let uses = if ability.kind == "ability" { mean(ability.uses as f64) } else { String::new() };
    [uses, mean(ability.damage), mean(ability.kills as f64)]
}

/// Each band's share of all the bands that the ability entered.
pub fn band_shares(ability: &AbilityFindings) -> impl Iterator<Item = (&str, f64)> {
    let all: f64 = ability.bands.iter().map(|band| band.count as f64).sum();
    ability.bands.iter().map(move |band| (band.name.as_str(), band.count as f64 / all))
}

/// The heads and rows of a sweep: each setting, each side's odds with their margin, the mean rounds, and the mean of each report.
pub fn sweep_table(report: &Report, battle: &BattleReport) -> (Vec<String>, impl Iterator<Item = Vec<String>> + Clone) {
    let (sides, has_nobody) = (battle.side_names(), battle.is_ever_undecided());
    let places = battle.points.iter().map(|point| shared_places(&point.findings)).min().unwrap_or(1);
    let names = sides.iter().copied().chain(has_nobody.then_some("nobody")).chain(["rounds"]);
    let names = names.chain(battle.report_titles());
    let heads = report.knobs.iter().cloned().chain(names.map(str::to_owned)).collect();
    let cell = move |odds: &Odds| match odds.exact {
        Some(_) => percent(odds.odds, places),
        None => format!("{} ±{:.places$}", percent(odds.odds, places), odds.margin() * 100.0),
    };
    let row = move |point: &Point| {
        let wins = sides.iter().map(|side| point.wins(side).map(cell).unwrap_or_default());
        let nobody = has_nobody.then(|| cell(&point.findings.nobody));
        point
            .values
            .iter()
            .cloned()
            .chain(wins)
            .chain(nobody)
            .chain([format!("{:.2}", point.findings.rounds.mean)])
            .chain(point.findings.reports.iter().map(reports::with_margin))
            .collect()
    };
    (heads, battle.points.iter().map(row))
}

pub fn print_sweep(report: &Report, battle: &BattleReport) {
    let is_sampled = battle.points.iter().any(|point| point.findings.trials.is_some());
    say!("{}{}", battle.method(report.seed), if is_sampled { "; ± gives the 95% interval" } else { "" });
    let (heads, rows) = sweep_table(report, battle);
    let heads = Vec::from_iter(heads.iter().map(|head| format!(">{head}")));
    print_table(&heads.iter().map(String::as_str).collect::<Vec<_>>(), rows);
}

/// A head that starts with `<` has its column set to the left, and a designer's own text follows a `>`. Empty columns and empty tables are left out.
fn print_table(heads: &[&str], rows: impl Iterator<Item = Vec<String>> + Clone) {
    if rows.clone().next().is_none() {
        return;
    }
    let titles: Vec<String> =
        heads.iter().map(|head| head.strip_prefix(['<', '>']).unwrap_or(head).to_owned()).collect();
    let mut widest = vec![0; heads.len()];
    for row in rows.clone() {
        widest.iter_mut().zip(&row).for_each(|(widest, cell)| *widest = cell.chars().count().max(*widest));
    }
    let width = |(widest, title): (usize, &String)| (widest > 0).then(|| widest.max(title.chars().count()));
    let widths: Vec<Option<usize>> = widest.into_iter().zip(&titles).map(width).collect();
    let line = |row: &[String]| {
        let cells = row.iter().zip(heads).zip(&widths).filter_map(|((cell, head), &width)| {
            let (cell, width) = (plain(cell), width?);
            Some(if head.starts_with('<') { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") })
        });
        cells.collect::<String>().trim_end().to_owned()
    };
    say!("\n{DIM}{}{DIM:#}", line(&titles));
    rows.for_each(|row| say!("{}", line(&row)));
}
