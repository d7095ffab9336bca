//! What a value that has just been read comes to, as far as arithmetic on it and on constants alone can take it.

use smallvec::SmallVec;

use super::liveness::Liveness;
use crate::format::{Function, Instr, Metric, Reg};

/// The first instruction that needs anything else, and each register that the value has led to and that may yet be read.
/// Two values with one consequence are alike to all the code that follows.
pub type Consequence = (u16, SmallVec<[(Reg, i64); 2]>);

/// Of a value in `reg` as the instruction at `pc` is reached.
pub fn consequence(
    function: &Function,
    live: &Liveness,
    metric: Metric,
    mut pc: u16,
    (reg, value): (Reg, i64),
) -> Consequence {
    let mut regs: SmallVec<[(Reg, i64); 2]> = SmallVec::from_slice(&[(reg, value)]);
    loop {
        let known =
            |reg| regs.iter().find(|own| own.0 == reg).map(|own| own.1).or(function.constant(reg).map(|own| own.value));
        let instr = function.code[usize::from(pc)];
        let result = if let Instr::Move { from, .. } = instr { known(from) } else { instr.compute(metric, known) };
        if let Some(label) = destination(instr, pc, known) {
            pc = label;
        } else if let Some((to, result)) = instr.written().next().zip(result) {
            regs.retain(|own| own.0 != to);
            regs.push((to, result));
            pc += 1;
        } else {
            regs.retain(|own| live.contains(pc, own.0));
            return (pc, regs);
        }
    }
}

/// Where a jump goes, if its operands are known. None leads backward.
fn destination(instr: Instr, pc: u16, known: impl Fn(Reg) -> Option<i64>) -> Option<u16> {
    let (jumps, label) = match instr {
        Instr::Jump { label } => (true, label),
        Instr::JumpIf { test, label } => (known(test)? != 0, label),
        Instr::JumpUnless { test, label } => (known(test)? == 0, label),
        Instr::JumpLess { a, b, label } => (known(a)? < known(b)?, label),
        Instr::JumpAtMost { a, b, label } => (known(a)? <= known(b)?, label),
        Instr::JumpEqual { a, b, label } => (known(a)? == known(b)?, label),
        Instr::JumpUnequal { a, b, label } => (known(a)? != known(b)?, label),
        _ => return None,
    };
    Some(if jumps { label } else { pc + 1 }).filter(|&next| next > pc)
}
