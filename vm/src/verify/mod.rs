//! Checks a bundle as it is loaded, so that nothing after that needs to.

mod catalog;
mod checks;
mod code;
mod descriptions;

pub(crate) use catalog::verify as verify_catalog;
pub(crate) use checks::{Checked, check_count, dependency_order, ensure};
pub use code::Role;
pub(crate) use code::verify as verify_code;
