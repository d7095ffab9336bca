//! Everything that a root has in flight, in buffers that are kept from one root to the next.

use std::{any::Any, collections::VecDeque, sync::Mutex, sync::PoisonError};

use super::{accounts::Accounts, accounts::OverrunReport, lists::Lists, queue::Queue, queue::Task};
use super::{auras::Judgement, interception::Before, pending::Pending};
use super::{bands::Bands, dice::Dice};
use crate::format::{Field, FunctionId, Location, When};
use crate::log::{Entry, EventKind, Log};
use crate::state::{CopyId, NONE, Nearest, Slot, State, Store};
use crate::{DropReason, link::Code, link::cost};

/// The block at the top of the stack, where a forecast or a lane has left it to be taken up again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Block {
    pub function: FunctionId,
    pub pc: u16,
    /// The ability, if the block is an order's.
    pub ability: Option<u16>,
}

/// One item of a `make … with`: a number, or for a link a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setting(pub Field, pub i64);

#[derive(Default)]
pub(crate) struct Work {
    pub block: Option<Block>,
    /// One more than the index of the ability whose body is running, or 0.
    pub ability: u32,
    /// The registers of the top block, of a `before` block within it, and of an expression within that.
    pub frames: [Vec<i64>; 3],
    /// How many frames are in use above the top block's.
    pub depth: usize,
    /// Where the function that was running stood when a draw paused it.
    pub paused_at: u16,
    pub lists: Lists,
    pub queue: Queue,
    pub pending: Pending,
    /// The steps that are left.
    pub steps_left: i64,
    /// The [work](crate::link::cost) that is left.
    pub work_budget: i64,
    /// Whether no trigger is queued.
    pub(super) is_muted: bool,
    pub(super) accounts: Accounts,
    pub overrun_report: Option<Box<OverrunReport>>,
    /// The last line that has tried to store too large a value; `None` while the game's own call does.
    pub line: Option<Location>,
    /// In a forecast, the line at which a path overran.
    pub overran_at: Option<Location>,
    pub bands: Bands,
    pub dice: Dice,
    pub handfuls: super::Handfuls,
    pub log: Log,
    pub choices: super::choices::Choices,
    /// The thing that the order which is being admitted has named, and the `this` of the last that was.
    pub(super) named: Option<Slot>,
    pub this: Slot,
    /// Whether a head is being tried with one of several things as its `this`.
    pub(super) is_trial: bool,
    /// Makes `Pay` pause instead of paying.
    pub is_dry_run: bool,
    /// Has a dry run go past every refusal, and the range that it has then met.
    pub is_quoting: bool,
    pub range: Option<i64>,
    /// In an ability's head, running out of steps waits for `Pay`, since every other refusal comes first.
    pub in_head: bool,
    pub in_before: bool,
    /// The unit whose `before died` blocks are running.
    pub dying: Slot,
    pub bytes_made: usize,
    /// The `with` of the unit that is about to be made.
    pub settings: Vec<Setting>,
    /// A bit for each stat and pool that must be recomputed, by rank; empty if there are none.
    pub(super) unsettled: Vec<u64>,
    /// The [arguments](crate::format::Function::arguments) of the function that is about to be called, and then as it has
    /// left them.
    pub(super) arguments: Vec<i64>,
    /// The values of the next `apply` or `raise`, or the names of the next `after`.
    pub passed: Vec<i64>,
    /// The values of the event that was raised last.
    pub raised: Vec<i64>,
    /// The copy of the top block and of a `before` block within it, with its holder, until it ends.
    pub own_copies: [Option<(Slot, CopyId)>; 2],
    /// The units that have died or gone, and for which copies may still wait. The first is being seen to.
    pub departed: VecDeque<Slot>,
    /// Whether a unit is being made or loaded, so that its pools don't follow their maxes.
    pub is_forming: bool,
    /// Whether a patch has yet to come to its maxes, so that no pool falls to one.
    pub keeps_pools: bool,
    /// Whether auras are being judged, which takes no steps and is no rule's own account.
    pub(super) is_judging: bool,
    pub(super) judgement: Option<Box<Judgement>>,
    pub(super) befores: Vec<Before>,
    /// The copies that a statement or an expiry under way has yet to come to, the next last. One that has ended is `None`.
    pub copies_to_visit: Vec<Option<(Slot, CopyId)>>,
    /// How often a statement has gone past its footprint, to run `before` blocks or end the copies that wait for a unit.
    pub(super) side_effects: u32,
    pub(super) watchers: Vec<Slot>,
    pub(super) nearest: Nearest,
    /// A panic of the game's callback. It waits here while its root is undone, as an overrun would be.
    pub panic: Option<Mutex<Box<dyn Any + Send>>>,
}

impl Work {
    /// What the present event's blocks have done to the work beneath them, which the world doesn't show: a copy that ended
    /// may have been applied again, and a unit that died revived.
    pub fn traces(&self) -> impl Iterator<Item = u64> {
        let copies = self.own_copies.iter().chain(&self.copies_to_visit).map(Option::is_none);
        let has_ended = self.befores.iter().map(|own| own.has_ended).chain(copies);
        let ended = (0..).zip(has_ended).filter_map(|(index, has_ended)| has_ended.then_some(index));
        ended.chain([u64::MAX]).chain(self.departed.iter().map(|&unit| unit.into())).chain([u64::MAX])
    }

    /// Readies it for a root that may take what this world allows.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn reset(&mut self, world: &State) {
        (self.steps_left, self.work_budget, self.bytes_made) = (world.step_limit as i64, world.work_budget, 0);
        self.queue.clear();
        self.pending.clear();
        self.accounts.clear();
    }

    /// Has no trigger be queued and no `before` block run, or lets them again.
    pub fn set_muted(&mut self, is_muted: bool) {
        (self.in_before, self.is_muted) = (is_muted, is_muted);
    }

    /// Whether the root has nothing left to do, once its running block has ended.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn is_at_rest(&self) -> bool {
        self.queue.is_drained() & !self.pending.is_any
    }

    /// Notes that a copy has ended.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn note_end(&mut self, unit: Slot, copy: CopyId) {
        self.queue.note_end(unit, Some(copy));
        self.own_copies.iter_mut().for_each(|own| _ = own.take_if(|own| *own == (unit, copy)));
    }

    /// Queues a task, and says whether it did. Its step is left to the caller, and so is a look at the work that is left.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn enqueue(&mut self, store: &impl Store, unit: Slot, task: Task, hook: Option<When>, repeats: u32) -> bool {
        let is_dropped = self.queue.has_begun() && self.drops(store, unit, &task, repeats);
        if !is_dropped {
            self.queue.push(unit, task);
            if self.log.has_causes() {
                self.note_cause(store, hook);
            }
        }
        !is_dropped
    }

    #[cold]
    fn note_cause(&mut self, store: &impl Store, hook: Option<When>) {
        let (entries, _) = self.queue.entries();
        let Some(entry) = entries.last() else { return };
        let (context, copy) = match entry.task {
            Task::Trigger { context, copy, .. } => (context, copy),
            _ => Default::default(),
        };
        let about = match hook {
            Some(When::Dealt | When::Hit | When::Killed) => context.other,
            _ if context.subject != NONE => context.subject,
            _ => entry.unit,
        };
        let status = copy.filter(|_| hook.is_some_and(When::is_of_copy)).map(|copy| copy.status);
        let handle = store.handle(about).map_or(0, |own| own.to_bits() as i64);
        self.log.note_queued(entries.len() - 1, hook, handle, status);
    }

    #[inline(never)]
    fn drops(&mut self, store: &impl Store, unit: Slot, task: &Task, repeats: u32) -> bool {
        let (repeats, ancestors) = self.queue.repeats(unit, task, repeats);
        self.work_budget -= cost::ROUTINE + ancestors;
        if repeats {
            self.log_dropped(store, unit, task, DropReason::Repeats);
        }
        repeats
    }

    pub fn log_dropped(&mut self, store: &impl Store, unit: Slot, task: &Task, reason: DropReason) {
        let (kind, ability, rule) = match *task {
            Task::Trigger { function, .. } | Task::Later { function, .. } => (EventKind::TriggerDropped, 0, function),
            Task::Pace { .. } => return,
            Task::Order { ability, .. } => (EventKind::OrderDropped, ability, 0),
        };
        if self.log.kinds & kind.bit() != 0
            && let Some(unit) = store.handle(unit)
        {
            self.log.push_if(true, Entry::new(ability, unit.to_bits() as i64, rule, reason as i64).pack(kind));
        }
    }

    /// Raises the panic that is waiting, if there is one.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn resume_panic(&mut self) {
        if self.panic.is_some() {
            self.raise();
        }
    }

    #[cold]
    #[inline(never)]
    fn raise(&mut self) {
        if let Some(panic) = self.panic.take() {
            std::panic::resume_unwind(panic.into_inner().unwrap_or_else(PoisonError::into_inner));
        }
    }

    /// Fills the frame at the present depth for a function that is about to start, and gives it. It is no shorter than
    /// `least`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn load_frame(&mut self, code: &Code, least: usize) -> &mut [i64] {
        let (regs, length) = (&mut self.frames[self.depth], code.frame.len().max(least));
        if regs.len() < length {
            regs.resize(length, 0);
        }
        regs[..code.frame.len()].copy_from_slice(&code.frame);
        regs
    }

    /// Drops whatever a root that stopped early has left in flight.
    #[cold]
    pub fn abandon(&mut self) {
        (self.block, self.ability, self.depth, self.dying) = (None, 0, 0, NONE);
        (self.in_head, self.in_before, self.is_forming) = (false, false, false);
        (self.named, self.is_trial, self.choices.next) = Default::default();
        self.passed.clear();
        self.departed.clear();
        self.copies_to_visit.clear();
        self.pending.clear();
        self.lists.truncate(0);
        self.unsettled.clear();
        self.settings.clear();
        self.queue.clear();
    }
}
