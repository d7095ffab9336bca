//! Working out what a save leaves out once every unit is whole, and doing what new rules call for: lower pools, deaths,
//! auras, and the clocks that they have added.

use super::restore::Restorer;
use crate::link::{Column, Layout, Program};
use crate::machine::{LiveMachine, paced_beats};
use crate::state::{Held, NONE, Slot, State, Store, is_thing};
use crate::{World, hashing::absorb, limits, math};

/// The most times that new auras are judged before pools fall for good.
const TRIAL_ROUNDS: usize = 16;

impl Restorer<'_> {
    pub(super) fn bring_to_rest(&mut self, world: &mut World, units: &[Slot]) {
        let (program, order) = (self.program, self.settling_order(world.state()));
        let has_auras = program.layout.auras.has_auras();
        let judges_anew = has_auras && self.names.file_hash != Some(program.file_hash());
        world.run(|machine| {
            derive_all(machine, &order);
            self.waiting(&mut machine.store);
            machine.store.rebuild_index();
            machine.store.rebuild_thing_index();
            if judges_anew {
                self.try_auras(machine, units, &order);
            }
            self.lifeless(&machine.store, units).into_iter().for_each(|unit| machine.kill_quietly(unit));
            if has_auras {
                follow_auras(machine, units, judges_anew);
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

    /// A max may hang on an aura, and an aura on a pool or on its source's life. So auras are judged while no pool falls, first
    /// by the saved amounts and then by what the last round's maxes leave of those. Deaths wait until a round changes no amount,
    /// or half the rounds are gone. After them it starts again from the saved amounts.
    fn try_auras(&self, machine: &mut LiveMachine<'_>, units: &[Slot], order: &[Slot]) {
        let Layout { pools, life, .. } = &self.program.layout;
        // A new pool has no saved amount, so it goes back to how it was filled.
        let new_pools = pools.iter().filter(|pool| self.saved_pools[usize::from(pool.index)].is_none());
        let state = &machine.store;
        let fills: Vec<_> = new_pools
            .flat_map(|pool| units.iter().map(move |&unit| (unit, pool.index, state.cell(unit, pool.column))))
            .collect();
        // It gives a hash of the amounts.
        let refill = |machine: &mut LiveMachine<'_>, keeps_pools| {
            self.contents.units_and_things().for_each(|(unit, thing)| self.pools(&mut machine.store, unit, thing));
            fills.iter().for_each(|&(unit, pool, amount)| self.set_pool(&mut machine.store, unit, pool, amount));
            machine.work.keeps_pools = keeps_pools;
            derive_all(machine, order);
            units.iter().for_each(|&unit| machine.store.note_life(unit));
            let state = &machine.store;
            let cells = units.iter().flat_map(|&unit| pools.iter().map(move |pool| state.cell(unit, pool.column)));
            cells.fold(0, |hash, amount| absorb(hash, amount as u64))
        };
        let mut judged_by = refill(machine, true);
        for round in 1..=TRIAL_ROUNDS {
            machine.work.keeps_pools = true;
            follow_auras(machine, units, true);
            let (left, lifeless) = (refill(machine, false), self.lifeless(&machine.store, units));
            let is_steady = std::mem::replace(&mut judged_by, left) == left;
            if round == TRIAL_ROUNDS || (is_steady && lifeless.is_empty()) {
                return;
            }
            if !lifeless.is_empty() && (is_steady || round > TRIAL_ROUNDS / 2) {
                first_to_die(self.program, &machine.store, &lifeless)
                    .into_iter()
                    .for_each(|unit| machine.kill_quietly(unit));
                judged_by = refill(machine, true);
            } else if let Some(life) = *life {
                // They are lent some life, since no aura picks a unit with none.
                for unit in lifeless {
                    machine.store.set_cell(unit, life, math::ONE);
                    machine.store.note_life(unit);
                }
            }
        }
    }

    /// The living whose life pool the new rules have emptied.
    fn lifeless(&self, state: &State, units: &[Slot]) -> Vec<Slot> {
        let Some(&life) = self.program.catalog.damage.last() else { return Vec::new() };
        let Some(old) = self.saved_pools[usize::from(life)] else { return Vec::new() };
        let (saved, column) = (&self.contents.pools[usize::from(old)], self.program.pool(life).column);
        let is_emptied = |unit: Slot| saved[unit as usize - 1] > 0 && state.cell(unit, column) == 0;
        units.iter().copied().filter(|&unit| !is_thing(unit) && state.is_alive(unit) && is_emptied(unit)).collect()
    }
}

/// Those of the lifeless that are under no other one's aura, or failing that all of them. The rest may live once that aura
/// is gone.
fn first_to_die(program: &Program, state: &State, lifeless: &[Slot]) -> Vec<Slot> {
    let is_of_another = |unit: Slot, held: &Held| {
        let source = held.source as Slot;
        held.rules(program).is_of_aura && source != unit && lifeless.binary_search(&source).is_ok()
    };
    let is_free = |&unit: &Slot| !state.held(unit).iter().any(|held| is_of_another(unit, held));
    let free: Vec<Slot> = lifeless.iter().copied().filter(is_free).collect();
    if free.is_empty() { lifeless.to_vec() } else { free }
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
