//! Playing a battle out with seeded draws.

use ledger_vm::{
    Logging, Number, SourceLine, Value, World,
    hashing::{GOLDEN, mix},
};

use super::{
    Battle, Ending,
    game::{Game, Halt, Watch},
    player::Player,
};
use crate::{linked::Linked, stage::Checked};

/// The world's seed for a trial of a study. Studies with different seeds have unrelated trials.
pub fn trial_seed(seed: u64, trial: u64) -> u64 {
    // Mixing puts neighbouring seeds far apart.
    mix(seed.wrapping_add(GOLDEN)).wrapping_add(trial)
}

impl Battle {
    /// Sets the step and unit limits of its trials, so that tests can afford rules that run away.
    #[doc(hidden)]
    pub fn set_limits(&mut self, steps: u64, units: u32) {
        self.world.set_step_limit(steps);
        self.world.set_unit_limit(units);
    }
}

/// Plays one battle again and again, in the same memory.
pub struct Trials<'b> {
    battle: &'b Battle,
    game: Game,
    player: Player<'b>,
    /// The lines that have been warned of.
    capped: Vec<(SourceLine, Number)>,
}

impl std::fmt::Debug for Trials<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Trials").field("game", &self.game).finish_non_exhaustive()
    }
}

impl<'b> Trials<'b> {
    /// Readies a world for the battle.
    pub fn new(battle: &'b Battle, logging: Logging) -> Self {
        Self { battle, game: Game::new(battle, logging), player: Player::default(), capped: Vec::new() }
    }

    /// The world as the latest trial left it.
    pub fn world(&self) -> &World {
        &self.game.world
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        &mut self.game.world
    }

    /// The variables of the latest trial.
    pub(crate) fn variables(&self) -> &[Value] {
        &self.game.referee.variables
    }

    /// How often each [plan line](Battle::plan_lines) has been done, in all its trials.
    pub(crate) fn fired(&self) -> &[u64] {
        &self.game.referee.fired
    }

    /// Takes the events of the latest trial.
    #[doc(hidden)]
    pub fn drain_events(&mut self) -> impl Iterator<Item = ledger_vm::Event> + '_ {
        self.game.world.drain_events()
    }

    /// Plays the battle from a seed, such as [`trial_seed`] gives.
    pub fn play(&mut self, seed: u64) -> Checked<Ending> {
        self.play_watched(seed, &mut ())
    }

    /// The value of a measure of the latest trial's end; 1 or 0 for a condition.
    pub(crate) fn measure(&mut self, measure: &Linked, ending: Ending) -> Checked<Number> {
        let Game { world, referee, .. } = &mut self.game;
        referee.at_end(self.battle, ending, |referee| referee.number(measure, world, None))
    }

    #[inline]
    pub(crate) fn play_watched(&mut self, seed: u64, watch: &mut impl Watch) -> Checked<Ending> {
        let (ending, world) = (self.play_out(seed, watch), &self.game.world);
        if world.capped_lines().any(|line| !self.capped.contains(&line)) {
            self.capped.extend(world.capped_lines());
            self.battle.context.warn_of_capped(world.capped_lines());
        }
        ending
    }

    #[inline(always)]
    fn play_out(&mut self, seed: u64, watch: &mut impl Watch) -> Checked<Ending> {
        let Self { battle, game, player, .. } = self;
        player.begin_trial();
        game.open(battle, seed, watch)?;
        loop {
            let (order, plan) = match game.run(battle, u32::MAX, watch)? {
                Halt::Over(ending) => return Ok(ending),
                Halt::Choice(unit, plan) => (player.choose(battle, game, unit, plan)?, plan),
            };
            game.referee.fired[battle.policy(plan).index] += u64::from(order.is_some());
            game.take(battle, order)?;
            watch.moved(game.course.round, &mut game.world, &game.referee.variables);
        }
    }
}
