//! Numbers, worked out with room to spare and then held within their limits.

use num_bigint::BigInt;

use crate::{
    script::Place,
    tree::{Metric, ONE, Op},
};

pub const RESULT_LIMIT: i64 = 100_000_000_000_000 * ONE;
pub const STORED_LIMIT: i64 = 1_000_000_000 * ONE;
pub const COORDINATE_LIMIT: i64 = 100_000 * ONE;
/// The most ticks or turns that anything lasts.
pub const LONGEST: i64 = 1_000_000_000_000_000;

pub fn result(exact: i128) -> i64 {
    exact.clamp(-i128::from(RESULT_LIMIT), RESULT_LIMIT.into()) as i64
}

pub fn stored(number: i64) -> i64 {
    number.clamp(-STORED_LIMIT, STORED_LIMIT)
}

pub fn place(x: i64, y: i64) -> Place {
    (x.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT), y.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT))
}

/// Rounded toward zero.
pub fn cut(number: i64) -> i64 {
    number - number % ONE
}

pub fn add(a: i64, b: i64) -> i64 {
    calculate(Op::Add, &[a, b])
}

pub fn multiply(a: i64, b: i64) -> i64 {
    calculate(Op::Multiply, &[a, b])
}

/// `a` × `b` / `over`, cut once.
pub fn ratio(a: i64, b: i64, over: i64) -> i64 {
    result((i128::from(a) * i128::from(b)).checked_div(over.into()).unwrap_or(0))
}

/// `lookup`, or `blend`.
pub fn on_curve(rows: &[[i64; 2]], at: i64, is_blend: bool) -> i64 {
    let row = rows.iter().rposition(|row| row[0] <= at);
    match row.map(|row| &rows[row..]) {
        Some(&[low, high, ..]) if is_blend => {
            let ([x0, y0], [x1, y1], at) = (low.map(i128::from), high.map(i128::from), i128::from(at));
            result((y0 * (x1 - at) + y1 * (at - x0)) / (x1 - x0))
        }
        _ => rows[row.unwrap_or(0)][1],
    }
}

/// The language leaves its last digit open, so this takes the VM's, and requires it to be as near as is promised.
fn fractional_power(base: i64, exponent: i64) -> i128 {
    let (taken, one) = (ledger_vm::math::pow(base, exponent), ONE as f64);
    let near = if base > 0 { (base as f64 / one).powf(exponent as f64 / one) * one } else { 0.0 };
    let (near, allowed) = (near.min(RESULT_LIMIT as f64), (taken as f64 * 1e-12).max(1.0));
    // The float is itself a little off.
    assert!((taken as f64 - near).abs() <= allowed * 1.1, "pow({base}, {exponent}) is {taken}, not about {near}");
    taken.into()
}

fn whole_power(base: i128, exponent: i128) -> i128 {
    let times = u32::try_from(exponent.abs() / i128::from(ONE)).expect("the generator keeps exponents small");
    let (above, below) = if exponent < 0 { (ONE.into(), base) } else { (base, ONE.into()) };
    let exact = (BigInt::from(above).pow(times) * ONE).checked_div(&BigInt::from(below).pow(times)).unwrap_or_default();
    exact.clamp((-RESULT_LIMIT).into(), RESULT_LIMIT.into()).try_into().expect("it is within the limit")
}

/// An operator or function from numbers to a number.
pub fn calculate(op: Op, operands: &[i64]) -> i64 {
    let operand = |index: usize| operands.get(index).map_or(0, |&operand| i128::from(operand));
    let (a, b, one) = (operand(0), operand(1), i128::from(ONE));
    result(match op {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b / one,
        Op::Divide | Op::Mod if b == 0 => 0,
        Op::Divide => a * one / b,
        Op::Mod => (a % b + b) % b,
        Op::Negate => -a,
        Op::Min => (0..operands.len()).map(operand).fold(a, i128::min),
        Op::Max => (0..operands.len()).map(operand).fold(a, i128::max),
        Op::Clamp => a.max(b).min(operand(2)),
        Op::Abs => a.abs(),
        Op::Sign => a.signum() * one,
        Op::Floor => a.div_euclid(one) * one,
        Op::Ceil => -(-a).div_euclid(one) * one,
        Op::Round => a.signum() * ((a.abs() + one / 2) / one * one),
        Op::Pow if b % one == 0 => whole_power(a, b),
        Op::Pow => fractional_power(operands[0], operands[1]),
        Op::Sqrt => (a.max(0) * one).isqrt(),
        _ => unreachable!("{op:?} is not arithmetic"),
    })
}

pub fn distance(metric: Metric, from: Option<Place>, to: Option<Place>) -> i64 {
    let (Some(from), Some(to)) = (from, to) else { return STORED_LIMIT };
    let (dx, dy) = (i128::from(to.0 - from.0), i128::from(to.1 - from.1));
    result(match metric {
        Metric::Euclidean => (dx * dx + dy * dy).isqrt(),
        Metric::Chebyshev => dx.abs().max(dy.abs()),
        Metric::Manhattan => dx.abs() + dy.abs(),
        Metric::Hex => (dx.abs() + dy.abs() + (dx + dy).abs()) / 2,
    })
}
