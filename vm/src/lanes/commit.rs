//! The second half of the lanes' work: carrying out, in order, what they have decided.

use std::{cell::Cell, ops::Range};

use arrayvec::ArrayVec;

use super::kernel::{
    ALONE, Action, Exit, FLAGS, Kernel, MOST_ACTIONS, MOST_WRITES, Resumption, STREAMS, Who, Write, row_of,
};
use super::{decide::Lanes, vector::LANES, vector::Row};
use crate::semantics::{Engine, Flow, Routine};
use crate::state::{Slot, State, Store};
use crate::{Outcome, draws, format::input, machine::Block, machine::LiveMachine, math::NO_PLACE, symbolic::Value};

impl Lanes {
    fn row(&self, value: Value) -> &Row {
        &self.rows[row_of(value)].0
    }

    fn at(&self, kernel: &Kernel, value: Value, lane: usize) -> i64 {
        kernel.constants[row_of(value)].unwrap_or(self.row(value)[lane])
    }

    /// The actor and the target.
    pub fn units(&self, kernel: &Kernel, lane: usize) -> [Slot; 2] {
        [self.slots[0].0[lane], self.slots[usize::from(kernel.relation.is_some())].0[lane]]
    }

    /// Gives each lane the outcome that it has if it commits.
    pub fn write_outcomes(&self, kernel: &Kernel, outcomes: &mut [Outcome]) {
        outcomes.iter_mut().zip(self.row(kernel.outcome)).for_each(|(own, &bits)| *own = Outcome(bits as u64));
    }

    /// Commits the lanes from `start`. It stops at the first that has left, or has read what an earlier one has since
    /// written, and gives its index.
    pub fn commit(&self, kernel: &Kernel, machine: &mut LiveMachine<'_>, start: usize) -> usize {
        let (state, writes) = (&mut machine.store, &kernel.writes[..]);
        let (own, theirs) = writes.split_at(writes.partition_point(|write| write.who == Who::Actor));
        // Then no lane can have written what another read of its actor, so the actors can be left to the end.
        let are_apart = self.are_runs[0] && own.iter().all(|own| theirs.iter().all(|write| write.column != own.column));
        let end = if are_apart {
            let end = self.write_in_turn::<false>(state, theirs, start);
            self.write_actors(state, own, start..end);
            end
        } else {
            self.write_in_turn::<true>(state, writes, start)
        };
        if !kernel.actions.is_empty() {
            self.act(machine, &kernel.actions, start..end);
        }
        end
    }

    fn write_in_turn<const STREAM: bool>(&self, state: &mut State, writes: &[Write], start: usize) -> usize {
        // With the count known, the loops over the writes unroll.
        match writes.len() {
            0 => self.write_each::<0, STREAM>(state, writes, start),
            1 => self.write_each::<1, STREAM>(state, writes, start),
            2 => self.write_each::<2, STREAM>(state, writes, start),
            3 => self.write_each::<3, STREAM>(state, writes, start),
            4 => self.write_each::<4, STREAM>(state, writes, start),
            _ => self.write_each::<MOST_WRITES, STREAM>(state, writes, start),
        }
    }

    #[inline(never)]
    fn write_each<const N: usize, const STREAM: bool>(&self, state: &mut State, of: &[Write], at: usize) -> usize {
        // Two writes may share a column.
        let (mut columns, mut rest, mut next) = ([&[] as &[Cell<i64>]; N], state.cells.iter_mut(), 0);
        while let Some(column) = of.iter().map(|own| usize::from(own.column)).filter(|&own| own >= next).min() {
            let cells = rest.nth(column - next).map_or(&[][..], |own| Cell::from_mut(&mut own[..]).as_slice_of_cells());
            columns.iter_mut().zip(of).filter(|own| usize::from(own.1.column) == column).for_each(|own| *own.0 = cells);
            next = column + 1;
        }
        // If there are fewer writes than `N`, the last is simply made again.
        let writes: [_; N] = std::array::from_fn(|index| {
            let Write { who, old, new, .. } = of[index.min(of.len() - 1)];
            (columns[index.min(of.len() - 1)], &self.slots[who as usize].0, self.row(old), self.row(new))
        });
        let (flags, streams, actors) = (&self.rows[FLAGS].0, &self.rows[STREAMS].0, &self.slots[0].0);
        let headers = &mut state.headers[..];
        for lane in at..LANES {
            let stream = STREAM.then(|| &mut headers[actors[lane] as usize].stream);
            let at = writes.map(|(cells, slots, ..)| &cells[slots[lane] as usize]);
            let changes = stream.as_ref().map_or(0, |stream| **stream as i64 ^ streams[lane]);
            if at
                .iter()
                .zip(writes)
                .fold(flags[lane] | changes, |changes, (cell, own)| changes | cell.get() ^ own.2[lane])
                != 0
            {
                return lane;
            }
            if let Some(stream) = stream {
                *stream = stream.wrapping_add(draws::ROOT_STEP);
            }
            at.iter().zip(writes).for_each(|(cell, own)| cell.set(own.3[lane]));
        }
        LANES
    }

    fn write_actors(&self, state: &mut State, writes: &[Write], lanes: Range<usize>) {
        let first = self.slots[0].0[0];
        for write in writes {
            state.cells[usize::from(write.column)][first as usize..][lanes.clone()]
                .copy_from_slice(&self.row(write.new)[lanes.clone()]);
        }
        for header in &mut state.headers[first as usize..][lanes] {
            header.stream = header.stream.wrapping_add(draws::ROOT_STEP);
        }
    }

    #[inline(never)]
    fn act(&self, machine: &mut LiveMachine<'_>, actions: &[Action], lanes: Range<usize>) {
        let rows = |own: &Action| (own.routine, self.row(own.is_wanted), own.words.map(|it| self.row(it)));
        let actions: ArrayVec<_, MOST_ACTIONS> = actions.iter().map(rows).collect();
        for lane in lanes.start..lanes.end.min(LANES) {
            for &(routine, is_wanted, [a, b, c, d]) in &actions {
                match routine {
                    None => machine.record(is_wanted[lane], [a[lane], b[lane], c[lane], d[lane]]),
                    Some(routine) if is_wanted[lane] != 0 => call(machine, routine, &[a[lane], b[lane]]),
                    Some(_) => {}
                }
            }
        }
    }

    /// Why `commit` stopped at a lane.
    pub fn ending<'k>(&self, kernel: &'k Kernel, state: &State, lane: usize) -> &'k Exit {
        let slot = |who: Who| self.slots[who as usize].0[lane];
        let is_current = state.header(slot(Who::Actor)).stream as i64 == self.rows[STREAMS].0[lane]
            && kernel.writes.iter().all(|own| state.cell(slot(own.who), own.column) == self.at(kernel, own.old, lane));
        kernel
            .exits
            .get(self.rows[FLAGS].0[lane].trailing_zeros() as usize)
            .filter(|_| is_current)
            .unwrap_or(&Exit::Alone)
    }

    /// Goes on, as a root, with the order of a lane that left. It may run out of work sooner than it would by itself.
    pub fn resume(&self, kernel: &Kernel, machine: &mut LiveMachine<'_>, lane: usize, from: &Resumption) -> Flow {
        let (Resumption { pc, regs, cells, actions, counts }, units) = (from, self.units(kernel, lane));
        let at = |value| self.at(kernel, value, lane);
        cells.iter().for_each(|&(who, column, value)| machine.store.set_cell(units[who as usize], column, at(value)));
        self.act(machine, &kernel.actions[..*actions], lane..lane + 1);
        let ([draws, steps, band], function) = (counts.map(at), machine.program.ability(kernel.ability).function);
        let work = &mut *machine.work;
        work.dice.cursor = work.dice.cursor.wrapping_add(draws::DRAW_STEP.wrapping_mul(draws as u64));
        (work.bands.first, work.ability) = (band as u32, u32::from(kernel.ability) + 1);
        work.block = Some(Block { function, pc: *pc, ability: Some(kernel.ability) });
        machine.charge(kernel.most_work(machine.program, &machine.store))?;
        let frame = machine.load_frame(machine.code(function))?;
        frame[..input::OF_ABILITY.len()].copy_from_slice(&[units[0].into(), units[1].into(), NO_PLACE]);
        regs.iter().for_each(|&(reg, value)| frame[usize::from(reg)] = at(value));
        machine.spend(steps).and_then(|()| machine.resume())
    }

    /// After `lane` has run a root of its own, has the later lanes that read what it changed run alone. It says whether
    /// that was enough: a new watcher, or a root that changed very much, spoils them all.
    pub fn invalidate(&mut self, kernel: &Kernel, state: &State, lane: usize) -> bool {
        /// Past this many units, deciding the rest again is quicker.
        const MOST_CHANGED: usize = 16;
        // A target's cells that the kernel writes are checked as each lane commits.
        let is_unchecked = |column| {
            let is_checked = |who| who == Who::Target && kernel.writes.iter().any(|own| own.column == column);
            kernel.loads.iter().any(|own| own.1 == column && !is_checked(own.0))
        };
        let mut changed = ArrayVec::<Slot, MOST_CHANGED>::new();
        let with_cells = state.journal.new_cells().filter(|cell| is_unchecked(cell.1)).map(|cell| cell.0);
        for unit in state.journal.with_new_parts() {
            if unit >= state.slot_count() || state.header(unit).watches() {
                return false;
            }
        }
        for unit in with_cells.chain(state.journal.with_new_parts()) {
            if !changed.contains(&unit) && changed.try_push(unit).is_err() {
                return false;
            }
        }
        let later = (lane + 1).min(LANES);
        let ([actors, targets], flags) =
            (self.slots.each_ref().map(|slots| &slots.0[later..]), &mut self.rows[FLAGS].0[later..]);
        let targets = if kernel.relation.is_some() { targets } else { actors };
        for unit in changed {
            let has = |(&actor, &target): (&Slot, &Slot)| (actor == unit) | (target == unit);
            if actors.iter().zip(targets).fold(false, |any, pair| any | has(pair)) {
                flags
                    .iter_mut()
                    .zip(actors.iter().zip(targets))
                    .for_each(|(flags, pair)| *flags |= i64::from(has(pair)) * ALONE);
            }
        }
        true
    }
}

fn call(machine: &mut LiveMachine<'_>, routine: Routine, words: &[i64]) {
    // The kernel has counted its work, for each lane.
    let left = std::mem::replace(&mut machine.work.work_budget, i64::MAX);
    let flow = machine.call(routine, words);
    machine.work.work_budget = left;
    debug_assert!(flow.is_ok(), "only routines that take no steps wait for the commit");
}
