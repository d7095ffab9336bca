//! Numbers: ten-thousandths within ±[`RESULT_LIMIT`], so that a sum of two can't overflow.

use super::word::{Binary, ONE, RESULT_LIMIT, Word, wide_ratio};

/// 10^9, within which everything stored is held.
pub const STORED_LIMIT: i64 = 1_000_000_000 * ONE;
/// The most dice in one roll.
pub const MOST_DICE: i64 = 1_000;
/// The longest duration, in ticks or turns. It leaves the clock room to add without overflow.
pub const LONGEST: i64 = 1_000_000_000_000_000;

/// Holds `value` within what can be stored.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn stored<W: Word>(value: W) -> W {
    value.hold(STORED_LIMIT)
}

/// `a + b`.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn add<W: Word>(a: W, b: W) -> W {
    a.plus(b).hold(RESULT_LIMIT)
}

/// `a - b`.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn sub<W: Word>(a: W, b: W) -> W {
    a.minus(b).hold(RESULT_LIMIT)
}

/// `a * b`, cut to four places.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn mul<W: Word>(a: W, b: W) -> W {
    a.apply(Binary::Product, b)
}

/// `a / b`, cut to four places; 0 if `b` is 0.
#[cfg_attr(not(feature = "small"), inline(always))]
pub fn div<W: Word>(a: W, b: W) -> W {
    a.apply(Binary::Ratio, b)
}

/// `a * b / c`, cut once; 0 if `c` is 0.
pub fn mul_div(a: i64, b: i64, c: i64) -> i64 {
    if c == 0 { 0 } else { wide_ratio(a, b, c) }
}

/// What a `scale` makes of a value.
pub fn scale(value: i64, by: i64, over: Option<i64>) -> i64 {
    over.map_or_else(|| mul(value, by), |over| mul_div(value, by, over))
}

/// Rounds toward zero.
pub fn cut<W: Word>(a: W) -> W {
    a.over(ONE).times(ONE)
}

/// Rounds up.
pub fn ceil<W: Word>(a: W) -> W {
    cut(a.is_below(0).select(a, a.plus(ONE - 1)))
}

/// The remainder with the sign of `b`; 0 if `b` is 0.
pub fn modulo(a: i64, b: i64) -> i64 {
    let rest = a.checked_rem(b).unwrap_or(0);
    if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest }
}

/// The square root, cut; 0 for a negative.
pub fn sqrt(a: i64) -> i64 {
    if a <= STORED_LIMIT { Binary::Root.apply(a.max(0) * ONE, 0) } else { (a as u128 * ONE as u128).isqrt() as i64 }
}

/// `amount × per_unit` rounded up to a whole count of ticks or turns, and held from 0 to [`LONGEST`].
pub fn count_up(amount: i64, per_unit: u32) -> i64 {
    match amount.max(0).checked_mul(i64::from(per_unit)) {
        Some(scaled) => (scaled as u64).div_ceil(ONE as u64) as i64,
        None => (amount as u128 * u128::from(per_unit)).div_ceil(ONE as u128).min(LONGEST as u128) as i64,
    }
}

/// The greatest common divisor.
pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The nearest whole number, with halves away from zero.
pub fn round<W: Word>(value: W) -> W {
    cut(value.plus(value.is_below(0).select(-ONE / 2, ONE / 2)))
}
