//! Changing a unit's links and its place.

use super::{Driver, Machine};
use crate::format::When;
use crate::link::{Hooks, TagsId};
use crate::state::{Header, Life, NONE, Slot, Store, is_thing};
use crate::{link::LinkAt, log::Entry, log::EventKind, math};
use crate::{semantics::Flow, semantics::announce};

impl<D: Driver> Machine<'_, D> {
    pub fn set_link(&mut self, unit: Slot, link: u16, value: Slot) {
        if self.store.or_none(unit) == NONE {
            return;
        }
        let at = self.program.layout.links[usize::from(link)];
        self.mark_dirty(unit, self.program.layout.auras.of_link(link));
        match at {
            // A thing's side is its bearer's, and a thing is nobody's side.
            LinkAt::Side if is_thing(unit) => {}
            LinkAt::Side => {
                let side = if is_thing(value) { NONE } else { self.store.or_none(value) };
                if side != NONE && !self.store.header(side).was_side {
                    self.store.set_header(side, Header { was_side: true, ..*self.store.header(side) });
                }
                self.set_side(unit, side);
            }
            LinkAt::Column(column) => self.store.set_cell(unit, column, self.present_bits(value)),
        }
    }

    #[inline(never)]
    pub fn set_place(&mut self, unit: Slot, place: i64) {
        self.put_place(unit, place);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn put_place(&mut self, unit: Slot, place: i64) {
        let header = *self.store.header(unit);
        if header.life != Life::Gone && header.place != place {
            self.store.set_header(unit, Header { place, ..header });
            if self.program.layout.auras.has_auras() {
                self.mark_dirty_for_move(unit, header.place);
            }
            self.log(EventKind::Moved, unit, |_, unit| Entry::new(0, unit, place, 0));
        }
    }

    /// `move`, which fires `moved`.
    #[inline(never)]
    pub fn move_to(&mut self, unit: Slot, place: i64, mover: Slot) -> Flow {
        let Header { place: from, life, .. } = *self.store.header(unit);
        if place == math::NO_PLACE || place == from {
            return Ok(());
        }
        self.put_place(unit, place);
        if life != Life::Alive || !self.program.hooks.or(self.program.watched).any(Hooks::on(When::Moved)) {
            return Ok(());
        }
        let distance =
            if from == math::NO_PLACE { 0 } else { math::distance(self.program.catalog.metric, from, place) };
        announce(self, (When::Moved, TagsId::NONE), 1, [unit.into(), mover.into(), distance])
    }
}
