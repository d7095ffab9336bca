//! Every way that an order or a battle could go, found by forcing its draws.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::*;
use crate::script::{Answer, Future, Futures, Order, Trial};

/// Auras among many summoned units can make one tick take seconds.
const MOST_CONSTRUCTS: u64 = 300_000;

/// The ways still to try, the likeliest first. Each is its first draws, and those after them come out as 0.
pub(super) struct Ways {
    open: BinaryHeap<Reverse<(u64, Vec<u64>)>>,
    tried: usize,
    most: usize,
    pub are_too_many: bool,
}

impl Ways {
    pub fn up_to(most: usize) -> Self {
        Self { open: [Reverse((1, Vec::new()))].into(), tried: 0, most, are_too_many: false }
    }

    pub fn next(&mut self) -> Option<Vec<u64>> {
        self.tried += 1;
        self.open.pop().filter(|_| self.tried <= self.most).map(|way| way.0.1)
    }

    /// Adds the ways that part from the one just tried, whose draws had these sizes.
    pub fn branch(&mut self, values: &[u64], sizes: &[u64]) {
        let mut one_in = 1u64;
        for (at, &size) in sizes.iter().enumerate().take(self.most) {
            one_in = one_in.saturating_mul(size);
            for value in (1..size).take(if at < values.len() { 0 } else { self.most }) {
                let earlier = (0..at).map(|at| values.get(at).copied().unwrap_or(0));
                self.open.push(Reverse((one_in, earlier.chain([value]).collect())));
            }
        }
        self.are_too_many |= self.tried + self.open.len() > self.most || sizes.len() > self.most;
    }
}

impl<'c> Reference<'c> {
    /// What could come of an order and `horizon` ticks. `None` if there are more than `most` ways and no `repeat until`
    /// to blame, or if they are too much work.
    pub fn futures(&mut self, order: &Order, horizon: u64, most: usize) -> Option<Futures> {
        let coverage = std::mem::take(&mut self.coverage);
        self.looks_ahead = horizon > 0;
        let futures = self.enumerate(order, horizon, Ways::up_to(most));
        (self.coverage, self.looks_ahead) = (coverage, false);
        futures
    }

    fn enumerate(&mut self, order: &Order, horizon: u64, mut ways: Ways) -> Option<Futures> {
        let mut futures = Futures { found: Vec::new(), are_all_found: true };
        while let Some(values) = ways.next() {
            let future = self.future(order, horizon, &values)?;
            ways.branch(&values, &future.sizes);
            let has_looped = self.coverage.times("repeat-until") > 0;
            if ways.are_too_many && !has_looped {
                return None;
            }
            // A forecast may solve a loop as if there were no step limit.
            let may_go_on = has_looped && future.verdict.as_ref().is_err_and(|refusal| refusal.name == "Overrun");
            futures.are_all_found &= !ways.are_too_many && !may_go_on;
            futures.found.extend((!may_go_on).then_some(future));
        }
        Some(futures)
    }

    fn future(&mut self, order: &Order, horizon: u64, values: &[u64]) -> Option<Future> {
        let before = self.state.clone();
        self.forced = Some((values.to_vec(), Vec::new()));
        let mut verdict = self.give(&Order { is_asking: false, ..order.clone() });
        if let Ok(taken) = &mut verdict {
            let overruns: u64 = (0..horizon).map_while(|_| (!self.has_looked_too_long()).then(|| self.tick())).sum();
            taken.bands.clone_from(&self.bands);
            if overruns > 0 {
                verdict = Err(Refusal { name: "Overrun", text: None });
            }
        }
        let sizes = self.forced.take().expect("it was just set").1;
        let units: Vec<Id> = self.units().into_iter().filter(|unit| self.seen.contains(unit)).collect();
        let kinds = |things: &Vec<Id>| {
            things.iter().flat_map(|&thing| self.ancestry[self.state.units[thing].archetype].clone()).collect()
        };
        let kinds_in_zones =
            units.iter().map(|&unit| self.state.units[unit].zones.iter().map(kinds).collect()).collect();
        let units = units.into_iter().map(|unit| self.view(unit)).collect();
        let is_inconclusive = std::mem::replace(&mut self.state, before).is_inconclusive || self.has_looked_too_long();
        (!is_inconclusive).then_some(Future { kinds_in_zones, sizes, verdict, units })
    }

    fn has_looked_too_long(&self) -> bool {
        self.coverage.total() > MOST_CONSTRUCTS
    }

    /// Every playing of a battle within these limits, with the size and the value of each of its draws. `None` if there are more than
    /// `most`, or if anything in one overruns or fails.
    pub fn playings(
        catalog: &'c Catalog,
        battle: &'c Battle,
        steps: u64,
        units: usize,
        most: usize,
    ) -> Option<Vec<(Vec<[u64; 2]>, Trial)>> {
        let (mut ways, mut playings) = (Ways::up_to(most), Vec::new());
        while let Some(values) = ways.next() {
            let mut world = Self { forced: Some((values.clone(), Vec::new())), ..Self::new(catalog, 0) };
            let (trial, sizes) = (world.play(battle, 0, steps, units), world.forced.take()?.1);
            ways.branch(&values, &sizes);
            if ways.are_too_many
                || world.is_inconclusive()
                || world.coverage.times("Overrun") > 0
                || !matches!(trial.sight.answer, Answer::Ended { .. })
            {
                return None;
            }
            playings.push((
                sizes.into_iter().zip(values.into_iter().chain(std::iter::repeat(0))).map(Into::into).collect(),
                trial,
            ));
        }
        Some(playings)
    }
}
