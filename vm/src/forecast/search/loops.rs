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

use std::collections::BTreeMap;

use super::{explorer::Explorer, passes::Nobody, passes::Observing, root::Search};
use crate::forecast::budget::{Cause, Failure, Searched};
use crate::forecast::{arithmetic::Weight, chain::Chain, states::Frontier, states::Node, store::Floors};
use crate::hashing::QuickMap;

/// The states of loops, and their chain.
#[derive(Default)]
struct Cycle {
    states: Vec<Node>,
    indexes: QuickMap<(Vec<u64>, Vec<u64>, Floors, i64), usize>,
    chain: Chain,
    bytes: usize,
}

impl Cycle {
    /// A state that is met again keeps the steps and the work of the first path to it, as if there were no limit on those.
    fn index_of(&mut self, node: &Node) -> usize {
        *self.indexes.entry((node.key.clone(), node.hidden.clone(), node.floors.clone(), node.total)).or_insert_with(
            || {
                self.bytes += 2 * node.bytes();
                self.states.push(Node { weight: Weight::ONE, ..node.clone() });
                self.chain.weights.push(Weight::ZERO);
                self.states.len() - 1
            },
        )
    }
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
        let (mut cycle, line) = (Cycle::default(), node.recurs_at);
        let mut rank = None;
        while node.recurs_at.is_some() {
            let index = cycle.index_of(node);
            cycle.chain.weights[index].add(std::mem::take(&mut node.weight));
            rank = self.level(within).pop(node);
            node.recurs_at = node.recurs_at.filter(|_| rank.is_some());
        }
        rank.inspect(|&rank| self.level(within).push(node, || rank));

        let (mut waiting, outer) =
            (std::mem::take(self.level(within)), within.map(|_| std::mem::take(&mut self.frontier)));
        while let Some(state) = cycle.states.get(cycle.chain.steps.len()) {
            self.advance_at(search, &mut Nobody, within, &mut state.clone())?;
            let mut steps = BTreeMap::<usize, Weight>::new();
            while self.level(within).pop(node).is_some() {
                if node.recurs_at.is_some() {
                    steps.entry(cycle.index_of(node)).or_default().add(std::mem::take(&mut node.weight));
                }
            }
            cycle.bytes += 2 * size_of::<Weight>() * steps.len();
            cycle.chain.steps.push(steps);
            self.frontier.clear();
            self.budget.admit(cycle.states.len() + waiting.len(), cycle.bytes + waiting.bytes)?;
        }
        self.frontier = outer.unwrap_or_default();

        cycle.chain.solve(&mut self.budget).map_err(|failure| match failure {
            Failure::Overrun(cause) => Failure::Overrun(Cause { line, ..cause }),
            failure => failure,
        })?;
        for (mut state, visits) in cycle.states.into_iter().zip(cycle.chain.weights) {
            state.weight = visits;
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
