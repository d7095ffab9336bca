//! What the running code does with [like things](crate::forecast::store::likeness): draws that can take one for all, and
//! listings in which their order could show.
//!
//! Within one zone, that order is unknown only between one that is *held*, by a register or the queue, and the others.

use crate::forecast::store::Overlay;
use crate::format::{Class, FunctionId, Instr, Type};
use crate::state::{Slot, Store, is_thing};
use crate::{link::Code, link::Uses, machine::Driver, machine::Listing, machine::Machine};

/// The top block, as it last came to list things or to draw from a list.
#[derive(Default)]
pub(crate) struct Glimpse {
    function: FunctionId,
    pc: u16,
    /// Each register that has a thing, with that.
    things: Vec<(u16, Slot)>,
    /// Whether the query that it opens gives the same in any order.
    is_blind: bool,
    /// Whether it draws from cells, whose numbers may look like those of things.
    has_cells: bool,
}

impl Glimpse {
    #[inline(never)]
    pub fn take(&mut self, code: &Code, pc: usize, regs: &[i64]) {
        let units = (0..).zip(code.function.registers.iter().zip(regs)).filter(|own| *own.1.0 == Type::Unit);
        self.things.clear();
        self.things.extend(units.map(|(reg, (_, &unit))| (reg, unit as Slot)).filter(|own| is_thing(own.1)));
        (self.function, self.pc, self.is_blind) = (code.id, pc as u16, is_blind(&code.function.code[pc..]));
        self.has_cells = matches!(code.function.code[pc], Instr::RandomCell { .. });
    }
}

/// Whether the query that `code` opens is only filtered, and then counted or drawn from.
pub(crate) fn is_blind(code: &[Instr]) -> bool {
    let [_, rest @ ..] = code else { return false };
    let only_filters = |instr: &Instr| {
        matches!(instr.class(), Class::Pure | Class::Own | Class::Read)
            || matches!(instr, Instr::Scan { .. } | Instr::Reject {} | Instr::Loop { .. })
    };
    let length = rest.iter().take_while(|instr| only_filters(instr)).count();
    matches!(rest[length..], [Instr::Count { .. } | Instr::Random { .. }, Instr::EndQuery {}, ..])
}

/// The things that are held, as a sorted set; `None` if that isn't known.
fn held<'w>(
    machine: &Machine<'_, impl Driver<Store = Overlay<'w>>>,
    glimpse: &Glimpse,
    is_running: bool,
) -> Option<Vec<Slot>> {
    let (program, work, mut held) = (machine.program, &*machine.work, Vec::new());
    if work.depth > 0 {
        return None;
    }
    if is_running {
        let Glimpse { function, pc, ref things, .. } = *glimpse;
        let live = (function != FunctionId::MAX)
            .then(|| program.analysis(function).live(&program.catalog, function, Uses::All));
        held.extend(things.iter().filter(|own| live.is_none_or(|live| live.contains(pc, own.0))).map(|own| own.1));
        held.extend(&work.lists.units[..work.lists.innermost.start]);
    }
    held.extend(work.choices.given.iter().map(|answer| answer.word as Slot));
    work.queue.visit_units(|unit| held.push(unit));
    held.retain(|&unit| is_thing(unit));
    held.sort_unstable();
    Some(held)
}

/// Tells apart the things whose place in a list could show.
pub(crate) fn check_listing<'w>(
    machine: &Machine<'_, impl Driver<Store = Overlay<'w>>>,
    glimpse: &Glimpse,
    listing: Listing<'_>,
) {
    let (store, members) = (&machine.store, machine.work.lists.members());
    let things = match listing {
        Listing::Granting(things) => things,
        _ if machine.work.depth == 0 && glimpse.is_blind => return,
        Listing::World => return members.iter().for_each(|&thing| store.single_out(thing)),
        // A question's script moves nothing.
        Listing::Zone if glimpse.function == FunctionId::MAX && machine.work.depth == 0 => return,
        Listing::Zone => members,
    };
    let runs = things.chunk_by(|&a, &b| store.peek(a).archetype == store.peek(b).archetype);
    let (mut runs, is_running) = (runs.filter(|run| run.len() > 1).peekable(), matches!(listing, Listing::Zone));
    if runs.peek().is_some() {
        let held = held(machine, glimpse, is_running);
        let is_held = |thing: &&Slot| held.as_ref().is_none_or(|held| held.binary_search(thing).is_ok());
        runs.flatten().filter(is_held).for_each(|&thing| store.single_out(thing));
    }
}

/// Where the open query's members stop being interchangeable with the one before, unless that is everywhere.
pub(crate) fn edges<'w>(
    machine: &Machine<'_, impl Driver<Store = Overlay<'w>>>,
    glimpse: &Glimpse,
) -> Option<Vec<i64>> {
    let members = Some(machine.work.lists.members()).filter(|all| all.len() > 1 && is_thing(all[0]))?;
    let held = held(machine, glimpse, true).filter(|_| !glimpse.has_cells)?;
    let (store, (owner, list)) = (&machine.store, machine.store.home(machine.program, members[0]));
    let is_whole_zone = store.zones(owner).list(list) == members;
    let is_free = |thing: &Slot| held.binary_search(thing).is_err();
    let merges = |pair: [Slot; 2]| pair.iter().all(is_free) && store.merges(pair, is_whole_zone);
    let edges =
        Vec::from_iter((1..members.len()).filter(|&at| !merges([members[at - 1], members[at]])).map(|at| at as i64));
    (edges.len() + 1 < members.len()).then_some(edges)
}
