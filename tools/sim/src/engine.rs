//! Choosing what runs the bytecode.

use ledger_vm::Bundle;

/// What runs the bytecode. The results are the same on each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The interpreter, and native code for functions that grow hot.
    #[default]
    Auto,
    /// The interpreter alone.
    Interpreter,
    /// Native code from the first order on.
    Jit,
}

impl Engine {
    /// Whether this build has the JIT. Without it, every engine interprets.
    pub const HAS_JIT: bool = cfg!(feature = "jit");

    /// The bundle as this engine runs it.
    #[doc(hidden)]
    pub fn equip(self, bundle: Bundle) -> Bundle {
        match self {
            #[cfg(feature = "jit")]
            Self::Auto => ledger_jit::accelerate(&bundle, ledger_jit::Warmup::WhenHot),
            #[cfg(feature = "jit")]
            Self::Jit => ledger_jit::accelerate(&bundle, ledger_jit::Warmup::AtOnce),
            _ => bundle,
        }
    }
}
