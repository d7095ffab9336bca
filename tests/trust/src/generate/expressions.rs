//! Expressions of a given type.

use super::*;

/// Whether the compiler may know the value, and so refuse it as a divisor, a bound or a count of stacks.
pub(super) fn may_be_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Number(_) | Expr::Truth(_) | Expr::Nobody | Expr::Const(_) => true,
        Expr::Op(Op::Roll | Op::Chance | Op::ChanceIn | Op::Exploding | Op::Dice, _) => false,
        Expr::Op(_, parts) => parts.iter().all(may_be_constant),
        _ => false,
    }
}

impl Generator {
    pub(super) fn expr(&mut self, kind: Type, scope: &Scope, depth: usize) -> Expr {
        if depth > 0 && scope.access > Access::Nothing {
            let fits = |&formula: &usize| {
                let (own, needs) = &self.formulas[formula];
                *own == kind && needs.access <= scope.access && (scope.sees_all || !needs.sees_all)
            };
            let formulas: Vec<usize> = (0..self.formulas.len()).filter(fits).collect();
            if !formulas.is_empty() && self.percent(10) {
                let formula = self.pick(&formulas);
                let parameters = self.catalog.formulas[formula].parameters.clone();
                return Expr::Call(formula, self.arguments(&parameters, scope, depth - 1));
            }
            if self.percent(8) {
                let parts = [Type::Condition, kind, kind].map(|kind| self.expr(kind, scope, depth - 1));
                return Expr::Op(Op::If, parts.into());
            }
        }
        if let Some(path) = self.path_to_read(kind, scope, depth.saturating_sub(1)) {
            return Expr::Part(Box::new(path));
        }
        match kind {
            Type::Number => {
                let (number, odds) =
                    (self.arithmetic(scope, depth), if self.catalog.curve.is_empty() || depth == 0 { 0 } else { 6 });
                match self.independently(|g| g.maybe(odds, |g| g.pick(&[Op::Lookup, Op::Blend]))) {
                    Some(op) => Expr::Op(op, vec![number]),
                    None => number,
                }
            }
            Type::Condition => self.logic(scope, depth),
            Type::Unit => self.someone(scope, depth),
            Type::Handful => self.handful(scope, depth),
            Type::Place if depth > 0 && scope.access >= Access::Read && self.uses(Family::Space, 40) => {
                self.place_in_space(scope, depth - 1)
            }
            Type::Place => match self.name(Type::Place, scope).filter(|_| self.percent(60)) {
                Some(name) => name,
                None => self.op(Op::Point, &[Type::Number; 2], scope, depth.saturating_sub(1)),
            },
        }
    }

    pub(super) fn number(&mut self, scope: &Scope) -> Expr {
        let depth = self.pick(&[0, 0, 1, 1, 2, 3]);
        self.expr(Type::Number, scope, depth)
    }

    pub(super) fn condition(&mut self, scope: &Scope) -> Expr {
        let depth = self.pick(&[1, 1, 2, 3]);
        self.expr(Type::Condition, scope, depth)
    }

    pub(super) fn unit(&mut self, scope: &Scope) -> Expr {
        let depth = if scope.names.is_empty() {
            1
        } else if self.in_a_tangle(70) {
            0
        } else {
            self.pick(&[0, 0, 1, 2])
        };
        self.expr(Type::Unit, scope, depth)
    }

    pub(super) fn constant(&mut self) -> Expr {
        self.number(&Scope::of_nobody(Access::Nothing))
    }

    /// Any number that isn't constant, or else `fallback`.
    pub(super) fn variable_or(&mut self, scope: &Scope, fallback: i64) -> Expr {
        Some(self.number(scope)).filter(|expr| !may_be_constant(expr)).unwrap_or(Expr::Number(fallback))
    }

    pub(super) fn arguments(&mut self, parameters: &[(Name, Type)], scope: &Scope, depth: usize) -> Vec<Expr> {
        let argument = |&(_, kind): &(Name, Type)| match kind {
            Type::Place => self.somewhere(scope, depth),
            Type::Handful => self.expected_handful(scope, depth),
            _ => self.expr(kind, scope, depth),
        };
        parameters.iter().map(argument).collect()
    }

    /// A unit or a place.
    pub(super) fn somewhere(&mut self, scope: &Scope, depth: usize) -> Expr {
        let kind = self.pick(&[Type::Unit, Type::Unit, Type::Place]);
        self.expr(kind, scope, depth)
    }

    pub(super) fn name(&mut self, kind: Type, scope: &Scope) -> Option<Expr> {
        let names: Vec<Name> = scope.names.iter().filter(|name| name.1 == kind).map(|name| name.0).collect();
        // The later of two picks, since `target`, `other` and locals make for more to happen than `holder` does.
        (!names.is_empty()).then(|| Expr::Name(names[self.below(names.len()).max(self.below(names.len()))]))
    }

    fn op(&mut self, op: Op, kinds: &[Type], scope: &Scope, depth: usize) -> Expr {
        Expr::Op(op, kinds.iter().map(|&kind| self.expr(kind, scope, depth)).collect())
    }

    fn leaf(&mut self, scope: &Scope, depth: usize) -> Expr {
        let choice = self.below(20);
        match (choice, scope.access) {
            (0..4, _) => self.name(Type::Number, scope).unwrap_or_else(|| Expr::Number(self.amount())),
            (4, _) if !self.catalog.consts.is_empty() => Expr::Const(self.below(self.catalog.consts.len())),
            (0..10, _) | (_, Access::Nothing) => Expr::Number(self.amount()),
            (_, Access::Own(_)) => match self.own_field(scope) {
                Expr::Field(holder, Field::Pool(pool)) if choice == 10 => Expr::PoolMax(holder, pool),
                field => field,
            },
            _ if self.uses(Family::Things, 12) => self.expr(Type::Unit, scope, depth).field(Field::Zone(self.zone())),
            (_, _) if scope.sees_all && self.uses(Family::Clocks, 12) => match self.cooling_ability() {
                Some(ability) if choice > 11 => Expr::Cooldown(Box::new(self.expr(Type::Unit, scope, depth)), ability),
                _ => Expr::Now,
            },
            (10, _) if scope.sees_all => {
                let pair = [self.expr(Type::Unit, scope, depth), self.expr(Type::Unit, scope, depth)];
                Expr::Fact(self.below(self.catalog.facts), Box::new(pair))
            }
            (11, _) => Expr::PoolMax(Box::new(self.expr(Type::Unit, scope, depth)), self.pool()),
            (12, _) => {
                let of = self.name(Type::Place, scope).unwrap_or_else(|| self.expr(Type::Unit, scope, depth));
                of.field(self.pick(&[Field::X, Field::Y]))
            }
            _ => {
                let fields = [Field::Stat(self.stat()), Field::Pool(self.pool()), Field::Status(self.status())];
                let field = fields[self.pick(&[0, 0, 0, 0, 1, 1, 2])];
                self.expr(Type::Unit, scope, depth).field(field)
            }
        }
    }

    /// A stat or a pool of `holder`'s or of `this` that the scope may read, or else a status or a zone.
    pub(super) fn own_field(&mut self, scope: &Scope) -> Expr {
        let rank = if let Access::Own(rank) = scope.access { rank } else { self.ranked.len() };
        let at = self.below(rank + 1);
        let unit = if scope.has(Name::This) && self.percent(60) { Expr::Name(Name::This) } else { HOLDER };
        if self.uses(Family::Things, 15) {
            return unit.field(Field::Zone(self.zone()));
        }
        unit.field(if at < rank { self.ranked[at] } else { Field::Status(self.status()) })
    }

    pub(super) fn cooling_ability(&mut self) -> Option<usize> {
        let cooling = (0..self.cools.len()).filter(|&ability| self.cools[ability]);
        self.some_of(Vec::from_iter(cooling), 1, 1).pop()
    }

    fn power(&mut self, scope: &Scope, depth: usize) -> Expr {
        let exponent = self.maybe(40, |g| {
            let any = Expr::Op(Op::Round, vec![g.expr(Type::Number, scope, depth)]);
            Expr::Op(Op::Clamp, vec![any, Expr::whole(-40), Expr::whole(40)])
        });
        let (base, whole) =
            (self.expr(Type::Number, scope, depth), exponent.unwrap_or(Expr::whole(self.between(-2, 4))));
        let share = self.independently(|g| g.maybe(40, |g| g.pick(&[5_000, 2_500, 3_333, 11_000, 1])));
        let exponent = share.map_or(whole.clone(), |share| Expr::Op(Op::Multiply, vec![whole, Expr::Number(share)]));
        Expr::Op(Op::Pow, vec![base, exponent])
    }

    fn arithmetic(&mut self, scope: &Scope, depth: usize) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(scope, 0) };
        let (op, count) = match self.below(24) {
            _ if self.wants_handful(scope, if self.is_for_lanes() { 4 } else { 20 }) => {
                return self.score(scope, depth);
            }
            _ if scope.access == Access::Draw && self.uses(Family::Handfuls, 4) => return self.exploding(scope, depth),
            _ if self.uses(Family::Numbers, 5) => return self.power(scope, depth),
            _ if scope.access >= Access::Read && self.uses(Family::Space, 18) => {
                return self.number_in_space(scope, depth);
            }
            0..7 => (self.pick(&[Op::Add, Op::Add, Op::Subtract, Op::Multiply, Op::Multiply]), 2),
            7..10 => {
                let op = self.pick(&[Op::Divide, Op::Divide, Op::Mod]);
                let fallback = Some(self.amount()).filter(|&divisor| divisor != 0).unwrap_or(3 * ONE);
                let divisor = Some(self.expr(Type::Number, scope, depth)).filter(|expr| !may_be_constant(expr));
                return Expr::Op(
                    op,
                    vec![self.expr(Type::Number, scope, depth), divisor.unwrap_or(Expr::Number(fallback))],
                );
            }
            10..13 => (self.pick(&[Op::Negate, Op::Abs, Op::Sign, Op::Floor, Op::Ceil, Op::Round, Op::Sqrt]), 1),
            13 | 14 => self.pick(&[(Op::Min, 2), (Op::Min, 3), (Op::Max, 2), (Op::Max, 3), (Op::Clamp, 3)]),
            15 if scope.access > Access::Nothing => (Op::Pick, self.pick(&[3, 4])),
            16 if scope.access >= Access::Read => {
                return Expr::Op(Op::Distance, vec![self.somewhere(scope, depth), self.somewhere(scope, depth)]);
            }
            17 | 18 if scope.access >= Access::Query && !self.is_for_lanes() => {
                return self.fold(Type::Number, scope, depth);
            }
            19..22 if scope.access == Access::Draw && self.is_tangled => return Expr::Dice(1, 2),
            19 | 20 if scope.access == Access::Draw => {
                return Expr::Dice(self.between(1, 3), self.pick(&[2, 3, 4, 6, 20]));
            }
            21 if scope.access == Access::Draw && (!self.is_for_lanes() || self.percent(15)) => {
                return Expr::Op(Op::Roll, vec![self.variable_or(scope, 2 * ONE), self.variable_or(scope, 3 * ONE)]);
            }
            _ => return self.leaf(scope, depth),
        };
        self.op(op, &vec![Type::Number; count], scope, depth)
    }

    fn logic(&mut self, scope: &Scope, depth: usize) -> Expr {
        const COMPARISONS: [Op; 6] = [Op::Equal, Op::Unequal, Op::Less, Op::AtMost, Op::Greater, Op::AtLeast];
        let (is_deep, depth, reads) = (depth > 1, depth.saturating_sub(1), scope.access >= Access::Read);
        let (op, kinds): (Op, &[Type]) = match self.below(20) {
            _ if scope.access > Access::Nothing && self.uses(Family::Numbers, 8) => {
                let unit = if reads { self.expr(Type::Unit, scope, depth) } else { HOLDER };
                return Expr::Is(Box::new(unit), self.below(self.catalog.archetypes.len()));
            }
            _ if reads && self.uses(Family::Things, 8) => {
                return Expr::Contains(self.zone(), Box::new([(); 2].map(|()| self.expr(Type::Unit, scope, depth))));
            }
            0..6 if is_deep => (self.pick(&[Op::And, Op::Or]), &[Type::Condition; 2]),
            6 | 7 if is_deep => (Op::Not, &[Type::Condition]),
            8 | 9 => return self.name(Type::Condition, scope).unwrap_or_else(|| Expr::Truth(self.percent(70))),
            10 if reads => return Expr::Has(Box::new(self.expr(Type::Unit, scope, depth)), self.tag()),
            10 | 11 if scope.access > Access::Nothing && !reads => {
                return Expr::Has(Box::new(Expr::Name(Name::Holder)), self.tag());
            }
            11 if reads => (self.pick(&[Op::Alive, Op::Alive, Op::Dead]), &[Type::Unit]),
            12 if reads && self.catalog.allegiance.is_some() => (self.pick(&[Op::Ally, Op::Enemy]), &[Type::Unit; 2]),
            13 if reads => (self.pick(&[Op::Equal, Op::Unequal]), &[Type::Unit; 2]),
            14 if scope.access == Access::Draw && !self.is_tangled => {
                let odds = self.between(0, 100) * 100;
                return Expr::Op(Op::Chance, vec![self.variable_or(scope, odds)]);
            }
            15 if scope.access == Access::Draw => {
                return Expr::Op(Op::ChanceIn, vec![self.variable_or(scope, ONE), self.variable_or(scope, 3 * ONE)]);
            }
            _ => (self.pick(&COMPARISONS), &[Type::Number; 2]),
        };
        self.op(op, kinds, scope, depth)
    }

    fn someone(&mut self, scope: &Scope, depth: usize) -> Expr {
        let name = self.name(Type::Unit, scope);
        let may_query = depth > 0 && scope.access >= Access::Query && !self.is_for_lanes();
        match (self.below(40), name) {
            (_, Some(name)) if self.is_for_lanes() => name,
            (0, _) => Expr::Nobody,
            (1..6, _) if may_query && self.uses(Family::Things, 100) => self.thing(scope),
            (16..20, _) if depth > 0 && self.uses(Family::Things, 100) => {
                self.expr(Type::Unit, scope, depth - 1).field(Field::Owner)
            }
            (1..16, _) | (_, None) if may_query => self.fold(Type::Unit, scope, depth - 1),
            (16..24, _) if depth > 0 => self.expr(Type::Unit, scope, depth - 1).field(Field::Link(self.link())),
            (_, name) => name.unwrap_or(Expr::Nobody),
        }
    }

    /// A query, and the scope in which its name stands.
    pub(super) fn query(&mut self, scope: &Scope, depth: usize) -> (Query, Scope) {
        let (name, outer) = (self.local(), scope.at_most(Access::Query));
        let has_holder = scope.names.first().is_some_and(|name| name.0 == Name::Holder);
        let inner = outer.with(&[(name, Type::Unit)]);
        let within = self.maybe(40, |g| {
            (
                g.expr(Type::Number, &outer, depth),
                g.maybe(if has_holder { 50 } else { 100 }, |g| g.somewhere(&outer, depth)),
            )
        });
        let filter = self.maybe(30, |g| g.expr(Type::Condition, &inner, depth + 1));
        (
            Query {
                members: Members::Units(if has_holder { self.relation() } else { Relation::Unit }),
                name,
                within,
                filter,
            },
            inner,
        )
    }

    pub(super) fn fold(&mut self, kind: Type, scope: &Scope, depth: usize) -> Expr {
        let (query, inner) = match kind {
            Type::Place => self.cell_query(scope, depth.saturating_sub(1)),
            Type::Number if self.uses(Family::Space, 25) => self.cell_query(scope, depth.saturating_sub(1)),
            Type::Number if self.uses(Family::Things, 40) => self.thing_query(scope, depth.saturating_sub(1)),
            _ => self.query(scope, depth.saturating_sub(1)),
        };
        let by = self.expr(Type::Number, &inner, depth);
        let fold = match (kind, self.below(4)) {
            (Type::Number, 0 | 1) => Fold::Count,
            (Type::Number, _) => Fold::Sum(by),
            _ if self.uses(Family::Numbers, 35) => self.pick(&[Fold::First, Fold::Last]),
            (_, 0 | 1) if scope.access == Access::Draw => Fold::Random,
            (_, 0 | 2) => Fold::Lowest(by),
            _ => Fold::Highest(by),
        };
        Expr::Fold(Box::new((query, fold)))
    }
}
