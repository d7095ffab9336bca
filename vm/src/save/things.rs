//! Restoring things: their links, their homes, and the rules that those lend.

use super::format::Home;
use super::restore::Restorer;
use crate::machine::{LiveMachine, lent, lent_copy};
use crate::state::{Header, Held, LOOSE, NONE, Slot, Splice, State, Store};
use crate::{Kind, link::Program};

/// About the most words that one takes for its fields.
pub(super) fn most_cells(program: &Program) -> u64 {
    let given =
        program.catalog.archetypes.iter().filter(|own| own.is_thing).map(|own| own.bases.len() + own.pools.len());
    2 * (given.max().unwrap_or(0) + program.layout.computed.len()) as u64
}

impl Restorer<'_> {
    pub(super) fn links_of_things(&self, machine: &mut LiveMachine<'_>) {
        for thing in &self.contents.things.things {
            for &(link, to) in &thing.links {
                self.indexes
                    .get(Kind::Link, link)
                    .inspect(|&link| machine.prepare(NONE).set_link(thing.unit.slot, link, to));
            }
        }
    }

    /// Gives each thing its home and its side, once every owner has its statuses. One whose zone is gone keeps its owner.
    pub(super) fn homes(&self, state: &mut State) {
        let program = self.program;
        let list_of =
            |home: &Home| home.zone.and_then(|zone| self.indexes.get(Kind::Zone, zone)).map_or(LOOSE, |zone| zone + 1);
        let mut homes: Vec<&Home> = self.contents.things.homes.iter().collect();
        homes.sort_by_key(|&home| {
            let sorted = || (state.header(home.thing).archetype, state.serial(home.thing));
            (home.owner, list_of(home), (!program.is_ordered(list_of(home))).then(sorted))
        });
        for home in homes {
            let (&Home { thing, owner, .. }, list) = (home, list_of(home));
            state.splice(owner, Splice { list, at: state.zones(owner).list(list).len(), thing: Some(thing) });
            let cells = program.layout.thing_columns().into_iter().zip([owner.into(), list.into()]);
            cells.for_each(|(column, value)| state.set_cell(thing, column, value));
            if let Some(copy) = lent_copy(program, state, thing, list) {
                let (held, rules) = (
                    lent(program, state, owner, copy, list, program.is_ordered(list).then_some(false)),
                    &program.status_rules[usize::from(copy.status)],
                );
                let since = if rules.every.is_empty() { 0 } else { self.since(home.age, state.clock) };
                state.extras_mut(owner).statuses.push(Held { since, ..held });
                self.paces(state, (owner, Some(copy)), rules, &home.paces);
            }
            state.journal.checkpoint();
        }
        for home in self.contents.things.homes_from_the_top() {
            state.set_header(home.thing, Header { side: state.header(home.owner).side, ..*state.header(home.thing) });
        }
    }

    /// Every unit, after the things that it owns, whose stats its own may read.
    pub(super) fn settling_order(&self, state: &State) -> Vec<Slot> {
        let owned = self.contents.things.homes_from_the_top().into_iter().rev().map(|home| home.thing);
        let others =
            self.contents.all_units().map(|unit| unit.slot).filter(|&unit| state.home(self.program, unit).0 == NONE);
        owned.chain(others).collect()
    }
}
