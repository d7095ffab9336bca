//! Making an overlay show a real world that has followed from the one beneath it.

use super::{abstraction::insert_sorted, overlay::Overlay};
use crate::link::Column;
use crate::state::{Header, Slot, State, Store, is_thing};

impl Overlay<'_> {
    /// It must be empty, and the world must have [kept its slots](State::keeps_slots).
    pub(crate) fn mirror(&mut self, world: &State) {
        let base = self.base;
        self.patches.made = world.slot_count() - base.slot_count();
        self.patches.made_things = world.things_end() - base.things_end();
        for unit in world.all_slots().filter(|&unit| !base.has_slot(unit)) {
            self.patches.open(base, unit).serial = world.serial(unit).max(base.last_serial + 1);
        }
        world.all_slots().for_each(|unit| self.mirror_unit(world, unit));
        self.abstraction.likeness.get_mut().tell_stored_apart(self.program, world);
        base.waiting.keys().for_each(|&awaited| self.set_waiting(awaited, None));
        world.waiting.iter().for_each(|(&awaited, block)| self.set_waiting(awaited, Some(block.clone())));
        for (fact, (own, first)) in (0..).zip(world.facts.answers().iter().zip(base.facts.answers())) {
            let pairs = own.pairs.iter().filter(|&(pair, answer)| first.pairs.get(pair) != Some(answer));
            let changed = pairs.chain((own.usual != first.usual).then_some((&(0, 0), &own.usual)));
            self.patches.facts.extend(changed.map(|(&pair, &answer)| ((fact, pair), answer)));
        }
        if world.clock > base.clock {
            self.pass(world.clock - base.clock);
        }
    }

    /// It writes through the store, which notes what the indexes beneath don't know of.
    fn mirror_unit(&mut self, world: &State, unit: Slot) {
        let (base, layout, Header { stream, generation, .. }) = (self.base, &self.program.layout, *self.peek(unit));
        self.set_header(unit, Header { stream, generation, ..*world.header(unit) });
        for column in (0..layout.columns as Column).chain(layout.thing_columns().into_iter().filter(|_| is_thing(unit)))
        {
            self.set_cell(unit, column, world.cell(unit, column));
        }
        if self.statuses(unit) != world.statuses(unit) || self.words(unit) != world.words(unit) {
            self.single_out(unit);
            world.statuses(unit).iter().for_each(|held| self.set_status(unit, held.id(), Some(*held)));
            let patch = self.patches.open(base, unit).with_statuses(base);
            (patch.statuses, patch.words) =
                (world.statuses(unit).iter().copied().collect(), world.words(unit).to_vec());
        }
        if self.cooldowns(unit) != world.cooldowns(unit) {
            self.single_out(unit);
            *self.patches.open(base, unit).cooldowns_mut(base) = world.cooldowns(unit).iter().copied().collect();
        }
        if self.zones(unit) != world.zones(unit) {
            self.single_out(unit);
            self.patches.open(base, unit).zones = Some(world.zones(unit).clone());
        }
        self.patches.open(base, unit).born = Some(world.born(unit));
        if world.may_have_reach(unit) {
            insert_sorted(&mut self.abstraction.seen.sources, unit);
        }
    }
}
