//! Queries: finding the units that loops and aggregates run over.

use std::cell::Cell;

use arrayvec::ArrayVec;

use super::{Driver, Machine};
use crate::format::{Metric, Relation};
use crate::math::{COORDINATE_LIMIT, NO_PLACE};
use crate::state::{Area, NONE, Slot, Store};
use crate::{link::Program, semantics::Flow, types::set_bits};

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

/// Lists at least the living units of the area that are so related. It says how many, and whether they came in unit order.
///
/// Like [`keep_near`], it doesn't branch on a unit, since no CPU can predict who is near, alive or an enemy.
#[inline(never)]
fn list(store: &impl Store, side: Slot, relation: Relation, area: Option<Area>, room: &mut [Slot]) -> (usize, bool) {
    let mut count = 0;
    macro_rules! living {
        ($relation:ident) => {
            store.visit_units(
                area,
                #[inline(always)]
                |unit| {
                    let header = store.header(unit);
                    room[count] = unit;
                    count += usize::from(header.is_alive() & Relation::$relation.holds(side, header.side));
                },
            )
        };
    }
    let in_order = match relation {
        Relation::Any => living!(Any),
        Relation::Ally => living!(Ally),
        Relation::Enemy => living!(Enemy),
    };
    (count, in_order)
}

/// Puts in `room` those of `units` that are in the area and have something in their life pools, and says how many.
#[inline(always)]
fn keep_near<D: Driver>(
    machine: (&Program, &D::Store),
    area: Option<Area>,
    units: impl Iterator<Item = Slot>,
    room: &[Cell<Slot>],
) -> usize {
    let ((program, store), mut kept) = (machine, 0);
    // A loop of its own for each common metric, with the tests that don't depend on the unit made once.
    macro_rules! near {
        ($is_near:expr) => {
            for unit in units {
                let has_life = || program.layout.life.is_none_or(|life| store.cell(unit, life) > 0);
                let is_near = $is_near(store.header(unit).place);
                room[kept].set(unit);
                // A forecast has to read no more than it needs.
                kept += usize::from(if D::CAN_PAUSE { is_near && has_life() } else { is_near & has_life() });
            }
        };
    }
    let is_usual = |area: Area| area.around != NO_PLACE && (0..COORDINATE_LIMIT).contains(&area.within);
    match (area, program.catalog.metric) {
        (None, _) => near!(|_| true),
        (Some(area), Metric::Euclidean) if is_usual(area) => near!(|at| area.contains(Metric::Euclidean, at)),
        (Some(area), Metric::Chebyshev) if is_usual(area) => near!(|at| area.contains(Metric::Chebyshev, at)),
        (Some(area), metric) => near!(|at| area.contains(metric, at)),
    }
    kept
}

/// Lists a query's units in unit order, and says how many. `room` has a place for each slot.
#[inline(never)]
fn find<D: Driver>(
    program: &Program,
    store: &D::Store,
    (side, relation): (Slot, Relation),
    area: &Option<Area>,
    room: &mut [Slot],
) -> usize {
    if let Some(related) = store.related(relation, side) {
        return keep_near::<D>((program, store), *area, set_bits(related), Cell::from_mut(room).as_slice_of_cells());
    }
    let (count, in_order) = list(store, side, relation, *area, room);
    let cells = Cell::from_mut(&mut room[..count]).as_slice_of_cells();
    let count = keep_near::<D>((program, store), *area, cells.iter().map(Cell::get), cells);
    if !in_order {
        sort_by_serial(store, &mut room[..count]);
    }
    count
}

impl<D: Driver> Machine<'_, D> {
    #[inline(always)]
    pub(super) fn open_query(&mut self, holder: Slot, relation: Relation, area: Option<Area>) -> Flow {
        let side = self.store.header(holder).side;
        self.work.lists.open();
        if side == NONE && relation != Relation::Any {
            return self.spend_steps(0);
        }
        if let Some(area) = area {
            self.store.expect_query(area.within);
        }
        let room = self.work.lists.units.room(self.store.slot_count() as usize);
        let count = find::<D>(self.program, &self.store, (side, relation), &area, room);
        self.work.lists.units.keep(count);
        self.spend_steps(count as i64)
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
