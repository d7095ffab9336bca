#![doc = include_str!("../docs/crate.md")]

mod buffer;
mod bundle;
mod forecast;
mod lanes;
#[allow(missing_docs, reason = "only the JIT sees it")]
mod link;
mod log;
#[allow(missing_docs, reason = "only the JIT sees it")]
mod machine;
mod map;
mod opponent;
mod save;
#[allow(missing_docs, reason = "only the JIT sees it")]
mod semantics;
mod state;
#[allow(missing_docs, reason = "only the JIT sees it")]
mod symbolic;
mod texts;
mod types;
#[allow(missing_docs, reason = "only the JIT sees it")]
mod verify;
mod wire;
mod world;

#[doc(hidden)]
pub mod draws;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod hashing;
mod hint;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod math;
#[doc(hidden)]
pub mod native;

pub use bundle::{AbilityInfo, ArchetypeInfo, Bundle, CostLine, StatusInfo, TargetKind, Written};
pub use forecast::{
    BandExplanation, BandOdds, Blocker, Bounds, Choice, DamageExplanation, DamageStep, Distribution, Effect, Estimate,
    ForecastError, ForecastLimits, Forecaster, Fraction, Measure, Offer, Price, Quote, StatExplanation, StatPart,
    StatPartKind, TableExplanation, Term, TooWide,
};
pub use log::EventKind;
pub use map::{Map, MapError, MapFact};
pub use opponent::Opponent;
pub use save::{Difference, Patch};
pub use state::{FactQuery, PlaceQuery};
pub use texts::{Described, Note, Piece, Text, Translation, TranslationError};
pub use types::{
    AbilityId, ArchetypeId, BandId, Batch, Candidates, DamageStage, DropReason, Duration, EndReason, Error, Event,
    EventId, FactId, Id, Kind, Limit, LinkId, LoadError, Logging, Number, Order, Outcome, ParseNumberError, Point,
    PoolId, Question, QuestionId, Reason, Refusal, RuleId, SourceLine, StatId, StatusId, StopReason, TagId, Tags,
    Target, TracedEvent, UnitId, Value, Values, ZoneId,
};
pub use world::{
    ActiveStatus, Advance, Column, Damage, Dose, Making, Occurrence, Overrun, Overruns, RuleCost, StatusCopy,
    UnitChange, WaitingBlock, World,
};

/// What Ledger's own tools need. Like every hidden item, it may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::forecast::{
        CUTOFFS, Chain, Change, CrowdSum, MOST_TRIES, Mean, Operation, Options, Progress, Snapshot, Transition,
        TransitionSystem, Weight,
    };
    pub use crate::opponent::{Halving, ORDERS_IN_PLAYOUT, Picker, best_option};
    pub use crate::{
        bundle::Script, lanes::VectorPath, machine::ScriptedDraws, save::SAVE, texts::Message, texts::lineage,
        types::Grouped, types::Value,
    };
}
