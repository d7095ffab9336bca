//! Carries out a batch: chunk by chunk through a kernel where there is one, and one by one where there isn't.

use std::ops::Range;

use super::{
    Batch, Chunk, Plan, Targets, VectorPath, Volley, cpu,
    kernel::{Kernel, MOST_FACTS, Op, Who},
    lanes::{LANES, Lanes},
    native::NativeKernel,
};
use crate::{
    Error, FactId, Number, Order, Outcome, Target, UnitId, World,
    machine::Aimed,
    order::Verdict,
    state::{NONE, State, Store},
};

/// Fewer orders than this are quicker one by one than in lanes.
const FEWEST_LANES: usize = 6;
/// A world with more slots than this doesn't fit in the nearer caches, so its units are fetched ahead of use.
const CACHED_SLOTS: usize = 1 << 15;
/// How many orders native code runs between two rounds of prefetching.
const PREFETCH_STRIDE: usize = 16;
/// An order that touches more units than this spoils all the lanes after it, unexamined.
const MOST_TOUCHED: usize = 16;

/// What batches keep between calls.
#[derive(Default)]
pub(crate) struct Scratch {
    lanes: Option<Box<Lanes>>,
    facts: Vec<(FactId, Number)>,
    path: Option<VectorPath>,
    /// How many orders kernels have carried out or refused.
    in_kernels: u64,
}

impl World {
    /// Carries out a batch's orders in turn, and fills `outcomes` with one for each. The world ends exactly as if each
    /// had been given to [`order`](Self::order).
    ///
    /// It is fastest with the event log off, and with few units that act twice or are hit twice close together.
    pub fn order_batch(&mut self, batch: &Batch<'_>, outcomes: &mut Vec<Outcome>) -> Result<(), Error> {
        let ability = batch.validate(&self.bundle.program)?;
        let count = batch.actors.len();
        // Each entry is overwritten below.
        outcomes.resize(count, Outcome::new(0, Verdict::DONE));
        let bundle = self.bundle.clone();
        let plan = bundle.program.plan(ability).ok().filter(|plan| {
            matches!((plan.kernel.relation, batch.targets), (Some(_), Targets::Units(_)) | (None, Targets::Nothing))
        });
        let native = plan.and_then(|plan| bundle.native.as_ref()?.kernel(&bundle.program, &plan.kernel, count));
        // After a chunk that mostly ran alone, this many more aren't tried in a kernel. It doubles while that goes on.
        let (mut resting, mut next_rest) = (0, 1);
        for (index, outcomes) in outcomes.chunks_mut(LANES).enumerate() {
            let range = index * LANES..index * LANES + outcomes.len();
            let alone = match (plan.filter(|plan| resting == 0 && self.admits(&plan.kernel)), native) {
                (Some(plan), Some(native)) => self.run_natively(&plan.kernel, native, batch, range, outcomes),
                (Some(plan), None) if outcomes.len() >= FEWEST_LANES => self.run_lanes(plan, batch, range, outcomes),
                _ => {
                    range.zip(outcomes).for_each(|(index, outcome)| *outcome = self.run_alone(batch, index));
                    resting -= usize::from(resting > 0);
                    continue;
                }
            };
            self.batches.in_kernels += (outcomes.len() - alone) as u64;
            (resting, next_rest) = if alone > LANES * 2 / 3 { (next_rest, (next_rest * 2).min(32)) } else { (0, 1) };
        }
        Ok(())
    }

    /// Whether nothing about the world as a whole keeps orders off the kernel.
    #[inline(always)]
    fn admits(&self, kernel: &Kernel) -> bool {
        let is_watched = self.bundle.program.watched.any(kernel.events) && self.state.has_watchers();
        self.is_unobserved() && kernel.steps <= self.step_limit && !is_watched
    }

    fn run_alone(&mut self, batch: &Batch<'_>, index: usize) -> Outcome {
        let mut facts = std::mem::take(&mut self.batches.facts);
        facts.clear();
        facts.extend(batch.fact_columns().map(|(fact, answers)| (fact, answers[index])));
        let actor = self.state.resolve(batch.actors[index].to_bits());
        let verdict = self.interpret(actor, batch.ability.index, Aimed::at(&self.state, batch.target(index)), &facts);
        self.batches.facts = facts;
        Outcome::new(self.bundle.program.stamp, verdict)
    }

    /// Gives how many of the orders ran alone.
    fn run_lanes(&mut self, plan: &Plan, batch: &Batch<'_>, range: Range<usize>, outcomes: &mut [Outcome]) -> usize {
        let (mut lanes, path) =
            (self.batches.lanes.take().unwrap_or_default(), *self.batches.path.get_or_insert_default());
        prefetch(&self.state, &plan.kernel, batch, range.end..range.end + LANES);
        path.decide(&mut lanes, &self.bundle.program, &self.state, plan, &batch.chunk(&plan.kernel, range.clone()));
        let (mut lane, mut alone) = (0, 0);
        loop {
            lane = lanes.commit(&self.bundle.program, &mut self.state, plan, lane, outcomes);
            let Some(outcome) = outcomes.get_mut(lane) else { break };
            self.state.journal.start_noting();
            *outcome = self.run_alone(batch, range.start + lane);
            let is_admitted = self.admits(&plan.kernel);
            match self.state.journal.stop_noting() {
                touched if touched.len() <= MOST_TOUCHED && is_admitted => {
                    touched.iter().for_each(|&unit| path.spoil(&mut lanes, plan, Some(unit)));
                }
                _ => path.spoil(&mut lanes, plan, None),
            }
            (lane, alone) = (lane + 1, alone + 1);
        }
        self.batches.lanes = Some(lanes);
        alone
    }

    /// Gives how many of the orders ran alone.
    fn run_natively(
        &mut self,
        kernel: &Kernel,
        native: &dyn NativeKernel,
        batch: &Batch<'_>,
        range: Range<usize>,
        outcomes: &mut [Outcome],
    ) -> usize {
        let stride = if self.state.headers.len() > CACHED_SLOTS { PREFETCH_STRIDE } else { LANES };
        let mut alone = 0;
        for (start, outcomes) in range.step_by(stride).zip(outcomes.chunks_mut(stride)) {
            prefetch(&self.state, kernel, batch, start + 2 * stride..start + 3 * stride);
            let (chunk, mut next) = (batch.chunk(kernel, start..start + outcomes.len()), 0);
            while next < outcomes.len() {
                if self.admits(kernel) {
                    next = native
                        .run(&mut Volley::new(&self.bundle.program, &mut self.state, kernel, &chunk, outcomes), next);
                }
                if let Some(outcome) = outcomes.get_mut(next) {
                    *outcome = self.run_alone(batch, start + next);
                    (next, alone) = (next + 1, alone + 1);
                }
            }
        }
        alone
    }

    /// Carries out one order in native code, if its kernel is hot and can.
    #[inline]
    pub(crate) fn order_natively(&mut self, order: &Order<'_>) -> Option<Outcome> {
        let program = &*self.bundle.program;
        let kernel = &program.plan(order.ability.index).ok()?.kernel;
        let target = match (kernel.relation, order.target) {
            (Some(_), Target::Unit(target)) => target,
            (None, Target::Nothing) => order.actor,
            _ => return None,
        };
        if !kernel.has_one_table || !self.admits(kernel) {
            return None;
        }
        let native = self.bundle.native.as_ref()?.kernel(program, kernel, 1)?;
        let facts = answers(kernel, order.facts.iter().map(|(fact, answer)| (*fact, std::slice::from_ref(answer))));
        let (chunk, mut outcome) =
            (Chunk { actors: &[order.actor], targets: &[target], facts }, [Outcome::new(0, Verdict::DONE)]);
        let done = native.run(&mut Volley::new(program, &mut self.state, kernel, &chunk, &mut outcome), 0);
        self.batches.in_kernels += done as u64;
        (done == 1).then_some(outcome[0])
    }

    /// Picks the build of the lane interpreter, for tests and benchmarks. By default it is the fastest.
    #[doc(hidden)]
    pub fn set_vector_path(&mut self, path: VectorPath) {
        self.batches.path = Some(path);
    }

    /// How many orders this world has settled in lanes or in a native kernel, for tests.
    #[doc(hidden)]
    pub fn orders_in_kernels(&self) -> u64 {
        self.batches.in_kernels
    }
}

/// For each of a kernel's facts, the last of `given` that answers it.
#[inline(always)]
fn answers<'a>(
    kernel: &Kernel,
    given: impl Iterator<Item = (FactId, &'a [Number])>,
) -> [Option<&'a [Number]>; MOST_FACTS] {
    let mut found = [None; MOST_FACTS];
    for (fact, column) in given {
        if let Some(index) = kernel.facts.iter().position(|&(wanted, _)| wanted == fact.index) {
            found[index] = Some(column);
        }
    }
    found
}

impl<'a> Batch<'a> {
    fn target_units(&self) -> &'a [UnitId] {
        if let Targets::Units(targets) = self.targets { targets } else { self.actors }
    }

    #[inline]
    fn chunk(&self, kernel: &Kernel, range: Range<usize>) -> Chunk<'a> {
        let facts = answers(kernel, self.fact_columns().map(|(fact, column)| (fact, &column[range.clone()])));
        Chunk { actors: &self.actors[range.clone()], targets: &self.target_units()[range], facts }
    }
}

/// In a large world, starts fetching what these orders will read.
#[inline]
fn prefetch(state: &State, kernel: &Kernel, batch: &Batch<'_>, range: Range<usize>) {
    if state.headers.len() <= CACHED_SLOTS || range.end > batch.actors.len() {
        return;
    }
    for (who, units) in [(Who::Target, &batch.target_units()[range.clone()]), (Who::Actor, &batch.actors[range])] {
        // The CPU follows units that come in order by itself.
        let (first, last) = (units[0].slot(), units[units.len() - 1].slot());
        if first.abs_diff(last) as usize <= 2 * units.len() {
            continue;
        }
        units.iter().for_each(|unit| cpu::prefetch(&state.headers, unit.slot() as usize));
        for op in &kernel.ops {
            if let Op::Cell(whose, column) = *op
                && whose == who
            {
                let cells = &state.cells[state.cell_index(NONE, column)..];
                units.iter().for_each(|unit| cpu::prefetch(cells, unit.slot() as usize));
            }
        }
    }
}
