//! Roots in a real world: keeping what they do, or undoing it.

use super::{Ending, LiveMachine};
use crate::semantics::{Aimed, Flow, Stop};
use crate::{
    FactId, Number, Outcome, format::FunctionId, limits, link::IdSet, link::Program, state::Slot, state::Store,
    types::Verdict,
};

/// How many records the log had, and how many scripted draws were left.
type Mark = [usize; 2];

pub(crate) trait Own: FnOnce(&Program) -> Option<FunctionId> {}
impl<F: FnOnce(&Program) -> Option<FunctionId>> Own for F {}

impl LiveMachine<'_> {
    fn mark(&self) -> Mark {
        [self.work.log.records.len(), self.work.dice.scripted.left]
    }

    /// Readies it for work that draws from the stream of `owner`'s next root.
    #[inline(always)]
    pub fn prepare(&mut self, owner: Slot) -> &mut Self {
        self.work.0.reset(&self.store);
        self.work.dice.cursor = self.store.header(owner).stream;
        self.store.journal.checkpoint();
        self
    }

    /// The steps and the work that the latest root or script took.
    #[inline]
    pub fn latest_cost(&self) -> [u64; 2] {
        [self.store.step_limit as i64 - self.work.fuel, self.store.allowance - self.work_left()]
            .map(|it| it.max(0) as u64)
    }

    /// Runs a root of `owner` and its triggers. If it fails, the world, its draws and its log are as they were.
    /// `own` gives its own block, if that is a rule.
    #[inline(always)]
    pub fn root(&mut self, owner: Slot, own: impl Own, begin: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let mark = self.mark();
        let flow = begin(self.prepare(owner));
        self.end_root(owner, own, flow, mark)
    }

    /// A root that brings sets of tags, which its events must not outlive.
    pub fn root_with_tags(&mut self, owner: Slot, tags: &[IdSet], begin: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let start = self.work.log.records.len();
        tags.clone_into(&mut self.own_tags);
        let flow = self.root(owner, |_: &_| None, begin);
        self.work.log.build(self.program, start, Some(tags));
        flow
    }

    /// Works through the queue of a root whose own block has come to `flow`, and ends the root.
    #[inline(always)]
    fn end_root(&mut self, owner: Slot, own: impl Own, mut flow: Flow, mark: Mark) -> Flow {
        if flow.is_ok() && !self.work.queue.is_drained() {
            flow = self.finish();
        }
        // Some routines take work without looking at what is left.
        if self.work.allowance < 0 {
            flow = Err(Stop::Overrun);
        }
        match flow {
            Ok(()) => self.store.step_stream(owner),
            Err(Stop::Refused(_)) => self.work.log.records.truncate(mark[0]),
            Err(_) => self.undo(own(self.program), mark),
        }
        self.store.commit();
        flow
    }

    /// Drops what has just overrun, and keeps its report.
    #[cold]
    pub fn give_up(&mut self, own: Option<FunctionId>) {
        if self.work.panic.is_none() {
            self.audit(own);
        }
        self.work.abandon();
    }

    #[cold]
    fn undo(&mut self, own: Option<FunctionId>, mark: Mark) {
        self.give_up(own);
        self.store.undo();
        self.work.log.records.truncate(mark[0]);
        self.work.dice.scripted.left = mark[1];
    }

    /// Runs a root whose beginning stands even if the blocks that it queues overrun.
    #[inline(always)]
    pub fn lasting_root(&mut self, unit: Slot, ending: Ending, begin: impl Fn(&mut Self) -> Flow) -> Flow {
        let mark = self.mark();
        if begin(self.prepare(unit)).is_err() || self.work.allowance < 0 {
            return self.begin_without_blocks(unit, ending, mark, &begin);
        }
        self.store.journal.checkpoint();
        self.end_root(unit, |_: &_| None, Ok(()), self.mark())
    }

    /// Even the beginning was too much, so it is done again without any block, and failing that all at once.
    #[cold]
    fn begin_without_blocks(
        &mut self,
        unit: Slot,
        ending: Ending,
        mark: Mark,
        begin: &dyn Fn(&mut Self) -> Flow,
    ) -> Flow {
        self.undo(None, mark);
        let (left, audit) = ((self.work.fuel, self.work.allowance), self.work.audit.take());
        let mute = |own: &mut Self, allowance: i64| {
            let work = &mut own.prepare(unit).work.0;
            (work.fuel, work.allowance, work.in_before, work.is_muted) =
                (limits::MOST_STEPS as i64, allowance, true, true);
        };
        mute(self, self.store.allowance);
        if begin(self).is_err() || self.work.allowance < 0 {
            self.undo(None, mark);
            mute(self, limits::MOST_STEPS as i64);
            let ended = self.end_at_once(unit, ending);
            debug_assert!(ended.is_ok());
        }
        ((self.work.fuel, self.work.allowance), self.work.audit, self.work.is_muted) = (left, audit, false);
        self.work.abandon();
        self.store.commit();
        Err(Stop::Overrun)
    }

    /// Gives an order, with answers about a [pair](crate::state::pair_of) that win over the world's.
    #[inline(always)]
    pub fn with_facts(
        &mut self,
        pair: i64,
        facts: impl Iterator<Item = (FactId, Number)> + Clone,
        order: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        facts.clone().for_each(|(fact, answer)| self.store.facts.give(fact, pair, answer));
        let outcome = order(self);
        facts.for_each(|(fact, _)| self.store.facts.give(fact, 0, Number::ZERO));
        self.work.resume_panic();
        outcome
    }

    #[inline(never)]
    pub fn order(&mut self, actor: Slot, ability: u16, aimed: Aimed) -> Outcome {
        self.order_root(actor, ability, |machine| machine.begin_order(actor, ability, aimed))
    }

    #[inline(always)]
    pub fn order_root(&mut self, actor: Slot, ability: u16, begin: impl FnOnce(&mut Self) -> Flow) -> Outcome {
        self.work.bands.clear();
        let Err(stop) = self.root(actor, |program: &Program| Some(program.ability(ability).function), begin) else {
            return Outcome::new(self.program.stamp, Verdict(self.work.bands.first << 16));
        };
        self.work.bands.clear();
        Outcome::new(self.program.stamp, if let Stop::Refused(verdict) = stop { verdict } else { Verdict::OVERRUN })
    }
}
