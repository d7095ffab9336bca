//! Queries: finding the units that loops and aggregates run over.

use super::{Driver, Machine};
use crate::{
    format::{Metric, Relation},
    semantics::Flow,
    state::{Area, NONE, Slot, Store},
};

#[inline]
pub(super) fn sort_by_serial(store: &impl Store, units: &mut [Slot]) {
    units.sort_unstable_by_key(|&unit| store.serial(unit));
}

impl<S: Store, D: Driver<S>> Machine<'_, S, D> {
    #[inline(never)]
    pub(super) fn open_query(&mut self, holder: Slot, relation: Relation, area: Option<Area>) -> Flow {
        if let Some(area) = area {
            self.store.expect_query(area.within);
        }
        self.work.lists.open();
        // A loop of its own for each common metric, with the tests that don't depend on the unit made once.
        let in_order = match (area, self.program.catalog.metric) {
            (None, _) => self.list(holder, relation, area, |_| true),
            (Some(near), Metric::Euclidean) => {
                self.list(holder, relation, area, |at| near.contains(Metric::Euclidean, at))
            }
            (Some(near), Metric::Chebyshev) => {
                self.list(holder, relation, area, |at| near.contains(Metric::Chebyshev, at))
            }
            (Some(near), metric) => self.list(holder, relation, area, |at| near.contains(metric, at)),
        };
        let lists = &mut self.work.lists;
        let members = &mut lists.units[lists.innermost.start..];
        if !in_order {
            sort_by_serial(self.store, members);
        }
        let count = members.len();
        self.spend_steps(count as i64)
    }

    /// Lists the living units that are so related and near, and says whether they came in unit order.
    #[inline(always)]
    fn list(&mut self, holder: Slot, relation: Relation, area: Option<Area>, is_near: impl Fn(i64) -> bool) -> bool {
        let (store, units, life) = (&*self.store, &mut self.work.lists.units, self.program.layout.life);
        let side = store.header(holder).side;
        store.visit_units(
            area,
            #[inline(always)]
            |unit| {
                let header = store.header(unit);
                if header.is_alive() & relation.holds(side, header.side)
                    && is_near(header.place)
                    && life.is_none_or(|life| store.cell(unit, life) > 0)
                {
                    units.push(unit);
                }
            },
        )
    }

    /// The next unit of an `each`; `NONE` after the last.
    #[inline]
    pub(super) fn next_living(&mut self) -> Flow<Slot> {
        loop {
            match self.work.lists.next() {
                NONE => return Ok(NONE),
                unit if self.store.is_alive(unit) => return self.spend_steps(1).map(|()| unit),
                _ => {}
            }
        }
    }

    pub(super) fn random_member(&mut self) -> Flow<Slot> {
        let count = self.work.lists.members().len() as i64;
        if count == 0 {
            return Ok(NONE);
        }
        let chosen = D::choose(self, count)?;
        self.spend_steps(1).map(|()| self.work.lists.members()[chosen as usize])
    }
}
