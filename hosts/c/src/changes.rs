//! Making units and changing them. Each change means what the statement of the same name does, and runs its triggers.

use std::ptr;

use ledger_vm::{Damage, Dose, Duration, Id, Number, Occurrence, Point, TagId, UnitId};

use crate::{
    error::{Fallible, LedgerResult},
    memory::{Growing, Out, OutGrowingList, array, growing, optional},
    named_values::{LedgerValue, named, read_values},
    values::{LedgerDuration, LedgerId, LedgerNumber, LedgerPoint, LedgerUnit, id, some_unit},
    world::{Contents, LedgerWorld, with_contents, with_world},
};

/// A number for a stat, a pool or a fact.
#[repr(C)]
pub struct LedgerSetting {
    pub id: LedgerId,
    pub value: LedgerNumber,
}

impl LedgerSetting {
    pub fn read<I: Id>(&self) -> Fallible<(I, Number)> {
        Ok((id(self.id)?, Number::from_raw(self.value)))
    }
}

/// A unit for a link.
#[repr(C)]
pub struct LedgerLinking {
    pub link: LedgerId,
    pub to: LedgerUnit,
}

/// A unit to make. All but its archetype is optional.
#[repr(C)]
pub struct LedgerMaking {
    pub size: usize,
    pub archetype: LedgerId,
    pub place: *const LedgerPoint,
    /// Bases of stats, in place of the archetype's.
    pub bases: *const LedgerSetting,
    pub base_count: usize,
    /// What pools start with, in place of the archetype's.
    pub pools: *const LedgerSetting,
    pub pool_count: usize,
    pub links: *const LedgerLinking,
    pub link_count: usize,
    /// For a thing: its owner, and a zone of that to put it in.
    pub owner: LedgerUnit,
    pub zone: LedgerId,
}

// SAFETY: it starts with its size, and holds only integers and pointers.
unsafe impl Growing for LedgerMaking {}

/// A status to apply. All but the status is optional.
#[repr(C)]
pub struct LedgerDose {
    pub size: usize,
    pub status: LedgerId,
    /// 0 counts as 1.
    pub stacks: u32,
    pub power: LedgerNumber,
    /// Replaces its `lasts`.
    pub duration: LedgerDuration,
    pub source: LedgerUnit,
}

// SAFETY: it starts with its size, and holds only integers.
unsafe impl Growing for LedgerDose {}

/// A declared event to raise. All but the event is optional.
#[repr(C)]
pub struct LedgerOccurrence {
    pub size: usize,
    pub event: LedgerId,
    /// Whom its rules see as `other`.
    pub raiser: LedgerUnit,
    /// Some of the event's values, in any order. The rest get their defaults.
    pub values: *const LedgerValue,
    pub value_count: usize,
}

// SAFETY: it starts with its size, and holds only integers and pointers.
unsafe impl Growing for LedgerOccurrence {}

/// Damage to deal. All but the amount is optional.
#[repr(C)]
pub struct LedgerDamage {
    pub size: usize,
    pub amount: LedgerNumber,
    pub dealer: LedgerUnit,
    pub tags: *const LedgerId,
    pub tag_count: usize,
}

// SAFETY: it starts with its size, and holds only integers and pointers.
unsafe impl Growing for LedgerDamage {}

pub unsafe fn read_damage(damage: *const LedgerDamage, tags: &mut Vec<TagId>) -> Fallible<Damage<'_>> {
    let given = growing(damage, "damage")?;
    *tags = array(given.tags, given.tag_count, "damage->tags")?.iter().map(|&tag| id(tag)).collect::<Fallible<_>>()?;
    let damage = Damage::of(Number::from_raw(given.amount)).tagged(tags);
    Ok(UnitId::from_bits(given.dealer).map_or(damage, |dealer| damage.by(dealer)))
}

/// Makes a unit, which comes last in unit order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_make(
    world: *mut LedgerWorld,
    making: *const LedgerMaking,
    unit: *mut LedgerUnit,
) -> LedgerResult {
    with_world(world, |world| {
        let (given, out) = (growing(making, "making")?, Out::new(unit, "unit")?);
        let mut making = world.make(id(given.archetype)?);
        for setting in array(given.bases, given.base_count, "making->bases")? {
            let (stat, value) = setting.read()?;
            making = making.base(stat, value);
        }
        for setting in array(given.pools, given.pool_count, "making->pools")? {
            let (pool, amount) = setting.read()?;
            making = making.pool(pool, amount);
        }
        for linking in array(given.links, given.link_count, "making->links")? {
            making = making.link(id(linking.link)?, some_unit(linking.to)?);
        }
        if let Some(place) = optional(given.place) {
            making = making.at(place.into());
        }
        if given.zone != 0 {
            making = making.in_zone(some_unit(given.owner)?, id(given.zone)?);
        } else if let Some(owner) = UnitId::from_bits(given.owner) {
            making = making.owner(owner);
        }
        out.set(making.finish()?.to_bits())
    })
}

/// Takes a unit out of the world, with no trigger. It goes stale, and links to it read none.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_unmake(world: *mut LedgerWorld, unit: LedgerUnit) -> LedgerResult {
    with_world(world, |world| Ok(world.unmake(some_unit(unit)?)?))
}

/// Sets a stat's base. Like every change but a link's or a place's, it does nothing to a dead unit.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_set_base(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    stat: LedgerId,
    value: LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| Ok(world.set_base(some_unit(unit)?, id(stat)?, Number::from_raw(value))?))
}

/// Sets a pool, within 0 and its max.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_set_pool(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    pool: LedgerId,
    amount: LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| Ok(world.set_pool(some_unit(unit)?, id(pool)?, Number::from_raw(amount))?))
}

/// Points a link at a unit, or with 0 at none.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_set_link(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    link: LedgerId,
    to: LedgerUnit,
) -> LedgerResult {
    with_world(world, |world| Ok(world.set_link(some_unit(unit)?, id(link)?, UnitId::from_bits(to))?))
}

/// Moves a unit, which fires `moved`, or with null takes it off the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_set_place(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    place: *const LedgerPoint,
) -> LedgerResult {
    with_world(world, |world| Ok(world.set_place(some_unit(unit)?, optional(place).map(Point::from))?))
}

/// Applies a status, unless the unit's rules stop it or only auras give it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_apply(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    dose: *const LedgerDose,
) -> LedgerResult {
    ledger_unit_apply_with(world, unit, dose, ptr::null(), 0)
}

/// The same, with some of the status's values, in any order. The rest get their defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_apply_with(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    dose: *const LedgerDose,
    values: *const LedgerValue,
    value_count: usize,
) -> LedgerResult {
    with_world(world, |world| {
        let given = growing(dose, "dose")?;
        let dose = Dose::of(id(given.status)?).stacks(given.stacks.max(1)).power(Number::from_raw(given.power));
        let dose = given.duration.read()?.map_or(dose, |duration| dose.lasting(duration));
        let dose = UnitId::from_bits(given.source).map_or(dose, |source| dose.by(source));
        Ok(world.apply_with(some_unit(unit)?, dose, &read_values(values, value_count)?)?)
    })
}

/// Ends each copy of a status, unless an aura gives it.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_remove(world: *mut LedgerWorld, unit: LedgerUnit, status: LedgerId) -> LedgerResult {
    with_world(world, |world| Ok(world.remove(some_unit(unit)?, id(status)?)?))
}

/// Deals damage, through all the rules of its dealer and its victim.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_deal(
    world: *mut LedgerWorld,
    victim: LedgerUnit,
    damage: *const LedgerDamage,
) -> LedgerResult {
    with_world(world, |world| Ok(world.deal(some_unit(victim)?, read_damage(damage, &mut Vec::new())?)?))
}

/// Raises a pool, up to its max.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_give(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    pool: LedgerId,
    amount: LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| Ok(world.give(some_unit(unit)?, id(pool)?, Number::from_raw(amount))?))
}

/// Lowers a pool, down to 0. It is no damage, so no rule changes it; but emptying the life pool kills.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_take(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    pool: LedgerId,
    amount: LedgerNumber,
) -> LedgerResult {
    with_world(world, |world| Ok(world.take(some_unit(unit)?, id(pool)?, Number::from_raw(amount))?))
}

/// Has this much be `left` of an ability's cooldown. It is in turns just if the `cooldown` line is, and no duration ends it.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_set_cooldown(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    ability: LedgerId,
    left: LedgerDuration,
) -> LedgerResult {
    with_world(world, |world| {
        Ok(world.set_cooldown(some_unit(unit)?, id(ability)?, left.read()?.unwrap_or(Duration::Ticks(0)))?)
    })
}

/// Raises a declared event, and lists the values that its `before` blocks leave. It doesn't go ahead, and there are no
/// values, if one of those cancels it or the unit is dead. `went_ahead` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_raise(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    occurrence: *const LedgerOccurrence,
    went_ahead: *mut bool,
    values: *mut LedgerValue,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { world, texts, .. }| {
        let (given, went_ahead) = (growing(occurrence, "occurrence")?, Out::optional(went_ahead, "went_ahead")?);
        let out = OutGrowingList::new(values, capacity, count, "values")?;
        let (event, values) = (id(given.event)?, read_values(given.values, given.value_count)?);
        let occurrence = Occurrence::of(event).with(&values);
        let occurrence = UnitId::from_bits(given.raiser).map_or(occurrence, |raiser| occurrence.by(raiser));
        let left = world.raise(some_unit(unit)?, occurrence)?;
        went_ahead.set(left.is_some())?;
        out.set(named(texts, world.bundle().event_values(event)?, &left.unwrap_or_default()))
    })
}

/// Brings a dead unit back with `life` in its life pool, if that comes to more than 0.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_revive(world: *mut LedgerWorld, unit: LedgerUnit, life: LedgerNumber) -> LedgerResult {
    with_world(world, |world| Ok(world.revive(some_unit(unit)?, Number::from_raw(life))?))
}

/// Ends an ability's cooldown.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_unit_reset_cooldown(
    world: *mut LedgerWorld,
    unit: LedgerUnit,
    ability: LedgerId,
) -> LedgerResult {
    with_world(world, |world| Ok(world.reset_cooldown(some_unit(unit)?, id(ability)?)?))
}
