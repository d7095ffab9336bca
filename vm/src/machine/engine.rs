//! The interpreter as an [`Engine`], and the body of each [`Routine`].

use super::{
    Driver, Machine, Reading, Terms, copies::read_part, questions::answer, questions::bulk, queue::Task,
    statuses::Application, work::Setting,
};
use crate::link::{Column, Hooks, PoolLayout, Program, cost};
use crate::log::{Entry, EventKind, Log};
use crate::semantics::{Aimed, Engine, Field, Flow, Lookup, NO_PLACE_GIVEN, Routine, Stop};
use crate::state::{Area, Journal, Party, Slot, Store, is_thing};
use crate::{DropReason, UnitId, draws, format::When, limits, math, math::ONE, types::Verdict};

/// What a queued order's terms are counted as, beside their answers.
const TERMS_BYTES: usize = 32;

impl<'a, D: Driver> Engine<'a> for Machine<'a, D> {
    type Word = i64;

    fn program(&self) -> &'a Program {
        self.program
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn when(&mut self, test: i64, otherwise: i64, then: impl FnOnce(&mut Self) -> Flow<i64>) -> Flow<i64> {
        if test != 0 { then(self) } else { Ok(otherwise) }
    }

    /// A forecast has to read no more than it needs, or it would keep states apart for nothing.
    fn skips(&self, is_needless: i64) -> bool {
        D::CAN_PAUSE && is_needless != 0
    }

    fn refuse_unless(&mut self, test: i64, refusal: Verdict) -> Flow {
        if test != 0 || D::CAN_PAUSE && self.work.is_quoting { Ok(()) } else { Err(Stop::Refused(refusal)) }
    }

    fn note_range(&mut self, within: i64) {
        if D::CAN_PAUSE {
            self.work.range = Some(within);
        }
    }

    fn end_head(&mut self) -> Flow {
        self.work.in_head = false;
        self.spend(0)?;
        if D::CAN_PAUSE && self.work.is_dry_run { Err(Stop::Paused) } else { Ok(()) }
    }

    fn spend(&mut self, steps: i64) -> Flow {
        self.work.steps_left -= steps;
        let is_forgiven = || self.work.in_head && self.work.steps_left >= -(limits::STEPS as i64);
        if self.work.steps_left >= 0 || is_forgiven() { Ok(()) } else { Err(Stop::Overrun) }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn charge(&mut self, work: i64) -> Flow {
        self.work.work_budget -= work;
        if self.work.work_budget >= 0 { Ok(()) } else { Err(Stop::Overrun) }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn read(&mut self, unit: i64, field: Field) -> i64 {
        let unit = unit as Slot;
        match field {
            Field::Place => {
                self.store.note_identity(unit);
                self.store.header(unit).place
            }
            Field::Side => self.store.header(unit).side.into(),
            Field::Life => self.store.header(unit).life as i64,
            Field::IsPresent => self.store.is_present(unit).into(),
            Field::Handle => self.store.handle(unit).map_or(0, UnitId::to_bits) as i64,
        }
    }

    fn is_thing(&mut self, unit: i64) -> i64 {
        is_thing(unit as Slot).into()
    }

    fn has_hooks(&mut self, unit: i64, hooks: Hooks) -> i64 {
        self.store.header(unit as Slot).hooks.any(hooks).into()
    }

    fn traits(&mut self, unit: i64, word: usize, bits: i64) -> i64 {
        self.program.traits(self.store.header(unit as Slot).archetype, word) & bits
    }

    fn is_watched(&mut self, when: When) -> i64 {
        self.store.watched(self.program).any(Hooks::on(when)).into()
    }

    fn cell(&mut self, unit: i64, column: Column) -> i64 {
        self.store.cell(unit as Slot, column)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn cell_to_drain(&mut self, unit: i64, pool: &PoolLayout, amount: i64) -> i64 {
        match D::CAN_PAUSE && pool.is_life {
            true => self.store.life_to_drain(unit as Slot, pool.column, amount),
            false => self.store.cell(unit as Slot, pool.column),
        }
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn set_cell(&mut self, unit: i64, column: Column, _: i64, new: i64) {
        self.store.set_cell(unit as Slot, column, new);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn ask(&mut self, question: Lookup, unit: i64) -> i64 {
        answer(self.program, &self.store, &self.own_tags, question, unit as Slot)
    }

    /// Where the routine is a constant, this comes down to its arm.
    #[cfg_attr(not(any(debug_assertions, feature = "small")), inline(always))]
    fn call(&mut self, routine: Routine, arguments: &[i64]) -> Flow<i64> {
        let (word, unit) = (|at: usize| arguments[at], |at: usize| arguments[at] as Slot);
        // These read places, or pick by unit order.
        match routine {
            Routine::MoveTo => self.store.note_identity(unit(0)),
            Routine::Choose(..) | Routine::Act(..) | Routine::Make(_) => self.store.note_identity(Slot::MAX),
            _ => {}
        }
        match routine {
            Routine::Rewrite(rules, tags) => return self.rewrite_damage((rules, tags), [unit(0), unit(1)], word(2)),
            Routine::BeforeDamaged(tags) => return self.before_damaged(tags, unit(0), unit(1), word(2)),
            Routine::RewriteInGroups(when, tags) => {
                return self.rewrite_in_groups(when, tags, [unit(0), unit(1)], word(2));
            }
            Routine::BeforeActed(ability, tags) => self.before_acted(ability, tags, unit(0), unit(1))?,
            Routine::AskConditions(question) => return self.ask_conditions(question, unit(0)).map(i64::from),
            Routine::Settle(column) => return self.settle_readers(unit(0), column).map(i64::from),
            Routine::NoteLife => self.note_life(unit(0)),
            Routine::Die => return self.die(unit(0), unit(1)).map(i64::from),
            Routine::Bury => self.bury(unit(0), unit(1))?,
            Routine::Announce(when, tags) => self.queue_answers(when, tags, unit(0), unit(1), word(2))?,
            Routine::StartCooldown(ability, clock) => self.start_cooldown(unit(0), ability, word(1), clock)?,
            Routine::ResetCooldown(ability) => self.reset_cooldown(unit(0), ability)?,
            Routine::Cooldown(ability) => {
                return Ok(self
                    .store
                    .cooldown(unit(0), ability)
                    .map_or(0, |ends| ends.number_left(self.program, self.store.clock())));
            }
            Routine::SetCooldown(ability) => self.set_cooldown(unit(0), ability, word(1))?,
            Routine::SetBase(stat) => self.set_base(unit(0), stat, word(1), unit(2))?,
            Routine::SetLink(link) => self.set_link(unit(0), link, unit(1)),
            Routine::SetPlace => self.set_place(unit(0), word(1)),
            Routine::MoveTo => self.move_to(unit(0), word(1), unit(2))?,
            Routine::Pass => self.work.passed.push(word(0)),
            Routine::Apply(status, clock) => {
                let span = clock.map(|clock| (word(4), clock));
                let given = Application { status, source: unit(1), stacks: word(2), power: word(3), span, values: &[] };
                if self.work.passed.is_empty() {
                    self.apply(unit(0), &given)?
                } else {
                    self.apply_passed(unit(0), given)?
                }
            }
            Routine::TakeStacks(status) => self.take_stacks(unit(0), status, word(1), unit(2))?,
            Routine::Remove(tag) => self.remove_tagged(unit(0), tag, None)?,
            Routine::RemoveFrom(tag) => self.remove_tagged(unit(0), tag, Some(unit(1)))?,
            Routine::PartFrom(status, part, _) => {
                self.charge_rules(word(0))?;
                return Ok(giving(read_part(self.program, &self.store, unit(0), (status, part), Some(unit(1)))));
            }
            Routine::SetPart(status, part) => self.set_part([unit(0), unit(2)], (status, part), None, word(1))?,
            Routine::SetPartFrom(status, part) => {
                self.set_part([unit(0), unit(2)], (status, part), Some(unit(3)), word(1))?
            }
            Routine::SetOwnPart(status, part) => self.set_own_part(unit(0), (status, part), word(1))?,
            Routine::Dismiss => self.dismiss(unit(0))?,
            Routine::Raise(event) => return self.raise(unit(0), event, unit(1)).map(i64::from),
            Routine::Raised(index, _) => return Ok(giving(self.work.raised[usize::from(index)])),
            Routine::After(later, scheduler) => self.schedule((later, scheduler), unit(0), word(1))?,
            Routine::Revive => self.revive(unit(0), word(1))?,
            Routine::With(field) => self.work.settings.push(Setting(field, word(0))),
            Routine::Make(archetype) => return self.make(archetype, word(0), unit(1)).map(i64::from),
            Routine::Unmake => self.unmake(unit(0))?,
            Routine::Act(ability, site, repeats) => {
                let target = Aimed { unit: word(1), is_place: word(2), place: word(3) };
                self.queue_order(unit(0), Task::Order { ability, target, site, terms: 0 }, repeats)?;
            }
            Routine::NameThis => self.work.choices.next.this = Some(self.store.or_none(unit(0))),
            Routine::Answer(question, kind) => self.add_answer(question, kind, word(0)),
            Routine::Choose(question, among, has_default) => {
                let (default, operands) = (has_default.then(|| word(1)), [word(2), word(3)]);
                return self.choose((question, among), unit(0), default, operands).map(giving);
            }
            Routine::Fits => return Ok(self.work.choices.fits.into()),
            Routine::FindThis(ability) => {
                self.find_this(unit(0), ability, Aimed { unit: word(1), is_place: word(2), place: word(3) })?
            }
            Routine::This => return Ok(self.work.this.into()),
            Routine::EndTrial if self.work.is_trial => return Err(Stop::Paused),
            Routine::EndTrial => {}
            Routine::SetCell(column) => self.store.set_cell(unit(0), column, word(1)),
            Routine::Owner => return Ok(self.store.home(self.program, unit(0)).0.into()),
            Routine::Bearer => return self.bearer(unit(0)).map(i64::from),
            Routine::ZoneSize(zone) => return Ok(self.store.zones(unit(0)).list(zone + 1).len() as i64 * ONE),
            Routine::Contains(zone) => {
                return Ok((self.store.home(self.program, unit(1)) == (unit(0), zone + 1)).into());
            }
            Routine::Put(zone) => self.put(unit(0), unit(1), zone, word(2) != 0)?,
            Routine::Drop => self.set_owner(unit(0), self.store.home(self.program, unit(0)).0)?,
            Routine::SetOwner => self.set_owner(unit(0), unit(1))?,
            Routine::DealFor(function, site) => {
                self.deal_for((function, site), [word(0), word(1), word(2)], unit(3))?
            }
            Routine::QueryThings => self.open_things(Area { around: word(0), within: word(1) })?,
            Routine::QueryZone(zone) => self.open_zone(unit(0), zone)?,
            Routine::Query(relation) => self.open_query(unit(0), relation, None)?,
            Routine::QueryNear(relation) => {
                self.open_query(unit(0), relation, Some(Area { around: word(1), within: word(2) }))?
            }
            Routine::QueryCells => self.open_cells(Area { around: word(0), within: word(1) })?,
            Routine::QueryLazily(relation) => self.open_lazily(unit(0), relation)?,
            Routine::CountRelated(relation) => return Ok(self.count_related(unit(0), relation) as i64 * ONE),
            Routine::Farther(relation) => return self.list_farther(unit(0), relation, word(1)).map(i64::from),
            Routine::Next => return Ok(self.work.lists.next().into()),
            Routine::Reject => self.work.lists.reject(),
            Routine::Count => return Ok(self.work.lists.members().len() as i64 * ONE),
            Routine::Random => return self.random_member().map(i64::from),
            Routine::EndQuery => self.work.lists.close(),
            Routine::Roll => return self.charge_list(word(0) as usize).and_then(|()| D::roll(self, word(0), word(1))),
            Routine::RollDice => return self.roll_handful(word(0) as usize, word(1)),
            Routine::Explode => return self.explode(word(0), word(1)),
            Routine::Dice(draws) => return self.open_handful(word(0) as usize, draws),
            Routine::AddDie => return self.driver.note_die(word(0), word(1)).map(|()| self.add_die(word(0), word(1))),
            Routine::Score(score) => return self.score(Reading::new(score, [word(0), word(1), word(2)])),
            Routine::Redraw => return Ok(self.draw_at_cursor(word(0), word(1))),
            Routine::NoteBand if self.work.queue.has_begun() => {}
            Routine::NoteLaterBand if !self.work.queue.is_ordered() => {}
            Routine::NoteBand | Routine::NoteLaterBand => {
                self.charge_list(self.work.bands.later.len())?;
                self.work.bands.insert(word(0) as u16);
            }
            Routine::ChargeRules => self.charge(self.bulk(unit(0)).into())?,
            Routine::AtLine(line) => self.work.line = Some(line),
            Routine::CapPool(pool, line) => self.cap_pool(unit(0), pool, word(1), line),
            Routine::LogGiven(pool) => self.log_given([unit(0), unit(1)], pool, word(2), word(3)),
            // A head may yet be refused, and then nothing has happened.
            Routine::CapCoordinate(_) if self.work.in_head => {}
            Routine::CapCoordinate(line) => self.note_capped(unit(0), word(1), math::COORDINATE_LIMIT, Some(line)),
            Routine::CheckSteps => self.spend(0)?,
            Routine::Fact(fact) => return D::fact(self, fact, unit(0), unit(1)),
            Routine::FactAt(fact, are_places) => {
                let party = |at: usize| if are_places[at] { Party::Place(word(at)) } else { Party::Unit(unit(at)) };
                return D::fact_at(self, fact, [party(0), party(1)]);
            }
            Routine::GrowJournal => self.store.journal().into_iter().for_each(|it| Journal::make_room(&mut it.cells)),
            Routine::GrowLog => Log::make_room(&mut self.work.log.records),
        }
        Ok(0)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn draw(&mut self, size: i64, edges: impl Iterator<Item = i64>) -> Flow<i64> {
        D::draw(self, size, edges)
    }

    fn is_logging(&mut self, kind: EventKind) -> i64 {
        (!D::CAN_PAUSE && self.work.log.kinds & kind.bit() != 0).into()
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn record(&mut self, is_wanted: i64, record: [i64; 4]) {
        self.work.log.push_if(is_wanted != 0, record);
    }

    fn running_ability(&self) -> i64 {
        if self.work.in_before { 0 } else { self.work.ability.into() }
    }
}

impl<'a, D: Driver> Machine<'a, D> {
    /// Logs an event of a unit. `entry` is given its handle.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn log(&mut self, kind: EventKind, unit: Slot, entry: impl FnOnce(&Self, i64) -> Entry<i64>) {
        if self.is_logging(kind) != 0 {
            let handle = self.read(unit.into(), Field::Handle);
            self.record(1, entry(self, handle).pack(kind));
        }
    }

    /// Logs an event that tells only of its unit.
    pub fn note(&mut self, kind: EventKind, unit: Slot) {
        self.log(kind, unit, |_, unit| Entry::new(0, unit, 0, 0));
    }

    #[inline(never)]
    fn log_given(&mut self, [unit, holder]: [Slot; 2], pool: u16, gain: i64, given: i64) {
        let Some(handle) = self.store.handle(unit).filter(|_| given > 0) else { return };
        let (program, ability) = (self.program, self.running_ability());
        let copy = self.own_copy(holder).filter(|_| ability == 0);
        let giver = copy.filter(|_| unit == holder).map_or(holder, |held| self.store.resolve(held.source));
        let event = crate::Event::Given {
            unit: handle,
            pool: program.id(pool),
            giver: self.store.present_handle(giver),
            amount: crate::Number(gain),
            wasted: crate::Number(given - gain),
            ability: (ability > 0).then(|| program.id(ability as u16 - 1)),
            status: copy.map(|held| program.id(held.status)),
        };
        self.work.log.push_built(event, handle, 0);
    }

    /// The bits of a unit's handle; 0 if it is gone.
    pub(super) fn present_bits(&self, unit: Slot) -> i64 {
        self.store.present_handle(unit).map_or(0, UnitId::to_bits) as i64
    }

    /// A play's next scripted draw, or else the generator's.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn draw_at_cursor(&mut self, lowest: i64, size: i64) -> i64 {
        let dice = &mut self.work.dice;
        if dice.scripted.left > 0 {
            return dice.scripted.take(lowest, lowest + size - 1);
        }
        lowest + draws::draw(dice.cursor, size as u64) as i64
    }

    /// Charges for going through a list, if it is very long.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn charge_list(&mut self, length: usize) -> Flow {
        if length > cost::BULKY as usize { self.charge(length as i64) } else { Ok(()) }
    }

    /// The [bulk](cost) of all a unit's rules.
    pub(super) fn bulk(&self, unit: Slot) -> u32 {
        bulk(self.program, &self.store, unit)
    }

    fn queue_order(&mut self, actor: Slot, mut task: Task, repeats: u32) -> Flow {
        let given = std::mem::take(&mut self.work.choices.next);
        if !self.store.is_alive(actor) {
            let reason = if self.store.is_present(actor) { DropReason::Died } else { DropReason::Gone };
            self.work.log_dropped(&self.store, actor, &task, reason);
            return Ok(());
        }
        if let Task::Order { terms, .. } = &mut task
            && given != Terms::default()
        {
            self.allot(TERMS_BYTES + size_of_val(&given.answers[..]))?;
            *terms = self.work.queue.keep_terms(given);
        }
        let is_queued = self.work.enqueue(&self.store, actor, task, None, repeats);
        self.count_queued(is_queued.into())
    }

    #[inline(never)]
    fn apply_passed(&mut self, unit: Slot, given: Application) -> Flow {
        let values = smallvec::SmallVec::<[i64; 4]>::from_slice(&self.work.passed);
        self.work.passed.clear();
        self.apply(unit, &Application { values: &values, ..given })
    }
}

/// A value of any type, as a routine gives it.
fn giving(value: i64) -> i64 {
    if value == math::NO_PLACE { NO_PLACE_GIVEN } else { value }
}
