//! The balancing lab's counts, from its findings and from the reference evaluator's events.

use std::collections::BTreeMap;

use ledger_sim::{battle::Battle, study::Findings};

use crate::{
    script::{Answer, Logged, Seen, Trial},
    tree::{Catalog, ONE},
};

/// By a source's or a side's name and what is counted. Counts of 0 are left out.
pub type Counts = BTreeMap<(String, String), i64>;

/// A mean is a float, which gives a greater sum back only roughly.
const MOST_EXACT: i64 = 1 << 48;
const OTHER_RULES: &str = "other rules";

fn add(counts: &mut Counts, name: &str, what: &str, more: i64) {
    if more != 0 {
        *counts.entry((name.to_owned(), what.to_owned())).or_default() += more;
    }
}

pub fn read(findings: &Findings) -> Counts {
    let mut counts = Counts::new();
    for (name, wins) in
        findings.sides.iter().map(|side| (&*side.name, &side.wins)).chain([("nobody", &findings.nobody)])
    {
        add(&mut counts, name, "wins", wins.count.unwrap_or(0) as i64);
    }
    for &(rounds, share) in &findings.rounds.shares {
        add(&mut counts, &rounds.to_string(), "rounds", (share * findings.trials.unwrap_or(0) as f64).round() as i64);
    }
    add(
        &mut counts,
        "measure",
        "sum",
        (findings.reports[0].mean * (findings.trials.unwrap_or(0) as i64 * ONE) as f64).round().min(MOST_EXACT as f64)
            as i64,
    );
    for source in &findings.abilities {
        add(&mut counts, &source.name, "uses", source.uses as i64);
        add(&mut counts, &source.name, "damage", (source.damage * ONE as f64).round() as i64);
        add(&mut counts, &source.name, "kills", source.kills as i64);
        source.bands.iter().for_each(|band| add(&mut counts, &source.name, &band.name, band.count as i64));
    }
    counts
}

/// Counts trials that all came to an end.
pub fn count(catalog: &Catalog, trials: &[Trial]) -> Counts {
    let mut counts = Counts::new();
    for trial in trials {
        let Answer::Ended { winner, rounds } = trial.sight.answer else { unreachable!("it came to an end") };
        let unnamed = if winner.is_some() { Battle::LATER_SIDES } else { "nobody" };
        add(&mut counts, &trial.winner_name.map_or(unnamed.to_owned(), |name| name.to_string()), "wins", 1);
        add(&mut counts, &rounds.to_string(), "rounds", 1);
        trial.moves.iter().for_each(|events| count_move(catalog, events, &mut counts));
    }
    add(&mut counts, "measure", "sum", trials.iter().map(|trial| trial.measure).sum::<i64>().min(MOST_EXACT));
    counts
}

/// Outside an ability's body, damage belongs to the first status among its tags, and a death to the move's latest
/// blow if that struck the same unit.
fn count_move(catalog: &Catalog, events: &[Logged<Seen>], counts: &mut Counts) {
    let ability = |index: i64| (index >= 0).then(|| format!("Ability{index}"));
    let mut latest_blow = None;
    for Logged { kind, units, numbers, .. } in events {
        match (*kind, &numbers[..]) {
            ("Ordered", [used, ..]) => add(counts, &format!("Ability{used}"), "uses", 1),
            ("Entered", [band, of @ (0..)]) => add(counts, &format!("Ability{of}"), &format!("Band{band}"), 1),
            ("Damaged", [amount, of, tags @ ..]) => {
                let status = tags.iter().find_map(|&tag| (tag as usize).checked_sub(catalog.tags));
                let source = ability(*of).or(status.map(|status| format!("Status{status}")));
                add(counts, source.as_deref().unwrap_or(OTHER_RULES), "damage", *amount);
                latest_blow = Some((units[0], source));
            }
            ("Died", [of]) => {
                let blow = latest_blow.take().filter(|blow| blow.0 == units[0]).and_then(|blow| blow.1);
                add(counts, ability(*of).or(blow).as_deref().unwrap_or(OTHER_RULES), "kills", 1);
            }
            _ => {}
        }
    }
}
