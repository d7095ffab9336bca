//! Batches: many orders of one ability, with exactly the results that they would have one by one.
//!
//! An ability's plain course is derived from its bytecode as a [`Kernel`](kernel::Kernel), which the lane interpreter
//! or native code runs. Any order that a kernel can't carry out is run alone by the interpreter, in its turn.

mod commit;
mod cpu;
mod effects;
mod fusion;
pub mod kernel;
mod lanes;
mod lower;
pub mod native;
mod paths;
mod run;
mod scalar;
mod schedule;
mod single;
pub mod span;
mod translate;
mod values;
mod vector;

use arrayvec::ArrayVec;
pub use cpu::{Frame, VectorPath, Volley};
use kernel::{Kernel, MOST_FACTS, Obstacle};
pub(crate) use run::Scratch;
use scalar::Scalar;
use schedule::Schedule;

use crate::{AbilityId, FactId, Number, Point, Target, UnitId, bundle::Program};

/// Orders of one ability, as columns. Carry them out with [`World::order_batch`](crate::World::order_batch).
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch<'a> {
    pub(crate) ability: AbilityId,
    pub(crate) actors: &'a [UnitId],
    targets: Targets<'a>,
    /// The first columns of facts, which are enough for a batch not to allocate, and then any others.
    facts: (ArrayVec<FactColumn<'a>, MOST_FACTS>, Vec<FactColumn<'a>>),
}

type FactColumn<'a> = (FactId, &'a [Number]);

#[derive(Clone, Copy, Debug)]
enum Targets<'a> {
    Nothing,
    Units(&'a [UnitId]),
    Points(&'a [Point]),
}

impl<'a> Batch<'a> {
    /// An order with no target for each of `actors`. A unit may appear more than once.
    pub fn new(ability: AbilityId, actors: &'a [UnitId]) -> Self {
        Self { ability, actors, targets: Targets::Nothing, facts: Default::default() }
    }

    /// Aims each order at a unit.
    pub fn at_units(self, targets: &'a [UnitId]) -> Self {
        Self { targets: Targets::Units(targets), ..self }
    }

    /// Aims each order at a point.
    pub fn at_points(self, targets: &'a [Point]) -> Self {
        Self { targets: Targets::Points(targets), ..self }
    }

    /// Answers a fact for each order, as [`Order::with_facts`](crate::Order::with_facts) does for one.
    pub fn with_fact(mut self, fact: FactId, answers: &'a [Number]) -> Self {
        if self.facts.0.try_push((fact, answers)).is_err() {
            self.facts.1.push((fact, answers));
        }
        self
    }

    pub(crate) fn fact_columns(&self) -> impl Iterator<Item = FactColumn<'a>> + Clone {
        self.facts.0.iter().chain(&self.facts.1).copied()
    }

    #[inline]
    pub(crate) fn target(&self, index: usize) -> Target {
        match self.targets {
            Targets::Nothing => Target::Nothing,
            Targets::Units(units) => Target::Unit(units[index]),
            Targets::Points(points) => Target::Point(points[index]),
        }
    }

    /// Checks its ids and its lengths, and gives its ability's index.
    pub(crate) fn validate(&self, program: &Program) -> Result<u16, crate::Error> {
        let targets = match self.targets {
            Targets::Nothing => self.actors.len(),
            Targets::Units(units) => units.len(),
            Targets::Points(points) => points.len(),
        };
        if self
            .fact_columns()
            .map(|(_, answers)| answers.len())
            .chain([targets])
            .any(|length| length != self.actors.len())
        {
            return Err(crate::Error::UnevenBatch);
        }
        self.fact_columns().try_for_each(|(fact, _)| program.index(fact).map(drop))?;
        program.index(self.ability)
    }
}

/// A stretch of a batch, as a kernel takes it.
struct Chunk<'a> {
    /// The index in the batch of its first order.
    start: usize,
    actors: &'a [UnitId],
    /// With `target self`, the actors again.
    targets: &'a [UnitId],
    facts: Answers<'a>,
}

/// For each of a kernel's facts, the answers that came with the batch.
type Answers<'a> = [Option<&'a [Number]>; MOST_FACTS];

/// An ability's kernel, laid out for each of its interpreters.
#[derive(Debug)]
pub(crate) struct Plan {
    pub kernel: Kernel,
    schedule: Schedule,
    scalar: Option<Scalar>,
}

pub(crate) type LazyPlan = std::sync::OnceLock<Result<Box<Plan>, Obstacle>>;

impl Program {
    /// How an ability runs in lanes, or why it doesn't. It is worked out on first use, which keeps loading quick.
    #[inline]
    pub(crate) fn plan(&self, ability: u16) -> Result<&Plan, Obstacle> {
        let plan = self.plans[usize::from(ability)].get_or_init(|| {
            let kernel = translate::derive(self, ability)?;
            let too_large =
                Obstacle { location: self.ability(ability).location, why: "starts an ability that is too large" };
            Ok(Box::new(Plan {
                schedule: Schedule::new(&kernel).ok_or(too_large)?,
                scalar: Scalar::new(&kernel),
                kernel,
            }))
        });
        plan.as_deref().map_err(|&obstacle| obstacle)
    }
}
