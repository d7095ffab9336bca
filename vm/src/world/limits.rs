//! A world's limits, and what it tells when one is met.

use std::fmt;

use super::World;
use crate::{Bundle, Limit, Number, RuleId, SourceLine, limits, types::Grouped};

/// Why an order, a block or a change overran; see [`World::last_overrun`]. It prints as a short report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overrun {
    /// What ran out.
    pub limit: Limit,
    /// How much of that there was.
    pub most: u64,
    /// The rules that took it, the dearest first, up to 64. A short modifier, `outgoing` or `incoming` counts as part of
    /// the block that ran it.
    pub rules: Vec<RuleCost>,
    bundle: Bundle,
}

/// What one rule took in an [`Overrun`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleCost {
    /// Which rule.
    pub rule: RuleId,
    /// As [`Bundle::rule_name`] gives it.
    pub name: String,
    /// Its first line.
    pub line: SourceLine,
    /// How often it began to run.
    pub runs: u64,
    /// How often it was queued, whether or not its turn came.
    pub queued: u64,
    /// Its steps, with one for each time that it was queued.
    pub steps: u64,
    /// Its work.
    pub work: u64,
}

impl Overrun {
    /// A line for each of the dearest few rules. `place` writes where one is.
    #[doc(hidden)]
    pub fn lines(&self, place: impl Fn(SourceLine) -> String) -> Vec<String> {
        const MOST_SHOWN: usize = 5;
        let times = |count| if count == 1 { "once".to_owned() } else { format!("{} times", Grouped(count)) };
        let line = |cost: &RuleCost| {
            let (taken, limit) =
                if self.limit == Limit::Work { (cost.work, self.limit) } else { (cost.steps, Limit::Steps) };
            let queued =
                if cost.queued > cost.runs { format!("was queued {}, ", times(cost.queued)) } else { String::new() };
            let (name, place, taken) = (&cost.name, place(cost.line), Grouped(taken));
            format!("{name} at {place} {queued}ran {} and took {taken} {}", times(cost.runs), limit.counted())
        };
        let more = (self.rules.len() > MOST_SHOWN).then(|| "other rules took less".to_owned());
        self.rules.iter().take(MOST_SHOWN).map(line).chain(more).collect()
    }
}

impl fmt::Display for Overrun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Overrun: it needed more than {} {}", Grouped(self.most), self.limit.counted())?;
        self.lines(|line| self.bundle.place_of(line)).iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl World {
    /// Sets how many steps an order and its triggers may take; 1,000,000 by default. A save holds a limit of up to
    /// 10,000,000, so set a higher one again after loading.
    pub fn set_step_limit(&mut self, steps: u64) {
        let work = self.state().work_limit;
        self.state_mut().set_limits(steps.min(limits::MOST_STEPS), work);
    }

    /// Sets how much work an order and its triggers may take. Past it they overrun, as they do past the step limit.
    ///
    /// Steps count how often blocks run, and work how long they are: a unit of it is about one instruction. It is
    /// counted from the bundle, so it is the same on every machine and engine. By default the limit is 2,000,000,000,
    /// which takes some seconds, or 2,000 for each step of a higher step limit. A save holds up to ten times that.
    pub fn set_work_limit(&mut self, work: u64) {
        let steps = self.state().step_limit;
        self.state_mut().set_limits(steps, Some(work.min(limits::MOST_STEPS)));
    }

    /// Sets how many units the world may hold, up to the default of 100,000,000. A rule that would make more overruns;
    /// the units that the same order has unmade count until it is over.
    pub fn set_unit_limit(&mut self, units: u32) {
        self.state_mut().unit_limit = units.min(limits::UNITS);
    }

    /// The report of the latest overrun of an order, a block or a change. It stays until the next, a reload or a
    /// rollback.
    pub fn last_overrun(&self) -> Option<Overrun> {
        let (overrun_report, program) = (self.work().overrun_report.as_deref()?, &self.bundle.program);
        let rules = overrun_report.rules.iter().map(|&(function, account)| RuleCost {
            rule: RuleId(function),
            name: program.name_of(function).to_owned(),
            line: program.line_of(function).into(),
            runs: account.runs,
            queued: account.queued,
            steps: account.spent[0] as u64,
            work: account.spent[1] as u64,
        });
        Some(Overrun {
            limit: overrun_report.limit,
            most: overrun_report.most,
            rules: rules.collect(),
            bundle: self.bundle.clone(),
        })
    }

    /// How often a value has been held at ±10^9, or a coordinate at ±100,000. It is no part of the hash or of a save.
    /// [`Logging::Details`](crate::Logging::Details) tells of each.
    pub fn capped_count(&self) -> u64 {
        self.state().capped.count
    }

    /// The first few lines at which that has happened, each with the limit that it met.
    #[doc(hidden)]
    #[inline]
    pub fn capped_lines(&self) -> impl Iterator<Item = (SourceLine, Number)> + '_ {
        self.state().capped.source_lines()
    }

    /// The steps that the latest order, block or script took.
    #[doc(hidden)]
    pub fn latest_steps(&self) -> u64 {
        self.latest_cost()[0]
    }

    /// Those, and its work.
    #[doc(hidden)]
    #[inline]
    pub fn latest_cost(&self) -> [u64; 2] {
        self.live.with_dependent(|_, machine| machine.latest_cost())
    }
}
