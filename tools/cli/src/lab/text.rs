//! A report for the terminal.

use ledger_sim::{
    study::{AbilityFindings, Caution, Findings, Odds, Rounds},
    wording::{grouped, percent},
};

use super::report::{BattleReport, Point, Report, interval, shared_places};
use super::{measures, reports, tables::Table, tables::print_table};
use crate::output::{ACCENT, BAD, BOLD, CAUTION, plain, say};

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
        print_cautions(&report.file, &battle.common_cautions());
    }
    print_end(report.interrupted);
}

pub fn print_cautions(file: &str, cautions: &[Caution]) {
    for (at, Caution { message, hint, line, .. }) in cautions.iter().enumerate() {
        let place = line.map(|line| format!("{}:{line}: ", plain(file))).unwrap_or_default();
        say!("{}{CAUTION}warning{CAUTION:#}: {place}{}", if at == 0 { "\n" } else { "" }, plain(message));
        say!("  {ACCENT}hint{ACCENT:#} {hint}");
    }
}

pub fn print_end(is_interrupted: bool) {
    if is_interrupted {
        say!("\n{BAD}interrupted{BAD:#}: this is what was known so far");
    }
}

fn print_findings(findings: &Findings) {
    let places = shared_places(findings);
    let left = format!(">{}", measures::life_head(findings));
    let life = |mean: Option<f64>| mean.map(measures::amount).unwrap_or_default();
    let row = |name: &str, odds: &Odds, survivors: Option<f64>, left: Option<f64>| {
        let (wins, survivors) = (odds.count.map(grouped), survivors.map(|mean| format!("{mean:.2}")));
        let cells = [name.into(), percent(odds.odds, places), wins.unwrap_or_default(), survivors.unwrap_or_default()];
        cells.into_iter().chain([life(left), interval(odds, places)]).collect()
    };
    let sides = findings.sides.iter().map(|side| row(&side.name, &side.wins, Some(side.survivors), side.life));
    let nobody = (findings.nobody.odds > 0.0).then(|| row("nobody", &findings.nobody, None, None));
    let sureness = match findings.trials {
        Some(_) => "<95% interval",
        None if findings.nobody.is_bounded() => "<surely",
        None => "<exactly",
    };
    print_table(&["<side", "odds", "wins", "survivors", &left, sureness], sides.chain(nobody));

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
    print_table(&["<report", "mean", sureness, "<in one battle"], findings.reports.iter().map(reports::row));
    let units = findings
        .units
        .iter()
        .map(|unit| vec![unit.name.clone(), unit.side.clone(), percent(unit.survives, 1), life(unit.life)]);
    print_table(&["<unit", "<side", "survives", &left], units);
    let trials = findings.trials.unwrap_or(1) as f64;
    let abilities = findings.abilities.iter().map(|ability| {
        let [uses, damage, kills] = per_battle(ability, trials);
        let bands: Vec<String> =
            band_shares(ability).map(|(name, share)| format!("{name} {}", percent(share, 1))).collect();
        vec![measures::source_name(&ability.name, &ability.kind), uses, damage, kills, bands.join(", ")]
    });
    print_table(&["<in a battle", "uses", "damage", "kills", "<bands"], abilities);
    if let Some(detail) = &findings.detail {
        say!("\n{}:", measures::method(detail));
        measures::tables(detail).into_iter().chain([measures::timeline(&detail.timeline)]).for_each(Table::print_start);
    }
    let replays = findings
        .replays
        .iter()
        .map(|trial| vec![trial.why.into(), trial.note.clone(), format!("--replay {}", trial.trial)]);
    print_table(&["<worth a look", "<", "<"], replays);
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
