//! What an overlay does with [like things](super::likeness) and [like units](super::peers).

use smallvec::SmallVec;

use super::abstraction::{Part, Since};
use super::{overlay::Overlay, patches::Patch, peers::Peers, peers::find_classes};
use crate::machine::{lent, lent_copy};
use crate::state::{Header, Held, Life, Slot, Splice, Store, is_thing};
use crate::{hashing::QuickMap, hashing::QuickSet};

impl Overlay<'_> {
    /// Notes that a unit, if it is a thing, has been treated as no other of its class has.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(crate) fn single_out(&self, unit: Slot) {
        if is_thing(unit) {
            self.abstraction.likeness.borrow_mut().tell_apart(self.base, unit, true);
        }
    }

    /// The order of these things, which are of one archetype, may show.
    pub(crate) fn note_order(&self, things: &[Slot]) {
        self.abstraction.likeness.borrow_mut().stop_merging_by_reads(self.base, self.peek(things[0]).archetype);
    }

    /// Sorts things into groups, of each of which any may be drawn for all. It gives each group's first position and size, and
    /// takes the search to merge them.
    ///
    /// One that `is_held` stands alone. In an ordered zone a group are neighbours, which they are if that `is_whole_zone`.
    pub(crate) fn groups(
        &self,
        things: &[Slot],
        is_held: impl Fn(Slot) -> bool,
        is_whole_zone: bool,
    ) -> Vec<(i64, u64)> {
        let (program, mut likeness) = (self.program, self.abstraction.likeness.borrow_mut());
        let (mut groups, mut keys) = (Vec::<(i64, u64)>::new(), Vec::new());
        for (at, &thing) in (0..).zip(things) {
            let (archetype, home) = (self.peek(thing).archetype, self.home(program, thing));
            likeness.classes(program, self.base, archetype);
            let key = likeness.class_of.get(&thing).filter(|_| !is_held(thing)).map(|&class| (archetype, class, home));
            let reach = if program.is_ordered(home.1) { is_whole_zone.into() } else { keys.len() };
            match keys.iter().rev().take(reach).position(|own| *own == key).zip(key) {
                Some((back, (_, class, _))) => {
                    groups[keys.len() - 1 - back].1 += 1;
                    likeness.note_merged(archetype, class);
                    likeness.has_merged_neighbours |= program.is_ordered(home.1);
                }
                None => {
                    groups.push((at, 1));
                    keys.push(key);
                }
            }
        }
        groups
    }

    /// Between roots, deals out the homes of each class to its members in one fixed order. Worlds that differ only in which
    /// member is where then have the same words.
    pub(crate) fn arrange_like_things(&mut self) {
        let (program, base) = (self.program, self.base);
        let mut likeness = self.abstraction.likeness.take();
        for archetype in (0..).zip(&program.catalog.archetypes).filter(|own| own.1.is_thing).map(|own| own.0) {
            for index in 0..likeness.classes(program, base, archetype).len() {
                if self.arrange(&likeness.classes[&archetype][index]) {
                    likeness.note_merged(archetype, index);
                }
            }
        }
        self.abstraction.likeness = likeness.into();
    }

    /// Says whether any has moved.
    fn arrange(&mut self, class: &[Slot]) -> bool {
        let program = self.program;
        let class = Vec::from_iter(class.iter().copied().filter(|&thing| self.peek(thing).is_alive()));
        let homes = || class.iter().map(|&thing| self.home(program, thing));
        if homes().is_sorted() && !homes().any(|home| program.is_ordered(home.1)) {
            return false;
        }
        let lists = QuickSet::from_iter(homes()).into_iter().map(|(owner, list)| self.zones(owner).list(list));
        let positions: QuickMap<Slot, usize> = lists.flat_map(|things| things.iter().copied().zip(0..)).collect();
        let place = |(&thing, (owner, list))| (owner, list, positions.get(&thing).copied(), thing);
        let mut places = Vec::from_iter(class.iter().zip(homes()).map(place));
        places.sort_unstable();
        let moves = Vec::from_iter(places.into_iter().zip(&class).filter(|(place, thing)| place.3 != **thing).map(
            |(place, &thing)| {
                let (owner, list, _, old) = place;
                let copy = lent_copy(program, self, old, list).and_then(|copy| self.find_copy(owner, copy).copied());
                (place, thing, copy)
            },
        ));
        for &((owner, ..), _, copy) in &moves {
            copy.inspect(|held| self.set_status(owner, held.id(), None));
        }
        for &((owner, list, at, _), thing, copy) in &moves {
            if let Some(at) = at {
                [None, Some(thing)].into_iter().for_each(|thing| self.splice(owner, Splice { list, at, thing }));
            }
            let cells = program.layout.thing_columns().into_iter().zip([owner.into(), list.into()]);
            cells.for_each(|(column, value)| self.set_cell(thing, column, value));
            self.set_header(thing, Header { side: self.peek(owner).side, ..*self.peek(thing) });
            if let Some((old, copy)) = copy.zip(lent_copy(program, self, thing, list)) {
                let held = lent(program, self, owner, copy, list, None);
                let power = if program.is_ordered(list) { old.power } else { held.power };
                self.set_status(owner, copy, Some(Held { power, ..held }));
            }
        }
        !moves.is_empty()
    }
}

fn note_swap(swapped: &mut QuickSet<Slot>, class: &[Slot]) {
    if !swapped.contains(&class[0]) {
        swapped.extend(class);
    }
}

/// All that may differ between peers that change places.
type Condition = (bool, SmallVec<[(u16, i64); 2]>);

impl Overlay<'_> {
    /// `None` if more of it has changed, or is hidden.
    fn condition(&self, unit: Slot) -> Option<Condition> {
        let of = |patch: &Patch| (patch.header.life == Life::Dead, patch.changed_cells(self.base).collect());
        let condition = match self.patches.find(unit) {
            _ if self.abstraction.hides_more_than_floor(unit) => return None,
            None => Default::default(),
            Some(patch) => of(Some(patch).filter(|patch| patch.is_plain(self.base))?),
        };
        Some(condition)
    }

    /// As [`groups`](Self::groups), for units.
    pub(crate) fn groups_of_peers(&self, units: &[Slot], is_held: impl Fn(Slot) -> bool) -> Vec<(i64, u64)> {
        let Peers { classes, apart, swapped, .. } = &mut *self.abstraction.peers.borrow_mut();
        let classes = classes.get_or_insert_with(|| find_classes(self.program, self.base, apart));
        let (mut groups, mut keys) = (Vec::<(i64, u64)>::with_capacity(units.len()), SmallVec::<[_; 4]>::new());
        for (at, &unit) in (0..).zip(units) {
            let class = classes.iter().position(|class| class.binary_search(&unit).is_ok()).filter(|_| !is_held(unit));
            let key = class.and_then(|class| Some((class, self.abstraction.floors.get(unit), self.condition(unit)?)));
            match class.zip(keys.iter().position(|own| key.is_some() && *own == key)) {
                Some((class, index)) => {
                    groups[index].1 += 1;
                    note_swap(swapped, &classes[class]);
                }
                None => {
                    groups.push((at, 1));
                    keys.push(key);
                }
            }
        }
        groups
    }

    /// Gives the members of each class that have stood for each other the lowest of their floors, so that they stay alike.
    pub(crate) fn level_floors(&mut self) {
        let Some(life) = self.program.layout.life.filter(|_| self.abstraction.keeps_floors) else { return };
        let peers = self.abstraction.peers.take();
        for class in peers.classes.iter().flatten().filter(|class| peers.swapped.contains(&class[0])) {
            let Some(floor) = class.iter().filter_map(|&unit| self.abstraction.floors.get(unit)).min() else {
                continue;
            };
            for &unit in class {
                let is_unhurt = |own: &Patch| own.cell(self.base, life) == self.base.cell(unit, life);
                if self.abstraction.floors.get(unit).is_some() {
                    self.abstraction.floors.lower(unit, floor);
                } else if self.patches.find(unit).is_none_or(is_unhurt)
                    && !self.abstraction.is_kept(unit, Part::Cell(life), Since::Now)
                {
                    self.abstraction.hide_above(unit, life, floor);
                }
            }
        }
        self.abstraction.peers = peers.into();
    }

    /// Deals out the states of each class's members in rising order, but for those that are in use or partly hidden.
    pub(crate) fn arrange_peers(&mut self, is_in_use: impl Fn(Slot) -> bool) {
        let (program, base) = (self.program, self.base);
        if !self.patches.has_any(|patch| patch.has_changed_cells(base)) {
            return;
        }
        let mut peers = self.abstraction.peers.take();
        let Peers { classes, apart, swapped, .. } = &mut peers;
        let mut members = SmallVec::<[(Slot, Condition); 8]>::new();
        for class in classes.get_or_insert_with(|| find_classes(program, base, apart)).iter() {
            members.clear();
            let free = class.iter().filter(|&&unit| !is_in_use(unit) && self.abstraction.floors.get(unit).is_none());
            members.extend(free.filter_map(|&unit| Some((unit, self.condition(unit)?))));
            if members.is_sorted_by(|a, b| a.1 <= b.1) {
                continue;
            }
            let units = SmallVec::<[Slot; 8]>::from_iter(members.iter().map(|own| own.0));
            members.sort_unstable_by(|a, b| a.1.cmp(&b.1));
            for (&unit, (_, (is_dead, cells))) in units.iter().zip(&members) {
                let patch = self.patches.open(base, unit);
                patch.header = Header { life: if *is_dead { Life::Dead } else { Life::Alive }, ..patch.header };
                patch.replace_cells(cells);
            }
            note_swap(swapped, class);
        }
        self.abstraction.peers = peers.into();
    }
}
