//! Handles: names resolved once, and units.

use std::{fmt, num::NonZeroU64};

use Kind::*;

/// A unit's row in every column. A slot is used again only between roots, so a register can hold a bare slot.
pub(crate) type Slot = u32;

/// The kinds of things that have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the word of the language")]
pub enum Kind {
    Stat,
    Pool,
    Link,
    Tag,
    Status,
    Fact,
    Ability,
    Archetype,
    Band,
    Event,
    Zone,
    /// The name of a `choose`.
    Question,
}

impl Kind {
    pub(crate) const ALL: [Self; 12] =
        [Stat, Pool, Link, Tag, Status, Fact, Ability, Archetype, Band, Event, Zone, Question];
    /// Those under whose names a save holds something.
    pub(crate) const SAVED: [Self; 8] = [Stat, Pool, Link, Status, Fact, Ability, Archetype, Zone];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

pub(crate) mod sealed {
    pub trait Parts {
        fn new(stamp: u32, index: u16) -> Self;
        fn bits(self) -> u64;
    }
}

/// A name of a bundle, resolved. It is good for every bundle with the same names in the same order; any other gives
/// [`Error::ForeignId`](crate::Error::ForeignId).
pub trait Id: Copy + sealed::Parts {
    /// What it names.
    const KIND: Kind;

    /// Its place in declaration order among its kind, for indexing a game's own tables.
    fn index(self) -> usize {
        (self.bits() as u16).into()
    }

    /// As a number that is never 0 and tells its kind, for other languages.
    fn to_bits(self) -> u64 {
        self.bits()
    }

    /// From [`to_bits`](Self::to_bits); `None` if the bits are of another kind.
    fn from_bits(bits: u64) -> Option<Self> {
        let id = Self::new((bits >> 32) as u32, bits as u16);
        (id.to_bits() == bits).then_some(id)
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $kind:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU64);

        // One word, and not two fields, keeps the events and orders that hold it in registers.
        impl sealed::Parts for $name {
            #[inline]
            fn new(stamp: u32, index: u16) -> Self {
                let kind = const { NonZeroU64::new((Kind::$kind as u64 + 1) << 16).unwrap() };
                Self(kind | u64::from(stamp) << 32 | u64::from(index))
            }

            fn bits(self) -> u64 {
                self.0.get()
            }
        }

        impl Id for $name {
            const KIND: Kind = Kind::$kind;
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}#{}", Self::KIND, self.index())
            }
        }
    )*};
}

ids! {
    /// A stat.
    StatId Stat;
    /// A pool.
    PoolId Pool;
    /// A link.
    LinkId Link;
    /// A tag, or a status as the tag of its own name.
    TagId Tag;
    /// A status.
    StatusId Status;
    /// A fact.
    FactId Fact;
    /// An ability.
    AbilityId Ability;
    /// An archetype.
    ArchetypeId Archetype;
    /// The name of a band, in whichever table it stands.
    BandId Band;
    /// A declared event.
    EventId Event;
    /// A zone.
    ZoneId Zone;
    /// The name of one or more `choose` lines.
    QuestionId Question;
}

/// A unit of a world, and of that world's copies, saves and lockstep peers.
///
/// Once the unit is unmade its handle is stale, and never names another unit. The handles of a world with another seed
/// or catalog are stale too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct UnitId(NonZeroU64);

impl UnitId {
    /// `None` for the slot of `none`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(crate) fn new(slot: Slot, generation: u32) -> Option<Self> {
        Self::from_bits(if slot == 0 { 0 } else { u64::from(generation) << 32 | u64::from(slot) })
    }

    /// As a number that is never 0, for other languages and a game's own saves.
    pub const fn to_bits(self) -> u64 {
        self.0.get()
    }

    /// From [`to_bits`](Self::to_bits); `None` for 0. Made-up bits give a stale handle.
    pub fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }

    pub(crate) fn slot(self) -> Slot {
        self.to_bits() as Slot
    }
}

impl fmt::Debug for UnitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unit#{}.{:x}", self.slot(), self.to_bits() >> 32)
    }
}
