//! The ways in which a copy of a status ends.

use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Expiry,
    Removal,
}

impl<'c> Reference<'c> {
    /// Ends a copy, unless it has ended already. Its holder may be dead.
    pub(super) fn end_copy(
        &mut self,
        unit: Id,
        serial: u64,
        ending: Ending,
        killer: Option<Id>,
        scope: &Scope,
    ) -> Flow {
        let Some(held) = self.copy(unit, serial) else { return Ok(()) };
        self.change(unit, killer, scope, |world| {
            world.drop_copy(unit, &held);
            world.settle_fully(unit, scope)?;
            held.cast.iter().try_for_each(|cast| world.resolve(cast, ending))?;
            if ending == Ending::Expiry {
                world.fire_copy(unit, &held, When::Expired)?;
            }
            if world.is_alive(unit) {
                return world.fire_copy(unit, &held, When::Removed);
            }
            world.cover("copy-ends-on-the-dead");
            Ok(())
        })
    }

    pub(super) fn drop_copy(&mut self, unit: Id, held: &Rc<Held<'c>>) {
        self.unit(unit).copies.retain(|other| other.serial != held.serial);
        self.log("Removed", &[Some(unit), self.present(held.source)], &[held.status as i64]);
    }

    /// Whether `remove` and `take` can reach a copy now.
    fn can_lose(&mut self, unit: Id, held: &Held<'_>) -> bool {
        if self.of_auras[held.status] {
            self.cover("aura-passed-by");
        }
        self.is_alive(unit) && !self.of_auras[held.status]
    }

    pub(super) fn remove(&mut self, unit: Id, tag: Tag, from: Option<Option<Id>>, scope: &Scope) -> Flow {
        for status in 0..self.catalog.statuses.len() {
            for held in self.copies_from(unit, status, from) {
                if self.status_tags(status).contains(&tag) && self.can_lose(unit, &held) {
                    self.cover(if from.is_some() { "remove-by" } else { "remove-a-copy" });
                    self.end_copy(unit, held.serial, Ending::Removal, None, scope)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn dismiss(&mut self, scope: &Scope) -> Flow {
        let (Some(unit), Some((serial, _))) = (self.present(scope.holder), scope.copy) else { return Ok(()) };
        if self.copy(unit, serial).is_none_or(|held| self.of_auras[held.status]) {
            return Ok(());
        }
        self.cover("dismiss");
        self.end_copy(unit, serial, Ending::Removal, None, scope)
    }

    pub(super) fn take_stacks(&mut self, unit: Id, status: usize, mut stacks: i64, scope: &Scope) -> Flow {
        for serial in self.copies_from(unit, status, None).iter().map(|held| held.serial) {
            let Some(held) = self.copy(unit, serial).filter(|held| stacks > 0 && self.can_lose(unit, held)) else {
                continue;
            };
            let killer = self.present(scope.holder);
            if held.stacks <= stacks {
                self.cover("take-the-last-stack");
                self.end_copy(unit, serial, Ending::Removal, killer, scope)?;
            } else {
                self.cover("take-some-stacks");
                self.change(unit, killer, scope, |world| {
                    world.copy_mut(unit, serial).stacks -= stacks;
                    Ok(())
                })?;
            }
            stacks -= held.stacks;
        }
        Ok(())
    }

    /// Expires the chosen copies of those of these units that hold one now, a status at a time.
    pub(super) fn expire_among(
        &mut self,
        mut holders: Vec<Id>,
        is_chosen: impl Fn(Id, &Held<'c>) -> bool,
        cover: impl Fn(&mut Self, &Held<'c>),
        scope: &Scope,
    ) -> Flow {
        holders.retain(|&holder| self.state.units[holder].copies.iter().any(|held| is_chosen(holder, held)));
        for holder in holders {
            for status in 0..self.catalog.statuses.len() {
                for held in self.copies_where(holder, |held| held.status == status && is_chosen(holder, held)) {
                    if self.present(Some(holder)).and(self.copy(holder, held.serial)).is_some() {
                        cover(self, &held);
                        self.end_copy(holder, held.serial, Ending::Expiry, None, scope)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Expires the copies that wait for a turn of a unit that has died or gone.
    pub(super) fn expire_with_source(&mut self, source: Id, scope: &Scope) -> Flow {
        self.root.lost_sources.push_back(source);
        if self.root.lost_sources.len() > 1 {
            return Ok(());
        }
        while let Some(&source) = self.root.lost_sources.front() {
            let statuses = &self.catalog.statuses;
            let waits = |_, held: &Held<'_>| {
                held.source == Some(source)
                    && matches!(statuses[held.status].lasts, Lasts::Until { of_source: true, .. })
            };
            self.expire_among(self.units(), waits, |world, _| world.cover("expiry-with-its-source"), scope)?;
            self.root.lost_sources.pop_front();
        }
        Ok(())
    }
}
