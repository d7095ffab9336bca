//! Explanations of an order's tables, as data for tooltips.

use super::{answers::ForecastError, forecaster::CheckedOrder, forecaster::Forecaster};
use crate::forecast::search::{Observer, Search};
use crate::forecast::{budget::Failure, budget::Searched, states::Position};
use crate::format::{Instr, Reg};
use crate::{BandId, Limit, Number, Order, World, link::Uses, math::ONE};

/// An `outcome` table as an order reaches it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableExplanation {
    /// The line of its `outcome`.
    pub line: u32,
    /// What it draws out of; `None` for `outcome of`.
    pub size: Option<u64>,
    /// Its bands, in order.
    pub bands: Vec<BandExplanation>,
}

/// A band and the reasons for its bound.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BandExplanation {
    /// Its name.
    pub band: BandId,
    /// It is entered below this. The last band has no bound.
    pub bound: Option<Number>,
    /// What adds up to the bound, followed through `let`s and formulas.
    pub terms: Vec<Term>,
}

/// A part of a band's bound.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term {
    /// As the designer wrote it, without the sign before it.
    pub text: String,
    /// What it adds: below 0 if it lowers the bound.
    pub value: Number,
}

/// The most tables that one explanation lists.
const MOST_TABLES: usize = 256;

/// Each table with its line, if it is in an `after`, and the index of its instruction.
struct Tables(Vec<((Option<u32>, u16), TableExplanation)>);

impl Observer for Tables {
    fn clear(&mut self) {
        self.0.clear();
    }

    fn table(&mut self, at: Position<'_>, regs: &[i64]) -> Searched {
        let (function, value) = (at.program.function(at.function), |reg: Reg| regs[usize::from(reg)]);
        let (table, size) = match *at.instr() {
            Instr::DrawTable { size, table } => (table, Some((value(size) / ONE).max(1) as u64)),
            Instr::ValueTable { table, .. } => (table, None),
            _ => return Ok(()),
        };
        let bands = function.tables[usize::from(table)].bands.iter().filter_map(|band| {
            let mut terms: Vec<Term> = (band.terms.iter())
                .map(|term| {
                    let sign = if term.negated { -1 } else { 1 };
                    Term { text: term.text.clone(), value: Number(sign * value(term.value)) }
                })
                .collect();
            let sum: i128 = terms.iter().map(|term| i128::from(term.value.0)).sum();
            if let Some(bound) = band.bound.map(value).filter(|&bound| !terms.is_empty() && i128::from(bound) != sum) {
                let held_back = (i128::from(bound) - sum).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
                terms.push(Term { text: "the limit of numbers".to_owned(), value: Number::from_raw(held_back) });
            }
            Some(BandExplanation { band: at.program.id(band.name?), bound: band.bound.map(value).map(Number), terms })
        });
        let line = function.lines[usize::from(at.pc)].line;
        let is_later = at.program.role(at.function).ability(&at.program.catalog).is_none();
        let found = ((is_later.then_some(line), at.pc), TableExplanation { line, size, bands: bands.collect() });
        if !self.0.contains(&found) {
            self.0.push(found);
        }
        if self.0.len() < MOST_TABLES { Ok(()) } else { Err(Failure::past(Limit::ForecastStates)) }
    }
}

impl Forecaster {
    /// Each table that the ordered ability can reach, in the order of its text, with the terms of its bounds. Those
    /// of its `after` blocks follow, as far as the [horizon](Self::set_horizon).
    ///
    /// A table whose terms differ between passes of a loop, or with earlier draws, is listed once for each set of
    /// values. The list stops at 256.
    pub fn explain(&mut self, world: &World, order: Order<'_>) -> Result<Vec<TableExplanation>, ForecastError> {
        let (checked, mut tables) = (CheckedOrder::new(world, order)?, Tables(Vec::new()));
        self.begin_question();
        let program = &world.bundle.program;
        let looks_later = program.analysis(program.ability(checked.ability).function).has_later_bands;
        let result = checked.search(|search| {
            let search = Search { uses: Uses::WithTerms, prunes: !looks_later, ..search };
            self.explorer.explore_for(if looks_later { self.horizon } else { 0 }, &search, &mut tables)
        });
        self.explorer.trim();
        if tables.0.len() < MOST_TABLES {
            result.map_err(|failure| self.error(&checked, failure))?;
        }
        tables.0.sort_by_key(|table| table.0);
        Ok(tables.0.into_iter().map(|table| table.1).collect())
    }
}
