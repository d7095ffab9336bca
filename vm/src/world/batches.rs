//! Carrying out a batch: in the lanes while they pay, and otherwise one order at a time.

use super::World;
use crate::{
    Batch, Error, FactId, Number, Outcome,
    format::Aim,
    lanes::{self, Chunk, Ending, Kernel, LANES, Lanes, Profile, VectorPath},
    machine::Given,
    state::{NONE, Store},
    types::{Targets, Verdict},
};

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
    /// Sorted by ability.
    kernels: Vec<(u16, Option<Box<Traced>>)>,
    /// The facts of an order that runs alone.
    facts: Vec<(FactId, Number)>,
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

impl Batches {
    /// For a world that has new rules.
    pub fn forget_kernels(&mut self) {
        self.kernels.clear();
    }

    fn place_of(&mut self, ability: u16) -> &mut Option<Box<Traced>> {
        let at = self.kernels.binary_search_by_key(&ability, |own| own.0).unwrap_or_else(|at| {
            self.kernels.insert(at, (ability, None));
            at
        });
        &mut self.kernels[at].1
    }
}

impl World {
    /// Carries out a batch's orders in turn, and fills `outcomes` with one for each. The world ends exactly as if each
    /// had been given to [`order`](Self::order).
    ///
    /// It is fastest with few units that act twice or are hit twice close together.
    pub fn order_batch(&mut self, batch: &Batch<'_>, outcomes: &mut Vec<Outcome>) -> Result<(), Error> {
        let ability = self.validate_batch(batch)?;
        // Each entry is overwritten below.
        outcomes.resize(batch.actors.len(), Outcome::new(0, Verdict::DONE));
        let aim = self.bundle.program.ability(ability).aim;
        let is_aimed =
            matches!((aim, batch.targets), (Aim::Living(_), Targets::Units(_)) | (Aim::Itself, Targets::Nothing));
        let mut done = 0;
        if is_aimed && outcomes.len() >= FEWEST_LANES && self.work.dice.scripted.left == 0 {
            let mut lanes = self.batches.lanes.take().unwrap_or_else(|| Box::new(Lanes::new(VectorPath::default())));
            let mut traced = self.batches.place_of(ability).take().unwrap_or_default();
            while outcomes.len() - done >= FEWEST_LANES {
                let chunk = Chunk { batch, start: done, count: LANES.min(outcomes.len() - done) };
                done += self.run_chunk(&mut lanes, &mut traced, &chunk, &mut outcomes[done..][..chunk.count]);
            }
            (self.batches.lanes, *self.batches.place_of(ability)) = (Some(lanes), Some(traced));
        }
        self.run_singly(batch, done, &mut outcomes[done..]);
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

    #[inline(never)]
    fn run_singly(&mut self, batch: &Batch<'_>, start: usize, outcomes: &mut [Outcome]) {
        let mut facts = std::mem::take(&mut self.batches.facts);
        for (index, outcome) in (start..).zip(outcomes) {
            *outcome = self.carry_out(&batch.order(index, &mut facts));
        }
        self.batches.facts = facts;
    }

    /// Carries out at least the first of a chunk's orders, and says how many.
    fn run_chunk(
        &mut self,
        lanes: &mut Lanes,
        traced: &mut Traced,
        chunk: &Chunk<'_>,
        outcomes: &mut [Outcome],
    ) -> usize {
        let is_paused = traced.pause[0] > 0;
        if !is_paused {
            self.refresh_kernel(traced, chunk);
        }
        let kernel = traced.kernel.as_ref().and_then(|own| own.1.as_ref());
        let Some(kernel) = kernel.filter(|kernel| !is_paused && kernel.steps <= self.step_limit) else {
            traced.pause[0] = traced.pause[0].saturating_sub(1);
            self.run_singly(chunk.batch, chunk.start, outcomes);
            return chunk.count;
        };
        lanes.decide(&self.bundle.program, &self.state, kernel, chunk);
        lanes.write_outcomes(kernel, outcomes);
        let (mut lane, mut alone, mut resumed, mut goes_on) = (0, 0, 0, true);
        while goes_on {
            lane = lanes.commit(kernel, &mut self.machine(NONE, Given::default()), lane).min(chunk.count);
            let Some(outcome) = outcomes.get_mut(lane) else { break };
            let (index, units) = (chunk.start + lane, lanes.units(kernel, lane));
            let ending = lanes.ending(kernel, &self.state, lane);
            let is_new =
                !matches!(ending, Ending::Refused(_)) && traced.met.widen(&self.bundle.program, &self.state, units);
            match ending {
                Ending::Refused(verdict) => *outcome = Outcome::new(self.bundle.program.stamp, verdict),
                Ending::Alone => {
                    self.run_singly(chunk.batch, index, std::slice::from_mut(outcome));
                    alone += 1;
                }
                Ending::Resumes(resumption) => {
                    let mut facts = std::mem::take(&mut self.batches.facts);
                    let given = Given { pair: units, facts: chunk.batch.order(index, &mut facts).facts, tags: &[] };
                    *outcome = self.order_root(given, |machine| lanes.resume(kernel, machine, lane, resumption));
                    (self.batches.facts, resumed) = (facts, resumed + 1);
                }
            }
            goes_on = !is_new && (!outcome.is_done() || lanes.invalidate(kernel, &self.state, lane));
            (lane, alone) = (lane + 1, alone + if goes_on || is_new { 0 } else { FEWEST_LANES });
        }
        self.batches.in_lanes += lane.saturating_sub(alone) as u64;
        // Native code is quick enough that fewer lanes need to leave before it is the better way.
        let is_wasteful =
            if self.bundle.native.is_some() { 2 * (alone + resumed) > lane } else { 4 * alone > 3 * lane };
        traced.pause =
            [if is_wasteful && lane > 4 || alone > lane { (2 * traced.pause[1]).clamp(1, LONGEST_PAUSE) } else { 0 };
                2];
        lane
    }

    /// Traces the ability again, unless its kernel suits the world and the units that have been met.
    fn refresh_kernel(&self, traced: &mut Traced, chunk: &Chunk<'_>) {
        let (program, state) = (&*self.bundle.program, &self.state);
        if traced.chunks.is_multiple_of(CHUNKS_TO_REVIEW) {
            traced.met = Profile::default();
            let pairs = chunk.batch.actors.iter().zip(chunk.batch.target_units()).skip(chunk.start).take(chunk.count);
            for (actor, target) in pairs {
                traced.met.widen(program, state, [actor, target].map(|unit| state.resolve(unit.to_bits())));
            }
        }
        traced.chunks = traced.chunks.wrapping_add(1);
        (traced.met.logged, traced.met.has_watchers) = (self.work.log.kinds, state.has_watchers);
        if traced.kernel.as_ref().is_none_or(|own| own.0 != traced.met) {
            traced.kernel = Some((traced.met, lanes::build(program, chunk.batch.ability.index, traced.met).ok()));
        }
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
