//! Solving a `repeat until` whose states come again.
//!
//! ```text
//! let n = 1d6
//! repeat until n > 2
//!   set n = 1d6
//! ```
//!
//! The roll inside leads back to itself with odds of 1/3, so the paths that reach it come to it 1 / (1 − 1/3) times in all.
//!
//! Each state in the loop is first expanded with odds of 1, which gives a Markov chain. From that comes how often each is
//! visited. Then each is expanded again with that as its weight, and only what leaves the loop is passed on.

use std::collections::{BTreeMap, BTreeSet};

use super::{explorer::Explorer, passes::Nobody, passes::Observing, root::Search};
use crate::forecast::budget::{Budget, Cause, Failure, Searched};
use crate::forecast::{arithmetic::Weight, states::Frontier, states::Node};
use crate::{Limit, hashing::QuickMap};

/// The states of loops, and the odds of a step from each to the others.
#[derive(Default)]
struct Chain {
    states: Vec<Node>,
    indexes: QuickMap<(Vec<u64>, Vec<u64>), usize>,
    steps: Vec<BTreeMap<usize, Weight>>,
    bytes: usize,
}

impl Chain {
    /// A state that is met again keeps the steps and the work of the first path to it, as if there were no limit on those.
    fn index_of(&mut self, node: &Node) -> usize {
        *self.indexes.entry((node.key.clone(), node.hidden.clone())).or_insert_with(|| {
            self.bytes += 2 * node.bytes();
            self.states.push(Node { weight: Weight::ZERO, ..node.clone() });
            self.states.len() - 1
        })
    }

    /// Each state before those that it leads to, but for cycles. So a loop that can't come back costs no more than its steps.
    fn order(&self) -> Vec<usize> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.steps.len()]);
        for first in 0..self.steps.len() {
            let mut path = Vec::from_iter(
                (!std::mem::replace(&mut is_seen[first], true)).then(|| (first, self.steps[first].keys())),
            );
            while let Some((state, rest)) = path.last_mut() {
                match rest.find(|&&next| !std::mem::replace(&mut is_seen[next], true)) {
                    Some(&next) => path.push((next, self.steps[next].keys())),
                    None => {
                        order.push(*state);
                        path.pop();
                    }
                }
            }
        }
        order.reverse();
        order
    }

    /// Turns the odds of entering at each state into its mean visits, by taking the states out one at a time. It is false if
    /// the loop may never end.
    fn solve(&mut self, budget: &mut Budget) -> Searched<bool> {
        let (order, mut sources) = (self.order(), vec![BTreeSet::new(); self.steps.len()]);
        self.steps
            .iter()
            .enumerate()
            .for_each(|(from, steps)| steps.keys().for_each(|&to| _ = sources[to].insert(from)));
        let mut taken_out = Vec::with_capacity(order.len());
        for state in order {
            let mut onward = std::mem::take(&mut self.steps[state]);
            let Some(stays) = onward.remove(&state).unwrap_or_default().mean_tries_to_fail() else { return Ok(false) };
            let from = std::mem::take(&mut sources[state]).into_iter();
            let inward: Vec<(usize, Weight)> =
                from.filter_map(|from| Some((from, self.steps[from].remove(&state)?))).collect();
            for (to, odds) in onward {
                let odds = budget.multiply(&odds, &stays)?;
                let entering = budget.multiply(&self.states[state].weight, &odds)?;
                add_reduced(&mut self.states[to].weight, entering, budget)?;
                for (from, before) in &inward {
                    self.bytes += if sources[to].insert(*from) { 2 * size_of::<Weight>() } else { 0 };
                    add_reduced(self.steps[*from].entry(to).or_default(), budget.multiply(before, &odds)?, budget)?;
                }
            }
            budget.admit(0, self.bytes)?;
            taken_out.push((state, stays, inward));
        }
        for (state, stays, inward) in taken_out.into_iter().rev() {
            let mut arrivals = std::mem::take(&mut self.states[state].weight);
            for (from, odds) in inward {
                add_reduced(&mut arrivals, budget.multiply(&self.states[from].weight, &odds)?, budget)?;
            }
            add_reduced(&mut self.states[state].weight, budget.multiply(&arrivals, &stays)?, budget)?;
        }
        Ok(true)
    }
}

fn add_reduced(sum: &mut Weight, more: Weight, budget: &mut Budget) -> Searched {
    sum.add(more);
    budget.spend(4 + sum.words().pow(2) as u64)?;
    sum.reduce();
    Ok(())
}

impl Explorer {
    /// The states of the top block, or with the one that they stand `within`, those of `before` blocks.
    fn level(&mut self, within: Option<&Node>) -> &mut Frontier {
        if within.is_some() { &mut self.inside } else { &mut self.frontier }
    }

    fn advance_at(&mut self, search: &Search, observer: Observing, within: Option<&Node>, node: &mut Node) -> Searched {
        match within {
            Some(outer) => self.expand_inside(search, observer, outer, node),
            None => self.advance(search, observer, node),
        }
    }

    /// Takes a state that is in a loop, and those that come next and are too, to where they leave it.
    pub(super) fn solve_loop(
        &mut self,
        search: &Search,
        observer: Observing,
        within: Option<&Node>,
        node: &mut Node,
    ) -> Searched {
        let (mut chain, line) = (Chain::default(), node.recurs_at);
        let mut rank = None;
        while node.recurs_at.is_some() {
            let index = chain.index_of(node);
            chain.states[index].weight.add(std::mem::take(&mut node.weight));
            rank = self.level(within).pop(node);
            node.recurs_at = node.recurs_at.filter(|_| rank.is_some());
        }
        rank.inspect(|&rank| self.level(within).push(node, || rank));

        let (mut waiting, outer) =
            (std::mem::take(self.level(within)), within.map(|_| std::mem::take(&mut self.frontier)));
        while let Some(state) = chain.states.get(chain.steps.len()) {
            self.advance_at(search, &mut Nobody, within, &mut Node { weight: Weight::ONE, ..state.clone() })?;
            let mut steps = BTreeMap::<usize, Weight>::new();
            while self.level(within).pop(node).is_some() {
                if node.recurs_at.is_some() {
                    steps.entry(chain.index_of(node)).or_default().add(std::mem::take(&mut node.weight));
                }
            }
            chain.bytes += 2 * size_of::<Weight>() * steps.len();
            chain.steps.push(steps);
            self.frontier.clear();
            self.budget.admit(chain.states.len() + waiting.len(), chain.bytes + waiting.bytes)?;
        }
        self.frontier = outer.unwrap_or_default();

        if !chain.solve(&mut self.budget)? {
            return Err(Failure::Overrun(Cause { limit: Limit::Steps, line }));
        }
        for mut state in chain.states {
            self.advance_at(search, observer, within, &mut state)?;
            while let Some(rank) = self.level(within).pop(node) {
                if node.recurs_at.is_none() {
                    waiting.push(node, || rank);
                }
            }
            self.budget.admit(waiting.len(), waiting.bytes)?;
        }
        *self.level(within) = waiting;
        Ok(())
    }
}
