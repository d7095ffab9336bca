//! One operation across a row of lanes, written so that the compiler turns each loop into vector code.
//!
//! No CPU divides 64-bit integers in vectors, but floats are exact below 2^53. So the operations that divide take a
//! quick pass through floats while noting whether any lane was too large for that, and then do the row again exactly.

use super::{
    kernel::{Binary, Unary},
    lanes::LANES,
};
use crate::{
    draws,
    format::Metric,
    hashing::mix,
    math::{self, ONE},
};

type Row = [i64; LANES];

/// An operand: a row, or the same value in every lane.
#[derive(Clone, Copy)]
pub(super) enum In<'a> {
    Row(&'a Row),
    Const(i64),
}

/// Fills `to` from two operands. `f` also gives bits that aren't 0 if its result can't be trusted; this says whether
/// any weren't.
#[inline(always)]
fn map(to: &mut Row, a: In<'_>, b: In<'_>, f: impl Fn(i64, i64) -> (i64, u64)) -> bool {
    let mut doubts = 0;
    macro_rules! each {
        ($operands:expr, $pattern:pat, $a:expr, $b:expr) => {
            for (to, $pattern) in to.iter_mut().zip($operands) {
                let (value, doubt) = f($a, $b);
                (*to, doubts) = (value, doubts | doubt);
            }
        };
    }
    match (a, b) {
        (In::Row(a), In::Row(b)) => each!(a.iter().zip(b), (&a, &b), a, b),
        (In::Row(a), In::Const(b)) => each!(a, &a, a, b),
        (In::Const(a), In::Row(b)) => each!(b, &b, a, b),
        (In::Const(a), In::Const(b)) => each!(std::iter::repeat(()), (), a, b),
    }
    doubts != 0
}

/// The slow and sure way, one lane at a time.
#[inline(never)]
fn map_exactly(to: &mut Row, a: In<'_>, b: In<'_>, f: &dyn Fn(i64, i64) -> i64) {
    map(to, a, b, |a, b| (f(a, b), 0));
}

/// 2^52: a float this large has a unit in its last place, so adding it rounds to a whole and exposes that as bits.
const ROUNDER: f64 = (1u64 << 52) as f64;
/// Whole numbers below 2 to this power divide exactly through floats, with room for the reciprocal's error.
const EXACT_BITS: u32 = 49;

/// For `whole` below 2^52.
#[inline(always)]
fn to_float(whole: u64) -> f64 {
    f64::from_bits(whole | ROUNDER.to_bits()) - ROUNDER
}

/// The nearest whole to a `float` above −0.5 and below 2^51.
#[inline(always)]
fn nearest(float: f64) -> i64 {
    (float + 1.5 * ROUNDER).to_bits().wrapping_sub((1.5 * ROUNDER).to_bits()) as i64
}

/// `dividend / divisor` rounded down, for whole numbers: moved by just under half the divisor, the nearest whole is
/// the floor and is never a tie.
#[inline(always)]
fn quotient(dividend: f64, divisor: f64) -> i64 {
    nearest((dividend - 0.5 * (divisor - 1.0)) * (1.0 / divisor))
}

/// `magnitude`, negated if `sign` is negative.
#[inline(always)]
fn with_sign(magnitude: i64, sign: i64) -> i64 {
    if sign < 0 { magnitude.wrapping_neg() } else { magnitude }
}

#[inline(always)]
fn euclidean(a: i64, b: i64) -> i64 {
    let (dx, dy) = ((a as i32).wrapping_sub(b as i32), ((a >> 32) as i32).wrapping_sub((b >> 32) as i32));
    let square = math::squared_distance(a, b);
    // The nearest whole to the float root is the answer or one more.
    let root = i64::from(nearest((f64::from(dx) * f64::from(dx) + f64::from(dy) * f64::from(dy)).sqrt()) as u32);
    let root = root - i64::from(root.wrapping_mul(root) > square);
    if (a == math::NO_PLACE) | (b == math::NO_PLACE) { math::FAR } else { root }
}

#[inline(always)]
pub(super) fn unary(op: Unary, to: &mut Row, a: In<'_>) {
    let unused = In::Const(0);
    let is_inexact = match op {
        Unary::DivideBy(divisor) if divisor >> EXACT_BITS == 0 => map(to, a, unused, |a, _| {
            let size = a.unsigned_abs();
            (with_sign(quotient(to_float(size), divisor as f64), a), size >> EXACT_BITS)
        }),
        Unary::X => map(to, a, unused, |a, _| (math::x_of(a), 0)),
        Unary::Y => map(to, a, unused, |a, _| (math::y_of(a), 0)),
        Unary::DivideBy(_) | Unary::Sqrt => true,
    };
    if is_inexact {
        map_exactly(to, a, unused, &|a, _| op.apply(a));
    }
}

/// Says whether it took the exact way, after which a product may be too large for a kernel.
#[inline(always)]
pub(super) fn binary(op: Binary, to: &mut Row, a: In<'_>, b: In<'_>) -> bool {
    const LARGEST: f64 = (1u64 << EXACT_BITS) as f64;
    macro_rules! directly {
        ($($op:ident $(($metric:ident))?),*; $($other:pat => $arm:expr),*) => {
            match op {
                $(Binary::$op $((Metric::$metric))? => map(to, a, b, |a, b| (Binary::$op $((Metric::$metric))?.apply(a, b), 0)),)*
                $($other => $arm,)*
            }
        };
    }
    let is_inexact = directly! {
        Add, Sub, Times, Min, Max, And, Or, Xor, Less, AtMost, Equal, Point, SquaredDistance,
        Distance(Chebyshev), Distance(Manhattan), Distance(Hex);
        Binary::Distance(Metric::Euclidean) => map(to, a, b, |a, b| (euclidean(a, b), 0)),
        Binary::Mul => map(to, a, b, |a, b| {
            let (x, y) = (a.unsigned_abs(), b.unsigned_abs());
            let product = to_float(x) * to_float(y);
            (with_sign(quotient(product, ONE as f64), a ^ b), (x | y) >> EXACT_BITS | u64::from(product >= LARGEST))
        }),
        Binary::Div => map(to, a, b, |a, b| {
            let (x, y) = (a.unsigned_abs(), b.unsigned_abs());
            let scaled = to_float(x) * ONE as f64;
            let value = if b == 0 { 0 } else { with_sign(quotient(scaled, to_float(y)), a ^ b) };
            (value, (x | y) >> EXACT_BITS | u64::from(scaled >= LARGEST))
        }),
        Binary::Modulo => true
    };
    if is_inexact {
        map_exactly(to, a, b, &|a, b| op.apply(a, b));
    }
    is_inexact
}

/// `max(floor, a × scale + b)`.
#[inline(always)]
pub(super) fn linear(to: &mut Row, [a, b]: [In<'_>; 2], scale: i64, floor: i64) {
    // Only the newest CPUs multiply 64-bit lanes in one instruction.
    match scale {
        1 => map(to, a, b, |a, b| (b.wrapping_add(a).max(floor), 0)),
        -1 => map(to, a, b, |a, b| (b.wrapping_sub(a).max(floor), 0)),
        _ if floor == i64::MIN => map(to, a, b, |a, b| (b.wrapping_add(a.wrapping_mul(scale)), 0)),
        _ => map(to, a, b, |a, b| (b.wrapping_add(a.wrapping_mul(scale)).max(floor), 0)),
    };
}

/// The third operand where the first is less than the second, and the fourth elsewhere.
#[inline(always)]
pub(super) fn select(to: &mut Row, [left, right, a, b]: [In<'_>; 4]) {
    // A loop for each mix of rows and constants.
    macro_rules! specialise {
        ([] $body:expr) => { $body };
        ([$operand:ident $($rest:ident)*] $body:expr) => {
            match $operand {
                In::Row(row) => {
                    let $operand = |lane: usize| row[lane];
                    specialise!([$($rest)*] $body)
                }
                In::Const(value) => {
                    let $operand = |_: usize| value;
                    specialise!([$($rest)*] $body)
                }
            }
        };
    }
    specialise!([left right a b] for (lane, to) in to.iter_mut().enumerate() {
        *to = std::hint::select_unpredictable(left(lane) < right(lane), a(lane), b(lane));
    })
}

/// The draws at `offset` from each of `streams`.
#[inline(always)]
pub(super) fn draw(to: &mut Row, streams: &Row, offset: In<'_>, size: In<'_>) {
    let is_inexact = match offset {
        In::Const(offset) => map(to, In::Row(streams), size, |stream, size| {
            let product = (mix(stream.wrapping_add(offset) as u64) >> 32) * u64::from(size as u32);
            ((product >> 32) as i64, u64::from(product & draws::LARGEST_NARROW < size as u64))
        }),
        In::Row(_) => true,
    };
    if is_inexact {
        draw_exactly(to, streams, offset, size);
    }
}

#[inline(never)]
fn draw_exactly(to: &mut Row, streams: &Row, offset: In<'_>, size: In<'_>) {
    let at = |operand: In<'_>, lane: usize| match operand {
        In::Row(row) => row[lane],
        In::Const(value) => value,
    };
    for (lane, (to, stream)) in to.iter_mut().zip(streams).enumerate() {
        *to = draws::draw(stream.wrapping_add(at(offset, lane)) as u64, at(size, lane) as u64) as i64;
    }
}
