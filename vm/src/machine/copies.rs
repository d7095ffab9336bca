//! Reading and changing the copies that a unit already holds.

use super::{Driver, Machine};
use crate::EndReason;
use crate::format::{Copies, Type, part};
use crate::link::{Concern, Program};
use crate::state::{Held, NONE, Slot, Store, Timer, WordId};
use crate::{log::Entry, log::EventKind, math, semantics::Engine, semantics::Flow};

/// A status, and a [part] of its copies.
pub(crate) type Part = (u16, u16);

/// Whether a copy is from this source, or with `None` from any.
fn is_from(program: &Program, store: &impl Store, held: &Held, source: Option<Slot>) -> bool {
    source.is_none_or(|source| {
        let own = store.resolve(held.source);
        let is_apart = own == NONE && held.source != 0 && program.status(held.status).copies == Copies::PerSource;
        own == store.or_none(source) && !is_apart
    })
}

/// `unit.Status.part`, or `unit.Status(source).part`.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(crate) fn read_part(program: &Program, store: &impl Store, unit: Slot, of: Part, source: Option<Slot>) -> i64 {
    let ((status, index), clock) = (of, store.clock());
    let counts = |held: &&Held| match source {
        Some(_) => is_from(program, store, held, source),
        None => !held.is_idle || index == part::LEFT,
    };
    let mut copies = store.copies(unit, status).iter().filter(counts);
    match index {
        part::STACKS => copies.map(|held| i64::from(held.stacks) * math::ONE).fold(0, math::add),
        part::POWER => copies.map(|held| held.power).fold(0, math::add),
        part::SOURCE => copies.next().map_or(0, |held| store.resolve(held.source).into()),
        part::LEFT => copies.map(|held| held.ends.number_left(program, clock)).max().unwrap_or(0),
        _ => {
            let mut words = copies.map(|held| store.word(unit, WordId::new(Some(held.id()), index - part::VALUES)));
            match program.status(status).values[usize::from(index - part::VALUES)].kind {
                Type::Number => words.fold(0, math::add),
                kind => store.fetch(kind, words.next().unwrap_or(0)),
            }
        }
    }
}

impl<D: Driver> Machine<'_, D> {
    /// Visits the chosen copies of a status, as a unit has them now. A visit can run a `before died`, and the copies that this
    /// adds are left alone.
    fn visit_copies(
        &mut self,
        (unit, status): (Slot, u16),
        is_chosen: impl Fn(&Self, &Held) -> bool,
        mut visit: impl FnMut(&mut Self, Held) -> Flow,
    ) -> Flow {
        let mut list = std::mem::take(&mut self.work.copies_to_visit);
        let (start, chosen) = (list.len(), self.store.copies(unit, status).iter().filter(|held| is_chosen(self, held)));
        list.extend(chosen.rev().map(|held| Some((unit, held.id()))));
        self.work.copies_to_visit = list;
        while self.work.copies_to_visit.len() > start {
            let next = self.work.copies_to_visit.pop().flatten();
            if let Some(&held) = next.and_then(|(_, copy)| self.store.find_copy(unit, copy)) {
                visit(self, held)?;
            }
        }
        Ok(())
    }

    /// `set unit.Status.part = value`, or with a source.
    #[inline(never)]
    pub(super) fn set_part(&mut self, [unit, killer]: [Slot; 2], of: Part, source: Option<Slot>, value: i64) -> Flow {
        self.charge_rules(unit.into())?;
        let ((status, index), mut has_put) = (of, false);
        let is_chosen = |own: &Self, held: &Held| is_from(own.program, &own.store, held, source);
        self.visit_copies((unit, status), is_chosen, |own, held| {
            if !own.store.is_alive(unit) {
                return Ok(());
            } else if index == part::LEFT {
                return own.set_left(unit, held, value, killer);
            }
            own.put_part(unit, held, index, value);
            has_put = true;
            Ok(())
        })?;
        if has_put { self.settle_set(unit, status, killer) } else { Ok(()) }
    }

    /// Sets a part of the copy whose block is running.
    #[inline(never)]
    pub(super) fn set_own_part(&mut self, unit: Slot, (status, index): Part, value: i64) -> Flow {
        let Some(held) = self.own_copy(unit).filter(|held| held.status == status) else { return Ok(()) };
        self.charge_rules(unit.into())?;
        self.put_part(unit, held, index, value);
        self.settle_set(unit, status, NONE)
    }

    /// Writes a copy's `power` or one of its values.
    pub(super) fn put_part(&mut self, unit: Slot, held: Held, index: u16, value: i64) {
        if index == part::POWER {
            let power = self.storable(unit, value);
            self.store.set_status(unit, held.id(), Some(Held { power, ..held }));
        } else {
            self.put_value(unit, held.id(), index - part::VALUES, Some(value));
        }
    }

    fn settle_set(&mut self, unit: Slot, status: u16, killer: Slot) -> Flow {
        // An aura will put its own values back.
        if self.program.status_rules[usize::from(status)].is_of_aura {
            self.mark_dirty(unit, Concern::Near);
        }
        self.note_change(unit, status);
        self.settle_and_check(unit, killer)
    }

    fn set_left(&mut self, unit: Slot, held: Held, left: i64, killer: Slot) -> Flow {
        match held.ends.with_number_left(self.program, self.store.clock(), left) {
            _ if held.ends == Timer::Never => {}
            None => self.end_copy(unit, held.id(), EndReason::Expired, killer)?,
            Some(ends) => {
                self.store.set_status(unit, held.id(), Some(Held { ends, ..held }));
                if let Timer::AtTick(tick) = ends {
                    self.store.wake_at(unit, tick);
                }
                let left = ends.left(self.store.clock());
                self.log(EventKind::Lasts, unit, |_, unit| Entry::lasting(held.status, unit, left));
            }
        }
        Ok(())
    }

    /// The copy whose block is running, unless it has ended.
    pub(super) fn own_copy(&self, unit: Slot) -> Option<Held> {
        let (holder, copy) = self.work.own_copies[usize::from(self.work.in_before && self.work.depth > 0)]?;
        self.store.find_copy(unit, copy).copied().filter(|held| holder == unit && !held.is_lent())
    }

    #[inline(never)]
    pub(super) fn dismiss(&mut self, unit: Slot) -> Flow {
        let held = self.own_copy(unit).filter(|held| !self.program.status_rules[usize::from(held.status)].is_of_aura);
        held.map_or(Ok(()), |held| self.end_copy(unit, held.id(), EndReason::Dismissed, NONE))
    }

    #[inline(never)]
    pub(super) fn take_stacks(&mut self, unit: Slot, status: u16, amount: i64, killer: Slot) -> Flow {
        let is_of_aura = self.program.status_rules[usize::from(status)].is_of_aura;
        let mut wanted = if is_of_aura { 0 } else { amount / math::ONE };
        // Work is charged only for the copies that lose stacks, so the rest mustn't be listed for nothing.
        if wanted <= 0 || !self.store.is_alive(unit) {
            return Ok(());
        }
        let take = |own: &mut Self, held: Held| {
            if wanted <= 0 || !own.store.is_alive(unit) {
                return Ok(());
            }
            let stacks = (i64::from(held.stacks) - wanted).max(0) as u32;
            wanted -= i64::from(held.stacks);
            own.log(EventKind::StacksLost, unit, |_, unit| Entry::new(status, unit, held.stacks, stacks));
            if stacks == 0 {
                return own.end_copy(unit, held.id(), EndReason::Spent, killer);
            }
            own.charge_rules(unit.into())?;
            own.store.set_status(unit, held.id(), Some(Held { stacks, ..held }));
            own.note_change(unit, status);
            own.settle_and_check(unit, killer)
        };
        self.visit_copies((unit, status), |_, _| true, take)
    }

    /// Removes every copy of just this status.
    pub fn remove_status(&mut self, unit: Slot, status: u16) -> Flow {
        let is_of_aura = self.program.status_rules[usize::from(status)].is_of_aura;
        self.end_copies(unit, EndReason::Removed, |_, held| held.status == status && !is_of_aura)
    }

    /// `remove tag from unit`, or `by` a source.
    #[inline(never)]
    pub fn remove_tagged(&mut self, unit: Slot, tag: u16, source: Option<Slot>) -> Flow {
        self.end_copies(unit, EndReason::Removed, |own, held| {
            let rules = &own.program.status_rules[usize::from(held.status)];
            let can_go = rules.tags.contains(tag) && !rules.is_of_aura && !held.is_lent();
            can_go && is_from(own.program, &own.store, held, source)
        })
    }

    /// Ends the chosen copies, a status at a time. Those of the dead can only expire.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn end_copies(&mut self, unit: Slot, end: EndReason, is_chosen: impl Fn(&Self, &Held) -> bool) -> Flow {
        self.charge_rules(unit.into())?;
        let (can_end, mut last) = (|own: &Self| end == EndReason::Expired || own.store.is_alive(unit), None);
        while let Some(held) =
            self.store.held(unit).iter().find(|held| Some(held.status) > last && is_chosen(self, held))
            && can_end(self)
        {
            self.visit_copies((unit, *last.insert(held.status)), &is_chosen, |own, held| {
                if can_end(own) { own.end_copy(unit, held.id(), end, NONE) } else { Ok(()) }
            })?;
        }
        Ok(())
    }
}
