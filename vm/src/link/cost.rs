//! Work: what running code costs, counted from the bundle so that it is the same on every engine.
//!
//! Steps bound how often blocks run, and work bounds how long that takes. One unit is about one instruction. A function is
//! charged its whole length as it starts, and a loop its body for each pass. A routine is charged for any list that can be
//! long; a short one is covered by its instruction.

use crate::format::{Catalog, Class, Function, Instr, Operand, Rules};

/// What is charged for an effect, a query or a call, and for each item of a list that is as dear as one of those.
pub const ROUTINE: i64 = 16;
/// Up to this many statuses and rules on a unit, going through them is part of [`ROUTINE`].
pub const BULKY: u32 = 64;
/// What is charged for each unit or square that a search looks at, and for each damage pool past the usual few.
pub const LOOK: i64 = 4;
const POWER: i64 = 16 * ROUTINE;
const USUAL_DAMAGE_POOLS: usize = 4;
/// Sets of tags and abilities are bits, and going through this many of them is one unit.
const BITS: usize = 256;

pub fn of_instruction(catalog: &Catalog, function: &Function, instr: &Instr) -> i64 {
    let bands = instr.operand(Operand::Table).map_or(0, |table| function.tables[usize::from(table)].bands.len());
    let is_routine = instr.opens_query() || instr.reads_fact() || *instr == Instr::Pay {};
    let pools = LOOK * catalog.damage.len().saturating_sub(USUAL_DAMAGE_POOLS) as i64;
    let tags = (catalog.tag_count() / BITS) as i64;
    let dealing = if instr.operand(Operand::Deal).is_some() { pools + tags } else { 0 };
    let values = match *instr {
        Instr::Apply { apply, .. } => LOOK * function.applies[usize::from(apply)].values.len() as i64,
        Instr::Raise { raise, .. } => function.raises[usize::from(raise)].values.len() as i64,
        Instr::After { after, .. } => function.afters[usize::from(after)].values.len() as i64,
        Instr::Act { act, .. } => function.acts[usize::from(act)].answers.len() as i64,
        Instr::Pay {} => ROUTINE * function.bills.len() as i64,
        Instr::Choose { .. }
        | Instr::RollDice { .. }
        | Instr::AddDie { .. }
        | Instr::Total { .. }
        | Instr::Tally { .. } => ROUTINE,
        Instr::Matches { .. } | Instr::Straight { .. } | Instr::Beats { .. } => ROUTINE,
        Instr::Pow { .. } => POWER,
        Instr::Toward { .. } | Instr::Angle { .. } | Instr::Offset { .. } => 4 * ROUTINE,
        _ => 0,
    };
    bands as i64 + dealing + values + if is_routine || instr.class() == Class::Effect { ROUTINE } else { 1 }
}

/// The work of starting a function, and of a pass of each of its loops, in the order of their ends.
pub(super) fn of_function(catalog: &Catalog, function: &Function) -> (i64, Vec<i64>) {
    let (mut total, mut before, mut passes) = (0, Vec::with_capacity(function.code.len()), Vec::new());
    for instr in &function.code {
        before.push(total);
        total += of_instruction(catalog, function, instr);
        if let Instr::Loop { head } = *instr {
            passes.push(total - before[usize::from(head)]);
        }
    }
    (
        ROUTINE
            + total
            + (function.registers.len() + function.constants.len()) as i64 / 8
            + i64::from(function.arguments),
        passes,
    )
}

/// How long a search through an archetype's or a status's rules is.
pub(super) fn bulk(rules: &Rules) -> u32 {
    let lists = [rules.tags.len(), rules.blocks.len(), rules.immune.len(), rules.modifiers.len(), rules.every.len()];
    let conditions: usize = rules.conditions.iter().map(|own| 1 + own.blocks.len() + own.immune.len()).sum();
    let bits = rules.blocks.iter().chain(&rules.immune).max().map_or(0, |&last| usize::from(last) / BITS);
    (1 + bits + lists.iter().sum::<usize>() + rules.hooks.len() + rules.watches.len() + conditions + rules.auras.len())
        as u32
}
