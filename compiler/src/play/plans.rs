//! The lines of a plan.

use ledger_vm::format::Type;
use rustc_hash::FxHashSet;

use super::step::target_of;
use crate::{
    check::Checker,
    checked::{Action, Arm, Local, Statement},
    diagnostic::{Code, wording::quoted},
    model::{self, Method, Plan, PlanLine, Policy},
    symbols::SymbolKind,
    syntax::{
        Pos,
        ast::{Expr, Line, Name, Node},
    },
};

const SUBJECT: &str = "a plan";
const MOST_PLAYOUTS: i64 = 1_000_000;

/// A plan's `let`. Nothing changes between its lines, so each line that needs the value works it out for itself.
struct Binding<'a> {
    statement: Statement<'a>,
    reads: Vec<&'a Local<'a>>,
    operations: usize,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn plan(&mut self, name: Name<'a>, nodes: &[Node<'a>]) -> Plan {
        let mut plan = Plan { archetype: self.id(name, SymbolKind::Archetype), lines: Vec::new(), policy: None };
        let (mut bindings, mut last) = (Vec::new(), None);
        self.scoped(|checker| {
            for node in nodes {
                checker.begin_script();
                checker.frame.no_draw = Some(SUBJECT);
                if let Some(last) = last.take_if(|_| !matches!(node.line, Line::Pass(_) | Line::Broken)) {
                    checker
                        .report(Code::Misplaced, node.pos, "this line is never reached")
                        .related(last, "this one plays the rest of the turn")
                        .hint("put it above that line");
                }
                match node.line {
                    Line::Let(..) | Line::Pass(_) => bindings.extend(checker.binding(node)),
                    _ if let Some((method, by)) = checker.method(node) => {
                        (plan.policy, last) = (Some(checker.policy(node, method, by, &bindings)), Some(node.pos));
                    }
                    _ => plan.lines.extend(checker.plan_line(node, &bindings)),
                }
            }
        });
        plan
    }

    fn binding(&mut self, node: &Node<'a>) -> Option<Binding<'a>> {
        // Inside a block, it is no variable of the battle.
        self.frame.block_depth = 1;
        let (statement, reads) = self.noting_reads(|checker| checker.statement(&mut std::slice::from_ref(node)));
        Some(Binding { statement: statement?, reads, operations: self.frame.extent.operations })
    }

    /// The `let`s that these reads need, in their order.
    fn needed_lets(&mut self, bindings: &[Binding<'a>], reads: &[&'a Local<'a>]) -> Vec<Statement<'a>> {
        let (mut wanted, mut statements) = (FxHashSet::from_iter(reads.iter().map(|local| local.id)), Vec::new());
        for binding in bindings.iter().rev() {
            if matches!(binding.statement.action, Action::Let(local, _) if wanted.contains(&local.id)) {
                wanted.extend(binding.reads.iter().map(|local| local.id));
                self.count_operations(binding.operations);
                statements.push(binding.statement);
            }
        }
        statements.reverse();
        statements
    }

    /// How a line plays by itself, if it does. An ability of the same name hides a word.
    fn method(&mut self, node: &Node<'a>) -> Option<(Method, Option<Expr<'a>>)> {
        Some(match node.line {
            Line::Search(count, by) => {
                (Method::Search(self.count(count, "`search`", 1..=MOST_PLAYOUTS).unwrap_or(1) as u32), by)
            }
            Line::PlannedBy(Name { text: "best", .. }, by) => (Method::Best, Some(by)),
            Line::PlannedBy(Name { text: "optimal", .. }, by) => (Method::Optimal, Some(by)),
            Line::PlannedBy(name, _) => {
                self.report(Code::Syntax, name.pos, format!("{} takes no `by` here", quoted(name.text)))
                    .hint("write `best by E`, `optimal by E` or `search 200 by E`; an order's target comes after `at`");
                return None;
            }
            Line::Planned(name, None, [], None) if !self.is_declared(SymbolKind::Ability, name.text) => match name.text
            {
                "random" => (Method::Random, None),
                "optimal" => (Method::Optimal, None),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn policy(&mut self, node: &Node<'a>, method: Method, by: Option<Expr<'a>>, bindings: &[Binding<'a>]) -> Policy {
        let winner = self.winner;
        // It looks at the world straight after an order, before the battle is judged.
        self.winner.take_if(|_| method == Method::Best);
        let by = by.map(|by| self.goal(by, bindings));
        self.winner = winner;
        Policy { line: self.line(node), method, by }
    }

    fn goal(&mut self, by: Expr<'a>, bindings: &[Binding<'a>]) -> model::Code {
        let (value, reads) = self.noting_reads(|checker| checker.number_or_condition(by));
        if let Some(Statement { action: Action::Let(local, _), .. }) = self.needed_lets(bindings, &reads).last() {
            self.report(Code::Unavailable, by.pos, format!("this can't read {}", quoted(local.name.text)))
                .related(local.name.pos, "this is read before the order, and a `by` after it")
                .hint("write out what it stands for, or call a formula");
        }
        self.giving(&[value], by.pos)
    }

    fn plan_line(&mut self, node: &Node<'a>, bindings: &[Binding<'a>]) -> Option<PlanLine> {
        let Line::Planned(name, at, with, test) = node.line else { return None };
        let ability = self.planned_ability(name, at.is_some() || !with.is_empty(), node.pos)?;
        let ((mut statements, results, target, terms), reads) = self.noting_reads(|checker| {
            let at = at.map(|at| checker.destination(at));
            let mut values: Vec<_> = [checker.literal(Type::Condition, 1, node.pos)].into_iter().chain(at).collect();
            let terms = checker.terms_of(with, &mut values);
            let (mut statements, results) = checker.results(&values, node.pos);
            // Results start as false and `none`, which is the answer when the condition fails.
            if let Some(test) = test {
                let location = checker.session.location(node.pos);
                let arm = Arm { test: checker.condition(test), block: checker.list(&statements), location };
                statements = vec![Statement { action: Action::If(checker.list(&[arm]), &[]), location }];
            }
            (statements, results, target_of(at), terms)
        });
        statements.splice(..0, self.needed_lets(bindings, &reads));
        let code = self.script(&statements, &results, node.pos);
        Some(PlanLine { line: self.line(node), ability, target, terms, code })
    }

    /// It is `None` inside for `pass`, and outside after a mistake.
    fn planned_ability(&mut self, name: Name<'a>, has_clauses: bool, pos: Pos) -> Option<Option<u16>> {
        let (message, hint) = match name.text {
            _ if self.is_declared(SymbolKind::Ability, name.text) => {
                return Some(Some(self.id(name, SymbolKind::Ability)));
            }
            "pass" if !has_clauses => return Some(None),
            "pass" => ("`pass` takes no target and no answers", "write `pass`, or `pass if holder.Mana < 2`"),
            "random" | "optimal" => (
                "this line picks its own orders, so it takes no `at`, `with` or `if`",
                "to have it play only sometimes, put `pass if …` above it",
            ),
            "best" => ("`best` needs something to go by", "write `best by holder.Health - sum(enemy e by e.Health)`"),
            "search" => ("`search` needs a number of playouts", "write `search 200`"),
            _ => return Some(Some(self.id(name, SymbolKind::Ability))),
        };
        self.report(Code::Syntax, pos, message).hint(hint);
        None
    }
}
