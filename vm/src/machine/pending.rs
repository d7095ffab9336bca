//! What a root leaves to be done once its queue is empty: the `even dead` triggers of those who have died end, and auras
//! are brought up to date.

use std::collections::BTreeMap;

use super::queue::{Context, Outlives};
use super::{Driver, Machine, questions::Sight};
use crate::link::{Concern, IdSet, TagsId, cost};
use crate::state::{CopyId, Slot, Store};
use crate::{format::When, semantics::Engine, semantics::Flow};

/// An `even dead` trigger, as its unit had it when it died.
#[derive(Clone)]
pub(crate) struct EvenDeadTrigger {
    pub copy: Option<CopyId>,
    /// Among the [`even dead`](crate::link::RuleSet::lingering) rules of that copy, or of the archetype.
    pub index: u32,
    pub context: Context,
    pub values: Vec<i64>,
}

#[derive(Default)]
pub(crate) struct Pending {
    /// Whether there may be anything here.
    pub is_any: bool,
    /// The units of which something has changed that auras read, some perhaps twice.
    pub dirty: Vec<Slot>,
    /// The widest concern of those changes.
    pub concern: Concern,
    /// By whether they watch others, and then by unit.
    pub even_dead: BTreeMap<(bool, Slot), Vec<EvenDeadTrigger>>,
}

impl Pending {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn clear(&mut self) {
        if self.is_any {
            self.clear_used();
        }
    }

    #[inline(never)]
    fn clear_used(&mut self) {
        (self.is_any, self.concern) = (false, Concern::None);
        self.dirty.clear();
        self.end_even_dead();
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn mark_dirty(&mut self, unit: Slot, concern: Concern) {
        (self.is_any, self.concern) = (true, self.concern.max(concern));
        if self.dirty.last() != Some(&unit) {
            self.dirty.push(unit);
        }
    }

    fn end_even_dead(&mut self) {
        if !self.even_dead.is_empty() {
            self.even_dead.clear();
        }
    }

    /// A thing has left the unit, and takes its rules along even from the dead.
    pub fn forget_lent(&mut self, unit: Slot, copy: CopyId) {
        for watches in [false, true] {
            self.even_dead.entry((watches, unit)).and_modify(|rules| rules.retain(|own| own.copy != Some(copy)));
        }
    }

    /// The unit is no longer among the dead.
    pub fn forget(&mut self, unit: Slot) {
        if self.is_any {
            self.even_dead.remove(&(false, unit));
            self.even_dead.remove(&(true, unit));
        }
    }
}

impl<D: Driver> Machine<'_, D> {
    /// Notes a change to a unit.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn mark_dirty(&mut self, unit: Slot, concern: Concern) {
        if concern != Concern::None {
            self.work.pending.mark_dirty(unit, concern);
        }
    }

    /// Notes a change to a unit's side or life.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn mark_header_dirty(&mut self, unit: Slot) {
        self.mark_dirty(unit, self.program.layout.auras.header);
    }

    /// Does one round of what waits for an empty queue, which may leave more.
    #[inline(never)]
    pub fn run_pending(&mut self) -> Flow {
        self.work.queue.detach();
        self.work.log.leave_rules();
        self.work.pending.is_any = false;
        self.work.pending.end_even_dead();
        self.update_auras()
    }

    /// Keeps the `even dead` triggers of a unit that is dying, and saves those that are already queued.
    #[inline(never)]
    pub(super) fn keep_even_dead(&mut self, unit: Slot) -> Flow {
        self.charge_rules(unit.into())?;
        for index in self.work.queue.take_even_dead(unit, &self.store) {
            let copy = self.work.queue.unkept_copy(index);
            let context = self.context_of(unit, copy, Context::default());
            let (values, work) = (copy.map_or(0, |copy| self.rules_of(unit, Some(copy)).values), &mut *self.work);
            work.queue.outlive_death(index, copy.map(|_| (context, &work.arguments[..values.into()])));
        }
        for position in 0..1 + self.store.held(unit).len() {
            let (rules, copy) = self.rules_at(unit, position);
            for (index, &(watch, watches)) in (0..).zip(&rules.even_dead) {
                let context = self.context_at(unit, position, Context::default());
                if !watch.hook.when.is_of_copy() && self.counts(rules, watch.hook.condition, unit, context)? {
                    let values = self.work.arguments[..rules.values.into()].to_vec();
                    self.allot(size_of::<EvenDeadTrigger>() + 8 * values.len())?;
                    let pending = &mut self.work.pending;
                    pending.even_dead.entry((watches, unit)).or_default().push(EvenDeadTrigger {
                        copy,
                        index,
                        context,
                        values,
                    });
                    pending.is_any = true;
                }
            }
        }
        self.charge(cost::ROUTINE)
    }

    /// Visits the dead who watch an event, and says at how many rules it looked.
    #[inline(never)]
    pub(super) fn visit_even_dead(&self, sight: &Sight<D::Store>, tags: &IdSet, mut visit: impl FnMut(Slot)) -> i64 {
        self.work.pending.even_dead.range((true, 0)..).fold(0, |looks, (&(_, unit), rules)| {
            let mut watches = rules.iter().map(|own| &self.rules_of(unit, own.copy).even_dead[own.index as usize].0);
            if unit != sight.subject && watches.any(|own| own.hook.when == sight.when && sight.is_seen(unit, own, tags))
            {
                visit(unit);
            }
            looks + rules.len() as i64
        })
    }

    /// Queues a dead unit's answers to its own event, or to one of a `subject`, and says how many.
    #[inline(never)]
    pub(super) fn queue_even_dead(
        &mut self,
        (when, tags): (When, TagsId),
        unit: Slot,
        subject: Option<Slot>,
        context: Context,
    ) -> Flow<i64> {
        let (key, mut queued) = ((subject.is_some(), unit), 0);
        let count = self.work.pending.even_dead.get(&key).map_or(0, Vec::len);
        self.charge_list(count)?;
        for at in 0..count {
            let EvenDeadTrigger { copy, index, context: kept, .. } = self.work.pending.even_dead[&key][at];
            let rules = self.rules_of(unit, copy);
            let (watch, tags) = (&rules.even_dead[index as usize].0, self.program.tags(tags, &self.own_tags));
            let sight = Sight { program: self.program, store: &self.store, when, subject: subject.unwrap_or(unit) };
            if watch.hook.when == when && sight.is_seen(unit, watch, tags) {
                let (copy, work) = (copy.filter(|&copy| self.store.find_copy(unit, copy).is_some()), &mut *self.work);
                work.arguments.clone_from(&work.pending.even_dead[&key][at].values);
                let context = context.with_copy_of(kept);
                queued +=
                    i64::from(self.push_trigger(unit, (rules, copy), &watch.hook, context, Some(Outlives::Death))?);
            }
        }
        Ok(queued)
    }
}
