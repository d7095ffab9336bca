//! Carries out a batch: chunk by chunk through a kernel where there is one, and one by one where there isn't.

use std::ops::Range;

use super::{
    Answers, Batch, Chunk, Plan, Targets, VectorPath, Volley, cpu,
    kernel::{Kernel, MOST_FACTS, Who},
    lanes::{LANES, Lanes},
    native::NativeKernel,
    scalar::Registers,
    single::ask_about,
};
use crate::{
    Error, FactId, Number, Order, Outcome, UnitId, World,
    order::Verdict,
    state::{NONE, State},
};

/// Fewer orders than this are quicker one by one than in lanes.
const FEWEST_LANES: usize = 16;
/// A world with more slots than this doesn't fit in the nearer caches, so its units are fetched ahead of use.
const CACHED_SLOTS: usize = 1 << 15;
/// How many orders native code is given at a time where each needs prefetching, or has facts that the next order
/// that runs alone could change.
const SHORT_STRIDE: usize = 16;
/// How far ahead of native code the prefetching is.
const PREFETCH_AHEAD: usize = 32;
/// An order that touches more units than this spoils all the lanes after it, unexamined.
const MOST_TOUCHED: usize = 16;

/// What batches keep between calls.
#[derive(Default)]
pub(crate) struct Scratch {
    lanes: Option<Box<Lanes>>,
    pub(super) registers: Option<Box<Registers>>,
    /// The facts of an order that runs alone.
    facts: Vec<(FactId, Number)>,
    /// For native code, the answers to the facts that didn't come with the batch.
    answers: Vec<[Number; LANES]>,
    path: Option<VectorPath>,
    /// How many orders kernels have carried out or refused.
    pub(super) in_kernels: u64,
    /// How many orders of batches have been interpreted.
    interpreted: u64,
}

/// A pause in trying something that hasn't been paying. It doubles while that goes on.
#[derive(Default)]
struct Rest {
    left: u32,
    last: u32,
}

impl Rest {
    fn begin_if(&mut self, is_needed: bool) {
        self.last = if is_needed { (self.last * 2).clamp(1, 32) } else { 0 };
        self.left = self.last;
    }

    /// Counts one chunk off.
    fn goes_on(&mut self) -> bool {
        let goes_on = self.left > 0;
        self.left -= u32::from(goes_on);
        goes_on
    }
}

impl World {
    /// Carries out a batch's orders in turn, and fills `outcomes` with one for each. The world ends exactly as if each
    /// had been given to [`order`](Self::order).
    ///
    /// It is fastest with the event log off, and with few units that act twice or are hit twice close together.
    pub fn order_batch(&mut self, batch: &Batch<'_>, outcomes: &mut Vec<Outcome>) -> Result<(), Error> {
        let ability = batch.validate(&self.bundle.program)?;
        // Each entry is overwritten below.
        outcomes.resize(batch.actors.len(), Outcome::new(0, Verdict::DONE));
        let bundle = self.bundle.clone();
        let aims = |plan: &&Plan| match batch.targets {
            Targets::Units(_) => plan.kernel.relation.is_some(),
            Targets::Nothing => plan.kernel.relation.is_none(),
            Targets::Points(_) => false,
        };
        let plan = bundle.program.plan(ability).ok().filter(aims);
        // How many more chunks are kept out of the lanes, and out of the kernel altogether.
        let (mut crowded, mut stray) = (Rest::default(), Rest::default());
        let given = plan.map(|plan| batch.answers_for(&plan.kernel)).unwrap_or_default();
        for (index, outcomes) in outcomes.chunks_mut(LANES).enumerate() {
            let (start, count, before) = (index * LANES, outcomes.len(), self.batches.interpreted);
            let Some(plan) = plan.filter(|plan| !stray.goes_on() && self.admits(&plan.kernel)) else {
                (start..).zip(outcomes).for_each(|(index, outcome)| *outcome = self.run_alone(batch, index, false));
                continue;
            };
            let chunk = batch.chunk(given, start..start + count);
            let suits_lanes = !crowded.goes_on() && count >= FEWEST_LANES;
            let native =
                bundle.native.as_ref().filter(|native| native.is_eager() || !suits_lanes || !self.lanes_win(count));
            match native.and_then(|native| native.kernel(&bundle.program, &plan.kernel, count)) {
                Some(native) => self.run_natively(&plan.kernel, native, batch, &chunk, outcomes),
                None if suits_lanes => {
                    let alone = self.run_lanes(plan, batch, &chunk, outcomes);
                    crowded.begin_if(alone > if bundle.native.is_some() { count / 16 } else { count * 3 / 4 });
                }
                None => {
                    (start..).zip(outcomes).for_each(|(index, outcome)| *outcome = self.run_alone(batch, index, true))
                }
            }
            stray.begin_if(self.batches.interpreted - before > count as u64 * 3 / 4);
        }
        Ok(())
    }

    /// Whether the lanes are faster than native code, which has no wide vectors but does better out of the cache.
    fn lanes_win(&mut self, count: usize) -> bool {
        self.batches.path.get_or_insert_default().is_wide()
            && count > LANES * 3 / 4
            && self.state.headers.len() <= CACHED_SLOTS
    }

    /// Whether nothing about the world as a whole keeps orders off the kernel.
    #[inline(always)]
    pub(super) fn admits(&self, kernel: &Kernel) -> bool {
        let is_watched = self.bundle.program.watched.any(kernel.events) && self.state.has_watchers();
        self.is_unobserved() && kernel.steps <= self.step_limit && !is_watched
    }

    /// Carries out one order of a batch by itself: through its kernel if it `may_be_plain`, or else interpreted.
    fn run_alone(&mut self, batch: &Batch<'_>, index: usize, may_be_plain: bool) -> Outcome {
        let mut facts = std::mem::take(&mut self.batches.facts);
        facts.clear();
        batch.fact_columns().for_each(|(fact, answers)| facts.push((fact, answers[index])));
        let order = Order::new(batch.actors[index], batch.ability).at(batch.target(index)).with_facts(&facts);
        let plain = if may_be_plain { self.order_plainly(&order) } else { None };
        self.batches.interpreted += u64::from(plain.is_none());
        let outcome = plain.unwrap_or_else(|| self.interpret(&order));
        self.batches.facts = facts;
        outcome
    }

    /// Gives how many of the orders ran alone.
    fn run_lanes(&mut self, plan: &Plan, batch: &Batch<'_>, chunk: &Chunk<'_>, outcomes: &mut [Outcome]) -> usize {
        let (mut lanes, path) =
            (self.batches.lanes.take().unwrap_or_default(), *self.batches.path.get_or_insert_default());
        prefetch(&self.state, &plan.kernel, batch, chunk.start + LANES..chunk.start + 2 * LANES);
        path.decide(&mut lanes, &self.bundle.program, &self.state, plan, chunk);
        let (mut lane, mut alone) = (0, 0);
        loop {
            lane = path.commit(&lanes, &self.bundle.program, &mut self.state, plan, lane, outcomes);
            let Some(outcome) = outcomes.get_mut(lane) else { break };
            self.state.journal.start_noting();
            *outcome = self.run_alone(batch, chunk.start + lane, lanes.has_only_collided(plan, lane));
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
        self.batches.in_kernels += (outcomes.len() - alone) as u64;
        alone
    }

    fn run_natively(
        &mut self,
        kernel: &Kernel,
        native: &dyn NativeKernel,
        batch: &Batch<'_>,
        chunk: &Chunk<'_>,
        outcomes: &mut [Outcome],
    ) {
        let Chunk { actors, targets, facts: given, .. } = *chunk;
        let asked = || kernel.facts.iter().zip(given).enumerate().filter(|(_, (_, given))| given.is_none());
        let is_uniform =
            asked().all(|(_, (&(fact, _), _))| self.state.facts.answers[usize::from(fact)].uniform().is_some());
        let stride = if is_uniform && self.state.headers.len() <= CACHED_SLOTS { LANES } else { SHORT_STRIDE };
        let (mut next, mut alone, mut fetched) = (0, 0, 0);
        while next < outcomes.len() {
            let window = next..(next + stride).min(outcomes.len());
            prefetch(
                &self.state,
                kernel,
                batch,
                chunk.start + fetched + PREFETCH_AHEAD..chunk.start + window.end + PREFETCH_AHEAD,
            );
            fetched = window.end;
            if self.admits(kernel) {
                let (units, rows) = ([&actors[window.clone()], &targets[window.clone()]], &mut self.batches.answers);
                rows.resize(MOST_FACTS, [Number::ZERO; LANES]);
                asked().for_each(|(index, (&(fact, _), _))| ask(&self.state, fact, units, &mut rows[index]));
                let answers = |index: usize| given[index].map_or(&rows[index][..], |given| &given[window.clone()]);
                let (program, outcomes) = (&self.bundle.program, &mut outcomes[window.clone()]);
                next += native.run(&mut Volley::new(program, &mut self.state, kernel, units, answers, outcomes));
            }
            if next < window.end {
                outcomes[next] = self.run_alone(batch, chunk.start + next, false);
                (next, alone) = (next + 1, alone + 1);
            }
        }
        self.batches.in_kernels += (outcomes.len() - alone) as u64;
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

/// The world's answers about many pairs.
#[inline]
fn ask(state: &State, fact: u16, [actors, targets]: [&[UnitId]; 2], answers: &mut [Number]) {
    if let Some(answer) = state.facts.answers[usize::from(fact)].uniform() {
        return answers[..actors.len()].fill(Number(answer));
    }
    for ((answer, &actor), &target) in answers.iter_mut().zip(actors).zip(targets) {
        *answer = ask_about(state, fact, actor, target);
    }
}

impl<'a> Batch<'a> {
    fn target_units(&self) -> &'a [UnitId] {
        if let Targets::Units(targets) = self.targets { targets } else { self.actors }
    }

    /// For each of a kernel's facts, the last column that answers it.
    fn answers_for(&self, kernel: &Kernel) -> Answers<'a> {
        let mut facts = [None; MOST_FACTS];
        for (found, &(fact, _)) in facts.iter_mut().zip(&kernel.facts) {
            *found = self.fact_columns().filter(|(given, _)| given.index == fact).last().map(|given| given.1);
        }
        facts
    }

    #[inline]
    fn chunk(&self, answers: Answers<'a>, range: Range<usize>) -> Chunk<'a> {
        let facts = answers.map(|column| column.map(|column| &column[range.clone()]));
        Chunk { start: range.start, actors: &self.actors[range.clone()], targets: &self.target_units()[range], facts }
    }
}

/// In a large world, starts fetching what these orders will read.
#[inline]
fn prefetch(state: &State, kernel: &Kernel, batch: &Batch<'_>, range: Range<usize>) {
    if state.headers.len() <= CACHED_SLOTS || range.is_empty() || range.end > batch.actors.len() {
        return;
    }
    for (who, units) in [(Who::Target, &batch.target_units()[range.clone()]), (Who::Actor, &batch.actors[range])] {
        // The CPU follows units that come in order by itself.
        let (first, last) = (units[0].slot(), units[units.len() - 1].slot());
        if first.abs_diff(last) as usize <= 2 * units.len() {
            continue;
        }
        units.iter().for_each(|unit| cpu::prefetch(&state.headers, unit.slot() as usize));
        for &(whose, column) in &kernel.loads {
            if whose == who {
                let cells = &state.cells[state.cell_index(NONE, column)..];
                units.iter().for_each(|unit| cpu::prefetch(cells, unit.slot() as usize));
            }
        }
    }
}
