//! The driver of a forecast: it pauses the machine at each draw, and gives it the values that a path has chosen.

use super::like_things::{self, FrameSnapshot};
use super::tracer::Tracer;
use crate::forecast::handfuls::{Deferred, Dice, Die, Question};
use crate::forecast::{states::Position, store::Overlay};
use crate::format::{FunctionId, Instr};
use crate::verify::Role;
use crate::{draws, link::Uses, link::table_of, math, semantics::Flow, semantics::Stop};
use crate::{hashing::QuickSet, state::Slot};
use crate::{
    link::Code, machine::Driver, machine::Listing, machine::Machine, machine::Reading, machine::Work, semantics::Engine,
};

/// What the machine has paused for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pause {
    /// No draw: it was told to stop at this instruction.
    #[default]
    Here,
    /// A draw out of `size`, of which only matters where it falls among the chooser's edges.
    Edges { size: i64, lowest: i64 },
    /// The sum of dice with faces from `lowest` up.
    Dice { count: i64, sides: i64, lowest: i64 },
    /// One of so many members of a query, which are in the chooser's groups.
    Groups { size: i64 },
    /// The sum of an exploding die.
    Exploding { sides: i64, extra: i64 },
    /// A `dice(n of E)`, for the [die](Dice) that `E` is, or 0 if it is none.
    Die,
    /// The chooser's question about deferred dice.
    Score,
    /// An `E` that is being tried has come to this; to nothing, if it hangs on other dice.
    Face(Option<i64>),
}

/// The handful of a `dice(n of E)` whose `E` is being tried.
pub(super) const ON_TRIAL: i64 = -1;

/// The `before` block that began last.
#[derive(Clone, Copy, Default)]
pub(crate) struct Before {
    pub function: FunctionId,
    pub position: usize,
    /// How many choices had been taken when its event's first block began.
    pub earlier_choices: usize,
    /// How many events have run `before` blocks.
    pub events: u32,
}

/// Answers draws from a list, and pauses when that runs out.
#[derive(Default)]
pub(crate) struct Chooser {
    pub(crate) choices: Vec<i64>,
    taken: usize,
    /// How many instructions of top blocks have been reached.
    pub(crate) reached: u64,
    /// How many dice were answered together with another, which costs no more than one.
    pub(crate) dice_summed: u64,
    /// The count at which to pause; 0 for none.
    pub(crate) stop_at: u64,
    /// Whether to pause at each table but one that the run begins with.
    pub(crate) stops_at_tables: bool,
    /// Whether to pause at each query but one that the run begins with.
    pub(crate) stops_at_queries: bool,
    /// Whether to pause even at a draw that can go only one way.
    pub(crate) stops_when_certain: bool,
    /// Whether a pause will only be saved, so that the ways in which its draw can go aren't needed yet.
    pub(super) is_arriving: bool,
    /// Whether like units may stand for each other in a draw.
    pub(super) groups_peers: bool,
    /// The generator's cursor, when sampling.
    pub(crate) cursor: Option<u64>,
    pub(crate) pause: Pause,
    /// Rising, and within the size of the draw.
    pub(crate) edges: Vec<i64>,
    /// The first member of each, and its size.
    pub(super) groups: Vec<(i64, u64)>,
    pub(crate) deferred: Deferred,
    pub(crate) dice: Dice,
    /// With the results that are given.
    pub(super) question: (Question, Vec<i64>),
    /// How many of the deferred rolls are from before the `E` that is being tried.
    pub(super) outer_rolls: usize,
    pub(crate) before: Before,
    pub(super) frame_snapshot: FrameSnapshot,
    is_in_before: bool,
    pub(crate) has_drawn_in_before: bool,
    pub(crate) tracer: Option<Box<Tracer>>,
    /// If it is wanted: each unit whose stats or maxes the top block has read.
    pub(crate) stat_owners: Option<QuickSet<Slot>>,
}

impl Chooser {
    /// Readies it for a run over its choices.
    pub(crate) fn rewind(&mut self, stop_at: u64) {
        (self.taken, self.reached, self.stop_at, self.before.events) = (0, 0, stop_at, 0);
        (self.has_drawn_in_before, self.dice_summed) = (false, 0);
    }

    /// Turns one die that is only compared into a draw with edges, so that its faces needn't be tried one by one.
    pub(crate) fn group_faces(&mut self, at: Position<'_>, uses: Uses, regs: &[i64]) {
        let Pause::Dice { count: 1, sides, lowest: 1 } = self.pause else { return };
        self.edges.clear();
        let is_compared = at.visit_bounds(uses, regs, |bound| {
            let faces_below = math::ceil(bound) / math::ONE - 1;
            self.edges.push(faces_below.max(self.edges.last().copied().unwrap_or(0)).min(sides));
        });
        if is_compared {
            self.pause = Pause::Edges { size: sides, lowest: 1 };
        }
    }

    fn sample(&mut self, size: i64) -> Option<i64> {
        let cursor = self.cursor.as_mut()?;
        *cursor = cursor.wrapping_add(draws::DRAW_STEP);
        Some(draws::draw(*cursor, size as u64) as i64)
    }

    fn next(&mut self, pause: Pause) -> Flow<i64> {
        self.pause = pause;
        self.has_drawn_in_before |= self.is_in_before;
        let choice = *self.choices.get(self.taken).ok_or(Stop::Paused)?;
        self.taken += 1;
        Ok(choice)
    }

    fn dice(&mut self, count: i64, sides: i64, lowest: i64) -> Flow<i64> {
        if self.cursor.is_some() {
            Ok((0..count).filter_map(|_| self.sample(sides)).sum::<i64>() + count * lowest)
        } else if sides == 1 {
            Ok(count * lowest)
        } else {
            self.next(Pause::Dice { count, sides, lowest }).inspect(|_| self.dice_summed += count as u64 - 1)
        }
    }
}

impl<'a> Driver for &'a mut Chooser {
    type Store = Overlay<'a>;
    type Work = &'a mut Work;

    const CAN_PAUSE: bool = true;

    fn draw(machine: &mut Machine<'_, Self>, size: i64, edges: impl Iterator<Item = i64>) -> Flow<i64> {
        let chooser = &mut *machine.driver;
        if let Some(value) = chooser.sample(size) {
            return Ok(value);
        }
        chooser.edges.clear();
        let (mut last, mut is_certain) = (0, !chooser.stops_when_certain);
        for edge in edges {
            last = edge.max(last).min(size);
            is_certain &= last == 0 || last == size;
            chooser.edges.push(last);
        }
        if is_certain { Ok(0) } else { chooser.next(Pause::Edges { size, lowest: 0 }) }
    }

    fn choose_member(machine: &mut Machine<'_, Self>, count: i64) -> Flow<i64> {
        let chooser = &*machine.driver;
        let is_next = chooser.taken == chooser.choices.len() && !chooser.is_arriving;
        let is_wanted = chooser.cursor.is_none() && (is_next || chooser.tracer.is_some());
        let groups =
            is_wanted.then(|| like_things::groups(machine, &chooser.frame_snapshot, chooser.groups_peers)).flatten();
        let chooser = &mut *machine.driver;
        if let Some(tracer) = chooser.tracer.as_mut().filter(|_| !chooser.is_in_before) {
            let groups = groups.iter().flatten().flat_map(|&(first, size)| [first, size as i64]);
            tracer.trace.extend([count].into_iter().chain(groups).chain([-1]));
        }
        let Some(groups) = groups else { return chooser.dice(1, count, 0) };
        chooser.groups = groups;
        chooser.next(Pause::Groups { size: count })
    }

    fn note_end(machine: &mut Machine<'_, Self>, function: FunctionId) {
        if let Role::Script { parameters } = machine.program.role(function) {
            machine.work.frames[0][1..=parameters.into()].clone_into(&mut machine.store.patches.results);
            machine.store.patches.is_dirty = true;
        }
    }

    fn note_stat_of_thing(machine: &Machine<'_, Self>, code: &Code, pc: usize, thing: Slot) {
        like_things::note_stat(&machine.store, code, pc, thing);
    }

    fn note_listing(machine: &Machine<'_, Self>, listing: Listing<'_>) {
        like_things::check_listing(machine, &machine.driver.frame_snapshot, listing);
    }

    fn roll(machine: &mut Machine<'_, Self>, count: i64, sides: i64) -> Flow<i64> {
        machine.driver.dice(count, sides, 1)
    }

    fn defer_roll(machine: &mut Machine<'_, Self>, count: usize, sides: i64) -> Option<i64> {
        let chooser = Some(&mut *machine.driver).filter(|chooser| chooser.cursor.is_none())?;
        chooser.dice_summed += count as u64 - 1;
        Some(chooser.deferred.add(count, sides))
    }

    fn defer_dice(machine: &mut Machine<'_, Self>, count: usize) -> Flow<Option<i64>> {
        if machine.driver.cursor.is_some() {
            return Ok(None);
        }
        let id @ ..0 = machine.driver.next(Pause::Die)? else { return Ok(None) };
        let Die { steps, work, .. } = **machine.driver.dice.listed(id);
        machine.driver.dice_summed += (count as i64 * steps) as u64 - 1;
        machine.spend(count as i64 * steps).and_then(|()| machine.charge(count as i64 * work))?;
        Ok(Some(machine.driver.deferred.add(count, id)))
    }

    fn note_die(&mut self, handful: i64, die: i64) -> Flow {
        if handful == ON_TRIAL {
            self.pause = Pause::Face(Some(die));
            return Err(Stop::Paused);
        }
        Ok(())
    }

    fn score_deferred(machine: &mut Machine<'_, Self>, reading: Reading) -> Flow<i64> {
        let chooser = &mut *machine.driver;
        if let Some(result) = chooser.deferred.known(&reading) {
            return Ok(result);
        } else if Deferred::reads_earlier(&reading, chooser.outer_rolls) {
            chooser.pause = Pause::Face(None);
            return Err(Stop::Paused);
        }
        let result = chooser.next(Pause::Score).inspect(|&result| chooser.deferred.learn(reading, result));
        if result.is_err() {
            machine.driver.question = machine.driver.deferred.question(reading, |handful| machine.dice_of(handful));
        }
        result
    }

    fn explode_at_once(machine: &mut Machine<'_, Self>, sides: i64, extra: i64) -> Flow<Option<i64>> {
        let is_drawn = machine.driver.cursor.is_none() && sides > 1;
        is_drawn.then(|| machine.driver.next(Pause::Exploding { sides, extra })).transpose()
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn reach(&mut self, code: &Code, pc: usize, instr: &Instr, regs: &[i64]) -> Flow {
        (self.reached, self.is_in_before) = (self.reached + 1, false);
        if instr.lists_things() || matches!(instr, Instr::Random { .. } | Instr::RandomCell { .. }) {
            self.frame_snapshot.take(code, pc, regs);
        } else if matches!(instr, Instr::Query { .. } | Instr::QueryNear { .. } | Instr::QueryLazily { .. }) {
            self.frame_snapshot.is_order_independent = code.is_order_independent(pc);
        }
        if let Some(tracer) = &mut self.tracer {
            tracer.reach(pc, regs);
        }
        if let (Some(owners), Instr::Stat { unit, .. } | Instr::PoolMax { unit, .. }) = (&mut self.stat_owners, instr) {
            owners.insert(regs[usize::from(*unit)] as Slot);
        }
        let is_wanted = (self.stops_at_tables && table_of(instr).is_some())
            || (self.stops_at_queries && matches!(instr, Instr::Query { .. } | Instr::QueryNear { .. }));
        if self.reached == self.stop_at || (is_wanted && self.reached > 1) {
            self.pause = Pause::Here;
            return Err(Stop::Paused);
        }
        Ok(())
    }

    fn begin_before(&mut self, is_first: bool, position: usize, function: FunctionId) {
        if is_first {
            (self.before.earlier_choices, self.before.events) = (self.taken, self.before.events + 1);
        }
        (self.before.position, self.before.function, self.is_in_before) = (position, function, true);
    }
}
