//! The virtual machine that runs Ledger game rules.

mod load_error;
mod number;

#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod math;

pub use load_error::LoadError;
pub use number::{Number, ParseNumberError, Point};
