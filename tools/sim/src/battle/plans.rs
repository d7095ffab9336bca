//! Plans: whose they are, and their lines.

use std::{collections::VecDeque, sync::Arc};

use ledger_compiler::internals::play;
use ledger_vm::{AbilityId, format::Catalog, internals::Script};

use crate::{context::Context, linked::Linked, stage::Checked};

#[derive(Debug)]
pub(crate) struct PlanLine {
    pub ability: AbilityId,
    pub terms: Option<play::Terms>,
    /// Gives whether the line's condition holds, its target, and the values of its terms.
    pub choice: Linked,
}

impl PlanLine {
    pub fn new(context: &Arc<Context>, line: &play::PlanLine) -> Checked<Self> {
        let mut choice = Linked::new(context, &line.code, &line.line)?;
        choice.script.plan_for(line.ability, &choice.slots, line.target != play::Target::Nothing);
        let terms = Some(line.terms.clone()).filter(|terms| *terms != play::Terms::default());
        Ok(Self { ability: context.bundle.id_at(line.ability), terms, choice })
    }
}

impl AsRef<Script> for PlanLine {
    #[inline]
    fn as_ref(&self) -> &Script {
        &self.choice.script
    }
}

/// For each archetype, its own plan or that of its nearest ancestor: the fewest generations away, and on a tie the
/// one named later.
pub(super) fn nearest_plans(catalog: &Catalog, plans: &[play::Plan]) -> Vec<Option<u16>> {
    let count = catalog.archetypes.len();
    let mut children = vec![Vec::new(); count];
    for (child, archetype) in catalog.archetypes.iter().enumerate() {
        archetype.parents.iter().for_each(|&parent| children[usize::from(parent)].push(child));
    }
    // The plan, and how many generations away it is. Plans flow down one generation at a time.
    let mut nearest: Vec<Option<(u16, usize)>> = vec![None; count];
    let mut frontier = VecDeque::new();
    for (index, plan) in plans.iter().enumerate() {
        nearest[usize::from(plan.archetype)] = Some((index as u16, 0));
        frontier.push_back(usize::from(plan.archetype));
    }
    while let Some(parent) = frontier.pop_front() {
        for &child in &children[parent] {
            if nearest[child].is_none() {
                let offers = catalog.archetypes[child].parents.iter().rev().filter_map(|&at| nearest[usize::from(at)]);
                nearest[child] = offers.min_by_key(|&(_, away)| away).map(|(plan, away)| (plan, away + 1));
                frontier.push_back(child);
            }
        }
    }
    nearest.into_iter().map(|found| found.map(|(plan, _)| plan)).collect()
}
