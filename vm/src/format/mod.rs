//! The `.lbc` format: what the compiler writes and the VM reads.

mod catalog;
pub mod envelope;
mod function;
mod instructions;
pub mod wire;

pub use catalog::*;
pub use function::*;
pub use instructions::*;

impl Catalog {
    /// The bytes of its `.lbc` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::BUNDLE.seal(self)
    }
}
