//! Battles, and what a catalog needs for them to be fought to an end.

use super::*;

const HOLDER: Expr = Expr::Name(Name::Holder);
/// The pool that orders are paid from.
const ACTIONS: usize = 0;
/// The ability that every fighter has, and that can hurt any enemy.
const STRIKE: usize = 0;

impl Generator {
    pub(super) fn outline_battle(&mut self) {
        self.catalog.allegiance = Some(self.link());
        self.catalog.pools = self.several(2, 3, |g| Pool { max: Expr::whole(0), whole: g.percent(50) });
        self.catalog.damage = self.some_of(ACTIONS + 1..self.catalog.pools.len(), 1, 2);
    }

    pub(super) fn battle(&mut self) -> Battle {
        self.arm();
        let (steps, names) = self.steps();
        let mut scope = Scope::new(Power::Read).with(&[(Name::Round, Type::Number)]);
        let order_by = match self.below(4) {
            0 => Some(self.number(&Scope { power: Power::Query, ..scope.clone() })),
            1 => {
                let rest = self.number(&Scope { power: Power::Draw, ..scope.clone() });
                Some(Expr::Op(Op::Add, vec![Expr::Dice(1, self.pick(&[2, 6, 20])), rest]))
            }
            _ => None,
        };
        scope.names.extend(self.some_of(names, 0, 1).into_iter().map(|name| (name, Type::Unit)));
        let mut plans = Vec::new();
        for archetype in 1..self.catalog.archetypes.len() {
            if self.percent(if self.catalog.archetypes[archetype].parents.is_empty() { 97 } else { 35 }) {
                plans.push((archetype, self.plan(&scope)));
            }
        }
        if plans.is_empty() {
            plans.push((1, self.plan(&scope)));
        }
        self.shuffle(&mut plans);
        let (rounds, pause) = (self.pick(&[1, 2, 3, 3, 4, 6]), self.maybe(50, |g| g.span(false, None)));
        Battle { steps, rounds, order_by, pause, plans }
    }

    /// Makes lives short and turns finite, in all but a few catalogs.
    fn arm(&mut self) {
        for pool in 0..self.catalog.pools.len() {
            let (least, most) = if pool == ACTIONS { (1, self.between(1, 3)) } else { (3, self.between(4, 12)) };
            let max = &mut self.catalog.pools[pool].max;
            *max = Expr::Op(Op::Clamp, vec![max.clone(), Expr::whole(least), Expr::whole(most)]);
        }
        let body = self.attack(&Scope::new(Power::Draw).with(&[(Name::Target, Type::Unit)]));
        let tags = self.maybe(40, |g| g.plain_tags(1)).unwrap_or_default();
        let aim = Aim::One { dead: false, relation: Relation::Enemy };
        self.catalog.abilities[STRIKE] = Ability { tags, aim, heads: vec![Head::Target(None)], body };
        for ability in 0..self.catalog.abilities.len() {
            let has_cooldown = self.catalog.abilities[ability].heads.iter().any(|it| matches!(it, Head::Cooldown(_)));
            let all_it_has = Expr::Op(Op::Max, vec![Expr::whole(1), HOLDER.field(Field::Pool(ACTIONS))]);
            let price = match self.below(40) {
                0 => continue,
                1..10 if !has_cooldown => {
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
        let Catalog { archetypes, statuses, damage, .. } = &mut self.catalog;
        let reacts = |status: usize| statuses[status].rules.iter().any(|it| matches!(it, Rule::On(When::Applied, ..)));
        for archetype in &mut archetypes[1..] {
            // The steps run under the usual limits, where a block that ran away would take seconds.
            archetype.starts.retain(|start| !matches!(start, Start::Status(status) if reacts(*status)));
            archetype.starts.extend(damage.last().copied().map(Start::Full));
            if archetype.parents.is_empty() {
                archetype.rules.push(Rule::On(When::TurnStart, None, vec![Stmt::Fill(ACTIONS, HOLDER)]));
                archetype.rules.push(Rule::Grants(vec![STRIKE]));
            }
        }
    }

    /// Lets a battle end in the middle of a pause, or as a turn ends.
    fn add_bleeding(&mut self) {
        let (status, wound) = (self.status(), vec![self.deal_to(HOLDER, Expr::Dice(1, 4))]);
        let rule = match self.below(4) {
            0 => Rule::On(When::TurnEnd, None, wound),
            1 => Rule::On(When::Removed, None, wound),
            _ => Rule::Every(Span(Expr::whole(self.between(1, 2)), Clock::Ticks), wound),
        };
        self.catalog.statuses[status].rules.push(rule);
        let apply = Stmt::Apply { status, unit: Expr::Name(Name::Target), span: None, stacks: None, power: None };
        self.catalog.abilities[STRIKE].body.push(apply);
    }

    /// The steps, and the names that they make.
    fn steps(&mut self) -> (Vec<Step>, Vec<Name>) {
        let sides: Vec<Name> = (0..self.pick(&[2, 2, 2, 2, 3])).map(|_| self.local()).collect();
        let side = |&name: &Name| Step::Run(Stmt::Make { name, archetype: 0, with: Vec::new(), at: None });
        let (mut steps, mut names): (Vec<Step>, _) = (sides.iter().map(side).collect(), Vec::new());
        let allegiance = Field::Link(self.catalog.allegiance.unwrap_or(0));
        for index in 0..self.pick(&[2, 2, 3, 3, 4, 4, 5, 6]) {
            let (name, archetype) = (self.local(), 1 + self.below(self.catalog.archetypes.len() - 1));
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
            (Aim::Point, 0..4) => At::Coordinates(self.number(scope), self.number(scope)),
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
        PlanLine { ability, at, condition }
    }

    fn flat_query(&mut self, relation: Relation, scope: &Scope) -> (Query, Scope) {
        let name = self.local();
        let inner = scope.with(&[(name, Type::Unit)]);
        let within = self.maybe(20, |g| (Expr::whole(g.between(2, 9)), None));
        (Query { relation, name, within, filter: self.maybe(12, |g| g.condition(&inner)) }, inner)
    }
}
