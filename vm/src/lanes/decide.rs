//! The first half of the lanes' work: deciding a chunk of orders side by side. It changes nothing in the world.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::cpu::{VectorPath, prefetch, vectorized};
use super::kernel::{ALONE, ARCHETYPE_SHIFT, FLAGS, Kernel, LARGEST_PRODUCT, Op, RowOp, STREAMS, Who, words};

pub(crate) use super::vector::LANES;
use super::vector::{self, In, Row};
use crate::link::{Hooks, Program};
use crate::math::{self, Binary};
use crate::state::{Header, NONE, Slot, State, Store, VARIES};
use crate::{Batch, FactId, Id, UnitId, format::Relation, machine::answer, semantics::Lookup};

/// A world with more slots than this doesn't fit in the nearer caches, so its units are fetched ahead of use.
const CACHED_SLOTS: usize = 1 << 15;

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Aligned<T>(pub [T; LANES]);

/// A stretch of a batch.
pub(crate) struct Chunk<'a> {
    pub batch: &'a Batch<'a>,
    pub start: usize,
    pub count: usize,
}

impl Chunk<'_> {
    /// With `target self`, the targets are the actors again.
    fn units(&self, who: Who) -> &[UnitId] {
        &(if who == Who::Actor { self.batch.actors } else { self.batch.target_units() })[self.start..]
    }
}

/// The lanes' scratch space.
pub(crate) struct Lanes {
    pub path: VectorPath,
    /// The actors' and the targets'. A lane with no order or a stale unit holds some slot of the world.
    pub(super) slots: [Aligned<Slot>; 2],
    /// Whether they follow one another, as when a game walks its units in order. Their cells then do too.
    pub(super) are_runs: [bool; 2],
    pub(super) rows: Vec<Aligned<i64>>,
    pub(super) count: usize,
}

impl Lanes {
    pub fn new(path: VectorPath) -> Self {
        Self { path, slots: [const { Aligned([NONE; LANES]) }; 2], are_runs: [false; 2], rows: Vec::new(), count: 0 }
    }

    pub fn decide(&mut self, program: &Program, state: &State, kernel: &Kernel, chunk: &Chunk<'_>) {
        self.rows.resize(self.rows.len().max(kernel.constants.len()), Aligned([0; LANES]));
        kernel.filled.iter().for_each(|&row| self.rows[row].0.fill(kernel.constants[row].unwrap_or(0)));
        self.count = chunk.count.min(LANES);
        decide(self.path, self, program, state, kernel, chunk);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn read_headers(&mut self, state: &State, who: Who, handles: &[UnitId]) {
        let (Aligned(slots), slot_count) = (&mut self.slots[who as usize], state.slot_count());
        for (slot, handle) in slots.iter_mut().zip(handles) {
            *slot = if handle.slot() < slot_count { handle.slot() } else { NONE };
        }
        slots[handles.len()..].fill(NONE);
        let first = slots[0];
        self.are_runs[who as usize] =
            (0..).zip(&*slots).fold(0, |gaps, (lane, slot)| gaps | slot ^ (first + lane)) == 0;
        let [place, identity, summary] = who.rows();
        let Ok([streams, places, identities, summaries]) =
            self.rows.get_disjoint_mut([STREAMS, place, identity, summary])
        else {
            unreachable!("these are fixed rows");
        };
        let rows = [&mut streams.0, &mut places.0, &mut identities.0, &mut summaries.0];
        if who == Who::Actor {
            gather::<true>(&state.headers, slots, rows)
        } else {
            gather::<false>(&state.headers, slots, rows)
        }
    }

    /// Flags the lanes whose units aren't what the kernel was traced for, and those past the last order.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn guard(&mut self, kernel: &Kernel, [actors, targets]: [&[UnitId]; 2]) {
        let (Aligned(flags), rows) = self.rows.split_first_mut().expect("these are fixed rows");
        let row = |who: Who, word: usize| &rows[who.rows()[word] - 1].0;
        let misfit = |who: Who, lane: usize, handle: &UnitId| {
            let [bits, expected] = kernel.guards[who as usize];
            ((row(who, 1)[lane] as u64 ^ handle.to_bits()) >> 32) as i64 | row(who, 2)[lane] & bits ^ expected
        };
        let side = |who, lane: usize| i64::from(row(who, 1)[lane] as Slot);
        macro_rules! each {
            (|$lane:ident, $target:pat_param| $others:expr) => {
                for ($lane, (flags, (actor, $target))) in flags.iter_mut().zip(actors.iter().zip(targets)).enumerate() {
                    *flags = i64::from(misfit(Who::Actor, $lane, actor) | $others != 0) * ALONE;
                }
            };
            ($relation:ident) => {
                each!(|lane, target| {
                    misfit(Who::Target, lane, target)
                        | Relation::$relation.between(side(Who::Actor, lane), side(Who::Target, lane)) ^ 1
                })
            };
        }
        match kernel.relation {
            None => each!(|lane, _| 0),
            Some(Relation::Any) => each!(Any),
            Some(Relation::Ally) => each!(Ally),
            Some(Relation::Enemy) => each!(Enemy),
        }
        flags[actors.len()..].fill(ALONE);
    }
}

vectorized! {
    fn decide(lanes: &mut Lanes, program: &Program, state: &State, kernel: &Kernel, chunk: &Chunk<'_>) {
        let count = lanes.count;
        let handles = [Who::Actor, Who::Target].map(|who| &chunk.units(who)[..count]);
        lanes.read_headers(state, Who::Actor, handles[0]);
        if kernel.relation.is_some() {
            lanes.read_headers(state, Who::Target, handles[1]);
        }
        lanes.guard(kernel, handles);
        let share = if state.headers.len() > CACHED_SLOTS { LANES.div_ceil(kernel.code.len().max(1)) } else { 0 };
        for (index, &RowOp { op, to, operands }) in kernel.code.iter().enumerate() {
            if share > 0 {
                fetch_ahead(state, kernel, chunk, count + index * share, share);
            }
            let (before, rest) = lanes.rows.split_at_mut(to.into());
            let Some((Aligned(out), after)) = rest.split_first_mut() else { continue };
            let row = |row: usize| &before.get(row).unwrap_or_else(|| &after[row - before.len() - 1]).0;
            macro_rules! operands {
                ($($at:literal),*) => {
                    [$(match usize::from(operands[$at]) {
                        own => if let Some(value) = kernel.constants[own] { In::Const(value) } else { In::Row(row(own)) }
                    }),*]
                };
            }
            let (pair, slots) = (operands![0, 1], |who: Who| &lanes.slots[who as usize].0);
            let constant = |at: usize| kernel.constants[usize::from(operands[at])].unwrap_or(0);
            match op {
                Op::Binary(op) => {
                    if vector::binary(op, out, pair) && matches!(op, Binary::Product | Binary::Ratio) {
                        turn_away_large(out, &mut before[FLAGS].0);
                    }
                }
                Op::Compound(op) => vector::compound(op, out, pair),
                Op::Linear => vector::linear(out, pair, constant(2), constant(3)),
                Op::Select => vector::select(out, pair, operands![2, 3]),
                Op::Flag => vector::flag(out, pair, constant(3) != 0, constant(2)),
                Op::Draw => vector::draw(out, row(STREAMS), pair),
                Op::Fixed(_) => {}
                Op::Slot(who) => *out = slots(who).map(i64::from),
                Op::Handle(who) => {
                    out.iter_mut().zip(handles[who as usize]).for_each(|(out, handle)| *out = handle.to_bits() as i64);
                }
                Op::Traits(who, word) => load_traits(out, program, word, row(who.rows()[2])),
                Op::Cell(who, column) => {
                    let cells = &state.cells[usize::from(column)][..];
                    match cells[slots(who)[0] as usize..].first_chunk() {
                        Some(run) if lanes.are_runs[who as usize] => *out = *run,
                        _ => load(out, cells, slots(who)),
                    }
                }
                Op::Ask(question, who) => ask(out, program, state, question, slots(who)),
                Op::Fact(fact, whose) => {
                    let ordered = [Who::Actor, if kernel.relation.is_some() { Who::Target } else { Who::Actor }];
                    let is_given = |own: &(FactId, _)| own.0.index() as u16 == fact && whose == ordered;
                    let given = chunk.batch.fact_columns().filter(is_given).last();
                    match (given, state.facts.ready[usize::from(fact)].uniform) {
                        (Some((_, answers)), _) => {
                            let held = |answer: i64| answer.clamp(-math::STORED_LIMIT, math::STORED_LIMIT);
                            out.iter_mut().zip(&answers[chunk.start..][..count]).for_each(|(out, own)| *out = held(own.0));
                            out[count..].fill(0);
                        }
                        (None, VARIES) => {
                            let is_asked = |lane: usize| row(FLAGS)[lane] == 0 && pair[0].at(lane) != 0;
                            let answered = look_up(out, state, fact, whose.map(slots), is_asked);
                            before[FLAGS].0[answered..].iter_mut().for_each(|flags| *flags |= ALONE);
                        }
                        (None, answer) => out.fill(answer),
                    }
                }
            }
        }
    }
}

/// Copies the headers' words into rows. This and the next loops wait for memory, so they do nothing else; and they are
/// kept out of the vector paths, whose gather instructions are slower than plain loads on many CPUs.
#[inline(never)]
fn gather<const WITH_STREAMS: bool>(headers: &[Header], slots: &[Slot; LANES], rows: [&mut Row; 4]) {
    let [streams, places, identities, summaries] = rows;
    for (lane, &slot) in slots.iter().enumerate() {
        let header = &headers[slot as usize];
        [places[lane], identities[lane], summaries[lane]] = words(header);
        if WITH_STREAMS {
            streams[lane] = header.stream as i64;
        }
    }
}

#[inline(never)]
fn load(out: &mut Row, cells: &[i64], slots: &[Slot; LANES]) {
    for (out, slots) in out.as_chunks_mut::<8>().0.iter_mut().zip(slots.as_chunks::<8>().0) {
        *out = slots.map(|slot| cells[slot as usize]);
    }
}

#[inline(never)]
fn load_traits(out: &mut Row, program: &Program, word: usize, summaries: &Row) {
    for (out, summary) in out.iter_mut().zip(summaries) {
        *out = program.traits((summary >> ARCHETYPE_SHIFT) as u16, word);
    }
}

#[inline(never)]
fn ask(out: &mut Row, program: &Program, state: &State, question: Lookup, slots: &[Slot; LANES]) {
    let lanes = out.iter_mut().zip(slots);
    let answer = |unit| answer(program, state, &[], question, unit);
    // Every watched event asks this, and most happen out of the watchers' sight.
    if let Lookup::IsHeard(when, _) = question
        && let Some(may_be_seen) = state.few_watchers(when)
    {
        let may_be_heard = |header: &Header| header.hooks.any(Hooks::on(when)) || may_be_seen(header);
        lanes
            .for_each(|(out, &unit)| *out = if may_be_heard(&state.headers[unit as usize]) { answer(unit) } else { 0 });
    } else {
        lanes.for_each(|(out, &unit)| *out = answer(unit));
    }
}

/// Answers a fact, and says for how many lanes. From one whose callback panics they must go alone: the orders before it have
/// yet to be committed, and may mean that it is never asked.
#[cfg_attr(not(feature = "small"), inline(always))]
fn look_up(
    out: &mut Row,
    state: &State,
    fact: u16,
    [from, to]: [&[Slot; LANES]; 2],
    is_asked: impl Fn(usize) -> bool,
) -> usize {
    let mut answered = 0;
    _ = catch_unwind(AssertUnwindSafe(|| {
        for (lane, out) in out.iter_mut().enumerate() {
            *out = if is_asked(lane) { state.fact(fact, from[lane], to[lane]) } else { 0 };
            answered += 1;
        }
    }));
    out[answered..].fill(0);
    answered
}

#[cold]
fn turn_away_large(products: &mut Row, flags: &mut Row) {
    for (product, flags) in products.iter_mut().zip(flags).filter(|(product, _)| product.abs() > LARGEST_PRODUCT) {
        (*product, *flags) = (0, *flags | ALONE);
    }
}

/// Starts fetching what some later orders will read. Spread among the operations, it overlaps with them.
#[inline(never)]
fn fetch_ahead(state: &State, kernel: &Kernel, chunk: &Chunk<'_>, start: usize, count: usize) {
    for who in [Who::Actor, Who::Target] {
        let Some(units) = chunk.units(who).get(start..start + count) else { return };
        units.iter().for_each(|unit| prefetch(&state.headers, unit.slot() as usize));
        for &(_, column) in kernel.loads.iter().filter(|own| own.0 == who) {
            let cells = &state.cells[usize::from(column)];
            units.iter().for_each(|unit| prefetch(cells, unit.slot() as usize));
        }
    }
}
