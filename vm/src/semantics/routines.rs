//! What engines call instead of doing it inline. [`machine`](crate::machine) has the one body of each.

use crate::format::{Field, Location, Relation, TimeUnit, When};
use crate::link::{Column, Rewriting, TagsId};
use crate::math::Range;

/// A read of a unit that is more than a load. Its answer changes only when a status, a cooldown or a header does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Stacks(u16),
    Power(u16),
    Source(u16),
    HasTag(u16),
    /// Where the link in this column points.
    Link(Column),
    Grants(u16),
    Blocks(TagsId),
    IsImmune(TagsId),
    IsCoolingDown(u16),
    /// The classes of its statuses' `outgoing` or `incoming` rules.
    StatusClasses(Rewriting),
    /// Whether [`Routine::Announce`] would queue anything.
    IsHeard(When, TagsId),
}

impl Question {
    /// What its answer can be.
    pub fn range(self) -> Range {
        match self {
            Self::Stacks(_) => Range { low: 0, whole: true, ..Range::STORED },
            Self::Power(_) => Range::STORED,
            Self::Source(_) | Self::Link(_) => Range::UNIT,
            Self::StatusClasses(_) => Range::new(0, i64::MAX),
            Self::HasTag(_) | Self::Grants(_) | Self::Blocks(_) | Self::IsImmune(_) => Range::CONDITION,
            Self::IsCoolingDown(_) | Self::IsHeard(..) => Range::CONDITION,
        }
    }
}

/// Each variant's line lists its arguments, and then what it gives if that isn't 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routine {
    /// Holder, other, amount: the amount after those rules.
    Rewrite(Rewriting, TagsId),
    /// Victim, dealer, amount: what `before damaged` leaves of it.
    BeforeDamaged(TagsId),
    /// Unit: whether recomputing what reads this column has emptied its life pool.
    Settle(Column),
    /// Unit. Its life pool is no longer empty.
    NoteLife,
    /// Unit, killer: whether it is dead after its `before died` blocks.
    Die,
    /// Unit, killer. Announces a death and ends the unit's statuses.
    Bury,
    /// Unit, other, amount. Queues the blocks that answer an event.
    Announce(When, TagsId),
    /// Unit, amount.
    StartCooldown(u16, TimeUnit),
    /// Unit.
    ResetCooldown(u16),
    /// Unit, value, killer.
    SetBase(u16),
    /// Unit, value.
    SetLink(u16),
    /// Unit, place.
    SetPlace,
    /// Unit, source, stacks, power, and the amount of its `for`.
    Apply(u16, Option<TimeUnit>),
    /// Unit, amount, killer.
    TakeStacks(u16),
    /// Unit.
    Remove(u16),
    /// Unit, amount.
    Revive,
    /// Value. Adds a `with` to the next `Make`.
    With(Field),
    /// Place, maker: the unit.
    Make(u16),
    /// Unit.
    Unmake,
    /// Actor, and the three words of its target. It has the ability and the site.
    Act(u16, u32),
    /// Holder.
    Query(Relation),
    /// Holder, around, within.
    QueryNear(Relation),
    /// Holder. Takes the query's steps, but may leave its units to `Farther`.
    QueryLazily(Relation),
    /// Holder: how many units such a query has, as a number.
    CountRelated(Relation),
    /// Holder, around. Lists more of such a query's units, and gives the nearest of those; `none` if there are no more.
    Farther(Relation),
    /// The query's next unit; after the last, `none`, and it is ready for another pass.
    Next,
    Reject,
    /// How many units the query holds, as a number.
    Count,
    /// One of them, by a draw.
    Random,
    EndQuery,
    /// Count, sides, both at least 1: the sum of the dice.
    Roll,
    /// Lowest, size: the draw at the cursor, however it has to be made.
    Redraw,
    /// Band. An ability's own code has entered it.
    NoteBand,
    /// Unit. Charges its bulk.
    Weigh,
    /// This line is about to store a value that is too large.
    AtLine(Location),
    /// Unit, value. It has tried to put that in this pool.
    CapPool(u16, Option<Location>),
    /// Unit, value. It has tried to use that as a coordinate.
    CapCoordinate(Location),
    /// Overruns, unless that can wait.
    CheckSteps,
    /// Two units: the answer.
    Fact(u16),
    GrowJournal,
    GrowLog,
}

impl Routine {
    /// The most arguments that one takes.
    pub const MOST_ARGUMENTS: usize = 5;
}
