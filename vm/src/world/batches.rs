//! Carrying out a batch: in the lanes while they pay, and otherwise one order at a time.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::{World, resolve_order};
use crate::lanes::{self, Chunk, Exit, Kernel, LANES, Lanes, Profile, VectorPath};
use crate::state::{NONE, Slot, Store, pair_of};
use crate::{Batch, Error, Id, Outcome, format::Aim, hashing::QuickMap, machine::Bands, machine::LiveMachine};
use crate::{semantics::Aimed, types::Targets, types::Verdict};

/// Fewer orders than this are quicker one by one than in lanes.
const FEWEST_LANES: usize = 16;
/// After this many chunks, what has been met is forgotten, so that units that are long gone cost nothing.
const CHUNKS_TO_REVIEW: u32 = 1_024;
/// The most chunks that are kept out of the lanes before they are tried again.
const LONGEST_PAUSE: u32 = 64;

/// What batches keep between calls.
#[derive(Default)]
pub(crate) struct Batches {
    lanes: Option<Box<Lanes>>,
    kernels: QuickMap<u16, Traced>,
    bands: Bands,
    /// How many orders the lanes have decided.
    in_lanes: u64,
}

/// An ability's kernel, and how it has been doing.
#[derive(Default)]
struct Traced {
    /// What its orders have met, and what the kernel was traced for.
    met: Profile,
    kernel: Option<(Profile, Option<Kernel>)>,
    chunks: u32,
    /// How many more chunks are kept out of the lanes, and how many were the last time. It doubles while they don't pay.
    pause: [u32; 2],
}

impl World {
    /// Carries out a batch's orders in turn, and fills `outcomes` with one for each. The world ends exactly as if each
    /// had been given to [`order`](Self::order).
    ///
    /// It is fastest with few units that act twice or are hit twice close together.
    pub fn order_batch(&mut self, batch: &Batch<'_>, outcomes: &mut Vec<Outcome>) -> Result<(), Error> {
        self.validate_batch(batch)?;
        // Each entry is overwritten below.
        outcomes.resize(batch.actors.len(), Outcome::new(0, Verdict::DONE));
        let Self { live, batches, .. } = self;
        live.with_dependent_mut(|_, machine| {
            // A batch leaves the bands of the last single order as they are.
            std::mem::swap(&mut machine.work.bands, &mut batches.bands);
            let ran = catch_unwind(AssertUnwindSafe(|| {
                let done = batches.run_in_lanes(machine, batch, outcomes);
                run_singly(machine, batch, done, &mut outcomes[done..]);
            }));
            std::mem::swap(&mut machine.work.bands, &mut batches.bands);
            ran.unwrap_or_else(|panic| resume_unwind(panic));
        });
        Ok(())
    }

    /// Checks a batch's ids and its lengths, and gives its ability's index.
    pub(crate) fn validate_batch(&self, batch: &Batch<'_>) -> Result<u16, Error> {
        if !batch.is_even() {
            return Err(Error::UnevenBatch);
        }
        batch.fact_columns().try_for_each(|(fact, _)| self.bundle.program.index(fact).map(drop))?;
        self.bundle.program.index(batch.ability)
    }

    /// Picks the build of the lanes, for tests and benchmarks. By default it is the fastest.
    #[doc(hidden)]
    pub fn set_vector_path(&mut self, path: VectorPath) {
        self.batches.lanes = Some(Box::new(Lanes::new(path)));
    }

    /// How many of this world's orders the lanes have decided, for tests.
    #[doc(hidden)]
    pub fn orders_in_kernels(&self) -> u64 {
        self.batches.in_lanes
    }
}

/// Gives an order of an actor.
trait Give: FnOnce(&mut LiveMachine<'_>, Slot, Aimed) -> Outcome {}
impl<F: FnOnce(&mut LiveMachine<'_>, Slot, Aimed) -> Outcome> Give for F {}

/// Runs `order` with the facts of one of a batch's orders.
#[cfg_attr(not(feature = "small"), inline(always))]
fn with_facts(machine: &mut LiveMachine<'_>, batch: &Batch<'_>, index: usize, order: impl Give) -> Outcome {
    let (aimed, [actor, other]) = resolve_order(&machine.store, &batch.bare_order(index));
    let facts = batch.fact_columns().map(|(fact, answers)| (fact, answers[index]));
    machine.with_facts(pair_of(actor.into(), other.into()), facts, |machine| order(machine, actor, aimed))
}

#[inline(never)]
fn run_singly(machine: &mut LiveMachine<'_>, batch: &Batch<'_>, start: usize, outcomes: &mut [Outcome]) {
    for (index, outcome) in (start..).zip(outcomes) {
        *outcome =
            with_facts(machine, batch, index, |it, actor, aimed| it.order(actor, batch.ability.index() as u16, aimed));
    }
}

impl Batches {
    /// Carries out a batch's first orders, perhaps none, and says how many.
    fn run_in_lanes(&mut self, machine: &mut LiveMachine<'_>, batch: &Batch<'_>, outcomes: &mut [Outcome]) -> usize {
        let ability = batch.ability.index() as u16;
        let aim = machine.program.ability(ability).aim;
        let is_aimed =
            matches!((aim, batch.targets), (Aim::Living(_), Targets::Units(_)) | (Aim::Itself, Targets::Nothing));
        let goes_singly = machine.work.dice.scripted.left > 0 || machine.work.log.has_causes();
        if cfg!(feature = "small") || !is_aimed || outcomes.len() < FEWEST_LANES || goes_singly {
            return 0;
        }
        let lanes = self.lanes.get_or_insert_with(|| Box::new(Lanes::new(VectorPath::default())));
        let (traced, mut done) = (self.kernels.entry(ability).or_default(), 0);
        while outcomes.len() - done >= FEWEST_LANES {
            let chunk = Chunk { batch, start: done, count: LANES.min(outcomes.len() - done) };
            let [count, in_lanes] = traced.run(machine, lanes, &chunk, &mut outcomes[done..][..chunk.count]);
            (done, self.in_lanes) = (done + count, self.in_lanes + in_lanes as u64);
        }
        done
    }
}

impl Traced {
    /// Carries out at least the first of a chunk's orders. It says how many, and how many of those the lanes decided.
    fn run(&mut self, machine: &mut LiveMachine, lanes: &mut Lanes, chunk: &Chunk, to: &mut [Outcome]) -> [usize; 2] {
        let (program, is_paused) = (machine.program, self.pause[0] > 0);
        if !is_paused {
            self.refresh_kernel(machine, chunk);
        }
        let kernel = self.kernel.as_ref().and_then(|own| own.1.as_ref());
        let state = &machine.store;
        let fits = |own: &&Kernel| own.steps <= state.step_limit && own.most_work(program, state) <= state.work_budget;
        let Some(kernel) = kernel.filter(|kernel| !is_paused && fits(kernel)) else {
            self.pause[0] = self.pause[0].saturating_sub(1);
            run_singly(machine, chunk.batch, chunk.start, to);
            return [chunk.count, 0];
        };
        lanes.decide(program, &machine.store, kernel, chunk);
        lanes.write_outcomes(kernel, to);
        let (mut lane, mut alone, mut resumed, mut goes_on) = (0, 0, 0, true);
        while goes_on {
            lane = lanes.commit(kernel, machine.prepare(NONE), lane).min(chunk.count);
            let Some(outcome) = to.get_mut(lane) else { break };
            let (index, units) = (chunk.start + lane, lanes.units(kernel, lane));
            let ending = lanes.ending(kernel, &machine.store, lane);
            let is_new =
                matches!(ending, Exit::Alone | Exit::Resume(_)) && self.met.widen(program, &machine.store, units);
            match ending {
                &Exit::Refused(verdict) => *outcome = Outcome::new(program.stamp, verdict),
                Exit::Alone => {
                    run_singly(machine, chunk.batch, index, std::slice::from_mut(outcome));
                    alone += 1;
                }
                Exit::Resume(resumption) => {
                    *outcome = with_facts(machine, chunk.batch, index, |machine, _, _| {
                        let last_overrun = machine.work.overrun_report.take();
                        let outcome = machine
                            .order_root(units[0], kernel.ability, |own| lanes.resume(kernel, own, lane, resumption));
                        // Its work was only estimated, so an overrun may not be true, and its report isn't.
                        machine.work.overrun_report = last_overrun;
                        outcome
                    });
                    if outcome.refusal().is_some() {
                        run_singly(machine, chunk.batch, index, std::slice::from_mut(outcome));
                    }
                    resumed += 1;
                }
            }
            goes_on = !is_new && (outcome.refusal().is_some() || lanes.invalidate(kernel, &machine.store, lane));
            (lane, alone) = (lane + 1, alone + if goes_on || is_new { 0 } else { FEWEST_LANES });
        }
        // Native code is quick enough that fewer lanes need to leave before it is the better way.
        let is_wasteful = 5 * (alone + resumed) > if machine.has_jit() { lane } else { 2 * lane };
        let pauses = is_wasteful && lane > 4 || alone > lane;
        self.pause = [if pauses { (2 * self.pause[1]).clamp(1, LONGEST_PAUSE) } else { 0 }; 2];
        [lane, lane.saturating_sub(alone)]
    }

    /// Traces the ability again, unless its kernel suits the world and the units that have been met.
    fn refresh_kernel(&mut self, machine: &LiveMachine<'_>, chunk: &Chunk<'_>) {
        let (program, state) = (machine.program, &machine.store);
        if self.chunks.is_multiple_of(CHUNKS_TO_REVIEW) {
            self.met = Profile::default();
            let pairs = chunk.batch.actors.iter().zip(chunk.batch.target_units()).skip(chunk.start).take(chunk.count);
            for (actor, target) in pairs {
                self.met.widen(program, state, [actor, target].map(|unit| state.resolve(unit.to_bits())));
            }
        }
        self.chunks = self.chunks.wrapping_add(1);
        (self.met.logged, self.met.watched) = (machine.work.log.kinds, state.watched);
        if self.kernel.as_ref().is_none_or(|own| own.0 != self.met) {
            self.kernel = Some((self.met, lanes::build(program, chunk.batch.ability.index() as u16, self.met).ok()));
        }
    }
}
