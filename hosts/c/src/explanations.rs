//! Explanations, as data for tooltips.

use std::ffi::{CString, c_char};

use ledger_vm::{Id, Number, StatPartKind, TableExplanation};

use crate::{
    error::{LedgerResult, c_string, guard},
    forecasts::answer,
    handles::{Object, find, register},
    memory::{Growing, Out, OutGrowing, OutGrowingList},
    orders::{LedgerOrder, LedgerOutcome},
    values::{LedgerId, LedgerNumber, LedgerUnit, id, id_bits, nth, some_unit},
    world::{Contents, LedgerWorld, with_contents, with_world},
};

/// The `outcome` tables that an order can reach, with the terms of their bounds.
pub struct LedgerExplanation {
    outcome: LedgerOutcome,
    tables: Vec<TableExplanation>,
    /// Each term's text, by table and band.
    texts: Vec<Vec<Vec<CString>>>,
}

impl Object for LedgerExplanation {
    fn noun() -> &'static str {
        "explanation"
    }
}

/// What an explanation holds.
#[repr(C)]
pub struct LedgerExplanationInfo {
    pub size: usize,
    /// If the order would be refused, this says why and there are no tables.
    pub outcome: LedgerOutcome,
    pub table_count: usize,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerExplanationInfo {}

/// An `outcome` table as an order reaches it.
#[repr(C)]
pub struct LedgerTable {
    pub size: usize,
    /// The line of its `outcome`.
    pub line: u32,
    /// What it draws out of; 0 for `outcome of`.
    pub out_of: u64,
    pub band_count: usize,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerTable {}

/// A band of a table.
#[repr(C)]
pub struct LedgerBand {
    pub size: usize,
    pub band: LedgerId,
    /// The last band has none.
    pub has_bound: bool,
    /// It is entered below this, which its terms add up to.
    pub bound: LedgerNumber,
    pub term_count: usize,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerBand {}

/// A part of a band's bound.
#[repr(C)]
pub struct LedgerTerm {
    pub size: usize,
    /// As the designer wrote it, without the sign before it. Good until the explanation is freed.
    pub text: *const c_char,
    /// What it adds: below 0 if it lowers the bound.
    pub value: LedgerNumber,
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerTerm {}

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
}

// SAFETY: it starts with its size, and only comes out.
unsafe impl Growing for LedgerStatPart {}

/// Explains each table that the ordered ability can reach, in the order of its text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_order_explain(
    world: *const LedgerWorld,
    order: *const LedgerOrder,
    explanation: *mut *mut LedgerExplanation,
) -> LedgerResult {
    with_contents(world, |Contents { world, forecaster, scratch, .. }| {
        let out = Out::new(explanation, "explanation")?;
        let (outcome, tables) = answer(forecaster.explain(world, scratch.order(order)?))?;
        let tables = tables.unwrap_or_default();
        let texts_of = |table: &TableExplanation| {
            table.bands.iter().map(|band| band.terms.iter().map(|term| c_string(&term.text)).collect()).collect()
        };
        out.set(register(LedgerExplanation { outcome, texts: tables.iter().map(texts_of).collect(), tables }))
    })
}

/// Reads an explanation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_explanation_info(
    explanation: *const LedgerExplanation,
    info: *mut LedgerExplanationInfo,
) -> LedgerResult {
    guard(|| {
        let LedgerExplanation { outcome, ref tables, .. } = *find(explanation)?;
        OutGrowing::new(info, "info")?.set(LedgerExplanationInfo { size: 0, outcome, table_count: tables.len() })
    })
}

/// Reads one of its tables, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_explanation_table(
    explanation: *const LedgerExplanation,
    table: usize,
    info: *mut LedgerTable,
) -> LedgerResult {
    guard(|| {
        let explanation = find(explanation)?;
        let table = nth(&explanation.tables, table)?;
        let (out_of, band_count) = (table.size.unwrap_or(0), table.bands.len());
        OutGrowing::new(info, "info")?.set(LedgerTable { size: 0, line: table.line, out_of, band_count })
    })
}

/// Reads one band of a table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_explanation_band(
    explanation: *const LedgerExplanation,
    table: usize,
    band: usize,
    info: *mut LedgerBand,
) -> LedgerResult {
    guard(|| {
        let explanation = find(explanation)?;
        let band = nth(&nth(&explanation.tables, table)?.bands, band)?;
        OutGrowing::new(info, "info")?.set(LedgerBand {
            size: 0,
            band: band.band.to_bits(),
            has_bound: band.bound.is_some(),
            bound: band.bound.map_or(0, Number::raw),
            term_count: band.terms.len(),
        })
    })
}

/// Reads one term of a band.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ledger_explanation_term(
    explanation: *const LedgerExplanation,
    table: usize,
    band: usize,
    term: usize,
    info: *mut LedgerTerm,
) -> LedgerResult {
    guard(|| {
        let explanation = find(explanation)?;
        let value = nth(&nth(&nth(&explanation.tables, table)?.bands, band)?.terms, term)?.value.raw();
        let text = explanation.texts[table][band][term].as_ptr();
        OutGrowing::new(info, "info")?.set(LedgerTerm { size: 0, text, value })
    })
}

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
    with_world(world, |world| {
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
                other => unreachable!("{other:?} has no number in C"),
            },
            status: id_bits(part.status),
            amount: part.amount.raw(),
            change: part.change.raw(),
        }))
    })
}
