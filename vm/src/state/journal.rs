//! What a root has overwritten, so that an overrun can be undone.

use super::{Extras, Header, Held, Slot, State, Store, Timer};
use crate::{bundle::Column, hashing::QuickSet};

/// A list this long is worth compacting before it grows, and shrinking once its root is over.
const LONG: usize = 1 << 18;

#[derive(Clone, Copy)]
pub(super) enum Undo {
    Header(Slot, Header),
    Status(Slot, u16, Option<Held>),
    Cooldown(Slot, u16, Option<Timer>),
    Created { unit: Slot, reused: bool },
}

#[derive(Default)]
pub(crate) struct Journal {
    pub is_on: bool,
    cells: Vec<(Slot, Column, i64)>,
    others: Vec<Undo>,
    /// The units unmade in this root, whether or not the journal is on.
    pub(super) released: Vec<Slot>,
    /// Whether roots are to be journaled regardless, and the units that they change listed in `touched`.
    pub is_noting: bool,
    touched: Vec<Slot>,
}

impl Journal {
    /// Starts to list the units that change.
    pub fn start_noting(&mut self) {
        self.touched.clear();
        self.is_noting = true;
    }

    /// The units that have changed, some perhaps more than once.
    pub fn stop_noting(&mut self) -> &[Slot] {
        self.is_noting = false;
        &self.touched
    }

    fn list_touched(&mut self) {
        let others = self.others.iter().map(|undo| undo.key().1);
        self.touched.extend(self.cells.iter().map(|cell| cell.0).chain(others));
        self.touched.dedup();
    }

    #[inline(always)]
    pub(super) fn note_cell(&mut self, unit: Slot, column: Column, old: i64) {
        if self.is_on {
            push(&mut self.cells, (unit, column, old), |&(unit, column, _)| (0, unit, column));
        }
    }

    #[inline(always)]
    pub(super) fn note(&mut self, undo: Undo) {
        if self.is_on {
            push(&mut self.others, undo, Undo::key);
        }
    }
}

/// What an entry restores.
type Key = (u8, Slot, u16);

impl Undo {
    fn key(&self) -> Key {
        match *self {
            Self::Header(unit, _) => (0, unit, 0),
            Self::Status(unit, status, _) => (1, unit, status),
            Self::Cooldown(unit, ability, _) => (2, unit, ability),
            Self::Created { unit, .. } => (3, unit, 0),
        }
    }
}

#[inline(always)]
fn push<T>(list: &mut Vec<T>, item: T, key: fn(&T) -> Key) {
    if list.len() == list.capacity() {
        make_room(list, key);
    }
    list.push(item);
}

/// Only the oldest value of each thing matters, so a long loop's journal is no larger than what it touches.
#[cold]
fn make_room<T>(list: &mut Vec<T>, key: fn(&T) -> Key) {
    if list.len() >= LONG {
        let mut seen = QuickSet::default();
        list.retain(|item| seen.insert(key(item)));
    }
    list.reserve(list.len().max(16));
}

impl State {
    /// Keeps what the root has done so far; a later undo goes back to here.
    pub fn checkpoint(&mut self) {
        self.journal.cells.clear();
        self.journal.others.clear();
    }

    /// Ends a root, keeping what it did.
    #[inline(always)]
    pub fn commit(&mut self) {
        if self.journal.is_on {
            if self.journal.is_noting {
                self.journal.list_touched();
            }
            self.checkpoint();
            self.journal.is_on = false;
        }
        if !self.journal.released.is_empty() {
            self.free_released();
        }
    }

    #[cold]
    fn free_released(&mut self) {
        let count = self.journal.released.len();
        self.free.append(&mut self.journal.released);
        let mut facts = std::mem::take(&mut self.facts);
        facts.forget_stale(count, |bits| self.resolve(bits) == super::NONE);
        self.facts = facts;
    }

    /// Puts everything back as it was at the root's start or last checkpoint.
    #[cold]
    pub fn undo(&mut self) {
        while let Some((unit, column, old)) = self.journal.cells.pop() {
            let index = self.cell_index(unit, column);
            self.cells[index] = old;
        }
        let mut created = Vec::new();
        while let Some(undo) = self.journal.others.pop() {
            match undo {
                Undo::Header(unit, old) => drop(self.put_header(unit, old)),
                Undo::Status(unit, status, old) => drop(self.put_status(unit, status, old)),
                Undo::Cooldown(unit, ability, old) => drop(self.put_cooldown(unit, ability, old)),
                Undo::Created { unit, reused } => created.push((unit, reused)),
            }
        }
        // A release stands only if it came before the checkpoint.
        let mut released = std::mem::take(&mut self.journal.released);
        let first_undone = self.last_serial + 1 - created.len() as u64;
        released.retain(|&unit| self.or_none(unit) == super::NONE && self.serial(unit) < first_undone);
        self.journal.released = released;
        for (unit, reused) in created {
            self.uncreate(unit, reused);
        }
        self.journal.cells.shrink_to(LONG);
        self.journal.others.shrink_to(LONG);
    }

    fn uncreate(&mut self, unit: Slot, reused: bool) {
        self.last_serial -= 1;
        if reused {
            let generation = &mut self.headers[unit as usize].generation;
            *generation = generation.wrapping_sub(1);
            self.free.push(unit);
        } else {
            self.headers.pop();
            self.serials.pop();
            if let Some(index @ 1..) = self.extras_of.pop() {
                self.extras[index as usize] = Extras::default();
                self.spare_extras.push(index);
            }
        }
    }
}
