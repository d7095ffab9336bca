//! The event log's entries.

use crate::{AbilityId, ArchetypeId, BandId, Number, Point, PoolId, Refusal, StatusId, TagId, Target, UnitId};
use crate::{types::IdSet, types::sealed::Parts};

/// How much a world writes to its event log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Logging {
    /// Nothing, at no cost.
    #[default]
    Off,
    /// Everything but draws.
    Events,
    /// Each draw too.
    EventsAndDraws,
}

/// Something that happened. An order that the game gives and that is refused logs nothing.
///
/// An `ability` field is the ability whose body was running; it is `None` in a trigger or an `every` block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line explains its fields")]
pub enum Event {
    /// An order passed its checks, and is about to be paid for and run.
    #[non_exhaustive]
    Ordered { actor: UnitId, ability: AbilityId, target: Target },
    /// An order that a rule had queued was refused.
    #[non_exhaustive]
    Skipped { actor: UnitId, ability: AbilityId, refusal: Refusal },
    /// A draw gave `value`, from `lowest` to `highest`.
    #[non_exhaustive]
    Drew { value: u64, lowest: u64, highest: u64 },
    /// A block of `holder` entered a band.
    #[non_exhaustive]
    Entered { holder: Option<UnitId>, band: BandId, ability: Option<AbilityId> },
    /// The victim's pools lost `amount` in all, which is above 0.
    #[non_exhaustive]
    Damaged { victim: UnitId, dealer: Option<UnitId>, amount: Number, tags: Tags, ability: Option<AbilityId> },
    /// A pool changed, for any reason but its unit being made.
    #[non_exhaustive]
    PoolChanged { unit: UnitId, pool: PoolId, from: Number, to: Number },
    /// A status was applied, and now has `stacks`.
    #[non_exhaustive]
    Applied { unit: UnitId, status: StatusId, source: Option<UnitId>, stacks: u32 },
    /// A status ended: it ran out, was removed, or its unit died.
    #[non_exhaustive]
    Removed { unit: UnitId, status: StatusId },
    /// A unit died.
    #[non_exhaustive]
    Died { unit: UnitId, killer: Option<UnitId>, ability: Option<AbilityId> },
    /// A dead unit lives again.
    #[non_exhaustive]
    Revived { unit: UnitId },
    /// A unit was made, by a block of `maker` or by the game.
    #[non_exhaustive]
    Made { unit: UnitId, archetype: ArchetypeId, maker: Option<UnitId> },
    /// A unit is gone; its handle is now stale.
    #[non_exhaustive]
    Unmade { unit: UnitId },
    /// A unit's place changed.
    #[non_exhaustive]
    Moved { unit: UnitId, to: Option<Point> },
    /// A unit's turn started.
    #[non_exhaustive]
    TurnStarted { unit: UnitId },
    /// A unit's turn ended.
    #[non_exhaustive]
    TurnEnded { unit: UnitId },
    /// An `every` block, a turn event or an expiry of this unit took too many steps, and was undone.
    #[non_exhaustive]
    Overran { unit: UnitId },
}

/// The tags of some damage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tags {
    /// A whole word, like the rest of an event.
    pub(crate) stamp: u64,
    pub(crate) set: IdSet,
}

impl Tags {
    /// Each tag: the declared ones in their order, and then statuses' names.
    pub fn iter(&self) -> impl Iterator<Item = TagId> + '_ {
        self.set.ids().map(|index| TagId::new(self.stamp as u32, index))
    }

    /// Whether `tag` is among them.
    pub fn contains(&self, tag: TagId) -> bool {
        self.iter().any(|own| own == tag)
    }
}
