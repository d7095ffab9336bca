//! The edges of auras. Most auras read no place, so a step matters to them only if it crosses one.

use super::{selection::Area, unit::Header};
use crate::format::{Metric, Relation};
use crate::math;

/// The edges of a source's auras, if their ranges are constant and they read no place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rings {
    /// Holds of every unit that any of them may pick.
    pub(super) relation: Option<Relation>,
    /// Whether one has no edge.
    is_everywhere: bool,
    /// The greatest range of the others.
    pub(super) outer: i64,
    /// The greatest [`measure`] that is within their least range, and the least that is past their greatest.
    edges: [u64; 2],
}

/// A number that rises with the distance between two places, and takes no root.
#[cfg_attr(not(feature = "small"), inline(always))]
fn measure(metric: Metric, a: i64, b: i64) -> u64 {
    (if metric == Metric::Euclidean { math::squared_distance(a, b) } else { math::distance(metric, a, b) }) as u64
}

impl Rings {
    pub const NONE: Self = Self { relation: None, is_everywhere: false, outer: -1, edges: [i64::MAX as u64, 0] };

    pub fn with(mut self, metric: Metric, relation: Relation, area: Option<Area>) -> Self {
        self.relation = Some(if self.relation.is_none_or(|own| own == relation) { relation } else { Relation::Any });
        match area.map(|area| area.within) {
            None | Some(math::FAR..) => self.is_everywhere = true,
            Some(..0) => {}
            Some(within) => {
                let past = (within as u64 + 1)
                    .saturating_pow(if metric == Metric::Euclidean { 2 } else { 1 })
                    .min(i64::MAX as u64);
                (self.outer, self.edges) =
                    (self.outer.max(within), [self.edges[0].min(past - 1), self.edges[1].max(past)]);
            }
        }
        self
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn area(&self, around: i64) -> Option<Area> {
        (!self.is_everywhere).then_some(Area { around, within: self.outer })
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn relates(&self, source: &Header, unit: &Header) -> bool {
        self.relation.is_some_and(|relation| relation.holds(source.side, unit.side))
    }

    /// Whether an edge may lie between the distances of two places from a third.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn is_crossed(&self, metric: Metric, fixed: i64, [from, to]: [i64; 2]) -> bool {
        let (before, after) = (measure(metric, fixed, from), measure(metric, fixed, to));
        // Two signs make one branch, which is seldom taken. Each by itself would be a toss-up.
        (self.edges[0].wrapping_sub(before.max(after)) & before.min(after).wrapping_sub(self.edges[1])) >> 63 != 0
    }
}
