//! Checks a save against itself, so that restoring it needs no checks. No bundle is involved.
//!
//! - Names are unique, and there is a column for each, as long as there are slots.
//! - Each slot either holds one unit or is free, once; serials are distinct.
//! - Every index is within its list, every reference is to a unit that is there, and every number is in range.
//! - Rows are in rising order, so none comes twice, and the dead have only the statuses that say so.

use super::format::{Beating, Block, Contents, LENT, Left, Names, Pace, Phase, Save, Saved, Thing, Unit};
use crate::format::{Parameter, Type};
use crate::state::{FIRST_THING, NONE, Slot};
use crate::verify::{Checked, check_count, ensure};
use crate::{Kind, limits, math, world::LAST_TICK};

/// Leaves room for more units than a game could ever go on to make.
const LAST_SERIAL: u64 = 1 << 62;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Unlisted,
    Free,
    Alive,
    Dead,
}

fn is_stored(value: i64) -> bool {
    math::stored(value) == value
}

fn is_time(left: Left) -> bool {
    let (Left::Ticks(count) | Left::Turns(count)) = left;
    (1..=math::LONGEST).contains(&count)
}

fn is_on_the_map(place: Option<(i64, i64)>) -> bool {
    place.is_none_or(|(x, y)| [x, y].into_iter().all(|at| math::hold(at, math::COORDINATE_LIMIT) == at))
}

fn is_rising<T: Ord>(keys: impl Iterator<Item = T>) -> bool {
    keys.is_sorted_by(|a, b| a < b)
}

pub(super) fn check(Save { names, contents }: &Save) -> Checked {
    check_names(names)?;
    ensure((1..=limits::RATE).contains(&contents.rate), "its rate is out of range")?;
    ensure((0..=LAST_TICK).contains(&contents.clock), "its clock is out of range")?;
    ensure(contents.last_serial <= LAST_SERIAL, "its count of units made is out of range")?;
    ensure(contents.step_limit <= limits::SAVED_STEPS, "its step limit is out of range")?;
    ensure(contents.unit_limit <= limits::UNITS, "its unit limit is out of range")?;
    ensure(contents.work_limit <= Some(limits::SAVED_WORK), "its work limit is out of range")?;
    if let Some(Phase::Every(Beating { serial, copy, .. })) = contents.tick {
        let is_named = copy.is_none_or(|(status, _)| usize::from(status) < names.statuses.len() || status == LENT);
        ensure(serial <= contents.last_serial && is_named, "its tick stands at no rule")?;
    }
    let things = &contents.things;
    let uses = slot_uses(NONE, contents.generations.len(), &contents.free, contents.units.iter())?;
    let thing_uses =
        slot_uses(FIRST_THING, things.generations.len(), &things.free, things.things.iter().map(|own| &own.unit))?;
    let checker = Checker { names, contents, is_mid_tick: contents.tick.is_some(), uses, thing_uses };
    checker.things()?;
    checker.units()?;
    checker.columns()?;
    checker.statuses()?;
    checker.cooldowns()?;
    checker.waiting()?;
    checker.facts()
}

fn check_names(names: &Names) -> Checked {
    for (kind, list) in names.by_kind() {
        check_count(kind, list.len())?;
        let mut sorted: Vec<&String> = list.iter().collect();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(format!("more than one {kind} is named {:?}", pair[0]));
        }
    }
    ensure(
        names.values.is_empty() || names.values.len() == names.statuses.len(),
        "it doesn't list each status's values",
    )?;
    let mut places: Vec<_> = names.laters.iter().map(|own| (own.kind, &own.owner, own.place)).collect();
    places.sort_unstable();
    ensure(is_rising(places.iter()) && places.iter().all(|own| own.2 < u32::MAX), "two `after`s have one place")
}

/// For a range of slots whose `first` is always empty.
fn slot_uses<'a>(
    first: Slot,
    slots: usize,
    free: &[Slot],
    units: impl ExactSizeIterator<Item = &'a Unit>,
) -> Result<Vec<Use>, String> {
    ensure(slots <= limits::UNITS as usize, "it has too many slots")?;
    ensure(units.len() + free.len() == slots, "its units and free slots don't add up to its slots")?;
    let mut uses = vec![Use::Unlisted; slots + 1];
    uses[0] = Use::Free;
    let units = units.map(|unit| (unit.slot, if unit.is_dead { Use::Dead } else { Use::Alive }));
    for (slot, used) in units.chain(free.iter().map(|&slot| (slot, Use::Free))) {
        match uses.get_mut(slot.wrapping_sub(first) as usize) {
            Some(listed @ Use::Unlisted) => *listed = used,
            _ => return Err(format!("slot {slot} doesn't exist or is listed twice")),
        }
    }
    Ok(uses)
}

struct Checker<'a> {
    names: &'a Names,
    contents: &'a Contents,
    is_mid_tick: bool,
    uses: Vec<Use>,
    thing_uses: Vec<Use>,
}

impl Checker<'_> {
    fn use_of(&self, slot: Slot) -> Option<&Use> {
        slot.checked_sub(FIRST_THING)
            .map_or_else(|| self.uses.get(slot as usize), |row| self.thing_uses.get(row as usize))
    }

    fn things(&self) -> Checked {
        fn are_named<T>(list: &[(u16, T)], names: &[String]) -> bool {
            is_rising(list.iter().map(|own| own.0)) && list.iter().all(|own| usize::from(own.0) < names.len())
        }
        let (names, things) = (self.names, &self.contents.things);
        for Thing { unit, bases, pools, links } in &things.things {
            let are_named =
                are_named(bases, &names.stats) && are_named(pools, &names.pools) && are_named(links, &names.links);
            let fit = bases.iter().all(|own| is_stored(own.1))
                && pools.iter().all(|own| own.1 > 0 && is_stored(own.1))
                && links.iter().all(|own| self.is_unit(own.1));
            ensure(are_named && fit && !unit.is_dead, "a thing's value is out of range")?;
        }
        ensure(things.homes.is_sorted_by_key(|home| (home.owner, home.zone)), "its zones are out of order")?;
        for home in &things.homes {
            ensure(
                home.thing > FIRST_THING && self.is_unit(home.thing) && self.is_unit(home.owner),
                "an owner or its thing is missing",
            )?;
            ensure(home.zone.is_none_or(|zone| usize::from(zone) < names.zones.len()), "a zone has no name")?;
            ensure(self.is_age(home.age), "a thing's age is out of range").and_then(|()| self.paces(&home.paces))?;
        }
        let mut owned: Vec<Slot> = things.homes.iter().map(|home| home.thing).collect();
        owned.sort_unstable();
        ensure(is_rising(owned.iter()), "a thing has two homes")?;
        ensure(things.homes_from_the_top().len() == owned.len(), "a thing owns itself")
    }

    fn is_unit(&self, slot: Slot) -> bool {
        matches!(self.use_of(slot), Some(Use::Alive | Use::Dead))
    }

    fn is_unit_or_none(&self, slot: Slot) -> bool {
        slot == NONE || self.is_unit(slot)
    }

    fn is_age(&self, age: Option<i64>) -> bool {
        age.is_none_or(|age| (0..=self.contents.clock).contains(&age))
    }

    fn units(&self) -> Checked {
        let units = || self.contents.all_units();
        ensure(is_rising(units().map(|unit| unit.slot)), "its units are out of order")?;
        for unit in units() {
            ensure(usize::from(unit.archetype) < self.names.archetypes.len(), "a unit's archetype has no name")?;
            ensure((1..=self.contents.last_serial).contains(&unit.serial), "a unit's serial is out of range")?;
            self.paces(&unit.paces)?;
            ensure(is_on_the_map(unit.place), "a unit's place is out of range")?;
            ensure(self.is_age(unit.age), "a unit's age is out of range")?;
        }
        let mut serials: Vec<u64> = units().map(|unit| unit.serial).collect();
        serials.sort_unstable();
        ensure(is_rising(serials.iter()), "two units have the same serial")
    }

    fn columns(&self) -> Checked {
        let (names, contents) = (self.names, self.contents);
        self.column(Kind::Stat, &names.stats, &contents.bases, |base| base.is_none_or(is_stored))?;
        self.column(Kind::Pool, &names.pools, &contents.pools, |amount| amount >= 0 && is_stored(amount))?;
        self.column(Kind::Link, &names.links, &contents.links, |to| self.is_unit_or_none(to))
    }

    fn column<T: Copy + Default + PartialEq>(
        &self,
        kind: Kind,
        names: &[String],
        columns: &[Vec<T>],
        is_valid: impl Fn(T) -> bool,
    ) -> Checked {
        if columns.len() != names.len() || columns.iter().any(|column| column.len() != self.uses.len() - 1) {
            return Err(format!("it doesn't have a value for each {kind} and slot"));
        }
        for (name, column) in names.iter().zip(columns) {
            let fits = |(&value, &used)| if used == Use::Free { value == T::default() } else { is_valid(value) };
            if !column.iter().zip(&self.uses[1..]).all(fits) {
                return Err(format!("a value of {kind} {name:?} is out of range"));
            }
        }
        Ok(())
    }

    fn statuses(&self) -> Checked {
        let rows = &self.contents.statuses;
        ensure(is_rising(rows.iter().map(|row| (row.unit, row.status, row.place))), "its statuses are out of order")?;
        rows.iter().try_for_each(|row| {
            let holder = if row.is_on_the_dead { Use::Dead } else { Use::Alive };
            ensure(self.use_of(row.unit) == Some(&holder), "a status is on no living unit")?;
            ensure((row.place as usize) < rows.len(), "a copy's place is out of range")?;
            ensure(!row.is_source_gone || row.source == NONE, "a status's source is both there and gone")?;
            let declared = self.names.values.get(usize::from(row.status));
            self.values(declared.map_or(&[], Vec::as_slice), &row.values, math::STORED_LIMIT)?;
            self.paces(&row.paces)?;
            row.block.iter().try_for_each(|block| self.block(block))?;
            ensure(usize::from(row.status) < self.names.statuses.len(), "a status has no name")?;
            ensure(self.is_unit_or_none(row.source), "a status's source is not a unit")?;
            ensure(row.stacks > 0 && is_stored(row.power), "a status's stacks or power are out of range")?;
            ensure(
                row.left.is_none_or(|left| self.is_due_or_later(left)) && self.is_age(row.age),
                "a status's time is out of range",
            )
        })
    }

    fn is_due_or_later(&self, left: Left) -> bool {
        is_time(left) || self.is_mid_tick && left == Left::Ticks(0)
    }

    fn values(&self, declared: &[Parameter], values: &[Saved], limit: i64) -> Checked {
        let fits = |(own, &value): (&Parameter, &Saved)| match (own.kind, value) {
            (Type::Number, Saved::Number(number)) => math::hold(number, limit) == number,
            (Type::Condition, Saved::Condition(_)) => true,
            (Type::Unit, Saved::Unit(unit)) => self.is_unit_or_none(unit),
            (Type::Place, Saved::Place(place)) => is_on_the_map(place),
            _ => false,
        };
        ensure(declared.len() == values.len() && declared.iter().zip(values).all(fits), "a value doesn't fit its name")
    }

    fn paces(&self, paces: &[Pace]) -> Checked {
        let fits = |pace: &Pace| self.is_due_or_later(Left::Ticks(pace.left)) && (0..math::ONE).contains(&pace.late);
        ensure(is_rising(paces.iter().map(|pace| pace.every)) && paces.iter().all(fits), "a pace is out of range")
    }

    fn block(&self, block: &Block) -> Checked {
        let later = self.names.laters.get(block.later as usize).ok_or("a waiting block is of no `after`")?;
        self.values(&later.names, &block.values, math::RESULT_LIMIT)
    }

    fn waiting(&self) -> Checked {
        self.contents.waiting.iter().try_for_each(|row| {
            ensure(self.is_unit(row.holder), "a waiting block's holder is not a unit")?;
            ensure(self.is_due_or_later(row.left), "a waiting block's time is out of range")?;
            self.block(&row.block)
        })
    }

    fn cooldowns(&self) -> Checked {
        let rows = &self.contents.cooldowns;
        ensure(is_rising(rows.iter().map(|row| (row.unit, row.ability))), "its cooldowns are out of order")?;
        rows.iter().try_for_each(|row| {
            ensure(self.is_unit(row.unit), "a cooldown is on no unit")?;
            ensure(usize::from(row.ability) < self.names.abilities.len(), "a cooldown's ability has no name")?;
            ensure(is_time(row.left), "a cooldown's time is out of range")
        })
    }

    fn facts(&self) -> Checked {
        ensure(self.contents.facts.len() == self.names.facts.len(), "it doesn't have answers for each fact")?;
        self.contents.facts.iter().try_for_each(|fact| {
            ensure(is_rising(fact.pairs.iter().map(|&(pair, _)| pair)), "a fact's answers are out of order")?;
            let is_pair =
                |(from, to)| (from, to) != (NONE, NONE) && self.is_unit_or_none(from) && self.is_unit_or_none(to);
            ensure(fact.pairs.iter().all(|&(pair, _)| is_pair(pair)), "a fact's answer is about no unit")?;
            let in_range = is_stored(fact.usual) && fact.pairs.iter().all(|&(_, answer)| is_stored(answer));
            ensure(in_range, "a fact's answer is out of range")
        })
    }
}
