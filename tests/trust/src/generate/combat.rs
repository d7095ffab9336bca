//! Attacks, and the rules that answer them. Left to chance, these would seldom meet in one order.

use super::*;

const TARGET: Expr = Expr::Name(Name::Target);
const AMOUNT: Expr = Expr::Name(Name::Amount);
const OF_A_BLOW: [(Name, Type); 2] = [(Name::Other, Type::Unit), (Name::Amount, Type::Number)];

impl Generator {
    /// A body that deals to `target`, mostly from each band of a table, and then goes on with what the bands set.
    pub(super) fn attack(&mut self, scope: &Scope) -> Block {
        let carried = (self.local(), Type::Number);
        let mut block = vec![Stmt::Let(carried.0, self.force(scope))];
        let mut scope = scope.with(&[carried]);
        scope.settable.push(carried);
        let strike = if self.percent(75) { self.attack_table(&scope, carried.0) } else { self.blow(&scope) };
        let times = self.maybe(20, |g| Expr::whole(g.between(2, 3)));
        block.push(if let Some(times) = times { Stmt::Repeat(times, vec![strike]) } else { strike });
        // The blow may have read a handful, which an `after` can't keep.
        if self.uses(Family::Later, 25) && scope.names.iter().all(|own| own.1 != Type::Handful) {
            let late = block.split_off(1);
            block.push(self.after(&scope, |_, _| late));
        }
        block.extend(self.several(0, 2, |g| match g.below(5) {
            0 | 1 => g.application(&scope, TARGET, Expr::Name(carried.0)),
            2 => Stmt::Give(Field::Pool(g.pool()), Expr::Name(carried.0), HOLDER),
            3 => g.deal_to(TARGET, Expr::Name(carried.0)),
            _ => g.statement(&mut scope, 0),
        }));
        block
    }

    fn attack_table(&mut self, scope: &Scope, carried: Name) -> Stmt {
        let (names, draws) = (self.some_of(0..5, 2, 4), self.percent(70));
        let mut bands = Vec::new();
        for (index, &name) in (1..).zip(&names) {
            let (mut block, mut inside) = (Vec::new(), scope.clone());
            if self.percent(40) {
                let own = self.local();
                block.push(Stmt::Let(own, self.force(scope)));
                inside.names.push((own, Type::Number));
            }
            block.push(self.blow(&inside));
            block.extend(self.maybe(50, |g| Stmt::Assign(carried, g.force(&inside))));
            block.extend(self.maybe(15, |g| g.application(&inside, TARGET, Expr::Name(carried))));
            let mut bound = Expr::whole(12 * index / names.len() as i64);
            if self.percent(40) {
                bound = Expr::Op(Op::Add, vec![bound, self.reading(scope)]);
            }
            bands.push(Band { name, bound: (index < names.len() as i64).then_some(bound), block });
        }
        Stmt::Outcome { draws, over: if draws { Expr::whole(12) } else { Expr::Dice(2, 6) }, bands }
    }

    fn blow(&mut self, scope: &Scope) -> Stmt {
        let amount = self.force(scope);
        self.deal_to(TARGET, amount)
    }

    pub(super) fn deal_to(&mut self, victim: Expr, amount: Expr) -> Stmt {
        let tags = self.maybe(25, |g| vec![g.tag()]).unwrap_or_default();
        Stmt::Deal(Deal { amount, victim, tags, only: false, past: Vec::new(), by: None })
    }

    /// A number that is mostly above 0.
    fn force(&mut self, scope: &Scope) -> Expr {
        let some =
            if self.percent(40) { Expr::Dice(1, self.pick(&[2, 4, 6])) } else { Expr::whole(self.between(1, 5)) };
        match self.below(6) {
            0 | 1 => some,
            2 => Expr::Op(Op::Add, vec![some, self.number(scope)]),
            3 => Expr::Op(Op::Max, vec![some, self.name(Type::Number, scope).unwrap_or(Expr::whole(2))]),
            _ => Expr::Op(Op::Add, vec![some, self.reading(scope)]),
        }
    }

    /// A stat or a pool of a unit in scope, or a fact about two.
    fn reading(&mut self, scope: &Scope) -> Expr {
        let units: Vec<Expr> = scope.names.iter().filter(|it| it.1 == Type::Unit).map(|it| Expr::Name(it.0)).collect();
        let unit = self.pick(&units);
        match self.below(6) {
            0 if scope.sees_all => Expr::Fact(self.below(self.catalog.facts), Box::new([HOLDER, unit])),
            1 => Expr::Op(Op::Divide, vec![unit.field(Field::Pool(self.pool())), Expr::whole(8)]),
            _ => unit.field(Field::Stat(self.stat())),
        }
    }

    pub(super) fn add_combat_rules(&mut self) {
        // Some catalogs have no blocks, so that damage rules alone decide how a batch runs.
        let reactions = self.pick(&[0, 35, 60]);
        for status in 0..self.catalog.statuses.len() {
            let rules = self.several(1, 2, |g| g.combat_rule(Some(status), reactions));
            self.catalog.statuses[status].rules.extend(rules);
        }
        for archetype in 1..self.catalog.archetypes.len() {
            let (rules, start) =
                (self.several(0, 2, |g| g.combat_rule(None, reactions)), self.maybe(60, Self::usual_status));
            self.catalog.archetypes[archetype].rules.extend(rules);
            self.catalog.archetypes[archetype].starts.extend(start.map(Start::Status));
        }
        if self.catalog.abilities.len() > 1 && self.percent(40) {
            self.leave_an_ability_to_statuses();
        }
    }

    fn leave_an_ability_to_statuses(&mut self) {
        let ability = self.some_ability();
        for archetype in &mut self.catalog.archetypes {
            archetype.rules.retain_mut(|rule| {
                let Rule::Grants(granted) = rule else { return true };
                granted.retain(|&it| it != ability);
                !granted.is_empty()
            });
        }
        for status in self.some_of(0..self.catalog.statuses.len(), 2, 3) {
            self.catalog.statuses[status].rules.push(Rule::Grants(vec![ability]));
        }
    }

    /// `reactions` in a hundred have a block.
    fn combat_rule(&mut self, status: Option<usize>, reactions: usize) -> Rule {
        let (scope, in_status) = (self.scope_of_rules(status), status.is_some());
        if self.uses(Family::Conditions, 25) {
            return Rule::While(
                self.state_of_holder(&scope, self.ranked.len()),
                vec![self.combat_rule(status, reactions)],
            );
        }
        if self.percent(reactions) {
            return self.reaction(&scope);
        }
        match self.below(12) {
            0 => Rule::Immune(vec![self.tag()]),
            1 if in_status => Rule::Blocks(vec![Tag::Plain(self.below(self.catalog.tags))]),
            kind => {
                let by = match self.below(5) {
                    0 if in_status => Expr::Name(Name::Stacks),
                    1 if in_status => Expr::Name(Name::Power),
                    0 | 2 => Expr::Number(self.between(1, 8) * ONE / 4),
                    _ => self.reading(&scope.with(&OF_A_BLOW)),
                };
                let amount = Expr::Op(self.pick(&[Op::Add, Op::Add, Op::Subtract, Op::Multiply]), vec![AMOUNT, by]);
                let (timing, tag) = (self.timing(), self.maybe(25, Self::tag));
                if kind < 6 { Rule::Outgoing(timing, tag, amount) } else { Rule::Incoming(timing, tag, amount) }
            }
        }
    }

    fn reaction(&mut self, scope: &Scope) -> Rule {
        let when = self.pick(&[When::Dealt, When::Damaged, When::Damaged, When::Acted, When::Acted, When::Died]);
        let when =
            if self.uses(Family::Events, 30) { self.pick(&[When::Hit, When::Struck, When::Received]) } else { when };
        let mut scope = scope.with(&OF_A_BLOW[..if matches!(when, When::Acted | When::Died) { 1 } else { 2 }]);
        match self.below(10) {
            0 | 1 => {
                let luck = Expr::Op(Op::Chance, vec![Expr::Number(self.between(1, 3) * ONE / 4)]);
                let soften = Stmt::Assign(Name::Amount, Expr::Op(Op::Subtract, vec![AMOUNT, Expr::Dice(1, 3)]));
                let block = vec![Stmt::If(vec![(luck, vec![self.pick(&[Stmt::Cancel, soften])])], Vec::new())];
                Rule::Before(
                    self.timing(),
                    Hook { when: When::Damaged, tag: self.maybe(20, Self::tag), watch: None, block },
                )
            }
            2..5 => {
                scope.names.push((Name::Subject, Type::Unit));
                let within = self.maybe(85, |g| Expr::whole(g.between(2, 6)));
                let hook = Hook { when, tag: None, watch: Some((self.relation(), within)), block: self.answer(&scope) };
                self.on(hook)
            }
            _ => {
                let block = self.answer(&scope);
                self.on(Hook { when, tag: None, watch: None, block })
            }
        }
    }

    pub(super) fn answer(&mut self, scope: &Scope) -> Block {
        let (unit, amount) = (self.name(Type::Unit, scope).unwrap_or(HOLDER), self.force(scope));
        if let Some(statement) = self.statement_of_a_family(scope, 0) {
            return vec![statement];
        }
        vec![match self.below(4) {
            0 if !self.catalog.damage.is_empty() => self.deal_to(unit, amount),
            1 => self.application(scope, unit, amount),
            2 => Stmt::Give(Field::Pool(self.pool()), amount, HOLDER),
            _ => self.harm_or_help(scope),
        }]
    }
}
