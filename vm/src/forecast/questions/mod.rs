//! What a game can ask, and the answers.

mod answers;
mod bands;
mod bounds;
mod changes;
mod choices;
mod crowds;
mod damage;
mod explain;
mod expressions;
mod forecaster;
mod measures;
mod options;
mod quotes;
mod sampling;
mod stats;
mod texts;

pub use answers::{BandOdds, Bounds, Distribution, Estimate, ForecastError, Measure};
pub use changes::{Change, Effect};
pub use choices::Choice;
pub use crowds::CrowdSum;
pub use damage::{DamageExplanation, DamageStep};
pub use explain::{BandExplanation, TableExplanation, Term};
pub use forecaster::Forecaster;
pub(super) use measures::check_script;
pub use options::{MOST_TRIES, Offer, Options};
pub use quotes::{Blocker, Price, Quote};
pub use stats::{StatExplanation, StatPart, StatPartKind};
