//! Playing a battle in which the caller makes one unit's choices, as a learning agent does.

use ledger_vm::{Id, Logging, Order, UnitId, World, internals::Options};

use super::{
    Battle, Ending,
    game::{Game, Halt},
    player::Player,
};
use crate::{Failure, linked::as_unit, stage::Checked, wording::listed};

/// One playing after another. The caller chooses where the last line of the agent's plan would, and all others follow their plans.
pub struct Episode<'b> {
    battle: &'b Battle,
    game: Game,
    player: Player<'b>,
    /// The agent's index in the cast.
    member: usize,
    agent: UnitId,
    side: Option<UnitId>,
    options: Options,
    ending: Option<Ending>,
}

impl std::fmt::Debug for Episode<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Episode").field("game", &self.game).finish_non_exhaustive()
    }
}

impl<'b> Episode<'b> {
    /// Begins one from seed 0, with the unit that the battle calls `agent`.
    pub fn new(battle: &'b Battle, agent: &str) -> Checked<Self> {
        let fighters = battle.cast.members.iter().enumerate().filter(|own| own.1.side.is_some());
        let Some((member, own)) = fighters.clone().find(|own| battle.names.unit(own.1.unit) == agent) else {
            let names = listed(fighters.map(|own| battle.names.unit(own.1.unit)));
            return Err(Failure::new(&battle.head, format!("a unit on a side that is called {agent}"), names));
        };
        let (game, player, options) = (Game::new(battle, Logging::Off), Player::default(), Options::default());
        let mut episode = Self { battle, game, player, member, agent: own.unit, side: None, options, ending: None };
        episode.open(0)?;
        let plan = episode.game.world.archetype(episode.agent).ok().and_then(|own| battle.plan_of[own.index()]);
        if plan.is_none_or(|plan| battle.plans[usize::from(plan)].policy.is_none()) {
            let expected =
                format!("a plan for {agent} that ends in `random` or another policy, whose place the agent takes");
            return Err(Failure::new(&battle.head, expected, "none"));
        }
        episode.run().map(|()| episode)
    }

    fn open(&mut self, seed: u64) -> Checked {
        self.player.begin_trial();
        self.game.open(self.battle, seed, &mut ())?;
        let slot = self.battle.cast.members[self.member].slot;
        self.agent = slot.and_then(|slot| as_unit(self.game.referee.variables[slot])).unwrap_or(self.agent);
        self.side = self.game.world.side(self.agent).ok().flatten();
        Ok(())
    }

    /// Starts over from a seed, and plays up to the agent's first choice.
    pub fn begin(&mut self, seed: u64) -> Checked {
        self.open(seed).and_then(|()| self.run())
    }

    /// Takes one of the [options](Self::options), or with none or an index past them passes, and plays up to the next choice.
    /// After the end, it does nothing.
    pub fn act(&mut self, option: Option<usize>) -> Checked {
        if self.ending.is_some() {
            return Ok(());
        }
        let order = option.filter(|&index| index < self.options.count()).map(|index| self.options.order(index));
        self.game.take(self.battle, order).and_then(|()| self.run())
    }

    fn run(&mut self) -> Checked {
        let Self { battle, game, player, options, .. } = self;
        self.ending = loop {
            match game.run(battle, u32::MAX, &mut ())? {
                Halt::Over(ending) => break Some(ending),
                Halt::Choice(unit, plan) if unit == self.agent => {
                    battle.policy(plan).list(&game.world, unit, options)?;
                    if options.count() > 0 && !game.course.is_turn_full() {
                        break None;
                    }
                    game.take(battle, None)?;
                }
                Halt::Choice(unit, plan) => {
                    let order = player.choose(battle, game, unit, plan)?;
                    game.take(battle, order)?;
                }
            }
        };
        Ok(())
    }

    /// The orders that the agent may give now. There is at least one until the end.
    pub fn options(&self) -> impl ExactSizeIterator<Item = Order<'_>> {
        (0..if self.ending.is_some() { 0 } else { self.options.count() }).map(|index| self.options.order(index))
    }

    /// The agent's unit in this playing.
    pub fn agent(&self) -> UnitId {
        self.agent
    }

    /// The side that it has begun on.
    pub fn side(&self) -> Option<UnitId> {
        self.side
    }

    /// The world as it stands.
    pub fn world(&self) -> &World {
        &self.game.world
    }

    /// How many rounds have begun.
    pub fn round(&self) -> u32 {
        self.game.course.round
    }

    /// How it has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }
}
