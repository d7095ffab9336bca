//! The forecaster, and the order that it is asked about.

use std::fmt;

use super::answers::{BandOdds, ForecastError};
use crate::forecast::budget::{Budget, Failure, ForecastLimits, Progress};
use crate::forecast::search::{Explorer, Forecasting, Search};
use crate::forecast::{arithmetic::Weight, store::Given, too_wide::TooWide};
use crate::semantics::{Aimed, Stop};
use crate::{
    FactId, Number, Order, Outcome, Refusal, World, state::Slot, state::Store, types::Verdict, world::resolve_order,
};
use crate::{machine::Terms, world::terms};

#[doc = include_str!("../../../docs/forecaster.md")]
#[derive(Default)]
pub struct Forecaster {
    limits: ForecastLimits,
    pub(super) horizon: u64,
    progress: Option<Progress>,
    too_wide: Option<TooWide>,
    pub(super) explorer: Explorer,
    pub(super) bands: BandOdds,
    pub(super) band_weights: Vec<Weight>,
    pub(super) facts: Vec<(FactId, Number)>,
}

// It starts afresh after a fact's callback has panicked.
impl std::panic::UnwindSafe for Forecaster {}

impl Forecaster {
    /// One with the default limits. It allocates nothing until it is used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how far each forecast may go.
    pub fn set_limits(&mut self, limits: ForecastLimits) {
        self.limits = limits;
    }

    /// Has this many ticks pass after the order in each later forecast, so that its casts and projectiles land; 0 by default.
    ///
    /// All that falls due in that time is played out, whoever's it is, and the bands that the ability's own `after` blocks
    /// enter count as its bands.
    pub fn set_horizon(&mut self, ticks: u64) {
        self.horizon = ticks;
    }

    /// Has a long forecast tell how it is going.
    #[doc(hidden)]
    pub fn set_progress(&mut self, progress: Option<Progress>) {
        self.progress = progress;
    }

    /// Why the latest forecast that was [`TooWide`](ForecastError::TooWide) was so.
    pub fn last_too_wide(&self) -> Option<&TooWide> {
        self.too_wide.as_ref()
    }

    pub(super) fn budget(&self) -> Budget {
        Budget::new(self.limits, self.progress.clone())
    }

    pub(super) fn begin_question(&mut self) {
        self.explorer.reset(self.budget());
    }

    pub(super) fn error(&mut self, order: &CheckedOrder, failure: Failure) -> ForecastError {
        match failure {
            Failure::Refused(verdict) => ForecastError::Refused(order.refusal(verdict)),
            _ => self.give_up(order.world, failure),
        }
    }

    pub(super) fn give_up(&mut self, world: &World, failure: Failure) -> ForecastError {
        let (Failure::Overrun(cause) | Failure::TooWide(cause)) = failure else {
            unreachable!("a search starts over after reading what it had left out")
        };
        self.too_wide = Some(TooWide::new(cause, &Budget::new(self.limits, None), world));
        ForecastError::TooWide
    }
}

impl fmt::Debug for Forecaster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Forecaster").field("limits", &self.limits).finish_non_exhaustive()
    }
}

/// An order whose ids have been checked.
pub(super) struct CheckedOrder<'a> {
    pub world: &'a World,
    actor: Slot,
    pub ability: u16,
    target: Aimed,
    terms: Option<Terms>,
    pub given: Given<'a>,
}

impl<'a> CheckedOrder<'a> {
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn new(world: &'a World, order: Order<'a>) -> Result<Self, crate::Error> {
        let ability = world.validate(&order)?;
        let (target, pair) = resolve_order(world.state(), &order);
        let terms = order.has_terms().then(|| terms(world.state(), &order));
        Ok(Self { world, actor: pair[0], ability, target, terms, given: (pair, order.facts) })
    }

    /// The point that it is aimed at, or else its target's place.
    pub fn place_aimed_at(&self) -> i64 {
        let Aimed { unit, is_place, place } = self.target;
        if is_place == 0 { self.world.state().header(unit as Slot).place } else { place }
    }

    pub fn begin(&self, machine: &mut Forecasting) -> Result<(), Stop> {
        machine.begin_order_on(self.actor, self.ability, self.target, self.terms.as_ref())
    }

    /// Gives `run` a search of this order that asks for nothing yet.
    pub fn search<T>(&self, run: impl FnOnce(Search<'_>) -> T) -> T {
        run(Search { given: self.given, begin: &|machine| self.begin(machine), prunes: true, ..Search::of(self.world) })
    }

    pub fn refusal(&self, verdict: Verdict) -> Refusal {
        Outcome::new(self.world.bundle.program.stamp, verdict).refusal().unwrap_or(Refusal::Overrun)
    }
}
