//! Making room for more units. Moving every column at once would stall a large world, so they move one at a time, during
//! the last `make`s before the room runs out. Touching new memory costs more than copying to it, so that is spread too.

use super::State;
use super::unit::{Header, Slot};

/// The lists by slot that aren't columns.
const OTHER_LISTS: usize = 3;
/// Growth begins when one part in this many of the room is left.
const LAST_PART: usize = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct Growth {
    /// How many slots every list has room for.
    room: usize,
    /// How many lists already have the next size.
    grown: usize,
}

/// The memory that the next list of each type will move to.
#[derive(Default)]
pub(super) struct Spares {
    headers: Vec<Header>,
    serials: Vec<u64>,
    extras_of: Vec<u32>,
    column: Vec<i64>,
}

#[derive(Clone, Copy)]
enum Step {
    /// Touches this many items of the new memory.
    Touch(usize),
    Move,
}

fn take_step<T: Copy>(list: &mut Vec<T>, spare: &mut Vec<T>, blank: T, room: usize, step: Step) {
    spare.reserve_exact(room.saturating_sub(spare.len()));
    match step {
        Step::Touch(items) => spare.resize(items.max(spare.len()), blank),
        Step::Move => {
            spare.clone_from(list);
            *list = std::mem::take(spare);
        }
    }
}

impl State {
    fn lists(&self) -> usize {
        self.cells.len() + OTHER_LISTS
    }

    /// Makes room for `slots` in all, at once.
    pub fn reserve(&mut self, slots: usize) {
        // With enough over that the next growth doesn't begin within them.
        let room = slots + slots / (LAST_PART - 1) + 1;
        if room > self.growth.room {
            (0..self.lists()).for_each(|list| self.grow(list, room, Step::Move));
            self.growth = Growth { room, grown: 0 };
        }
    }

    /// Gives a copy the room that it has been told of. Its columns are copied with theirs.
    #[inline]
    pub(super) fn match_room(&mut self) {
        if self.serials.capacity() < self.growth.room {
            (0..OTHER_LISTS).for_each(|list| self.grow(list, self.growth.room, Step::Move));
        }
    }

    fn grow(&mut self, list: usize, room: usize, step: Step) {
        let spares = &mut self.spares;
        match list.checked_sub(OTHER_LISTS) {
            Some(column) => self.cells[column].edit(|cells| {
                take_step(cells, &mut spares.column, 0, room, step);
                if let Step::Move = step {
                    cells.resize(room.max(cells.len()), 0);
                }
            }),
            None if list == 0 => self.headers.edit(|own| take_step(own, &mut spares.headers, Header::GONE, room, step)),
            None if list == 1 => take_step(&mut self.serials, &mut spares.serials, 0, room, step),
            None => take_step(&mut self.extras_of, &mut spares.extras_of, 0, room, step),
        }
    }

    /// Adds a slot that is gone and empty.
    pub fn push_slot(&mut self, generation: u32) -> Slot {
        let (count, Growth { room, grown }) = (self.headers.len(), self.growth);
        let (left, last) = ((room - count) as u64, (room / LAST_PART) as u64 + 1);
        if left < last {
            // Growing by a fifth keeps the slack of a large world small.
            let (next, progress) = (room + (room / 5).max(8), (last - left) * self.lists() as u64);
            let done = grown.max((progress / last) as usize);
            (grown..done).for_each(|list| self.grow(list, next, Step::Move));
            self.growth = if done < self.lists() {
                self.grow(done, next, Step::Touch((next as u64 * (progress % last) / last) as usize));
                Growth { room, grown: done }
            } else {
                Growth { room: next, grown: 0 }
            };
        }
        self.headers.edit(|headers| headers.push(Header { generation, ..Header::GONE }));
        self.serials.push(0);
        self.extras_of.push(0);
        count as Slot
    }
}
