//! Sets of units, as Patricia tries that branch sixteen ways.
//!
//! A key is a point and a serial. The upper levels each split a square into four by four, as a quadtree would, and the
//! lower ones split the units at one point by their serials. A level at which no two keys part has no branch. So a change
//! costs a few steps whatever the set's size or past, there is no cell size to tune, and nothing is ever rebuilt.

use crate::state::paged::Paged;
use crate::state::unit::{NONE, Slot};
use crate::types::set_bits;

/// A set: [`EMPTY`], a unit's slot, or a branch's index with [`BRANCH`].
pub(super) type Node = u32;
pub(super) const EMPTY: Node = NONE;
const BRANCH: Node = 1 << 31;

/// The levels below this one are a serial's digits.
const FIRST_SQUARE: u8 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key {
    pub x: u32,
    pub y: u32,
    pub serial: u64,
}

impl Key {
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn digit(self, level: u8) -> usize {
        match level.checked_sub(FIRST_SQUARE) {
            Some(square) => ((self.x >> (2 * square) & 3) | (self.y >> (2 * square) & 3) << 2) as usize,
            None => (self.serial >> (4 * level) & 15) as usize,
        }
    }

    /// The highest level at which the two differ, or 0.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn parting(self, other: Self) -> u8 {
        match ((self.x ^ other.x) | (self.y ^ other.y)).checked_ilog2() {
            Some(bit) => FIRST_SQUARE + bit as u8 / 2,
            None => (self.serial ^ other.serial).checked_ilog2().unwrap_or(0) as u8 / 4,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub children: [Node; 16],
    /// Above `level`, the key of every unit in it is as this one.
    pub key: Key,
    /// A bit for each child that isn't empty. There are at least two.
    pub occupied: u16,
    level: u8,
}

impl Branch {
    /// Its square's least `x` and `y`, and the logarithm of a child's width; `None` if its units are all at one point.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn square(&self) -> Option<([i64; 2], u32)> {
        let shift = 2 * u32::from(self.level.checked_sub(FIRST_SQUARE)?);
        Some(([self.key.x, self.key.y].map(|at| i64::from(at) & !0 << (shift + 2)), shift))
    }

    /// A bit for each child that may have units from `least` to `most`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn overlapping(&self, least: [i64; 2], most: [i64; 2]) -> u16 {
        let ([x, y], shift) = self.square().unwrap_or(([self.key.x.into(), self.key.y.into()], 0));
        let span = |least: i64, most: i64, start: i64| {
            let (first, end) = (((least - start) >> shift).clamp(0, 4), (((most - start) >> shift) + 1).clamp(0, 4));
            (first as u32, end as u32)
        };
        let ((left, right), (top, bottom)) = (span(least[0], most[0], x), span(least[1], most[1], y));
        let cells = (((1u32 << right) - (1 << left)) * 0x1111) & ((1 << (4 * bottom)) - (1 << (4 * top)));
        if self.level >= FIRST_SQUARE { cells as u16 } else { (cells as u16 & 1).wrapping_neg() }
    }
}

/// The branches of any number of sets.
#[derive(Default)]
pub(super) struct Tries {
    branches: Paged<Branch>,
    /// The first branch that isn't in use. Its first child is the next.
    free: Node,
    /// By slot, for some that have moved: no branch that holds the unit is below this level.
    floors: Vec<u8>,
}

impl Tries {
    pub fn copy_from(&mut self, other: &Self) {
        self.branches.copy_from(&other.branches);
        self.free = other.free;
        self.floors.clear();
    }

    /// `None` for a single unit, and for the empty set.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn branch(&self, node: Node) -> Option<&Branch> {
        (node & BRANCH != 0).then(|| &self.branches[(node ^ BRANCH) as usize])
    }

    fn branch_mut(&mut self, node: Node) -> &mut Branch {
        &mut self.branches[(node ^ BRANCH) as usize]
    }

    /// Gives the set with a unit added. `key_of` gives the key of one that is in it.
    pub fn insert(&mut self, set: Node, unit: Slot, key: Key, key_of: &impl Fn(Slot) -> Key) -> Node {
        self.forget_floor(unit);
        if set == EMPTY {
            return unit;
        }
        let other = match self.branch(set) {
            Some(branch) if key.parting(branch.key) <= branch.level => {
                let digit = key.digit(branch.level);
                let child = self.insert(branch.children[digit], unit, key, key_of);
                let branch = self.branch_mut(set);
                (branch.children[digit], branch.occupied) = (child, branch.occupied | 1 << digit);
                return set;
            }
            Some(branch) => branch.key,
            None => {
                self.forget_floor(set);
                key_of(set)
            }
        };
        let mut branch = Branch { children: [EMPTY; 16], key, occupied: 0, level: key.parting(other) };
        for (child, digit) in [(unit, key.digit(branch.level)), (set, other.digit(branch.level))] {
            (branch.children[digit], branch.occupied) = (child, branch.occupied | 1 << digit);
        }
        if self.free == EMPTY {
            return self.branches.push(branch) as Node | BRANCH;
        }
        let node = self.free;
        self.free = std::mem::replace(self.branch_mut(node), branch).children[0];
        node
    }

    /// Gives the set without the unit of this key, which must be in it.
    pub fn remove(&mut self, set: Node, key: Key) -> Node {
        let Some(branch) = self.branch(set) else { return EMPTY };
        let digit = key.digit(branch.level);
        let (child, free) = (self.remove(branch.children[digit], key), self.free);
        let branch = self.branch_mut(set);
        branch.children[digit] = child;
        branch.occupied &= !(u16::from(child == EMPTY) << digit);
        if !branch.occupied.is_power_of_two() {
            return set;
        }
        let only = branch.children[branch.occupied.trailing_zeros() as usize];
        branch.children[0] = free;
        self.free = set;
        only
    }

    fn forget_floor(&mut self, unit: Slot) {
        self.floors.get_mut(unit as usize).into_iter().for_each(|floor| *floor = 0);
    }

    /// Whether a change of key is known to be too small to change any set. If not, the unit is to be rekeyed in all of them.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn absorbs(&mut self, unit: Slot, [old, new]: [Key; 2]) -> bool {
        if self.floors.len() <= unit as usize {
            self.floors.resize(unit as usize + 1, 0);
        }
        let floor = &mut self.floors[unit as usize];
        let is_small = old.parting(new) < *floor;
        *floor = if is_small { *floor } else { u8::MAX };
        is_small
    }

    /// Gives the set with a unit's key changed. A short move changes no branch.
    pub fn rekey(&mut self, set: Node, unit: Slot, [old, new]: [Key; 2], key_of: &impl Fn(Slot) -> Key) -> Node {
        let (parting, mut parent, mut node) = (old.parting(new).max(FIRST_SQUARE), (EMPTY, 0), set);
        let mut floor = self.floors[unit as usize];
        while node & BRANCH != 0 {
            let branch = &self.branches[(node ^ BRANCH) as usize];
            if branch.level <= parting {
                return self.reinsert(set, (parent, node), unit, [old, new], key_of);
            }
            let digit = old.digit(branch.level);
            (parent, node, floor) = ((node, digit), branch.children[digit], floor.min(branch.level));
        }
        self.floors[unit as usize] = floor;
        set
    }

    #[inline(never)]
    fn reinsert(
        &mut self,
        set: Node,
        ((parent, digit), node): ((Node, usize), Node),
        unit: Slot,
        [old, new]: [Key; 2],
        key_of: &impl Fn(Slot) -> Key,
    ) -> Node {
        let rest = self.remove(node, old);
        let changed = self.insert(rest, unit, new, key_of);
        if parent == EMPTY {
            return changed;
        }
        self.branch_mut(parent).children[digit] = changed;
        set
    }

    /// Visits the units under the children that `chosen` picks of each branch. Those at one point come in unit order.
    /// It says at how many nodes it looked.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn walk(&self, set: Node, chosen: &impl Fn(&Branch) -> u16, visit: &mut impl FnMut(Slot)) -> u32 {
        match self.branch(set) {
            Some(branch) => return self.walk_branch(branch, chosen, visit),
            None if set != EMPTY => visit(set),
            None => {}
        }
        1
    }

    fn walk_branch(&self, branch: &Branch, chosen: &impl Fn(&Branch) -> u16, visit: &mut impl FnMut(Slot)) -> u32 {
        let mut looks = 1;
        for digit in set_bits((branch.occupied & chosen(branch)).into()) {
            let child = branch.children[digit as usize % 16];
            looks += match self.branch(child) {
                Some(branch) => self.walk_branch(branch, chosen, visit),
                None => {
                    visit(child);
                    1
                }
            };
        }
        looks
    }
}
