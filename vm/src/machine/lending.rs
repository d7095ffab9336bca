//! The rules and abilities that things lend to their owners.
//!
//! While a thing is in a zone for which it has rules, its owner holds those as a copy, with the thing as its source. So all
//! that follows a status's rules follows these: hooks, watchers, clocks, auras, and skipping the triggers of one that has left.

use smallvec::SmallVec;

use super::{Driver, Listing, Machine, questions::is_in_sets, queue::Context, statuses::COPY_BYTES, time::next_due_of};
use crate::UnitId;
use crate::semantics::{Aimed, Engine, Flow, Lookup, Stop, admit, deal};
use crate::state::{CopyId, Held, NONE, Rank, Slot, Store, Timer, Wait, is_thing};
use crate::{format::FunctionId, link::DealSite, link::Program, types::Verdict};

/// The copy that a thing lends from one of its owner's lists, if it lends any.
pub(crate) fn lent_copy(program: &Program, store: &impl Store, thing: Slot, list: u16) -> Option<CopyId> {
    Some(CopyId { status: program.lending(store.peek(thing).archetype, list.checked_sub(1)?)?, number: thing })
}

/// That copy, as its owner holds it. In an `ordered` zone, `end` says whether the thing has gone first or last.
pub(crate) fn lent(
    program: &Program,
    store: &impl Store,
    owner: Slot,
    copy: CopyId,
    list: u16,
    end: Option<bool>,
) -> Held {
    /// A rank has to be a number, and this leaves room for any archetype.
    const SERIAL_BITS: u32 = 43;
    let (thing, mut others) =
        (copy.number, store.statuses(owner).iter().map(Held::rank).filter(|rank| rank.0 == list.into()));
    let Rank(stacks, power) = Rank(
        list.into(),
        match end {
            Some(true) => others.next().map_or(0, |first| first.1 - 1),
            Some(false) => others.next_back().map_or(0, |last| last.1 + 1),
            None => {
                i64::from(store.peek(thing).archetype) << SERIAL_BITS
                    | (store.serial(thing) % (1 << SERIAL_BITS)) as i64
            }
        },
    );
    Held {
        status: copy.status,
        number: thing,
        is_idle: false,
        wait: Wait::Start,
        stacks,
        power,
        source: UnitId::new(thing, store.peek(thing).generation).map_or(0, UnitId::to_bits),
        ends: Timer::Never,
        since: if program.status(copy.status).rules.every.is_empty() { 0 } else { store.clock() },
    }
}

impl<D: Driver> Machine<'_, D> {
    /// Gives an owner the rules of a thing that has come. Settling is left to the caller.
    pub(super) fn begin_lending(&mut self, owner: Slot, thing: Slot, list: u16, end: Option<bool>) -> Flow {
        let Some(copy) = lent_copy(self.program, &self.store, thing, list) else { return Ok(()) };
        let held = lent(self.program, &self.store, owner, copy, list, end);
        self.store.set_status(owner, copy, Some(held));
        self.refresh_hooks(owner);
        self.note_change(owner, copy.status);
        self.store.wake_at(owner, next_due_of(self.program, &held, self.store.clock()));
        self.allot(COPY_BYTES)
    }

    /// Likewise takes away those of one that has left.
    pub(super) fn end_lending(&mut self, owner: Slot, thing: Slot, list: u16) -> Flow {
        let copy = lent_copy(self.program, &self.store, thing, list);
        if let Some(&held) = copy.and_then(|copy| self.store.find_copy(owner, copy)) {
            self.drop_copy(owner, &held, crate::EndReason::Removed);
            self.work.pending.forget_lent(owner, held.id());
        }
        self.charge(0)
    }

    /// A thing's owner, and the copy that it lends to that.
    fn lending_of(&self, thing: Slot) -> Option<(Slot, CopyId)> {
        let (owner, list) = self.store.home(self.program, thing);
        Some((owner, lent_copy(self.program, &self.store, thing, list)?))
    }

    pub(super) fn start_lent_paces(&mut self, thing: Slot) -> Flow {
        match self.lending_of(thing) {
            Some((owner, copy)) if self.rules_of(owner, Some(copy)).has_paces => self.start_paces(owner, Some(copy)),
            _ => Ok(()),
        }
    }

    /// Follows a change to a thing that has settled: the modifiers that it lends may read it.
    #[inline(never)]
    pub(super) fn settle_owners(&mut self, mut thing: Slot) -> Flow {
        while let Some((owner, copy)) = self.lending_of(thing) {
            if self.rules_of(owner, Some(copy)).modifiers.is_empty() {
                break;
            }
            self.work.side_effects = self.work.side_effects.wrapping_add(1);
            self.unsettle_status(copy.status);
            if !is_thing(owner) {
                return self.settle_and_check(owner, NONE);
            }
            self.recompute_marked(owner)?;
            thing = owner;
        }
        Ok(())
    }

    /// Deals the damage of a lent rule, which has its thing's tags too.
    #[inline(never)]
    pub(super) fn deal_for(&mut self, (function, site): (FunctionId, u16), operands: [i64; 3], thing: Slot) -> Flow {
        let (program, site) = (self.program, usize::from(site));
        let written = &program.function(function).deals[site];
        let of_thing = is_thing(thing).then(|| program.tags_with(&written.tags, self.store.peek(thing).archetype));
        let tags = of_thing.flatten().unwrap_or(self.code(function).deals[site].tags);
        deal(self, operands, &DealSite::new(&program.layout, tags, &written.past))
    }

    /// What `this` can be in a unit's order, in the order that they are tried: `none`, and then the things in rule order.
    pub fn granting(&mut self, unit: Slot, ability: u16) -> Flow<SmallVec<[Slot; 8]>> {
        let (mut things, mut is_own) = (SmallVec::new(), false);
        self.charge_rules(unit.into())?;
        for position in 0..1 + self.store.held(unit).len() {
            let (rules, copy) = self.rules_at(unit, position);
            let mut grants = rules.grants.contains(ability);
            for (index, own) in (0..).zip(&rules.conditions) {
                if !grants && is_in_sets(self.program, &[], Lookup::Grants(ability), [&own.grants; 3]) {
                    let context = self.context_at(unit, position, Context::default());
                    grants = self.counts(rules, Some(index), unit, context)?;
                }
            }
            match copy.and_then(CopyId::thing) {
                Some(thing) => things.extend(grants.then_some(thing)),
                None => is_own |= grants,
            }
        }
        things.insert_many(0, is_own.then_some(NONE));
        Ok(things)
    }

    /// Settles what `this` is: the thing that the order names, or else the first for which it isn't refused. If it is for all,
    /// the first gives its refusal.
    #[inline(never)]
    pub(super) fn find_this(&mut self, actor: Slot, ability: u16, aimed: Aimed) -> Flow {
        if self.work.is_trial {
            return Ok(());
        }
        let (things, mut found) = (self.granting(actor, ability)?, None);
        if self.work.named.is_none() && self.work.queue.has_begun() {
            D::note_listing(self, Listing::Granting(&things));
        }
        match self.work.named {
            Some(named) => found = Some(named).filter(|named| things.contains(named)),
            None if things.len() > 1 => {
                for &thing in &things {
                    if found.is_none() && self.passes_head(actor, ability, aimed, thing)? {
                        found = Some(thing);
                    }
                }
                found = found.or(Some(things[0]));
            }
            None => found = things.first().copied(),
        }
        self.work.this = found.or(self.work.is_quoting.then_some(NONE)).ok_or(Stop::Refused(Verdict::NOT_GRANTED))?;
        Ok(())
    }

    /// Runs an order's head as far as its payment or its first question, and leaves no trace but the work that it took.
    fn passes_head(&mut self, actor: Slot, ability: u16, aimed: Aimed, thing: Slot) -> Flow<bool> {
        let (code, work) = (self.code(self.program.ability(ability).function), &mut *self.work);
        let (steps_left, depth, lists, logged) =
            (work.steps_left, work.depth, work.lists.depth(), work.log.records.len());
        let (bands, given) = (std::mem::take(&mut work.bands), work.choices.given.clone());
        let own = work.queue.running_terms().cloned();
        let is_quoting = std::mem::take(&mut work.is_quoting);
        (work.this, work.is_trial, work.depth) = (thing, true, depth + 1);
        let flow = admit(self, code.order(), actor.into(), aimed).and_then(|inputs| {
            self.load_frame(code)?[..inputs.len()].copy_from_slice(&inputs);
            self.interpret(code, 0)
        });
        let work = &mut *self.work;
        (work.steps_left, work.depth, work.is_trial, work.bands, work.choices.given) =
            (steps_left, depth, false, bands, given);
        work.is_quoting = is_quoting;
        work.lists.truncate(lists);
        work.log.records.truncate(logged);
        work.queue.running_terms().zip(own).into_iter().for_each(|(terms, own)| *terms = own);
        match flow {
            Err(Stop::Overrun) => Err(Stop::Overrun),
            flow => Ok(flow == Err(Stop::Paused)),
        }
    }
}
