//! The declarations of a catalog.

use super::*;

const NUMBER: Type = Type::Number;
const OTHER: (Name, Type) = (Name::Other, Type::Unit);
const AMOUNT: (Name, Type) = (Name::Amount, NUMBER);

impl Generator {
    pub(super) fn declare(&mut self) {
        self.outline();
        for _ in 0..self.below(3) {
            let value = self.constant();
            self.catalog.consts.push(value);
        }
        self.sized(0, 4, Self::formula);
        self.fields();
        self.sized(0, 2, Self::routine);
        for index in 0..self.catalog.abilities.len() {
            self.catalog.abilities[index] = self.ability(self.catalog.abilities[index].aim);
        }
        for index in 0..self.catalog.statuses.len() {
            self.catalog.statuses[index].rules = self.several(0, if self.is_combat { 2 } else { 5 }, |g| g.rule(true));
        }
        // Archetype 0 is for sides, and has no lines.
        for index in 1..self.catalog.archetypes.len() {
            self.catalog.archetypes[index] = self.archetype(index);
        }
        if self.is_combat {
            self.add_combat_rules();
        }
    }

    /// Settles what there is, so that any line can name anything.
    fn outline(&mut self) {
        self.catalog.rate = self.pick(&[1, 3, 10, 10, 60]);
        self.catalog.metric = self.pick(&[Metric::Euclidean, Metric::Chebyshev, Metric::Manhattan, Metric::Hex]);
        (self.catalog.links, self.catalog.facts, self.catalog.tags) = (2, 2, 2 + self.below(2));
        self.catalog.allegiance = self.maybe(92, Self::link);
        self.catalog.stats = self.sized(2, 5, |_| Stat::default());
        self.catalog.pools = self.several(1, 3, |g| Pool { max: Expr::whole(0), whole: g.percent(50) });
        self.catalog.damage = self.maybe(95, |g| g.some_of(0..g.catalog.pools.len(), 1, 3)).unwrap_or_default();
        let (fewest, most) = (2 + i64::from(self.is_combat), if self.size == Size::Small { 3 } else { 5 });
        self.catalog.archetypes = self.several(fewest, most, |_| Archetype::default());
        if self.mode == Mode::Battle {
            self.outline_battle();
        }
        self.in_turns = self.sized(2, 5, |g| g.percent(35));
        for in_turns in self.in_turns.clone() {
            let lasts = match self.below(10) {
                0..3 => Lasts::Always,
                3 => Lasts::UntilTurnStart,
                _ => Lasts::For(self.span(in_turns, None)),
            };
            let (most, renew) =
                (self.pick(&[1, 2, 5]), self.pick(&[Renew::Refresh, Renew::Extend, Renew::Keep, Renew::Restart]));
            self.catalog.statuses.push(Status { lasts, most, renew, rules: Vec::new() });
        }
        self.catalog.abilities = self.sized(2, 5, |g| {
            let is_usual = (g.is_for_lanes() || g.is_combat) && g.percent(80);
            let relation = if is_usual && g.percent(50) { Relation::Unit } else { g.relation() };
            let one = Aim::One { dead: !is_usual && g.percent(8), relation };
            let point = if is_usual { one } else { Aim::Point };
            Ability {
                tags: Vec::new(),
                aim: g.pick(&[Aim::Itself, point, one, one, one]),
                heads: Vec::new(),
                body: Vec::new(),
            }
        });
    }

    fn parameters(&mut self, kinds: &[Type]) -> Vec<(Name, Type)> {
        self.several(0, 3, |g| (g.local(), g.pick(kinds)))
    }

    fn formula(&mut self) {
        let power = self.pick(&[Power::Own(0), Power::Read, Power::Query, Power::Draw]);
        let kinds: &[Type] = if power < Power::Read { &[NUMBER] } else { &[NUMBER, NUMBER, Type::Unit, Type::Place] };
        let (parameters, kind) =
            (self.parameters(kinds), if self.percent(20) { Type::Condition } else { self.pick(kinds) });
        let body = self.expr(kind, &Scope::new(power).with(&parameters), 2);
        self.catalog.formulas.push(Callable { parameters, body });
        self.formulas.push((kind, power));
    }

    fn routine(&mut self) {
        let parameters = self.parameters(&[NUMBER, Type::Unit, Type::Unit, Type::Place]);
        let body = self.block(&Scope::new(Power::Draw).with(&parameters), 1);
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
                Scope::new(Power::Own(if are_pools_unread { rank.min(self.catalog.stats.len()) } else { rank }));
            if let Field::Stat(stat) = field {
                let (a, b) = (self.amount(), self.amount());
                let (min, max) = (self.percent(20).then_some(a.min(b)), self.percent(20).then_some(a.max(b)));
                self.catalog.stats[stat] =
                    Stat { min, max, whole: self.percent(25), derived: self.maybe(30, |g| g.number(&scope)) };
            } else if let Field::Pool(pool) = field {
                let roomy = if self.percent(self.wildness) {
                    Expr::whole(1_000_000_000)
                } else {
                    Expr::whole(self.between(5, if self.is_for_lanes() && !self.is_combat { 400 } else { 40 }))
                };
                self.catalog.pools[pool].max = match self.below(10) {
                    0..4 => roomy,
                    4..9 => Expr::Op(Op::Add, vec![roomy, self.number(&scope)]),
                    _ => self.number(&scope),
                };
            }
        }
    }

    fn ability(&mut self, aim: Aim) -> Ability {
        // The language doesn't say how much of a refused order's head is worked out, which its steps would show.
        let mut scope = Scope::new(if self.mode == Mode::Tight { Power::Read } else { Power::Query });
        let mut kinds = self.several(0, 4, |g| g.below(4));
        kinds.extend(self.percent(if self.is_for_lanes() { 15 } else { 30 }).then_some(4));
        kinds.extend((aim != Aim::Itself || self.percent(30)).then_some(5));
        self.shuffle(&mut kinds);
        let target = (Name::Target, if aim == Aim::Point { Type::Place } else { Type::Unit });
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
                4 => {
                    let in_turns = self.percent(30);
                    Head::Cooldown(self.span(in_turns, Some(&scope)))
                }
                _ => {
                    let range = self.maybe(if aim == Aim::Itself { 0 } else { 40 }, |g| g.variable_or(&scope, 5 * ONE));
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
        for head in trailing {
            if let Head::Let(name, value) = head {
                body.push(Stmt::Let(name, value));
            }
        }
        scope.power = Power::Draw;
        let depth = self.pick(&[1, 1, 2]);
        let is_attack = self.is_combat && aim != Aim::Point && !self.catalog.damage.is_empty() && self.percent(75);
        body.extend(if is_attack { self.attack(&scope) } else { self.block(&scope, depth) });
        Ability { tags: self.plain_tags(0), aim, heads, body }
    }

    fn archetype(&mut self, index: usize) -> Archetype {
        let mut archetype = Archetype { parents: self.some_of(1..index, 0, 2), ..Archetype::default() };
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
        archetype
            .starts
            .extend(self.several(0, if self.is_for_lanes() { 1 } else { 3 }, |g| Start::Status(g.status())));
        archetype.rules = self.several(0, if self.is_combat { 2 } else { 4 }, |g| g.rule(false));
        let count = self.catalog.abilities.len() as i64;
        archetype.rules.push(Rule::Grants(self.some_of(0..count as usize, (count - 1).max(1), count + 3)));
        archetype
    }

    fn rule(&mut self, in_status: bool) -> Rule {
        let mut scope = Scope::new(Power::Draw);
        if in_status {
            scope.names.extend([(Name::Stacks, NUMBER), (Name::Power, NUMBER)]);
        }
        let of_modifiers = scope.clone();
        scope.names.extend(in_status.then_some((Name::Source, Type::Unit)));
        let is_passive = self.percent(if self.is_for_lanes() { 96 } else { 40 });
        match if is_passive { self.below(14) } else { 14 + self.below(14) } {
            0 | 1 => Rule::Tags(self.plain_tags(1)),
            2 => Rule::Grants(vec![self.some_ability()]),
            3 if in_status || self.percent(20) => Rule::Blocks(vec![Tag::Plain(self.below(self.catalog.tags))]),
            4 => Rule::Immune(vec![self.tag()]),
            kind @ 5..9 => {
                let scope = scope.at_most(Power::Query).with(&[OTHER, AMOUNT]);
                let (op, by) = (self.pick(&[Op::Add, Op::Subtract, Op::Multiply, Op::Max]), self.number(&scope));
                let (tag, amount) = (self.maybe(35, Self::tag), Expr::Op(op, vec![Expr::Name(Name::Amount), by]));
                if kind < 7 { Rule::Outgoing(tag, amount) } else { Rule::Incoming(tag, amount) }
            }
            0..14 => {
                let stat = self.stat();
                let rank = self.ranked.iter().position(|&field| field == Field::Stat(stat)).unwrap_or(0);
                let by = self.number(&of_modifiers.at_most(Power::Own(rank)));
                Rule::Modify(self.pick(&[Modifier::Add, Modifier::Add, Modifier::Boost, Modifier::Scale]), stat, by)
            }
            14 | 15 => Rule::Every(self.span(false, None), self.block(&scope, 1)),
            16..19 => self.before(scope),
            kind => self.trigger(scope, in_status, kind < 22),
        }
    }

    fn before(&mut self, scope: Scope) -> Rule {
        let mut scope = Scope { may_cancel: true, ..scope.with(&[OTHER]) };
        let when = self.pick(&[When::Applied, When::Damaged, When::Died]);
        if when == When::Damaged {
            scope.names.push(AMOUNT);
            scope.settable.push(AMOUNT);
        }
        let mut block = self.block(&scope, 1);
        if let (When::Died, Some(life), true) = (when, self.catalog.damage.last().copied(), self.percent(40)) {
            block.insert(0, Stmt::Give(Field::Pool(life), self.number(&scope), Expr::Name(Name::Holder)));
        }
        Rule::Before(when, self.maybe(if when == When::Died { 0 } else { 25 }, Self::tag), block)
    }

    fn trigger(&mut self, mut scope: Scope, in_status: bool, watches: bool) -> Rule {
        use When::*;
        let events = [
            TurnStart, TurnEnd, Acted, Acted, Dealt, Damaged, Damaged, Killed, Killed, Died, Died, Applied, Applied,
            Removed, Removed,
        ];
        let when = self.pick(if in_status && !watches { &events } else { &events[..11] });
        scope.names.extend(watches.then_some((Name::Subject, Type::Unit)));
        scope.names.extend(matches!(when, Acted | Dealt | Damaged | Killed | Died).then_some(OTHER));
        scope.names.extend(matches!(when, Dealt | Damaged).then_some(AMOUNT));
        let tag = match when {
            Acted => self.maybe(25, |g| Tag::Plain(g.below(g.catalog.tags))),
            Dealt | Damaged => self.maybe(25, Self::tag),
            _ => None,
        };
        let depth = self.below(2);
        let block = self.block(&scope, depth);
        if !watches {
            return Rule::On(when, tag, block);
        }
        let within = self.maybe(50, |g| Expr::Number(g.amount().abs()));
        Rule::Watch { relation: self.relation(), when, tag, within, block }
    }
}
