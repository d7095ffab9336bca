//! Finding the auras that concern a unit, and those that its step does.

use super::{Area, Header, Reach, Selection, Slot, State, Store, rings::Rings};
use crate::format::{Metric, Relation};
use crate::{link::Hooks, link::cost, math};

impl State {
    /// See [`Store::visit_sources`].
    pub(super) fn sources_for(&self, metric: Metric, unit: &Header, mut visit: impl FnMut(Slot)) -> i64 {
        let looks = self.reaches.visit_at(unit.place, |source, reach| {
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
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn crossings(&mut self, metric: Metric, unit: Slot, from: i64, mut mark_dirty: impl FnMut(Slot)) -> i64 {
        let header = *self.header(unit);
        let (places, mut is_dirty) = ([from, header.place], false);
        let mut work = 0;
        for grid in self.reaches.grids(from) {
            for (place, seen) in [(from, None), (header.place, Some(from))] {
                let list = self.reaches.near(grid, place, seen);
                work += cost::LOOK * list.len() as i64;
                for (source, reach) in list {
                    let own = self.header(*source);
                    match &reach.rings {
                        Some(rings) if !rings.is_crossed(metric, own.place, places) => {}
                        Some(rings) => is_dirty |= *source != unit && rings.relates(own, &header),
                        None => is_dirty |= reach.contains(from) || reach.contains(header.place),
                    }
                }
            }
        }
        // One that has lost its auras has been marked dirty for that.
        if header.hooks.any(Hooks::AURAS)
            && !is_dirty
            && let Some(reach) = self.reaches.of(unit)
        {
            let step = math::distance(Metric::Chebyshev, from, header.place);
            match reach.rings {
                Some(Rings { outer: ..0, .. }) => {}
                Some(rings) if step <= rings.outer && rings.outer + step < math::FAR => {
                    work += self.carry_rings(metric, (unit, rings), (from, step), &mut mark_dirty);
                }
                _ => is_dirty = true,
            }
        }
        if is_dirty {
            mark_dirty(unit);
        }
        work
    }

    /// Moves a source's reach, and marks dirty the units that its edges have passed over.
    #[inline(never)]
    fn carry_rings(
        &mut self,
        metric: Metric,
        (source, rings): (Slot, Rings),
        (from, step): (i64, i64),
        mut mark_dirty: impl FnMut(Slot),
    ) -> i64 {
        let own = *self.header(source);
        self.set_reach(source, Some(Reach::of_rings(rings, own.place)));
        self.expect_query(true);
        let area = Some(Area { around: own.place, within: rings.outer + step });
        let selection = Selection { relation: rings.relation.unwrap_or(Relation::Any), side: own.side, area };
        self.visit_units(
            selection,
            #[cfg_attr(not(feature = "small"), inline(always))]
            |unit| {
                let header = self.header(unit);
                let is_crossed = rings.is_crossed(metric, header.place, [from, own.place]);
                if is_crossed && unit != source && header.is_alive() && rings.relates(&own, header) {
                    mark_dirty(unit);
                }
            },
        )
    }
}
