//! What scripts make of `round`, which says how far a battle with no last round has to be counted.

use ledger_vm::{
    format::{Instr, Operand},
    math::ONE,
};

use crate::{battle::Battle, linked::Linked};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RoundUse {
    /// It is only compared with literals, and all rounds after this one are alike for those.
    Until(u32),
    /// It is the script's result.
    Itself,
    Other,
}

impl Battle {
    pub(super) fn round_use(&self, linked: &Linked) -> RoundUse {
        let Some(index) = linked.slots.iter().position(|&slot| slot == self.round_slot) else {
            return RoundUse::Until(0);
        };
        let (function, round, mut last) = (linked.script.function(), index as u16 + 1, 0);
        if matches!(function.code[..], [Instr::Move { from, .. }, Instr::End {}] if from == round) {
            return RoundUse::Itself;
        }
        for instr in &function.code {
            let mut reads_it = false;
            function.visit_operands(instr, |kind, reg| reads_it |= matches!(kind, Operand::In(_)) && reg == round);
            let literal = match *instr {
                _ if !reads_it => continue,
                Instr::Less { a, b, .. }
                | Instr::AtMost { a, b, .. }
                | Instr::Equal { a, b, .. }
                | Instr::JumpLess { a, b, .. }
                | Instr::JumpAtMost { a, b, .. }
                | Instr::JumpEqual { a, b, .. }
                | Instr::JumpUnequal { a, b, .. } => function.constant(if a == round { b } else { a }),
                _ => None,
            };
            match literal.and_then(|own| u32::try_from((own.value / ONE).max(0)).ok()) {
                Some(literal) => last = last.max(literal),
                None => return RoundUse::Other,
            }
        }
        RoundUse::Until(last)
    }

    /// The last round that has to be told from those after it, for its plans and for these measures.
    pub(super) fn counted_rounds(&self, measures: &[&Linked]) -> u32 {
        let of_measures = measures.iter().map(|own| self.round_use(own)).filter(|&own| own != RoundUse::Itself);
        let last = |own| if let RoundUse::Until(last) = own { last } else { self.rounds };
        let needed = self.scripts().map(|own| self.round_use(own)).chain(of_measures).map(last).max();
        // A round begins with a look at the `win` lines under the number of the one before.
        let needed = needed
            .map(|last| last.saturating_add(self.wins.iter().any(|win| win.slots.contains(&self.round_slot)).into()));
        if self.is_unlimited() { needed.unwrap_or(0) } else { self.rounds }
    }
}
