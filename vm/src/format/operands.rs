//! The columns of the instruction table.

use crate::{Kind, wire::records};

/// A register. The numbers past its function's own name its constants, which are read like registers.
pub type Reg = u16;

records! {
    /// The type of a register, which never changes within its function.
    pub enum Type {
        /// Ten-thousandths.
        0 => Number,
        /// 0 or 1.
        1 => Condition,
        /// A unit, or 0 for `none`.
        2 => Unit,
        /// See [`math::point`](crate::math::point).
        3 => Place,
        + {
            /// See [`math::handful`](crate::math::handful). It means nothing once its root is over.
            4 => Handful,
        }
    }
}

/// The parts of a copy of a status, as operands.
pub mod part {
    /// Its stacks, which can't be set.
    pub const STACKS: u16 = 0;
    /// Its `power`.
    pub const POWER: u16 = 1;
    /// Its `source`, which can't be set.
    pub const SOURCE: u16 = 2;
    /// Its `left`.
    pub const LEFT: u16 = 3;
    /// The first of its values.
    pub const VALUES: u16 = 4;
}

/// What an operand names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A register or constant that is read. `None` is the type of what it is moved to or from.
    In(Option<Type>),
    /// A register that is written.
    Out(Option<Type>),
    /// A register that is read and then written.
    InOut(Type),
    /// The index of an instruction.
    Label,
    /// An index into the catalog's stats.
    Stat,
    /// An index into the catalog's pools.
    Pool,
    /// An index into a world's columns.
    Column,
    /// An index into the catalog's links.
    Link,
    /// An index into the catalog's statuses.
    Status,
    /// A tag; see [`Catalog::tags`](super::Catalog::tags).
    Tag,
    /// An index into the catalog's facts.
    Fact,
    /// An index into the catalog's abilities.
    Ability,
    /// An index into the catalog's archetypes.
    Archetype,
    /// An index into the catalog's events.
    Event,
    /// An index into the catalog's zones.
    Zone,
    /// An index into the catalog's questions.
    Question,
    /// A [part](super::part) of a copy of the instruction's status.
    Part,
    /// An index into the values of the event that was just raised.
    Value,
    /// An index into the catalog's reasons.
    Reason,
    /// A [`Relation`](super::Relation), by its number.
    Relation,
    /// An index into the function's tables.
    Table,
    /// The same, for its bounds and names but not its labels.
    Bounds,
    /// An index into the function's deals.
    Deal,
    /// An index into the function's applies.
    Apply,
    /// An index into the function's makes.
    Make,
    /// An index into the function's acts.
    Act,
    /// An index into the function's raises.
    Raise,
    /// An index into the function's afters.
    After,
    /// An index into the function's choices.
    Choice,
}

impl Operand {
    /// The kind of thing in the catalog that it is an index of, if it is one.
    pub fn names(self) -> Option<Kind> {
        Some(match self {
            Self::Stat => Kind::Stat,
            Self::Pool => Kind::Pool,
            Self::Link => Kind::Link,
            Self::Status => Kind::Status,
            Self::Tag => Kind::Tag,
            Self::Fact => Kind::Fact,
            Self::Ability => Kind::Ability,
            Self::Archetype => Kind::Archetype,
            Self::Event => Kind::Event,
            Self::Zone => Kind::Zone,
            Self::Question => Kind::Question,
            _ => return None,
        })
    }
}

/// What an instruction may do, which decides where it may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Reads and writes registers, or jumps forward.
    Pure,
    /// Reads one unit's own stats, pools, statuses or tags.
    Own,
    /// Reads anything else about the world.
    Read,
    /// Part of a loop or a query.
    Loop,
    /// Takes draws.
    Draw,
    /// Takes an answer, or tells of the one just taken.
    Choice,
    /// Changes the world or queues something.
    Effect,
    /// Part of an ability's head.
    Head,
    /// Ends the function.
    Exit,
}

/// What of the world an instruction reads or writes. The unit that is meant is its first unit operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Nothing.
    Registers,
    /// Reads one of the unit's stats.
    ReadsStat,
    /// Reads the unit's pools, statuses, links, zones, owner or life.
    ReadsUnit,
    /// Reads where units stand, their sides, the facts about them, or whether they are gone.
    ReadsSpace,
    /// Reads the clock, or how long the unit's statuses or cooldowns have left.
    ReadsTime,
    /// Reads which units live.
    ReadsMembers,
    /// Lowers `holder`'s pools and starts a cooldown.
    Pays,
    /// Deals damage to the unit.
    Damages,
    /// Raises one of its pools.
    RaisesPool,
    /// Changes one of its pools, perhaps to 0.
    SetsPool,
    /// Changes one of its bases.
    SetsBase,
    /// Changes one of its links.
    SetsLink,
    /// Changes its place.
    Moves,
    /// Gives it a status.
    Applies,
    /// Takes stacks or statuses from it.
    Removes,
    /// Changes the values or the time of its statuses, which may end them.
    SetsCopies,
    /// Changes one of its cooldowns.
    Resets,
    /// Changes which units there are, or who owns them.
    Populates,
    /// Queues an order, or raises an event on the unit.
    Queues,
    /// Schedules a block, and may give `holder` a status.
    Schedules,
}
