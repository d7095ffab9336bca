//! Asking whether an order would be refused, without giving it.

use super::forecaster::{CheckedOrder, Forecaster};
use crate::forecast::search::Search;
use crate::{AbilityId, Error, Order, Refusal, Target, TargetKind, UnitId, World, semantics::Stop};
use crate::{forecast::search::Explorer, semantics::Lookup, state::Store, types::Verdict};

/// An ability that a unit has, aimed at one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The ability.
    pub ability: AbilityId,
    /// Its target. For `target point`, a unit stands for its place.
    pub target: Target,
    /// Why the order would be refused; `None` if it may be given now.
    pub refusal: Option<Refusal>,
}

impl Forecaster {
    /// As [`World::check`], but it allocates nothing once the forecaster has been used.
    pub fn check(&mut self, world: &World, order: Order<'_>) -> Result<Option<Refusal>, Error> {
        Ok(self.run_head(&CheckedOrder::new(world, order)?, false))
    }

    /// If it `is_asking`, it may stop at a question instead, which it leaves with the explorer.
    pub(super) fn run_head(&mut self, checked: &CheckedOrder, is_asking: bool) -> Option<Refusal> {
        let (explorer, search) = (&mut self.explorer, Search { given: checked.given, ..Search::of(checked.world) });
        explorer.rewind(&search);
        explorer.abstraction.forget_units();
        explorer.chooser.rewind(0);
        (explorer.work.is_dry_run, explorer.work.choices.is_asking) = (true, is_asking);
        let flow = explorer.with_machine(&search, |machine| checked.begin(machine).and_then(|()| machine.finish()));
        (explorer.work.is_dry_run, explorer.work.choices.is_asking) = (false, false);
        match flow {
            Err(Stop::Refused(Verdict::ASKED)) => {
                explorer.work.abandon();
                None
            }
            Err(Stop::Refused(verdict)) => Some(checked.refusal(verdict)),
            Err(Stop::Overrun) => Some(Refusal::Overrun),
            _ => None,
        }
    }
}

impl World {
    /// Why the order would be refused now; `None` if it wouldn't. Only its head runs, so an overrun in its body or
    /// its triggers isn't foreseen.
    pub fn check(&self, order: Order<'_>) -> Result<Option<Refusal>, Error> {
        Forecaster::new().check(self, order)
    }

    /// The abilities that its archetype, its statuses and its things grant now, in declaration order.
    pub fn abilities(&self, unit: UnitId) -> Result<impl Iterator<Item = AbilityId> + '_, Error> {
        let (program, unit) = (&self.bundle.program, self.slot(unit)?);
        let rules = || self.state().rules(program, unit).map(|own| own.0);
        let mut granted: Vec<u16> = rules().flat_map(|rules| rules.grants.ids()).collect();
        for ability in rules().flat_map(|rules| &rules.conditions).flat_map(|own| own.grants.ids()) {
            let holds = Explorer::ask(self, |machine| machine.ask_conditions(Lookup::Grants(ability), unit))?;
            granted.extend(holds.then_some(ability));
        }
        granted.sort_unstable();
        granted.dedup();
        Ok(granted.into_iter().map(|ability| program.id(ability)))
    }

    /// What a unit may do now and to whom, with the refusal for the rest.
    ///
    /// Each granted ability is listed in declaration order, once for each unit of the right kind and side, in unit
    /// order. It is listed once with no target if it takes none, if there is no such unit (as `BadTarget`), or if it
    /// would be refused whatever its target. Facts are the world's.
    pub fn choices(&self, actor: UnitId) -> Result<Vec<Choice>, Error> {
        let (mut forecaster, mut choices) = (Forecaster::new(), Vec::new());
        for ability in self.abilities(actor)? {
            let (order, first) = (Order::new(actor, ability), choices.len());
            let refusal = forecaster.check(self, order)?;
            let kind = self.bundle.target_kind(ability)?;
            if refusal == Some(Refusal::BadTarget) && kind != TargetKind::Itself {
                for unit in if kind == TargetKind::Thing { self.things() } else { self.units().collect() } {
                    let refusal = forecaster.check(self, order.at(unit))?;
                    if refusal != Some(Refusal::BadTarget) {
                        choices.push(Choice { ability, target: unit.into(), refusal });
                    }
                }
            }
            if choices.len() == first {
                choices.push(Choice { ability, target: Target::Nothing, refusal });
            }
        }
        Ok(choices)
    }
}
