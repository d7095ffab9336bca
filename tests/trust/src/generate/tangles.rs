//! Small rules that are sure to meet. Left to chance, a statement would seldom find the copy that it is about.

use super::*;

impl Generator {
    /// A statement about a unit in scope, with a small amount.
    pub(super) fn tangling(&mut self, scope: &Scope) -> Stmt {
        let unit = self.name(Type::Unit, scope).unwrap_or_else(|| self.unit(scope));
        let amount = self.maybe(25, |_| Expr::Dice(1, 2)).unwrap_or(Expr::whole(self.between(1, 4)));
        match (self.below(20), self.catalog.damage.last().copied()) {
            (0..6, Some(_)) => self.deal_to(unit, amount),
            (6, Some(life)) => Stmt::Set(unit, Field::Pool(life), Expr::whole(0)),
            (7 | 8, Some(_)) => Stmt::Revive(unit, amount),
            (9 | 10, _) => Stmt::Remove { tag: Tag::Status(self.status()), unit, by: None },
            (11, _) => Stmt::Give(Field::Stat(self.stat()), amount, unit),
            (12, _) if self.percent(40) => Stmt::Unmake(unit),
            (12..15, _) => self.application_and_change(scope, unit, amount),
            _ => self.application(scope, unit, amount),
        }
    }

    fn application_and_change(&mut self, scope: &Scope, unit: Expr, amount: Expr) -> Stmt {
        let Stmt::Apply(apply) = self.application(scope, unit.clone(), amount.clone()) else { unreachable!() };
        let (status, source) = (apply.status, apply.by.clone().or(self.name(Type::Unit, scope)));
        let from = source.filter(|_| self.uses(Family::Copies, 50));
        let change = if self.uses(Family::Clocks, 50) {
            let left = Expr::Number(self.between(0, 2) * ONE / self.catalog.rate);
            Stmt::SetPart(Path { unit, status, from, part: Part::Left }, left)
        } else if self.uses(Family::Copies, 35) {
            Stmt::SetPart(Path { unit, status, from, part: Part::Power }, amount)
        } else if self.percent(60) {
            Stmt::Remove { tag: Tag::Status(status), unit, by: from }
        } else {
            Stmt::Take(Field::Status(status), amount, unit)
        };
        Stmt::Repeat(Expr::whole(1), vec![Stmt::Apply(apply), change])
    }

    /// Work that is put off from an event, and that may lead to the same event again.
    pub(super) fn echo(&mut self) -> Rule {
        let (when, other) = (self.pick(&[When::Damaged, When::Applied]), Expr::Name(Name::Other));
        let again = match when {
            When::Damaged if !self.catalog.damage.is_empty() => self.deal_to(other, Expr::whole(1)),
            _ => Stmt::Apply(Apply::plain(0, other)),
        };
        let span = Span(Expr::whole(0), Clock::Seconds);
        let block = vec![Stmt::After(After { span, of: None, block: vec![again], otherwise: Vec::new() })];
        Rule::Before(self.timing(), Hook { when, tag: None, watch: None, block })
    }
}
