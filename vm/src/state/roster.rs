//! The living of a small world, as a bit for each slot, so that a query visits only those whom it asks for.

use super::unit::{Header, NONE, Slot};
use crate::format::Relation;

/// It tells of all the units of a world that has no more slots than this.
pub(super) const SMALL: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Roster {
    living: u64,
    /// By the slot of their side.
    sides: [u64; SMALL],
}

impl Default for Roster {
    fn default() -> Self {
        Self { living: 0, sides: [0; SMALL] }
    }
}

impl Roster {
    /// Enters a unit that has this header, or strikes it out again.
    pub fn toggle(&mut self, unit: Slot, header: &Header) {
        if let Some(side) = self.sides.get_mut(header.side as usize).filter(|_| header.is_alive()) {
            let bit = 1u64.checked_shl(unit).unwrap_or(0);
            (*side, self.living) = (*side ^ bit, self.living ^ bit);
        }
    }

    /// Those who are so related to the units of a side.
    pub fn related(&self, relation: Relation, side: Slot) -> u64 {
        match (relation, self.sides[side as usize % SMALL]) {
            (Relation::Any, _) => self.living,
            _ if side == NONE => 0,
            (Relation::Ally, allies) => allies,
            (Relation::Enemy, allies) => self.living & !(allies | self.sides[NONE as usize]),
        }
    }
}
