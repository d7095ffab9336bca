//! Checks that Ledger's engines agree, and that hostile input can't hurt. Nothing here ships.
//!
//! [`generate`] makes a catalog and a script of calls from a seed. [`compare`] makes those calls on the [`reference`]
//! evaluator and on every engine of the product, and requires the same results, events and state from all of them.
//! [`battles`] does the same for a generated battle.

#![allow(missing_docs, reason = "only this repository's tests and fuzzers use it")]

pub mod battles;
pub mod compare;
pub mod corpus;
pub mod coverage;
pub mod engine;
pub mod forecasts;
pub mod generate;
pub mod hostile;
pub mod lab;
pub mod print;
pub mod reference;
pub mod script;
pub mod shrink;
mod texts;
pub mod tree;
mod work;
