//! Writes a catalog again under other names, with the `renamed` lines that lead there and back.

use crate::tree::Catalog;

const PREFIX: &str = "Other";

/// All that a `renamed` line can name, each with its kind.
fn names(catalog: &Catalog) -> impl Iterator<Item = (&'static str, String)> {
    let counts = [
        ("stat", "Stat", catalog.stats.len()),
        ("pool", "Pool", catalog.pools.len()),
        ("link", "link", catalog.links),
        ("fact", "Fact", catalog.facts),
        ("zone", "Zone", catalog.zones.len()),
        ("status", "Status", catalog.statuses.len()),
        ("ability", "Ability", catalog.abilities.len()),
    ];
    let archetypes = catalog.archetypes.iter().enumerate();
    counts
        .into_iter()
        .flat_map(|(kind, stem, count)| (0..count).map(move |index| (kind, format!("{stem}{index}"))))
        .chain(archetypes.map(|(at, own)| (if own.is_thing { "thing" } else { "archetype" }, format!("Archetype{at}"))))
}

/// The text of the catalog, with all of those renamed.
pub fn renamed(catalog: &Catalog) -> String {
    let (names, text) = (Vec::from_iter(names(catalog)), super::catalog(catalog));
    let is_apart = |own: char| !own.is_alphanumeric();
    let words = text.split_inclusive(is_apart).flat_map(|word| {
        let is_renamed = names.iter().any(|own| own.1 == word.trim_end_matches(is_apart));
        [if is_renamed { PREFIX } else { "" }, word]
    });
    let lines = names.iter().map(|(kind, name)| format!("renamed {kind} {name} to {PREFIX}{name}\n"));
    String::from_iter(words) + &String::from_iter(lines)
}

/// The lines with which the catalog itself takes over from [`renamed`].
pub fn renamed_back(catalog: &Catalog) -> String {
    names(catalog).map(|(kind, name)| format!("renamed {kind} {PREFIX}{name} to {name}\n")).collect()
}
