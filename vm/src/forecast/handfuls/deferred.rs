//! Putting off a handful's roll until it is scored.
//!
//! ```text
//! let h = dice(15 of 1d10)
//! if matches(h) >= 5
//!   deal nth(h, 1) to target
//! ```
//!
//! The dice can fall in 1,307,504 ways, but a state knows only that there is such a *roll*, and the scores that have been read
//! from it. `matches` branches 14 ways. `nth` then branches by its odds given that score.

use crate::machine::{DEFERRED, Reading};
use crate::math::{self, COUNT_BITS, Score, size_of_handful};
use crate::{forecast::handfuls::dice::DieId, forecast::store::Words};

/// Some dice that are alike and independent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Roll {
    pub count: usize,
    pub die: DieId,
}

/// The dice that a score reads.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Hand {
    /// Some of a roll's, by their ranks from the highest.
    Part {
        roll: usize,
        ranks: std::ops::Range<usize>,
    },
    Known(Box<[i64]>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Asked {
    pub score: Score,
    pub hands: [Hand; 2],
    pub bounds: [i64; 2],
}

/// The odds of the last of some scores, given the others.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Question {
    pub rolls: Vec<Roll>,
    pub asked: Vec<Asked>,
}

/// One state's rolls, and all that is known of them.
#[derive(Clone, Default)]
pub(crate) struct Deferred {
    rolls: Vec<Roll>,
    known: Vec<(Reading, i64)>,
}

const ROLL_BITS: u32 = 2 * COUNT_BITS;

fn roll_of(handful: i64) -> Option<usize> {
    (handful & DEFERRED != 0).then_some(((handful % DEFERRED) >> ROLL_BITS) as usize)
}

/// The same dice of another roll.
fn moved(handful: i64, roll: usize) -> i64 {
    DEFERRED | (roll as i64) << ROLL_BITS | (handful % (1 << ROLL_BITS))
}

/// Where an item is in a list, to which it is added if need be.
fn index_in(list: &mut Vec<usize>, item: usize) -> usize {
    list.iter().position(|&own| own == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Deferred {
    pub fn count(&self) -> usize {
        self.rolls.len()
    }

    pub fn clear(&mut self) {
        self.rolls.clear();
        self.known.clear();
    }

    /// The handful of a new roll.
    pub fn add(&mut self, count: usize, die: DieId) -> i64 {
        self.rolls.push(Roll { count, die });
        moved(math::handful(0..count), self.rolls.len() - 1)
    }

    /// Whether it reads one of the first `count` rolls.
    pub fn reads_earlier(reading: &Reading, count: usize) -> bool {
        reading.handfuls.into_iter().filter_map(roll_of).any(|roll| roll < count)
    }

    pub fn known(&self, reading: &Reading) -> Option<i64> {
        self.known.iter().find(|own| own.0 == *reading).map(|own| own.1)
    }

    pub fn learn(&mut self, reading: Reading, result: i64) {
        self.known.push((reading, result));
    }

    /// What is known of some rolls, and of those that `beats` has tied to them, which it adds.
    fn bearing_on(&self, rolls: &mut Vec<usize>) -> Vec<(Reading, i64)> {
        let rolls_of = |reading: &Reading| reading.handfuls.into_iter().filter_map(roll_of);
        let mut found = Vec::new();
        loop {
            let before = rolls.len();
            found.clear();
            for known in &self.known {
                if rolls_of(&known.0).any(|roll| rolls.contains(&roll)) {
                    rolls_of(&known.0).for_each(|roll| _ = index_in(rolls, roll));
                    found.push(*known);
                }
            }
            if rolls.len() == before {
                return found;
            }
        }
    }

    /// What has to be counted for a reading, and the results that are given.
    pub fn question<'d>(&self, reading: Reading, dice_of: impl Fn(i64) -> &'d [i64]) -> (Question, Vec<i64>) {
        let mut rolls = Vec::new();
        reading.handfuls.into_iter().filter_map(roll_of).for_each(|roll| _ = index_in(&mut rolls, roll));
        let (readings, given): (Vec<_>, _) = self.bearing_on(&mut rolls).into_iter().unzip();
        let mut hand = |handful: i64| match roll_of(handful) {
            Some(roll) => {
                let first = size_of_handful(handful >> COUNT_BITS);
                Hand::Part { roll: index_in(&mut rolls, roll), ranks: first..first + size_of_handful(handful) }
            }
            None => Hand::Known(dice_of(handful).into()),
        };
        let asked = |Reading { score, handfuls, bounds }| Asked { score, hands: handfuls.map(&mut hand), bounds };
        let asked = readings.into_iter().chain([reading]).map(asked).collect();
        (Question { rolls: rolls.into_iter().map(|roll| self.rolls[roll]).collect(), asked }, given)
    }

    /// Forgets the rolls that nothing can read any more, and numbers the rest as the `live` registers come to them.
    pub fn compact(&mut self, regs: &mut [i64], live: &[usize]) {
        let mut rolls = Vec::new();
        live.iter().filter_map(|&reg| roll_of(regs[reg])).for_each(|roll| _ = index_in(&mut rolls, roll));
        self.known = self.bearing_on(&mut rolls);
        let mut renumber = |handful: &mut i64| {
            *handful = roll_of(*handful).map_or(*handful, |roll| moved(*handful, index_in(&mut rolls, roll)));
        };
        live.iter().for_each(|&reg| renumber(&mut regs[reg]));
        self.known.iter_mut().flat_map(|own| &mut own.0.handfuls).for_each(renumber);
        self.known.sort_unstable();
        self.rolls = rolls.into_iter().map(|roll| self.rolls[roll]).collect();
    }

    pub fn save(&self, words: &mut Vec<u64>) {
        words.push((self.known.len() as u64) << 32 | self.rolls.len() as u64);
        words.extend(self.rolls.iter().flat_map(|roll| [roll.count as u64, roll.die as u64]));
        for &(Reading { score, handfuls: [a, b], bounds: [low, high] }, result) in &self.known {
            words.extend([score as i64, a, b, low, high, result].map(|word| word as u64));
        }
    }

    pub fn load(&mut self, words: &mut Words<'_>) {
        let counts = words.take();
        self.rolls.extend((0..counts as u32).map(|_| Roll { count: words.take() as usize, die: words.take() as i64 }));
        for _ in 0..counts >> 32 {
            let [score, a, b, low, high, result] = std::array::from_fn(|_| words.take() as i64);
            let score = [Score::Total, Score::Tally, Score::Matches, Score::Straight, Score::Beats][score as usize];
            self.learn(Reading { score, handfuls: [a, b], bounds: [low, high] }, result);
        }
    }
}
