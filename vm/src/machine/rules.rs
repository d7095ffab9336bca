//! Going through a unit's rules while running their code, which can't borrow its statuses.

use super::{Driver, Machine, questions::is_in_sets, queue::Context, triggers::RulesOf};
use crate::state::{CopyId, Held, Slot, Store};
use crate::{link::IdSet, link::RuleSet, semantics::Flow, semantics::Lookup};

impl<'a, D: Driver> Machine<'a, D> {
    /// The rules in force at a position in rule order: 0 for its archetype's, and then one for each copy.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn rules_at(&self, unit: Slot, position: usize) -> RulesOf<'a> {
        match position.checked_sub(1).map(|at| self.store.held_at(unit, at)) {
            Some(held) => (held.rules(self.program), Some(held.id())),
            None => (self.rules_of(unit, None), None),
        }
    }

    /// The rules of a copy, in force or not, or with `None` of the unit's archetype.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn rules_of(&self, unit: Slot, copy: Option<CopyId>) -> &'a RuleSet {
        match copy {
            Some(copy) => &self.program.status_rules[usize::from(copy.status)],
            None => &self.program.archetype_rules[usize::from(self.store.header(unit).archetype)],
        }
    }

    /// Adds to a context what the copy at a position gives its rules. Its values become the [arguments](super::Work::arguments).
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn context_at(&mut self, unit: Slot, position: usize, context: Context) -> Context {
        let held = position.checked_sub(1).map(|at| *self.store.held_at(unit, at));
        self.context_within(unit, held, context)
    }

    /// The same for a copy that may have ended.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn context_of(&mut self, unit: Slot, copy: Option<CopyId>, context: Context) -> Context {
        let held = copy.and_then(|copy| self.store.find_copy(unit, copy)).copied();
        self.context_within(unit, held, context)
    }

    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn context_within(&mut self, unit: Slot, held: Option<Held>, context: Context) -> Context {
        if let Some(held) = held.filter(|held| self.program.status_rules[usize::from(held.status)].values > 0) {
            self.load_values(unit, held.id());
        }
        context.within(&self.store, held.as_ref())
    }

    #[inline(never)]
    fn load_values(&mut self, unit: Slot, copy: CopyId) {
        self.work.arguments.clear();
        self.work.arguments.extend(self.store.values(self.program, unit, copy));
    }

    /// Whether a rule that stands in this `while`, or in none, counts now.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub(super) fn counts(
        &mut self,
        rules: &RuleSet,
        condition: Option<u16>,
        unit: Slot,
        context: Context,
    ) -> Flow<bool> {
        condition.map_or(Ok(true), |index| self.holds(rules, index.into(), unit, context))
    }

    #[inline(never)]
    fn holds(&mut self, rules: &RuleSet, index: usize, unit: Slot, context: Context) -> Flow<bool> {
        Ok(self.evaluate(rules.conditions[index].function, unit, context)? != 0)
    }

    /// The first rules in force that block one of these tags, and that tag.
    pub fn blocker(&mut self, unit: Slot, tags: &IdSet) -> Flow<Option<(Option<CopyId>, u16)>> {
        for position in 0..1 + self.store.held(unit).len() {
            let (rules, copy) = self.rules_at(unit, position);
            let conditional = (0..).zip(&rules.conditions).map(|(index, own)| (Some(index), &own.blocks));
            for (condition, blocks) in [(None, &rules.blocks)].into_iter().chain(conditional) {
                let context = self.context_at(unit, position, Context::default());
                if let Some(tag) = blocks.ids().find(|&tag| tags.contains(tag))
                    && self.counts(rules, condition, unit, context)?
                {
                    return Ok(Some((copy, tag)));
                }
            }
        }
        Ok(None)
    }

    /// Whether a `while` that holds has the `grants`, `blocks` or `immune` that is asked for.
    #[inline(never)]
    pub fn ask_conditions(&mut self, question: Lookup, unit: Slot) -> Flow<bool> {
        for position in 0..1 + self.store.held(unit).len() {
            let rules = self.rules_at(unit, position).0;
            for (index, sets) in rules.conditions.iter().enumerate() {
                if is_in_sets(self.program, &self.own_tags, question, [&sets.grants, &sets.blocks, &sets.immune]) {
                    let context = self.context_at(unit, position, Context::default());
                    if self.holds(rules, index, unit, context)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }
}
