//! Blocks and statements.

use super::*;

impl Generator {
    pub(super) fn block(&mut self, scope: &Scope, depth: usize) -> Block {
        let mut scope = scope.clone();
        let mut block = self.several(1, 2 + depth as i64, |g| g.statement(&mut scope, depth));
        if scope.may_cancel && self.percent(30) {
            block.push(Stmt::Cancel);
        }
        block
    }

    /// A new local and its value.
    pub(super) fn binding(&mut self, scope: &mut Scope) -> (Name, Expr) {
        let kind = self.pick(&[Type::Number, Type::Number, Type::Number, Type::Condition, Type::Unit, Type::Place]);
        let (name, value) = (self.local(), self.expr(kind, scope, 2));
        scope.names.push((name, kind));
        scope.settable.push((name, kind));
        (name, value)
    }

    pub(super) fn span(&mut self, in_turns: bool, scope: Option<&Scope>) -> Span {
        let clock = if in_turns { Clock::Turns } else { self.pick(&[Clock::Ticks, Clock::Seconds]) };
        let mut length = self.between(1, if in_turns { 2 } else { 6 }) * ONE - self.pick(&[0, 0, 0, ONE / 3]);
        if clock == Clock::Seconds {
            length /= self.catalog.rate;
        }
        match scope.filter(|_| self.percent(40)) {
            Some(scope) => Span(self.variable_or(scope, length), clock),
            None => Span(Expr::Number(length), clock),
        }
    }

    pub(super) fn statement(&mut self, scope: &mut Scope, depth: usize) -> Stmt {
        let (for_lanes, inner) = (self.is_for_lanes(), depth.saturating_sub(1));
        match self.below(20) {
            0 | 1 => {
                let (name, value) = self.binding(scope);
                Stmt::Let(name, value)
            }
            2 | 3 if !scope.settable.is_empty() => {
                let (name, kind) = self.pick(&scope.settable);
                Stmt::Assign(name, self.expr(kind, scope, 2))
            }
            4 | 5 if depth > 0 => {
                let arms = self.several(1, 2, |g| (g.condition(scope), g.block(scope, inner)));
                Stmt::If(arms, self.maybe(50, |g| g.block(scope, inner)).unwrap_or_default())
            }
            6 | 7 if depth > 0 => self.outcome(scope, inner),
            8 | 9 if depth > 0 && for_lanes => self.outcome(scope, inner),
            8 if depth > 0 => Stmt::Repeat(self.number(scope), self.block(scope, inner)),
            9 if depth > 0 => {
                let query = self.query(scope, 1).0;
                let inside = scope.with(&[(query.name, Type::Unit)]);
                let mut block = self.block(&inside, inner);
                if let Some(life) = self.catalog.damage.last().copied().filter(|_| self.percent(30)) {
                    // Someone dies, who may be one that is still to have a pass.
                    let (others, by) = (
                        Query { name: self.local(), filter: None, ..query.clone() },
                        Expr::Name(Name::Local(self.locals)),
                    );
                    let victim = Expr::Fold(Box::new((others, Fold::Highest(by.field(Field::X)))));
                    block.push(Stmt::Set(victim, Field::Pool(life), Expr::whole(0)));
                }
                Stmt::Each(query, block)
            }
            10 if !self.catalog.routines.is_empty() => {
                let routine = self.below(self.catalog.routines.len());
                let parameters = self.catalog.routines[routine].parameters.clone();
                Stmt::Do(routine, self.arguments(&parameters, scope, 1))
            }
            _ if for_lanes && self.percent(85) => self.harm_or_help(scope),
            _ if for_lanes && self.percent(70) => self.write_stat(scope),
            _ => self.effect(scope),
        }
    }

    fn outcome(&mut self, scope: &Scope, depth: usize) -> Stmt {
        let (draws, size) = (self.percent(65), self.pick(&[2, 4, 6, 10, 100]));
        let over = match (draws, self.percent(50)) {
            (true, true) => Expr::whole(size),
            (true, false) => self.variable_or(scope, size * ONE),
            (false, _) => self.number(scope),
        };
        let of_bounds = scope.at_most(Power::Query);
        let (names, mut constant) = (self.some_of(0..5, 2, 4), 0);
        let mut bands = Vec::new();
        for (index, &name) in names.iter().enumerate() {
            constant += self.between(1, size) * ONE / 2;
            let bound = (index + 1 < names.len()).then(|| self.variable_or(&of_bounds, constant));
            bands.push(Band { name, bound, block: self.maybe(80, |g| g.block(scope, depth)).unwrap_or_default() });
        }
        Stmt::Outcome { draws, over, bands }
    }

    /// Damage, or a write to a pool.
    pub(super) fn harm_or_help(&mut self, scope: &Scope) -> Stmt {
        let (amount, unit, pool) = (self.number(scope), self.unit(scope), self.pool());
        match self.below(10) {
            0 | 1 => Stmt::Give(Field::Pool(pool), amount, unit),
            2 => Stmt::Set(unit, Field::Pool(pool), amount),
            3 if self.percent(50) => Stmt::Fill(pool, unit),
            4.. if !self.catalog.damage.is_empty() => {
                let tags = self.maybe(35, |g| vec![g.tag()]).unwrap_or_default();
                let past = self.maybe(20, |g| g.some_of(g.catalog.damage.clone(), 1, 1)).unwrap_or_default();
                let (only, by) = (!tags.is_empty() && self.percent(40), self.maybe(15, |g| g.unit(scope)));
                Stmt::Deal(Deal { amount, victim: unit, tags, only, past, by })
            }
            _ => Stmt::Take(Field::Pool(pool), amount, unit),
        }
    }

    fn write_stat(&mut self, scope: &Scope) -> Stmt {
        let (amount, unit, stat) = (self.number(scope), self.unit(scope), Field::Stat(self.stat()));
        match self.below(3) {
            0 => Stmt::Give(stat, amount, unit),
            1 => Stmt::Take(stat, amount, unit),
            _ => Stmt::Set(unit, stat, amount),
        }
    }

    fn effect(&mut self, scope: &mut Scope) -> Stmt {
        let (amount, unit) = (self.number(scope), self.unit(scope));
        match self.below(40) {
            0..7 => self.application(scope, unit, amount),
            7 | 8 => Stmt::Remove(self.tag(), unit),
            9 => Stmt::Take(Field::Status(self.status()), self.pick(&[amount, Expr::whole(1)]), unit),
            // Left to chance, a unit would hardly ever have more stacks than are taken.
            10 => {
                let (status, taken) = (self.status(), self.pick(&[amount, Expr::whole(1)]));
                let stacks = Some(Expr::whole(self.catalog.statuses[status].most));
                let apply = Stmt::Apply { status, unit: unit.clone(), span: None, stacks, power: None };
                Stmt::Repeat(Expr::whole(1), vec![apply, Stmt::Take(Field::Status(status), taken, unit)])
            }
            11..14 => self.write_stat(scope),
            14 if !self.has_terrain => Stmt::Set(unit, self.pick(&[Field::X, Field::Y]), amount),
            15 => Stmt::Set(unit, Field::Link(self.link()), self.unit(scope)),
            16 | 17 if !self.catalog.damage.is_empty() => Stmt::Revive(unit, amount),
            18 => Stmt::Reset(self.some_ability(), unit),
            19 | 20 => self.make(scope),
            21 if self.percent(70) => Stmt::Unmake(unit),
            22..26 => {
                let ability = self.some_ability();
                let at = match (self.catalog.abilities[ability].aim, self.below(3)) {
                    (Aim::Itself, _) => At::Nothing,
                    (Aim::Point, 0) => At::Coordinates(amount, self.number(scope)),
                    (Aim::Point, 1) => At::One(self.expr(Type::Place, scope, 0)),
                    _ => match self.unit(scope) {
                        Expr::Op(..) | Expr::Nobody => At::One(self.expr(Type::Unit, scope, 0).field(Field::Link(0))),
                        target => At::One(target),
                    },
                };
                Stmt::Act { actor: unit, ability, at }
            }
            _ => self.harm_or_help(scope),
        }
    }

    pub(super) fn application(&mut self, scope: &Scope, unit: Expr, power: Expr) -> Stmt {
        let status = self.status();
        let may_be_timed = !matches!(self.catalog.statuses[status].lasts, Lasts::UntilTurnStart);
        let span = self.maybe(if may_be_timed { 30 } else { 0 }, |g| g.span(g.in_turns[status], Some(scope)));
        let most = self.catalog.statuses[status].most;
        let stacks = self.maybe(35, |g| g.variable_or(scope, most * ONE));
        Stmt::Apply { status, unit, span, stacks, power: self.percent(35).then_some(power) }
    }

    fn make(&mut self, scope: &mut Scope) -> Stmt {
        let fields = [Field::Stat(self.stat()), Field::Pool(self.pool()), Field::Link(self.link())];
        let mut with = Vec::new();
        for field in self.some_of(fields, 0, 3) {
            with.push((field, if let Field::Link(_) = field { self.unit(scope) } else { self.number(scope) }));
        }
        let (name, at) = (self.local(), self.maybe(70, |g| (g.number(scope), g.number(scope))));
        scope.names.push((name, Type::Unit));
        Stmt::Make { name, archetype: self.below(self.catalog.archetypes.len()), with, at }
    }
}
