//! Naming the rules and the lines that something came from.

use std::fmt;

/// A block or an expression of a bundle: an ability's body, a trigger, an `every`, a modifier and so on.
///
/// [`Bundle::rule_name`](crate::Bundle::rule_name) and [`rule_line`](crate::Bundle::rule_line) tell what it is. Unlike
/// an [`Id`](crate::Id), it is only good for the very rules that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleId(pub(crate) u32);

impl RuleId {
    /// As a number that is never 0, for other languages.
    pub fn to_bits(self) -> u64 {
        u64::from(self.0) + 1
    }

    /// From [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Option<Self> {
        bits.checked_sub(1)?.try_into().ok().map(Self)
    }
}

/// A line of a bundle's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct SourceLine {
    /// Its file, for [`Bundle::file_name`](crate::Bundle::file_name). 0 is the one that was compiled.
    pub file: u16,
    /// Counted from 1.
    pub number: u32,
}

/// What an [`Overrun`](crate::Overrun) or a [`TooWide`](crate::TooWide) ran out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// See [`World::set_step_limit`](crate::World::set_step_limit).
    Steps,
    /// See [`World::set_work_limit`](crate::World::set_work_limit).
    Work,
    /// See [`World::set_unit_limit`](crate::World::set_unit_limit).
    Units,
    /// The bytes that one order may add to a world, in units and statuses.
    Memory,
    /// See [`ForecastLimits::states`](crate::ForecastLimits::states).
    ForecastStates,
    /// See [`ForecastLimits::steps`](crate::ForecastLimits::steps).
    ForecastSteps,
    /// The bytes that a forecast's states may take, which grow with its limit on states.
    ForecastMemory,
}

impl Limit {
    /// Its name, such as `"ForecastStates"`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What is counted, as it follows a number.
    #[doc(hidden)]
    pub fn counted(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Steps => ("Steps", "steps"),
            Self::Work => ("Work", "units of work"),
            Self::Units => ("Units", "units in the world"),
            Self::Memory => ("Memory", "bytes of new units and statuses"),
            Self::ForecastStates => ("ForecastStates", "states at once"),
            Self::ForecastSteps => ("ForecastSteps", "steps over all its paths"),
            Self::ForecastMemory => ("ForecastMemory", "bytes of states"),
        }
    }
}

/// Shows a count as `1,234,567`.
#[derive(Clone, Copy, Debug)]
pub struct Grouped(pub u64);

impl fmt::Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 / 1000 {
            0 => write!(f, "{}", self.0),
            thousands => write!(f, "{},{:03}", Self(thousands), self.0 % 1000),
        }
    }
}
