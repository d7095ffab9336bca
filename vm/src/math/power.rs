//! `pow`, in whole-number arithmetic, so that every machine gives the same bits.
//!
//! With `a` as a fraction in lowest terms, a small whole power is worked out exactly. Any other is `2^(b × log2 a)`, with
//! 96 bits after the point, which is right to one part in 2^70. Only a result that close to a number of four places is
//! in doubt: a whole power is then worked out to more bits, and a root is taken to be that number.

use num_bigint::BigUint;

use super::numbers::gcd;
use super::word::{ONE, RESULT_LIMIT};

const PLACES: u32 = 96;
const UNIT: u128 = 1 << PLACES;
/// ln 2, with `PLACES` bits after the point.
const LN_2: u128 = 0xb172_17f7_d1cf_79ab_c9e3_b398;

/// `pow(a, b)`.
pub fn pow(a: i64, b: i64) -> i64 {
    let (is_whole, is_odd) = (b % ONE == 0, b / ONE % 2 != 0);
    match a {
        _ if b == 0 => ONE,
        0 => 0,
        ..0 if !is_whole => 0,
        ..0 if is_odd => -positive_power(a.unsigned_abs(), b),
        _ => positive_power(a.unsigned_abs(), b),
    }
}

fn positive_power(a: u64, b: i64) -> i64 {
    let common = gcd(a, ONE as u64);
    let [above, below] = if b > 0 { [a, ONE as u64] } else { [ONE as u64, a] }.map(|part| part / common);
    let times = u32::try_from((b / ONE).unsigned_abs()).ok().filter(|_| b % ONE == 0);
    let exact = times.and_then(|times| {
        let scaled = u128::from(above).checked_pow(times)?.checked_mul(ONE as u128)?;
        Some(scaled / u128::from(below).checked_pow(times)?)
    });
    let result = exact.unwrap_or_else(|| match (estimate(a, b), times) {
        ([low, high], Some(times)) if low != high => whole_power([above, below], times).unwrap_or(high),
        ([_, high], _) => high,
    });
    result.min(RESULT_LIMIT as u128) as i64
}

/// A fraction to a whole power, cut. It is squared with ever more bits until rounding down and rounding up agree, which they
/// come to, since a power that has only four places is small enough to be worked out exactly.
#[cold]
fn whole_power([above, below]: [u64; 2], times: u32) -> Option<u128> {
    let bound = |bits: u32, up: u32| {
        let base = (BigUint::from(above) << bits) / below + up;
        let product = |a: &BigUint, b: &BigUint| ((a * b) >> bits) + up;
        let power = (0..times.ilog2()).rev().fold(base.clone(), |power, bit| {
            let square = product(&power, &power);
            if times >> bit & 1 == 1 { product(&square, &base) } else { square }
        });
        (power * ONE as u64) >> bits
    };
    (8..14).map(|size| [0, 1].map(|up| bound(1 << size, up))).find(|[low, high]| low == high)?[0]
        .clone()
        .try_into()
        .ok()
}

/// The least and the most that the result, once it is cut, can be.
fn estimate(a: u64, b: i64) -> [u128; 2] {
    let (of_one, too_large) = (log2(ONE as u64), [RESULT_LIMIT as u128; 2]);
    let of_a = log2(a) - of_one;
    let Some(scaled) = of_a.checked_mul(b.into()) else {
        return if (of_a > 0) == (b > 0) { too_large } else { [0; 2] };
    };
    let exponent = scaled / i128::from(ONE) + of_one;
    match exponent >> PLACES {
        ..-1 => [0; 2],
        61.. => too_large,
        whole => {
            let value = exp2(exponent as u128 % UNIT);
            [value - (UNIT >> 70), value + (UNIT >> 70)].map(|value| value >> (i128::from(PLACES) - whole))
        }
    }
}

/// The product of two numbers below 4.
fn times(a: u128, b: u128) -> u128 {
    const HALF: u32 = PLACES / 2;
    let ([a_high, a_low], [b_high, b_low]) = ([a >> HALF, a % (1 << HALF)], [b >> HALF, b % (1 << HALF)]);
    a_high * b_high + ((a_high * b_low + a_low * b_high + ((a_low * b_low) >> HALF)) >> HALF)
}

/// Squaring a number doubles its logarithm, which moves the next bit of that before the point.
fn log2(whole: u64) -> i128 {
    let mut rest = u128::from(whole) << (PLACES - whole.ilog2());
    (0..PLACES).fold(whole.ilog2().into(), |bits: i128, _| {
        let square = times(rest, rest);
        let bit = square >> (PLACES + 1);
        rest = square >> bit;
        bits << 1 | bit as i128
    })
}

/// 2 to a power from 0 to 1, by the series of e^x.
fn exp2(fraction: u128) -> u128 {
    let x = times(fraction, LN_2);
    (1..28).rev().fold(UNIT, |sum, term| UNIT + times(sum, x) / term)
}
