//! The `after` blocks that are waiting, in an order that puts each where the moment for it will look.

use smallvec::SmallVec;

use super::unit::{CopyId, Slot};

/// What a block waits for. `order` rises as blocks are scheduled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Awaited {
    Tick {
        tick: i64,
        order: u64,
    },
    Turns {
        holder: Slot,
        order: u64,
    },
    /// The end of a copy.
    Copy {
        holder: Slot,
        copy: CopyId,
    },
}

impl Awaited {
    pub const FIRST: Self = Self::Tick { tick: i64::MIN, order: 0 };

    /// The unit whose turns or copy it is.
    pub fn holder(self) -> Option<Slot> {
        match self {
            Self::Tick { .. } => None,
            Self::Turns { holder, .. } | Self::Copy { holder, .. } => Some(holder),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Waiting {
    /// An index into the catalog's laters.
    pub later: u32,
    /// A handle's bits. A block that waits for a tick stays for a while after they have gone stale.
    pub holder: u64,
    /// How many turns are left, if it waits for those.
    pub turns: i64,
    /// Whether its bands count in the forecast that has scheduled it.
    pub is_ordered: bool,
    /// The names that it holds, each as it is [kept](super::Store::keep).
    pub values: SmallVec<[i64; 4]>,
}
