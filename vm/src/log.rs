//! The event log. Every engine appends records of four words, which become [`Event`]s only when they are drained.

use crate::link::{IdSet, Program, TagsId};
use crate::{DropReason, Duration, RuleId, SourceLine, StopReason, math, types::Verdict};
use crate::{Event, Logging, Number, Outcome, Point, Tags, Target, UnitId, buffer::Stack, limits, math::Word};

macro_rules! kinds {
    ($($kind:ident)*) => {
        /// The kind of a record: that of its event.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "see `Event`")]
        pub enum EventKind { $($kind),* }

        impl EventKind {
            #[inline(always)]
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
    Scheduled Given Overkill
}

/// The head of a record that stands for an event of [`Log::built`].
const BUILT: i64 = 0xff;

impl EventKind {
    /// Its bit among the kinds that are logged.
    pub const fn bit(self) -> u32 {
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

const BEFORE_DETAILS: u32 = EventKind::Lasts.bit() - 1;
/// No level has the later kinds.
const DETAILS: u32 = EventKind::Given.bit() - 1;

fn detail_kind(head: i64) -> Option<EventKind> {
    EventKind::of(head).filter(|kind| kind.bit() > BEFORE_DETAILS)
}

#[derive(Default)]
pub(crate) struct Log {
    /// A bit for each kind that is written.
    pub kinds: u32,
    /// Whether any record may be a detail.
    has_details: bool,
    pub records: Stack<Record>,
    /// Events that had to be built early, since what their records referred to was about to go.
    built: Vec<Event>,
    /// Those of the last drain.
    drained: Vec<Event>,
}

impl Log {
    pub fn set_level(&mut self, logging: Logging) {
        self.set_kinds(match logging {
            Logging::Off => 0,
            Logging::Events => BEFORE_DETAILS & !EventKind::Drew.bit(),
            Logging::EventsAndDraws => BEFORE_DETAILS,
            Logging::Details => DETAILS,
        });
    }

    pub fn set_kinds(&mut self, kinds: u32) {
        (self.kinds, self.has_details) = (kinds, self.has_details || kinds > BEFORE_DETAILS);
    }

    #[inline(always)]
    pub fn push_if(&mut self, is_wanted: bool, record: Record) {
        self.records.push_if(is_wanted, record, Self::make_room);
    }

    /// Appends an event that has some `values`, too many for a record.
    pub fn push_built(&mut self, event: Event, values: usize) {
        if self.records.len() < limits::EVENTS && self.built.len() * values < 4 * limits::EVENTS {
            self.built.push(event);
            self.push_if(true, [BUILT, 0, self.built.len() as i64 - 1, 0]);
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

#[inline(always)]
fn ability_of(head: i64, program: &Program) -> Option<crate::AbilityId> {
    ((head >> 24) as u32 & 0x1_ffff).checked_sub(1).map(|index| program.id(index as u16))
}

#[inline(always)]
fn tags(head: i64, program: &Program, own_tags: &[IdSet]) -> Tags {
    Tags { stamp: program.stamp.into(), set: program.tags(TagsId(tags_of(head) as u32), own_tags).clone() }
}

#[inline(always)]
fn event([head, unit, a, b]: Record, program: &Program, own_tags: &[IdSet], built: &[Event]) -> Event {
    let (id, handle) = ((head >> 8) as u16, |bits: i64| UnitId::from_bits(bits as u64));
    let ability = || ability_of(head, program);
    let (maybe, highest) = (handle(unit), unit as u64);
    let unit = || maybe.expect("a record of this kind names a unit");
    let Some(kind) = EventKind::of(head) else { return built[a as usize].clone() };
    match kind {
        EventKind::Ordered => {
            let target = handle(a).map(Target::Unit).or(Point::from_place(b).map(Target::Point)).unwrap_or_default();
            Event::Ordered { actor: unit(), ability: program.id(id), target }
        }
        EventKind::Skipped => {
            let refusal = Outcome::new(program.stamp, Verdict(a as u32)).refusal().expect("only a refusal is skipped");
            Event::Skipped { actor: unit(), ability: program.id(id), refusal }
        }
        EventKind::Drew => Event::Drew { value: a as u64, lowest: b as u64, highest },
        EventKind::Entered => Event::Entered { holder: maybe, band: program.id(id), ability: ability() },
        EventKind::Damaged => Event::Damaged {
            victim: unit(),
            dealer: handle(a),
            amount: Number(b),
            tags: tags(head, program, own_tags),
            ability: ability(),
        },
        EventKind::PoolChanged => {
            Event::PoolChanged { unit: unit(), pool: program.id(id), from: Number(a), to: Number(b) }
        }
        EventKind::Applied => {
            Event::Applied { unit: unit(), status: program.id(id), source: handle(a), stacks: b as u32 }
        }
        EventKind::Removed => Event::Removed { unit: unit(), status: program.id(id), source: handle(a) },
        EventKind::Died => Event::Died { unit: unit(), killer: handle(a), ability: ability() },
        EventKind::Revived => Event::Revived { unit: unit() },
        EventKind::Made => Event::Made { unit: unit(), archetype: program.id(id), maker: handle(a) },
        EventKind::Unmade => Event::Unmade { unit: unit() },
        EventKind::Moved => Event::Moved { unit: unit(), to: Point::from_place(a) },
        EventKind::TurnStarted => Event::TurnStarted { unit: unit() },
        EventKind::TurnEnded => Event::TurnEnded { unit: unit() },
        EventKind::Overran => Event::Overran { unit: unit() },
        EventKind::Cancelled => Event::Cancelled { actor: unit(), ability: program.id(id) },
        EventKind::Put => {
            let zone = |list: u16| list.checked_sub(1).map(|zone| program.id(zone));
            let (from_owner, from_zone) = (handle(b), zone((head >> 24) as u16));
            Event::Put { thing: unit(), owner: handle(a), zone: zone(id), from_owner, from_zone }
        }
        _ => unreachable!("details and declared events are built beforehand"),
    }
}

/// Apart from [`event`], since a loop over the usual events is slower for each kind that it might build.
fn detail(kind: EventKind, [head, unit, a, b]: Record, program: &Program, own_tags: &[IdSet]) -> Event {
    let (id, handle) = ((head >> 8) as u16, |bits: i64| UnitId::from_bits(bits as u64));
    let (maybe, unit) = (handle(unit), || handle(unit).expect("a record of this kind names a unit"));
    let left = || if b & 1 == 0 { Duration::Ticks(a as u64) } else { Duration::Turns(a as u64) };
    let dropped = || [DropReason::Repeats, DropReason::Died, DropReason::Gone, DropReason::StatusEnded][b as usize % 4];
    let stopped = |code: i64| [StopReason::Immune, StopReason::Cancel][code as usize % 2];
    match kind {
        EventKind::Lasts => Event::Lasts { unit: unit(), status: program.id(id), left: (a > 0).then(left) },
        EventKind::CooldownStarted => Event::CooldownStarted { unit: unit(), ability: program.id(id), left: left() },
        EventKind::Scheduled => Event::Scheduled { holder: unit(), rule: RuleId((b >> 1) as u32), left: left() },
        EventKind::StacksLost => {
            Event::StacksLost { unit: unit(), status: program.id(id), from: a as u32, to: b as u32 }
        }
        EventKind::TriggerDropped => {
            Event::TriggerDropped { holder: unit(), rule: RuleId(a as u32), reason: dropped() }
        }
        EventKind::OrderDropped => Event::OrderDropped { actor: unit(), ability: program.id(id), reason: dropped() },
        EventKind::DamageStopped => {
            let (victim, dealer, by) = (unit(), handle(a), stopped(id.into()));
            Event::DamageStopped { victim, dealer, amount: Number(b), tags: tags(head, program, own_tags), by }
        }
        EventKind::StatusStopped => {
            Event::StatusStopped { unit: unit(), status: program.id(id), source: handle(a), by: stopped(b) }
        }
        EventKind::Capped => {
            let kept = a.hold(if id == 0 { math::STORED_LIMIT } else { math::COORDINATE_LIMIT });
            let line = (b != 0).then_some(SourceLine { file: (b >> 32) as u16, number: b as u32 });
            Event::Capped { unit: maybe, wanted: Number(a), kept: Number(kept), line }
        }
        EventKind::Overkill => {
            let (tags, ability) = (tags(head, program, own_tags), ability_of(head, program));
            Event::Overkill { victim: unit(), dealer: handle(a), amount: Number(b), tags, ability }
        }
        _ => unreachable!("{kind:?} is no detail"),
    }
}
