//! What `optimal` units pick, by expectimax: a position's *value* for a goal is the mean of that goal at the end.
//!
//! ```text
//! plan Duelist      Gamble: half the time, deal 4.   Cuff: deal 2.
//!   optimal         Against 4 life in two rounds, gambling is worth 3/4, and cuffing 1.
//! ```
//!
//! A choice is worth the option that its own unit values most, whoever's goal is asked about. Values are worked out depth first,
//! as they are needed, and kept. An option that is sure to win leaves the later ones unweighed.

use std::rc::Rc;

use ledger_vm::{
    Number,
    hashing::QuickMap,
    internals::{Mean, Weight},
};

use super::{
    Solved,
    moves::Mover,
    position::{Fate, Position, Prospect, Stage},
};
use crate::battle::{Ending, referee::Goal};

type Question = (Rc<Position>, u32, Goal);

/// A value, and the option that has it if the position is a choice.
#[derive(Clone, Default)]
struct Answer {
    value: Mean,
    option: usize,
}

/// A question of which the first `done` forks or options have been taken into `answer`.
struct Frame {
    question: Question,
    prospect: Prospect,
    done: usize,
    answer: Answer,
}

#[derive(Default)]
pub(super) struct Values {
    known: QuickMap<Question, Answer>,
    bytes: usize,
}

impl Values {
    /// What a position comes to, with any choice made.
    pub fn fate(&mut self, mover: &mut Mover<'_>, position: &Rc<Position>, round: u32) -> Solved<Rc<Fate>> {
        Ok(match mover.prospect(position, round)? {
            Prospect::Fated(fate) => fate,
            Prospect::Open(goal, options) => {
                let option = self.option(mover, (position.clone(), round, goal))?;
                Fate::Forks(vec![(options[option].clone(), Weight::ONE)]).into()
            }
        })
    }

    /// A battle may be thousands of positions deep, so it has a stack of its own.
    pub fn option(&mut self, mover: &mut Mover<'_>, first: Question) -> Solved<usize> {
        let (mut stack, mut needed) =
            (Vec::<Frame>::new(), Some(first.clone()).filter(|own| !self.known.contains_key(own)));
        loop {
            if let Some(question) = needed {
                let prospect = mover.prospect(&question.0, question.1)?;
                self.bytes += bytes_of(&question);
                mover.system.admit(stack.len(), self.bytes)?;
                stack.push(Frame { question, prospect, done: 0, answer: Answer::default() });
            }
            let Some(frame) = stack.last_mut() else { return Ok(self.known[&first].option) };
            needed = self.advance(mover, frame)?;
            if let Some(Frame { question, answer, done, .. }) = stack.pop_if(|_| needed.is_none()) {
                self.bytes += 8 * answer.value.words();
                mover.system.spend(((1 + done) * (2 + answer.value.words())) as u64)?;
                self.known.insert(question, answer);
            }
        }
    }

    /// Gives the question that has to be answered next, if any.
    fn advance(&mut self, mover: &mut Mover<'_>, frame: &mut Frame) -> Solved<Option<Question>> {
        let (&(_, round, goal), last_round) = (&frame.question, mover.battle.rounds);
        let fate = if let Prospect::Fated(fate) = &frame.prospect { Some(&**fate) } else { None };
        let (scene, winner) = match fate {
            Some(Fate::NextRound(next)) if round >= last_round => (&next.scene, None),
            Some(Fate::Over(scene, winner)) => (scene, *winner),
            _ => return Ok(self.gather(frame, last_round).err()),
        };
        frame.answer.value = mover.score(scene, goal, Ending { winner, rounds: round })?;
        Ok(None)
    }

    /// Takes in the values of what follows a position, up to the first that isn't known.
    fn gather(&mut self, frame: &mut Frame, last_round: u32) -> Result<(), Question> {
        let Frame { question: (position, round, goal), prospect, done, answer } = frame;
        let (round, goal) = (*round, *goal);
        match prospect {
            Prospect::Open(own, options) if *own != goal => {
                let option = self.find((position.clone(), round, *own))?.option;
                answer.value = self.take((options[option].clone(), round, goal))?;
            }
            Prospect::Open(_, options) => {
                let is_won = |value: &Mean| matches!(goal, Goal::Win(_)) && *value == Mean::of(Number::ONE.raw());
                while let Some(option) = options.get(*done).filter(|_| !is_won(&answer.value)) {
                    let value = self.take((option.clone(), round, goal))?;
                    if *done == 0 || value > answer.value {
                        *answer = Answer { value, option: *done };
                    }
                    *done += 1;
                }
            }
            Prospect::Fated(fate) => match &**fate {
                Fate::Forks(forks) => {
                    for (next, odds) in &forks[*done..] {
                        answer.value.add(&self.take((next.clone(), round, goal))?, odds);
                        *done += 1;
                    }
                }
                Fate::NextRound(next) if round < last_round => {
                    answer.value = self.take((next.clone(), round + 1, goal))?;
                }
                Fate::NextRound(_) | Fate::Over(..) => {}
            },
        }
        Ok(())
    }

    fn find(&self, question: Question) -> Result<&Answer, Question> {
        self.known.get(&question).ok_or(question)
    }

    /// Only one choice leads to an order that is about to be given, so the value of that isn't kept.
    fn take(&mut self, question: Question) -> Result<Mean, Question> {
        if question.0.stage != Stage::Ordering {
            return Ok(self.find(question)?.value.clone());
        }
        let Some(answer) = self.known.remove(&question) else { return Err(question) };
        self.bytes -= bytes_of(&question) + 8 * answer.value.words();
        Ok(answer.value)
    }
}

fn bytes_of(question: &Question) -> usize {
    question.0.bytes() + size_of::<(Question, Answer)>()
}
