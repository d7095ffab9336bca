//! The odds of bands.

use super::{answers::BandOdds, answers::ForecastError, forecaster::CheckedOrder, forecaster::Forecaster};
use crate::forecast::search::{Explorer, Observer, Pause, Search};
use crate::forecast::{arithmetic::Fraction, arithmetic::Weight, budget::Failure, budget::Searched};
use crate::{Batch, Error, Id, Order, World, format::Instr, link::Analysis, semantics::Stop};

/// How many bands one pass follows where several can be entered, since each may double the states.
const BANDS_AT_ONCE: usize = 4;

/// The odds of each of a search's bands.
struct Entered<'a>(&'a mut [Weight]);

impl Observer for Entered<'_> {
    fn end(&mut self, explorer: &mut Explorer, search: &Search, weight: Weight) -> Searched {
        let entered = search.bands.iter().zip(&mut *self.0).filter(|(band, _)| explorer.work.bands.contains(**band));
        entered.for_each(|(_, sum)| sum.add(weight.clone()));
        Ok(())
    }

    fn clear(&mut self) {
        self.0.fill(Weight::ZERO);
    }
}

impl Forecaster {
    /// The odds that the order enters each band of its ability, routines and `after` blocks included.
    ///
    /// For a plain table, such as one draw to hit, this costs about what the order does and allocates nothing once
    /// the forecaster has been used.
    pub fn bands(&mut self, world: &World, order: Order<'_>) -> Result<&BandOdds, ForecastError> {
        let checked = CheckedOrder::new(world, order)?;
        self.find_bands(&checked).map_err(|failure| self.error(&checked, failure))?;
        Ok(&self.bands)
    }

    /// Gives `each` the index and the [`bands`](Self::bands) of every order of a batch, as if it were the next one.
    pub fn bands_batch(
        &mut self,
        world: &World,
        batch: &Batch<'_>,
        mut each: impl FnMut(usize, Result<&BandOdds, ForecastError>),
    ) -> Result<(), Error> {
        world.validate_batch(batch)?;
        let mut facts = std::mem::take(&mut self.facts);
        for index in 0..batch.actors.len() {
            facts.clear();
            batch.fact_columns().for_each(|(fact, answers)| facts.push((fact, answers[index])));
            each(index, self.bands(world, batch.bare_order(index).with_facts(&facts)));
        }
        self.facts = facts;
        Ok(())
    }

    fn find_bands(&mut self, checked: &CheckedOrder) -> Searched {
        let program = &*checked.world.bundle.program;
        let analysis = program.analysis(program.ability(checked.ability).function);
        self.bands.odds.clear();
        self.bands.odds.extend(analysis.bands.iter().map(|&band| (program.id(band), Fraction::ZERO)));
        if self.horizon == 0 && self.read_off_table(checked, analysis)? {
            return Ok(());
        }
        self.band_weights.clear();
        self.band_weights.resize(analysis.bands.len(), Weight::ZERO);
        self.begin_question();
        self.explorer.abstraction.likeness.get_mut().merges_by_reads = self.horizon == 0;
        let (count, at_once) = (analysis.bands.len(), if analysis.enters_once { usize::MAX } else { BANDS_AT_ONCE });
        // Even with no bands there is one pass, to find an overrun.
        let result = (0..count.max(1)).step_by(at_once).try_for_each(|start| {
            let range = start..start.saturating_add(at_once).min(count);
            let (bands, observer) = (&analysis.bands[range.clone()], &mut Entered(&mut self.band_weights[range]));
            checked.search(|search| {
                self.explorer.explore_for(self.horizon, &Search { bands, swaps_peers: true, ..search }, observer)
            })
        });
        self.explorer.abstraction.likeness.get_mut().merges_by_reads = false;
        self.explorer.trim();
        result?;
        for (odds, weight) in self.bands.odds.iter_mut().zip(self.band_weights.drain(..)) {
            odds.1 = weight.into_fraction();
        }
        Ok(())
    }

    /// If the first draw is the only table and nothing after it can overrun, its edges are the answer.
    fn read_off_table(&mut self, checked: &CheckedOrder, analysis: &Analysis) -> Searched<bool> {
        let (explorer, search) = (&mut self.explorer, Search { given: checked.given, ..Search::of(checked.world) });
        explorer.rewind(&search);
        explorer.abstraction.forget_units();
        explorer.forget_dice(Explorer::KEPT_BYTES);
        explorer.chooser.choices.clear();
        explorer.chooser.rewind(0);
        explorer.chooser.stops_when_certain = true;
        let flow = explorer.with_machine(&search, |machine| {
            checked.begin(machine)?;
            machine.resume()
        });
        explorer.chooser.stops_when_certain = false;
        let (block, size) = match (flow, explorer.work.block, explorer.chooser.pause) {
            (Err(Stop::Refused(verdict)), ..) => return Err(Failure::Refused(verdict)),
            (Err(Stop::Overrun), ..) => {
                let failure = explorer.overrun(&search);
                explorer.work.abandon();
                return Err(failure);
            }
            (Err(Stop::Paused), Some(block), Pause::Edges { size, .. }) if explorer.work.depth == 0 => (block, size),
            _ => return Ok(false),
        };
        let (program, pc) = (search.program, usize::from(block.pc));
        let function = program.function(block.function);
        let Instr::DrawTable { table, .. } = function.code[pc] else { return Ok(false) };
        let is_short = program.is_quiet
            && !program.layout.auras.has_auras()
            && analysis.most_steps.is_some_and(|steps| steps <= search.step_limit);
        let is_short = is_short && program.most_quiet_work(function) <= explorer.work.work_budget;
        let is_only = !analysis.nesting[pc].has_table_after && explorer.work.bands.first == 0;
        if !is_only || !(is_short || explorer.position(&search).is_some_and(|at| explorer.rest_fits(&search, at))) {
            return Ok(false);
        }
        let (bands, mut start) = (&function.tables[usize::from(table)].bands, 0);
        for (band, &end) in bands.iter().zip(explorer.chooser.edges.iter().chain(&[size])) {
            if let Some(own) = self.bands.odds.iter_mut().find(|own| Some(own.0.index() as u16) == band.name) {
                own.1.add_ways(end - start, size as u64);
            }
            start = end;
        }
        Ok(true)
    }
}
