//! The units that reports tell of by name.

use std::collections::HashSet;

use ledger_compiler::internals::play::{self, Slot, Variable};
use ledger_vm::{Logging, UnitId, Value};

use super::{Battle, game::Game, is_marker, lineup::granted, trial_seed};
use crate::{
    Names,
    linked::{Linked, as_unit, nobody},
    stage::Checked,
};

/// Those that a battle's steps make, and those that its `each trial` names.
#[derive(Debug)]
pub(crate) struct Cast {
    /// In unit order.
    pub members: Vec<Member>,
    /// Without the units of the `each trial`.
    pub first_names: Names,
    /// Those that the `each trial` sets.
    pub variables: Vec<(Slot, Variable)>,
    /// If two sides have the same units, the one that moves first.
    pub first_in_mirror: Option<UnitId>,
    /// Those that its fighters and their things grant, as a sorted set.
    pub abilities: Vec<u16>,
}

#[derive(Debug)]
pub(crate) struct Member {
    /// As it is in the first trial.
    pub unit: UnitId,
    /// The variable that names it, if each trial makes it anew.
    pub slot: Option<Slot>,
    /// The side that it starts on, unless it is only a marker.
    pub side: Option<UnitId>,
    /// Whether any unit starts on its side, or a `win` line names it.
    pub is_side: bool,
}

impl Cast {
    pub(super) fn new(first_names: Names) -> Self {
        Self { members: Vec::new(), first_names, variables: Vec::new(), first_in_mirror: None, abilities: Vec::new() }
    }

    /// Fills `units` with the members as they are where the `each trial` has left these variables: sorted, each with its index.
    pub fn find(&self, variables: &[Value], units: &mut Vec<(UnitId, usize)>) {
        let now =
            |(at, own): (usize, &Member)| Some((own.slot.map_or(Some(own.unit), |slot| as_unit(variables[slot]))?, at));
        units.clear();
        units.extend(self.members.iter().enumerate().filter_map(now));
        units.sort_unstable();
    }

    /// Each side that the `each trial` makes, with its variable.
    pub(super) fn sides_by_slot(&self) -> impl Iterator<Item = (Slot, UnitId)> + '_ {
        self.members.iter().filter(|own| own.is_side).filter_map(|own| Some((own.slot?, own.unit)))
    }
}

impl Battle {
    /// The member that a side is, where the `each trial` has left these variables. Its handle may differ from trial to trial.
    pub(crate) fn side_in_cast(&self, side: UnitId, variables: &[Value]) -> UnitId {
        let named = self.cast.sides_by_slot().find(|&(slot, _)| as_unit(variables[slot]) == Some(side));
        match named {
            Some((_, member)) => member,
            None if self.opening.is_empty() || self.world.contains(side) => side,
            None => nobody(),
        }
    }

    /// What a unit is called, where the `each trial` has left these variables.
    #[cold]
    pub(crate) fn name_in_trial(&self, unit: UnitId, variables: &[Value]) -> &str {
        match self
            .cast
            .variables
            .iter()
            .find(|own| variables.get(own.0).and_then(|&value| as_unit(value)) == Some(unit))
        {
            Some((_, variable)) if !self.world.contains(unit) => &variable.name,
            _ => self.cast.first_names.unit(unit),
        }
    }

    /// Runs the `each trial` once, to see who takes part.
    pub(super) fn with_cast(mut self, source: &play::Battle) -> Checked<Self> {
        let mut game = Game::new(&self, Logging::Off);
        game.open(&self, trial_seed(0, 1), &mut ())?;
        let (world, values) = (&mut game.world, &game.referee.variables);
        let is_set = |(slot, _): &(Slot, _)| self.opening.iter().any(|step| step.code.slots.contains(slot));
        self.cast.variables = source.play.variables.iter().cloned().enumerate().filter(is_set).collect();
        self.cast.variables.iter().for_each(|(slot, variable)| self.names.learn(variable, values[*slot]));
        self.names.learn_the_rest(world);
        let mut sides: HashSet<UnitId> = world.units().filter_map(|unit| world.side(unit).ok()?).collect();
        for win in &source.wins {
            let side = Linked::new(&self.context, &win.side, &win.line)?;
            sides.extend(as_unit(side.call(world, None, values, &mut Vec::new())?[0]));
        }
        let member = |unit| {
            let is_new = !self.world.contains(unit);
            let slot = is_new.then(|| values.iter().position(|&value| as_unit(value) == Some(unit))).flatten();
            let (side, is_side) = (world.side(unit).ok().flatten(), sides.contains(&unit));
            let side = side.filter(|_| !is_marker(world, unit));
            (!is_new || slot.is_some()).then_some(Member { unit, slot, side, is_side })
        };
        self.cast.members = world.units().filter_map(member).collect();
        self.cast.abilities = granted(world);
        self.cast.first_in_mirror = self.first_in_mirror(&mut game)?;
        Ok(self)
    }
}
