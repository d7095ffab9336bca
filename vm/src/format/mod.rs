//! The `.lbc` format: what the compiler writes and the VM reads.

mod catalog;
mod encoding;
pub mod envelope;
mod function;
mod instructions;
pub(crate) mod names;
mod operands;
mod rules;
pub mod template;

pub use catalog::*;
pub use function::*;
pub use instructions::*;
pub use operands::*;
pub use rules::*;

pub use crate::{math::Metric, wire::Bytes};

impl Catalog {
    /// The bytes of its `.lbc` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::BUNDLE.seal(self)
    }
}
