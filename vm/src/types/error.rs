//! What can go wrong when a game calls the VM.

use std::fmt;

use crate::{Kind, UnitId};

/// A call that could not be carried out. It has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The bundle has no such name.
    UnknownName(Kind, Box<str>),
    /// The id comes from a bundle with other names.
    ForeignId(Kind),
    /// The unit has been unmade, or belongs to another world.
    StaleUnit(UnitId),
    /// A column of a batch has another length than its actors.
    UnevenBatch,
    /// The world already holds as many units as it may.
    TooManyUnits,
    /// With its triggers, the change took more than the world allows; see [`World::last_overrun`](crate::World::last_overrun).
    Overrun,
    /// The world to roll back to runs other rules, as one from before a reload does.
    OtherRules,
    /// The status or the event has no value of this name and type.
    UnknownValue(Box<str>),
    /// The bundle has no `const` of this name.
    UnknownConstant(Box<str>),
    /// The ability has no `cooldown` line, or one that is counted otherwise.
    NoSuchCooldown,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName(kind, name) => write!(f, "the bundle has no {kind} named `{name}`"),
            Self::ForeignId(kind) => write!(f, "this {kind} id comes from another bundle; look its name up again"),
            Self::StaleUnit(unit) => write!(f, "{unit:?} has been unmade, or belongs to another world"),
            Self::UnevenBatch => f.write_str("each column of a batch needs one entry for each actor"),
            Self::TooManyUnits => f.write_str("the world already holds as many units as it may"),
            Self::Overrun => f.write_str("with its triggers it took too many steps or too much work, and was undone"),
            Self::UnknownValue(name) => write!(f, "the status or event has no value `{name}` of that type"),
            Self::UnknownConstant(name) => write!(f, "the bundle has no const named `{name}`"),
            Self::NoSuchCooldown => {
                f.write_str("the ability has no cooldown, or the duration is in turns where its cooldown is in time, or the reverse")
            }
            Self::OtherRules => f.write_str("the copy runs other rules; reload it too, or take a new one"),
        }
    }
}

impl std::error::Error for Error {}
