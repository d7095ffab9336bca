//! What a unit is made of, beside its cells in the columns.

use crate::format::{Lasts, Relation, TimeUnit};
use crate::link::{Hooks, Program};
pub(crate) use crate::types::Slot;
use crate::{Duration, math, wire::records};

/// The slot of `none`: gone, with every cell 0, so that reading its fields needs no test.
pub(crate) const NONE: Slot = 0;

/// The tick at which what is never due is.
pub(crate) const NEVER: i64 = i64::MAX;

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
}

impl Relation {
    /// Whether it holds between units of these sides.
    #[inline]
    pub(crate) fn holds(self, a: Slot, b: Slot) -> bool {
        self.between(i64::from(a), b.into()) != 0
    }
}

records! {
    /// When a status or a cooldown is over.
    pub(crate) enum Timer {
        0 => Never,
        /// When the clock reaches this.
        1 => AtTick(i64),
        /// After this many of its unit's turns have ended.
        2 => InTurns(i64),
    }

    /// A status on a unit.
    #[derive(Copy)]
    pub(crate) struct Held {
        pub status: u16,
        pub stacks: u32,
        pub power: i64,
        /// A handle's bits, or 0.
        pub source: u64,
        pub ends: Timer,
        /// The tick from which its `every` blocks count.
        pub since: i64,
    }

    /// An ability's cooldown on a unit. One whose tick has passed may stay in the list.
    #[derive(Copy)]
    pub(crate) struct Cooldown {
        pub ability: u16,
        pub ends: Timer,
    }
}

impl Timer {
    /// When something that lasts `amount` from `clock` is over; `None` if that is no time at all.
    pub fn after(program: &Program, clock: i64, amount: i64, unit: TimeUnit) -> Option<Self> {
        let count = math::count_up(amount, if unit == TimeUnit::Seconds { program.catalog.rate } else { 1 });
        (count > 0).then_some(if unit == TimeUnit::Turns { Self::InTurns(count) } else { Self::AtTick(clock + count) })
    }

    pub fn lasting(lasts: Lasts, clock: i64) -> Self {
        match lasts {
            Lasts::Ticks(ticks) => Self::AtTick(clock + ticks),
            Lasts::Turns(turns) => Self::InTurns(turns),
            Lasts::Forever | Lasts::UntilTurnStart => Self::Never,
        }
    }

    /// How long is left at `clock`, if it ever ends.
    pub fn left(self, clock: i64) -> Option<Duration> {
        match self {
            Self::Never => None,
            Self::AtTick(tick) => Some(Duration::Ticks((tick - clock).max(0) as u64)),
            Self::InTurns(turns) => Some(Duration::Turns(turns.max(0) as u64)),
        }
    }

    pub fn is_over(self, clock: i64) -> bool {
        match self {
            Self::Never => false,
            Self::AtTick(tick) => tick <= clock,
            Self::InTurns(turns) => turns <= 0,
        }
    }
}

/// A unit's list, in declaration order. Most are short, and then cost no allocation and no second cache miss.
pub(crate) type Short<T> = smallvec::SmallVec<[T; 2]>;

/// The lists that only some units need.
#[derive(Debug, Default)]
pub(crate) struct Extras {
    pub statuses: Short<Held>,
    pub cooldowns: Short<Cooldown>,
    /// The tick from which its archetype's `every` blocks count.
    pub born: i64,
    /// The tick at which the unit is next looked at, or 0 for never. It may be too early, but is never late.
    pub wake: i64,
}

impl Clone for Extras {
    fn clone(&self) -> Self {
        Self { statuses: self.statuses.clone(), cooldowns: self.cooldowns.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        self.statuses.clone_from(&other.statuses);
        self.cooldowns.clone_from(&other.cooldowns);
        (self.born, self.wake) = (other.born, other.wake);
    }
}

/// Where the item with this key is in a sorted list, or would go.
#[inline(always)]
pub(crate) fn position_in<T>(list: &[T], key_of: fn(&T) -> u16, key: u16) -> usize {
    if list.len() > 8 {
        return list.partition_point(|own| key_of(own) < key);
    }
    list.iter().position(|own| key_of(own) >= key).unwrap_or(list.len())
}

/// Sets or removes the item of a sorted list that has this key, and gives the one that was there.
pub(crate) fn put_sorted<T: Copy>(list: &mut Short<T>, key_of: fn(&T) -> u16, key: u16, item: Option<T>) -> Option<T> {
    let at = position_in(list, key_of, key);
    let old = list.get(at).filter(|own| key_of(own) == key).copied();
    match (old, item) {
        (Some(_), Some(item)) => list[at] = item,
        (None, Some(item)) => list.insert(at, item),
        (Some(_), None) => drop(list.remove(at)),
        (None, None) => {}
    }
    old
}
