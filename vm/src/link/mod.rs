//! Linking: from a verified catalog to the tables and the code that the engines run. None of this is in the file, so a
//! bundle can't lie about it.

mod auras;
mod code;
mod consequence;
pub mod cost;
mod coverage;
mod flow;
mod footprint;
mod fusing;
mod heirs;
mod hooks;
mod indexing;
mod layout;
mod liveness;
mod optimize;
mod order_independence;
mod origins;
mod program;
mod rules;

pub use auras::Concern;
pub use code::{Code, Cost, DealSite, OrderSite, WINDOW};
pub use consequence::consequence;
pub use coverage::{Coverage, Mark, Probes};
pub use flow::*;
pub use footprint::Writes;
pub use hooks::{Hooks, Owner, Rewriting};
pub use indexing::{Indexed, Indexing, MOST_GROUPS};
pub use layout::{Column, Layout, LinkAt, Max, PoolLayout, Settles, constant_result};
pub use liveness::{Liveness, Uses};
pub use program::Program;
pub use rules::{MOST_CLASSES, RuleSet};

pub use crate::types::{IdSet, TagsId};
