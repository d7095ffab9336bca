//! A small syntax tree of the forms that the generator makes. Declarations are known by their index, and numbers are ten-thousandths.

mod battles;
mod declarations;
mod expressions;
mod statements;

pub use self::{battles::*, declarations::*, expressions::*, statements::*};

/// The number 1.
pub const ONE: i64 = 10_000;
