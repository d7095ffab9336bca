//! Playing a battle out with seeded draws.

use ledger_vm::{
    Logging, Number, Overruns, SourceLine, World,
    hashing::{GOLDEN, mix},
};

use super::{
    Battle, Ending,
    course::{Course, Move, Referee},
};
use crate::{
    Failure,
    limits::Meter,
    linked::as_number,
    stage::{Checked, rejected},
    wording::grouped,
};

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
#[derive(Debug)]
pub struct Trials<'b> {
    battle: &'b Battle,
    pub(crate) world: World,
    course: Course,
    referee: Referee,
    /// The lines that have been warned of.
    capped: Vec<(SourceLine, Number)>,
}

impl<'b> Trials<'b> {
    /// Readies a world for the battle.
    pub fn new(battle: &'b Battle, logging: Logging) -> Self {
        let mut world = battle.world.clone();
        world.set_logging(logging);
        Self { battle, world, course: Course::default(), referee: Referee::new(battle), capped: Vec::new() }
    }

    /// The world as the latest trial left it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Takes the events of the latest trial.
    #[doc(hidden)]
    pub fn drain_events(&mut self) -> impl Iterator<Item = ledger_vm::Event> + '_ {
        self.world.drain_events()
    }

    /// Plays the battle from a seed, such as [`trial_seed`] gives.
    pub fn play(&mut self, seed: u64) -> Checked<Ending> {
        self.play_watched(seed, |_, _| {})
    }

    /// Shows `watch` the round and the world after each move.
    #[inline]
    pub(crate) fn play_watched(&mut self, seed: u64, watch: impl FnMut(u32, &mut World)) -> Checked<Ending> {
        let ending = self.play_out(seed, watch);
        if self.world.capped_lines().any(|line| !self.capped.contains(&line)) {
            self.capped.extend(self.world.capped_lines());
            self.battle.context.warn_of_capped(self.world.capped_lines());
        }
        ending
    }

    #[inline(always)]
    fn play_out(&mut self, seed: u64, mut watch: impl FnMut(u32, &mut World)) -> Checked<Ending> {
        let Self { battle, world, course, referee, .. } = self;
        let limits = &battle.context.limits;
        world.clone_from(&battle.world);
        world.reseed(seed);
        course.restart();
        referee.meter = Meter::default();
        while !referee.meter.is_past(limits) {
            let next = course.next(battle, world, referee)?;
            let mut should_stop = |world: &World, overruns: Overruns| {
                referee.meter.note(world);
                referee.meter.is_past(limits) || !overruns.is_empty() || referee.is_decided(world)
            };
            let overruns = match next {
                Move::Over(ending) => return Ok(ending),
                Move::Rank(unit) => {
                    if let Some(order_by) = &battle.order_by {
                        let rank = order_by.call(world, Some(unit), &referee.variables, &mut referee.parameters)?;
                        course.ranked(as_number(rank[0]));
                    }
                    Overruns::default()
                }
                Move::Order(order) | Move::OrderWithTerms(order) => {
                    let order = if let Move::Order(_) = next { order } else { referee.terms.on(order) };
                    let outcome = world.order(order).map_err(rejected(&battle.head))?;
                    course.ordered(battle, outcome.refusal().is_none())?;
                    Overruns::default()
                }
                // A unit that is gone has no turn to start or end.
                Move::StartTurn(unit) => world.start_turn(unit).unwrap_or_default(),
                Move::EndTurn(unit) => world.end_turn_until(unit, &mut should_stop).unwrap_or_default(),
                Move::Pause(0) => Overruns::default(),
                Move::Pause(ticks) => world.advance_until(ticks, &mut should_stop),
            };
            referee.meter.note(world);
            watch(course.round, world);
            if let Some(unit) = overruns.first() {
                let what = format!("a block of {} in round {}", battle.names.unit(unit), course.round);
                return Err(battle.context.overrun_failure(&battle.head, &what, world));
            }
        }
        let expected = format!("a battle of at most {} orders, blocks and steps", grouped(limits.play));
        let advice = if battle.is_unlimited() { "see that it can end" } else { "lower its `rounds` or its `pause`" };
        let found = format!("more by round {}; {advice}, or raise --play-limit", grouped(course.round.into()));
        Err(Failure::new(&battle.head, expected, found))
    }
}
