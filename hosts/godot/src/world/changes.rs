//! Making units and changing them. Each change means what the statement of the same name does, and runs its triggers.

use godot::prelude::*;
use ledger_vm::{Damage, Dose, Duration, Occurrence, TagId};

use super::LedgerWorld;
use crate::{
    arguments::{Options, entries},
    bundle::Rules,
    error::{Failure, Fallible},
    named_values::{named, read_values},
    values::{Unit, Untyped, count, maybe_point, maybe_unit, number, record, some_unit, unit_value},
};

#[godot_api(secondary)]
impl LedgerWorld {
    /// Makes a unit. The options are `at`, a `Vector2`, and `with`, a dictionary of stat bases, pools and links. A
    /// thing may have an `owner`, and a zone of that to be put `in`.
    #[func]
    fn make(&self, archetype: StringName, #[opt(default = Options::none())] options: Options) -> Fallible<Unit> {
        let [place, settings, owner, zone] = options.take(["at", "with", "owner", "in"])?;
        self.change(|world, rules| {
            let mut making = world.make(rules.id(&archetype)?);
            for (name, value) in entries(settings)? {
                making = match (rules.find(&name), rules.find(&name), rules.find(&name)) {
                    (Some(stat), _, _) => making.base(stat, value.read_number()?),
                    (_, Some(pool), _) => making.pool(pool, value.read_number()?),
                    (_, _, Some(link)) => making.link(link, value.read_unit()?),
                    _ => return Err(Failure::new(format!("the bundle has no stat, pool or link named `{name}`"))),
                };
            }
            if let Some(place) = place {
                making = making.at(place.read_point()?);
            }
            making = match (owner, zone) {
                (Some(owner), Some(zone)) => making.in_zone(owner.read_unit()?, rules.id(&zone.read_name()?)?),
                (Some(owner), None) => making.owner(owner.read_unit()?),
                (None, Some(_)) => return Err(Failure::new("`in` needs an `owner`, whose zone it is")),
                (None, None) => making,
            };
            Ok(unit_value(making.finish()?))
        })
    }

    /// Takes a unit out of the world, with no trigger. Links to it read 0.
    #[func]
    fn unmake(&self, unit: Unit) -> Fallible<bool> {
        self.perform(|world, _| Ok(world.unmake(some_unit(unit)?)?))
    }

    /// Sets a stat's base. Like every change but a link's or a place's, it does nothing to a dead unit.
    #[func]
    fn set_base(&self, unit: Unit, stat: StringName, value: f64) -> Fallible<bool> {
        self.perform(|world, rules| Ok(world.set_base(some_unit(unit)?, rules.id(&stat)?, number(value)?)?))
    }

    /// Sets a pool, within 0 and its max.
    #[func]
    fn set_pool(&self, unit: Unit, pool: StringName, amount: f64) -> Fallible<bool> {
        self.perform(|world, rules| Ok(world.set_pool(some_unit(unit)?, rules.id(&pool)?, number(amount)?)?))
    }

    /// Points a link at a unit, or with 0 at none.
    #[func]
    fn set_link(&self, unit: Unit, link: StringName, to: Unit) -> Fallible<bool> {
        self.perform(|world, rules| Ok(world.set_link(some_unit(unit)?, rules.id(&link)?, maybe_unit(to))?))
    }

    /// Moves a unit, which fires `moved`, or with `Vector2.INF` takes it off the map.
    #[func]
    fn set_place(&self, unit: Unit, place: Vector2) -> Fallible<bool> {
        self.perform(|world, _| Ok(world.set_place(some_unit(unit)?, maybe_point(place)?)?))
    }

    /// Applies a status, unless the unit's rules stop it or only auras give it. The options are `stacks`, `power`,
    /// `source`, `ticks` or `turns` in place of its `lasts`, and `values`, a dictionary of some of its values.
    #[func]
    fn apply(
        &self,
        unit: Unit,
        status: StringName,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<bool> {
        let [stacks, power, source, ticks, turns, values] =
            options.take(["stacks", "power", "source", "ticks", "turns", "values"])?;
        self.perform(|world, rules| {
            let status = rules.id(&status)?;
            let (mut dose, values) = (Dose::of(status), read_values(rules.bundle.status_values(status)?, values)?);
            if let Some(stacks) = stacks {
                dose = dose.stacks(count(stacks.read("an int")?, "stacks")?);
            }
            if let Some(power) = power {
                dose = dose.power(power.read_number()?);
            }
            if let Some(source) = optional_unit(source)? {
                dose = dose.by(source);
            }
            dose = read_duration("a status", ticks, turns)?.map_or(dose, |duration| dose.lasting(duration));
            Ok(world.apply_with(some_unit(unit)?, dose, &values)?)
        })
    }

    /// Ends each copy of a status, unless an aura gives it.
    #[func]
    fn remove(&self, unit: Unit, status: StringName) -> Fallible<bool> {
        self.perform(|world, rules| Ok(world.remove(some_unit(unit)?, rules.id(&status)?)?))
    }

    /// Deals damage, through all the rules of its dealer and its victim. The options are `dealer` and `tags`.
    #[func]
    fn deal(&self, victim: Unit, amount: f64, #[opt(default = Options::none())] options: Options) -> Fallible<bool> {
        self.perform(|world, rules| {
            Ok(world.deal(some_unit(victim)?, read_damage(rules, amount, &options, &mut Vec::new())?)?)
        })
    }

    /// Raises a pool, up to its max.
    #[func]
    fn give(&self, unit: Unit, pool: StringName, amount: f64) -> Fallible<bool> {
        self.perform(|world, rules| Ok(world.give(some_unit(unit)?, rules.id(&pool)?, number(amount)?)?))
    }

    /// Lowers a pool, down to 0. It is no damage, so no rule changes it; but emptying the life pool kills.
    #[func]
    fn take(&self, unit: Unit, pool: StringName, amount: f64) -> Fallible<bool> {
        self.perform(|world, rules| Ok(world.take(some_unit(unit)?, rules.id(&pool)?, number(amount)?)?))
    }

    /// Has this much be `left` of an ability's cooldown, in `ticks` or `turns`, as `get_cooldown` gives it.
    #[func]
    fn set_cooldown(&self, unit: Unit, ability: StringName, left: Options) -> Fallible<bool> {
        let [ticks, turns] = left.take(["ticks", "turns"])?.map(|count| count.filter(|count| *count != 0.to_variant()));
        let left = read_duration("a cooldown", ticks, turns)?.unwrap_or(Duration::Ticks(0));
        self.perform(|world, rules| Ok(world.set_cooldown(some_unit(unit)?, rules.id(&ability)?, left)?))
    }

    /// Raises a declared event. The options are `values`, a dictionary of some of its values, and `raiser`, whom its
    /// rules see as `other`.
    ///
    /// Returns whether it `went_ahead`, and the `values` that its `before` blocks left. It doesn't, and there are none,
    /// if one of those cancels it or the unit is dead.
    #[func]
    fn raise(
        &self,
        unit: Unit,
        event: StringName,
        #[opt(default = Options::none())] options: Options,
    ) -> Fallible<VarDictionary> {
        let [values, raiser] = options.take(["values", "raiser"])?;
        self.change(|world, rules| {
            let event = rules.id(&event)?;
            let values = read_values(rules.bundle.event_values(event)?, values)?;
            let occurrence = Occurrence::of(event).with(&values);
            let occurrence = optional_unit(raiser)?.map_or(occurrence, |raiser| occurrence.by(raiser));
            let left = world.raise(some_unit(unit)?, occurrence)?;
            Ok(record! {
                "went_ahead": left.is_some(),
                "values": named(rules.bundle.event_values(event)?, &left.unwrap_or_default()),
            })
        })
    }

    /// Brings a dead unit back with `life` in its life pool, if that comes to more than 0.
    #[func]
    fn revive(&self, unit: Unit, life: f64) -> Fallible<bool> {
        self.perform(|world, _| Ok(world.revive(some_unit(unit)?, number(life)?)?))
    }

    /// Ends an ability's cooldown.
    #[func]
    fn reset_cooldown(&self, unit: Unit, ability: StringName) -> Fallible<bool> {
        self.perform(|world, rules| Ok(world.reset_cooldown(some_unit(unit)?, rules.id(&ability)?)?))
    }
}

fn optional_unit(option: Option<Variant>) -> Fallible<Option<ledger_vm::UnitId>> {
    option.map_or(Ok(0), |unit| unit.read("a unit")).map(maybe_unit)
}

fn read_duration(of: &str, ticks: Option<Variant>, turns: Option<Variant>) -> Fallible<Option<Duration>> {
    Ok(match (ticks, turns) {
        (Some(_), Some(_)) => return Err(Failure::new(format!("{of} lasts for ticks or for turns, not both"))),
        (Some(ticks), None) => Some(Duration::Ticks(count(ticks.read("an int")?, "ticks")?)),
        (None, Some(turns)) => Some(Duration::Turns(count(turns.read("an int")?, "turns")?)),
        (None, None) => None,
    })
}

pub fn read_damage<'a>(
    rules: &Rules,
    amount: f64,
    options: &Options,
    tags: &'a mut Vec<TagId>,
) -> Fallible<Damage<'a>> {
    let [dealer, names] = options.take(["dealer", "tags"])?;
    for name in names.map_or(Ok(Vec::new()), |names| names.read_items())? {
        tags.push(rules.id(&name.read_name()?)?);
    }
    let damage = Damage::of(number(amount)?).tagged(tags);
    Ok(optional_unit(dealer)?.map_or(damage, |dealer| damage.by(dealer)))
}
