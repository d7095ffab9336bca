//! The true odds of a battle: every way that it can go, with equal positions merged.

mod checks;
mod initiative;
mod moves;
mod rounds;
mod walk;

use std::collections::BTreeMap;

use ledger_compiler::internals::play;
use ledger_vm::{
    Number, TooWide, UnitId,
    internals::{CUTOFFS, Snapshot, Weight},
};
use moves::{End, Mover};
use rounds::RoundUse;
use walk::Walk;

use super::{Battle, Ending, course::fighters};
use crate::{Excess, Failure, linked::Linked, matching::BigRational, matching::rational};

/// How a battle ends, exactly.
#[derive(Clone, Debug, Default)]
pub struct Solution {
    /// Each ending that can happen with its odds, by rounds and then by winner. With `rounds unlimited`, those of the last round
    /// that is listed may stand for all later ones.
    pub ends: Vec<(Ending, BigRational)>,
    /// Each side that can have any, with the mean count of its living units at the end.
    pub survivors: Vec<(UnitId, BigRational)>,
}

/// Why a battle has no exact answer.
#[derive(Clone, Debug)]
pub enum Unsolved {
    /// It is past the limits of a forecast, or something in it can overrun.
    TooWide(Box<Excess>),
    /// One of the ways that it can go is an error.
    Failed(Box<Failure>),
}

/// An [`Unsolved`] whose lines have yet to be given their files.
enum Halt {
    TooWide(TooWide),
    Failed(Box<Failure>),
    /// See [`must_start_over`](ledger_vm::internals::TransitionSystem::must_start_over).
    Void,
}

impl From<TooWide> for Halt {
    fn from(why: TooWide) -> Self {
        Self::TooWide(why)
    }
}

impl From<Box<Failure>> for Halt {
    fn from(failure: Box<Failure>) -> Self {
        Self::Failed(failure)
    }
}

type Solved<T = ()> = Result<T, Halt>;

/// The steps that a script is counted as: its own, or more if it is very long.
fn steps_of([steps, work]: [u64; 2]) -> u64 {
    steps.max(work / 256)
}

/// The odds of each value of a number.
#[derive(Default)]
struct Spread(BTreeMap<Number, Weight>);

impl Spread {
    fn add(&mut self, value: Number, weight: Weight) {
        self.0.entry(value).or_default().add(weight);
    }

    fn mean(&self) -> BigRational {
        rational(&Weight::mean(self.0.iter().map(|(value, weight)| (value.raw(), weight))))
    }
}

/// How far a battle is gone through.
#[derive(Clone, Copy)]
struct Depth {
    /// The rounds that are taken one by one.
    rounds: u32,
    /// See [`Walk::round`].
    cutoff: Option<f64>,
    /// Whether it stops once nearly all battles are over, or at the limits, and leaves the later rounds out.
    is_partial: bool,
}

/// Where a battle that is gone through in part stops, if nothing else has stopped it.
const MOST_ROUNDS: u32 = 2_000;

impl Battle {
    /// The exact odds of each ending.
    pub fn solve(&self) -> Result<Solution, Unsolved> {
        Ok(self.solve_with_later_rounds()?.0)
    }

    /// The same, with what the rounds after the last that is listed add to their mean.
    pub(crate) fn solve_with_later_rounds(&self) -> Result<(Solution, BigRational), Unsolved> {
        self.solve_to(Depth { rounds: self.counted_rounds(&[]), cutoff: None, is_partial: false })
    }

    /// The odds of the endings that the likelier paths come to, with as few left out as the limits allow.
    pub(crate) fn solve_in_part(&self) -> Result<Solution, Unsolved> {
        let mut solution = Solution::default();
        for cutoff in CUTOFFS {
            let rounds = if self.is_unlimited() { MOST_ROUNDS } else { self.rounds };
            match self.solve_to(Depth { rounds, cutoff: Some(cutoff), is_partial: false }) {
                Ok((closer, _)) => solution = closer,
                Err(Unsolved::TooWide(_)) => break,
                Err(failed) => return Err(failed),
            }
        }
        Ok(solution)
    }

    /// The exact odds of the endings in the first rounds: those in which 999 battles in 1,000 end, if that is quick to find.
    pub(crate) fn solve_first_rounds(&self) -> Result<Solution, Unsolved> {
        Ok(self.solve_to(Depth { rounds: MOST_ROUNDS, cutoff: None, is_partial: true })?.0)
    }

    fn solve_to(&self, depth: Depth) -> Result<(Solution, BigRational), Unsolved> {
        type Sums = (BTreeMap<(u32, Option<UnitId>), Weight>, BTreeMap<UnitId, Spread>);
        let ((ends, survivors), later_rounds) =
            self.visit_ends(depth, Sums::default, |(ends, survivors), mover, end| {
                let odds = mover.system.whole_odds(&end.world, &end.odds);
                for (_, side) in fighters(mover.show(&end.world)?) {
                    survivors.entry(side).or_default().add(Number::ONE, odds.clone());
                }
                mover.system.spend(4 + odds.words() as u64 / 2)?;
                ends.entry((end.ending.rounds, end.ending.winner)).or_default().add(odds);
                Ok(())
            })?;
        let end =
            |((rounds, winner), weight): (_, Weight)| (Ending { winner, rounds }, rational(&weight.into_fraction()));
        let solution = Solution {
            ends: ends.into_iter().map(end).collect(),
            survivors: survivors.into_iter().map(|(side, spread)| (side, spread.mean())).collect(),
        };
        Ok((solution, rational(&later_rounds.into_fraction())))
    }

    /// The exact mean of each measure, from one pass over the battle.
    fn exact_means(&self, measures: &[&Linked]) -> Result<Vec<BigRational>, Unsolved> {
        let empty = || Vec::from_iter(measures.iter().map(|_| Spread::default()));
        let depth = Depth { rounds: self.counted_rounds(measures), cutoff: None, is_partial: false };
        let (mut spreads, later_rounds) = self.visit_ends(depth, empty, |spreads, mover, end| {
            let mut each = measures.iter().zip(spreads);
            each.try_for_each(|(measure, spread)| mover.measure(measure, &end, |value, odds| spread.add(value, odds)))
        })?;
        for (_, spread) in measures.iter().zip(&mut spreads).filter(|own| self.round_use(own.0) == RoundUse::Itself) {
            spread.add(Number::ONE, later_rounds.clone());
        }
        Ok(spreads.iter().map(Spread::mean).collect())
    }

    /// Has `visit` add each way in which the battle can end to sums that start `empty`, and gives those with the
    /// [later rounds](Walk::rest). It solves the fighters apart if it can, and else together.
    fn visit_ends<T>(
        &self,
        depth: Depth,
        empty: impl Fn() -> T,
        mut visit: impl FnMut(&mut T, &mut Mover<'_>, End) -> Solved,
    ) -> Result<(T, Weight), Unsolved> {
        let (mut mover, mut is_apart) = (Mover::new(self), self.solves_apart);
        let walked = loop {
            let (mut sums, first) = (empty(), if is_apart { mover.system.spread_lives() } else { Snapshot::default() });
            match self.walk(Walk::new(&mut mover, first, &mut |mover, end| visit(&mut sums, mover, end)), depth) {
                Ok(later_rounds) => break Ok((sums, later_rounds)),
                Err(Halt::Void) => {}
                // A plan's overrun is told by the line that has it, which only happens without spreads.
                Err(Halt::TooWide(why)) if is_apart && !why.is_endless() => {
                    (mover, is_apart) = (Mover::new(self), false)
                }
                Err(Halt::TooWide(why)) => {
                    let mut excess = self.context.too_wide(&why);
                    if depth.rounds == play::Battle::UNLIMITED && !why.is_overrun() {
                        excess.hint = "with `rounds unlimited`, read `round` only in `mean(round)`, or to compare it with a number".to_owned();
                    }
                    break Err(Unsolved::TooWide(Box::new(excess)));
                }
                Err(Halt::Failed(failure)) => break Err(Unsolved::Failed(failure)),
            }
        };
        self.context.warn_of_capped(mover.system.capped_lines());
        walked
    }

    fn walk(&self, mut walk: Walk<'_, '_>, depth: Depth) -> Solved<Weight> {
        /// The steps after which no further round is begun, of a battle that is gone through in part.
        const QUICK: u64 = 10_000_000;
        for round in 0..=depth.rounds {
            walk.round(round, round == self.rounds, depth.cutoff)?;
            if walk.is_over() || depth.is_partial && (walk.odds_left().log2() < -11.0 || walk.steps() > QUICK) {
                return Ok(Weight::ZERO);
            }
        }
        if depth.is_partial || depth.cutoff.is_some() { Ok(Weight::ZERO) } else { walk.rest(depth.rounds + 1) }
    }
}
