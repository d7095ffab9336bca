//! Moving and reading many units in one call, and the values that a game keeps on them.

use super::World;
use crate::{Error, Number, Point, PoolId, StatId, StatusId, UnitId};

/// A number that each unit has; see [`World::read_column`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// A stat's value.
    Stat(StatId),
    /// A stat's base.
    Base(StatId),
    /// What a pool holds.
    Pool(PoolId),
    /// The most that it can hold.
    PoolMax(PoolId),
    /// A status's stacks.
    Stacks(StatusId),
}

impl World {
    /// Calls [`set_place`](Self::set_place) for each unit in turn. With a stale unit or uneven lists, it moves none.
    ///
    /// It gives how many moves overran. Each of those is undone, and the rest stand.
    pub fn set_places(&mut self, units: &[UnitId], places: &[Option<Point>]) -> Result<usize, Error> {
        if units.len() != places.len() {
            return Err(Error::UnevenBatch);
        }
        units.iter().try_for_each(|&unit| self.slot(unit).map(drop))?;
        // An earlier move's triggers may have unmade a unit, which is then passed over.
        let overruns =
            |&(&unit, &place): &(&UnitId, &Option<Point>)| self.set_place(unit, place) == Err(Error::Overrun);
        Ok(units.iter().zip(places).filter(overruns).count())
    }

    /// Fills `values` with one number for each unit.
    pub fn read_column(&self, units: &[UnitId], column: Column, values: &mut Vec<Number>) -> Result<(), Error> {
        match column {
            Column::Stat(stat) => fill(values, units, |unit| self.stat(unit, stat)),
            Column::Base(stat) => fill(values, units, |unit| self.base(unit, stat)),
            Column::Pool(pool) => fill(values, units, |unit| self.pool(unit, pool)),
            Column::PoolMax(pool) => fill(values, units, |unit| self.pool_max(unit, pool)),
            Column::Stacks(status) => fill(values, units, |unit| {
                Ok(Number::from_raw(i64::from(self.stacks(unit, status)?) * crate::math::ONE))
            }),
        }
    }

    /// Fills `places` with each unit's.
    pub fn read_places(&self, units: &[UnitId], places: &mut Vec<Option<Point>>) -> Result<(), Error> {
        fill(places, units, |unit| self.place(unit))
    }

    /// Keeps a value of the game's own on a unit, such as the id of its entity.
    ///
    /// No rule reads it, and it is in neither the state hash nor a save. A reload keeps it, and a copy or a rollback has that of its
    /// source.
    pub fn set_user_value(&mut self, unit: UnitId, value: u64) -> Result<(), Error> {
        self.user_values.insert(self.slot(unit)?, (unit, value));
        Ok(())
    }

    /// The game's own value, or 0. It can still be read for a unit that is gone, as when its `Unmade` is drained, until another
    /// in its slot is given one.
    pub fn user_value(&self, unit: UnitId) -> u64 {
        self.user_values.get(&unit.slot()).filter(|own| own.0 == unit).map_or(0, |own| own.1)
    }
}

fn fill<T>(out: &mut Vec<T>, units: &[UnitId], read: impl Fn(UnitId) -> Result<T, Error>) -> Result<(), Error> {
    out.clear();
    units.iter().try_for_each(|&unit| read(unit).map(|value| out.push(value))).inspect_err(|_| out.clear())
}
