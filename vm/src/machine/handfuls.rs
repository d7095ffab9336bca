//! Where the dice of [handfuls](math::handful) are kept, and the routines that roll and score them.

use smallvec::SmallVec;

use super::{Driver, Machine};
use crate::math::{self, COUNT_BITS, ONE, Score, size_of_handful};
use crate::{hashing::QuickMap, semantics::Engine, semantics::Flow, state::KEPT_HANDFUL, state::Store};

/// Marks a handful that a forecast has yet to roll.
pub(crate) const DEFERRED: i64 = KEPT_HANDFUL << 1;

/// A score that is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Reading {
    pub score: Score,
    /// The second is empty but for `beats`, and the bounds are 0 but for `tally`.
    pub handfuls: [i64; 2],
    pub bounds: [i64; 2],
}

impl Reading {
    pub fn new(score: Score, [dice, a, b]: [i64; 3]) -> Self {
        if score != Score::Beats {
            return Self { score, handfuls: [dice, 0], bounds: [a, b] };
        }
        let pairs = size_of_handful(dice).min(size_of_handful(a));
        Self { score, handfuls: [dice, a].map(|own| math::part_of(own, 0, pairs)), bounds: [0; 2] }
    }
}

/// The dice of a root, or of a whole forecast.
#[derive(Default)]
pub(crate) struct Handfuls {
    dice: Vec<i64>,
    /// A forecast keeps equal handfuls once, so that the states which hold them are equal.
    distinct: QuickMap<Box<[i64]>, i64>,
}

impl Handfuls {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn begin_root(&mut self) {
        self.dice.clear();
    }

    pub fn bytes(&self) -> usize {
        16 * self.dice.len() + 48 * self.distinct.len()
    }
}

/// Appends dice to `list`, and gives their handful there.
pub(crate) fn append_dice(list: &mut Vec<i64>, dice: &[i64]) -> i64 {
    list.extend_from_slice(dice);
    math::handful(list.len() - dice.len()..list.len())
}

impl<D: Driver> Machine<'_, D> {
    /// The dice of a handful that isn't deferred. Only a hand-made bundle can name any that aren't there.
    pub fn dice_of(&self, handful: i64) -> &[i64] {
        let list = if handful & KEPT_HANDFUL == 0 { &self.work.handfuls.dice } else { self.store.kept_dice() };
        let start = ((handful % KEPT_HANDFUL) >> COUNT_BITS) as usize;
        list.get(start..start + size_of_handful(handful)).unwrap_or_default()
    }

    /// The handful of these dice, from the highest down.
    fn keep_dice(&mut self, dice: &[i64]) -> i64 {
        let Handfuls { dice: list, distinct } = &mut self.work.handfuls;
        if !D::CAN_PAUSE {
            return append_dice(list, dice);
        }
        distinct.get(dice).copied().unwrap_or_else(|| *distinct.entry(dice.into()).or_insert(append_dice(list, dice)))
    }

    fn pay_for_dice(&mut self, count: usize) -> Flow {
        self.allot(8 * count).and_then(|()| self.charge_list(count))
    }

    #[inline(never)]
    pub(super) fn roll_handful(&mut self, count: usize, sides: i64) -> Flow<i64> {
        self.pay_for_dice(count)?;
        if let Some(deferred) = D::defer_roll(self, count, sides) {
            return Ok(deferred);
        }
        let mut dice = SmallVec::<[i64; 16]>::with_capacity(count);
        for _ in 0..count {
            dice.push(D::roll(self, 1, sides)? * ONE);
        }
        dice.sort_unstable_by(|a, b| b.cmp(a));
        Ok(self.keep_dice(&dice))
    }

    #[inline(never)]
    pub(super) fn explode(&mut self, sides: i64, extra: i64) -> Flow<i64> {
        if let Some(sum) = D::explode_at_once(self, sides, extra)? {
            let dice = (sum / sides).min(extra) + 1;
            return self.spend(dice).and_then(|()| self.charge(dice)).map(|()| sum);
        }
        let mut sum = 0i64;
        for _ in 0..=extra {
            let face = D::roll(self, 1, sides)?;
            self.spend(1).and_then(|()| self.charge(1))?;
            sum = sum.saturating_add(face).min(math::RESULT_LIMIT);
            if face < sides {
                break;
            }
        }
        Ok(sum)
    }

    #[inline(never)]
    pub(super) fn open_handful(&mut self, count: usize, draws: bool) -> Flow<i64> {
        let deferred = if draws && count > 0 { D::defer_dice(self, count)? } else { None };
        self.pay_for_dice(count)?;
        if D::CAN_PAUSE {
            return Ok(deferred.unwrap_or(0));
        }
        let dice = &mut self.work.handfuls.dice;
        dice.resize(dice.len() + count, 0);
        Ok(((dice.len() - count) << COUNT_BITS) as i64)
    }

    /// The verifier sees to it that there is room, and that nothing else holds the handful yet.
    #[inline(never)]
    pub(super) fn add_die(&mut self, handful: i64, die: i64) -> i64 {
        let (at, size) = (self.dice_of(handful).partition_point(|&own| own >= die), size_of_handful(handful));
        if D::CAN_PAUSE {
            let mut dice = SmallVec::<[i64; 16]>::from_slice(self.dice_of(handful));
            dice.insert(at, die);
            return self.keep_dice(&dice);
        }
        let dice = &mut self.work.handfuls.dice[(handful >> COUNT_BITS) as usize..][..=size];
        dice.copy_within(at..size, at + 1);
        dice[at] = die;
        handful + 1
    }

    #[inline(never)]
    pub(super) fn score(&mut self, reading: Reading) -> Flow<i64> {
        let Reading { score, handfuls: [dice, others], bounds } = reading;
        let result = match D::CAN_PAUSE && (dice | others) & DEFERRED != 0 {
            true => D::score_deferred(self, reading)?,
            false => score.of(self.dice_of(dice), self.dice_of(others), bounds),
        };
        self.charge_list(size_of_handful(dice)).map(|()| result)
    }
}
