//! The first half of the lane interpreter: deciding a chunk of orders side by side.

use super::{
    Chunk, Plan,
    kernel::{Binary, Kernel, LARGEST_PRODUCT, Who},
    schedule::{ALONE, PLACES, Row, STREAM, Source, Step, TURNED_AWAY},
    vector::{self, In},
};
use crate::{
    UnitId,
    bundle::Program,
    math,
    state::{Header, Life, NONE, Slot, State, Store},
};

/// How many orders are decided together. More would spread the cost of dispatch further, but collide more often.
pub(super) const LANES: usize = 128;

#[derive(Clone)]
#[repr(align(64))]
struct Aligned<T>([T; LANES]);

/// What is read about the actors or the targets. A lane that was turned away holds some slot of the world.
#[derive(Clone)]
struct Units {
    slots: Aligned<Slot>,
    /// The side, and above it the generation.
    identities: Aligned<u64>,
    /// The status hooks, and above them the life, a spare byte and the archetype.
    summaries: Aligned<u64>,
    /// Whether the slots follow one another, as when a game walks its units in order. Their cells then do too.
    is_a_run: bool,
}

/// The scratch space of the lane interpreter.
#[derive(Clone)]
pub(super) struct Lanes {
    units: [Units; 2],
    rows: Vec<Aligned<i64>>,
}

impl Default for Lanes {
    fn default() -> Self {
        let units = Units {
            slots: Aligned([NONE; LANES]),
            identities: Aligned([0; LANES]),
            summaries: Aligned([0; LANES]),
            is_a_run: false,
        };
        Self { units: [units.clone(), units], rows: Vec::new() }
    }
}

impl Units {
    /// Copies the headers' fields into rows. This loop waits for memory, so it does nothing else; and it is kept out of
    /// the vector paths, whose gather instructions are slower than plain loads on many CPUs.
    #[inline(never)]
    fn gather(
        &mut self,
        headers: &[Header],
        places: &mut [i64; LANES],
        mut streams: Option<&mut [i64; LANES]>,
        count: usize,
    ) {
        for lane in 0..count.min(LANES) {
            let header = &headers[self.slots.0[lane] as usize];
            places[lane] = header.place;
            self.identities.0[lane] = u64::from(header.side) | u64::from(header.generation) << 32;
            self.summaries.0[lane] = u64::from(header.status_hooks.0)
                | u64::from(header.life as u8) << 16
                | u64::from(header.was_side) << 24
                | u64::from(header.archetype) << 32
                | u64::from(header.hooks.0) << 48;
            if let Some(streams) = &mut streams {
                streams[lane] = header.stream as i64;
            }
        }
    }

    /// Turns away the lanes whose unit can't take this part in the kernel.
    #[inline(always)]
    fn admit(&self, kernel: &Kernel, who: Who, handles: &[UnitId], turned_away: &mut [i64]) {
        let (relevant, role) = (0xff << 16 | u64::from(kernel.awkward[who as usize]), who.role());
        let units = self.identities.0.iter().zip(&self.summaries.0).zip(handles);
        for (turned_away, ((identity, summary), handle)) in turned_away.iter_mut().zip(units) {
            *turned_away |=
                ((identity ^ handle.to_bits()) >> 32 | (summary & relevant) ^ (Life::Alive as u64) << 16) as i64;
        }
        if kernel.traits.len() <= 64 {
            let excluded =
                kernel.traits.iter().rev().fold(0u64, |bits, traits| bits << 1 | u64::from(traits & role == 0));
            for (turned_away, summary) in turned_away.iter_mut().zip(&self.summaries.0) {
                *turned_away |= (excluded >> (summary >> 32 & 63) & 1) as i64;
            }
        } else {
            let mut traits = [0; LANES];
            self.look_up_traits(kernel, &mut traits[..handles.len()]);
            turned_away
                .iter_mut()
                .zip(traits)
                .for_each(|(turned_away, traits)| *turned_away |= !traits & i64::from(role));
        }
    }

    #[inline(never)]
    fn look_up_traits(&self, kernel: &Kernel, out: &mut [i64]) {
        for (out, summary) in out.iter_mut().zip(&self.summaries.0) {
            *out = kernel.traits.get(usize::from((summary >> 32) as u16)).map_or(0, |&traits| traits.into());
        }
    }
}

impl Lanes {
    /// Computes each order's result and writes. It changes nothing in the world.
    #[inline(always)]
    pub fn decide(&mut self, program: &Program, state: &State, plan: &Plan, chunk: &Chunk<'_>) {
        if self.rows.len() < plan.schedule.rows {
            self.rows.resize(plan.schedule.rows, Aligned([0; LANES]));
        }
        let (kernel, count) = (&plan.kernel, chunk.actors.len().min(LANES));
        self.read_units(state, kernel, chunk, count);
        for &(to, step) in &plan.schedule.steps {
            let (before, rest) = self.rows.split_at_mut(to.into());
            let Some((Aligned(out), after)) = rest.split_first_mut() else { continue };
            let row =
                |row: Row| &if row < to { &before[usize::from(row)] } else { &after[usize::from(row - to) - 1] }.0;
            let source = |source| match source {
                Source::Row(index) => In::Row(row(index)),
                Source::Const(value) => In::Const(value),
            };
            let probe = |out: &mut [i64], index: u16| {
                let (probe, turned_away) = (kernel.probes[usize::from(index)], row(TURNED_AWAY));
                for (lane, out) in out.iter_mut().enumerate() {
                    let units = [self.units[0].slots.0[lane], self.units[1].slots.0[lane]];
                    *out = if turned_away[lane] == 0 { probe.answer(program, state, units) } else { 0 };
                }
            };
            match step {
                Step::Fill(value) => out.fill(value),
                Step::Traits(who) => self.units[who as usize].look_up_traits(kernel, out),
                Step::Cell(who, column) => {
                    let cells = &state.cells[state.cell_index(NONE, column)..][..state.headers.len()];
                    let Units { slots: Aligned(slots), is_a_run, .. } = &self.units[who as usize];
                    match cells[slots[0] as usize..].first_chunk() {
                        Some(run) if *is_a_run => *out = *run,
                        _ => load(out, cells, slots),
                    }
                }
                Step::Fact(index) => {
                    let (fact, otherwise) = kernel.facts[usize::from(index)];
                    match (chunk.facts[usize::from(index)], state.facts.answers[usize::from(fact)].uniform()) {
                        (Some(column), _) => {
                            out.iter_mut().zip(column).for_each(|(out, answer)| *out = math::stored(answer.0));
                            out[count..].iter_mut().for_each(|unused| *unused = 0);
                        }
                        (None, Some(answer)) => out.fill(answer),
                        (None, None) => probe(out, otherwise),
                    }
                }
                Step::Probe(index) => probe(out, index),
                Step::Unary(op, a) => vector::unary(op, out, source(a)),
                Step::Binary(op, [a, b]) => {
                    if vector::binary(op, out, source(a), source(b)) && op != Binary::Modulo {
                        turn_away_large(out, &mut before[usize::from(TURNED_AWAY)].0);
                    }
                }
                Step::Linear { operands: [a, b], scale, floor } => {
                    vector::linear(out, [source(a), source(b)], scale, floor)
                }
                Step::Select([x, y, a, b]) => vector::select(out, [source(x), source(y), source(a), source(b)]),
                Step::Draw([offset, size]) => vector::draw(out, row(STREAM), source(offset), source(size)),
            }
        }
    }

    /// Reads the headers, and turns away the lanes whose units aren't plain and those past the last order.
    #[inline(always)]
    fn read_units(&mut self, state: &State, kernel: &Kernel, chunk: &Chunk<'_>, count: usize) {
        let fixed = [TURNED_AWAY, STREAM, PLACES[0], PLACES[1]].map(usize::from);
        let Ok([Aligned(turned_away), Aligned(streams), places, target_places]) = self.rows.get_disjoint_mut(fixed)
        else {
            unreachable!("a schedule's first rows are these");
        };
        turned_away.iter_mut().enumerate().for_each(|(lane, away)| *away = (lane >= count).into());
        let turned_away = &mut turned_away[..count];
        let parts =
            [(Who::Actor, chunk.actors, places, Some(streams)), (Who::Target, chunk.targets, target_places, None)];
        for (who, handles, Aligned(places), streams) in
            parts.into_iter().take(1 + usize::from(kernel.relation.is_some()))
        {
            let (units, slot_count) = (&mut self.units[who as usize], state.slot_count());
            for (slot, handle) in units.slots.0.iter_mut().zip(handles) {
                *slot = if handle.slot() < slot_count { handle.slot() } else { NONE };
            }
            units.slots.0[count..].iter_mut().for_each(|slot| *slot = NONE);
            let first = units.slots.0[0];
            units.is_a_run = (0..).zip(&units.slots.0).fold(0, |gaps, (lane, slot)| gaps | slot ^ (first + lane)) == 0;
            units.gather(&state.headers, places, streams, count);
            units.admit(kernel, who, handles, turned_away);
        }
        let [actors, targets] = &self.units;
        let pairs =
            (actors.slots.0.iter().zip(&targets.slots.0)).zip(actors.identities.0.iter().zip(&targets.identities.0));
        if let Some(relation) = kernel.relation {
            for (turned_away, ((actor, target), (&ours, &theirs))) in turned_away.iter_mut().zip(pairs) {
                *turned_away |= i64::from((actor == target) | !relation.holds(ours as Slot, theirs as Slot));
            }
        }
    }

    #[inline(always)]
    pub fn row(&self, row: Row) -> &[i64; LANES] {
        &self.rows[usize::from(row)].0
    }

    /// The actors' or the targets' slots.
    #[inline(always)]
    pub fn slots(&self, who: Who) -> &[Slot; LANES] {
        &self.units[who as usize].slots.0
    }

    /// Whether every lane has an actor, each in the slot after the last one's.
    #[inline(always)]
    pub fn actors_are_a_run(&self) -> bool {
        self.units[0].is_a_run
    }

    /// Sends every lane that has this unit as its actor or target, or every lane at all, to the interpreter.
    #[inline(always)]
    pub fn spoil(&mut self, plan: &Plan, unit: Option<Slot>) {
        let results = &mut self.rows[usize::from(plan.schedule.result)].0;
        let Some(unit) = unit else { return results.fill(ALONE) };
        for ((result, &actor), &target) in results.iter_mut().zip(&self.units[0].slots.0).zip(&self.units[1].slots.0) {
            *result = if (actor == unit) | (target == unit) { ALONE } else { *result };
        }
    }
}

#[cold]
fn turn_away_large(products: &mut [i64], turned_away: &mut [i64]) {
    for (product, turned_away) in products.iter_mut().zip(turned_away) {
        if product.abs() > LARGEST_PRODUCT {
            (*product, *turned_away) = (0, 1);
        }
    }
}

/// Kept out of the vector paths, as `gather` is.
#[inline(never)]
fn load(out: &mut [i64; LANES], cells: &[i64], slots: &[Slot; LANES]) {
    for (out, slots) in out.as_chunks_mut::<8>().0.iter_mut().zip(slots.as_chunks::<8>().0) {
        *out = slots.map(|slot| cells[slot as usize]);
    }
}
