//! Working out what a save leaves out once every unit is whole, and doing what new rules call for: lower pools, deaths,
//! auras, and the clocks that they have added.

use super::restore::Restorer;
use crate::machine::{LiveMachine, paced_beats};
use crate::state::{Held, NONE, Slot, State, Store, is_thing};
use crate::{World, limits, link::Column};

/// How often auras are judged before pools fall for good. The second time makes up for what the first got from pools that
/// were too low, or from sources that have died.
const TRIAL_ROUNDS: usize = 2;

impl Restorer<'_> {
    pub(super) fn bring_to_rest(&mut self, world: &mut World, units: &[Slot]) {
        let (program, order) = (self.program, self.settling_order(world.state()));
        let has_auras = program.layout.auras.has_auras();
        let has_new_auras = has_auras && self.names.file_hash != Some(program.file_hash());
        world.run(|machine| {
            machine.work.spares_life = has_new_auras;
            derive_all(machine, &order);
            self.waiting(&mut machine.store);
            machine.store.rebuild_index();
            machine.store.rebuild_thing_index();
            // A max may hang on an aura and an aura on a pool, so each fall is taken back once the auras have been judged.
            for _ in 0..if has_new_auras { TRIAL_ROUNDS } else { 0 } {
                machine.work.spares_life = true;
                follow_auras(machine, units, true);
                machine.work.spares_life = false;
                self.contents.units_and_things().for_each(|(unit, thing)| self.pools(&mut machine.store, unit, thing));
                derive_all(machine, &order);
                units.iter().for_each(|&unit| machine.store.note_life(unit));
                self.kill_the_lifeless(machine, units);
            }
            self.kill_the_lifeless(machine, units);
            if has_auras {
                follow_auras(machine, units, has_new_auras);
            }
            for &unit in units {
                // A beat that is due at tick 0 can't have been set.
                let is_new = |own: &(_, [_; 2])| machine.store.word(unit, own.1[0]) == 0;
                let new: Vec<_> = paced_beats(program, &machine.store, unit).filter(is_new).collect();
                new.into_iter().for_each(|(position, _)| machine.keep_pace_alone(unit, position, true));
                machine.set_alarm(unit);
            }
            machine.work.overrun_report = None;
        });
    }

    fn kill_the_lifeless(&self, machine: &mut LiveMachine<'_>, units: &[Slot]) {
        for &unit in units {
            if self.has_lost_its_life(&machine.store, unit) {
                machine.kill_quietly(unit);
            }
        }
    }

    fn has_lost_its_life(&self, state: &State, unit: Slot) -> bool {
        let Some(&life) = self.program.catalog.damage.last().filter(|_| !is_thing(unit)) else { return false };
        let had_life = self.saved_pools[usize::from(life)]
            .is_some_and(|old| self.contents.pools[usize::from(old)][unit as usize - 1] > 0);
        had_life && state.is_alive(unit) && state.cell(unit, self.program.pool(life).column) == 0
    }
}

/// Works out the units' stats and maxes, and lowers their pools to those. No limit on work applies.
fn derive_all(machine: &mut LiveMachine<'_>, units: &[Slot]) {
    let layout = &machine.program.layout;
    let columns: Vec<Column> =
        layout.pools.iter().map(|pool| pool.column).chain(layout.computed.iter().copied()).collect();
    machine.store.set_limits(limits::STEPS, Some(limits::MOST_STEPS));
    units.iter().for_each(|&unit| derive(machine, unit, &columns));
    machine.store.set_limits(limits::STEPS, None);
}

fn derive(machine: &mut LiveMachine<'_>, unit: Slot, columns: &[Column]) {
    machine.prepare(NONE).refresh_hooks(unit);
    machine.work.is_forming = true;
    let (program, mut from) = (machine.program, 0);
    while let Some(&Held { status, .. }) = machine.store.statuses(unit).get(from).filter(|held| !held.is_lent()) {
        from += machine.store.copies(unit, status).len();
        if program.status(status).only_highest {
            machine.elect_highest(unit, status);
        }
    }
    machine.unsettle(columns);
    let settled = machine.recompute_marked(unit);
    debug_assert!(settled.is_ok(), "the verifier lets no stat draw or take steps");
    machine.work.abandon();
}

/// Finds how far each aura reaches, and if the rules are new, whom it gives a copy.
fn follow_auras(machine: &mut LiveMachine<'_>, units: &[Slot], are_new: bool) {
    // All share one limit on work. Past it, an aura finds its reach when its holder next changes.
    machine.prepare(NONE);
    _ = units.iter().try_for_each(|&unit| machine.find_reach(unit));
    machine.work.abandon();
    if are_new {
        machine.work.is_forming = true;
        machine.update_auras_quietly(units);
    }
}
