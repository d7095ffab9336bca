//! What a unit is made of, beside its cells in the columns.

pub(crate) use super::{sorted::*, timer::*};
use crate::format::{Lasts, Relation};
use crate::link::{Hooks, Program, RuleSet};

use crate::math;
pub(crate) use crate::types::Slot;

/// The slot of `none`: gone, with every cell 0, so that reading its fields needs no test.
pub(crate) const NONE: Slot = 0;

/// The slots from this one on are those of things, which are stored apart. It is itself always empty.
pub const FIRST_THING: Slot = 1 << 30;

pub(crate) fn is_thing(unit: Slot) -> bool {
    unit >= FIRST_THING
}

/// Whether a slot has a unit, and whether that lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[allow(missing_docs, reason = "these are the words of the language")]
pub enum Life {
    Gone,
    Alive,
    Dead,
}

/// What every order reads about its actor and its target, together in half a cache line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(32))]
pub(crate) struct Header {
    pub place: i64,
    /// See [`draws`](crate::draws).
    pub stream: u64,
    pub side: Slot,
    /// Tells the units that have had this slot apart.
    pub generation: u32,
    /// The kinds of rule in its archetype and its statuses.
    pub hooks: Hooks,
    pub archetype: u16,
    pub life: Life,
    /// Whether any unit may have it as its side, so that unmaking it has to look for them.
    pub was_side: bool,
}

impl Header {
    pub const GONE: Self = Self {
        place: math::NO_PLACE,
        stream: 0,
        side: NONE,
        generation: 0,
        life: Life::Gone,
        was_side: false,
        archetype: 0,
        hooks: Hooks(0),
    };

    pub fn is_alive(&self) -> bool {
        self.life == Life::Alive
    }

    /// Whether it is alive and watches others.
    pub fn watches(&self) -> bool {
        self.hooks.any(Hooks::WATCHES) && self.is_alive()
    }

    /// Whether it is alive and has an aura among its rules.
    pub fn has_auras(&self) -> bool {
        self.hooks.any(Hooks::AURAS) && self.is_alive()
    }
}

impl Relation {
    /// Whether it holds between units of these sides.
    #[inline]
    pub(crate) fn holds(self, a: Slot, b: Slot) -> bool {
        self.between(i64::from(a), b.into()) != 0
    }
}

/// One of a unit's copies of a status. They sort in rule order, since a new one's number is past the others'.
///
/// The rules that a thing lends are a copy too, with the thing's slot as its number. Those go by their [ranks](Held::rank).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CopyId {
    pub status: u16,
    pub number: u32,
}

impl CopyId {
    /// The thing that lends it, if one does.
    pub fn thing(self) -> Option<Slot> {
        is_thing(self.number).then_some(self.number)
    }

    /// In 48 bits.
    pub fn to_bits(self) -> u64 {
        u64::from(self.status) << 32 | u64::from(self.number)
    }

    pub fn from_bits(bits: u64) -> Self {
        Self { status: (bits >> 32) as u16, number: bits as u32 }
    }
}

impl std::hash::Hash for CopyId {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.to_bits());
    }
}

/// How far a copy that lasts until a turn's end has got. Any other stays at `Start`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    Start,
    End,
    Over,
}

impl Wait {
    /// Of a copy that has just been applied.
    pub fn first(lasts: Lasts) -> Self {
        if matches!(lasts, Lasts::UntilTurnEnd | Lasts::UntilSourceTurnEnd) { Self::End } else { Self::Start }
    }
}

/// A copy of a status on a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Held {
    pub status: u16,
    pub number: u32,
    /// Whether a higher copy keeps it out of force.
    pub is_idle: bool,
    pub wait: Wait,
    pub stacks: u32,
    pub power: i64,
    /// A handle's bits, or 0.
    pub source: u64,
    pub ends: Timer,
    /// The tick from which its `every` blocks count.
    pub since: i64,
}

impl Held {
    pub fn id(&self) -> CopyId {
        CopyId { status: self.status, number: self.number }
    }

    pub fn is_lent(&self) -> bool {
        is_thing(self.number)
    }

    /// A lent copy keeps its own in its stacks and its power, which no rule reads.
    pub fn rank(&self) -> Rank {
        if self.is_lent() { Rank(self.stacks, self.power) } else { Rank::of_status(self.id()) }
    }

    /// The rules that it gives its unit.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn rules<'p>(&self, program: &'p Program) -> &'p RuleSet {
        if self.is_idle { &program.no_rules } else { &program.status_rules[usize::from(self.status)] }
    }
}

/// A place in a unit's rule order. The default is its archetype's, and then come each zone's things, and each status's copies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Rank(pub u32, pub i64);

impl Rank {
    const FIRST_STATUS: u32 = 1 << 16;

    pub fn of_status(copy: CopyId) -> Self {
        Self(Self::FIRST_STATUS + u32::from(copy.status), copy.number.into())
    }

    /// The copy, if it is a status's.
    pub fn status(self) -> Option<CopyId> {
        Some(CopyId { status: self.0.checked_sub(Self::FIRST_STATUS)? as u16, number: self.1 as u32 })
    }
}

/// The copy at a position in rule order. The lent ones come first in that, but last in the list, so that a status can be
/// searched for as if there were none.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(crate) fn in_rule_order(held: &[Held], hooks: Hooks, at: usize) -> &Held {
    if !hooks.any(Hooks::LENT) {
        return &held[at];
    }
    crate::hint::cold();
    &held[(at + held.partition_point(|own| !own.is_lent())) % held.len()]
}

/// Sets or removes one of a unit's copies, and gives the one that was there.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(crate) fn put_held(list: &mut Short<Held>, copy: CopyId, held: Option<Held>) -> Option<Held> {
    match copy.thing() {
        None => put_sorted(list, |held| held.id().to_bits(), copy.to_bits(), held),
        Some(_) => put_lent(list, copy, held),
    }
}

#[inline(never)]
fn put_lent(list: &mut Short<Held>, copy: CopyId, held: Option<Held>) -> Option<Held> {
    let old = list.iter().rposition(|own| own.id() == copy).map(|at| list.remove(at));
    if let Some(held) = held {
        list.insert(list.partition_point(|own| !own.is_lent() || own.rank() < held.rank()), held);
    }
    old
}

/// A word that a copy, or with none the unit's archetype, keeps: its values, and then two for each `every` that has a pace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct WordId(pub u64);

impl WordId {
    pub const LAST_INDEX: u16 = (1 << 15) - 1;

    pub fn new(copy: Option<CopyId>, index: u16) -> Self {
        Self(copy.map_or(0, |copy| copy.to_bits() + (1 << 32)) << 15 | u64::from(index))
    }

    /// The tick of such an `every`'s next beat, and by how many ten-thousandths of a tick that is late.
    pub fn of_pace(rules: &RuleSet, copy: Option<CopyId>, every: usize) -> [Self; 2] {
        [0, 1].map(|word| Self::new(copy, rules.values + 2 * every as u16 + word))
    }
}

/// An ability's cooldown on a unit. One whose tick has passed may stay in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cooldown {
    pub ability: u16,
    pub ends: Timer,
}

/// The lists that only some units need.
#[derive(Debug, Default)]
pub(crate) struct Extras {
    pub statuses: Short<Held>,
    pub cooldowns: Short<Cooldown>,
    /// Those that aren't 0.
    pub words: Vec<(WordId, i64)>,
    pub zones: super::Zones,
    /// The tick from which its archetype's `every` blocks count.
    pub born: i64,
    /// The tick at which the unit is next looked at, or 0 for never. It may be too early, but is never late.
    pub wake: i64,
}

impl Clone for Extras {
    fn clone(&self) -> Self {
        Self {
            statuses: self.statuses.clone(),
            cooldowns: self.cooldowns.clone(),
            words: self.words.clone(),
            zones: self.zones.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, other: &Self) {
        self.statuses.clone_from(&other.statuses);
        self.cooldowns.clone_from(&other.cooldowns);
        if !(self.words.is_empty() && other.words.is_empty()) {
            self.words.clone_from(&other.words);
        }
        self.zones.copy_from(&other.zones);
        (self.born, self.wake) = (other.born, other.wake);
    }
}

/// Sets one of a unit's words, and gives what it was.
pub(crate) fn put_word(words: &mut Vec<(WordId, i64)>, id: WordId, word: i64) -> i64 {
    match (words.binary_search_by_key(&id, |own| own.0), word) {
        (Ok(at), 0) => words.remove(at).1,
        (Ok(at), _) => std::mem::replace(&mut words[at].1, word),
        (Err(at), _) => {
            words.splice(at..at, (word != 0).then_some((id, word)));
            0
        }
    }
}
