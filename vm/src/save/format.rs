//! What a save holds, as plain data.
//!
//! It holds only what can't be worked out, and each state has one form: stats' values, indexes, cooldowns that are over
//! and references to units that are gone are all left out. A reference to a unit is its slot, and 0 is `none`. Every
//! other index is into the save's own [`Names`], so a save can be read without the bundle that it was made with.

use crate::format::{Catalog, Declaration, Parameter, envelope::Envelope};
use crate::{Kind, hashing::QuickMap, hashing::QuickSet, link::Program, state::Slot, wire::records};

/// A save. It has no largest size. The memory that loading takes is bounded by a multiple of the size instead, which hundreds of
/// computed stats on a hundred thousand things can exceed.
pub const SAVE: Envelope = Envelope { magic: *b"\x89LSV", noun: "save", largest: u64::MAX };

/// No status has this index.
pub(super) const LENT: u16 = u16::MAX;

records! {
    pub(super) struct Save {
        pub names: Names,
        pub contents: Contents,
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
        + {
            /// For each status, unless none has any.
            pub values: Vec<Vec<Parameter>>,
            pub laters: Vec<Later>,
            /// A hash of the bundle, if it has auras. With any other, they are judged anew.
            pub file_hash: Option<u64>,
            pub zones: Vec<String>,
        }
    }

    /// An `after`, as it is known from one bundle to the next.
    pub(super) struct Later {
        /// 0 for an ability's, 1 for a status's and 2 for an archetype's.
        pub kind: u8,
        pub owner: String,
        /// Among its owner's, from 0.
        pub place: u32,
        pub names: Vec<Parameter>,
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
        /// Each copy, by unit, then status, then place.
        pub statuses: Vec<Status>,
        /// By unit, then ability.
        pub cooldowns: Vec<Cooldown>,
        /// For each fact.
        pub facts: Vec<Fact>,
        + {
            /// If the game has set one.
            pub work_limit: Option<u64>,
            /// How far the tick has got, if one is under way. Only then may anything have 0 ticks left.
            pub tick: Option<Phase>,
            /// Those in time, in the order that they will run; and then those in turns, by holder and as they were scheduled.
            pub waiting: Vec<Waiting>,
            pub things: Things,
        }
    }

    #[derive(Default)]
    pub(super) struct Things {
        /// For each of their slots, from the one after 2^30.
        pub generations: Vec<u32>,
        pub free: Vec<Slot>,
        /// By slot.
        pub things: Vec<Thing>,
        /// One for each that has an owner: by owner, then by zone, and then in the zone's order.
        pub homes: Vec<Home>,
    }

    /// Each list is in rising order of the names' indexes, and leaves out what the columns would have as `None` or 0.
    pub(super) struct Thing {
        pub unit: Unit,
        pub bases: Vec<(u16, i64)>,
        pub pools: Vec<(u16, i64)>,
        pub links: Vec<(u16, Slot)>,
    }

    pub(super) struct Home {
        pub thing: Slot,
        pub owner: Slot,
        pub zone: Option<u16>,
        /// The clocks of the rules that it lends, as a status's.
        pub age: Option<i64>,
        pub paces: Vec<Pace>,
    }

    pub(super) enum Phase {
        0 => Every(Beating),
        1 => Expiry,
        2 => Later,
    }

    /// The first `every` block that may still run.
    #[derive(Copy, PartialOrd, Ord)]
    pub(super) struct Beating {
        /// Of its unit.
        pub serial: u64,
        /// A status and a place among its copies, [`LENT`] and a place among the lent rules, or else the archetype.
        pub copy: Option<(u16, u32)>,
        pub every: u32,
    }

    pub(super) enum Saved {
        0 => Number(i64),
        1 => Condition(bool),
        2 => Unit(Slot),
        3 => Place(Option<(i64, i64)>),
    }

    /// The clock of an `every` whose duration isn't constant.
    pub(super) struct Pace {
        /// Among those of its status or archetype.
        pub every: u32,
        /// The ticks to its next beat.
        pub left: i64,
        /// By how many ten-thousandths of a tick that is late.
        pub late: i64,
    }

    pub(super) struct Block {
        pub later: u32,
        /// One for each of its names.
        pub values: Vec<Saved>,
    }

    pub(super) struct Waiting {
        pub holder: Slot,
        pub left: Left,
        pub block: Block,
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
        + {
            pub paces: Vec<Pace>,
        }
    }

    /// The time that is left: at least 1, or 0 ticks while a tick is under way.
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
        + {
            /// Among its unit's copies of the status, from 0 for the oldest.
            pub place: u32,
            pub is_on_the_dead: bool,
            pub is_of_aura: bool,
            /// Whether it is one of `copies per source` whose source has gone.
            pub is_source_gone: bool,
            /// Whether the turn has started whose end a `next turn end` waits for.
            pub has_started: bool,
            pub values: Vec<Saved>,
            pub paces: Vec<Pace>,
            /// The one that is tied to it.
            pub block: Option<Block>,
        }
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

impl Later {
    pub fn all(catalog: &Catalog) -> Vec<Self> {
        let mut counts = QuickMap::<Declaration, u32>::default();
        let laters = catalog.laters.iter().map(|later| {
            let kind = match later.owner {
                Declaration::Ability(_) => 0,
                Declaration::Status(_) => 1,
                Declaration::Archetype(_) => 2,
            };
            let place = *counts.entry(later.owner).and_modify(|place| *place += 1).or_default();
            Self { kind, owner: catalog.name_of(later.owner).to_owned(), place, names: later.names.clone() }
        });
        laters.collect()
    }
}

impl Names {
    pub fn of(program: &Program) -> Self {
        let catalog = &program.catalog;
        let has_values = catalog.statuses.iter().any(|status| !status.values.is_empty());
        Self {
            values: catalog.statuses.iter().filter(|_| has_values).map(|status| status.values.clone()).collect(),
            laters: Later::all(catalog),
            zones: catalog.zones.iter().map(|zone| zone.name.clone()).collect(),
            file_hash: program.layout.auras.has_auras().then(|| program.file_hash()),
            stats: catalog.stats.iter().map(|stat| stat.name.clone()).collect(),
            pools: catalog.pools.iter().map(|pool| pool.name.clone()).collect(),
            links: catalog.links.clone(),
            statuses: catalog.statuses.iter().map(|status| status.name.clone()).collect(),
            facts: catalog.facts.clone(),
            abilities: catalog.abilities.iter().map(|ability| ability.name.clone()).collect(),
            archetypes: catalog.archetypes.iter().map(|archetype| archetype.name.clone()).collect(),
        }
    }

    pub fn by_kind(&self) -> [(Kind, &[String]); 8] {
        let Self { stats, pools, links, statuses, facts, abilities, archetypes, zones, .. } = self;
        let lists = [stats, pools, links, statuses, facts, abilities, archetypes, zones];
        std::array::from_fn(|at| (Kind::SAVED[at], &lists[at][..]))
    }
}

impl Things {
    /// Their homes, each owner's before those of what it owns. Things that own themselves are left out.
    pub fn homes_from_the_top(&self) -> Vec<&Home> {
        let has_owner: QuickSet<Slot> = self.homes.iter().map(|home| home.thing).collect();
        let mut homes: Vec<&Home> = self.homes.iter().filter(|home| !has_owner.contains(&home.owner)).collect();
        let mut next = 0;
        while let Some(&&Home { thing, .. }) = homes.get(next) {
            homes.extend(rows_of(&self.homes, |home| home.owner, thing));
            next += 1;
        }
        homes
    }
}

impl Contents {
    /// Its units, and then its things.
    pub fn all_units(&self) -> impl Iterator<Item = &Unit> {
        self.units_and_things().map(|own| own.0)
    }

    pub fn units_and_things(&self) -> impl Iterator<Item = (&Unit, Option<&Thing>)> {
        let things = self.things.things.iter().map(|thing| (&thing.unit, Some(thing)));
        self.units.iter().map(|unit| (unit, None)).chain(things)
    }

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

/// The value under one of the save's names, in a thing's list.
pub(super) fn find<T: Copy>(list: &[(u16, T)], index: u16) -> Option<T> {
    list.binary_search_by_key(&index, |own| own.0).ok().map(|at| list[at].1)
}
