//! A catalog as the compiler leaves it.

use ledger_vm::format::Catalog;

/// A compiled catalog.
#[derive(Clone, Debug)]
pub struct Build {
    pub(crate) catalog: Catalog,
    pub(crate) bytes: Vec<u8>,
}

impl Build {
    /// Its `.lbc` file, which the VM loads.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What those bytes hold.
    #[doc(hidden)]
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }
}
