//! Playing a battle on a real world, with seeded draws, up to its end or to a unit's choice.

use ledger_vm::{Logging, Order, Overruns, Refusal, UnitId, Value, World, internals::Picker};

use super::{
    Battle, Ending,
    course::{Course, Move},
    opening::{Effect, Step},
    referee::Referee,
};
use crate::{
    Failure,
    limits::Meter,
    stage::{Checked, rejected},
    wording::grouped,
};

/// Where a game has stopped.
pub(super) enum Halt {
    Over(Ending),
    /// As [`Move::Choose`].
    Choice(UnitId, u16),
}

/// Looks on at a game. `()` doesn't.
pub(crate) trait Watch {
    /// Is shown the round, the world and the variables after each move.
    fn moved(&mut self, _round: u32, _world: &mut World, _variables: &[Value]) {}
    /// The same after each block of a pause.
    fn waited(&mut self, _round: u32, _world: &mut World, _variables: &[Value]) {}
    /// The course is about to find its next move.
    fn plans(&mut self, _course: &Course, _world: &mut World, _variables: &[Value]) {}
    /// The order of the plan line with this [index](super::plans::PlanLine::index) has been refused.
    fn refused(&mut self, _line: usize, _refusal: Refusal) {}
}

impl Watch for () {}

/// One playing of a battle after another, in the same memory.
#[derive(Debug)]
pub(super) struct Game {
    pub world: World,
    pub course: Course,
    pub referee: Referee,
    /// For `order shuffled`, `random` and `search`.
    pub picker: Picker,
}

impl Game {
    pub fn new(battle: &Battle, logging: Logging) -> Self {
        let mut world = battle.world.clone();
        world.set_logging(logging);
        Self { world, course: Course::default(), referee: Referee::new(battle), picker: Picker::default() }
    }

    /// Goes on from a world with other draws.
    #[inline(always)]
    pub fn resume(&mut self, world: &World, course: &Course, variables: &[Value], seed: u64) {
        self.world.clone_from(world);
        self.world.reseed(seed);
        self.course.copy_from(course);
        self.referee.variables.copy_from_slice(variables);
        (self.referee.meter, self.picker) = (Meter::default(), Picker::new(seed));
    }

    /// Starts over, and runs the steps of the `each trial`.
    #[inline(always)]
    pub fn open(&mut self, battle: &Battle, seed: u64, watch: &mut impl Watch) -> Checked {
        self.resume(&battle.world, &Course::default(), &battle.variables, seed);
        for step in &battle.opening {
            self.step(battle, step)?;
            watch.moved(0, &mut self.world, &self.referee.variables);
        }
        Ok(())
    }

    fn step(&mut self, battle: &Battle, step: &Step) -> Checked {
        let (Self { world, referee, .. }, line) = (self, &step.code.line);
        let results = step.code.call(world, None, &referee.variables, &mut referee.parameters)?;
        let effects = step.effects(&battle.context, results, &mut referee.terms)?;
        step.code.store(&referee.parameters, &mut referee.variables);
        for effect in effects {
            let mut should_stop = |world: &mut World, overruns: Overruns| {
                referee.meter.note(world);
                referee.meter.is_past(&battle.context.limits) || !overruns.is_empty()
            };
            let overruns = match effect {
                Effect::Order(order) => match world.order(referee.terms.on(order)).map_err(rejected(line))?.refusal() {
                    Some(refusal) => return Err(step.refused(&format!(" as {}", battle.names.refusal(refusal)))),
                    None => continue,
                },
                Effect::Fact(fact, [from, to], answer) => {
                    world.set_fact(world.bundle().id_at(fact), from, to, answer).map_err(rejected(line))?;
                    continue;
                }
                Effect::StartTurn(unit) => world.start_turn(unit).unwrap_or_default(),
                Effect::EndTurn(unit) => world.end_turn_until(unit, &mut should_stop).unwrap_or_default(),
                Effect::Wait(ticks) => world.advance_until(ticks, &mut should_stop),
            };
            if let Some(unit) = overruns.first() {
                return Err(battle.context.overrun_failure(
                    line,
                    &format!("a block of {}", battle.name_in_trial(unit, &referee.variables)),
                    world,
                ));
            } else if referee.meter.is_past(&battle.context.limits) {
                let most = grouped(battle.context.limits.play);
                let expected = format!("an `each trial` that sets off at most {most} blocks and steps");
                return Err(Failure::new(line, expected, "more; wait for less, or raise --play-limit"));
            }
        }
        Ok(())
    }

    /// Answers a [`Halt::Choice`].
    pub fn take(&mut self, battle: &Battle, order: Option<Order<'_>>) -> Checked {
        let Some(order) = order else {
            self.course.pass();
            return Ok(());
        };
        let outcome = self.world.order(order).map_err(rejected(&battle.head))?;
        self.referee.meter.note(&self.world);
        // Its head has been tried, so only an overrun can refuse it.
        if outcome.refusal().is_some() {
            let what = format!(
                "{}'s order of {}",
                battle.name_in_trial(order.actor(), &self.referee.variables),
                battle.names.of(order.ability())
            );
            return Err(battle.context.overrun_failure(&battle.head, &what, &self.world));
        }
        self.course.ordered(battle, &self.referee.variables, true)
    }

    /// It gives up at the end of the round after `last_round`, with no winner.
    #[inline(always)]
    pub fn run(&mut self, battle: &Battle, last_round: u32, watch: &mut impl Watch) -> Checked<Halt> {
        let (Self { world, course, referee, picker }, limits) = (self, &battle.context.limits);
        while !referee.meter.is_past(limits) {
            watch.plans(course, world, &referee.variables);
            let next = course.next(battle, world, referee)?;
            let overruns = match next {
                Move::Over(ending) => return Ok(Halt::Over(ending)),
                Move::Choose(unit, plan) => return Ok(Halt::Choice(unit, plan)),
                Move::Nothing => continue,
                Move::Pick(count) => {
                    course.picked(picker.pick(count).unwrap_or(0));
                    continue;
                }
                Move::Rank(unit) => {
                    if let Some(order_by) = &battle.order_by {
                        course.ranked(referee.number(order_by, world, Some(unit))?);
                    }
                    Overruns::default()
                }
                Move::Order(order) | Move::OrderWithTerms(order) => {
                    let order = if let Move::Order(_) = next { order } else { referee.terms.on(order) };
                    let refusal = world.order(order).map_err(rejected(&battle.head))?.refusal();
                    match refusal {
                        None => referee.fired[referee.line] += 1,
                        Some(refusal) => watch.refused(referee.line, refusal),
                    }
                    course.ordered(battle, &referee.variables, refusal.is_none())?;
                    Overruns::default()
                }
                // A unit that is gone has no turn to start or end.
                Move::StartTurn(unit) => world.start_turn(unit).unwrap_or_default(),
                Move::EndTurn(unit) => world
                    .end_turn_until(unit, |world, overruns| referee.should_stop(battle, world, overruns))
                    .unwrap_or_default(),
                Move::Pause(_) if course.round > last_round => {
                    return Ok(Halt::Over(Ending { winner: None, rounds: course.round }));
                }
                Move::Pause(0) => Overruns::default(),
                Move::Pause(ticks) => world.advance_until(ticks, |world, overruns| {
                    watch.waited(course.round, world, &referee.variables);
                    referee.should_stop(battle, world, overruns)
                }),
            };
            referee.meter.note(world);
            watch.moved(course.round, world, &referee.variables);
            if let Some(unit) = overruns.first() {
                let what =
                    format!("a block of {} in round {}", battle.name_in_trial(unit, &referee.variables), course.round);
                return Err(battle.context.overrun_failure(&battle.head, &what, world));
            }
        }
        let expected = format!("a battle of at most {} orders, blocks and steps", grouped(limits.play));
        let advice = match () {
            () if battle.is_unlimited() => "see that it can end",
            () if battle.has_turns => "lower its `rounds` or its `pause`",
            () => "lower its `lasts`",
        };
        let found = format!("more by round {}; {advice}, or raise --play-limit", grouped(course.round.into()));
        Err(Failure::new(&battle.head, expected, found))
    }
}
