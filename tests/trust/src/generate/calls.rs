//! The calls that a game makes.

use super::*;
use crate::{reference::arithmetic::place, script::*};

const SIDES: usize = 2;

impl Generator {
    pub(super) fn calls(&mut self) -> Vec<Call> {
        let side = Call::Make { archetype: 0, with: Vec::new(), link: None, at: None, home: None };
        let mut calls = vec![side; SIDES];
        // Rules that run away are common, and the default of a million steps would make each take seconds.
        calls.push(Call::StepLimit(if self.is_tangled { 300 } else { 1_500 }));
        let mut units = self.pick(match self.mode {
            Mode::Lanes if self.is_combat => &[3, 5, 8, 8, 12, 20],
            Mode::Whole | Mode::Tight | Mode::Battle => &[2, 3, 3, 4, 5, 6],
            Mode::Tangle => &[2, 2, 3, 3, 3, 4],
            Mode::Lanes => &[2, 3, 3, 6, 20, 40],
            Mode::Crowd => &[60, 63, 66, 70, 80, 90],
            Mode::Army => &[128, 129, 130, 135, 150, 260],
        });
        calls.push(Call::UnitLimit(if self.catalog.zones.is_empty() { units } else { 8 * units } + 14));
        calls.extend((0..units).map(|index| self.making(index)));
        calls.extend((0..self.catalog.facts).map(|fact| Call::SetFact(fact, None, None, self.amount())));
        for (from, to) in self.some_of([(Some(SIDES), Some(SIDES)), (Some(SIDES + 1), None), (None, Some(SIDES))], 0, 3)
        {
            calls.push(Call::SetFact(self.below(self.catalog.facts), from, to, self.amount()));
        }
        if self.has_terrain {
            calls.push(self.callback());
        }
        for fact in 0..self.catalog.facts {
            calls.extend(self.uses(Family::Space, 70).then(|| self.ground(fact)));
        }
        let (fewest, most) = match self.mode {
            Mode::Army => (12, 12),
            Mode::Lanes => (12, 24),
            Mode::Tangle => (50, 80),
            _ => (30, 50),
        };
        for () in self.sized(fewest, most, |_| ()) {
            let call = self.call(units);
            units += usize::from(matches!(call, Call::Make { archetype, .. } if archetype < self.first_thing));
            if self.percent(if matches!(call, Call::Batch(_)) {
                50
            } else if self.is_tangled {
                15
            } else {
                4
            }) {
                if self.is_combat || self.is_tangled {
                    calls.extend(self.several(1, 3, |g| Call::Revive(g.seen(units), 100 * ONE)));
                }
                calls.push(self.recovery());
            }
            calls.push(call);
        }
        calls
    }

    fn callback(&mut self) -> Call {
        Call::FactCallback(self.below(self.catalog.facts), Terrain { scale: self.amount() })
    }

    /// Fills every pool, so that batches go on finding orders that can be done.
    fn recovery(&mut self) -> Call {
        let name = self.local();
        let mut fills: Block = (0..self.catalog.pools.len()).map(|pool| Stmt::Fill(pool, Expr::Name(name))).collect();
        if self.is_combat {
            // Only some get the status, so that the lanes of a batch differ in their rules.
            let scope = Scope::of_nobody(Access::Read).with(&[(name, Type::Unit)]);
            let (coin, power) = (Expr::Op(Op::Chance, vec![Expr::Number(ONE / 2)]), Expr::Dice(1, 4));
            fills.push(Stmt::If(vec![(coin, vec![self.application(&scope, Expr::Name(name), power)])], Vec::new()));
        }
        self.step(vec![Stmt::Each(Query::all(Members::Units(Relation::Unit), name), fills)])
    }

    /// A step draws, so that it is a root however much of it the compiler finds to do nothing.
    fn step(&mut self, mut block: Block) -> Call {
        block.insert(0, Stmt::Let(self.local(), Expr::Dice(1, 2)));
        Call::Step(block)
    }

    /// Mostly one of the units that the game made, but also a side or one that a rule made.
    pub(super) fn seen(&mut self, units: usize) -> Seen {
        if self.uses(Family::Things, 10) {
            self.seen_thing()
        } else if self.percent(if self.is_for_lanes() || self.is_tangled { 95 } else { 85 }) {
            SIDES + self.below(units)
        } else {
            self.below(1_000)
        }
    }

    pub(super) fn spot(&mut self) -> Place {
        let spread = if self.mode == Mode::Crowd { 40 * ONE } else { 0 };
        place(self.amount() + self.between(-spread, spread), self.amount() + self.between(-spread, spread))
    }

    /// Units take turns between the sides, so that an order can find an enemy or an ally.
    fn making(&mut self, index: usize) -> Call {
        let fields = [Field::Stat(self.stat()), Field::Pool(self.pool())];
        let with = fields.into_iter().filter_map(|field| self.maybe(20, |g| (field, g.amount()))).collect();
        let link = self.maybe(92, |g| (g.catalog.allegiance.unwrap_or(0), index % SIDES));
        Call::Make { archetype: self.fighter(), with, link, at: self.maybe(90, Self::spot), home: None }
    }

    fn orders(&mut self, count: usize, units: usize) -> Vec<Order> {
        let ability = self.some_ability();
        let aim = self.catalog.abilities[ability].aim;
        let kind = match aim {
            _ if self.percent(6) => self.below(3),
            Aim::Itself => 0,
            Aim::One { .. } | Aim::Thing => 1,
            Aim::Point | Aim::Cell => self.pick(&[1, 2, 2]),
        };
        let facts = self.some_of(0..self.catalog.facts, 0, 2);
        let order = |_| {
            let (actor, mut other, spot) = (self.seen(units), self.seen(units), self.spot());
            if let Aim::One { relation: relation @ (Relation::Enemy | Relation::Ally), .. } = aim
                && (actor % SIDES == other % SIDES) != (relation == Relation::Ally)
                && self.percent(85)
            {
                other ^= 1;
            }
            if aim == Aim::Thing && self.percent(85) {
                other = self.seen_thing();
            }
            let target = [Target::Nothing, Target::Unit(other), Target::Point(spot)][kind];
            let facts = facts.iter().map(|&fact| (fact, self.amount())).collect();
            Order { actor, ability, target, facts, with: Vec::new(), is_asking: false }
        };
        (0..count).map(order).collect()
    }

    fn order(&mut self, units: usize) -> Call {
        let (with, is_asking) = (self.given_terms(units), self.uses(Family::Choices, 30));
        Call::Order(Order { with, is_asking, ..self.orders(1, units).remove(0) })
    }

    fn values(&mut self, declared: &[(Name, Type)], units: usize) -> Vec<(Name, Value)> {
        let value = |g: &mut Self, kind| match kind {
            Type::Unit => Value::Unit(g.maybe(85, |g| g.seen(units))),
            Type::Place => Value::Place(g.maybe(85, Self::spot)),
            _ => Value::Number(g.amount()),
        };
        declared.iter().filter_map(|&(name, kind)| self.maybe(70, |g| (name, value(g, kind)))).collect()
    }

    /// Copies meet only if the same few units get most of them.
    fn applying(&mut self, unit: Seen, units: usize) -> Call {
        let unit = if self.uses(Family::Copies, 60) { SIDES + self.below(2) } else { unit };
        let (status, length) = (if self.percent(20) { self.status() } else { self.usual_status() }, self.between(0, 5));
        let left = if self.is_in_turns(status) { Left::Turns(length) } else { Left::Ticks(length) };
        let left = (self.may_be_timed(status) && self.percent(20)).then_some(left);
        let (stacks, source) = (self.pick(&[0, 1, 1, 1, 2, 3, u32::MAX]), self.maybe(75, |g| g.seen(units)));
        let values = self.values(&self.catalog.statuses[status].values.clone(), units);
        Call::Apply { unit, status, stacks, power: self.amount(), left, source, values }
    }

    fn call(&mut self, units: usize) -> Call {
        let (unit, amount, other) = (self.seen(units), self.amount(), self.maybe(75, |g| g.seen(units)));
        if self.percent(if self.is_for_lanes() { 35 } else { 3 }) {
            if self.mode == Mode::Army && self.percent(80) {
                let in_order = (SIDES..).zip(self.orders(units, units));
                return Call::Batch(in_order.map(|(actor, order)| Order { actor, ..order }).collect());
            }
            let count = self.pick(match self.mode {
                Mode::Army => &[140],
                // Much longer, and most of a batch would be the refusals of the dead.
                Mode::Lanes if self.is_combat => &[1, 7, 8, 9, 12, 17, 17, 33, 68],
                Mode::Lanes => &[1, 6, 7, 8, 9, 12, 17, 33, 33, 70, 140],
                _ => &[1, 2, 5, 17],
            });
            return Call::Batch(self.orders(count, units));
        }
        match self.below(72) {
            _ if self.in_a_tangle(20) => self.order(units),
            _ if self.uses(Family::Events, 5) => {
                let event = self.below(self.catalog.events.len());
                Call::Raise { unit, event, other, values: self.values(&self.catalog.events[event].clone(), units) }
            }
            _ if self.uses(Family::Things, 10) => self.call_about_things(unit, other),
            _ if self.uses(Family::Copies, 10) => self.applying(unit, units),
            _ if self.uses(Family::Clocks, 10) || self.uses(Family::Later, 5) => {
                self.pick(&[Call::Advance(3), Call::StartTurn(unit), Call::EndTurn(unit), Call::EndTurn(unit)])
            }
            _ if self.uses(Family::Auras, 4) || self.uses(Family::Events, 3) => Call::SetPlace(unit, Some(self.spot())),
            0..3 => self.making(units),
            3 if self.percent(60) => Call::Unmake(unit),
            54 if self.is_tangled => Call::Unmake(unit),
            55 | 56 if self.is_tangled => self.making(units),
            4 => Call::SetBase(unit, self.stat(), amount),
            5..8 => Call::SetPool(unit, self.pool(), self.pick(&[amount, 100 * ONE])),
            8 => Call::SetLink(unit, self.link(), other),
            9 => Call::SetPlace(unit, self.maybe(85, Self::spot)),
            10 | 11 => Call::SetFact(self.below(self.catalog.facts), self.percent(60).then_some(unit), other, amount),
            12..17 => self.applying(unit, units),
            51 | 52 if self.has_terrain => self.callback(),
            53 if self.percent(30) => Call::ClearFact(self.below(self.catalog.facts)),
            17 => Call::Remove(unit, self.status()),
            46 | 47 => Call::Deal { victim: unit, amount: 1_000 * ONE, tags: Vec::new(), dealer: other },
            18..21 => Call::Deal { victim: unit, amount, tags: self.several(0, 2, Self::tag), dealer: other },
            21..26 | 48..51 => Call::Revive(unit, self.pick(&[amount, 100 * ONE])),
            26 => Call::Reset(unit, self.some_ability()),
            27..32 => Call::Advance(self.between(0, 5) as u64),
            32..35 => Call::StartTurn(unit),
            35..39 => Call::EndTurn(unit),
            39 if self.percent(40) => Call::Reseed(self.bits()),
            40..44 if self.mode == Mode::Tight => Call::StepLimit(self.pick(&[0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 25, 40])),
            40 if self.is_tangled => Call::StepLimit(self.pick(&[2, 5, 10, 300])),
            40 if self.is_for_lanes() => Call::StepLimit(self.pick(&[0, 1, 2, 3, 1_500, 1_500, 1_500])),
            44 | 45 if !self.is_for_lanes() => {
                let block = self.block(&Scope::of_nobody(Access::Draw), 1);
                self.step(block)
            }
            _ => self.order(units),
        }
    }
}
