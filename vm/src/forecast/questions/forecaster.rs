//! The forecaster, and the order that it is asked about.

use std::fmt;

use super::answers::{BandOdds, ForecastError};
use crate::forecast::budget::{Failure, ForecastLimits};
use crate::forecast::search::{Explorer, Forecasting, Search};
use crate::semantics::{Aimed, Stop};
use crate::{FactId, Number, Order, Outcome, Refusal, World, forecast::arithmetic::Weight, forecast::store::Given};
use crate::{state::Slot, types::Verdict, world::resolve_order};

/// Works out exactly what an order would do, from the bytecode that the order runs.
///
/// It holds only limits and buffers, and serves any world. A forecast borrows the world and changes nothing, so
/// threads can share one world with a forecaster each.
///
/// ```
/// # use ledger_compiler::{Compiler, MemoryFiles};
/// use ledger_vm::{Bundle, Forecaster, Measure, Order, World};
///
/// let rules = "
/// pool Health max 6 whole
/// damage Health
/// ability Stab
///   target one unit
///   outcome out of 100
///     Hit below 75
///       deal 2d4 to target
///     Miss
/// archetype Rogue
///   full Health
///   grants Stab
/// ";
/// # let files = MemoryFiles::new().with("rules.ledger", rules);
/// # let bundle = Bundle::load(Compiler::new(&files).catalog("rules.ledger")?.into_result()?.bytes())?;
/// let mut world = World::new(&bundle, 7);
/// let rogue = bundle.archetype("Rogue")?;
/// let (a, b) = (world.make(rogue).finish()?, world.make(rogue).finish()?);
/// let stab = Order::new(a, bundle.ability("Stab")?).at(b);
///
/// let mut forecaster = Forecaster::new();
/// assert_eq!(forecaster.bands(&world, stab)?.get(bundle.band("Hit")?).to_f64(), 0.75);
/// assert_eq!(forecaster.odds(&world, stab, Measure::Dead(b))?.to_string(), "9/32");
/// let health = forecaster.distribution(&world, stab, Measure::Pool(b, bundle.pool("Health")?))?;
/// assert_eq!(format!("{:.2}", health.mean()), "2.44");
///
/// let tables = forecaster.explain(&world, stab)?;
/// assert_eq!(tables[0].bands[0].bound, Some(75.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Forecaster {
    pub(super) limits: ForecastLimits,
    pub(super) explorer: Explorer,
    pub(super) bands: BandOdds,
    pub(super) band_weights: Vec<Weight>,
    pub(super) facts: Vec<(FactId, Number)>,
}

impl Forecaster {
    /// One with the default limits. It allocates nothing until it is used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how far each forecast may go.
    pub fn set_limits(&mut self, limits: ForecastLimits) {
        self.limits = limits;
    }
}

impl fmt::Debug for Forecaster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Forecaster").field("limits", &self.limits).finish_non_exhaustive()
    }
}

/// An order whose ids have been checked.
#[derive(Clone, Copy)]
pub(super) struct CheckedOrder<'a> {
    pub world: &'a World,
    actor: Slot,
    pub ability: u16,
    target: Aimed,
    pub given: Given<'a>,
}

impl<'a> CheckedOrder<'a> {
    #[inline(always)]
    pub fn new(world: &'a World, order: Order<'a>) -> Result<Self, crate::Error> {
        let ability = world.validate(&order)?;
        let (target, pair) = resolve_order(world.state(), &order);
        Ok(Self { world, actor: pair[0], ability, target, given: (pair, order.facts) })
    }

    pub fn begin(&self, machine: &mut Forecasting<'_>) -> Result<(), Stop> {
        machine.begin_order(self.actor, self.ability, self.target)
    }

    /// Gives `run` a search of this order that asks for nothing yet.
    #[inline(always)]
    pub fn search<T>(&self, run: impl FnOnce(Search<'_>) -> T) -> T {
        run(Search { given: self.given, begin: &|machine| self.begin(machine), prunes: true, ..Search::of(self.world) })
    }

    pub fn refusal(&self, verdict: Verdict) -> Refusal {
        Outcome::new(self.world.bundle.program.stamp, verdict).refusal().unwrap_or(Refusal::Overrun)
    }

    pub fn error(&self, failure: Failure) -> ForecastError {
        match failure {
            Failure::Refused(verdict) => ForecastError::Refused(self.refusal(verdict)),
            _ => ForecastError::TooWide,
        }
    }
}
