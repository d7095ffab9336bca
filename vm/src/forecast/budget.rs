//! The limits of a forecast.

use crate::forecast::arithmetic::Weight;
use crate::types::Verdict;

/// The memory that states and their odds may take at the default limit on states. It grows with that limit.
const BYTES: usize = 256 << 20;

/// Why a pass over the states ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Refused(Verdict),
    /// Some path ran out of steps.
    Overrun,
    TooWide,
    /// Something that was left out turned out to matter.
    ReadHidden,
}

pub(crate) type Searched<T = ()> = Result<T, Failure>;

/// How far a forecast may go before it is [`TooWide`](crate::ForecastError::TooWide).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForecastLimits {
    states: usize,
    steps: u64,
}

impl Default for ForecastLimits {
    fn default() -> Self {
        Self { states: 100_000, steps: 100_000_000 }
    }
}

impl ForecastLimits {
    /// Sets how many states it may hold at once; 100,000 by default.
    #[must_use]
    pub fn states(self, states: usize) -> Self {
        Self { states, ..self }
    }

    /// Sets how many steps it may take over all its paths; 100,000,000 by default.
    #[must_use]
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }
}

/// What a forecast has left.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    states: usize,
    bytes: usize,
    steps: u64,
}

impl Budget {
    pub fn new(ForecastLimits { states, steps }: ForecastLimits) -> Self {
        Self { states, bytes: BYTES.saturating_mul((states / ForecastLimits::default().states).max(1)), steps }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn spend(&mut self, steps: u64) -> Searched {
        self.steps = self.steps.checked_sub(steps).ok_or(Failure::TooWide)?;
        Ok(())
    }

    /// Pays for moving a state or for arithmetic on its odds, so that steps bound time whatever their size.
    pub fn spend_words(&mut self, words: usize) -> Searched {
        self.spend(2 + words as u64 / 8)
    }

    /// Pays for a product of large odds, which takes longer than their sum.
    pub fn multiply(&mut self, a: &Weight, b: &Weight) -> Searched<Weight> {
        self.spend((a.words() * b.words() / 32) as u64)?;
        Ok(a.times(b))
    }

    /// Checks what is held at once.
    pub fn admit(&self, states: usize, bytes: usize) -> Searched {
        if states <= self.states && bytes <= self.bytes { Ok(()) } else { Err(Failure::TooWide) }
    }
}
