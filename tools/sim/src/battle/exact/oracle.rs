//! Picking for the `optimal` units of real worlds.
//!
//! Whether a choice is within the limits must not hang on the trials that a thread has played before. So if the whole battle can be
//! solved, that is done first, and serves every trial. Otherwise each trial starts with nothing known.

use ledger_vm::{Value, World};

use super::{
    Depth, Halt, Solved, Unsolved,
    moves::Mover,
    optimal::Values,
    position::{Position, Stage},
    walk::Walk,
};
use crate::battle::{Battle, course::Course};

pub(crate) struct Oracle<'b> {
    mover: Mover<'b>,
    values: Values,
    is_solved: bool,
}

impl<'b> Oracle<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        let mut oracle = Self::blank(battle);
        if battle.obstacle().is_some() || oracle.solve().is_err() { Self::blank(battle) } else { oracle }
    }

    fn blank(battle: &'b Battle) -> Self {
        Self { mover: Mover::new(battle, &[]), values: Values::default(), is_solved: false }
    }

    fn solve(&mut self) -> Solved {
        let (battle, mover) = (self.mover.battle, &mut self.mover);
        let depth = Depth { rounds: battle.counted_rounds(&[]), cutoff: None, is_partial: false };
        while !self.is_solved {
            self.values = Values::default();
            let firsts = mover.first_scenes(&[], false);
            match firsts
                .and_then(|firsts| battle.walk(Walk::new((mover, &mut self.values), firsts, &mut |_, _| Ok(())), depth))
            {
                Ok(_) => self.is_solved = true,
                Err(Halt::Void) => {}
                Err(halt) => return Err(halt),
            }
        }
        Ok(())
    }

    pub fn begin_trial(&mut self) {
        if !self.is_solved {
            *self = Self::blank(self.mover.battle);
        }
    }

    /// The index of an option of the unit whose choice the course has come to. Passing is the last.
    pub fn choose(&mut self, world: &World, course: &Course, variables: &[Value]) -> Result<usize, Unsolved> {
        let battle = self.mover.battle;
        let (variables, mut may_be_full) = (battle.lasting(variables, battle.opening.len(), &[]), self.is_solved);
        loop {
            match self.try_to_choose(world, course, &variables) {
                Ok(option) => return Ok(option),
                Err(Halt::Void) => {}
                // A real world may differ from the solver's in ways that don't matter, and those add up over the trials.
                Err(Halt::TooWide(_)) if std::mem::take(&mut may_be_full) => {}
                Err(Halt::TooWide(why)) => return Err(battle.too_wide(&why, battle.rounds)),
                Err(Halt::Failed(failure)) => return Err(Unsolved::Failed(failure)),
            }
            self.mover.forget();
            self.values = Values::default();
        }
    }

    fn try_to_choose(&mut self, world: &World, course: &Course, variables: &[Value]) -> Solved<usize> {
        let Self { mover, values, .. } = self;
        mover.system.tell_apart(variables.iter().copied());
        let snapshot = mover.system.snapshot_of(world);
        let position = Position::new(mover.scene(snapshot, variables), course.clone(), None, Stage::Choosing);
        if mover.system.must_start_over() { Err(Halt::Void) } else { values.option(mover, &position, course.round) }
    }
}
