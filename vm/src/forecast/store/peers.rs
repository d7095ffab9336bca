//! Units that are alike, of which it matters how many are in each state and not which.
//!
//! ```text
//! repeat 8
//!   deal 1d4 to random(enemy e)
//! ```
//!
//! Among eight like enemies of 6 life, one at 2 and one at 5 is 56 states. Dealing out the states in rising order makes it one, and
//! from there the next dart has three ways to go rather than eight.
//!
//! That *peers* can change places is a guess, like an [abstraction](super::abstraction)'s. It is wrong if one of them is then named by a
//! handle, if its place is read, or if their order shows. The search then starts over without it.

use super::likeness::is_bare;
use crate::link::Program;
use crate::state::{Area, NONE, Slot, State, Store};
use crate::{hashing::QuickMap, hashing::QuickSet};

/// Looking for peers goes through the whole world, so one with more units has none.
const MOST_UNITS: Slot = 256;

#[derive(Default)]
pub(crate) struct Peers {
    /// Each of two or more, in unit order, once they have been looked for.
    pub(super) classes: Option<Vec<Vec<Slot>>>,
    pub(super) apart: QuickSet<Slot>,
    /// The members of each class in which any have changed places in this pass.
    pub(super) swapped: QuickSet<Slot>,
    is_void: bool,
}

pub(super) fn find_classes(program: &Program, base: &State, apart: &QuickSet<Slot>) -> Vec<Vec<Slot>> {
    let mut classes = QuickMap::<_, Vec<Slot>>::default();
    let may_have_any = base.slot_count() <= MOST_UNITS && !program.layout.auras.has_auras();
    for unit in (1..base.slot_count()).filter(|unit| may_have_any && base.is_alive(*unit) && !apart.contains(unit)) {
        let header = base.header(unit);
        if !header.was_side && is_bare(base, unit) {
            let cells = Vec::from_iter((0..program.layout.columns).map(|column| base.cell(unit, column as u16)));
            classes.entry((header.archetype, header.side, cells)).or_default().push(unit);
        }
    }
    classes.into_values().filter(|class| class.len() > 1).collect()
}

impl Peers {
    pub fn clear(&mut self) {
        if self.classes.is_some() || !self.apart.is_empty() {
            *self = Self::default();
        }
    }

    pub fn is_void(&self) -> bool {
        self.is_void
    }

    /// Readies it for the next pass.
    pub fn refine(&mut self) {
        self.is_void = false;
        self.swapped.clear();
    }

    /// Keeps a unit out of every class from now on.
    pub fn set_apart(&mut self, unit: Slot) {
        if unit != NONE
            && self.apart.insert(unit)
            && let Some(classes) = &mut self.classes
        {
            classes.iter_mut().for_each(|class| class.retain(|&own| own != unit));
            classes.retain(|class| class.len() > 1);
        }
    }

    /// Something has been read that only this unit has. Before any swap, that does no harm.
    #[inline]
    pub fn tell_apart(&mut self, unit: Slot) {
        if !self.swapped.is_empty() && self.swapped.contains(&unit) {
            self.is_void = true;
            // It may have been any of its class, so to pick them off would take a pass each.
            let class = self.classes.iter().flatten().filter(|class| class.contains(&unit));
            self.apart.extend(class.flatten());
            self.classes = None;
        }
    }

    pub fn tell_all_apart(&mut self) {
        Vec::from_iter(self.swapped.iter().copied()).into_iter().for_each(|unit| self.tell_apart(unit));
    }

    /// A query's area must hold all of a class or none.
    pub fn check_area(&mut self, program: &Program, base: &State, area: Area) {
        let is_in = |&unit: &Slot| area.contains(program.catalog.metric, base.header(unit).place);
        let is_split = |class: &&Vec<Slot>| class.iter().any(is_in) && !class.iter().all(is_in);
        let classes = self.classes.iter().flatten().filter(|_| !self.swapped.is_empty());
        Vec::from_iter(classes.filter(is_split).map(|class| class[0]))
            .into_iter()
            .for_each(|unit| self.tell_apart(unit));
    }
}
