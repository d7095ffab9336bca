//! Exact arithmetic on odds.

mod fraction;
mod natural;
mod weight;

pub use fraction::Fraction;
pub(super) use natural::Natural;
pub use weight::{Mean, Weight};
