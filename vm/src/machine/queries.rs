//! Queries: finding the units that loops and aggregates run over.

use std::cell::Cell;

use super::{Driver, Listing, Machine};
use crate::state::{Area, NONE, Selection, Slot, Store};
use crate::{buffer::Stack, format::Metric, format::Relation, link::Program, math::COORDINATE_LIMIT, math::NO_PLACE};
use crate::{limits, link::cost, math, math::ONE, semantics::Engine, semantics::Flow, types::set_bits};

/// Where a query looks. It doesn't branch on a unit, since no CPU can predict who is near or alive.
struct Query<'a, D: Driver> {
    program: &'a Program,
    store: &'a D::Store,
    area: Option<Area>,
}

impl<D: Driver> Query<'_, D> {
    /// Appends its units in unit order, and says how many, and what work the search took.
    #[inline(never)]
    fn find(self, side: Slot, relation: Relation, units: &mut Stack<Slot>) -> (usize, i64) {
        let (store, start) = (self.store, units.len());
        if let Some(related) = store.related(relation, side) {
            let count = self.keep_near(set_bits(related), Cell::from_mut(units.room(64)).as_slice_of_cells());
            units.keep(count);
            return (count, 0);
        }
        let work = store.visit_units(Selection { relation, side, area: self.area }, |unit| {
            let header = store.header(unit);
            units.push_if(header.is_alive() & relation.holds(side, header.side), unit, Stack::grow);
        });
        let found = Cell::from_mut(&mut units[start..]).as_slice_of_cells();
        let count = self.keep_near(found.iter().map(Cell::get), found);
        units.truncate(start + count);
        store.sort(&mut units[start..]);
        (count, work)
    }

    /// Puts in `room` those of `units` that are in the area and have something in their life pools, and says how many.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn keep_near(&self, units: impl Iterator<Item = Slot>, room: &[Cell<Slot>]) -> usize {
        let (store, life, mut kept) = (self.store, self.program.layout.life, 0);
        // A loop of its own for each common metric, with the tests that don't depend on the unit made once.
        macro_rules! near {
            ($is_near:expr) => {
                for unit in units {
                    let (is_near, has_life) = ($is_near(store.header(unit).place), |life| store.has_life(unit, life));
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
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn open_query(&mut self, holder: Slot, relation: Relation, area: Option<Area>) -> Flow {
        self.store.expect_query(area.is_some());
        self.work.lists.open();
        let (side, query) =
            (self.store.header(holder).side, Query::<D> { program: self.program, store: &self.store, area });
        let (count, work) = query.find(side, relation, &mut self.work.lists.units);
        D::note_listing(self, Listing::Units);
        self.spend(count as i64)?;
        self.charge(count as i64 + work)
    }

    /// Opens a query over the cells of an area, by row and then by column.
    #[inline(never)]
    pub(super) fn open_cells(&mut self, area: Area) -> Flow {
        self.work.lists.open();
        let (Area { around, within }, metric) = (area, self.program.catalog.metric);
        if around == NO_PLACE && within < math::FAR {
            return Ok(());
        }
        // No metric gives less than the difference along one axis.
        let [columns, rows] = [math::x_of(around), math::y_of(around)].map(|at| {
            let [least, most] = [at - within, at + within].map(|end| math::hold(end, COORDINATE_LIMIT));
            math::ceil(least) / ONE..-math::ceil(-most) / ONE + 1
        });
        for y in rows {
            let (start, units) = (self.work.lists.units.len(), &mut self.work.lists.units);
            let near = columns.clone().filter(|x| area.contains(metric, math::point(x * ONE, y * ONE)));
            near.for_each(|x| units.push(math::cell_number(around, [x, y])));
            let (count, bytes) = (units.len() - start, size_of_val(&units[..]));
            self.spend(count as i64)?;
            self.charge(1 + (columns.end - columns.start).max(0))?;
            if bytes > limits::MADE_BYTES {
                return self.allot(bytes);
            }
        }
        Ok(())
    }

    /// Opens a query over the things in an area.
    #[inline(never)]
    pub(super) fn open_things(&mut self, area: Area) -> Flow {
        self.work.lists.open();
        let (store, metric, units) = (&self.store, self.program.catalog.metric, &mut self.work.lists.units);
        let start = units.len();
        let work = store.visit_things(area, |thing| {
            let is_near = || area.within >= math::FAR || area.contains(metric, store.header(thing).place);
            units.push_if(store.is_present(thing) && is_near(), thing, Stack::grow);
        });
        units[start..].sort_by_key(|&thing| store.serial(thing));
        let count = (units.len() - start) as i64;
        D::note_listing(self, Listing::World);
        self.spend(count).and_then(|()| self.charge(count + work))
    }

    #[inline(never)]
    pub(super) fn open_zone(&mut self, unit: Slot, zone: u16) -> Flow {
        self.work.lists.open();
        let things = self.store.zones(unit).list(zone + 1);
        things.iter().for_each(|&thing| self.work.lists.units.push(thing));
        let count = things.len() as i64;
        D::note_listing(self, if self.program.is_ordered(zone + 1) { Listing::OrderedZone } else { Listing::Zone });
        self.spend(count).and_then(|()| self.charge(count))
    }

    /// Opens a query and takes its steps. It lists no unit if the store can count them and find the nearest.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn open_lazily(&mut self, holder: Slot, relation: Relation) -> Flow {
        let Some(count) = self.store.count(relation, self.store.header(holder).side) else {
            return self.open_query(holder, relation, None);
        };
        self.work.lists.open();
        self.spend(count as i64)
    }

    pub(super) fn count_related(&mut self, holder: Slot, relation: Relation) -> usize {
        self.store.count(relation, self.store.header(holder).side).unwrap_or(self.work.lists.members().len())
    }

    /// Lists several times as many of the nearest units as the query has, and takes the first that is new.
    pub(super) fn list_farther(&mut self, holder: Slot, relation: Relation, around: i64) -> Flow<Slot> {
        let (listed, side) = (self.work.lists.members().len(), self.store.header(holder).side);
        let wanted = self.count_related(holder, relation).min((4 * listed).max(1));
        if wanted == listed {
            return Ok(NONE);
        }
        self.charge(cost::ROUTINE * wanted as i64)?;
        let work = &mut *self.work;
        work.work_budget -= self.store.find_nearest((relation, side), around, wanted, &mut work.nearest);
        let mut nearest = std::mem::take(&mut work.nearest).into_sorted_vec();
        nearest.drain(..).skip(listed).for_each(|(_, _, unit)| work.lists.units.push(unit));
        work.nearest = nearest.into();
        work.lists.innermost.cursor += listed;
        let next = work.lists.next();
        self.charge(0).map(|()| next)
    }

    pub(super) fn random_member(&mut self) -> Flow<Slot> {
        let count = self.work.lists.members().len() as i64;
        if count == 0 {
            return Ok(NONE);
        }
        let chosen = D::choose_member(self, count)?;
        self.spend(1).map(|()| self.work.lists.members()[chosen as usize])
    }
}
