//! Skipping hidden units when a query comes to them again.
//!
//! ```text
//! repeat 2
//!   each enemy e
//!     deal 1d6 to e
//! ```
//!
//! Hitting a bystander again would read its hidden health, but can change nothing that is kept, so it is skipped.
//! Asked for the health of the first of four enemies, this takes 31 states in all rather than 16,273.

use crate::forecast::states::{Node, Position, key};
use crate::forecast::{budget::Searched, search::effect_bounds::inputs_of, search::explorer::Explorer};
use crate::forecast::{search::footprints::Job, search::root::Search, store::Part};
use crate::format::{Class, Instr, Relation, input};
use crate::{link::Uses, link::table_of, math, state::Slot, state::Store};

/// Where the query that opens here ends, if it is only passes that hand nothing on to each other or to later code.
fn independent_query_end(at: Position<'_>, may_enter_bands: bool) -> Option<u16> {
    let (code, nesting) = (&at.program.function(at.function).code, &at.analysis.nesting);
    let (live, around) = (at.analysis.live(&at.program.catalog, at.function, Uses::All), nesting[usize::from(at.pc)]);
    let is_direct = |pc: u16| {
        let here = nesting[usize::from(pc)];
        (here.within, here.queries) == (around.within, around.queries + 1)
    };
    let end = (at.pc + 1..).find(|&pc| is_direct(pc) && code[usize::from(pc)] == Instr::EndQuery {})?;
    let heads: Vec<u16> = (at.pc + 1..=end).filter(|&pc| is_direct(pc)).collect();
    let (mut member, mut is_closed) = (None, true);
    for (pc, instr) in (at.pc + 1..end).zip(&code[usize::from(at.pc) + 1..]) {
        instr.written().for_each(|reg| {
            is_closed &= heads.iter().all(|&head| !live.contains(head, reg)) && (is_direct(pc) || member != Some(reg));
        });
        match *instr {
            Instr::Scan { unit, .. } | Instr::Each { unit, .. } if is_direct(pc) => member = Some(unit),
            _ if is_direct(pc) || instr.class() == Class::Exit => return None,
            _ => is_closed &= may_enter_bands || table_of(instr).is_none(),
        }
    }
    is_closed.then_some(end)
}

impl Explorer {
    /// If the state stands at a query, lists the hidden units that the query can pass over.
    pub(crate) fn list_skipped_units(&mut self, search: &Search, node: &mut Node) -> Searched {
        let at = key::position(search.program, &node.key);
        let (relation, area) = match *at.instr() {
            Instr::Query { relation } => (relation, None),
            Instr::QueryNear { relation, around, within } => (relation, Some([around, within])),
            _ => return Ok(()),
        };
        self.load_anew(search, node);
        let Self { abstraction, work, pruner, budget, .. } = self;
        let (base, regs, life) = (search.base, &work.frames[0], search.program.layout.life.map(Part::Cell));
        let holder = regs[usize::from(input::HOLDER)] as Slot;
        let is_counted = work.queue.is_ordered() && (!search.bands.is_empty() || search.uses == Uses::WithTerms);
        let end = independent_query_end(at, !is_counted);
        let units = abstraction
            .hidden_units(|part| matches!(part, Part::Whole | Part::Header | Part::Floor(_)) || Some(part) == life);
        budget.spend(abstraction.hidden.len() as u64 + units.len() as u64)?;
        for unit in units {
            let is_unmoved = |unit: Slot| unit < base.slot_count() && !abstraction.seen.has_moved(unit);
            let is_out = is_unmoved(unit) && {
                let (header, area) = (base.header(unit), area.map(|area| area.map(|reg| regs[usize::from(reg)])));
                let is_far = |[around, within]: [i64; 2]| {
                    math::is_within(search.program.catalog.metric, around, header.place, within) == 0
                };
                let is_unrelated = || !Relation::from_operand(relation).holds(base.header(holder).side, header.side);
                area.is_some_and(is_far) || (is_unmoved(holder) && is_unrelated())
            };
            let inputs = inputs_of(at, regs);
            let job = end.map(|end| Job::Pass { function: at.function, query: at.pc, end, inputs, unit });
            if is_out
                || job.is_some_and(|job| {
                    pruner.leave_out(search, abstraction, job, [&mut node.steps_left, &mut node.work_budget])
                })
            {
                abstraction.skipped.push(unit);
            }
        }
        node.hidden.clone_from(&abstraction.hidden);
        Ok(())
    }
}
