//! Answering facts.

use std::{cell::RefCell, collections::BTreeMap};

use ledger_vm::{Map, Number};
use pyo3::prelude::*;

use super::World;
use crate::{
    error::{Failure, Fallible},
    values::{ToPython, maybe_unit, number},
};

thread_local! {
    /// What a callback has raised during this thread's call. No other is asked until it has been taken.
    static RAISED: RefCell<Option<Failure>> = const { RefCell::new(None) };
}

pub fn raised() -> Fallible {
    RAISED.take().map_or(Ok(()), Err)
}

/// The characters that block, or a value for each.
#[derive(FromPyObject)]
enum Marks {
    Blocking(String),
    Valued(BTreeMap<char, f64>),
}

#[pymethods]
impl World {
    fn set_fact(&self, fact: &str, first: Option<u64>, second: Option<u64>, answer: f64) -> Fallible {
        self.with(|world, rules| {
            Ok(world.set_fact(rules.find(fact)?, maybe_unit(first)?, maybe_unit(second)?, number(answer)?)?)
        })
    }

    fn set_fact_callback(&self, fact: &str, callback: Py<PyAny>) -> Fallible {
        self.with(|world, rules| {
            let rules = rules.clone();
            Ok(world.set_fact_callback(rules.find(fact)?, move |pair| {
                let ask = |py: Python<'_>| -> Fallible<Option<Number>> {
                    let units = (pair.from.show(py, &rules)?, pair.to.show(py, &rules)?);
                    let places = (pair.from_place.show(py, &rules)?, pair.to_place.show(py, &rules)?);
                    let answer: Option<f64> =
                        callback.bind(py).call1((units.0, units.1, places.0, places.1))?.extract()?;
                    answer.map(number).transpose()
                };
                if RAISED.with_borrow(Option::is_some) {
                    return None;
                }
                Python::attach(ask).map_err(|failure| RAISED.set(Some(failure))).ok()?
            })?)
        })
    }

    fn clear_fact(&self, fact: &str) -> Fallible {
        self.with(|world, rules| Ok(world.clear_fact(rules.find(fact)?)?))
    }

    fn set_map_fact(&self, fact: &str, rows: &str, kind: &str, marks: Marks) -> Fallible {
        let valued = |marks: BTreeMap<char, f64>| -> Fallible<Vec<_>> {
            marks.into_iter().map(|(mark, value)| Ok((mark, number(value)?))).collect()
        };
        let map = Map::parse(rows)?;
        let answers = match (kind, marks) {
            ("sight", Marks::Blocking(marks)) => map.sight(&marks),
            ("path", Marks::Blocking(marks)) => map.path(&marks),
            ("cover", Marks::Valued(marks)) => map.cover(&valued(marks)?),
            ("ground", Marks::Valued(marks)) => map.ground(&valued(marks)?),
            _ => {
                return Err(Failure::new(
                    "`sight` and `path` take the characters that block, and `cover` and `ground` a dict",
                ));
            }
        };
        self.with(|world, rules| Ok(world.set_map_fact(rules.find(fact)?, &answers)?))
    }
}
