//! Battles: their rules, and playing them out.

mod check;
mod course;
mod exact;
mod plans;
mod spread;
mod trial;

use std::{collections::HashSet, sync::Arc};

pub use course::Ending;
pub(crate) use course::fighters;
pub use exact::{Solution, Unsolved};
use ledger_compiler::internals::play::{self, Expectation, Line, Slot};
use ledger_vm::{Logging, Number, UnitId, World, internals::Value};
use plans::{PlanLine, nearest_plans};
pub use spread::Observer;
pub(crate) use spread::spread;
pub use trial::{Trials, trial_seed};

use crate::{
    Names,
    context::Context,
    linked::{Linked, as_number},
    stage::{Checked, Stage},
};

/// A battle whose steps have run, ready to be played out any number of times.
#[derive(Debug)]
pub struct Battle {
    pub(crate) title: String,
    /// Its first line, for the failures that belong to no other.
    pub(crate) head: Line,
    /// The world after its steps, with the log off.
    pub(crate) world: World,
    pub(crate) names: Names,
    pub(crate) variables: Vec<Value>,
    pub(crate) round_slot: Slot,
    pub(crate) winner_slot: Slot,
    pub(crate) rounds: u32,
    pub(crate) pause: u64,
    /// Whether its exact odds may be found with each unit's life as a spread.
    solves_apart: bool,
    pub(crate) order_by: Option<Linked>,
    pub(crate) plans: Vec<Vec<PlanLine>>,
    /// For each archetype, an index into `plans`.
    pub(crate) plan_of: Vec<Option<u16>>,
    pub(crate) has_planning_things: bool,
    /// Each with its measure's script.
    pub(crate) expectations: Vec<(Expectation, Linked)>,
    pub(crate) context: Arc<Context>,
}

impl Battle {
    pub(crate) fn new(source: &play::Battle, stage: &Stage<'_>) -> Checked<Self> {
        let context = stage.context;
        let link_line = |line| PlanLine::new(context, line);
        let link_expectation = |expectation: &Expectation| -> Checked<_> {
            Ok((expectation.clone(), Linked::new(context, &expectation.measure.code, &expectation.line)?))
        };
        let (mut world, mut names) = (stage.world.clone(), stage.names.clone());
        world.set_logging(Logging::Off);
        names.learn_the_rest(&world);
        Ok(Self {
            title: source.play.title.clone(),
            head: Line { span: source.play.span.clone(), note: None },
            world,
            names,
            variables: stage.values.clone(),
            round_slot: source.round,
            winner_slot: source.winner,
            rounds: source.rounds,
            solves_apart: true,
            pause: source.pause.max(0) as u64,
            order_by: source.order_by.as_ref().map(|(line, code)| Linked::new(context, code, line)).transpose()?,
            plans: source
                .plans
                .iter()
                .map(|plan| plan.lines.iter().map(link_line).collect())
                .collect::<Checked<_>>()?,
            has_planning_things: source
                .plans
                .iter()
                .any(|plan| context.bundle.catalog().archetypes[usize::from(plan.archetype)].is_thing),
            plan_of: nearest_plans(context.bundle.catalog(), &source.plans),
            expectations: source.expectations.iter().map(link_expectation).collect::<Checked<_>>()?,
            context: context.clone(),
        })
    }

    /// Its title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Whether it has `rounds unlimited`.
    pub fn is_unlimited(&self) -> bool {
        self.rounds == play::Battle::UNLIMITED
    }

    /// Has its exact odds found world by world, which is slower and gives the same. It is for testing that.
    #[doc(hidden)]
    pub fn solve_together(&mut self) {
        self.solves_apart = false;
    }

    /// What reports call the sides that are made while a battle is played.
    pub const LATER_SIDES: &str = "a later side";

    /// The sides that its units start on, in unit order.
    pub(crate) fn sides(&self) -> Vec<UnitId> {
        let sides: HashSet<UnitId> = self.world.units().filter_map(|unit| self.world.side(unit).ok()?).collect();
        self.world.units().filter(|unit| sides.contains(unit)).collect()
    }

    /// The names of the sides that its units start on.
    pub fn side_names(&self) -> Vec<&str> {
        self.sides().into_iter().map(|side| self.names.unit(side)).collect()
    }

    /// The variables as a script sees them once the battle has ended.
    pub(crate) fn variables_at(&self, ending: Ending) -> Vec<Value> {
        let mut variables = self.variables.clone();
        variables[self.round_slot] = round_value(ending.rounds);
        variables[self.winner_slot] = Value::Unit(ending.winner);
        variables
    }

    /// The value of an expectation's measure in a world where the battle has ended; 1 or 0 for `odds`.
    pub(crate) fn measure(&self, measure: &Linked, world: &mut World, ending: Ending) -> Checked<Number> {
        Ok(as_number(measure.call(world, None, &self.variables_at(ending), &mut Vec::new())?[0]))
    }
}

#[inline]
fn round_value(round: u32) -> Value {
    Value::Number(Number::from_raw(i64::from(round) * Number::ONE.raw()))
}
