//! Finding the units nearest to a place: a depth-first search that tries the nearest square first, and passes by those
//! that are farther than all that it already has.

use std::collections::BinaryHeap;

use arrayvec::ArrayVec;

use super::{BUCKETS, Index, Standing, coordinates, trie::Branch, trie::Node};
use crate::state::unit::Slot;
use crate::{format::Relation, math, math::Binary, math::Metric, types::set_bits};

/// Units, each after its distance and its serial, which are what `lowest` goes by. The farthest is on top.
pub(crate) type Nearest = BinaryHeap<(i64, u64, Slot)>;

struct Search<'a> {
    index: &'a Index,
    serials: &'a [u64],
    metric: Metric,
    relation: Relation,
    side: Slot,
    around: [i64; 2],
    wanted: usize,
    found: &'a mut Nearest,
    /// The largest [`measure`](Self::measure) that may still be wanted.
    reach: i64,
    looks: u32,
}

impl Index {
    /// Adds to `found` the `wanted` nearest of the listed units so related to a side, or all that have a place.
    /// It says how many looks it took.
    pub fn find_nearest(
        &self,
        (relation, side): (Relation, Slot),
        (metric, around): (Metric, i64),
        serials: &[u64],
        wanted: usize,
        found: &mut Nearest,
    ) -> u32 {
        let (around, reach) = (coordinates(around), i64::MAX);
        let mut search =
            Search { index: self, serials, metric, relation, side, around, wanted, found, reach, looks: 0 };
        let mut sets: ArrayVec<_, BUCKETS> = self.sets(Standing::Listed.layer(), relation, side).collect();
        // So that the looks don't depend on which bucket a side was given.
        sets.sort_unstable_by_key(|&(bucket, _)| self.totals.buckets[bucket].side);
        sets.into_iter().for_each(|(_, set)| _ = search.visit(set));
        search.looks
    }
}

impl Search<'_> {
    /// Rises with the distance across these gaps along `x`, `y` and their sum, and needs no root.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn measure(&self, x: i64, y: i64, sum: impl FnOnce() -> i64) -> i64 {
        match self.metric {
            Metric::Euclidean => x.saturating_mul(x).saturating_add(y.saturating_mul(y)),
            Metric::Chebyshev => x.max(y),
            Metric::Manhattan => x + y,
            Metric::Hex => x.max(y).max(sum()),
        }
    }

    /// Says whether a later unit at the same point could still be wanted.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn offer(&mut self, unit: Slot) -> bool {
        let entry = &self.index.entries[unit as usize];
        let ([x, y], is_euclidean) = (coordinates(entry.place), self.metric == Metric::Euclidean);
        let [x, y] = [x - self.around[0], y - self.around[1]];
        let measure = self.measure(x.abs(), y.abs(), || (x + y).abs());
        if measure > self.reach || entry.place == math::NO_PLACE {
            return false;
        } else if !self.relation.holds(self.side, entry.side) {
            return true;
        }
        let distance = if is_euclidean { Binary::Root.apply(measure, 0) } else { measure };
        let candidate = (distance, self.serials[unit as usize], unit);
        if self.found.len() < self.wanted {
            self.found.push(candidate);
        } else {
            let Some(mut farthest) = self.found.peek_mut().filter(|own| candidate < **own) else { return false };
            *farthest = candidate;
        }
        if let Some(&(farthest, ..)) = self.found.peek().filter(|_| self.found.len() == self.wanted) {
            // Distances are cut, so a larger square may be a tie.
            self.reach = if is_euclidean { (farthest + 1) * (farthest + 1) - 1 } else { farthest };
        }
        true
    }

    /// As [`offer`](Self::offer), for a set.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn visit(&mut self, set: Node) -> bool {
        self.looks += 1;
        match self.index.tries.branch(set) {
            Some(branch) => self.visit_branch(branch),
            None => self.offer(set),
        }
    }

    fn visit_branch(&mut self, branch: &Branch) -> bool {
        let mut children = set_bits(branch.occupied.into()).map(|digit| digit as usize % 16);
        let Some((corner, shift)) = branch.square() else {
            return children.all(|digit| self.visit(branch.children[digit]));
        };
        let gap = |at: i64, start: i64, width: i64| (start - at).max(at - start - (width - 1)).max(0);
        let [xs, ys] =
            [0, 1].map(|axis| [0, 1, 2, 3].map(|at| gap(self.around[axis], corner[axis] + (at << shift), 1 << shift)));
        let mut squares = ArrayVec::<(i64, Node), 16>::new();
        for digit in children {
            let (x, y) = (digit % 4, digit / 4);
            let first_sum = || corner[0] + corner[1] + (((x + y) as i64) << shift);
            let least = self.measure(xs[x], ys[y], || gap(self.around[0] + self.around[1], first_sum(), 2 << shift));
            if least <= self.reach {
                squares.push((least, branch.children[digit]));
            }
        }
        while let Some(nearest) = (0..squares.len()).min_by_key(|&at| squares[at].0) {
            let (least, child) = squares.swap_remove(nearest);
            if least > self.reach {
                break;
            }
            self.visit(child);
        }
        true
    }
}
