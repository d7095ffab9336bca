//! The tick that is under way, so that time can stop between two blocks and go on later.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::unit::{CopyId, FIRST_THING, NEVER, Rank, Slot, is_thing};
use super::{Awaited, State, store::Store};

/// A place in a unit's rule order: its archetype or a copy, and an index into those `every` blocks.
pub(crate) type BeatPosition = (Option<CopyId>, u32);

/// How far the `every` blocks of a tick have got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Beating {
    /// Of the unit whose turn it is.
    pub serial: u64,
    /// Its first block that may still run.
    pub from: (Rank, u32),
}

/// Only `Every` needs a cursor: what is left of the other phases follows from the world's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Phase {
    Every(Beating),
    /// The `after` blocks that are due are being run.
    Later,
    /// The statuses that are due are being ended.
    Expiry,
}

#[derive(Default)]
pub(crate) struct Tick {
    /// `None` between ticks.
    pub phase: Option<Phase>,
    /// At least the units that have something due, each after its serial, in unit order.
    due: Vec<(u64, Slot)>,
    /// How many of them the phase is done with.
    done: usize,
    /// The units that were revived in time for their `every` blocks, in the same form.
    revived: BinaryHeap<Reverse<(u64, Slot)>>,
}

impl Tick {
    pub(super) fn copy_from(&mut self, other: &Self) {
        (self.phase, self.done) = (other.phase, other.done);
        if other.phase.is_some() {
            self.due.clone_from(&other.due);
        }
        self.revived.clone_from(&other.revived);
    }

    /// Has a unit that the tick hasn't come to yet take part in it.
    pub(super) fn add(&mut self, serial: u64, unit: Slot) {
        if matches!(self.phase, Some(Phase::Every(beating)) if beating.serial < serial) {
            self.revived.push(Reverse((serial, unit)));
        }
    }

    /// The unit whose turn it is in this phase, after its serial.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn current(&self) -> Option<(u64, Slot)> {
        let due = self.due.get(self.done).copied();
        self.revived.peek().map_or(due, |&Reverse(revived)| Some(due.map_or(revived, |due| due.min(revived))))
    }

    /// Goes on to the next unit, or else to the next phase.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn pass(&mut self) {
        match self.current() {
            None => (self.phase, self.done) = ((self.phase != Some(Phase::Expiry)).then_some(Phase::Later), 0),
            Some(current) if self.revived.peek() == Some(&Reverse(current)) => _ = self.revived.pop(),
            Some(_) => self.done += 1,
        }
    }
}

impl State {
    /// The first block that waits for a tick, after that tick, if that is no later than `until`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn block_due_by(&mut self, until: i64) -> Option<(i64, Awaited)> {
        if self.first_awaited > until {
            return None;
        }
        let first = self.first_timed();
        self.first_awaited = first.map_or(NEVER, |own| own.0);
        first.filter(|own| own.0 <= until)
    }

    /// Moves the clock to the next tick, up to `until`, at which something may be due, and begins it. Each of its units
    /// needs a new `wake_at` afterwards.
    pub fn begin_tick(&mut self, until: i64) -> bool {
        let of_block = self.block_due_by(until).map(|own| own.0.max(self.clock + 1)).filter(|&tick| tick <= until);
        let Self { alarms, tick, extras, extras_of, serials, things, .. } = self;
        tick.due.clear();
        let next = alarms.take_next(self.clock, of_block.unwrap_or(until), |at, unit| {
            let (extras_of, serials) =
                if is_thing(unit) { (&things.extras_of, &things.serials) } else { (&*extras_of, &*serials) };
            let row = (unit % FIRST_THING) as usize;
            let wake = extras_of.get(row).map(|&index| &mut extras[index as usize].wake);
            if let Some(wake) = wake.filter(|wake| **wake == at) {
                *wake = 0;
                tick.due.push((serials[row], unit));
            }
        });
        let next = next.or(of_block);
        tick.due.sort_unstable_by_key(|due| due.0);
        (self.clock, tick.phase, tick.done) =
            (next.unwrap_or(until), next.map(|_| Phase::Every(Beating::default())), 0);
        next.is_some()
    }

    /// Takes up a tick that a save was in the middle of.
    pub fn resume_tick(&mut self, phase: Phase) {
        let present = self.all_slots().filter(|&unit| self.is_present(unit));
        let mut due: Vec<_> = present.map(|unit| (self.serial(unit), unit)).collect();
        due.sort_unstable();
        let first = if let Phase::Every(beating) = phase { beating.serial } else { 0 };
        self.tick = Tick { phase: Some(phase), done: due.partition_point(|own| own.0 < first), due, ..Tick::default() };
    }
}
