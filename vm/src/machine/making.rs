//! Making, unmaking, linking and moving units.

use super::{Application, Driver, Flow, Machine, Stop, time::next_due};
use crate::{
    Event, Point, UnitId,
    bundle::{Column, LinkAt},
    format::{Field, Fill},
    math,
    state::{Header, Life, NONE, Slot, Store},
};

/// One item of a `make … with`: a number, or for a link a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting(pub Field, pub i64);

impl<S: Store, D: Driver> Machine<'_, S, D> {
    pub fn make(
        &mut self,
        index: u16,
        with: impl Iterator<Item = Setting> + Clone,
        place: i64,
        maker: Slot,
    ) -> Flow<Slot> {
        /// About what a unit takes beside its cells, with its share of the journal.
        const OVERHEAD: usize = 256;
        let (program, archetype) = (self.program, self.program.archetype(index));
        self.allot(OVERHEAD + 8 * program.layout.columns)?;
        let unit = self.store.create(!archetype.rules.every.is_empty()).ok_or(Stop::Overrun)?;
        let hooks = program.archetype_hooks[usize::from(index)];
        self.store
            .set_header(unit, Header { life: Life::Alive, archetype: index, hooks, place, ..*self.store.header(unit) });
        self.log(|machine| {
            let (unit, maker) = (machine.store.handle(unit)?, machine.store.present_handle(maker));
            Some(Event::Made { unit, archetype: program.id(index), maker })
        });

        for &(stat, base) in &archetype.bases {
            self.store.set_cell(unit, program.layout.bases[usize::from(stat)], math::stored(base));
        }
        for Setting(field, value) in with.clone() {
            match field {
                Field::Stat(stat) => drop(self.put_base(unit, stat, value)),
                Field::Link(link) => self.set_link(unit, link, value as Slot),
                Field::Pool(_) => {}
            }
        }
        for &status in &archetype.starts {
            self.put_status(unit, Application { status, stacks: math::ONE, power: 0, span: None, source: unit })?;
        }
        self.unsettle(&program.layout.computed);
        self.settle(unit)?;
        self.work.is_filling = true;
        let filled = self.fill_new_pools(unit, &archetype.pools, with);
        self.work.is_filling = false;
        filled?;
        if let Some(tick) = next_due(program, self.store, unit) {
            self.store.wake_at(unit, tick);
        }
        Ok(unit)
    }

    fn fill_new_pools(
        &mut self,
        unit: Slot,
        fills: &[(u16, Fill)],
        with: impl Iterator<Item = Setting> + Clone,
    ) -> Flow {
        let program = self.program;
        let mut fills = fills.iter().peekable();
        for (pool, layout) in (0..).zip(&program.layout.pools) {
            let inherited = fills.next_if(|fill| fill.0 == pool).map(|fill| match fill.1 {
                Fill::Full => math::STORED_LIMIT,
                Fill::Amount(amount) => amount,
            });
            let given = with.clone().filter(|setting| setting.0 == Field::Pool(pool)).last();
            if let Some(amount) = given.map(|setting| setting.1).or(inherited) {
                let amount = layout.portion(amount).min(self.store.pool_max(program, unit, pool));
                self.store.set_cell(unit, layout.column, amount);
                self.unsettle(&program.layout.readers[usize::from(layout.column)]);
                self.settle(unit)?;
            }
        }
        // A unit that comes out with an empty life pool is not dead.
        self.work.emptied = false;
        Ok(())
    }

    pub fn unmake(&mut self, unit: Slot) {
        let header = *self.store.header(unit);
        if header.life == Life::Gone {
            return;
        }
        self.log(|machine| Some(Event::Unmade { unit: machine.store.handle(unit)? }));
        while let Some(held) = self.store.statuses(unit).last() {
            self.store.set_status(unit, held.status, None);
        }
        while let Some(cooldown) = self.store.cooldowns(unit).last() {
            self.store.set_cooldown(unit, cooldown.ability, None);
        }
        for column in 0..self.program.layout.columns as Column {
            if self.store.cell(unit, column) != 0 {
                self.store.set_cell(unit, column, 0);
            }
        }
        self.store.set_header(unit, Header { generation: header.generation, stream: header.stream, ..Header::GONE });
        // Other links carry a generation and go stale by themselves. A side is a bare slot, to be quick to compare.
        if header.was_side {
            for member in 1..self.store.slot_count() {
                if self.store.header(member).side == unit {
                    self.store.set_header(member, Header { side: NONE, ..*self.store.header(member) });
                }
            }
        }
        self.store.release(unit);
    }

    pub fn set_link(&mut self, unit: Slot, link: u16, value: Slot) {
        if self.store.or_none(unit) == NONE {
            return;
        }
        match self.program.layout.links[usize::from(link)] {
            LinkAt::Side => {
                let side = self.store.or_none(value);
                if side != NONE && !self.store.header(side).was_side {
                    self.store.set_header(side, Header { was_side: true, ..*self.store.header(side) });
                }
                self.store.set_header(unit, Header { side, ..*self.store.header(unit) });
            }
            LinkAt::Column(column) => {
                let bits = self.store.present_handle(value).map_or(0, UnitId::to_bits);
                self.store.set_cell(unit, column, bits as i64);
            }
        }
    }

    pub fn set_place(&mut self, unit: Slot, place: i64) {
        let header = *self.store.header(unit);
        if header.life != Life::Gone && header.place != place {
            self.store.set_header(unit, Header { place, ..header });
            self.log(|machine| Some(Event::Moved { unit: machine.store.handle(unit)?, to: Point::from_place(place) }));
        }
    }
}
