//! The answer to each [`Lookup`].

use super::copies::read_part;
use crate::link::{Hooks, IdSet, Program};
use crate::semantics::{DEPENDS, Lookup};
use crate::state::{Area, Held, Sighting, Slot, Store, is_thing};
use crate::{format::Watch, format::When, math};

/// `own_tags` are the sets of tags that came with the call. Where the question is a constant, this comes down to its arm.
#[cfg_attr(not(any(debug_assertions, feature = "small")), inline(always))]
pub(crate) fn answer(program: &Program, store: &impl Store, own_tags: &[IdSet], question: Lookup, unit: Slot) -> i64 {
    let rules = || store.rules(program, unit).map(|own| own.0);
    match question {
        Lookup::Part(status, part) => read_part(program, store, unit, (status, part), None),
        Lookup::HasTag(tag) => (store.is_present(unit) && rules().any(|rules| rules.tags.contains(tag))).into(),
        Lookup::Is(ancestor) => (store.is_present(unit)
            && program.heirs.is(&program.catalog, store.header(unit).archetype, ancestor))
        .into(),
        Lookup::Cell(column) => store.cell(unit, column),
        Lookup::Link(column) => store.resolve(store.cell(unit, column) as u64).into(),
        Lookup::Grants(_) | Lookup::Blocks(_) | Lookup::IsImmune(_) | Lookup::IsImmuneToStatus(_) => {
            let has = |sets| is_in_sets(program, own_tags, question, sets);
            let mut answer = 0;
            for own in rules().take_while(|_| store.is_present(unit)) {
                if has([&own.grants, &own.blocks, &own.immune]) {
                    return 1;
                } else if own.if_any_holds.as_ref().is_some_and(|sets| has(sets.each_ref())) {
                    answer = DEPENDS;
                }
            }
            answer
        }
        Lookup::IsCoolingDown(ability) => store.cooldown(unit, ability).is_some().into(),
        Lookup::Now => math::mul_div(store.age(), math::ONE, program.catalog.rate.into()),
        Lookup::StatusClasses(rules) => {
            let class = |held: &Held| program.status_rules[usize::from(held.status)].classes[rules.direction()];
            store.held(unit).iter().fold(0, |classes, held| classes | class(held)) as i64
        }
        Lookup::IsHeard(when, id) => is_heard(program, store, when, program.tags(id, own_tags), unit).into(),
    }
}

/// Whether some `grants`, `blocks` and `immune` have what is asked for.
#[cfg_attr(not(feature = "small"), inline(always))]
pub(super) fn is_in_sets(program: &Program, own_tags: &[IdSet], question: Lookup, sets: [&IdSet; 3]) -> bool {
    let [grants, blocks, immune] = sets;
    match question {
        Lookup::Grants(ability) => grants.contains(ability),
        Lookup::Blocks(id) => blocks.meets(program.tags(id, own_tags)),
        Lookup::IsImmune(id) => immune.meets(program.tags(id, own_tags)),
        Lookup::IsImmuneToStatus(status) => immune.meets(&program.status_rules[usize::from(status)].tags),
        _ => false,
    }
}

pub(super) fn bulk(program: &Program, store: &impl Store, unit: Slot) -> u32 {
    store.rules(program, unit).fold(0, |sum, (rules, _)| sum.saturating_add(rules.bulk.max(1)))
}

#[cfg_attr(not(feature = "small"), inline(always))]
fn is_heard(program: &Program, store: &impl Store, when: When, tags: &IdSet, subject: Slot) -> bool {
    let mut is_heard = store.header(subject).hooks.any(Hooks::on(when))
        && store.rules(program, subject).any(|(rules, _)| rules.answering(when, tags).next().is_some());
    let sight = Sight { program, store, when, subject };
    sight.visit_watchers(tags, |watcher| is_heard |= sight.is_watched_by(watcher, tags));
    is_heard
}

/// An event of `subject`, as others see it.
pub(super) struct Sight<'a, S> {
    pub program: &'a Program,
    pub store: &'a S,
    pub when: When,
    pub subject: Slot,
}

impl<S: Store> Sight<'_, S> {
    /// As [`Store::visit_watchers`].
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn visit_watchers(&self, tags: &IdSet, mut visit: impl FnMut(Slot)) -> i64 {
        let Self { program, store, when, subject } = *self;
        if !store.watched(program).any(Hooks::on(when)) || !store.is_present(subject) || is_thing(subject) {
            return 0;
        }
        store.visit_watchers(Sighting { when, tags: Some(tags), subject: Some(store.header(subject)) }, |unit| {
            if unit != subject && store.is_alive(unit) {
                visit(unit);
            }
        })
    }

    #[inline(never)]
    fn is_watched_by(&self, watcher: Slot, tags: &IdSet) -> bool {
        let mut rules = self.store.rules(self.program, watcher);
        rules.any(|(rules, _)| rules.watching(self.when).any(|watch| self.is_seen(watcher, watch, tags)))
    }

    /// Whether a watcher's rule about such events answers it, if its `while` holds.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn is_seen(&self, watcher: Slot, watch: &Watch, tags: &IdSet) -> bool {
        let (own, seen) = (self.store.header(watcher), self.store.header(self.subject));
        let is_near = |within| Area { around: own.place, within }.contains(self.program.catalog.metric, seen.place);
        tags.admits(watch.hook.tag) && watch.relation.holds(own.side, seen.side) && watch.within.is_none_or(is_near)
    }
}
