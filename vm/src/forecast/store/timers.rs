//! Time on an overlay. The clock stands still and every timer comes nearer instead, so that worlds which differ only
//! in the time of day are equal.

use super::overlay::Overlay;
use crate::state::{Awaited, FIRST_THING, Held, NEVER, NONE, Slot, Store, Timer};
use crate::{format::Every, machine::next_due, machine::paced_beats, math::gcd};

impl Overlay<'_> {
    fn all_slots(&self) -> impl Iterator<Item = Slot> + use<> {
        (1..self.slot_count()).chain(FIRST_THING + 1..self.things_end())
    }

    /// The first unit in unit order, from the one with serial `from`, of which `find` makes something.
    pub(crate) fn first_from<T>(&self, from: u64, find: impl Fn(Slot) -> Option<T>) -> Option<(Slot, T)> {
        let later = self.all_slots().filter(|&unit| self.or_none(unit) != NONE && self.serial(unit) >= from);
        later.filter_map(|unit| Some((unit, find(unit)?))).min_by_key(|&(unit, _)| self.serial(unit))
    }

    /// In how many ticks something is next due.
    pub(crate) fn ticks_to_due(&self) -> Option<i64> {
        let next = self.all_slots().map(|unit| next_due(self.program, self, unit));
        let next = next.chain(self.first_timed().map(|own| own.0.max(self.clock() + 1))).min()?;
        (next != NEVER).then(|| next - self.clock())
    }

    /// Lets ticks pass, in none but the last of which anything is due.
    pub(crate) fn pass(&mut self, ticks: i64) {
        let (program, clock) = (self.program, self.clock());
        let nearer = |ends| if let Timer::AtTick(tick) = ends { Timer::AtTick(tick - ticks) } else { ends };
        // An age matters only up to the time after which all its blocks are due together again.
        let older = |since: i64, blocks: &[Every]| {
            let lcm = |cycle: i64, every: &Every| {
                (cycle / gcd(cycle as u64, every.period as u64) as i64).checked_mul(every.period)
            };
            let cycle = blocks.iter().try_fold(1, lcm).unwrap_or(i64::MAX);
            if blocks.is_empty() { since } else { clock - ((clock - since).saturating_add(ticks - 1) % cycle + 1) }
        };
        for unit in self.all_slots() {
            if self.or_none(unit) == NONE {
                continue;
            }
            for at in 0..self.held(unit).len() {
                let held = self.statuses(unit)[at];
                let since = older(held.since, &program.status(held.status).rules.every);
                self.set_status(unit, held.id(), Some(Held { ends: nearer(held.ends), since, ..held }));
            }
            for at in (0..self.cooldowns(unit).len()).rev() {
                let cooldown = self.cooldowns(unit)[at];
                let ends = Some(nearer(cooldown.ends)).filter(|ends| !ends.is_over(clock));
                self.set_cooldown(unit, cooldown.ability, ends);
            }
            for (_, [due, _]) in Vec::from_iter(paced_beats(program, self, unit)) {
                self.set_word(unit, due, self.word(unit, due) - ticks);
            }
            let blocks = &program.archetype(self.header(unit).archetype).rules.every;
            if !blocks.is_empty() {
                let born = older(self.born(unit), blocks);
                self.patches.open(self.base, unit).born = Some(born);
            }
        }
        let mut from = Awaited::FIRST;
        while let Some((awaited @ Awaited::Tick { tick, order }, block)) = self.waiting_from(from) {
            let block = Some(block.clone()).filter(|block| self.resolve(block.holder) != NONE);
            self.set_waiting(awaited, None);
            self.set_waiting(Awaited::Tick { tick: tick - ticks, order }, block);
            from = Awaited::Tick { tick, order: order + 1 };
        }
        if self.patches.keeps_time || self.patches.is_looking_ahead {
            (self.patches.skipped_ticks, self.patches.is_dirty) =
                (self.patches.skipped_ticks.saturating_add(ticks), true);
        }
    }
}
