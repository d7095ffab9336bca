//! The true odds of a battle: every way that it can go, with equal positions merged.

mod checks;
mod initiative;
mod moves;

use std::{collections::BTreeMap, rc::Rc};

use ledger_vm::{
    Fraction, Number, TooWide, UnitId, World,
    hashing::QuickMap,
    internals::{Snapshot, Weight},
};
use moves::{Fate, Mover, Position};

use super::{Battle, Ending, course::fighters};
use crate::{Excess, Failure, linked::Linked, matching::BigRational, stage::Checked};

/// How a battle ends, exactly.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Each ending that can happen with its odds, by rounds and then by winner.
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

fn rational(fraction: &Fraction) -> BigRational {
    let (numerator, denominator) = fraction.to_big();
    BigRational::new_raw(numerator, denominator)
}

/// The odds of each value of a number.
#[derive(Default)]
struct Spread(BTreeMap<Number, Weight>);

impl Spread {
    fn add(&mut self, value: Number, weight: &Weight) {
        self.0.entry(value).or_default().add(weight.clone());
    }

    fn mean(&self) -> BigRational {
        rational(&Weight::mean(self.0.iter().map(|(value, weight)| (value.raw(), weight))))
    }
}

/// Positions with their odds.
#[derive(Default)]
struct Layer {
    weights: QuickMap<Rc<Position>, Weight>,
    bytes: usize,
}

impl Layer {
    #[inline]
    fn add(&mut self, position: &Rc<Position>, weight: Weight) {
        match self.weights.get_mut(position) {
            Some(sum) => sum.add(weight),
            None => {
                self.bytes += position.bytes() + 2 * size_of::<Weight>() + 8 * weight.words();
                self.weights.insert(position.clone(), weight);
            }
        }
    }
}

impl Battle {
    /// The exact odds of each ending.
    pub fn solve(&self) -> Result<Solution, Unsolved> {
        type Sums = (BTreeMap<(u32, Option<UnitId>), Weight>, BTreeMap<UnitId, Spread>);
        let (ends, survivors) = self.visit_ends(Sums::default, |(ends, survivors), world, ending, weight| {
            ends.entry((ending.rounds, ending.winner)).or_default().add(weight.clone());
            fighters(world)
                .into_iter()
                .for_each(|(_, side)| survivors.entry(side).or_default().add(Number::ONE, weight));
            Ok(0)
        })?;
        let end =
            |((rounds, winner), weight): (_, Weight)| (Ending { winner, rounds }, rational(&weight.into_fraction()));
        Ok(Solution {
            ends: ends.into_iter().map(end).collect(),
            survivors: survivors.into_iter().map(|(side, spread)| (side, spread.mean())).collect(),
        })
    }

    /// The exact mean of each measure, from one pass over the battle.
    fn exact_means(&self, measures: &[&Linked]) -> Result<Vec<BigRational>, Unsolved> {
        let empty = || Vec::from_iter(measures.iter().map(|_| Spread::default()));
        let spreads = self.visit_ends(empty, |spreads, world, ending, weight| {
            measures.iter().zip(spreads).try_fold(0, |steps, (measure, spread)| {
                spread.add(self.measure(measure, world, ending)?, weight);
                Ok(steps + 4 + steps_of(world.latest_cost()) + weight.words() as u64 / 4)
            })
        })?;
        Ok(spreads.iter().map(Spread::mean).collect())
    }

    /// Has `visit` add each world in which the battle can end to sums that start `empty`. It says how many steps it took.
    fn visit_ends<T>(
        &self,
        empty: impl Fn() -> T,
        mut visit: impl FnMut(&mut T, &mut World, Ending, &Weight) -> Checked<u64>,
    ) -> Result<T, Unsolved> {
        let mut mover = Mover::new(self);
        let walked = loop {
            let mut sums = empty();
            match self.walk(&mut mover, |world, ending, weight| visit(&mut sums, world, ending, weight)) {
                Ok(()) => break Ok(sums),
                Err(Halt::Void) => {}
                Err(Halt::TooWide(why)) => break Err(Unsolved::TooWide(Box::new(self.context.too_wide(&why)))),
                Err(Halt::Failed(failure)) => break Err(Unsolved::Failed(failure)),
            }
        };
        self.context.warn_of_capped(mover.system.capped_lines());
        walked
    }

    fn walk(
        &self,
        mover: &mut Mover<'_>,
        mut visit: impl FnMut(&mut World, Ending, &Weight) -> Checked<u64>,
    ) -> Solved {
        let mut starts = Layer::default();
        starts.add(&Position::first(), Weight::ONE);
        // Round 0 only looks at whether the steps have decided it.
        for round in 0..=self.rounds {
            let mut ends: QuickMap<(Snapshot, Option<UnitId>), Weight> = QuickMap::default();
            // By the turns that are left, so that all the ways to a position have arrived before it moves on.
            let mut waiting = BTreeMap::from([(usize::MAX, std::mem::take(&mut starts))]);
            mover.begin_round(round);
            while let Some((_, layer)) = waiting.pop_last() {
                for (position, weight) in layer.weights {
                    let fate = mover.fate(&position)?;
                    let forks = if let Fate::Forks(forks) = &*fate { &forks[..] } else { &[] };
                    let products = forks.iter().map(|fork| 3 + weight.words() * (4 + fork.1.words()) / 32);
                    mover.system.spend((2 + products.sum::<usize>()) as u64)?;
                    match &*fate {
                        Fate::Forks(forks) => forks.iter().for_each(|(next, odds)| {
                            waiting.entry(next.turns_left()).or_default().add(next, weight.times(odds));
                        }),
                        Fate::NextRound(next) if round < self.rounds => starts.add(next, weight),
                        Fate::NextRound(next) => ends.entry((next.world.clone(), None)).or_default().add(weight),
                        Fate::Over(world, winner) => ends.entry((world.clone(), *winner)).or_default().add(weight),
                    }
                    let layers = || waiting.values().chain([&starts]);
                    let (states, bytes) =
                        layers().fold((0, 0), |sum, own| (sum.0 + own.weights.len(), sum.1 + own.bytes));
                    mover.system.admit(states.max(ends.len()), bytes)?;
                }
            }
            for ((world, winner), weight) in ends {
                let steps = visit(mover.show(&world)?, Ending { winner, rounds: round }, &weight)?;
                mover.system.spend(steps + 4 + weight.words() as u64 / 2)?;
            }
            if starts.weights.is_empty() {
                break;
            }
        }
        Ok(())
    }
}
