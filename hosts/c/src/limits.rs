//! A world's limits, and the reports of meeting one.

use std::{
    ffi::{CStr, CString, c_char},
    ptr,
};

use ledger_vm::{Bundle, Limit, RuleCost, SourceLine};

use crate::{
    error::{LedgerResult, c_string, guard},
    handles::{Object, find, register},
    memory::{Growing, Out, OutGrowing},
    values::{LedgerLine, nth},
    world::{Contents, LedgerWorld, with_contents, with_world},
};

/// Sets how many steps an order and its triggers may take; 1,000,000 by default.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_set_step_limit(world: *mut LedgerWorld, steps: u64) -> LedgerResult {
    with_world(world, |world| {
        world.set_step_limit(steps);
        Ok(())
    })
}

/// Sets how much work an order and its triggers may take. A unit of work is about one instruction, and the same on
/// every machine and engine. The default is 2,000,000,000, or 2,000 for each step of a higher step limit.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_set_work_limit(world: *mut LedgerWorld, work: u64) -> LedgerResult {
    with_world(world, |world| {
        world.set_work_limit(work);
        Ok(())
    })
}

/// Sets how many units the world may hold, up to the default of 100,000,000.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_set_unit_limit(world: *mut LedgerWorld, units: u32) -> LedgerResult {
    with_world(world, |world| {
        world.set_unit_limit(units);
        Ok(())
    })
}

/// How often a value has been held at 10^9, or a coordinate at 100,000. It is no part of the hash or of a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_capped_count(world: *const LedgerWorld, count: *mut u64) -> LedgerResult {
    with_world(world, |world| Out::new(count, "count")?.set(world.capped_count()))
}

/// What an overrun, or a forecast that is too wide, ran out of.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum LedgerLimit {
    Steps = 0,
    Work = 1,
    Units = 2,
    /// The bytes that one order may add to a world.
    Memory = 3,
    ForecastStates = 4,
    ForecastSteps = 5,
    /// The bytes that a forecast's states may take, which grow with its limit on states.
    ForecastMemory = 6,
}

impl From<Limit> for LedgerLimit {
    fn from(limit: Limit) -> Self {
        match limit {
            Limit::Steps => Self::Steps,
            Limit::Work => Self::Work,
            Limit::Units => Self::Units,
            Limit::Memory => Self::Memory,
            Limit::ForecastStates => Self::ForecastStates,
            Limit::ForecastSteps => Self::ForecastSteps,
            Limit::ForecastMemory => Self::ForecastMemory,
            other => unreachable!("{other:?} has no number in C"),
        }
    }
}

/// What a `LedgerLine` points into.
struct KeptLine(Option<(CString, u32)>);

impl KeptLine {
    fn new(bundle: &Bundle, line: Option<SourceLine>) -> Self {
        Self(line.map(|line| (c_string(bundle.file_name(line.file).unwrap_or_default()), line.number)))
    }

    fn lend(&self) -> LedgerLine {
        self.0
            .as_ref()
            .map_or_else(LedgerLine::default, |(file, number)| LedgerLine { file: file.as_ptr(), number: *number })
    }
}

/// Why something overran, or why a forecast was too wide.
pub struct LedgerExcess {
    text: CString,
    limit: Limit,
    most: u64,
    line: KeptLine,
    advice: CString,
    rules: Vec<(RuleCost, CString, KeptLine)>,
}

impl Object for LedgerExcess {
    fn noun() -> &'static str {
        "excess"
    }

    fn text(&self) -> Option<&CStr> {
        Some(&self.text)
    }
}

/// What an excess holds. Its pointers are good until the excess is freed.
#[repr(C)]
pub struct LedgerExcessInfo {
    pub size: usize,
    pub limit: LedgerLimit,
    /// How much of that there was.
    pub most: u64,
    /// That of the dearest rule; for a forecast, the draw at which the states multiplied most, or where a path overran.
    pub line: LedgerLine,
    /// For a forecast, what to try, in words for people; else "".
    pub advice: *const c_char,
    /// For an overrun, how many rules it names, up to 64; else 0.
    pub rule_count: usize,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerExcessInfo {}

/// What one rule took in an overrun. Its pointers are good until the excess is freed.
#[repr(C)]
pub struct LedgerRuleCost {
    pub size: usize,
    /// For people, such as "`on ally died` of Soldier".
    pub name: *const c_char,
    pub line: LedgerLine,
    /// How often it began to run.
    pub runs: u64,
    /// How often it was queued, whether or not its turn came.
    pub queued: u64,
    pub steps: u64,
    pub work: u64,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerRuleCost {}

/// The report of the world's latest overrun, or null if it has had none since it was made, reloaded or rolled back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_last_overrun(
    world: *const LedgerWorld,
    excess: *mut *mut LedgerExcess,
) -> LedgerResult {
    with_world(world, |world| {
        let (out, line) = (Out::new(excess, "excess")?, |line| KeptLine::new(world.bundle(), line));
        out.set(world.last_overrun().map_or(ptr::null_mut(), |overrun| {
            register(LedgerExcess {
                text: c_string(&overrun.to_string()),
                limit: overrun.limit,
                most: overrun.most,
                line: line(overrun.rules.first().map(|rule| rule.line)),
                advice: CString::default(),
                rules: overrun
                    .rules
                    .iter()
                    .map(|own| (own.clone(), c_string(&own.name), line(Some(own.line))))
                    .collect(),
            })
        }))
    })
}

/// Why the world's latest forecast that gave `LEDGER_ERROR_TOO_WIDE` did, or null if none has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_world_last_too_wide(
    world: *const LedgerWorld,
    excess: *mut *mut LedgerExcess,
) -> LedgerResult {
    with_contents(world, |Contents { forecaster, .. }| {
        let out = Out::new(excess, "excess")?;
        out.set(forecaster.last_too_wide().map_or(ptr::null_mut(), |why| {
            register(LedgerExcess {
                text: c_string(&why.to_string()),
                limit: why.limit,
                most: why.most,
                line: KeptLine::new(why.bundle(), why.line),
                advice: c_string(why.advice()),
                rules: Vec::new(),
            })
        }))
    })
}

/// Reads an excess.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_excess_info(excess: *const LedgerExcess, info: *mut LedgerExcessInfo) -> LedgerResult {
    guard(|| {
        let excess = find(excess)?;
        OutGrowing::new(info, "info")?.set(LedgerExcessInfo {
            size: 0,
            limit: excess.limit.into(),
            most: excess.most,
            line: excess.line.lend(),
            advice: excess.advice.as_ptr(),
            rule_count: excess.rules.len(),
        })
    })
}

/// Reads one of an overrun's rules. The dearest is the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_excess_rule(
    excess: *const LedgerExcess,
    rule: usize,
    cost: *mut LedgerRuleCost,
) -> LedgerResult {
    guard(|| {
        let excess = find(excess)?;
        let &(RuleCost { runs, queued, steps, work, .. }, ref name, ref line) = nth(&excess.rules, rule)?;
        let (name, line) = (name.as_ptr(), line.lend());
        OutGrowing::new(cost, "cost")?.set(LedgerRuleCost { size: 0, name, line, runs, queued, steps, work })
    })
}
