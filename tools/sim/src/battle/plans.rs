//! Plans: whose they are, and their lines.

use std::collections::VecDeque;

use ledger_compiler::internals::play;
use ledger_vm::{AbilityId, Bundle, Number, PoolId, UnitId, World, format::Catalog, math};

use crate::{linked::Linked, stage::Checked};

#[derive(Debug)]
pub(crate) struct PlanLine {
    pub ability: AbilityId,
    /// Gives whether the line's condition holds, and its target.
    pub choice: Linked,
    /// The ability's costs that are constants.
    fixed_costs: Vec<(PoolId, Number)>,
    has_cooldown: bool,
}

impl PlanLine {
    pub fn new(bundle: &Bundle, line: &play::PlanLine) -> Checked<Self> {
        let catalog = bundle.catalog();
        let ability = &catalog.abilities[usize::from(line.ability)];
        let fixed_cost = |&(pool, amount): &(u16, u16)| {
            let cost = catalog.functions[ability.function as usize].constant(amount)?.value;
            let cost = if catalog.pools[usize::from(pool)].whole { math::cut(cost) } else { cost };
            Some((bundle.id_at(pool), Number::from_raw(cost)))
        };
        Ok(Self {
            ability: bundle.id_at(line.ability),
            choice: Linked::new(bundle, &line.code, &line.line)?,
            fixed_costs: ability.costs.iter().filter_map(fixed_cost).collect(),
            has_cooldown: ability.cooldown.is_some(),
        })
    }

    /// Whether its order would be refused whatever the target. Most turns end with every line so, and since plan lines
    /// don't draw, their targets needn't be looked for.
    #[inline]
    pub fn is_out_of_reach(&self, world: &World, unit: UnitId) -> bool {
        self.fixed_costs.iter().any(|&(pool, cost)| world.pool(unit, pool).is_ok_and(|held| held < cost))
            || (self.has_cooldown && world.cooldown(unit, self.ability).is_ok_and(|left| left.is_some()))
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
