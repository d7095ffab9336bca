//! The ways in which a draw can go.

use std::sync::Arc;

use num_bigint::BigUint;

use super::chooser::{Chooser, Pause};
use crate::forecast::budget::{Budget, Failure, Searched};
use crate::forecast::handfuls::Scores;
use crate::forecast::{arithmetic::Natural, arithmetic::Weight};
use crate::{Limit, hashing::QuickMap, math};

/// The values that a draw can give, each with its odds.
pub(crate) enum Branches {
    Listed(Vec<(i64, Weight)>),
    Even { lowest: i64, count: usize, each: Weight },
    Sums { lowest: i64, odds: Arc<[Weight]> },
    Scores(Arc<[(i64, Weight)]>),
}

impl Branches {
    pub fn only(value: i64) -> Self {
        Self::Even { lowest: value, count: 1, each: Weight::ONE }
    }

    pub fn get(&self, index: usize) -> Option<(i64, &Weight)> {
        match self {
            Self::Listed(list) => list.get(index).map(|(value, odds)| (*value, odds)),
            Self::Scores(list) => list.get(index).map(|(value, odds)| (*value, odds)),
            Self::Even { lowest, count, each } => (index < *count).then_some((lowest + index as i64, each)),
            Self::Sums { lowest, odds } => Some((lowest + index as i64, odds.get(index)?)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (i64, &Weight)> {
        (0..).map_while(|index| self.get(index))
    }
}

/// Works out branches, and keeps what it can use again.
#[derive(Default)]
pub(crate) struct Brancher {
    sums: QuickMap<(i64, i64), Arc<[Weight]>>,
    bytes: usize,
    pub scores: Scores,
    spare: Vec<Vec<(i64, Weight)>>,
}

impl Brancher {
    /// The ways that the chooser's draw can go. If its value is never read, one stands for all.
    pub fn branch(&mut self, chooser: &Chooser, is_read: bool, budget: &mut Budget) -> Searched<Branches> {
        let only = Branches::only;
        match chooser.pause {
            Pause::Edges { size, lowest } if is_read => Ok(self.between(&chooser.edges, size, lowest)),
            Pause::Here | Pause::Die | Pause::Face(_) => Ok(only(0)),
            Pause::Groups { size } if is_read => {
                let each = Weight::one_in(size as u64, 1);
                Ok(Branches::Listed(
                    chooser.groups.iter().map(|&(first, size)| (first, each.repeated(&size.into()))).collect(),
                ))
            }
            Pause::Groups { .. } => Ok(only(0)),
            Pause::Exploding { sides, extra } => exploding(sides, extra, extra, budget),
            Pause::Score => {
                let (question, given) = &chooser.question;
                self.scores.odds(question, given, &chooser.dice, budget).map(Branches::Scores)
            }
            Pause::Edges { lowest, .. } => Ok(only(lowest)),
            Pause::Dice { count, lowest, .. } if !is_read => Ok(only(count * lowest)),
            Pause::Dice { count, sides, lowest } => {
                let sums = usize::try_from(count * (sides - 1) + 1).unwrap_or(usize::MAX);
                budget.admit(sums, 0)?;
                Ok(match count {
                    1 => Branches::Even { lowest, count: sums, each: Weight::one_in(sides as u64, 1) },
                    _ => Branches::Sums { lowest: count * lowest, odds: self.sums(count, sides, sums, budget)? },
                })
            }
        }
    }

    /// Takes back a list's buffer.
    pub fn recycle(&mut self, branches: Branches) {
        if let Branches::Listed(mut list) = branches {
            list.clear();
            self.spare.push(list);
        }
    }

    /// Lets go of what a large forecast has left.
    pub fn trim(&mut self, most_bytes: usize) {
        if self.bytes > most_bytes {
            self.sums.clear();
            self.bytes = 0;
        }
    }

    fn between(&mut self, edges: &[i64], size: i64, lowest: i64) -> Branches {
        let common = edges.iter().fold(size as u64, |common, &edge| math::gcd(edge as u64, common));
        let (mut list, each) = (self.spare.pop().unwrap_or_default(), Weight::one_in(size as u64 / common, 1));
        let mut start = 0;
        for &end in edges.iter().chain(&[size]) {
            if end > start {
                list.push((lowest + start, each.repeated(&((end - start) as u64 / common).into())));
            }
            start = end;
        }
        Branches::Listed(list)
    }

    fn sums(&mut self, count: i64, sides: i64, sums: usize, budget: &mut Budget) -> Searched<Arc<[Weight]>> {
        if let Some(odds) = self.sums.get(&(count, sides)) {
            return Ok(odds.clone());
        }
        let each = Weight::one_in(sides as u64, count as u32);
        let words = (count as f64 * (sides as f64).log2()) as usize / 64 + each.words();
        let bytes = sums.saturating_mul(size_of::<Weight>() + 8 * words);
        self.trim((budget.bytes() / 2).checked_sub(bytes).ok_or(Failure::past(Limit::ForecastMemory))?);
        budget.spend(bytes as u64 / 32)?;
        let ways = ways_to_roll(count as usize, sides as usize);
        let odds: Arc<[Weight]> = (0..sums).map(|sum| each.repeated(&ways[sum.min(sums - 1 - sum)])).collect();
        self.bytes += bytes;
        self.sums.insert((count, sides), odds.clone());
        Ok(odds)
    }
}

/// Only the sums with `most` top faces or fewer are listed.
pub(super) fn exploding(sides: i64, extra: i64, most: i64, budget: &mut Budget) -> Searched<Branches> {
    let sums = usize::try_from((sides - 1).saturating_mul(most + 1)).unwrap_or(usize::MAX).saturating_add(1);
    let bytes = sums.saturating_mul(size_of::<Weight>() + most as usize * sides.ilog2() as usize / 8);
    budget.admit(sums, bytes).and_then(|()| budget.spend(bytes as u64 / 64))?;
    let mut list = Vec::with_capacity(sums);
    for tops in 0..=most {
        let (each, faces) = (Weight::one_in(sides as u64, tops as u32 + 1), sides - i64::from(tops < extra));
        list.extend((1..=faces).map(|face| (tops * sides + face, each.clone())));
    }
    Ok(Branches::Listed(list))
}

/// In how many ways `n` dice with `s` sides give each sum, from the lowest to the middle. The rest mirror them.
///
/// These are the coefficients of P = ((1 − xˢ) / (1 − x))ⁿ. Differentiating gives each from three earlier ones:
/// k·a(k) = (k − 1 + n)·a(k − 1) − (ns + s − k)·a(k − s) + (ns − n + s + 1 − k)·a(k − s − 1).
fn ways_to_roll(n: usize, s: usize) -> Vec<Natural> {
    let mut ways = vec![BigUint::from(1u8)];
    for k in 1..=n * (s - 1) / 2 {
        let mut sum = &ways[k - 1] * (k - 1 + n);
        if k > s {
            sum += &ways[k - s - 1] * (n * s - n + s + 1 - k);
        }
        if k >= s {
            sum -= &ways[k - s] * (n * s + s - k);
        }
        ways.push(sum / k);
    }
    ways.into_iter().map(Natural::from).collect()
}
