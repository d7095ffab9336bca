//! Interval arithmetic: what is known about a word, whatever the world.

use super::numbers::STORED_LIMIT;
use super::word::{Binary, ONE, RESULT_LIMIT, Word, hold};

/// Bounds on a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// Its least.
    pub low: i64,
    /// Its greatest.
    pub high: i64,
    /// Whether it is a whole number of the language.
    pub whole: bool,
}

impl Range {
    /// Any word.
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    /// Any number.
    pub const NUMBER: Self = Self::new(-RESULT_LIMIT, RESULT_LIMIT);
    /// Any number that can be stored.
    pub const STORED: Self = Self::new(-STORED_LIMIT, STORED_LIMIT);
    /// 0 or 1.
    pub const CONDITION: Self = Self::new(0, 1);
    /// Any unit's slot.
    pub const UNIT: Self = Self::new(0, u32::MAX as i64);

    /// From `low` to `high`.
    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high, whole: false }
    }

    /// Whether every word of `other` is one of its own.
    pub fn covers(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// The words of either.
    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), whole: self.whole && other.whole }
    }

    /// The range of a function that is monotonic in each argument; any word, if it may wrap.
    fn corners(self, other: Self, whole: bool, function: impl Fn(i64, i64) -> Option<i64>) -> Self {
        let corners = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        let range = corners.into_iter().try_fold(Self { low: i64::MAX, high: i64::MIN, whole }, |range, (a, b)| {
            Some(range.join(Self { whole, ..function(a, b)?.into() }))
        });
        range.unwrap_or(Self::ANY)
    }
}

impl From<i64> for Range {
    fn from(value: i64) -> Self {
        Self { low: value, high: value, whole: value % ONE == 0 }
    }
}

impl Word for Range {
    fn apply(self, op: Binary, other: Self) -> Self {
        if let (Some(a), Some(b)) = (self.known(), other.known()) {
            return op.apply(a, b).into();
        }
        let (both_whole, exactly) = (self.whole && other.whole, |a, b| Some(op.apply(a, b)));
        let is_natural = self.low >= 0 && other.low >= 0;
        match op {
            Binary::Add => self.corners(other, both_whole, i64::checked_add),
            Binary::Sub => self.corners(other, both_whole, i64::checked_sub),
            Binary::Times => self.corners(other, self.whole || other.whole, i64::checked_mul),
            Binary::Min | Binary::Max | Binary::Product => self.corners(other, both_whole, exactly),
            Binary::Hold => {
                Self { low: hold(self.low, other.low), high: hold(self.high, other.low), whole: both_whole }
            }
            Binary::Less | Binary::Quotient => self.corners(other, false, exactly),
            Binary::Ratio if other.low > 0 => self.corners(other, false, exactly),
            Binary::Ratio | Binary::Call(_) => Self::NUMBER,
            Binary::Equal if self.high < other.low || other.high < self.low => 0.into(),
            Binary::Equal => Self::CONDITION,
            Binary::And if is_natural => Self::new(0, self.high.min(other.high)),
            Binary::And if self.low >= 0 || other.low >= 0 => {
                Self::new(0, if self.low >= 0 { self } else { other }.high)
            }
            Binary::Or if is_natural && self.high.max(other.high) <= 1 => self.corners(other, false, exactly),
            Binary::Or | Binary::Xor if is_natural => {
                Self::new(0, i64::MAX >> ((self.high | other.high).leading_zeros() - 1))
            }
            Binary::ShiftRight if other.known().is_some() => self.corners(other, false, exactly),
            Binary::ShiftBits if other.known().is_some_and(|bits| bits % 64 != 0) => {
                Self::new(0, op.apply(-1, other.low))
            }
            Binary::Root => Self::new(-1, u32::MAX.into()),
            Binary::And | Binary::Or | Binary::Xor | Binary::ShiftLeft | Binary::ShiftRight | Binary::ShiftBits => {
                Self::ANY
            }
        }
    }

    fn select(self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        match self.known() {
            Some(0) => otherwise.into(),
            Some(_) => then.into(),
            None => then.into().join(otherwise.into()),
        }
    }

    fn known(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }
}
