//! One operation across a row of lanes, written so that the compiler turns each loop into vector code.
//!
//! No CPU divides 64-bit integers in vectors, but floats are exact below 2^53. So the operations that divide take a
//! quick pass through floats while noting whether any lane was too large for that, and then do the row again exactly.

use std::hint::select_unpredictable;

use crate::draws;
use crate::math::{self, Binary, Compound, Metric, ONE, ROUNDER};

/// How many orders are decided together. More would spread the cost of dispatch further, but collide more often.
pub(crate) const LANES: usize = 128;

pub(super) type Row = [i64; LANES];

/// An operand: a row, or the same value in every lane.
#[derive(Clone, Copy)]
pub(super) enum In<'a> {
    Row(&'a Row),
    Const(i64),
}

impl In<'_> {
    pub fn at(self, lane: usize) -> i64 {
        match self {
            Self::Row(row) => row[lane],
            Self::Const(value) => value,
        }
    }
}

/// Runs a body with each operand as a function of the lane, in a copy of its own for each mix of rows and constants.
macro_rules! specialize {
    ([] $body:expr) => { $body };
    ([$operand:ident $($rest:ident)*] $body:expr) => {
        match $operand {
            In::Row(row) => {
                let $operand = |lane: usize| row[lane];
                specialize!([$($rest)*] $body)
            }
            In::Const(value) => {
                let $operand = |_: usize| value;
                specialize!([$($rest)*] $body)
            }
        }
    };
}

/// Fills `to` from two operands. `f` also gives bits that aren't 0 if its result can't be trusted; this says whether
/// any weren't.
#[cfg_attr(not(feature = "small"), inline(always))]
fn map(to: &mut Row, [a, b]: [In<'_>; 2], f: impl Fn(i64, i64) -> (i64, i64)) -> bool {
    let mut doubts = 0;
    specialize!([a b] for (lane, to) in to.iter_mut().enumerate() {
        let (value, doubt) = f(a(lane), b(lane));
        (*to, doubts) = (value, doubts | doubt);
    });
    doubts != 0
}

/// The slow and sure way, one lane at a time.
#[inline(never)]
fn map_exactly(to: &mut Row, [a, b]: [In<'_>; 2], f: &dyn Fn(usize, i64, i64) -> i64) {
    to.iter_mut().enumerate().for_each(|(lane, to)| *to = f(lane, a.at(lane), b.at(lane)));
}

/// Adding this to a float within ±2^51 rounds it to a whole, and leaves that in its bits.
const BIAS: f64 = 1.5 * ROUNDER;

fn to_float(whole: i64) -> f64 {
    f64::from_bits(BIAS.to_bits().wrapping_add(whole as u64)) - BIAS
}

fn nearest(float: f64) -> i64 {
    (float + BIAS).to_bits().wrapping_sub(BIAS.to_bits()) as i64
}

/// Bits that aren't 0 if either is outside ±2 to this power.
fn beyond(bits: u32, a: i64, b: i64) -> i64 {
    ((a.wrapping_add(1 << bits) | b.wrapping_add(1 << bits)) as u64 >> (bits + 1)) as i64
}

/// `dividend / divisor` toward zero, for whole numbers within ±2^49: moved toward zero by just under half the divisor,
/// the nearest whole is the answer and is never a tie, with room for the reciprocal's error.
fn quotient(dividend: f64, divisor: f64) -> i64 {
    nearest((dividend - (0.5 * (divisor.abs() - 1.0)).copysign(dividend)) * (1.0 / divisor))
}

/// Says whether it took the exact way, after which a product may be too large for a kernel.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn binary(op: Binary, to: &mut Row, operands: [In<'_>; 2]) -> bool {
    macro_rules! directly {
        ($($op:ident)*; $($other:pat => $arm:expr),*) => {
            match op {
                $(Binary::$op => map(to, operands, |a, b| (Binary::$op.apply(a, b), 0)),)*
                $($other => $arm,)*
            }
        };
    }
    let is_inexact = directly! {
        Add Sub Times Min Max And Or Xor Less Equal ShiftLeft ShiftRight ShiftBits;
        Binary::Hold => map(to, operands, |a, limit| (a.min(limit).max(limit.wrapping_neg()), 0)),
        Binary::Quotient => map(to, operands, |a, b| (quotient(to_float(a), to_float(b)), beyond(49, a, b))),
        Binary::Product => map(to, operands, |a, b| {
            let product = quotient(to_float(a) * to_float(b), ONE as f64);
            (product, beyond(49, a, b) | beyond(35, product, 0))
        }),
        Binary::Ratio => map(to, operands, |a, b| {
            let ratio = quotient(to_float(a) * ONE as f64, to_float(b));
            (select_unpredictable(b == 0, 0, ratio), beyond(35, a, 0) | beyond(49, b, 0))
        }),
        Binary::Root | Binary::Call(_) => true
    };
    if is_inexact {
        map_exactly(to, operands, &|_, a, b| op.apply(a, b));
    }
    is_inexact
}

/// The square of the Euclidean distance between two points.
fn square(a: i64, b: i64) -> i64 {
    // The difference of two coordinates fits in 32 bits, which vector instructions can multiply.
    let (dx, dy) = ((a as i32).wrapping_sub(b as i32), ((a >> 32) as i32).wrapping_sub((b >> 32) as i32));
    (i64::from(dx) * i64::from(dx)).wrapping_add(i64::from(dy) * i64::from(dy))
}

#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn compound(op: Compound, to: &mut Row, operands: [In<'_>; 2]) {
    let is_nowhere = |a, b| i64::from((a == math::NO_PLACE) | (b == math::NO_PLACE));
    macro_rules! by {
        ($metric:ident) => {
            map(to, operands, |a, b| (math::distance(Metric::$metric, a, b), 0))
        };
    }
    let is_inexact = match op {
        Compound::SquaredDistance => map(to, operands, |a, b| (square(a, b), is_nowhere(a, b))),
        // Below 2^50, the root of a whole and a half is further from any whole than a float's error.
        Compound::Distance(Metric::Euclidean) => map(to, operands, |a, b| {
            let square = square(a, b);
            (nearest((to_float(square) + 0.5).sqrt() - 0.5), is_nowhere(a, b) | (square as u64 >> 50) as i64)
        }),
        Compound::Distance(Metric::Chebyshev) => by!(Chebyshev),
        Compound::Distance(Metric::Manhattan) => by!(Manhattan),
        Compound::Distance(Metric::Hex) => by!(Hex),
    };
    if is_inexact {
        map_exactly(to, operands, &|_, a, b| op.apply(a, b));
    }
}

/// `max(floor, a × scale + b)`.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn linear(to: &mut Row, operands: [In<'_>; 2], scale: i64, floor: i64) {
    // Only the newest CPUs multiply 64-bit lanes in one instruction, and the others do best by a positive 32 bits.
    let size = i64::from(scale.unsigned_abs() as u32);
    macro_rules! floored {
        (|$a:ident, $b:ident| $sum:expr) => {
            match floor {
                i64::MIN => map(to, operands, |$a, $b| ($sum, 0)),
                _ => map(to, operands, |$a, $b| ($sum.max(floor), 0)),
            }
        };
    }
    match scale {
        1 => floored!(|a, b| b.wrapping_add(a)),
        -1 => floored!(|a, b| b.wrapping_sub(a)),
        2..=0xffff_ffff => floored!(|a, b| b.wrapping_add(a.wrapping_mul(size))),
        -0xffff_ffff..=0 => floored!(|a, b| b.wrapping_sub(a.wrapping_mul(size))),
        _ => map(to, operands, |a, b| (b.wrapping_add(a.wrapping_mul(scale)).max(floor), 0)),
    };
}

#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn select(to: &mut Row, [left, right]: [In<'_>; 2], [a, b]: [In<'_>; 2]) {
    specialize!([left right a b] for (lane, to) in to.iter_mut().enumerate() {
        *to = select_unpredictable(left(lane) < right(lane), a(lane), b(lane));
    })
}

#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn flag(flags: &mut Row, [a, b]: [In<'_>; 2], wanted: bool, flag: i64) {
    let otherwise = if wanted { 0 } else { flag };
    specialize!([a b] for (lane, flags) in flags.iter_mut().enumerate() {
        *flags |= -i64::from(a(lane) < b(lane)) & flag ^ otherwise;
    })
}

/// The draw of each `number` from each of `streams`.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn draw(to: &mut Row, streams: &Row, [number, size]: [In<'_>; 2]) {
    let cursor = |stream: i64, number: i64| stream.wrapping_add(number.wrapping_mul(draws::DRAW_STEP as i64));
    let mut doubts = 0;
    specialize!([number size] for (lane, to) in to.iter_mut().enumerate() {
        let (value, doubt) = draws::attempt(cursor(streams[lane], number(lane)), i64::from(size(lane) as u32));
        (*to, doubts) = (value, doubts | doubt);
    });
    if doubts != 0 {
        map_exactly(to, [number, size], &|lane, number, size| {
            draws::draw(cursor(streams[lane], number) as u64, size as u64) as i64
        });
    }
}
