//! Statuses: how they are declared, and what applies, reads and changes their copies.

use super::*;

impl Generator {
    pub(super) fn outline_statuses(&mut self) {
        self.in_turns = self.sized(2, 5, |g| g.percent(35));
        self.of_auras = vec![false; self.in_turns.len()];
        for odds in [100, 40] {
            if self.uses(Family::Auras, odds) {
                self.in_turns.push(false);
                self.of_auras.push(true);
            }
        }
        for status in 0..self.in_turns.len() {
            let mut declared = Status {
                most: self.pick(&[1, 2, 5]),
                only_highest: self.uses(Family::Copies, 30),
                kept_on_death: self.uses(Family::Clocks, 30),
                ..Status::default()
            };
            if self.uses(Family::Copies, 60) {
                declared.values = self.parameters(&[Type::Number, Type::Number, Type::Unit, Type::Place]);
            }
            if self.of_auras[status] {
                declared.copies = self.maybe(50, |_| Copies::PerSource);
            } else {
                let most = self.maybe(75, |g| 1 + g.below(3));
                declared.copies =
                    self.uses(Family::Copies, 65).then(|| self.pick(&[Copies::PerSource, Copies::PerApply(most)]));
                declared.lasts = self.lasts(self.in_turns[status]);
                declared.renew = match self.uses(Family::Clocks, 25) {
                    true => Renew::Longest,
                    false => self.pick(&[Renew::Refresh, Renew::Extend, Renew::Keep, Renew::Restart]),
                };
            }
            self.catalog.statuses.push(declared);
        }
    }

    fn lasts(&mut self, in_turns: bool) -> Lasts {
        match self.below(10) {
            _ if self.uses(Family::Clocks, 35) => {
                let moment = self.pick(&[Moment::TurnStart, Moment::TurnEnd, Moment::NextTurnEnd]);
                Lasts::Until { moment, of_source: self.percent(60) }
            }
            0..3 => Lasts::Always,
            3 => Lasts::Until { moment: Moment::TurnStart, of_source: false },
            _ => Lasts::For(self.span(in_turns, None)),
        }
    }

    pub(super) fn may_be_timed(&self, status: usize) -> bool {
        !self.of_auras[status] && !matches!(self.catalog.statuses[status].lasts, Lasts::Until { .. })
    }

    /// The clock to time a status in. One with no `lasts` may be timed in either.
    pub(super) fn is_in_turns(&mut self, status: usize) -> bool {
        self.in_turns[status]
            != (matches!(self.catalog.statuses[status].lasts, Lasts::Always) && self.uses(Family::Clocks, 25))
    }

    /// Some of these values, in any order.
    pub(super) fn settings(&mut self, declared: &[(Name, Type)], scope: &Scope) -> Settings {
        let chosen = self.some_of(declared.to_vec(), 0, declared.len() as i64 * 2);
        chosen.iter().map(|it| it.0).zip(self.arguments(&chosen, scope, 1)).collect()
    }

    pub(super) fn application(&mut self, scope: &Scope, unit: Expr, power: Expr) -> Stmt {
        let status = self.usual_status();
        let (in_turns, Status { most, values, .. }) = (self.is_in_turns(status), self.catalog.statuses[status].clone());
        let span = self.maybe(if self.may_be_timed(status) { 30 } else { 0 }, |g| g.span(in_turns, Some(scope)));
        let mut with = self.settings(&values, scope);
        with.extend(self.maybe(35, |g| (Name::Stacks, g.variable_or(scope, most * ONE))));
        with.extend(self.percent(35).then_some((Name::Power, power)));
        self.shuffle(&mut with);
        let by = self.uses(Family::Copies, 35).then(|| self.unit(scope));
        Stmt::Apply(Apply { status, unit, span, with, by })
    }

    fn parts(&self, status: usize) -> Vec<(Part, Type)> {
        let values = self.catalog.statuses[status].values.iter().map(|&(name, kind)| (Part::Value(name), kind));
        values.chain([(Part::Power, Type::Number)]).collect()
    }

    fn path(&mut self, status: usize, part: Part, scope: &Scope, depth: usize) -> Path {
        let unit = self.expr(Type::Unit, scope, depth);
        Path { unit, status, from: self.uses(Family::Copies, 35).then(|| self.expr(Type::Unit, scope, depth)), part }
    }

    /// Now and then, a part of a status that has this type.
    pub(super) fn path_to_read(&mut self, kind: Type, scope: &Scope, depth: usize) -> Option<Path> {
        let (reads, is_number) = (scope.access >= Access::Read, kind == Type::Number);
        if reads && is_number && scope.sees_all && self.uses(Family::Clocks, 3) {
            let status = self.status();
            return Some(self.path(status, Part::Left, scope, depth));
        } else if scope.access == Access::Nothing || !self.uses(Family::Copies, if is_number { 6 } else { 4 }) {
            return None;
        }
        let status = self.status();
        let parts = [self.parts(status), vec![(Part::Stacks, Type::Number), (Part::Source, Type::Unit)]].concat();
        let (part, _) = self.some_of(parts.into_iter().filter(|part| part.1 == kind), 1, 1).pop()?;
        if reads {
            Some(self.path(status, part, scope, depth))
        } else {
            is_number.then_some(Path { unit: HOLDER, status, from: None, part })
        }
    }

    pub(super) fn change_of_copies(&mut self, scope: &Scope) -> Stmt {
        let (unit, amount, status) = (self.unit(scope), self.number(scope), self.status());
        match self.below(10) {
            0..2 if scope.may_dismiss => Stmt::Dismiss,
            2..5 if scope.may_dismiss && !scope.settable.is_empty() => {
                let (name, kind) = self.pick(&scope.settable);
                Stmt::Assign(name, self.expr(kind, scope, 1))
            }
            0 | 5 | 6 => {
                let (part, kind) = self.pick(&self.parts(status));
                Stmt::SetPart(self.path(status, part, scope, 0), self.expr(kind, scope, 1))
            }
            1 | 7 => {
                Stmt::Remove { tag: self.pick(&[Tag::Status(status), Tag::Plain(0)]), unit, by: Some(self.unit(scope)) }
            }
            2 => Stmt::Take(Field::Status(status), Expr::whole(self.between(1, 3)), unit),
            _ => {
                // The larger is past the most copies that a unit has by default.
                let times = if self.percent(3) { 102 } else { 2 };
                Stmt::Repeat(Expr::whole(times), vec![self.application(scope, unit, amount)])
            }
        }
    }

    pub(super) fn change_of_time(&mut self, scope: &Scope) -> Stmt {
        let (unit, status, ticks) = (self.unit(scope), self.usual_status(), self.between(-1, 4));
        let left = self.maybe(40, |g| g.number(scope)).unwrap_or(Expr::Number(ticks * ONE / self.catalog.rate));
        match (self.below(4), self.cooling_ability()) {
            (0, Some(ability)) => Stmt::SetCooldown(unit, ability, left),
            (1, _) => self.application(scope, unit, left),
            _ => Stmt::SetPart(self.path(status, Part::Left, scope, 0), left),
        }
    }

    pub(super) fn after(&mut self, scope: &Scope, block: impl FnOnce(&mut Self, &Scope) -> Block) -> Stmt {
        let of = Some(self.usual_status()).filter(|&status| self.may_be_timed(status) && self.percent(50));
        let in_turns = of.map(|status| self.is_in_turns(status)).unwrap_or_else(|| self.percent(30));
        let mut span = self.span(in_turns, Some(scope));
        if self.percent(if of.is_some() { 5 } else { 35 }) {
            span.0 = Expr::whole(0);
        }
        let mut inside = Scope { may_cancel: false, may_dismiss: false, ..scope.clone() };
        for names in [&mut inside.names, &mut inside.settable] {
            names.retain(|own| own.1 != Type::Handful);
        }
        let otherwise = self.maybe(if of.is_some() { 65 } else { 0 }, |g| g.block(&inside, 0)).unwrap_or_default();
        Stmt::After(After { span, of, block: block(self, &inside), otherwise })
    }
}
