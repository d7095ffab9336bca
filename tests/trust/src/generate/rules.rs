//! The rules of statuses and archetypes.

use super::*;

impl Generator {
    /// What a block of a status, or else of an archetype, can see.
    pub(super) fn scope_of_rules(&self, status: Option<usize>) -> Scope {
        let scope = Scope::new(Access::Draw);
        let Some(status) = status else { return scope.with(&[(Name::This, Type::Unit)][..self.is_lending.into()]) };
        let values = self.catalog.statuses[status].power_and_values();
        let has_copies = self.families.contains(&Family::Copies);
        let scope =
            scope.with(&[(Name::Stacks, Type::Number), (Name::Source, Type::Unit)]).with_values(&values, has_copies);
        Scope { may_dismiss: has_copies, ..scope }
    }

    /// What a modifier can see of that, if it may read the stats and pools below `rank`.
    fn scope_of_modifiers(scope: &Scope, rank: usize) -> Scope {
        let mut scope = scope.at_most(Access::Own(rank));
        scope.names.retain(|&(name, kind)| kind == Type::Number || matches!(name, Name::Holder | Name::This));
        scope
    }

    pub(super) fn timing(&mut self) -> Timing {
        if self.uses(Family::Conditions, 60) { self.pick(&[Timing::Early, Timing::Late]) } else { Timing::Usual }
    }

    /// The condition of a `while`. Left to chance, few would ever change.
    pub(super) fn state_of_holder(&mut self, scope: &Scope, rank: usize) -> Expr {
        let scope = Self::scope_of_modifiers(scope, rank);
        match self.own_field(&scope) {
            _ if self.percent(35) => self.condition(&scope),
            Expr::Field(holder, Field::Pool(pool)) => {
                let parts = vec![HOLDER.field(Field::Pool(pool)), Expr::PoolMax(holder, pool)];
                Expr::Op(self.pick(&[Op::Less, Op::Less, Op::Equal]), parts)
            }
            field => Expr::Op(self.pick(&[Op::Less, Op::AtLeast]), vec![field, Expr::whole(self.between(1, 3))]),
        }
    }

    pub(super) fn rules(&mut self, status: Option<usize>) -> Vec<Rule> {
        let (fewest, most) = if self.is_tangled { (2, 5) } else { (0, if self.is_combat { 2 } else { 5 }) };
        self.several(fewest, most, |g| g.rule(status, None))
    }

    /// Inside a `while`, `read` is how many of the ranked stats and pools the conditions may have read.
    fn rule(&mut self, status: Option<usize>, read: Option<usize>) -> Rule {
        let (scope, in_status) = (self.scope_of_rules(status), status.is_some());
        if self.uses(Family::Conditions, 25) {
            let rank = self.below(self.ranked.len() + 1);
            let rules = self.several(1, 3, |g| g.rule(status, read.max(Some(rank))));
            return Rule::While(self.state_of_holder(&scope, rank), rules);
        }
        let is_passive = self.percent(if self.is_for_lanes() {
            96
        } else if self.is_tangled {
            25
        } else {
            40
        });
        match if is_passive { self.below(14) } else { 14 + self.below(14) } {
            0 | 1 if read.is_none() => Rule::Tags(self.plain_tags(1)),
            2 => Rule::Grants(vec![self.some_ability()]),
            3 if in_status || self.percent(20) => Rule::Blocks(vec![Tag::Plain(self.below(self.catalog.tags))]),
            4 => Rule::Immune(vec![self.tag()]),
            5..9 => self.damage_rule(&scope),
            0..14 => self.modifier(&scope, read.unwrap_or(0)).unwrap_or_else(|| self.damage_rule(&scope)),
            _ if self.uses(Family::Clocks, 10) => self.paced(&scope),
            _ if self.is_tangled && self.uses(Family::Later, 5) => self.echo(),
            14 | 15 => Rule::Every(self.span(false, None), self.block(&scope, 1)),
            16..19 => self.before(&scope),
            19 | 22 if self.uses(Family::Events, 100) => self.before(&scope),
            kind => self.trigger(&scope, in_status, kind < 22),
        }
    }

    fn damage_rule(&mut self, scope: &Scope) -> Rule {
        let scope = scope.at_most(Access::Query).with(&[(Name::Other, Type::Unit), (Name::Amount, Type::Number)]);
        let (op, by) = (self.pick(&[Op::Add, Op::Subtract, Op::Multiply, Op::Max]), self.number(&scope));
        let rule = if self.percent(50) { Rule::Outgoing } else { Rule::Incoming };
        rule(self.timing(), self.maybe(35, Self::tag), Expr::Op(op, vec![Expr::Name(Name::Amount), by]))
    }

    /// Of a stat with at least this rank, if there is one.
    pub(super) fn modifier(&mut self, scope: &Scope, lowest: usize) -> Option<Rule> {
        let stat =
            |(rank, &field): (usize, &Field)| if let Field::Stat(stat) = field { Some((rank, stat)) } else { None };
        let stats: Vec<_> = self.ranked.iter().enumerate().skip(lowest).filter_map(stat).collect();
        let (rank, stat) = self.some_of(stats, 1, 1).pop()?;
        let scope = Self::scope_of_modifiers(scope, rank);
        let by = self.number(&scope);
        Some(match self.uses(Family::Numbers, 30) {
            true if self.percent(40) => Rule::Modify(Modifier::Fix, stat, by),
            true => Rule::ScaleOver(stat, by, self.variable_or(&scope, 3 * ONE)),
            false => {
                Rule::Modify(self.pick(&[Modifier::Add, Modifier::Add, Modifier::Boost, Modifier::Scale]), stat, by)
            }
        })
    }

    /// Mostly a few ticks, and seldom whole ones.
    fn paced(&mut self, scope: &Scope) -> Rule {
        let (of_pace, clock) = (scope.at_most(Access::Query), self.pick(&[Clock::Ticks, Clock::Seconds]));
        let any = Expr::Op(Op::Add, vec![self.own_field(&of_pace), self.number(&of_pace)]);
        let most = self.between(4, 14) * ONE / 3 / if clock == Clock::Seconds { self.catalog.rate } else { 1 };
        let pace = match self.below(5) {
            0 => any,
            1 | 2 => Expr::Op(Op::Min, vec![any, Expr::Number(most)]),
            _ => Expr::Op(Op::Mod, vec![any, Expr::Number(most)]),
        };
        Rule::Paced(Span(pace, clock), self.block(scope, 0))
    }

    /// Gives each status that is for auras at least one, on an archetype or on any status.
    pub(super) fn add_auras(&mut self) {
        for given in (0..self.of_auras.len()).filter(|&status| self.of_auras[status]).collect::<Vec<_>>() {
            for odds in &[15, 40, 60][..1 + self.below(3)] {
                let status = self.maybe(*odds, Self::status);
                let scope = Scope { sees_all: false, ..self.scope_of_rules(status).at_most(Access::Query) };
                let mut rule = Rule::Aura(self.aura(given, &scope));
                if self.uses(Family::Conditions, 35) {
                    rule = Rule::While(self.state_of_holder(&scope, self.ranked.len()), vec![rule]);
                }
                let archetype = 1 + self.below(self.catalog.archetypes.len() - 1);
                if status.is_none() && archetype >= self.first_thing && self.percent(60) {
                    self.independently(|g| g.read_this(&mut rule));
                    rule = Rule::In(self.zone(), vec![rule]);
                }
                let Catalog { statuses, archetypes, .. } = &mut self.catalog;
                status.map_or(&mut archetypes[archetype].rules, |status| &mut statuses[status].rules).push(rule);
            }
        }
    }

    /// May have a lent aura's range and power follow its thing.
    fn read_this(&mut self, rule: &mut Rule) {
        let (Rule::Aura(aura), true) = (rule, self.percent(70)) else { return };
        let [range, power] = [(); 2].map(|()| Expr::Name(Name::This).field(self.pick(&self.ranked.clone())));
        aura.query.within = Some((Expr::Op(Op::Min, vec![range, Expr::whole(6)]), None));
        aura.with.retain(|own| own.0 != Name::Power);
        aura.with.push((Name::Power, power));
    }

    fn aura(&mut self, status: usize, scope: &Scope) -> Aura {
        // A query for each pair of a crowd would cost the reference too much.
        let is_crowded = matches!(self.mode, Mode::Crowd | Mode::Lanes);
        let scope = scope.at_most(if is_crowded { Access::Read } else { Access::Query });
        let (mut query, inner) = self.query(&scope, 1);
        if is_crowded || self.percent(50) {
            query.within = Some((Expr::whole(self.between(1, 6)), None));
        }
        let values = self.catalog.statuses[status].power_and_values();
        Aura { status, query, with: self.settings(&values, &inner) }
    }
}
