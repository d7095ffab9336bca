//! Checks `title`, `text` and `note`.

use ledger_vm::format::{Declaration, Description, Note, Script, Type, Wording, input};
use rustc_hash::FxHashMap;

use super::{Checker, Setting};
use crate::{
    checked::{Action, Statement, Value},
    diagnostic::{
        Code,
        wording::{closest, quoted},
    },
    lower::Body,
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{Expr, Line, Name, Node},
    },
    text,
};

/// The subject of "… can't draw".
pub(super) const TEXT: &str = "a text";

impl<'a> Checker<'a, '_> {
    /// Adds what a status or an archetype says of itself.
    pub(super) fn describe_rules(&mut self, owner: Declaration, node: &Node<'a>) {
        let status = if let Declaration::Status(status) = owner { Some(status) } else { None };
        self.describe(owner, node, |checker, numbers, pos| {
            checker.scoped(|checker| {
                checker.begin(Setting::standing(status));
                status.inspect(|&status| checker.bind_arguments((SymbolKind::Status, status), pos));
                let values = checker.text_values(numbers);
                checker.text_code(Vec::new(), &values, pos)
            })
        });
    }

    /// Adds what a declaration says of itself, if anything. `code` makes that of its text's numbers.
    pub(super) fn describe(
        &mut self,
        owner: Declaration,
        node: &Node<'a>,
        mut code: impl FnMut(&mut Self, &'a [Expr<'a>], Pos) -> Script,
    ) {
        let (mut firsts, mut own) =
            (FxHashMap::default(), Description { owner, title: None, text: None, notes: Vec::new() });
        for line in node.block {
            let Some(said @ (head, key)) = line.line.describes() else { continue };
            if !self.once(firsts.entry(said).or_default(), line.pos, format!("{} {key}", head.form().word).trim_end()) {
                continue;
            }
            let location = self.session.location(line.pos);
            let wording = |words: Name<'_>, numbers| {
                Some(Wording { words: text::composed(words.text).into_owned(), location, numbers })
            };
            match line.line {
                Line::Title(words) => own.title = wording(words, None),
                Line::Text(words, numbers) => {
                    own.text = wording(words, (!numbers.is_empty()).then(|| code(self, numbers, line.pos)));
                }
                Line::TextNote(_, text) => {
                    own.notes.push(Note { key: key.to_owned(), text: Some(text.text.to_owned()), number: 0 })
                }
                Line::NumberNote(_, value) => {
                    let number = self.note_number(value);
                    own.notes.extend(number.map(|number| Note { key: key.to_owned(), text: None, number }));
                }
                _ => {}
            }
        }
        if !firsts.is_empty() {
            self.catalog.descriptions.push(own);
        }
    }

    fn note_number(&mut self, value: Expr<'a>) -> Option<i64> {
        let is_unknown = |name: &Name<'_>| !self.is_declared(SymbolKind::Const, name.text);
        match value.name().filter(is_unknown).filter(|name| !self.session.may_be_declared(name.text)) {
            Some(name) => {
                let near = closest(name.text, self.names.of(&[SymbolKind::Const]));
                self.report(Code::UnknownName, name.pos, format!("there is no const called {}", quoted(name.text)))
                    .hint(format!("a string goes in quotes, as in `\"{}\"`", name.text))
                    .suggest(near);
                None
            }
            None => self.constant(value, "a `note`"),
        }
    }

    pub(super) fn text_values(&mut self, numbers: &[Expr<'a>]) -> Vec<Value<'a>> {
        self.without_draws(TEXT, |checker| numbers.iter().map(|number| checker.number(number)).collect())
    }

    /// The statements that leave `values` as a script's results, and the types of those.
    pub fn results(&self, values: &[Value<'a>], pos: Pos) -> (Vec<Statement<'a>>, Vec<Type>) {
        let location = self.session.location(pos);
        let result = |(index, &value): (usize, &Value<'a>)| {
            (Statement { action: Action::Result(index, value), location }, value.kind.unwrap_or(Type::Number))
        };
        values.iter().enumerate().map(result).unzip()
    }

    /// The code that runs `statements` and then gives `values`.
    pub(super) fn text_code(&mut self, mut statements: Vec<Statement<'a>>, values: &[Value<'a>], pos: Pos) -> Script {
        let (results, types) = self.results(values, pos);
        statements.extend(results);
        let mut function = self.lower(Body::Giving(self.list(&statements), &types), &[], pos).function;
        let inputs = if matches!(self.frame.setting, Setting::Ability(_)) { input::OF_ABILITY } else { input::OF_RULE };
        Script { parameters: inputs.len() as u16 - 1 + std::mem::take(&mut function.arguments), function }
    }
}
