//! A store that lays changes over a world without touching it.

use super::abstraction::{ANYONE, Abstraction, Part, SPREAD, insert_sorted};
use super::likeness::ANYWHERE;
use super::patches::{Patch, Patches};
use crate::format::Metric;
use crate::format::{Location, Relation};
use crate::link::{Column, Program};
use crate::state::{Area, Awaited, CopyId, Party, Reach, Splice, Waiting, WordId, Zones, is_thing, put_held, put_word};
use crate::state::{Cooldown, Header, Held, Nearest, Selection, Sighting, Slot, State, Store, Timer, put_sorted};
use crate::{FactId, Id, Number, math};

/// An order's actor and target, and its facts about them.
pub(crate) type Given<'a> = ([Slot; 2], &'a [(FactId, Number)]);

pub(crate) struct Overlay<'a> {
    pub(crate) given: Given<'a>,
    pub(crate) program: &'a Program,
    pub(crate) base: &'a State,
    pub(crate) patches: &'a mut Patches,
    pub(crate) abstraction: &'a mut Abstraction,
}

impl Overlay<'_> {
    /// Those whose reach may differ from the world's.
    fn judged_sources(&self) -> impl Iterator<Item = Slot> {
        self.abstraction.seen.sources.iter().copied().filter(|&unit| self.has_slot(unit))
    }

    fn patch(&mut self, unit: Slot) -> &mut Patch {
        self.patches.open(self.base, unit)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(crate) fn peek_cell(&self, unit: Slot, column: Column) -> i64 {
        self.patches.find(unit).map_or_else(|| self.base.cell(unit, column), |patch| patch.cell(self.base, column))
    }

    fn is_made(&self, unit: Slot) -> bool {
        !self.base.has_slot(unit)
    }

    /// The units, but for things, that the world's indexes may not find where they are.
    fn unindexed(&self) -> impl Iterator<Item = Slot> {
        let moved = self.abstraction.seen.moved.iter().copied().take_while(|&unit| !is_thing(unit));
        moved.chain(self.base.slot_count()..self.slot_count())
    }

    /// The world's units and all that have been made since, which is quicker to count than those that are left.
    fn ever_held(&self) -> usize {
        self.base.unit_count() + (self.patches.made + self.patches.made_things) as usize
    }

    /// Takes the next slot past the world's, for a unit or a thing.
    fn add(&mut self, is_thing: bool, keeps_time: bool) -> Option<Slot> {
        let limit = self.base.unit_limit as usize;
        if self.ever_held() >= limit && self.unit_count() >= limit {
            return None;
        }
        let (unit, born) =
            (if is_thing { self.things_end() } else { self.slot_count() }, if keeps_time { self.clock() } else { 0 });
        *if is_thing { &mut self.patches.made_things } else { &mut self.patches.made } += 1;
        let serial = self.base.last_serial + u64::from(self.patches.made + self.patches.made_things);
        let patch = self.patch(unit);
        (patch.born, patch.serial) = (Some(born), serial);
        Some(unit)
    }
}

impl Store for Overlay<'_> {
    fn clock(&self) -> i64 {
        self.base.clock
    }

    fn age(&self) -> i64 {
        self.base.age().saturating_add(self.patches.skipped_ticks)
    }

    fn slot_count(&self) -> Slot {
        self.base.slot_count() + self.patches.made
    }

    fn things_end(&self) -> Slot {
        self.base.things_end() + self.patches.made_things
    }

    fn unit_count(&self) -> usize {
        self.ever_held() - self.patches.unmade(self.base) + self.patches.released as usize
    }

    fn release(&mut self, _: Slot) {
        self.patches.released += 1;
    }

    fn header(&self, unit: Slot) -> &Header {
        self.abstraction.check_read(unit, Part::Header);
        self.peek(unit)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn note_handle(&self, unit: Slot, is_made: bool) {
        if is_thing(unit) {
            self.abstraction.likeness.borrow_mut().tell_apart(self.base, unit, is_made);
        } else if self.abstraction.hides_all {
            self.abstraction.peers.borrow_mut().set_apart(unit);
        } else {
            self.note_identity(unit);
        }
    }

    fn note_identity(&self, unit: Slot) {
        let mut peers = self.abstraction.peers.borrow_mut();
        if unit == ANYONE { peers.tell_all_apart() } else { peers.tell_apart(unit) }
    }

    fn serial(&self, unit: Slot) -> u64 {
        if self.is_made(unit) {
            self.patches.find(unit).map_or(0, |patch| patch.serial)
        } else {
            self.base.serial(unit)
        }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn cell(&self, unit: Slot, column: Column) -> i64 {
        self.abstraction.check_read(unit, Part::Cell(column));
        if is_thing(unit) && usize::from(column) < self.program.layout.columns && !self.is_made(unit) {
            let likeness = &mut self.abstraction.likeness.borrow_mut();
            if likeness.merges_by_reads && !std::mem::take(&mut likeness.is_read_noted) {
                likeness.note_read(self.base, unit, column, ANYWHERE, |value| value);
            }
        }
        match self.peek_cell(unit, column) {
            SPREAD.. if self.program.layout.life == Some(column) => {
                self.abstraction.read_spread.set(Some(unit));
                // The run is void, and should be short.
                1
            }
            value => value,
        }
    }

    fn has_life(&self, unit: Slot, life: Column) -> bool {
        self.abstraction.check_read(unit, Part::Floor(life));
        self.peek_cell(unit, life) > 0
    }

    fn life_to_drain(&self, unit: Slot, life: Column, amount: i64) -> i64 {
        let held = self.abstraction.floors.get(unit).unwrap_or_else(|| self.peek_cell(unit, life));
        if held % SPREAD <= amount {
            return self.cell(unit, life);
        }
        self.abstraction.check_read(unit, Part::Floor(life));
        held
    }

    fn statuses(&self, unit: Slot) -> &[Held] {
        self.abstraction.check_read(unit, Part::Statuses);
        let patched = self.patches.find(unit).filter(|patch| patch.has_statuses);
        patched.map_or_else(|| self.base.statuses(unit), |patch| &patch.statuses)
    }

    fn cooldowns(&self, unit: Slot) -> &[Cooldown] {
        self.abstraction.check_read(unit, Part::Cooldowns);
        let patched = self.patches.find(unit).filter(|patch| patch.has_cooldowns);
        patched.map_or_else(|| self.base.cooldowns(unit), |patch| &patch.cooldowns)
    }

    fn words(&self, unit: Slot) -> &[(WordId, i64)] {
        self.abstraction.check_read(unit, Part::Statuses);
        let patched = self.patches.find(unit).filter(|patch| patch.has_statuses);
        patched.map_or_else(|| self.base.words(unit), |patch| &patch.words)
    }

    fn zones(&self, unit: Slot) -> &Zones {
        self.patches.find(unit).and_then(|patch| patch.zones.as_ref()).unwrap_or_else(|| self.base.zones(unit))
    }

    fn splice(&mut self, unit: Slot, splice: Splice) {
        self.single_out(unit);
        let base = self.base;
        self.patch(unit).zones.get_or_insert_with(|| base.zones(unit).clone()).splice(splice);
    }

    fn visit_things(&self, area: Area, mut visit: impl FnMut(Slot)) -> i64 {
        let seen = &self.abstraction.seen;
        let work = self.base.visit_things(area, |thing| _ = (!seen.has_moved(thing)).then(|| visit(thing)));
        let moved = seen.moved.iter().copied().filter(|&unit| is_thing(unit));
        moved.chain(self.base.things_end()..self.things_end()).for_each(visit);
        work
    }

    fn waiting_from(&self, from: Awaited) -> Option<(Awaited, &Waiting)> {
        let patched = &self.patches.waiting;
        let own = patched.range(from..).find_map(|(&awaited, block)| Some((awaited, block.as_ref()?)));
        let mut of_world = self.base.waiting.range(from..).take_while(|other| own.is_none_or(|own| *other.0 < own.0));
        of_world.find(|other| !patched.contains_key(other.0)).map(|(&awaited, block)| (awaited, block)).or(own)
    }

    fn visit_dependents(&self, source: Slot, mut visit: impl FnMut(Slot)) {
        self.base.visit_dependents(source, &mut visit);
        let seen = &self.abstraction.seen.dependents;
        let rest = seen[seen.partition_point(|own| own.0 < source)..].iter();
        rest.take_while(|own| own.0 == source).filter(|own| self.has_slot(own.1)).for_each(|own| visit(own.1));
    }

    fn visit_sources(&self, metric: Metric, unit: &Header, mut visit: impl FnMut(Slot)) -> i64 {
        let work = self.base.visit_sources(metric, unit, &mut visit);
        self.judged_sources().for_each(visit);
        work
    }

    fn visit_far_sources(&self, mut visit: impl FnMut(Slot)) {
        self.base.visit_far_sources(&mut visit);
        self.judged_sources().for_each(visit);
    }

    fn visit_onlookers(&self, place: i64, mut visit: impl FnMut(Slot)) -> i64 {
        self.judged_sources().for_each(&mut visit);
        self.base.visit_onlookers(place, visit)
    }

    fn may_have_reach(&self, unit: Slot) -> bool {
        self.base.may_have_reach(unit) || self.abstraction.seen.sources.binary_search(&unit).is_ok()
    }

    fn kept_dice(&self) -> &[i64] {
        &self.base.kept_dice
    }

    fn marks_ordered(&self) -> bool {
        self.patches.is_looking_ahead
    }

    fn born(&self, unit: Slot) -> i64 {
        self.patches.find(unit).and_then(|patch| patch.born).unwrap_or_else(|| self.base.born(unit))
    }

    fn fact(&self, fact: u16, a: Slot, b: Slot) -> i64 {
        for unit in [a, b] {
            self.single_out(unit);
            self.note_identity(unit);
        }
        match self.given.1.iter().rfind(|(id, _)| id.index() as u16 == fact) {
            Some((_, answer)) if self.given.0 == [a, b] => math::stored(answer.0),
            _ if self.patches.facts.is_empty() => self.base.facts.answer(self, fact, a, b),
            _ => self.base.facts.answer_at(self, fact, [a, b].map(Party::Unit)),
        }
    }

    fn own_answer(&self, fact: u16, pair: (u64, u64)) -> Option<i64> {
        self.patches.facts.get(&(fact, pair)).copied()
    }

    fn fact_at(&self, fact: u16, parties: [Party; 2]) -> i64 {
        self.note_identity(ANYONE);
        self.base.facts.answer_at(self, fact, parties)
    }

    fn visit_units(&self, selection: Selection, mut visit: impl FnMut(Slot)) -> i64 {
        let seen = &self.abstraction.seen;
        selection.area.inspect(|&area| self.abstraction.peers.borrow_mut().check_area(self.program, self.base, area));
        let skipped = if self.abstraction.is_at_query.take() { &self.abstraction.skipped[..] } else { &[] };
        let (scans_left, mut scans) = (self.patches.scans_left.get(), 0);
        if scans_left == Some(0) {
            return 0;
        }
        let mut visit = |unit| {
            scans += 1;
            if skipped.binary_search(&unit).is_err() {
                visit(unit);
            }
        };
        // Work that was left out may have filled an empty life pool, so the query has to read those too.
        let work = self.base.visit_selected(selection, true, |unit| {
            if !seen.has_moved(unit) {
                visit(unit);
            }
        });
        self.unindexed().for_each(visit);
        self.patches.scans_left.set(scans_left.map(|left| left.saturating_sub(scans)));
        work
    }

    // The world's index knows of no change, be it written or hidden.
    fn count(&mut self, relation: Relation, side: Slot) -> Option<usize> {
        let is_unchanged = self.patches.units().is_empty() && self.abstraction.is_exact();
        self.base.count_indexed(relation, side).filter(|_| is_unchanged)
    }

    fn find_nearest(&mut self, of: (Relation, Slot), around: i64, wanted: usize, to: &mut Nearest) -> i64 {
        self.base.search_nearest(of, around, wanted, to)
    }

    fn visit_members(&self, side: Slot, mut visit: impl FnMut(Slot)) {
        self.base.visit_members(side, &mut visit);
        self.unindexed().for_each(visit);
    }

    fn visit_watchers(&self, sighting: Sighting<'_>, mut visit: impl FnMut(Slot)) -> i64 {
        self.note_identity(ANYONE);
        let work = self.base.visit_watchers(sighting, &mut visit);
        self.abstraction.seen.watchers.iter().copied().filter(|&unit| self.has_slot(unit)).for_each(visit);
        work
    }

    fn note_life(&mut self, _: Slot) {}

    fn set_header(&mut self, unit: Slot, header: Header) {
        let old = std::mem::replace(&mut self.patch(unit).header, header);
        if old != header {
            self.abstraction.note_write(unit, Part::Header);
        }
        if is_thing(unit) && header.is_alive() && old != (Header { side: old.side, ..header }) {
            self.single_out(unit);
        }
        let has_moved = (old.place, old.side) != (header.place, header.side);
        // The world's queries pass its dead by, so one that is revived counts as having moved.
        if (has_moved || (header.is_alive() && !old.is_alive())) && !self.is_made(unit) {
            insert_sorted(&mut self.abstraction.seen.moved, unit);
        }
        // The world finds its watchers by their places there, so one that has moved must be listed too.
        if header.watches() && (has_moved || !old.watches()) {
            insert_sorted(&mut self.abstraction.seen.watchers, unit);
        }
        if header.has_auras() && !old.has_auras() {
            insert_sorted(&mut self.abstraction.seen.sources, unit);
        }
    }

    fn set_cell(&mut self, unit: Slot, column: Column, value: i64) {
        self.abstraction.note_write(unit, Part::Cell(column));
        if is_thing(unit)
            && usize::from(column) < self.program.layout.columns
            && !self.is_made(unit)
            && self.peek(unit).is_alive()
            && value != self.base.cell(unit, column)
        {
            self.single_out(unit);
        }
        if self.program.layout.life == Some(column) {
            if self.abstraction.floors.get(unit).is_some() {
                return self.abstraction.floors.lower(unit, value);
            } else if self.peek_cell(unit, column) >= SPREAD && value <= SPREAD {
                self.abstraction.read_spread.set(Some(unit));
            }
        }
        if !self.abstraction.summed.is_empty() {
            self.abstraction.check_read(unit, Part::Summed);
        }
        self.patch(unit).set_cell(column, value);
    }

    fn set_status(&mut self, unit: Slot, copy: CopyId, held: Option<Held>) {
        self.abstraction.note_write(unit, Part::Statuses);
        self.single_out(unit);
        let (base, rules, seen) = (self.base, &self.program.status(copy.status).rules, &mut self.abstraction.seen);
        if let Some(source) = held.map(|held| held.source as Slot) {
            if rules.all_hooks().next().is_some() || self.program.status_rules[usize::from(copy.status)].has_tied_after
            {
                insert_sorted(&mut seen.statuses, (unit, copy.status, source));
            }
            if !rules.watches.is_empty() {
                insert_sorted(&mut seen.watchers, unit);
            }
            if !rules.auras.is_empty() {
                insert_sorted(&mut seen.sources, unit);
            }
            if self.program.indexing.depends_on_source.get(usize::from(copy.status)) == Some(&true) {
                insert_sorted(&mut seen.dependents, (source, unit));
                // Its death ends the copy with no handle being read, so no peer can stand for it.
                self.abstraction.peers.get_mut().set_apart(source);
            }
        }
        put_held(&mut self.patch(unit).with_statuses(base).statuses, copy, held);
    }

    fn set_word(&mut self, unit: Slot, id: WordId, word: i64) {
        self.single_out(unit);
        let base = self.base;
        put_word(&mut self.patch(unit).with_statuses(base).words, id, word);
    }

    fn set_waiting(&mut self, awaited: Awaited, mut block: Option<Waiting>) {
        if let Some(block) = &mut block {
            // Names that nothing reads would keep states apart.
            let unread = block.values.iter_mut().enumerate().filter(|own| !self.program.reads_name(block.later, own.0));
            unread.for_each(|own| *own.1 = 0);
        }
        self.patches.is_dirty = true;
        self.patches.highest_order.take_if(|_| block.is_none());
        if self.base.waiting.get(&awaited) == block.as_ref() {
            self.patches.waiting.remove(&awaited);
        } else {
            self.patches.waiting.insert(awaited, block);
        }
    }

    /// It goes by what is waiting and not by what ever has, so that equal states stay equal.
    fn next_order(&mut self) -> u64 {
        let highest = self.patches.highest_order.unwrap_or_else(|| {
            let orders = self.patches.waiting.keys().map(|awaited| match *awaited {
                Awaited::Tick { order, .. } | Awaited::Turns { order, .. } => order,
                Awaited::Copy { .. } => 0,
            });
            orders.fold(self.base.last_order, u64::max)
        });
        *self.patches.highest_order.insert(highest + 1)
    }

    fn set_reach(&mut self, source: Slot, reach: Option<Reach>) {
        if reach.is_some() {
            insert_sorted(&mut self.abstraction.seen.sources, source);
        }
    }

    fn set_cooldown(&mut self, unit: Slot, ability: u16, ends: Option<Timer>) {
        self.single_out(unit);
        let (base, cooldown) = (self.base, ends.map(|ends| Cooldown { ability, ends }));
        put_sorted(self.patch(unit).cooldowns_mut(base), |own| own.ability, ability, cooldown);
    }

    fn note_capped(&mut self, line: Option<Location>, limit: i64) {
        self.abstraction.capped.note(line, limit);
    }

    fn create(&mut self, keeps_time: bool) -> Option<Slot> {
        self.add(false, keeps_time)
    }

    fn create_thing(&mut self, keeps_time: bool) -> Option<Slot> {
        self.add(true, keeps_time)
    }

    fn peek(&self, unit: Slot) -> &Header {
        self.patches.find(unit).map_or_else(|| self.base.header(unit), |patch| &patch.header)
    }
}
