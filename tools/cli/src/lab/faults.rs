//! The messages of a study that can't go on.

use ledger_sim::{
    Failure,
    battle::{Battle, Unsolved},
    study::Setting,
    wording::listed,
};

use crate::{output, status::Fault};

/// ` with Soldier.Aim=70`, or nothing.
pub fn with(settings: &[Setting]) -> String {
    if settings.is_empty() { String::new() } else { format!(" with {}", listed(settings)) }
}

/// The fault of a battle that can't be played `with` something.
pub fn failed(title: &str, with: &str, failure: &Failure) -> Fault {
    let details = anstream::adapter::strip_str(&output::failure_text(failure)).to_string();
    Fault::content(format!("battle \"{}\" fails{with}\n{details}", output::plain(title)))
}

/// The fault of a battle that can't be solved `with` something. `bounds` says what else the command offers.
pub fn unsolved(battle: &Battle, with: &str, bounds: &str, why: Unsolved) -> Fault {
    let mut excess = match why {
        Unsolved::Failed(failure) => return failed(battle.title(), with, &failure),
        Unsolved::TooWide(excess) => excess,
    };
    let mut cause = "";
    if !battle.looks_ahead() {
        excess.hint += &format!(". Without --exact it is sampled, to any --precision{bounds}");
        cause = ": it can go too many ways to count, or can overrun";
    }
    let details = anstream::adapter::strip_str(output::excess_text(&excess).trim_end()).to_string();
    Fault::content(format!("battle \"{}\" is TooWide{with}{cause}\n{details}", output::plain(battle.title())))
}

/// The fault of an option that names what isn't there.
pub fn unknown<'n>(flag: &str, what: &str, name: &str, known: impl IntoIterator<Item = &'n str>) -> Fault {
    const MOST_LISTED: usize = 12;
    let mut known = Vec::from_iter(known);
    let more = (known.len() > MOST_LISTED).then(|| format!("{} more", known.len() - MOST_LISTED));
    if more.is_some() {
        let shared =
            |own: &str| own.to_lowercase().chars().zip(name.to_lowercase().chars()).take_while(|(a, b)| a == b).count();
        known.sort_by_cached_key(|own| std::cmp::Reverse(shared(own)));
    }
    let known = listed(known.into_iter().take(MOST_LISTED).chain(more.as_deref()));
    Fault::usage(format!("{flag}: {what} named `{name}`; it has {}", if known.is_empty() { "none" } else { &known }))
}
