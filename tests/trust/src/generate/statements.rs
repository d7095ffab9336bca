//! Blocks and statements.

use super::*;

impl Generator {
    pub(super) fn block(&mut self, scope: &Scope, depth: usize) -> Block {
        let mut scope = scope.clone();
        let mut block =
            self.several(1, 2 + (depth * usize::from(!self.is_tangled)) as i64, |g| g.statement(&mut scope, depth));
        if scope.may_cancel && self.percent(30) {
            block.push(Stmt::Cancel);
        }
        block
    }

    /// A new local and its value.
    pub(super) fn binding(&mut self, scope: &mut Scope) -> (Name, Expr) {
        let kind = self.pick(&[Type::Number, Type::Number, Type::Number, Type::Condition, Type::Unit, Type::Place]);
        let kind = if self.wants_handful(scope, 40) { Type::Handful } else { kind };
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
        if let Some(statement) = self.statement_of_a_family(scope, depth) {
            return statement;
        } else if let Some(choice) =
            self.uses(Family::Choices, if for_lanes { 3 } else { 10 }).then(|| self.choice(scope)).flatten()
        {
            return Stmt::Choose(choice);
        }
        match self.below(20) {
            _ if self.in_a_tangle(60) => self.tangling(scope),
            0 | 1 => {
                let (name, value) = self.binding(scope);
                Stmt::Let(name, value)
            }
            2 | 3 if !scope.settable.is_empty() => {
                let (name, kind) = self.pick(&scope.settable);
                let is_handful = kind == Type::Handful;
                Stmt::Assign(name, if is_handful { self.expected_handful(scope, 2) } else { self.expr(kind, scope, 2) })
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
            10 if self.defers.iter().any(|&defers| scope.may_defer || !defers) => {
                let routines = (0..self.defers.len()).filter(|&routine| scope.may_defer || !self.defers[routine]);
                let routine = self.pick(&Vec::from_iter(routines));
                let parameters = self.catalog.routines[routine].parameters.clone();
                Stmt::Do(routine, self.arguments(&parameters, scope, 1))
            }
            _ if for_lanes && self.percent(85) => self.harm_or_help(scope),
            _ if for_lanes && self.percent(70) => self.write_stat(scope),
            _ => self.effect(scope),
        }
    }

    /// Now and then, a statement of one of the case's families.
    pub(super) fn statement_of_a_family(&mut self, scope: &Scope, depth: usize) -> Option<Stmt> {
        let odds = if self.is_for_lanes() { 2 } else { 7 };
        let inner = depth.saturating_sub(1);
        Some(if self.uses(Family::Copies, odds * (1 + usize::from(scope.may_dismiss))) {
            self.change_of_copies(scope)
        } else if self.uses(Family::Things, 3 * odds) {
            self.move_of_things(scope, depth)
        } else if depth > 0 && self.uses(Family::Space, odds / 2) {
            let query = self.cell_query(scope, 0).0;
            let block = self.block(&scope.with(&[(query.name, Type::Place)]), inner);
            Stmt::Each(query, block)
        } else if self.uses(Family::Clocks, odds) {
            self.change_of_time(scope)
        } else if self.uses(Family::Events, odds) {
            self.raise(scope, depth)
        } else if !self.has_terrain && (self.uses(Family::Events, odds / 2) || self.uses(Family::Auras, odds / 2)) {
            Stmt::Move(self.unit(scope), self.somewhere(scope, 1))
        } else if scope.may_defer && self.uses(Family::Later, odds * (1 + depth.min(1))) {
            self.after(scope, |g, inside| g.block(inside, inner))
        } else if depth > 0 && self.uses(Family::Numbers, 12) {
            if self.percent(55) { self.weighted(scope, inner) } else { self.until(scope, inner) }
        } else {
            return None;
        })
    }

    fn weighted(&mut self, scope: &Scope, depth: usize) -> Stmt {
        let mut bands = Vec::new();
        for name in self.some_of(0..5, 1, 3) {
            let constant = self.between(1, 6) * ONE / 2;
            let weight = self.maybe(50, |g| g.variable_or(&scope.at_most(Access::Query), constant));
            let block = self.maybe(80, |g| g.block(scope, depth)).unwrap_or_default();
            bands.push(Band { name, bound: weight.or(Some(Expr::Number(constant))), block });
        }
        Stmt::Weighted(bands)
    }

    /// Most end soon: by luck, by a count, or by a walk whose states recur.
    fn until(&mut self, scope: &Scope, depth: usize) -> Stmt {
        let (count, mut block) = (self.local(), self.block(scope, depth));
        let coin = Expr::Op(Op::ChanceIn, vec![Expr::whole(self.between(1, 2)), Expr::whole(3)]);
        let stride = match self.below(8) {
            0 => return Stmt::Until(self.condition(scope), block),
            1..4 => return Stmt::Until(coin, block),
            4 | 5 => Expr::Op(Op::If, vec![coin, Expr::whole(1), Expr::whole(-1)]),
            _ => Expr::whole(1),
        };
        block.truncate(self.below(3));
        block.insert(0, Stmt::Assign(count, Expr::Op(Op::Add, vec![Expr::Name(count), stride])));
        let is_far = Expr::Op(Op::AtLeast, vec![Expr::Op(Op::Abs, vec![Expr::Name(count)]), Expr::whole(2)]);
        Stmt::Repeat(Expr::whole(1), vec![Stmt::Let(count, Expr::whole(0)), Stmt::Until(is_far, block)])
    }

    fn outcome(&mut self, scope: &Scope, depth: usize) -> Stmt {
        let (draws, size) = (self.percent(65), self.pick(if self.is_tangled { &[2, 3] } else { &[2, 4, 6, 10, 100] }));
        let over = match (draws, self.percent(50)) {
            (true, true) => Expr::whole(size),
            (true, false) => self.variable_or(scope, size * ONE),
            (false, _) => self.number(scope),
        };
        let of_bounds = scope.at_most(Access::Query);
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
            7 | 8 => Stmt::Remove { tag: self.tag(), unit, by: None },
            9 => Stmt::Take(Field::Status(self.status()), self.pick(&[amount, Expr::whole(1)]), unit),
            // Left to chance, a unit would hardly ever have more stacks than are taken.
            10 => {
                let (status, taken) = (self.usual_status(), self.pick(&[amount, Expr::whole(1)]));
                let with = vec![(Name::Stacks, Expr::whole(self.catalog.statuses[status].most))];
                let apply = Stmt::Apply(Apply { with, ..Apply::plain(status, unit.clone()) });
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
                    (Aim::Point | Aim::Cell, 0) => At::Coordinates(amount, self.number(scope)),
                    (Aim::Point | Aim::Cell, 1) => At::One(self.expr(Type::Place, scope, 0)),
                    _ => match self.unit(scope) {
                        Expr::Op(..) | Expr::Nobody => At::One(self.expr(Type::Unit, scope, 0).field(Field::Link(0))),
                        target => At::One(target),
                    },
                };
                Stmt::Act { actor: unit, ability, at, with: self.terms(scope), depth: self.depth() }
            }
            _ => self.harm_or_help(scope),
        }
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
