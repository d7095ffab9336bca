//! The declarations of a catalog.

use super::*;

const NUMBER: Type = Type::Number;

impl Generator {
    pub(super) fn declare(&mut self) {
        self.choose_families();
        self.outline();
        for _ in 0..self.below(3) {
            let value = self.constant();
            self.catalog.consts.push(value);
        }
        self.sized(0, 4, Self::formula);
        self.fields();
        self.sized(0, 2, Self::routine);
        for index in 0..self.catalog.abilities.len() {
            self.catalog.abilities[index] = self.ability(self.catalog.abilities[index].aim, self.cools[index]);
        }
        for index in 0..self.catalog.statuses.len() {
            self.catalog.statuses[index].rules = self.rules(Some(index));
            self.catalog.statuses[index].text = self.text(&self.scope_of_rules(Some(index)));
        }
        // Archetype 0 is for sides, and has no lines.
        for index in 1..self.catalog.archetypes.len() {
            self.catalog.archetypes[index] = self.archetype(index);
            self.catalog.archetypes[index].text = self.text(&Scope::new(Access::Query));
        }
        if self.is_combat {
            self.add_combat_rules();
        }
        self.add_auras();
        self.declare_questions();
    }

    fn choose_families(&mut self) {
        use Family::*;
        let odds = self.pick(if self.is_tangled { &[50, 75, 100] } else { &[0, 0, 35, 60, 100] });
        let all = [Numbers, Copies, Clocks, Conditions, Auras, Events, Later, Things, Choices, Space, Handfuls];
        self.families = all.into_iter().filter(|_| self.percent(odds)).collect();
        // The reference judges every pair of units after every order.
        if self.mode == Mode::Army || (self.mode == Mode::Lanes && self.percent(70)) {
            self.families.retain(|&family| family != Auras);
        }
        // And what a crowd carries would double it.
        if matches!(self.mode, Mode::Army | Mode::Crowd) && self.percent(85) {
            self.families.retain(|&family| family != Things);
        }
    }

    pub(super) fn pool_outline(&mut self) -> Pool {
        let follows = self.uses(Family::Numbers, 60).then(|| self.pick(&[Follows::Shifts, Follows::Scales]));
        Pool { max: Expr::whole(0), whole: self.percent(50), follows }
    }

    /// Settles what there is, so that any line can name anything.
    fn outline(&mut self) {
        self.catalog.rate = self.pick(&[1, 3, 10, 10, 60]);
        self.catalog.metric = self.pick(&[Metric::Euclidean, Metric::Chebyshev, Metric::Manhattan, Metric::Hex]);
        (self.catalog.links, self.catalog.facts, self.catalog.tags) = (2, 2, 2 + self.below(2));
        for tag in 1..self.catalog.tags {
            let parent = self.uses(Family::Numbers, 50).then(|| self.below(tag));
            self.catalog.tag_parents.extend(parent.map(|parent| (tag, parent)));
            let first = parent.filter(|_| tag == 2 && self.independently(|g| g.percent(50)));
            self.catalog.tag_parents.extend(first.map(|first| (tag, 1 - first)));
        }
        self.independently(Self::outline_curve);
        self.catalog.allegiance = self.maybe(92, Self::link);
        self.catalog.stats = self.sized(2, 5, |_| Stat::default());
        self.catalog.pools = self.several(1, 3, Self::pool_outline);
        self.catalog.damage = self.maybe(95, |g| g.some_of(0..g.catalog.pools.len(), 1, 3)).unwrap_or_default();
        let (fewest, most) = (2 + i64::from(self.is_combat), if self.size == Size::Small { 3 } else { 5 });
        self.catalog.archetypes = self.several(fewest, most, |_| Archetype::default());
        if self.mode == Mode::Battle {
            self.outline_battle();
        }
        self.outline_things();
        self.outline_questions();
        self.outline_statuses();
        self.outline_events();
        self.catalog.abilities = self.sized(2, 5, |g| {
            let is_usual = (g.is_for_lanes() || g.is_combat || g.is_tangled) && g.percent(80);
            let relation = if is_usual && g.percent(50) { Relation::Unit } else { g.relation() };
            let one = Aim::One { dead: !is_usual && g.percent(8), relation };
            let point = match () {
                () if is_usual => one,
                () if g.uses(Family::Things, 40) => Aim::Thing,
                () if g.uses(Family::Space, 60) => Aim::Cell,
                () => Aim::Point,
            };
            Ability {
                text: Vec::new(),
                tags: Vec::new(),
                aim: g.pick(&[Aim::Itself, point, one, one, one]),
                heads: Vec::new(),
                body: Vec::new(),
            }
        });
        let odds = if self.is_for_lanes() || self.mode == Mode::Battle { 15 } else { 30 };
        self.cools =
            (0..self.catalog.abilities.len()).map(|_| self.percent(odds) || self.uses(Family::Clocks, 20)).collect();
    }

    fn outline_curve(&mut self) {
        if self.uses(Family::Numbers, 50) {
            // Rows that are further apart can't be blended exactly.
            self.catalog.curve = self.several(1, 6, |g| [g.amount(), g.amount()].map(|own| own % (10_000 * ONE)));
            self.catalog.curve.sort_unstable();
            self.catalog.curve.dedup_by_key(|row| row[0]);
        }
    }

    pub(super) fn parameters(&mut self, kinds: &[Type]) -> Vec<(Name, Type)> {
        self.several(0, 3, |g| (g.local(), g.pick(kinds)))
    }

    fn formula(&mut self) {
        let access = self.pick(&[Access::Own(0), Access::Read, Access::Query, Access::Draw]);
        let kinds: &[Type] = if access < Access::Read { &[NUMBER] } else { &[NUMBER, NUMBER, Type::Unit, Type::Place] };
        let scope = Scope { sees_all: !self.uses(Family::Auras, 60), ..Scope::new(access) };
        let kinds = if self.wants_handful(&scope, 50) { &[NUMBER, Type::Handful] } else { kinds };
        let (parameters, kind) =
            (self.parameters(kinds), if self.percent(20) { Type::Condition } else { self.pick(kinds) });
        let body = self.expr(kind, &scope.with(&parameters), 2);
        self.catalog.formulas.push(Callable { parameters, body });
        self.formulas.push((kind, scope));
    }

    fn routine(&mut self) {
        let last = if self.uses(Family::Handfuls, 50) { Type::Handful } else { Type::Place };
        let parameters = self.parameters(&[NUMBER, Type::Unit, Type::Unit, last]);
        let may_defer = self.uses(Family::Later, 60);
        let body = self.block(&Scope { may_defer, ..Scope::new(Access::Draw).with(&parameters) }, 1);
        self.defers.push(may_defer);
        self.catalog.routines.push(Callable { parameters, body });
    }

    fn fields(&mut self) {
        let mut ranked: Vec<Field> = (0..self.catalog.stats.len()).map(Field::Stat).collect();
        ranked.extend((0..self.catalog.pools.len()).map(Field::Pool));
        self.shuffle(&mut ranked);
        // A write that nothing is computed from has a faster path.
        let are_pools_unread = self.is_for_lanes() && self.percent(if self.is_combat { 40 } else { 90 });
        if are_pools_unread {
            ranked.sort_by_key(|field| matches!(field, Field::Pool(_)));
        }
        self.ranked = ranked.clone();
        for (rank, field) in ranked.into_iter().enumerate() {
            let scope =
                Scope::new(Access::Own(if are_pools_unread { rank.min(self.catalog.stats.len()) } else { rank }));
            if let Field::Stat(stat) = field {
                let (a, b) = (self.amount(), self.amount());
                let (min, max) = (self.percent(20).then_some(a.min(b)), self.percent(20).then_some(a.max(b)));
                self.catalog.stats[stat] =
                    Stat { min, max, whole: self.percent(25), derived: self.maybe(30, |g| g.number(&scope)) };
            } else if let Field::Pool(pool) = field {
                let roomy = if self.percent(self.wildness) {
                    Expr::whole(1_000_000_000)
                } else if self.is_tangled {
                    Expr::whole(self.between(4, 12))
                } else {
                    Expr::whole(self.between(5, if self.is_for_lanes() && !self.is_combat { 400 } else { 40 }))
                };
                self.catalog.pools[pool].max = match self.below(10) {
                    0..7 if self.is_tangled => {
                        let sum = Expr::Op(Op::Add, vec![roomy, self.swing(&scope)]);
                        Expr::Op(Op::Clamp, vec![sum, Expr::whole(self.pick(&[0, 2, 2])), Expr::whole(16)])
                    }
                    0..7 if self.catalog.pools[pool].follows.is_some() => {
                        Expr::Op(Op::Add, vec![roomy, self.swing(&scope)])
                    }
                    0..4 => roomy,
                    4..9 => Expr::Op(Op::Add, vec![roomy, self.number(&scope)]),
                    _ => self.number(&scope),
                };
            }
        }
    }

    /// Something of `holder`'s that is likely to change, and by much.
    fn swing(&mut self, scope: &Scope) -> Expr {
        Expr::Op(Op::Multiply, vec![self.own_field(scope), Expr::whole(self.pick(&[-9, -3, 1, 2, 7]))])
    }

    fn ability(&mut self, aim: Aim, cools: bool) -> Ability {
        // The language doesn't say how much of a refused order's head is worked out, which its steps would show.
        let mut scope =
            Scope::new(if self.mode == Mode::Tight || self.is_tangled { Access::Read } else { Access::Query });
        let mut kinds = self.several(0, if self.is_tangled { 1 } else { 4 }, |g| g.below(4));
        scope.names.extend(self.uses(Family::Things, 60).then_some((Name::This, Type::Unit)));
        kinds.extend(
            [(6, Family::Things, 25), (7, Family::Choices, 40), (7, Family::Choices, 15)]
                .into_iter()
                .filter(|own| self.uses(own.1, own.2))
                .map(|own| own.0),
        );
        kinds.extend(cools.then_some(4));
        kinds.extend((aim != Aim::Itself || self.percent(30)).then_some(5));
        self.shuffle(&mut kinds);
        let target = (Name::Target, if aim.is_place() { Type::Place } else { Type::Unit });
        let mut heads = Vec::new();
        for (index, kind) in kinds.into_iter().enumerate() {
            heads.push(match kind {
                0 => {
                    let (name, value) = self.binding(&mut scope);
                    Head::Let(name, value)
                }
                1 => Head::Requires(
                    Expr::Op(Op::Or, vec![self.condition(&scope), self.condition(&scope)]),
                    format!("why {index}"),
                ),
                2 | 3 => {
                    let amount = self.maybe(50, |g| g.variable_or(&scope, ONE));
                    Head::Cost(self.pool(), amount.unwrap_or(Expr::Number(ONE / 2)))
                }
                6 => Head::CostFrom(self.pool(), self.variable_or(&scope, ONE), self.unit(&scope)),
                7 => Head::Choose(self.choice(&mut scope).expect("there are two names at least")),
                4 => {
                    let in_turns = self.percent(30);
                    Head::Cooldown(self.span(in_turns, Some(&scope)))
                }
                _ => {
                    let range = self.maybe(if aim == Aim::Itself || self.is_tangled { 0 } else { 40 }, |g| {
                        g.variable_or(&scope, 5 * ONE)
                    });
                    scope.names.push(target);
                    Head::Target(range)
                }
            });
        }
        if !scope.names.contains(&target) {
            scope.names.push(target);
        }
        // A `let` below the last head line reads the world after payment, so it belongs to the body.
        let is_let = |head: &&Head| matches!(head, Head::Let(..));
        let trailing = heads.split_off(heads.len() - heads.iter().rev().take_while(is_let).count());
        let mut body: Block = Vec::new();
        let mut above = scope.clone();
        above.names.retain(|own| !trailing.iter().any(|head| matches!(head, Head::Let(name, _) if *name == own.0)));
        let text = self.text(&above);
        for head in trailing {
            if let Head::Let(name, value) = head {
                body.push(Stmt::Let(name, value));
            }
        }
        scope.access = Access::Draw;
        let depth = self.pick(&[1, 1, 2]);
        let is_attack = self.is_combat && !aim.is_place() && !self.catalog.damage.is_empty() && self.percent(75);
        body.extend(if is_attack { self.attack(&scope) } else { self.block(&scope, depth) });
        // A `choose` that only `let`s precede would belong to the head.
        if matches!(body.iter().find(|line| !matches!(line, Stmt::Let(..))), Some(Stmt::Choose(_))) {
            body = vec![Stmt::Repeat(Expr::whole(1), body)];
        }
        Ability { tags: self.plain_tags(0), aim, heads, text, body }
    }

    /// The numbers of a `text`, if any. It leaves the generator as it was, so a case is the same with texts as without.
    fn text(&mut self, scope: &Scope) -> Vec<Expr> {
        let (before, scope) = ((self.state, self.locals), scope.at_most(Access::Query));
        let numbers = self.several(0, 2, |g| g.number(&scope));
        (self.state, self.locals) = before;
        numbers
    }

    fn archetype(&mut self, index: usize) -> Archetype {
        let is_thing = index >= self.first_thing;
        let parents = self.some_of(if is_thing { self.first_thing } else { 1 }..index, 0, 2);
        let mut archetype = Archetype { is_thing, parents, starts: self.carried(index), ..Archetype::default() };
        for stat in self.some_of(0..self.catalog.stats.len(), 1, 5) {
            archetype.starts.push(Start::Base(stat, self.constant()));
        }
        for pool in 0..self.catalog.pools.len() {
            match self.below(20) {
                0 => {}
                1..4 => archetype.starts.push(Start::With(pool, self.constant())),
                _ => archetype.starts.push(Start::Full(pool)),
            }
        }
        let most = if is_thing {
            self.pick(&[0, 0, 1])
        } else if self.is_for_lanes() {
            1
        } else {
            3
        };
        archetype.starts.extend(self.several(0, most, |g| Start::Status(g.usual_status())));
        archetype.rules = if is_thing { self.rules_of_thing() } else { self.rules(None) };
        let count = self.catalog.abilities.len() as i64;
        archetype.rules.push(Rule::Grants(self.some_of(
            0..count as usize,
            if self.families.contains(&Family::Things) { 1 } else { (count - i64::from(!self.is_tangled)).max(1) },
            count + 3,
        )));
        archetype
    }
}
