//! `expect title` and `expect note`. Both are constant, so they are compared here, though it is the play that fails.

use ledger_vm::{Number, format::Declaration, internals::lineage};

use crate::{
    check::Checker,
    diagnostic::{Code, wording::either, wording::quoted},
    model::{Action, plain},
    symbols::SymbolKind::{self, Ability, Archetype, Status},
    syntax::ast::{Line, Name, Node},
    text,
};

const KINDS: &[(&str, SymbolKind)] =
    &[("ability", Ability), ("status", Status), ("archetype", Archetype), ("thing", Archetype)];

fn string(words: &str) -> String {
    format!("\"{}\"", text::composed(words))
}

impl<'a> Checker<'a, '_> {
    pub(super) fn expected_description(&mut self, node: &Node<'a>) -> Option<Action> {
        let (names, key, wanted) = match node.line {
            Line::ExpectTitle(names, words) => (names, None, string(words.text)),
            Line::ExpectTextNote([names @ .., key], words) => (names, Some(key.text), string(words.text)),
            Line::ExpectNumberNote([names @ .., key], value) => {
                (names, Some(key.text), Number::from_raw(self.constant(value, "an expected note")?).to_string())
            }
            _ => return None,
        };
        let owner = match *names {
            [name] => self.only_declaration(name)?,
            [kind, name] => {
                let kind = self.choose(kind, "a kind of declaration", KINDS)?;
                self.declaration_of(kind, name)?
            }
            _ => {
                self.report(Code::Syntax, node.pos, "this line has a name missing, or one too many")
                    .hint("write `expect title Bolt = …` or `expect note Bolt icon = …`");
                return None;
            }
        };
        let found = lineage(&self.catalog, owner).map(|at| &self.catalog.descriptions[at]).find_map(|own| match key {
            None => own.title.as_ref().map(|title| string(&title.words)),
            Some(key) => {
                let note = own.notes.iter().find(|note| note.key == key)?;
                Some(note.text.as_deref().map_or_else(|| Number::from_raw(note.number).to_string(), string))
            }
        });
        let is_same = found.as_ref().is_some_and(|found| found.chars().map(plain).eq(wanted.chars().map(plain)));
        let missing = || key.map_or("no `title` line".to_owned(), |key| format!("no `note {key}` line"));
        Some(Action::ExpectDescription((!is_same).then(|| [wanted, found.unwrap_or_else(missing)])))
    }

    fn only_declaration(&mut self, name: Name<'a>) -> Option<Declaration> {
        let kinds = Vec::from_iter(KINDS[..3].iter().filter(|own| self.is_declared(own.1, name.text)));
        if kinds.len() > 1 {
            let ways = either(kinds.iter().map(|own| format!("`{} {}`", own.0, name.text)));
            self.report(Code::WrongKind, name.pos, format!("{} is the name of several things", quoted(name.text)))
                .hint(format!("say which: {ways}"));
            return None;
        }
        self.declaration_of(kinds.first().map_or(Ability, |own| own.1), name)
    }

    fn declaration_of(&mut self, kind: SymbolKind, name: Name<'a>) -> Option<Declaration> {
        let id = self.resolve(name, &[kind])?.id();
        Some(match kind {
            Ability => Declaration::Ability(id),
            Status => Declaration::Status(id),
            _ => Declaration::Archetype(id),
        })
    }
}
