//! A report as one self-contained page.

use ledger_sim::{
    study::{AbilityFindings, Caution, DetailFindings, Findings, Odds},
    wording::{grouped, listed, percent},
};

use super::{
    charts, film,
    markup::{self, NOBODY, bar, card, colour, escape, labelled, legend, table, wrap},
    measures,
    report::{Aim, BattleReport, Goal, Point, Report, interval, shared_places},
    reports,
    text::{band_shares, per_battle, sweep_table},
};

pub fn html(report: &Report) -> String {
    let title = match &report.battles[..] {
        [battle] => &battle.title,
        _ => &report.file,
    };
    let sections = report.battles.iter().enumerate().map(|(at, battle)| section(report, battle, at));
    markup::page(title, &report.file, report.interrupted, sections.collect())
}

fn section(report: &Report, battle: &BattleReport, index: usize) -> String {
    let mut method = battle.method(report.seed);
    let (mut verdict, cards) = match &battle.points[..] {
        [] => (String::new(), String::new()),
        [point] => {
            method.extend(report.knobs.iter().zip(&point.values).map(|(knob, value)| format!(", {knob} = {value}")));
            (verdict(&point.findings), findings_cards(&point.findings))
        }
        _ => (sweep_verdict(report, battle), sweep_cards(report, battle)),
    };
    if let Some(goal) = &report.tune {
        verdict = goal.verdict.join(" ");
    }
    let film = battle.film.as_ref().map(|film| film::card(film, index));
    markup::section([&battle.title, &method, &verdict], cards + &film.unwrap_or_default())
}

fn verdict(findings: &Findings) -> String {
    let rounds = findings.rounds.mean;
    match findings.sides.iter().max_by(|a, b| a.wins.odds.total_cmp(&b.wins.odds)).filter(|side| side.wins.odds > 0.0) {
        Some(side) => {
            let odds = percent(side.wins.odds, 1);
            format!("{odds} of battles go to {}. A battle lasts {rounds:.1} rounds on average.", side.name)
        }
        None => format!("No side wins. A battle lasts {rounds:.1} rounds on average."),
    }
}

fn sweep_verdict(report: &Report, battle: &BattleReport) -> String {
    let Some(&side) = battle.side_names().first() else { return String::new() };
    let odds = |point: &Point| point.wins(side).map_or(0.0, |wins| wins.odds);
    let least_by = |key: &dyn Fn(f64) -> f64| battle.points.iter().min_by(|a, b| key(odds(a)).total_cmp(&key(odds(b))));
    let (Some(worst), Some(best), Some(fairest)) =
        (least_by(&|odds| odds), least_by(&|odds| -odds), least_by(&|odds| (odds - 0.5).abs()))
    else {
        return String::new();
    };
    let [worst, best, even] = [worst, best, fairest].map(|point| percent(odds(point), 1));
    let at = listed(report.knobs.iter().zip(&fairest.values).map(|(knob, value)| format!("{knob} = {value}")));
    format!("The odds of {side} run from {worst} to {best}. Nearest to even is {even}, at {at}.")
}

fn findings_cards(findings: &Findings) -> String {
    let mut cards = cautions(&findings.cautions) + &card("wide", "Who wins", wins(findings));
    cards += &card("", "How long it lasts", charts::rounds(&findings.rounds));
    if !findings.units.is_empty() {
        let rows = findings.units.iter().map(|unit| {
            let colour = findings.sides.iter().position(|side| side.name == unit.side).map_or(NOBODY.into(), colour);
            let survives = bar("", [(colour.clone(), unit.survives, String::new())]);
            vec![
                labelled(&colour, &unit.name),
                survives,
                escape(&percent(unit.survives, 1)),
                unit.life.map(measures::amount).unwrap_or_default(),
            ]
        });
        let left = measures::life_head(findings);
        cards += &card("", "Who survives", table(&[("Unit", ""), ("", "grow"), ("Survives", ""), (&left, "")], rows));
    }
    if !findings.reports.is_empty() {
        let sureness = if findings.trials.is_some() { ("95% interval", "") } else { ("Exactly", "long") };
        let rows = findings.reports.iter().map(|own| reports::row(own).iter().map(|cell| escape(cell)).collect());
        cards +=
            &card("wide", "Reports", table(&[("Report", ""), ("Mean", ""), sureness, ("In one battle", "")], rows));
    }
    for report in findings.reports.iter().filter(|own| !own.is_condition && own.shares.len() > 1) {
        cards += &card("", &report.title, charts::report(report));
    }
    if let (Some(trials), [_, ..]) = (findings.trials, &findings.abilities[..]) {
        let columns = [("Ability", ""), ("Uses", ""), ("Damage", ""), ("Kills", ""), ("Bands", "grow")];
        let rows = findings.abilities.iter().map(|ability| ability_row(ability, trials as f64));
        cards += &card("wide", "What happens in an average battle", table(&columns, rows));
    }
    cards.extend(findings.detail.as_ref().map(|detail| detail_cards(findings, detail)));
    if !findings.replays.is_empty() {
        let rows = (findings.replays.iter())
            .map(|trial| vec![trial.why.into(), escape(&trial.note), format!("<code>--replay {}</code>", trial.trial)]);
        let columns = [("Trial", ""), ("", "left"), ("Add to the ledger sim command", "left")];
        cards += &card("wide", "Worth a replay", table(&columns, rows));
    }
    cards
}

pub fn cautions(cautions: &[Caution]) -> String {
    let one = |Caution { message, hint, line, .. }: &Caution| {
        let line = line.map(|line| format!("Line {line}: ")).unwrap_or_default();
        format!("<li>{line}{} <small>({})</small></li>", escape(message), escape(hint))
    };
    let list = format!("<ul>{}</ul>", cautions.iter().map(one).collect::<String>());
    if cautions.is_empty() { String::new() } else { card("wide notice", "Before you trust the odds", list) }
}

fn detail_cards(findings: &Findings, detail: &DetailFindings) -> String {
    let index = |name: &str| findings.sides.iter().position(|side| side.name == name).unwrap_or(findings.sides.len());
    let timeline = &detail.timeline;
    let mut cards = format!("<p class=\"wide method\">Below: {}.</p>\n", escape(&measures::method(detail)));
    for (title, is_healing) in [("Damage over time", false), ("Healing over time", true)] {
        let sides = timeline
            .sides
            .iter()
            .map(|own| (index(&own.name), &*own.name, if is_healing { &own.healing[..] } else { &own.damage }));
        let sides = Vec::from_iter(sides.filter(|own| own.2.iter().any(|&amount| amount > 0.0)));
        if !sides.is_empty() {
            let key = legend(sides.iter().map(|own| (colour(own.0), own.1.to_owned())));
            cards += &card("", title, key + &charts::timeline(title, timeline, &sides));
        }
    }
    cards + &measures::tables(detail).iter().map(|own| own.card("wide")).collect::<String>()
}

fn wins(findings: &Findings) -> String {
    let places = shared_places(findings);
    let sides =
        findings.sides.iter().enumerate().map(|(at, side)| (colour(at), &*side.name, &side.wins, Some(side.survivors)));
    let nobody = (findings.nobody.odds > 0.0).then(|| (NOBODY.to_owned(), "nobody", &findings.nobody, None));
    let outcomes: Vec<(String, &str, &Odds, Option<f64>)> = sides.chain(nobody).collect();
    let parts = outcomes.iter().map(|(colour, _, odds, _)| {
        (colour.clone(), odds.odds, if odds.odds >= 0.12 { percent(odds.odds, 0) } else { String::new() })
    });
    let rows = outcomes.iter().map(|(colour, name, odds, survivors)| {
        let (wins, survivors) = (odds.count.map(grouped), survivors.map(|mean| format!("{mean:.2}")));
        let numbers = [
            percent(odds.odds, places),
            interval(odds, places),
            wins.unwrap_or_default(),
            survivors.unwrap_or_default(),
        ];
        [labelled(colour, name)].into_iter().chain(numbers.map(|text| escape(&text))).collect()
    });
    let columns: &[_] = match findings.trials {
        Some(_) => &[("Side", ""), ("Odds", ""), ("95% interval", ""), ("Wins", ""), ("Mean survivors", "")],
        None if findings.nobody.is_bounded() => &[("Side", ""), ("Odds", ""), ("Surely", "")],
        None => &[("Side", ""), ("Odds", ""), ("Exactly", "long")],
    };
    bar("tall", parts) + &table(columns, rows)
}

fn ability_row(ability: &AbilityFindings, trials: f64) -> Vec<String> {
    // The first two colours are the sides'.
    let shares = || band_shares(ability).enumerate().map(|(at, (name, share))| (colour(at + 2), name, share));
    let bands = if ability.bands.is_empty() {
        String::new()
    } else {
        bar("", shares().map(|(colour, _, share)| (colour, share, String::new())))
            + &legend(shares().map(|(colour, name, share)| (colour, format!("{name} {}", percent(share, 0)))))
    };
    let texts = [measures::source_name(&ability.name, &ability.kind)].into_iter().chain(per_battle(ability, trials));
    texts.map(|text| escape(&text)).chain([bands]).collect()
}

fn sweep_cards(report: &Report, battle: &BattleReport) -> String {
    let sides = battle.side_names();
    let mut cards = cautions(&battle.common_cautions());
    match &report.knobs[..] {
        [knob] => {
            let named = sides.iter().enumerate().map(|(at, &side)| (side, colour(at), Some(side)));
            let outcomes: Vec<_> =
                named.chain(battle.is_ever_undecided().then(|| ("nobody", NOBODY.into(), None))).collect();
            let legend = legend(outcomes.iter().map(|(name, colour, _)| (colour.clone(), (*name).to_owned())));
            let goal = if let Some(Goal { aim: Aim::Win { odds, .. }, .. }) = report.tune { odds } else { 0.5 };
            let curve = charts::curve(battle, knob, &outcomes, goal);
            cards += &card("wide", "Who wins", legend + &curve);
            cards += &card(
                "wide",
                "Mean rounds",
                charts::mean_curve(battle, knob, "rounds", |point| Some(point.findings.rounds.mean)),
            );
            for (at, title) in battle.report_titles().into_iter().enumerate() {
                cards += &card(
                    "wide",
                    title,
                    charts::mean_curve(battle, knob, title, |point| Some(point.findings.reports.get(at)?.mean)),
                );
            }
        }
        // What `tune` has tried is no grid.
        [across, up] if report.tune.is_none() => {
            // With two sides and always a winner, one map says it all.
            let count = if sides.len() == 2 && !battle.is_ever_undecided() { 1 } else { sides.len() };
            for side in &sides[..count] {
                let key =
                    legend([0.0, 0.25, 0.5, 0.75, 1.0].into_iter().map(|odds| (charts::heat(odds), percent(odds, 0))));
                cards += &card(
                    "wide",
                    &format!("The odds of {side}"),
                    wrap(&key, charts::heat_map(battle, [across, up], side), ""),
                );
            }
        }
        _ => {}
    }
    let (heads, rows) = sweep_table(report, battle);
    let columns: Vec<(&str, &str)> = heads.iter().map(|head| (head.as_str(), "")).collect();
    let rows = rows.map(|row| row.iter().map(|cell| escape(cell)).collect());
    wrap(&cards, card("wide", "Every setting", table(&columns, rows)), "")
}
