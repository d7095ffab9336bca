//! Things, their owners and their zones. A thing is a unit, so the methods for units read and change the rest of it.

use godot::prelude::*;

use super::LedgerWorld;
use crate::{
    error::Fallible,
    values::{Unit, maybe_unit, some_unit, unit_value},
};

#[godot_api(secondary)]
impl LedgerWorld {
    /// Every thing, in the order that they were made.
    #[func]
    fn get_things(&self) -> Fallible<PackedInt64Array> {
        self.read(|world, _| Ok(world.things().into_iter().map(unit_value).collect()))
    }

    /// The things in one of a unit's zones, in the zone's order.
    #[func]
    fn get_zone(&self, unit: Unit, zone: StringName) -> Fallible<PackedInt64Array> {
        self.read(|world, rules| Ok(world.zone(some_unit(unit)?, rules.id(&zone)?)?.map(unit_value).collect()))
    }

    /// A thing's owner. What isn't a thing has none.
    #[func]
    fn get_owner(&self, thing: Unit) -> Fallible<Unit> {
        self.read(|world, _| Ok(unit_value(world.owner(some_unit(thing)?)?)))
    }

    /// The zone of its owner that a thing is in; empty if none.
    #[func]
    fn get_zone_of(&self, thing: Unit) -> Fallible<StringName> {
        self.read(|world, rules| Ok(rules.name_or_empty(world.zone_of(some_unit(thing)?)?)))
    }

    /// Puts a thing last in a unit's zone, or first. It does nothing with what isn't a thing, or would come to own itself.
    #[func]
    fn put(
        &self,
        thing: Unit,
        owner: Unit,
        zone: StringName,
        #[opt(default = false)] is_first: bool,
    ) -> Fallible<bool> {
        self.perform(|world, rules| {
            let (thing, owner, zone) = (some_unit(thing)?, some_unit(owner)?, rules.id(&zone)?);
            Ok(if is_first { world.put_first(thing, owner, zone) } else { world.put(thing, owner, zone) }?)
        })
    }

    /// Takes a thing out of its zone, and gives it this owner, or with 0 none. With the owner that it has, this is `drop`.
    #[func]
    fn set_owner(&self, thing: Unit, owner: Unit) -> Fallible<bool> {
        self.perform(|world, _| Ok(world.set_owner(some_unit(thing)?, maybe_unit(owner))?))
    }
}
