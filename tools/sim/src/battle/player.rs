//! Picking a unit's order in a trial, by the last line of its plan.

use ledger_compiler::internals::play::Method;
use ledger_vm::{
    ForecastError, Forecaster, Fraction, Logging, Order, UnitId,
    internals::{Halving, ORDERS_IN_PLAYOUT, Options, best_option},
};

use super::{
    Battle, Ending,
    exact::{Oracle, Unsolved},
    game::{Game, Halt},
    referee::Goal,
};
use crate::{Failure, linked::Linked, stage::Checked};

/// A playout of a battle with no last round is given up after so many more.
const ROUNDS_IN_PLAYOUT: u32 = 1_000;

/// Its buffers, and what it has solved, serve all the trials of one thread.
#[derive(Default)]
pub(super) struct Player<'b> {
    options: Options,
    forecaster: Option<Forecaster>,
    halving: Halving,
    playout: Option<Box<(Game, Options)>>,
    oracle: Option<Box<Oracle<'b>>>,
}

impl<'b> Player<'b> {
    #[inline]
    pub fn begin_trial(&mut self) {
        self.oracle.iter_mut().for_each(|oracle| oracle.begin_trial());
    }

    /// The order that the unit takes, unless it passes.
    pub fn choose(
        &mut self,
        battle: &'b Battle,
        game: &mut Game,
        unit: UnitId,
        plan: u16,
    ) -> Checked<Option<Order<'_>>> {
        let (policy, options) = (battle.policy(plan), &mut self.options);
        policy.list(&game.world, unit, options)?;
        let too_wide = |expected: &str, excess| {
            Failure::new(&policy.line, expected, "TooWide; `search` has no such limit").because(excess)
        };
        let picked = match (policy.method, &policy.by) {
            _ if options.count() == 0 => None,
            (Method::Random, _) => game.picker.pick(options.count()),
            (Method::Best, Some(by)) => {
                let forecaster = self.forecaster.get_or_insert_with(|| battle.context.quiet_forecaster());
                best(by, (game, unit), options, forecaster).map_err(|failure| {
                    failure.unwrap_or_else(|| {
                        let excess = forecaster.last_too_wide().map(|why| battle.context.too_wide(why));
                        too_wide("an exact mean for each order", excess)
                    })
                })?
            }
            _ if game.course.is_turn_full() => None,
            (Method::Search(playouts), _) => {
                let goal = Goal::of(battle, &game.world, unit, plan);
                let (copy, own) = &mut **self
                    .playout
                    .get_or_insert_with(|| (Game::new(battle, Logging::Off), Options::default()).into());
                self.halving.search((options.count(), playouts), &mut game.picker, |option, seed| {
                    copy.resume(&game.world, &game.course, &game.referee.variables, seed);
                    copy.take(battle, option.map(|index| options.order(index)))?;
                    let ending = play_out(battle, copy, own)?;
                    copy.referee.score(battle, &mut copy.world, goal, ending)
                })?
            }
            _ => {
                let oracle = self.oracle.get_or_insert_with(|| Oracle::new(battle).into());
                let picked =
                    oracle.choose(&game.world, &game.course, &game.referee.variables).map_err(|why| match why {
                        Unsolved::Failed(failure) => failure,
                        Unsolved::TooWide(excess) => too_wide("a battle that can be solved to its end", Some(*excess)),
                    })?;
                Some(picked).filter(|&index| index < options.count())
            }
        };
        Ok(picked.map(|index| self.options.order(index)))
    }
}

/// It fails with nothing if a forecast is too wide.
fn best(
    by: &Linked,
    (Game { world, referee, .. }, unit): (&mut Game, UnitId),
    options: &Options,
    forecaster: &mut Forecaster,
) -> Result<Option<usize>, Option<Box<Failure>>> {
    let now = Fraction::from(referee.number(by, world, Some(unit))?);
    by.load(&referee.variables, &mut referee.parameters);
    let mean =
        |index| match forecaster.script_mean(world, options.order(index), (&by.script, unit, &referee.parameters)) {
            Err(ForecastError::Refused(_)) => Ok(now.clone()),
            mean => mean.map_err(|_| None),
        };
    best_option(now.clone(), (0..options.count()).map(mean))
}

/// Whoever would play by itself plays at random.
fn play_out(battle: &Battle, game: &mut Game, options: &mut Options) -> Checked<Ending> {
    let last_round = if battle.is_unlimited() { game.course.round.saturating_add(ROUNDS_IN_PLAYOUT) } else { u32::MAX };
    loop {
        let (unit, plan) = match game.run(battle, last_round, &mut ())? {
            Halt::Over(ending) => return Ok(ending),
            Halt::Choice(unit, plan) => (unit, plan),
        };
        battle.policy(plan).list(&game.world, unit, options)?;
        let count = if game.course.orders() < ORDERS_IN_PLAYOUT { options.count() } else { 0 };
        let order = game.picker.pick(count).map(|index| options.order(index));
        game.take(battle, order)?;
    }
}
