//! What the interpreter needs from storage. The world is one store; a forecast's overlay on it is another.

use arrayvec::ArrayVec;

use super::reaches::Reach;
use super::unit::{Cooldown, CopyId, Header, Held, Life, NONE, Slot, Timer, WordId, position_in};
use super::unit::{FIRST_THING, in_rule_order, is_thing};
use super::waiting::{Awaited, Waiting};
use super::{Area, LOOSE, Splice, Zones};
use super::{index::Nearest, journal::Journal, selection::Selection};
use crate::format::Metric;
use crate::link::{Column, Hooks, IdSet, LinkAt, Program, RuleSet};
use crate::{
    Number, Point, UnitId, Value, format::Location, format::Relation, format::Type, format::When, math::NO_PLACE,
};

/// Marks a handful whose dice are among [`Store::kept_dice`].
pub(crate) const KEPT_HANDFUL: i64 = 1 << 44;

/// An event that others may watch, as far as it is known.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a> {
    pub when: When,
    pub tags: Option<&'a IdSet>,
    pub subject: Option<&'a Header>,
}

type Rules<'p, 's> = (&'p RuleSet, Option<&'s Held>);

/// Plain storage that knows no rules. The provided methods are the reads that the language defines on it.
pub(crate) trait Store {
    /// The dice of the handfuls that a play's variables hold.
    fn kept_dice(&self) -> &[i64];
    /// What timers are measured against.
    fn clock(&self) -> i64;
    /// The ticks since the world began.
    fn age(&self) -> i64;
    /// One more than the highest slot.
    fn slot_count(&self) -> Slot;
    /// One more than the highest slot of a thing.
    fn things_end(&self) -> Slot;
    /// How many units there are, with the things and those that this root has unmade.
    fn unit_count(&self) -> usize;
    /// A header, for reading only what a forecast never hides: its generation, and whether it is gone.
    fn peek(&self, unit: Slot) -> &Header;
    /// Its place in unit order.
    fn serial(&self, unit: Slot) -> u64;
    fn cell(&self, unit: Slot, column: Column) -> i64;
    fn statuses(&self, unit: Slot) -> &[Held];
    fn cooldowns(&self, unit: Slot) -> &[Cooldown];
    fn words(&self, unit: Slot) -> &[(WordId, i64)];
    fn zones(&self, unit: Slot) -> &Zones;
    /// Visits at least the things in an area, each once, and gives the work of looking.
    fn visit_things(&self, area: Area, visit: impl FnMut(Slot)) -> i64;
    /// The first waiting block from this place in their order on.
    fn waiting_from(&self, from: Awaited) -> Option<(Awaited, &Waiting)>;
    /// Visits at least the units that hold a copy which [depends](crate::link::Indexing::depends_on_source) on this source,
    /// some perhaps twice.
    fn visit_dependents(&self, source: Slot, visit: impl FnMut(Slot));
    /// Visits at least the units whose auras may pick a unit.
    fn visit_sources(&self, metric: Metric, unit: &Header, visit: impl FnMut(Slot)) -> i64;
    /// Visits at least the units whose auras look further.
    fn visit_far_sources(&self, visit: impl FnMut(Slot));
    /// Visits the other sources whose auras read any unit at this place.
    fn visit_onlookers(&self, place: i64, visit: impl FnMut(Slot)) -> i64;
    /// Whether a unit may have had a [reach](Self::set_reach) at the last update of auras.
    fn may_have_reach(&self, unit: Slot) -> bool;
    /// When it was made, if its archetype has an `every`.
    fn born(&self, unit: Slot) -> i64;
    /// The world's answer about two units that aren't gone.
    fn fact(&self, fact: u16, a: Slot, b: Slot) -> i64;
    /// The same, where either may be a place or gone.
    fn fact_at(&self, fact: u16, parties: [Party; 2]) -> i64;
    /// Visits at least the selected units that a query would list, each once.
    /// Like the other searches, it gives the [work](crate::link::cost) of looking.
    fn visit_units(&self, selection: Selection, visit: impl FnMut(Slot)) -> i64;
    /// Visits at least the units whose side this is, living or dead.
    fn visit_members(&self, side: Slot, visit: impl FnMut(Slot));
    /// Visits at least the units that watch for such an event, some perhaps twice.
    fn visit_watchers(&self, sighting: Sighting<'_>, visit: impl FnMut(Slot)) -> i64;
    /// Sees to it that queries find a unit just if it has something in its life pool, after that has changed.
    fn note_life(&mut self, unit: Slot);
    /// Hears of a bulky unit's bulk, which with many copies can be more than the catalog shows.
    fn note_bulk(&mut self, _bulk: u32) {}

    fn set_header(&mut self, unit: Slot, header: Header);
    fn set_cell(&mut self, unit: Slot, column: Column, value: i64);
    fn set_status(&mut self, unit: Slot, copy: CopyId, held: Option<Held>);
    fn set_word(&mut self, unit: Slot, id: WordId, word: i64);
    fn set_waiting(&mut self, awaited: Awaited, block: Option<Waiting>);
    /// An `order` past that of every waiting block.
    fn next_order(&mut self) -> u64;
    /// `None` is for a unit that has no aura among its rules, or isn't alive.
    fn set_reach(&mut self, source: Slot, reach: Option<Reach>);
    fn set_cooldown(&mut self, unit: Slot, ability: u16, ends: Option<Timer>);
    /// Gives a slot, still gone and empty, that is last in unit order; `None` if there is no room.
    fn create(&mut self, keeps_time: bool) -> Option<Slot>;
    /// The same for a thing.
    fn create_thing(&mut self, keeps_time: bool) -> Option<Slot>;
    fn splice(&mut self, unit: Slot, splice: Splice);

    /// Replaces the copy at this position, of a status that doesn't depend on its source.
    fn renew_status(&mut self, unit: Slot, _position: usize, held: Held) {
        self.set_status(unit, held.id(), Some(held));
    }
    /// The unit is gone and empty, so its slot may be used again after this root.
    fn release(&mut self, _unit: Slot) {}
    /// Something of the unit falls due at `tick`.
    fn wake_at(&mut self, _unit: Slot, _tick: i64) {}
    /// Something of the unit may be due in the tick that is under way.
    fn wake_now(&mut self, _unit: Slot) {}
    /// A value was too large to store.
    fn note_capped(&mut self, line: Option<Location>, limit: i64);
    /// A living unit has gone from one place to another. Marks dirty at least the units for which that may change what an aura gives,
    /// of those that don't look further, and gives the work of finding them.
    fn follow_step(&mut self, _metric: Metric, unit: Slot, _from: i64, mut mark_dirty: impl FnMut(Slot)) -> i64 {
        mark_dirty(unit);
        0
    }
    /// A query is coming.
    fn expect_query(&mut self, _has_area: bool) {}
    /// Whether a block that the order schedules is to remember that.
    fn marks_ordered(&self) -> bool {
        false
    }
    /// Sets a bit that no rule reads.
    fn mark(&mut self, _unit: Slot, _column: Column, _bit: i64) {}

    /// A bit for each living unit that is so related to those of a side, if that is at hand and in unit order.
    fn related(&self, _: Relation, _side: Slot) -> Option<u64> {
        None
    }
    /// How many units a query with no `within` lists, if that and the nearest can be told without visiting them.
    fn count(&mut self, relation: Relation, side: Slot) -> Option<usize>;
    /// Finds the `wanted` nearest of the units that it has [counted](Self::count).
    fn find_nearest(&mut self, of: (Relation, Slot), around: i64, wanted: usize, to: &mut Nearest) -> i64;
    /// Puts distinct units in unit order.
    fn sort(&self, units: &mut [Slot]) {
        sort_by_serial(self, units);
    }
    /// The events that some unit may be watching others for.
    fn watched(&self, program: &Program) -> Hooks {
        program.watched
    }
    /// What the root has overwritten, if that is kept.
    fn journal(&mut self) -> Option<&mut Journal> {
        None
    }

    /// A unit's handle is being made, or else resolved. A forecast can then no longer take another for it.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn note_handle(&self, _unit: Slot, _is_made: bool) {}

    fn header(&self, unit: Slot) -> &Header {
        self.peek(unit)
    }

    /// The handle of the unit that has or last had the slot.
    fn handle(&self, unit: Slot) -> Option<UnitId> {
        self.note_handle(unit, true);
        UnitId::new(unit, self.peek(unit).generation)
    }

    /// A stored answer that it lays over the world's.
    fn own_answer(&self, _fact: u16, _pair: (u64, u64)) -> Option<i64> {
        None
    }

    /// As `handle`, but `None` for a unit that is gone.
    fn present_handle(&self, unit: Slot) -> Option<UnitId> {
        self.handle(self.or_none(unit))
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn has_slot(&self, unit: Slot) -> bool {
        unit < self.slot_count() || (FIRST_THING..self.things_end()).contains(&unit)
    }

    /// A thing's owner, and which of its lists holds it.
    fn home(&self, program: &Program, thing: Slot) -> (Slot, u16) {
        let [owner, list] = program.layout.thing_columns();
        if is_thing(thing) { (self.cell(thing, owner) as Slot, self.cell(thing, list) as u16) } else { (NONE, LOOSE) }
    }

    /// The slot that a handle's bits name, or `NONE` if they are stale.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn resolve(&self, bits: u64) -> Slot {
        let unit = self.resolve_briefly(bits);
        // That it is gone tells of it too.
        self.note_handle(if unit == NONE && self.has_slot(bits as Slot) { bits as Slot } else { unit }, false);
        unit
    }

    /// The same for a handle that lasts no longer than a root.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn resolve_briefly(&self, bits: u64) -> Slot {
        let (unit, generation) = (bits as Slot, (bits >> 32) as u32);
        if self.has_slot(unit) && self.peek(unit).generation == generation && self.is_present(unit) {
            unit
        } else {
            NONE
        }
    }

    /// Whether it isn't gone.
    fn is_present(&self, unit: Slot) -> bool {
        self.peek(unit).life != Life::Gone
    }

    fn or_none(&self, unit: Slot) -> Slot {
        if self.is_present(unit) { unit } else { NONE }
    }

    fn is_alive(&self, unit: Slot) -> bool {
        self.header(unit).is_alive()
    }

    /// Whether there is anything in its life pool.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn has_life(&self, unit: Slot, life: Column) -> bool {
        self.cell(unit, life) > 0
    }

    /// What its life pool holds, for a hit of this amount. If that leaves any, it may be less than the truth.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn life_to_drain(&self, unit: Slot, life: Column, _amount: i64) -> i64 {
        self.cell(unit, life)
    }

    /// Hears that what comes next depends on which unit this is, or with `Slot::MAX` any.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn note_identity(&self, _unit: Slot) {}

    /// Its statuses, without a look at its lists in the usual case that it has none.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn held(&self, unit: Slot) -> &[Held] {
        if self.header(unit).hooks.any(Hooks::STATUSES) { self.statuses(unit) } else { &[] }
    }

    /// Its copies of a status, from the oldest.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn copies(&self, unit: Slot, status: u16) -> &[Held] {
        let held = self.held(unit);
        let rest = &held[position_in(held, |held| held.status, status)..];
        &rest[..position_in(rest, |held| held.status, status + 1)]
    }

    /// Its copy at a position in rule order.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn held_at(&self, unit: Slot, at: usize) -> &Held {
        in_rule_order(self.statuses(unit), self.header(unit).hooks, at)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn find_copy(&self, unit: Slot, copy: CopyId) -> Option<&Held> {
        let held = self.held(unit);
        if copy.thing().is_some() {
            crate::hint::cold();
            return held.iter().rfind(|held| held.id() == copy);
        }
        held.get(position_in(held, |held| held.id().to_bits(), copy.to_bits())).filter(|held| held.id() == copy)
    }

    fn word(&self, unit: Slot, id: WordId) -> i64 {
        let words = self.words(unit);
        words.get(position_in(words, |own| own.0, id)).filter(|own| own.0 == id).map_or(0, |own| own.1)
    }

    /// A register's value in a form that outlasts the root, in which each type's default is 0.
    fn keep(&self, kind: Type, value: i64) -> i64 {
        match kind {
            Type::Number | Type::Condition | Type::Handful => value,
            Type::Unit => self.present_handle(value as Slot).map_or(0, UnitId::to_bits) as i64,
            Type::Place => value ^ NO_PLACE,
        }
    }

    /// What was [kept](Self::keep), as a register holds it.
    fn fetch(&self, kind: Type, word: i64) -> i64 {
        if kind == Type::Unit { self.resolve(word as u64).into() } else { self.keep(kind, word) }
    }

    /// A register's value, as a game sees it.
    fn to_value(&self, kind: Type, bits: i64) -> Value {
        match kind {
            Type::Number => Value::Number(Number(bits)),
            Type::Condition => Value::Condition(bits != 0),
            Type::Unit => Value::Unit(self.present_handle(bits as Slot)),
            Type::Place => Value::Place(Point::from_place(bits)),
            Type::Handful => Value::Handful(bits),
        }
    }

    /// A value as a register holds it, if it is of this type. A stale unit is `none`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn to_register(&self, kind: Type, value: Value) -> Option<i64> {
        Some(match (value, kind) {
            (Value::Number(number), Type::Number) => number.0,
            (Value::Condition(holds), Type::Condition) => holds.into(),
            (Value::Handful(bits), Type::Handful) => bits & (KEPT_HANDFUL - 1) | KEPT_HANDFUL,
            (Value::Unit(unit), Type::Unit) => unit.map_or(NONE, |unit| self.resolve(unit.to_bits())).into(),
            (Value::Place(point), Type::Place) => point.map_or(NO_PLACE, |point| point.0),
            _ => return None,
        })
    }

    /// Each of a copy's values, as a register holds it.
    fn values(&self, program: &Program, unit: Slot, copy: CopyId) -> impl Iterator<Item = i64> {
        let values = (0..).zip(&program.status(copy.status).values);
        values.map(move |(index, value)| self.fetch(value.kind, self.word(unit, WordId::new(Some(copy), index))))
    }

    /// The first block that waits for a tick, after that tick.
    fn first_timed(&self) -> Option<(i64, Awaited)> {
        let (awaited @ Awaited::Tick { tick, .. }, _) = self.waiting_from(Awaited::FIRST)? else { return None };
        Some((tick, awaited))
    }

    /// A unit's first block that waits for turns, from the one of this `order` on.
    fn waiting_for_turns(&self, holder: Slot, order: u64) -> Option<(u64, &Waiting)> {
        match self.waiting_from(Awaited::Turns { holder, order })? {
            (Awaited::Turns { holder: own, order }, block) if own == holder => Some((order, block)),
            _ => None,
        }
    }

    fn waiting(&self, awaited: Awaited) -> Option<&Waiting> {
        self.waiting_from(awaited).filter(|own| own.0 == awaited).map(|own| own.1)
    }

    /// The end of a cooldown that isn't over.
    #[inline]
    fn cooldown(&self, unit: Slot, ability: u16) -> Option<Timer> {
        let cooldowns = self.cooldowns(unit);
        let cooldown =
            cooldowns.get(position_in(cooldowns, |own| own.ability, ability)).filter(|own| own.ability == ability)?;
        (!cooldown.ends.is_over(self.clock())).then_some(cooldown.ends)
    }

    fn link(&self, program: &Program, unit: Slot, link: u16) -> Slot {
        match program.layout.links[usize::from(link)] {
            LinkAt::Side => self.header(unit).side,
            LinkAt::Column(column) => self.resolve(self.cell(unit, column) as u64),
        }
    }

    fn pool_max(&self, program: &Program, unit: Slot, pool: u16) -> i64 {
        program.pool(pool).max(|column| column.map_or_else(|| self.is_present(unit).into(), |at| self.cell(unit, at)))
    }

    /// A unit's rules, in rule order but that the lent ones come last, each with the copy that it comes from. The unit must not be gone.
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn rules<'p>(&self, program: &'p Program, unit: Slot) -> impl Iterator<Item = Rules<'p, '_>> {
        let (own, statuses) = (&program.archetype_rules[usize::from(self.header(unit).archetype)], self.held(unit));
        // A chain would be shorter, but compiles to slower loops.
        (0..statuses.len() + 1).map(move |at| match statuses.get(at.wrapping_sub(1)) {
            Some(held) => (held.rules(program), Some(held)),
            None => (own, None),
        })
    }
}

/// Up to this many units, counting who comes before each beats sorting, whose branches no CPU can predict.
pub(super) const FEW_TO_SORT: usize = 12;

#[inline(never)]
pub(super) fn sort_by_serial(store: &(impl Store + ?Sized), units: &mut [Slot]) {
    if units.len() > FEW_TO_SORT {
        // Several sides' units come as a run for each, which this sort merges.
        return units.sort_by_key(|&unit| store.serial(unit));
    }
    let keyed: ArrayVec<(u64, Slot), FEW_TO_SORT> = units.iter().map(|&unit| (store.serial(unit), unit)).collect();
    for &(serial, unit) in &keyed {
        units[keyed.iter().filter(|other| other.0 < serial).count()] = unit;
    }
}

/// One of the two that a fact is about.
#[derive(Clone, Copy)]
pub(crate) enum Party {
    Unit(Slot),
    Place(i64),
}

impl Party {
    pub(super) fn unit(self, store: &impl Store) -> Option<UnitId> {
        if let Self::Unit(unit) = self { store.handle(unit) } else { None }
    }

    pub(super) fn place(self, store: &impl Store) -> Option<Point> {
        Point::from_place(match self {
            Self::Unit(unit) => store.header(unit).place,
            Self::Place(place) => place,
        })
    }
}
