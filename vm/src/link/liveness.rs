//! Which registers may still be read, as each instruction is reached.

use std::ops::Range;

use crate::format::{Ability, Catalog, Class, Function, Instr, Operand, Reg, input};
use crate::{types::set_bits, verify::Role};

/// Which reads keep a register alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Uses {
    All,
    /// Those, and the terms of tables.
    WithTerms,
    /// Only those that can decide which bands are entered.
    Deciding,
}

/// For each instruction, a set of registers.
pub struct Liveness {
    /// The words in a set, or 0 if one set stands for all.
    stride: usize,
    words: usize,
    bits: Vec<u64>,
}

impl Liveness {
    /// Of the first `registers`, for the function's own reads.
    pub fn new(function: &Function, ability: Option<&Ability>, registers: usize) -> Self {
        Self::find(function, (ability, 0..0), registers, Uses::All, |_| true)
    }

    /// With what the caller reads after the end. A branch decides a band if it `leads_to_table`.
    pub fn in_role(
        catalog: &Catalog,
        function: &Function,
        role: Role,
        uses: Uses,
        leads_to_table: impl Fn(usize) -> bool,
    ) -> Self {
        Self::find(
            function,
            (role.ability(catalog), role.outputs(function)),
            function.registers.len(),
            uses,
            leads_to_table,
        )
    }

    fn find(
        function: &Function,
        (ability, outputs): (Option<&Ability>, Range<Reg>),
        registers: usize,
        uses: Uses,
        leads_to_table: impl Fn(usize) -> bool,
    ) -> Self {
        /// A function too large for this counts all its registers as live, which is safe.
        const MOST_WORDS: usize = 1 << 21;
        let words = registers.div_ceil(64);
        let insert = |set: &mut [u64], reg: Reg| {
            if usize::from(reg) < registers {
                set[usize::from(reg / 64)] |= 1 << (reg % 64);
            }
        };
        let mut set = vec![0; words];
        if words * function.code.len() > MOST_WORDS {
            (0..registers as Reg).for_each(|reg| insert(&mut set, reg));
            return Self { stride: 0, words, bits: set };
        }
        let mut bits = vec![0; words * function.code.len()];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (pc, instr) in function.code.iter().enumerate().rev() {
                set.fill(0);
                let join =
                    |set: &mut [u64], pc: usize| set.iter_mut().zip(&bits[pc * words..]).for_each(|(a, b)| *a |= b);
                if instr.falls_through() {
                    join(&mut set, pc + 1);
                } else if instr.operand(Operand::Label).or(instr.operand(Operand::Table)).is_none() {
                    outputs.clone().for_each(|reg| insert(&mut set, reg));
                }
                // What one `choose` takes is an answer that a later one doesn't get.
                let mut matters = uses != Uses::Deciding || instr.class() == Class::Choice;
                function.visit_labels(instr, |_| matters |= leads_to_table(pc));
                // A loop that leaves writes nothing, so its label is joined after this.
                matters |= instr.written().any(|reg| set[usize::from(reg / 64)] >> (reg % 64) & 1 != 0);
                instr.written().for_each(|reg| set[usize::from(reg / 64)] &= !(1 << (reg % 64)));
                function.visit_operands(instr, |kind, value| match kind {
                    Operand::Label => join(&mut set, value.into()),
                    Operand::In(_) | Operand::InOut(_) if matters => insert(&mut set, value),
                    Operand::Table if uses == Uses::WithTerms => {
                        let terms = function.tables[usize::from(value)].bands.iter().flat_map(|band| &band.terms);
                        terms.for_each(|term| insert(&mut set, term.value));
                    }
                    _ => {}
                });
                insert(&mut set, input::HOLDER);
                if let (Some(ability), Instr::Pay {}) = (ability, instr) {
                    let costs = ability.costs.iter().map(|cost| cost.1);
                    costs.chain(ability.cooldown.map(|span| span.amount)).for_each(|reg| insert(&mut set, reg));
                }
                has_changed |= bits[pc * words..][..words] != set;
                bits[pc * words..][..words].copy_from_slice(&set);
            }
        }
        Self { stride: words, words, bits }
    }

    fn at(&self, pc: u16) -> &[u64] {
        &self.bits[usize::from(pc) * self.stride..][..self.words]
    }

    pub fn contains(&self, pc: u16, reg: Reg) -> bool {
        self.at(pc).get(usize::from(reg / 64)).is_some_and(|word| word >> (reg % 64) & 1 != 0)
    }

    pub fn visit(&self, pc: u16, mut visit: impl FnMut(usize)) {
        for (at, &word) in self.at(pc).iter().enumerate() {
            set_bits(word).for_each(|bit| visit(at * 64 + bit as usize));
        }
    }
}
