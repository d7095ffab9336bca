//! The meaning of every operation on numbers and places, stated once for the constant folder and the interpreters.
//!
//! A number is an `i64` of ten-thousandths within ±[`RESULT_LIMIT`], so a sum of two can't overflow.
//! A place is two `i32`s of ten-thousandths in one word: `x` in the low half and `y` in the high half.

use crate::format::Metric;

/// The number 1.
pub const ONE: i64 = 10_000;
/// 10^14, within which every result is held.
pub const RESULT_LIMIT: i64 = 100_000_000_000_000 * ONE;
/// 10^9, within which everything stored is held.
pub const STORED_LIMIT: i64 = 1_000_000_000 * ONE;
/// 100,000, within which a coordinate is held.
pub const COORDINATE_LIMIT: i64 = 100_000 * ONE;
/// The place of a unit that has none. No point has this `y`.
pub const NO_PLACE: i64 = i64::MIN;
/// The distance to something that has no place.
pub const FAR: i64 = STORED_LIMIT;
/// The most dice in one roll.
pub const MOST_DICE: i64 = 1_000;

/// Holds `value` within ±`limit`.
#[inline(always)]
pub const fn hold(value: i64, limit: i64) -> i64 {
    let value = if value > limit { limit } else { value };
    if value < -limit { -limit } else { value }
}

/// Holds `value` within what can be stored.
#[inline(always)]
pub const fn stored(value: i64) -> i64 {
    hold(value, STORED_LIMIT)
}

/// Holds a value within the range of results. A branch that is never taken delays nothing that waits for it.
#[inline(always)]
const fn result(value: i64) -> i64 {
    #[cold]
    const fn past_the_limit(value: i64) -> i64 {
        value.signum() * RESULT_LIMIT
    }
    if value.wrapping_add(RESULT_LIMIT) as u64 <= 2 * RESULT_LIMIT as u64 { value } else { past_the_limit(value) }
}

/// `a + b`.
#[inline(always)]
pub const fn add(a: i64, b: i64) -> i64 {
    result(a + b)
}

/// `a - b`.
#[inline(always)]
pub const fn sub(a: i64, b: i64) -> i64 {
    result(a - b)
}

/// `a * b`, cut to four places.
#[inline(always)]
pub fn mul(a: i64, b: i64) -> i64 {
    a.checked_mul(b).map_or_else(|| wide_ratio(a, b, ONE), |product| product / ONE)
}

/// `a / b`, cut to four places; 0 if `b` is 0.
#[inline(always)]
pub fn div(a: i64, b: i64) -> i64 {
    if b == 0 {
        return 0;
    }
    // On x86, a division of two small positive numbers is compiled with a shortcut, which is mispredicted when amounts
    // vary. Negating both keeps the usual case off it.
    a.checked_mul(-ONE).map_or_else(|| wide_ratio(a, ONE, b), |scaled| result(scaled / b.wrapping_neg()))
}

#[cold]
#[inline(never)]
fn wide_ratio(a: i64, b: i64, divisor: i64) -> i64 {
    let limit = i128::from(RESULT_LIMIT);
    (i128::from(a) * i128::from(b) / i128::from(divisor)).clamp(-limit, limit) as i64
}

/// The remainder with the sign of `b`; 0 if `b` is 0.
#[inline]
pub const fn modulo(a: i64, b: i64) -> i64 {
    if b == 0 {
        return 0;
    }
    let rest = a % b;
    if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest }
}

/// Rounds toward zero.
#[inline(always)]
pub const fn cut(a: i64) -> i64 {
    a / ONE * ONE
}

/// Rounds down.
#[inline]
pub const fn floor(a: i64) -> i64 {
    a.div_euclid(ONE) * ONE
}

/// Rounds up.
#[inline]
pub const fn ceil(a: i64) -> i64 {
    -floor(-a)
}

/// Rounds to the nearest whole, halves away from zero.
#[inline]
pub const fn round(a: i64) -> i64 {
    cut(a + a.signum() * (ONE / 2))
}

/// -1, 0 or 1.
#[inline]
pub const fn sign(a: i64) -> i64 {
    a.signum() * ONE
}

/// The square root, cut; 0 for a negative.
pub fn sqrt(a: i64) -> i64 {
    if a <= 0 {
        0
    } else if a <= STORED_LIMIT {
        whole_root(a * ONE)
    } else {
        (a as u128 * ONE as u128).isqrt() as i64
    }
}

/// The largest whole whose square is at most `square`, for `square` from 0 to 8 × 10^18.
///
/// IEEE 754 fixes the float root on every machine. Adding 2^52 rounds it to the nearest whole, which is the answer or
/// one more, and leaves that in the low bits.
#[inline(always)]
pub fn whole_root(square: i64) -> i64 {
    let root = i64::from(((square as f64).sqrt() + (1u64 << 52) as f64).to_bits() as u32);
    root - i64::from(root * root > square)
}

/// The place at `x`, `y`.
#[inline(always)]
pub const fn point(x: i64, y: i64) -> i64 {
    (hold(y, COORDINATE_LIMIT) << 32) | (hold(x, COORDINATE_LIMIT) & 0xffff_ffff)
}

/// A place's `x`; 0 for [`NO_PLACE`].
#[inline(always)]
pub const fn x_of(place: i64) -> i64 {
    place as i32 as i64
}

/// A place's `y`; 0 for [`NO_PLACE`].
#[inline(always)]
pub const fn y_of(place: i64) -> i64 {
    if place == NO_PLACE { 0 } else { place >> 32 }
}

/// The distance between two places, cut to four places; [`FAR`] if either is [`NO_PLACE`].
#[inline(always)]
pub fn distance(metric: Metric, a: i64, b: i64) -> i64 {
    if a == NO_PLACE || b == NO_PLACE {
        return FAR;
    }
    let (dx, dy) = (x_of(a) - x_of(b), (a >> 32) - (b >> 32));
    match metric {
        Metric::Euclidean => whole_root(dx * dx + dy * dy),
        Metric::Chebyshev => dx.abs().max(dy.abs()),
        Metric::Manhattan => dx.abs() + dy.abs(),
        Metric::Hex => (dx.abs() + dy.abs() + (dx + dy).abs()) / 2,
    }
}

/// The square of the Euclidean distance between two places, uncut; `i64::MAX` if either is [`NO_PLACE`].
#[inline(always)]
pub fn squared_distance(a: i64, b: i64) -> i64 {
    // The difference of two coordinates fits in 32 bits, which vector instructions can multiply.
    let (dx, dy) =
        (i64::from((a as i32).wrapping_sub(b as i32)), i64::from(((a >> 32) as i32).wrapping_sub((b >> 32) as i32)));
    if (a == NO_PLACE) | (b == NO_PLACE) { i64::MAX } else { dx * dx + dy * dy }
}

/// What [`squared_distance`] is below exactly when the Euclidean distance is at most `reach`, if there is such a bound.
#[inline(always)]
pub fn squared_bound(reach: i64) -> Option<i64> {
    (0..3 * COORDINATE_LIMIT).contains(&reach).then(|| (reach + 1) * (reach + 1))
}

/// Whether `distance(metric, a, b) <= reach`, without taking a root.
#[inline(always)]
pub fn is_within(metric: Metric, a: i64, b: i64, reach: i64) -> bool {
    match squared_bound(reach).filter(|_| metric == Metric::Euclidean) {
        Some(bound) => squared_distance(a, b) < bound,
        None => distance(metric, a, b) <= reach,
    }
}

/// The longest duration, in ticks or turns. It leaves the clock room to add without overflow.
pub const LONGEST: i64 = 1_000_000_000_000_000;

/// `amount × per_unit` rounded up to a whole count of ticks or turns, and held from 0 to [`LONGEST`].
pub fn count_up(amount: i64, per_unit: u32) -> i64 {
    match amount.max(0).checked_mul(i64::from(per_unit)) {
        Some(scaled) => (scaled as u64).div_ceil(ONE as u64) as i64,
        None => (amount as u128 * u128::from(per_unit)).div_ceil(ONE as u128).min(LONGEST as u128) as i64,
    }
}
