//! Notes on draws, from which a tool can tell which way the same moves would go under another seed.

use std::ops::Range;

use super::World;
use crate::{
    draws,
    state::{Slot, Store},
};

/// Later draws go unnoted, so that notes that nobody takes stay small.
const MOST_NOTES: usize = 256;

/// A draw, or the dice of one roll. Draws of a root that was undone are noted too, since they decided that it was.
#[derive(Clone, Debug)]
pub struct NotedDraw {
    /// Whose stream it came from, as an index into [`World::streams`].
    pub slot: u32,
    /// The cursor of its first die.
    pub cursor: u64,
    /// How many values were drawn and summed.
    pub dice: u16,
    /// Each was from 0 to below this.
    pub size: u64,
    /// The sums that the rules can't tell from the one that came up.
    pub alike: Range<u64>,
}

#[derive(Default)]
pub(super) struct Notes {
    pub is_on: bool,
    draws: Vec<NotedDraw>,
}

impl Notes {
    #[cold]
    pub fn add(&mut self, slot: Slot, last_cursor: u64, dice: i64, size: i64, alike: Range<i64>) {
        if self.draws.len() < MOST_NOTES {
            let cursor = last_cursor.wrapping_sub(draws::DRAW_STEP.wrapping_mul(dice as u64 - 1));
            let alike = alike.start as u64..alike.end as u64;
            self.draws.push(NotedDraw { slot, cursor, dice: dice as u16, size: size as u64, alike });
        }
    }
}

#[doc(hidden)]
impl World {
    /// Drops the notes, and turns them on or off. They are whole only while the event log is on.
    #[inline]
    pub fn note_draws(&mut self, is_on: bool) {
        self.recorder.notes.is_on = is_on;
        self.recorder.notes.draws.clear();
    }

    /// The first draws since [`note_draws`](Self::note_draws).
    #[inline]
    pub fn noted_draws(&self) -> &[NotedDraw] {
        &self.recorder.notes.draws
    }

    /// The serial and the stream of each slot, from that of the game's own changes.
    #[inline]
    pub fn streams(&self) -> impl Iterator<Item = (u64, u64)> + '_ {
        (0..self.state.slot_count()).map(|slot| (self.state.serial(slot), self.state.header(slot).stream))
    }
}
