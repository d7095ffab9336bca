//! Picking for the `optimal` units of real worlds.
//!
//! Whether a choice is within the limits must not hang on the trials that a thread has played before. So if the whole battle can be
//! solved, that is done first, and serves every trial. Otherwise each trial starts with nothing known.

use ledger_vm::{Value, World};

use super::{
    Abort, Depth, Solved, Unsolved,
    moves::Expander,
    optimal::Values,
    position::{Position, Stage},
    walk::Walk,
};
use crate::battle::{Battle, course::Course};

pub(crate) struct Oracle<'b> {
    expander: Expander<'b>,
    values: Values,
    is_solved: bool,
}

impl<'b> Oracle<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        let mut oracle = Self::blank(battle);
        if battle.obstacle().is_some() || oracle.solve().is_err() { Self::blank(battle) } else { oracle }
    }

    fn blank(battle: &'b Battle) -> Self {
        Self { expander: Expander::new(battle, &[]), values: Values::default(), is_solved: false }
    }

    fn solve(&mut self) -> Solved {
        let (battle, expander) = (self.expander.battle, &mut self.expander);
        let depth = Depth { rounds: battle.counted_rounds(&[]), cutoff: None, is_partial: false };
        while !self.is_solved {
            self.values = Values::default();
            let firsts = expander.first_scenes(&[], false);
            match firsts.and_then(|firsts| {
                battle.walk(Walk::new((expander, &mut self.values), firsts, &mut |_, _| Ok(())), depth)
            }) {
                Ok(_) => self.is_solved = true,
                Err(Abort::Restart) => {}
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }

    pub fn begin_trial(&mut self) {
        if !self.is_solved {
            *self = Self::blank(self.expander.battle);
        }
    }

    /// The index of an option of the unit whose choice the course has come to. Passing is the last.
    pub fn choose(&mut self, world: &World, course: &Course, variables: &[Value]) -> Result<usize, Unsolved> {
        let battle = self.expander.battle;
        let (variables, mut may_be_full) = (battle.lasting(variables, battle.opening.len(), &[]), self.is_solved);
        loop {
            match self.try_to_choose(world, course, &variables) {
                Ok(option) => return Ok(option),
                Err(Abort::Restart) => {}
                // A real world may differ from the solver's in ways that don't matter, and those add up over the trials.
                Err(Abort::TooWide(_)) if std::mem::take(&mut may_be_full) => {}
                Err(Abort::TooWide(why)) => return Err(battle.too_wide(&why, battle.rounds)),
                Err(Abort::Failed(failure)) => return Err(Unsolved::Failed(failure)),
            }
            self.expander.forget();
            self.values = Values::default();
        }
    }

    fn try_to_choose(&mut self, world: &World, course: &Course, variables: &[Value]) -> Solved<usize> {
        let Self { expander, values, .. } = self;
        expander.system.tell_apart(variables.iter().copied());
        let snapshot = expander.system.snapshot_of(world);
        let position = Position::new(expander.scene(snapshot, variables), course.clone(), None, Stage::Choosing);
        if expander.system.must_start_over() {
            Err(Abort::Restart)
        } else {
            values.option(expander, &position, course.round)
        }
    }
}
