//! States that differ only in a crowd's running total, and so go on alike.
//!
//! ```text
//! each enemy e
//!   deal 8d6 to e
//! ```
//!
//! Asked for the health of them all, 401 totals come to the eleventh enemy. Its 41 rolls are run once, and not for each.
//! Asked only for the mean, the lowest and the highest total stand for the rest, with odds that keep it as it was.

use super::{explorer::Explorer, passes::Observing, root::Search};
use crate::forecast::states::{Frontier, Node, Rank};
use crate::forecast::{arithmetic::Weight, budget::Searched};
use crate::hashing::QuickMap;

/// Two totals that have the same odds in all, and the same mean.
fn extremes(totals: Vec<(i64, Weight)>) -> Vec<(i64, Weight)> {
    let (lowest, highest) =
        totals.iter().fold((i64::MAX, i64::MIN), |ends, own| (ends.0.min(own.0), ends.1.max(own.0)));
    if totals.len() <= 2 || lowest == highest {
        return totals;
    }
    let share = |(end, other): (i64, i64)| {
        let mut sum = Weight::ZERO;
        totals.iter().for_each(|(total, odds)| sum.add(odds.repeated(&total.abs_diff(other).into())));
        let mut odds = sum.times(&Weight::one_in(end.abs_diff(other), 1));
        odds.reduce();
        (end, odds)
    };
    [(lowest, highest), (highest, lowest)].map(share).into()
}

impl Explorer {
    /// Takes a state, and all the others of its rank, to each of the next.
    pub(super) fn advance_totals(
        &mut self,
        search: &Search,
        observer: Observing,
        node: &mut Node,
        rank: Rank,
    ) -> Searched {
        let (mut alike, mut totals) = (Frontier::default(), QuickMap::<Vec<u64>, Vec<(i64, Weight)>>::default());
        loop {
            totals
                .entry(node.key.clone())
                .or_default()
                .push((std::mem::take(&mut node.total), std::mem::take(&mut node.weight)));
            alike.push(node, || rank);
            if self.frontier.first_rank() != Some(rank) {
                break;
            }
            self.frontier.pop(node);
        }
        let (mut waiting, mut next) = (std::mem::take(&mut self.frontier), Node::default());
        while alike.pop(node).is_some() {
            let Some(own) = totals.remove(&node.key) else { continue };
            (self.totals, node.weight) = (if self.wants_only_mean { extremes(own) } else { own }, Weight::ONE);
            let advanced = self.advance(search, observer, node);
            let totals = std::mem::take(&mut self.totals);
            advanced?;
            while let Some(rank) = self.frontier.pop(node) {
                for (total, odds) in &totals {
                    next.copy_from(node);
                    (next.total, next.weight) = (total + node.total, self.budget.multiply(odds, &node.weight)?);
                    self.budget.spend_words(next.words())?;
                    waiting.push(&mut next, || rank);
                }
                self.budget.admit(waiting.len() + alike.len(), waiting.bytes + alike.bytes)?;
            }
        }
        self.frontier = waiting;
        Ok(())
    }
}
