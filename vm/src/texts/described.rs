//! Finding a declaration's title, text and notes, among those that it inherits too.

use crate::format::{Catalog, Declaration, Description};
use crate::{AbilityId, ArchetypeId, Bundle, Error, Id, Kind, Number, StatusId, hashing::QuickSet};

/// The id of what may have a `title`, a `text` and `note`s.
pub trait Described: Id {}

impl Described for AbilityId {}
impl Described for StatusId {}
impl Described for ArchetypeId {}

/// The value of a `note`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note<'a> {
    /// A string.
    Text(&'a str),
    /// A constant.
    Number(Number),
}

impl Bundle {
    /// Its `title`, or the one that it inherits.
    pub fn title(&self, id: impl Described) -> Result<Option<&str>, Error> {
        Ok(self.titled(id)?.map(|own| own.1))
    }

    /// The value of one of its `note`s.
    pub fn note(&self, id: impl Described, key: &str) -> Result<Option<Note<'_>>, Error> {
        Ok(self.notes(id)?.into_iter().find(|own| own.0 == key).map(|own| own.1))
    }

    /// Each of its `note`s after its key, in the order of the keys.
    pub fn notes(&self, id: impl Described) -> Result<Vec<(&str, Note<'_>)>, Error> {
        let catalog = &self.program.catalog;
        let written = lineage(catalog, self.declaration(id)?).flat_map(|index| &catalog.descriptions[index].notes);
        let mut notes = Vec::from_iter(
            written.map(|own| (&*own.key, own.text.as_deref().map_or(Note::Number(Number(own.number)), Note::Text))),
        );
        notes.sort_by_key(|own| own.0);
        notes.dedup_by_key(|own| own.0);
        Ok(notes)
    }

    /// Its title, after the declaration that has that line.
    pub(super) fn titled(&self, id: impl Described) -> Result<Option<(Declaration, &str)>, Error> {
        let catalog = &self.program.catalog;
        let mut descriptions = lineage(catalog, self.declaration(id)?).map(|index| &catalog.descriptions[index]);
        Ok(descriptions.find_map(|Description { owner, title, .. }| Some((*owner, &*title.as_ref()?.words))))
    }

    fn declaration<I: Described>(&self, id: I) -> Result<Declaration, Error> {
        self.program.index(id).map(match I::KIND {
            Kind::Ability => Declaration::Ability,
            Kind::Status => Declaration::Status,
            _ => Declaration::Archetype,
        })
    }
}

/// The index of the description whose text a declaration has.
pub(crate) fn find_text(catalog: &Catalog, owner: Declaration) -> Option<usize> {
    lineage(catalog, owner).find(|&index| catalog.descriptions[index].text.is_some())
}

/// The indexes of its own description and its ancestors', those that win first.
pub fn lineage(catalog: &Catalog, owner: Declaration) -> impl Iterator<Item = usize> {
    let (mut lineage, mut seen, mut waiting) = (Vec::new(), QuickSet::default(), vec![(owner, false)]);
    while let Some((next, has_parents_listed)) = waiting.pop() {
        match next {
            Declaration::Archetype(index) if !has_parents_listed => {
                if seen.insert(index) {
                    let parents = catalog.archetypes[usize::from(index)].parents.iter().rev();
                    waiting.push((next, true));
                    waiting.extend(parents.map(|&parent| (Declaration::Archetype(parent), false)));
                }
            }
            _ => lineage.push(next),
        }
    }
    lineage
        .into_iter()
        .rev()
        .filter_map(|owner| catalog.descriptions.binary_search_by_key(&owner, |own| own.owner).ok())
}
