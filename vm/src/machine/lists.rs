//! The lists of units that open queries hold.

use crate::{buffer::Stack, state::NONE, state::Slot};

/// An open query, as indexes into [`Lists::units`].
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct List {
    pub start: usize,
    /// The next unit of this pass.
    pub cursor: usize,
    /// 1 if this pass has rejected any, and else 0. Those are `NONE` until it ends.
    pub has_gaps: usize,
}

/// The open queries, innermost last.
#[derive(Default)]
pub(crate) struct Lists {
    pub units: Stack<Slot>,
    pub innermost: List,
    /// What `innermost` was when each open query was opened.
    pub outer: Stack<List>,
}

impl Lists {
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    pub fn members(&self) -> &[Slot] {
        &self.units[self.innermost.start..]
    }

    /// Opens a query, whose units are to be pushed.
    pub fn open(&mut self) {
        let start = self.units.len();
        self.outer.push(self.innermost);
        self.innermost = List { start, cursor: start, has_gaps: 0 };
    }

    /// The next unit of this pass. After the last it gives `NONE`, and the list is ready for another.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn next(&mut self) -> Slot {
        if let Some(&unit) = self.units.get(self.innermost.cursor) {
            self.innermost.cursor += 1;
            return unit;
        }
        self.innermost.cursor = self.innermost.start;
        if self.innermost.has_gaps != 0 {
            self.close_gaps();
        }
        NONE
    }

    #[inline(never)]
    fn close_gaps(&mut self) {
        let (members, mut kept) = (&mut self.units[self.innermost.start..], 0);
        for at in 0..members.len() {
            members[kept] = members[at];
            kept += usize::from(members[at] != NONE);
        }
        self.units.truncate(self.innermost.start + kept);
        self.innermost.has_gaps = 0;
    }

    pub fn reject(&mut self) {
        self.units[self.innermost.cursor - 1] = NONE;
        self.innermost.has_gaps = 1;
    }

    pub fn close(&mut self) {
        self.units.truncate(self.innermost.start);
        self.innermost = self.outer[self.depth() - 1];
        self.outer.truncate(self.depth() - 1);
    }

    /// Closes the queries that a function has left open by ending inside them.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn truncate(&mut self, depth: usize) {
        while self.depth() > depth {
            self.close();
        }
    }
}
