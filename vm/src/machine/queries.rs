//! Queries: the lists of units that loops and aggregates run over.

use super::{Driver, Flow, Machine};
use crate::{
    format::Relation,
    math,
    state::{Area, NONE, Slot, Store},
};

/// An open query, as indexes into [`Lists::units`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct List {
    pub start: usize,
    /// The next unit of this pass.
    pub cursor: usize,
    /// Whether this pass has rejected any. Those are `NONE` until it ends.
    pub has_gaps: bool,
}

/// The open queries, innermost last.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Lists {
    pub units: Vec<Slot>,
    pub innermost: List,
    /// What `innermost` was when each open query was opened.
    pub outer: Vec<List>,
}

impl Lists {
    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    #[inline(always)]
    pub fn members(&self) -> &[Slot] {
        &self.units[self.innermost.start..]
    }

    /// The next unit of this pass. After the last, the list is ready for another.
    #[inline(always)]
    pub fn next(&mut self) -> Option<Slot> {
        let next = self.units.get(self.innermost.cursor).copied();
        self.innermost.cursor = if next.is_some() { self.innermost.cursor + 1 } else { self.innermost.start };
        if next.is_none() && self.innermost.has_gaps {
            self.close_gaps();
        }
        next
    }

    fn close_gaps(&mut self) {
        let mut kept = self.innermost.start;
        for at in self.innermost.start..self.units.len() {
            self.units[kept] = self.units[at];
            kept += usize::from(self.units[at] != NONE);
        }
        self.units.truncate(kept);
        self.innermost.has_gaps = false;
    }

    #[inline(always)]
    pub fn reject(&mut self) {
        self.units[self.innermost.cursor - 1] = NONE;
        self.innermost.has_gaps = true;
    }

    #[inline(always)]
    pub fn close(&mut self) {
        self.units.truncate(self.innermost.start);
        self.innermost = self.outer.pop().unwrap_or_default();
    }

    /// Closes the queries that a function has left open by ending inside them.
    #[inline(always)]
    pub fn truncate(&mut self, depth: usize) {
        while self.depth() > depth {
            self.close();
        }
    }
}

#[inline]
pub(super) fn sort_by_serial(store: &impl Store, units: &mut [Slot]) {
    units.sort_unstable_by_key(|&unit| store.serial(unit));
}

impl<S: Store, D: Driver> Machine<'_, S, D> {
    pub(super) fn open_query(&mut self, holder: Slot, relation: Relation, area: Option<Area>) -> Flow {
        if let Some(area) = area {
            self.store.expect_query(area.within);
        }
        let (store, lists) = (&*self.store, &mut self.work.lists);
        let (metric, life, side) = (self.program.catalog.metric, self.program.layout.life, store.header(holder).side);
        let start = lists.units.len();
        lists.outer.push(std::mem::replace(&mut lists.innermost, List { start, cursor: start, has_gaps: false }));
        let in_order = store.visit_units(area, |unit| {
            let header = store.header(unit);
            if relation.holds(side, header.side)
                && area.is_none_or(|area| math::is_within(metric, area.around, header.place, area.within))
                && header.is_alive()
                && life.is_none_or(|life| store.cell(unit, life) > 0)
            {
                lists.units.push(unit);
            }
        });
        if !in_order {
            sort_by_serial(store, &mut lists.units[start..]);
        }
        let count = lists.units.len() - start;
        self.spend(count as i64)
    }

    #[inline]
    pub(super) fn next_living(&mut self) -> Flow<Option<Slot>> {
        while let Some(unit) = self.work.lists.next() {
            if self.store.is_alive(unit) {
                return self.spend(1).map(|()| Some(unit));
            }
        }
        Ok(None)
    }
}
