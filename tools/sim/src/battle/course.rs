//! The rules of a battle, stated once: who does what next, and when it is over.
//!
//! A [`Course`] never draws and never changes the world. It names the next [`Move`], and whoever drives it carries
//! that out: a trial once, with seeded draws, and the exact solver once for each way that it can go.

use std::cmp::Reverse;

use ledger_vm::{Number, Order, UnitId, World, internals::Value};

use super::{Battle, plans::PlanLine, round_value};
use crate::{Failure, limits::Meter, stage::Checked, terms::Terms};

/// A turn with this many orders is taken to be endless.
const ENDLESS_TURN: u8 = 100;

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    /// The one side that has living units, if it came to that.
    pub winner: Option<UnitId>,
    /// The number of rounds begun.
    pub rounds: u32,
}

/// The next thing to do to the world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Move {
    /// Run `order by` for this unit, and tell [`Course::ranked`].
    Rank(UnitId),
    StartTurn(UnitId),
    /// Give this order, and tell [`Course::ordered`].
    Order(Order<'static>),
    /// The same, with [`Referee::terms`].
    OrderWithTerms(Order<'static>),
    /// End this turn, but stop between its blocks if [`Referee::is_decided`].
    EndTurn(UnitId),
    /// Let these ticks pass, but stop between blocks if [`Referee::is_decided`].
    Pause(u64),
    Over(Ending),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Phase {
    #[default]
    BetweenRounds,
    /// This many of `waiting` have their rank.
    Ranking(u32),
    BetweenTurns,
    /// `unit` has done this many `orders`, and tries this `line` of its plan next.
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
}

/// Room for a course to work in. Nothing in it decides anything, so one serves any number of courses of a battle.
#[derive(Debug)]
pub(crate) struct Referee {
    /// The battle's variables, with `round` as of the latest [`Course::next`].
    pub variables: Vec<Value>,
    round: Option<u32>,
    pub parameters: Vec<Value>,
    pub terms: Terms,
    /// Plan lines are counted in it.
    pub meter: Meter,
    /// Two units that were last seen alive on different sides, which saves a search for as long as they are.
    rivals: Option<[UnitId; 2]>,
    /// The side of the last unit that the latest search found.
    last_side: Option<UnitId>,
}

impl Referee {
    pub fn new(battle: &Battle) -> Self {
        Self {
            variables: battle.variables.clone(),
            round: None,
            parameters: Vec::new(),
            terms: Terms::default(),
            meter: Meter::default(),
            rivals: None,
            last_side: None,
        }
    }

    /// Whether at most one side has living units.
    #[inline(always)]
    pub fn is_decided(&mut self, world: &World) -> bool {
        !self.rivals.is_some_and(|pair| world.are_living_enemies(pair)) && self.find_rivals(world)
    }

    /// Says whether there are none. It picks the last units, which plans that go by unit order leave alone the longest.
    fn find_rivals(&mut self, world: &World) -> bool {
        let mut last: Option<(UnitId, UnitId)> = None;
        self.rivals = None;
        world.visit_living(|unit, _, side| {
            if let Some((rival, its_side)) = side.and_then(|side| last.replace((unit, side)))
                && Some(its_side) != side
            {
                self.rivals = Some([rival, unit]);
            }
        });
        self.last_side = last.map(|(_, side)| side);
        self.rivals.is_none()
    }
}

/// Each living unit that has a side, with that side.
pub(crate) fn fighters(world: &World) -> Vec<(UnitId, UnitId)> {
    let mut fighters = Vec::new();
    world.visit_living(|unit, _, side| fighters.extend(side.map(|side| (unit, side))));
    fighters
}

impl Course {
    /// Goes back to before the first round.
    pub fn restart(&mut self) {
        (self.round, self.phase) = (0, Phase::BetweenRounds);
        self.waiting.clear();
    }

    /// How many units have yet to begin their turns in this round.
    pub fn turns_left(&self) -> usize {
        self.waiting.len()
    }

    /// The unit whose plan the next move comes from, if any, and the lines that it may try.
    pub fn lines_ahead<'b>(&self, battle: &'b Battle) -> Option<(UnitId, &'b [PlanLine])> {
        let Phase::Acting { unit, plan, line, .. } = self.phase else { return None };
        Some((unit, &battle.plans[usize::from(plan)][line as usize..]))
    }

    /// The next move. The world is only read; it is borrowed mutably for its registers.
    #[inline(always)]
    pub fn next(&mut self, battle: &Battle, world: &mut World, referee: &mut Referee) -> Checked<Move> {
        if referee.is_decided(world) {
            return Ok(Move::Over(Ending { winner: referee.last_side, rounds: self.round }));
        }
        loop {
            if referee.round != Some(self.round) {
                (referee.round, referee.variables[battle.round_slot]) = (Some(self.round), round_value(self.round));
            }
            match self.phase {
                Phase::BetweenRounds if self.round >= battle.rounds => {
                    return Ok(Move::Over(Ending { winner: None, rounds: self.round }));
                }
                Phase::BetweenRounds => self.begin_round(battle, world),
                Phase::Ranking(done) => match self.waiting.get(done as usize) {
                    Some(turn) if battle.order_by.is_some() => return Ok(Move::Rank(turn.unit)),
                    _ => self.line_up(),
                },
                Phase::BetweenTurns => match self.waiting.pop() {
                    Some(Turn { unit, plan, .. }) if world.is_alive(unit) => {
                        self.phase = Phase::Acting { unit, plan, line: 0, orders: 0 };
                        return Ok(Move::StartTurn(unit));
                    }
                    Some(_) => {}
                    None => {
                        self.phase = Phase::BetweenRounds;
                        return Ok(Move::Pause(battle.pause));
                    }
                },
                Phase::Acting { unit, plan, line: first, orders } => {
                    let lines = &battle.plans[usize::from(plan)][first as usize..];
                    let Some((at, target)) =
                        world.follow_plan(unit, lines, &referee.variables, &mut referee.meter.cost)
                    else {
                        self.phase = Phase::BetweenTurns;
                        return Ok(Move::EndTurn(unit));
                    };
                    let target = target
                        .ok_or_else(|| battle.context.overrun_failure(&lines[at].choice.line, "this line", world))?;
                    self.phase = Phase::Acting { unit, plan, line: first + at as u32, orders };
                    let (line, order) = (&lines[at], Order::new(unit, lines[at].ability).at(target));
                    let Some(terms) = &line.terms else { return Ok(Move::Order(order)) };
                    referee.terms.fill(world.bundle(), terms, world.planned_terms(&line.choice.script));
                    return Ok(Move::OrderWithTerms(order));
                }
            }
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
    pub fn ordered(&mut self, battle: &Battle, is_carried_out: bool) -> Checked {
        let Phase::Acting { unit, plan, line, orders } = &mut self.phase else { return Ok(()) };
        if !is_carried_out {
            *line += 1;
        } else if *orders + 1 < ENDLESS_TURN {
            (*line, *orders) = (0, *orders + 1);
        } else {
            let found = format!(
                "{} doing {ENDLESS_TURN} orders in one turn of round {}; give the ability a cost or a cooldown, or \
                 this line an `if`",
                battle.names.unit(*unit),
                self.round
            );
            let line = &battle.plans[usize::from(*plan)][*line as usize].choice.line;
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
