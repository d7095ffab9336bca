//! The virtual machine that runs Ledger game rules.
//!
//! A game loads a [`Bundle`], which `ledgerc build` makes from `.ledger` files, and plays it in a [`World`]. The crate
//! has no I/O, threads, clock or global state, and gives the same bits on every machine.
//!
//! ```
//! use ledger_vm::{Bundle, Forecaster, Order, Point, Refusal, World};
//!
//! let rules = "
//! pool Health max 10 whole
//! damage Health
//! ability Stab
//!   target one unit within 1
//!   cooldown 1s
//!   outcome out of 4
//!     Crit below 1
//!       deal 6 to target
//!     Hit
//!       deal 3 to target
//! archetype Rogue
//!   full Health
//!   grants Stab
//! ";
//! # let files = ledger_compiler::MemoryFiles::new().with("rules.ledger", rules);
//! # let build = ledger_compiler::Compiler::new(&files).catalog("rules.ledger")?.into_result()?;
//! # let lbc = build.bytes();
//! // `lbc` is the file that those rules compile to. Look its names up once.
//! let bundle = Bundle::load(lbc)?;
//! let (rogue, health, crit) = (bundle.archetype("Rogue")?, bundle.pool("Health")?, bundle.band("Crit")?);
//!
//! let mut world = World::new(&bundle, 42);
//! let ann = world.make(rogue).at(Point::new(0, 0)).finish()?;
//! let bob = world.make(rogue).at(Point::new(1, 0)).finish()?;
//!
//! // The odds come from the same code as the roll.
//! let stab = Order::new(ann, bundle.ability("Stab")?).at(bob);
//! assert_eq!(Forecaster::new().bands(&world, stab)?.get(crit).to_f64(), 0.25);
//!
//! let save = world.save();
//! let outcome = world.order(stab)?;
//! assert_eq!(world.pool(bob, health)?.whole(), if outcome.band() == Some(crit) { 4 } else { 7 });
//! assert_eq!(world.order(stab)?.refusal(), Some(Refusal::OnCooldown));
//!
//! // A save holds the draws too, so loading it doesn't roll again.
//! let (mut again, _) = World::load(&bundle, &save)?;
//! assert_eq!(again.order(stab)?, outcome);
//! assert_eq!(again.state_hash(), world.state_hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Make and change units | [`World::make`], [`World::set_place`], [`World::deal`], [`World::apply`] |
//! | Tell the rules about the map | [`World::set_fact`], [`World::set_fact_callback`], [`Order::with_facts`] |
//! | List what a unit may do | [`World::choices`], [`World::check`] |
//! | Show and explain odds | [`Forecaster`], [`World::explain_stat`] |
//! | Give orders | [`World::order`], [`World::order_batch`] |
//! | Move time | [`World::advance`], [`World::start_turn`], [`World::end_turn`] |
//! | Hear what happened | [`World::set_logging`], [`World::drain_events`] |
//! | Save, and reload the rules | [`World::save`], [`World::load`], [`World::reload`] |
//! | Roll back, and find a desync | [`World::clone_from`], [`World::state_hash`], [`World::diff`] |
//!
//! # Failure
//!
//! An order that the rules don't allow is an [`Outcome`] with a [`Refusal`]. A stale [`UnitId`], or an [`Id`] of another
//! bundle, is an [`Error`]. A bad bundle or save is a [`LoadError`]. None of them changes the world, and none panics.

mod buffer;
mod bundle;
mod forecast;
mod lanes;
#[allow(missing_docs, reason = "only the JIT sees it")]
mod link;
mod log;
mod machine;
mod save;
#[allow(missing_docs, reason = "only the JIT sees it")]
mod semantics;
mod state;
#[allow(missing_docs, reason = "only the JIT sees it")]
mod symbolic;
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
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod math;
#[doc(hidden)]
pub mod native;

pub use bundle::{Bundle, TargetKind};
pub use forecast::{
    BandExplanation, BandOdds, Choice, Distribution, Estimate, ForecastError, ForecastLimits, Forecaster, Fraction,
    Measure, StatExplanation, StatPart, StatPartKind, TableExplanation, Term,
};
pub use save::{Difference, Patch};
pub use state::FactQuery;
pub use types::{
    AbilityId, ArchetypeId, BandId, Batch, Error, Event, FactId, Id, Kind, LinkId, LoadError, Logging, Number, Order,
    Outcome, ParseNumberError, Point, PoolId, Reason, Refusal, StatId, StatusId, TagId, Tags, Target, UnitId,
};
pub use world::{ActiveStatus, Damage, Dose, Duration, Making, Overruns, World};

/// What Ledger's own tools need. Like every hidden item, it may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        bundle::Script,
        forecast::{Operation, Snapshot, Transition, TransitionSystem, Weight},
        lanes::VectorPath,
        log::EventKind,
        machine::ScriptedDraws,
        save::SAVE,
        world::Value,
    };
}
