//! Making, unmaking, linking and moving units.

use smallvec::SmallVec;

use super::{Driver, Machine, statuses::Application, work::Setting};
use crate::format::{Copies, When};
use crate::link::{Concern, TagsId};
use crate::state::{CopyId, Header, Life, NONE, Slot, Store, Timer, is_thing};
use crate::{format::Field, format::Fill, link::Column, log::Entry, log::EventKind, math};
use crate::{link::cost, semantics::Engine, semantics::Flow, semantics::Stop};

/// What is to begin once a new unit is whole.
enum Begun {
    /// Its archetype's paces.
    Rules,
    /// A copy, and whether it is new.
    Copy(CopyId, bool),
    /// The paces that a carried thing lends.
    Lending,
    /// The unit, made by this one.
    Unit(Slot),
}

type News = SmallVec<[(Slot, Begun); 4]>;

impl<D: Driver> Machine<'_, D> {
    /// Makes a unit with the [`settings`](super::Work::settings) that are waiting.
    pub fn make(&mut self, archetype: u16, place: i64, maker: Slot) -> Flow<Slot> {
        let mut settings = std::mem::take(&mut self.work.settings);
        let mut news = News::new();
        let made = self.form(archetype, (&settings, place, maker), &mut news);
        settings.clear();
        self.work.settings = settings;
        let made = made?;
        for (unit, step) in news {
            match step {
                Begun::Rules => self.start_paces(unit, None),
                Begun::Copy(copy, is_new) => self.begin_copy::<false>(unit, copy, is_new),
                Begun::Lending => self.start_lent_paces(unit),
                Begun::Unit(maker) => {
                    self.set_alarm(unit);
                    self.announce(When::Made, TagsId::NONE, unit, maker)
                }
            }?;
        }
        Ok(made)
    }

    /// Makes a unit and what it carries, and leaves their clocks and triggers to the caller.
    fn form(&mut self, index: u16, (with, place, maker): (&[Setting], i64, Slot), news: &mut News) -> Flow<Slot> {
        /// About what a unit takes beside its cells, with its share of the journal.
        const OVERHEAD: usize = 256;
        let (program, archetype) = (self.program, self.program.archetype(index));
        let given = 2 * (archetype.bases.len() + with.len() + program.layout.computed.len());
        let columns = if archetype.is_thing { program.layout.columns.min(given) } else { program.layout.columns };
        self.allot(OVERHEAD + 8 * columns)?;
        let (cells, lines) = (columns * (1 + with.len() / 8), archetype.starts.len() + with.len());
        self.charge(cells as i64 + cost::ROUTINE * (4 + lines as i64))?;
        let keeps_time = !archetype.rules.every.is_empty();
        let unit = if archetype.is_thing { self.store.create_thing(keeps_time) } else { self.store.create(keeps_time) };
        let unit = unit.ok_or(Stop::Overrun)?;
        let hooks = program.archetype_rules[usize::from(index)].hooks;
        self.store
            .set_header(unit, Header { life: Life::Alive, archetype: index, hooks, place, ..*self.store.header(unit) });
        self.log(EventKind::Made, unit, |machine, unit| Entry::new(index, unit, machine.present_bits(maker), 0));

        for &(stat, base) in &archetype.bases {
            self.store.set_cell(unit, program.layout.bases[usize::from(stat)], math::stored(base));
        }
        for &Setting(field, value) in with {
            match field {
                Field::Stat(stat) => drop(self.put_base(unit, stat, value)),
                Field::Link(link) => self.set_link(unit, link, value as Slot),
                Field::Pool(_) | Field::Owner | Field::Zone(_) => {}
            }
        }
        let was_forming = std::mem::replace(&mut self.work.is_forming, true);
        let started = self.put_starts(unit, &archetype.starts)?;
        self.unsettle(&program.layout.computed);
        self.settle(unit)?;
        news.extend(program.archetype_rules[usize::from(index)].has_paces.then_some((unit, Begun::Rules)));
        news.extend(started.into_iter().map(|(copy, is_new)| (unit, Begun::Copy(copy, is_new))));
        for carried in &archetype.carries {
            let with = [Setting(Field::Zone(carried.zone), unit.into())];
            self.charge(1)?;
            (0..carried.count)
                .try_for_each(|_| self.form(carried.thing, (&with, math::NO_PLACE, unit), news).map(drop))?;
        }
        // The log leaves out what a new unit's pools go through.
        let kinds = self.work.log.kinds;
        self.work.log.kinds &= !EventKind::PoolChanged.bit();
        let filled = self.fill_new_pools(unit, &archetype.pools, with);
        self.work.log.kinds = kinds;
        filled?;
        self.work.is_forming = was_forming;
        self.note_life(unit);
        if archetype.is_thing {
            self.place_new_thing(unit, with, maker)?;
            news.extend(was_forming.then_some((unit, Begun::Lending)));
        }
        news.push((unit, Begun::Unit(maker)));
        Ok(unit)
    }

    /// Gives the copy of each line, and whether it was new.
    fn put_starts(&mut self, unit: Slot, starts: &[u16]) -> Flow<SmallVec<[(CopyId, bool); 4]>> {
        let mut started = SmallVec::<[(CopyId, bool); 4]>::new();
        for &status in starts.iter().filter(|&&status| !self.program.status_rules[usize::from(status)].is_of_aura) {
            self.charge_rules(unit.into())?;
            let declared = self.program.status(status);
            if let Copies::PerApply(most) = declared.copies
                && let Some(&oldest) =
                    self.oldest_past(unit, status, most).and_then(|copy| self.store.find_copy(unit, copy))
            {
                self.drop_copy(unit, &oldest, crate::EndReason::Replaced);
                self.charge_list(started.len())?;
                started.retain(|own| own.0 != oldest.id());
            }
            let ends = Timer::lasting(declared.lasts, self.store.clock());
            started.push(self.put_copy::<false>(unit, &Application::of(status, unit), ends)?);
        }
        Ok(started)
    }

    /// Follows the filling of a life pool that was empty.
    #[inline(never)]
    pub(super) fn note_life(&mut self, unit: Slot) {
        self.store.note_life(unit);
        self.mark_header_dirty(unit);
    }

    fn fill_new_pools(&mut self, unit: Slot, fills: &[(u16, Fill)], with: &[Setting]) -> Flow {
        let program = self.program;
        let mut fills = fills.iter().peekable();
        for (pool, layout) in (0..).zip(&program.layout.pools) {
            let inherited = fills.next_if(|fill| fill.0 == pool).map(|fill| match fill.1 {
                Fill::Full => math::STORED_LIMIT,
                Fill::Amount(amount) => amount,
            });
            let given = with.iter().rfind(|setting| setting.0 == Field::Pool(pool));
            if let Some(amount) = given.map(|setting| setting.1).or(inherited) {
                if amount > math::STORED_LIMIT && given.is_some() {
                    self.cap_pool(unit, pool, amount, self.work.line);
                }
                let amount = layout.portion(amount).min(self.store.pool_max(program, unit, pool));
                self.store.set_cell(unit, layout.column, amount);
                // A unit that comes out with an empty life pool is not dead.
                self.settle_readers(unit, layout.column)?;
            }
        }
        Ok(())
    }

    pub fn unmake(&mut self, unit: Slot) -> Flow {
        if self.program.has_things { self.unmake_with_things(unit) } else { self.unmake_alone(unit) }
    }

    /// For a unit that owns nothing and has no owner.
    pub(super) fn unmake_alone(&mut self, unit: Slot) -> Flow {
        let header = *self.store.header(unit);
        if header.life == Life::Gone {
            return Ok(());
        }
        self.charge_rules(unit.into())?;
        self.charge(self.program.layout.columns as i64)?;
        self.note(EventKind::Unmade, unit);
        while let Some(held) = self.store.statuses(unit).last() {
            self.store.set_status(unit, held.id(), None);
        }
        while let Some(&(id, _)) = self.store.words(unit).last() {
            self.store.set_word(unit, id, 0);
        }
        if !self.program.catalog.laters.is_empty() {
            self.drop_blocks(unit);
        }
        self.work.pending.forget(unit);
        if self.program.layout.auras.has_auras() {
            self.mark_dirty(unit, Concern::Far);
            self.mark_onlookers_dirty(header.place);
        }
        while let Some(cooldown) = self.store.cooldowns(unit).last() {
            self.store.set_cooldown(unit, cooldown.ability, None);
        }
        let gone = Header { generation: header.generation, stream: header.stream, ..Header::GONE };
        if is_thing(unit) {
            // It goes first, so that a forecast doesn't take the clearing for a change. A block that it lent still has its tags.
            self.store.set_header(unit, Header { archetype: header.archetype, ..gone });
        }
        for column in 0..self.program.layout.columns as Column {
            if self.store.cell(unit, column) != 0 {
                self.store.set_cell(unit, column, 0);
            }
        }
        if !is_thing(unit) {
            self.store.set_header(unit, gone);
        }
        // Other links carry a generation and go stale by themselves. A side is a bare slot, to be quick to compare.
        if header.was_side {
            let mut members = Vec::new();
            self.store.visit_members(unit, |member| members.push(member));
            for member in members {
                if self.store.header(member).side == unit {
                    self.work.work_budget -= cost::ROUTINE;
                    self.set_side(member, NONE);
                    self.mark_header_dirty(member);
                }
            }
        }
        self.store.release(unit);
        if self.program.has_source_waits {
            self.expire_waits_for(unit)?;
        }
        self.charge(0)
    }
}
