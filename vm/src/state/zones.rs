//! The things that a unit owns.

use crate::types::Slot;

/// A unit's lists of things, each after its number: [`LOOSE`], or one more than a zone's index. None is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Zones(Vec<(u16, Vec<Slot>)>);

/// The list of the things that are in no zone.
pub(crate) const LOOSE: u16 = 0;

/// A change to one of the lists: at an index, a thing is inserted or else the one there is removed.
#[derive(Clone, Copy)]
pub(crate) struct Splice {
    pub list: u16,
    pub at: usize,
    pub thing: Option<Slot>,
}

impl Zones {
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        if !(self.0.is_empty() && other.0.is_empty()) {
            self.0.resize_with(other.0.len(), Default::default);
            for (own, other) in self.0.iter_mut().zip(&other.0) {
                own.0 = other.0;
                own.1.clone_from(&other.1);
            }
        }
    }

    pub fn list(&self, list: u16) -> &[Slot] {
        self.0.binary_search_by_key(&list, |own| own.0).map_or(&[], |at| &self.0[at].1)
    }

    /// In the order of their numbers.
    pub fn lists(&self) -> impl DoubleEndedIterator<Item = (u16, &[Slot])> + ExactSizeIterator {
        self.0.iter().map(|(list, things)| (*list, &things[..]))
    }

    /// Adds a list that isn't empty, and whose number is above those of the others.
    pub fn push(&mut self, list: u16, things: Vec<Slot>) {
        self.0.push((list, things));
    }

    /// Gives the splice that undoes it.
    pub fn splice(&mut self, Splice { list, at, thing }: Splice) -> Splice {
        let index = self.0.binary_search_by_key(&list, |own| own.0).unwrap_or_else(|index| {
            self.0.insert(index, (list, Vec::new()));
            index
        });
        let things = &mut self.0[index].1;
        let removed = thing.is_none().then(|| things.remove(at));
        thing.inspect(|&thing| things.insert(at, thing));
        if things.is_empty() {
            self.0.remove(index);
        }
        Splice { list, at, thing: removed }
    }
}
