//! How rules read and write a world's data: [`Store`] for [`State`].

use super::*;

impl Store for State {
    fn kept_dice(&self) -> &[i64] {
        &self.kept_dice
    }

    fn watched(&self, _: &Program) -> Hooks {
        self.watched
    }

    fn journal(&mut self) -> Option<&mut Journal> {
        Some(&mut self.journal)
    }

    fn clock(&self) -> i64 {
        self.clock
    }

    fn age(&self) -> i64 {
        self.clock.saturating_add(self.skipped_ticks)
    }

    fn slot_count(&self) -> Slot {
        self.headers.len() as Slot
    }

    fn things_end(&self) -> Slot {
        self.things.end()
    }

    fn unit_count(&self) -> usize {
        self.headers.len() - 1 - self.free.len() + self.things.count()
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn peek(&self, unit: Slot) -> &Header {
        self.headers.get(unit as usize).unwrap_or_else(|| &self.things.headers[thing_row(unit)])
    }

    fn serial(&self, unit: Slot) -> u64 {
        *self.serials.get(unit as usize).unwrap_or_else(|| &self.things.serials[thing_row(unit)])
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn cell(&self, unit: Slot, column: Column) -> i64 {
        let found = self.cells.get(usize::from(column)).and_then(|cells| cells.get(unit as usize));
        found.copied().unwrap_or_else(|| {
            crate::hint::cold();
            self.things.cell(unit, column)
        })
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn statuses(&self, unit: Slot) -> &[Held] {
        &self.extras(unit).statuses
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn cooldowns(&self, unit: Slot) -> &[Cooldown] {
        &self.extras(unit).cooldowns
    }

    fn words(&self, unit: Slot) -> &[(WordId, i64)] {
        &self.extras(unit).words
    }

    fn zones(&self, unit: Slot) -> &Zones {
        &self.extras(unit).zones
    }

    fn splice(&mut self, unit: Slot, splice: Splice) {
        let undoing = self.extras_mut(unit).zones.splice(splice);
        self.journal.ordered_undos.push(OrderedUndo::Splice(unit, undoing));
    }

    fn visit_things(&self, area: Area, visit: impl FnMut(Slot)) -> i64 {
        self.search_things(area, visit)
    }

    fn create_thing(&mut self, keeps_time: bool) -> Option<Slot> {
        (self.unit_count() < self.unit_limit as usize).then(|| self.add_thing(keeps_time))
    }

    fn waiting_from(&self, from: Awaited) -> Option<(Awaited, &Waiting)> {
        self.waiting.range(from..).next().map(|(&awaited, block)| (awaited, block))
    }

    fn visit_dependents(&self, source: Slot, visit: impl FnMut(Slot)) {
        let rest = self.dependents.range((source, NONE, CopyId::from_bits(0))..);
        rest.take_while(|own| own.0 == source).map(|own| own.1).for_each(visit);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn visit_sources(&self, metric: Metric, unit: &Header, visit: impl FnMut(Slot)) -> i64 {
        self.sources_for(metric, unit, visit)
    }

    fn visit_far_sources(&self, visit: impl FnMut(Slot)) {
        self.reaches.looking_further().for_each(visit);
    }

    fn visit_onlookers(&self, place: i64, mut visit: impl FnMut(Slot)) -> i64 {
        let looks = self.reaches.visit_at(place, |source, reach| {
            if reach.looks_around && (place == math::NO_PLACE || reach.contains(place)) {
                visit(source);
            }
        });
        cost::LOOK * looks as i64
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn follow_step(&mut self, metric: Metric, unit: Slot, from: i64, mark_dirty: impl FnMut(Slot)) -> i64 {
        self.crossings(metric, unit, from, mark_dirty)
    }

    fn may_have_reach(&self, unit: Slot) -> bool {
        self.reaches.of(unit).is_some()
    }

    fn born(&self, unit: Slot) -> i64 {
        self.extras(unit).born
    }

    fn fact(&self, fact: u16, a: Slot, b: Slot) -> i64 {
        self.facts.answer(self, fact, a, b)
    }

    fn fact_at(&self, fact: u16, parties: [Party; 2]) -> i64 {
        self.facts.answer_at(self, fact, parties)
    }

    fn related(&self, relation: Relation, side: Slot) -> Option<u64> {
        (!self.is_large() && self.in_order).then(|| self.roster.related(relation, side))
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn visit_units(&self, selection: Selection, visit: impl FnMut(Slot)) -> i64 {
        self.visit_selected(selection, false, visit)
    }

    fn visit_members(&self, side: Slot, visit: impl FnMut(Slot)) {
        self.visit_side(side, visit);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn visit_watchers(&self, sighting: Sighting<'_>, visit: impl FnMut(Slot)) -> i64 {
        self.visit_groups(sighting, visit)
    }

    fn note_bulk(&mut self, bulk: u32) {
        self.most_bulk = self.most_bulk.max(bulk);
    }

    fn note_life(&mut self, unit: Slot) {
        if !is_thing(unit) {
            self.being_made = NONE;
        }
        self.reindex(unit);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn count(&mut self, relation: Relation, side: Slot) -> Option<usize> {
        self.keep_indexed(Indexed::Sides);
        self.count_indexed(relation, side)
    }

    fn find_nearest(&mut self, of: (Relation, Slot), around: i64, wanted: usize, to: &mut Nearest) -> i64 {
        self.keep_indexed(Indexed::Places);
        self.search_nearest(of, around, wanted, to)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn sort(&self, units: &mut [Slot]) {
        if !self.in_order || units.len() <= store::FEW_TO_SORT {
            store::sort_by_serial(self, units);
        } else if !units.is_sorted() {
            self.sort_slots(units);
        }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn set_header(&mut self, unit: Slot, header: Header) {
        let old = self.put_header(unit, header);
        self.journal.note(Undo::Header(unit, old));
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn set_cell(&mut self, unit: Slot, column: Column, value: i64) {
        let old = self.put_cell(unit, column, value);
        self.journal.note_cell(unit, column, old);
    }

    fn set_status(&mut self, unit: Slot, copy: CopyId, held: Option<Held>) {
        let old = self.put_status(unit, copy, held);
        self.journal.note(Undo::Status(unit, copy, old));
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn renew_status(&mut self, unit: Slot, position: usize, held: Held) {
        let index = self.extras_index(unit);
        let old = std::mem::replace(&mut self.extras[index].statuses[position], held);
        self.journal.note(Undo::Status(unit, held.id(), Some(old)));
    }

    fn set_word(&mut self, unit: Slot, id: WordId, word: i64) {
        let old = put_word(&mut self.extras_mut(unit).words, id, word);
        self.journal.note(Undo::Word(unit, id, old));
    }

    fn set_waiting(&mut self, awaited: Awaited, block: Option<Waiting>) {
        let old = self.put_waiting(awaited, block);
        self.journal.ordered_undos.push(OrderedUndo::Waiting(awaited, old));
    }

    fn next_order(&mut self) -> u64 {
        self.last_order += 1;
        self.last_order
    }

    fn set_reach(&mut self, source: Slot, reach: Option<Reach>) {
        if self.reaches.of(source) != reach.as_ref() {
            let old = self.reaches.set(source, reach);
            self.journal.ordered_undos.push(OrderedUndo::Reach(source, old));
        }
    }

    fn set_cooldown(&mut self, unit: Slot, ability: u16, ends: Option<Timer>) {
        let old = self.put_cooldown(unit, ability, ends);
        self.journal.note(Undo::Cooldown(unit, ability, old));
    }

    fn create(&mut self, keeps_time: bool) -> Option<Slot> {
        if self.unit_count() >= self.unit_limit as usize {
            return None;
        }
        let reused = self.free.pop_if(|_| !self.keeps_slots);
        let unit = reused.unwrap_or_else(|| self.push_slot(self.first_generation.wrapping_sub(1)));
        self.keep_indexed(self.indexing.wanted);
        (self.in_order, self.being_made) = (self.in_order && reused.is_none(), unit);
        self.serials[unit as usize] = self.begin_unit(unit, keeps_time, reused.is_some());
        Some(unit)
    }

    fn release(&mut self, unit: Slot) {
        self.journal.released.push(unit);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn wake_at(&mut self, unit: Slot, tick: i64) {
        let wake = self.extras(unit).wake;
        if tick < if wake == 0 { NEVER } else { wake } {
            self.set_alarm(unit, tick);
        }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn expect_query(&mut self, has_area: bool) {
        self.keep_indexed(if has_area { Indexed::Places } else { Indexed::Sides });
    }

    fn wake_now(&mut self, unit: Slot) {
        self.tick.add(self.serial(unit), unit);
    }

    fn note_capped(&mut self, line: Option<Location>, limit: i64) {
        self.journal.note(Undo::Capped { count: self.capped.count, lines: self.capped.lines.len() });
        self.capped.note(line, limit);
    }

    fn mark(&mut self, unit: Slot, column: Column, bit: i64) {
        let bits = self.cell(unit, column);
        if bits & bit == 0 {
            self.set_cell(unit, column, bits | bit);
        }
    }
}
