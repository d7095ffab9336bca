//! Answering facts. An order's own facts win over a callable, and a callable over the table.

use godot::prelude::*;
use ledger_vm::{FactQuery, Number};

use super::LedgerWorld;
use crate::{
    error::{Failure, Fallible},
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
    fn ask(&self, query: FactQuery) -> Fallible<Option<Number>> {
        if !self.callable.is_valid() {
            return Err(Failure::new(format!("the callable for `{}` belongs to a freed object", self.fact)));
        }
        let answer = self.callable.call(&[
            unit_value(query.from).to_variant(),
            unit_value(query.to).to_variant(),
            place_value(query.from_place).to_variant(),
            place_value(query.to_place).to_variant(),
        ]);
        (!answer.is_nil()).then(|| answer.read_number()).transpose()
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
        if !callable.is_valid() {
            return Err(Failure::new(format!("the callable for `{fact}` is not valid")));
        }
        self.perform(|world, rules| {
            let (id, answerer) = (rules.id(&fact)?, Answerer { fact, callable });
            Ok(world
                .set_fact_callback(id, move |query| answerer.ask(query).map_err(Failure::report).unwrap_or(None))?)
        })
    }

    /// Forgets all of a fact's stored answers, and its callable.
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
