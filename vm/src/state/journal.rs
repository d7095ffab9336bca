//! What a root has overwritten, so that it can be undone. Every write is noted: that costs a few instructions, and
//! spares every engine from knowing in advance what may overrun.

use super::unit::{CopyId, Header, Held, NONE, Slot, Timer, WordId};
use super::{reaches::Reach, waiting::Awaited, waiting::Waiting};
use crate::link::{Column, Layout, Writes};
use crate::{buffer::Stack, hashing::QuickSet};

/// A list this long is worth compacting before it grows, and shrinking once its root is undone.
pub(super) const LONG: usize = 1 << 18;

#[derive(Clone, Copy)]
pub(super) enum Undo {
    Header(Slot, Header),
    Status(Slot, CopyId, Option<Held>),
    Word(Slot, WordId, i64),
    Cooldown(Slot, u16, Option<Timer>),
    Created { unit: Slot, reused: bool },
    Capped { count: u64, lines: usize },
}

impl Undo {
    /// What it restores.
    fn key(&self) -> (u8, Slot, u64) {
        match *self {
            Self::Header(unit, _) => (0, unit, 0),
            Self::Status(unit, copy, _) => (1, unit, copy.to_bits()),
            Self::Word(unit, id, _) => (5, unit, id.0),
            Self::Cooldown(unit, ability, _) => (2, unit, ability.into()),
            Self::Created { unit, .. } => (3, unit, 0),
            Self::Capped { .. } => (4, NONE, 0),
        }
    }
}

/// A cell, as its unit with its column in the high half, and what it held.
pub(crate) type OldCell = [i64; 2];

pub(super) fn unpack(cell: &OldCell) -> (Slot, Column) {
    (cell[0] as Slot, (cell[0] >> 32) as Column)
}

/// What belongs to no one unit's own state, or can't be undone by its oldest value alone.
pub(super) enum OrderedUndo {
    Waiting(Awaited, Option<Waiting>),
    Reach(Slot, Option<Reach>),
    Splice(Slot, super::Splice),
}

#[derive(Default)]
pub(crate) struct Journal {
    pub cells: Stack<OldCell>,
    pub(super) others: Vec<Undo>,
    pub(super) ordered_undos: Vec<OrderedUndo>,
    /// The units unmade in this root.
    pub(super) released: Vec<Slot>,
}

impl Journal {
    /// Keeps what has been done so far; a later undo goes back to here.
    pub fn checkpoint(&mut self) {
        self.cells.truncate(0);
        self.others.clear();
        if !self.ordered_undos.is_empty() {
            self.clear_ordered_undos();
        }
    }

    #[inline(never)]
    fn clear_ordered_undos(&mut self) {
        self.ordered_undos.clear();
        self.ordered_undos.shrink_to(LONG);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn note_cell(&mut self, unit: Slot, column: Column, old: i64) {
        self.cells.push_if(true, [i64::from(unit) | i64::from(column) << 32, old], Self::make_room);
    }

    /// Only the oldest value of each thing matters, so a long loop's journal is no larger than what it touches.
    #[cold]
    pub fn make_room(cells: &mut Stack<OldCell>) {
        if cells.len() >= LONG {
            let (all, mut seen) = (cells.drain().to_vec(), QuickSet::default());
            all.into_iter().filter(|cell| seen.insert(cell[0])).for_each(|cell| cells.push(cell));
        }
        cells.set_capacity(2 * cells.len().max(8));
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn note(&mut self, undo: Undo) {
        if self.others.len() == self.others.capacity() {
            self.compact_others();
        }
        self.others.push(undo);
    }

    #[cold]
    fn compact_others(&mut self) {
        if self.others.len() >= LONG {
            let mut seen = QuickSet::default();
            self.others.retain(|undo| seen.insert(undo.key()));
        }
        self.others.reserve(self.others.len().max(16));
    }

    /// The cells that have been written since the checkpoint, some perhaps more than once.
    pub fn new_cells(&self) -> impl Iterator<Item = (Slot, Column)> {
        self.cells.iter().map(unpack)
    }

    /// The units whose other parts have.
    pub fn with_new_parts(&self) -> impl Iterator<Item = Slot> {
        self.others.iter().map(|undo| undo.key().1)
    }

    pub fn mark(&self) -> [usize; 2] {
        [self.cells.len(), self.others.len()]
    }

    /// Whether all that has been written since `mark` is among the `writes` of `unit`.
    pub fn is_within(&self, mark: [usize; 2], layout: &Layout, unit: Slot, writes: Writes) -> bool {
        let mut cells = self.cells.iter().skip(mark[0]).map(unpack);
        let has_cell = |(own, column)| match writes {
            // No rule reads which bases are overridden.
            Writes::Cells(columns) => own == unit && (columns.contains(&column) || column >= layout.overrides),
            Writes::Unit => own == unit,
            Writes::Nothing | Writes::Cooldowns | Writes::Place | Writes::World => writes == Writes::World,
        };
        let has_part = |undo: &Undo| match (writes, undo) {
            (_, Undo::Capped { .. }) => true,
            (Writes::Unit, _) | (Writes::Place, Undo::Header(..)) | (Writes::Cooldowns, Undo::Cooldown(..)) => {
                undo.key().1 == unit
            }
            _ => writes == Writes::World,
        };
        cells.all(has_cell) && self.others.iter().skip(mark[1]).all(has_part)
    }
}
