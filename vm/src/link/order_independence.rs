//! Queries that come to the same in whatever order their members stand: they only filter, count, draw one, and add up.

use super::liveness::{Liveness, Uses};
use crate::format::{Catalog, Class, Function, Instr, Operand, Reg};
use crate::verify::Role;

/// How an instruction changes a register that is handed from pass to pass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fold {
    Sum,
    Least,
    Greatest,
    Constant(Reg),
}

/// `None` unless the order of such changes can't matter.
fn fold_of(function: &Function, instr: &Instr, reg: Reg) -> Option<Fold> {
    let folds = |to, a, b| to == reg && (a == reg) != (b == reg);
    match *instr {
        Instr::Add { to, a, b } if folds(to, a, b) => Some(Fold::Sum),
        Instr::Sub { to, a, b } if folds(to, a, b) && a == reg => Some(Fold::Sum),
        Instr::Min { to, a, b } if folds(to, a, b) => Some(Fold::Least),
        Instr::Max { to, a, b } if folds(to, a, b) => Some(Fold::Greatest),
        Instr::Move { to, from } if to == reg => function.constant(from).map(|_| Fold::Constant(from)),
        _ => None,
    }
}

fn is_order_independent_pass(function: &Function, body: &[Instr], is_carried: impl Fn(Reg) -> bool) -> bool {
    let only_reads = |instr: &Instr| {
        matches!(instr.class(), Class::Pure | Class::Own | Class::Read | Class::Loop)
            && instr.operand(Operand::Table).is_none()
    };
    let is_folded = |reg: Reg| {
        let is_it = |(kind, own)| own == reg && matches!(kind, Operand::In(_) | Operand::Out(_) | Operand::InOut(_));
        let mut folds =
            body.iter().filter(|instr| instr.operands().any(is_it)).map(|instr| fold_of(function, instr, reg));
        folds.next().flatten().is_some_and(|first| folds.all(|fold| fold == Some(first)))
    };
    body.iter().all(only_reads) && body.iter().flat_map(Instr::written).filter(|&reg| is_carried(reg)).all(is_folded)
}

/// The index of each instruction that opens one, in rising order.
pub(super) fn order_independent_queries(catalog: &Catalog, function: &Function, role: Role) -> Box<[u16]> {
    /// A longer pass isn't looked into, which keeps this linear.
    const LONGEST: usize = 256;
    let (code, live) = (&function.code, Liveness::in_role(catalog, function, role, Uses::WithTerms, |_| true));
    let is_order_independent = |&opener: &usize| {
        let mut pc = opener + 1;
        while pc < opener + LONGEST {
            pc = match code[pc] {
                Instr::EndQuery {} => return true,
                Instr::Scan { exit, .. } | Instr::Each { exit, .. } if usize::from(exit) < opener + LONGEST => {
                    let is_carried = |reg| live.contains(pc as u16, reg);
                    let keeps_member = code[pc].written().any(|member| live.contains(exit, member));
                    if keeps_member || !is_order_independent_pass(function, &code[pc + 1..exit.into()], is_carried) {
                        return false;
                    }
                    exit.into()
                }
                // A sum starts from a `Move`.
                Instr::Count { .. } | Instr::Random { .. } | Instr::Move { .. } => pc + 1,
                _ => return false,
            };
        }
        false
    };
    (0..code.len()).filter(|&pc| code[pc].opens_query()).filter(is_order_independent).map(|pc| pc as u16).collect()
}
