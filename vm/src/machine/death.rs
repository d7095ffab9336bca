//! Death and revival.

use super::{Driver, Machine};
use crate::semantics::{Engine, Flow, set_pool, write_pool};
use crate::state::{Header, Life, NONE, Slot, Store, is_thing};
use crate::{format::When, link::TagsId, link::cost, log::Entry, log::EventKind, math};

impl<D: Driver> Machine<'_, D> {
    /// Settles what has been marked, and checks for death.
    pub(super) fn settle_and_check(&mut self, unit: Slot, killer: Slot) -> Flow {
        let is_emptied = self.settle(unit)?;
        self.check_death(unit, is_emptied, killer)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn check_death(&mut self, unit: Slot, is_emptied: bool, killer: Slot) -> Flow {
        if is_emptied && self.die(unit, killer)? { self.bury(unit, killer) } else { Ok(()) }
    }

    /// Gives a unit whose life pool has just been emptied its `before died` blocks, and marks it dead unless they
    /// save it.
    pub(super) fn die(&mut self, unit: Slot, killer: Slot) -> Flow<bool> {
        let Some(life) = self.program.layout.damage.last() else { return Ok(false) };
        // Another unit's `before died` blocks, or a max that the rest of a blow has raised, may have filled it since.
        if !self.store.is_alive(unit) || is_thing(unit) || self.store.has_life(unit, life.column) {
            return Ok(false);
        } else if self.work.dying == unit {
            self.store.note_life(unit);
            return Ok(false);
        }
        if self.has_before(When::BeforeDied, unit) {
            self.store.note_life(unit);
            self.work.dying = unit;
            if self.run_before((When::BeforeDied, None), [unit, killer], 0, &mut [])?.is_none() {
                let amount = self.store.cell(unit, life.column).max(math::ONE);
                set_pool(self, (life, unit.into()), [amount, NONE.into()], || None)?;
            }
            self.work.dying = NONE;
            if self.store.cell(unit, life.column) > 0 || !self.store.is_alive(unit) {
                return Ok(false);
            }
        }
        self.store.set_header(unit, Header { life: Life::Dead, ..*self.store.header(unit) });
        if self.program.has_even_dead {
            self.keep_even_dead(unit)?;
        }
        self.work.queue.note_end(unit, None);
        self.mark_header_dirty(unit);
        self.log(EventKind::Died, unit, |machine, unit| Entry {
            ability: machine.running_ability(),
            ..Entry::new(0, unit, machine.present_bits(killer), 0)
        });
        Ok(true)
    }

    pub(super) fn bury(&mut self, unit: Slot, killer: Slot) -> Flow {
        self.announce(When::Killed, TagsId::NONE, killer, unit)?;
        self.announce(When::Died, TagsId::NONE, unit, killer)?;
        self.drop_on_death(unit, true)
    }

    /// Ends the copies that a death ends, and settles after each or after all.
    pub(super) fn drop_on_death(&mut self, unit: Slot, settles_each: bool) -> Flow {
        let mut kept = 0;
        while let Some(&held) = self.store.held(unit).get(kept) {
            if self.program.status(held.status).kept_on_death {
                kept += 1;
                continue;
            }
            self.drop_copy(unit, &held, crate::EndReason::Died);
            if settles_each {
                self.charge(cost::ROUTINE)?;
                self.settle(unit)?;
            }
        }
        self.settle(unit)?;
        if self.program.has_source_waits { self.expire_waits_for(unit) } else { Ok(()) }
    }

    pub fn revive(&mut self, unit: Slot, wanted: i64) -> Flow {
        let header = *self.store.header(unit);
        let Some(life) = self.program.layout.damage.last() else { return Ok(()) };
        let amount = life.portion(wanted).min(self.store.pool_max(self.program, unit, life.index));
        if header.life != Life::Dead || amount == 0 {
            return Ok(());
        }
        self.store.set_header(unit, Header { life: Life::Alive, ..header });
        self.work.pending.forget(unit);
        self.mark_header_dirty(unit);
        self.note(EventKind::Revived, unit);
        write_pool(self, (life, unit.into()), 0, amount)?;
        self.store.note_life(unit);
        if wanted > math::STORED_LIMIT {
            self.cap_pool(unit, life.index, wanted, self.work.line);
        }
        let (program, store) = (self.program, &self.store);
        let own = (!program.archetype(header.archetype).rules.every.is_empty()).then(|| store.born(unit));
        let kept = store.held(unit).iter().filter(|held| !program.status(held.status).rules.every.is_empty());
        if let Some(oldest) = kept.map(|held| held.since).chain(own).min() {
            // One that was made in this tick has nothing due in it, and its making may yet be undone.
            if oldest < self.store.clock() {
                self.store.wake_now(unit);
            }
            self.set_alarm(unit);
        }
        Ok(())
    }
}
