//! The footprints of the work that a pass has met, and whether each can be left out.

use super::effect_bounds::{EffectBounds, Inputs, Write};
use super::root::Search;
use crate::forecast::{states::Position, states::key, store::Abstraction};
use crate::{format::FunctionId, hashing::QuickMap, hashing::QuickSet, machine::Entry, machine::Task, state::Slot};

/// Work that may be left out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Job {
    Entry(Slot, Task),
    Pass { function: FunctionId, query: u16, end: u16, inputs: Inputs, unit: Slot },
}

impl Job {
    pub fn of(search: &Search, entry: Entry) -> Self {
        let mut task = key::without_dead_inputs(search.program, entry.task);
        if let Task::Trigger { context, arguments, .. } = &mut task {
            (context.stacks, context.power, context.amount, *arguments) = (0, 0, 0, 0);
        }
        Self::Entry(entry.unit, task)
    }
}

/// The most that a job can do.
#[derive(PartialEq, Eq)]
struct Footprint {
    steps: i64,
    work: i64,
    written: Vec<Write>,
}

#[derive(Default)]
pub(crate) struct Pruner {
    /// Whether work may be replaced by a bound on its steps.
    pub may_estimate: bool,
    /// Whether any has been, so that an overrun may not be real.
    pub has_estimated: bool,
    /// For each job met in this pass, its footprint if it can be left out.
    jobs: QuickMap<Job, Option<Footprint>>,
    /// The most units that any state has had.
    units: Slot,
    /// Where stopping early has been tried in vain.
    pub must_go_on: QuickSet<(FunctionId, u16)>,
    pub written: Vec<Write>,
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

    pub fn note_units(&mut self, units: Slot) {
        self.units = self.units.max(units);
    }

    fn footprint(&mut self, search: &Search, abstraction: &mut Abstraction, job: Job) -> Option<Footprint> {
        let mut bounds = EffectBounds::new(search, self.units, abstraction.all_seen(), &mut self.written);
        let steps = bounds.fixpoint(|bounds| match job {
            Job::Entry(unit, task) => bounds.task(unit, task),
            Job::Pass { function, query, end, inputs, unit } => {
                bounds.pass(Position::new(search.program, function, query), end, inputs, unit)
            }
        });
        let work = Some(bounds.work).filter(|&work| work <= search.base.work_budget as u64 / 16)? as i64;
        let steps = steps.filter(|&steps| steps <= search.step_limit / 16)?;
        self.written.sort_unstable();
        self.written.dedup();
        self.written.iter().all(|&(unit, part, since)| abstraction.may_hide(unit, part, since)).then(|| Footprint {
            steps: steps as i64,
            work,
            written: self.written.clone(),
        })
    }

    /// Says whether the job can be left out, and if so hides what it may write and takes its steps and work from what is `left`.
    pub fn leave_out(&mut self, search: &Search, abstraction: &mut Abstraction, job: Job, left: [&mut i64; 2]) -> bool {
        if self.may_estimate && !self.jobs.contains_key(&job) {
            let footprint = self.footprint(search, abstraction, job);
            self.jobs.insert(job, footprint);
        }
        let Some(Some(footprint)) = self.jobs.get(&job) else { return false };
        footprint.written.iter().for_each(|&(unit, part, since)| abstraction.hide(unit, part, since));
        for (left, taken) in left.into_iter().zip([footprint.steps, footprint.work]) {
            *left = left.saturating_sub(taken).max(i64::MIN / 2);
        }
        self.has_estimated = true;
        true
    }

    /// Whether the jobs that were left out are still within their footprints, given all that has been seen since.
    pub fn still_holds(&mut self, search: &Search, abstraction: &mut Abstraction) -> bool {
        let jobs = std::mem::take(&mut self.jobs);
        let holds = loop {
            let known = abstraction.seen.count();
            let holds =
                jobs.iter().all(|(&job, was)| was.is_none() || self.footprint(search, abstraction, job) == *was);
            if !holds || abstraction.seen.count() == known {
                break holds;
            }
        };
        self.jobs = jobs;
        holds
    }
}
