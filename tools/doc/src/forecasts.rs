//! Bars for the orders that a recipe's plays forecast.

use std::fmt::Write;

use ledger_compiler::internals::play::{Action, Claim, Match, Measure, Play, Step};
use ledger_sim::{
    Moment, Outlook, Suite,
    matching::{decimal, shown, value_of},
    outlook::{PoolOutlook, Unforeseen, percent, rows},
    wording::counted,
};
use ledger_vm::{Fraction, Target};

use crate::{cookbook::Plays, html::text, listing::Anchors};

const MOST_COLUMNS: usize = 12;
const MOST_POOLS: usize = 3;

/// A card for each order that a file's plays forecast, with the order's line.
pub fn cards(plays: &Plays, anchors: &Anchors) -> Vec<(u32, String)> {
    let Some(suite) = &plays.suite else { return Vec::new() };
    let mut cards = Vec::new();
    for play in suite.file().plays.iter().chain(suite.file().battles.iter().map(|battle| &battle.play)) {
        for group in groups(suite, play) {
            let claims: String = group.steps.iter().filter_map(|step| claim(step, plays)).collect();
            cards.push((group.moment.span.line(), card(play, &group.moment, &claims, anchors)));
        }
    }
    cards
}

/// Forecasts of one order with nothing but expectations between them.
struct Group<'p> {
    moment: Moment,
    steps: Vec<&'p Step>,
}

fn groups<'p>(suite: &Suite, play: &'p Play) -> Vec<Group<'p>> {
    let (mut groups, mut is_same_world) = (Vec::<Group<'_>>::new(), false);
    let order =
        |moment: &Moment| (moment.order.ability(), [moment.names.unit(moment.order.actor()).to_owned(), aim(moment)]);
    for step in &play.steps {
        if !matches!(step.action, Action::ExpectForecast(..)) {
            is_same_world &= matches!(step.action, Action::Expect(_));
            continue;
        }
        let Ok(Some(moment)) = suite.moment_at(play, step) else { break };
        match groups.last_mut().filter(|last| {
            is_same_world && order(&last.moment) == order(&moment) && last.moment.has_same_terms(&moment)
        }) {
            Some(last) => last.steps.push(step),
            None => groups.push(Group { moment, steps: vec![step] }),
        }
        is_same_world = true;
    }
    groups
}

/// What follows the ability in the line.
fn aim(moment: &Moment) -> String {
    let at = match moment.order.target() {
        Target::Unit(unit) => format!(" at {}", moment.names.unit(unit)),
        Target::Point(point) => format!(" at {} {}", point.x(), point.y()),
        _ => String::new(),
    };
    if moment.horizon == 0 { at } else { format!("{at} after {}", counted(moment.horizon, "tick")) }
}

fn card(play: &Play, moment: &Moment, claims: &str, anchors: &Anchors) -> String {
    let Moment { names, order, span, .. } = moment;
    let (bands, pools) = match moment.outlook() {
        Ok(outlook) => (bands(moment, &outlook), pools(moment, &outlook)),
        Err(Unforeseen::Refused(refusal)) => (aside(&format!("Refused: {}", names.refusal(refusal))), String::new()),
        Err(error) => (aside(&error.to_string()), String::new()),
    };
    format!(
        r##"<article class="card forecast">
<h3><code>{} <b>{}</b>{}</code><a href="#{}">line {}</a></h3>
<p class="aside">{}</p>
{bands}{claims}{pools}</article>
"##,
        text(names.unit(order.actor())),
        text(names.of(order.ability())),
        text(aim(moment)),
        anchors.id(span),
        span.line(),
        text(&play.title),
    )
}

fn aside(message: &str) -> String {
    format!("<p>{}</p>\n", text(message))
}

fn bar(label: &str, share: f64, figure: &str, colour: usize) -> String {
    let (label, figure, width) = (text(label), text(figure), (share * 100.0).clamp(0.0, 100.0));
    format!(
        r#"<div class="bar"><span>{label}</span><span class="track"><i class="c{}" style="width:{width:.2}%"></i></span><b>{figure}</b></div>
"#,
        colour % 5
    )
}

fn bands(moment: &Moment, outlook: &Outlook) -> String {
    let bands = outlook.bands.iter().map(|(band, odds)| (moment.names.of(band), odds));
    let rows = bands.chain(outlook.cancelled.iter().map(|odds| ("cancelled", odds)));
    rows.enumerate().map(|(index, (name, odds))| bar(name, odds.to_f64(), &percent(odds), index)).collect()
}

/// An `odds(…)` or a `mean(…)` that a line expects. If the line passed, what it expects is what was found.
fn claim(step: &Step, plays: &Plays) -> Option<String> {
    let Action::ExpectForecast(_, _, Claim::Measure(Measure { text: measure, is_odds, .. }, wanted)) = &step.action
    else {
        return None;
    };
    let (Match::Exactly(expected) | Match::Near(expected)) = wanted else { return None };
    let mut failures = plays.reports.iter().flat_map(|report| &report.failures);
    let failure = failures.find(|failure| failure.span == step.line.span && failure.note == step.line.note);
    let about = if matches!(wanted, Match::Near(_)) { "≈ " } else { "" };
    let value = if *is_odds && !expected.percent { shown(&value_of(expected), true, 2) } else { expected.text.clone() };
    let figure = failure.map_or_else(|| format!("{about}{value}"), |failure| failure.found.clone());
    if *is_odds && failure.is_none() {
        let share = decimal(&value_of(expected), 4).parse().unwrap_or(0.0);
        return Some(format!(r#"<div class="claim">{}</div>"#, bar(measure, share, &figure, 0)));
    }
    Some(format!("<div class=\"figure\"><span>{}</span><b>{}</b></div>\n", text(measure), text(figure)))
}

/// The pools that are left to chance, or failing those the ones that change for certain.
fn pools(moment: &Moment, outlook: &Outlook) -> String {
    let is_uncertain = |own: &&PoolOutlook| own.after.as_ref().is_some_and(|after| after.iter().len() > 1);
    let has_uncertain = outlook.pools.iter().any(|own| is_uncertain(&own));
    let mut html = String::new();
    for own in outlook.pools.iter().filter(|own| is_uncertain(own) == has_uncertain).take(MOST_POOLS) {
        let (unit, pool) = (text(moment.names.unit(own.unit)), text(moment.names.of(own.pool)));
        let chart = own
            .after
            .as_ref()
            .filter(|_| has_uncertain)
            .map_or(String::new(), |after| columns(&rows(after, MOST_COLUMNS)));
        let _ = writeln!(
            html,
            "<figure><figcaption><code>{unit}.{pool}</code> {}</figcaption>{chart}</figure>",
            text(own.summary())
        );
    }
    html
}

fn columns(rows: &[(String, Fraction)]) -> String {
    let highest = rows.iter().map(|row| row.1.to_f64()).fold(f64::MIN_POSITIVE, f64::max);
    let columns = rows.iter().map(|(label, odds)| {
        let (height, exact) = (odds.to_f64() / highest, percent(odds));
        let brief = if rows.len() <= MOST_COLUMNS / 2 { exact.clone() } else { String::new() };
        let first = label.split(' ').next().unwrap_or(label);
        format!(
            r#"<span title="{label}: {}"><small>{}</small><i style="--h:{height:.3}"></i>{first}</span>"#,
            text(exact),
            text(brief)
        )
    });
    format!(r#"<div class="columns">{}</div>"#, columns.collect::<String>())
}
