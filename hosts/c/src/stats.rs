//! Explanations of stats, as data for tooltips.

use ledger_vm::{Number, StatPartKind};

use crate::{
    error::LedgerResult,
    memory::{Growing, OutGrowingList},
    texts::LedgerRule,
    values::{LedgerId, LedgerNumber, LedgerUnit, id, id_bits, some_unit, unit_bits},
    world::{Contents, LedgerWorld, with_contents},
};

/// The kinds of steps from nothing to a stat's value.
#[repr(u32)]
pub enum LedgerStatPartKind {
    Base = 0,
    Formula = 1,
    Add = 2,
    Boost = 3,
    Scale = 4,
    /// The fraction that `whole` cuts off.
    Cut = 5,
    /// What its `min` or `max` holds back.
    Clamp = 6,
    Fix = 7,
}

/// One step from nothing to a stat's value.
#[repr(C)]
pub struct LedgerStatPart {
    pub size: usize,
    pub kind: LedgerStatPartKind,
    /// The status that gives a modifier, or 0.
    pub status: LedgerId,
    /// The value of its expression, such as 0.2 for a boost of 20%; for a cut or a clamp, the value after it.
    pub amount: LedgerNumber,
    /// How much it moves the stat.
    pub change: LedgerNumber,
    /// Whether it is a `scale` with an `over`, and what that is.
    pub has_over: bool,
    pub over: LedgerNumber,
    /// The modifier or the formula.
    pub rule: LedgerRule,
    /// If there is a `status`: which copy, as an index into the list of `ledger_unit_copies`, and that copy's source.
    pub copy: usize,
    pub source: LedgerUnit,
    /// The aura of that source that gives the copy.
    pub aura: LedgerRule,
    /// The `while` that the modifier stands in. Its name has the condition.
    pub condition: LedgerRule,
    /// The thing whose `in` block has the modifier, or 0.
    pub thing: LedgerUnit,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerStatPart {}

/// Lists a stat's base and each modifier. Their changes add up to its value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_unit_explain_stat(
    world: *const LedgerWorld,
    unit: LedgerUnit,
    stat: LedgerId,
    parts: *mut LedgerStatPart,
    capacity: usize,
    count: *mut usize,
) -> LedgerResult {
    with_contents(world, |Contents { world, texts, .. }| {
        let out = OutGrowingList::new(parts, capacity, count, "parts")?;
        out.set(world.explain_stat(some_unit(unit)?, id(stat)?)?.parts.into_iter().map(|part| LedgerStatPart {
            size: 0,
            kind: match part.kind {
                StatPartKind::Base => LedgerStatPartKind::Base,
                StatPartKind::Formula => LedgerStatPartKind::Formula,
                StatPartKind::Add => LedgerStatPartKind::Add,
                StatPartKind::Boost => LedgerStatPartKind::Boost,
                StatPartKind::Scale => LedgerStatPartKind::Scale,
                StatPartKind::Cut => LedgerStatPartKind::Cut,
                StatPartKind::Clamp => LedgerStatPartKind::Clamp,
                StatPartKind::Fix => LedgerStatPartKind::Fix,
                other => unreachable!("{other:?} has no number in C"),
            },
            status: id_bits(part.status),
            amount: part.amount.raw(),
            change: part.change.raw(),
            has_over: part.over.is_some(),
            over: part.over.map_or(0, Number::raw),
            rule: texts.rule(world.bundle(), part.rule),
            copy: part.copy.unwrap_or(0),
            source: unit_bits(part.source),
            aura: texts.rule(world.bundle(), part.aura),
            condition: texts.rule(world.bundle(), part.condition),
            thing: unit_bits(part.thing),
        }))
    })
}
