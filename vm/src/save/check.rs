//! Checks a save against itself, so that restoring it needs no checks. No bundle is involved.
//!
//! - Names are unique, and there is a column for each, as long as there are slots.
//! - Each slot either holds one unit or is free, once; serials are distinct.
//! - Every index is within its list, every reference is to a unit that is there, and every number is in range.
//! - Rows are in rising order, so none comes twice, and the dead have no statuses.

use super::format::{Additions, Contents, Left, Names, Save};
use crate::state::{Beating, NONE, Phase, Slot};
use crate::{Kind, limits, math, world::LAST_TICK};

type Checked = Result<(), String>;

/// Leaves room for more units than a game could ever go on to make.
const LAST_SERIAL: u64 = 1 << 62;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Unlisted,
    Free,
    Alive,
    Dead,
}

fn ensure(holds: bool, problem: &str) -> Checked {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

fn is_stored(value: i64) -> bool {
    math::stored(value) == value
}

fn is_time(left: Left) -> bool {
    let (Left::Ticks(count) | Left::Turns(count)) = left;
    (1..=math::LONGEST).contains(&count)
}

fn is_rising<T: Ord>(keys: impl Iterator<Item = T>) -> bool {
    keys.is_sorted_by(|a, b| a < b)
}

pub(super) fn check(Save { names, contents }: &Save, additions: &Additions) -> Checked {
    check_names(names)?;
    ensure((1..=limits::RATE).contains(&contents.rate), "its rate is out of range")?;
    ensure((0..=LAST_TICK).contains(&contents.clock), "its clock is out of range")?;
    ensure(contents.last_serial <= LAST_SERIAL, "its count of units made is out of range")?;
    ensure(contents.step_limit <= limits::SAVED_STEPS, "its step limit is out of range")?;
    ensure(contents.unit_limit <= limits::UNITS, "its unit limit is out of range")?;
    ensure(additions.work_limit <= Some(limits::SAVED_WORK), "its work limit is out of range")?;
    if let Some(Phase::Every(Beating { serial, after })) = additions.tick {
        let is_named = after.and_then(|after| after.0).is_none_or(|status| usize::from(status) < names.statuses.len());
        ensure(serial <= contents.last_serial && is_named, "its tick stands at no rule")?;
    }
    let checker = Checker { names, contents, is_mid_tick: additions.tick.is_some(), uses: slot_uses(contents)? };
    checker.units()?;
    checker.columns()?;
    checker.statuses()?;
    checker.cooldowns()?;
    checker.facts()
}

fn check_names(names: &Names) -> Checked {
    for (kind, list) in names.by_kind() {
        let most = if matches!(kind, Kind::Stat | Kind::Pool | Kind::Link) { limits::FIELDS } else { limits::NAMES };
        if list.len() > most {
            return Err(format!("it has more than {most} of the kind `{kind}`"));
        }
        let mut sorted: Vec<&String> = list.iter().collect();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(format!("more than one {kind} is named {:?}", pair[0]));
        }
    }
    Ok(())
}

fn slot_uses(contents: &Contents) -> Result<Vec<Use>, String> {
    let slots = contents.generations.len();
    ensure(slots <= limits::UNITS as usize, "it has too many slots")?;
    ensure(contents.units.len() + contents.free.len() == slots, "its units and free slots don't add up to its slots")?;
    let mut uses = vec![Use::Unlisted; slots + 1];
    uses[NONE as usize] = Use::Free;
    let units = contents.units.iter().map(|unit| (unit.slot, if unit.is_dead { Use::Dead } else { Use::Alive }));
    for (slot, used) in units.chain(contents.free.iter().map(|&slot| (slot, Use::Free))) {
        match uses.get_mut(slot as usize) {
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
}

impl Checker<'_> {
    fn is_unit(&self, slot: Slot) -> bool {
        matches!(self.uses.get(slot as usize), Some(Use::Alive | Use::Dead))
    }

    fn is_unit_or_none(&self, slot: Slot) -> bool {
        slot == NONE || self.is_unit(slot)
    }

    fn is_age(&self, age: Option<i64>) -> bool {
        age.is_none_or(|age| (0..=self.contents.clock).contains(&age))
    }

    fn units(&self) -> Checked {
        let units = &self.contents.units;
        ensure(is_rising(units.iter().map(|unit| unit.slot)), "its units are out of order")?;
        let is_coordinate = |value| math::hold(value, math::COORDINATE_LIMIT) == value;
        for unit in units {
            ensure(usize::from(unit.archetype) < self.names.archetypes.len(), "a unit's archetype has no name")?;
            ensure((1..=self.contents.last_serial).contains(&unit.serial), "a unit's serial is out of range")?;
            let is_on_the_map = unit.place.is_none_or(|(x, y)| is_coordinate(x) && is_coordinate(y));
            ensure(is_on_the_map, "a unit's place is out of range")?;
            ensure(self.is_age(unit.age), "a unit's age is out of range")?;
        }
        let mut serials: Vec<u64> = units.iter().map(|unit| unit.serial).collect();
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
        ensure(is_rising(rows.iter().map(|row| (row.unit, row.status))), "its statuses are out of order")?;
        rows.iter().try_for_each(|row| {
            ensure(self.uses.get(row.unit as usize) == Some(&Use::Alive), "a status is on no living unit")?;
            ensure(usize::from(row.status) < self.names.statuses.len(), "a status has no name")?;
            ensure(self.is_unit_or_none(row.source), "a status's source is not a unit")?;
            ensure(row.stacks > 0 && is_stored(row.power), "a status's stacks or power are out of range")?;
            let is_due = self.is_mid_tick && row.left == Some(Left::Ticks(0));
            ensure((is_due || row.left.is_none_or(is_time)) && self.is_age(row.age), "a status's time is out of range")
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
