//! A ready opponent for games.

mod methods;

pub use methods::{Halving, ORDERS_IN_PLAYOUT, Picker, best_option};

use crate::forecast::Options;
use crate::{
    Error, ForecastError, ForecastLimits, Forecaster, Fraction, Logging, Measure, Number, Offer, Order, UnitId, World,
};

/// How often an order is tried when its forecast is past the limits.
const SAMPLES: u64 = 64;

#[derive(Clone, Copy, Debug)]
enum Method {
    Random,
    Best,
    Search(u32),
}

/// Picks a unit's next order, as a plan's `random`, `best by` or `search` does. It never changes the world or sees its draws.
///
/// Its *goal* is the life of the unit's side less that of the other sides, unless it is [given one](Self::set_goal).
///
/// ```
/// # use ledger_vm::{Error, Opponent, UnitId, World};
/// fn take_turn(world: &mut World, opponent: &mut Opponent, unit: UnitId) -> Result<(), Error> {
///     world.start_turn(unit)?;
///     // An order that costs nothing could be picked for ever.
///     for _ in 0..20 {
///         let Some(offer) = opponent.choose(world, unit)? else { break };
///         world.order(offer.order())?;
///     }
///     world.end_turn(unit).map(drop)
/// }
/// ```
#[derive(Debug)]
pub struct Opponent {
    method: Method,
    picker: Picker,
    options: Options,
    halving: Halving,
    judge: Judge,
    playouts: Playouts,
}

/// Scores worlds and orders by the goal.
#[derive(Debug, Default)]
struct Judge {
    goal: Vec<(Measure, Number)>,
    forecaster: Forecaster,
}

#[derive(Debug)]
struct Playouts {
    rounds: u32,
    pause: u64,
    has_turns: bool,
    turn_order: Vec<UnitId>,
    /// Those of the search in hand, with its unit last.
    turns: Vec<UnitId>,
    options: Options,
    world: Option<World>,
}

impl Opponent {
    fn new(method: Method, seed: u64) -> Self {
        let (options, halving, judge) = Default::default();
        let (turn_order, turns, world) = Default::default();
        let playouts =
            Playouts { rounds: 3, pause: 0, has_turns: true, turn_order, turns, options: Options::default(), world };
        Self { method, picker: Picker::new(seed), options, halving, judge, playouts }
    }

    /// One that takes any order, evenly, and passes only when there is none.
    pub fn random(seed: u64) -> Self {
        Self::new(Method::Random, seed)
    }

    /// One that takes the order after which the exact mean of its goal is highest, and passes unless that is a gain.
    ///
    /// Each forecast has a budget of so many steps. An order that needs more is sampled instead. The default goal counts
    /// the units that exist before the order, on their present sides, so a summon or a change of side is no gain by itself.
    pub fn best(steps: u64, seed: u64) -> Self {
        let mut opponent = Self::new(Method::Best, seed);
        opponent.judge.forecaster.set_limits(ForecastLimits::default().steps(steps));
        opponent
    }

    /// One that plays on from its options so many times in all, with every unit playing at random, and takes the option that
    /// ends best for its goal. What it picks may improve between releases.
    pub fn search(playouts: u32, seed: u64) -> Self {
        Self::new(Method::Search(playouts), seed)
    }

    /// Makes its goal the sum of these measures of units, each times its weight. With none, it is life again.
    pub fn set_goal(&mut self, goal: &[(Measure, Number)]) {
        goal.clone_into(&mut self.judge.goal);
    }

    /// Sets how many rounds a playout lasts, and the ticks that pass in each; 3 and 0 by default. A round ends with the
    /// unit's own next turn. `best` lets as many ticks pass as one round has, so that casts land.
    pub fn set_rounds(&mut self, rounds: u32, ticks: u64) {
        (self.playouts.rounds, self.playouts.pause) = (rounds, ticks);
        self.judge.forecaster.set_horizon(ticks);
    }

    /// Sets whether turns are started and ended in a playout, as they are by default.
    pub fn set_turns(&mut self, has_turns: bool) {
        self.playouts.has_turns = has_turns;
    }

    /// Sets who acts in a playout, in a ring. With none, as by default, each living unit that has a side does, in unit order.
    pub fn set_turn_order(&mut self, units: &[UnitId]) {
        units.clone_into(&mut self.playouts.turn_order);
    }

    /// The unit's next order, or `None` to pass. An ability with more than 10,000 ways to be tried is never picked.
    pub fn choose(&mut self, world: &World, unit: UnitId) -> Result<Option<Offer>, Error> {
        let Self { method, picker, options, halving, judge, playouts } = self;
        options.list(world, unit)?;
        let (count, side) = (options.count(), world.side(unit)?.unwrap_or(unit));
        if !matches!(method, Method::Random) {
            // This reports a goal with a wrong id even when there is nothing to choose from.
            judge.score(world, side)?;
        }
        let picked = match *method {
            Method::Random => picker.pick(count),
            Method::Best => {
                let seed = picker.pick(1 << 30).unwrap_or(0) as u64;
                best_option(Fraction::ZERO, (0..count).map(|at| judge.gain(world, side, options.order(at), seed)))?
            }
            Method::Search(budget) => {
                playouts.line_up(world, unit);
                halving.search((count, budget), picker, |option, seed| {
                    judge.score(playouts.play(world, option.map(|at| options.order(at)), seed), side)
                })?
            }
        };
        Ok(picked.map(|index| options.offer(index)))
    }
}

/// 1 for a unit of this side, or for one that stands alone; −1 for another side's.
fn sign(world: &World, unit: UnitId, side: UnitId) -> i64 {
    world.side(unit).ok().flatten().map_or(i64::from(unit == side), |own| if own == side { 1 } else { -1 })
}

impl Judge {
    /// In ten-thousandths.
    fn score(&mut self, world: &World, side: UnitId) -> Result<i64, Error> {
        let mut sum = 0i64;
        if let Some(life) = world.bundle.life_pool().filter(|_| self.goal.is_empty()) {
            for unit in world.units().filter(|&unit| world.is_alive(unit)) {
                sum = sum.saturating_add(sign(world, unit, side) * world.pool(unit, life)?.0);
            }
        }
        for &(measure, weight) in &self.goal {
            let value = match self.forecaster.measure_now(world, measure) {
                Err(Error::StaleUnit(_)) => Number::ZERO,
                value => value?,
            };
            sum = sum.saturating_add((value * weight).0);
        }
        Ok(sum)
    }

    /// The mean change in the goal, which is the sum of those in its parts.
    fn gain(&mut self, world: &World, side: UnitId, order: Order<'_>, seed: u64) -> Result<Fraction, Error> {
        let mut parts = self.goal.clone();
        if let Some(life) = world.bundle.life_pool().filter(|_| parts.is_empty()) {
            let changed = self.forecaster.changed_pools(world, order);
            let touched = |&unit: &UnitId| changed.as_ref().map_or(true, |pools| pools.contains(&(unit, life)));
            let part = |unit| (Measure::Pool(unit, life), Number(sign(world, unit, side) * Number::ONE.0));
            parts.extend(world.units().filter(touched).map(part));
        }
        let mut gain = Fraction::ZERO;
        for (measure, weight) in parts {
            let now = match self.forecaster.measure_now(world, measure) {
                Err(Error::StaleUnit(_)) => continue,
                now => Fraction::from(now?),
            };
            let mean = match self.forecaster.distribution(world, order, measure) {
                Err(ForecastError::TooWide) => (self.forecaster.sample(world, order, measure, SAMPLES, seed))
                    .map(|estimate| Number::from_f64(estimate.mean).unwrap_or_default().into()),
                exact => exact.map(|own| own.mean().clone()),
            };
            gain = &gain + &(&(mean.as_ref().unwrap_or(&now) - &now) * &weight.into());
        }
        Ok(gain)
    }
}

impl Playouts {
    fn line_up(&mut self, world: &World, unit: UnitId) {
        self.turns.clone_from(&self.turn_order);
        if self.turns.is_empty() {
            world.visit_living(|unit, _, side| self.turns.extend(side.map(|_| unit)));
        }
        match self.turns.iter().position(|&own| own == unit) {
            Some(at) => self.turns.rotate_left(at + 1),
            None => self.turns.push(unit),
        }
    }

    /// The world that one playout ends in. A unit that is gone has no turn, and a block that overruns is undone.
    fn play(&mut self, first: &World, order: Option<Order<'_>>, seed: u64) -> &World {
        let Self { rounds, pause, has_turns, ref turns, ref mut options, ref mut world, .. } = *self;
        let (world, mut picker) = (world.get_or_insert_with(|| first.clone()), Picker::new(seed));
        world.clone_from(first);
        world.set_logging(Logging::Off);
        world.reseed(seed);
        let mut finish_turn = |world: &mut World, unit, orders| {
            for _ in 0..orders {
                let Some(index) = options.list(world, unit).ok().and_then(|()| picker.pick(options.count())) else {
                    break;
                };
                _ = world.order(options.order(index));
            }
            has_turns.then(|| world.end_turn(unit));
        };
        order.map(|order| world.order(order));
        finish_turn(world, turns[turns.len() - 1], if order.is_some() { ORDERS_IN_PLAYOUT } else { 0 });
        for _ in 0..rounds {
            world.advance(pause);
            for &unit in turns {
                has_turns.then(|| world.start_turn(unit));
                finish_turn(world, unit, ORDERS_IN_PLAYOUT);
            }
        }
        world
    }
}
