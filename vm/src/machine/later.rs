//! `after`: scheduling blocks, tying them to copies, and queueing them when their moment comes.

use smallvec::SmallVec;

use super::{Driver, Machine, queue::Task, statuses::Application};
use crate::EndReason;
use crate::semantics::{Engine, Flow, Scheduler};
use crate::state::{Awaited, CopyId, Slot, Store, Timer, Waiting};
use crate::{format::FunctionId, link::cost, log::Entry, log::EventKind};

/// About what a waiting block takes beside its names, with its share of the journal.
const WAITING_BYTES: usize = 256;

impl<D: Driver> Machine<'_, D> {
    /// Runs an `after`, whose names have been passed.
    #[inline(never)]
    pub(super) fn schedule(&mut self, (index, scheduler): (u32, Scheduler), holder: Slot, amount: i64) -> Flow {
        let (later, clock) = (self.program.later(index), self.store.clock());
        let names = SmallVec::<[i64; 4]>::from_slice(&self.work.passed);
        self.work.passed.clear();
        if !self.store.is_present(holder) {
            return Ok(());
        }
        let is_ordered = scheduler != Scheduler::Rule && self.work.queue.is_ordered();
        let Some(ends) = Timer::after(self.program, clock, amount, later.unit) else {
            return self.queue_later(holder, later.function, Some(later.site), is_ordered, &names);
        };
        let values = later.names.iter().zip(&names).map(|(name, &value)| self.store.keep(name.kind, value)).collect();
        let (bits, remembers) = (self.present_bits(holder) as u64, is_ordered && self.store.marks_ordered());
        let block = Waiting { later: index, holder: bits, turns: 0, is_ordered: remembers, values };
        let Some(status) = later.status else {
            let order = self.store.next_order();
            let (awaited, turns) = match ends {
                Timer::AtTick(tick) => (Awaited::Tick { tick, order }, 0),
                Timer::InTurns(turns) => (Awaited::Turns { holder, order }, turns),
                Timer::Never => unreachable!("a duration ends"),
            };
            self.log(EventKind::Scheduled, holder, |_, holder| {
                Entry::scheduled(later.function, holder, ends.left(clock))
            });
            return self.keep_waiting(awaited, Waiting { turns, ..block });
        };
        let application = Application { span: Some((amount, later.unit)), ..Application::of(status, holder) };
        match (self.admit_status::<false>(holder, &application)?, later.otherwise) {
            (Some(ends), _) => self.give_copy::<false>(holder, &application, ends, Some(block)),
            (None, Some(otherwise)) => self.queue_later(holder, otherwise, None, is_ordered, &names),
            (None, None) => Ok(()),
        }
    }

    fn keep_waiting(&mut self, awaited: Awaited, block: Waiting) -> Flow {
        self.allot(WAITING_BYTES + 8 * block.values.len())?;
        self.store.set_waiting(awaited, Some(block));
        self.spend(1)
    }

    /// Ties a block, or none, to a copy that has just been applied, and gives the one that was tied to it.
    pub(super) fn tie(&mut self, holder: Slot, copy: CopyId, block: Option<Waiting>) -> Flow<Option<Waiting>> {
        if self.has_lost(holder, copy) {
            return Ok(block);
        }
        let awaited = Awaited::Copy { holder, copy };
        let old = self.store.waiting(awaited).cloned();
        match block {
            Some(block) => self.keep_waiting(awaited, block)?,
            None if old.is_some() => self.store.set_waiting(awaited, None),
            None => {}
        }
        Ok(old)
    }

    /// Queues a block whose copy has expired, or else its `else`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn queue_tied(&mut self, holder: Slot, block: Option<Waiting>, end: EndReason) -> Flow {
        let Some(block) = block else { return Ok(()) };
        let later = self.program.later(block.later);
        let function = if end == EndReason::Expired { Some(later.function) } else { later.otherwise };
        function.map_or(Ok(()), |function| {
            self.queue_later(holder, function, None, block.is_ordered, &self.names_of(&block))
        })
    }

    fn names_of(&self, block: &Waiting) -> SmallVec<[i64; 4]> {
        let names = self.program.later(block.later).names.iter().zip(&block.values);
        names.map(|(name, &word)| self.store.fetch(name.kind, word)).collect()
    }

    fn queue_later(
        &mut self,
        holder: Slot,
        function: FunctionId,
        site: Option<u32>,
        is_ordered: bool,
        names: &[i64],
    ) -> Flow {
        if self.work.is_muted {
            return Ok(());
        }
        self.allot(8 * names.len())?;
        let task = Task::Later { function, site, is_ordered, arguments: self.work.queue.stash(names) };
        let is_queued = self.work.enqueue(&self.store, holder, task, None, 0);
        self.count_queued(is_queued.into())
    }

    /// Begins the root of a block whose tick or turn has come. It took its step when it was scheduled.
    pub fn begin_later(&mut self, awaited: Awaited) {
        let Some(block) = self.store.waiting(awaited).cloned() else { return };
        self.store.set_waiting(awaited, None);
        let (holder, names) = (self.store.resolve(block.holder), self.names_of(&block));
        if self.store.is_present(holder) && !self.work.is_muted {
            let (function, arguments) = (self.program.later(block.later).function, self.work.queue.stash(&names));
            self.work.queue.push(holder, Task::Later { function, site: None, is_ordered: block.is_ordered, arguments });
        }
    }

    /// Takes one off each of a unit's blocks that wait for turns.
    pub fn count_down_blocks(&mut self, holder: Slot) {
        let mut from = 0;
        while let Some((order, block)) = self.store.waiting_for_turns(holder, from) {
            let block = Waiting { turns: (block.turns - 1).max(0), ..block.clone() };
            self.store.set_waiting(Awaited::Turns { holder, order }, Some(block));
            from = order + 1;
        }
    }

    /// Drops the blocks that wait for the turns or the copies of a unit that is being unmade.
    pub(super) fn drop_blocks(&mut self, holder: Slot) {
        for first in [Awaited::Turns { holder, order: 0 }, Awaited::Copy { holder, copy: CopyId::from_bits(0) }] {
            while let Some((awaited, _)) = self.store.waiting_from(first).filter(|own| own.0.holder() == Some(holder)) {
                self.store.set_waiting(awaited, None);
                self.work.work_budget -= cost::ROUTINE;
            }
        }
    }
}

/// A unit's first block that has waited all its turns, from the one of this order on.
pub(crate) fn next_due_in_turns(store: &impl Store, holder: Slot, mut from: u64) -> Option<u64> {
    loop {
        match store.waiting_for_turns(holder, from)? {
            (order, block) if block.turns <= 0 => return Some(order),
            (order, _) => from = order + 1,
        }
    }
}
