//! Starting and ending blocks, and working through the queue.

use super::{Driver, Machine, queue::Context, queue::Task, work::Block};
use crate::semantics::{Aimed, Engine, Flow, Stop, admit};
use crate::{format::FunctionId, format::input, limits, link::Code, log::Entry, log::EventKind, state::Slot};
use crate::{state::Store, types::Verdict, verify::Role};

/// In the report of an overrun, an expression of no more work than this is part of the block that runs it.
const SHORT_RULE: i64 = 1_000;

impl<'a, D: Driver> Machine<'a, D> {
    #[inline(always)]
    pub fn code(&self, function: FunctionId) -> &'a Code {
        // A dry run never pauses, and must take the very work that the order would.
        let is_as_written = D::CAN_PAUSE && !self.work.is_dry_run;
        if is_as_written { self.program.code_as_written(function) } else { self.program.code(function) }
    }

    /// Runs what has been begun, and then the queue until it is empty.
    #[inline(never)]
    pub fn finish(&mut self) -> Flow {
        loop {
            if D::CAN_PAUSE {
                self.resume()?;
            }
            if self.work.queue.is_drained() {
                return Ok(());
            }
            self.begin_next_entry()?;
        }
    }

    /// Runs the top block, if there is one, from where it was left.
    pub fn resume(&mut self) -> Flow {
        let Some(block) = self.work.block.take() else { return Ok(()) };
        let flow = self.interpret(self.code(block.function), block.pc);
        if flow == Err(Stop::Paused) {
            self.work.block = Some(Block { pc: self.work.paused_at, ..block });
        }
        self.end_block(flow, block.ability)
    }

    /// Runs a function whose frame is loaded. A forecast wants to see it first, and only makes it the top block.
    #[inline(always)]
    fn start(&mut self, code: &Code, function: FunctionId, ability: Option<u16>) -> Flow {
        if D::CAN_PAUSE {
            self.work.block = Some(Block { function, pc: 0, ability });
            return Ok(());
        }
        let flow = self.interpret(code, 0);
        self.end_block(flow, ability)
    }

    #[inline(always)]
    fn end_block(&mut self, flow: Flow<i64>, ability: Option<u16>) -> Flow {
        self.work.ability = 0;
        match flow {
            Ok(_) => self.work.lists.truncate(0),
            Err(Stop::Refused(verdict)) => self.skip_order(ability, verdict)?,
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// A refusal only skips an order that was queued.
    #[inline(never)]
    fn skip_order(&mut self, ability: Option<u16>, verdict: Verdict) -> Flow {
        self.work.in_head = false;
        self.work.lists.truncate(0);
        let running = self.work.queue.chain(self.work.queue.taken).next();
        let (entry, ability) = running.zip(ability).ok_or(Stop::Refused(verdict))?;
        self.log(EventKind::Skipped, entry.unit, |_, actor| Entry::new(ability, actor, verdict.0, 0));
        self.spend(0)
    }

    #[inline(always)]
    pub fn begin_next_entry(&mut self) -> Flow {
        let (index, super::Entry { unit, task, .. }) = self.work.queue.advance();
        if let Some(reason) = self.work.queue.lapse(index, &self.store) {
            self.work.log_dropped(&self.store, unit, &task, reason);
            return Ok(());
        }
        self.open_account(self.function_of(&task));
        match task {
            Task::Trigger { function, status, outlives, context } => {
                let held = status.filter(|_| outlives.is_none()).and_then(|at| self.store.find_status(unit, at));
                self.begin_block(function, unit, context.within(&self.store, held))
            }
            Task::Order { ability, target, .. } => self.begin_queued_order(unit, ability, target),
        }
    }

    #[inline(never)]
    fn begin_queued_order(&mut self, actor: Slot, ability: u16, aimed: Aimed) -> Flow {
        self.begin_order(actor, ability, aimed)
    }

    /// Makes the checks that come before an ability's code, and [starts](Self::start) that code.
    #[inline(always)]
    pub fn begin_order(&mut self, actor: Slot, ability: u16, aimed: Aimed) -> Flow {
        let function = self.program.ability(ability).function;
        (self.work.ability, self.work.in_head) = (u32::from(ability) + 1, true);
        match D::run_native(self, function, &mut [actor.into(), aimed.unit, aimed.is_place, aimed.place]) {
            Some(flow) => self.end_block(flow, Some(ability)),
            None => self.interpret_order(function, actor, aimed),
        }
    }

    #[inline(always)]
    fn interpret_order(&mut self, function: FunctionId, actor: Slot, aimed: Aimed) -> Flow {
        let code = self.code(function);
        let (order, ability) = (code.order(), Some(code.order().ability));
        match admit(self, order, actor.into(), aimed) {
            Ok(inputs) => self.load_frame(code)?[..inputs.len()].copy_from_slice(&inputs),
            Err(stop) => return self.end_block(Err(stop), ability),
        }
        self.start(code, function, ability)
    }

    /// [Starts](Self::start) a rule's block.
    #[inline(always)]
    pub(super) fn begin_block(&mut self, function: FunctionId, holder: Slot, context: Context) -> Flow {
        if let Some(flow) = D::run_native(self, function, &mut context.inputs(holder)) {
            return self.end_block(flow, None);
        }
        let code = self.code(function);
        self.load_frame(code)?[..input::OF_RULE.len()].copy_from_slice(&context.inputs(holder));
        self.start(code, function, None)
    }

    /// Runs a rule's function to its end, inside whatever is running. Gives its result and its `amount`.
    ///
    /// After a pause, `depth` and the frames stay as they were at the draw, for the driver's owner to look at.
    #[inline(always)]
    pub(super) fn call_rule(&mut self, function: FunctionId, holder: Slot, context: Context) -> Flow<(i64, i64)> {
        let (mut inputs, open_lists) = (context.inputs(holder), self.work.lists.depth());
        let code = self.code(function);
        // No engine puts these in line, so all report them alike.
        let has_account = !D::CAN_PAUSE && (code.has_loops || code.role == Role::Before || code.work > SHORT_RULE);
        let caller = has_account.then(|| self.open_account(function));
        self.work.depth += 1;
        let (result, amount) = match D::run_native(self, function, &mut inputs) {
            Some(flow) => (flow?, inputs[usize::from(input::AMOUNT)]),
            None => {
                self.load_frame(code)?[..inputs.len()].copy_from_slice(&inputs);
                (self.interpret(code, 0)?, self.work.frames[self.work.depth][usize::from(input::AMOUNT)])
            }
        };
        self.work.depth -= 1;
        self.work.lists.truncate(open_lists);
        caller.inspect(|&caller| _ = self.return_to_account(caller));
        Ok((result, amount))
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
