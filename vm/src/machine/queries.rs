//! Queries: finding the units that loops and aggregates run over.

use arrayvec::ArrayVec;

use super::{Driver, Machine};
use crate::{
    format::{Metric, Relation},
    link::Program,
    math::{COORDINATE_LIMIT, NO_PLACE},
    semantics::Flow,
    state::{Area, NONE, Slot, Store},
    types::set_bits,
};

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

/// Keeps the units that are in the area and have something in their life pools, and says how many.
#[inline(never)]
fn keep_near<D: Driver>(program: &Program, store: &D::Store, area: Option<&Area>, units: &mut [Slot]) -> usize {
    let (mut kept, life) = (0, program.layout.life);
    // A loop of its own for each common metric, with the tests that don't depend on the unit made once.
    macro_rules! near {
        ($is_near:expr) => {
            for at in 0..units.len() {
                let (unit, is_near) = (units[at], $is_near(store.header(units[at]).place));
                let has_life = || life.is_none_or(|life| store.cell(unit, life) > 0);
                units[kept] = unit;
                // A forecast has to read no more than it needs.
                kept += usize::from(if D::CAN_PAUSE { is_near && has_life() } else { is_near & has_life() });
            }
        };
    }
    let is_usual = |area: &Area| area.around != NO_PLACE && (0..COORDINATE_LIMIT).contains(&area.within);
    match (area, program.catalog.metric) {
        (None, _) => near!(|_| true),
        (Some(area), Metric::Euclidean) if is_usual(area) => near!(|at| area.contains(Metric::Euclidean, at)),
        (Some(area), Metric::Chebyshev) if is_usual(area) => near!(|at| area.contains(Metric::Chebyshev, at)),
        (Some(area), metric) => near!(|at| area.contains(metric, at)),
    }
    kept
}

impl<D: Driver> Machine<'_, D> {
    #[inline(always)]
    pub(super) fn open_query(&mut self, holder: Slot, relation: Relation, area: Option<Area>) -> Flow {
        let side = self.store.header(holder).side;
        self.work.lists.open();
        if side == NONE && relation != Relation::Any {
            return self.spend_steps(0);
        }
        let related = self.store.related(relation, side);
        if let (None, Some(area)) = (related, area) {
            self.store.expect_query(area.within);
        }
        let (store, units) = (&self.store, &mut self.work.lists.units);
        let room = units.room(store.slot_count() as usize);
        let (count, in_order) = match related {
            Some(bits) => (set_bits(bits).zip(&mut *room).map(|(unit, room)| *room = unit).count(), true),
            None => list(store, side, relation, area, room),
        };
        let count = keep_near::<D>(self.program, store, area.as_ref(), &mut room[..count]);
        if !in_order {
            sort_by_serial(store, &mut room[..count]);
        }
        units.keep(count);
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
