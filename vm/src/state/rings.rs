//! Which auras a step concerns. Most read no place, so only those whose edge it crosses have to be judged again.

use super::{Area, Header, Reach, Selection, Slot, State, Store};
use crate::format::{Metric, Relation};
use crate::{link::cost, math};

/// The edges of a source's auras, if their ranges are constant and they read no place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rings {
    /// Holds of every unit that any of them may pick.
    relation: Option<Relation>,
    /// Whether one has no edge.
    is_everywhere: bool,
    /// The greatest range of the others.
    outer: i64,
    /// The greatest [`measure`] that is within their least range, and the least that is past their greatest.
    edges: [u64; 2],
}

/// A number that rises with the distance between two places, and takes no root.
#[inline(always)]
fn measure(metric: Metric, a: i64, b: i64) -> u64 {
    let square = |along: i64| along.unsigned_abs() * along.unsigned_abs();
    match metric {
        Metric::Euclidean => square(i64::from(a as i32) - i64::from(b as i32)) + square((a >> 32) - (b >> 32)),
        _ => math::distance(metric, a, b) as u64,
    }
}

impl Rings {
    pub const NONE: Self = Self { relation: None, is_everywhere: false, outer: -1, edges: [u64::MAX, 0] };

    pub fn with(mut self, metric: Metric, relation: Relation, area: Option<Area>) -> Self {
        self.relation = Some(if self.relation.is_none_or(|own| own == relation) { relation } else { Relation::Any });
        match area.map(|area| area.within) {
            None | Some(math::FAR..) => self.is_everywhere = true,
            Some(..0) => {}
            Some(within) => {
                let past = (within as u64 + 1).saturating_pow(if metric == Metric::Euclidean { 2 } else { 1 });
                (self.outer, self.edges) =
                    (self.outer.max(within), [self.edges[0].min(past - 1), self.edges[1].max(past)]);
            }
        }
        self
    }

    #[inline(always)]
    pub(super) fn area(&self, around: i64) -> Option<Area> {
        (!self.is_everywhere).then_some(Area { around, within: self.outer })
    }

    #[inline(always)]
    fn relates(&self, source: &Header, unit: &Header) -> bool {
        self.relation.is_some_and(|relation| relation.holds(source.side, unit.side))
    }

    /// Whether an edge may lie between the distances of two places from a third.
    #[inline(always)]
    fn is_crossed(&self, metric: Metric, fixed: i64, [from, to]: [i64; 2]) -> bool {
        let (before, after) = (measure(metric, fixed, from), measure(metric, fixed, to));
        (before.max(after) > self.edges[0]) & (before.min(after) < self.edges[1])
    }
}

impl State {
    /// See [`Store::visit_sources`].
    pub(super) fn sources_for(&self, metric: Metric, unit: &Header, mut visit: impl FnMut(Slot)) -> i64 {
        let looks = self.reaches.visit_at([unit.place; 2], |source, reach| {
            let own = self.header(source);
            let picks = |rings: Rings| {
                rings.relates(own, unit) && rings.area(own.place).is_none_or(|area| area.contains(metric, unit.place))
            };
            if reach.rings.map_or(reach.contains(unit.place), picks) {
                visit(source);
            }
        });
        cost::LOOK * looks as i64
    }

    /// See [`Store::follow_step`].
    #[inline(always)]
    pub(super) fn crossings(&mut self, metric: Metric, unit: Slot, from: i64, mut stir: impl FnMut(Slot)) -> i64 {
        let header = *self.header(unit);
        let (places, mut is_stirred) = ([from, header.place], false);
        let looks = self.reaches.visit_at(places, |source, reach| {
            let own = self.header(source);
            match &reach.rings {
                Some(rings) if !rings.is_crossed(metric, own.place, places) => {}
                Some(rings) => is_stirred |= source != unit && rings.relates(own, &header),
                None => is_stirred |= reach.contains(from) || reach.contains(header.place),
            }
        });
        let mut work = cost::LOOK * looks as i64;
        if let Some(reach) = self.reaches.of(unit).filter(|_| !is_stirred) {
            let step = math::distance(Metric::Chebyshev, from, header.place);
            match reach.rings {
                Some(Rings { outer: ..0, .. }) => {}
                Some(rings) if step <= rings.outer && rings.outer + step < math::FAR => {
                    work += self.carry_rings(metric, (unit, rings), (from, step), &mut stir);
                }
                _ => is_stirred = true,
            }
        }
        if is_stirred {
            stir(unit);
        }
        work
    }

    /// Moves a source's reach, and stirs the units that its edges have passed over.
    #[inline(never)]
    fn carry_rings(
        &mut self,
        metric: Metric,
        (source, rings): (Slot, Rings),
        (from, step): (i64, i64),
        mut stir: impl FnMut(Slot),
    ) -> i64 {
        let own = *self.header(source);
        self.set_reach(source, Some(Reach::of_rings(rings, own.place)));
        self.expect_query(true);
        let area = Some(Area { around: own.place, within: rings.outer + step });
        let selection = Selection { relation: rings.relation.unwrap_or(Relation::Any), side: own.side, area };
        self.visit_units(selection, |unit| {
            let header = self.header(unit);
            let is_crossed = rings.is_crossed(metric, header.place, [from, own.place]);
            if is_crossed && unit != source && header.is_alive() && rings.relates(&own, header) {
                stir(unit);
            }
        })
    }
}
