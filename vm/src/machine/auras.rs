//! Bringing auras up to date with the units that are marked dirty.
//!
//! A dirty unit's own auras are judged on every unit that they reach or reached. The others' are judged on it alone, and
//! only those that reach it or gave it a copy. All of that comes first, and changes nothing. The changes follow in their order.

use super::{Driver, Machine, queue::Context, statuses::Application};
use crate::EndReason;
use crate::format::{Aura, Extent, FunctionId, Metric, Type, part};
use crate::semantics::{CANCELLED, Engine, Flow};
use crate::state::{Area, CopyId, NONE, Reach, Slot, Store, Timer, is_thing};
use crate::{limits, link::Concern, link::cost, math};

/// One of a source's auras that counts now.
#[derive(Clone, Copy)]
struct ActiveAura {
    aura: Aura,
    /// In its source's rule order.
    position: usize,
    area: Option<Area>,
}

/// The variants are in the order that they are carried out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Lose {
        serial: u64,
        copy: CopyId,
        unit: Slot,
    },
    /// `values` is where its power and values start.
    Update {
        serial: u64,
        copy: CopyId,
        unit: Slot,
        values: usize,
    },
    Gain {
        by: u64,
        rank: usize,
        serial: u64,
        units: [Slot; 2],
        status: u16,
        values: usize,
    },
}

/// The buffers of an update.
#[derive(Default)]
pub(super) struct Judgement {
    dirty: Vec<Slot>,
    /// The sources that are judged in full, as a sorted set.
    sources: Vec<Slot>,
    units: Vec<Slot>,
    active: Vec<ActiveAura>,
    /// The statuses that the present source gives the present unit.
    given: Vec<u16>,
    changes: Vec<Change>,
    values: Vec<i64>,
}

fn make_set(units: &mut Vec<Slot>) {
    if units.len() > 1 {
        units.sort_unstable();
        units.dedup();
    }
}

impl<D: Driver> Machine<'_, D> {
    pub(super) fn update_auras(&mut self) -> Flow {
        if self.work.pending.dirty.is_empty() {
            return Ok(());
        }
        let mut judgement = self.work.judgement.take().unwrap_or_default();
        let flow = self.without_steps(|own| own.judge(&mut judgement)).and_then(|()| {
            judgement.changes.sort_unstable();
            judgement.changes.iter().try_for_each(|&change| self.carry_out(change, &judgement.values))
        });
        self.work.judgement = Some(judgement);
        flow
    }

    /// Notes that a unit has moved.
    #[inline(never)]
    pub(super) fn mark_dirty_for_move(&mut self, unit: Slot, from: i64) {
        let (concern, header) = (self.program.layout.auras.header, self.store.header(unit));
        let mut is_step = header.is_alive() && from != math::NO_PLACE && header.place != math::NO_PLACE;
        if concern == Concern::Far {
            self.store.visit_far_sources(|_| is_step = false);
        }
        if concern >= Concern::Around {
            self.mark_onlookers_dirty(from);
        }
        if !is_step {
            return self.mark_dirty(unit, concern);
        }
        let (metric, work) = (self.program.catalog.metric, &mut *self.work);
        let mark_dirty = |unit| work.pending.mark_dirty(unit, concern);
        // The commonest metric has a loop of its own.
        work.work_budget -= match metric {
            Metric::Euclidean => self.store.follow_step(Metric::Euclidean, unit, from, mark_dirty),
            _ => self.store.follow_step(metric, unit, from, mark_dirty),
        };
    }

    /// Notes that a unit has left a place.
    pub(super) fn mark_onlookers_dirty(&mut self, place: i64) {
        let work = &mut *self.work;
        work.work_budget -= self.store.visit_onlookers(place, |source| work.pending.mark_dirty(source, Concern::Near));
    }

    /// Works out how far a source's auras reach, for a world whose copies are already as they should be.
    pub fn find_reach(&mut self, source: Slot) -> Flow {
        self.without_steps(|own| own.list_auras(source, &mut Vec::new(), true))
    }

    /// Works out each reach that changes to these units may have moved. No update will judge those changes, and the world must
    /// go on as a loaded one would.
    pub(super) fn find_reaches(&mut self, mut units: Vec<Slot>) -> Flow {
        self.add_owners(&mut units);
        units.retain(|&unit| self.is_source(unit));
        self.store.visit_far_sources(|source| units.push(source));
        make_set(&mut units);
        units.into_iter().try_for_each(|source| self.find_reach(source))
    }

    /// The function of the first of a source's auras that gives a unit this status.
    pub fn giving_aura(&mut self, source: Slot, unit: Slot, status: u16) -> Flow<Option<FunctionId>> {
        let mut active = Vec::new();
        self.list_auras(source, &mut active, false)?;
        for own in active.iter().filter(|own| own.aura.status == status) {
            if self.picks(source, own, unit, &mut Vec::new())? {
                return Ok(Some(own.aura.function));
            }
        }
        Ok(None)
    }

    fn without_steps(&mut self, judge: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let steps_left = std::mem::replace(&mut self.work.steps_left, limits::MOST_STEPS as i64);
        let caller = std::mem::replace(&mut self.work.is_judging, true);
        let flow = judge(self);
        (self.work.steps_left, self.work.is_judging) = (steps_left, caller);
        flow
    }

    fn judge(&mut self, judgement: &mut Judgement) -> Flow {
        judgement.changes.clear();
        judgement.values.clear();
        judgement.dirty.clear();
        std::mem::swap(&mut judgement.dirty, &mut self.work.pending.dirty);
        if self.work.pending.concern == Concern::Far {
            self.add_owners(&mut judgement.dirty);
        }
        make_set(&mut judgement.dirty);
        judgement.sources.clear();
        judgement.sources.extend(judgement.dirty.iter().filter(|&&unit| self.is_source(unit)));
        let concern = std::mem::take(&mut self.work.pending.concern);
        if concern == Concern::Far {
            self.store.visit_far_sources(|source| judgement.sources.push(source));
        }
        if concern >= Concern::Around {
            for &unit in &judgement.dirty {
                let (place, sources) = (self.store.header(unit).place, &mut judgement.sources);
                let looked = self.store.visit_onlookers(place, |source| sources.push(source));
                self.charge(looked)?;
            }
            make_set(&mut judgement.sources);
        }
        (0..judgement.sources.len()).try_for_each(|at| self.judge_source(judgement.sources[at], judgement))?;
        (0..judgement.dirty.len()).try_for_each(|at| self.judge_unit(judgement.dirty[at], judgement))
    }

    /// An aura or an immunity that a thing lends may hang on that thing's stats.
    fn add_owners(&self, dirty: &mut Vec<Slot>) {
        for at in 0..dirty.len() {
            let owner = self.store.home(self.program, self.store.or_none(dirty[at])).0;
            dirty.extend(Some(owner).filter(|&owner| self.store.is_alive(owner)));
        }
    }

    /// Whether a unit has an aura among its rules, or had one at the last update.
    fn is_source(&self, unit: Slot) -> bool {
        self.store.may_have_reach(unit) || self.store.header(unit).has_auras()
    }

    /// Lists a source's auras that count, in rule order.
    fn list_auras(&mut self, source: Slot, active: &mut Vec<ActiveAura>, sets_reach: bool) -> Flow {
        self.charge(cost::LOOK)?;
        self.charge_rules(source.into())?;
        active.clear();
        let (mut reach, place) = (None, self.store.header(source).place);
        for position in 0..if self.store.is_alive(source) { 1 + self.store.held(source).len() } else { 0 } {
            let rules = self.rules_at(source, position).0;
            for &aura in &rules.auras {
                let (context, reach) =
                    (self.context_at(source, position, Context::default()), reach.get_or_insert(Reach::EMPTY));
                if !self.counts(rules, aura.condition, source, context)? {
                    continue;
                }
                let area = match aura.extent {
                    Extent::Everywhere => None,
                    Extent::Near(within) => Some(Area { around: place, within }),
                    Extent::Computed(function) => {
                        self.work.arguments.truncate(rules.values.into());
                        self.work.arguments.extend([0, place]);
                        self.evaluate(function, source, context)?;
                        let outputs = &self.work.arguments[rules.values.into()..];
                        Some(Area { within: outputs[0], around: outputs[1] })
                    }
                };
                if sets_reach {
                    reach.cover(area);
                    let reads = &self.program.layout.auras;
                    if let Some(margin) = reads.margin(&aura) {
                        reach.cover(area.map(|area| Area { within: math::add(area.within, margin), ..area }));
                        reach.cover(Some(Area { around: place, within: margin }));
                        reach.looks_around = true;
                    }
                    reach.looks_further |= reads.looks_further(&aura);
                    reach.rings = reach
                        .rings
                        .filter(|_| !reads.reads_places(&aura))
                        .map(|own| own.with(self.program.catalog.metric, aura.relation, area));
                }
                active.push(ActiveAura { aura, position, area });
            }
        }
        if sets_reach {
            self.store.set_reach(source, reach.map(Reach::in_grid));
        }
        Ok(())
    }

    fn judge_source(&mut self, source: Slot, judgement: &mut Judgement) -> Flow {
        self.list_auras(source, &mut judgement.active, true)?;
        judgement.units.clear();
        for &ActiveAura { aura, area, .. } in &judgement.active {
            self.open_query(source, aura.relation, area)?;
            judgement.units.extend_from_slice(self.work.lists.members());
            self.work.lists.close();
        }
        self.store.visit_dependents(source, |unit| judgement.units.push(unit));
        make_set(&mut judgement.units);
        (0..judgement.units.len()).try_for_each(|at| self.judge_pair(source, judgement.units[at], judgement))
    }

    /// Judges on a unit the auras of the sources that haven't been judged in full.
    fn judge_unit(&mut self, unit: Slot, judgement: &mut Judgement) -> Flow {
        let sources = &mut judgement.units;
        sources.clear();
        let (metric, header) = (self.program.catalog.metric, self.store.header(unit));
        let looked = if self.store.is_alive(unit) {
            self.store.visit_sources(metric, header, |own| sources.push(own))
        } else {
            0
        };
        self.charge(looked + cost::LOOK)?;
        let of_auras = self.store.held(unit).iter().filter(|held| self.rules_of(unit, Some(held.id())).is_of_aura);
        sources.extend(of_auras.map(|held| held.source as Slot));
        make_set(sources);
        for at in 0..judgement.units.len() {
            let source = judgement.units[at];
            if judgement.sources.binary_search(&source).is_err() {
                self.list_auras(source, &mut judgement.active, false)?;
                self.judge_pair(source, unit, judgement)?;
            }
        }
        Ok(())
    }

    /// Compares what the source's listed auras give a unit with what it holds of them.
    fn judge_pair(&mut self, source: Slot, unit: Slot, judgement: &mut Judgement) -> Flow {
        let Judgement { active, given, changes, values, .. } = judgement;
        self.charge(cost::LOOK * (1 + active.len() * (1 + given.len() / 16)) as i64)?;
        self.charge_rules(unit.into())?;
        given.clear();
        let (program, serial) = (self.program, self.store.serial(unit));
        for (rank, own) in active.iter().enumerate() {
            let (status, start) = (own.aura.status, values.len());
            if given.contains(&status) || !self.picks(source, own, unit, values)? {
                continue;
            }
            given.push(status);
            match self.store.copies(unit, status).iter().find(|held| held.source as Slot == source) {
                Some(held) => {
                    let mut held_values = [held.power].into_iter().chain(self.store.values(program, unit, held.id()));
                    if values[start..].iter().all(|&value| held_values.next() == Some(value)) {
                        values.truncate(start);
                    } else {
                        changes.push(Change::Update { serial, copy: held.id(), unit, values: start });
                    }
                }
                None => {
                    let (by, units) = (self.store.serial(source), [source, unit]);
                    changes.push(Change::Gain { by, rank, serial, units, status, values: start });
                }
            }
        }
        for held in self.store.held(unit).iter().filter(|held| held.source as Slot == source) {
            if self.rules_of(unit, Some(held.id())).is_of_aura && !given.contains(&held.status) {
                changes.push(Change::Lose { serial, copy: held.id(), unit });
            }
        }
        // An update with more changes than this would run out of steps, or of memory, once it had begun.
        let bytes = size_of_val(&changes[..]) + size_of_val(&values[..]);
        if bytes > limits::MADE_BYTES { self.allot(bytes) } else { Ok(()) }
    }

    /// Whether an aura gives a unit a copy. If so it appends the power and the values, as the copy would hold them.
    fn picks(&mut self, source: Slot, own: &ActiveAura, unit: Slot, values: &mut Vec<i64>) -> Flow<bool> {
        let (program, ActiveAura { aura, position, area }, header) = (self.program, *own, self.store.header(unit));
        let is_listed = header.is_alive()
            && !is_thing(unit)
            && aura.relation.holds(self.store.header(source).side, header.side)
            && area.is_none_or(|area| area.contains(program.catalog.metric, header.place))
            && program.layout.life.is_none_or(|life| self.store.cell(unit, life) > 0);
        if !is_listed || self.is_immune(unit, aura.status)? {
            return Ok(false);
        }
        let context = self.context_at(source, position, Context { subject: unit, ..Context::default() });
        let (first, given) =
            (usize::from(self.rules_at(source, position).0.values), &program.status(aura.status).values);
        let kinds = || [Type::Number].into_iter().chain(given.iter().map(|value| value.kind));
        self.work.arguments.truncate(first);
        self.work.arguments.extend(kinds().map(|kind| self.store.fetch(kind, 0)));
        if self.evaluate(aura.function, source, context)? == CANCELLED {
            return Ok(false);
        }
        values.extend(kinds().zip(&self.work.arguments[first..]).map(|(kind, &value)| match kind {
            Type::Number => math::stored(value),
            _ => self.store.fetch(kind, self.store.keep(kind, value)),
        }));
        Ok(true)
    }

    fn carry_out(&mut self, change: Change, values: &[i64]) -> Flow {
        let program = self.program;
        let of = |status: u16, start: usize| &values[start..][..=program.status(status).values.len()];
        match change {
            Change::Lose { copy, unit, .. } if self.store.find_copy(unit, copy).is_some() => {
                self.spend(1)?;
                self.end_copy(unit, copy, EndReason::AuraLeft, NONE)
            }
            Change::Update { copy, unit, values, .. } if self.store.is_alive(unit) => {
                let Some(&held) = self.store.find_copy(unit, copy) else { return Ok(()) };
                self.spend(1)?;
                let parts = [part::POWER].into_iter().chain(part::VALUES..);
                parts.zip(of(copy.status, values)).for_each(|(index, &value)| self.put_part(unit, held, index, value));
                self.note_change(unit, copy.status);
                self.settle_and_check(unit, NONE)
            }
            Change::Gain { units: [source, unit], status, values, .. }
                if self.store.is_alive(unit) && self.store.is_present(source) =>
            {
                self.spend(1)?;
                self.charge(cost::ROUTINE)?;
                let values = of(status, values);
                let application =
                    Application { power: values[0], values: &values[1..], ..Application::of(status, source) };
                self.give_copy::<false>(unit, &application, Timer::Never, None)
            }
            _ => Ok(()),
        }
    }
}
