//! The few operations that every engine has. All of the language's arithmetic is made of them.

use std::hint::select_unpredictable;

use crate::wire::records;

/// The number 1.
pub const ONE: i64 = 10_000;
/// 10^14, within which every result is held.
pub const RESULT_LIMIT: i64 = 100_000_000_000_000 * ONE;

/// An operation on two words. Sums and products wrap, shifts count modulo 64, and comparisons give 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "see the type")]
#[allow(unpredictable_function_pointer_comparisons, reason = "a miss only computes a value twice")]
pub enum Binary {
    Add,
    Sub,
    Times,
    Min,
    Max,
    And,
    Or,
    Xor,
    Less,
    Equal,
    ShiftLeft,
    /// Keeps the sign.
    ShiftRight,
    /// Shifts zeros in.
    ShiftBits,
    /// Divides by a positive constant, toward zero.
    Quotient,
    /// Holds the first within ± the second, a constant that it seldom passes.
    Hold,
    /// The product of two numbers.
    Product,
    /// The quotient of two numbers; 0 if the second is 0.
    Ratio,
    /// The largest whole whose square is at most the first, which is from 0 to 8 × 10^18.
    Root,
    /// A function from numbers to a number that is too rare to be worth translating.
    Call(fn(i64, i64) -> i64),
}

impl Binary {
    /// What it means.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Times => a.wrapping_mul(b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Less => (a < b).into(),
            Self::Equal => (a == b).into(),
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
            Self::ShiftBits => (a as u64).wrapping_shr(b as u32) as i64,
            Self::Quotient => a / b,
            Self::Hold => hold(a, b),
            Self::Product => a.checked_mul(b).map_or_else(|| wide_ratio(a, b, ONE), |product| product / ONE),
            Self::Ratio if b == 0 => 0,
            // On x86, a division of two small positive numbers is compiled with a shortcut, which is mispredicted when
            // amounts vary. Negating both keeps the usual case off it.
            Self::Ratio => a
                .checked_mul(-ONE)
                .map_or_else(|| wide_ratio(a, ONE, b), |scaled| hold(scaled / b.wrapping_neg(), RESULT_LIMIT)),
            Self::Root => {
                let root = i64::from(((a as f64).sqrt() + ROUNDER).to_bits() as u32);
                root - i64::from(root.wrapping_mul(root) > a)
            }
            Self::Call(function) => function(a, b),
        }
    }
}

/// 2^52. Adding it rounds a float to the nearest whole, and leaves that in the low bits. IEEE 754 fixes the float root on
/// every machine, and the whole nearest to it is the true root or one more.
pub const ROUNDER: f64 = (1u64 << 52) as f64;

/// Holds `value` within ±`limit`. A branch that is never taken delays nothing that waits for it.
#[cfg_attr(not(feature = "small"), inline(always))]
pub const fn hold(value: i64, limit: i64) -> i64 {
    #[cold]
    const fn past(value: i64, limit: i64) -> i64 {
        value.signum() * limit
    }
    if value.wrapping_add(limit) as u64 <= 2 * limit as u64 { value } else { past(value, limit) }
}

#[cold]
#[inline(never)]
pub(super) fn wide_ratio(a: i64, b: i64, divisor: i64) -> i64 {
    let limit = i128::from(RESULT_LIMIT);
    (i128::from(a) * i128::from(b) / i128::from(divisor)).clamp(-limit, limit) as i64
}

records! {
    /// How distance is measured.
    #[derive(Default)]
    pub enum Metric {
        /// In a straight line.
        #[default]
        0 => Euclidean,
        /// A diagonal step counts as one.
        1 => Chebyshev,
        /// Along rows and columns.
        2 => Manhattan,
        /// On hexes, in axial coordinates.
        3 => Hex,
    }
}

/// An operation that is made of others, but that the lanes have a quicker way to do as a whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compound {
    /// The distance between two places.
    Distance(Metric),
    /// The square of the Euclidean one; `i64::MAX` if either is no place.
    SquaredDistance,
}

macro_rules! methods {
    ($($method:ident $op:ident)*) => {$(
        #[doc = concat!("[`Binary::", stringify!($op), "`].")]
        #[cfg_attr(not(feature = "small"), inline(always))]
        fn $method(self, other: impl Into<Self>) -> Self {
            self.apply(Binary::$op, other.into())
        }
    )*};
}

/// 64 bits: an `i64` itself, what is known about one, or a symbol that stands for one. A condition is 0 or 1.
pub trait Word: Copy + From<i64> {
    /// An operation on it and `other`.
    fn apply(self, op: Binary, other: Self) -> Self;
    /// `then` if this condition holds, else `otherwise`.
    fn select(self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self;
    /// Its value, if that is known by now.
    fn known(self) -> Option<i64>;

    /// The operation, if it is kept whole and not made of its parts.
    fn compound(self, _op: Compound, _other: Self) -> Option<Self> {
        None
    }

    methods! {
        plus Add minus Sub times Times at_most Min at_least Max and And or Or xor Xor is_below Less is Equal
        shift_left ShiftLeft shift_right ShiftRight shift_bits ShiftBits over Quotient hold Hold
    }

    /// Whether it is no more than `other`.
    fn is_at_most(self, other: impl Into<Self>) -> Self {
        other.into().is_below(self).not()
    }

    /// Whether it is more than `other`.
    fn is_above(self, other: impl Into<Self>) -> Self {
        other.into().is_below(self)
    }

    /// The opposite condition.
    fn not(self) -> Self {
        self.xor(1)
    }

    /// Its negative.
    fn negated(self) -> Self {
        Self::from(0).minus(self)
    }

    /// Its distance from 0.
    fn magnitude(self) -> Self {
        self.at_least(self.negated())
    }
}

impl Word for i64 {
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn apply(self, op: Binary, other: Self) -> Self {
        op.apply(self, other)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn select(self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        select_unpredictable(self != 0, then.into(), otherwise.into())
    }

    fn known(self) -> Option<i64> {
        Some(self)
    }
}
