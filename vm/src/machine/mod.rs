//! The interpreter: the one statement of what the language does to a world.
//!
//! It is generic over its [`Store`] and over its [`Driver`], which supplies draws. An order runs it on the world with
//! the seeded generator; a forecast runs the same code on an overlay, with a driver that pauses it at each draw.
//!
//! Work comes in *roots*: an order, an `every` block, a turn event, an expiry or a script. A `begin_` method starts
//! one, and [`Machine::finish`] runs its block and then its queue.

mod damage;
mod making;
mod orders;
mod queries;
mod queue;
mod run;
mod stats;
mod statuses;
mod time;
mod triggers;

pub(crate) use making::Setting;
pub(crate) use orders::Aimed;
pub(crate) use queries::Lists;
pub(crate) use queue::{Entry, Outlives, Queue, Task};
pub(crate) use statuses::Application;
pub(crate) use time::{Clock, EveryCursor, next_due, next_every, next_expired};

use crate::{
    Event, FactId, Number,
    batch::native::NativeFunction,
    bundle::{Code, Program},
    format::{Function, FunctionId, Instr, Rules, input},
    limits, math,
    order::Verdict,
    state::{Held, NONE, Slot, Store},
};

/// Why the machine stopped before its work was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The order was refused, and has changed nothing.
    Refused(Verdict),
    /// It ran out of steps, and must be undone.
    Overrun,
    /// The driver wants to see it at a draw, or a dry run has passed all its checks.
    Paused,
}

pub(crate) type Flow<T = ()> = Result<T, Stop>;

/// Supplies draws and hears of events.
pub(crate) trait Driver {
    /// Whether it wants to hear of [`reach`](Self::reach).
    const CAN_PAUSE: bool = false;

    /// A draw from 0 to `size` − 1, of which only matters whether it is below each of `edges`.
    fn draw(&mut self, size: i64, edges: impl Iterator<Item = i64>) -> Flow<i64>;
    /// A draw from 0 to `size` − 1, of which every value matters.
    fn choose(&mut self, size: i64) -> Flow<i64>;
    /// The sum of `count` dice; both numbers are at least 1.
    fn roll(&mut self, count: i64, sides: i64) -> Flow<i64>;

    /// The top block is about to run this instruction, and can be resumed here.
    fn reach(&mut self, _pc: usize, _instr: &Instr, _regs: &[i64]) -> Flow {
        Ok(())
    }

    /// A `before` block begins, at this position among those of its event.
    fn begin_before(&mut self, _position: usize, _function: FunctionId) {}

    /// The function's native code, if it has any and the draws come straight from the generator.
    fn native<'n>(&self, _program: &Program, _function: FunctionId) -> Option<&'n NativeFunction>
    where
        Self: 'n,
    {
        None
    }

    /// The generator's cursor, for native code to draw from.
    fn cursor(&mut self) -> Option<&mut u64> {
        None
    }

    fn is_logging(&self) -> bool {
        false
    }

    fn log(&mut self, _event: Event) {}
}

/// The block at the top of the stack, which can be left at a draw and taken up again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Block {
    pub function: FunctionId,
    pub pc: u16,
    /// The ability, if the block is an order's.
    pub ability: Option<u16>,
}

/// Everything that a root has in flight, in buffers that are kept from one root to the next.
#[derive(Clone, Default)]
pub(crate) struct Work {
    pub block: Option<Block>,
    /// The registers of the top block, of a `before` block within it, and of an expression within that.
    pub frames: [Vec<i64>; 3],
    /// How many frames are in use above the top block's.
    pub depth: usize,
    /// Where the function that was running stood when a draw paused it.
    pub paused_at: u16,
    pub lists: Lists,
    pub queue: Queue,
    /// The steps that are left.
    pub fuel: i64,
    /// The bands that the ordered ability has entered, each once, in the order that it did.
    pub bands: Vec<u16>,
    /// Makes `Pay` pause instead of paying.
    pub is_dry_run: bool,
    /// In an ability's head, running out of steps waits for `Pay`, since every other refusal comes first.
    pub in_head: bool,
    pub in_before: bool,
    /// The unit whose `before died` blocks are running.
    pub dying: Slot,
    /// Whether a life pool has fallen to 0 since death was last checked.
    emptied: bool,
    /// A bit for each stat and pool that must be recomputed, by rank; empty if there are none.
    unsettled: Vec<u64>,
    befores: Vec<(Option<u16>, FunctionId)>,
    watchers: Vec<Slot>,
    pub bytes_made: usize,
    /// Whether a new unit's pools are being filled, which the log leaves out.
    is_filling: bool,
}

impl Work {
    /// Readies it for a root that may take `steps`.
    #[inline(always)]
    pub fn reset(&mut self, steps: u64) {
        self.fuel = steps.min(1 << 62) as i64;
        self.bytes_made = 0;
        self.queue.clear();
    }

    /// Drops whatever a root that stopped early has left in flight.
    #[cold]
    pub fn abandon(&mut self) {
        (self.block, self.depth, self.dying) = (None, 0, NONE);
        (self.in_head, self.in_before, self.emptied) = (false, false, false);
        self.lists.truncate(0);
        self.unsettled.clear();
        self.queue.clear();
    }
}

/// Facts that came with the order, about its actor and its target.
#[derive(Clone, Copy, Default)]
pub(crate) struct GivenFacts<'a> {
    pub pair: (Slot, Slot),
    pub answers: &'a [(FactId, Number)],
}

/// The inputs of a rule's function, after `holder`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    pub stacks: u32,
    pub power: i64,
    pub source: Slot,
    pub other: Slot,
    pub amount: i64,
    pub subject: Slot,
}

pub(crate) struct Machine<'a, S, D> {
    pub program: &'a Program,
    pub store: &'a mut S,
    pub work: &'a mut Work,
    pub driver: D,
    pub given: GivenFacts<'a>,
}

/// A unit's rules in rule order, each with the status that it comes from. The unit must not be gone.
#[inline(always)]
pub(crate) fn rules_of<'p, 's>(
    program: &'p Program,
    store: &'s impl Store,
    unit: Slot,
) -> impl Iterator<Item = (&'p Rules, Option<&'s Held>)> {
    let statuses = store.held(unit).iter().map(move |held| (&program.status(held.status).rules, Some(held)));
    std::iter::once((&program.archetype(store.header(unit).archetype).rules, None)).chain(statuses)
}

#[inline(always)]
fn fill_frame(regs: &mut Vec<i64>, code: &Code) {
    regs.clear();
    regs.extend_from_slice(&code.frame);
}

impl Context {
    /// The same, with what a status adds.
    #[inline(always)]
    pub fn within(self, store: &impl Store, held: Option<&Held>) -> Self {
        held.map_or(self, |held| Self {
            stacks: held.stacks,
            power: held.power,
            source: store.resolve(held.source),
            ..self
        })
    }

    #[inline(always)]
    fn write(&self, holder: Slot, regs: &mut [i64]) {
        let inputs = &mut regs[..input::OF_RULE.len()];
        for (reg, value) in [
            (input::HOLDER, holder.into()),
            (input::STACKS, i64::from(self.stacks) * math::ONE),
            (input::POWER, self.power),
            (input::SOURCE, self.source.into()),
            (input::OTHER, self.other.into()),
            (input::AMOUNT, self.amount),
            (input::SUBJECT, self.subject.into()),
        ] {
            inputs[usize::from(reg)] = value;
        }
    }
}

impl<'a, S: Store, D: Driver> Machine<'a, S, D> {
    /// Runs the top block from where it stands, and then the queue until it is empty.
    #[inline]
    pub fn finish(&mut self) -> Flow {
        loop {
            if let Some(block) = self.work.block {
                self.resume(block)?;
            }
            if self.work.queue.is_drained() {
                return Ok(());
            }
            self.begin_next_entry()?;
        }
    }

    #[inline(always)]
    pub fn resume(&mut self, block: Block) -> Flow {
        let (function, _) = self.program.function(block.function);
        let mut regs = std::mem::take(&mut self.work.frames[0]);
        let flow = self.run(function, self.driver.native(self.program, block.function), &mut regs, block.pc);
        let (holder, target) = (regs[usize::from(input::HOLDER)] as Slot, regs[usize::from(input::TARGET)] as Slot);
        self.work.frames[0] = regs;
        match (flow, block.ability) {
            (Ok(_), Some(ability)) => self.announce_acted(holder, ability, target)?,
            (Ok(_), None) => {}
            (Err(Stop::Refused(verdict)), Some(ability)) if self.work.queue.has_begun() => {
                self.skip_order(holder, ability, verdict)?;
            }
            (Err(stop), _) => {
                self.work.block = Some(Block { pc: self.work.paused_at, ..block });
                return Err(stop);
            }
        }
        self.work.block = None;
        Ok(())
    }

    pub fn begin_next_entry(&mut self) -> Flow {
        let Some(entry) = self.work.queue.advance(self.store) else { return Ok(()) };
        match entry.task {
            Task::Trigger { function, status, outlives, context } => {
                let held = status.filter(|_| outlives.is_none()).and_then(|at| self.store.find_status(entry.unit, at));
                self.begin_block(function, entry.unit, context.within(self.store, held));
                Ok(())
            }
            Task::Order { ability, target, .. } => match self.begin_order(entry.unit, ability, target) {
                Ok(()) => Ok(()),
                Err(verdict) => self.skip_order(entry.unit, ability, verdict),
            },
        }
    }

    /// Makes a rule's block the top block.
    #[inline]
    fn begin_block(&mut self, function: FunctionId, holder: Slot, context: Context) {
        fill_frame(&mut self.work.frames[0], self.program.function(function).1);
        context.write(holder, &mut self.work.frames[0]);
        self.work.block = Some(Block { function, pc: 0, ability: None });
    }

    /// Runs a rule's function to its end, inside whatever is running. Gives its result and its `amount`.
    ///
    /// After a pause, `depth` and the frames stay as they were at the draw, for the driver's owner to look at.
    fn call(&mut self, function: FunctionId, holder: Slot, context: Context) -> Flow<(i64, i64)> {
        let native = self.driver.native(self.program, function);
        let (function, code) = self.program.function(function);
        self.work.depth += 1;
        let (depth, open_lists) = (self.work.depth, self.work.lists.depth());
        let mut regs = std::mem::take(&mut self.work.frames[depth]);
        fill_frame(&mut regs, code);
        context.write(holder, &mut regs);
        let flow = self.run(function, native, &mut regs, 0);
        let amount = regs[usize::from(input::AMOUNT)];
        self.work.frames[depth] = regs;
        let result = flow?;
        self.work.depth -= 1;
        debug_assert_eq!(open_lists, self.work.lists.depth());
        Ok((result, amount))
    }

    /// The value of a rule's expression.
    #[inline(always)]
    pub fn evaluate(&mut self, function: FunctionId, holder: Slot, context: Context) -> Flow<i64> {
        match self.program.function(function).1.constant {
            Some(constant) => Ok(constant),
            None => Ok(self.call(function, holder, context)?.0),
        }
    }

    /// Runs a script's own code to its end. `inputs` writes its parameters; they are left in the first frame.
    #[inline]
    pub fn run_script(&mut self, function: &Function, code: &Code, inputs: impl FnOnce(&S, &mut [i64])) -> Flow {
        let mut regs = std::mem::take(&mut self.work.frames[0]);
        fill_frame(&mut regs, code);
        inputs(self.store, &mut regs);
        let flow = self.run(function, None, &mut regs, 0);
        self.work.frames[0] = regs;
        flow.map(drop)
    }

    #[inline(always)]
    fn spend(&mut self, steps: i64) -> Flow {
        self.work.fuel -= steps;
        let is_forgiven = || self.work.in_head && self.work.fuel >= -(limits::STEPS as i64);
        if self.work.fuel >= 0 || is_forgiven() { Ok(()) } else { Err(Stop::Overrun) }
    }

    /// Counts memory that the root adds to the world. Steps alone would let it take far more than a machine has.
    #[inline]
    fn allot(&mut self, bytes: usize) -> Flow {
        self.work.bytes_made += bytes;
        if self.work.bytes_made <= limits::MADE_BYTES { Ok(()) } else { Err(Stop::Overrun) }
    }

    /// Logs an event, which is built only if the log is on.
    #[inline(always)]
    fn log(&mut self, event: impl FnOnce(&Self) -> Option<Event>) {
        if self.driver.is_logging() {
            self.log_now(event);
        }
    }

    #[inline(never)]
    fn log_now(&mut self, event: impl FnOnce(&Self) -> Option<Event>) {
        if let Some(event) = event(self) {
            self.driver.log(event);
        }
    }

    /// The ability whose body is running.
    fn running_ability(&self) -> Option<crate::AbilityId> {
        self.work.block?.ability.filter(|_| !self.work.in_before).map(|ability| self.program.id(ability))
    }

    #[inline(always)]
    pub fn fact(&self, fact: u16, a: Slot, b: Slot) -> i64 {
        if self.store.or_none(a) == NONE || self.store.or_none(b) == NONE {
            return 0;
        }
        let given = self.given.answers.iter().rev().find(|(id, _)| id.index == fact);
        match given {
            Some((_, answer)) if self.given.pair == (a, b) => math::stored(answer.0),
            _ => self.store.fact(fact, a, b),
        }
    }
}
