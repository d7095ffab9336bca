//! Fuses a query with what reduces it, where that needn't visit every unit: a plain `count`, and the `lowest` by distance
//! from one place, with or without a `where`.
//!
//! ```text
//! Query enemy                        QueryLazily enemy
//!                                    PlaceOf     p, holder
//! Move   best, none                  Move        best, none
//! Scan   e, exit                     ScanNearest e, exit, best, p, enemy
//! Apart  d, holder, e                Apart       d, holder, e
//! Lowest best, record, e, d          Lowest      best, record, e, d
//! Loop                               Loop
//! ```
//!
//! The loop's own code stays. It is only handed the nearest units first, and ends once one of them has passed.

use super::liveness::Liveness;
use crate::format::{Class, Constant, Function, Instr, Operand, Reg, Type};

/// The most instructions that working out the place may take.
const MOST_HOISTED: usize = 16;

/// What stands for the instruction at an index.
pub(super) type Replacement = (usize, Vec<Instr>);

pub(super) struct Fuser<'a> {
    pub function: &'a mut Function,
    pub live: &'a Liveness,
    /// How many instructions jump to each.
    pub jumps_to: &'a [u32],
    /// Its caller reads the registers below this one.
    pub outputs: Reg,
}

impl Fuser<'_> {
    /// The replacements for the query that opens at `pc`, if it can be fused.
    pub fn fuse(&mut self, pc: usize) -> Option<[Replacement; 2]> {
        let Instr::Query { relation } = self.function.code[pc] else { return None };
        let mut opening = vec![Instr::QueryLazily { relation }];
        if let [Instr::Count { to }, Instr::EndQuery {}, ..] = self.function.code[pc + 1..] {
            return Some([(pc, opening), (pc + 1, vec![Instr::CountRelated { to, relation }])]);
        }
        let code = &self.function.code;
        let head = (pc + 1..code.len()).find(|&at| !matches!(code[at], Instr::Move { .. }))?;
        let Instr::Scan { unit, exit } = code[head] else { return None };
        let body = Body { code: &code[head + 1..usize::from(exit) - 1], jumps_to: &self.jumps_to[head + 1..], unit };
        let Instr::Lowest { best, record, unit: candidate, by } = body.only(|own| own.class() == Class::Loop)? else {
            return None;
        };
        let [Instr::Move { to: first, from: nobody }, Instr::Move { to: second, .. }] = code[pc + 1..head] else {
            return None;
        };
        let starts_empty = [first, second] == [best, record] && self.function.constant(nobody)?.value == 0;
        let is_straight = self.jumps_to[pc + 1..=head] == [0, 0, 1] && code[usize::from(exit)] == Instr::EndQuery {};
        let is_local = |reg: Reg| reg >= self.outputs && !self.live.contains(head as u16, reg);
        let only_reads = |instr: &Instr| {
            let mut reads_result = false;
            self.function.visit_operands(instr, |kind, reg| {
                reads_result |= matches!(kind, Operand::In(_)) && (reg == best || reg == record);
            });
            let is_plain = matches!(instr.class(), Class::Pure | Class::Own | Class::Read)
                && instr.operand(Operand::Table).is_none()
                && instr.written().all(|reg| is_local(reg) && ![unit, best, record].contains(&reg));
            !reads_result && (is_plain || instr.class() == Class::Loop)
        };
        if !(starts_empty && is_straight && candidate == unit && is_local(unit) && body.code.iter().all(only_reads)) {
            return None;
        }
        let lowest = body.code.iter().position(|own| own.class() == Class::Loop)?;
        let measured = body.definition(by, lowest)?;
        let is_its_place = |reg| {
            let defined = body.definition(reg, measured).map(|at| body.code[at]);
            matches!(defined, Some(Instr::PlaceOf { unit: own, .. }) if own == unit)
        };
        let (from, is_unit) = match body.code[measured] {
            Instr::Apart { a, b, .. } if a == unit || b == unit => (if a == unit { b } else { a }, true),
            Instr::Distance { a, b, .. } if is_its_place(a) => (b, false),
            Instr::Distance { a, b, .. } if is_its_place(b) => (a, false),
            _ => return None,
        };
        let mut hoisted = Vec::new();
        body.hoist(from, measured, &mut hoisted)?;
        hoisted.sort_unstable();
        hoisted.dedup();
        opening.extend(hoisted.into_iter().map(|at| body.code[at]));
        let to = new_register(self.function, Type::Place);
        opening.push(if is_unit { Instr::PlaceOf { to, unit: from } } else { Instr::Move { to, from } });
        Some([(pc, opening), (head, vec![Instr::ScanNearest { unit, exit, best, around: to, relation }])])
    }
}

/// A register past the constants, which starts as 0.
pub(super) fn new_register(function: &mut Function, kind: Type) -> Reg {
    function.constants.push(Constant { kind, value: 0 });
    (function.registers.len() + function.constants.len() - 1) as Reg
}

/// The code of a loop over `unit`. No pass reads what an earlier one wrote, and its jumps all go forward.
struct Body<'a> {
    code: &'a [Instr],
    jumps_to: &'a [u32],
    unit: Reg,
}

impl Body<'_> {
    fn only(&self, test: impl Fn(&&Instr) -> bool) -> Option<Instr> {
        let mut found = self.code.iter().filter(test);
        found.next().copied().filter(|_| found.next().is_none())
    }

    /// The one instruction that has written the register whenever the one `at` reads it.
    fn definition(&self, reg: Reg, at: usize) -> Option<usize> {
        let mut writers = (0..at).rev().filter(|&earlier| self.code[earlier].written().any(|own| own == reg));
        writers
            .next()
            .filter(|&last| self.jumps_to[last + 1..=at].iter().all(|&jumps| jumps == 0) || writers.next().is_none())
    }

    /// Adds the instructions that work out what the one `at` reads in a register, if that is the same in every pass.
    fn hoist(&self, reg: Reg, at: usize, to: &mut Vec<usize>) -> Option<()> {
        if reg == self.unit || to.len() > MOST_HOISTED {
            return None;
        } else if self.code.iter().flat_map(Instr::written).any(|own| own == reg) {
            let writer = self.definition(reg, at)?;
            to.push(writer);
            let mut inputs = self.code[writer].operands().filter(|(kind, _)| matches!(kind, Operand::In(_)));
            inputs.try_for_each(|(_, input)| self.hoist(input, writer, to))?;
        }
        Some(())
    }
}
