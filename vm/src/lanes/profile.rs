//! What a kernel is traced for. A rule that none of its units has then costs it nothing.

use super::kernel::Who;
use crate::link::{Hooks, Owner, Program, Rewriting};
use crate::state::{Slot, State, Store};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Archetypes {
    #[default]
    None,
    One(u16),
    Many,
}

/// What has been met among the actors, or among the targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Met {
    pub archetypes: Archetypes,
    pub hooks: Hooks,
    /// For each [`Rewriting`].
    pub classes: [u64; 4],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Profile {
    pub(super) met: [Met; 2],
    /// The kinds of event that are logged.
    pub logged: u64,
    pub watched: Hooks,
}

impl Profile {
    pub(super) fn of(&self, who: Who) -> &Met {
        &self.met[who as usize]
    }

    /// Takes in an order's actor and target, and says whether anything about them was new.
    pub fn widen(&mut self, program: &Program, state: &State, units: [Slot; 2]) -> bool {
        let before = self.met;
        for (met, unit) in self.met.iter_mut().zip(units).filter(|&(_, unit)| state.is_alive(unit)) {
            let header = state.header(unit);
            let own = Archetypes::One(header.archetype);
            met.archetypes =
                if met.archetypes == Archetypes::None || met.archetypes == own { own } else { Archetypes::Many };
            met.hooks = met.hooks.or(header.hooks);
            for rewriting in Rewriting::all().into_iter().filter(|&own| header.hooks.any(Hooks::rewriting(own))) {
                let sets = state
                    .rules(program, unit)
                    .filter(|(_, held)| held.is_some() == (rewriting.owner == Owner::Statuses));
                sets.for_each(|(rules, _)| met.classes[rewriting.index()] |= rules.classes[rewriting.direction()]);
            }
        }
        self.met != before
    }
}
