//! Things: their declarations, and the lines that move them.

use super::*;
use crate::script::{Call, Seen, THINGS};

impl Generator {
    pub(super) fn outline_things(&mut self) {
        self.first_thing = self.catalog.archetypes.len();
        if self.uses(Family::Things, 100) {
            self.catalog.zones = self.several(2, 3, |g| g.percent(25));
            let things = self.several(1, 3, |_| Archetype { is_thing: true, ..Archetype::default() });
            self.catalog.archetypes.extend(things);
        }
    }

    /// The first more often, so that things meet there.
    pub(super) fn zone(&mut self) -> usize {
        self.below(self.catalog.zones.len()).min(self.below(self.catalog.zones.len()))
    }

    pub(super) fn thing_kind(&mut self) -> usize {
        self.first_thing + self.below(self.catalog.archetypes.len() - self.first_thing)
    }

    /// Things carry only earlier ones, and seldom, so that making one ends soon.
    pub(super) fn carried(&mut self, index: usize) -> Vec<Start> {
        let mut lines = Vec::new();
        for odds in if index < self.first_thing { [85, 35] } else { [12, 0] } {
            if self.uses(Family::Things, odds) {
                let (count, thing) =
                    (if index < self.first_thing { self.pick(&[1, 2, 2, 3]) } else { 1 }, self.thing_kind());
                lines.extend((index < self.first_thing || thing < index).then(|| Start::Carries {
                    count,
                    thing,
                    zone: self.zone(),
                }));
            }
        }
        lines
    }

    /// Half are like cards, with so few rules that a forecast can take one for another.
    pub(super) fn rules_of_thing(&mut self) -> Vec<Rule> {
        let is_card = self.percent(50);
        self.is_in_thing = true;
        let mut rules = if is_card { Vec::new() } else { self.rules(None) };
        self.is_in_thing = false;
        if self.percent(60) {
            let put = Stmt::Put { thing: HOLDER, is_first: false, unit: Expr::Name(Name::Other), zone: self.zone() };
            rules.push(Rule::on(When::Used, vec![put]));
        }
        for zone in 0..self.catalog.zones.len() {
            self.is_lending = true;
            let mut lent = if is_card { Vec::new() } else { self.maybe(60, |g| g.rules(None)).unwrap_or_default() };
            let scope = self.scope_of_rules(None);
            lent.extend(self.maybe(50, |g| g.modifier(&scope, 0)).flatten());
            lent.extend(self.maybe(60, |g| Rule::Grants(g.some_of(0..g.catalog.abilities.len(), 1, 3))));
            self.is_lending = false;
            rules.extend((!lent.is_empty()).then_some(Rule::In(zone, lent)));
        }
        rules
    }

    pub(super) fn thing_query(&mut self, scope: &Scope, depth: usize) -> (Query, Scope) {
        let (query, inner) = self.query(scope, depth);
        if self.percent(15) {
            return (Query { members: Members::Things, ..query }, inner);
        }
        (
            Query {
                members: Members::InZone(self.owner(&scope.at_most(Access::Query)), self.zone()),
                within: None,
                ..query
            },
            inner,
        )
    }

    /// Mostly `holder`, whose zones are the likeliest to hold anything.
    fn owner(&mut self, scope: &Scope) -> Expr {
        if scope.has(Name::Holder) && self.percent(65) {
            HOLDER
        } else {
            self.expr(Type::Unit, scope, usize::from(scope.names.is_empty()))
        }
    }

    /// A unit that is likely to be a thing.
    pub(super) fn thing(&mut self, scope: &Scope) -> Expr {
        if scope.has(Name::This) && self.percent(25) {
            return Expr::Name(Name::This);
        } else if scope.access < Access::Query || self.percent(20) {
            return self.expr(Type::Unit, scope, 0);
        }
        let (query, inner) = self.thing_query(scope, 0);
        let fold = match self.below(8) {
            0..4 if scope.access == Access::Draw => Fold::Random,
            0 | 4 => Fold::Lowest(self.number(&inner)),
            1 | 5 => Fold::Last,
            _ => Fold::First,
        };
        Expr::Fold(Box::new((query, fold)))
    }

    pub(super) fn move_of_things(&mut self, scope: &Scope, depth: usize) -> Stmt {
        let put =
            |g: &mut Self, thing| Stmt::Put { thing, is_first: g.percent(25), unit: g.owner(scope), zone: g.zone() };
        let (thing, name) = (self.thing(scope), self.local());
        let holding = scope.with(&[(name, Type::Unit)]);
        match self.below(20) {
            0 => Stmt::Drop(thing),
            1 => Stmt::Set(thing, Field::Owner, self.unit(scope)),
            2 => Stmt::Unmake(thing),
            3 | 4 => Stmt::Give(Field::Stat(self.stat()), self.number(scope), thing),
            5 => self.application(scope, thing, Expr::whole(1)),
            6 => Stmt::Put { thing: self.thing(scope), is_first: false, unit: thing, zone: self.zone() },
            7 | 8 => {
                let with = [(Field::Owner, self.unit(scope)), (Field::Zone(self.zone()), self.owner(scope))];
                let with = with.into_iter().zip([25, 75]).filter(|own| self.percent(own.1)).map(|own| own.0).collect();
                Stmt::Make {
                    name,
                    archetype: self.thing_kind(),
                    with,
                    at: self.maybe(20, |g| (g.number(scope), g.number(scope))),
                }
            }
            9 | 10 => {
                let query = self.thing_query(scope, 0).0;
                let inside = scope.with(&[(query.name, Type::Unit)]);
                let block = if depth > 0 && self.percent(50) {
                    self.block(&inside, depth - 1)
                } else {
                    vec![put(self, Expr::Name(query.name))]
                };
                Stmt::Each(query, block)
            }
            // Whether a thing that is held comes first among its like is what a forecast mustn't lose.
            11..14 => {
                let is_it = Expr::Op(Op::Equal, vec![Expr::Name(name), self.thing(&holding)]);
                let block = vec![
                    Stmt::Let(name, thing),
                    put(self, Expr::Name(name)),
                    Stmt::If(vec![(is_it, vec![self.harm_or_help(scope)])], Vec::new()),
                ];
                Stmt::Repeat(Expr::whole(1), block)
            }
            _ => put(self, thing),
        }
    }

    pub(super) fn seen_thing(&mut self) -> Seen {
        THINGS + self.below(1_000)
    }

    pub(super) fn call_about_things(&mut self, unit: Seen, other: Option<Seen>) -> Call {
        let thing = self.seen_thing();
        match self.below(8) {
            0 => Call::SetOwner(thing, other),
            1 | 2 => {
                let home = self.maybe(85, |g| (unit, g.maybe(80, Self::zone)));
                Call::Make {
                    archetype: self.thing_kind(),
                    with: Vec::new(),
                    link: None,
                    at: self.maybe(30, Self::spot),
                    home,
                }
            }
            3 => Call::SetBase(thing, self.stat(), self.amount()),
            _ => Call::Put { thing, owner: unit, zone: self.zone(), is_first: self.percent(30) },
        }
    }
}
