//! Things, their owners and their zones.

use super::*;

/// A thing's time in one zone, from when it was last put there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stay {
    pub thing: Id,
    pub zone: usize,
    pub serial: u64,
    pub since: i64,
}

impl Reference<'_> {
    pub(super) fn is_thing(&self, unit: Id) -> bool {
        self.catalog.archetypes[self.state.units[unit].archetype].is_thing
    }

    /// A unit, and then each owner above it.
    fn chain(&self, unit: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(unit), |&unit| self.state.units[unit].owner)
    }

    /// A unit's bearer, or else itself.
    pub(super) fn bearer(&self, unit: Id) -> Id {
        self.chain(unit).find(|&own| !self.is_thing(own)).unwrap_or(unit)
    }

    /// Whom a block's damage and statuses come from.
    pub(super) fn origin(&mut self, scope: &Scope) -> Option<Id> {
        let origin = self.present(scope.holder).map(|holder| self.bearer(holder));
        if origin != self.present(scope.holder) {
            self.cover("from-the-bearer");
        }
        origin
    }

    pub(super) fn link(&self, unit: Id, link: usize) -> Option<Id> {
        let unit = if Some(link) == self.catalog.allegiance { self.bearer(unit) } else { unit };
        self.present(self.state.units[unit].links[link])
    }

    /// A thing has no side of its own, and is nobody's.
    pub(super) fn set_link(&mut self, unit: Id, link: usize, to: Option<Id>) {
        let is_barred = |to: &Id| Some(link) == self.catalog.allegiance && (self.is_thing(unit) || self.is_thing(*to));
        self.state.units[unit].links[link] = to.filter(|to| !is_barred(to));
    }

    pub(super) fn set_owner(&mut self, thing: Id, owner: Option<Id>, scope: &Scope) -> Flow {
        let is_there = self.unit(thing).owner == owner && self.unit(thing).stay.is_none();
        if is_there { Ok(()) } else { self.put(thing, owner, None, scope) }
    }

    /// Gives a thing an owner, and perhaps a zone of that with whether it goes first.
    pub(super) fn put(&mut self, thing: Id, owner: Option<Id>, zone: Option<(usize, bool)>, scope: &Scope) -> Flow {
        if !self.is_thing(thing) {
            return Ok(());
        } else if owner.is_some_and(|owner| self.chain(owner).any(|own| own == thing)) {
            self.cover("put-into-itself");
            return Ok(());
        }
        let (from, zones) = (self.unit(thing).owner, [zone.map(|it| it.0), self.unit(thing).stay.map(|it| it.zone)]);
        self.log("Put", &[Some(thing), owner, from], &zones.map(|zone| zone.map_or(-1, |zone| zone as i64)));
        self.take_out(thing);
        let left = self.settle_left(from.filter(|_| from != owner), scope)?;
        // That may have run `before died` blocks.
        if self.unit(thing).gone || self.unit(thing).owner.is_some() {
            return Ok(());
        }
        if let Some(owner) = self.present(owner).filter(|&owner| self.chain(owner).all(|own| own != thing)) {
            self.change(owner, None, scope, |world| {
                world.unit(thing).owner = Some(owner);
                zone.inspect(|&(zone, is_first)| world.put_in(thing, owner, zone, is_first));
                Ok(())
            })?;
        }
        if self.unit(thing).owner.is_some_and(|owner| !self.unit(owner).is_being_made) {
            self.start_lent_paces(thing)?;
        }
        left.map_or(Ok(()), |unit| self.fall_with_no_killer(unit, scope))
    }

    pub(super) fn start_lent_paces(&mut self, thing: Id) -> Flow {
        let Some(owner) = self.unit(thing).owner else { return Ok(()) };
        let mut rules = self.all_rules(owner, |_| true);
        rules.retain(|owned| owned.stay.is_some_and(|stay| stay.thing == thing));
        self.start_paces(rules)
    }

    fn put_in(&mut self, thing: Id, owner: Id, zone: usize, is_first: bool) {
        self.state.copies_made += 1;
        self.unit(thing).stay = Some(Stay { thing, zone, serial: self.state.copies_made, since: self.state.clock });
        let mut things = self.unit(owner).zones[zone].clone();
        things.insert(if is_first { 0 } else { things.len() }, thing);
        if !self.catalog.zones[zone] {
            things.sort_by_key(|&thing| (self.state.units[thing].archetype, thing));
        }
        self.unit(owner).zones[zone] = things;
    }

    fn take_out(&mut self, thing: Id) {
        if let (Some(owner), Some(stay)) = (self.unit(thing).owner.take(), self.unit(thing).stay.take()) {
            self.unit(owner).zones[stay.zone].retain(|&own| own != thing);
            self.root.even_dead_rules.entry(owner).and_modify(|rules| rules.retain(|owned| owned.stay != Some(stay)));
        }
    }

    /// Settles the owner that a thing has left. Gives it, if that has emptied its life pool.
    fn settle_left(&mut self, owner: Option<Id>, scope: &Scope) -> Flow<Option<Id>> {
        let Some((owner, life)) = owner.map(|owner| (owner, self.life(owner))) else { return Ok(None) };
        self.settle_fully(owner, scope)?;
        Ok(Some(owner).filter(|_| life != Some(0) && self.life(owner) == Some(0)))
    }

    /// Follows a change to a thing in its owner, whose modifiers may read it.
    pub(super) fn settle_owner(&mut self, thing: Id) {
        if let Some(owner) = self.unit(thing).owner {
            let pools = self.unit(owner).pools.clone();
            let had_life = self.life(owner) != Some(0);
            self.settle(owner);
            if pools != self.unit(owner).pools {
                self.cover("owner-follows-its-thing");
            }
            if had_life && self.life(owner) == Some(0) && !self.is_thing(owner) {
                self.root.emptied = Some(owner);
            }
        }
    }

    /// Settles a unit, and if it is a thing, checks the death of its bearer.
    pub(super) fn settle_fully(&mut self, unit: Id, scope: &Scope) -> Flow {
        self.settle(unit);
        self.root.emptied.take().map_or(Ok(()), |bearer| self.fall_with_no_killer(bearer, scope))
    }

    fn fall_with_no_killer(&mut self, unit: Id, scope: &Scope) -> Flow {
        if self.is_alive(unit) && self.falls(unit, None, None, scope)? {
            self.announce_death(unit, None, scope)
        } else {
            Ok(())
        }
    }

    pub(super) fn unmake(&mut self, unit: Id, scope: &Scope) -> Flow {
        let owner = self.unit(unit).owner;
        self.take_out(unit);
        let left = self.settle_left(owner, scope)?;
        self.unmake_with_zones(unit, scope)?;
        left.map_or(Ok(()), |unit| self.fall_with_no_killer(unit, scope))
    }

    /// A `before died` block may have given a thing an owner while it was being unmade.
    fn disown(&mut self, thing: Id, scope: &Scope) -> Flow {
        while let Some(owner) = self.unit(thing).owner {
            self.take_out(thing);
            self.settle_left(Some(owner), scope)?.map_or(Ok(()), |unit| self.fall_with_no_killer(unit, scope))?;
        }
        Ok(())
    }

    fn unmake_with_zones(&mut self, unit: Id, scope: &Scope) -> Flow {
        if self.unit(unit).gone {
            return Ok(());
        }
        self.disown(unit, scope)?;
        let mut loose = self.units();
        loose.retain(|&thing| self.unit(thing).owner == Some(unit) && self.unit(thing).stay.is_none());
        loose.sort_by_key(|&thing| (self.state.units[thing].archetype, thing));
        for thing in loose.into_iter().rev() {
            self.cover("left-without-an-owner");
            self.set_owner(thing, None, scope)?;
            self.disown(unit, scope)?;
        }
        let held = self.unit(unit).zones.concat();
        held.iter().for_each(|&thing| self.take_out(thing));
        self.log("Unmade", &[Some(unit)], &[]);
        self.unit(unit).gone = true;
        self.root.unmade += 1;
        self.state.waiting.retain(|it| it.scope.holder != Some(unit));
        self.expire_with_source(unit, scope)?;
        held.into_iter().try_for_each(|thing| {
            self.cover("unmade-with-its-owner");
            self.unmake_with_zones(thing, scope)
        })
    }
}
