//! Answering facts. An order's own facts win over a callable, and a callable about units over the table.

use godot::prelude::*;
use ledger_vm::{Number, Point, UnitId};

use super::LedgerWorld;
use crate::{
    arguments::Aim,
    error::{Failure, Fallible},
    map::LedgerMapFact,
    values::{Unit, Untyped, maybe_unit, number, place_value, some_unit, unit_value},
};

struct Answerer {
    fact: StringName,
    callable: Callable,
}

// SAFETY: Godot counts a callable's references atomically, and it runs only on a thread where a script uses the world.
unsafe impl Send for Answerer {}
// SAFETY: likewise.
unsafe impl Sync for Answerer {}

impl Answerer {
    fn new(fact: StringName, callable: Callable) -> Fallible<Self> {
        match callable.is_valid() {
            true => Ok(Self { fact, callable }),
            false => Err(Failure::new(format!("the callable for `{fact}` is not valid"))),
        }
    }

    fn ask(&self, units: [Option<UnitId>; 2], places: [Option<Point>; 2]) -> Option<Number> {
        if !self.callable.is_valid() {
            Failure::new(format!("the callable for `{}` belongs to a freed object", self.fact)).report();
            return None;
        }
        let arguments =
            [units.map(|unit| unit_value(unit).to_variant()), places.map(|place| place_value(place).to_variant())];
        let answer = Some(self.callable.call(arguments.as_flattened())).filter(|answer| !answer.is_nil());
        answer?.read_number().map_err(Failure::report).ok()
    }
}

#[godot_api(secondary)]
impl LedgerWorld {
    /// Stores an answer. 0 stands for any unit: the pair wins over `from` with any, that over any with `to`, and that
    /// over any with any.
    #[func]
    fn set_fact(&self, fact: StringName, from: Unit, to: Unit, answer: f64) -> Fallible<bool> {
        self.perform(|world, rules| {
            Ok(world.set_fact(rules.id(&fact)?, maybe_unit(from), maybe_unit(to), number(answer)?)?)
        })
    }

    /// Has a fact answered on demand by `func(from: int, to: int, from_place: Vector2, to_place: Vector2)`, which
    /// returns a number, a `bool`, or `null` to leave it to the stored answers.
    ///
    /// It may be asked any number of times, must give a pair the same answer throughout a call, and can't use the
    /// world that asks. Copies of the world share it; saves don't hold it.
    #[func]
    fn set_fact_callable(&self, fact: StringName, callable: Callable) -> Fallible<bool> {
        let answerer = Answerer::new(fact, callable)?;
        self.perform(|world, rules| {
            Ok(world.set_fact_callback(rules.id(&answerer.fact)?, move |query| {
                answerer.ask([query.from, query.to].map(Some), [query.from_place, query.to_place])
            })?)
        })
    }

    /// Has a fact answered from two places, whether a rule names units or places. The callable is as for `set_fact_callable`,
    /// with 0 for a unit where the rule has named a place. It is asked unless the pair of units has an answer of its own.
    #[func]
    fn set_place_callable(&self, fact: StringName, callable: Callable) -> Fallible<bool> {
        let answerer = Answerer::new(fact, callable)?;
        self.perform(|world, rules| {
            Ok(world.set_place_callback(rules.id(&answerer.fact)?, move |query| {
                answerer.ask([query.from_unit, query.to_unit], [query.from, query.to])
            })?)
        })
    }

    /// Has a map answer a fact, in place of its callable about places.
    #[func]
    fn set_map_fact(&self, fact: StringName, answers: Option<Gd<LedgerMapFact>>) -> Fallible<bool> {
        let answers = answers.ok_or_else(|| Failure::new("the map's answers are null"))?;
        self.perform(|world, rules| Ok(world.set_map_fact(rules.id(&fact)?, &answers.bind().answers)?))
    }

    /// The answer that a rule would get, where each of the two is a unit, a `Vector2` or `null` for no place.
    #[func]
    fn get_fact_at(&self, fact: StringName, from: Aim, to: Aim) -> Fallible<f64> {
        self.read(|world, rules| Ok(world.fact_at(rules.id(&fact)?, from.target()?, to.target()?)?.to_f64()))
    }

    /// Forgets all of a fact's stored answers, and its callables.
    #[func]
    fn clear_fact(&self, fact: StringName) -> Fallible<bool> {
        self.perform(|world, rules| Ok(world.clear_fact(rules.id(&fact)?)?))
    }

    /// The answer that a rule would get.
    #[func]
    fn get_fact(&self, fact: StringName, from: Unit, to: Unit) -> Fallible<f64> {
        self.read(|world, rules| Ok(world.fact(rules.id(&fact)?, some_unit(from)?, some_unit(to)?)?.to_f64()))
    }
}
