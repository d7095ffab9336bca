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
        sift(&mut self.units, self.innermost.start, |unit| unit != NONE);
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

/// Keeps, of the units from `start`, those that pass.
#[inline(always)]
fn sift(units: &mut Vec<Slot>, start: usize, passes: impl Fn(Slot) -> bool) {
    let (candidates, mut kept) = (&mut units[start..], 0);
    for at in 0..candidates.len() {
        candidates[kept] = candidates[at];
        kept += usize::from(passes(candidates[at]));
    }
    units.truncate(start + kept);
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
        // Most candidates fail, and which ones can't be predicted. So all are listed, and then sifted without a branch.
        let in_order = store.visit_units(area, |unit| lists.units.push(unit));
        let is_living = |unit| store.is_alive(unit) && life.is_none_or(|life| store.cell(unit, life) > 0);
        match area {
            Some(Area { around, within }) => sift(&mut lists.units, start, |unit| {
                let header = store.header(unit);
                relation.holds(side, header.side) & math::is_within(metric, around, header.place, within)
            }),
            None => sift(&mut lists.units, start, |unit| relation.holds(side, store.header(unit).side)),
        }
        sift(&mut lists.units, start, is_living);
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
