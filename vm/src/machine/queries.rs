//! Queries: finding the units that loops and aggregates run over.

use std::cell::Cell;

use arrayvec::ArrayVec;

use super::{Driver, Machine};
use crate::state::{Area, NONE, Slot, Store};
use crate::{format::Metric, format::Relation, link::Program, math::COORDINATE_LIMIT, math::NO_PLACE};
use crate::{semantics::Engine, semantics::Flow, types::set_bits};

#[inline(never)]
pub(super) fn sort_by_serial(store: &impl Store, units: &mut [Slot]) {
    /// Up to this many, counting who comes before each beats sorting, whose branches no CPU can predict.
    const FEW: usize = 12;
    if units.len() > FEW {
        return units.sort_unstable_by_key(|&unit| store.serial(unit));
    }
    let keyed: ArrayVec<(u64, Slot), FEW> = units.iter().map(|&unit| (store.serial(unit), unit)).collect();
    for &(serial, unit) in &keyed {
        units[keyed.iter().filter(|other| other.0 < serial).count()] = unit;
    }
}

/// Where a query looks. It doesn't branch on a unit, since no CPU can predict who is near or alive.
struct Query<'a, D: Driver> {
    program: &'a Program,
    store: &'a D::Store,
    area: Option<Area>,
}

impl<D: Driver> Query<'_, D> {
    /// Lists its units in unit order, and says how many. `room` has a place for each slot.
    #[inline(never)]
    fn find(self, side: Slot, relation: Relation, room: &mut [Slot]) -> usize {
        let (store, cells, mut count) = (self.store, Cell::from_mut(&mut *room).as_slice_of_cells(), 0);
        if let Some(related) = store.related(relation, side) {
            return self.keep_near(set_bits(related), cells);
        }
        let in_order = store.visit_units(self.area, |unit| {
            let header = store.header(unit);
            cells[count].set(unit);
            count += usize::from(header.is_alive() & relation.holds(side, header.side));
        });
        let count = self.keep_near(cells[..count].iter().map(Cell::get), cells);
        if !in_order {
            sort_by_serial(store, &mut room[..count]);
        }
        count
    }

    /// Puts in `room` those of `units` that are in the area and have something in their life pools, and says how many.
    #[inline(always)]
    fn keep_near(&self, units: impl Iterator<Item = Slot>, room: &[Cell<Slot>]) -> usize {
        let (store, life, mut kept) = (self.store, self.program.layout.life, 0);
        // A loop of its own for each common metric, with the tests that don't depend on the unit made once.
        macro_rules! near {
            ($is_near:expr) => {
                for unit in units {
                    let (is_near, has_life) = ($is_near(store.header(unit).place), |life| store.cell(unit, life) > 0);
                    room[kept].set(unit);
                    // A forecast has to read no more than it needs.
                    kept += usize::from((is_near || !D::CAN_PAUSE) && is_near & life.is_none_or(has_life));
                }
            };
        }
        let is_usual = |area: Area| area.around != NO_PLACE && (0..COORDINATE_LIMIT).contains(&area.within);
        match (self.area, self.program.catalog.metric) {
            (None, _) => near!(|_| true),
            (Some(area), Metric::Euclidean) if is_usual(area) => near!(|at| area.contains(Metric::Euclidean, at)),
            (Some(area), Metric::Chebyshev) if is_usual(area) => near!(|at| area.contains(Metric::Chebyshev, at)),
            (Some(area), metric) => near!(|at| area.contains(metric, at)),
        }
        kept
    }
}

impl<D: Driver> Machine<'_, D> {
    #[inline(always)]
    pub(super) fn open_query(&mut self, holder: Slot, relation: Relation, area: Option<Area>) -> Flow {
        area.iter().for_each(|area| self.store.expect_query(area.within));
        self.work.lists.open();
        let (side, room) =
            (self.store.header(holder).side, self.work.lists.units.room(self.store.slot_count() as usize));
        let count = Query::<D> { program: self.program, store: &self.store, area }.find(side, relation, room);
        self.work.lists.units.keep(count);
        self.spend(count as i64)
    }

    pub(super) fn random_member(&mut self) -> Flow<Slot> {
        let count = self.work.lists.members().len() as i64;
        if count == 0 {
            return Ok(NONE);
        }
        let chosen = D::choose(self, count)?;
        self.spend(1).map(|()| self.work.lists.members()[chosen as usize])
    }
}
