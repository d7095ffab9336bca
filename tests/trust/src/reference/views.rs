//! What the game sees of the world.

use super::*;
use crate::script::{CopyView, StatusView, UnitView, WaitingView};

impl Reference<'_> {
    pub(super) fn see_new_units(&mut self) {
        let latest = self.seen_by_kind.iter().filter_map(|seen| seen.last().copied()).max();
        for unit in self.things_last().into_iter().filter(|&unit| Some(unit) > latest) {
            self.seen.push(unit);
            self.seen_by_kind[usize::from(self.is_thing(unit))].push(unit);
        }
    }

    /// The order in which a game lists them.
    fn things_last(&self) -> Vec<Id> {
        let mut units = self.units();
        units.sort_by_key(|&unit| self.is_thing(unit));
        units
    }

    pub(super) fn as_seen(&self, unit: Option<Id>) -> Option<Seen> {
        self.present(unit).and_then(|unit| self.seen.iter().position(|&it| it == unit))
    }

    pub fn views(&mut self) -> Vec<UnitView> {
        let coverage = std::mem::take(&mut self.coverage);
        let views = self.things_last().into_iter().map(|unit| self.view(unit)).collect();
        self.coverage = coverage;
        views
    }

    pub(super) fn view(&mut self, id: Id) -> UnitView {
        let (catalog, unit) = (self.catalog, self.unit(id).clone());
        let abilities = 0..catalog.abilities.len();
        UnitView {
            unit: self.as_seen(Some(id)).expect("every unit has been seen"),
            archetype: unit.archetype,
            alive: !unit.dead,
            links: (0..catalog.links).map(|link| self.as_seen(self.link(id, link))).collect(),
            owner: self.as_seen(unit.owner),
            zones: unit
                .zones
                .iter()
                .map(|things| things.iter().filter_map(|&thing| self.as_seen(Some(thing))).collect())
                .collect(),
            place: unit.place,
            statuses: unit.copies.chunk_by(|a, b| a.status == b.status).map(|all| self.status_view(id, all)).collect(),
            copies: unit.copies.iter().map(|held| self.copy_view(id, held)).collect(),
            waiting: self.waiting_views(id),
            cooldowns: abilities.clone().map(|it| self.left(unit.cooldowns.get(&it).copied())).collect(),
            granted: abilities.filter(|&ability| !self.grants(id, ability).is_empty()).collect(),
            bases: unit.bases,
            pools: unit.pools,
            stats: (0..catalog.stats.len()).map(|stat| self.stat(id, stat)).collect(),
            maxes: (0..catalog.pools.len()).map(|pool| self.pool_max(id, pool)).collect(),
        }
    }

    fn status_view(&self, unit: Id, copies: &[Rc<Held<'_>>]) -> StatusView {
        let status = copies[0].status;
        let part = |part| self.part(Some(unit), status, None, part);
        let lefts: Option<Vec<_>> = copies.iter().map(|held| self.left(held.ends)).collect();
        StatusView {
            status,
            stacks: part(Part::Stacks).number() / ONE,
            power: part(Part::Power).number(),
            source: self.as_seen(copies.iter().find(|held| self.is_in_force(unit, held)).and_then(|held| held.source)),
            left: lefts.and_then(|lefts| lefts.into_iter().map(|left| left.as_read(self.catalog.rate)).max()),
        }
    }

    fn copy_view(&self, unit: Id, held: &Held<'_>) -> CopyView {
        CopyView {
            status: held.status,
            stacks: held.stacks,
            power: held.power(),
            source: self.as_seen(held.source),
            left: self.left(held.ends),
            is_in_force: self.is_in_force(unit, held),
            values: held.values[1..].iter().map(|it| it.1.map(|unit| self.as_seen(Some(unit)))).collect(),
        }
    }

    fn waiting_views(&self, unit: Id) -> Vec<WaitingView> {
        let timed = self.state.waiting.iter().filter(|it| it.scope.holder == Some(unit)).map(|it| (Some(it.due), None));
        let casts = self.state.units[unit].copies.iter().filter(|held| held.cast.is_some());
        let all = timed.chain(casts.map(|held| (held.ends, Some(held.status))));
        let mut views: Vec<_> = all.map(|(due, status)| WaitingView { left: self.left(due), status }).collect();
        views.sort();
        views
    }
}
