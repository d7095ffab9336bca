//! Life pools of which only the least that they may hold is known.
//!
//! ```text
//! repeat 5
//!   deal 1d4 + 1 to random(enemy e)
//! ```
//!
//! Each dart asks of every enemy whether it has life, and takes some from one. With 30 each, the answers are the same however the
//! darts have fallen. So the other enemies' life is left out of the states, and when those merge, the least is kept as a *floor*.
//! Asked for the life of one of eight, there are 20 states at the last dart rather than 37,652.
//!
//! A floor answers only what is sure: that there is life, and that a hit leaves some. Any other read keeps the pool from then on.

use crate::state::Slot;

/// In rising order of units. A unit that has none holds what its state says.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Floors(Vec<(Slot, i64)>);

impl Floors {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = [u64; 2]> {
        self.0.iter().map(|&(unit, floor)| [unit.into(), floor as u64])
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn get(&self, unit: Slot) -> Option<i64> {
        self.0.binary_search_by_key(&unit, |own| own.0).ok().map(|at| self.0[at].1)
    }

    /// A floor never rises, so it holds too for a state that has none and is merged with this one.
    pub fn lower(&mut self, unit: Slot, floor: i64) {
        match self.0.binary_search_by_key(&unit, |own| own.0) {
            Ok(at) => self.0[at].1 = self.0[at].1.min(floor),
            Err(at) => self.0.insert(at, (unit, floor)),
        }
    }

    pub fn join(&mut self, other: &Self) {
        other.0.iter().for_each(|&(unit, floor)| self.lower(unit, floor));
    }
}
