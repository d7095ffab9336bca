//! Reading units. No read changes anything, draws included.

use super::World;
use crate::state::{NONE, Store};
use crate::{AbilityId, ArchetypeId, Duration, Error, LinkId, Number, Point, PoolId, StatId, TagId, UnitId};
use crate::{format::Relation, machine::answer, semantics::Lookup, types::set_bits};

impl World {
    /// How many ticks have passed.
    pub fn clock(&self) -> u64 {
        self.state().clock as u64
    }

    /// How many units there are, the dead, the sides and the things included.
    pub fn unit_count(&self) -> usize {
        self.state().unit_count()
    }

    /// All the units but the [things](Self::things), in the order that they were made.
    pub fn units(&self) -> impl Iterator<Item = UnitId> + '_ {
        let state = self.state();
        // Until a slot has been used again, that is slot order and needs no list.
        let is_listed = !state.is_in_order() || state.is_sparse();
        let mut sorted = if is_listed { state.present_units() } else { Vec::new() };
        sorted.sort_unstable_by_key(|&unit| state.serial(unit));
        let unsorted = 1..if is_listed { 0 } else { state.slot_count() };
        unsorted.chain(sorted).filter_map(|unit| state.present_handle(unit))
    }

    /// Whether the handle names a unit of this world, alive or dead.
    #[inline]
    pub fn contains(&self, unit: UnitId) -> bool {
        self.slot(unit).is_ok()
    }

    /// Whether the unit is in this world and not dead.
    #[inline]
    pub fn is_alive(&self, unit: UnitId) -> bool {
        match self.state().headers.get(unit.slot() as usize) {
            Some(header) => header.is_alive() && header.generation == (unit.to_bits() >> 32) as u32,
            None => self.contains(unit),
        }
    }

    /// What the unit was made as.
    #[inline]
    pub fn archetype(&self, unit: UnitId) -> Result<ArchetypeId, Error> {
        Ok(self.bundle.program.id(self.state().header(self.slot(unit)?).archetype))
    }

    /// A stat's value, with all its modifiers.
    #[inline]
    pub fn stat(&self, unit: UnitId, stat: StatId) -> Result<Number, Error> {
        Ok(Number(self.state().cell(self.slot(unit)?, self.bundle.program.index(stat)?)))
    }

    /// A stat's base.
    pub fn base(&self, unit: UnitId, stat: StatId) -> Result<Number, Error> {
        let program = &self.bundle.program;
        Ok(Number(self.state().cell(self.slot(unit)?, program.layout.bases[usize::from(program.index(stat)?)])))
    }

    /// What a pool holds.
    #[inline]
    pub fn pool(&self, unit: UnitId, pool: PoolId) -> Result<Number, Error> {
        let program = &self.bundle.program;
        Ok(Number(self.state().cell(self.slot(unit)?, program.pool(program.index(pool)?).column)))
    }

    /// The most that a pool can hold now.
    pub fn pool_max(&self, unit: UnitId, pool: PoolId) -> Result<Number, Error> {
        let program = &self.bundle.program;
        Ok(Number(self.state().pool_max(program, self.slot(unit)?, program.index(pool)?)))
    }

    /// The unit that a link points at.
    pub fn link(&self, unit: UnitId, link: LinkId) -> Result<Option<UnitId>, Error> {
        let program = &self.bundle.program;
        Ok(self.state().handle(self.state().link(program, self.slot(unit)?, program.index(link)?)))
    }

    /// The unit that its `allegiance` link points at.
    #[inline]
    pub fn side(&self, unit: UnitId) -> Result<Option<UnitId>, Error> {
        Ok(self.state().handle(self.state().header(self.slot(unit)?).side))
    }

    /// Whether the slots of these handles hold living units of different sides.
    #[doc(hidden)]
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn are_living_enemies(&self, units: [UnitId; 2]) -> bool {
        let [Some(a), Some(b)] = units.map(|unit| self.state().headers.get(unit.slot() as usize)) else { return false };
        a.is_alive() && b.is_alive() && Relation::Enemy.holds(a.side, b.side)
    }

    /// Shows `visit` each living unit in unit order, with its archetype's index and its side.
    #[doc(hidden)]
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn visit_living(&self, mut visit: impl FnMut(UnitId, usize, Option<UnitId>)) {
        let state = self.state();
        let mut visit = |unit| {
            let header = state.header(unit);
            if let Some(unit) = state.handle(unit).filter(|_| header.is_alive()) {
                visit(unit, header.archetype.into(), state.handle(header.side));
            }
        };
        match state.related(Relation::Any, NONE) {
            Some(living) => set_bits(living).for_each(visit),
            None => self.units().for_each(|unit| visit(unit.slot())),
        }
    }

    /// Visits the living units and the things, each with its archetype's index, in unit order.
    #[doc(hidden)]
    pub fn visit_living_and_things(&self, mut visit: impl FnMut(UnitId, usize)) {
        let state = self.state();
        let mut all = Vec::from_iter(self.units().chain(self.things()).filter(|unit| state.is_alive(unit.slot())));
        all.sort_by_key(|unit| state.serial(unit.slot()));
        all.into_iter().for_each(|unit| visit(unit, state.header(unit.slot()).archetype.into()));
    }

    /// Where it stands, if it has a place.
    #[inline]
    pub fn place(&self, unit: UnitId) -> Result<Option<Point>, Error> {
        Ok(Point::from_place(self.state().header(self.slot(unit)?).place))
    }

    /// Whether the tag is on its archetype or one of its statuses, or is lent by a thing.
    pub fn has_tag(&self, unit: UnitId, tag: TagId) -> Result<bool, Error> {
        let program = &self.bundle.program;
        let unit = self.slot(unit)?;
        Ok(answer(program, self.state(), &[], Lookup::HasTag(program.index(tag)?), unit) != 0)
    }

    /// How long until an ability's cooldown is over; `None` if it is.
    pub fn cooldown(&self, unit: UnitId, ability: AbilityId) -> Result<Option<Duration>, Error> {
        let ends = self.state().cooldown(self.slot(unit)?, self.bundle.program.index(ability)?);
        Ok(ends.and_then(|ends| ends.left(self.state().clock)))
    }
}
