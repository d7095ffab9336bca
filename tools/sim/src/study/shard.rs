//! Splitting a study into parts that can run anywhere.

use std::{fmt, ops::Range, str::FromStr};

use serde::{Deserialize, Serialize};

/// One of `count` parts of a study, counted from 1. Each part has a share of the trials of every setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which part.
    pub index: u32,
    /// Of how many.
    pub count: u32,
}

impl Shard {
    /// Its share of trials 1 to `trials`.
    pub fn trials(self, trials: u64) -> Range<u64> {
        let edge = |index: u32| 1 + (u128::from(trials) * u128::from(index) / u128::from(self.count.max(1))) as u64;
        edge(self.index.saturating_sub(1))..edge(self.index)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match parts {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N with I from 1 to N, such as 1/4"),
        }
    }
}

/// Tells inputs apart, so that shards of different studies aren't merged by accident. It is FNV-1a, which is the same
/// on every machine, and no defence against forgery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// Of these parts, in this order.
    pub fn of(parts: &[&[u8]]) -> Self {
        parts
            .iter()
            .fold(Self(0xcbf2_9ce4_8422_2325), |own, part| own.then(&(part.len() as u64).to_le_bytes()).then(part))
    }

    /// Of one part, which `write` gives in pieces each time that it is called.
    pub fn of_pieces(write: impl Fn(&mut dyn FnMut(&str))) -> Self {
        let mut length = 0;
        write(&mut |piece| length += piece.len() as u64);
        let mut own = Self::of(&[]).then(&length.to_le_bytes());
        write(&mut |piece| own = own.then(piece.as_bytes()));
        own
    }

    /// As a number.
    pub fn bits(self) -> u64 {
        self.0
    }

    fn then(self, bytes: &[u8]) -> Self {
        Self(bytes.iter().fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_cover_each_trial_once() {
        for (trials, count) in [(10, 3), (2, 5), (1000, 7)] {
            let all: Vec<u64> = (1..=count).flat_map(|index| Shard { index, count }.trials(trials)).collect();
            assert_eq!(all, (1..=trials).collect::<Vec<_>>());
        }
        assert!(["0/4", "5/4", "1/0", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
