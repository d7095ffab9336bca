//! The rules of a battle, stated once: who does what next, and when it is over.
//!
//! A [`Course`] never draws and never changes the world. It names the next [`Move`], and whoever drives it carries
//! that out: a trial once, with seeded draws, and the exact solver once for each way that it can go.

use std::cmp::Reverse;

use ledger_vm::{Number, Order, UnitId, World};

use super::{
    Battle,
    plans::PlanLine,
    referee::{Ending, Referee},
};
use crate::{Failure, stage::Checked};

/// A turn with this many orders is taken to be endless.
const ENDLESS_TURN: u8 = 100;

/// The next thing to do to the world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Move {
    /// Run `order by` for this unit, and tell [`Course::ranked`].
    Rank(UnitId),
    /// Take one of so many, evenly, and tell [`Course::picked`].
    Pick(usize),
    StartTurn(UnitId),
    /// Have the last line of this plan pick among the unit's options. Give the order and tell [`Course::ordered`], or else
    /// [`Course::pass`].
    Choose(UnitId, u16),
    /// Give this order, and tell [`Course::ordered`].
    Order(Order<'static>),
    /// The same, with [`Referee::terms`].
    OrderWithTerms(Order<'static>),
    /// End this turn, but stop between its blocks if [`Referee::is_decided`].
    EndTurn(UnitId),
    /// Let these ticks pass, but stop between blocks if [`Referee::is_decided`].
    Pause(u64),
    /// A unit's plan comes next, in a battle with no turns.
    Nothing,
    Over(Ending),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Phase {
    #[default]
    BetweenRounds,
    /// This many of `waiting` have their rank.
    Ranking(u32),
    BetweenTurns,
    /// `unit` has done this many `orders`, and tries this `line` of its plan next. Its policy follows its lines.
    Acting {
        unit: UnitId,
        plan: u16,
        line: u32,
        orders: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Turn {
    unit: UnitId,
    plan: u16,
    rank: Number,
}

/// How far a battle has got. With the world, this is all its state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Course {
    /// The number of rounds begun.
    pub round: u32,
    phase: Phase,
    /// Those yet to act in this round: in unit order while they are ranked, and then with the next one last.
    waiting: Vec<Turn>,
    /// In a shuffled order, how many of the next ones have been drawn.
    drawn: u32,
}

impl Course {
    /// Becomes a copy of another, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        (self.round, self.phase, self.drawn) = (other.round, other.phase, other.drawn);
        self.waiting.clone_from(&other.waiting);
    }

    /// How many orders have been done in this turn.
    pub fn orders(&self) -> u8 {
        if let Phase::Acting { orders, .. } = self.phase { orders } else { 0 }
    }

    /// Whether another order would make this turn endless, so that a unit that looks ahead has to pass.
    pub fn is_turn_full(&self) -> bool {
        self.orders() + 1 >= ENDLESS_TURN
    }

    /// How many units have yet to begin their turns in this round.
    pub fn turns_left(&self) -> usize {
        self.waiting.len()
    }

    /// The unit whose plan the next move comes from, if any, and the lines that it may try.
    pub fn lines_ahead<'b>(&self, battle: &'b Battle) -> Option<(UnitId, &'b [PlanLine])> {
        let Phase::Acting { unit, plan, line, .. } = self.phase else { return None };
        Some((unit, battle.plans[usize::from(plan)].lines.get(line as usize..)?))
    }

    /// The next move. The world is only read; it is borrowed mutably for its registers.
    #[inline(always)]
    pub fn next(&mut self, battle: &Battle, world: &mut World, referee: &mut Referee) -> Checked<Move> {
        referee.set_round(battle, self.round);
        if let Some(winner) = referee.verdict(battle, world)? {
            return Ok(Move::Over(Ending { winner, rounds: self.round }));
        }
        self.go_on(battle, world, referee)
    }

    /// The next move, where the battle is known not to be over yet.
    #[inline(always)]
    pub fn go_on(&mut self, battle: &Battle, world: &mut World, referee: &mut Referee) -> Checked<Move> {
        loop {
            match self.phase {
                Phase::BetweenRounds if self.round >= battle.rounds => {
                    return Ok(Move::Over(Ending { winner: None, rounds: self.round }));
                }
                Phase::BetweenRounds => {
                    self.begin_round(battle, world);
                    referee.set_round(battle, self.round);
                    // A `win` line may read `round`.
                    if let Some(winner) = referee.verdict(battle, world)? {
                        return Ok(Move::Over(Ending { winner, rounds: self.round }));
                    }
                }
                Phase::Ranking(done) => match self.waiting.get(done as usize) {
                    Some(turn) if battle.order_by.is_some() => return Ok(Move::Rank(turn.unit)),
                    _ => self.line_up(),
                },
                Phase::BetweenTurns if battle.is_shuffled && self.needs_draw(battle) => {
                    return Ok(Move::Pick(self.waiting.len() - self.drawn as usize));
                }
                Phase::BetweenTurns => {
                    let Some(Turn { unit, plan, .. }) = self.waiting.pop() else {
                        self.phase = Phase::BetweenRounds;
                        return Ok(Move::Pause(battle.pause));
                    };
                    self.drawn = self.drawn.saturating_sub(1);
                    if world.is_alive(unit) {
                        self.phase = Phase::Acting { unit, plan, line: 0, orders: 0 };
                        return Ok(if battle.has_turns { Move::StartTurn(unit) } else { Move::Nothing });
                    }
                }
                Phase::Acting { unit, plan, line: first, orders } => {
                    let own = &battle.plans[usize::from(plan)];
                    let (lines, mut at) = (own.lines.get(first as usize..), |line| {
                        self.phase = Phase::Acting { unit, plan, line, orders }
                    });
                    match lines.map(|lines| world.follow_plan(unit, lines, &referee.variables, &mut referee.meter.cost))
                    {
                        Some(Some((index, target))) => {
                            let line = &own.lines[first as usize + index];
                            let target = target
                                .ok_or_else(|| battle.context.overrun_failure(&line.choice.line, "this line", world))?;
                            referee.line = line.index;
                            if let Some(ability) = line.ability {
                                at(first + index as u32);
                                let order = Order::new(unit, ability).at(target);
                                let Some(terms) = &line.terms else { return Ok(Move::Order(order)) };
                                referee.terms.fill(world.bundle(), terms, world.planned_terms(&line.choice.script));
                                return Ok(Move::OrderWithTerms(order));
                            }
                            referee.fired[referee.line] += 1;
                        }
                        Some(None) if own.policy.is_some() && world.is_alive(unit) => {
                            at(own.lines.len() as u32);
                            return Ok(Move::Choose(unit, plan));
                        }
                        _ => {}
                    }
                    self.phase = Phase::BetweenTurns;
                    if battle.has_turns {
                        return Ok(Move::EndTurn(unit));
                    }
                }
            }
        }
    }

    /// Each turn is drawn as it comes, which leaves a solver fewer positions. Only `optimal` could tell, and it is told the whole order.
    fn needs_draw(&self, battle: &Battle) -> bool {
        (self.drawn == 0 || battle.is_optimal) && self.drawn as usize + 1 < self.waiting.len()
    }

    /// Answers a [`Move::Pick`].
    pub fn picked(&mut self, index: usize) {
        let undrawn = self.waiting.len() - self.drawn as usize;
        self.waiting[undrawn - 1 - index..undrawn].rotate_left(1);
        self.drawn += 1;
    }

    /// Answers a [`Move::Choose`] with no order.
    pub fn pass(&mut self) {
        if let Phase::Acting { line, orders, .. } = &mut self.phase {
            (*line, *orders) = (u32::MAX, 0);
        }
    }

    /// Answers a [`Move::Rank`].
    #[inline]
    pub fn ranked(&mut self, rank: Number) {
        if let Phase::Ranking(done) = &mut self.phase {
            self.waiting[*done as usize].rank = rank;
            *done += 1;
        }
    }

    /// Answers a [`Move::Order`]. A cancelled order was paid for, so it counts as carried out.
    #[inline]
    pub fn ordered(&mut self, battle: &Battle, variables: &[ledger_vm::Value], is_carried_out: bool) -> Checked {
        let Phase::Acting { unit, plan, line, orders } = &mut self.phase else { return Ok(()) };
        if !is_carried_out {
            *line += 1;
        } else if *orders + 1 < ENDLESS_TURN {
            (*line, *orders) = (0, *orders + 1);
        } else {
            let written = battle.plans[usize::from(*plan)].lines.get(*line as usize);
            let found = format!(
                "{} doing {ENDLESS_TURN} orders in one turn of round {}; give the ability a cost or a cooldown, or \
                 {}",
                battle.name_in_trial(*unit, variables),
                self.round,
                if written.is_some() { "this line an `if`" } else { "put a `pass if …` above this line" }
            );
            let line = written.map_or_else(|| &battle.policy(*plan).line, |written| &written.choice.line);
            return Err(Failure::new(line, "a turn that ends", found));
        }
        Ok(())
    }

    fn begin_round(&mut self, battle: &Battle, world: &World) {
        let mut enlist = |unit, archetype: usize| {
            if let Some(plan) = battle.plan_of[archetype] {
                self.waiting.push(Turn { unit, plan, rank: Number::ZERO });
            }
        };
        if battle.has_planning_things {
            world.visit_living_and_things(enlist);
        } else {
            world.visit_living(|unit, archetype, _| enlist(unit, archetype));
        }
        (self.round, self.phase) = (self.round + 1, Phase::Ranking(0));
    }

    fn line_up(&mut self) {
        if self.phase != Phase::Ranking(0) {
            self.waiting.sort_by_key(|turn| Reverse(turn.rank));
            // Only the order matters from here on, and courses that differ in nothing else should be equal.
            self.waiting.iter_mut().for_each(|turn| turn.rank = Number::ZERO);
        }
        self.waiting.reverse();
        self.phase = Phase::BetweenTurns;
    }
}
