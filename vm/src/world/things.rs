//! Things, their owners and their zones. Each change means what the statement of the same name does.

use super::World;
use crate::state::{Store, is_thing};
use crate::{Error, UnitId, ZoneId};

impl World {
    /// Whether a unit's archetype is a `thing`.
    pub fn is_thing(&self, unit: UnitId) -> Result<bool, Error> {
        self.slot(unit).map(is_thing)
    }

    /// Every thing, in unit order.
    pub fn things(&self) -> Vec<UnitId> {
        let state = self.state();
        let mut things: Vec<_> = state.things.slots().filter(|&thing| state.is_present(thing)).collect();
        things.sort_by_key(|&thing| state.serial(thing));
        things.into_iter().filter_map(|thing| state.handle(thing)).collect()
    }

    /// The things in one of a unit's zones, in the zone's order.
    pub fn zone(&self, unit: UnitId, zone: ZoneId) -> Result<impl ExactSizeIterator<Item = UnitId> + '_, Error> {
        let things = self.state().zones(self.slot(unit)?).list(self.bundle.program.index(zone)? + 1);
        Ok(things.iter().map(|&thing| self.state().handle(thing).expect("a zone holds only things")))
    }

    /// A thing's owner. What isn't a thing has none.
    pub fn owner(&self, thing: UnitId) -> Result<Option<UnitId>, Error> {
        Ok(self.state().handle(self.state().home(&self.bundle.program, self.slot(thing)?).0))
    }

    /// The zone of its owner that a thing is in.
    pub fn zone_of(&self, thing: UnitId) -> Result<Option<ZoneId>, Error> {
        let list = self.state().home(&self.bundle.program, self.slot(thing)?).1;
        Ok(list.checked_sub(1).map(|zone| self.bundle.program.id(zone)))
    }

    /// Puts a thing last in a unit's zone. It does nothing with what isn't a thing, or would come to own itself.
    pub fn put(&mut self, thing: UnitId, owner: UnitId, zone: ZoneId) -> Result<(), Error> {
        self.put_at(thing, owner, zone, false)
    }

    /// The same, but first, if the zone is `ordered`.
    pub fn put_first(&mut self, thing: UnitId, owner: UnitId, zone: ZoneId) -> Result<(), Error> {
        self.put_at(thing, owner, zone, true)
    }

    fn put_at(&mut self, thing: UnitId, owner: UnitId, zone: ZoneId, is_first: bool) -> Result<(), Error> {
        let (thing, owner, zone) = (self.slot(thing)?, self.slot(owner)?, self.bundle.program.index(zone)?);
        self.change(|machine| machine.put(thing, owner, zone, is_first))
    }

    /// Takes a thing out of its zone, and gives it this owner or none. With the owner that it has, this is `drop`.
    pub fn set_owner(&mut self, thing: UnitId, owner: Option<UnitId>) -> Result<(), Error> {
        let (thing, owner) = (self.slot(thing)?, self.slot_or_none(owner)?);
        self.change(|machine| machine.set_owner(thing, owner))
    }
}
