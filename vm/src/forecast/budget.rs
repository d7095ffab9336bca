//! The limits of a forecast.

use std::sync::Arc;

use crate::forecast::arithmetic::Weight;
use crate::state::{State, Store};
use crate::{Limit, format::Location, types::Verdict};

/// The work that a forecast may do for each of its steps. Only very long blocks use it up first.
const WORK_FOR_STEP: u64 = 64;
/// The memory that states and their odds may take at the default limit on states. It grows with that limit.
const BYTES: usize = 256 << 20;

/// The powers of 2 below which a search for bounds leaves odds out, in the order that they are tried.
pub const CUTOFFS: [f64; 9] = [-6.0, -10.0, -13.0, -16.0, -19.0, -22.0, -26.0, -32.0, -48.0];

/// Why a pass over the states ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Refused(Verdict),
    /// Some path overran.
    Overrun(Cause),
    TooWide(Cause),
    /// Something that was left out turned out to matter.
    ReadHidden,
    /// A unit's life was read, which a battle had left to a spread.
    ReadSpread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cause {
    pub limit: Limit,
    pub line: Option<Location>,
    /// Whether some paths never end.
    pub is_endless: bool,
}

impl Failure {
    pub const fn past(limit: Limit) -> Self {
        Self::TooWide(Cause { limit, line: None, is_endless: false })
    }
}

/// Hears now and then what share of its steps a long forecast has taken.
pub type Progress = Arc<dyn Fn(f64) + Send + Sync>;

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
#[derive(Default)]
pub(crate) struct Budget {
    limits: ForecastLimits,
    steps: u64,
    work: u64,
    /// The steps and the work that may not be spent for now.
    set_aside: [u64; 2],
    progress: Option<Progress>,
}

impl Budget {
    pub fn new(limits: ForecastLimits, progress: Option<Progress>) -> Self {
        Self {
            limits,
            steps: limits.steps,
            work: limits.steps.saturating_mul(WORK_FOR_STEP),
            set_aside: [0; 2],
            progress,
        }
    }

    /// Finding the next root may look at every unit.
    pub(super) fn spend_on_root(&mut self, base: &State) -> Searched {
        self.spend(8 + (u64::from(base.slot_count()) + base.things.count() as u64) / 4)
    }

    /// Gives back all that has been spent.
    pub fn renew(&mut self) {
        *self = Self::new(self.limits, None);
    }

    /// Allows only one of so many parts of what is left to be spent, until the next call.
    pub fn ration(&mut self, parts: u64) {
        for (left, aside) in [&mut self.steps, &mut self.work].into_iter().zip(&mut self.set_aside) {
            let all = *left + *aside;
            (*left, *aside) = (all / parts, all - all / parts);
        }
    }

    /// How much there was of one of a forecast's own limits.
    pub fn most(&self, limit: Limit) -> Option<u64> {
        match limit {
            Limit::ForecastStates => Some(self.limits.states as u64),
            Limit::ForecastSteps => Some(self.limits.steps),
            Limit::ForecastMemory => Some(self.bytes() as u64),
            _ => None,
        }
    }

    pub fn bytes(&self) -> usize {
        BYTES.saturating_mul((self.limits.states / ForecastLimits::default().states).max(1))
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn steps_taken(&self) -> u64 {
        self.limits.steps - self.steps - self.set_aside[0]
    }

    /// With what is set aside, and no more than the work that is left pays for.
    pub fn steps_left(&self) -> u64 {
        (self.steps + self.set_aside[0]).min((self.work + self.set_aside[1]) / WORK_FOR_STEP)
    }

    pub fn spend(&mut self, steps: u64) -> Searched {
        let left = self.steps.checked_sub(steps).ok_or(Failure::past(Limit::ForecastSteps))?;
        if (std::mem::replace(&mut self.steps, left) ^ left) >> 18 != 0 {
            self.report();
        }
        Ok(())
    }

    pub fn spend_work(&mut self, work: i64) -> Searched {
        let left = self.work.checked_sub(work.max(0) as u64).ok_or(Failure::past(Limit::ForecastSteps))?;
        if (std::mem::replace(&mut self.work, left) ^ left) >> 24 != 0 {
            self.report();
        }
        Ok(())
    }

    #[cold]
    fn report(&self) {
        self.progress.iter().for_each(|progress| progress(1.0 - self.steps_left() as f64 / self.limits.steps as f64));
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
        match () {
            () if states > self.limits.states => Err(Failure::past(Limit::ForecastStates)),
            () if bytes > BYTES && bytes > self.bytes() => Err(Failure::past(Limit::ForecastMemory)),
            () => Ok(()),
        }
    }
}
