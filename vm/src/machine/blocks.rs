//! Starting and ending blocks, and working through the queue.

use smallvec::SmallVec;

use super::{Driver, Machine, Terms, queue::Context, queue::Task, work::Block};
use crate::semantics::{Aimed, Engine, Flow, Stop, admit};
use crate::{format::FunctionId, format::input, limits, link::Code, log::Entry, log::EventKind, state::Slot};
use crate::{state::CopyId, state::NONE, state::Store, types::Verdict, verify::Role};

/// In the report of an overrun, an expression of no more work than this is part of the block that runs it.
const SHORT_RULE: i64 = 1_000;

impl<'a, D: Driver> Machine<'a, D> {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn code(&self, function: FunctionId) -> &'a Code {
        // A dry run never pauses, and must take the very work that the order would.
        let is_as_written = D::CAN_PAUSE && !self.work.is_dry_run;
        if is_as_written { self.program.code_as_written(function) } else { self.program.code(function) }
    }

    /// Runs what has been begun, and then the queue and the auras until both are at rest.
    #[inline(never)]
    pub fn finish(&mut self) -> Flow {
        loop {
            if D::CAN_PAUSE {
                self.resume()?;
            }
            match (self.work.queue.is_drained(), self.work.pending.is_any) {
                (false, _) => self.begin_next_entry()?,
                (true, true) => self.run_pending()?,
                (true, false) => return Ok(()),
            }
        }
    }

    /// Runs the top block, if there is one, from where it was left.
    pub fn resume(&mut self) -> Flow {
        let Some(block) = self.work.block.take() else { return Ok(()) };
        let flow = self.interpret(self.code(block.function), block.pc);
        if flow == Err(Stop::Paused) {
            self.work.block = Some(Block { pc: self.work.paused_at, ..block });
        } else if flow.is_ok() {
            D::note_end(self, block.function);
        }
        self.end_block(flow, block.ability)
    }

    /// Runs a function whose frame is loaded. A forecast wants to see it first, and only makes it the top block.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn start(&mut self, code: &Code, function: FunctionId, ability: Option<u16>) -> Flow {
        if D::CAN_PAUSE {
            self.work.block = Some(Block { function, pc: 0, ability });
            return Ok(());
        }
        let flow = self.interpret(code, 0);
        self.end_block(flow, ability)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn end_block(&mut self, flow: Flow<i64>, ability: Option<u16>) -> Flow {
        self.work.ability = 0;
        match flow {
            Ok(_) => self.work.lists.truncate(0),
            Err(Stop::Refused(verdict)) => self.skip_order(ability, verdict)?,
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// A refusal only skips an order that was queued, and the root of one that is cancelled goes on.
    #[inline(never)]
    fn skip_order(&mut self, ability: Option<u16>, verdict: Verdict) -> Flow {
        self.work.in_head = false;
        self.work.lists.truncate(0);
        if verdict == Verdict::ASKED {
            return Err(Stop::Refused(verdict));
        } else if verdict == Verdict::CANCELLED {
            if !self.work.queue.has_begun() {
                self.work.bands.cancel();
            }
            return Ok(());
        }
        let (entry, ability) = self.work.queue.running().zip(ability).ok_or(Stop::Refused(verdict))?;
        self.log(EventKind::Skipped, entry.unit, |_, actor| Entry::new(ability, actor, verdict.0, 0));
        self.spend(0)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn begin_next_entry(&mut self) -> Flow {
        let (index, super::Entry { unit, task, .. }) = self.work.queue.advance();
        if !D::CAN_PAUSE && self.work.log.has_causes() {
            let rule = self.function_of(&task);
            self.work.log.begin_block(Some(rule), Some(index));
        }
        if let Some(reason) = self.work.queue.lapse(index, &self.store) {
            self.work.log_dropped(&self.store, unit, &task, reason);
            return Ok(());
        }
        self.open_account(self.function_of(&task));
        match task {
            Task::Trigger { function, copy, outlives, context, arguments, .. } => {
                let read = copy.filter(|_| outlives.is_none());
                let context = self.context_of(unit, read, context);
                if self.program.function(function).arguments > 0 {
                    self.unstash(function, arguments, read.map_or(0, |_| self.rules_of(unit, read).values));
                }
                let own = copy.filter(|&copy| outlives.is_none() || self.work.queue.has_copy(index, copy));
                self.begin_block(function, unit, own, context)
            }
            Task::Later { function, arguments, .. } => {
                self.unstash(function, arguments, 0);
                self.begin_queued_block(function, unit)
            }
            Task::Pace { position, .. } => self.keep_pace(unit, position, false),
            Task::Order { ability, target, .. } => self.begin_queued_order(unit, ability, target),
        }
    }

    /// Has an entry's arguments follow the first few, which are already loaded.
    #[inline(never)]
    fn unstash(&mut self, function: FunctionId, start: u32, loaded: u16) {
        let (count, work) = (self.program.function(function).arguments, &mut *self.work);
        // A forecast may have forgotten the copy, and then starts over.
        work.arguments.resize(loaded.into(), 0);
        work.arguments.extend_from_slice(&work.queue.stashed(start, count)[loaded.into()..]);
    }

    #[inline(never)]
    fn begin_queued_block(&mut self, function: FunctionId, holder: Slot) -> Flow {
        self.work.ability = self.code(function).role.credit();
        self.begin_block(function, holder, None, Context::default())
    }

    #[inline(never)]
    fn begin_queued_order(&mut self, actor: Slot, ability: u16, aimed: Aimed) -> Flow {
        let this = self.work.queue.running_terms().and_then(|terms| terms.this);
        self.begin_order_with(actor, ability, aimed, this)
    }

    /// As [`begin_order`](Self::begin_order), for one of the game's that may have terms.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn begin_order_on(&mut self, actor: Slot, ability: u16, aimed: Aimed, terms: Option<&Terms>) -> Flow {
        terms.inspect(|terms| self.work.choices.given.clone_from(&terms.answers));
        self.begin_order_with(actor, ability, aimed, terms.and_then(|terms| terms.this))
    }

    /// The same for one that may name its thing.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn begin_order_with(&mut self, actor: Slot, ability: u16, aimed: Aimed, this: Option<Slot>) -> Flow {
        let is_lent = || self.program.function(self.program.ability(ability).function).used.is_some();
        if this.is_some_and(|thing| thing != NONE && !is_lent() && self.store.is_alive(actor)) {
            return self.skip_order(Some(ability), Verdict::NOT_GRANTED);
        }
        self.work.named = this;
        let flow = self.begin_order(actor, ability, aimed);
        self.work.named = None;
        flow
    }

    /// Makes the checks that come before an ability's code, and [starts](Self::start) that code.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn begin_order(&mut self, actor: Slot, ability: u16, aimed: Aimed) -> Flow {
        let function = self.program.ability(ability).function;
        (self.work.ability, self.work.in_head) = (u32::from(ability) + 1, true);
        match D::run_native(self, function, &mut [actor.into(), aimed.unit, aimed.is_place, aimed.place]) {
            Some(flow) => self.end_block(flow, Some(ability)),
            None => self.interpret_order(function, actor, aimed),
        }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn interpret_order(&mut self, function: FunctionId, actor: Slot, aimed: Aimed) -> Flow {
        let code = self.code(function);
        let (order, ability) = (code.order(), Some(code.order().ability));
        match admit(self, order, actor.into(), aimed) {
            Ok(inputs) => self.load_frame(code)?[..inputs.len()].copy_from_slice(&inputs),
            Err(stop) => return self.end_block(Err(stop), ability),
        }
        self.start(code, function, ability)
    }

    /// [Starts](Self::start) a rule's block. `own` is the copy that it may `set` and `dismiss`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn begin_block(
        &mut self,
        function: FunctionId,
        holder: Slot,
        own: Option<CopyId>,
        context: Context,
    ) -> Flow {
        self.work.own_copies[0] = own.map(|copy| (holder, copy));
        match self.program.function(function).arguments {
            0 => self.begin_with(function, &mut context.inputs(holder)),
            count => self.with_arguments(context.inputs(holder), count, |own, inputs| own.begin_with(function, inputs)),
        }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn begin_with(&mut self, function: FunctionId, inputs: &mut [i64]) -> Flow {
        if let Some(flow) = D::run_native(self, function, inputs) {
            return self.end_block(flow, None);
        }
        let code = self.code(function);
        self.load_frame(code)?[..inputs.len()].copy_from_slice(inputs);
        self.start(code, function, None)
    }

    /// Gives `run` a rule's inputs with `count` of the [arguments](super::Work::arguments), and takes those back.
    #[inline(never)]
    fn with_arguments<T>(&mut self, first: [i64; 7], count: u16, run: impl FnOnce(&mut Self, &mut [i64]) -> T) -> T {
        let mut inputs = SmallVec::<[i64; 16]>::from_slice(&first);
        inputs.extend_from_slice(&self.work.arguments[..count.into()]);
        let result = run(self, &mut inputs);
        self.work.arguments.clear();
        self.work.arguments.extend_from_slice(&inputs[first.len()..]);
        result
    }

    /// Runs a rule's function to its end, inside whatever is running. Gives its result and its `amount`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn call_rule(&mut self, function: FunctionId, holder: Slot, context: Context) -> Flow<(i64, i64)> {
        let code = self.code(function);
        match code.function.arguments {
            0 => self.call_with(function, code, &mut context.inputs(holder)),
            count => {
                self.with_arguments(context.inputs(holder), count, |own, inputs| own.call_with(function, code, inputs))
            }
        }
    }

    /// After a pause, `depth` and the frames stay as they were at the draw, for the driver's owner to look at.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn call_with(&mut self, function: FunctionId, code: &Code, inputs: &mut [i64]) -> Flow<(i64, i64)> {
        let open_lists = self.work.lists.depth();
        // No engine puts these in line, so all report them alike.
        let has_account = !D::CAN_PAUSE && (code.has_loops || code.role == Role::Before || code.work > SHORT_RULE);
        let caller = (has_account && !self.work.is_judging).then(|| self.open_account(function));
        self.work.depth += 1;
        let result = match D::run_native(self, function, inputs) {
            Some(flow) => flow?,
            None => {
                self.load_frame(code)?[..inputs.len()].copy_from_slice(inputs);
                let result = self.interpret(code, 0)?;
                if matches!(code.role, Role::Before | Role::Aura) {
                    inputs.copy_from_slice(&self.work.frames[self.work.depth][..inputs.len()]);
                }
                result
            }
        };
        self.work.depth -= 1;
        self.work.lists.truncate(open_lists);
        caller.inspect(|&caller| _ = self.return_to_account(caller));
        Ok((result, inputs[usize::from(input::AMOUNT)]))
    }

    /// The value of a rule's expression.
    pub fn evaluate(&mut self, function: FunctionId, holder: Slot, context: Context) -> Flow<i64> {
        Ok(self.call_rule(function, holder, context)?.0)
    }

    /// Counts memory that the root adds to the world. Steps alone would let it take far more than a machine has.
    pub(super) fn allot(&mut self, bytes: usize) -> Flow {
        self.work.bytes_made += bytes;
        if self.work.bytes_made <= limits::MADE_BYTES { Ok(()) } else { Err(Stop::Overrun) }
    }
}
