//! Roots in a real world: keeping what they do, or undoing it.

use super::LiveMachine;
use crate::semantics::{Aimed, Flow, Stop};
use crate::{Outcome, limits, link::IdSet, state::Slot, state::Store, types::Verdict};

/// How many records the log had, and how many scripted draws were left.
type Mark = [usize; 2];

impl LiveMachine<'_> {
    fn mark(&self) -> Mark {
        [self.work.log.records.len(), self.work.dice.scripted.left]
    }

    /// Readies it for work that draws from the stream of `owner`'s next root.
    #[inline(always)]
    pub fn prepare(&mut self, owner: Slot) -> &mut Self {
        self.work.0.reset(self.store.step_limit);
        self.work.dice.cursor = self.store.header(owner).stream;
        self.store.journal.checkpoint();
        self
    }

    /// The steps that the latest root or script took.
    #[inline]
    pub fn latest_steps(&self) -> u64 {
        (self.store.step_limit as i64 - self.work.fuel).max(0) as u64
    }

    /// Runs a root of `owner` and its triggers. If it fails, the world, its draws and its log are as they were.
    #[inline(always)]
    pub fn root(&mut self, owner: Slot, begin: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let mark = self.mark();
        let flow = begin(self.prepare(owner));
        self.end_root(owner, flow, mark)
    }

    /// A root that brings sets of tags, which its events must not outlive.
    pub fn root_with_tags(&mut self, owner: Slot, tags: &[IdSet], begin: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let start = self.work.log.records.len();
        tags.clone_into(&mut self.own_tags);
        let flow = self.root(owner, begin);
        self.work.log.build(self.program, start, Some(tags));
        flow
    }

    /// Works through the queue of a root whose own block has come to `flow`, and ends the root.
    #[inline(always)]
    fn end_root(&mut self, owner: Slot, mut flow: Flow, mark: Mark) -> Flow {
        if flow.is_ok() && !self.work.queue.is_drained() {
            flow = self.finish();
        }
        match flow {
            Ok(()) => self.store.step_stream(owner),
            Err(Stop::Refused(_)) => self.work.log.records.truncate(mark[0]),
            Err(_) => self.undo(mark),
        }
        self.store.commit();
        flow
    }

    #[cold]
    fn undo(&mut self, mark: Mark) {
        self.work.abandon();
        self.store.undo();
        self.work.log.records.truncate(mark[0]);
        self.work.dice.scripted.left = mark[1];
    }

    /// Runs a root whose beginning stands even if the blocks that it queues overrun.
    #[inline(always)]
    pub fn lasting_root(&mut self, unit: Slot, begin: impl Fn(&mut Self) -> Flow) -> Flow {
        let mark = self.mark();
        if begin(self.prepare(unit)).is_err() {
            return self.begin_without_blocks(unit, mark, &begin);
        }
        self.store.journal.checkpoint();
        self.end_root(unit, Ok(()), self.mark())
    }

    /// Even the beginning was too much, so it is done again without any block.
    #[cold]
    fn begin_without_blocks(&mut self, unit: Slot, mark: Mark, begin: &dyn Fn(&mut Self) -> Flow) -> Flow {
        self.undo(mark);
        self.prepare(unit).work.reset(limits::MOST_STEPS);
        self.work.in_before = true;
        let repeated = begin(self);
        debug_assert!(repeated.is_ok());
        self.work.abandon();
        self.store.commit();
        Err(Stop::Overrun)
    }

    #[inline(never)]
    pub fn order(&mut self, actor: Slot, ability: u16, aimed: Aimed) -> Outcome {
        self.order_root(actor, |machine| machine.begin_order(actor, ability, aimed))
    }

    #[inline(always)]
    pub fn order_root(&mut self, actor: Slot, begin: impl FnOnce(&mut Self) -> Flow) -> Outcome {
        self.work.bands.clear();
        let Err(stop) = self.root(actor, begin) else {
            return Outcome::new(self.program.stamp, Verdict(self.work.bands.first << 16));
        };
        self.work.bands.clear();
        Outcome::new(self.program.stamp, if let Stop::Refused(verdict) = stop { verdict } else { Verdict::OVERRUN })
    }
}
