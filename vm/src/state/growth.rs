//! Making room for more units. Moving every column at once would stall a large world, so they grow one at a time, each
//! in one of the last few `make`s before the room runs out.

use super::unit::{Header, Slot};
use super::{Indexed, State};

/// The lists by slot that aren't columns.
const OTHER_LISTS: usize = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct Growth {
    /// How many slots every list has room for.
    room: usize,
    /// How many lists already have the next size.
    grown: usize,
}

impl State {
    fn lists(&self) -> usize {
        self.cells.len() + OTHER_LISTS
    }

    /// Makes room for `slots` in all, at once.
    pub fn reserve(&mut self, slots: usize) {
        // With enough over that the next growth doesn't begin within them.
        let room = slots + self.lists().min(slots / 7 + 1);
        if room > self.growth.room {
            (0..self.lists()).for_each(|list| self.grow(list, room));
            self.growth = Growth { room, grown: 0 };
        }
        if self.indexing.wanted != Indexed::Nothing {
            self.index.reserve(slots);
        }
    }

    fn grow(&mut self, list: usize, room: usize) {
        let more = room - self.headers.len();
        match list.checked_sub(OTHER_LISTS) {
            Some(column) => self.cells[column].edit(|cells| {
                cells.reserve_exact(room.saturating_sub(cells.len()));
                cells.resize(room.max(cells.len()), 0);
            }),
            None if list == 0 => self.headers.edit(|headers| headers.reserve_exact(more)),
            None if list == 1 => self.serials.reserve_exact(more),
            None => self.extras_of.reserve_exact(more),
        }
    }

    /// Adds a slot that is gone and empty.
    pub fn push_slot(&mut self, generation: u32) -> Slot {
        let (count, Growth { room, grown }) = (self.headers.len(), self.growth);
        if room - count <= self.lists().min(room / 8) {
            // Growing by a fifth keeps the slack of a large world small.
            let (next, end) = (room + (room / 5).max(8), grown + (self.lists() - grown).div_ceil(room - count + 1));
            (grown..end).for_each(|list| self.grow(list, next));
            self.growth = if end < self.lists() { Growth { room, grown: end } } else { Growth { room: next, grown: 0 } };
        }
        self.headers.edit(|headers| headers.push(Header { generation, ..Header::GONE }));
        self.serials.push(0);
        self.extras_of.push(0);
        count as Slot
    }
}
