//! Compiles the blocks of a `.play` file against a finished catalog.

mod battle;
mod crowds;
mod descriptions;
mod edits;
mod expect;
mod map;
mod plans;
mod step;

pub(crate) use edits::edit_makes;
use ledger_vm::format::{Script, Type};

use crate::{
    check::{Checker, Setting},
    checked::{Statement, Value},
    lower::Body,
    model::{Code, Line, Note, Play, PlayFile, Step},
    syntax::{
        Head, Pos,
        ast::{self, Expr, Name, Node},
        literal,
    },
};

/// Fills `file` from the top-level lines.
pub(crate) fn check_plays<'a>(checker: &mut Checker<'a, '_>, nodes: &[Node<'a>], file: &mut PlayFile) {
    let mut setup = None;
    for node in nodes {
        if matches!(node.line, ast::Line::Setup) && checker.once(&mut setup, node.pos, "setup") {
            file.setup = checker.steps(node.block);
            let has = |head| nodes.iter().any(|node| node.head == Some(head));
            if has(Head::Battle) && !has(Head::Play) {
                checker.check_drawn_once(node, &file.setup);
            }
        }
    }
    // The names from a broken `setup` are missing, and each use of one would be reported.
    let broken = |node: &Node<'_>| {
        node.damaged && node.block.is_empty() && !matches!(node.line, ast::Line::Play(_) | ast::Line::Battle(_))
    };
    checker.session.incomplete |= nodes.iter().any(broken);
    let shared = checker.variables.len();
    for node in nodes {
        checker.variables.truncate(shared);
        match node.line {
            ast::Line::Play(title) => file.plays.push(checker.scoped(|checker| {
                let steps = checker.steps(node.block);
                checker.play(title, node, steps)
            })),
            ast::Line::Battle(title) => file.battles.push(checker.scoped(|checker| checker.battle(title, node))),
            _ => {}
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// A script that gives a condition, or else a number.
    pub(crate) fn expression_script(&mut self, expression: Expr<'a>) -> Code {
        self.begin_script();
        let value = self.number_or_condition(expression);
        self.giving(&[value], expression.pos)
    }

    fn number_or_condition(&mut self, expression: Expr<'a>) -> Value<'a> {
        let value = self.value(expression);
        if value.kind == Some(Type::Condition) { value } else { self.require(value, Type::Number) }
    }

    /// All its variables must have been declared.
    fn play(&mut self, title: Name<'a>, node: &Node<'a>, steps: Vec<Step>) -> Play {
        let variables = if self.spend(self.variables.len(), node.pos) { self.variables.clone() } else { Vec::new() };
        Play { title: literal::prose(title.text), span: self.session.span(node.pos), variables, steps }
    }

    fn line(&self, node: &Node<'a>) -> Line {
        let note = node.note.map(|note| {
            let span = self.session.span(note);
            let (word, text) = span.text()["from".len()..].split_once(':').unwrap_or_default();
            Note { word: word.trim().to_owned(), text: literal::prose(text.trim()) }
        });
        // A failure should say which row it is of.
        let row = |pos| Note { word: "row".to_owned(), text: self.session.span(pos).text().to_owned() };
        Line { span: self.session.span(node.pos), note: note.or_else(|| self.session.row_at(node.pos).map(row)) }
    }

    fn begin_script(&mut self) {
        self.begin(Setting::Script);
    }

    fn script(&mut self, statements: &[Statement<'a>], results: &[Type], pos: Pos) -> Code {
        let lowered = self.lower(Body::Giving(self.list(statements), results), &[], pos);
        let parameters = (lowered.slots.len() + results.len()) as u16;
        Code { script: Script { function: lowered.function, parameters }, slots: lowered.slots }
    }

    /// A script that gives `values`, in order.
    fn giving(&mut self, values: &[Value<'a>], pos: Pos) -> Code {
        let (statements, results) = self.results(values, pos);
        self.script(&statements, &results, pos)
    }
}
