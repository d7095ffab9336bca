//! Limits, and the reports of meeting one.

use godot::prelude::*;
use ledger_vm::RuleCost;

use super::LedgerWorld;
use crate::{
    error::Fallible,
    values::{count, line_value, record},
};

#[godot_api(secondary)]
impl LedgerWorld {
    /// Sets how many steps an order and its triggers may take; 1,000,000 by default.
    #[func]
    fn set_step_limit(&self, steps: i64) -> Fallible<bool> {
        self.lock()?.world.set_step_limit(count(steps, "the step limit")?);
        Ok(true)
    }

    /// Sets how many units the world may hold, up to the default of 100,000,000.
    #[func]
    fn set_unit_limit(&self, units: i64) -> Fallible<bool> {
        self.lock()?.world.set_unit_limit(count(units, "the unit limit")?);
        Ok(true)
    }

    /// Sets how much work an order and its triggers may take. A unit of work is about one instruction, and the same
    /// on every machine. The default is 2,000,000,000, or 2,000 for each step of a higher step limit.
    #[func]
    fn set_work_limit(&self, work: i64) -> Fallible<bool> {
        self.lock()?.world.set_work_limit(count(work, "the work limit")?);
        Ok(true)
    }

    /// Why the latest overrun came about; empty if none has since a reload or a rollback.
    ///
    /// It has the `limit` that ran out (`Steps`, `Work`, `Units` or `Memory`), the `most` of it, the `rules` that took
    /// it, and all of that as `text`. The dearest rule is the first. Each has a `name`, a `line` (its `file` and
    /// `number`), how often it `runs` and was `queued`, and its `steps` and `work`.
    #[func]
    fn get_last_overrun(&self) -> Fallible<VarDictionary> {
        let world = &self.lock()?.world;
        let rule = |cost: &RuleCost| {
            record! {
                "name": cost.name,
                "line": line_value(world.bundle(), Some(cost.line)),
                "runs": cost.runs.cast_signed(),
                "queued": cost.queued.cast_signed(),
                "steps": cost.steps.cast_signed(),
                "work": cost.work.cast_signed(),
            }
        };
        Ok(world.last_overrun().map_or_else(VarDictionary::new, |overrun| {
            record! {
                "limit": StringName::from(overrun.limit.name()),
                "most": overrun.most.cast_signed(),
                "rules": overrun.rules.iter().map(rule).collect::<Array<VarDictionary>>(),
                "text": overrun.to_string(),
            }
        }))
    }

    /// Why the latest forecast that was too wide was so; empty if none was.
    ///
    /// It has the `limit` that it met (`ForecastStates`, `ForecastSteps` or `ForecastMemory`, or one of the world's if
    /// a path overran), the `most` of it, the `line` at which the states multiplied, `advice`, and all of that as `text`.
    #[func]
    fn get_last_too_wide(&self) -> Fallible<VarDictionary> {
        Ok(self.lock()?.forecaster.last_too_wide().map_or_else(VarDictionary::new, |why| {
            record! {
                "limit": StringName::from(why.limit.name()),
                "most": why.most.cast_signed(),
                "line": line_value(why.bundle(), why.line),
                "advice": why.advice(),
                "text": why.to_string(),
            }
        }))
    }

    /// How often a value has been held at 10^9, or a coordinate at 100,000. It is no part of the hash or of a save.
    #[func]
    fn get_capped_count(&self) -> Fallible<i64> {
        Ok(self.lock()?.world.capped_count().cast_signed())
    }
}
