//! Where a position of a battle leads. That is the same in every round, unless a script reads `round`, so it is kept.

use std::rc::Rc;

use ledger_compiler::internals::play::Method;
use ledger_vm::{
    Number, UnitId, Value, World,
    hashing::QuickMap,
    internals::{Mean, Operation, Options, Snapshot, TransitionSystem, Weight, best_option},
};

use super::{
    Abort, Solved,
    initiative::Initiative,
    position::{End, Expansion, Position, Scene, Stage, Successors},
    steps_of,
};
use crate::{
    battle::{
        Battle, Ending,
        course::{Course, Move},
        referee::{Goal, Referee},
    },
    linked::Linked,
};

/// The memory for remembered prospects. Past it they are forgotten, and worked out again when needed.
const REMEMBERED_BYTES: usize = 128 << 20;

/// Guesses may waste one of so many parts of the steps that are left. Units that can't die may strike back at each other for
/// ever, and the real ones need steps too.
pub(super) const GUESS_PARTS: u64 = 8;

type Parts = Vec<(Snapshot, Weight)>;

pub(super) struct Expander<'b> {
    pub battle: &'b Battle,
    pub system: TransitionSystem,
    /// The snapshot that `world` shows.
    shown: Option<Snapshot>,
    world: World,
    pub referee: Referee,
    /// Each set of variables that a scene may have, and the one that the referee holds.
    variables: Vec<Rc<[Value]>>,
    index_of_variables: QuickMap<Rc<[Value]>, u32>,
    loaded: Option<u32>,
    options: Options,
    initiative: Initiative,
    reads_round: bool,
    has_any_life: bool,
    pub remembers: bool,
    /// With its round, if that is read.
    expansions: QuickMap<(Rc<Position>, u32), Expansion>,
    bytes: usize,
}

impl<'b> Expander<'b> {
    /// It keeps worlds apart that the battle's own scripts or these `measures` could tell apart.
    pub fn new(battle: &'b Battle, measures: &[&Linked]) -> Self {
        let (limits, progress) = (battle.context.limits.forecast, battle.context.progress(&battle.head.span));
        let steps = Vec::from_iter(battle.opening.iter().map(|step| &step.code.script));
        let mut system = TransitionSystem::new(&battle.world, &steps, limits, progress);
        // Each thing that takes turns has its own place among them, so none stands for another.
        let mut apart = Vec::new();
        battle.world.visit_living_and_things(|unit, archetype| apart.extend(battle.plan_of[archetype].map(|_| unit)));
        system.tell_apart(apart.into_iter().map(|unit| Value::Unit(Some(unit))));
        if battle.plans.iter().any(|plan| plan.policy.is_some()) {
            system.prepare_for_options();
        }
        for own in battle.scripts().chain(battle.opening.iter().map(|step| &step.code)).chain(measures.iter().copied())
        {
            system.prepare_for(&own.script, own.slots.iter().map(|&slot| battle.variables[slot]));
        }
        let (variables, index_of_variables, options, initiative, expansions) = Default::default();
        Self {
            battle,
            system,
            shown: None,
            world: battle.world.clone(),
            referee: Referee::new(battle),
            variables,
            index_of_variables,
            loaded: None,
            options,
            initiative,
            reads_round: battle.scripts().any(|script| script.slots.contains(&battle.round_slot)),
            has_any_life: false,
            remembers: true,
            expansions,
            bytes: 0,
        }
    }

    pub fn forget(&mut self) {
        self.expansions.clear();
        (self.bytes, self.shown) = (0, None);
    }

    pub fn scene(&mut self, world: Snapshot, variables: &[Value]) -> Scene {
        let known = self.index_of_variables.get(variables).copied();
        let variables = known.unwrap_or_else(|| {
            self.system.tell_apart(variables.iter().copied());
            self.variables.push(variables.into());
            *self.index_of_variables.entry(variables.into()).or_insert(self.variables.len() as u32 - 1)
        });
        Scene { world, variables }
    }

    pub fn variables_of(&self, scene: &Scene) -> Rc<[Value]> {
        self.variables[scene.variables as usize].clone()
    }

    fn load_variables(&mut self, scene: &Scene) {
        if self.loaded.replace(scene.variables) != Some(scene.variables) {
            self.referee.variables.copy_from_slice(&self.variables[scene.variables as usize]);
        }
    }

    /// Visits the value of a measure in each part of an end, with the odds of that part.
    pub fn measure(&mut self, measure: &Linked, end: &End, mut visit: impl FnMut(Number, Weight)) -> Solved {
        let (battle, mut parameters) = (self.battle, Vec::new());
        self.load_variables(&end.scene);
        self.referee.at_end(battle, end.ending, |referee| measure.load(&referee.variables, &mut parameters));
        let mut waiting = vec![(end.scene.world.clone(), end.odds.clone())];
        while let Some((world, odds)) = waiting.pop() {
            if let Some(parts) = self.system.parts(&world, &measure.script, None, &parameters)? {
                waiting.extend(parts.into_iter().map(|(part, share)| (part, odds.times(&share))));
                continue;
            }
            self.show(&world)?;
            let value =
                self.referee.at_end(battle, end.ending, |referee| referee.number(measure, &mut self.world, None))?;
            self.system.spend(4 + steps_of(self.world.latest_cost()) + odds.words() as u64 / 2)?;
            visit(value, self.system.whole_odds(&world, &odds));
        }
        Ok(())
    }

    /// As [`Referee::score`]. A win needs no scene.
    pub fn score(&mut self, scene: Option<&Scene>, goal: Goal, ending: Ending) -> Solved<Mean> {
        if let Some(scene) = scene {
            self.load_variables(scene);
            self.show(&scene.world)?;
        }
        Ok(Mean::of(self.referee.score(self.battle, &mut self.world, goal, ending)?))
    }

    /// The snapshot as a world to read.
    pub fn show(&mut self, snapshot: &Snapshot) -> Solved<&mut World> {
        if self.shown.as_ref() != Some(snapshot) {
            self.system.materialize(snapshot, &mut self.world)?;
            self.shown = Some(snapshot.clone());
        }
        Ok(&mut self.world)
    }

    /// As [`TransitionSystem::order`], in this snapshot.
    pub fn order(&mut self, snapshot: &Snapshot, order: ledger_vm::Order<'_>) -> Solved<Operation> {
        self.show(snapshot)?;
        Ok(self.system.order(&self.world, order))
    }

    /// The most life that all units together have in a position, give or take a constant.
    pub fn life(&mut self, position: &Position) -> i128 {
        let known = position.node.iter().flat_map(|node| &node.lives).map(|&life| i128::from(life));
        self.system.life(&position.scene.world) + known.sum::<i128>()
    }

    /// All rounds are alike, unless a script reads `round`.
    pub fn round_as_read(&self, round: u32) -> u32 {
        if self.reads_round { round } else { 0 }
    }

    pub fn expansion(&mut self, position: &Rc<Position>, round: u32) -> Solved<Expansion> {
        let key = (position.clone(), self.round_as_read(round));
        if let Some(expansion) = self.expansions.get(&key) {
            return Ok(expansion.clone());
        }
        let expansion = self.work_out(position, round)?;
        if self.remembers {
            self.bytes += (expansion.count() + 1) * (position.bytes() + size_of::<Weight>());
            if self.bytes > REMEMBERED_BYTES {
                self.forget();
            }
            self.expansions.insert(key, expansion.clone());
        }
        Ok(expansion)
    }

    /// The prospect of a position that may have [any life](TransitionSystem::ANY_LIFE) in some units. It is void if it comes with
    /// the slot of one whose life has been read.
    pub fn guess(&mut self, position: &Position, round: u32, has_any_life: bool) -> (Solved<Expansion>, Option<u32>) {
        self.has_any_life = has_any_life;
        self.system.ration(if has_any_life { GUESS_PARTS } else { 1 });
        let expansion = self.work_out(position, round);
        self.system.ration(1);
        self.has_any_life = false;
        (expansion, self.system.take_read_life(&mut self.options))
    }

    fn work_out(&mut self, position: &Position, round: u32) -> Solved<Expansion> {
        let expansion = self.follow(position, round);
        if self.system.must_start_over() {
            return Err(Abort::Restart);
        }
        let expansion = expansion?;
        // A large position is slow to copy, hash and compare, and its battle should be given up as soon as any other.
        self.system.spend((expansion.count() * (8 + position.bytes().saturating_sub(400) / 2)) as u64)?;
        Ok(expansion)
    }

    fn follow(&mut self, from: &Position, round: u32) -> Solved<Expansion> {
        let (battle, Position { scene, course, operation, stage, .. }) = (self.battle, from);
        let (mut scene, mut course, mut operation, mut stage) = (scene.clone(), course.clone(), *operation, *stage);
        course.round = round - u32::from(stage == Stage::BeforeRound);
        self.load_variables(&scene);
        let ends = loop {
            let is_judged = operation.is_none_or(|operation| !operation.is_midway);
            self.referee.set_round(battle, round);
            let mut wins = battle.wins.iter().filter(|_| is_judged);
            if let Some(parts) = wins.find_map(|win| self.parts(&scene.world, win, None).transpose()) {
                break parts?;
            }
            self.show(&scene.world)?;
            let is_decided = is_judged && self.referee.is_decided(battle, &mut self.world);
            let doing = match operation.filter(|_| !is_decided) {
                Some(operation) => operation,
                None if stage == Stage::Closing && !is_decided => {
                    return Ok(Successors::NextRound(Position::new(scene, course, None, Stage::BeforeRound)).into());
                }
                None => {
                    if let Some(parts) = self.parts_for_plan(&scene.world, &course).filter(|_| !is_decided) {
                        break parts?;
                    }
                    let was = std::mem::replace(&mut stage, Stage::InRound);
                    // The last round has had its verdict, and this world is only fit for that of the next.
                    let next = if was == Stage::BeforeRound { Course::go_on } else { Course::next };
                    let was_choosing = was == Stage::Choosing;
                    match next(&mut course, battle, &mut self.world, &mut self.referee)? {
                        Move::Over(ending) => return Ok(Successors::Over(scene, ending.winner).into()),
                        Move::Rank(first) => return Ok(self.rank(scene, course, first)?.into()),
                        Move::Pick(count) => return Ok(self.pick(&scene, &course, count)?.into()),
                        // All the ways to a choice meet before it is weighed.
                        Move::Choose(_, plan) if battle.policy(plan).method == Method::Optimal && !was_choosing => {
                            let choosing = Position::new(scene, course, None, Stage::Choosing);
                            return Ok(Successors::Forks(vec![(choosing, Weight::ONE)]).into());
                        }
                        Move::Choose(unit, plan) => return self.choose(scene, course, unit, plan),
                        Move::Nothing => continue,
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
            let transition = self.system.transition(&scene.world, doing)?;
            if let (Stage::Ordering, Some(is_refused)) = (stage, transition.is_refused) {
                if let Some((_, [line, ..])) = course.lines_ahead(battle).filter(|_| !is_refused) {
                    self.referee.fired[line.index] += 1;
                }
                course.ordered(battle, &self.referee.variables, !is_refused)?;
                stage = Stage::InRound;
            }
            operation = transition.rest;
            match &transition.ends[..] {
                [(only, odds)] if odds.is_one() => scene.world = only.clone(),
                ends => break ends.to_vec(),
            }
        };
        let fork = |(world, odds)| (Position::new(Scene { world, ..scene }, course.clone(), operation, stage), odds);
        Ok(Successors::Forks(ends.into_iter().map(fork).collect()).into())
    }

    /// The parts to cut a snapshot into, if the plan that is to be followed next could tell its worlds apart.
    fn parts_for_plan(&mut self, world: &Snapshot, course: &Course) -> Option<Solved<Parts>> {
        let (unit, lines) = course.lines_ahead(self.battle).filter(|own| self.world.is_alive(own.0))?;
        lines.iter().find_map(|line| self.parts(world, &line.choice, Some(unit)).transpose())
    }

    fn parts(&mut self, world: &Snapshot, script: &Linked, holder: Option<UnitId>) -> Solved<Option<Parts>> {
        script.load(&self.referee.variables, &mut self.referee.parameters);
        if self.has_any_life {
            self.system.probe(world, &script.script, holder, &self.referee.parameters)?;
        }
        Ok(self.system.parts(world, &script.script, holder, &self.referee.parameters)?)
    }

    fn pick(&mut self, scene: &Scene, course: &Course, count: usize) -> Solved<Successors> {
        self.system.admit(count, count * 24 * course.turns_left())?;
        let fork = |index| {
            let mut course = course.clone();
            course.picked(index);
            (Position::new(scene.clone(), course, None, Stage::InRound), Weight::one_in(count as u64, 1))
        };
        Ok(Successors::Forks((0..count).map(fork).collect()))
    }

    /// The scene is shown, and has no spreads.
    fn choose(&mut self, scene: Scene, course: Course, unit: UnitId, plan: u16) -> Solved<Expansion> {
        let (policy, goal) = (self.battle.policy(plan), Goal::of(self.battle, &self.world, unit, plan));
        policy.list(&self.world, unit, &mut self.options)?;
        let count = if policy.method == Method::Optimal && course.is_turn_full() { 0 } else { self.options.count() };
        let orders = Vec::from_iter((0..count).map(|index| self.system.order(&self.world, self.options.order(index))));
        self.referee.fired[policy.index] += count as u64;
        self.system.spend(8 + 8 * count as u64)?;
        let mut passed = course.clone();
        passed.pass();
        let after = |order: Option<&Operation>| match order {
            Some(&order) => Position::new(scene.clone(), course.clone(), Some(order), Stage::Ordering),
            None => Position::new(scene.clone(), passed.clone(), None, Stage::InRound),
        };
        let forks = match (policy.method, &policy.by) {
            (Method::Optimal, _) => {
                return Ok(Expansion::Open(goal, (0..=count).map(|at| after(orders.get(at))).collect()));
            }
            (Method::Best, Some(by)) => {
                let now = Mean::of(self.referee.number(by, &mut self.world, Some(unit))?.raw());
                let best =
                    best_option(now, orders.iter().map(|&order| self.mean_after(&scene.world, order, by, unit)))?;
                vec![(after(best.map(|index| &orders[index])), Weight::ONE)]
            }
            _ => (0..count.max(1)).map(|at| (after(orders.get(at)), Weight::one_in(count.max(1) as u64, 1))).collect(),
        };
        Ok(Successors::Forks(forks).into())
    }

    fn mean_after(&mut self, world: &Snapshot, order: Operation, by: &Linked, unit: UnitId) -> Solved<Mean> {
        let mut mean = Mean::default();
        for (end, odds) in &self.system.transition(world, order)?.ends {
            self.show(end)?;
            mean.add(&Mean::of(self.referee.number(by, &mut self.world, Some(unit))?.raw()), odds);
            self.system.spend(4 + steps_of(self.world.latest_cost()))?;
        }
        Ok(mean)
    }

    /// Forks once for each order in which the units can act, rather than for each way that their dice can fall.
    fn rank(&mut self, scene: Scene, course: Course, first: UnitId) -> Solved<Successors> {
        let (mut ranks, mut ahead, mut next) = (Vec::new(), course.clone(), Move::Rank(first));
        while let (Move::Rank(unit), Some(order_by)) = (next, &self.battle.order_by) {
            if let Some(parts) = self.parts(&scene.world, order_by, Some(unit))? {
                let fork = |(world, odds)| {
                    (Position::new(Scene { world, ..scene }, course.clone(), None, Stage::InRound), odds)
                };
                return Ok(Successors::Forks(parts.into_iter().map(fork).collect()));
            }
            ranks.push(self.system.values(&scene.world, &order_by.script, unit, &self.referee.parameters)?);
            ahead.ranked(Number::ZERO);
            next = ahead.next(self.battle, &mut self.world, &mut self.referee)?;
        }
        let orders = self.initiative.orders(ranks, &mut self.system)?;
        let fork = |(places, odds): &(Vec<u32>, Weight)| {
            let mut course = course.clone();
            places.iter().for_each(|&place| course.ranked(Number::from_raw(-i64::from(place))));
            (Position::new(scene.clone(), course, None, Stage::InRound), odds.clone())
        };
        self.system.admit(orders.len(), orders.len() * 24 * course.turns_left())?;
        Ok(Successors::Forks(orders.iter().map(fork).collect()))
    }
}
