//! Explanations of orders, as data for tooltips.

use std::ffi::{CString, c_char};

use ledger_vm::{Id, Number, TableExplanation};

use crate::{
    error::{LedgerResult, c_string, guard},
    forecasts::answer,
    handles::{Object, find, register},
    memory::{Growing, Out, OutGrowing},
    orders::LedgerOrder,
    outcomes::LedgerOutcome,
    values::{LedgerId, LedgerNumber, nth},
    world::{Contents, LedgerWorld, with_contents},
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
