//! What a search starts from, and what is wanted of it.

use super::{chooser::Chooser, tracer::PathClass};
use crate::forecast::store::Given;
use crate::{World, link::Program, link::Uses, machine::Machine, semantics::Flow, state::Slot, state::State};

pub(crate) type Forecasting<'m> = Machine<'m, &'m mut Chooser>;

pub(crate) type Summing<'a> = &'a dyn Fn(&mut Forecasting, Slot) -> Option<i64>;

/// A root, and what is wanted of it.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub program: &'a Program,
    pub base: &'a State,
    pub step_limit: u64,
    pub given: Given<'a>,
    /// The overlay that the root starts from.
    pub start: &'a [u64],
    pub begin: &'a dyn Fn(&mut Forecasting) -> Flow,
    /// If there are any, the only paths through the first block that need be tried.
    pub classes: &'a [PathClass],
    /// The bands whose entering tells states apart.
    pub bands: &'a [u16],
    /// Whether the answer reads the world at the end.
    pub reads_world: bool,
    /// Whether to leave out what the answer doesn't read.
    pub prunes: bool,
    /// With terms, each table that the first block reaches is shown to the observer, and nothing after them is run.
    pub uses: Uses,
    /// Whether like units may change places.
    pub swaps_peers: bool,
    /// If it is given, states whose odds are below 2 to this power are left out, and so are paths that overrun.
    pub cutoff: Option<f64>,
    /// Says what a unit that is done with adds to the answer, so that it can be forgotten.
    pub summing: Option<Summing<'a>>,
}

impl<'a> Search<'a> {
    /// A search of the world as it is, in which nothing begins.
    pub fn of(world: &'a World) -> Self {
        Self {
            program: &world.bundle.program,
            base: world.state(),
            step_limit: world.state().step_limit,
            given: Given::default(),
            start: &[],
            begin: &|_| Ok(()),
            classes: &[],
            bands: &[],
            reads_world: false,
            prunes: false,
            uses: Uses::All,
            swaps_peers: false,
            cutoff: None,
            summing: None,
        }
    }
}
