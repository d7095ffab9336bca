//! Sets of tags, abilities or pools.

/// The positions of a word's set bits, rising.
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest)
    })
}

/// A set of ids. Those below 64, which in most games are all of them, are a bit each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IdSet {
    low: u64,
    /// Sorted, and shared so that an event with many tags takes no more memory.
    high: Option<std::sync::Arc<[u16]>>,
}

impl IdSet {
    pub(crate) fn new(ids: impl IntoIterator<Item = u16>) -> Self {
        let (low, mut high): (Vec<u16>, Vec<u16>) = ids.into_iter().partition(|&id| id < 64);
        high.sort_unstable();
        high.dedup();
        Self { low: low.iter().fold(0, |bits, id| bits | 1 << id), high: (!high.is_empty()).then(|| high.into()) }
    }

    /// In rising order.
    #[inline]
    pub(crate) fn ids(&self) -> impl Iterator<Item = u16> + '_ {
        set_bits(self.low).map(|id| id as u16).chain(self.high.as_deref().into_iter().flatten().copied())
    }

    #[inline]
    pub(crate) fn contains(&self, id: u16) -> bool {
        if id < 64 { self.low >> id & 1 != 0 } else { self.search(id) }
    }

    #[cold]
    fn search(&self, id: u16) -> bool {
        self.high.as_ref().is_some_and(|high| high.binary_search(&id).is_ok())
    }

    /// Whether a rule that is narrowed to this tag, or isn't narrowed, answers an event with these tags.
    #[inline]
    pub(crate) fn admits(&self, tag: Option<u16>) -> bool {
        tag.is_none_or(|tag| self.contains(tag))
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.low & other.low != 0 || self.high.as_deref().into_iter().flatten().any(|&id| other.search(id))
    }
}

/// An index into a program's sets of tags. Those past them are the sets of the script or the call that is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TagsId(pub(crate) u32);

impl TagsId {
    /// The empty set, which sorts first.
    pub const NONE: Self = Self(0);
}
