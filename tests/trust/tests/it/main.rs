//! Checks that the engines agree, that the formats hold still, and that hostile input can't hurt.

#[macro_use]
mod support;

mod arithmetic;
mod crowds;
mod damaged_files;
mod differential;
mod failures;
mod formats;
mod invariants;
mod limits;
mod powers;
mod regressions;
