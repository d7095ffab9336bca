//! Queries: finding the units that loops and aggregates run over.

use super::{Driver, Machine};
use crate::{
    buffer::Stack,
    format::{Metric, Relation},
    semantics::Flow,
    state::{Area, NONE, Slot, Store},
};

#[inline]
pub(super) fn sort_by_serial(store: &impl Store, units: &mut [Slot]) {
    units.sort_unstable_by_key(|&unit| store.serial(unit));
}

impl<D: Driver> Machine<'_, D> {
    /// Lists in two passes that don't branch on a unit, since no CPU can predict who is near, alive or an enemy.
    #[inline(always)]
    pub(super) fn open_query(&mut self, holder: Slot, relation: Relation, area: Option<Area>) -> Flow {
        self.work.lists.open();
        let side = self.store.header(holder).side;
        let in_order = match relation {
            Relation::Any => self.list_living(area, |_| true),
            Relation::Ally => self.list_living(area, |own| Relation::Ally.holds(side, own)),
            Relation::Enemy => self.list_living(area, |own| Relation::Enemy.holds(side, own)),
        };
        // A loop of its own for each common metric, with the tests that don't depend on the unit made once.
        match (area, self.program.catalog.metric) {
            (None, _) => self.keep_near(|_| true),
            (Some(near), Metric::Euclidean) => self.keep_near(|at| near.contains(Metric::Euclidean, at)),
            (Some(near), Metric::Chebyshev) => self.keep_near(|at| near.contains(Metric::Chebyshev, at)),
            (Some(near), metric) => self.keep_near(|at| near.contains(metric, at)),
        }
        if !in_order {
            sort_by_serial(&self.store, self.work.lists.members_mut());
        }
        self.spend_steps(self.work.lists.members().len() as i64)
    }

    /// Lists at least the living units of the area whose sides suit, and says whether they came in unit order.
    #[inline(always)]
    fn list_living(&mut self, area: Option<Area>, suits: impl Fn(Slot) -> bool) -> bool {
        area.inspect(|area| self.store.expect_query(area.within));
        let (store, units) = (&self.store, &mut self.work.lists.units);
        store.visit_units(area, |unit| {
            let header = store.header(unit);
            units.push_if(header.is_alive() & suits(header.side), unit, Stack::grow);
        })
    }

    /// Keeps the members that are near, and have something in their life pools.
    #[inline(always)]
    fn keep_near(&mut self, is_near: impl Fn(i64) -> bool) {
        let (store, life) = (&self.store, self.program.layout.life);
        self.work.lists.retain(|unit| {
            let (is_near, has_life) = (is_near(store.header(unit).place), || life.is_none_or(|at| store.cell(unit, at) > 0));
            if D::CAN_PAUSE { is_near && has_life() } else { is_near & has_life() }
        });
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
