//! The meaning of every operation on numbers and places. Each is written once over a [`Word`], so the constant folder
//! and the interpreter compute it, and the lanes and the JIT translate it.

mod geometry;
mod handfuls;
mod numbers;
mod places;
mod power;
mod range;
mod word;

pub use geometry::{angle, offset, toward};
pub use handfuls::*;
pub use numbers::*;
pub use places::*;
pub use power::pow;
pub use range::Range;
pub use word::*;
