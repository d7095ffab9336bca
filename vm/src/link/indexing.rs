//! What a world has to keep indexes of, for this catalog's queries and watchers.

use super::{hooks::Hooks, layout::Column, layout::Layout};
use crate::format::{Catalog, Function, Instr, Relation, Rules, Watch, When};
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
    pub of_event: [u64; When::Died as usize + 1],
    pub of_archetype: Vec<u64>,
    pub of_status: Vec<u64>,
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
        let (detail, numbers, groups) = [Detail::TagsAndReach, Detail::Reach, Detail::Least]
            .into_iter()
            .find_map(grouped)
            .expect("seven events, three relations and two reaches are few enough");
        let bits = |rules: &Rules| rules.watches.iter().fold(0, |bits, own| bits | 1 << numbers[&key_of(own, detail)]);
        let mut of_event = [0; When::Died as usize + 1];
        groups.iter().enumerate().for_each(|(number, group)| of_event[group.when as usize] |= 1 << number);
        // The work of finding watchers goes by the sides that are indexed, which mustn't depend on the world's past.
        let least = if groups.is_empty() { Indexed::Nothing } else { Indexed::Sides };
        Self {
            wanted: catalog.functions.iter().map(needs).fold(least, Indexed::max),
            metric: catalog.metric,
            life: layout.life,
            groups,
            of_event,
            of_archetype: catalog.archetypes.iter().map(|own| bits(&own.rules)).collect(),
            of_status: catalog.statuses.iter().map(|own| bits(&own.rules)).collect(),
        }
    }

    /// The events that these groups watch.
    pub fn events(&self, groups: u64) -> Hooks {
        let events = set_bits(groups).filter_map(|number| self.groups.get(number as usize));
        events.fold(Hooks::NONE, |hooks, group| hooks.or(Hooks::on(group.when)))
    }
}

/// What tells groups apart, beside the event, the relation and whether there is a `within`.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    TagsAndReach,
    Reach,
    Least,
}

fn reach_of(watch: &Watch) -> Option<i64> {
    watch.within.filter(|&within| within < FAR)
}

fn key_of(watch: &Watch, detail: Detail) -> (When, Relation, Option<u16>, Option<u32>) {
    let reach = reach_of(watch).map(|within| if detail == Detail::Least { 0 } else { within.max(1).ilog2() });
    (watch.hook.when, watch.relation, watch.hook.tag.filter(|_| detail == Detail::TagsAndReach), reach)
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
