//! What a game can ask, and the answers.

mod answers;
mod bands;
mod bounds;
mod changes;
mod choices;
mod crowds;
mod explain;
mod expressions;
mod forecaster;
mod measures;
mod options;
mod stats;
mod texts;

pub use answers::{BandOdds, Bounds, Distribution, Estimate, ForecastError, Measure};
pub use changes::Change;
pub use choices::Choice;
pub use crowds::CrowdSum;
pub use explain::{BandExplanation, TableExplanation, Term};
pub use forecaster::Forecaster;
pub(super) use measures::check_script;
pub use options::{Offer, Options};
pub use stats::{StatExplanation, StatPart, StatPartKind};
