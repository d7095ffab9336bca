//! The answer to each [`Question`].

use crate::link::{Hooks, IdSet, Program, RuleSet};
use crate::state::{Area, Held, Sighting, Slot, Store};
use crate::{format::FunctionId, format::When, math::ONE, semantics::Question};

/// `own_tags` are the sets of tags that came with the call. Where the question is a constant, this comes down to its arm.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn answer(program: &Program, store: &impl Store, own_tags: &[IdSet], question: Question, unit: Slot) -> i64 {
    let held = |status| store.find_status(unit, status);
    let tags = |id| program.tags(id, own_tags);
    match question {
        Question::Stacks(status) => held(status).map_or(0, |held| i64::from(held.stacks) * ONE),
        Question::Power(status) => held(status).map_or(0, |held| held.power),
        Question::Source(status) => held(status).map_or(0, |held| store.resolve(held.source).into()),
        Question::HasTag(tag) => any_rules(program, store, unit, |rules| rules.tags.contains(tag)),
        Question::Link(column) => store.resolve(store.cell(unit, column) as u64).into(),
        Question::Grants(ability) => any_rules(program, store, unit, |rules| rules.grants.contains(ability)),
        Question::Blocks(id) => any_rules(program, store, unit, |rules| rules.blocks.meets(tags(id))),
        Question::IsImmune(id) => any_rules(program, store, unit, |rules| rules.immune.meets(tags(id))),
        Question::IsCoolingDown(ability) => store.cooldown(unit, ability).is_some().into(),
        Question::StatusClasses(rules) => {
            let class = |held: &Held| program.status_rules[usize::from(held.status)].classes[rules.direction()];
            store.held(unit).iter().fold(0, |classes, held| classes | class(held)) as i64
        }
        Question::IsHeard(when, id) => is_heard(program, store, when, tags(id), unit).into(),
    }
}

pub(super) fn bulk(program: &Program, store: &impl Store, unit: Slot) -> u32 {
    store.rules(program, unit).map(|(rules, _)| rules.bulk).sum()
}

fn any_rules(program: &Program, store: &impl Store, unit: Slot, test: impl Fn(&RuleSet) -> bool) -> i64 {
    (store.is_present(unit) && store.rules(program, unit).any(|(rules, _)| test(rules))).into()
}

#[inline(always)]
fn is_heard(program: &Program, store: &impl Store, when: When, tags: &IdSet, subject: Slot) -> bool {
    let mut is_heard = store.header(subject).hooks.any(Hooks::on(when))
        && store.rules(program, subject).any(|(rules, _)| rules.answering(when, tags).next().is_some());
    let sight = Sight { program, store, when, subject };
    sight.visit_watchers(tags, |watcher| sight.visit_blocks(watcher, tags, |_, _| is_heard = true));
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
    #[inline(always)]
    pub fn visit_watchers(&self, tags: &IdSet, mut visit: impl FnMut(Slot)) -> i64 {
        let Self { program, store, when, subject } = *self;
        if !store.watched(program).any(Hooks::on(when)) || !store.is_present(subject) {
            return 0;
        }
        store.visit_watchers(Sighting { when, tags: Some(tags), subject: Some(store.header(subject)) }, |unit| {
            if unit != subject && store.is_alive(unit) {
                visit(unit);
            }
        })
    }

    /// Visits the blocks with which `watcher` answers it, each with its status.
    #[inline(never)]
    pub fn visit_blocks(&self, watcher: Slot, tags: &IdSet, mut visit: impl FnMut(FunctionId, Option<u16>)) {
        let Self { program, store, when, subject } = *self;
        let (own, seen) = (store.header(watcher), store.header(subject));
        let is_near = |within| Area { around: own.place, within }.contains(program.catalog.metric, seen.place);
        for (rules, held) in store.rules(program, watcher).filter(|(rules, _)| rules.watched.any(Hooks::on(when))) {
            for watch in rules.watches.iter().filter(|watch| watch.hook.when == when && tags.admits(watch.hook.tag)) {
                if watch.relation.holds(own.side, seen.side) && watch.within.is_none_or(is_near) {
                    visit(watch.hook.function, held.map(|held| held.status));
                }
            }
        }
    }
}
