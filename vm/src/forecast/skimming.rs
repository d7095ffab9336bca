//! Bands that don't depend on what the order does.
//!
//! Twenty shots hit as often whatever they deal and to whom. If nothing that decides a band can be changed by the
//! order, and it can't overrun, the world is held as it is, and a state is only the registers that decide.

use super::{
    explorer::{Explorer, Search},
    fog::Part,
    footprint::{ANYONE, inputs_of},
    frontier::Node,
    shape::{Uses, visit_written},
    snapshot::{self, Position},
};
use crate::{
    bundle::Program,
    format::{Class, Instr, Reg, Rules},
    state::{Slot, Store},
};

/// Whether nothing but statuses can move the stat.
fn is_moved_only_by_statuses(program: &Program, stat: u16) -> bool {
    let writes = |instr: &Instr| match *instr {
        Instr::GiveStat { stat: own, .. } | Instr::TakeStat { stat: own, .. } | Instr::SetStat { stat: own, .. } => {
            own == stat
        }
        _ => false,
    };
    let catalog = &program.catalog;
    let mut modifiers = catalog.archetypes.iter().flat_map(|archetype| &archetype.rules.modifiers);
    catalog.stats[usize::from(stat)].formula.is_none()
        && modifiers.all(|own| own.stat != stat || program.function(own.function).1.constant.is_some())
        && !catalog.functions.iter().flat_map(|function| &function.code).any(writes)
}

impl Explorer {
    /// Whether the only state of a search for bands can go on with [`Uses::Deciding`]. It is left loaded.
    pub(super) fn may_skim(&mut self, search: &Search<'_>, node: &Node) -> bool {
        let at = snapshot::position(search.program, &node.key);
        self.load_anew(search, node);
        let is_worthwhile = !self.work.queue.has_begun() && at.shape.nesting[usize::from(at.pc)].has_table_after;
        if !(is_worthwhile && self.pruner.may_estimate && self.rest_fits(search, at) && self.fog.seen.moved.is_empty())
        {
            return false;
        }
        let (code, live) =
            (&search.program.function(at.function).0.code, at.shape.live(at.program, at.function, Uses::Deciding));
        let start = at.shape.loops(at.pc).last().unwrap_or(at.pc);
        (start..).zip(&code[usize::from(start)..]).all(|(pc, instr)| {
            let mut decides = false;
            visit_written(instr, |reg| decides |= live.contains(pc + 1, reg));
            match *instr {
                _ if !at.shape.nesting[usize::from(pc)].leads_to_table => true,
                Instr::Scan { .. } | Instr::Each { .. } => false,
                _ if !decides => true,
                Instr::Stat { unit, stat, .. } => self.is_steady(search, at, unit, Some(stat)),
                Instr::Pool { unit, .. }
                | Instr::PoolMax { unit, .. }
                | Instr::Stacks { unit, .. }
                | Instr::Has { unit, .. }
                | Instr::Link { unit, .. }
                | Instr::Alive { unit, .. }
                | Instr::Dead { unit, .. } => self.is_steady(search, at, unit, None),
                // Nobody moves, changes sides or is unmade.
                Instr::Fact { .. }
                | Instr::Apart { .. }
                | Instr::PlaceOf { .. }
                | Instr::Same { .. }
                | Instr::Ally { .. }
                | Instr::Enemy { .. }
                | Instr::Repeat { .. } => true,
                Instr::Random { .. } => false,
                _ => matches!(instr.class(), Class::Pure | Class::Draw),
            }
        })
    }

    /// Whether the rest of the order leaves a stat, or else everything, of the unit in a register as it is.
    fn is_steady(&mut self, search: &Search<'_>, at: Position<'_>, reg: Reg, stat: Option<u16>) -> bool {
        let Some(&Some(input)) = at.shape.aliases.get(usize::from(reg)) else { return false };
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
