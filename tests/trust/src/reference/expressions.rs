//! Expressions and queries.

use super::{arithmetic::*, *};
use crate::script::Left;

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

    pub(super) fn apart(&self, a: Value, b: Value) -> i64 {
        distance(self.catalog.metric, self.place_of(a), self.place_of(b))
    }

    pub(super) fn side(&self, unit: Option<Id>) -> Option<Id> {
        self.present(self.state.units[self.present(unit)?].links[self.catalog.allegiance?])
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
                self.reach("now");
                Value::Number(result(Left::Ticks(self.state.clock).as_read(self.catalog.rate)))
            }
            Expr::Name(Name::Holder) => Value::Unit(scope.holder),
            Expr::Name(name) => *scope.get(*name),
            Expr::Const(index) => {
                self.reach("const");
                self.value(&self.catalog.consts[*index], scope)?
            }
            Expr::Dice(count, sides) => {
                self.reach("dice");
                self.roll(*count, *sides)?
            }
            Expr::Field(of, field) => {
                let of = self.value(of, scope)?;
                self.field(of, *field)
            }
            Expr::PoolMax(unit, pool) => {
                self.reach("pool-max");
                Value::Number(self.who(unit, scope)?.map_or(0, |unit| self.pool_max(unit, *pool)))
            }
            Expr::Has(unit, tag) => {
                self.reach("has");
                Value::Condition(self.who(unit, scope)?.is_some_and(|unit| self.has(unit, *tag)))
            }
            Expr::Is(unit, archetype) => {
                self.reach("is");
                let own = self.who(unit, scope)?.map(|unit| self.unit(unit).archetype);
                Value::Condition(own.is_some_and(|own| self.ancestry[own].contains(archetype)))
            }
            Expr::Part(path) => self.read_path(path, scope)?,
            Expr::Cooldown(unit, ability) => {
                let timer = self.who(unit, scope)?.and_then(|unit| self.unit(unit).cooldowns.get(ability).copied());
                self.reach(if timer.is_some() { "cooldown-left" } else { "no-cooldown-left" });
                Value::Number(timer.map_or(0, |timer| self.left_as_read(Some(timer))))
            }
            Expr::Fact(fact, pair) => match (self.who(&pair[0], scope)?, self.who(&pair[1], scope)?) {
                (Some(from), Some(to)) => Value::Number(self.fact(*fact, from, to)),
                _ => Value::Number(0),
            },
            Expr::Op(op, parts) => self.operation(*op, parts, scope)?,
            Expr::Fold(fold) => self.fold(&fold.0, &fold.1, scope)?,
            Expr::Call(formula, arguments) => {
                self.reach("formula");
                let formula = &self.catalog.formulas[*formula];
                let mut inner = self.pass(&formula.parameters, arguments, scope)?;
                self.value(&formula.body, &mut inner)?
            }
        };
        if let Value::Unit(Some(unit)) = value
            && self.state.units[unit].gone
        {
            self.reach("name-of-a-unit-that-is-gone");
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
            (Field::Link(link), _) => return Value::Unit(unit.and_then(|unit| self.unit(unit).links[link])),
            (_, None) => {
                self.reach("field-of-none");
                0
            }
            (Field::Stat(stat), Some(unit)) => self.stat(unit, stat),
            (Field::Pool(pool), Some(unit)) => self.pool(unit, pool),
            (Field::Status(status), unit) => return self.part(unit, status, None, Part::Stacks),
        })
    }

    fn fact(&mut self, fact: usize, from: Id, to: Id) -> i64 {
        if let Some(&(.., answer)) =
            self.root.facts.iter().find(|given| (given.0, given.1, given.2) == (fact, from, to))
        {
            self.reach("fact-of-the-order");
            return stored(answer);
        }
        let (here, there) = (self.unit(from).place, self.unit(to).place);
        if let Some(answer) = self.callbacks.get(&fact).and_then(|terrain| terrain.answer(here, there)) {
            self.reach("fact-of-a-callback");
            return stored(answer);
        }
        let (from, to) = (Some(from), Some(to));
        let ranks =
            [("fact-pair", from, to), ("fact-from", from, None), ("fact-to", None, to), ("fact-any", None, None)];
        for (rank, from, to) in ranks {
            if let Some(&answer) = self.state.facts.get(&(fact, from, to)) {
                self.reach(rank);
                return answer;
            }
        }
        0
    }

    fn roll(&mut self, count: i64, sides: i64) -> Flow<Value> {
        let mut total = 0;
        for _ in 0..if sides < 1 { 0 } else { count.min(1_000) } {
            total = add(total, self.draw(1, sides)? * ONE);
        }
        Ok(Value::Number(total))
    }

    fn operation(&mut self, op: Op, parts: &[Expr], scope: &mut Scope) -> Flow<Value> {
        self.reach(op.text());
        let lazy = match op {
            Op::If => Some(if self.condition(&parts[0], scope)? { 1 } else { 2 }),
            Op::And | Op::Or if self.condition(&parts[0], scope)? == (op == Op::Or) => {
                return Ok(Value::Condition(op == Op::Or));
            }
            Op::And | Op::Or => Some(1),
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
            Op::Point => return Ok(Value::Place(Some(place(numbers[0], numbers[1])))),
            Op::Distance => return Ok(Value::Number(self.apart(values[0], values[1]))),
            _ => {
                let number = calculate(op, &numbers);
                if number.abs() == RESULT_LIMIT {
                    self.reach("result-at-its-limit");
                }
                return Ok(Value::Number(number));
            }
        }))
    }

    /// The units of a query, in unit order.
    pub(super) fn query(&mut self, query: &Query, scope: &mut Scope) -> Flow<Vec<Id>> {
        let mut circle = None;
        if let Some((range, centre)) = &query.within {
            self.reach(if centre.is_some() { "within-of" } else { "within" });
            circle = Some((
                self.number(range, scope)?,
                self.value(centre.as_ref().unwrap_or(&Expr::Name(Name::Holder)), scope)?,
            ));
        }
        let mut found = Vec::new();
        for unit in self.units() {
            let is_empty = self.life(unit) == Some(0);
            let is_near = circle.is_none_or(|(range, centre)| self.apart(centre, Value::Unit(Some(unit))) <= range);
            if self.is_alive(unit) && !is_empty && self.related(query.relation, scope.holder, Some(unit)) && is_near {
                self.step()?;
                self.reach(["query-enemy", "query-ally", "query-unit"][query.relation as usize]);
                let mut inner = scope.clone().with(query.name, Value::Unit(Some(unit)));
                if query.filter.as_ref().map_or(Ok(true), |filter| self.condition(filter, &mut inner))? {
                    found.push(unit);
                } else {
                    self.reach("where");
                }
            }
        }
        Ok(found)
    }

    fn fold(&mut self, query: &Query, fold: &Fold, scope: &mut Scope) -> Flow<Value> {
        let units = self.query(query, scope)?;
        let mut keys = Vec::new();
        if let Fold::Sum(by) | Fold::Lowest(by) | Fold::Highest(by) = fold {
            for &unit in &units {
                keys.push(self.number(by, &mut scope.clone().with(query.name, Value::Unit(Some(unit))))?);
            }
        }
        let earliest =
            |best: Option<&i64>| Value::Unit(keys.iter().position(|key| Some(key) == best).map(|at| units[at]));
        let (construct, value) = match fold {
            Fold::Count => ("count", Value::Number(units.len() as i64 * ONE)),
            Fold::First => ("first", Value::Unit(units.first().copied())),
            Fold::Last => ("last", Value::Unit(units.last().copied())),
            Fold::Sum(_) => ("sum", Value::Number(keys.iter().copied().fold(0, add))),
            Fold::Lowest(_) => ("lowest", earliest(keys.iter().min())),
            Fold::Highest(_) => ("highest", earliest(keys.iter().max())),
            Fold::Random if units.is_empty() => ("random-of-nobody", Value::Unit(None)),
            Fold::Random => ("random", Value::Unit(Some(units[self.draw(0, units.len() as i64)? as usize]))),
        };
        self.reach(construct);
        Ok(value)
    }
}
