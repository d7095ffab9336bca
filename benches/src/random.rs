//! The generator that the hand-written peers roll with, and that lays out the workloads.

/// SplitMix64.
#[derive(Clone, Debug, Default)]
pub struct Random {
    counter: u64,
}

impl Random {
    /// A number in `0..bound`.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        self.counter += 1;
        let bits = ledger_vm::hashing::mix(self.counter.wrapping_mul(ledger_vm::hashing::GOLDEN));
        (((bits >> 32) * u64::from(bound)) >> 32) as u32
    }

    /// One of the `count` whole numbers from `low`.
    #[inline]
    pub fn from(&mut self, low: i32, count: u32) -> i32 {
        low + self.below(count) as i32
    }

    /// A unit of the other team, where even and odd units are the two teams.
    pub fn enemy_of(&mut self, unit: u32, units: u32) -> u32 {
        self.below(units / 2) * 2 + 1 - unit % 2
    }
}
