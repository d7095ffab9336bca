//! The second half of the lane interpreter: carrying out, in order, what the lanes have decided.

use std::ops::Range;

use super::{
    Plan,
    kernel::{MOST_WRITES, Who},
    lanes::{LANES, Lanes},
    schedule::{ALONE, STREAM},
};
use crate::{
    Outcome,
    bundle::Program,
    draws,
    order::Verdict,
    state::{NONE, State, Store, Timer},
};

/// A lane whose result has none of these bits is done.
const NOT_DONE: i64 = ALONE;

impl Lanes {
    /// Carries out the lanes from `start`. It stops at the first that has to run alone, and gives its index.
    #[inline(always)]
    pub fn commit(
        &self,
        program: &Program,
        state: &mut State,
        plan: &Plan,
        start: usize,
        outcomes: &mut [Outcome],
    ) -> usize {
        let Plan { kernel, schedule, .. } = plan;
        let (lanes, count) = (start..outcomes.len().min(LANES), kernel.writes.len());
        // Then no lane can have written what another read of its actor, so the actors can be left to the end.
        let end = if self.actors_are_a_run() && !schedule.shares_columns {
            let own = kernel.writes.partition_point(|write| write.who == Who::Actor);
            let end = self.commit_in_turn::<false>(state, plan, lanes, own..count);
            self.commit_actors(state, plan, start..end, own);
            end
        } else {
            self.commit_in_turn::<true>(state, plan, lanes, 0..count)
        };
        let results = &self.row(schedule.result)[start..end];
        for (outcome, &result) in outcomes[start..end].iter_mut().zip(results) {
            *outcome = Outcome::new(program.stamp, Verdict(result as u32));
        }
        if let (Some(amounts), Some((_, unit))) = (schedule.cooldown, kernel.cooldown) {
            for lane in (start..end).filter(|&lane| outcomes[lane].is_done()) {
                if let Some(ends) = Timer::after(program, state.clock, self.row(amounts)[lane], unit) {
                    state.set_cooldown(self.slots(Who::Actor)[lane], kernel.ability, Some(ends));
                }
            }
        }
        end
    }

    /// Whether a lane that didn't commit would have been plain, had no earlier lane written what it read.
    pub fn has_only_collided(&self, plan: &Plan, lane: usize) -> bool {
        self.row(plan.schedule.result)[lane] != ALONE
    }

    /// Makes these of the kernel's writes, and moves the streams too if `STREAMS`.
    #[inline(always)]
    fn commit_in_turn<const STREAMS: bool>(
        &self,
        state: &mut State,
        plan: &Plan,
        lanes: Range<usize>,
        writes: Range<usize>,
    ) -> usize {
        // With the count known, the loops over the writes unroll.
        match writes.len() {
            0 => self.write_each::<0, STREAMS>(state, plan, lanes, writes),
            1 => self.write_each::<1, STREAMS>(state, plan, lanes, writes),
            2 => self.write_each::<2, STREAMS>(state, plan, lanes, writes),
            3 => self.write_each::<3, STREAMS>(state, plan, lanes, writes),
            4 => self.write_each::<4, STREAMS>(state, plan, lanes, writes),
            _ => self.write_each::<MOST_WRITES, STREAMS>(state, plan, lanes, writes),
        }
    }

    #[inline(never)]
    fn write_each<const COUNT: usize, const STREAMS: bool>(
        &self,
        state: &mut State,
        Plan { kernel, schedule, .. }: &Plan,
        lanes: Range<usize>,
        writes: Range<usize>,
    ) -> usize {
        // If there are fewer writes than `COUNT`, the last is simply made again.
        let writes: [_; COUNT] = std::array::from_fn(|index| {
            let index = (writes.start + index).min(writes.end - 1);
            let (write, (old, new)) = (kernel.writes[index], schedule.writes[index]);
            (state.cell_index(NONE, write.column), self.slots(write.who), self.row(old), self.row(new))
        });
        let (results, streams, actors) = (self.row(schedule.result), self.row(STREAM), self.slots(Who::Actor));
        let (headers, cells) = (&mut state.headers[..], &mut state.cells[..]);
        for lane in lanes.start..lanes.end.min(LANES) {
            let stream = STREAMS.then(|| &mut headers[actors[lane] as usize].stream);
            let at = writes.map(|(column, slots, ..)| column + slots[lane] as usize);
            // An earlier lane may have written what this one read.
            let mut changes = stream.as_ref().map_or(0, |stream| **stream as i64 ^ streams[lane]);
            for (&at, (_, _, old, _)) in at.iter().zip(writes) {
                changes |= cells[at] ^ old[lane];
            }
            if changes | (results[lane] & NOT_DONE) == 0 {
                if let Some(stream) = stream {
                    *stream = stream.wrapping_add(draws::ROOT_STEP);
                }
                for (&at, (.., new)) in at.iter().zip(writes) {
                    cells[at] = new[lane];
                }
            } else if changes != 0 || results[lane] == ALONE {
                return lane;
            }
        }
        lanes.end
    }

    /// Makes the kernel's first `count` writes, and moves the streams, for actors that are a run.
    #[inline(always)]
    fn commit_actors(
        &self,
        state: &mut State,
        Plan { kernel, schedule, .. }: &Plan,
        lanes: Range<usize>,
        count: usize,
    ) {
        let (first, results) = (self.slots(Who::Actor)[0], &self.row(schedule.result)[lanes.clone()]);
        for (write, &(_, new)) in kernel.writes.iter().zip(&schedule.writes).take(count) {
            let at = state.cell_index(first, write.column) + lanes.start;
            for ((cell, &new), result) in state.cells[at..].iter_mut().zip(&self.row(new)[lanes.clone()]).zip(results) {
                *cell = std::hint::select_unpredictable(result & NOT_DONE == 0, new, *cell);
            }
        }
        move_streams(state, first as usize + lanes.start, results);
    }
}

/// Kept out of the vector paths, which would scatter.
#[inline(never)]
fn move_streams(state: &mut State, first: usize, results: &[i64]) {
    for (header, result) in state.headers[first..].iter_mut().zip(results) {
        if result & NOT_DONE == 0 {
            header.stream = header.stream.wrapping_add(draws::ROOT_STEP);
        }
    }
}
