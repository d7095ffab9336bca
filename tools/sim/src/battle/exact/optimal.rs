//! What `optimal` units pick, by expectimax: a position's *value* for a goal is the mean of that goal at the end.
//!
//! ```text
//! plan Duelist      Gamble: half the time, deal 4.   Cuff: deal 2.
//!   optimal         Against 4 life in two rounds, gambling is worth 3/4, and cuffing 1.
//! ```
//!
//! A choice is worth the option that its own unit values most, whoever's goal is asked about. Values are worked out depth first,
//! as they are needed, and kept where the ways part. An option that is sure to win leaves the later ones unweighed.

use std::rc::Rc;

use ledger_vm::{Number, UnitId, hashing::QuickMap, internals::Mean};

use super::{
    Solved,
    moves::Expander,
    position::{Expansion, Node, Position, Successors},
    shapes::{Link, Shapes, Ways},
};
use crate::battle::{Ending, referee::Goal};

/// A node, its round, and the index of a goal.
type Question = (Node, u32, u32);

/// The index of a value, and the option that has it if the position is a choice.
#[derive(Clone, Copy, Default)]
struct Answer {
    value: u32,
    option: u32,
}

/// The indexes of the first two values.
const NOTHING: u32 = 0;
const SURE_WIN: u32 = 1;

/// A question of which the first `done` options have been taken into `answer`, or the first `done` forks into `sum`.
struct Frame {
    question: Question,
    ways: Rc<Ways>,
    done: usize,
    answer: Answer,
    sum: Mean,
}

pub(super) struct Values {
    shapes: Shapes,
    goals: Vec<Goal>,
    known: QuickMap<Question, Answer>,
    /// A choice has the value of one of its options, so most answers share theirs.
    values: Vec<Mean>,
    bytes: usize,
}

impl Default for Values {
    fn default() -> Self {
        let ((shapes, goals, known), values) = (Default::default(), [0, Number::ONE.raw()].map(Mean::of).into());
        Self { shapes, goals, known, values, bytes: 0 }
    }
}

impl Ways {
    /// The way on within the round, if there is just one.
    fn only(&self) -> Option<&Link> {
        match self {
            Self::Forks(forks) if forks.len() == 1 => Some(&forks[0].0),
            Self::Open(_, options) if options.len() == 1 => Some(&options[0]),
            _ => None,
        }
    }
}

impl Values {
    /// What a position comes to, with any choice made.
    pub fn successors(
        &mut self,
        expander: &mut Expander<'_>,
        position: &Rc<Position>,
        round: u32,
    ) -> Solved<Rc<Successors>> {
        if !expander.battle.is_optimal {
            let Expansion::Fated(successors) = expander.expansion(position, round)? else {
                unreachable!("nobody has a choice")
            };
            return Ok(successors);
        }
        let mut node = position.node.clone().unwrap_or_else(|| self.shapes.node_of(expander, position));
        loop {
            let ways = self.shapes.ways(expander, &node, round)?;
            expander.system.spend(2)?;
            let (shapes, is_last) = (&self.shapes, round >= expander.battle.rounds);
            let next = match &*ways {
                ways if let Some(only) = ways.only() => only,
                Ways::Open(goal, options) => &options[self.option_at(expander, node.clone(), round, *goal)?],
                Ways::Forks(forks) => {
                    let forks = forks.iter().map(|(next, odds)| (shapes.position(next.from(&node)), odds.clone()));
                    return Ok(Successors::Forks(forks.collect()).into());
                }
                Ways::NextRound(next) if !is_last => {
                    return Ok(Successors::NextRound(shapes.position(next.from(&node))).into());
                }
                Ways::NextRound(end) => {
                    return Ok(Successors::Over(shapes.scene(expander, &end.from(&node)), None).into());
                }
                Ways::Over(end, winner) => {
                    return Ok(Successors::Over(shapes.scene(expander, &end.from(&node)), *winner).into());
                }
            };
            node = next.from(&node);
        }
    }

    /// The index of the option that is taken at a position which is a choice.
    pub fn option(&mut self, expander: &mut Expander<'_>, position: &Position, round: u32) -> Solved<usize> {
        let node = self.shapes.node_of(expander, position);
        match &*self.shapes.ways(expander, &node, round)? {
            Ways::Open(goal, options) if options.len() > 1 => self.option_at(expander, node, round, *goal),
            _ => Ok(0),
        }
    }

    fn index_of(&mut self, goal: Goal) -> u32 {
        self.goals.iter().position(|&own| own == goal).unwrap_or_else(|| {
            self.goals.push(goal);
            self.goals.len() - 1
        }) as u32
    }

    /// A battle may be thousands of positions deep, so it has a stack of its own.
    fn option_at(&mut self, expander: &mut Expander<'_>, node: Node, round: u32, goal: Goal) -> Solved<usize> {
        let (mut stack, first) = (Vec::<Frame>::new(), (node, round, self.index_of(goal)));
        let mut answered = self.ask(expander, first, &mut stack)?;
        loop {
            let Some(frame) = stack.last_mut() else { return Ok(answered.map_or(0, |own| own.option as usize)) };
            if let Some(answer) = answered {
                self.take(frame, answer);
            }
            answered = match self.next_question(frame) {
                Some(question) => self.ask(expander, question, &mut stack)?,
                None => stack.pop().map(|frame| self.finish(expander, frame)).transpose()?,
            };
        }
    }

    /// Goes on to where the ways part or end. If the answer there isn't known, it begins a frame for it.
    fn ask(
        &mut self,
        expander: &mut Expander<'_>,
        mut question: Question,
        stack: &mut Vec<Frame>,
    ) -> Solved<Option<Answer>> {
        loop {
            let (node, round, _) = &mut question;
            let ways = self.shapes.ways(expander, node, *round)?;
            expander.system.spend(1 + node.lives.len() as u64 / 2)?;
            *node = match &*ways {
                ways if let Some(only) = ways.only() => only.from(node),
                Ways::NextRound(next) if *round < expander.battle.rounds => {
                    *round += 1;
                    next.from(node)
                }
                Ways::NextRound(end) => return self.score(expander, question, end, None).map(Some),
                Ways::Over(end, winner) => return self.score(expander, question, end, *winner).map(Some),
                _ if let Some(answer) = self.known.get(&question) => return Ok(Some(*answer)),
                _ => {
                    stack.push(Frame { question, ways, done: 0, answer: Answer::default(), sum: Mean::default() });
                    expander.system.admit(stack.len(), self.bytes + self.shapes.bytes)?;
                    return Ok(None);
                }
            };
        }
    }

    fn score(
        &mut self,
        expander: &mut Expander<'_>,
        question: Question,
        end: &Link,
        winner: Option<UnitId>,
    ) -> Solved<Answer> {
        let (goal, ending) = (self.goals[question.2 as usize], Ending { winner, rounds: question.1 });
        if let Goal::Win(_) = goal {
            return Ok(self.answer_of(expander.score(None, goal, ending)?));
        } else if let Some(answer) = self.known.get(&question) {
            return Ok(*answer);
        }
        let scene = self.shapes.scene(expander, &end.from(&question.0));
        let answer = self.answer_of(expander.score(Some(&scene), goal, ending)?);
        self.keep(expander, question, answer)
    }

    fn answer_of(&mut self, value: Mean) -> Answer {
        let known = [NOTHING, SURE_WIN].into_iter().find(|&at| self.values[at as usize] == value);
        let value = known.unwrap_or_else(|| {
            self.bytes += size_of::<Mean>() + 8 * value.words();
            self.values.push(value);
            self.values.len() as u32 - 1
        });
        Answer { value, option: 0 }
    }

    fn finish(
        &mut self,
        expander: &mut Expander<'_>,
        Frame { question, ways, done, answer, sum }: Frame,
    ) -> Solved<Answer> {
        let answer = if let Ways::Forks(_) = *ways { self.answer_of(sum) } else { answer };
        expander.system.spend((done * self.values[answer.value as usize].words()) as u64)?;
        self.keep(expander, question, answer)
    }

    fn keep(&mut self, expander: &mut Expander<'_>, question: Question, answer: Answer) -> Solved<Answer> {
        let lives = &question.0.lives;
        self.bytes += size_of::<(Question, Answer)>() + if lives.spilled() { 8 * lives.len() } else { 0 };
        expander.system.spend(4)?;
        self.known.insert(question, answer);
        Ok(answer)
    }

    /// Another's choice takes two questions: which option it values most, and what that one is worth.
    fn next_question(&mut self, Frame { question, ways, done, answer, .. }: &Frame) -> Option<Question> {
        let &(ref node, round, goal) = question;
        let next = match &**ways {
            Ways::Open(own, _) if *own != self.goals[goal as usize] && *done == 0 => {
                return Some((node.clone(), round, self.index_of(*own)));
            }
            Ways::Open(own, options) if *own != self.goals[goal as usize] => {
                options.get(answer.option as usize).filter(|_| *done == 1)
            }
            Ways::Open(Goal::Win(_), _) if answer.value == SURE_WIN => None,
            Ways::Open(_, options) => options.get(*done),
            Ways::Forks(forks) => forks.get(*done).map(|own| &own.0),
            Ways::NextRound(_) | Ways::Over(..) => None,
        };
        Some((next?.from(node), round, goal))
    }

    fn take(&self, Frame { question, ways, done, answer, sum }: &mut Frame, Answer { value, option }: Answer) {
        let [new, old] = [value, answer.value].map(|at| &self.values[at as usize]);
        match &**ways {
            Ways::Open(own, _) if *own != self.goals[question.2 as usize] => {
                *answer = Answer { value, option: if *done == 0 { option } else { answer.option } };
            }
            Ways::Forks(forks) => sum.add(new, &forks[*done].1),
            _ if *done == 0 || value != answer.value && new > old => *answer = Answer { value, option: *done as u32 },
            _ => {}
        }
        *done += 1;
    }
}
