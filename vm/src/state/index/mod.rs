//! Indexes of units, so that a query or an event costs what it finds and not what exists. None changes a result.
//!
//! The *roll* has every unit by its side, in unit order. A *crowd* has some of the living by their places: those that
//! queries list, or one group of watchers. So that a search can pass a whole side by, a crowd is a set for each of a few
//! *camps*. A side has a camp to itself unless there are more sides than camps.

mod nearest;
mod trie;

pub(crate) use nearest::Nearest;
use trie::{Branch, EMPTY, Key, Node, Tries};

use super::paged::Paged;
use super::selection::{Area, Selection};
use super::unit::{NONE, Slot};
use crate::link::{Indexing, MOST_GROUPS, cost};
use crate::{format::Relation, hashing::QuickMap, math, types::set_bits};

const CAMPS: usize = 9;
/// The camp of the units that have no side.
const SIDELESS: usize = CAMPS - 1;

/// Which part of the roll a unit is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// Queries find it.
    Listed,
    /// It is alive with nothing in its life pool, as a side is.
    Hollow,
    Dead,
}

impl Standing {
    /// The crowd that has the places of such units, after the watchers' groups.
    pub fn crowd(self) -> usize {
        MOST_GROUPS + self as usize
    }
}

/// What the indexes hold of a unit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Entry {
    pub place: i64,
    pub side: Slot,
    /// A bit for each crowd that it is in.
    pub crowds: u64,
    /// `None` if it isn't in the roll.
    pub standing: Option<Standing>,
}

impl Entry {
    fn is_in_camp(&self) -> bool {
        self.crowds != 0 || self.standing == Some(Standing::Listed)
    }

    fn roll_key(&self, serial: u64) -> Key {
        Key { x: self.side, y: 0, serial }
    }

    /// A crowd that nothing looks for by place has all its units at one, so moving costs it nothing.
    fn crowd_key(&self, is_placed: bool, serial: u64) -> Key {
        let [x, y] = if is_placed { coordinates(self.place).map(|at| at as u32) } else { [0; 2] };
        Key { x, y, serial }
    }
}

/// A place, moved so that no coordinate is negative. Few levels then part a map that is around the origin.
fn coordinates(place: i64) -> [i64; 2] {
    const ORIGIN: i64 = 0x5555_5555;
    [math::x_of(place), place >> 32].map(|at| (at + ORIGIN).max(0))
}

#[derive(Clone, Copy, Default)]
struct Side {
    camp: usize,
    /// How many of its units are in that camp, and how many queries list.
    in_camp: u32,
    listed: u32,
}

#[derive(Clone, Copy, Default)]
struct Camp {
    sides: u32,
    /// The slots of its sides, each toggled in: the side itself if there is only one.
    side: Slot,
    units: u32,
}

#[derive(Clone, Copy, Default)]
struct Crowd {
    sets: [Node; CAMPS],
    /// A bit for each set that isn't empty.
    camps: u16,
    size: u32,
}

/// The parts that are copied as they are.
#[derive(Clone, Copy, Default)]
struct Totals {
    roll: [Node; 3],
    camps: [Camp; CAMPS],
    /// How many units queries list, and how many of those have a side.
    listed: u32,
    listed_with_side: u32,
    /// A bit for each crowd that isn't empty.
    occupied: u64,
}

#[derive(Default)]
pub(super) struct Index {
    /// By slot, as far as the last that has been in an index.
    entries: Paged<Entry>,
    sides: QuickMap<Slot, Side>,
    /// As far as the last that has had a unit.
    crowds: Vec<Crowd>,
    /// A bit for each crowd that is kept by place.
    placed: u64,
    tries: Tries,
    totals: Totals,
}

impl Index {
    pub fn new(indexing: &Indexing) -> Self {
        let ranged = (0..).zip(&indexing.groups).filter(|(_, group)| group.within.is_some());
        Self { placed: ranged.fold(!0 << MOST_GROUPS, |bits, (number, _)| bits | 1 << number), ..Self::default() }
    }

    pub fn copy_from(&mut self, other: &Self) {
        if !(self.entries.is_empty() && other.entries.is_empty()) {
            self.entries.copy_from(&other.entries);
            self.sides.clone_from(&other.sides);
            self.crowds.clone_from(&other.crowds);
            self.tries.copy_from(&other.tries);
            self.totals = other.totals;
        }
    }

    /// A bit for each crowd that isn't empty.
    pub fn occupied(&self) -> u64 {
        self.totals.occupied
    }

    pub fn crowd_size(&self, crowd: usize) -> u32 {
        self.crowds[crowd].size
    }

    pub fn update(&mut self, unit: Slot, entry: Entry, serials: &[u64]) {
        let entry = if entry.crowds == 0 && entry.standing.is_none() { Entry::default() } else { entry };
        let old = self.entries.get(unit as usize).copied().unwrap_or_default();
        if old != entry {
            (self.entries.len()..=unit as usize).for_each(|_| _ = self.entries.push(Entry::default()));
            let sides = self.sides.len();
            self.leave(old, serials[unit as usize]);
            self.entries[unit as usize] = entry;
            self.enter(unit, entry, serials);
            if sides > SIDELESS {
                self.fill_empty_camp(serials);
            }
        }
    }

    /// Moves the smallest side that shares a camp to one that is empty, if there are both.
    fn fill_empty_camp(&mut self, serials: &[u64]) {
        let camps = &self.totals.camps[..SIDELESS];
        if camps.iter().all(|camp| camp.sides > 0) {
            return;
        }
        let sharing = self.sides.iter().filter(|(_, side)| self.totals.camps[side.camp].sides > 1);
        let Some((&side, &Side { camp, .. })) = sharing.min_by_key(|&(&slot, side)| (side.in_camp, slot)) else {
            return;
        };
        let mut units = Vec::new();
        self.visit_roll(Standing::Listed, Relation::Ally, side, &mut |unit| units.push(unit));
        self.crowds
            .iter()
            .for_each(|crowd| _ = self.tries.walk(crowd.sets[camp], &|_| !0, &mut |unit| units.push(unit)));
        units.retain(|&unit| self.entries[unit as usize].side == side);
        units.sort_unstable();
        units.dedup();
        units.iter().for_each(|&unit| self.leave(self.entries[unit as usize], serials[unit as usize]));
        units.iter().for_each(|&unit| self.enter(unit, self.entries[unit as usize], serials));
    }

    /// The [work](cost) of a search that took these `looks` among so many `units`.
    ///
    /// It must follow from the world's state alone, or a loaded copy could run out where the original doesn't. Looks do
    /// while each side has a camp to itself. Which sides share one depends on the past, so then it goes by the units.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn work_of(&self, looks: u32, units: u32) -> i64 {
        const UNITS_IN_WORK: u32 = 32;
        let is_shared = self.sides.len() > SIDELESS && self.totals.camps.iter().any(|camp| camp.sides > 1);
        if is_shared { (units / UNITS_IN_WORK).into() } else { cost::LOOK * i64::from(looks) }
    }

    pub fn relocate(&mut self, unit: Slot, place: i64, serials: &[u64]) {
        if self.entries.get(unit as usize).is_some_and(|entry| entry.crowds & self.placed != 0) {
            let entry = &mut self.entries[unit as usize];
            let (old, serial) = (std::mem::replace(entry, Entry { place, ..*entry }), serials[unit as usize]);
            let keys = [old.crowd_key(true, serial), entry.crowd_key(true, serial)];
            if !self.tries.absorbs(unit, keys) {
                self.move_in_crowds(unit, keys, serials);
            }
        }
    }

    #[inline(never)]
    fn move_in_crowds(&mut self, unit: Slot, keys: [Key; 2], serials: &[u64]) {
        let Entry { side, crowds, .. } = self.entries[unit as usize];
        let camp = self.sides[&side].camp;
        let key_of = |unit: Slot| self.entries[unit as usize].crowd_key(true, serials[unit as usize]);
        for crowd in set_bits(crowds & self.placed) {
            let set = &mut self.crowds[crowd as usize].sets[camp];
            *set = self.tries.rekey(*set, unit, keys, &key_of);
        }
    }

    fn enter(&mut self, unit: Slot, entry: Entry, serials: &[u64]) {
        let Self { entries, sides, crowds, placed, tries, totals } = self;
        let serial = serials[unit as usize];
        if let Some(standing) = entry.standing {
            let key_of = |unit: Slot| entries[unit as usize].roll_key(serials[unit as usize]);
            let set = &mut totals.roll[standing as usize];
            *set = tries.insert(*set, unit, entry.roll_key(serial), &key_of);
        }
        if !entry.is_in_camp() {
            return;
        }
        let side = sides.entry(entry.side).or_insert_with(|| {
            let emptiest = (0..SIDELESS).min_by_key(|&camp| totals.camps[camp].units);
            let camp = emptiest.filter(|_| entry.side != NONE).unwrap_or(SIDELESS);
            totals.camps[camp].sides += 1;
            totals.camps[camp].side ^= entry.side;
            Side { camp, ..Side::default() }
        });
        let listed = u32::from(entry.standing == Some(Standing::Listed));
        (side.in_camp, side.listed) = (side.in_camp + 1, side.listed + listed);
        totals.camps[side.camp].units += 1;
        totals.listed += listed;
        totals.listed_with_side += listed & u32::from(entry.side != NONE);
        totals.occupied |= entry.crowds;
        for number in set_bits(entry.crowds) {
            crowds.resize(crowds.len().max(number as usize + 1), Crowd::default());
            let (crowd, is_placed) = (&mut crowds[number as usize], *placed >> number & 1 != 0);
            let key_of = |unit: Slot| entries[unit as usize].crowd_key(is_placed, serials[unit as usize]);
            crowd.sets[side.camp] = tries.insert(crowd.sets[side.camp], unit, key_of(unit), &key_of);
            (crowd.camps, crowd.size) = (crowd.camps | 1 << side.camp, crowd.size + 1);
        }
    }

    fn leave(&mut self, entry: Entry, serial: u64) {
        let Self { sides, crowds, placed, tries, totals, .. } = self;
        if let Some(standing) = entry.standing {
            let set = &mut totals.roll[standing as usize];
            *set = tries.remove(*set, entry.roll_key(serial));
        }
        let Some(side) = sides.get_mut(&entry.side).filter(|_| entry.is_in_camp()) else { return };
        let (camp, listed) = (side.camp, u32::from(entry.standing == Some(Standing::Listed)));
        (side.in_camp, side.listed) = (side.in_camp - 1, side.listed - listed);
        if side.in_camp == 0 {
            sides.remove(&entry.side);
            totals.camps[camp].sides -= 1;
            totals.camps[camp].side ^= entry.side;
        }
        totals.camps[camp].units -= 1;
        totals.listed -= listed;
        totals.listed_with_side -= listed & u32::from(entry.side != NONE);
        for number in set_bits(entry.crowds) {
            let crowd = &mut crowds[number as usize];
            crowd.sets[camp] = tries.remove(crowd.sets[camp], entry.crowd_key(*placed >> number & 1 != 0, serial));
            crowd.camps &= !(u16::from(crowd.sets[camp] == EMPTY) << camp);
            crowd.size -= 1;
            totals.occupied &= !(u64::from(crowd.size == 0) << number);
        }
    }

    /// How many units a query with no `within` lists.
    pub fn count(&self, relation: Relation, side: Slot) -> u32 {
        let allies = || self.sides.get(&side).map_or(0, |side| side.listed);
        match relation {
            Relation::Any => self.totals.listed,
            _ if side == NONE => 0,
            Relation::Ally => allies(),
            Relation::Enemy => self.totals.listed_with_side - allies(),
        }
    }

    /// Visits those in a part of the roll that are so related to a side, and perhaps a few others. Each side's come in
    /// unit order.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn visit_roll(&self, standing: Standing, relation: Relation, side: Slot, visit: &mut impl FnMut(Slot)) {
        let own = [side.into(), 0];
        let chosen = |branch: &Branch| match (relation, branch.square()) {
            (_, None) => u16::from(relation.holds(side, branch.key.x)).wrapping_neg(),
            (Relation::Ally, Some(_)) => branch.overlapping(own, own),
            (_, Some(_)) => !0,
        };
        self.tries.walk(self.totals.roll[standing as usize], &chosen, visit);
    }

    /// The sets of a crowd that may have units so related to a side, each after its camp.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn sets(&self, crowd: usize, relation: Relation, side: Slot) -> impl Iterator<Item = (usize, Node)> {
        let own = || self.sides.get(&side).map(|side| side.camp);
        let is_sole = |&camp: &usize| self.totals.camps[camp].sides == 1;
        let camps = match relation {
            Relation::Any => !0,
            _ if side == NONE => 0,
            Relation::Ally => own().map_or(0, |camp| 1 << camp),
            Relation::Enemy => !(1 << SIDELESS | own().filter(is_sole).map_or(0, |camp| 1 << camp)),
        };
        let occupied = self.crowds.get(crowd).map_or(0, |crowd| crowd.camps);
        set_bits((occupied & camps).into()).map(move |camp| (camp as usize, self.crowds[crowd].sets[camp as usize]))
    }

    /// Visits at least the selected units of a crowd. An area needs the crowd to be kept by place, and a `within` below
    /// [`math::FAR`]. It says how many looks it took.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn visit_crowd(&self, crowd: usize, selection: Selection, mut visit: impl FnMut(Slot)) -> u32 {
        // No metric gives less than the difference along one axis, so a square covers them all.
        let square = match selection.area {
            Some(Area { around, within }) if around == math::NO_PLACE || within < 0 => return 0,
            area => area.map(|area| [-area.within, area.within].map(|by| coordinates(area.around).map(|at| at + by))),
        };
        let (chosen, mut looks) = (|own: &Branch| square.map_or(!0, |[least, most]| own.overlapping(least, most)), 0);
        for (_, set) in self.sets(crowd, selection.relation, selection.side) {
            looks += self.tries.walk(set, &chosen, &mut visit);
        }
        looks
    }
}
