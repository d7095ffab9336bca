//! Ledger's benchmarks and the peers they are measured against.
//!
//! A workload's units and orders are generated once, and given to every contender alike.

pub mod battle;
pub mod chart;
pub mod duel;
#[cfg(feature = "lua")]
pub mod lua;
pub mod measure;
pub mod random;
pub mod rules;
pub mod shot;
pub mod skirmish;
pub mod strike;

/// One way of running a workload.
pub trait Contender {
    /// Gives a round of orders, and says how many were carried out.
    fn round(&mut self) -> u64;
    /// All the damage that units have taken so far.
    fn damage(&self) -> u64;
}

/// How Ledger is given a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// `World::order`, interpreted.
    Single,
    /// `World::order_batch`, interpreted.
    Batch,
    /// `World::order_batch`, with the JIT.
    Jit,
    /// `World::order`, with the JIT.
    SingleJit,
    /// `World::order_batch`, in native code even where the lanes are faster.
    Native,
}

impl Engine {
    /// Whether it is given batches.
    pub fn takes_batches(self) -> bool {
        matches!(self, Self::Batch | Self::Jit | Self::Native)
    }
}

/// What the pools of every unit hold at first: so much that nobody dies or runs out.
pub const DEEP: i32 = 1_000_000_000;

/// Rules, units and orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// The reference shot, among 8,192 units.
    Shot,
    /// The same among 1,048,576.
    ShotMillion,
    /// Dice, a crit table, armour and shields, among 8,192.
    Strike,
    /// Areas, statuses, ticks and triggers, among 10,000.
    Skirmish,
}

impl Workload {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Shot, Self::ShotMillion, Self::Strike, Self::Skirmish];

    /// Its key in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shot => "shot",
            Self::ShotMillion => "shot_1m",
            Self::Strike => "strike",
            Self::Skirmish => "skirmish",
        }
    }

    /// How many units it has.
    pub fn units(self) -> usize {
        match self {
            Self::Shot | Self::Strike => 8192,
            Self::ShotMillion => 1 << 20,
            Self::Skirmish => 10_000,
        }
    }

    /// The workload in hand-written Rust.
    pub fn by_hand(self) -> Box<dyn Contender> {
        match self {
            Self::Shot | Self::ShotMillion => Box::new(shot::Plain::new(self.units())),
            Self::Strike => Box::new(strike::Plain::new(self.units())),
            Self::Skirmish => Box::new(skirmish::Plain::new(self.units())),
        }
    }

    /// The workload in Ledger, through its public API.
    pub fn in_ledger(self, engine: Engine) -> Box<dyn Contender> {
        match self {
            Self::Shot | Self::ShotMillion => Box::new(shot::in_ledger(&rules::SHOT, self.units(), engine)),
            Self::Strike => Box::new(strike::in_ledger(self.units(), engine)),
            Self::Skirmish => Box::new(skirmish::InLedger::new(self.units(), engine)),
        }
    }

    /// Rust and then each engine, by their keys in reports.
    pub fn contenders(self) -> Vec<(&'static str, Box<dyn Contender>)> {
        let engines = [("single", Engine::Single), ("batch", Engine::Batch), ("jit", Engine::Jit)];
        let in_ledger = engines.map(|(name, engine)| (name, self.in_ledger(engine)));
        std::iter::once(("rust", self.by_hand())).chain(in_ledger).collect()
    }
}
