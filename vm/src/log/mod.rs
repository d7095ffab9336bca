//! The event log. Every engine appends records of four words, which become [`Event`]s only when they are drained.

mod causes;
mod events;

use causes::{CAUSES, Causes};
use events::{detail, event};

use crate::link::{IdSet, Program, TagsId};
use crate::{
    DamageStage, Duration, Event, Logging, buffer::Stack, format::FunctionId, format::When, limits, math::Word,
};

macro_rules! kinds {
    ($($kind:ident)*) => {
        /// The kind of an [`Event`], for [`World::log_only`](crate::World::log_only).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "see `Event`")]
        pub enum EventKind { $($kind),* }

        impl Event {
            /// Its kind.
            pub fn kind(&self) -> EventKind {
                match self { $(Self::$kind { .. } => EventKind::$kind),* }
            }
        }

        impl EventKind {
            /// Every kind. Later releases may add to it.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            #[cfg_attr(not(feature = "small"), inline(always))]
            fn of(head: i64) -> Option<Self> {
                $(if head as u8 == Self::$kind as u8 { return Some(Self::$kind); })*
                None
            }
        }
    };
}

kinds! {
    Ordered Skipped Drew Entered Damaged PoolChanged Applied Removed Died Revived Made Unmade Moved TurnStarted TurnEnded
    Overran Cancelled Put Raised Lasts CooldownStarted StacksLost TriggerDropped OrderDropped DamageStopped StatusStopped Capped
    Scheduled Given Overkill Absorbed DamageChanged BaseChanged
}

/// The head of a record that stands for an event of [`Log::built`].
const BUILT: i64 = 0xff;

impl EventKind {
    /// Its bit among the kinds that are logged.
    #[doc(hidden)]
    pub const fn bit(self) -> u64 {
        1 << self as u32
    }
}

pub(crate) type Record = [i64; 4];

/// A record's parts. [`event`] says what `a` and `b` are for each kind.
#[derive(Clone, Copy)]
pub(crate) struct Entry<W> {
    /// The index of an ability, a band, a pool, a status or an archetype.
    pub id: W,
    /// One more than the index of the ability whose body is running, or 0.
    pub ability: W,
    pub tags: TagsId,
    /// A handle.
    pub unit: W,
    pub a: W,
    pub b: W,
}

impl<W: Word> Entry<W> {
    pub fn new(id: u16, unit: W, a: impl Into<W>, b: impl Into<W>) -> Self {
        Self { id: i64::from(id).into(), ability: 0.into(), tags: TagsId::NONE, unit, a: a.into(), b: b.into() }
    }

    /// A rule of `holder` has changed an amount of damage. `copy` is the index of its status or lending, if it has one.
    pub fn rewritten((when, rule): (When, FunctionId), copy: Option<u16>, holder: W, [from, to]: [W; 2]) -> Self {
        let stage = match when {
            When::Outgoing => DamageStage::Outgoing,
            When::Incoming => DamageStage::Incoming,
            _ => DamageStage::Before,
        };
        let id = copy.map_or(0, |index| index + 1);
        Self { ability: (stage as i64).into(), tags: TagsId(rule), ..Self::new(id, holder, from, to) }
    }

    /// The first word has 8 bits of kind, 16 of id, 17 of ability and 23 of tags, which no bundle has room to fill.
    pub fn pack(self, kind: EventKind) -> [W; 4] {
        let fixed = self.ability.shift_left(24).or(kind as i64 | i64::from(self.tags.0) << 41);
        [self.id.shift_left(8).or(fixed), self.unit, self.a, self.b]
    }
}

impl Entry<i64> {
    /// An entry that tells how long is `left`; 0 ticks stands for no count.
    pub fn lasting(id: u16, unit: i64, left: Option<Duration>) -> Self {
        match left {
            Some(Duration::Turns(turns)) => Self::new(id, unit, turns as i64, 1),
            Some(Duration::Ticks(ticks)) => Self::new(id, unit, ticks as i64, 0),
            None => Self::new(id, unit, 0, 0),
        }
    }

    /// The same for an `after` block.
    pub fn scheduled(function: u32, holder: i64, left: Option<Duration>) -> Self {
        let entry = Self::lasting(0, holder, left);
        Self { b: entry.b | i64::from(function) << 1, ..entry }
    }
}

fn tags_of(head: i64) -> usize {
    (head as u64 >> 41) as usize
}

const BEFORE_DETAILS: u64 = EventKind::Lasts.bit() - 1;
/// No level has the later kinds.
const DETAILS: u64 = EventKind::Given.bit() - 1;

fn detail_kind(head: i64) -> Option<EventKind> {
    EventKind::of(head).filter(|kind| kind.bit() > BEFORE_DETAILS)
}

#[derive(Default)]
pub(crate) struct Log {
    /// A bit for each kind that is written, and one for their causes.
    pub kinds: u64,
    /// Whether any record may be a detail.
    has_details: bool,
    pub records: Stack<Record>,
    /// Events that had to be built early, since what their records referred to was about to go.
    built: Vec<Event>,
    /// Those of the last drain.
    drained: Vec<Event>,
    causes: Causes,
}

impl Log {
    pub fn set_level(&mut self, logging: Logging) {
        self.set_mask(match logging {
            Logging::Off => 0,
            Logging::Events => BEFORE_DETAILS & !EventKind::Drew.bit(),
            Logging::EventsAndDraws => BEFORE_DETAILS,
            Logging::Details => DETAILS,
        });
    }

    pub fn set_mask(&mut self, kinds: u64) {
        self.set_kinds(kinds | self.kinds & CAUSES);
    }

    pub fn set_kinds(&mut self, kinds: u64) {
        (self.kinds, self.has_details) = (kinds, self.has_details || kinds > BEFORE_DETAILS);
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn push_if(&mut self, is_wanted: bool, record: Record) {
        self.records.push_if(is_wanted, record, Self::make_room);
    }

    /// Appends an event that has some `values`, too many for a record.
    pub fn push_built(&mut self, event: Event, unit: crate::UnitId, values: usize) {
        if self.records.len() < limits::EVENTS && self.built.len() * values < 4 * limits::EVENTS {
            self.push_if(true, [BUILT, unit.to_bits() as i64, self.built.len() as i64, event.kind() as i64]);
            self.built.push(event);
        }
    }

    /// Drops what has been logged since there were this many records.
    pub fn undo(&mut self, length: usize) {
        let built = self.records.iter().skip(length).filter(|record| record[0] == BUILT);
        self.built.truncate(built.map(|record| record[2] as usize).min().unwrap_or(usize::MAX));
        self.records.truncate(length);
    }

    /// A full log has one more place, in which each later record overwrites the last.
    #[cold]
    pub fn make_room(records: &mut Stack<Record>) {
        records.truncate(limits::EVENTS);
        records.set_capacity((2 * records.capacity()).clamp(64, limits::EVENTS + 1));
    }

    pub fn clear(&mut self) {
        self.records.truncate(0);
        self.built.clear();
        self.causes.forget();
    }

    /// Builds the events since `start` now: all of them, or with `own_tags` those that have one of these sets.
    pub fn build(&mut self, program: &Program, start: usize, own_tags: Option<&[IdSet]>) {
        let is_wanted = |head| own_tags.is_none() || tags_of(head) >= program.tag_sets.len();
        self.build_those(program, start, own_tags.unwrap_or_default(), is_wanted);
    }

    /// The events since there were `start` records, which stay in the log.
    pub fn since(&mut self, program: &Program, start: usize) -> Vec<Event> {
        self.build(program, start, None);
        self.records
            .iter()
            .take(limits::EVENTS)
            .skip(start)
            .map(|record| self.built[record[2] as usize].clone())
            .collect()
    }

    fn build_those(&mut self, program: &Program, start: usize, own_tags: &[IdSet], is_wanted: impl Fn(i64) -> bool) {
        for record in self.records.iter_mut().take(limits::EVENTS).skip(start) {
            if record[0] != BUILT && is_wanted(record[0]) {
                self.built.push(match detail_kind(record[0]) {
                    Some(kind) => detail(kind, *record, program, own_tags),
                    None => event(*record, program, own_tags, &[]),
                });
                *record = [BUILT, 0, self.built.len() as i64 - 1, 0];
            }
        }
    }

    #[inline]
    pub fn drain<'a>(&'a mut self, program: &'a Program) -> impl ExactSizeIterator<Item = Event> + 'a {
        if self.has_details {
            self.causes.forget();
            self.build_those(program, 0, &[], |head| detail_kind(head).is_some());
            self.has_details = self.kinds > BEFORE_DETAILS;
        }
        if !self.built.is_empty() {
            self.drained = std::mem::take(&mut self.built);
        }
        self.records.truncate(limits::EVENTS);
        let built = &self.drained[..];
        self.records.drain().iter().map(move |&record| event(record, program, &[], built))
    }
}
