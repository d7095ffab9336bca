//! Starting, setting and clearing cooldowns.

use super::{Driver, Machine};
use crate::format::TimeUnit;
use crate::log::{Entry, EventKind};
use crate::semantics::Flow;
use crate::state::{Slot, Store, Timer};

/// A change to a unit's cooldowns moves the later ones. Their count depends on its past, since some that are over may stay,
/// so it is charged by the catalog's abilities instead: 1 for this many.
const ABILITIES_IN_MOVE: usize = 32;

impl<D: Driver> Machine<'_, D> {
    pub fn start_cooldown(&mut self, unit: Slot, ability: u16, amount: i64, clock: TimeUnit) -> Flow {
        let now = self.store.clock();
        let Some(ends) = Timer::after(self.program, now, amount, clock).filter(|_| self.store.is_present(unit)) else {
            return Ok(());
        };
        self.store.set_cooldown(unit, ability, Some(ends));
        self.log(EventKind::CooldownStarted, unit, |_, unit| Entry::lasting(ability, unit, ends.left(now)));
        self.charge_list(self.program.catalog.abilities.len() / ABILITIES_IN_MOVE)
    }

    #[inline(never)]
    pub(super) fn set_cooldown(&mut self, unit: Slot, ability: u16, left: i64) -> Flow {
        match self.program.ability(ability).cooldown.map(|span| span.unit) {
            _ if left <= 0 || !self.store.is_alive(unit) => self.reset_cooldown(unit, ability),
            Some(TimeUnit::Turns) => self.start_cooldown(unit, ability, left, TimeUnit::Turns),
            _ => self.start_cooldown(unit, ability, left, TimeUnit::Seconds),
        }
    }

    pub fn reset_cooldown(&mut self, unit: Slot, ability: u16) -> Flow {
        if self.store.is_alive(unit) && self.store.cooldown(unit, ability).is_some() {
            self.store.set_cooldown(unit, ability, None);
            self.charge_list(self.program.catalog.abilities.len() / ABILITIES_IN_MOVE)?;
        }
        Ok(())
    }
}
