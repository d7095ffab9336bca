//! Going through a battle's positions: a round at a time, and then, if it has no last round, all the others at once.
//!
//! ```text
//! rounds unlimited
//! ```
//!
//! Positions in which the units have as much life in all make one [`Chain`], whose cycles are the rounds in which nobody is hurt.
//! The chain with most life is solved first, so that each has had all its arrivals, and only a few are held at once. Once any
//! life comes back, all that is left is one chain.

use std::{collections::BTreeMap, rc::Rc};

use ledger_vm::{
    UnitId,
    hashing::QuickMap,
    internals::{Chain, Weight},
};

use super::{
    Solved,
    moves::Expander,
    optimal::Values,
    position::{End, Position, Scene, Successors},
};
use crate::battle::Ending;

/// A position's fate, the life of each of its forks, and how often it is come to.
type Visited = (Rc<Successors>, Vec<i128>, Weight);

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

fn size<'l>(layers: impl Iterator<Item = &'l Layer>) -> (usize, usize) {
    layers.fold((0, 0), |sum, own| (sum.0 + own.weights.len(), sum.1 + own.bytes))
}

/// The steps that it takes to pass odds on to where a position leads.
fn steps_to_pass(successors: &Successors, weight: &Weight) -> u64 {
    let forks = if let Successors::Forks(forks) = successors { &forks[..] } else { &[] };
    2 + forks.iter().map(|fork| 3 + weight.words() * (4 + fork.1.words()) / 32).sum::<usize>() as u64
}

pub(super) struct Walk<'w, 'b> {
    expander: &'w mut Expander<'b>,
    values: &'w mut Values,
    visit: &'w mut dyn FnMut(&mut Expander<'b>, End) -> Solved,
    /// The positions that the next round begins from.
    starts: Layer,
    ends: QuickMap<(Scene, Option<UnitId>), Weight>,
}

impl<'w, 'b> Walk<'w, 'b> {
    pub fn new(
        (expander, values): (&'w mut Expander<'b>, &'w mut Values),
        firsts: Vec<(Scene, Weight)>,
        visit: &'w mut dyn FnMut(&mut Expander<'b>, End) -> Solved,
    ) -> Self {
        let mut starts = Layer::default();
        firsts.into_iter().for_each(|(scene, odds)| starts.add(&Position::first(scene), odds));
        expander.forget();
        expander.remembers = true;
        Self { expander, values, visit, starts, ends: QuickMap::default() }
    }

    pub fn is_over(&self) -> bool {
        self.starts.weights.is_empty()
    }

    /// Those of coming to the next round.
    pub fn odds_left(&self) -> Weight {
        let mut sum = Weight::ZERO;
        self.starts
            .weights
            .iter()
            .for_each(|(own, odds)| sum.add(self.expander.system.whole_odds(&own.scene.world, odds)));
        sum
    }

    pub fn steps(&self) -> u64 {
        self.expander.system.steps_taken()
    }

    fn visit_ends(&mut self, rounds: u32) -> Solved {
        let end = |((scene, winner), odds)| End { scene, ending: Ending { winner, rounds }, odds };
        self.ends.drain().map(end).try_for_each(|end| (self.visit)(self.expander, end))
    }

    /// Round 0 only looks at whether the steps have decided it. With a `cutoff`, positions whose odds are below 2 to that
    /// power are left out.
    pub fn round(&mut self, round: u32, is_last: bool, cutoff: Option<f64>) -> Solved {
        let Self { expander, values, starts, ends, .. } = self;
        // By the turns that are left, so that all the ways to a position have arrived before it moves on.
        let mut waiting = BTreeMap::from([(usize::MAX, std::mem::take(starts))]);
        while let Some((_, layer)) = waiting.pop_last() {
            for (position, weight) in layer.weights {
                if cutoff
                    .is_some_and(|cutoff| expander.system.whole_odds(&position.scene.world, &weight).log2() < cutoff)
                {
                    continue;
                }
                let successors = values.successors(expander, &position, round)?;
                expander.system.spend(steps_to_pass(&successors, &weight))?;
                match &*successors {
                    Successors::Forks(forks) => forks.iter().for_each(|(next, odds)| {
                        waiting.entry(next.turns_left()).or_default().add(next, weight.times(odds));
                    }),
                    Successors::NextRound(next) if !is_last => starts.add(next, weight),
                    Successors::NextRound(next) => ends.entry((next.scene.clone(), None)).or_default().add(weight),
                    Successors::Over(scene, winner) => ends.entry((scene.clone(), *winner)).or_default().add(weight),
                }
                let (states, bytes) = size(waiting.values().chain([&*starts]));
                expander.system.admit(states.max(ends.len()), bytes)?;
            }
        }
        self.visit_ends(round)
    }

    /// Takes all the rounds from `round` on as if each were that one, and gives the mean count of those after it.
    pub fn rest(&mut self, round: u32) -> Solved<Weight> {
        let (mut waiting, mut later_rounds) = (BTreeMap::<i128, Layer>::new(), Weight::ZERO);
        self.expander.system.keep_misses_apart();
        self.expander.forget();
        // Each position is now met only once.
        self.expander.remembers = false;
        for (position, weight) in std::mem::take(&mut self.starts).weights {
            waiting.entry(self.expander.life(&position)).or_default().add(&position, weight);
        }
        let mut has_healed = false;
        while let Some((life, layer)) = waiting.pop_last() {
            let others = if has_healed { std::mem::take(&mut waiting) } else { BTreeMap::new() };
            let layers = others.into_values().chain([layer]).flat_map(|layer| layer.weights);
            let held = size(waiting.values());
            for (successors, lives, visits) in self.solve((layers, round), Some(life).filter(|_| !has_healed), held)? {
                self.expander.system.spend(steps_to_pass(&successors, &visits))?;
                match &*successors {
                    Successors::Forks(forks) => {
                        for ((next, odds), other) in forks.iter().zip(lives).filter(|own| own.1 != life) {
                            has_healed |= other > life;
                            waiting.entry(other).or_default().add(next, visits.times(odds));
                        }
                    }
                    Successors::NextRound(next) => {
                        later_rounds.add(self.expander.system.whole_odds(&next.scene.world, &visits))
                    }
                    Successors::Over(scene, winner) => {
                        self.ends.entry((scene.clone(), *winner)).or_default().add(visits)
                    }
                }
            }
            self.expander.system.admit(self.ends.len(), 0)?;
        }
        self.visit_ends(round).map(|()| later_rounds)
    }

    /// The fate and the visits of each position that these lead to, without a change of `life` if that is given. Then it has
    /// the life of each fork too. `held` are the positions and bytes that wait elsewhere.
    fn solve(
        &mut self,
        (first, round): (impl Iterator<Item = (Rc<Position>, Weight)>, u32),
        life: Option<i128>,
        (held, mut bytes): (usize, usize),
    ) -> Solved<Vec<Visited>> {
        let (mut positions, weights): (Vec<_>, _) = first.unzip();
        let mut indexes: QuickMap<_, _> = positions.iter().cloned().zip(0..).collect();
        let (mut chain, mut fates) = (Chain { weights, steps: Vec::new() }, Vec::new());
        while let Some(position) = positions.get(fates.len()) {
            bytes += position.bytes();
            let (successors, mut steps, mut lives) =
                (self.values.successors(self.expander, position, round)?, BTreeMap::<usize, Weight>::new(), Vec::new());
            let mut step = |next: &Rc<Position>, odds: &Weight| {
                let index = *indexes.entry(next.clone()).or_insert(positions.len());
                positions.extend((index == positions.len()).then(|| next.clone()));
                steps.entry(index).or_default().add(odds.clone());
            };
            match &*successors {
                Successors::Forks(forks) => {
                    for (next, odds) in forks {
                        lives.extend(life.map(|_| self.expander.life(next)));
                        if lives.last() == life.as_ref() {
                            step(next, odds);
                        }
                    }
                    bytes += 2 * size_of::<Weight>() * forks.len();
                }
                Successors::NextRound(next) => step(next, &Weight::ONE),
                Successors::Over(..) => {}
            }
            self.expander.system.admit(held + positions.len(), bytes)?;
            chain.steps.push(steps);
            fates.push((successors, lives));
        }
        chain.weights.resize(positions.len(), Weight::ZERO);
        self.expander.system.solve(&mut chain)?;
        Ok(fates
            .into_iter()
            .zip(chain.weights)
            .map(|((successors, lives), visits)| (successors, lives, visits))
            .collect())
    }
}
