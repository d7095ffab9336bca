//! Matching a save's names with a bundle's, and the report of how they differ.

use std::fmt;

use super::format::{Later, Names, Unit};
use crate::{Kind, UnitId, format::Parameter, format::Rename, hashing::QuickMap, link::Program, state::is_thing};

/// What changed when a world or a save moved to a bundle. It prints as a line for each change.
///
/// It lists the names that a world's state can refer to: stats, pools, links, statuses, facts, abilities,
/// archetypes and zones. New numbers and new rules under old names take effect without being listed.
#[derive(Clone, Debug, Default, Eq)]
pub struct Patch {
    added: Vec<(Kind, String)>,
    dropped: Vec<(Kind, String)>,
    renamed: Vec<(Kind, String, String)>,
    pub(super) units: Vec<(UnitId, String)>,
    pub(super) rates: Option<(u32, u32)>,
    pub(super) died: Vec<UnitId>,
    pub(super) copies: Vec<(UnitId, String)>,
    pub(super) blocks: Vec<(UnitId, String, u32)>,
    pub(super) changes_ids: bool,
}

/// Two are equal if they list the same, so a reload's is equal to a load's.
impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        let Self { added, dropped, renamed, units, rates, died, copies, blocks, changes_ids: _ } = self;
        (added, dropped, renamed, units) == (&other.added, &other.dropped, &other.renamed, &other.units)
            && (rates, died, copies, blocks) == (&other.rates, &other.died, &other.copies, &other.blocks)
    }
}

impl Patch {
    /// Whether there is nothing to list.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the ids from before a [reload](crate::World::reload) have to be looked up again. That is so when any name has come,
    /// gone or moved, even one that isn't listed here, such as a band's. After a load it is false.
    pub fn changes_ids(&self) -> bool {
        self.changes_ids
    }

    /// The names that are new.
    pub fn added(&self) -> impl ExactSizeIterator<Item = (Kind, &str)> {
        self.added.iter().map(|(kind, name)| (*kind, name.as_str()))
    }

    /// The names that are gone. Whatever the world held under them is gone too.
    pub fn dropped(&self) -> impl ExactSizeIterator<Item = (Kind, &str)> {
        self.dropped.iter().map(|(kind, name)| (*kind, name.as_str()))
    }

    /// The names that a `renamed` has carried over, the old before the new.
    pub fn renamed(&self) -> impl ExactSizeIterator<Item = (Kind, &str, &str)> {
        self.renamed.iter().map(|(kind, old, new)| (*kind, old.as_str(), new.as_str()))
    }

    /// The units and things that [`World::load_dropping`](crate::World::load_dropping) has left out, each with its archetype's name.
    pub fn dropped_units(&self) -> impl ExactSizeIterator<Item = (UnitId, &str)> {
        self.units.iter().map(|(unit, name)| (*unit, name.as_str()))
    }

    /// The old and the new ticks a second, if they differ. The clock and every duration keep their length in seconds.
    pub fn rate_change(&self) -> Option<(u32, u32)> {
        self.rates
    }

    /// The units whose life pool the new rules have emptied. They are dead, and no trigger has run for it.
    pub fn died(&self) -> impl ExactSizeIterator<Item = UnitId> + '_ {
        self.died.iter().copied()
    }

    /// The copies of statuses that the new rules leave no place for, each as its holder and its status's name.
    pub fn dropped_copies(&self) -> impl ExactSizeIterator<Item = (UnitId, &str)> {
        self.copies.iter().map(|(unit, name)| (*unit, name.as_str()))
    }

    /// The waiting `after` blocks that will never run: each one's holder, the name of the ability, status or archetype that it
    /// stood in, and its place among that one's `after`s, from 1.
    pub fn dropped_blocks(&self) -> impl ExactSizeIterator<Item = (UnitId, &str, u32)> {
        self.blocks.iter().map(|(unit, name, place)| (*unit, name.as_str(), *place))
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = (self.added().map(|(kind, name)| format!("added {kind} {}", name.escape_debug())))
            .chain(self.dropped().map(|(kind, name)| format!("dropped {kind} {}", name.escape_debug())))
            .chain(
                self.renamed()
                    .map(|(kind, old, new)| format!("renamed {kind} {} to {}", old.escape_debug(), new.escape_debug())),
            )
            .chain(
                self.dropped_units().map(|(unit, name)| format!("dropped {unit:?}, made from {}", name.escape_debug())),
            )
            .chain(self.rates.map(|(old, new)| format!("changed the rate from {old} to {new}")))
            .chain(
                self.dropped_copies()
                    .map(|(unit, name)| format!("dropped a copy of {} on {unit:?}", name.escape_debug())),
            )
            .chain(self.dropped_blocks().map(|(unit, name, place)| {
                format!("dropped `after` {place} of {}, which was waiting for {unit:?}", name.escape_debug())
            }))
            .chain(self.died().map(|unit| format!("{unit:?} died, with no life left")))
            .collect();
        f.write_str(&if lines.is_empty() { "nothing was added or dropped".to_owned() } else { lines.join("\n") })
    }
}

/// For each of a save's names, its index in the bundle, if it still has one.
pub(super) struct Renumbering([Vec<Option<u16>>; Kind::ALL.len()]);

impl Renumbering {
    pub fn new(old: &Names, program: &Program) -> (Self, Patch) {
        let (mut indexes, mut patch) = (Kind::ALL.map(|_| Vec::new()), Patch::default());
        let new = Names::of(program);
        for ((kind, old), (_, new)) in old.by_kind().into_iter().zip(new.by_kind()) {
            let mut found = Vec::from_iter(old.iter().map(|name| program.names.find(&program.catalog, kind, name)));
            let mut is_added = vec![true; new.len()];
            found.iter().flatten().for_each(|&index| is_added[usize::from(index)] = false);
            for (at, index) in follow_renames(program, kind, old, &mut found, &mut is_added) {
                patch.renamed.push((kind, old[at].clone(), new[usize::from(index)].clone()));
            }
            let dropped = old.iter().zip(&found).filter(|(_, index)| index.is_none());
            patch.dropped.extend(dropped.map(|(name, _)| (kind, name.clone())));
            let added = new.iter().zip(is_added).filter(|&(_, is_added)| is_added);
            patch.added.extend(added.map(|(name, _)| (kind, name.clone())));
            indexes[kind as usize] = found;
        }
        (Self(indexes), patch)
    }

    pub fn get(&self, kind: Kind, old: u16) -> Option<u16> {
        self.0[kind as usize][usize::from(old)]
    }

    /// The bundle's archetype for a saved unit's. A handle tells whether its unit is a thing, so an archetype that has become
    /// one, or the reverse, is another.
    pub fn archetype(&self, program: &Program, unit: &Unit) -> Option<u16> {
        self.get(Kind::Archetype, unit.archetype).filter(|&new| program.archetype(new).is_thing == is_thing(unit.slot))
    }

    /// Of a list with an item for each of the save's names, those that the bundle has, with their new indexes.
    pub fn kept<'a, T>(&'a self, kind: Kind, items: &'a [T]) -> impl Iterator<Item = (u16, &'a T)> {
        self.0[kind as usize].iter().zip(items).filter_map(|(&index, item)| Some((index?, item)))
    }
}

/// Moves each of the `old` names that is renamed to its new index, and lists those moves.
fn follow_renames(
    program: &Program,
    kind: Kind,
    old: &[String],
    found: &mut [Option<u16>],
    is_added: &mut [bool],
) -> Vec<(usize, u16)> {
    let renames = || program.catalog.renames.iter().filter(|own| own.kind == kind as u8);
    if renames().next().is_none() {
        return Vec::new();
    }
    let places: QuickMap<_, usize> = old.iter().zip(0..).collect();
    let saved = || renames().filter_map(|Rename { old, new, .. }| Some((*places.get(old)?, *new)));
    // The first line for a new name has the latest of its old ones.
    let mut latest = QuickMap::default();
    saved().for_each(|(at, new)| _ = latest.entry(new).or_insert(at));
    let mut moves = Vec::new();
    for (_, new) in saved() {
        // A save that keeps the new name was made since, and what it has under the old one is something else.
        let mut vacant = Some(new).filter(|&new| is_added[usize::from(new)]);
        while let Some((index, at)) = vacant.and_then(|index| latest.remove_entry(&index)) {
            vacant = found[at].replace(index);
            is_added[usize::from(index)] = false;
            vacant.inspect(|&left| is_added[usize::from(left)] = true);
            moves.push((at, index));
        }
    }
    // Units of two archetypes can become one's, where two stats' values could not.
    for (at, new) in saved().filter(|_| kind == Kind::Archetype) {
        if found[at].is_none() {
            (found[at], is_added[usize::from(new)]) = (Some(new), false);
            moves.push((at, new));
        }
    }
    moves
}

/// For each of the `new` values or names, its index among the `old`.
pub(super) fn match_names(old: &[Parameter], new: &[Parameter]) -> Vec<Option<usize>> {
    let indexes: QuickMap<&str, usize> = old.iter().enumerate().map(|(at, own)| (own.name.as_str(), at)).collect();
    new.iter().map(|own| indexes.get(own.name.as_str()).copied()).collect()
}

/// Where the blocks of one of a save's `after`s go on: the bundle's `after`, and where each of its names is found.
pub(super) type Carried = Option<(u32, Vec<Option<usize>>)>;

/// Matches each of a save's `after`s with the one in the same place, if no name has changed its type and none that is read
/// is new.
pub(super) fn match_laters(old: &[Later], program: &Program, patch: &Patch) -> Vec<Carried> {
    let renamed: QuickMap<_, _> = patch.renamed.iter().map(|(kind, old, new)| ((*kind, old), new)).collect();
    let new = Later::all(&program.catalog);
    let by_place: QuickMap<_, u32> = new.iter().map(|own| (own.kind, &own.owner, own.place)).zip(0..).collect();
    let carry = |old: &Later| {
        let kind = *[Kind::Ability, Kind::Status, Kind::Archetype].get(usize::from(old.kind))?;
        let owner = renamed.get(&(kind, &old.owner)).copied().unwrap_or(&old.owner);
        let index = *by_place.get(&(old.kind, owner, old.place))?;
        let later = program.later(index);
        let found = match_names(&old.names, &later.names);
        let mut names = later.names.iter().zip(&found).enumerate();
        let fits = names.all(|(at, (name, found))| {
            found.map_or_else(|| !program.reads_name(index, at), |own| old.names[own].kind == name.kind)
        });
        fits.then_some((index, found))
    };
    old.iter().map(carry).collect()
}
