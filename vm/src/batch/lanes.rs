//! The lane interpreter: *decides* a chunk of orders side by side, and then *commits* them in order.

use super::{
    Chunk, Plan,
    kernel::{Kernel, MOST_WRITES, PLAIN_ACTOR, PLAIN_TARGET},
    schedule::{ALONE, PLACES, Row, STREAM, Source, Step, TRAITS, TURNED_AWAY},
    vector::{self, In},
};
use crate::{
    Outcome, UnitId,
    bundle::Program,
    draws,
    format::Relation,
    math,
    order::Verdict,
    state::{Header, Life, NONE, Slot, State, Store, Timer},
};

/// How many orders are decided together. More would spread the cost of dispatch further, but collide more often.
pub(super) const LANES: usize = 128;
/// Rows are worked on in multiples of this, so that no vector loop needs a scalar tail.
const BLOCK: usize = 32;

#[derive(Clone)]
#[repr(align(64))]
struct Aligned<T>([T; LANES]);

/// The scratch space of the lane interpreter.
#[derive(Clone)]
pub(super) struct Lanes {
    /// The actors and the targets. A lane that was turned away holds some slot of the world.
    slots: [Aligned<Slot>; 2],
    rows: Vec<Aligned<i64>>,
}

impl Default for Lanes {
    fn default() -> Self {
        Self { slots: [Aligned([NONE; LANES]), Aligned([NONE; LANES])], rows: Vec::new() }
    }
}

/// A unit's slot, its header and its traits, and whether it can take this part in a kernel.
#[inline(always)]
fn admit<'a>(
    headers: &'a [Header],
    traits: &[u32],
    unit: UnitId,
    role: u32,
    awkward: u16,
) -> (Slot, &'a Header, u32, bool) {
    let slot = if (unit.slot() as usize) < headers.len() { unit.slot() } else { NONE };
    let header = &headers[slot as usize];
    let traits = traits[usize::from(header.archetype)];
    let is_plain = (header.generation == (unit.to_bits() >> 32) as u32)
        & (header.life == Life::Alive)
        & (header.status_hooks.0 & awkward == 0)
        & (traits & role != 0);
    (slot, header, traits, is_plain)
}

impl Lanes {
    /// Computes each order's result and writes. It changes nothing in the world.
    #[inline(always)]
    pub fn decide(&mut self, program: &Program, state: &State, plan: &Plan, chunk: &Chunk<'_>) {
        if self.rows.len() < plan.schedule.rows {
            self.rows.resize(plan.schedule.rows, Aligned([0; LANES]));
        }
        let (kernel, count) = (&plan.kernel, chunk.actors.len().min(LANES));
        let width = count.next_multiple_of(BLOCK).min(LANES);
        match kernel.relation {
            None => self.gather(state, kernel, chunk.actors, None, |_, _| true),
            Some(Relation::Any) => self.gather(state, kernel, chunk.actors, Some(chunk.targets), |_, _| true),
            Some(Relation::Ally) => {
                self.gather(state, kernel, chunk.actors, Some(chunk.targets), |a, b| Relation::Ally.holds(a, b));
            }
            Some(Relation::Enemy) => {
                self.gather(state, kernel, chunk.actors, Some(chunk.targets), |a, b| Relation::Enemy.holds(a, b));
            }
        }
        self.pad(count, width);
        for &(to, step) in &plan.schedule.steps {
            let (before, rest) = self.rows.split_at_mut(to.into());
            let Some((Aligned(out), after)) = rest.split_first_mut() else { continue };
            let out = &mut out[..width];
            let row = |row: Row| {
                &if row < to { &before[usize::from(row)] } else { &after[usize::from(row - to) - 1] }.0[..width]
            };
            let source = |source| match source {
                Source::Row(index) => In::Row(row(index)),
                Source::Const(value) => In::Const(value),
            };
            let probe = |out: &mut [i64], index: u16| {
                let (probe, turned_away) = (kernel.probes[usize::from(index)], row(TURNED_AWAY));
                for (lane, out) in out.iter_mut().enumerate() {
                    let units = [self.slots[0].0[lane], self.slots[1].0[lane]];
                    *out = if turned_away[lane] == 0 { probe.answer(program, state, units) } else { 0 };
                }
            };
            match step {
                Step::Fill(value) => out.fill(value),
                Step::Cell(who, column) => {
                    let cells = &state.cells[state.cell_index(NONE, column)..][..state.headers.len()];
                    load(out, cells, &self.slots[who as usize].0);
                }
                Step::Fact(index) => {
                    let (fact, otherwise) = kernel.facts[usize::from(index)];
                    match (chunk.facts[usize::from(index)], state.facts.answers[usize::from(fact)].uniform()) {
                        (Some(column), _) => {
                            out.iter_mut().zip(column).for_each(|(out, answer)| *out = math::stored(answer.0));
                            out[count..].fill(0);
                        }
                        (None, Some(answer)) => out.fill(answer),
                        (None, None) => probe(out, otherwise),
                    }
                }
                Step::Probe(index) => probe(out, index),
                Step::Unary(op, a) => vector::unary(op, out, row(a)),
                Step::Binary(op, a, b) => vector::binary(op, out, source(a), source(b)),
                Step::Select(test, a, b) => vector::select(out, row(test), source(a), source(b)),
                Step::Draw(offset, size) => vector::draw(out, row(STREAM), source(offset), source(size)),
            }
        }
    }

    /// Reads the headers, and turns away the lanes whose units aren't plain.
    #[inline(always)]
    fn gather(
        &mut self,
        state: &State,
        kernel: &Kernel,
        actors: &[UnitId],
        targets: Option<&[UnitId]>,
        is_related: impl Fn(Slot, Slot) -> bool,
    ) {
        let fixed = [PLACES[0], PLACES[1], TRAITS[0], TRAITS[1], STREAM, TURNED_AWAY].map(usize::from);
        let Ok([places, target_places, traits, target_traits, streams, turned_away]) =
            self.rows.get_disjoint_mut(fixed)
        else {
            unreachable!("a schedule's first rows are these");
        };
        let (headers, table, [awkward, target_awkward]) = (&state.headers[..], &kernel.traits[..], kernel.awkward);
        for (lane, (&actor, &target)) in (0..LANES).zip(actors.iter().zip(targets.unwrap_or(actors))) {
            let (slot, header, own_traits, mut is_plain) = admit(headers, table, actor, PLAIN_ACTOR, awkward);
            (self.slots[0].0[lane], places.0[lane], traits.0[lane]) = (slot, header.place, own_traits.into());
            streams.0[lane] = header.stream as i64;
            if targets.is_some() {
                let (other, theirs, their_traits, fits) = admit(headers, table, target, PLAIN_TARGET, target_awkward);
                (self.slots[1].0[lane], target_places.0[lane]) = (other, theirs.place);
                target_traits.0[lane] = their_traits.into();
                is_plain &= fits & (other != slot) & is_related(header.side, theirs.side);
            }
            turned_away.0[lane] = i64::from(!is_plain);
        }
    }

    /// Fills the lanes past the last order with `none`, so that they compute nothing out of range.
    #[inline(always)]
    fn pad(&mut self, count: usize, width: usize) {
        if count < width {
            self.slots.iter_mut().for_each(|slots| slots.0[count..width].fill(NONE));
            self.rows[usize::from(TURNED_AWAY)].0[count..width].fill(1);
        }
    }

    /// Carries out the lanes from `start`, in order. It stops at the first that has to run alone, and gives its index.
    #[inline(always)]
    pub fn commit(
        &self,
        program: &Program,
        state: &mut State,
        plan: &Plan,
        start: usize,
        outcomes: &mut [Outcome],
    ) -> usize {
        // With the count known, the loops over the writes unroll.
        match plan.kernel.writes.len() {
            0 => self.commit_writes::<0>(program, state, plan, start, outcomes),
            1 => self.commit_writes::<1>(program, state, plan, start, outcomes),
            2 => self.commit_writes::<2>(program, state, plan, start, outcomes),
            3 => self.commit_writes::<3>(program, state, plan, start, outcomes),
            4 => self.commit_writes::<4>(program, state, plan, start, outcomes),
            _ => self.commit_writes::<MOST_WRITES>(program, state, plan, start, outcomes),
        }
    }

    #[inline(never)]
    fn commit_writes<const COUNT: usize>(
        &self,
        program: &Program,
        state: &mut State,
        Plan { kernel, schedule }: &Plan,
        start: usize,
        outcomes: &mut [Outcome],
    ) -> usize {
        let row = |row: Row| &self.rows[usize::from(row)].0;
        // If there are fewer writes than `COUNT`, the last is simply made again.
        let writes: [_; COUNT] = std::array::from_fn(|index| {
            let index = index.min(kernel.writes.len() - 1);
            let (write, (old, new)) = (kernel.writes[index], schedule.writes[index]);
            (state.cell_index(NONE, write.column), &self.slots[write.who as usize].0, row(old), row(new))
        });
        let (results, streams, actors) = (row(schedule.result), row(STREAM), &self.slots[0].0);
        let (end, stamp) = (outcomes.len().min(LANES), program.stamp);
        let (headers, cells) = (&mut state.headers[..], &mut state.cells[..]);
        let mut lane = start;
        while lane < end {
            let (result, stream) = (results[lane], &mut headers[actors[lane] as usize].stream);
            let at = writes.map(|(column, slots, ..)| column + slots[lane] as usize);
            // An earlier lane may have written what this one read.
            let mut changes = *stream as i64 ^ streams[lane];
            for (&at, (_, _, old, _)) in at.iter().zip(writes) {
                changes |= cells[at] ^ old[lane];
            }
            if changes | (result & ALONE) == 0 {
                *stream = stream.wrapping_add(draws::ROOT_STEP);
                for (&at, (.., new)) in at.iter().zip(writes) {
                    cells[at] = new[lane];
                }
            } else if changes != 0 || result == ALONE {
                break;
            }
            outcomes[lane] = Outcome::new(stamp, Verdict(result as u32));
            lane += 1;
        }
        if let (Some(amounts), Some((_, unit))) = (schedule.cooldown, kernel.cooldown) {
            for lane in (start..lane).filter(|&lane| outcomes[lane].is_done()) {
                if let Some(ends) = Timer::after(program, state.clock, row(amounts)[lane], unit) {
                    state.set_cooldown(actors[lane], kernel.ability, Some(ends));
                }
            }
        }
        lane
    }

    /// Sends every lane that has this unit as its actor or target, or every lane at all, to the interpreter.
    #[inline(always)]
    pub fn spoil(&mut self, plan: &Plan, unit: Option<Slot>) {
        let results = &mut self.rows[usize::from(plan.schedule.result)].0;
        let Some(unit) = unit else { return results.fill(ALONE) };
        for ((result, &actor), &target) in results.iter_mut().zip(&self.slots[0].0).zip(&self.slots[1].0) {
            *result = if (actor == unit) | (target == unit) { ALONE } else { *result };
        }
    }
}

/// Kept out of the vector paths, whose gather instructions are slower than plain loads on many CPUs.
#[inline(never)]
fn load(out: &mut [i64], cells: &[i64], slots: &[Slot; LANES]) {
    for (out, slots) in out.as_chunks_mut::<8>().0.iter_mut().zip(slots.as_chunks::<8>().0) {
        *out = slots.map(|slot| cells[slot as usize]);
    }
}
