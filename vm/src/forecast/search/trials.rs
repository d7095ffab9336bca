//! Finding what kind of die the `E` of a `dice(n of E)` is, by running it down every path.

use super::{branches::Branches, chooser::ON_TRIAL, chooser::Pause};
use super::{explorer::Explorer, root::Search};
use crate::forecast::{arithmetic::Weight, budget::Searched, handfuls::Die, handfuls::DieId};
use crate::{format::Instr, hashing::QuickMap, link::Code, math, semantics::Stop};

impl Explorer {
    /// The ways that the draw can go at which `code` has paused. If its value is never read, one stands for all.
    #[inline]
    pub(crate) fn branches(&mut self, search: &Search, code: &Code, is_read: bool) -> Searched<Branches> {
        if self.chooser.pause != Pause::Die {
            return self.brancher.branch(&self.chooser, is_read, &mut self.budget);
        }
        let chooser = &mut self.chooser;
        let outer = (std::mem::take(&mut chooser.choices), chooser.outer_rolls, chooser.stops_at_queries);
        (chooser.outer_rolls, chooser.stops_at_queries) = (chooser.deferred.count(), false);
        let die = self.try_die(search, code);
        (self.chooser.choices, self.chooser.outer_rolls, self.chooser.stops_at_queries) = outer;
        Ok(Branches::only(die?.unwrap_or(0)))
    }

    /// There is none if `E` scores a handful that the rules have rolled before, which ties its passes together.
    fn try_die(&mut self, search: &Search, code: &Code) -> Searched<Option<DieId>> {
        let (work, pc) = (&self.work, self.work.paused_at);
        let [Instr::Dice { to, .. }, Instr::Repeat { exit, .. }, ..] = code.function.code[usize::from(pc)..] else {
            unreachable!("only a `Dice` pauses for a die")
        };
        let (depth, lists, left) =
            (work.depth, work.lists.depth(), (work.steps_left, work.work_budget, work.bytes_made));
        let (mut regs, deferred) = (work.frames[depth].clone(), self.chooser.deferred.clone());
        regs[usize::from(to)] = ON_TRIAL;

        let (mut faces, mut most) = (QuickMap::<i64, Weight>::default(), [0; 2]);
        let mut waiting = vec![(Vec::new(), Weight::ONE)];
        while let Some((choices, weight)) = waiting.pop() {
            self.work.frames[depth].clone_from(&regs);
            self.work.lists.truncate(lists);
            (self.work.steps_left, self.work.work_budget, self.work.bytes_made) = left;
            self.chooser.deferred.clone_from(&deferred);
            self.chooser.choices.clone_from(&choices);
            self.chooser.rewind(0);
            let flow = self.with_machine(search, |machine| machine.interpret(code, pc + 2));
            let taken = [left.0 - self.work.steps_left, left.1 - self.work.work_budget];
            self.budget
                .spend(2 + (taken[0] as u64).saturating_sub(self.chooser.dice_summed) + regs.len() as u64 / 32)?;
            self.budget.spend_work(taken[1])?;
            match self.chooser.pause {
                _ if flow != Err(Stop::Paused) => return Err(self.overrun(search)),
                // A total that is held at the limit isn't the sum of its dice.
                Pause::Face(Some(face)) if face.abs() <= math::RESULT_LIMIT / math::MOST_DICE => {
                    faces.entry(face).or_default().add(weight);
                    most = [0, 1].map(|at| most[at].max(taken[at]));
                }
                Pause::Face(_) => return Ok(None),
                _ => {
                    for (value, odds) in self.branches(search, code, true)?.iter() {
                        waiting.push(([&choices[..], &[value]].concat(), self.budget.multiply(&weight, odds)?));
                    }
                }
            }
            self.budget.admit(waiting.len().max(faces.len()), self.chooser.dice.bytes)?;
        }
        let die = Die::new(faces.into_iter(), 1 + most[0], code.pass_work[usize::from(exit) - 1] + most[1]);
        Ok(Some(self.chooser.dice.id_of(die)))
    }
}
