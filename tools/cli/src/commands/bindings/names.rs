//! A bundle's names, and what each is called in code.

use std::collections::HashSet;

use ledger_vm::{
    AbilityId, ArchetypeId, BandId, Bundle, EventId, FactId, Id, LinkId, PoolId, QuestionId, StatId, StatusId, TagId,
    ZoneId,
};

/// How a host gets at what a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    Id,
    /// Its value is read from the bundle, so that tuning it needs no new bindings.
    Constant,
    /// Hosts ask for these by name.
    Formula,
}

/// The names of one kind.
pub struct Group<'a> {
    /// Such as `Ability`, and `abilities`.
    pub kind: String,
    pub plural: &'static str,
    pub lookup: Lookup,
    pub names: Vec<&'a str>,
}

fn ids<'a, I: Id>(bundle: &'a Bundle, plural: &'static str) -> Group<'a> {
    let names = bundle.all::<I>().filter_map(|id| bundle.name(id).ok()).collect();
    Group { kind: format!("{:?}", I::KIND), plural, lookup: Lookup::Id, names }
}

/// Those that have any names.
pub fn groups(bundle: &Bundle) -> Vec<Group<'_>> {
    let constants = bundle.constants().map(|own| own.0).collect();
    // Those with a dot are the columns of tables.
    let formulas =
        bundle.catalog().definitions.iter().filter(|own| own.text.starts_with("formula") && !own.name.contains('.'));
    let formulas = formulas.map(|own| own.name.as_str()).collect();
    let all = [
        ids::<AbilityId>(bundle, "abilities"),
        ids::<ArchetypeId>(bundle, "archetypes"),
        ids::<BandId>(bundle, "bands"),
        Group { kind: "Constant".into(), plural: "constants", lookup: Lookup::Constant, names: constants },
        ids::<EventId>(bundle, "events"),
        ids::<FactId>(bundle, "facts"),
        Group { kind: "Formula".into(), plural: "formulas", lookup: Lookup::Formula, names: formulas },
        ids::<LinkId>(bundle, "links"),
        ids::<PoolId>(bundle, "pools"),
        ids::<QuestionId>(bundle, "questions"),
        ids::<StatId>(bundle, "stats"),
        ids::<StatusId>(bundle, "statuses"),
        ids::<TagId>(bundle, "tags"),
        ids::<ZoneId>(bundle, "zones"),
    ];
    all.into_iter().filter(|own| !own.names.is_empty()).collect()
}

impl Group<'_> {
    /// Each name as an identifier and as a string literal. An identifier that is `reserved` or taken gets a `_` at its end.
    pub fn members(&self, spell: fn(&str) -> String, reserved: &str) -> Vec<(String, String)> {
        let mut taken: HashSet<String> = reserved.split_whitespace().map(str::to_owned).collect();
        let member = |name: &&str| {
            let mut identifier = spell(name).replace(|own: char| !own.is_alphanumeric(), "_");
            if !identifier.starts_with(|own: char| own.is_alphabetic() || own == '_') {
                identifier.insert(0, '_');
            }
            while !taken.insert(identifier.clone()) {
                identifier.push('_');
            }
            (identifier, literal(name))
        };
        self.names.iter().map(member).collect()
    }
}

/// One that all four languages read alike. No source file can give a name that needs this, but a bundle may come from anywhere.
fn literal(name: &str) -> String {
    let is_plain = |own: char| !own.is_control() && !matches!(own, '\u{2028}' | '\u{2029}');
    format!("\"{}\"", name.replace(|own| !is_plain(own), " ").replace('\\', r"\\").replace('"', "\\\""))
}

/// `LongRifle` as `LONG_RIFLE`.
pub fn upper_snake_case(name: &str) -> String {
    let previous = [None].into_iter().chain(name.chars().map(Some));
    let letters = name.chars().zip(previous).flat_map(|(letter, previous)| {
        let starts_word = letter.is_uppercase() && previous.is_some_and(|own| own.is_lowercase() || own.is_numeric());
        starts_word.then_some('_').into_iter().chain(letter.to_uppercase())
    });
    letters.collect()
}
