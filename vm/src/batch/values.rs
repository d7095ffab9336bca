//! Builds a kernel's ops: shares equal ones, folds constants, and uses ranges to drop the checks that can't fail.

use super::kernel::{Binary, LARGEST_PRODUCT, Op, Range, Unary, Value};
use crate::{
    format::Type,
    hashing::QuickMap,
    math::{self, ONE, RESULT_LIMIT},
};

impl Range {
    const ANY: Self = Self { low: i64::MIN, high: i64::MAX, whole: false };
    pub(super) const FLAG: Self = Self { low: 0, high: 1, whole: false };
    pub(super) const PLACE: Self = Self::ANY;
    pub(super) const STORED: Self = Self { low: -math::STORED_LIMIT, high: math::STORED_LIMIT, whole: false };

    /// The range that holds these values; any at all if one could wrap.
    fn around(values: impl IntoIterator<Item = i128> + Clone, whole: bool) -> Self {
        let ends = values.clone().into_iter().min().zip(values.into_iter().max());
        match ends.map(|(low, high)| (low.try_into(), high.try_into())) {
            Some((Ok(low), Ok(high))) => Self { low, high, whole },
            _ => Self::ANY,
        }
    }

    /// What a register of this type can hold.
    pub(super) fn of(kind: Type) -> Self {
        match kind {
            Type::Number => Self { low: -RESULT_LIMIT, high: RESULT_LIMIT, whole: false },
            Type::Condition => Self::FLAG,
            Type::Unit | Type::Place => Self::ANY,
        }
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> u64 {
        self.low.unsigned_abs().max(self.high.unsigned_abs())
    }

    fn products(self, other: Self) -> [i128; 4] {
        let [a, b, c, d] = [self.low, self.high, other.low, other.high].map(i128::from);
        [a * c, a * d, b * c, b * d]
    }
}

#[derive(Default)]
pub(super) struct Values {
    pub ops: Vec<Op>,
    pub ranges: Vec<Range>,
    known: QuickMap<Op, Value>,
}

impl Values {
    /// Adds an op that takes no operands, or one that is already as simple as it gets.
    pub fn push(&mut self, op: Op, range: Range) -> Value {
        let op = if range.low == range.high { Op::Const(range.low) } else { op };
        *self.known.entry(op).or_insert_with(|| {
            self.ops.push(op);
            self.ranges.push(range);
            (self.ops.len() - 1) as Value
        })
    }

    pub fn range(&self, value: Value) -> Range {
        self.ranges[usize::from(value)]
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.push(Op::Const(value), Range { low: value, high: value, whole: value % ONE == 0 })
    }

    pub fn as_constant(&self, value: Value) -> Option<i64> {
        if let Op::Const(constant) = self.ops[usize::from(value)] { Some(constant) } else { None }
    }

    pub fn unary(&mut self, op: Unary, a: Value) -> Value {
        let Range { low, high, .. } = self.range(a);
        let (low, high) = match op {
            Unary::DivideBy(1) => return a,
            Unary::X | Unary::Y if low != high => (-math::COORDINATE_LIMIT, math::COORDINATE_LIMIT),
            _ => (op.apply(low), op.apply(high)),
        };
        self.push(Op::Unary(op, a), Range { low, high, whole: low == high && low % ONE == 0 })
    }

    pub fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        use Binary::*;
        let (x, y) = (self.range(a), self.range(b));
        match (op, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) => return self.constant(op.apply(a, b)),
            (Add | Times | Min | Max | And | Or | Xor | Equal | Mul, Some(_), None) => return self.binary(op, b, a),
            (Add | Sub | Or | Xor, _, Some(0)) | (Times, _, Some(1)) => return a,
            (And, _, Some(1)) if x == Range::FLAG => return a,
            (And, _, Some(0)) => return b,
            (Or, _, Some(1)) if x == Range::FLAG => return b,
            (Min | Max | And | Or, ..) if a == b => return a,
            (Less | Sub, ..) if a == b => return self.constant(0),
            (AtMost | Equal, ..) if a == b => return self.constant(1),
            (Min, ..) if x.high <= y.low => return a,
            (Min, ..) if y.high <= x.low => return b,
            (Max, ..) if x.low >= y.high => return a,
            (Max, ..) if y.low >= x.high => return b,
            _ => {}
        }
        let flag = |surely: bool, possibly: bool| Range { low: surely.into(), high: possibly.into(), whole: false };
        let held = |value: i128| value.clamp((-LARGEST_PRODUCT).into(), LARGEST_PRODUCT.into());
        let ([xl, xh, yl, yh], whole) = ([x.low, x.high, y.low, y.high].map(i128::from), x.whole && y.whole);
        let range = match op {
            Add => Range::around([xl + yl, xh + yh], whole),
            Sub => Range::around([xl - yh, xh - yl], whole),
            Times => Range::around(x.products(y), x.whole || y.whole),
            Min => Range::around([xl.min(yl), xh.min(yh)], whole),
            Max => Range::around([xl.max(yl), xh.max(yh)], whole),
            And | Or | Xor if x.low >= 0 && y.low >= 0 && x.high.max(y.high) <= 1 => Range::FLAG,
            And | Or | Xor | Point => Range::ANY,
            Less => flag(x.high < y.low, x.low < y.high),
            AtMost => flag(x.high <= y.low, x.low <= y.high),
            Equal => flag(false, x.low <= y.high && y.low <= x.high),
            Mul => Range::around(x.products(y).map(|product| held(product / i128::from(ONE))), whole),
            Div => Range::around([xl, xh, -xl, -xh].map(|end| held(end * i128::from(ONE))), false),
            Modulo => Range::around([yl, yh, 0], whole),
            SquaredDistance => Range { low: 0, ..Range::ANY },
            Distance(_) => Range { low: 0, high: math::FAR, whole: false },
        };
        // Even if all that fit come to one value, the op has to stay, to catch those that don't.
        let range = if matches!(op, Mul | Div) {
            Range { low: range.low.min(0), high: range.high.max(0), ..range }
        } else {
            range
        };
        self.push(Op::Binary(op, a, b), range)
    }

    pub fn with_constant(&mut self, op: Binary, a: Value, b: i64) -> Value {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    pub fn select(&mut self, test: Value, a: Value, b: Value) -> Value {
        let (x, y) = (self.range(a), self.range(b));
        match (self.as_constant(test), self.as_constant(a), self.as_constant(b)) {
            (Some(0), ..) => b,
            (Some(_), ..) => a,
            _ if a == b => a,
            (_, Some(1), Some(0)) if self.range(test) == Range::FLAG => test,
            _ => {
                let range = Range { low: x.low.min(y.low), high: x.high.max(y.high), whole: x.whole && y.whole };
                self.push(Op::Select(test, a, b), range)
            }
        }
    }

    pub fn not(&mut self, test: Value) -> Value {
        match self.ops[usize::from(test)] {
            Op::Binary(Binary::Less, a, b) => self.binary(Binary::AtMost, b, a),
            Op::Binary(Binary::AtMost, a, b) => self.binary(Binary::Less, b, a),
            Op::Binary(Binary::Xor, inner, one) if self.as_constant(one) == Some(1) => inner,
            _ => self.with_constant(Binary::Xor, test, 1),
        }
    }

    pub fn is_positive(&mut self, a: Value) -> Value {
        let zero = self.constant(0);
        self.binary(Binary::Less, zero, a)
    }

    pub fn hold(&mut self, a: Value, limit: i64) -> Value {
        let a = self.with_constant(Binary::Min, a, limit);
        self.with_constant(Binary::Max, a, -limit)
    }

    /// The language's `+` or `-`.
    pub fn sum(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let sum = self.binary(op, a, b);
        self.hold(sum, RESULT_LIMIT)
    }

    pub fn negate(&mut self, a: Value) -> Value {
        let zero = self.constant(0);
        self.binary(Binary::Sub, zero, a)
    }

    /// `a × numerator / denominator`, cut, if the product can't overflow.
    fn ratio(&mut self, a: Value, numerator: i64, denominator: i64) -> Option<Value> {
        let (mut common, mut rest) = (denominator.abs(), numerator.abs());
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        let numerator = numerator / common * denominator.signum();
        self.range(a)
            .magnitude()
            .checked_mul(numerator.unsigned_abs())
            .filter(|&product| product <= i64::MAX as u64)?;
        let product = self.with_constant(Binary::Times, a, numerator);
        let quotient = self.unary(Unary::DivideBy(denominator.abs() / common), product);
        Some(self.hold(quotient, RESULT_LIMIT))
    }

    pub fn mul(&mut self, a: Value, b: Value) -> Value {
        let by_constant = match (self.as_constant(a), self.as_constant(b)) {
            (_, Some(factor)) => self.ratio(a, factor, ONE),
            (Some(factor), _) => self.ratio(b, factor, ONE),
            _ => None,
        };
        by_constant.unwrap_or_else(|| self.binary(Binary::Mul, a, b))
    }

    pub fn div(&mut self, a: Value, b: Value) -> Value {
        let by_constant = self.as_constant(b).filter(|&divisor| divisor != 0).and_then(|by| self.ratio(a, ONE, by));
        by_constant.unwrap_or_else(|| self.binary(Binary::Div, a, b))
    }

    /// A number's whole part, as a plain count.
    pub fn count(&mut self, a: Value) -> Value {
        self.unary(Unary::DivideBy(ONE), a)
    }

    pub fn cut(&mut self, a: Value) -> Value {
        if self.range(a).whole {
            return a;
        }
        let count = self.count(a);
        self.with_constant(Binary::Times, count, ONE)
    }

    pub fn floor(&mut self, a: Value) -> Value {
        if self.range(a).low >= 0 || self.range(a).whole {
            return self.cut(a);
        }
        let (is_negative, lowered) =
            (self.with_constant(Binary::Less, a, 0), self.with_constant(Binary::Sub, a, ONE - 1));
        let moved = self.select(is_negative, lowered, a);
        self.cut(moved)
    }

    /// `size` with the sign of `a`, or 0.
    pub fn signed(&mut self, a: Value, size: i64) -> Value {
        let sign = self.hold(a, 1);
        self.with_constant(Binary::Times, sign, size)
    }

    /// An amount as a pool takes it.
    pub fn portion(&mut self, amount: Value, whole: bool) -> Value {
        let amount = self.with_constant(Binary::Max, amount, 0);
        if whole { self.cut(amount) } else { amount }
    }

    /// `held - min(wanted, held)`, for amounts that aren't negative.
    pub fn less_at_most(&mut self, held: Value, wanted: Value) -> Value {
        let left = self.binary(Binary::Sub, held, wanted);
        self.with_constant(Binary::Max, left, 0)
    }
}
