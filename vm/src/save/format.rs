//! What a save holds, as plain data.
//!
//! It holds only what can't be worked out, and each state has one form: stats' values, indexes, cooldowns that are over
//! and references to units that are gone are all left out. A reference to a unit is its slot, and 0 is `none`. Every
//! other index is into the save's own [`Names`], so a save can be read without the bundle that it was made with.

use crate::{Kind, LoadError, format::Catalog, format::envelope::Envelope, state::Phase, state::Slot, wire::records};

/// A save. It has no largest size, since every world must load again; the memory that loading takes is bounded by a
/// multiple of the size instead.
pub const SAVE: Envelope =
    Envelope { magic: *b"\x89LSV", noun: "save", version: 2, release: [0, 1, 1], largest: u64::MAX };
/// A world with no [`Additions`] is still saved in version 1, which every release opens.
const FIRST_SAVE: Envelope = Envelope { version: 1, release: [0, 1, 0], ..SAVE };

pub(super) fn seal(save: Save, additions: Additions) -> Vec<u8> {
    if additions == Additions::default() { FIRST_SAVE.seal(&save) } else { SAVE.seal(&(save, additions)) }
}

pub(super) fn open(bytes: &[u8]) -> Result<(Save, Additions), LoadError> {
    if FIRST_SAVE.is_version_of(bytes) { Ok((FIRST_SAVE.open(bytes)?, Additions::default())) } else { SAVE.open(bytes) }
}

records! {
    pub(super) struct Save {
        pub names: Names,
        pub contents: Contents,
    }

    /// What follows that in version 2.
    #[derive(Default)]
    pub(super) struct Additions {
        /// If the game has set one.
        pub work_limit: Option<u64>,
        /// How far the tick has got, if one is under way. Only then may a status have 0 ticks left.
        pub tick: Option<Phase>,
    }

    /// The bundle's names, in declaration order.
    pub(super) struct Names {
        pub stats: Vec<String>,
        pub pools: Vec<String>,
        pub links: Vec<String>,
        pub statuses: Vec<String>,
        pub facts: Vec<String>,
        pub abilities: Vec<String>,
        pub archetypes: Vec<String>,
    }

    pub(super) struct Contents {
        /// Ticks a second.
        pub rate: u32,
        pub clock: i64,
        pub seed: u64,
        /// The stream of the changes that the game makes itself.
        pub stream: u64,
        pub last_serial: u64,
        pub first_generation: u32,
        pub step_limit: u64,
        pub unit_limit: u32,
        /// For each slot from 1.
        pub generations: Vec<u32>,
        /// The slots that hold no unit; the last is used first.
        pub free: Vec<Slot>,
        /// By slot.
        pub units: Vec<Unit>,
        /// For each stat and each slot from 1, the base if it is no longer the archetype's.
        pub bases: Vec<Vec<Option<i64>>>,
        /// For each pool and each slot from 1.
        pub pools: Vec<Vec<i64>>,
        /// For each link and each slot from 1.
        pub links: Vec<Vec<Slot>>,
        /// By unit, then status. In version 1 a unit has each status once; a row has its own source, power and time so
        /// that a later version can allow one for each source.
        pub statuses: Vec<Status>,
        /// By unit, then ability.
        pub cooldowns: Vec<Cooldown>,
        /// For each fact.
        pub facts: Vec<Fact>,
    }

    pub(super) struct Unit {
        pub slot: Slot,
        /// Its place in unit order, from 1.
        pub serial: u64,
        pub stream: u64,
        pub archetype: u16,
        pub is_dead: bool,
        pub place: Option<(i64, i64)>,
        /// The ticks since it was made, if its archetype has an `every`.
        pub age: Option<i64>,
    }

    /// The time that is left, at least 1.
    pub(super) enum Left {
        0 => Ticks(i64),
        1 => Turns(i64),
    }

    pub(super) struct Status {
        pub unit: Slot,
        pub status: u16,
        pub source: Slot,
        pub stacks: u32,
        pub power: i64,
        pub left: Option<Left>,
        /// The ticks that its `every` blocks have counted, if it has any.
        pub age: Option<i64>,
    }

    pub(super) struct Cooldown {
        pub unit: Slot,
        pub ability: u16,
        pub left: Left,
    }

    pub(super) struct Fact {
        /// The answer for `any any`.
        pub usual: i64,
        /// By pair, where 0 is `any`.
        pub pairs: Vec<((Slot, Slot), i64)>,
    }
}

impl Names {
    pub fn of(catalog: &Catalog) -> Self {
        Self {
            stats: catalog.stats.iter().map(|stat| stat.name.clone()).collect(),
            pools: catalog.pools.iter().map(|pool| pool.name.clone()).collect(),
            links: catalog.links.clone(),
            statuses: catalog.statuses.iter().map(|status| status.name.clone()).collect(),
            facts: catalog.facts.clone(),
            abilities: catalog.abilities.iter().map(|ability| ability.name.clone()).collect(),
            archetypes: catalog.archetypes.iter().map(|archetype| archetype.name.clone()).collect(),
        }
    }

    pub fn by_kind(&self) -> [(Kind, &[String]); 7] {
        [
            (Kind::Stat, &self.stats),
            (Kind::Pool, &self.pools),
            (Kind::Link, &self.links),
            (Kind::Status, &self.statuses),
            (Kind::Fact, &self.facts),
            (Kind::Ability, &self.abilities),
            (Kind::Archetype, &self.archetypes),
        ]
    }
}

impl Contents {
    pub fn statuses_of(&self, unit: Slot) -> &[Status] {
        rows_of(&self.statuses, |row| row.unit, unit)
    }

    pub fn cooldowns_of(&self, unit: Slot) -> &[Cooldown] {
        rows_of(&self.cooldowns, |row| row.unit, unit)
    }
}

/// The rows of one unit, in a list that is sorted by unit.
fn rows_of<T>(rows: &[T], unit_of: fn(&T) -> Slot, unit: Slot) -> &[T] {
    let rest = &rows[rows.partition_point(|row| unit_of(row) < unit)..];
    &rest[..rest.iter().take_while(|row| unit_of(row) == unit).count()]
}
