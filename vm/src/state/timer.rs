//! When a status or a cooldown ends.

use crate::format::{Lasts, TimeUnit};
use crate::link::Program;
use crate::{Duration, math};

/// The due tick of something that is never due.
pub(crate) const NEVER: i64 = i64::MAX;

/// When a status or a cooldown is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timer {
    Never,
    /// When the clock reaches this.
    AtTick(i64),
    /// After this many of its unit's turns have ended.
    InTurns(i64),
}

impl Timer {
    /// When something that lasts `amount` from `clock` is over; `None` if that is no time at all.
    pub fn after(program: &Program, clock: i64, amount: i64, unit: TimeUnit) -> Option<Self> {
        let count = math::count_up(amount, if unit == TimeUnit::Seconds { program.catalog.rate } else { 1 });
        (count > 0).then_some(if unit == TimeUnit::Turns { Self::InTurns(count) } else { Self::AtTick(clock + count) })
    }

    pub fn lasting(lasts: Lasts, clock: i64) -> Self {
        match lasts {
            Lasts::Ticks(ticks) => Self::AtTick(clock + ticks),
            Lasts::Turns(turns) => Self::InTurns(turns),
            _ => Self::Never,
        }
    }

    /// How long is left at `clock`, if it ever ends.
    pub fn left(self, clock: i64) -> Option<Duration> {
        match self {
            Self::Never => None,
            Self::AtTick(tick) => Some(Duration::Ticks((tick - clock).max(0) as u64)),
            Self::InTurns(turns) => Some(Duration::Turns(turns.max(0) as u64)),
        }
    }

    /// The same as a number of seconds or turns; 10^9 if it never ends.
    pub fn number_left(self, program: &Program, clock: i64) -> i64 {
        match self {
            Self::Never => math::STORED_LIMIT,
            Self::AtTick(tick) => math::mul_div((tick - clock).max(0), math::ONE, program.catalog.rate.into()),
            Self::InTurns(turns) => math::mul_div(turns.max(0), math::ONE, 1),
        }
    }

    /// One in the same clock that has this number left; `None` if that is no time at all.
    pub fn with_number_left(self, program: &Program, clock: i64, left: i64) -> Option<Self> {
        match self {
            Self::Never => (left > 0).then_some(self),
            Self::AtTick(_) => Self::after(program, clock, left, TimeUnit::Seconds),
            Self::InTurns(_) => Self::after(program, clock, left, TimeUnit::Turns),
        }
    }

    pub fn is_over(self, clock: i64) -> bool {
        match self {
            Self::Never => false,
            Self::AtTick(tick) => tick <= clock,
            Self::InTurns(turns) => turns <= 0,
        }
    }

    /// The sum of the time left and a new duration. One in another clock can't be added, and replaces the old.
    pub fn extended(old: Timer, new: Timer, clock: i64) -> Timer {
        match (old, new) {
            (Timer::Never, _) => Timer::Never,
            (Timer::AtTick(old), Timer::AtTick(new)) => Timer::AtTick((old + (new - clock)).min(clock + math::LONGEST)),
            (Timer::InTurns(old), Timer::InTurns(new)) => Timer::InTurns((old + new).min(math::LONGEST)),
            _ => new,
        }
    }

    /// The longer of the two, likewise.
    pub fn longest(old: Timer, new: Timer) -> Timer {
        match (old, new) {
            (Timer::Never, _) => Timer::Never,
            (Timer::AtTick(old), Timer::AtTick(new)) => Timer::AtTick(old.max(new)),
            (Timer::InTurns(old), Timer::InTurns(new)) => Timer::InTurns(old.max(new)),
            _ => new,
        }
    }
}
