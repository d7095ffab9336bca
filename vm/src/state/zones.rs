//! The things that a unit owns.

use crate::types::Slot;

/// A unit's lists of things, each after its number: [`LOOSE`], or one more than a zone's index.
#[derive(Clone, Debug, Default, Eq)]
pub(crate) struct Zones(Vec<(u32, Vec<Slot>)>);

/// The number of an empty list that is kept for its memory, so that a hand can be emptied and dealt with no allocation.
const SPARE: u32 = u32::MAX;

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
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn copy_from(&mut self, other: &Self) {
        if !(self.0.is_empty() && other.0.is_empty()) {
            self.0.resize_with(other.0.len().max(self.0.len()), Default::default);
            for (at, own) in self.0.iter_mut().enumerate() {
                let (list, things) = other.0.get(at).map_or((SPARE, &[][..]), |other| (other.0, &other.1));
                own.0 = list;
                things.clone_into(&mut own.1);
            }
        }
    }

    fn find(&self, list: u32) -> usize {
        self.0.partition_point(|own| own.0 < list)
    }

    pub fn list(&self, list: u16) -> &[Slot] {
        self.0.get(self.find(list.into())).filter(|own| own.0 == list.into()).map_or(&[], |own| &own.1)
    }

    /// Those that aren't empty, in the order of their numbers.
    pub fn lists(&self) -> impl DoubleEndedIterator<Item = (u16, &[Slot])> + ExactSizeIterator {
        self.0[..self.find(SPARE)].iter().map(|(list, things)| (*list as u16, &things[..]))
    }

    /// Adds a list that isn't empty, and whose number is above those of the others.
    pub fn push(&mut self, list: u16, things: Vec<Slot>) {
        self.0.insert(self.find(SPARE), (list.into(), things));
    }

    /// Gives the splice that undoes it.
    pub fn splice(&mut self, Splice { list, at, thing }: Splice) -> Splice {
        let index = self.find(list.into());
        if self.0.get(index).is_none_or(|own| own.0 != list.into()) {
            let spare = self.0.pop_if(|own| own.0 == SPARE).unwrap_or_default();
            self.0.insert(index, (list.into(), spare.1));
        }
        let things = &mut self.0[index].1;
        let removed = thing.is_none().then(|| things.remove(at));
        thing.inspect(|&thing| things.insert(at, thing));
        if things.is_empty() {
            self.0[index].0 = SPARE;
            self.0[index..].rotate_left(1);
        }
        Splice { list, at, thing: removed }
    }
}

impl PartialEq for Zones {
    fn eq(&self, other: &Self) -> bool {
        self.lists().eq(other.lists())
    }
}
