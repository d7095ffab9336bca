//! The virtual machine that runs Ledger game rules.

mod batch;
mod bundle;
mod error;
mod event;
mod forecast;
mod ids;
mod load_error;
mod machine;
mod number;
mod order;
mod save;
mod state;
mod world;

#[doc(hidden)]
pub mod draws;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod hashing;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod math;

pub use batch::Batch;
pub use bundle::{Bundle, TargetKind};
pub use error::Error;
pub use event::{Event, Logging, Tags};
pub use forecast::{
    BandExplanation, BandOdds, Choice, Distribution, Estimate, ForecastError, ForecastLimits, Forecaster, Fraction,
    Measure, StatExplanation, StatPart, StatPartKind, TableExplanation, Term,
};
pub use ids::{AbilityId, ArchetypeId, BandId, FactId, Id, Kind, LinkId, PoolId, StatId, StatusId, TagId, UnitId};
pub use load_error::LoadError;
pub use number::{Number, ParseNumberError, Point};
pub use order::{Order, Outcome, Reason, Refusal, Target};
pub use save::{Difference, Patch};
pub use state::FactQuery;
pub use world::{ActiveStatus, Damage, Dose, Duration, Making, Overruns, World};

/// What Ledger's own tools need. Like every hidden item, it may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        batch::{VectorPath, Volley, kernel, native},
        bundle::Script,
        save::SAVE,
        world::{ScriptedDraws, Value},
    };
}
