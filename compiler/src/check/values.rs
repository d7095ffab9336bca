//! The values of statuses and events: their declarations, the locals that stand for them, and the `with` that gives them.

use ledger_vm::{
    format::{self, Catalog, Type},
    limits, math,
};
use rustc_hash::FxHashMap;

use super::Checker;
use crate::{
    checked::{Local, Value},
    diagnostic::{
        Code,
        wording::{closest, either, quoted},
    },
    symbols::{Owner, SymbolKind},
    syntax::{
        Pos,
        ast::{Name, Parameter},
    },
};

/// A status or an event, by its kind and its index.
pub(super) type OwnerId = (SymbolKind, u16);

#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    owner: Owner<'a>,
    /// A type is unknown if its mark has a mistake.
    list: &'a [(&'a str, Option<Type>)],
}

/// What a line has given so far in its `with`.
pub(super) struct Given<'a> {
    owner: OwnerId,
    names: FxHashMap<&'a str, Option<Pos>>,
}

impl Given<'_> {
    pub fn of(owner: OwnerId) -> Self {
        Self { owner, names: FxHashMap::default() }
    }
}

/// What a name in a `with` stands for.
pub(super) enum Assigned {
    Value(usize),
    /// One of the language's words, which is a number.
    Word(&'static str),
}

impl<'a> Checker<'a, '_> {
    pub(super) fn declare_values(
        &mut self,
        id: OwnerId,
        owner: Name<'a>,
        written: &[Parameter<'a>],
    ) -> Vec<format::Parameter> {
        const MARKS: &[(&str, Type)] = &[("unit", Type::Unit), ("place", Type::Place), ("number", Type::Number)];
        if let Some(extra) = written.get(limits::VALUES) {
            let message = format!("{} has at most {} values", id.0.phrase(), limits::VALUES);
            self.report(Code::Limit, extra.name.pos, message).hint("keep the rest in stats");
            self.session.incomplete = true;
        }
        let (mut list, mut seen) = (Vec::new(), FxHashMap::default());
        for &Parameter { mark, name } in written.iter().take(limits::VALUES) {
            self.session.mention_value((id.0, owner.text), name, Some(name.pos));
            self.refuse_reserved(name);
            if id.0 == SymbolKind::Status && matches!(name.text, "stacks" | "power" | "source") {
                self.report(Code::Reserved, name.pos, format!("every status has its `{}` already", name.text))
                    .hint("leave it out, or choose another name");
            } else if let Some(first) = seen.insert(name.text, name.pos) {
                self.report(Code::Duplicate, name.pos, format!("{} is declared twice", quoted(name.text)))
                    .related(first, "first declared here")
                    .hint("rename one of them");
            } else {
                let kind = mark.map_or(Some(Type::Number), |mark| self.choose(mark, "a type of value", MARKS));
                list.push((name.text, kind));
            }
        }
        self.keep_values(id, owner.text, &list);
        let parameter = |(name, kind): (&str, Option<Type>)| format::Parameter {
            name: name.to_owned(),
            kind: kind.unwrap_or(Type::Number),
        };
        list.into_iter().map(parameter).collect()
    }

    pub(super) fn adopt_values(&mut self, catalog: &'a Catalog) {
        let statuses =
            catalog.statuses.iter().enumerate().map(|(at, own)| (SymbolKind::Status, at, &own.name, &own.values));
        let events = catalog.events.iter().enumerate().map(|(at, own)| (SymbolKind::Event, at, &own.name, &own.values));
        for (kind, index, name, values) in statuses.chain(events) {
            let list: Vec<_> = values.iter().map(|own| (own.name.as_str(), Some(own.kind))).collect();
            self.keep_values((kind, index as u16), name, &list);
        }
    }

    fn keep_values(&mut self, id: OwnerId, owner: &'a str, list: &[(&'a str, Option<Type>)]) {
        if !list.is_empty() {
            self.values.insert(id, Values { owner: (id.0, owner), list: self.list(list) });
        }
    }

    fn values_of(&self, id: OwnerId) -> Values<'a> {
        self.values.get(&id).copied().unwrap_or(Values { owner: (id.0, ""), list: &[] })
    }

    /// Declares a local for each value, as seen from the line at `pos`.
    pub(super) fn bind_values(&mut self, id: OwnerId, pos: Pos) -> &'a [&'a Local<'a>] {
        let Values { owner, list } = self.values_of(id);
        if !self.spend(list.len(), pos) {
            self.session.incomplete = true;
            return &[];
        }
        let locals: Vec<_> =
            list.iter().map(|&(text, kind)| self.bind_value(Name { text, pos }, kind, owner)).collect();
        self.list(&locals)
    }

    /// The index and the type of the value called `name`.
    pub(super) fn find_value(&mut self, id: OwnerId, name: Name<'a>) -> Option<(usize, Option<Type>)> {
        let Values { owner, list } = self.values_of(id);
        let index = list.iter().position(|&(own, _)| own == name.text)?;
        self.session.mention_value(owner, name, None);
        Some((index, list[index].1))
    }

    /// Reports that `name` is none of the values, nor one of the language's `words`.
    pub(super) fn unknown_value_of(&mut self, id: OwnerId, name: Name<'a>, words: &[&str]) {
        const MOST_LISTED: usize = 12;
        self.frame.poisoned = true;
        if self.session.may_be_declared(name.text) {
            return;
        }
        let owner = match id {
            (SymbolKind::Event, index) => self.catalog.events[usize::from(index)].name.clone(),
            (_, index) => self.catalog.statuses[usize::from(index)].name.clone(),
        };
        let known: Vec<_> = self.values_of(id).list.iter().map(|&(own, _)| own).chain(words.iter().copied()).collect();
        let declare = format!("declare it as in `{} {owner}({})`", id.0.noun(), name.text);
        let hint = match (id.0, name.text, known.len()) {
            (SymbolKind::Status, "source", _) => {
                "the source is `holder`, or the unit after an `apply`'s `by`".to_owned()
            }
            (SymbolKind::Status, "duration" | "left", _) => {
                "its time is given by an `apply`'s `for`, and read or set as its `.left`".to_owned()
            }
            (.., 1..=MOST_LISTED) => format!("write {}, or {declare}", either(known.iter().copied().map(quoted))),
            _ => declare,
        };
        let near = self.session.sink.wants_suggestions().then(|| closest(name.text, known)).flatten();
        self.report(
            Code::UnknownName,
            name.pos,
            format!("{} has no value called {}", quoted(&owner), quoted(name.text)),
        )
        .hint(hint)
        .suggest(near);
    }

    /// Checks `name = value` in a `with`, where `name` may also be one of `words`.
    pub(super) fn give_value(
        &mut self,
        given: &mut Given<'a>,
        name: Name<'a>,
        value: Value<'a>,
        words: &[&'static str],
    ) -> Option<(Assigned, Value<'a>)> {
        let (assigned, kind) = if let Some((index, kind)) = self.find_value(given.owner, name) {
            (Assigned::Value(index), kind)
        } else if let Some(word) = words.iter().find(|&&word| word == name.text) {
            (Assigned::Word(word), Some(Type::Number))
        } else {
            self.unknown_value_of(given.owner, name, words);
            return None;
        };
        self.once(given.names.entry(name.text).or_default(), name.pos, name.text);
        Some((assigned, self.converted(value, kind?)))
    }

    /// The values that a `with` has left out, by their indices.
    pub(super) fn default_values(&mut self, given: &Given<'a>, pos: Pos) -> Vec<(usize, Value<'a>)> {
        let list = self.values_of(given.owner).list;
        self.count_operations(list.len() / 16);
        if !self.spend(list.len(), pos) {
            return Vec::new();
        }
        let missing = list.iter().enumerate().filter(|(_, (name, _))| !given.names.contains_key(name));
        let default = |kind| self.literal(kind, if kind == Type::Place { math::NO_PLACE } else { 0 }, pos);
        missing.map(|(index, &(_, kind))| (index, default(kind.unwrap_or(Type::Number)))).collect()
    }
}
