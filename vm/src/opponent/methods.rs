//! How `random`, `best` and `search` pick among a unit's options, for battles and games alike.

use std::cmp::Reverse;

use crate::{draws, hashing::mix};

/// A unit that stands in for a player in a playout passes after this many orders, since a free one would never end its turn.
pub const ORDERS_IN_PLAYOUT: u8 = 12;

/// Draws that are no world's, and so disturb none.
#[derive(Clone, Debug, Default)]
pub struct Picker(u64);

impl Picker {
    /// It has the stream of a serial that no unit can have.
    pub fn new(seed: u64) -> Self {
        Self(draws::first_stream(seed, u64::MAX))
    }

    fn advance(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(draws::DRAW_STEP);
        self.0
    }

    /// One of so many, evenly. With fewer than two it takes no draw.
    pub fn pick(&mut self, count: usize) -> Option<usize> {
        if count < 2 { count.checked_sub(1) } else { Some(draws::draw(self.advance(), count as u64) as usize) }
    }
}

/// The option with the highest mean, the first on a tie, if that is higher than the value `now`.
pub fn best_option<T: PartialOrd, E>(now: T, means: impl Iterator<Item = Result<T, E>>) -> Result<Option<usize>, E> {
    let mut best = (None, now);
    for (index, mean) in means.enumerate() {
        let mean = mean?;
        if mean > best.1 {
            best = (Some(index), mean);
        }
    }
    Ok(best.0)
}

/// Shares playouts among options by sequential halving: each heat plays all that are left on the same seeds, and drops the
/// worse half.
#[derive(Clone, Debug, Default)]
pub struct Halving {
    /// Each with the sum of its scores.
    left: Vec<(usize, i128)>,
}

impl Halving {
    /// The best of `count` orders, or `None` for passing, which is the last option. `play` scores a playout from a seed, and
    /// is called `playouts` times at most. With more options than that, a random share of them is tried.
    pub fn search<E>(
        &mut self,
        (count, playouts): (usize, u32),
        picker: &mut Picker,
        mut play: impl FnMut(Option<usize>, u64) -> Result<i64, E>,
    ) -> Result<Option<usize>, E> {
        let (left, mut playouts) = (&mut self.left, playouts.max(1) as usize);
        let order = |option| Some(option).filter(|&option| option < count);
        left.clear();
        left.extend((0..=count).map(|option| (option, 0)));
        while let Some(dropped) = picker.pick(if left.len() > playouts { left.len() } else { 0 }) {
            left.swap_remove(dropped);
        }
        while (2..=playouts).contains(&left.len()) {
            let heats = left.len().next_power_of_two().ilog2() as usize;
            let each = (playouts / (heats * left.len())).max(1);
            for seed in (0..each).map(|_| mix(picker.advance())) {
                for (option, sum) in left.iter_mut() {
                    *sum += i128::from(play(order(*option), seed)?);
                }
            }
            playouts -= each * left.len();
            left.sort_unstable_by_key(|&(option, sum)| (Reverse(sum), option));
            left.truncate(left.len().div_ceil(2));
        }
        Ok(order(left[0].0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_keeps_to_its_budget_and_finds_the_best_of_those_it_can_try() {
        for (count, playouts) in [(0, 1), (1, 1), (3, 4), (7, 50), (200, 20), (200, 1_000)] {
            let mut tried = Vec::new();
            let found = Halving::default().search((count, playouts), &mut Picker::new(1), |option, _| {
                tried.push(option);
                Ok::<_, ()>(option.map_or(-1, |option| option as i64))
            });
            assert!(tried.len() <= playouts as usize);
            assert!(tried.is_empty() || found == Ok(tried.iter().copied().max().flatten()), "{count} {playouts}");
            assert!(count >= playouts as usize || found == Ok(count.checked_sub(1)));
        }
    }
}
