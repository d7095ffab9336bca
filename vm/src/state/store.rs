//! What the interpreter needs from storage. The world is one store; a forecast's overlay on it is another.

use super::{Cooldown, Header, Held, Life, NONE, Slot, State, Timer};
use crate::{
    UnitId,
    bundle::{Column, Hooks, LinkAt, Max, Program},
};

/// A disc in which a query looks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub around: i64,
    pub within: i64,
}

/// Plain storage that knows no rules. The provided methods are the reads that the language defines on it.
pub(crate) trait Store {
    fn clock(&self) -> i64;
    /// One more than the highest slot.
    fn slot_count(&self) -> Slot;
    fn header(&self, unit: Slot) -> &Header;
    /// Its place in unit order.
    fn serial(&self, unit: Slot) -> u64;
    fn cell(&self, unit: Slot, column: Column) -> i64;
    fn statuses(&self, unit: Slot) -> &[Held];
    fn cooldowns(&self, unit: Slot) -> &[Cooldown];
    /// When it was made, if its archetype has an `every`.
    fn born(&self, unit: Slot) -> i64;
    /// The world's answer about two units that aren't gone.
    fn fact(&self, fact: u16, a: Slot, b: Slot) -> i64;
    /// Visits at least every unit in the area, each once, and says whether that was in unit order.
    fn visit_units(&self, area: Option<Area>, visit: impl FnMut(Slot)) -> bool;
    /// As `visit_units`, but need only visit the units that watch others.
    fn visit_watchers(&self, area: Area, visit: impl FnMut(Slot)) -> bool;

    fn set_header(&mut self, unit: Slot, header: Header);
    fn set_cell(&mut self, unit: Slot, column: Column, value: i64);
    fn set_status(&mut self, unit: Slot, status: u16, held: Option<Held>);
    fn set_cooldown(&mut self, unit: Slot, ability: u16, ends: Option<Timer>);
    /// Gives a slot, still gone and empty, that is last in unit order; `None` if there is no room.
    fn create(&mut self, keeps_time: bool) -> Option<Slot>;

    /// The unit is gone and empty, so its slot may be used again after this root.
    fn release(&mut self, _unit: Slot) {}
    /// Something of the unit falls due at `tick`.
    fn wake_at(&mut self, _unit: Slot, _tick: i64) {}
    /// A query of this range is coming.
    fn expect_query(&mut self, _within: i64) {}
    /// Sets a bit that no rule reads.
    fn mark(&mut self, _unit: Slot, _column: Column, _bit: i64) {}

    /// Itself, if it is a real world, whose columns native code can read.
    fn as_state(&self) -> Option<&State> {
        None
    }

    /// The handle of the unit that has or last had the slot.
    #[inline(always)]
    fn handle(&self, unit: Slot) -> Option<UnitId> {
        UnitId::from_bits(if unit == NONE {
            0
        } else {
            u64::from(self.header(unit).generation) << 32 | u64::from(unit)
        })
    }

    /// As `handle`, but `None` for a unit that is gone.
    #[inline(always)]
    fn present_handle(&self, unit: Slot) -> Option<UnitId> {
        self.handle(self.or_none(unit))
    }

    /// The slot that a handle's bits name, or `NONE` if they are stale.
    #[inline(always)]
    fn resolve(&self, bits: u64) -> Slot {
        let unit = bits as Slot;
        let is_current = unit < self.slot_count() && self.header(unit).generation == (bits >> 32) as u32;
        if is_current { self.or_none(unit) } else { NONE }
    }

    #[inline(always)]
    fn or_none(&self, unit: Slot) -> Slot {
        if self.header(unit).life == Life::Gone { NONE } else { unit }
    }

    #[inline(always)]
    fn is_alive(&self, unit: Slot) -> bool {
        self.header(unit).is_alive()
    }

    /// Its statuses, without a look at its lists in the usual case that it has none.
    #[inline(always)]
    fn held(&self, unit: Slot) -> &[Held] {
        if self.header(unit).hooks.any(Hooks::STATUSES) { self.statuses(unit) } else { &[] }
    }

    #[inline]
    fn find_status(&self, unit: Slot, status: u16) -> Option<&Held> {
        self.held(unit).iter().find(|held| held.status == status)
    }

    /// The end of a cooldown that isn't over.
    #[inline]
    fn cooldown(&self, unit: Slot, ability: u16) -> Option<Timer> {
        let cooldown = self.cooldowns(unit).iter().find(|cooldown| cooldown.ability == ability)?;
        (!cooldown.ends.is_over(self.clock())).then_some(cooldown.ends)
    }

    #[inline]
    fn link(&self, program: &Program, unit: Slot, link: u16) -> Slot {
        match program.layout.links[usize::from(link)] {
            LinkAt::Side => self.header(unit).side,
            LinkAt::Column(column) => self.resolve(self.cell(unit, column) as u64),
        }
    }

    #[inline]
    fn pool_max(&self, program: &Program, unit: Slot, pool: u16) -> i64 {
        let pool = program.pool(pool);
        match pool.max {
            Max::Constant(_) if self.header(unit).life == Life::Gone => 0,
            Max::Constant(max) => max,
            Max::Stat(column) => pool.portion(self.cell(unit, column)),
            Max::Kept(column) => self.cell(unit, column),
        }
    }

    fn has_tag(&self, program: &Program, unit: Slot, tag: u16) -> bool {
        let header = self.header(unit);
        header.life != Life::Gone
            && (program.archetype(header.archetype).rules.tags.contains(&tag)
                || self.held(unit).iter().any(|held| program.status_has(held.status, tag)))
    }

    /// Whether the archetype or a status of a unit that isn't gone grants the ability.
    #[inline(always)]
    fn is_granted(&self, program: &Program, unit: Slot, ability: u16) -> bool {
        let lists = |grants: &[u16]| grants.binary_search(&ability).is_ok();
        lists(&program.archetype(self.header(unit).archetype).rules.grants)
            || self.held(unit).iter().any(|held| lists(&program.status(held.status).rules.grants))
    }
}
