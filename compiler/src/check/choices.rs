//! Checks `choose`, and the `with` of an order.

use ledger_vm::{
    format::{Catalog, Type},
    limits,
};

use super::{Checker, Setting, expression::phrase};
use crate::{
    checked::{Action, Among, Choice, Terms},
    diagnostic::{
        Code,
        wording::{closest, either, quoted},
    },
    syntax::ast::{self, Assignments, Clause, Clauses, Line, Name, Node},
};

const TYPES: [Type; 4] = [Type::Number, Type::Condition, Type::Unit, Type::Place];

impl<'a> Checker<'a, '_> {
    /// Notes the name of each `choose` in a block, which the orders above it need to know.
    pub(super) fn find_questions(&mut self, node: &Node<'a>) {
        if let Line::Choose(name, among, _) = node.line {
            if !self.questions.contains_key(name.text) {
                if self.questions.len() >= limits::NAMES {
                    return self.too_many(name.pos, "names of `choose` lines", limits::NAMES);
                }
                self.catalog.questions.push(name.text.to_owned());
            }
            let next = self.questions.len() as u16;
            self.questions.entry(name.text).or_insert((next, 0)).1 |= 1 << among.kind() as u8;
        }
        node.block.iter().for_each(|line| self.find_questions(line));
    }

    pub(super) fn adopt_questions(&mut self, catalog: &'a Catalog) {
        let mut kinds = vec![0; catalog.questions.len()];
        for choice in catalog.functions.iter().flat_map(|function| &function.choices) {
            kinds
                .get_mut(usize::from(choice.question))
                .into_iter()
                .for_each(|own| *own |= 1 << choice.among.kind() as u8);
        }
        // One that stands only in a routine which nothing calls may be of any type.
        let kinds = kinds.into_iter().map(|own| if own == 0 { u8::MAX } else { own });
        self.questions = catalog.questions.iter().map(String::as_str).zip((0..=u16::MAX).zip(kinds)).collect();
    }

    /// The index and the types of the `choose` lines of this name.
    pub fn question(&mut self, name: Name<'a>) -> Option<(u16, u8)> {
        let found = self.questions.get(name.text).copied();
        if found.is_none() && !self.session.may_be_declared(name.text) {
            let near = self
                .session
                .sink
                .wants_suggestions()
                .then(|| closest(name.text, self.questions.keys().copied()))
                .flatten();
            self.report(
                Code::UnknownName,
                name.pos,
                format!("no `choose` of the catalog is called {}", quoted(name.text)),
            )
            .hint("an answer has the name of the local that its `choose` declares")
            .suggest(near);
        }
        self.frame.poisoned |= found.is_none();
        found
    }

    pub(super) fn choose_line(&mut self, name: Name<'a>, among: ast::Among<'a>, clauses: Clauses<'a>) -> Action<'a> {
        if self.frame.setting == Setting::Script && !self.questions.contains_key(name.text) {
            self.report(Code::Misplaced, name.pos, "a play's steps can't `choose`").hint("write `let`, and the answer");
            self.session.maybe_declared.insert(name.text);
        }
        let (kind, question) = (among.kind(), self.question(name).map_or(0, |own| own.0));
        if name.text == "this" {
            self.report(Code::Reserved, name.pos, "a `choose` can't be called `this`")
                .hint("an order's `with this` names its thing");
        }
        self.count_operations(2);
        let (among, by, default) = self.without_draws("`choose`", |checker| {
            let among = match among {
                ast::Among::Numbers(low, high) => Among::Numbers([checker.number(low), checker.number(high)]),
                ast::Among::Query(query) => Among::Query(checker.scoped(|checker| checker.query(query))),
                ast::Among::Points(within) => {
                    Among::Points([checker.as_place(checker.holder(name.pos)), checker.number(within)])
                }
                ast::Among::Conditions => Among::Conditions,
            };
            let ([mut asked, mut defaulted], mut by, mut default) = ([None; 2], checker.holder(name.pos), None);
            for &(clause, pos) in clauses {
                match clause {
                    Clause::By(unit) if checker.once(&mut asked, pos, "by") => by = checker.unit(unit),
                    Clause::Default(value) if checker.once(&mut defaulted, pos, "default") => {
                        default = Some(checker.nested_converted(value, kind));
                    }
                    _ => {}
                }
            }
            (among, by, default)
        });
        let is_nested = self.frame.block_depth > 0 || self.frame.setting == Setting::Definition;
        let local = self.bind_statement(name, Some(kind));
        Action::Choose(self.session.arena.alloc(Choice { local, question, among, by, default, is_nested }))
    }

    /// What follows an order's `with`.
    pub fn order_terms(&mut self, with: Assignments<'a>) -> Terms<'a> {
        let (mut named, mut this, mut answers) = (None, None, Vec::new());
        for &(name, value) in with {
            let value = self.value(value);
            if name.text == "this" {
                self.once(&mut named, name.pos, "this");
                this = Some(self.require(value, Type::Unit));
            } else if let (Some((question, kinds)), Some(given)) = (self.question(name), value.kind) {
                let takes = |kind: &Type| kinds & 1 << *kind as u8 != 0;
                if !(takes(&given) || given == Type::Unit && takes(&Type::Place)) {
                    let wanted = either(TYPES.into_iter().filter(takes).map(phrase));
                    self.report(
                        Code::Type,
                        value.pos,
                        format!("{} takes {wanted}, but this is {}", quoted(name.text), phrase(given)),
                    )
                    .hint("an answer has the type of its `choose`'s candidates");
                }
                answers.push((question, value));
            }
        }
        self.count_operations(with.len());
        Terms { this, answers: self.list(&answers) }
    }
}
