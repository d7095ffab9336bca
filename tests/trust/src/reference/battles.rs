//! Battles: who acts, in what order, and when it is over.

use std::cmp::Reverse;

use super::*;
use crate::script::{Answer, Observation, Trial, normalize};

/// A battle being played.
pub(super) struct Playing<'c> {
    pub battle: &'c Battle,
    /// The names that its steps made.
    names: Scope,
    round: u32,
    moves: Vec<Vec<Logged<Id>>>,
    /// The battle's own stream.
    cursor: u64,
    pub choices: Vec<usize>,
}

impl Playing<'_> {
    pub fn scope(&self, holder: Id) -> Scope {
        let round = Value::Number(i64::from(self.round) * ONE);
        Scope { holder: Some(holder), ..self.names.clone() }.with(Name::Round, round)
    }
}

/// The error is what stopped the battle.
type Going = Result<(), Answer>;

impl<'c> Reference<'c> {
    /// Runs a battle's steps in this new world, and plays it out from `seed` within these limits.
    pub fn play(&mut self, battle: &'c Battle, seed: u64, steps: u64, units: usize) -> Trial {
        let forced = self.forced.take();
        let mut playing = Playing {
            battle,
            names: self.set_up(battle).expect("no step overruns"),
            round: 0,
            moves: Vec::new(),
            cursor: draws::first_stream(seed, u64::MAX),
            choices: Vec::new(),
        };
        self.forced = forced;
        self.state.log.clear();
        self.see_new_units();
        self.reseed(seed);
        (self.step_limit, self.unit_limit) = (steps, units);
        let mut answer =
            self.fight(&mut playing).err().unwrap_or(Answer::Ended { winner: None, rounds: playing.round });

        self.see_new_units();
        let mut winner_name = None;
        if let Answer::Ended { winner: Some(side), .. } = &mut answer {
            winner_name = playing.names.names.iter().find(|own| own.1 == Value::Unit(Some(*side))).map(|own| own.0);
            *side = self.seen.iter().position(|unit| unit == side).expect("a side is in the world");
        }
        let measure = self.certain(&battle.measure, &mut playing.scope(0));
        let as_seen = |events: Vec<Logged<Id>>| events.into_iter().map(|event| event.as_seen(&self.seen)).collect();
        let moves: Vec<Vec<_>> = playing.moves.into_iter().map(as_seen).collect();
        let mut events = moves.concat();
        normalize(&mut events);
        Trial {
            sight: Observation { answer, events, steps: None, clock: self.state.clock, units: self.views() },
            moves,
            measure,
            winner_name,
            choices: playing.choices,
        }
    }

    /// Whether a battle's steps run within these limits, and leave just the units that they name, and things.
    pub fn sets_up_quietly(mut self, battle: &'c Battle, steps: u64, units: usize) -> bool {
        (self.step_limit, self.unit_limit) = (steps, units);
        let named = self.set_up(battle).map(|scope| scope.names.len());
        let made = (0..self.state.units.len()).filter(|&unit| !self.is_thing(unit)).count();
        named == Some(made) && self.state.units.len() == self.units().len()
    }

    fn set_up(&mut self, battle: &'c Battle) -> Option<Scope> {
        let mut names = Scope::default();
        for step in &battle.steps {
            match step {
                Step::Run(statement) => {
                    self.run_root(None, |world| world.statement(statement, &mut names)).then_some(())?;
                }
                Step::Fact(fact, pair, answer) => {
                    let [from, to] = pair.map(|name| self.who(&Expr::Name(name?), &mut names).ok()?);
                    self.state.facts.insert((*fact, from, to), arithmetic::stored(*answer));
                }
                Step::Map(fact, map) => {
                    self.cover("map-step");
                    self.grounds.insert(*fact, Ground::Map(map.clone()).into());
                }
            }
        }
        Some(names)
    }

    /// The side of each living unit that has one.
    fn sides(&self) -> impl Iterator<Item = Id> {
        (0..self.state.units.len())
            .filter(|&unit| !self.is_thing(unit))
            .filter_map(|unit| self.side(self.living(Some(unit))))
    }

    /// Who has won, if the battle is over.
    fn verdict(&mut self) -> Option<Option<Id>> {
        let (battle, mut scope) = self.judged.clone()?;
        for (side, condition) in &battle.wins {
            if self.condition(condition, &mut scope).expect("it takes no steps") {
                self.cover("win-line");
                return self.who(&Expr::Name(*side), &mut scope).ok();
            }
        }
        (self.sides().min() == self.sides().max()).then(|| self.sides().next())
    }

    pub(super) fn is_over(&mut self) -> bool {
        self.verdict().is_some()
    }

    /// Ends a move, and perhaps the battle.
    fn judge(&mut self, playing: &mut Playing<'c>, overruns: u64) -> Going {
        playing.moves.push(std::mem::take(&mut self.state.log));
        if overruns > 0 {
            Err(Answer::Overrun)
        } else if let Some(winner) = self.verdict() {
            Err(Answer::Ended { winner, rounds: playing.round })
        } else {
            Ok(())
        }
    }

    fn fight(&mut self, playing: &mut Playing<'c>) -> Going {
        for statement in &playing.battle.opening {
            self.cover(if let Stmt::Make { .. } = statement { "make-in-each-trial" } else { "each-trial" });
            let has_run = self.run_root(None, |world| world.statement(statement, &mut playing.names));
            self.judge(playing, u64::from(!has_run))?;
        }
        self.begin_round(playing, 0)?;
        while playing.battle.rounds.is_none_or(|last| playing.round < last) {
            self.begin_round(playing, playing.round + 1)?;
            let mut turns = Vec::new();
            for unit in self.units() {
                if let Some(plan) = self.plan(playing.battle, unit).filter(|_| self.is_alive(unit)) {
                    turns.push((self.rank(playing, unit)?, unit, plan));
                }
            }
            turns.sort_by_key(|&(rank, unit, _)| (Reverse(rank), unit));
            while !turns.is_empty() {
                let (_, unit, plan) = turns.remove(self.next_turn(playing, turns.len()));
                self.take_turn(playing, unit, plan)?;
            }
            let overruns = playing.battle.pause.as_ref().map_or(0, |span| self.pause(span));
            self.judge(playing, overruns)?;
        }
        Ok(())
    }

    fn begin_round(&mut self, playing: &mut Playing<'c>, round: u32) -> Going {
        playing.round = round;
        self.judged = Some((playing.battle, playing.scope(0)));
        self.judge(playing, 0)
    }

    /// Which of so many that are yet to act goes next.
    fn next_turn(&mut self, playing: &mut Playing<'c>, count: usize) -> usize {
        if !playing.battle.is_shuffled || count == 1 {
            return 0;
        }
        self.cover("order-shuffled");
        self.pick(playing, count)
    }

    /// One of two or more, by the battle's own stream.
    pub(super) fn pick(&mut self, playing: &mut Playing<'c>, count: usize) -> usize {
        playing.cursor = playing.cursor.wrapping_add(draws::DRAW_STEP);
        self.draw_at(playing.cursor, count as u64) as usize
    }

    fn pause(&mut self, Span(length, clock): &Span) -> u64 {
        let length = self.certain(length, &mut Scope::default());
        let Some(Timer::AtTick(end)) = self.timer(length, *clock) else { unreachable!("it is in time") };
        let mut overruns = 0;
        while self.state.clock < end && !self.is_over() {
            overruns += self.tick();
        }
        if self.is_over() {
            self.cover("over-in-a-pause");
        }
        overruns
    }

    /// The plan of the fewest generations away, and on a tie of the one named later.
    fn plan(&mut self, battle: &'c Battle, unit: Id) -> Option<&'c [PlanLine]> {
        let own = self.unit(unit).archetype;
        let mut generation = vec![own];
        while !generation.is_empty() {
            let plan_of = |archetype: &usize| battle.plans.iter().find(|plan| plan.0 == *archetype);
            if let Some((archetype, lines)) = generation.iter().rev().find_map(plan_of) {
                self.cover(if *archetype == own { "own-plan" } else { "inherited-plan" });
                return Some(lines);
            }
            generation = generation.iter().flat_map(|&it| self.catalog.archetypes[it].parents.clone()).collect();
        }
        None
    }

    fn rank(&mut self, playing: &Playing<'c>, unit: Id) -> Result<i64, Answer> {
        let Some(order_by) = &playing.battle.order_by else { return Ok(0) };
        self.begin_root(Some(unit));
        let cursor = self.root.cursor;
        let rank = self.number(order_by, &mut playing.scope(unit)).map_err(|_| Answer::Overrun)?;
        if self.root.cursor != cursor {
            self.cover("order-by-a-draw");
            self.end_root(Some(unit));
        }
        Ok(rank)
    }

    fn take_turn(&mut self, playing: &mut Playing<'c>, unit: Id, plan: &'c [PlanLine]) -> Going {
        let is_timed = playing.battle.is_timed;
        let overruns = if is_timed { 0 } else { self.start_turn(unit) };
        self.judge(playing, overruns)?;
        let mut orders = 0;
        let has_policy = playing.battle.policy.is_some() && std::ptr::eq(plan, &*playing.battle.plans[0].1);
        loop {
            let line = match plan.iter().find(|line| self.follow(line, unit, &mut playing.scope(unit))) {
                Some(line) if line.ability.is_none() => {
                    self.cover("plan-passes");
                    break;
                }
                Some(line) => {
                    line.alias.inspect(|_| self.cover("plan-let"));
                    line.to_string()
                }
                None if has_policy && self.follow_policy(playing, unit)? => {
                    playing.battle.policy_line().unwrap_or_default()
                }
                None => break,
            };
            is_timed.then(|| self.cover("order-in-time"));
            orders += 1;
            if orders == 100 {
                return Err(Answer::EndlessTurn(line));
            }
            self.judge(playing, 0)?;
        }
        let overruns = if is_timed { 0 } else { self.end_turn(unit) };
        self.judge(playing, overruns)
    }

    /// Gives a line's order if its condition holds, and says whether that was done, or was a `pass`.
    fn follow(&mut self, line: &PlanLine, unit: Id, scope: &mut Scope) -> bool {
        const CHEAP: &str = "plan lines stay far from the step limit";
        self.begin_root(Some(unit));
        if !line.condition.as_ref().is_none_or(|condition| self.condition(condition, scope).expect(CHEAP)) {
            return false;
        }
        let Some(ability) = line.ability else { return true };
        let target = match self.target(&line.at, scope).expect(CHEAP) {
            Target::Nothing | Target::Unit(None) => Target::Nothing,
            Target::Unit(Some(unit)) => Target::Unit(unit),
            Target::Point(place) => Target::Point(place),
        };
        let with = self.settings(&line.with, scope).expect(CHEAP);
        self.order(unit, ability, target, orders::Given { with, ..Default::default() }).is_ok()
    }
}
