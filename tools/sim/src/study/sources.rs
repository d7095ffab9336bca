//! Putting what happens down to abilities and statuses.

use ledger_vm::{AbilityId, Event, Id, Tags, Value, World, format::Catalog};

use super::tally::SourceTally;
use crate::battle::Watch;

/// Finds a source in a tally: the abilities, then the statuses, and then all the rest.
#[derive(Clone, Copy)]
pub(super) struct SourceIndex {
    abilities: usize,
    /// Statuses' names are the tags after the declared ones.
    tags: usize,
    other: usize,
}

impl SourceIndex {
    pub fn new(catalog: &Catalog) -> Self {
        let abilities = catalog.abilities.len();
        Self { abilities, tags: catalog.tags.len(), other: abilities + catalog.statuses.len() }
    }

    #[inline(always)]
    pub fn of(self, ability: Option<AbilityId>, status: impl FnOnce() -> Option<usize>) -> usize {
        ability.map(AbilityId::index).or_else(|| Some(self.abilities + status()?)).unwrap_or(self.other)
    }

    #[inline(always)]
    pub fn of_damage(self, ability: Option<AbilityId>, tags: &Tags) -> usize {
        self.of(ability, || tags.iter().find_map(|tag| tag.index().checked_sub(self.tags)))
    }
}

/// Counts what each ability and status does.
pub(super) struct Sources<'t> {
    pub all: &'t mut [SourceTally],
    pub of: SourceIndex,
}

impl Sources<'_> {
    #[inline(always)]
    pub fn count(&mut self, events: impl Iterator<Item = Event>) {
        let (sources, mut latest_blow) = (&mut *self.all, None);
        for event in events {
            match event {
                Event::Ordered { ability, .. } => sources[ability.index()].uses += 1,
                Event::Entered { band, ability: Some(ability), .. } => sources[ability.index()].enter(band.index(), 1),
                Event::Damaged { victim, amount, tags, ability, .. } => {
                    let source = self.of.of_damage(ability, &tags);
                    sources[source].damage += u128::from(amount.raw() as u64);
                    latest_blow = Some((victim, source));
                }
                Event::Died { unit, ability, .. } => {
                    let blow = latest_blow.take().filter(|&(victim, _)| victim == unit).map(|(_, source)| source);
                    sources[ability.map(AbilityId::index).or(blow).unwrap_or(self.of.other)].kills += 1;
                }
                _ => {}
            }
        }
    }

    #[inline(never)]
    fn drain(&mut self, world: &mut World) {
        self.count(world.drain_events());
    }
}

impl Watch for Sources<'_> {
    #[inline(always)]
    fn moved(&mut self, _: u32, world: &mut World, _: &[Value]) {
        if world.has_events() {
            self.drain(world);
        }
    }
}
