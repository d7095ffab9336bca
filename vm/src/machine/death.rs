//! Death and revival.

use super::{Driver, Machine};
use crate::semantics::{Engine, Flow, set_pool, write_pool};
use crate::state::{Header, Life, NONE, Slot, Store};
use crate::{format::When, link::TagsId, link::cost, log::Entry, log::EventKind, math};

impl<D: Driver> Machine<'_, D> {
    /// Settles what has been marked, and checks for death.
    pub(super) fn settle_and_check(&mut self, unit: Slot, killer: Slot) -> Flow {
        if self.settle(unit)? && self.die(unit, killer)? { self.bury(unit, killer) } else { Ok(()) }
    }

    /// Gives a unit whose life pool has just been emptied its `before died` blocks, and marks it dead unless they
    /// save it.
    pub(super) fn die(&mut self, unit: Slot, killer: Slot) -> Flow<bool> {
        let Some(life) = self.program.layout.damage.last() else { return Ok(false) };
        if !self.store.is_alive(unit) {
            return Ok(false);
        } else if self.work.dying == unit {
            self.store.note_life(unit);
            return Ok(false);
        }
        if self.has_before(When::BeforeDied, unit) {
            self.store.note_life(unit);
            self.work.dying = unit;
            if self.run_before((When::BeforeDied, None), [unit, killer], 0)?.is_none() {
                let amount = self.store.cell(unit, life.column).max(math::ONE);
                set_pool(self, (life, unit.into()), [amount, NONE.into()], || None)?;
            }
            self.work.dying = NONE;
            if self.store.cell(unit, life.column) > 0 || !self.store.is_alive(unit) {
                return Ok(false);
            }
        }
        self.store.set_header(unit, Header { life: Life::Dead, ..*self.store.header(unit) });
        self.work.queue.note_end(unit, None);
        self.log(EventKind::Died, unit, |machine, unit| Entry {
            ability: machine.running_ability(),
            ..Entry::new(0, unit, machine.present_bits(killer), 0)
        });
        Ok(true)
    }

    pub(super) fn bury(&mut self, unit: Slot, killer: Slot) -> Flow {
        self.announce(When::Killed, TagsId::NONE, killer, unit)?;
        self.announce(When::Died, TagsId::NONE, unit, killer)?;
        while let Some(held) = self.store.held(unit).first() {
            self.drop_status(unit, held.status);
            self.charge(cost::ROUTINE)?;
            self.settle(unit)?;
        }
        Ok(())
    }

    pub fn revive(&mut self, unit: Slot, wanted: i64) -> Flow {
        let header = *self.store.header(unit);
        let Some(life) = self.program.layout.damage.last() else { return Ok(()) };
        let amount = life.portion(wanted).min(self.store.pool_max(self.program, unit, life.index));
        if header.life != Life::Dead || amount == 0 {
            return Ok(());
        }
        self.store.set_header(unit, Header { life: Life::Alive, ..header });
        self.note(EventKind::Revived, unit);
        write_pool(self, (life, unit.into()), 0, amount)?;
        self.store.note_life(unit);
        if wanted > math::STORED_LIMIT {
            self.cap_pool(unit, life.index, wanted, self.work.line);
        }
        if !self.program.archetype(header.archetype).rules.every.is_empty() {
            // One that was made in this tick has nothing due in it, and its making may yet be undone.
            if self.store.born(unit) < self.store.clock() {
                self.store.wake_now(unit);
            }
            self.set_alarm(unit);
        }
        Ok(())
    }
}
