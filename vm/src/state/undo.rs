//! Ending a root: keeping what it did, or putting everything back.

use super::journal::{LONG, OrderedUndo, Undo, unpack};
use super::unit::{Extras, FIRST_THING, NONE, Slot, is_thing, put_word};
use super::{State, store::Store, things::Things};
use crate::link::Indexed;

impl State {
    /// Ends a root, keeping what it did.
    pub fn commit(&mut self) {
        if !self.journal.released.is_empty() {
            self.free_released();
        }
    }

    #[cold]
    fn free_released(&mut self) {
        let count = self.journal.released.len();
        for unit in self.journal.released.drain(..) {
            if is_thing(unit) { &mut self.things.free } else { &mut self.free }.push(unit);
        }
        if self.is_sparse() {
            self.keep_indexed(Indexed::Sides);
        }
        let mut facts = std::mem::take(&mut self.facts);
        facts.forget_stale(count, |bits| self.resolve(bits) == NONE);
        self.facts = facts;
        self.unmade += count;
        if self.unmade * 8 > self.waiting.len() {
            let mut waiting = std::mem::take(&mut self.waiting);
            waiting.retain(|_, block| self.resolve(block.holder) != NONE);
            (self.waiting, self.unmade) = (waiting, 0);
        }
    }

    /// Puts everything back as it was at the root's start or last checkpoint.
    #[cold]
    pub fn undo(&mut self) {
        self.being_made = NONE;
        for at in (0..self.journal.cells.len()).rev() {
            let cell = self.journal.cells[at];
            let (unit, column) = unpack(&cell);
            let undone = self.put_cell(unit, column, cell[1]);
            if self.indexing.life == Some(column) && (undone == 0 || cell[1] == 0) {
                self.reindex(unit);
            }
        }
        self.journal.cells.truncate(0);
        let mut created = Vec::new();
        while let Some(undo) = self.journal.others.pop() {
            match undo {
                Undo::Header(unit, old) => drop(self.put_header(unit, old)),
                Undo::Status(unit, copy, old) => drop(self.put_status(unit, copy, old)),
                Undo::Word(unit, id, old) => _ = put_word(&mut self.extras_mut(unit).words, id, old),
                Undo::Cooldown(unit, ability, old) => drop(self.put_cooldown(unit, ability, old)),
                Undo::Created { unit, reused } => created.push((unit, reused)),
                Undo::Capped { count, lines } => {
                    self.capped.count = count;
                    self.capped.lines.truncate(lines);
                }
            }
        }
        while let Some(ordered_undo) = self.journal.ordered_undos.pop() {
            match ordered_undo {
                OrderedUndo::Waiting(awaited, old) => drop(self.put_waiting(awaited, old)),
                OrderedUndo::Reach(source, old) => _ = self.reaches.set(source, old),
                OrderedUndo::Splice(unit, splice) => _ = self.extras_mut(unit).zones.splice(splice),
            }
        }
        // A release stands only if it came before the checkpoint.
        let mut released = std::mem::take(&mut self.journal.released);
        let first_undone = self.last_serial + 1 - created.len() as u64;
        released.retain(|&unit| self.or_none(unit) == NONE && self.serial(unit) < first_undone);
        self.journal.released = released;
        for (unit, reused) in created {
            self.uncreate(unit, reused);
        }
        self.journal.cells.set_capacity(self.journal.cells.capacity().min(LONG));
        self.journal.others.shrink_to(LONG);
    }

    fn uncreate(&mut self, unit: Slot, reused: bool) {
        self.last_serial -= 1;
        let (headers, serials, extras_of, free) = match &mut self.things {
            Things { headers, serials, extras_of, free, .. } if is_thing(unit) => (headers, serials, extras_of, free),
            _ => (&mut self.headers, &mut self.serials, &mut self.extras_of, &mut self.free),
        };
        if reused {
            let generation = &mut headers[(unit % FIRST_THING) as usize].generation;
            *generation = generation.wrapping_sub(1);
            free.push(unit);
        } else {
            headers.edit(Vec::pop);
            serials.pop();
            if let Some(index @ 1..) = extras_of.pop() {
                self.extras[index as usize] = Extras::default();
                self.spare_extras.push(index);
            }
        }
    }
}
