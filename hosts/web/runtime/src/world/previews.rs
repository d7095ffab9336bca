//! What an order would come to, and which orders there are. Like forecasts, these run the rules aside.

use ledger_vm::Opponent;
use wasm_bindgen::prelude::*;

use super::World;
use crate::{
    arguments::{Argument, Failure, Fallible, read},
    inputs::js,
};

#[wasm_bindgen]
impl World {
    /// Why an order would be refused, if it would.
    #[wasm_bindgen(unchecked_return_type = "Refusal | null")]
    pub fn check(&self, order: &js::Order) -> Fallible<JsValue> {
        self.with_order(order, |state, _, order| Ok(state.forecaster.check(&state.world, order)?))
    }

    /// What a button for an order shows: its costs, range and cooldown, and what is in its way.
    #[wasm_bindgen(unchecked_return_type = "Quote")]
    pub fn quote(&self, order: &js::Order) -> Fallible<JsValue> {
        self.with_order(order, |state, _, order| Ok(state.forecaster.quote(&state.world, order)?))
    }

    /// The ability's `text`, with this order's numbers.
    #[wasm_bindgen(js_name = abilityText, unchecked_return_type = "Tooltip | null")]
    pub fn ability_text(&self, order: &js::Order) -> Fallible<JsValue> {
        self.with_order(order, |state, _, order| Ok(state.world.ability_text(order)?))
    }

    /// Every order that a unit could give now, with each card, target and answer.
    #[wasm_bindgen(unchecked_return_type = "Order[]")]
    pub fn options(&self, unit: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| {
            Ok(Vec::from_iter(world.options(read(unit).unit()?)?.into_iter().filter(|offer| offer.refusal.is_none())))
        })
    }

    /// The order that a unit which plays by itself would give, or null if it would pass. It changes nothing.
    #[wasm_bindgen(unchecked_return_type = "Order | null")]
    pub fn choose(&self, unit: &js::Unit, strategy: &js::Strategy) -> Fallible<JsValue> {
        let [seed, best, search] = read(strategy).fields(["seed", "best", "search"])?;
        let mut opponent = match (best.maybe(Argument::count)?, search.maybe(Argument::small_count)?) {
            (Some(_), Some(_)) => return Err(Failure::new("a strategy has `best` or `search`, not both")),
            (Some(steps), None) => Opponent::best(steps, seed.count()?),
            (None, Some(playouts)) => Opponent::search(playouts, seed.count()?),
            (None, None) => Opponent::random(seed.count()?),
        };
        self.show(|world, _| Ok(opponent.choose(world, read(unit).unit()?)?))
    }

    /// A stat, and what makes it so.
    #[wasm_bindgen(js_name = explainStat, unchecked_return_type = "StatExplanation")]
    pub fn explain_stat(&self, unit: &js::Unit, stat: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.explain_stat(read(unit).unit()?, read(stat).id(rules)?)?))
    }

    /// A status's `text`, with the numbers that it has on this unit.
    #[wasm_bindgen(js_name = statusText, unchecked_return_type = "Tooltip | null")]
    pub fn status_text(&self, unit: &js::Unit, status: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.status_text(read(unit).unit()?, read(status).id(rules)?)?))
    }

    /// Its archetype's `text`, with its own numbers.
    #[wasm_bindgen(js_name = unitText, unchecked_return_type = "Tooltip | null")]
    pub fn unit_text(&self, unit: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| Ok(world.unit_text(read(unit).unit()?)?))
    }

    /// The abilities that a unit is granted.
    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub fn abilities(&self, unit: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| Ok(Vec::from_iter(world.abilities(read(unit).unit()?)?)))
    }
}
