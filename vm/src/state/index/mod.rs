//! Indexes of units, so that a query or an event costs what it finds and not what exists. None changes a result.
//!
//! One set has every unit by its side, in unit order. A *layer* has some of the living by their places: those that
//! queries list, or one group of watchers. So that a search can pass a whole side by, a layer is a set for each of a few
//! *buckets*. A side has a bucket to itself unless there are more sides than buckets.

mod nearest;
mod trie;

pub(crate) use nearest::Nearest;
use trie::{Branch, EMPTY, Key, Node, Tries};

use super::paged::Paged;
use super::selection::{Area, Selection};
use super::unit::{NONE, Slot};
use crate::link::{Indexing, MOST_GROUPS, cost};
use crate::{format::Relation, hashing::QuickMap, math, types::set_bits};

const BUCKETS: usize = 9;
/// The bucket of the units that have no side.
const SIDELESS: usize = BUCKETS - 1;

/// Which part of the set by side a unit is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// Queries find it.
    Listed,
    /// It is alive with nothing in its life pool, as a side is.
    Lifeless,
    Dead,
}

impl Standing {
    /// The layer that has the places of such units, after the watchers' groups.
    pub fn layer(self) -> usize {
        MOST_GROUPS + self as usize
    }
}

/// What the indexes hold of a unit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Entry {
    pub place: i64,
    pub side: Slot,
    /// A bit for each layer that it is in.
    pub layers: u64,
    /// `None` if it isn't in the set by side.
    pub standing: Option<Standing>,
}

impl Entry {
    fn is_in_bucket(&self) -> bool {
        self.layers != 0 || self.standing == Some(Standing::Listed)
    }

    fn side_key(&self, serial: u64) -> Key {
        Key { x: self.side, y: 0, serial }
    }

    /// A layer that nothing looks for by place has all its units at one, so moving costs it nothing.
    fn layer_key(&self, is_placed: bool, serial: u64) -> Key {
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
    bucket: usize,
    /// How many of its units are in that bucket, and how many queries list.
    in_bucket: u32,
    listed: u32,
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    sides: u32,
    /// The slots of its sides, each toggled in: the side itself if there is only one.
    side: Slot,
    units: u32,
}

#[derive(Clone, Copy, Default)]
struct Layer {
    sets: [Node; BUCKETS],
    /// A bit for each set that isn't empty.
    buckets: u16,
    size: u32,
}

/// The parts that are copied as they are.
#[derive(Clone, Copy, Default)]
struct Totals {
    by_side: [Node; 3],
    buckets: [Bucket; BUCKETS],
    /// How many units queries list, and how many of those have a side.
    listed: u32,
    listed_with_side: u32,
    /// A bit for each layer that isn't empty.
    occupied: u64,
}

#[derive(Default)]
pub(super) struct Index {
    /// By slot, as far as the last that has been in an index.
    entries: Paged<Entry>,
    sides: QuickMap<Slot, Side>,
    /// As far as the last that has had a unit.
    layers: Vec<Layer>,
    /// A bit for each layer that is kept by place.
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
            self.layers.clone_from(&other.layers);
            self.tries.copy_from(&other.tries);
            self.totals = other.totals;
        }
    }

    /// A bit for each layer that isn't empty.
    pub fn occupied(&self) -> u64 {
        self.totals.occupied
    }

    pub fn crowd_size(&self, layer: usize) -> u32 {
        self.layers[layer].size
    }

    pub fn update(&mut self, unit: Slot, entry: Entry, serials: &[u64]) {
        let entry = if entry.layers == 0 && entry.standing.is_none() { Entry::default() } else { entry };
        let old = self.entries.get(unit as usize).copied().unwrap_or_default();
        if old != entry {
            (self.entries.len()..=unit as usize).for_each(|_| _ = self.entries.push(Entry::default()));
            let sides = self.sides.len();
            self.leave(old, serials[unit as usize]);
            self.entries[unit as usize] = entry;
            self.enter(unit, entry, serials);
            if sides > SIDELESS {
                self.fill_empty_bucket(serials);
            }
        }
    }

    /// Moves the smallest side that shares a bucket to one that is empty, if there are both.
    fn fill_empty_bucket(&mut self, serials: &[u64]) {
        let buckets = &self.totals.buckets[..SIDELESS];
        if buckets.iter().all(|bucket| bucket.sides > 0) {
            return;
        }
        let sharing = self.sides.iter().filter(|(_, side)| self.totals.buckets[side.bucket].sides > 1);
        let Some((&side, &Side { bucket, .. })) = sharing.min_by_key(|&(&slot, side)| (side.in_bucket, slot)) else {
            return;
        };
        let mut units = Vec::new();
        self.visit_by_side(Standing::Listed, Relation::Ally, side, &mut |unit| units.push(unit));
        self.layers
            .iter()
            .for_each(|layer| _ = self.tries.walk(layer.sets[bucket], &|_| !0, &mut |unit| units.push(unit)));
        units.retain(|&unit| self.entries[unit as usize].side == side);
        units.sort_unstable();
        units.dedup();
        units.iter().for_each(|&unit| self.leave(self.entries[unit as usize], serials[unit as usize]));
        units.iter().for_each(|&unit| self.enter(unit, self.entries[unit as usize], serials));
    }

    /// The [work](cost) of a search that took these `looks` among so many `units`.
    ///
    /// It must follow from the world's state alone, or a loaded copy could run out where the original doesn't. Looks do
    /// while each side has a bucket to itself. Which sides share one depends on the past, so then it goes by the units.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn work_of(&self, looks: u32, units: u32) -> i64 {
        const UNITS_IN_WORK: u32 = 32;
        let is_shared = self.sides.len() > SIDELESS && self.totals.buckets.iter().any(|bucket| bucket.sides > 1);
        if is_shared { (units / UNITS_IN_WORK).into() } else { cost::LOOK * i64::from(looks) }
    }

    pub fn relocate(&mut self, unit: Slot, place: i64, serials: &[u64]) {
        if self.entries.get(unit as usize).is_some_and(|entry| entry.layers & self.placed != 0) {
            let entry = &mut self.entries[unit as usize];
            let (old, serial) = (std::mem::replace(entry, Entry { place, ..*entry }), serials[unit as usize]);
            let keys = [old.layer_key(true, serial), entry.layer_key(true, serial)];
            if !self.tries.absorbs(unit, keys) {
                self.move_in_layers(unit, keys, serials);
            }
        }
    }

    #[inline(never)]
    fn move_in_layers(&mut self, unit: Slot, keys: [Key; 2], serials: &[u64]) {
        let Entry { side, layers, .. } = self.entries[unit as usize];
        let bucket = self.sides[&side].bucket;
        let key_of = |unit: Slot| self.entries[unit as usize].layer_key(true, serials[unit as usize]);
        for layer in set_bits(layers & self.placed) {
            let set = &mut self.layers[layer as usize].sets[bucket];
            *set = self.tries.rekey(*set, unit, keys, &key_of);
        }
    }

    fn enter(&mut self, unit: Slot, entry: Entry, serials: &[u64]) {
        let Self { entries, sides, layers, placed, tries, totals } = self;
        let serial = serials[unit as usize];
        if let Some(standing) = entry.standing {
            let key_of = |unit: Slot| entries[unit as usize].side_key(serials[unit as usize]);
            let set = &mut totals.by_side[standing as usize];
            *set = tries.insert(*set, unit, entry.side_key(serial), &key_of);
        }
        if !entry.is_in_bucket() {
            return;
        }
        let side = sides.entry(entry.side).or_insert_with(|| {
            let emptiest = (0..SIDELESS).min_by_key(|&bucket| totals.buckets[bucket].units);
            let bucket = emptiest.filter(|_| entry.side != NONE).unwrap_or(SIDELESS);
            totals.buckets[bucket].sides += 1;
            totals.buckets[bucket].side ^= entry.side;
            Side { bucket, ..Side::default() }
        });
        let listed = u32::from(entry.standing == Some(Standing::Listed));
        (side.in_bucket, side.listed) = (side.in_bucket + 1, side.listed + listed);
        totals.buckets[side.bucket].units += 1;
        totals.listed += listed;
        totals.listed_with_side += listed & u32::from(entry.side != NONE);
        totals.occupied |= entry.layers;
        for number in set_bits(entry.layers) {
            layers.resize(layers.len().max(number as usize + 1), Layer::default());
            let (layer, is_placed) = (&mut layers[number as usize], *placed >> number & 1 != 0);
            let key_of = |unit: Slot| entries[unit as usize].layer_key(is_placed, serials[unit as usize]);
            layer.sets[side.bucket] = tries.insert(layer.sets[side.bucket], unit, key_of(unit), &key_of);
            (layer.buckets, layer.size) = (layer.buckets | 1 << side.bucket, layer.size + 1);
        }
    }

    fn leave(&mut self, entry: Entry, serial: u64) {
        let Self { sides, layers, placed, tries, totals, .. } = self;
        if let Some(standing) = entry.standing {
            let set = &mut totals.by_side[standing as usize];
            *set = tries.remove(*set, entry.side_key(serial));
        }
        let Some(side) = sides.get_mut(&entry.side).filter(|_| entry.is_in_bucket()) else { return };
        let (bucket, listed) = (side.bucket, u32::from(entry.standing == Some(Standing::Listed)));
        (side.in_bucket, side.listed) = (side.in_bucket - 1, side.listed - listed);
        if side.in_bucket == 0 {
            sides.remove(&entry.side);
            totals.buckets[bucket].sides -= 1;
            totals.buckets[bucket].side ^= entry.side;
        }
        totals.buckets[bucket].units -= 1;
        totals.listed -= listed;
        totals.listed_with_side -= listed & u32::from(entry.side != NONE);
        for number in set_bits(entry.layers) {
            let layer = &mut layers[number as usize];
            layer.sets[bucket] = tries.remove(layer.sets[bucket], entry.layer_key(*placed >> number & 1 != 0, serial));
            layer.buckets &= !(u16::from(layer.sets[bucket] == EMPTY) << bucket);
            layer.size -= 1;
            totals.occupied &= !(u64::from(layer.size == 0) << number);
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

    /// Visits those in a part of the set by side that are so related to a side, and perhaps a few others. Each side's come in
    /// unit order.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn visit_by_side(&self, standing: Standing, relation: Relation, side: Slot, visit: &mut impl FnMut(Slot)) {
        let own = [side.into(), 0];
        let chosen = |branch: &Branch| match (relation, branch.square()) {
            (_, None) => u16::from(relation.holds(side, branch.key.x)).wrapping_neg(),
            (Relation::Ally, Some(_)) => branch.overlapping(own, own),
            (_, Some(_)) => !0,
        };
        self.tries.walk(self.totals.by_side[standing as usize], &chosen, visit);
    }

    /// The sets of a layer that may have units so related to a side, each after its bucket.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn sets(&self, layer: usize, relation: Relation, side: Slot) -> impl Iterator<Item = (usize, Node)> {
        let own = || self.sides.get(&side).map(|side| side.bucket);
        let is_sole = |&bucket: &usize| self.totals.buckets[bucket].sides == 1;
        let buckets = match relation {
            Relation::Any => !0,
            _ if side == NONE => 0,
            Relation::Ally => own().map_or(0, |bucket| 1 << bucket),
            Relation::Enemy => !(1 << SIDELESS | own().filter(is_sole).map_or(0, |bucket| 1 << bucket)),
        };
        let occupied = self.layers.get(layer).map_or(0, |layer| layer.buckets);
        set_bits((occupied & buckets).into())
            .map(move |bucket| (bucket as usize, self.layers[layer].sets[bucket as usize]))
    }

    /// Visits at least the selected units of a layer. An area needs the layer to be kept by place, and a `within` below
    /// [`math::FAR`]. It says how many looks it took.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn visit_layer(&self, layer: usize, selection: Selection, mut visit: impl FnMut(Slot)) -> u32 {
        // No metric gives less than the difference along one axis, so a square covers them all.
        let square = match selection.area {
            Some(Area { around, within }) if around == math::NO_PLACE || within < 0 => return 0,
            area => area.map(|area| [-area.within, area.within].map(|by| coordinates(area.around).map(|at| at + by))),
        };
        let (chosen, mut looks) = (|own: &Branch| square.map_or(!0, |[least, most]| own.overlapping(least, most)), 0);
        for (_, set) in self.sets(layer, selection.relation, selection.side) {
            looks += self.tries.walk(set, &chosen, &mut visit);
        }
        looks
    }
}
