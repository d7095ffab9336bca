//! Roots in a real world: keeping what they do, or undoing it.

use super::{Beat, Ending, LiveMachine, Terms};
use crate::link::Concern;
use crate::semantics::{Aimed, Flow, Stop};
use crate::state::{BeatPosition, NONE};
use crate::{
    FactId, Limit, Number, Outcome, format::FunctionId, limits, link::IdSet, link::Program, state::Slot, state::Store,
    types::Verdict,
};

/// The most rounds in which auras are updated with no triggers.
const QUIET_ROUNDS: usize = 16;

/// How many records the log had, and how many scripted draws were left.
type Mark = [usize; 2];

pub(crate) trait RootRule: Fn(&Program) -> Option<FunctionId> {}
impl<F: Fn(&Program) -> Option<FunctionId>> RootRule for F {}

impl LiveMachine<'_> {
    fn mark(&self) -> Mark {
        [self.work.log.records.len(), self.work.dice.scripted.left]
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn begin_root(&mut self, own: &impl RootRule) -> Mark {
        if self.work.log.has_causes() {
            self.work.log.begin_root(own(self.program));
        }
        self.mark()
    }

    /// Readies it for work that draws from the stream of `owner`'s next root.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn prepare(&mut self, owner: Slot) -> &mut Self {
        self.work.0.reset(&self.store);
        self.work.handfuls.begin_root();
        self.work.dice.cursor = self.store.header(owner).stream;
        self.store.journal.checkpoint();
        self
    }

    /// The steps and the work that the latest root or script took.
    #[inline]
    pub fn latest_cost(&self) -> [u64; 2] {
        [self.store.step_limit as i64 - self.work.steps_left, self.store.work_budget - self.work_left()]
            .map(|it| it.max(0) as u64)
    }

    /// Runs a root of `owner` and its triggers. If it fails, the world, its draws and its log are as they were.
    /// `own` gives its own block, if that is a rule.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn root(&mut self, owner: Slot, own: impl RootRule, begin: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let mark = self.begin_root(&own);
        let flow = begin(self.prepare(owner));
        self.end_root(owner, own, flow, mark)
    }

    /// A root of the game's own that takes a turn of its draws only if it queues or draws something.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn quiet_root(&mut self, begin: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let stream = self.store.header(NONE).stream;
        let flow = self.root(NONE, |_: &_| None, begin);
        if self.work.queue.entries().0.is_empty() && self.work.dice.cursor == stream {
            self.store.headers[NONE as usize].stream = stream;
        }
        flow
    }

    /// Runs an `every` block that is due. One that is skipped takes no turn of the draws.
    pub fn beat(&mut self, unit: Slot, beat: Beat) -> Flow {
        let (stream, mut has_run) = (self.store.header(unit).stream, true);
        let flow =
            self.root(unit, |_: &_| Some(beat.function), |own| own.begin_every(unit, beat).map(|ran| has_run = ran));
        if !has_run {
            self.store.header_mut(unit).stream = stream;
        }
        if flow.is_err() && self.program.has_paces {
            self.after_overrun(|own| own.keep_pace_alone(unit, beat.position, false));
        }
        flow
    }

    /// Reads a pace outside any other root. If that overruns, it is one tick.
    pub fn keep_pace_alone(&mut self, unit: Slot, position: BeatPosition, is_first: bool) {
        if self.quiet_root(|own| own.keep_pace(unit, position, is_first)).is_err() {
            self.prepare(NONE).set_pace(unit, position, 0, is_first);
        }
    }

    /// Mends what an overrun has left, and keeps its report and its cost.
    #[cold]
    fn after_overrun(&mut self, mend: impl FnOnce(&mut Self)) {
        let (left, overrun_report) = ((self.work.steps_left, self.work.work_budget), self.work.overrun_report.take());
        mend(self);
        ((self.work.steps_left, self.work.work_budget), self.work.overrun_report) = (left, overrun_report);
    }

    /// Readies it for work that has no limit on steps, and in which no block runs.
    fn mute(&mut self, owner: Slot, work_budget: i64) {
        let work = &mut self.prepare(owner).work.0;
        (work.steps_left, work.work_budget, work.in_before, work.is_muted) =
            (limits::MOST_STEPS as i64, work_budget, true, true);
    }

    fn unmute(&mut self) {
        self.work.is_muted = false;
        self.work.abandon();
        self.store.commit();
    }

    /// Brings auras up to date with these units, with no block. If even that is too much work, they stay as they are.
    #[cold]
    pub fn update_auras_quietly(&mut self, dirty: &[Slot]) {
        let mark = self.mark();
        let work_budget = self.store.most(Limit::Work).max(limits::STEPS * limits::WORK_FOR_STEP) as i64;
        self.mute(NONE, work_budget);
        dirty.iter().for_each(|&unit| self.mark_dirty(unit, Concern::Far));
        let unjudged = if (0..QUIET_ROUNDS).try_for_each(|_| self.run_pending()).is_ok() {
            self.work.pending.dirty.clone()
        } else {
            self.undo(None, mark);
            dirty.to_vec()
        };
        if !unjudged.is_empty() {
            self.mute(NONE, work_budget);
            _ = self.find_reaches(unjudged);
        }
        self.unmute();
    }

    /// Has a unit die, with no block.
    pub fn kill_quietly(&mut self, unit: Slot) {
        self.mute(NONE, limits::MOST_STEPS as i64);
        let killed =
            self.die(unit, NONE).and_then(|has_died| if has_died { self.drop_on_death(unit, false) } else { Ok(()) });
        debug_assert!(killed.is_ok());
        self.unmute();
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
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn end_root(&mut self, owner: Slot, own: impl RootRule, mut flow: Flow, mark: Mark) -> Flow {
        if flow.is_ok() && !self.work.is_at_rest() {
            flow = self.finish();
        }
        // Some routines take work without looking at what is left.
        if self.work.work_budget < 0 {
            flow = Err(Stop::Overrun);
        }
        match flow {
            Ok(()) => self.store.step_stream(owner),
            Err(Stop::Refused(Verdict::ASKED)) => self.take_back(mark),
            Err(Stop::Refused(_)) => self.work.log.records.truncate(mark[0]),
            Err(_) => self.undo(own(self.program), mark),
        }
        self.store.commit();
        self.work.log.leave_rules();
        flow
    }

    /// Drops what has just overrun, and keeps its report.
    #[cold]
    pub fn give_up(&mut self, own: Option<FunctionId>) {
        if self.work.panic.is_none() {
            self.overrun_report(own);
        }
        self.work.abandon();
    }

    #[cold]
    fn undo(&mut self, own: Option<FunctionId>, mark: Mark) {
        self.give_up(own);
        self.restore(mark);
    }

    /// Undoes an order that has stopped to ask, and keeps its events with the question.
    #[cold]
    fn take_back(&mut self, mark: Mark) {
        let work = &mut self.work.0;
        if let Some(question) = &mut work.choices.question {
            question.events = work.log.since(self.program, mark[0]);
        }
        work.abandon();
        self.restore(mark);
    }

    fn restore(&mut self, mark: Mark) {
        self.store.undo();
        self.work.log.undo(mark[0]);
        self.work.log.leave_rules();
        self.work.dice.scripted.left = mark[1];
    }

    /// Runs a root whose beginning stands even if the blocks that it queues overrun.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn lasting_root(&mut self, unit: Slot, ending: Ending, begin: impl Fn(&mut Self) -> Flow) -> Flow {
        let mark = self.begin_root(&|_: &_| None);
        if begin(self.prepare(unit)).is_err() || self.work.work_budget < 0 {
            return self.begin_without_blocks(unit, ending, mark, &begin);
        }
        self.store.journal.checkpoint();
        let dirty = if self.work.pending.is_any { self.work.pending.dirty.clone() } else { Vec::new() };
        let flow = self.end_root(unit, |_: &_| None, Ok(()), self.mark());
        if flow.is_err() && !dirty.is_empty() {
            self.after_overrun(|own| own.update_auras_quietly(&dirty));
        }
        flow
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
        self.after_overrun(|own| {
            own.mute(unit, own.store.work_budget);
            if begin(own).is_err() || own.work.work_budget < 0 {
                own.undo(None, mark);
                own.mute(unit, limits::MOST_STEPS as i64);
                let ended = own.end_at_once(unit, ending);
                debug_assert!(ended.is_ok());
            }
            let dirty = std::mem::take(&mut own.work.pending.dirty);
            own.unmute();
            if !dirty.is_empty() {
                own.update_auras_quietly(&dirty);
            }
        });
        Err(Stop::Overrun)
    }

    /// Gives an order, with answers about a [pair](crate::state::pair_of) that win over the world's.
    #[cfg_attr(not(feature = "small"), inline(always))]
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

    /// The same for an order with terms. The answers that it leaves are kept apart.
    #[inline(never)]
    pub fn order_with(&mut self, actor: Slot, ability: u16, aimed: Aimed, terms: Terms, is_asking: bool) -> Outcome {
        let choices = &mut self.work.choices;
        (choices.given, choices.is_asking, choices.question) = (terms.answers, is_asking, None);
        let outcome =
            self.order_root(actor, ability, |machine| machine.begin_order_with(actor, ability, aimed, terms.this));
        let choices = &mut self.work.choices;
        (choices.left_over, choices.is_asking) = (std::mem::take(&mut choices.given), false);
        outcome
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn order_root(&mut self, actor: Slot, ability: u16, begin: impl FnOnce(&mut Self) -> Flow) -> Outcome {
        self.work.bands.clear();
        let Err(stop) = self.root(actor, |program: &Program| Some(program.ability(ability).function), begin) else {
            if self.work.bands.is_cancelled() {
                crate::hint::cold();
                return Outcome::new(self.program.stamp, Verdict::CANCELLED);
            }
            return Outcome::new(self.program.stamp, Verdict(self.work.bands.first << 16));
        };
        self.work.bands.clear();
        Outcome::new(self.program.stamp, if let Stop::Refused(verdict) = stop { verdict } else { Verdict::OVERRUN })
    }
}
