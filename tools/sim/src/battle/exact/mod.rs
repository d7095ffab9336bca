//! The true odds of a battle: every way that it can go, with equal positions merged.

mod checks;
mod initiative;
mod moves;
mod opening;
mod optimal;
mod oracle;
mod position;
mod rounds;
mod shapes;
mod walk;

use std::collections::BTreeMap;

use ledger_compiler::internals::play;
use ledger_vm::{
    Limit, Number, TooWide, UnitId, Value,
    internals::{CUTOFFS, Weight},
};
use moves::Expander;
use optimal::Values;
pub(super) use oracle::Oracle;
use position::End;
use rounds::RoundUse;
use walk::Walk;

use super::{Battle, Ending, visit_survivors};
use crate::{Excess, Failure, Place, linked::Linked, matching::BigRational, matching::rational};

/// How a battle ends, exactly.
#[derive(Clone, Debug, Default)]
pub struct Solution {
    /// Each ending that can happen with its odds, by rounds and then by winner. With `rounds unlimited`, those of the last round
    /// that is listed may stand for all later ones.
    pub ends: Vec<(Ending, BigRational)>,
    /// Each side that can have any, with the mean count of its living units at the end.
    pub survivors: Vec<(UnitId, BigRational)>,
    /// The odds that it ends for no better reason than its `rounds`.
    pub cut_off: BigRational,
    /// For each line of its plans, whether any way through it does that line.
    pub fires: Vec<bool>,
    /// For each `report`, its mean and the odds of each of its values, in rising order. One that is the `round` of a battle with
    /// no last has no values.
    pub reports: Vec<(BigRational, Vec<(Number, BigRational)>)>,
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
enum Abort {
    TooWide(TooWide),
    Failed(Box<Failure>),
    /// See [`must_start_over`](ledger_vm::internals::TransitionSystem::must_start_over).
    Restart,
}

impl From<TooWide> for Abort {
    fn from(why: TooWide) -> Self {
        Self::TooWide(why)
    }
}

impl From<Box<Failure>> for Abort {
    fn from(failure: Box<Failure>) -> Self {
        Self::Failed(failure)
    }
}

type Solved<T = ()> = Result<T, Abort>;

/// The steps that a script is counted as: its own, or more if it is very long.
fn steps_of([steps, work]: [u64; 2]) -> u64 {
    steps.max(work / 256)
}

/// The odds of each value of a number.
#[derive(Default)]
struct ValueOdds(BTreeMap<Number, Weight>);

impl ValueOdds {
    fn add(&mut self, value: Number, weight: Weight) {
        self.0.entry(value).or_default().add(weight);
    }

    fn mean(&self) -> BigRational {
        rational(&Weight::mean(self.0.iter().map(|(value, weight)| (value.raw(), weight))))
    }
}

/// What the ends of a battle add up to.
struct Sums<T> {
    own: T,
    /// One for each measure.
    spreads: Vec<ValueOdds>,
    /// See [`Walk::rest`].
    later_rounds: Weight,
    fires: Vec<bool>,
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
        let reports = Vec::from_iter(self.reports.iter().map(|own| &own.1));
        self.solve_to(Depth { rounds: self.counted_rounds(&reports), cutoff: None, is_partial: false }, &reports)
    }

    /// The odds of the endings that the likelier paths come to, with as few left out as the limits allow.
    pub(crate) fn solve_in_part(&self) -> Result<Solution, Unsolved> {
        let mut solution = Solution::default();
        for cutoff in CUTOFFS {
            let rounds = if self.is_unlimited() { MOST_ROUNDS } else { self.rounds };
            match self.solve_to(Depth { rounds, cutoff: Some(cutoff), is_partial: false }, &[]) {
                Ok((closer, _)) => solution = closer,
                Err(Unsolved::TooWide(_)) => break,
                Err(failed) => return Err(failed),
            }
        }
        Ok(solution)
    }

    /// The exact odds of the endings in the first rounds: those in which 999 battles in 1,000 end, if that is quick to find.
    pub(crate) fn solve_first_rounds(&self) -> Result<Solution, Unsolved> {
        Ok(self.solve_to(Depth { rounds: MOST_ROUNDS, cutoff: None, is_partial: true }, &[])?.0)
    }

    fn solve_to(&self, depth: Depth, reports: &[&Linked]) -> Result<(Solution, BigRational), Unsolved> {
        let empty =
            || (BTreeMap::<(u32, Option<UnitId>), Weight>::new(), BTreeMap::<UnitId, ValueOdds>::new(), Weight::ZERO);
        let Sums { own: (ends, survivors, cut_off), spreads, later_rounds, fires } =
            self.visit_ends(depth, reports, empty, |(ends, survivors, cut_off), expander, end| {
                let odds = expander.system.whole_odds(&end.scene.world, &end.odds);
                let variables = expander.variables_of(&end.scene);
                let in_cast = |side| self.side_in_cast(side, &variables);
                let world = expander.show(&end.scene.world)?;
                visit_survivors(world, |_, side, _| {
                    survivors.entry(in_cast(side)).or_default().add(Number::ONE, odds.clone())
                });
                if self.is_cut_off(end.ending, world) {
                    cut_off.add(odds.clone());
                }
                expander.system.spend(4 + odds.words() as u64 / 2)?;
                ends.entry((end.ending.rounds, end.ending.winner.map(in_cast))).or_default().add(odds);
                Ok(())
            })?;
        let report = |(spread, &measure): (ValueOdds, &&Linked)| {
            let is_listed = !self.is_unlimited() || self.round_use(measure) != RoundUse::Itself;
            let value = |(value, odds): (Number, Weight)| (value, rational(&odds.into_fraction()));
            (spread.mean(), spread.0.into_iter().filter(|_| is_listed).map(value).collect())
        };
        let end =
            |((rounds, winner), weight): (_, Weight)| (Ending { winner, rounds }, rational(&weight.into_fraction()));
        let solution = Solution {
            ends: ends.into_iter().map(end).collect(),
            survivors: survivors.into_iter().map(|(side, spread)| (side, spread.mean())).collect(),
            fires,
            cut_off: rational(&cut_off.into_fraction()),
            reports: spreads.into_iter().zip(reports).map(report).collect(),
        };
        Ok((solution, rational(&later_rounds.into_fraction())))
    }

    /// The exact mean of each measure, from one pass over the battle.
    fn exact_means(&self, measures: &[&Linked]) -> Result<Vec<BigRational>, Unsolved> {
        let depth = Depth { rounds: self.counted_rounds(measures), cutoff: None, is_partial: false };
        Ok(self.visit_ends(depth, measures, || (), |(), _, _| Ok(()))?.spreads.iter().map(ValueOdds::mean).collect())
    }

    /// Why no limit would let it be solved, if that is so.
    fn obstacle(&self) -> Option<Excess> {
        let mut policies = self.plans.iter().filter_map(|plan| plan.policy.as_ref());
        let search = policies.find(|own| matches!(own.method, play::Method::Search(_))).map(|own| {
            (&own.line, "`search` has draws of its own, so its battle has no exact odds", "sample it, or use `optimal`")
        });
        let keeps_dice = |own: &&Linked| own.slots.iter().any(|&slot| self.variables[slot] == Value::Handful(0));
        let handful = self.opening.iter().map(|step| &step.code).find(keeps_dice).map(|own| {
            (
                &own.line,
                "an `each trial` keeps a handful",
                "score it where it is rolled, as in `let points = total(best(4d6, 3))`",
            )
        });
        let (line, cause, hint) = search.or(handful)?;
        let place = Place { path: line.span.path().to_owned(), line: line.span.line() };
        let (causes, hint) = (vec![format!("{cause}: {place}")], hint.to_owned());
        Some(Excess { limit: Limit::ForecastStates, most: 0, place: Some(place), causes, rules: Vec::new(), hint })
    }

    /// Has `visit` add each way in which the battle can end to sums that start `empty`, and takes the measures there. It solves the
    /// fighters apart if it can, and else together.
    fn visit_ends<T>(
        &self,
        depth: Depth,
        measures: &[&Linked],
        empty: impl Fn() -> T,
        mut visit: impl FnMut(&mut T, &mut Expander<'_>, End) -> Solved,
    ) -> Result<Sums<T>, Unsolved> {
        if let Some(excess) = self.obstacle() {
            return Err(Unsolved::TooWide(excess.into()));
        }
        let (mut expander, mut is_apart) = (Expander::new(self, measures), self.solves_apart);
        let walked = loop {
            let (mut own, mut spreads) = (empty(), Vec::from_iter(measures.iter().map(|_| ValueOdds::default())));
            let mut visit = |expander: &mut Expander<'_>, end: End| {
                let mut each = measures.iter().zip(&mut spreads);
                each.try_for_each(|(measure, spread)| {
                    expander.measure(measure, &end, |value, odds| spread.add(value, odds))
                })?;
                visit(&mut own, expander, end)
            };
            let firsts = expander.first_scenes(measures, is_apart);
            match firsts.and_then(|firsts| {
                self.walk(Walk::new((&mut expander, &mut Values::default()), firsts, &mut visit), depth)
            }) {
                Ok(later_rounds) => {
                    let counting =
                        spreads.iter_mut().zip(measures).filter(|own| self.round_use(own.1) == RoundUse::Itself);
                    counting
                        .filter(|_| !later_rounds.is_zero())
                        .for_each(|own| own.0.add(Number::ONE, later_rounds.clone()));
                    break Ok(Sums {
                        own,
                        spreads,
                        later_rounds,
                        fires: expander.referee.fired.iter().map(|&own| own > 0).collect(),
                    });
                }
                Err(Abort::Restart) => {}
                // A plan's overrun is told by the line that has it, which only happens without spreads.
                Err(Abort::TooWide(why)) if is_apart && !why.is_endless() => {
                    (expander, is_apart) = (Expander::new(self, measures), false)
                }
                Err(Abort::TooWide(why)) => break Err(self.too_wide(&why, depth.rounds)),
                Err(Abort::Failed(failure)) => break Err(Unsolved::Failed(failure)),
            }
        };
        self.context.warn_of_capped(expander.system.capped_lines());
        walked
    }

    /// Why it is too wide, when so many `rounds` are taken one by one.
    fn too_wide(&self, why: &TooWide, rounds: u32) -> Unsolved {
        let mut excess = self.context.too_wide(why);
        if self.is_optimal && !why.is_overrun() {
            let flag = excess.hint.rfind("; --").map_or("", |at| &excess.hint[at..]);
            excess.hint = format!(
                "`optimal` weighs every option to the end, even when it is sampled, so give the battle few `rounds`, or use `search`{flag}"
            );
        } else if rounds == play::Battle::UNLIMITED && !why.is_overrun() {
            excess.hint = "with `rounds unlimited`, read `round` only in `mean(round)`, or to compare it with a number"
                .to_owned();
        }
        Unsolved::TooWide(excess.into())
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
