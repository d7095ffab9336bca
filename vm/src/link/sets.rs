//! Sets of tags, abilities or pools.

/// A set of ids. Those below 64, which in most games are all of them, are a bit each.
#[derive(Clone, Debug, Default)]
pub struct IdSet {
    low: u64,
    sorted: Box<[u16]>,
}

impl IdSet {
    pub fn new(ids: impl IntoIterator<Item = u16>) -> Self {
        let mut sorted: Vec<u16> = ids.into_iter().collect();
        sorted.sort_unstable();
        sorted.dedup();
        let low = sorted.iter().fold(0, |bits, &id| bits | 1u64.checked_shl(id.into()).unwrap_or(0));
        Self { low, sorted: sorted.into() }
    }

    /// In rising order.
    #[inline(always)]
    pub fn ids(&self) -> &[u16] {
        &self.sorted
    }

    #[inline(always)]
    pub fn contains(&self, id: u16) -> bool {
        if id < 64 { self.low >> id & 1 != 0 } else { self.search(id) }
    }

    #[inline(never)]
    fn search(&self, id: u16) -> bool {
        self.sorted.binary_search(&id).is_ok()
    }

    /// Whether a rule that is narrowed to this tag, or isn't narrowed, answers an event with these tags.
    #[inline(always)]
    pub fn admits(&self, tag: Option<u16>) -> bool {
        tag.is_none_or(|tag| self.contains(tag))
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.low & other.low != 0 || self.sorted.iter().rev().take_while(|&&id| id >= 64).any(|&id| other.search(id))
    }
}

/// An index into a program's sets of tags. Those past them are the sets of the script or the call that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagsId(pub u32);

impl TagsId {
    /// The empty set, which sorts first.
    pub const NONE: Self = Self(0);
}
