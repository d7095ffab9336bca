//! Explanations of damage, as data for tooltips.

use crate::forecast::search::Explorer;
use crate::link::{DealSite, Hooks};
use crate::semantics::{Engine, Lookup, deal};
use crate::state::Store;
use crate::{
    Damage, DamageStage, Error, Event, EventKind, Number, PoolId, RuleId, StatusId, UnitId, World, format::When,
};

/// The way of some damage from its dealer to its victim's pools.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DamageExplanation {
    /// Each `outgoing` and then `incoming` rule that changes it.
    pub steps: Vec<DamageStep>,
    /// Whether the victim is `immune`, which stops it after the `outgoing` rules.
    pub is_immune: bool,
    /// What each `damage` pool loses, in the order that they are drained. Those that lose nothing are left out.
    pub losses: Vec<(PoolId, Number)>,
    /// Whether it would empty the life pool.
    pub is_lethal: bool,
    /// Whether a `before damaged` or `before died` block may have a say too. They can draw, so they aren't run here; a forecast
    /// runs them.
    pub may_be_intercepted: bool,
}

/// A rule that changes an amount of damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DamageStep {
    /// Whose side of the blow it is on.
    pub stage: DamageStage,
    /// The rule.
    pub rule: RuleId,
    /// The status that has it; `None` for an archetype's or a thing's.
    pub status: Option<StatusId>,
    /// The amount before it.
    pub from: Number,
    /// The amount after it.
    pub to: Number,
}

impl World {
    /// What [`deal`](Self::deal) would make of some damage, step by step. It changes nothing.
    pub fn explain_damage(&self, victim: UnitId, damage: Damage<'_>) -> Result<DamageExplanation, Error> {
        let (program, (operands, tags)) = (&*self.bundle.program, self.resolve_damage(victim, damage)?);
        let (victim, site) = (self.slot(victim)?, DealSite::new(&program.layout, program.own_tags(0), &[]));
        Explorer::ask(self, |machine| {
            machine.own_tags = tags.into();
            machine.work.set_muted(true);
            machine.work.log.set_kinds(EventKind::DamageChanged.bit());
            let is_immune = machine.ask_sets(Lookup::IsImmune(site.tags), 1, victim.into())? != 0;
            let hooks = self.state().header(victim).hooks.or(self.state().watched(program));
            deal(machine, operands, &site)?;
            let step = |event| match event {
                Event::DamageChanged { stage, rule, status, from, to, .. } => {
                    Some(DamageStep { stage, rule, status, from, to })
                }
                _ => None,
            };
            let losses = program.layout.damage.iter().map(|pool| {
                let lost = self.state().cell(victim, pool.column) - machine.store.cell(victim, pool.column);
                (program.id(pool.index), Number(lost))
            });
            Ok(DamageExplanation {
                losses: losses.filter(|own| own.1 > Number::ZERO).collect(),
                steps: machine.work.log.drain(program).filter_map(step).collect(),
                is_immune,
                is_lethal: self.state().is_alive(victim) && !machine.store.is_alive(victim),
                may_be_intercepted: hooks.any(Hooks::on(When::BeforeDamaged).or(Hooks::on(When::BeforeDied))),
            })
        })
    }
}
