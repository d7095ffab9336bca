//! Moving and reading many units in one call, and the values that a game keeps on them.

use godot::prelude::*;
use ledger_vm::{Column, Number};

use super::LedgerWorld;
use crate::{
    error::{Failure, Fallible},
    values::{Unit, maybe_point, place_value, some_unit, some_units, unit_value},
};

#[godot_api(secondary)]
impl LedgerWorld {
    /// Moves each unit in turn, as `set_place` does. Returns how many moves overran; each of those is undone, and the rest stand.
    #[func]
    fn set_places(&self, units: PackedInt64Array, places: PackedVector2Array) -> Fallible<i64> {
        let places = places.as_slice().iter().map(|&place| maybe_point(place)).collect::<Fallible<Vec<_>>>()?;
        self.change(|world, _| Ok(world.set_places(&some_units(&units)?, &places)? as i64))
    }

    /// Each unit's place, or `Vector2.INF`.
    #[func]
    fn get_places(&self, units: PackedInt64Array) -> Fallible<PackedVector2Array> {
        let mut places = Vec::new();
        self.lock()?.world.read_places(&some_units(&units)?, &mut places)?;
        Ok(places.into_iter().map(place_value).collect())
    }

    /// One number of each unit. The `column` is `stat`, `base`, `pool`, `pool_max` or `stacks`, of the stat, pool or status `name`.
    #[func]
    fn get_column(&self, units: PackedInt64Array, column: GString, name: StringName) -> Fallible<PackedFloat64Array> {
        self.read(|world, rules| {
            let column = match column.to_string().as_str() {
                "stat" => Column::Stat(rules.id(&name)?),
                "base" => Column::Base(rules.id(&name)?),
                "pool" => Column::Pool(rules.id(&name)?),
                "pool_max" => Column::PoolMax(rules.id(&name)?),
                "stacks" => Column::Stacks(rules.id(&name)?),
                other => {
                    let columns = "`stat`, `base`, `pool`, `pool_max` or `stacks`";
                    return Err(Failure::new(format!("the column is {columns}, not `{other}`")));
                }
            };
            let mut values = Vec::new();
            world.read_column(&some_units(&units)?, column, &mut values)?;
            Ok(values.into_iter().map(Number::to_f64).collect())
        })
    }

    /// The units and things that differ from what they were at the last call, even by a rollback, each with its `CHANGED_` bits. At
    /// the first, all are new.
    #[func]
    fn get_changed_units(&self) -> Fallible<VarDictionary> {
        let mut changes = VarDictionary::new();
        self.lock()?.world.changed_units().iter().for_each(|own| changes.set(unit_value(own.unit), own.to_bits()));
        Ok(changes)
    }

    /// Keeps a value of the game's own on a unit, such as a node's instance id. It is in neither the state hash nor a save.
    #[func]
    fn set_user_value(&self, unit: Unit, value: i64) -> Fallible<bool> {
        self.lock()?.world.set_user_value(some_unit(unit)?, value.cast_unsigned())?;
        Ok(true)
    }

    /// That value, or 0. A unit that is gone still has it, until another in its slot is given one.
    #[func]
    fn get_user_value(&self, unit: Unit) -> Fallible<i64> {
        Ok(self.lock()?.world.user_value(some_unit(unit)?).cast_signed())
    }
}
