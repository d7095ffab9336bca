//! Plans: whose they are, and their lines.

use std::{collections::VecDeque, sync::Arc};

use ledger_compiler::internals::play;
use ledger_vm::{AbilityId, UnitId, World, format::Catalog, internals::Options, internals::Script};

use crate::{Failure, context::Context, linked::Linked, stage::Checked, stage::rejected};

#[derive(Debug)]
pub(crate) struct Plan {
    pub lines: Vec<PlanLine>,
    pub policy: Option<Policy>,
}

#[derive(Debug)]
pub(crate) struct PlanLine {
    /// `None` for `pass`.
    pub ability: Option<AbilityId>,
    /// Among the lines of all the plans, where each policy counts as one.
    pub index: usize,
    pub terms: Option<play::Terms>,
    /// Gives whether the line's condition holds, its target, and the values of its terms.
    pub choice: Linked,
}

/// A last line that plays by itself.
#[derive(Debug)]
pub(crate) struct Policy {
    pub line: play::Line,
    /// As [`PlanLine::index`].
    pub index: usize,
    pub method: play::Method,
    /// Without one, the goal is that the unit's side wins.
    pub by: Option<Linked>,
}

impl Plan {
    pub fn all(context: &Arc<Context>, plans: &[play::Plan]) -> Checked<Vec<Self>> {
        let mut count = 0;
        let one = |plan: &play::Plan| {
            let first_line = count;
            count += plan.lines.len() + usize::from(plan.policy.is_some());
            Self::new(context, plan, first_line)
        };
        plans.iter().map(one).collect()
    }

    fn new(context: &Arc<Context>, plan: &play::Plan, first_line: usize) -> Checked<Self> {
        let policy = |play::Policy { line, method, by }: &play::Policy| -> Checked<_> {
            let by = by.as_ref().map(|code| Linked::new(context, code, line)).transpose()?;
            Ok(Policy { line: line.clone(), index: first_line + plan.lines.len(), method: *method, by })
        };
        let lines = plan.lines.iter().zip(first_line..).map(|(line, at)| PlanLine::new(context, line, at));
        let lines = lines.collect::<Checked<_>>()?;
        Ok(Self { lines, policy: plan.policy.as_ref().map(policy).transpose()? })
    }
}

impl PlanLine {
    fn new(context: &Arc<Context>, line: &play::PlanLine, index: usize) -> Checked<Self> {
        let mut choice = Linked::new(context, &line.code, &line.line)?;
        choice.script.plan_for(line.ability, &choice.slots, line.target != play::Target::Nothing);
        let terms = Some(line.terms.clone()).filter(|terms| *terms != play::Terms::default());
        Ok(Self { ability: line.ability.map(|ability| context.bundle.id_at(ability)), index, terms, choice })
    }
}

impl Policy {
    /// Fills `options` with those of a living unit.
    pub fn list(&self, world: &World, unit: UnitId, options: &mut Options) -> Checked {
        options.list(world, unit).map_err(rejected(&self.line))?;
        let Some(ability) = options.left_out else { return Ok(()) };
        let found = format!(
            "more than {} ways to order {}; give its target a `within`, or its `choose` fewer candidates",
            crate::wording::grouped(ledger_vm::internals::MOST_TRIES as u64),
            world.bundle().name(ability).unwrap_or_default()
        );
        Err(Failure::new(&self.line, "few enough options to list", found))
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
