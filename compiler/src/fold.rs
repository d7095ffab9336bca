//! What the language's operators mean.

use ledger_vm::format::{Instr, Reg};

use crate::syntax::ast::{Comparison, Operator};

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
