//! Expressions and queries.

use super::{arithmetic::*, *};
use crate::script::Left;

impl Query {
    /// What stands for no member.
    pub(super) fn nothing(&self) -> Value {
        if self.kind() == Type::Place { Value::Place(None) } else { Value::Unit(None) }
    }
}

impl<'c> Reference<'c> {
    pub(super) fn number(&mut self, expr: &Expr, scope: &mut Scope) -> Flow<i64> {
        self.value(expr, scope).map(Value::number)
    }

    pub(super) fn condition(&mut self, expr: &Expr, scope: &mut Scope) -> Flow<bool> {
        Ok(self.value(expr, scope)? == Value::Condition(true))
    }

    pub(super) fn who(&mut self, expr: &Expr, scope: &mut Scope) -> Flow<Option<Id>> {
        let Value::Unit(unit) = self.value(expr, scope)? else { unreachable!("{expr} is a unit") };
        Ok(unit)
    }

    /// The value of an expression that neither draws nor has a query, and so can't overrun.
    pub(super) fn certain(&mut self, expr: &Expr, scope: &mut Scope) -> i64 {
        self.number(expr, scope).expect("it takes no steps")
    }

    pub(super) fn place_of(&self, value: Value) -> Option<Place> {
        match value {
            Value::Unit(unit) => self.state.units[self.present(unit)?].place,
            Value::Place(place) => place,
            _ => unreachable!("{value:?} is a unit or a place"),
        }
    }

    pub(super) fn distance_between(&self, a: Value, b: Value) -> i64 {
        distance(self.catalog.metric, self.place_of(a), self.place_of(b))
    }

    pub(super) fn side(&self, unit: Option<Id>) -> Option<Id> {
        self.link(self.present(unit)?, self.catalog.allegiance?)
    }

    pub(super) fn related(&self, relation: Relation, a: Option<Id>, b: Option<Id>) -> bool {
        match (relation, self.side(a), self.side(b)) {
            (Relation::Unit, ..) => true,
            (Relation::Ally, Some(a), Some(b)) => a == b,
            (Relation::Enemy, Some(a), Some(b)) => a != b,
            _ => false,
        }
    }

    pub(super) fn value(&mut self, expr: &Expr, scope: &mut Scope) -> Flow<Value> {
        let value = match expr {
            Expr::Number(number) => Value::Number(*number),
            Expr::Truth(truth) => Value::Condition(*truth),
            Expr::Nobody => Value::Unit(None),
            Expr::Now => {
                self.cover("now");
                Value::Number(result(Left::Ticks(self.state.clock).as_read(self.catalog.rate)))
            }
            Expr::Name(Name::Holder) => Value::Unit(scope.holder),
            Expr::Name(name) => *scope.get(*name),
            Expr::Const(index) => {
                self.cover("const");
                self.value(&self.catalog.consts[*index], scope)?
            }
            Expr::Dice(count, sides) => {
                self.cover("dice");
                self.roll(*count, *sides)?
            }
            Expr::AsHandful(roll) => self.dice_apart(roll, scope)?,
            Expr::Field(of, field) => {
                let of = self.value(of, scope)?;
                self.field(of, *field)
            }
            Expr::PoolMax(unit, pool) => {
                self.cover("pool-max");
                Value::Number(self.who(unit, scope)?.map_or(0, |unit| self.pool_max(unit, *pool)))
            }
            Expr::Has(unit, tag) => {
                self.cover("has");
                Value::Condition(self.who(unit, scope)?.is_some_and(|unit| self.has(unit, *tag)))
            }
            Expr::Is(unit, archetype) => {
                self.cover("is");
                let own = self.who(unit, scope)?.map(|unit| self.unit(unit).archetype);
                Value::Condition(own.is_some_and(|own| self.ancestry[own].contains(archetype)))
            }
            Expr::Part(path) => self.read_path(path, scope)?,
            Expr::Cooldown(unit, ability) => {
                let timer = self.who(unit, scope)?.and_then(|unit| self.unit(unit).cooldowns.get(ability).copied());
                self.cover(if timer.is_some() { "cooldown-left" } else { "no-cooldown-left" });
                Value::Number(timer.map_or(0, |timer| self.left_as_read(Some(timer))))
            }
            Expr::Fact(fact, pair) => {
                let pair = [self.value(&pair[0], scope)?, self.value(&pair[1], scope)?];
                Value::Number(self.fact(*fact, pair))
            }
            Expr::Contains(zone, pair) => {
                self.cover("contains");
                let (unit, thing) = (self.who(&pair[0], scope)?, self.who(&pair[1], scope)?);
                Value::Condition(
                    unit.zip(thing).is_some_and(|(unit, thing)| self.unit(unit).zones[*zone].contains(&thing)),
                )
            }
            Expr::Op(op, parts) => self.operation(*op, parts, scope)?,
            Expr::Fold(fold) => self.fold(&fold.0, &fold.1, scope)?,
            Expr::Call(formula, arguments) => {
                self.cover("formula");
                let formula = &self.catalog.formulas[*formula];
                let mut inner = self.pass(&formula.parameters, arguments, scope)?;
                self.value(&formula.body, &mut inner)?
            }
        };
        if let Value::Unit(Some(unit)) = value
            && self.state.units[unit].gone
        {
            self.cover("name-of-a-unit-that-is-gone");
            return Ok(Value::Unit(None));
        }
        Ok(value)
    }

    /// The scope of a formula or a routine that is called with these arguments.
    pub(super) fn pass(&mut self, parameters: &[(Name, Type)], arguments: &[Expr], scope: &mut Scope) -> Flow<Scope> {
        let mut names = Vec::new();
        for (&(name, kind), argument) in parameters.iter().zip(arguments) {
            let value = self.value(argument, scope)?;
            names.push((name, if kind == Type::Place { Value::Place(self.place_of(value)) } else { value }));
        }
        Ok(Scope { names, copy: None, ..*scope })
    }

    pub(super) fn settings<Key: Copy>(&mut self, with: &[(Key, Expr)], scope: &mut Scope) -> Flow<Vec<(Key, Value)>> {
        with.iter().map(|(key, value)| Ok((*key, self.value(value, scope)?))).collect()
    }

    fn field(&mut self, of: Value, field: Field) -> Value {
        let unit = if let Value::Unit(unit) = of { unit } else { None };
        Value::Number(match (field, unit) {
            (Field::X, _) => self.place_of(of).map_or(0, |place| place.0),
            (Field::Y, _) => self.place_of(of).map_or(0, |place| place.1),
            (Field::Link(link), _) => return Value::Unit(unit.and_then(|unit| self.link(unit, link))),
            (Field::Owner, _) => {
                self.cover("owner");
                return Value::Unit(unit.and_then(|unit| self.unit(unit).owner));
            }
            (_, None) => {
                self.cover("field-of-none");
                0
            }
            (Field::Zone(zone), Some(unit)) => {
                self.cover("zone-size");
                self.unit(unit).zones[zone].len() as i64 * ONE
            }
            (Field::Stat(stat), Some(unit)) => self.stat(unit, stat),
            (Field::Pool(pool), Some(unit)) => self.pool(unit, pool),
            (Field::Status(status), unit) => return self.part(unit, status, None, Part::Stacks),
        })
    }

    fn roll(&mut self, count: i64, sides: i64) -> Flow<Value> {
        Ok(Value::Number(self.dice(count, sides)?.into_iter().fold(0, add)))
    }

    fn operation(&mut self, op: Op, parts: &[Expr], scope: &mut Scope) -> Flow<Value> {
        self.cover(op.text());
        let lazy = match op {
            Op::If => Some(if self.condition(&parts[0], scope)? { 1 } else { 2 }),
            Op::And | Op::Or if self.condition(&parts[0], scope)? == (op == Op::Or) => {
                return Ok(Value::Condition(op == Op::Or));
            }
            Op::And | Op::Or => Some(1),
            Op::Dice => return self.dice_of(&parts[0], &parts[1], scope),
            Op::Pick => Some(1 + (self.number(&parts[0], scope)? / ONE).clamp(0, parts.len() as i64 - 2) as usize),
            _ => None,
        };
        if let Some(chosen) = lazy {
            return self.value(&parts[chosen], scope);
        }
        let values = parts.iter().map(|part| self.value(part, scope)).collect::<Flow<Vec<_>>>()?;
        let numbers: Vec<i64> =
            values.iter().filter_map(|value| if let Value::Number(it) = value { Some(*it) } else { None }).collect();
        let unit = |index: usize| if let Value::Unit(unit) = values[index] { unit } else { None };
        Ok(Value::Condition(match op {
            Op::Not => values[0] == Value::Condition(false),
            Op::Equal => values[0] == values[1],
            Op::Unequal => values[0] != values[1],
            Op::Less => numbers[0] < numbers[1],
            Op::AtMost => numbers[0] <= numbers[1],
            Op::Greater => numbers[0] > numbers[1],
            Op::AtLeast => numbers[0] >= numbers[1],
            Op::Alive => self.living(unit(0)).is_some(),
            Op::Dead => unit(0).is_some() && self.living(unit(0)).is_none(),
            Op::Ally => self.related(Relation::Ally, unit(0), unit(1)),
            Op::Enemy => self.related(Relation::Enemy, unit(0), unit(1)),
            Op::Chance => self.draw(0, 10_000)? * ONE < multiply(numbers[0], 10_000 * ONE),
            Op::ChanceIn => self.draw(0, (numbers[1] / ONE).max(1))? * ONE < numbers[0],
            Op::Roll => return self.roll(numbers[0] / ONE, numbers[1] / ONE),
            Op::Exploding => return self.exploding(numbers[0] / ONE, numbers[1] / ONE),
            _ if matches!(values[0], Value::Handful(_)) => return Ok(self.of_handful(op, &values)),
            Op::Lookup | Op::Blend => {
                return Ok(Value::Number(on_curve(&self.catalog.curve, numbers[0], op == Op::Blend)));
            }
            Op::Point => return Ok(Value::Place(Some(place(numbers[0], numbers[1])))),
            Op::Toward => {
                let places = self.place_of(values[0]).zip(self.place_of(values[1]));
                return Ok(Value::Place(places.map(|(from, through)| space::toward(from, through, numbers[0]))));
            }
            Op::Angle | Op::Offset => {
                let places = [0, 1, 2].map(|at| self.place_of(values[at]));
                return Ok(Value::Number(match (op, places) {
                    (Op::Angle, [Some(a), Some(b), Some(c)]) => self.angle([a, b, c]),
                    (_, [Some(a), Some(b), Some(c)]) => space::offset([a, b, c]),
                    (Op::Angle, _) => 180 * ONE,
                    _ => STORED_LIMIT,
                }));
            }
            Op::Distance => return Ok(Value::Number(self.distance_between(values[0], values[1]))),
            _ => {
                let number = calculate(op, &numbers);
                if number.abs() == RESULT_LIMIT {
                    self.cover("result-at-its-limit");
                }
                return Ok(Value::Number(number));
            }
        }))
    }

    /// What a query picks, in its order.
    pub(super) fn query(&mut self, query: &Query, scope: &mut Scope) -> Flow<Vec<Value>> {
        let mut circle = None;
        if let Some((range, centre)) = &query.within {
            self.cover(if centre.is_some() { "within-of" } else { "within" });
            circle = Some((
                self.number(range, scope)?,
                self.value(centre.as_ref().unwrap_or(&Expr::Name(Name::Holder)), scope)?,
            ));
        }
        let (construct, units) = match &query.members {
            &Members::Units(relation) => {
                let is_listed = |&unit: &Id| self.is_alive(unit) && !self.is_thing(unit) && self.life(unit) != Some(0);
                let units = self
                    .units()
                    .into_iter()
                    .filter(is_listed)
                    .filter(|&unit| self.related(relation, scope.holder, Some(unit)));
                (["query-enemy", "query-ally", "query-unit"][relation as usize], units.collect())
            }
            Members::Things => ("query-thing", self.units().into_iter().filter(|&unit| self.is_thing(unit)).collect()),
            Members::InZone(unit, zone) => {
                ("query-zone", self.who(unit, scope)?.map_or(Vec::new(), |unit| self.unit(unit).zones[*zone].clone()))
            }
            Members::Cells => ("query-cell", Vec::new()),
        };
        let mut members = Vec::from_iter(units.into_iter().map(|unit| Value::Unit(Some(unit))));
        match (circle, &query.members) {
            (Some((range, centre)), Members::Cells) => members = self.cells(range, centre),
            (Some((range, centre)), _) => members.retain(|&member| self.distance_between(centre, member) <= range),
            (None, _) => {}
        }
        let mut found = Vec::new();
        for member in members {
            self.step()?;
            self.cover(construct);
            let mut inner = scope.clone().with(query.name, member);
            if query.filter.as_ref().map_or(Ok(true), |filter| self.condition(filter, &mut inner))? {
                found.push(member);
            } else {
                self.cover("where");
            }
        }
        Ok(found)
    }

    fn fold(&mut self, query: &Query, fold: &Fold, scope: &mut Scope) -> Flow<Value> {
        let units = self.query(query, scope)?;
        let mut keys = Vec::new();
        if let Fold::Sum(by) | Fold::Lowest(by) | Fold::Highest(by) = fold {
            for &unit in &units {
                keys.push(self.number(by, &mut scope.clone().with(query.name, unit))?);
            }
        }
        let earliest =
            |best: Option<&i64>| keys.iter().position(|key| Some(key) == best).map_or(query.nothing(), |at| units[at]);
        let (construct, value) = match fold {
            Fold::Count => ("count", Value::Number(units.len() as i64 * ONE)),
            Fold::First => ("first", units.first().copied().unwrap_or(query.nothing())),
            Fold::Last => ("last", units.last().copied().unwrap_or(query.nothing())),
            Fold::Sum(_) => ("sum", Value::Number(keys.iter().copied().fold(0, add))),
            Fold::Lowest(_) => ("lowest", earliest(keys.iter().min())),
            Fold::Highest(_) => ("highest", earliest(keys.iter().max())),
            Fold::Random if units.is_empty() => ("random-of-nobody", query.nothing()),
            Fold::Random => ("random", units[self.draw(0, units.len() as i64)? as usize]),
        };
        self.cover(construct);
        Ok(value)
    }
}
