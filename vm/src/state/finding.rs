//! Keeping the indexes in step with the units, and asking them.

use smallvec::SmallVec;

use super::index::{Entry, Index, Nearest, Standing};
use super::selection::{Area, Selection};
use super::store::{Sighting, Store};
use super::unit::{FIRST_THING, Header, Life, NONE, Slot};
use super::{State, roster::SMALL};
use crate::format::{Relation, When};
use crate::{link::Indexed, link::MOST_GROUPS, link::cost, math, types::set_bits};

/// Up to this many units, trying each is quicker than searching by place.
const FEW: u32 = 8;
const EVERYONE: Selection = Selection { relation: Relation::Any, side: NONE, area: None };

impl State {
    /// Whether it has too many slots for the roster. Only then are its units indexed, but for its watchers.
    pub fn is_large(&self) -> bool {
        self.headers.len() > SMALL
    }

    /// Has a large world keep these indexes from now on.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn keep_indexed(&mut self, wanted: Indexed) {
        if self.is_large() && self.indexed < wanted {
            self.indexed = wanted;
            self.rebuild_index();
        }
    }

    /// For a world whose units have been written directly.
    #[cold]
    pub fn rebuild_index(&mut self) {
        let wanted = self.indexing.wanted.max(if self.is_sparse() { Indexed::Sides } else { Indexed::Nothing });
        self.indexed = if self.is_large() { self.indexed.max(wanted) } else { self.indexed };
        self.index = Index::new(&self.indexing);
        self.find_watched();
        (1..self.slot_count()).for_each(|unit| self.reindex(unit));
    }

    /// The same for its things.
    pub fn rebuild_thing_index(&mut self) {
        self.things.slots().for_each(|thing| self.reindex_thing(thing));
    }

    pub(super) fn find_watched(&mut self) {
        self.watched = self.indexing.events(self.index.occupied() | self.things.index.occupied());
    }

    /// A bit for each group of watchers that a living unit is in.
    pub(super) fn watching_groups(&self, unit: Slot) -> u64 {
        let own = self.indexing.of_archetype[usize::from(self.header(unit).archetype)];
        self.statuses(unit).iter().fold(own, |groups, held| groups | self.indexing.of_status[usize::from(held.status)])
    }

    /// Follows any change to a unit's life, side or watching.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn reindex(&mut self, unit: Slot) {
        if (self.indexed != Indexed::Nothing || !self.indexing.groups.is_empty()) && unit != self.being_made {
            self.update_entry(unit);
        }
    }

    #[inline(never)]
    fn update_entry(&mut self, unit: Slot) {
        let Some(&header) = self.headers.get(unit as usize) else { return self.reindex_thing(unit) };
        let indexing = &*self.indexing;
        let standing = match header.life {
            Life::Alive if indexing.life.is_none_or(|life| self.cell(unit, life) > 0) => Some(Standing::Listed),
            Life::Alive => Some(Standing::Lifeless),
            Life::Dead => Some(Standing::Dead),
            Life::Gone => None,
        };
        let (standing, mut layers) = (standing.filter(|_| self.indexed >= Indexed::Sides), 0);
        if header.is_alive() {
            layers = standing.filter(|_| self.indexed == Indexed::Places).map_or(0, |own| 1 << own.layer());
            layers |= self.watching_groups(unit);
        }
        let occupied = self.index.occupied();
        self.index.update(unit, Entry { place: header.place, side: header.side, layers, standing }, &self.serials);
        if self.index.occupied() != occupied {
            self.find_watched();
        }
    }

    /// [`Store::visit_units`]. A forecast also needs the `lifeless`: those alive with an empty life pool.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn visit_selected(&self, selection: Selection, lifeless: bool, mut visit: impl FnMut(Slot)) -> i64 {
        let (Selection { relation, side, area }, mut work) = (selection, 0);
        if !self.is_large() || self.indexed == Indexed::Nothing {
            (1..self.slot_count()).for_each(visit);
            return 0;
        }
        // From `FAR` on, units with no place are in the area too.
        let is_placed = self.indexed == Indexed::Places && area.is_some_and(|area| area.within < math::FAR);
        for standing in [Standing::Listed, Standing::Lifeless].into_iter().take(1 + usize::from(lifeless)) {
            if is_placed && (standing == Standing::Lifeless || self.index.count(relation, side) > FEW) {
                let looks = self.index.visit_layer(standing.layer(), selection, &mut visit);
                work += i64::from(standing == Standing::Listed) * self.work_of_search(looks);
            } else {
                self.index.visit_by_side(standing, relation, side, &mut visit);
            }
        }
        work
    }

    fn work_of_search(&self, looks: u32) -> i64 {
        self.index.work_of(looks, self.index.count(Relation::Any, NONE))
    }

    /// The units that aren't gone, in no order.
    pub fn present_units(&self) -> Vec<Slot> {
        if !self.is_sparse() || self.indexed == Indexed::Nothing {
            return (1..self.slot_count()).filter(|&unit| self.is_present(unit)).collect();
        }
        let mut units = Vec::new();
        for standing in [Standing::Listed, Standing::Lifeless, Standing::Dead] {
            self.index.visit_by_side(standing, Relation::Any, NONE, &mut |unit| units.push(unit));
        }
        units
    }

    /// Whether most of its many slots are empty. It then keeps its units by side, whatever its rules ask for.
    pub fn is_sparse(&self) -> bool {
        self.is_large() && self.free.len() > 8 * (self.unit_count() - self.things.count())
    }

    /// [`Store::visit_members`].
    pub fn visit_side(&self, side: Slot, mut visit: impl FnMut(Slot)) {
        if self.indexed == Indexed::Nothing {
            return (1..self.slot_count()).for_each(visit);
        }
        for standing in [Standing::Listed, Standing::Lifeless, Standing::Dead] {
            self.index.visit_by_side(standing, Relation::Ally, side, &mut visit);
        }
    }

    /// [`Store::visit_watchers`].
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn visit_groups(&self, sighting: Sighting<'_>, mut visit: impl FnMut(Slot)) -> i64 {
        let work = self.visit_groups_in::<false>(sighting, &mut visit);
        if self.things_watch(sighting.when) { work + self.visit_groups_of_things(sighting, &mut visit) } else { work }
    }

    fn things_watch(&self, when: When) -> bool {
        self.indexing.of_event[when as usize] & self.things.index.occupied() != 0
    }

    #[inline(never)]
    fn visit_groups_of_things(&self, sighting: Sighting<'_>, visit: &mut dyn FnMut(Slot)) -> i64 {
        self.visit_groups_in::<true>(sighting, visit)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn visit_groups_in<const THINGS: bool>(&self, sighting: Sighting<'_>, mut visit: impl FnMut(Slot)) -> i64 {
        let (Sighting { when, tags, subject }, mut work) = (sighting, 0);
        let index = if THINGS { &self.things.index } else { &self.index };
        for number in set_bits(self.indexing.of_event[when as usize] & index.occupied()) {
            let group = self.indexing.groups[number as usize];
            if tags.is_some_and(|tags| !tags.admits(group.tag)) {
                continue;
            }
            let selection = subject.map_or(EVERYONE, |subject| {
                let area = group.within.map(|within| Area { around: subject.place, within });
                Selection { relation: group.relation, side: subject.side, area }
            });
            let (layer, size) = (number as usize, index.crowd_size(number as usize));
            let looks = index.visit_layer(
                layer,
                if size > FEW { selection } else { EVERYONE },
                #[cfg_attr(not(feature = "small"), inline(always))]
                |row| {
                    let unit = if THINGS { FIRST_THING + row } else { row };
                    let header = if THINGS { self.header(unit) } else { &self.headers[unit as usize] };
                    let is_near = selection.area.is_none_or(|area| area.contains(self.indexing.metric, header.place));
                    if is_near && selection.relation.holds(selection.side, header.side) {
                        visit(unit);
                    }
                },
            );
            // A small world may index fewer of its units than a loaded copy would.
            work += if size > FEW && (THINGS || self.is_large()) { index.work_of(looks, size) } else { 1 };
        }
        work
    }

    /// If few watch for an event, a quick test that is false of every subject whom none of them can see.
    pub fn few_watchers(&self, when: When) -> Option<impl Fn(&Header) -> bool> {
        if self.things_watch(when) {
            return None;
        }
        let mut watchers = SmallVec::<[_; FEW as usize]>::new();
        for layer in set_bits(self.indexing.of_event[when as usize] & self.index.occupied()) {
            let group = self.indexing.groups[layer as usize];
            if watchers.len() as u32 + self.index.crowd_size(layer as usize) > FEW {
                return None;
            }
            self.index
                .visit_layer(layer as usize, EVERYONE, |unit| watchers.push((group, self.headers[unit as usize])));
        }
        let metric = self.indexing.metric;
        Some(move |subject: &Header| {
            watchers.iter().any(|(group, watcher)| {
                group.relation.holds(subject.side, watcher.side)
                    && group
                        .within
                        .is_none_or(|within| Area { around: subject.place, within }.contains(metric, watcher.place))
            })
        })
    }

    /// The most watchers that one event can search among.
    pub fn most_watchers(&self) -> usize {
        let watchers = |index: &Index| -> usize {
            let groups =
                set_bits(index.occupied()).map(|layer| layer as usize).take_while(|&layer| layer < MOST_GROUPS);
            groups.map(|group| index.crowd_size(group) as usize).sum()
        };
        watchers(&self.index) + watchers(&self.things.index)
    }

    /// [`Store::count`], if it is indexed.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn count_indexed(&self, relation: Relation, side: Slot) -> Option<usize> {
        (self.is_large() && self.indexed != Indexed::Nothing).then(|| self.index.count(relation, side) as usize)
    }

    /// [`Store::find_nearest`].
    pub fn search_nearest(
        &self,
        (relation, side): (Relation, Slot),
        around: i64,
        wanted: usize,
        to: &mut Nearest,
    ) -> i64 {
        let (metric, count, mut work) = (self.indexing.metric, self.index.count(relation, side), 0);
        to.clear();
        if around != math::NO_PLACE && count > FEW && self.indexed == Indexed::Places {
            work = self.work_of_search(self.index.find_nearest(
                (relation, side),
                (metric, around),
                &self.serials,
                wanted,
                to,
            ));
        }
        if to.len() < wanted {
            to.clear();
            self.index.visit_by_side(Standing::Listed, relation, side, &mut |unit| {
                let header = self.header(unit);
                if relation.holds(side, header.side) {
                    to.push((math::distance(metric, around, header.place), self.serial(unit), unit));
                }
                if to.len() > wanted {
                    to.pop();
                }
            });
            work += cost::LOOK * i64::from(count);
        }
        work
    }

    /// Sorts distinct units by their slots.
    pub(super) fn sort_slots(&self, units: &mut [Slot]) {
        let words = self.headers.len().div_ceil(64);
        if units.len() < words / 4 {
            return units.sort_unstable();
        }
        let mut bits = SmallVec::<[u64; 128]>::from_elem(0, words);
        units.iter().for_each(|&unit| bits[unit as usize / 64] |= 1 << (unit % 64));
        let mut units = units.iter_mut();
        for (first, &word) in (0..).step_by(64).zip(&bits) {
            set_bits(word).zip(&mut units).for_each(|(bit, unit)| *unit = first + bit);
        }
    }
}
