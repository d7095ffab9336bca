//! What every way of running a workload has in common.

use ledger_vm::World;

/// What the pools of a unit that mustn't die or run out hold at first.
pub const HUGE_POOL: i32 = 1_000_000_000;

/// One way of running a workload.
pub trait Contender {
    /// Gives a round of orders, or fights one of battles, and says how many. A refused order counts only where
    /// refusals are among the totals.
    fn round(&mut self) -> u64;
    /// What shows that it has done the work: for most workloads, just the damage that units have taken so far.
    fn totals(&self) -> Vec<u64>;
    /// The world that it gives orders to, if it has one.
    fn world(&mut self) -> Option<&mut World> {
        None
    }
}

/// How Ledger is given a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// `World::order`, interpreted.
    Single,
    /// `World::order`, with the JIT.
    SingleJit,
    /// `World::order_batch`, interpreted.
    Batch,
    /// `World::order_batch`, with the JIT.
    Jit,
}

impl Engine {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Single, Self::SingleJit, Self::Batch, Self::Jit];

    /// Its key in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::SingleJit => "single_jit",
            Self::Batch => "batch",
            Self::Jit => "jit",
        }
    }

    /// Whether it is given batches.
    pub fn takes_batches(self) -> bool {
        matches!(self, Self::Batch | Self::Jit)
    }

    /// Whether it has the JIT.
    pub fn compiles(self) -> bool {
        matches!(self, Self::SingleJit | Self::Jit)
    }
}
