//! Where a position of a battle leads. That is the same in every round, unless a plan reads `round`, so it is kept.

use std::{
    hash::{BuildHasher, BuildHasherDefault, Hash, Hasher},
    rc::Rc,
};

use ledger_vm::{
    Number, UnitId, Value, World,
    hashing::{QuickHasher, QuickMap},
    internals::{Operation, Snapshot, Transition, TransitionSystem, Weight},
};

use super::{Halt, Solved, initiative::Initiative, steps_of};
use crate::{
    battle::{
        Battle, Ending,
        course::{Course, Move, Referee},
        round_value,
    },
    linked::Linked,
};

/// The memory for remembered fates. Past it they are forgotten, and worked out again when needed.
const REMEMBERED_BYTES: usize = 128 << 20;

type Parts = Vec<(Snapshot, Weight)>;

/// All the state of a battle but the number of its round.
#[derive(PartialEq, Eq)]
pub(super) struct Position {
    hash: u64,
    pub world: Snapshot,
    course: Course,
    /// What remains of the move in hand.
    operation: Option<Operation>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    BeforeRound,
    InRound,
    /// The operation is an order, and the course has yet to hear what came of it.
    Ordering,
    /// The round is over once the operation is.
    Closing,
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Position {
    pub fn first(world: Snapshot) -> Rc<Self> {
        Self::new(world, Course::default(), None, Stage::Closing)
    }

    fn new(world: Snapshot, mut course: Course, operation: Option<Operation>, stage: Stage) -> Rc<Self> {
        course.round = 0;
        let hash = BuildHasherDefault::<QuickHasher>::default().hash_one((&world, &course, operation, stage));
        Rc::new(Self { hash, world, course, operation, stage })
    }

    pub fn turns_left(&self) -> usize {
        self.course.turns_left() + usize::from(self.stage != Stage::Closing)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.world.bytes() + 48 + 24 * self.turns_left()
    }
}

/// What a position comes to, once all that is certain has happened.
pub(super) enum Fate {
    Forks(Vec<(Rc<Position>, Weight)>),
    NextRound(Rc<Position>),
    Over(Snapshot, Option<UnitId>),
}

/// One way that a battle ends.
pub(super) struct End {
    pub world: Snapshot,
    pub ending: Ending,
    pub odds: Weight,
}

pub(super) struct Mover<'b> {
    battle: &'b Battle,
    pub system: TransitionSystem,
    /// The snapshot that `world` shows.
    shown: Option<Snapshot>,
    world: World,
    referee: Referee,
    initiative: Initiative,
    round: u32,
    reads_round: bool,
    remembers: bool,
    fates: QuickMap<Rc<Position>, Rc<Fate>>,
    bytes: usize,
}

impl<'b> Mover<'b> {
    pub fn new(battle: &'b Battle) -> Self {
        let mut scripts = battle.plans.iter().flatten().map(|line| &line.choice).chain(&battle.order_by);
        let (limits, progress) = (battle.context.limits.forecast, battle.context.progress(&battle.head.span));
        let mut system = TransitionSystem::new(&battle.world, limits, progress);
        let measures = battle.expectations.iter().map(|(_, measure)| measure);
        // Each thing that takes turns has its own place among them, so none stands for another.
        let mut planners = Vec::new();
        battle.world.visit_living_and_things(|unit, archetype| {
            planners.extend(battle.plan_of[archetype].map(|_| Value::Unit(Some(unit))));
        });
        for own in scripts.clone().chain(measures) {
            system.prepare_for(
                &own.script,
                own.slots.iter().map(|&slot| battle.variables[slot]).chain(planners.drain(..)),
            );
        }
        Self {
            battle,
            system,
            shown: None,
            world: battle.world.clone(),
            referee: Referee::new(battle),
            initiative: Initiative::default(),
            round: 0,
            reads_round: scripts.any(|script| script.slots.contains(&battle.round_slot)),
            remembers: true,
            fates: QuickMap::default(),
            bytes: 0,
        }
    }

    pub fn begin_round(&mut self, round: u32) {
        (self.round, self.remembers) = (round, true);
        if self.reads_round || round == 0 {
            self.forget();
        }
    }

    /// Begins rounds that are all alike. Each position is then met only once.
    pub fn begin_endless_rounds(&mut self, round: u32) {
        self.system.keep_misses_apart();
        self.forget();
        (self.round, self.remembers) = (round, false);
    }

    fn forget(&mut self) {
        self.fates.clear();
        (self.bytes, self.shown) = (0, None);
    }

    /// Visits the value of an expectation's measure in each part of a snapshot, with the odds of that part.
    pub fn measure(&mut self, measure: &Linked, end: &End, mut visit: impl FnMut(Number, Weight)) -> Solved {
        let (battle, mut parameters) = (self.battle, Vec::new());
        measure.load(&battle.variables_at(end.ending), &mut parameters);
        let mut waiting = vec![(end.world.clone(), end.odds.clone())];
        while let Some((world, odds)) = waiting.pop() {
            if let Some(parts) = self.system.parts(&world, &measure.script, None, &parameters)? {
                waiting.extend(parts.into_iter().map(|(part, share)| (part, odds.times(&share))));
                continue;
            }
            let value = battle.measure(measure, self.show(&world)?, end.ending)?;
            self.system.spend(4 + steps_of(self.world.latest_cost()) + odds.words() as u64 / 2)?;
            visit(value, self.system.whole_odds(&world, &odds));
        }
        Ok(())
    }

    /// The snapshot as a world to read.
    pub fn show(&mut self, snapshot: &Snapshot) -> Solved<&mut World> {
        if self.shown.as_ref() != Some(snapshot) {
            self.system.materialize(snapshot, &mut self.world)?;
            self.shown = Some(snapshot.clone());
        }
        Ok(&mut self.world)
    }

    pub fn fate(&mut self, position: &Rc<Position>) -> Solved<Rc<Fate>> {
        if let Some(fate) = self.fates.get(position) {
            return Ok(fate.clone());
        }
        let fate = self.follow(position);
        if self.system.must_start_over() {
            return Err(Halt::Void);
        }
        let fate = Rc::new(fate?);
        let forks = if let Fate::Forks(forks) = &*fate { forks.len() } else { 1 };
        // A large position is slow to copy, hash and compare, and its battle should be given up as soon as any other.
        self.system.spend((forks * (8 + position.bytes().saturating_sub(400) / 2)) as u64)?;
        if !self.remembers {
            return Ok(fate);
        }
        self.bytes += (forks + 1) * (position.bytes() + size_of::<Weight>());
        if self.bytes > REMEMBERED_BYTES {
            self.forget();
        }
        self.fates.insert(position.clone(), fate.clone());
        Ok(fate)
    }

    fn follow(&mut self, from: &Position) -> Solved<Fate> {
        let (mut world, mut course, mut operation, mut stage) =
            (from.world.clone(), from.course.clone(), from.operation, from.stage);
        course.round = self.round - u32::from(stage == Stage::BeforeRound);
        let ends = loop {
            self.show(&world)?;
            let is_decided = self.referee.is_decided(&self.world);
            let doing = match operation.filter(|_| !is_decided) {
                Some(operation) => operation,
                None if stage == Stage::Closing && !is_decided => {
                    return Ok(Fate::NextRound(Position::new(world, course, None, Stage::BeforeRound)));
                }
                None => {
                    if let Some(parts) = self.parts_for_plan(&world, &course).filter(|_| !is_decided).transpose()? {
                        break Rc::new(Transition { ends: parts, is_refused: None, rest: None });
                    }
                    stage = Stage::InRound;
                    match course.next(self.battle, &mut self.world, &mut self.referee)? {
                        Move::Over(ending) => return Ok(Fate::Over(world, ending.winner)),
                        Move::Rank(first) => return self.rank(world, course, first),
                        Move::StartTurn(unit) => Operation::start_turn(unit),
                        next @ (Move::Order(order) | Move::OrderWithTerms(order)) => {
                            stage = Stage::Ordering;
                            let order = if let Move::Order(_) = next { order } else { self.referee.terms.on(order) };
                            self.system.order(&self.world, order)
                        }
                        Move::EndTurn(unit) => Operation::end_turn(unit),
                        Move::Pause(ticks) => {
                            stage = Stage::Closing;
                            Operation::advance(ticks)
                        }
                    }
                }
            };
            self.system.spend(4 + steps_of(std::mem::take(&mut self.referee.meter.cost)))?;
            let transition = self.system.transition(&world, doing)?;
            if let (Stage::Ordering, Some(is_refused)) = (stage, transition.is_refused) {
                course.ordered(self.battle, !is_refused)?;
                stage = Stage::InRound;
            }
            operation = transition.rest;
            match &transition.ends[..] {
                [(only, odds)] if odds.is_one() => world = only.clone(),
                _ => break transition,
            }
        };
        let fork = |(end, odds): &(Snapshot, Weight)| {
            (Position::new(end.clone(), course.clone(), ends.rest, stage), odds.clone())
        };
        Ok(Fate::Forks(ends.ends.iter().map(fork).collect()))
    }

    /// The parts to cut a snapshot into, if the plan that is to be followed next could tell its worlds apart.
    fn parts_for_plan(&mut self, world: &Snapshot, course: &Course) -> Option<Solved<Parts>> {
        let (unit, lines) = course.lines_ahead(self.battle).filter(|own| self.world.is_alive(own.0))?;
        lines.iter().find_map(|line| self.parts(world, &line.choice, unit).transpose())
    }

    fn parts(&mut self, world: &Snapshot, script: &Linked, holder: UnitId) -> Solved<Option<Parts>> {
        self.referee.variables[self.battle.round_slot] = round_value(self.round);
        script.load(&self.referee.variables, &mut self.referee.parameters);
        Ok(self.system.parts(world, &script.script, Some(holder), &self.referee.parameters)?)
    }

    /// Forks once for each order in which the units can act, rather than for each way that their dice can fall.
    fn rank(&mut self, world: Snapshot, course: Course, first: UnitId) -> Solved<Fate> {
        let (mut ranks, mut ahead, mut next) = (Vec::new(), course.clone(), Move::Rank(first));
        while let (Move::Rank(unit), Some(order_by)) = (next, &self.battle.order_by) {
            if let Some(parts) = self.parts(&world, order_by, unit)? {
                let fork = |(part, odds)| (Position::new(part, course.clone(), None, Stage::InRound), odds);
                return Ok(Fate::Forks(parts.into_iter().map(fork).collect()));
            }
            ranks.push(self.system.values(&world, &order_by.script, unit, &self.referee.parameters)?);
            ahead.ranked(Number::ZERO);
            next = ahead.next(self.battle, &mut self.world, &mut self.referee)?;
        }
        let orders = self.initiative.orders(ranks, &mut self.system)?;
        let fork = |(places, odds): &(Vec<u32>, Weight)| {
            let mut course = course.clone();
            places.iter().for_each(|&place| course.ranked(Number::from_raw(-i64::from(place))));
            (Position::new(world.clone(), course, None, Stage::InRound), odds.clone())
        };
        self.system.admit(orders.len(), orders.len() * 24 * course.turns_left())?;
        Ok(Fate::Forks(orders.iter().map(fork).collect()))
    }
}
