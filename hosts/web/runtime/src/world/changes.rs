//! Making units and changing them.

use ledger_vm::{Damage, Dose, Occurrence};
use wasm_bindgen::prelude::*;

use super::World;
use crate::{
    arguments::{Argument, Failure, Fallible, read},
    inputs::{js, optional},
    outputs::named,
};

#[wasm_bindgen]
impl World {
    /// Makes a unit or a thing.
    #[wasm_bindgen(unchecked_return_type = "Unit")]
    pub fn make(&self, archetype: &js::Name, options: Option<js::Making>) -> Fallible<JsValue> {
        let [at, with, owner, zone] = optional(options).fields(["at", "with", "owner", "zone"])?;
        self.show(|world, rules| {
            let mut making = world.make(read(archetype).id(rules)?);
            for (name, own) in with.entries()? {
                making = match (rules.stat(&name), rules.pool(&name), rules.link(&name)) {
                    (Ok(stat), ..) => making.base(stat, own.number()?),
                    (_, Ok(pool), _) => making.pool(pool, own.number()?),
                    (.., Ok(_)) if own.0.is_null() => making,
                    (.., Ok(link)) => making.link(link, own.unit()?),
                    _ => return Err(Failure::new(format!("the bundle has no stat, pool or link named `{name}`"))),
                };
            }
            if let Some(place) = at.maybe(Argument::point)? {
                making = making.at(place);
            }
            making = match (owner.maybe(Argument::unit)?, zone.maybe(|zone| zone.id(rules))?) {
                (Some(owner), Some(zone)) => making.in_zone(owner, zone),
                (Some(owner), None) => making.owner(owner),
                (None, Some(_)) => return Err(Failure::new("a `zone` needs an `owner`, whose zone it is")),
                (None, None) => making,
            };
            Ok(making.finish()?)
        })
    }

    /// Takes a unit out of the world.
    pub fn unmake(&self, unit: &js::Unit) -> Fallible {
        self.with(|world, _| Ok(world.unmake(read(unit).unit()?)?))
    }

    /// Sets a stat before its modifiers.
    #[wasm_bindgen(js_name = setBase)]
    pub fn set_base(&self, unit: &js::Unit, stat: &js::Name, value: &js::Amount) -> Fallible {
        self.with(|world, rules| {
            Ok(world.set_base(read(unit).unit()?, read(stat).id(rules)?, read(value).number()?)?)
        })
    }

    /// Sets what a pool holds.
    #[wasm_bindgen(js_name = setPool)]
    pub fn set_pool(&self, unit: &js::Unit, pool: &js::Name, amount: &js::Amount) -> Fallible {
        self.with(|world, rules| {
            Ok(world.set_pool(read(unit).unit()?, read(pool).id(rules)?, read(amount).number()?)?)
        })
    }

    /// As the rules' `give`.
    pub fn give(&self, unit: &js::Unit, pool: &js::Name, amount: &js::Amount) -> Fallible {
        self.with(|world, rules| Ok(world.give(read(unit).unit()?, read(pool).id(rules)?, read(amount).number()?)?))
    }

    /// As the rules' `take`.
    pub fn take(&self, unit: &js::Unit, pool: &js::Name, amount: &js::Amount) -> Fallible {
        self.with(|world, rules| Ok(world.take(read(unit).unit()?, read(pool).id(rules)?, read(amount).number()?)?))
    }

    /// Leads a link to a unit, or to none.
    #[wasm_bindgen(js_name = setLink)]
    pub fn set_link(&self, unit: &js::Unit, link: &js::Name, to: &js::MaybeUnit) -> Fallible {
        self.with(|world, rules| {
            Ok(world.set_link(read(unit).unit()?, read(link).id(rules)?, read(to).or_null(Argument::unit)?)?)
        })
    }

    /// Moves a unit, or takes it off the field.
    #[wasm_bindgen(js_name = setPlace)]
    pub fn set_place(&self, unit: &js::Unit, place: &js::MaybePlace) -> Fallible {
        self.with(|world, _| Ok(world.set_place(read(unit).unit()?, read(place).or_null(Argument::point)?)?))
    }

    /// Sets what is left of a cooldown.
    #[wasm_bindgen(js_name = setCooldown)]
    pub fn set_cooldown(&self, unit: &js::Unit, ability: &js::Name, left: &js::Span) -> Fallible {
        self.with(|world, rules| {
            Ok(world.set_cooldown(read(unit).unit()?, read(ability).id(rules)?, read(left).duration()?)?)
        })
    }

    /// Puts a thing last in a unit's zone.
    pub fn put(&self, thing: &js::Unit, owner: &js::Unit, zone: &js::Name) -> Fallible {
        self.with(|world, rules| Ok(world.put(read(thing).unit()?, read(owner).unit()?, read(zone).id(rules)?)?))
    }

    /// Ends a status.
    pub fn remove(&self, unit: &js::Unit, status: &js::Name) -> Fallible {
        self.with(|world, rules| Ok(world.remove(read(unit).unit()?, read(status).id(rules)?)?))
    }

    /// Brings a dead unit back, with so much life.
    pub fn revive(&self, unit: &js::Unit, life: &js::Amount) -> Fallible {
        self.with(|world, _| Ok(world.revive(read(unit).unit()?, read(life).number()?)?))
    }

    /// As the rules' `apply`.
    pub fn apply(&self, unit: &js::Unit, status: &js::Name, options: Option<js::Dose>) -> Fallible {
        let [stacks, power, lasting, source, values] =
            optional(options).fields(["stacks", "power", "lasting", "source", "values"])?;
        self.with(|world, rules| {
            let dose = Dose::of(read(status).id(rules)?);
            let dose = stacks.maybe(Argument::small_count)?.map_or(dose, |stacks| dose.stacks(stacks));
            let dose = power.maybe(Argument::number)?.map_or(dose, |power| dose.power(power));
            let dose = lasting.maybe(Argument::duration)?.map_or(dose, |duration| dose.lasting(duration));
            let dose = source.maybe(Argument::unit)?.map_or(dose, |source| dose.by(source));
            values.with_values(|values| Ok(world.apply_with(read(unit).unit()?, dose, values)?))
        })
    }

    /// As the rules' `deal`.
    pub fn deal(&self, victim: &js::Unit, amount: &js::Amount, options: Option<js::Blow>) -> Fallible {
        let [tags, dealer] = optional(options).fields(["tags", "dealer"])?;
        self.with(|world, rules| {
            let tags = tags.items()?.iter().map(|tag| tag.id(rules)).collect::<Fallible<Vec<_>>>()?;
            let damage = Damage::of(read(amount).number()?).tagged(&tags);
            Ok(world.deal(read(victim).unit()?, dealer.maybe(Argument::unit)?.map_or(damage, |own| damage.by(own)))?)
        })
    }

    /// Raises one of the rules' own events. It gives the values as `before` blocks left them, or null if it didn't go ahead.
    #[wasm_bindgen(unchecked_return_type = "Values | null")]
    pub fn raise(&self, unit: &js::Unit, event: &js::Name, options: Option<js::Occurrence>) -> Fallible<JsValue> {
        let [values, raiser] = optional(options).fields(["values", "raiser"])?;
        self.show(|world, rules| {
            let (event, raiser) = (read(event).id(rules)?, raiser.maybe(Argument::unit)?);
            let left = values.with_values(|values| {
                let occurrence = Occurrence::of(event).with(values);
                Ok(world.raise(read(unit).unit()?, raiser.map_or(occurrence, |own| occurrence.by(own)))?)
            })?;
            left.map(|left| Ok(named(rules, rules.event_values(event)?, &left))).transpose()
        })
    }
}
