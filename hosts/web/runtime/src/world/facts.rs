//! Answering facts.

use std::cell::RefCell;

use js_sys::Function;
use ledger_vm::{FactQuery, Map, Number};
use wasm_bindgen::prelude::*;

use super::World;
use crate::{
    arguments::{Argument, Failure, Fallible, read},
    inputs::js,
    outputs::record,
};

thread_local! {
    /// What a callback has thrown during this call. No other is asked until it has been taken.
    static THROWN: RefCell<Option<Failure>> = const { RefCell::new(None) };
}

pub fn thrown() -> Fallible {
    THROWN.take().map_or(Ok(()), Err)
}

/// A value for each character.
fn valued(marks: &Argument) -> Fallible<Vec<(char, Number)>> {
    let one = |(mark, value): &(String, Argument)| {
        Ok((read(&mark.into()).needs("one character", mark.parse().ok())?, value.number()?))
    };
    marks.entries()?.iter().map(one).collect()
}

#[wasm_bindgen]
impl World {
    /// Stores an answer for a pair of units, where null is any.
    #[wasm_bindgen(js_name = setFact)]
    pub fn set_fact(&self, fact: &js::Name, from: &js::MaybeUnit, to: &js::MaybeUnit, answer: &js::Amount) -> Fallible {
        let (from, to) = (read(from).or_null(Argument::unit)?, read(to).or_null(Argument::unit)?);
        self.with(|world, rules| Ok(world.set_fact(read(fact).id(rules)?, from, to, read(answer).number()?)?))
    }

    /// Has a function answer a fact. If that throws, the call finishes on the stored answers, and then throws the same.
    #[wasm_bindgen(js_name = setFactCallback)]
    pub fn set_fact_callback(&self, fact: &js::Name, callback: &js::Answer) -> Fallible {
        let callback = read(callback).needs("a function", callback.dyn_ref::<Function>().cloned())?;
        self.with(|world, rules| {
            let rules = rules.clone();
            Ok(world.set_fact_callback(
                read(fact).id(&rules)?,
                move |FactQuery { from, to, from_place, to_place, .. }| {
                    if THROWN.with_borrow(Option::is_some) {
                        return None;
                    }
                    let answer = callback.call1(&JsValue::NULL, &record!(&rules; from, to, from_place, to_place));
                    let answer =
                        answer.map_err(Failure::from).and_then(|answer| Argument(answer).maybe(Argument::number));
                    answer.map_err(|failure| THROWN.set(Some(failure))).ok()?
                },
            )?)
        })
    }

    /// Has a map answer a fact. Its rows are lines of text, with a character for each cell.
    #[wasm_bindgen(js_name = setMapFact)]
    pub fn set_map_fact(&self, fact: &js::Name, rows: &js::Name, answers: &js::MapFact) -> Fallible {
        let map = Map::parse(&read(rows).text()?)?;
        let answers = match &read(answers).entries()?[..] {
            [(kind, marks)] if kind == "sight" => map.sight(&marks.text()?),
            [(kind, marks)] if kind == "path" => map.path(&marks.text()?),
            [(kind, marks)] if kind == "cover" => map.cover(&valued(marks)?),
            [(kind, marks)] if kind == "ground" => map.ground(&valued(marks)?),
            _ => return read(answers).needs("{ sight }, { path }, { cover } or { ground }", None),
        };
        self.with(|world, rules| Ok(world.set_map_fact(read(fact).id(rules)?, &answers)?))
    }

    /// Forgets a fact's answers, its callback and its map.
    #[wasm_bindgen(js_name = clearFact)]
    pub fn clear_fact(&self, fact: &js::Name) -> Fallible {
        self.with(|world, rules| Ok(world.clear_fact(read(fact).id(rules)?)?))
    }
}
