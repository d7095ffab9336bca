//! Exact forecasts: the interpreter, run down every path over an overlay on the world.

mod answers;
mod bands;
mod branches;
mod budget;
mod explain;
mod explorer;
mod fog;
mod footprint;
mod fraction;
mod frontier;
mod measures;
mod natural;
mod openings;
mod options;
mod overlay;
mod patches;
mod pruning;
mod shape;
mod skimming;
mod snapshot;
mod sweeps;
mod ticking;
mod weight;
mod worlds;

use std::fmt;

pub use answers::{BandOdds, Distribution, Estimate, ForecastError, Measure};
use budget::Failure;
pub use budget::ForecastLimits;
pub use explain::{BandExplanation, StatExplanation, StatPart, StatPartKind, TableExplanation, Term};
use explorer::{Explorer, Forecasting, Search};
pub use fraction::Fraction;
pub use options::Choice;
pub(crate) use shape::Shapes;
use shape::Uses;
pub use weight::Weight;
pub use worlds::{Errand, Snapshot, Step, Worlds};

use crate::{
    FactId, Number, Order, Outcome, Refusal, World,
    machine::{Aimed, GivenFacts, Stop},
    order::Verdict,
    state::{Slot, Store},
};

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
    limits: ForecastLimits,
    explorer: Explorer,
    bands: BandOdds,
    band_weights: Vec<Weight>,
    facts: Vec<(FactId, Number)>,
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
struct Asked<'a> {
    world: &'a World,
    actor: Slot,
    ability: u16,
    target: Aimed,
    given: GivenFacts<'a>,
}

impl<'a> Asked<'a> {
    #[inline(always)]
    fn new(world: &'a World, order: Order<'a>) -> Result<Self, crate::Error> {
        let ability = world.validate(&order)?;
        let (actor, target) = (world.state.resolve(order.actor.to_bits()), Aimed::at(&world.state, order.target));
        let given = GivenFacts { pair: target.pair_with(actor), answers: order.facts };
        Ok(Self { world, actor, ability, target, given })
    }

    #[inline(always)]
    fn begin(&self, machine: &mut Forecasting<'_, '_>) -> Result<(), Stop> {
        machine.begin_order(self.actor, self.ability, self.target).map_err(Stop::Refused)
    }

    /// Gives `run` a search of this order that asks for nothing yet.
    #[inline(always)]
    fn search<T>(&self, run: impl FnOnce(Search<'_>) -> T) -> T {
        run(Search { given: self.given, begin: &|machine| self.begin(machine), prunes: true, ..Search::of(self.world) })
    }

    fn refusal(&self, verdict: Verdict) -> Refusal {
        Outcome::new(self.world.bundle.program.stamp, verdict).refusal().unwrap_or(Refusal::Overrun)
    }

    fn error(&self, failure: Failure) -> ForecastError {
        match failure {
            Failure::Refused(verdict) => ForecastError::Refused(self.refusal(verdict)),
            _ => ForecastError::TooWide,
        }
    }
}

impl<'a> Search<'a> {
    /// A search of the world as it is, in which nothing begins.
    #[inline(always)]
    fn of(world: &'a World) -> Self {
        Self {
            program: &world.bundle.program,
            base: &world.state,
            step_limit: world.step_limit,
            given: GivenFacts::default(),
            start: &[],
            begin: &|_| Ok(()),
            openings: &[],
            bands: &[],
            reads_world: false,
            prunes: false,
            uses: Uses::All,
        }
    }
}
