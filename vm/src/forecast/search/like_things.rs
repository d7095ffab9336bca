//! What the running code does with [like things](crate::forecast::store::likeness): draws that can take one for all, and
//! listings in which their order could show.
//!
//! Within one zone, that order is unknown only between one that is *held*, by a register or the queue, and the others.

use std::cell::LazyCell;

use crate::forecast::store::Overlay;
use crate::format::{FunctionId, Instr, Type, input};
use crate::link::{Liveness, consequence};
use crate::state::{Slot, Store, is_thing};
use crate::{link::Code, link::Uses, machine::Driver, machine::Listing, machine::Machine, verify::Role};

/// The greatest size of the queue and the outer lists that is searched for what they hold. Each listing searches them again,
/// so with no bound a root that runs away would take the square of its steps.
const MOST_LOOKED_THROUGH: usize = 256;

/// The top block, as it last came to list things or to draw from a list.
#[derive(Default)]
pub(crate) struct FrameSnapshot {
    function: FunctionId,
    pc: u16,
    /// Each register of a unit or a thing, with that.
    units: Vec<(u16, Slot)>,
    /// Whether the query that it opens gives the same in any order.
    pub is_order_independent: bool,
    /// Whether it draws from cells, whose numbers may look like those of things.
    has_cells: bool,
    /// Whether it is a question's script that draws no thing. A question moves none, so it holds none whose place isn't known.
    only_reads: bool,
}

impl FrameSnapshot {
    #[inline(never)]
    pub fn take(&mut self, code: &Code, pc: usize, regs: &[i64]) {
        let units = (0..).zip(code.function.registers.iter().zip(regs)).filter(|own| *own.1.0 == Type::Unit);
        self.units.clear();
        self.units.extend(units.map(|(reg, (_, &unit))| (reg, unit as Slot)));
        (self.function, self.pc, self.is_order_independent) = (code.id, pc as u16, code.is_order_independent(pc));
        self.has_cells = matches!(code.function.code[pc], Instr::RandomCell { .. });
        let draws = |instr: &Instr| matches!(instr, Instr::Random { .. });
        self.only_reads = code.id == FunctionId::MAX && !code.function.code.iter().any(draws);
    }
}

/// The things and units that are held, as a sorted set; `None` if that isn't known.
fn held<'w>(
    machine: &Machine<'_, impl Driver<Store = Overlay<'w>>>,
    frame_snapshot: &FrameSnapshot,
    is_running: bool,
) -> Option<smallvec::SmallVec<[Slot; 16]>> {
    let (program, work, mut held) = (machine.program, &*machine.work, smallvec::SmallVec::<[Slot; 16]>::new());
    if work.depth > 0 || work.queue.size() + work.lists.innermost.start > MOST_LOOKED_THROUGH {
        return None;
    }
    if is_running {
        let FrameSnapshot { function, pc, ref units, .. } = *frame_snapshot;
        let live = (function != FunctionId::MAX)
            .then(|| program.analysis(function).live(&program.catalog, function, Uses::All));
        // An order's actor and target outlive its code.
        let is_order = live.is_some() && matches!(program.role(function), Role::Ability(_));
        let is_live =
            |own: &&(u16, Slot)| is_order && own.0 <= input::TARGET || live.is_none_or(|live| live.contains(pc, own.0));
        held.extend(units.iter().filter(is_live).map(|own| own.1));
        held.extend_from_slice(&work.lists.units[..work.lists.innermost.start]);
    }
    held.extend(work.choices.given.iter().map(|answer| answer.word as Slot));
    held.extend(machine.store.patches.results.iter().map(|&result| result as Slot));
    work.queue.visit_units(|unit| held.push(unit));
    held.sort_unstable();
    Some(held)
}

/// Has a stat that is about to be read tell things apart only as far as the code goes on to.
pub(crate) fn note_stat(store: &Overlay<'_>, code: &Code, pc: usize, thing: Slot) {
    let (likeness, catalog) = (&mut *store.abstraction.likeness.borrow_mut(), &store.program.catalog);
    if let Instr::Stat { to, stat, .. } = code.function.code[pc]
        && likeness.merges_by_reads
        && store.base.has_slot(thing)
    {
        let live = LazyCell::new(|| Liveness::in_role(catalog, &code.function, code.role, Uses::WithTerms, |_| true));
        let view = |value| consequence(&code.function, &live, catalog.metric, pc as u16 + 1, (to, value));
        likeness.note_read(store.base, thing, stat, (std::ptr::from_ref(code).addr(), pc), view);
        likeness.is_read_noted = true;
    }
}

/// Tells apart the things whose place in a list could show.
pub(crate) fn check_listing<'w>(
    machine: &Machine<'_, impl Driver<Store = Overlay<'w>>>,
    frame_snapshot: &FrameSnapshot,
    listing: Listing<'_>,
) {
    let (store, members) = (&machine.store, machine.work.lists.members());
    let is_question = frame_snapshot.only_reads && machine.work.depth == 0;
    let things = match listing {
        Listing::Granting(things) => things,
        _ if machine.work.depth == 0 && frame_snapshot.is_order_independent => return,
        Listing::Units => return members.iter().for_each(|&unit| store.note_identity(unit)),
        Listing::World => return members.iter().for_each(|&thing| store.single_out(thing)),
        Listing::Zone => members,
        Listing::OrderedZone => {
            if store.abstraction.likeness.borrow().has_merged_neighbours && !is_question {
                single_out_held(machine, frame_snapshot, true, members.iter());
            }
            return;
        }
    };
    let runs = things.chunk_by(|&a, &b| store.peek(a).archetype == store.peek(b).archetype);
    runs.clone().filter(|run| run.len() > 1).for_each(|run| store.note_order(run));
    if matches!(listing, Listing::Zone) && is_question {
        return;
    }
    let (mut runs, is_running) = (runs.filter(|run| run.len() > 1).peekable(), matches!(listing, Listing::Zone));
    if runs.peek().is_some() {
        single_out_held(machine, frame_snapshot, is_running, runs.flatten());
    }
}

fn single_out_held<'w, 't>(
    machine: &Machine<'_, impl Driver<Store = Overlay<'w>>>,
    frame_snapshot: &FrameSnapshot,
    is_running: bool,
    things: impl Iterator<Item = &'t Slot>,
) {
    let held = held(machine, frame_snapshot, is_running);
    let is_held = |thing: &&Slot| held.as_ref().is_none_or(|held| held.binary_search(thing).is_ok());
    things.filter(is_held).for_each(|&thing| machine.store.single_out(thing));
}

/// The [groups](Overlay::groups) of the open query's members, unless each stands alone. Units have any only `with_peers`.
pub(crate) fn groups<'w>(
    machine: &Machine<'_, impl Driver<Store = Overlay<'w>>>,
    frame_snapshot: &FrameSnapshot,
    with_peers: bool,
) -> Option<Vec<(i64, u64)>> {
    let (store, work) = (&machine.store, &*machine.work);
    // Only then is all known that can name a unit.
    let with_peers = with_peers && work.queue.entries().0.is_empty() && !work.pending.is_any;
    let members = Some(work.lists.members()).filter(|all| all.len() > 1 && (with_peers || is_thing(all[0])))?;
    let held = held(machine, frame_snapshot, true).filter(|_| !frame_snapshot.has_cells)?;
    let is_held = |member| held.binary_search(&member).is_ok();
    let groups = if is_thing(members[0]) {
        let (owner, list) = store.home(machine.program, members[0]);
        store.groups(members, is_held, store.zones(owner).list(list) == members)
    } else {
        store.groups_of_peers(members, is_held)
    };
    (groups.len() < members.len()).then_some(groups)
}
