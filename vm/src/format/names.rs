//! Finding things by name.

use super::catalog::Catalog;
use crate::{Kind, hashing::absorb, hashing::absorb_bytes};

pub(crate) fn count(catalog: &Catalog, kind: Kind) -> usize {
    match kind {
        Kind::Stat => catalog.stats.len(),
        Kind::Pool => catalog.pools.len(),
        Kind::Link => catalog.links.len(),
        Kind::Tag => catalog.tag_count(),
        Kind::Status => catalog.statuses.len(),
        Kind::Fact => catalog.facts.len(),
        Kind::Ability => catalog.abilities.len(),
        Kind::Archetype => catalog.archetypes.len(),
        Kind::Band => catalog.bands.len(),
        Kind::Event => catalog.events.len(),
        Kind::Zone => catalog.zones.len(),
        Kind::Question => catalog.questions.len(),
    }
}

pub(crate) fn name(catalog: &Catalog, kind: Kind, index: u16) -> &str {
    let at = usize::from(index);
    match kind {
        Kind::Stat => &catalog.stats[at].name,
        Kind::Pool => &catalog.pools[at].name,
        Kind::Link => &catalog.links[at],
        Kind::Tag => catalog.tag_name(index),
        Kind::Status => &catalog.statuses[at].name,
        Kind::Fact => &catalog.facts[at],
        Kind::Ability => &catalog.abilities[at].name,
        Kind::Archetype => &catalog.archetypes[at].name,
        Kind::Band => &catalog.bands[at],
        Kind::Event => &catalog.events[at].name,
        Kind::Zone => &catalog.zones[at].name,
        Kind::Question => &catalog.questions[at],
    }
}

/// For each kind, its indexes in the order of their names.
pub(crate) struct Names([Vec<u16>; Kind::ALL.len()]);

impl Names {
    pub(crate) fn new(catalog: &Catalog) -> Result<Self, String> {
        let sorted = Kind::ALL.map(|kind| {
            let mut indexes: Vec<u16> = (0..count(catalog, kind) as u16).collect();
            indexes.sort_unstable_by_key(|&index| name(catalog, kind, index));
            indexes
        });
        for (kind, indexes) in Kind::ALL.into_iter().zip(&sorted) {
            let names = indexes.iter().map(|&index| name(catalog, kind, index));
            if let Some((twice, _)) = names.clone().zip(names.skip(1)).find(|(a, b)| a == b) {
                return Err(format!("more than one {kind} is named {twice:?}"));
            }
        }
        Ok(Self(sorted))
    }

    pub fn count(&self, kind: Kind) -> u16 {
        self.0[kind as usize].len() as u16
    }

    pub fn find(&self, catalog: &Catalog, kind: Kind, wanted: &str) -> Option<u16> {
        let indexes = &self.0[kind as usize];
        indexes.binary_search_by_key(&wanted, |&index| name(catalog, kind, index)).ok().map(|at| indexes[at])
    }
}

/// A hash of the names of these kinds, in order. Events, zones and questions count only if there are any, so that a
/// catalog without them keeps its ids.
pub(crate) fn hash(catalog: &Catalog, kinds: &[Kind]) -> u64 {
    kinds.iter().filter(|&&kind| (kind as u8) < Kind::Event as u8 || count(catalog, kind) > 0).fold(0, |hash, &kind| {
        let count = count(catalog, kind) as u16;
        (0..count).fold(absorb(hash, count.into()), |hash, at| absorb_bytes(hash, name(catalog, kind, at).as_bytes()))
    })
}
