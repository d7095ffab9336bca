//! Computes instructions whose operands are known, with the same functions as the VM.

use ledger_vm::{
    format::{Instr, Metric, Reg},
    math,
};

use crate::syntax::ast::{Comparison, Operator};

/// The result of `instr`, if it needs nothing but operands that `known` can give.
pub(crate) fn instruction(instr: Instr, metric: Metric, known: impl Fn(Reg) -> Option<i64>) -> Option<i64> {
    Some(match instr {
        Instr::Add { a, b, .. } => math::add(known(a)?, known(b)?),
        Instr::Sub { a, b, .. } => math::sub(known(a)?, known(b)?),
        Instr::Mul { a, b, .. } => math::mul(known(a)?, known(b)?),
        Instr::Div { a, b, .. } => math::div(known(a)?, known(b)?),
        Instr::Mod { a, b, .. } => math::modulo(known(a)?, known(b)?),
        Instr::Min { a, b, .. } => known(a)?.min(known(b)?),
        Instr::Max { a, b, .. } => known(a)?.max(known(b)?),
        Instr::Neg { a, .. } => -known(a)?,
        Instr::Abs { a, .. } => known(a)?.abs(),
        Instr::Sign { a, .. } => math::sign(known(a)?),
        Instr::Floor { a, .. } => math::floor(known(a)?),
        Instr::Ceil { a, .. } => math::ceil(known(a)?),
        Instr::Round { a, .. } => math::round(known(a)?),
        Instr::Sqrt { a, .. } => math::sqrt(known(a)?),
        Instr::Less { a, b, .. } => i64::from(known(a)? < known(b)?),
        Instr::AtMost { a, b, .. } => i64::from(known(a)? <= known(b)?),
        Instr::Equal { a, b, .. } => i64::from(known(a)? == known(b)?),
        Instr::Not { a, .. } => i64::from(known(a)? == 0),
        Instr::Point { x, y, .. } => math::point(known(x)?, known(y)?),
        Instr::X { place, .. } => math::x_of(known(place)?),
        Instr::Y { place, .. } => math::y_of(known(place)?),
        Instr::Distance { a, b, .. } => math::distance(metric, known(a)?, known(b)?),
        _ => return None,
    })
}

/// The instruction for `a operator b`.
pub(crate) fn arithmetic(operator: Operator, a: Reg, b: Reg) -> Instr {
    let to = 0;
    match operator {
        Operator::Add => Instr::Add { to, a, b },
        Operator::Sub => Instr::Sub { to, a, b },
        Operator::Mul => Instr::Mul { to, a, b },
        Operator::Div => Instr::Div { to, a, b },
        Operator::Min => Instr::Min { to, a, b },
        Operator::Max => Instr::Max { to, a, b },
    }
}

pub(crate) fn compare(a: i64, comparison: Comparison, b: i64) -> bool {
    match comparison {
        Comparison::Equal => a == b,
        Comparison::Unequal => a != b,
        Comparison::Less => a < b,
        Comparison::AtMost => a <= b,
        Comparison::Greater => a > b,
        Comparison::AtLeast => a >= b,
    }
}
