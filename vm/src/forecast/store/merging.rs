//! What an overlay does with [like things](super::likeness).

use super::overlay::Overlay;
use crate::machine::{lent, lent_copy};
use crate::state::{Header, Held, Slot, Splice, Store, is_thing};
use crate::{hashing::QuickMap, hashing::QuickSet};

impl Overlay<'_> {
    /// Notes that a unit, if it is a thing, has been treated as no other of its class has.
    #[inline(always)]
    pub(crate) fn single_out(&self, unit: Slot) {
        if is_thing(unit) {
            self.abstraction.likeness.borrow_mut().tell_apart(self.base, unit, true);
        }
    }

    /// Whether drawing either of two things, neither of them held, comes to the same. If so, the search is taken to merge them.
    ///
    /// In an ordered zone they must be neighbours.
    pub(crate) fn merges(&self, things: [Slot; 2], are_neighbours: bool) -> bool {
        let (program, [a, b]) = (self.program, things);
        let (archetype, mut likeness) = (self.peek(a).archetype, self.abstraction.likeness.borrow_mut());
        let home = self.home(program, a);
        if archetype != self.peek(b).archetype
            || home != self.home(program, b)
            || program.is_ordered(home.1) && !are_neighbours
        {
            return false;
        }
        likeness.classes(program, self.base, archetype);
        let class = likeness.class_of.get(&a).copied().filter(|class| likeness.class_of.get(&b) == Some(class));
        class.inspect(|&class| likeness.note_merged(archetype, class)).is_some()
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
