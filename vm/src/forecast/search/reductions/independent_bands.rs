//! Bands that don't depend on the order's effects.
//!
//! ```text
//! repeat 20
//!   outcome out of 4
//!     Hit below 3
//!       deal 1d6 to target
//!     Miss
//! ```
//!
//! This takes 97 states in all rather than 2,851. If the order can't change what decides a band, and can't overrun, the
//! world is held as it is, and a state is only the registers that decide.

use crate::forecast::states::{Node, Position, key};
use crate::forecast::store::{ANYONE, Part};
use crate::forecast::{search::effect_bounds::inputs_of, search::explorer::Explorer, search::root::Search};
use crate::format::{Access, Instr, Modifier, Operand, Reg, Rules};
use crate::link::{Program, Uses, constant_result};
use crate::state::{Slot, Store};

/// Whether nothing but statuses can move the stat.
fn is_moved_only_by_statuses(program: &Program, stat: u16) -> bool {
    let writes = |instr: &Instr| instr.access() == Access::SetsBase && instr.operand(Operand::Stat) == Some(stat);
    let is_constant = |own: &Modifier| {
        own.condition.is_none() && own.over.is_none() && constant_result(program.function(own.function)).is_some()
    };
    let catalog = &program.catalog;
    let mut modifiers = catalog.archetypes.iter().flat_map(|archetype| &archetype.rules.modifiers);
    catalog.stats[usize::from(stat)].formula.is_none()
        && modifiers.all(|own| own.stat != stat || is_constant(own))
        && !catalog.functions.iter().flat_map(|function| &function.code).any(writes)
}

impl Explorer {
    /// Whether the only state of a search for bands can go on with [`Uses::Deciding`]. It is left loaded.
    pub(crate) fn has_independent_bands(&mut self, search: &Search, node: &Node) -> bool {
        let at = key::position(search.program, &node.key);
        self.load_anew(search, node);
        let is_worthwhile = !self.work.queue.has_begun() && at.analysis.nesting[usize::from(at.pc)].has_table_after;
        let fits = is_worthwhile && self.pruner.may_estimate && self.rest_fits(search, at);
        if !fits || !self.abstraction.seen.moved.is_empty() {
            return false;
        }
        let code = &search.program.function(at.function).code;
        let live = at.analysis.live(&at.program.catalog, at.function, Uses::Deciding);
        let start = at.analysis.loops(at.pc).last().unwrap_or(at.pc);
        (start..).zip(&code[usize::from(start)..]).all(|(pc, instr)| {
            match *instr {
                _ if !at.analysis.nesting[usize::from(pc)].leads_to_table => true,
                _ if instr.takes_member() => false,
                _ if !instr.written().any(|reg| live.contains(pc + 1, reg)) => true,
                _ => match instr.access() {
                    Access::ReadsStat | Access::ReadsUnit => {
                        self.is_invariant(search, at, instr.subject(), instr.operand(Operand::Stat))
                    }
                    // Nobody moves, changes sides or is unmade.
                    access => matches!(access, Access::Registers | Access::ReadsSpace),
                },
            }
        })
    }

    /// Whether the rest of the order leaves a stat, or else everything, of the unit in a register as it is.
    fn is_invariant(&mut self, search: &Search, at: Position<'_>, reg: Reg, stat: Option<u16>) -> bool {
        let Some(&Some(input)) = at.analysis.aliases.get(usize::from(reg)) else { return false };
        let (program, unit) = (search.program, inputs_of(at, &self.work.frames[0])[usize::from(input)]);
        let is_its = |written: Slot| written == unit || written == ANYONE;
        let mut written = self.pruner.written.iter().filter(|own| is_its(own.0)).map(|own| own.1).peekable();
        if written.peek().is_none() {
            return true;
        }
        let gains_modifiers = written.any(|part| part == Part::Statuses);
        stat.is_some_and(|stat| {
            let modifies = |rules: &Rules| rules.modifiers.iter().any(|modifier| modifier.stat == stat);
            let has_any = self.with_machine(search, |machine| {
                machine.store.held(unit).iter().any(|held| modifies(&program.status(held.status).rules))
            });
            let may_gain = gains_modifiers && program.catalog.statuses.iter().any(|status| modifies(&status.rules));
            !has_any && !may_gain && is_moved_only_by_statuses(program, stat)
        })
    }
}
