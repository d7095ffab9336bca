//! Owners and zones: moving things between them, and what follows for sides and unmaking.

use super::{Driver, Machine, work::Setting};
use crate::semantics::{Engine, Flow};
use crate::state::{Header, LOOSE, NONE, Slot, Splice, Store, is_thing};
use crate::{format::Field, link::cost, log::Entry, log::EventKind};

/// Copying this many things of a list is one unit of work.
const THINGS_IN_WORK: usize = 32;
/// About what the journal takes for one change to a list.
const SPLICE_BYTES: usize = 64;

impl<D: Driver> Machine<'_, D> {
    /// A unit's nearest owner that isn't a thing; or the unit itself, if it has none.
    #[inline(never)]
    pub(super) fn bearer(&mut self, unit: Slot) -> Flow<Slot> {
        let mut bearer = unit;
        while is_thing(bearer) {
            self.charge(cost::LOOK)?;
            bearer = self.store.home(self.program, bearer).0;
        }
        Ok(if bearer == NONE { unit } else { bearer })
    }

    /// `put`.
    #[inline(never)]
    pub fn put(&mut self, thing: Slot, owner: Slot, zone: u16, is_first: bool) -> Flow {
        if self.store.is_present(owner) { self.rehome(thing, (owner, zone + 1), is_first) } else { Ok(()) }
    }

    /// `set thing.owner`, and `drop`.
    #[inline(never)]
    pub fn set_owner(&mut self, thing: Slot, owner: Slot) -> Flow {
        let home = (self.store.or_none(owner), LOOSE);
        if self.store.home(self.program, thing) == home { Ok(()) } else { self.rehome(thing, home, false) }
    }

    /// Gives a thing that is being made its zone, or else its owner.
    pub(super) fn place_new_thing(&mut self, thing: Slot, with: &[Setting], maker: Slot) -> Flow {
        let home = with.iter().fold((maker, LOOSE), |home, &Setting(field, unit)| match field {
            Field::Zone(zone) if self.store.is_present(unit as Slot) => (unit as Slot, zone + 1),
            Field::Owner if home.1 == LOOSE => (unit as Slot, LOOSE),
            _ => home,
        });
        if self.store.is_present(home.0) { self.rehome(thing, home, false) } else { Ok(()) }
    }

    /// Moves a thing to one of an owner's lists, unless it would then own itself.
    fn rehome(&mut self, thing: Slot, (mut owner, list): (Slot, u16), is_first: bool) -> Flow {
        if !is_thing(thing) || !self.store.is_present(thing) || self.is_within(owner, thing)? {
            return Ok(());
        }
        let (from, from_list) = self.store.home(self.program, thing);
        self.log(EventKind::Put, thing, |own, thing| Entry {
            ability: from_list.into(),
            ..Entry::new(list, thing, own.present_bits(owner), own.present_bits(from))
        });
        self.take_out(thing)?;
        // One that stays with its owner makes one change, so a max that it raises from both zones never dips.
        let is_emptied = from != owner && self.settle(from)?;
        // Settling a thing may have run `before died` blocks.
        if is_thing(from) && from != owner {
            if !self.store.is_present(thing) || self.store.home(self.program, thing).0 != NONE {
                return Ok(());
            } else if !self.store.is_present(owner) || self.is_within(owner, thing)? {
                owner = NONE;
            }
        }
        if owner != NONE {
            self.put_in(thing, (owner, list), is_first)?;
        }
        self.set_side(thing, self.store.header(owner).side);
        self.settle_and_check(owner, NONE)?;
        // Those of a carried thing wait until its owner is whole.
        if !self.work.is_forming {
            self.start_lent_paces(thing)?;
        }
        self.check_death(from, is_emptied, NONE)
    }

    /// Takes a thing that is being unmade from any owner that a `before died` block has given it meanwhile.
    fn disown(&mut self, thing: Slot) -> Flow {
        while let owner @ 1.. = self.store.home(self.program, thing).0 {
            self.take_out(thing)?;
            self.settle_and_check(owner, NONE)?;
        }
        Ok(())
    }

    /// Whether a unit is this thing, or is owned by it at any remove.
    fn is_within(&mut self, mut unit: Slot, thing: Slot) -> Flow<bool> {
        while is_thing(unit) && unit != thing {
            self.charge(cost::LOOK)?;
            unit = self.store.home(self.program, unit).0;
        }
        Ok(unit == thing)
    }

    /// Where a thing is or would go in a list that isn't `ordered`.
    fn sorted_position(&self, things: &[Slot], thing: Slot) -> usize {
        // What a thing is never changes, so this reads nothing that a forecast could have hidden.
        let key = |thing: Slot| (self.store.peek(thing).archetype, self.store.serial(thing));
        things.partition_point(|&own| key(own) < key(thing))
    }

    /// Leaves a thing with no owner. Settling the one that it had is left to the caller.
    fn take_out(&mut self, thing: Slot) -> Flow {
        let (owner, list) = self.store.home(self.program, thing);
        if owner == NONE {
            return Ok(());
        }
        let things = self.store.zones(owner).list(list);
        let at = match self.program.is_ordered(list) {
            true => things.iter().position(|&own| own == thing).expect("a thing is in the list that it names"),
            false => self.sorted_position(things, thing),
        };
        self.splice(thing, owner, Splice { list, at, thing: None })?;
        self.end_lending(owner, thing, list)
    }

    fn put_in(&mut self, thing: Slot, (owner, list): (Slot, u16), is_first: bool) -> Flow {
        let (things, is_ordered) = (self.store.zones(owner).list(list), self.program.is_ordered(list));
        let at = match is_ordered {
            true => usize::from(!is_first) * things.len(),
            false => self.sorted_position(things, thing),
        };
        self.splice(thing, owner, Splice { list, at, thing: Some(thing) })?;
        self.begin_lending(owner, thing, list, is_ordered.then_some(is_first))
    }

    /// Has a thing join or leave a list, and marks what reads that.
    fn splice(&mut self, thing: Slot, owner: Slot, splice: Splice) -> Flow {
        let (layout, length) = (&self.program.layout, self.store.zones(owner).list(splice.list).len());
        self.store.splice(owner, splice);
        let home = if splice.thing.is_some() { [owner.into(), splice.list.into()] } else { [0; 2] };
        layout
            .thing_columns()
            .into_iter()
            .zip(home)
            .for_each(|(column, value)| self.store.set_cell(thing, column, value));
        if let Some(zone) = splice.list.checked_sub(1) {
            self.unsettle(&layout.zone_readers[usize::from(zone)]);
        }
        [owner, thing].into_iter().for_each(|unit| self.mark_dirty(unit, layout.auras.things));
        self.allot(SPLICE_BYTES)?;
        self.charge(cost::ROUTINE + (length / THINGS_IN_WORK) as i64)
    }

    /// Gives a unit a side, and so all that it bears.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn set_side(&mut self, unit: Slot, side: Slot) {
        let header = *self.store.header(unit);
        self.store.set_header(unit, Header { side, ..header });
        if self.program.has_things && header.side != side {
            self.spread_side(unit, side);
        }
    }

    #[inline(never)]
    fn spread_side(&mut self, unit: Slot, side: Slot) {
        let concern =
            self.program.catalog.allegiance.map(|link| self.program.layout.auras.of_link(link)).unwrap_or_default();
        self.mark_dirty(unit, concern);
        let (mut waiting, mut owner) = (Vec::new(), unit);
        loop {
            waiting.extend(self.store.zones(owner).lists().flat_map(|(_, things)| things));
            let Some(thing) = waiting.pop() else { return };
            self.work.work_budget -= cost::ROUTINE;
            self.store.set_header(thing, Header { side, ..*self.store.header(thing) });
            self.mark_dirty(thing, concern);
            owner = thing;
        }
    }

    /// Unmakes a unit, and then all that its zones hold, at any remove. Its other things are left with no owner.
    #[inline(never)]
    pub(super) fn unmake_with_things(&mut self, unit: Slot) -> Flow {
        let owner = self.store.home(self.program, unit).0;
        self.take_out(unit)?;
        let (is_emptied, mut waiting) = (self.settle(owner)?, vec![unit]);
        while let Some(unit) = waiting.pop() {
            let last = |own: &Self| {
                own.store.zones(unit).lists().next_back().map(|(list, all)| (list, all.len() - 1, all[all.len() - 1]))
            };
            while let Some((list, at, thing)) = self.disown(unit).map(|()| last(self))? {
                if list == LOOSE {
                    self.set_owner(thing, NONE)?;
                } else {
                    self.splice(thing, unit, Splice { list, at, thing: None })?;
                    self.work.unsettled.clear();
                    waiting.push(thing);
                }
            }
            self.unmake_alone(unit)?;
        }
        self.check_death(owner, is_emptied, NONE)
    }
}
