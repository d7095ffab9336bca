//! What a world has to keep indexes of, for this catalog's queries and watchers.

use super::{hooks::Hooks, layout::Column, layout::Layout};
use crate::format::{Catalog, Extent, Function, Instr, Relation, Rules, Watch, When};
use crate::{hashing::QuickMap, math::FAR, math::Metric, types::set_bits};

/// A unit's groups are a bit each, in a word that has two other uses.
pub const MOST_GROUPS: usize = 62;

/// Watchers that look for much the same. An event visits only the groups that have members and may see it.
#[derive(Clone, Copy, Debug)]
pub struct WatchGroup {
    pub when: When,
    pub relation: Relation,
    pub tag: Option<u16>,
    /// As far as any of them sees.
    pub within: Option<i64>,
}

/// The indexes of a large world's units that some code needs. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Indexed {
    #[default]
    Nothing,
    Sides,
    Places,
}

#[derive(Debug, Default)]
pub struct Indexing {
    pub wanted: Indexed,
    pub metric: Metric,
    pub life: Option<Column>,
    pub groups: Vec<WatchGroup>,
    /// The groups of each event, of each archetype's rules and of each status's.
    pub of_event: [u64; When::COUNT],
    pub of_archetype: Vec<u64>,
    pub of_status: Vec<u64>,
    /// The events that the dead may answer, which count as watched whoever lives.
    pub even_dead: Hooks,
    /// For each status, whether its copies depend on their source: an aura's, and those that wait for its turn. It is
    /// empty if none do.
    pub depends_on_source: Vec<bool>,
}

impl Indexing {
    pub(super) fn new(catalog: &Catalog, layout: &Layout) -> Self {
        let watches = || catalog.all_rules().flat_map(|rules| &rules.watches);
        let grouped = |detail| {
            let (mut numbers, mut groups) = (QuickMap::default(), Vec::<WatchGroup>::new());
            for watch in watches() {
                let (key, within) = (key_of(watch, detail), reach_of(watch));
                let number = *numbers.entry(key).or_insert_with(|| {
                    groups.push(WatchGroup { when: key.0, relation: key.1, tag: key.2, within });
                    groups.len() - 1
                });
                groups[number].within = groups[number].within.max(within);
            }
            (groups.len() <= MOST_GROUPS).then_some((detail, numbers, groups))
        };
        let (detail, numbers, groups) = [Detail::TagsAndReach, Detail::Reach, Detail::Relation, Detail::Least]
            .into_iter()
            .find_map(grouped)
            .expect("the events, with two reaches each, are few enough");
        let bits = |rules: &Rules| rules.watches.iter().fold(0, |bits, own| bits | 1 << numbers[&key_of(own, detail)]);
        let mut of_event = [0; When::COUNT];
        groups.iter().enumerate().for_each(|(number, group)| of_event[group.when as usize] |= 1 << number);
        // The work of finding watchers goes by the sides that are indexed, which mustn't depend on the world's past.
        let least = if groups.is_empty() { Indexed::Nothing } else { Indexed::Sides };
        let auras = || catalog.all_rules().flat_map(|rules| &rules.auras);
        let of_auras =
            auras().map(|own| if own.extent == Extent::Everywhere { Indexed::Sides } else { Indexed::Places });
        let mut depends_on_source: Vec<bool> =
            catalog.statuses.iter().map(|own| own.lasts.waits_for_source()).collect();
        auras().for_each(|aura| depends_on_source[usize::from(aura.status)] = true);
        let even_dead =
            catalog.all_rules().flat_map(Rules::all_hooks).filter(|hook| hook.even_dead && !hook.when.is_of_copy());
        Self {
            even_dead: even_dead.map(|hook| Hooks::on(hook.when)).fold(Hooks::NONE, Hooks::or),
            depends_on_source: if depends_on_source.contains(&true) { depends_on_source } else { Vec::new() },
            wanted: catalog.functions.iter().map(needs).chain(of_auras).fold(least, Indexed::max),
            metric: catalog.metric,
            life: layout.life,
            groups,
            of_event,
            of_archetype: catalog.archetypes.iter().map(|own| bits(&own.rules)).collect(),
            of_status: catalog.held_rules().map(bits).collect(),
        }
    }

    /// The events that these groups watch, and those of `even dead` triggers.
    pub fn events(&self, groups: u64) -> Hooks {
        let events = set_bits(groups).filter_map(|number| self.groups.get(number as usize));
        events.fold(self.even_dead, |hooks, group| hooks.or(Hooks::on(group.when)))
    }
}

/// What tells groups apart, beside the event and whether there is a `within`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    TagsAndReach,
    Reach,
    Relation,
    Least,
}

fn reach_of(watch: &Watch) -> Option<i64> {
    watch.within.filter(|&within| within < FAR)
}

fn key_of(watch: &Watch, detail: Detail) -> (When, Relation, Option<u16>, Option<u32>) {
    let reach = reach_of(watch).map(|within| if detail >= Detail::Relation { 0 } else { within.max(1).ilog2() });
    let relation = if detail == Detail::Least { Relation::Any } else { watch.relation };
    (watch.hook.when, relation, watch.hook.tag.filter(|_| detail == Detail::TagsAndReach), reach)
}

/// A guess, which spares a game the building of an index in the middle of play. A query that needs more builds it.
fn needs(function: &Function) -> Indexed {
    let has = |test: fn(&Instr) -> bool| function.code.iter().any(test);
    let may_seek_nearest = has(|instr| matches!(instr, Instr::Lowest { .. }))
        && has(|instr| matches!(instr, Instr::Apart { .. } | Instr::Distance { .. }));
    if may_seek_nearest || has(|instr| matches!(instr, Instr::QueryNear { .. })) {
        Indexed::Places
    } else if has(|instr| matches!(instr, Instr::Query { .. } | Instr::Unmake { .. })) {
        Indexed::Sides
    } else {
        Indexed::Nothing
    }
}
