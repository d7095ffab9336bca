//! Markov chains: how often each state is visited, on average, by the paths that enter.
//!
//! ```text
//! a ──1/2──▶ b ──1/2──▶ c        a and b are a component. Without a, b leads back to itself with odds of 1/4, and is entered
//! ▲          │                   with odds of 1/2. So b has 2/3 of a visit, a has 1 + 1/3, and c has 1/3.
//! └───1/2────┘
//! ```
//!
//! Components are solved in dependency order, and states are taken out only within one. So a chain that can't come back
//! costs no more than its steps.

use std::collections::{BTreeMap, BTreeSet};

use super::arithmetic::Weight;
use super::budget::{Budget, Cause, Failure, Searched};
use crate::Limit;

/// A sum with more unusual factors than this is reduced, or it would gather those of every cycle.
const MOST_FACTORS: usize = 3;

/// States, by their indexes.
#[derive(Default)]
pub struct Chain {
    /// The odds of entering at each state, which solving turns into its visits.
    pub weights: Vec<Weight>,
    /// The odds of a step from each state to others.
    pub steps: Vec<BTreeMap<usize, Weight>>,
}

fn add(sum: &mut Weight, more: Weight, budget: &mut Budget) -> Searched {
    sum.add(more);
    if sum.unusual_factors() <= MOST_FACTORS {
        return budget.spend_words(sum.words());
    }
    budget.spend(4 + sum.words().pow(2) as u64 / 4).map(|()| sum.reduce())
}

impl Chain {
    /// Each state before those that it leads to, but for cycles.
    fn order(&self) -> Vec<usize> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.steps.len()]);
        let mut is_new = |state: usize| !std::mem::replace(&mut is_seen[state], true);
        for first in 0..self.steps.len() {
            let mut path = Vec::from_iter(is_new(first).then(|| (first, self.steps[first].keys())));
            while let Some((_, rest)) = path.last_mut() {
                match rest.find(|&&next| is_new(next)) {
                    Some(&next) => path.push((next, self.steps[next].keys())),
                    None => order.extend(path.pop().map(|own| own.0)),
                }
            }
        }
        order.reverse();
        order
    }

    /// It fails if some paths never leave.
    pub(super) fn solve(&mut self, budget: &mut Budget) -> Searched {
        let (order, mut sources) = (self.order(), vec![BTreeSet::new(); self.steps.len()]);
        for (from, steps) in self.steps.iter().enumerate() {
            steps.keys().for_each(|&to| _ = sources[to].insert(from));
        }
        let (mut places, mut is_taken) = (vec![0; order.len()], vec![false; order.len()]);
        order.iter().enumerate().for_each(|(place, &state)| places[state] = place);
        // By Kosaraju's method, a component is what leads to its first state and isn't in an earlier one.
        for first in order {
            let mut component = Vec::from_iter((!std::mem::replace(&mut is_taken[first], true)).then_some(first));
            let mut searched = 0;
            while let Some(&state) = component.get(searched) {
                component.extend(sources[state].iter().filter(|&&from| !std::mem::replace(&mut is_taken[from], true)));
                searched += 1;
            }
            component.sort_unstable_by_key(|&state| places[state]);
            let mut exits = Vec::new();
            for &from in &component {
                exits
                    .extend(self.steps[from].extract_if(.., |&to, _| !is_taken[to]).map(|(to, odds)| (from, to, odds)));
            }
            self.eliminate(&component, &mut sources, budget)?;
            for (from, to, odds) in exits {
                let leaving = budget.multiply(&self.weights[from], &odds)?;
                add(&mut self.weights[to], leaving, budget)?;
            }
        }
        Ok(())
    }

    /// Solves a component that has no steps but its own, by taking its states out one at a time.
    fn eliminate(&mut self, component: &[usize], sources: &mut [BTreeSet<usize>], budget: &mut Budget) -> Searched {
        let (mut taken_out, mut bytes) = (Vec::with_capacity(component.len()), 0);
        for &state in component {
            let mut onward = std::mem::take(&mut self.steps[state]);
            let stays = onward.remove(&state).map_or(Some(Weight::ONE), Weight::mean_tries_to_fail);
            let stays = stays.ok_or(Failure::Overrun(Cause { limit: Limit::Steps, line: None, is_endless: true }))?;
            let from = std::mem::take(&mut sources[state]).into_iter();
            let inward = Vec::from_iter(from.filter_map(|from| Some((from, self.steps[from].remove(&state)?))));
            for (to, odds) in onward {
                let odds = budget.multiply(&odds, &stays)?;
                let entering = budget.multiply(&self.weights[state], &odds)?;
                add(&mut self.weights[to], entering, budget)?;
                for (from, before) in &inward {
                    let through = budget.multiply(before, &odds)?;
                    bytes += if sources[to].insert(*from) { 2 * size_of::<Weight>() + 8 * through.words() } else { 0 };
                    add(self.steps[*from].entry(to).or_default(), through, budget)?;
                }
            }
            budget.admit(0, bytes)?;
            taken_out.push((state, stays, inward));
        }
        for (state, stays, inward) in taken_out.into_iter().rev() {
            let mut arrivals = std::mem::take(&mut self.weights[state]);
            for (from, odds) in inward {
                add(&mut arrivals, budget.multiply(&self.weights[from], &odds)?, budget)?;
            }
            add(&mut self.weights[state], budget.multiply(&arrivals, &stays)?, budget)?;
        }
        Ok(())
    }
}
