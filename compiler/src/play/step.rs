//! The steps of a play.

use ledger_vm::{format::Type, math};

use crate::{
    check::Checker,
    checked::Value,
    diagnostic::Code,
    model::{Action, Order, Step, Target, Terms},
    symbols::SymbolKind,
    syntax::{
        Head, Home, Pos,
        ast::{self, Expr, Line, Name, Node},
    },
};

pub(super) fn target_of(value: Option<Value<'_>>) -> Target {
    match value.map(|value| value.kind) {
        None => Target::Nothing,
        Some(Some(Type::Place)) => Target::Place,
        Some(_) => Target::Unit,
    }
}

impl<'a> Checker<'a, '_> {
    /// Leaves the names that the steps make declared.
    pub(super) fn steps(&mut self, mut nodes: &[Node<'a>]) -> Vec<Step> {
        let mut steps = Vec::with_capacity(nodes.len());
        while let Some(node) = nodes.first() {
            self.begin_script();
            let is_statement = node.head.is_none_or(|head| head.fits(Home::Statements) && head != Head::Act);
            let action = if is_statement {
                // Even with no statement it is lowered, which reports a routine that a bundle doesn't hold whole.
                let statement = self.statement(&mut nodes);
                let code = (statement.is_some() || self.frame.poisoned)
                    .then(|| self.script(statement.as_slice(), &[], node.pos));
                statement.and(code).map(Action::Run)
            } else {
                nodes = &nodes[1..];
                self.step(node)
            };
            steps.extend(action.map(|action| Step { line: self.line(node), action }));
        }
        steps
    }

    fn step(&mut self, node: &Node<'a>) -> Option<Action> {
        let pos = node.pos;
        Some(match node.line {
            Line::Act(order, depth, asking) => {
                if let Some(depth) = depth {
                    self.report(
                        Code::Misplaced,
                        depth.pos,
                        "a play's own order follows from nothing, so it has no depth",
                    )
                    .hint("remove the `up to`; it is for an `act` in a rule or an ability");
                }
                Action::Act(Order { is_asking: asking.is_some(), ..self.order_step(order, pos) })
            }
            Line::ExpectAsked(name, of) => {
                let (question, of) = (
                    self.question(name),
                    of.map(|unit| self.without_draws("an expectation", |checker| checker.unit(unit))),
                );
                Action::ExpectAsked(question?.0, of.map(|unit| self.giving(&[unit], pos)))
            }
            Line::Answer(fact, [a, b, value]) => self.answer(fact, [a, b], value, pos),
            Line::Map(file) => self.map(node, file)?,
            Line::Wait(duration) => {
                self.require_time(duration, "wait", "turns pass with `start turn` and `end turn`");
                let amount = self.span(duration);
                Action::Wait(self.giving(&[amount], pos), duration.unit)
            }
            Line::StartTurn(units) | Line::EndTurn(units) => {
                let units: Vec<_> = units.iter().map(|unit| self.unit(unit)).collect();
                let code = self.giving(&units, pos);
                if node.head == Some(Head::Start) { Action::StartTurn(code) } else { Action::EndTurn(code) }
            }
            Line::Seed(seed) => {
                let seed = self.number(seed);
                Action::Seed(self.giving(&[seed], pos))
            }
            Line::Draws(draws) => Action::Draws(draws.iter().filter_map(|draw| self.scripted_draw(draw)).collect()),
            _ => self.expectation(node)?,
        })
    }

    pub(super) fn order_step(&mut self, order: &ast::Order<'a>, pos: Pos) -> Order {
        let (actor, ability) = (self.unit(order.actor), self.id(order.ability, SymbolKind::Ability));
        let at = order.at.map(|at| self.destination(at));
        let mut values: Vec<_> = [actor].into_iter().chain(at).collect();
        let terms = self.terms_of(order.with, &mut values);
        Order { ability, target: target_of(at), terms, is_asking: false, code: self.giving(&values, pos) }
    }

    /// Checks an order's `with`, and appends its values.
    pub(super) fn terms_of(&mut self, with: ast::Assignments<'a>, values: &mut Vec<Value<'a>>) -> Terms {
        let terms = self.order_terms(with);
        values.extend(terms.this.into_iter().chain(terms.answers.iter().map(|own| own.1)));
        Terms { has_this: terms.this.is_some(), questions: terms.answers.iter().map(|own| own.0).collect() }
    }

    fn answer(&mut self, fact: Name<'a>, pair: [Expr<'a>; 2], value: Expr<'a>, pos: Pos) -> Action {
        let fact = self.id(fact, SymbolKind::Fact);
        let any = pair.map(|unit| unit.name().is_some_and(|name| name.text == "any"));
        let [a, b] =
            [0, 1].map(|side| if any[side] { self.literal(Type::Unit, 0, pos) } else { self.unit(pair[side]) });
        let values = [a, b, self.number(value)];
        Action::Fact { fact, any, code: self.giving(&values, pos) }
    }

    fn scripted_draw(&mut self, draw: Expr<'a>) -> Option<i64> {
        let value = self.constant(draw, "a draw")?;
        if value % math::ONE != 0 {
            self.report(Code::Range, draw.pos, "a draw is a whole number")
                .hint("give a die's face, or a value counted from 0; `chance(25%)` draws from 0 to 9999");
        }
        Some(value / math::ONE)
    }
}
