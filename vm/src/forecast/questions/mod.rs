//! What a game can ask, and the answers.

mod answers;
mod bands;
mod choices;
mod explain;
mod forecaster;
mod measures;
mod options;
mod stats;
mod texts;

pub use answers::{BandOdds, Distribution, Estimate, ForecastError, Measure};
pub use choices::Choice;
pub use explain::{BandExplanation, TableExplanation, Term};
pub use forecaster::Forecaster;
pub(super) use measures::{Tally, check_script, last_number};
pub use options::Offer;
pub use stats::{StatExplanation, StatPart, StatPartKind};
