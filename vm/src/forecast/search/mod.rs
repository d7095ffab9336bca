//! The search over states. `passes` runs an `explorer` from a `root`, and calls the `reductions`.

mod branches;
mod chooser;
mod effect_bounds;
mod explorer;
mod footprints;
mod like_things;
mod loops;
mod passes;
mod reductions;
mod root;
mod totals;
mod tracer;
mod trials;

pub(super) use chooser::Pause;
pub(super) use explorer::Explorer;
pub(super) use passes::{Nobody, Observer};
pub(super) use reductions::Classifier;
pub(super) use root::{Forecasting, Search, Summing};
