//! Reading units.

use wasm_bindgen::prelude::*;

use super::World;
use crate::{
    arguments::{Fallible, read},
    inputs::js,
};

#[wasm_bindgen]
impl World {
    /// Every unit that is not a thing, in unit order.
    #[wasm_bindgen(unchecked_return_type = "Unit[]")]
    pub fn units(&self) -> Fallible<JsValue> {
        self.show(|world, _| Ok(Vec::from_iter(world.units())))
    }

    /// Every thing.
    #[wasm_bindgen(unchecked_return_type = "Unit[]")]
    pub fn things(&self) -> Fallible<JsValue> {
        self.show(|world, _| Ok(world.things()))
    }

    /// Whether it is still in the world, alive or dead.
    #[wasm_bindgen(unchecked_return_type = "boolean")]
    pub fn contains(&self, unit: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| Ok(world.contains(read(unit).unit()?)))
    }

    /// False too for a unit that is gone.
    #[wasm_bindgen(js_name = isAlive, unchecked_return_type = "boolean")]
    pub fn is_alive(&self, unit: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| Ok(world.is_alive(read(unit).unit()?)))
    }

    /// What it was made as.
    #[wasm_bindgen(unchecked_return_type = "string")]
    pub fn archetype(&self, unit: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| Ok(world.archetype(read(unit).unit()?)?))
    }

    /// The unit that its `allegiance` link leads to.
    #[wasm_bindgen(unchecked_return_type = "Unit | null")]
    pub fn side(&self, unit: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| Ok(world.side(read(unit).unit()?)?))
    }

    /// Where it is.
    #[wasm_bindgen(unchecked_return_type = "Place | null")]
    pub fn place(&self, unit: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| Ok(world.place(read(unit).unit()?)?))
    }

    /// Whose it is.
    #[wasm_bindgen(unchecked_return_type = "Unit | null")]
    pub fn owner(&self, thing: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| Ok(world.owner(read(thing).unit()?)?))
    }

    /// With every modifier.
    #[wasm_bindgen(unchecked_return_type = "number")]
    pub fn stat(&self, unit: &js::Unit, stat: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.stat(read(unit).unit()?, read(stat).id(rules)?)?))
    }

    /// With no modifier.
    #[wasm_bindgen(unchecked_return_type = "number")]
    pub fn base(&self, unit: &js::Unit, stat: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.base(read(unit).unit()?, read(stat).id(rules)?)?))
    }

    /// How much it holds.
    #[wasm_bindgen(unchecked_return_type = "number")]
    pub fn pool(&self, unit: &js::Unit, pool: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.pool(read(unit).unit()?, read(pool).id(rules)?)?))
    }

    /// How much it can hold.
    #[wasm_bindgen(js_name = poolMax, unchecked_return_type = "number")]
    pub fn pool_max(&self, unit: &js::Unit, pool: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.pool_max(read(unit).unit()?, read(pool).id(rules)?)?))
    }

    /// Whom the link leads to.
    #[wasm_bindgen(unchecked_return_type = "Unit | null")]
    pub fn link(&self, unit: &js::Unit, link: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.link(read(unit).unit()?, read(link).id(rules)?)?))
    }

    /// 0 if it lacks the status.
    #[wasm_bindgen(unchecked_return_type = "number")]
    pub fn stacks(&self, unit: &js::Unit, status: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.stacks(read(unit).unit()?, read(status).id(rules)?)?))
    }

    /// From its archetype, a status or a thing.
    #[wasm_bindgen(js_name = hasTag, unchecked_return_type = "boolean")]
    pub fn has_tag(&self, unit: &js::Unit, tag: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.has_tag(read(unit).unit()?, read(tag).id(rules)?)?))
    }

    /// What is left of it.
    #[wasm_bindgen(unchecked_return_type = "Duration | null")]
    pub fn cooldown(&self, unit: &js::Unit, ability: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(world.cooldown(read(unit).unit()?, read(ability).id(rules)?)?))
    }

    /// The things in one of its zones, in order.
    #[wasm_bindgen(unchecked_return_type = "Unit[]")]
    pub fn zone(&self, unit: &js::Unit, zone: &js::Name) -> Fallible<JsValue> {
        self.show(|world, rules| Ok(Vec::from_iter(world.zone(read(unit).unit()?, read(zone).id(rules)?)?)))
    }

    /// Each copy of each status that it has.
    #[wasm_bindgen(unchecked_return_type = "StatusCopy[]")]
    pub fn statuses(&self, unit: &js::Unit) -> Fallible<JsValue> {
        self.show(|world, _| Ok(Vec::from_iter(world.copies(read(unit).unit()?)?)))
    }
}
