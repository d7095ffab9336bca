//! Leaving out work whose footprint holds nothing that is kept. What it may write is hidden, so a wrong guess shows.
//!
//! ```text
//! repeat 3                    on damaged
//!   deal 1d6 to target          give Score amount to holder
//! ```
//!
//! Each hit queues the trigger with its amount. Asked for health, 11 states reach the last roll rather than 36.

use smallvec::SmallVec;

use crate::forecast::{search::effect_bounds::EffectBounds, search::explorer::Explorer, search::footprints::Job};
use crate::forecast::{search::root::Search, states::Position};
use crate::forecast::{store::Overlay, store::Part, store::Since};
use crate::{
    format::Type, format::input, link::Uses, machine::Work, semantics::Flow, semantics::Stop, state::Slot, state::Store,
};

impl Explorer {
    /// Runs the queue. Once anything is hidden, entries that don't matter are left out here too, or they might read it.
    pub(crate) fn drain_queue(&mut self, search: &Search) -> Flow {
        self.abstraction.is_later = true;
        while !self.work.is_at_rest() {
            let Some(&entry) = self.work.queue.entries().0.get(self.work.queue.entries().1) else {
                self.with_machine(search, |machine| machine.run_pending())?;
                continue;
            };
            let Self { pruner, abstraction, work, .. } = self;
            let is_left_out = !abstraction.is_exact()
                && pruner.leave_out(
                    search,
                    abstraction,
                    Job::of(search, entry),
                    [&mut work.steps_left, &mut work.work_budget],
                );
            self.with_machine(search, |machine| {
                if is_left_out {
                    machine.work.queue.advance();
                    return if machine.work.steps_left < 0 { Err(Stop::Overrun) } else { Ok(()) };
                }
                // What was left out may have killed the unit or ended its status, which cancels this entry.
                machine.store.abstraction.check_read(entry.unit, Part::Whole);
                machine.begin_next_entry()?;
                machine.resume()
            })?;
        }
        Ok(())
    }

    /// Drops the waiting entries that don't matter, and forgets writes to units that no live register or query holds.
    pub(crate) fn prune(&mut self, search: &Search, at: Position<'_>) {
        let Self { pruner, abstraction, work, saver, .. } = self;
        saver.waiting.retain(|&index| {
            !pruner.leave_out(
                search,
                abstraction,
                Job::of(search, work.queue.entries().0[index]),
                [&mut work.steps_left, &mut work.work_budget],
            )
        });
        let (kinds, mut held) = (&search.program.function(at.function).registers, SmallVec::<[Slot; 8]>::new());
        at.visit_live(Uses::All, |reg| held.extend((kinds[reg] == Type::Unit).then(|| work.frames[0][reg] as Slot)));
        let is_in_use = |work: &Work, unit| {
            held.contains(&unit)
                || (1..=work.lists.depth())
                    .any(|depth| crate::forecast::states::unvisited(&work.lists, depth).contains(&unit))
        };
        if let Some(summing) = search.summing {
            let done = SmallVec::<[Slot; 8]>::from_iter(
                self.patches.units().iter().copied().filter(|&unit| !is_in_use(work, unit)),
            );
            self.total += self.with_machine(search, |machine| {
                let mut sum = 0;
                for unit in done {
                    if !machine.store.abstraction.is_kept(unit, Part::Summed, Since::Now)
                        && let Some(share) = summing(machine, unit)
                    {
                        machine.store.patches.restore(search.base, unit);
                        sum += share;
                        machine.store.abstraction.hide(unit, Part::Summed, Since::Now);
                    }
                }
                sum
            });
        }
        let Self { abstraction, work, saver, patches, .. } = self;
        patches.forget(search.base, search.program.layout.life, abstraction, |unit| is_in_use(work, unit));
        // Only then are the registers all that can name a unit.
        let is_bare = work.lists.depth() == 0
            && !work.queue.has_begun()
            && saver.waiting.is_empty()
            && work.choices.given.is_empty();
        if is_bare && search.swaps_peers && !work.pending.is_any {
            let target = work.frames[0][usize::from(input::TARGET)] as Slot;
            let Search { program, base, given, .. } = *search;
            let mut store = Overlay { program, base, given, patches, abstraction };
            store.level_floors();
            store.arrange_peers(|unit| unit == target || held.contains(&unit));
        }
    }

    /// Whether all that the loaded state has yet to do is sure not to overrun. What it may write is left in the pruner.
    pub(crate) fn rest_fits(&mut self, search: &Search, at: Position<'_>) -> bool {
        let Self { pruner, abstraction, work, patches, .. } = self;
        let units = search.base.slot_count() + patches.made;
        let (entries, taken) = work.queue.entries();
        let ability = work.block.and_then(|block| block.ability);
        let mut bounds = EffectBounds::new(search, units, abstraction.all_seen(), &mut pruner.written);
        if !work.pending.dirty.is_empty() && bounds.may_mark_dirty() {
            return false;
        }
        let steps = bounds.fixpoint(|bounds| {
            let rest = bounds.rest(at, ability, &work.frames[0])?;
            entries[taken..].iter().try_fold(rest, |sum, entry| sum.checked_add(bounds.task(entry.unit, entry.task)?))
        });
        let fits = |most: u64, left: i64| i64::try_from(most).is_ok_and(|most| most <= left);
        steps.is_some_and(|steps| fits(steps, work.steps_left)) && fits(bounds.work, work.work_budget)
    }

    /// Whether the loaded state can be taken as an end, because the rest can't change the answer.
    pub(crate) fn may_stop(&mut self, search: &Search, at: Position<'_>) -> bool {
        let may_enter = self.work.queue.is_ordered() && at.analysis.nesting[usize::from(at.pc)].leads_to_table;
        let is_missing = |band: &u16| !self.work.bands.contains(*band);
        if search.uses == Uses::Deciding {
            return !may_enter || !search.bands.iter().any(is_missing);
        }
        if may_enter && search.bands.iter().any(is_missing) || self.pruner.must_go_on.contains(&(at.function, at.pc)) {
            return false;
        }
        let may_stop = self.pruner.may_estimate
            && self.rest_fits(search, at)
            && (!search.reads_world
                || self.pruner.written.iter().all(|own| self.abstraction.may_hide(own.0, own.1, Since::Later)));
        if !may_stop {
            self.pruner.must_go_on.insert((at.function, at.pc));
        } else if search.reads_world {
            self.pruner.written.iter().for_each(|&(unit, part, _)| self.abstraction.hide(unit, part, Since::Now));
        }
        may_stop
    }
}
