//! `choose`, and the answers that orders carry.

use super::*;
use crate::script::Value;

impl Generator {
    pub(super) fn outline_questions(&mut self) {
        if self.uses(Family::Choices, 100) {
            let kinds =
                self.some_of([Type::Number, Type::Number, Type::Unit, Type::Unit, Type::Place, Type::Condition], 2, 3);
            self.questions = kinds.into_iter().map(|kind| (self.local(), kind)).collect();
        }
    }

    /// A routine that nothing calls, so that each answer's name is some `choose`'s whatever else is made.
    pub(super) fn declare_questions(&mut self) {
        let mut scope = Scope::new(Access::Read);
        let body = Block::from_iter(std::iter::from_fn(|| self.choice(&mut scope).map(Stmt::Choose)));
        self.catalog.routines.extend((!body.is_empty()).then_some(Callable { parameters: Vec::new(), body }));
    }

    /// Of a name that isn't in the scope, if there is one. It then is.
    pub(super) fn choice(&mut self, scope: &mut Scope) -> Option<Choice> {
        let free = self.questions.iter().filter(|own| scope.has(Name::Holder) && !scope.has(own.0));
        let (name, kind) = self.some_of(Vec::from_iter(free.copied()), 1, 1).pop()?;
        let outer = scope.at_most(Access::Query);
        let among = match kind {
            Type::Number => Among::Numbers(
                self.variable_or(&outer, ONE),
                self.maybe(30, |g| g.variable_or(&outer, 3 * ONE)).unwrap_or(Expr::whole(4)),
            ),
            Type::Condition => Among::Conditions,
            Type::Place if !self.uses(Family::Space, 60) => Among::Points(self.variable_or(&outer, 5 * ONE)),
            _ => {
                let query = match kind {
                    Type::Place => self.cell_query(&outer, 0),
                    _ if self.uses(Family::Things, 50) => self.thing_query(&outer, 0),
                    _ => self.query(&outer, 0),
                };
                let is_kept = Expr::Op(Op::AtMost, vec![Expr::Name(name).field(Field::X), self.number(&outer)]);
                Among::Query(Query { name, filter: self.percent(25).then_some(is_kept), ..query.0 })
            }
        };
        let (by, default) = (self.maybe(25, |g| g.unit(&outer)), self.maybe(40, |g| g.expr(kind, &outer, 1)));
        scope.names.push((name, kind));
        Some(Choice { name, among, by, default })
    }

    /// What follows the `with` of a rule's or a plan's order.
    pub(super) fn terms(&mut self, scope: &Scope) -> Settings {
        let mut terms = Vec::from_iter(self.uses(Family::Things, 25).then(|| (Name::This, self.thing(scope))));
        for _ in 0..3 {
            if self.uses(Family::Choices, 35) {
                let (name, kind) = self.pick(&self.questions.clone());
                let is_thing = kind == Type::Unit && self.uses(Family::Things, 40);
                terms.push((name, if is_thing { self.thing(scope) } else { self.expr(kind, scope, 0) }));
            }
        }
        terms
    }

    /// The same for the game's.
    pub(super) fn given_terms(&mut self, units: usize) -> Vec<(Name, Value)> {
        let mut terms = Vec::from_iter(
            self.uses(Family::Things, 15).then(|| (Name::This, Value::Unit(self.maybe(85, Self::seen_thing)))),
        );
        for _ in 0..4 {
            if self.uses(Family::Choices, 30) {
                let (name, kind) = self.pick(&self.questions.clone());
                terms.push((
                    name,
                    match kind {
                        Type::Number => Value::Number(self.amount()),
                        Type::Condition => Value::Condition(self.percent(50)),
                        Type::Place if self.percent(70) => Value::Place(Some(self.spot())),
                        _ => Value::Unit(Some(self.seen(units))),
                    },
                ));
            }
        }
        terms
    }
}
