//! Battles, and what a catalog needs for them to be fought to an end.

use super::*;
use crate::{battles, reference::Reference};

/// The pool that orders are paid from.
const ACTIONS: usize = 0;
/// The ability that every fighter has, and that can hurt any enemy.
const STRIKE: usize = 0;

impl Generator {
    pub(super) fn outline_battle(&mut self) {
        self.catalog.allegiance = Some(self.link());
        self.catalog.pools = self.several(2, 3, Self::pool_outline);
        self.catalog.damage = self.some_of(ACTIONS + 1..self.catalog.pools.len(), 1, 2);
    }

    pub(super) fn battle(&mut self) -> Battle {
        self.arm();
        let (steps, names) = self.steps();
        let mut scope = Scope::new(Access::Read).with(&[(Name::Round, Type::Number)]);
        let order_by = match self.below(4) {
            0 => Some(self.number(&Scope { access: Access::Query, ..scope.clone() })),
            1 => {
                let rest = self.number(&Scope { access: Access::Draw, ..scope.clone() });
                Some(Expr::Op(
                    Op::Add,
                    vec![Expr::Dice(1, if self.is_tangled { 2 } else { self.pick(&[2, 6, 20]) }), rest],
                ))
            }
            _ => None,
        };
        let measure = self.measure(&names);
        scope.names.extend(self.some_of(names.clone(), 0, 1).into_iter().map(|name| (name, Type::Unit)));
        let mut plans = Vec::new();
        for archetype in 1..self.first_thing {
            if self.percent(if self.catalog.archetypes[archetype].parents.is_empty() { 97 } else { 35 }) {
                plans.push((archetype, self.plan(&scope)));
            }
        }
        if plans.is_empty() {
            plans.push((1, self.plan(&scope)));
        }
        if self.first_thing < self.catalog.archetypes.len() && self.percent(25) {
            plans.push((self.first_thing, self.plan(&scope)));
        }
        self.shuffle(&mut plans);
        let (rounds, pause) = (
            self.pick(if self.is_tangled { &[1, 2, 2, 3] } else { &[1, 2, 3, 3, 4, 6] }),
            self.maybe(50, |g| g.span(false, None)),
        );
        let (opening, is_timed, is_shuffled, wins) = Default::default();
        let mut battle = Battle {
            steps,
            opening,
            is_timed,
            is_shuffled,
            wins,
            rounds: Some(rounds),
            order_by,
            pause,
            plans,
            policy: None,
            measure,
        };
        if self.percent(45) {
            self.vary_the_rules(&mut battle, &names, &scope);
        }
        self.remove_runaway_rules(&battle);
        if self.percent(25) {
            self.add_opening(&mut battle, &names);
        }
        battle
    }

    fn vary_the_rules(&mut self, battle: &mut Battle, units: &[Name], scope: &Scope) {
        battle.is_shuffled = battle.order_by.is_none() && self.percent(50);
        if self.percent(20) {
            (battle.is_timed, battle.pause) = (true, Some(Span(Expr::whole(1), Clock::Ticks)));
            self.add_bleeding();
            self.catalog.archetypes[1..self.first_thing]
                .iter_mut()
                .for_each(|own| own.starts.push(Start::Full(ACTIONS)));
        }
        for side in self.several(0, 2, |g| g.below(2)) {
            let life = Expr::Name(self.pick(units))
                .field(Field::Pool(*self.catalog.damage.last().expect("it has a life pool")));
            let condition = match self.below(3) {
                0 => Expr::Op(Op::AtLeast, vec![Expr::Name(Name::Round), Expr::whole(self.between(2, 4))]),
                _ => Expr::Op(Op::AtLeast, vec![Expr::whole(self.between(0, 2)), life]),
            };
            battle.wins.push((battle.side(side), condition));
        }
        for (_, lines) in &mut battle.plans {
            for line in lines.iter_mut().filter(|line| matches!(line.at, At::One(_))) {
                line.alias = self.maybe(40, Self::local);
            }
            if self.percent(25) {
                let (at, condition) = (self.below(lines.len()) + 1, self.maybe(80, |g| g.condition(scope)));
                lines.insert(at, PlanLine { ability: None, at: At::Nothing, alias: None, with: Vec::new(), condition });
            }
        }
    }

    /// Some steps whose draws the measure reads, unless they can run away.
    fn add_opening(&mut self, battle: &mut Battle, units: &[Name]) {
        let (luck, victim) = (self.local(), Expr::Name(self.pick(units)));
        let mut opening = vec![Stmt::Let(luck, Expr::Dice(1, 2)), self.deal_to(victim.clone(), Expr::Name(luck))];
        opening.extend(self.maybe(50, |g| Stmt::Apply(Apply::plain(g.usual_status(), victim))));
        let latecomer = self.independently(|g| g.maybe(50, |g| g.latecomer(battle, luck)));
        let mut measure = Expr::Op(Op::Add, vec![battle.measure.clone(), Expr::Name(luck)]);
        if let Some((name, make)) = latecomer {
            opening.push(make);
            measure = Expr::Op(Op::Add, vec![measure, Expr::Name(name).field(Field::Pool(self.catalog.damage[0]))]);
        }
        let alone = Battle { opening, rounds: Some(0), ..battle.clone() };
        if Reference::playings(&self.catalog, &alone, battles::STEP_LIMIT, battles::UNIT_LIMIT, 20).is_some() {
            (battle.measure, battle.opening) = (measure, alone.opening);
        }
    }

    /// Makes a fighter for one of the first two sides, with a stat that is `luck`.
    fn latecomer(&mut self, battle: &Battle, luck: Name) -> (Name, Stmt) {
        let (name, side) = (self.local(), battle.side(self.below(2)));
        let allegiance = Field::Link(self.catalog.allegiance.unwrap_or(0));
        let with = vec![(allegiance, Expr::Name(side)), (Field::Stat(self.stat()), Expr::Name(luck))];
        let (x, y) = self.spot();
        (name, Stmt::Make { name, archetype: self.fighter(), with, at: Some((Expr::Number(x), Expr::Number(y))) })
    }

    /// A sum that most of what happens to these units would change.
    fn measure(&mut self, units: &[Name]) -> Expr {
        let mut sum = Expr::Name(Name::Round);
        for (weight, &unit) in (2..).zip(units) {
            let zones = (0..self.catalog.zones.len()).map(Field::Zone);
            for field in [Field::Pool(self.catalog.damage[0]), Field::Stat(self.stat()), Field::Status(self.status())]
                .into_iter()
                .chain(zones)
            {
                let term = Expr::Op(Op::Multiply, vec![Expr::whole(weight), Expr::Name(unit).field(field)]);
                sum = Expr::Op(Op::Add, vec![sum, term]);
            }
        }
        Expr::Op(Op::Abs, vec![sum])
    }

    /// The steps run under the usual limits, where a block that ran away would take seconds. This takes out what they
    /// set off, until they are quiet.
    fn remove_runaway_rules(&mut self, battle: &Battle) {
        let culprits: [fn(&Rule) -> bool; 3] = [
            |rule| matches!(rule, Rule::On { hook, .. } if hook.when == When::Made),
            |rule| matches!(rule, Rule::On { hook, .. } if matches!(hook.when, When::Gained | When::Applied)),
            |rule| matches!(rule, Rule::Aura(_) | Rule::Paced(..)),
        ];
        for is_culprit in culprits {
            if Reference::new(&self.catalog, 0).sets_up_quietly(battle, battles::STEP_LIMIT, battles::UNIT_LIMIT) {
                return;
            }
            let Catalog { archetypes, statuses, .. } = &mut self.catalog;
            for rules in
                archetypes.iter_mut().map(|it| &mut it.rules).chain(statuses.iter_mut().map(|it| &mut it.rules))
            {
                rules.retain(|rule| !rule.any(&is_culprit));
            }
        }
    }

    /// Makes lives short and turns finite, in all but a few catalogs.
    fn arm(&mut self) {
        for pool in 0..self.catalog.pools.len() {
            let (least, most) = if pool == ACTIONS { (1, self.between(1, 3)) } else { (3, self.between(4, 12)) };
            let max = &mut self.catalog.pools[pool].max;
            *max = Expr::Op(Op::Clamp, vec![max.clone(), Expr::whole(least), Expr::whole(most)]);
        }
        let scope = Scope::new(Access::Draw).with(&[(Name::Target, Type::Unit)]);
        let body = if self.is_tangled {
            [vec![self.deal_to(Expr::Name(Name::Target), Expr::whole(3))], self.block(&scope, 1)].concat()
        } else {
            self.attack(&scope)
        };
        let tags = self.maybe(40, |g| g.plain_tags(1)).unwrap_or_default();
        let aim = Aim::One { dead: false, relation: Relation::Enemy };
        let cooldown = self.cools[STRIKE].then(|| Head::Cooldown(Span(Expr::whole(1), Clock::Turns)));
        let heads = cooldown.into_iter().chain([Head::Target(None)]).collect();
        self.catalog.abilities[STRIKE] = Ability { tags, aim, heads, text: Vec::new(), body };
        for ability in 0..self.catalog.abilities.len() {
            let all_it_has = Expr::Op(Op::Max, vec![Expr::whole(1), HOLDER.field(Field::Pool(ACTIONS))]);
            let price = match self.below(40) {
                0 => continue,
                1..10 if !self.cools[ability] => {
                    let in_turns = self.percent(70);
                    Head::Cooldown(self.span(in_turns, None))
                }
                10..20 => Head::Cost(ACTIONS, all_it_has),
                20..26 if self.catalog.pools[ACTIONS].whole => Head::Cost(ACTIONS, Expr::Number(ONE * 3 / 2)),
                _ => Head::Cost(ACTIONS, Expr::whole(1)),
            };
            self.catalog.abilities[ability].heads.insert(0, price);
        }
        if self.percent(25) {
            self.add_bleeding();
        }
        let Catalog { archetypes, damage, .. } = &mut self.catalog;
        for archetype in &mut archetypes[1..self.first_thing] {
            archetype.starts.extend(damage.last().copied().map(Start::Full));
            if archetype.parents.is_empty() {
                archetype.rules.push(Rule::on(When::TurnStart, vec![Stmt::Fill(ACTIONS, HOLDER)]));
                archetype.rules.push(Rule::Grants(vec![STRIKE]));
            }
        }
    }

    /// Lets a battle end in the middle of a pause, or as a turn ends.
    fn add_bleeding(&mut self) {
        let (status, wound) = (self.usual_status(), vec![self.deal_to(HOLDER, Expr::Dice(1, 4))]);
        let rule = match self.below(4) {
            0 => Rule::on(When::TurnEnd, wound),
            1 => Rule::on(When::Removed, wound),
            _ => Rule::Every(Span(Expr::whole(self.between(1, 2)), Clock::Ticks), wound),
        };
        self.catalog.statuses[status].rules.push(rule);
        let apply = Stmt::Apply(Apply::plain(status, Expr::Name(Name::Target)));
        self.catalog.abilities[STRIKE].body.push(apply);
    }

    /// The steps, and the names that they make.
    fn steps(&mut self) -> (Vec<Step>, Vec<Name>) {
        let sides: Vec<Name> = (0..self.pick(&[2, 2, 2, 2, 3])).map(|_| self.local()).collect();
        let side = |&name: &Name| Step::Run(Stmt::Make { name, archetype: 0, with: Vec::new(), at: None });
        let (mut steps, mut names): (Vec<Step>, _) = (sides.iter().map(side).collect(), Vec::new());
        let allegiance = Field::Link(self.catalog.allegiance.unwrap_or(0));
        for index in 0..self.pick(if self.is_tangled { &[2, 2, 3] } else { &[2, 2, 3, 3, 4, 4, 5, 6] }) {
            let (name, archetype) = (self.local(), self.fighter());
            let mut with = Vec::from_iter(
                self.maybe(if index < 2 { 99 } else { 92 }, |_| (allegiance, Expr::Name(sides[index % sides.len()]))),
            );
            with.extend(self.maybe(30, |g| (Field::Stat(g.stat()), Expr::Number(g.amount()))));
            let at = self.maybe(95, Self::spot).map(|(x, y)| (Expr::Number(x), Expr::Number(y)));
            steps.push(Step::Run(Stmt::Make { name, archetype, with, at }));
            names.push(name);
        }
        steps.extend(self.several(0, 4, |g| {
            let pair = [(); 2].map(|()| g.maybe(50, |g| g.pick(&names)));
            Step::Fact(g.below(g.catalog.facts), pair, g.amount())
        }));
        steps.extend(self.independently(|g| g.several(-2, 2, |g| Step::Map(g.below(g.catalog.facts), g.map().0))));
        (steps, names)
    }

    fn plan(&mut self, scope: &Scope) -> Vec<PlanLine> {
        let mut lines = self.several(0, 3, |g| {
            let ability = g.some_ability();
            g.plan_line(ability, scope, 50)
        });
        let place = self.below(lines.len() + 1).max(self.below(lines.len() + 1));
        lines.insert(place, self.plan_line(STRIKE, scope, 10));
        lines
    }

    /// An engine may skip a line that is sure to be refused, so no query here nests: none may near the step limit.
    fn plan_line(&mut self, ability: usize, scope: &Scope, conditions: usize) -> PlanLine {
        let at = match (self.catalog.abilities[ability].aim, self.below(10)) {
            (Aim::Itself, 0) => At::One(HOLDER),
            (Aim::Itself, _) => At::Nothing,
            (Aim::Point | Aim::Cell, 0..4) => At::Coordinates(self.number(scope), self.number(scope)),
            (_, 0) if ability != STRIKE => At::One(self.name(Type::Unit, scope).unwrap_or(HOLDER)),
            (aim, _) => {
                let relation = if let Aim::One { relation, .. } = aim { relation } else { self.relation() };
                let (query, inner) = self.flat_query(relation, scope);
                let by = self.number(&inner);
                At::One(Expr::Fold(Box::new((
                    query,
                    if self.percent(50) { Fold::Lowest(by) } else { Fold::Highest(by) },
                ))))
            }
        };
        let condition = self.maybe(conditions, |g| {
            if g.percent(70) {
                return g.condition(scope);
            }
            let relation = g.relation();
            let count = Expr::Fold(Box::new((g.flat_query(relation, scope).0, Fold::Count)));
            Expr::Op(Op::AtLeast, vec![count, Expr::whole(g.between(1, 2))])
        });
        let mut with = self.terms(scope);
        if self.uses(Family::Things, 20) && with.first().is_none_or(|own| own.0 != Name::This) {
            let query = Query::all(Members::InZone(HOLDER, self.zone()), self.local());
            with.insert(0, (Name::This, Expr::Fold(Box::new((query, Fold::Last)))));
        }
        with.retain(|_| ability != STRIKE || self.percent(30));
        PlanLine { ability: Some(ability), at, alias: None, with, condition }
    }

    fn flat_query(&mut self, relation: Relation, scope: &Scope) -> (Query, Scope) {
        let name = self.local();
        let inner = scope.with(&[(name, Type::Unit)]);
        let within = self.maybe(20, |g| (Expr::whole(g.between(2, 9)), None));
        (
            Query { members: Members::Units(relation), name, within, filter: self.maybe(12, |g| g.condition(&inner)) },
            inner,
        )
    }
}
