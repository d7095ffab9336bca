//! Where a paused block is, and which of its registers are live there.

use super::frontier::Rank;
use crate::forecast::handfuls::Deferred;
use crate::format::{FunctionId, Instr, Location, Type};
use crate::link::{Analysis, Program, Uses};
use crate::machine::Lists;
use crate::{math::ONE, state::Slot};

/// A function and where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Position<'a> {
    pub program: &'a Program,
    pub function: FunctionId,
    pub analysis: &'a Analysis,
    pub pc: u16,
}

impl<'a> Position<'a> {
    pub fn new(program: &'a Program, function: FunctionId, pc: u16) -> Self {
        Self { program, function, analysis: program.analysis(function), pc }
    }

    pub fn instr(&self) -> &'a Instr {
        &self.program.function(self.function).code[usize::from(self.pc)]
    }

    pub fn visit_live(&self, uses: Uses, visit: impl FnMut(usize)) {
        self.analysis.live(&self.program.catalog, self.function, uses).visit(self.pc, visit);
    }

    /// Leaves only the deferred dice that the live registers can read.
    #[inline]
    pub fn compact(&self, uses: Uses, regs: &mut [i64], deferred: &mut Deferred) {
        if deferred.count() > 0 {
            let (kinds, mut live) = (&self.program.function(self.function).registers, Vec::new());
            self.visit_live(uses, |reg| live.extend((kinds[reg] == Type::Handful).then_some(reg)));
            deferred.compact(regs, &live);
        }
    }

    /// Its line, if it stands in a `repeat until`.
    pub fn recurring_line(&self) -> Option<Location> {
        let pc = usize::from(self.pc);
        self.analysis.nesting[pc].may_recur.then(|| self.program.function(self.function).lines[pc])
    }

    /// Whether anything reads the result of the draw that stands here.
    pub fn is_draw_read(&self, uses: Uses) -> bool {
        match *self.instr() {
            Instr::Roll { to, .. }
            | Instr::Chance { to, .. }
            | Instr::ChanceIn { to, .. }
            | Instr::Random { to }
            | Instr::RandomCell { to, .. } => {
                self.analysis.live(&self.program.catalog, self.function, uses).contains(self.pc + 1, to)
            }
            _ => true,
        }
    }

    /// If the roll that stands here is only compared, visits each bound that it may be below, in turn.
    pub fn visit_bounds(&self, uses: Uses, regs: &[i64], mut visit: impl FnMut(i64)) -> bool {
        let (function, live) =
            (self.program.function(self.function), self.analysis.live(&self.program.catalog, self.function, uses));
        let (Instr::Roll { to, .. }, next) = (*self.instr(), self.pc + 1) else { return false };
        let is_spent = |label: u16| !live.contains(label, to);
        let compared = match function.code[usize::from(next)] {
            Instr::JumpLess { a, b, label } => Some((a, b, label, false)),
            Instr::JumpAtMost { a, b, label } => Some((a, b, label, true)),
            Instr::ValueTable { value, table } if value == to && uses != Uses::WithTerms => {
                let bands = &function.tables[usize::from(table)].bands;
                let is_only_use = bands.iter().all(|band| band.bound != Some(to) && is_spent(band.label));
                let bounds = bands.iter().filter_map(|band| band.bound).filter(|_| is_only_use);
                bounds.for_each(|bound| visit(regs[usize::from(bound)]));
                return is_only_use;
            }
            _ => None,
        };
        let is_only_use = |&(a, b, label, _): &_| (a == to) != (b == to) && is_spent(label) && is_spent(next + 1);
        let Some((a, b, _, or_equal)) = compared.filter(is_only_use) else { return false };
        let (other, is_past) = if a == to { (b, or_equal) } else { (a, !or_equal) };
        visit(regs[usize::from(other)] + i64::from(is_past));
        true
    }

    /// After `lead`, each loop from the outermost with the passes that it has left, and then the instruction.
    pub fn rank(&self, lead: u64, regs: &[i64], lists: &Lists) -> Rank {
        const MOST_PASSES: u64 = (1 << 48) - 1;
        let mut rank = [lead, 0, 0, 0, 0, 0, 0, 0];
        let nesting = |pc: u16| self.analysis.nesting[usize::from(pc)];
        let outer_lists = lists.depth() - usize::from(nesting(self.pc).queries);
        let depth = self.analysis.loops(self.pc).count();
        for (inward, head) in self.analysis.loops(self.pc).enumerate() {
            let left = match self.program.function(self.function).code[usize::from(head)] {
                Instr::Repeat { count, .. } => (regs[usize::from(count)] / ONE).max(0) as u64,
                Instr::Until { .. } => 0,
                _ => unvisited(lists, outer_lists + usize::from(nesting(head).queries)).len() as u64,
            };
            if let Some(word) = rank.get_mut(depth - inward) {
                *word = u64::from(head) << 48 | (MOST_PASSES - left.min(MOST_PASSES - 1));
            }
        }
        if let Some(word) = rank.get_mut(depth + 1) {
            *word = u64::from(self.pc) << 48;
        }
        rank
    }
}

/// The units that the present pass of an open query has yet to take. The outermost query is at depth 1.
pub(crate) fn unvisited(lists: &Lists, depth: usize) -> &[Slot] {
    let list = |depth: usize| lists.outer.get(depth).unwrap_or(&lists.innermost);
    let end = if depth == lists.depth() { lists.units.len() } else { list(depth + 1).start };
    &lists.units[list(depth).cursor..end]
}
