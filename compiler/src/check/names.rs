//! The catalog's names, in the sets that the language gives them.

use ledger_vm::limits;
use rustc_hash::FxHashMap;

use super::{Checker, foreign};
use crate::{
    diagnostic::{
        Code,
        wording::{closest, either, quoted},
    },
    symbols::SymbolKind::{self, *},
    syntax::{Pos, ast::Name},
};

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub kind: SymbolKind,
    /// Its index among those of its kind. Formulas and routines are counted together.
    pub index: usize,
    /// Nothing for a name from a bundle.
    pub pos: Option<Pos>,
    pub used: bool,
}

impl Entry {
    pub fn id(self) -> u16 {
        self.index as u16
    }
}

#[derive(Default)]
pub(super) struct Names<'a>([FxHashMap<&'a str, Entry>; 6]);

fn set_of(kind: SymbolKind) -> usize {
    match kind {
        Ability => 1,
        Archetype => 2,
        Fact => 3,
        Const | Formula | Routine => 4,
        Event => 5,
        _ => 0,
    }
}

impl SymbolKind {
    pub(crate) fn noun(self) -> &'static str {
        self.phrase().split_once(' ').map_or("", |(_, noun)| noun)
    }

    /// Its noun, with "a" or "an".
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Stat => "a stat",
            Pool => "a pool",
            Link => "a link",
            Tag => "a tag",
            Status => "a status",
            Fact => "a fact",
            Ability => "an ability",
            Archetype => "an archetype",
            Const => "a const",
            Formula => "a formula",
            Routine => "a routine",
            Band => "a band",
            Parameter => "a parameter",
            Local => "a local",
            Event => "an event",
            Value => "a value",
            Zone => "a zone",
            Table => "a table",
        }
    }

    fn declaration(self, name: &str) -> String {
        match self {
            Tag => format!("tags {name}"),
            Pool => format!("pool {name} max …"),
            Const => format!("const {name} = …"),
            Formula => format!("formula {name}(…) = …"),
            Routine => format!("routine {name}(…)"),
            _ => format!("{} {name}", self.noun()),
        }
    }
}

impl<'a> Names<'a> {
    /// Whatever has this name in the set that `kind` belongs to.
    pub fn get(&self, kind: SymbolKind, name: &str) -> Option<Entry> {
        self.0[set_of(kind)].get(name).copied()
    }

    pub fn get_exactly(&self, kind: SymbolKind, name: &str) -> Option<Entry> {
        self.get(kind, name).filter(|entry| entry.kind == kind)
    }

    pub fn anywhere(&self, name: &str) -> Option<Entry> {
        self.0.iter().find_map(|set| set.get(name).copied())
    }

    pub fn insert(&mut self, name: &'a str, kind: SymbolKind, index: usize, pos: Option<Pos>) {
        self.0[set_of(kind)].insert(name, Entry { kind, index, pos, used: false });
    }

    pub fn reserve(&mut self, kind: SymbolKind, more: usize) {
        self.0[set_of(kind)].reserve(more);
    }

    /// The names of these kinds, which are all in one set.
    pub fn of(&self, kinds: &[SymbolKind]) -> impl Iterator<Item = &'a str> {
        self.0[set_of(kinds[0])].iter().filter(|(_, entry)| kinds.contains(&entry.kind)).map(|(&name, _)| name)
    }

    pub fn all(&self) -> impl Iterator<Item = (&'a str, Entry)> {
        self.0.iter().flatten().map(|(&name, &entry)| (name, entry))
    }
}

impl<'a> Checker<'a, '_> {
    /// Declares the `index`th name of its kind. It is false if there is no room for it.
    pub(super) fn declare(&mut self, kind: SymbolKind, name: Name<'a>, index: usize) -> bool {
        let (count, most) = match kind {
            Stat | Pool | Link | Zone => (index, limits::FIELDS),
            Tag | Status => (self.catalog.tags.len() + self.catalog.statuses.len(), limits::NAMES),
            Const | Formula | Routine => (0, usize::MAX),
            _ => (index, limits::NAMES),
        };
        if count >= most {
            self.too_many(name.pos, &format!("names of this kind: {} is one too many", quoted(name.text)), most);
            return false;
        }
        self.session.mention(kind, name, Some(name.pos));
        if kind == Const {
            self.refuse_reserved(name);
        }
        let Some(first) = self.names.get(kind, name.text) else {
            self.names.insert(name.text, kind, index, Some(name.pos));
            return true;
        };
        let hint = match set_of(kind) {
            _ if first.kind == kind => "rename or remove one of them",
            0 if kind == Zone || first.kind == Zone => "zones share their set of names with stats, so rename one",
            0 => "stats, pools, links, tags and statuses share one set of names, so rename one",
            _ => "consts, formulas and routines share one set of names, so rename one",
        };
        if first.kind != kind {
            self.session.maybe_declared.insert(name.text);
        }
        self.report(Code::Duplicate, name.pos, format!("{} is declared twice", quoted(name.text)))
            .related(first.pos.unwrap_or(name.pos), format!("first declared here, as {}", first.kind.phrase()))
            .hint(hint);
        true
    }

    pub(super) fn too_many(&mut self, pos: Pos, what: &str, most: usize) {
        if !std::mem::replace(&mut self.session.incomplete, true) || !self.session.sink.has_errors() {
            self.report(Code::Limit, pos, format!("a catalog holds at most {most} {what}"))
                .hint("split it into several catalogs");
        }
    }

    /// The declaration of `name`, if it is one of `kinds`, which are all in one set.
    pub(super) fn find(&mut self, name: Name<'a>, kinds: &[SymbolKind]) -> Option<Entry> {
        let entry = self.names.0[set_of(kinds[0])].get_mut(name.text).filter(|entry| kinds.contains(&entry.kind))?;
        entry.used = true;
        self.session.mention(entry.kind, name, None);
        Some(*entry)
    }

    /// As [`find`](Self::find), but it reports a name that isn't one.
    pub fn resolve(&mut self, name: Name<'a>, kinds: &[SymbolKind]) -> Option<Entry> {
        let found = self.find(name, kinds);
        if found.is_none() {
            self.unresolved(name, kinds, &[]);
        }
        found
    }

    /// Reports that `name` is none of `kinds`, nor one of the language's `words`.
    pub(super) fn unresolved(&mut self, name: Name<'a>, kinds: &[SymbolKind], words: &[&str]) {
        self.frame.poisoned = true;
        if self.session.may_be_declared(name.text) {
            return;
        }
        let candidates = self.names.of(kinds).chain(words.iter().copied());
        let near = self.session.sink.wants_suggestions().then(|| closest(name.text, candidates)).flatten();
        let near = near.map(str::to_owned);
        let shown = quoted(name.text);
        match self.names.get(kinds[0], name.text).or_else(|| self.names.anywhere(name.text)) {
            Some(entry) => {
                let wanted = either(kinds.iter().map(|kind| kind.phrase()));
                let message = format!("{shown} is {}, but {wanted} is needed here", entry.kind.phrase());
                let report = self.report(Code::WrongKind, name.pos, message);
                if let Some(declared) = entry.pos {
                    report.related(declared, "declared here");
                }
                let hint = match (entry.kind, kinds[0]) {
                    (Routine, _) => "a routine has no value; call it on a line of its own, with `do`".to_owned(),
                    (Formula, Routine) => "a formula gives a value; use it in an expression".to_owned(),
                    (Archetype, Formula) => {
                        format!("a unit is made on a line of its own, as in `make pet {}`", name.text)
                    }
                    (Fact, _) => format!("a fact is read with `fact({}, a, b)`", name.text),
                    (Stat, Pool) => "a stat is given its number with `base`, `give` or `set`".to_owned(),
                    (Pool, Stat) => "a pool starts with `full` or `with`; to change its max, make that a stat: `pool Health max MaxHealth`".to_owned(),
                    (Tag, Stat) if kinds.contains(&Link) => format!("test for a tag with `has(holder, {})`", name.text),
                    (Ability | Archetype, Tag) => format!("give {shown} a tag, with a `tags` line, and name that"),
                    (Status, Pool) if kinds.contains(&Stat) => "a status is put on a unit with `apply`".to_owned(),
                    _ => format!("name {wanted} instead"),
                };
                report.hint(hint).suggest(near);
            }
            None => {
                let message = format!("there is no {} called {shown}", either(kinds.iter().map(|kind| kind.noun())));
                let plain = name.text.replace('_', "").to_lowercase();
                let is_max = plain
                    .strip_prefix("max")
                    .filter(|_| self.session.sink.wants_suggestions())
                    .is_some_and(|rest| self.names.of(&[Pool]).any(|pool| pool.eq_ignore_ascii_case(rest)));
                let known = match (kinds[0], name.text) {
                    (Formula, text) => foreign::function(text),
                    (_, text) if near.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(text)) => None,
                    (Tag, "from") => Some("a tag gets its parents where it is declared, at the top level"),
                    (Tag, "by" | "with") => Some("a tag comes straight after its event, as in `on struck Fire`"),
                    (Tag | Status | Ability, "to" | "against" | "with" | "and") => Some("leave this word out"),
                    (Tag, "damage" | "all" | "everything") => Some(
                        "no word stands for every tag, so name one; only `incoming`, `outgoing` and events can do with none",
                    ),
                    (Pool, "all" | "full") => {
                        Some("name one pool here; `fill Mana on target` fills it, and `set target.Mana = 0` empties it")
                    }
                    (Status, "has" | "has_status" | "has_tag") => {
                        Some("units have no methods; write `has(target, Burning)`")
                    }
                    (_, text) if kinds.contains(&Link) => foreign::field(text).or(is_max.then_some(foreign::MAX)),
                    _ => None,
                };
                if let Some(hint) = known {
                    self.report(Code::UnknownName, name.pos, message).hint(hint);
                    return;
                }
                let hint =
                    format!("declare it at the top level of the catalog, with `{}`", kinds[0].declaration(name.text));
                self.report(Code::UnknownName, name.pos, message).hint(hint).suggest_for(name.text, near);
            }
        }
    }

    /// The index of `name`, or 0 after reporting it.
    pub fn id(&mut self, name: Name<'a>, kind: SymbolKind) -> u16 {
        self.resolve(name, &[kind]).map_or(0, Entry::id)
    }

    pub fn is_declared(&self, kind: SymbolKind, name: &str) -> bool {
        self.names.get_exactly(kind, name).is_some()
    }

    /// Whether `unit.name` is a unit.
    pub fn is_link(&self, name: &str) -> bool {
        let is = |kind| self.names.get_exactly(kind, name).is_some();
        is(SymbolKind::Link) || name == "owner" && !is(SymbolKind::Status)
    }

    pub(super) fn ids(&mut self, names: &[Name<'a>], kind: SymbolKind) -> Vec<u16> {
        names.iter().filter_map(|&name| self.resolve(name, &[kind])).map(Entry::id).collect()
    }

    /// A declared tag, or a status's own.
    pub(super) fn tag(&mut self, name: Name<'a>) -> u16 {
        match self.resolve(name, &[Tag, Status]) {
            Some(entry) if entry.kind == Status => (self.catalog.tags.len() + entry.index) as u16,
            entry => entry.map_or(0, Entry::id),
        }
    }

    pub(super) fn tags(&mut self, names: &[Name<'a>]) -> Vec<u16> {
        names.iter().map(|&name| self.tag(name)).collect()
    }

    /// The meaning of `name` among a few of the language's words.
    pub fn choose<T: Copy>(&mut self, name: Name<'_>, what: &str, choices: &[(&str, T)]) -> Option<T> {
        let found = choices.iter().find(|(word, _)| *word == name.text).map(|&(_, meaning)| meaning);
        if found.is_none() {
            let words = || choices.iter().map(|&(word, _)| word);
            self.report(Code::UnknownWord, name.pos, format!("{} is not {what}", quoted(name.text)))
                .hint(format!("write {}", either(words().map(quoted))))
                .suggest(closest(name.text, words()));
        }
        found
    }

    /// The catalog's number for a band of a table. A band that only a play has gets none.
    pub(super) fn band(&mut self, name: Name<'a>) -> Option<u16> {
        if let Some(&band) = self.bands.get(name.text) {
            self.session.mention(Band, name, None);
            return Some(band);
        }
        self.session.mention(Band, name, Some(name.pos));
        if self.sealed {
            return None;
        }
        if self.bands.len() >= limits::NAMES {
            self.too_many(name.pos, "names of bands", limits::NAMES);
            return None;
        }
        self.catalog.bands.push(name.text.to_owned());
        Some(*self.bands.entry(name.text).or_insert(self.catalog.bands.len() as u16 - 1))
    }

    /// A band that a play expects.
    pub fn known_band(&mut self, name: Name<'a>) -> u16 {
        self.session.mention(Band, name, None);
        self.bands.get(name.text).copied().unwrap_or_else(|| {
            let near =
                self.session.sink.wants_suggestions().then(|| closest(name.text, self.bands.keys().copied())).flatten();
            self.report(Code::UnknownName, name.pos, format!("no table has a band called {}", quoted(name.text)))
                .hint("name a band of one of the ability's `outcome` tables")
                .suggest(near);
            0
        })
    }
}
