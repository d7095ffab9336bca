//! Events, and the triggers and `before` blocks that answer them.

use super::*;

const OTHER: (Name, Type) = (Name::Other, Type::Unit);
const AMOUNT: (Name, Type) = (Name::Amount, Type::Number);

impl Generator {
    pub(super) fn outline_events(&mut self) {
        for odds in [100, 40] {
            if self.uses(Family::Events, odds) {
                let mut values = self.parameters(&[Type::Number, Type::Unit, Type::Place]);
                values.extend(self.percent(50).then_some(AMOUNT));
                // An event's value hides a status's of the same name.
                let status = self.status();
                values.extend(self.catalog.statuses[status].values.first().copied().filter(|_| self.percent(40)));
                self.catalog.events.push(values);
            }
        }
    }

    fn declared_event(&mut self) -> When {
        When::Raised(self.below(self.catalog.events.len()))
    }

    pub(super) fn raise(&mut self, scope: &Scope, depth: usize) -> Stmt {
        let event = self.below(self.catalog.events.len());
        let values = self.catalog.events[event].clone();
        let (unit, with, inside) = (self.unit(scope), self.settings(&values, scope), scope.with_values(&values, true));
        let block = self.maybe(if depth > 0 { 80 } else { 30 }, |g| g.block(&inside, depth.saturating_sub(1)));
        Stmt::Raise { event, unit, with, block: block.unwrap_or_default() }
    }

    /// For an `up to N deep`.
    pub(super) fn depth(&mut self) -> usize {
        if self.uses(Family::Events, 30) { 2 + self.below(2) } else { 1 }
    }

    pub(super) fn on(&mut self, hook: Hook) -> Rule {
        Rule::On { hook, even_dead: self.uses(Family::Events, 40), depth: self.depth() }
    }

    /// The hook, with no block yet, and the names that one would see.
    fn hook(&mut self, when: When, watches: bool, scope: &Scope) -> (Hook, Scope) {
        use When::*;
        let mut scope = scope.clone();
        scope.names.extend(watches.then_some((Name::Subject, Type::Unit)));
        scope.names.extend((!when.is_of_a_copy() && !matches!(when, TurnStart | TurnEnd)).then_some(OTHER));
        let tag = match when {
            Acted => self.maybe(25, |g| Tag::Plain(g.below(g.catalog.tags))),
            Dealt | Damaged | Hit | Struck | Received => self.maybe(25, Self::tag),
            _ => None,
        };
        let watch = watches.then(|| (self.relation(), self.maybe(50, |g| Expr::Number(g.amount().abs()))));
        (Hook { when, tag, watch, block: Vec::new() }, scope)
    }

    fn values_of(&self, when: When) -> Parameters {
        use When::*;
        match when {
            Dealt | Damaged | Hit | Struck | Received | Moved => vec![AMOUNT],
            Raised(event) => self.catalog.events[event].clone(),
            _ => Vec::new(),
        }
    }

    pub(super) fn before(&mut self, scope: &Scope) -> Rule {
        let when = match self.uses(Family::Events, 45) {
            true if self.percent(50) => self.declared_event(),
            true => When::Acted,
            false => self.pick(&[When::Applied, When::Damaged, When::Died]),
        };
        let watches = self.uses(Family::Events, 35);
        let (mut hook, mut scope) = self.hook(when, watches, scope);
        let mut values = self.values_of(when);
        if when == When::Applied {
            hook.tag = self.maybe(25, Self::tag);
            scope.names.push(OTHER);
            values.extend(self.uses(Family::Clocks, 80).then_some((Name::Duration, Type::Number)));
        }
        let scope = Scope { may_cancel: when != When::Acted || self.percent(40), ..scope.with_values(&values, true) };
        hook.block = self.block(&scope, 1);
        if let (When::Died, Some(life), true) = (when, self.catalog.damage.last().copied(), self.percent(40)) {
            let dying = Expr::Name(if watches { Name::Subject } else { Name::Holder });
            hook.block.insert(0, Stmt::Give(Field::Pool(life), self.number(&scope), dying));
        } else if let Some(&(name, Type::Number)) = values.last().filter(|_| self.percent(50)) {
            let by = Expr::Number(self.between(0, 4) * ONE / 3);
            hook.block.insert(0, Stmt::Assign(name, Expr::Op(Op::Multiply, vec![Expr::Name(name), by])));
        }
        Rule::Before(self.timing(), hook)
    }

    pub(super) fn trigger(&mut self, scope: &Scope, in_status: bool, watches: bool) -> Rule {
        use When::*;
        let when = if in_status && !watches && self.percent(35) {
            let is_of_a_family = self.uses(Family::Events, 40) || self.uses(Family::Clocks, 40);
            self.pick(if is_of_a_family { &[Gained, Expired] } else { &[Applied, Removed] })
        } else if self.is_in_thing && !watches && self.percent(50) {
            self.pick(&[Used, Used, Made])
        } else if self.uses(Family::Events, 45) {
            let declared = self.declared_event();
            self.pick(&[Received, Hit, Struck, Made, Moved, declared, declared])
        } else {
            self.pick(&[TurnStart, TurnEnd, Acted, Acted, Dealt, Damaged, Damaged, Killed, Killed, Died, Died])
        };
        let ((hook, scope), depth) = (self.hook(when, watches, scope), self.below(2));
        let block = self.block(&scope.with_values(&self.values_of(when), false), depth);
        self.on(Hook { block, ..hook })
    }
}
