//! Finding the units that have changed.
//!
//! It compares each unit with a digest from the last call. No write has to leave a mark, so a game that never asks pays
//! nothing, and a rollback or a reload shows up like any other change.

use std::hash::{Hash, Hasher};

use super::World;
use crate::state::{FIRST_THING, Held, Slot, State, Store};
use crate::{UnitId, hashing::QuickHasher, hashing::QuickMap, link::Program};

/// What is different about a unit; see [`World::changed_units`]. For one that is new or gone, only that is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnitChange {
    /// The unit or the thing.
    pub unit: UnitId,
    /// It wasn't there.
    pub is_new: bool,
    /// It is no longer there.
    pub is_gone: bool,
    /// It has died, or lives again.
    pub life: bool,
    /// Its place.
    pub place: bool,
    /// A pool, or its max.
    pub pools: bool,
    /// A stat's value.
    pub stats: bool,
    /// A copy of a status has come, gone or been changed. Time that merely passes on the clock is no change.
    pub statuses: bool,
    /// A cooldown has started, ended or been set.
    pub cooldowns: bool,
    /// A link, its owner, its zone, or what its own zones hold.
    pub links: bool,
}

type Digest = [u64; 7];
/// After a rollback, a handle may be given to a unit of another archetype, so this has a hash of that one's name.
type Identity = (UnitId, u64);

#[derive(Default)]
pub(super) struct Tracker {
    /// By slot, for units and then for things.
    seen: [Vec<Option<(Identity, Digest)>>; 2],
    changes: Vec<UnitChange>,
}

fn hash<T: Hash>(items: impl IntoIterator<Item = T>) -> u64 {
    let mut hasher = QuickHasher::default();
    // The flag keeps items that are all zeros from hashing as none.
    items.into_iter().for_each(|item| (true, item).hash(&mut hasher));
    hasher.finish()
}

fn digest(program: &Program, state: &State, unit: Slot) -> Digest {
    let (header, catalog) = (state.header(unit), &program.catalog);
    let pools = program.layout.pools.iter();
    let copies = state.held(unit).iter().filter(|held| !held.is_lent());
    let values = copies.clone().flat_map(|held| state.values(program, unit, held.id()));
    let source = |held: &Held| state.handle(state.resolve(held.source));
    let cooldowns = state.cooldowns(unit).iter().filter(|own| !own.ends.is_over(state.clock));
    let links = (0..catalog.links.len() as u16).map(|link| state.handle(state.link(program, unit, link)));
    let (owner, list) = state.home(program, unit);
    let things =
        state.zones(unit).lists().map(|(list, things)| (list, hash(things.iter().map(|&own| state.handle(own)))));
    [
        header.life as u64,
        header.place as u64,
        hash(pools.map(|pool| [state.cell(unit, pool.column), state.pool_max(program, unit, pool.index)])),
        hash((0..catalog.stats.len() as u16).map(|stat| state.cell(unit, stat))),
        hash(copies.map(|held| (held.status, held.stacks, held.power, source(held), held.ends.left(0)))) ^ hash(values),
        hash(cooldowns.map(|own| (own.ability, own.ends.left(0)))),
        hash([hash(links), hash([(state.handle(owner), list)]), hash(things)]),
    ]
}

impl UnitChange {
    /// Its flags as bits, in their order from the lowest, for other languages.
    pub fn to_bits(self) -> u32 {
        let Self { is_new, is_gone, life, place, pools, stats, statuses, cooldowns, links, .. } = self;
        let flags = [is_new, is_gone, life, place, pools, stats, statuses, cooldowns, links];
        flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag))
    }

    fn new(unit: UnitId, [life, place, pools, stats, statuses, cooldowns, links]: [bool; 7]) -> Self {
        Self { unit, is_new: false, is_gone: false, life, place, pools, stats, statuses, cooldowns, links }
    }
}

impl World {
    /// Has the units of each old archetype be known by its new name.
    pub(crate) fn track_renames<'a>(&mut self, renames: impl Iterator<Item = (&'a str, &'a str)>) {
        let Some(tracker) = &mut self.tracker else { return };
        let renames: QuickMap<_, _> = renames.map(|(old, new)| (hash([old]), hash([new]))).collect();
        for ((_, name), _) in tracker.seen.iter_mut().flatten().flatten() {
            *name = renames.get(name).copied().unwrap_or(*name);
        }
    }

    /// The units and things that differ from what they were at the last call, in the order of their slots. At the first, all are
    /// new.
    ///
    /// It looks at every unit, and allocates nothing unless the world has grown.
    pub fn changed_units(&mut self) -> &[UnitChange] {
        let mut tracker = self.tracker.take().unwrap_or_default();
        let (Tracker { seen, changes }, program, state) = (&mut *tracker, &self.bundle.program, self.state());
        changes.clear();
        for (seen, slots) in seen.iter_mut().zip([0..state.slot_count(), FIRST_THING..state.things_end()]) {
            seen.resize(seen.len().max(slots.len()), None);
            for (slot, seen) in (slots.start..).zip(seen) {
                let unit = slots.contains(&slot).then(|| state.present_handle(slot)).flatten();
                let name = || hash([&program.archetype(state.header(slot).archetype).name]);
                let now = unit.map(|unit| ((unit, name()), digest(program, state, slot)));
                match (std::mem::replace(seen, now), now) {
                    (old, new) if old == new => {}
                    (Some((unit, old)), Some((same, new))) if unit == same => {
                        changes.push(UnitChange::new(unit.0, std::array::from_fn(|at| old[at] != new[at])));
                    }
                    (old, new) => {
                        let of = |((unit, _), _)| UnitChange::new(unit, [false; 7]);
                        changes.extend(old.map(|own| UnitChange { is_gone: true, ..of(own) }));
                        changes.extend(new.map(|own| UnitChange { is_new: true, ..of(own) }));
                    }
                }
            }
        }
        &self.tracker.insert(tracker).changes
    }
}
