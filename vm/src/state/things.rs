//! Where things are stored. They have slots of their own, so no list or index of the other units grows with them, and each
//! keeps only those of its cells that aren't 0.

use smallvec::SmallVec;

use super::index::{Entry, Index, Standing};
use super::unit::{FIRST_THING, Header, NONE, Slot};
use super::{Area, Selection, State, Store, is_thing, journal::Undo, paged::Paged, unit::position_in};
use crate::{buffer::Buffer, draws, format::Relation, link::Column, link::Indexing, math};

/// Each list is by row: a slot, less [`FIRST_THING`].
#[derive(Default)]
pub(crate) struct Things {
    pub headers: Buffer<Header>,
    pub serials: Vec<u64>,
    pub(super) extras_of: Vec<u32>,
    cells: Paged<SmallVec<[(Column, i64); 4]>>,
    /// Slots to use again, the last first.
    pub free: Vec<Slot>,
    /// Of the rows that have a place or watch others.
    pub(super) index: Index,
}

pub(crate) fn row(thing: Slot) -> usize {
    (thing - FIRST_THING) as usize
}

impl Things {
    pub(super) fn new(indexing: &Indexing) -> Self {
        let mut things = Self { index: Index::new(indexing), ..Self::default() };
        things.push(0);
        things
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn copy_from(&mut self, other: &Self) {
        if self.headers.len().max(other.headers.len()) > 1 {
            self.headers.clone_from(&other.headers);
            self.serials.clone_from(&other.serials);
            self.extras_of.clone_from(&other.extras_of);
            self.cells.copy_from(&other.cells);
            self.free.clone_from(&other.free);
            self.index.copy_from(&other.index);
        }
    }

    /// One more than the highest slot.
    pub fn end(&self) -> Slot {
        FIRST_THING + self.headers.len() as Slot
    }

    /// Those that have ever had a thing.
    pub fn slots(&self) -> std::ops::Range<Slot> {
        FIRST_THING + 1..self.end()
    }

    pub fn count(&self) -> usize {
        self.slots().len() - self.free.len()
    }

    /// Adds a slot that is gone and empty.
    pub fn push(&mut self, generation: u32) -> Slot {
        self.headers.edit(|headers| headers.push(Header { generation, ..Header::GONE }));
        self.serials.push(0);
        self.extras_of.push(0);
        if self.cells.len() < self.headers.len() {
            self.cells.push(SmallVec::new());
        }
        self.end() - 1
    }

    #[inline(never)]
    pub(super) fn cell(&self, thing: Slot, column: Column) -> i64 {
        let cells = &self.cells[row(thing)];
        cells.get(position_in(cells, |cell| cell.0, column)).filter(|cell| cell.0 == column).map_or(0, |cell| cell.1)
    }

    /// Its cells that aren't 0, in the columns before this one.
    pub fn cells_before(&self, thing: Slot, column: Column) -> &[(Column, i64)] {
        let cells = &self.cells[row(thing)];
        &cells[..position_in(cells, |cell| cell.0, column)]
    }

    /// Gives what it held.
    #[inline(never)]
    pub(super) fn put_cell(&mut self, thing: Slot, column: Column, value: i64) -> i64 {
        let cells = &mut self.cells[row(thing)];
        match (cells.binary_search_by_key(&column, |cell| cell.0), value) {
            (Ok(at), 0) => cells.remove(at).1,
            (Ok(at), _) => std::mem::replace(&mut cells[at].1, value),
            (Err(at), _) => {
                cells.insert_many(at, (value != 0).then_some((column, value)));
                0
            }
        }
    }
}

impl State {
    /// See [`Store::create_thing`].
    pub(super) fn add_thing(&mut self, keeps_time: bool) -> Slot {
        let reused = self.things.free.pop_if(|_| !self.keeps_slots);
        let thing = reused.unwrap_or_else(|| self.things.push(self.first_generation.wrapping_sub(1)));
        self.things.serials[row(thing)] = self.begin_unit(thing, keeps_time, reused.is_some());
        thing
    }

    /// Gives a new unit or thing its generation and its stream, and gives its serial.
    pub(super) fn begin_unit(&mut self, unit: Slot, keeps_time: bool, reused: bool) -> u64 {
        self.last_serial += 1;
        let header =
            if is_thing(unit) { &mut self.things.headers[row(unit)] } else { &mut self.headers[unit as usize] };
        header.generation = header.generation.wrapping_add(1);
        header.stream = draws::first_stream(self.seed, self.last_serial);
        if keeps_time {
            self.extras_mut(unit).born = self.clock;
        }
        self.journal.note(Undo::Created { unit, reused });
        self.last_serial
    }

    #[inline(never)]
    pub(super) fn put_thing_header(&mut self, thing: Slot, header: Header) -> Header {
        let old = std::mem::replace(&mut self.things.headers[row(thing)], header);
        if (header.life, header.side, header.place) != (old.life, old.side, old.place) {
            self.reindex_thing(thing);
        }
        old
    }

    #[inline(never)]
    pub(super) fn reindex_thing(&mut self, thing: Slot) {
        let (header, mut layers) = (*self.header(thing), 0);
        if header.is_alive() {
            layers =
                self.watching_groups(thing) | u64::from(header.place != math::NO_PLACE) << Standing::Listed.layer();
        }
        let entry = Entry { place: header.place, side: header.side, layers, standing: None };
        let Things { index, serials, .. } = &mut self.things;
        index.update(row(thing) as Slot, entry, serials);
        self.find_watched();
    }

    /// See [`Store::visit_things`].
    pub(super) fn search_things(&self, area: Area, mut visit: impl FnMut(Slot)) -> i64 {
        // From `FAR` on, those with no place are in the area too.
        if area.within >= math::FAR {
            self.things.slots().for_each(visit);
            return self.things.slots().len() as i64;
        }
        let (index, selection) =
            (&self.things.index, Selection { relation: Relation::Any, side: NONE, area: Some(area) });
        let looks = index.visit_layer(Standing::Listed.layer(), selection, |row| visit(FIRST_THING + row));
        index.work_of(looks, self.things.count() as u32)
    }
}
