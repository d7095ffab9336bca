//! Starting and ending blocks, and working through the queue.

use super::{
    Driver, Machine,
    queue::{Context, Task},
    work::Block,
};
use crate::{
    format::{FunctionId, input},
    limits,
    link::Code,
    log::{Entry, EventKind},
    semantics::{Aimed, Flow, Stop, admit},
    state::{Slot, Store},
};

impl<'a, S: Store, D: Driver<S>> Machine<'a, S, D> {
    #[inline(always)]
    pub fn code(&self, function: FunctionId) -> &'a Code {
        if D::CAN_PAUSE { self.program.code_as_written(function) } else { self.program.code(function) }
    }

    /// Runs the top block from where it stands, and then the queue until it is empty.
    #[inline(always)]
    pub fn finish(&mut self) -> Flow {
        self.resume()?;
        if self.work.queue.is_drained() { Ok(()) } else { self.drain_queue() }
    }

    #[inline(never)]
    fn drain_queue(&mut self) -> Flow {
        while !self.work.queue.is_drained() {
            self.begin_next_entry()?;
            self.resume()?;
        }
        Ok(())
    }

    /// Runs the top block, if there is one, from where it stands.
    #[inline(always)]
    pub fn resume(&mut self) -> Flow {
        let Some(block) = self.work.block else { return Ok(()) };
        let flow = self.interpret(self.code(block.function), block.pc);
        self.end_block(flow)
    }

    #[inline(always)]
    fn end_block(&mut self, flow: Flow<i64>) -> Flow {
        match flow {
            Ok(_) => {
                self.work.lists.truncate(0);
                self.work.block = None;
                Ok(())
            }
            Err(stop) => self.stop_block(stop),
        }
    }

    fn stop_block(&mut self, stop: Stop) -> Flow {
        let Stop::Refused(verdict) = stop else {
            self.work.block = self.work.block.map(|block| Block { pc: self.work.paused_at, ..block });
            return Err(stop);
        };
        self.work.in_head = false;
        self.work.lists.truncate(0);
        let ability = self.work.block.take().and_then(|block| block.ability);
        // A refusal only skips an order that was queued.
        let (actor, ability) = self.work.queue.running().map(|entry| entry.unit).zip(ability).ok_or(stop)?;
        self.log(EventKind::Skipped, actor, |_, actor| Entry::new(ability, actor, verdict.0, 0));
        self.spend_steps(0)
    }

    #[inline(always)]
    pub fn begin_next_entry(&mut self) -> Flow {
        let Some(entry) = self.work.queue.advance(self.store) else { return Ok(()) };
        match entry.task {
            Task::Trigger { function, status, outlives, context } => {
                let held = status.filter(|_| outlives.is_none()).and_then(|at| self.store.find_status(entry.unit, at));
                self.begin_block(function, entry.unit, context.within(self.store, held))
            }
            Task::Order { ability, target, .. } => self.begin_order(entry.unit, ability, target),
        }
    }

    /// Makes the checks that come before an ability's code, and makes that code the top block. Native code runs it too.
    #[inline(always)]
    pub fn begin_order(&mut self, actor: Slot, ability: u16, aimed: Aimed) -> Flow {
        let function = self.program.ability(ability).function;
        (self.work.block, self.work.in_head) = (Some(Block { function, pc: 0, ability: Some(ability) }), true);
        if let Some(flow) =
            D::run_native(self, function, &mut [actor.into(), aimed.unit, aimed.is_place, aimed.place, 0, 0, 0])
        {
            return self.end_block(flow);
        }
        let code = self.code(function);
        match admit(self, code.order(), actor.into(), aimed) {
            Ok(inputs) => self.load_frame(code)[..inputs.len()].copy_from_slice(&inputs),
            Err(stop) => return self.stop_block(stop),
        }
        Ok(())
    }

    /// Makes a rule's block the top block. Native code runs it too.
    #[inline(always)]
    pub(super) fn begin_block(&mut self, function: FunctionId, holder: Slot, context: Context) -> Flow {
        let mut inputs = context.inputs(holder);
        if let Some(flow) = D::run_native(self, function, &mut inputs) {
            return self.end_block(flow);
        }
        let code = self.code(function);
        self.load_frame(code)[..inputs.len()].copy_from_slice(&inputs);
        self.work.block = Some(Block { function, pc: 0, ability: None });
        Ok(())
    }

    /// Runs a rule's function to its end, inside whatever is running. Gives its result and its `amount`.
    ///
    /// After a pause, `depth` and the frames stay as they were at the draw, for the driver's owner to look at.
    #[inline(always)]
    pub(super) fn call_rule(&mut self, function: FunctionId, holder: Slot, context: Context) -> Flow<(i64, i64)> {
        let (mut inputs, open_lists) = (context.inputs(holder), self.work.lists.depth());
        self.work.depth += 1;
        let (result, amount) = match D::run_native(self, function, &mut inputs) {
            Some(flow) => (flow?, inputs[usize::from(input::AMOUNT)]),
            None => {
                let code = self.code(function);
                self.load_frame(code)[..inputs.len()].copy_from_slice(&inputs);
                (self.interpret(code, 0)?, self.work.frames[self.work.depth][usize::from(input::AMOUNT)])
            }
        };
        self.work.depth -= 1;
        self.work.lists.truncate(open_lists);
        Ok((result, amount))
    }

    /// The value of a rule's expression.
    pub fn evaluate(&mut self, function: FunctionId, holder: Slot, context: Context) -> Flow<i64> {
        Ok(self.call_rule(function, holder, context)?.0)
    }

    /// Runs a script whose frame has been loaded and filled, and leaves its parameters there.
    #[inline(always)]
    pub fn run_script(&mut self, code: &Code) -> Flow {
        self.interpret(code, 0).map(|_| self.work.lists.truncate(0))
    }

    #[inline(always)]
    pub(super) fn spend_steps(&mut self, steps: i64) -> Flow {
        self.work.fuel -= steps;
        let is_forgiven = || self.work.in_head && self.work.fuel >= -(limits::STEPS as i64);
        if self.work.fuel >= 0 || is_forgiven() { Ok(()) } else { Err(Stop::Overrun) }
    }

    /// Counts memory that the root adds to the world. Steps alone would let it take far more than a machine has.
    #[inline]
    pub(super) fn allot(&mut self, bytes: usize) -> Flow {
        self.work.bytes_made += bytes;
        if self.work.bytes_made <= limits::MADE_BYTES { Ok(()) } else { Err(Stop::Overrun) }
    }
}
