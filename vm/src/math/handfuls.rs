//! Handfuls. Their dice are kept elsewhere from the highest down, and a register says where they start and how many there are.
//! So `best` and `worst` only narrow that, and 0 is the empty handful.

use std::ops::Range;

use super::word::{ONE, RESULT_LIMIT};

/// How many bits hold a count of dice.
pub const COUNT_BITS: u32 = 10;

/// The handful of the dice at these positions.
pub fn handful(dice: Range<usize>) -> i64 {
    if dice.is_empty() { 0 } else { (dice.start << COUNT_BITS | dice.len()) as i64 }
}

/// How many dice a handful has.
pub fn size_of_handful(handful: i64) -> usize {
    (handful & ((1 << COUNT_BITS) - 1)) as usize
}

/// The dice of a handful from the `skipped`th highest on, `count` at most.
pub fn part_of(handful: i64, skipped: usize, count: usize) -> i64 {
    let size = size_of_handful(handful);
    match size.saturating_sub(skipped).min(count) {
        0 => 0,
        count => handful - size as i64 + (skipped << COUNT_BITS | count) as i64,
    }
}

fn dice_in(count: i64) -> usize {
    (count / ONE).clamp(0, 1 << COUNT_BITS) as usize
}

/// `best(handful, count)`.
pub fn best(handful: i64, count: i64) -> i64 {
    part_of(handful, 0, dice_in(count))
}

/// `worst(handful, count)`.
pub fn worst(handful: i64, count: i64) -> i64 {
    part_of(handful, size_of_handful(handful).saturating_sub(dice_in(count)), usize::MAX)
}

/// The handful of the one die that `nth(handful, rank)` is.
pub fn nth(handful: i64, rank: i64) -> i64 {
    dice_in(rank).checked_sub(1).map_or(0, |skipped| part_of(handful, skipped, 1))
}

/// A number about one handful, or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each is the language's function of that name")]
pub enum Score {
    Total,
    Tally,
    Matches,
    Straight,
    Beats,
}

impl Score {
    /// Of `dice`, from the highest down. `Tally` reads `bounds`, and `Beats` reads `others`.
    pub fn of(self, dice: &[i64], others: &[i64], [low, high]: [i64; 2]) -> i64 {
        let equals = || dice.chunk_by(|a, b| a == b);
        let has = |value: i64| dice.binary_search_by(|die| value.cmp(die)).is_ok();
        let count = match self {
            Self::Total => {
                let sum: i128 = dice.iter().map(|&die| i128::from(die)).sum();
                return sum.clamp(-i128::from(RESULT_LIMIT), RESULT_LIMIT.into()) as i64;
            }
            Self::Tally => dice.iter().filter(|&die| (low..=high).contains(die)).count(),
            Self::Matches => equals().map(<[i64]>::len).max().unwrap_or(0),
            Self::Straight => {
                let tops = equals().map(|equal| equal[0]).filter(|&die| !has(die + ONE));
                tops.map(|top| (0..).take_while(|step| has(top - step * ONE)).count()).max().unwrap_or(0)
            }
            Self::Beats => dice.iter().zip(others).filter(|(own, other)| own > other).count(),
        };
        count as i64 * ONE
    }
}
