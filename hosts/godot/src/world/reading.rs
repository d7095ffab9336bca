//! Reading units. No read changes anything, draws included.

use godot::prelude::*;

use super::LedgerWorld;
use crate::{
    error::Fallible,
    named_values::named,
    values::{Unit, duration_value, maybe_unit, place_value, record, rule_value, some_unit, unit_value},
};

#[godot_api(secondary)]
impl LedgerWorld {
    /// All the units but the things, the dead and the sides included, in the order that they were made.
    #[func]
    fn get_units(&self) -> Fallible<PackedInt64Array> {
        self.read(|world, _| Ok(world.units().map(unit_value).collect()))
    }

    /// Whether it is a unit of this world, alive or dead.
    #[func]
    fn has_unit(&self, unit: Unit) -> Fallible<bool> {
        self.read(|world, _| Ok(maybe_unit(unit).is_some_and(|unit| world.contains(unit))))
    }

    /// Whether it is in this world and not dead.
    #[func]
    fn is_alive(&self, unit: Unit) -> Fallible<bool> {
        self.read(|world, _| Ok(maybe_unit(unit).is_some_and(|unit| world.is_alive(unit))))
    }

    /// What it was made as.
    #[func]
    fn get_archetype(&self, unit: Unit) -> Fallible<StringName> {
        self.read(|world, rules| Ok(rules.name(world.archetype(some_unit(unit)?)?)))
    }

    /// A stat's value, with all its modifiers.
    #[func]
    fn get_stat(&self, unit: Unit, stat: StringName) -> Fallible<f64> {
        self.read(|world, rules| Ok(world.stat(some_unit(unit)?, rules.id(&stat)?)?.to_f64()))
    }

    /// A stat's base.
    #[func]
    fn get_base(&self, unit: Unit, stat: StringName) -> Fallible<f64> {
        self.read(|world, rules| Ok(world.base(some_unit(unit)?, rules.id(&stat)?)?.to_f64()))
    }

    /// What a pool holds.
    #[func]
    fn get_pool(&self, unit: Unit, pool: StringName) -> Fallible<f64> {
        self.read(|world, rules| Ok(world.pool(some_unit(unit)?, rules.id(&pool)?)?.to_f64()))
    }

    /// The most that a pool can hold now.
    #[func]
    fn get_pool_max(&self, unit: Unit, pool: StringName) -> Fallible<f64> {
        self.read(|world, rules| Ok(world.pool_max(some_unit(unit)?, rules.id(&pool)?)?.to_f64()))
    }

    /// The unit that a link points at, or 0.
    #[func]
    fn get_link(&self, unit: Unit, link: StringName) -> Fallible<Unit> {
        self.read(|world, rules| Ok(unit_value(world.link(some_unit(unit)?, rules.id(&link)?)?)))
    }

    /// The unit that its `allegiance` link points at, or 0.
    #[func]
    fn get_side(&self, unit: Unit) -> Fallible<Unit> {
        self.read(|world, _| Ok(unit_value(world.side(some_unit(unit)?)?)))
    }

    /// Where it stands; `Vector2.INF` if it has no place.
    #[func]
    fn get_place(&self, unit: Unit) -> Fallible<Vector2> {
        self.read(|world, _| Ok(place_value(world.place(some_unit(unit)?)?)))
    }

    /// Whether the tag is on its archetype or one of its statuses, or is lent by a thing.
    #[func]
    fn has_tag(&self, unit: Unit, tag: StringName) -> Fallible<bool> {
        self.read(|world, rules| Ok(world.has_tag(some_unit(unit)?, rules.id(&tag)?)?))
    }

    /// How many stacks of a status it has, over its copies in force; 0 if none.
    #[func]
    fn get_stacks(&self, unit: Unit, status: StringName) -> Fallible<u32> {
        self.read(|world, rules| Ok(world.stacks(some_unit(unit)?, rules.id(&status)?)?))
    }

    /// The `ticks` and the `turns` until an ability's cooldown is over; both are 0 if it is.
    #[func]
    fn get_cooldown(&self, unit: Unit, ability: StringName) -> Fallible<VarDictionary> {
        self.read(|world, rules| Ok(duration_value(world.cooldown(some_unit(unit)?, rules.id(&ability)?)?)))
    }

    /// The abilities that its archetype, its statuses and its things grant, in declaration order.
    #[func]
    fn get_abilities(&self, unit: Unit) -> Fallible<Array<StringName>> {
        self.read(|world, rules| Ok(rules.names(world.abilities(some_unit(unit)?)?)))
    }

    /// Its statuses in declaration order, with their copies taken together. Each has `status`, `stacks`, `power`,
    /// `source`, and the time `left` as `ticks` and `turns`, which are both 0 if it has no duration.
    #[func]
    fn get_statuses(&self, unit: Unit) -> Fallible<Array<VarDictionary>> {
        self.read(|world, rules| {
            let statuses = world.statuses(some_unit(unit)?)?.map(|active| {
                record! {
                    "status": rules.name(active.status),
                    "stacks": active.stacks,
                    "power": active.power.to_f64(),
                    "source": unit_value(active.source),
                    "left": duration_value(active.left),
                }
            });
            Ok(statuses.collect())
        })
    }

    /// Each copy that it holds, in declaration order and then from the oldest. It has the same keys, its `values` by
    /// name, and `is_in_force`, which is false if `only highest` has a higher copy count instead.
    #[func]
    fn get_copies(&self, unit: Unit) -> Fallible<Array<VarDictionary>> {
        self.read(|world, rules| {
            let copies = world.copies(some_unit(unit)?)?.map(|copy| {
                Ok(record! {
                    "status": rules.name(copy.status),
                    "stacks": copy.stacks,
                    "power": copy.power.to_f64(),
                    "source": unit_value(copy.source),
                    "left": duration_value(copy.left),
                    "is_in_force": copy.is_in_force,
                    "values": named(rules.bundle.status_values(copy.status)?, &copy.values),
                })
            });
            copies.collect()
        })
    }

    /// The `after` blocks that are yet to run: those in time, the soonest first; then those in turns; then the casts.
    /// Each has its `holder`, its `rule` (a `name` and a `line`), the time `left`, and any `status` that it is tied to.
    #[func]
    fn get_waiting(&self) -> Fallible<Array<VarDictionary>> {
        self.read(|world, rules| {
            let blocks = world.waiting().map(|block| {
                record! {
                    "holder": unit_value(block.holder),
                    "rule": rule_value(&rules.bundle, Some(block.rule)),
                    "left": duration_value(block.left),
                    "status": rules.name_or_empty(block.status),
                }
            });
            Ok(blocks.collect())
        })
    }
}
