//! Making and unmaking units.

use super::World;
use crate::{
    ArchetypeId, Error, Id, LinkId, Number, Point, PoolId, StatId, UnitId, ZoneId, format::Field, machine::Setting,
};
use crate::{math, state::NONE, state::Store};

/// A unit that is about to be made; see [`World::make`].
#[must_use = "no unit is made until `finish`"]
pub struct Making<'a> {
    world: &'a mut World,
    /// The archetype, or the first thing that was wrong.
    archetype: Result<u16, Error>,
    place: i64,
    /// The world's own buffer, so that one that is never finished leaves nothing in it.
    settings: Vec<Setting>,
}

impl World {
    /// Starts to make a unit, which comes last in unit order.
    pub fn make(&mut self, archetype: ArchetypeId) -> Making<'_> {
        let settings = std::mem::take(&mut self.work_mut().settings);
        Making { archetype: self.bundle.program.index(archetype), world: self, place: math::NO_PLACE, settings }
    }

    /// Takes a unit out of the world, with no trigger. Its handle goes stale, and links to it read `none`.
    pub fn unmake(&mut self, unit: UnitId) -> Result<(), Error> {
        let unit = self.slot(unit)?;
        self.change(|machine| machine.unmake(unit))
    }
}

impl Making<'_> {
    fn with(mut self, field: fn(u16) -> Field, id: impl Id, value: Result<i64, Error>) -> Self {
        match self.world.bundle.program.index(id).and_then(|index| Ok(Setting(field(index), value?))) {
            Ok(setting) => self.settings.push(setting),
            Err(error) => self.archetype = self.archetype.and(Err(error)),
        }
        self
    }

    /// Sets a stat's base, in place of the archetype's.
    pub fn base(self, stat: StatId, value: impl Into<Number>) -> Self {
        self.with(Field::Stat, stat, Ok(value.into().0))
    }

    /// Sets what a pool starts with, in place of the archetype's.
    pub fn pool(self, pool: PoolId, amount: impl Into<Number>) -> Self {
        self.with(Field::Pool, pool, Ok(amount.into().0))
    }

    /// Points a link at a unit.
    pub fn link(self, link: LinkId, to: UnitId) -> Self {
        let slot = self.world.slot(to);
        self.with(Field::Link, link, slot.map(i64::from))
    }

    /// Gives a thing an owner. Any other unit has none.
    pub fn owner(mut self, owner: UnitId) -> Self {
        match self.world.slot(owner) {
            Ok(slot) => self.settings.push(Setting(Field::Owner, slot.into())),
            Err(error) => self.archetype = self.archetype.and(Err(error)),
        }
        self
    }

    /// Puts a thing last in a unit's zone, before its triggers run. Any other unit is in no zone.
    pub fn in_zone(self, owner: UnitId, zone: ZoneId) -> Self {
        let slot = self.world.slot(owner);
        self.with(Field::Zone, zone, slot.map(i64::from))
    }

    /// Gives it a place.
    pub fn at(self, point: Point) -> Self {
        Self { place: point.0, ..self }
    }

    /// Makes it and the things that it carries, and runs the triggers of its `starts` and then `on made`.
    pub fn finish(self) -> Result<UnitId, Error> {
        let Self { world, archetype, place, settings } = self;
        let archetype = archetype?;
        if world.state().unit_count() >= world.state().unit_limit as usize {
            return Err(Error::TooManyUnits);
        }
        world.work_mut().settings = settings;
        let mut made = None;
        world.change(|machine| machine.make(archetype, place, NONE).map(|unit| made = machine.store.handle(unit)))?;
        made.ok_or(Error::Overrun)
    }
}
