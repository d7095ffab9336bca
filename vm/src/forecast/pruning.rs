//! Leaving out of a state what can't bear on the question. [`fog`](super::fog) checks each of these guesses.

use super::{
    explorer::{Explorer, Search},
    fog::{Fog, Part, Since},
    footprint::{ANYONE, Inputs, Survey, Write},
    shape::Uses,
    snapshot::{self, Position},
};
use crate::{
    format::{FunctionId, Type},
    hashing::{QuickMap, QuickSet},
    machine::{Entry, Flow, Stop, Task},
    state::{Slot, Store},
};

/// Work that may be left out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Job {
    Entry(Slot, Task),
    Pass { function: FunctionId, query: u16, end: u16, inputs: Inputs, unit: Slot },
}

impl Job {
    fn of(search: &Search<'_>, entry: Entry) -> Self {
        let mut task = snapshot::essence(search.program, entry.task);
        if let Task::Trigger { context, .. } = &mut task {
            (context.stacks, context.power, context.amount) = (0, 0, 0);
        }
        Self::Entry(entry.unit, task)
    }
}

/// The most that a job can do.
#[derive(PartialEq, Eq)]
struct Footprint {
    steps: i64,
    written: Vec<Write>,
}

#[derive(Default)]
pub(super) struct Pruner {
    /// Whether work may be replaced by a bound on its steps.
    pub may_estimate: bool,
    /// Whether any has been, so that an overrun may not be real.
    pub has_estimated: bool,
    /// For each job met in this pass, its footprint if it can be left out.
    jobs: QuickMap<Job, Option<Footprint>>,
    /// The most units that any state has had.
    units: Slot,
    /// Where stopping early has been tried in vain.
    must_go_on: QuickSet<(FunctionId, u16)>,
    pub written: Vec<Write>,
}

fn is_harmless(fog: &Fog, written: &[Write]) -> bool {
    written
        .iter()
        .all(|&(unit, part, _)| if unit == ANYONE { fog.may_hide_everywhere(part) } else { !fog.is_kept(unit, part) })
}

impl Pruner {
    pub fn begin_pass(&mut self) {
        self.has_estimated = false;
        self.jobs.clear();
        self.must_go_on.clear();
    }

    pub fn begin_question(&mut self) {
        (self.may_estimate, self.units) = (true, 0);
    }

    #[inline]
    pub fn note_units(&mut self, units: Slot) {
        self.units = self.units.max(units);
    }

    fn footprint(&mut self, search: &Search<'_>, fog: &mut Fog, job: Job) -> Option<Footprint> {
        let mut survey = Survey::new(search.program, search.base, self.units, &mut fog.seen, &mut self.written);
        let steps = survey.settle(|survey| match job {
            Job::Entry(unit, task) => survey.task(unit, task),
            Job::Pass { function, query, end, inputs, unit } => {
                survey.pass(Position::new(search.program, function, query), end, inputs, unit)
            }
        });
        let steps = steps.filter(|&steps| steps <= search.step_limit / 16)?;
        self.written.sort_unstable();
        self.written.dedup();
        is_harmless(fog, &self.written).then(|| Footprint { steps: steps as i64, written: self.written.clone() })
    }

    /// Says whether the job can be left out, and if so hides what it may write and takes its steps from `fuel`.
    pub fn leave_out(&mut self, search: &Search<'_>, fog: &mut Fog, job: Job, fuel: &mut i64) -> bool {
        if self.may_estimate && !self.jobs.contains_key(&job) {
            let footprint = self.footprint(search, fog, job);
            self.jobs.insert(job, footprint);
        }
        let Some(Some(footprint)) = self.jobs.get(&job) else { return false };
        footprint.written.iter().for_each(|&(unit, part, since)| fog.hide(unit, part, since));
        *fuel = fuel.saturating_sub(footprint.steps).max(i64::MIN / 2);
        self.has_estimated = true;
        true
    }

    /// Whether the jobs that were left out are still within their footprints, given all that has been seen since.
    pub fn still_holds(&mut self, search: &Search<'_>, fog: &mut Fog) -> bool {
        let jobs = std::mem::take(&mut self.jobs);
        let holds = loop {
            let known = fog.seen.count();
            let holds = jobs.iter().all(|(&job, was)| was.is_none() || self.footprint(search, fog, job) == *was);
            if !holds || fog.seen.count() == known {
                break holds;
            }
        };
        self.jobs = jobs;
        holds
    }
}

impl Explorer {
    /// Runs the queue. Once anything is hidden, entries that don't matter are left out here too, or they might read it.
    #[inline]
    pub(super) fn drain_queue(&mut self, search: &Search<'_>) -> Flow {
        self.fog.is_later = true;
        while let Some(&entry) = self.work.queue.entries().0.get(self.work.queue.entries().1) {
            let Self { pruner, fog, work, .. } = self;
            let is_left_out = !fog.is_clear() && pruner.leave_out(search, fog, Job::of(search, entry), &mut work.fuel);
            self.with_machine(search, |machine| {
                if is_left_out {
                    machine.work.queue.advance(&*machine.store);
                    return if machine.work.fuel < 0 { Err(Stop::Overrun) } else { Ok(()) };
                }
                // What was left out may have killed the unit or ended its status, which cancels this entry.
                machine.store.fog.check_read(entry.unit, Part::Whole);
                machine.begin_next_entry()?;
                machine.work.block.map_or(Ok(()), |block| machine.resume(block))
            })?;
        }
        Ok(())
    }

    /// Drops the waiting entries that don't matter, and forgets what was written to units that aren't in hand.
    pub(super) fn prune(&mut self, search: &Search<'_>, at: Position<'_>) {
        let Self { pruner, fog, work, saver, patches, .. } = self;
        saver.waiting.retain(|&index| {
            !pruner.leave_out(search, fog, Job::of(search, work.queue.entries().0[index]), &mut work.fuel)
        });
        let kinds = &search.program.function(at.function).0.registers;
        patches.forget(search.base, fog, |unit| {
            let mut is_held = false;
            at.visit_live(Uses::All, |reg| is_held |= work.frames[0][reg] == unit.into() && kinds[reg] == Type::Unit);
            is_held || (1..=work.lists.depth()).any(|depth| snapshot::unvisited(&work.lists, depth).contains(&unit))
        });
    }

    /// Whether all that the loaded state has yet to do is sure not to overrun. What it may write is left in the pruner.
    #[inline]
    pub(super) fn rest_fits(&mut self, search: &Search<'_>, at: Position<'_>) -> bool {
        let Self { pruner, fog, work, patches, .. } = self;
        let units = search.base.slot_count() + patches.made;
        let (entries, taken) = work.queue.entries();
        let ability = work.block.and_then(|block| block.ability);
        let steps =
            Survey::new(search.program, search.base, units, &mut fog.seen, &mut pruner.written).settle(|survey| {
                let rest = survey.rest(at, ability, &work.frames[0])?;
                entries[taken..]
                    .iter()
                    .try_fold(rest, |sum, entry| sum.checked_add(survey.task(entry.unit, entry.task)?))
            });
        steps.is_some_and(|steps| i64::try_from(steps).is_ok_and(|steps| steps <= work.fuel))
    }

    /// Whether the loaded state can be taken as an end, because the rest can't change the answer.
    pub(super) fn may_stop(&mut self, search: &Search<'_>, at: Position<'_>) -> bool {
        let may_enter = !self.work.queue.has_begun() && at.shape.nesting[usize::from(at.pc)].leads_to_table;
        let is_missing = |band| !self.work.bands.contains(band);
        if search.uses == Uses::Deciding {
            return !may_enter || !search.bands.iter().any(is_missing);
        }
        if may_enter && search.bands.iter().any(is_missing) || self.pruner.must_go_on.contains(&(at.function, at.pc)) {
            return false;
        }
        let may_stop = self.pruner.may_estimate
            && self.rest_fits(search, at)
            && (!search.reads_world || is_harmless(&self.fog, &self.pruner.written));
        if !may_stop {
            self.pruner.must_go_on.insert((at.function, at.pc));
        } else if search.reads_world {
            self.pruner.written.iter().for_each(|&(unit, part, _)| self.fog.hide(unit, part, Since::Now));
        }
        may_stop
    }
}
